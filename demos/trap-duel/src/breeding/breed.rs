//! Breeding opponents that are both good and unlike each other.
//!
//! Each opponent comes from a family: a population of its own under the 20/70/10 recipe. Fitness is
//! the share of the points won, less a penalty for playing like any earlier family. So the first
//! finds the best way to play, and each later one the best way that is left. The last has the least
//! room and may find none, so a spare family has the same task.

use ai_genetic::{Direction, Ga, RealMutation, Reals, Recipe, Search, Settings, Stop};
use anyhow::{Context, Result};
use runner::{Chart, in_parallel};
use serde::{Deserialize, Serialize};

use super::matches::{Record, Ring, Rival, match_seed};
use crate::sim::Habit;
use crate::sim::ai::{Opponent, Roster, Style};

const NAMES: [&str; 8] =
    ["Bramble", "Thistle", "Nettle", "Sorrel", "Teasel", "Burdock", "Yarrow", "Tansy"];
/// Who is played, in turn. The bot keeps opponents from growing timid, since it wastes no time on
/// caution. Those with habits are left for the trial.
const RIVALS: [Rival; 4] =
    [Rival::Default, Rival::Bot(Habit::Random), Rival::Random, Rival::Bot(Habit::Random)];
/// Styles with this contrast or more are unlike. It leaves room above twofold for luck.
const UNLIKE: f64 = 2.5;
/// The fitness lost for playing just like an earlier family.
const PENALTY: f64 = 0.4;
/// The best of each family, who play this many times more matches for its place in the roster.
const FINALISTS: usize = 5;
const FINAL_LENGTH: u32 = 16;

/// What decides the course of a breeding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Plan {
    /// The seed of everything random
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// How many opponents to breed. There is a family for each, and a spare
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=8))]
    pub opponents: u32,
    /// The individuals in each family
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(4..=1000))]
    pub population: u32,
    /// The matches that each plays in a generation against AIs, and as many against a bot
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub matches: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Family {
    search: Search<Ga<Reals>>,
    /// How its best have played lately.
    styles: Option<Styles>,
    /// The mean fitness of its best fifth in each generation.
    fitness: Vec<f64>,
}

/// A breeding under way. Saved between generations, it goes on as if it had not been.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Breeding {
    /// What it was started with.
    pub plan: Plan,
    families: Vec<Family>,
}

/// How some matches were played against AIs, and against the bot. Opponents must differ in both.
type Styles = [Style; 2];

/// The [`RIVALS`] alternate between the two kinds.
fn styles(records: &[Record]) -> Styles {
    [0, 1].map(|kind| Record::style(&Vec::from_iter(records.iter().skip(kind).step_by(2).copied())))
}

fn fitness(records: &[Record], earlier: &[Styles]) -> f64 {
    let own = styles(records);
    let likeness = |other: &Styles| {
        let contrast = own[0].contrast(&other[0]).min(own[1].contrast(&other[1]));
        (1.0 - libm::log(contrast) / libm::log(UNLIKE)).max(0.0)
    };
    Record::mean(records, |record| record.share)
        - PENALTY * earlier.iter().map(likeness).sum::<f64>()
}

/// Plays with some genes, so many matches against each kind of rival.
fn audition(ring: &Ring, genes: &[f64], series: u64, matches: u32) -> Result<Vec<Record>> {
    let genome = ring.kit.default.with_genes(genes)?;
    let records = (0..matches.saturating_mul(2)).zip(RIVALS.into_iter().cycle());
    records
        .map(|(index, rival)| {
            Ok(ring.play(match_seed(series, index, true), (&genome).into(), rival)?.0)
        })
        .collect()
}

impl Breeding {
    /// Families of random individuals.
    pub fn new(plan: Plan, ring: &Ring) -> Result<Self> {
        let mut space = ring.kit.default.space()?;
        (space.mutation, space.mutations) = (RealMutation::Gaussian(0.5), Some(3));
        let recipe = Recipe { population: plan.population, mutation: 0.3, ..Recipe::classic() };
        let families = (0..=plan.opponents).map(|family| {
            let settings = Settings {
                direction: Direction::Maximise,
                seed: match_seed(plan.seed, family, true),
                stop: Stop::after(1 << 50),
                noisy: true,
                history: false,
                ..Settings::default()
            };
            let search = Search::new(Ga::with_recipe(space.clone(), recipe), settings)?;
            Ok(Family { search, styles: None, fitness: Vec::new() })
        });
        Ok(Self { families: families.collect::<Result<_>>()?, plan })
    }

