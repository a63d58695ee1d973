//! Breeding opponents that are both good and unlike each other.
//!
//! MAP-Elites keeps the fittest genome for each style of play: so many traps laid, and so many
//! attacks made. Fitness is the share of the points won. At the end every elite plays many more
//! matches, and a hall of fame picks the best of them whose styles are far enough apart.

use ai_genetic::{Axis, Direction, HallOfFame, MapElites, Reals, Search, Settings, Stop};
use anyhow::{Result, ensure};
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
/// The grid's cells along each measure, and the count in a match at which the last cell ends.
const CELLS: u32 = 12;
const HIGHEST_COUNT: f64 = 100.0;
/// Styles with this contrast or more are unlike. It leaves room above twofold for luck.
const UNLIKE: f64 = 2.5;
/// An elite plays this many times more matches for a place in the roster.
const FINAL_LENGTH: u32 = 16;

/// What decides the course of a breeding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Plan {
    /// The seed of everything random
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// How many opponents to breed
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=8))]
    pub opponents: u32,
    /// A generation has this many candidates for each opponent, and as many more
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(4..=1000))]
    pub population: u32,
    /// The matches that each plays in a generation against AIs, and as many against a bot
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub matches: u32,
}

/// A breeding under way. Saved between generations, it goes on as if it had not been.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Breeding {
    /// What it was started with.
    pub plan: Plan,
    search: Search<MapElites<Reals, 2>>,
    /// The mean fitness of the best fifth of the candidates in each generation.
    fitness: Vec<f64>,
}

/// An elite, and the matches that it played for a place in the roster.
struct Finalist {
    genes: Vec<f64>,
    records: Vec<Record>,
    /// How it played against AIs, and against the bot. Opponents must differ in both.
    styles: [Style; 2],
}

impl Finalist {
    fn new(genes: Vec<f64>, records: Vec<Record>) -> Self {
        // The rivals alternate between the two kinds.
        let of_kind = |kind| Vec::from_iter(records.iter().skip(kind).step_by(2).copied());
        let styles = [0, 1].map(|kind| Record::style(&of_kind(kind)));
        Self { genes, records, styles }
    }

    /// How unlike the two play, from 0 to 1.
    fn distance(&self, other: &Self) -> f64 {
        let [first, second] = [0, 1].map(|kind| self.styles[kind].contrast(&other.styles[kind]));
        1.0 - 1.0 / first.min(second)
    }
}

fn fitness(records: &[Record]) -> f64 {
    Record::mean(records, |record| record.share)
}

/// A count as a measure of the grid. It is a logarithm, because styles are compared by ratios.
fn measure(count: f64) -> f64 {
    libm::log(count + 2.0)
}

