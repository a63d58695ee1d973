//! The comparisons that show what breeding, suspicion and learning are each worth.

use anyhow::Result;
use runner::{Estimate, in_parallel};
use serde_json::{Value, json};

use super::matches::{Contestant, Record, Ring, Rival, match_seed};
use crate::sim::ai::{Genome, Style};
use crate::sim::{Habit, Wits};

const WITS: [(Wits, &str); 3] =
    [(Wits::Blind, "blind"), (Wits::Suspicious, "suspicious"), (Wits::Learning, "learning")];

/// How the roster fares against some bots when blind, suspicious and learning, in that order.
#[derive(Clone, Copy, Debug)]
pub struct Caution {
    /// The share of the bots' traps that it stepped on.
    pub traps_hit: [Estimate; 3],
    /// The share of matches that it won.
    pub win_rate: [Estimate; 3],
}

/// The results of a trial.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The roster's win rate against random genomes.
    pub bred_vs_random: Estimate,
    /// The roster's win rate against the default genome.
    pub bred_vs_default: Estimate,
    /// The default genome's win rate against random ones.
    pub default_vs_random: Estimate,
    /// Each opponent's name, style and win rate over the first two comparisons.
    pub opponents: Vec<(String, Style, f64)>,
    /// Against the four bots with habits together.
    pub habits: Caution,
    /// Against each of [`Habit::ALL`].
    pub bots: Vec<Caution>,
}

fn win_rate(records: &[Record]) -> Estimate {
    Estimate::of_share(records.iter().map(|record| record.win).sum(), records.len() as f64)
}

/// Traps of one match are not independent, so the interval comes from the spread between matches.
fn traps_hit(records: &[Record]) -> Estimate {
    let laid = Record::mean(records, |record| record.rival.traps_laid.into());
    let share = Record::mean(records, |record| record.own.traps_hit.into()) / laid;
    let excess = |r: &Record| f64::from(r.own.traps_hit) - share * f64::from(r.rival.traps_laid);
    let Estimate { low, high, .. } =
        Estimate::of_mean(records.iter().map(|r| share + excess(r) / laid));
    Estimate { mean: share, low: low.max(0.0), high: high.min(1.0) }
}

impl Caution {
    fn of(matches: &[[Record; 3]]) -> Self {
        let records = [0, 1, 2].map(|wits| Vec::from_iter(matches.iter().map(|all| all[wits])));
        let records = records.each_ref().map(Vec::as_slice);
        Self { traps_hit: records.map(traps_hit), win_rate: records.map(win_rate) }
    }
}

/// One match played blind, suspicious, and having learnt from an earlier match on another map.
fn three_ways(ring: &Ring, genome: &Genome, habit: Habit, seeds: [u64; 2]) -> Result<[Record; 3]> {
    let (_, learnt) = ring.play(seeds[0], genome.into(), Rival::Bot(habit))?;
    let [blind, suspicious, learning] = WITS.map(|(wits, _)| {
        let habits = (wits == Wits::Learning).then_some(&learnt);
        ring.play(seeds[1], Contestant { genome, wits, habits }, Rival::Bot(habit))
    });
    Ok([blind?.0, suspicious?.0, learning?.0])
}

impl Trial {
    /// Plays `matches` for each comparison and for each bot, with the roster's opponents in turn.
    pub fn run(ring: &Ring, matches: u32, seed: u64) -> Result<Self> {
        let (opponents, default) = (&ring.kit.roster.opponents, &ring.kit.default);
        let roster = opponents.iter().map(|one| one.genome(default)).collect::<Result<Vec<_>>>()?;
        let indices = Vec::from_iter(0..matches);
        let bred = |index: u32| &roster[index as usize % roster.len()];
        let seed = |index: u32, series: u32| match_seed(seed, index * 16 + series, false);

        let duels = in_parallel("genomes", &indices, |&index| {
            let play = |genome: &Genome, rival, series| {
                ring.play(seed(index, series), genome.into(), rival)
            };
            let (random, unbred) =
                (play(bred(index), Rival::Random, 0)?, play(default, Rival::Random, 0)?);
            Ok([random.0, play(bred(index), Rival::Default, 1)?.0, unbred.0])
        });
        let duels = duels.into_iter().collect::<Result<Vec<_>>>()?;
        let [bred_vs_random, bred_vs_default, default_vs_random] = Caution::of(&duels).win_rate;
        let opponents = opponents.iter().enumerate().take(duels.len()).map(|(turn, opponent)| {
            let own = duels.iter().skip(turn).step_by(roster.len());
            let own: Vec<Record> = own.flat_map(|records| &records[..2]).copied().collect();
            (opponent.name.clone(), Record::style(&own), win_rate(&own).mean)
        });

        let mut bots = Vec::new();
        for ((habit, name), series) in Habit::ALL.into_iter().zip(Habit::NAMES).zip(1..) {
            let played = in_parallel(name, &indices, |&index| {
                three_ways(ring, bred(index), habit, [0, 1].map(|n| seed(index, 2 * series + n)))
            });
            bots.push(played.into_iter().collect::<Result<Vec<_>>>()?);
        }
        Ok(Self {
            bred_vs_random,
            bred_vs_default,
            default_vs_random,
            opponents: opponents.collect(),
            habits: Caution::of(&bots[..Habit::Random as usize].concat()),
            bots: bots.iter().map(|played| Caution::of(played)).collect(),
        })
    }

    /// The least [contrast](Style::contrast) between any two opponents.
    pub fn variety(&self) -> f64 {
        let pairs = self.opponents.iter().enumerate().flat_map(|(index, one)| {
            self.opponents[..index].iter().map(|other| one.1.contrast(&other.1))
        });
        pairs.reduce(f64::min).unwrap_or(1.0)
    }

    /// What `trial` prints: the figures, and under `intervals` the same with a low and a high each.
    pub fn to_json(&self) -> Value {
        let mut report = self.figures(|estimate| json!(estimate.mean));
        report["intervals"] = self.figures(|estimate| json!([estimate.low, estimate.high]));
        report["variety"] = json!(self.variety());
        let opponents = self.opponents.iter().map(
            |(name, style, win_rate)| json!({ "name": name, "style": style, "win_rate": win_rate }),
        );
        report["opponents"] = opponents.collect();
        report
    }

    fn figures(&self, show: fn(Estimate) -> Value) -> Value {
        let by_wits = |three: [Estimate; 3]| -> Value {
            WITS.into_iter().zip(three).map(|((_, name), figure)| (name, show(figure))).collect()
        };
        let both = |caution: &Caution| json!({ "traps_hit": by_wits(caution.traps_hit), "win_rate": by_wits(caution.win_rate) });
        let mut figures = both(&self.habits);
        figures["win_rate"]["bred_vs_random"] = show(self.bred_vs_random);
        figures["win_rate"]["bred_vs_default"] = show(self.bred_vs_default);
        figures["win_rate"]["default_vs_random"] = show(self.default_vs_random);
        figures["bots"] = Habit::NAMES.into_iter().zip(self.bots.iter().map(both)).collect();
        figures
    }
}
