//! One game of an experiment.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use runner::{Assets, Outcome, Simulation};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use crate::Anthill;
use crate::sim::rules::TICKS_PER_SECOND;
use crate::sim::{Ai, Audit, Mode, PerTeam, Settings, Terrain, Violations, library};

/// A game that is to be played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub map: String,
    /// Each team's AI and starting ants.
    pub teams: Vec<(String, u32)>,
    /// Its number among the games with this set-up. It also rotates the starting places.
    pub run: u32,
    /// The experiment's seed.
    pub seed: u64,
    pub new_fields: bool,
    pub fixed_army: bool,
    /// When it is stopped, if it has not ended.
    pub minutes: u32,
}

/// How a game went.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Played {
    pub trial: Trial,
    #[serde(deserialize_with = "exact_number")]
    pub seconds: f64,
    /// For the first team: 1 for a win, 0 for a loss, and `None` if the time ran out.
    pub won: Option<f64>,
    pub sides: Vec<Side>,
    pub violations: Violations,
    pub script_error: Option<String>,
}

/// How a team fared. The rates are for one ant in one minute.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Side {
    #[serde(deserialize_with = "exact_number")]
    pub mean_army: f64,
    /// The food and water in store at the end.
    pub unspent: [u32; 2],
    /// The stores after each tick, added up. Version 1 records have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stored: Option<[u64; 2]>,
    #[serde(deserialize_with = "exact_number")]
    pub score: f64,
    #[serde(deserialize_with = "exact_number")]
    pub plans: f64,
    #[serde(deserialize_with = "exact_number")]
    pub actions: f64,
    #[serde(deserialize_with = "exact_number")]
    pub messages: f64,
}

impl Played {
    /// A team's store of food (0) or water (1), averaged over the game.
    pub fn mean_unspent(&self, team: usize, kind: usize) -> Option<f64> {
        let ticks = (self.seconds * f64::from(TICKS_PER_SECOND)).round().max(1.0);
        Some(self.sides[team].stored?[kind] as f64 / ticks)
    }
}

/// Parses a JSON number from its digits, because serde_json's own parser may misread the last bit.
fn exact_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let digits = Box::<RawValue>::deserialize(deserializer)?;
    let number = digits.get().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| serde::de::Error::custom("expected a finite number"))
}

/// The maps and AIs of an experiment, loaded once.
pub struct Kit {
    maps: BTreeMap<String, Terrain>,
    ais: BTreeMap<String, Ai>,
}

impl Kit {
    pub fn load(assets: &Assets, trials: &[Trial]) -> Result<Self> {
        let mut kit = Self { maps: BTreeMap::new(), ais: BTreeMap::new() };
        for trial in trials {
            if !kit.maps.contains_key(&trial.map) {
                kit.maps
                    .insert(trial.map.clone(), library::terrain(assets, &trial.settings()?, 0)?);
            }
            for (name, _) in &trial.teams {
                if !kit.ais.contains_key(name) {
                    kit.ais.insert(name.clone(), Ai::load(assets, name)?);
                }
            }
        }
        Ok(kit)
    }

    /// A hash of all that decides a game, so that an edited script is never given an old result.
    pub fn fingerprint(&self, trial: &Trial) -> Result<u64> {
        let ais = trial.teams.iter().map(|(name, _)| &self.ais[name]);
        let scripts = ais.flat_map(|ai| [&ai.ant, &ai.anthill]);
        let scripts: Vec<u64> = scripts.map(|script| xxh3_64(script.source().as_bytes())).collect();
        let all = (env!("CARGO_PKG_VERSION"), trial, scripts, self.maps[&trial.map].map());
        Ok(xxh3_64(&serde_json::to_vec(&all)?))
    }
}

impl Trial {
    fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            mode: Mode::Simulation,
            teams: PerTeam::of(self.teams.iter().map(|team| &team.0)),
            ants: PerTeam::of(self.teams.iter().map(|team| team.1)),
            map: self.map.clone(),
            rotation: self.run,
            new_fields: self.new_fields,
            fixed_army: self.fixed_army,
            ..Settings::standard()?
        })
    }

    /// The seed of the game, with which `sim` plays it again. Every AI meets the same seeds.
    pub fn game_seed(&self) -> u64 {
        let armies = self.teams.iter().fold(0, |digits, team| digits * 10 + u64::from(team.1));
        self.seed.wrapping_mul(1_000_000_000).wrapping_add(armies * 10_000 + u64::from(self.run))
    }

    pub fn start(&self, kit: &Kit) -> Result<Match> {
        let ais = self.teams.iter().map(|(name, _)| kit.ais[name].clone()).collect();
        let terrain = kit.maps[&self.map].clone();
        let game = Anthill::assemble(self.game_seed(), self.settings()?, terrain, ais)?;
        let mut audit = Audit::default();
        audit.check(&game.world);
        Ok(Match { trial: self.clone(), game, audit, stored: vec![[0; 2]; self.teams.len()] })
    }

    pub fn play(&self, kit: &Kit) -> Result<Played> {
        self.start(kit)?.advance(u32::MAX).context("the game did not end")
    }
}

/// A trial's game while it is played.
pub struct Match {
    trial: Trial,
    game: Anthill,
    audit: Audit,
    /// By team: see [`Side::stored`].
    stored: Vec<[u64; 2]>,
}

impl Match {
    /// Plays at most this many ticks, and says how the game went once it is over.
    pub fn advance(&mut self, ticks: u32) -> Option<Played> {
        let last_tick = self.trial.minutes * 60 * TICKS_PER_SECOND;
        for _ in 0..ticks {
            if self.game.outcome() != Outcome::Running || self.game.world.tick >= last_tick {
                return Some(self.result());
            }
            self.game.tick(&[]);
            self.audit.check(&self.game.world);
            for (sums, team) in self.stored.iter_mut().zip(&self.game.world.teams) {
                *sums = [0, 1].map(|kind| sums[kind] + u64::from(team.stores[kind]));
            }
        }
        None
    }

    fn result(&self) -> Played {
        let game = &self.game;
        let seconds = f64::from(game.world.tick) / f64::from(TICKS_PER_SECOND);
        let teams = game.world.teams.iter().zip(&game.minds).zip(&self.stored);
        let sides = teams.map(|((team, minds), &stored)| {
            let (effort, minutes) = (minds.effort(), team.ant_minutes().max(1e-9));
            Side {
                mean_army: minutes * 60.0 / seconds.max(1e-9),
                unspent: team.stores,
                stored: Some(stored),
                score: team.score(),
                plans: effort.plans as f64 / minutes,
                actions: effort.actions as f64 / minutes,
                messages: effort.messages as f64 / minutes,
            }
        });
        let ended = Some(game.outcome()).filter(|&outcome| outcome != Outcome::Running);
        Played {
            trial: self.trial.clone(),
            seconds,
            won: ended.map(|outcome| f64::from(outcome == Outcome::Won)),
            sides: sides.collect(),
            violations: self.audit.violations,
            script_error: game.journal.errors.first().map(ToString::to_string),
        }
    }
}
