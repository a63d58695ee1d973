//! The checkpoint of `breed`, and the migration of its earlier versions.

use std::path::Path;

use ai_genetic::{Ga, Reals, Search};
use anyhow::{Context, Result, ensure};
use runner::{TextFile, write_atomically};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Breeding, Plan, Ring};
use crate::sim::{Challenge, Settings};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Checkpoint {
    V1(Progress<Families>),
    /// The same fields, with each `f64` as a string.
    V2(Progress<Families>),
    V3(Box<Progress<Breeding>>),
}

/// How far a run has come.
#[derive(Serialize, Deserialize)]
#[serde(bound = "B: Serialize + DeserializeOwned")]
pub struct Progress<B> {
    /// A hash of the game's rules.
    rules: String,
    /// Whether the roster of this generation has been written.
    pub finished: bool,
    #[serde(with = "ai_genetic::exact")]
    pub breeding: B,
}

/// A breeding of versions 1 and 2, which had a GA for each opponent and a spare.
#[derive(Serialize, Deserialize)]
struct Families {
    plan: Plan,
    families: Vec<Family>,
}

#[derive(Serialize, Deserialize)]
struct Family {
    search: Search<Ga<Reals>>,
    /// The mean fitness of its best fifth in each generation.
    fitness: Vec<f64>,
}

impl Families {
    /// A breeding whose next generation is every member of every family.
    fn migrate(self, ring: &Ring) -> Result<Breeding> {
        let Self { plan, families } = self;
        let generations = families.first().map_or(0, |family| family.fitness.len());
        let whole = families.len() as u64 == u64::from(plan.opponents) + 1
            && families.iter().all(|family| family.fitness.len() == generations);
        ensure!(whole, "its families do not fit its plan");
        let members = families.iter().flat_map(|family| family.search.population());
        let genomes = members.map(|member| member.genome.clone()).collect();
        let mean = |generation: usize| {
            let sum: f64 = families.iter().map(|family| family.fitness[generation]).sum();
            sum / families.len() as f64
        };
        Breeding::continuing(plan, ring, genomes, (0..generations).map(mean).collect())
    }
}

fn rules_hash(ring: &Ring) -> Result<String> {
    // Breeding never holds the AI back, and earlier checkpoints were hashed without that setting.
    let settings = Settings { difficulty: Challenge::Full, ..ring.settings.clone() };
    let rules = serde_json::to_string(&(&settings, &ring.kit.default))?;
    let rules = rules.replacen(r#","difficulty":"full""#, "", 1);
    Ok(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(rules.as_bytes())))
}

pub fn write(path: &Path, ring: &Ring, breeding: &Breeding, finished: bool) -> Result<()> {
    let progress = Progress { rules: rules_hash(ring)?, finished, breeding: breeding.clone() };
    write_atomically(path, &serde_json::to_vec(&Checkpoint::V3(progress.into()))?)
}

/// The run in a checkpoint, if there is one. It is an error if that run has other arguments or
/// rules, or has passed `generations`, since starting again would destroy it.
pub fn read(
    path: &Path,
    ring: &Ring,
    plan: &Plan,
    generations: usize,
) -> Result<Option<Progress<Breeding>>> {
    if !path.exists() {
        return Ok(None);
    }
    let own_rules = rules_hash(ring)?;
    let check = |rules: &str, stored: &Plan| {
        ensure!(
            rules == own_rules && stored == plan,
            "it is of a run with other arguments or rules"
        );
        Ok(())
    };
    // Version 1 has bare numbers, whose last bit serde_json may misread.
    let json = ai_genetic::exact::quote_floats(&TextFile::read(path)?.text);
    let progress = match serde_json::from_str(&json).context("it is damaged")? {
        Checkpoint::V1(old) | Checkpoint::V2(old) => {
            check(&old.rules, &old.breeding.plan)?;
            let breeding = old.breeding.migrate(ring).context("it is damaged")?;
            Progress { rules: old.rules, finished: old.finished, breeding }
        }
        Checkpoint::V3(progress) => {
            check(&progress.rules, &progress.breeding.plan)?;
            *progress
        }
    };
    let bred = progress.breeding.generations();
    ensure!(
        bred <= generations,
        "it has bred {bred} generations, which is more than --generations"
    );
    Ok(Some(progress))
}