fn round(value: f64, scale: f64) -> f64 {
    (value * scale).round() / scale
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

/// The places in `finalists`, which has the fittest first, of the best `count` that are unlike. If
/// too few are, it asks for less and less contrast.
fn select(finalists: &[Finalist], count: u32) -> Result<Vec<usize>> {
    let mut chosen = Vec::new();
    for twentieths in (0..=20).rev() {
        let apart = (1.0 - 1.0 / UNLIKE) * f64::from(twentieths) / 20.0;
        let mut hall = HallOfFame::new(count, apart, Direction::Maximise)?;
        for (index, finalist) in finalists.iter().enumerate() {
            let distance = |&a: &usize, &b: &usize| finalists[a].distance(&finalists[b]);
            hall.offer_by(distance, &index, fitness(&finalist.records));
        }
        chosen = hall.members().map(|member| *member.genome).collect();
        if chosen.len() == count as usize {
            break;
        }
    }
    Ok(chosen)
}

impl Breeding {
    /// A breeding that starts from random genomes.
    pub fn new(plan: Plan, ring: &Ring) -> Result<Self> {
        Self::continuing(plan, ring, Vec::new(), Vec::new())
    }

    /// A breeding whose next generation holds `genomes`, after generations with this `fitness`.
    pub(super) fn continuing(
        plan: Plan,
        ring: &Ring,
        genomes: Vec<Vec<f64>>,
        fitness: Vec<f64>,
    ) -> Result<Self> {
        let axis = Axis::new(measure(0.0)..=measure(HIGHEST_COUNT), CELLS);
        let grid = MapElites::new(ring.kit.default.space()?, [axis; 2])
            .with_batch(plan.population.saturating_mul(plan.opponents.saturating_add(1)))
            .starting_with(genomes);
        let settings = Settings {
            direction: Direction::Maximise,
            seed: match_seed(plan.seed, 0, true),
            // The command decides when to stop.
            stop: Stop::after(1 << 50),
            noisy: true,
            history: false,
            ..Settings::default()
        };
        Ok(Self { plan, search: Search::new(grid, settings)?, fitness })
    }

    /// How many generations are complete.
    pub fn generations(&self) -> usize {
        self.fitness.len()
    }

    /// The mean fitness of the best fifth of the latest generation, if there has been one.
    pub fn fitness(&self) -> Option<f64> {
        self.fitness.last().copied()
    }

    /// How many styles of play have an elite.
    pub fn styles(&self) -> usize {
        self.search.elites().len()
    }

    /// Breeds one generation, on all cores.
    pub fn advance(&mut self, ring: &Ring) -> Result<()> {
        let candidates = self.search.ask();
        ensure!(!candidates.is_empty(), "the search in the checkpoint cannot go on");
        let label = format!("generation {}", self.generations() + 1);
        let played = in_parallel(&label, &candidates, |candidate| {
            audition(ring, &candidate.genome, candidate.seed, self.plan.matches)
        });
        let mut scores = Vec::new();
        for (candidate, records) in candidates.iter().zip(played) {
            let records = records?;
            let style = Record::style(&records);
            let measures = [style.traps_laid, style.attacks].map(measure);
            self.search.tell(candidate.id, (fitness(&records), measures))?;
            scores.push(fitness(&records));
        }
        scores.sort_by(|a, b| b.total_cmp(a));
        scores.truncate(scores.len().div_ceil(5));
        self.fitness.push(scores.iter().sum::<f64>() / scores.len() as f64);
        Ok(())
    }

    /// Plays every elite on new seeds, and picks the fittest that are unlike each other.
    pub fn roster(&self, ring: &Ring) -> Result<Roster> {
        let mut genomes =
            Vec::from_iter(self.search.elites().map(|(_, elite)| elite.genome.clone()));
        if genomes.len() < self.plan.opponents as usize {
            // A very short breeding, or one that has just come from an older checkpoint.
            genomes.extend(self.search.ask().into_iter().map(|candidate| candidate.genome));
        }
        // Rounded first, so that what is measured is what is written.
        for gene in genomes.iter_mut().flatten() {
            *gene = round(*gene, 1e3);
        }
        let played = in_parallel("finals", &genomes, |genes| {
            audition(ring, genes, !self.plan.seed, self.plan.matches.saturating_mul(FINAL_LENGTH))
        });
        let finalists = genomes.into_iter().zip(played);
        let finalists = finalists.map(|(genes, records)| Ok(Finalist::new(genes, records?)));
        let mut finalists = finalists.collect::<Result<Vec<_>>>()?;
        finalists.sort_by(|a, b| fitness(&b.records).total_cmp(&fitness(&a.records)));
        let chosen = select(&finalists, self.plan.opponents)?;
        ensure!(chosen.len() == self.plan.opponents as usize, "too few genomes have been bred");
        let opponents = NAMES.into_iter().zip(chosen).map(|(name, index)| {
            let Finalist { genes, records, .. } = &finalists[index];
            let style = Style::of(Record::style(records).figures().map(|x| round(x, 10.0)));
            let names = ring.kit.default.layout().map(|gene| gene.0);
            Opponent { name: name.into(), style, genes: names.zip(genes.iter().copied()).collect() }
        });
        Ok(Roster::new(opponents.collect()))
    }

    /// The fitness over the generations.
    pub fn chart(&self) -> Chart {
        let points = self.fitness.iter().zip(1..).map(|(&y, x)| [f64::from(x), y]);
        Chart::new("Breeding", "Generation", "Share of the points").line("The best fifth", points)
    }
}