    /// How many generations are complete.
    pub fn generations(&self) -> usize {
        self.families.first().map_or(0, |family| family.fitness.len())
    }

    /// The mean fitness of each family's best fifth in the latest generation.
    pub fn fitness(&self) -> impl Iterator<Item = f64> {
        self.families.iter().map(|family| family.fitness.last().copied().unwrap_or(0.0))
    }

    /// Breeds one generation of every family, on all cores.
    pub fn advance(&mut self, ring: &Ring) -> Result<()> {
        let (mut earlier, generation) = (Vec::new(), self.generations() + 1);
        for (family, number) in self.families.iter_mut().zip(1..) {
            let candidates = family.search.ask();
            let played = in_parallel(
                &format!("generation {generation}, family {number}"),
                &candidates,
                |one| audition(ring, &one.genome, one.seed, self.plan.matches),
            );
            let mut scored = Vec::new();
            for (candidate, records) in candidates.iter().zip(played) {
                let records = records?;
                let score = fitness(&records, &earlier);
                family.search.tell(candidate.id, score)?;
                scored.push((score, records));
            }
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            scored.truncate(scored.len().div_ceil(5));
            family.fitness.push(scored.iter().map(|one| one.0).sum::<f64>() / scored.len() as f64);
            let records: Vec<Record> = scored.into_iter().flat_map(|one| one.1).collect();
            let now = styles(&records);
            let before = family.styles.unwrap_or(now);
            let blend = |kind: usize| {
                let [now, before] = [now, before].map(|styles| styles[kind].figures());
                Style::of([0, 1, 2].map(|which| (now[which] + before[which]) / 2.0))
            };
            earlier.push(*family.styles.insert([0, 1].map(blend)));
            earlier.truncate(self.plan.opponents.saturating_sub(1) as usize);
        }
        Ok(())
    }

    /// Plays the best of every family on fresh seeds, and picks in turn the fittest of them all,
    /// given those picked already.
    pub fn roster(&self, ring: &Ring) -> Result<Roster> {
        let best = self.families.iter().flat_map(|f| f.search.population().take(FINALISTS));
        // Rounded first, so that what is measured is what is written.
        let round = |value: f64, scale: f64| (value * scale).round() / scale;
        let finalists: Vec<Vec<f64>> =
            best.map(|one| one.genome.iter().map(|&gene| round(gene, 1e3)).collect()).collect();
        let played = in_parallel("finals", &finalists, |genes| {
            audition(ring, genes, !self.plan.seed, self.plan.matches.saturating_mul(FINAL_LENGTH))
        });
        let played = played.into_iter().collect::<Result<Vec<_>>>()?;
        let mut pool: Vec<_> = finalists.into_iter().zip(played).collect();
        let (mut earlier, mut opponents) = (Vec::new(), Vec::new());
        for name in NAMES.into_iter().take(self.plan.opponents as usize) {
            pool.sort_by(|a, b| fitness(&a.1, &earlier).total_cmp(&fitness(&b.1, &earlier)));
            let (genes, records) = pool.pop().context("no generation has been bred")?;
            let style = Style::of(Record::style(&records).figures().map(|x| round(x, 10.0)));
            let genes = ring.kit.default.layout().map(|gene| gene.0).zip(genes).collect();
            earlier.push(styles(&records));
            opponents.push(Opponent { name: name.into(), style, genes });
        }
        Ok(Roster::new(opponents))
    }

    /// The fitness of each family over the generations.
    pub fn chart(&self) -> Chart {
        let chart = Chart::new("Breeding", "Generation", "Fitness of the best fifth");
        self.families.iter().zip(1..).fold(chart, |chart, (family, number)| {
            let points = family.fitness.iter().zip(1..).map(|(&y, x)| [f64::from(x), y]);
            chart.line(&format!("Family {number}"), points)
        })
    }
}
