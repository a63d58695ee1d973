//! Loading the files that define the guards.

use ai_fsm::tree::Tree;
use ai_fsm::{Never, goap};
use ai_fuzzy::Engine;
use ai_tactics::perception::Senses;
use ai_tactics::query::Query;
use anyhow::{Context, Result};
use runner::{Assets, TextFile};
use serde::{Deserialize, Serialize};

use super::guards::{Act, Beliefs, NERVE_INPUTS};

/// The guards' data files, which they all share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// `senses.ron`.
    pub senses: Senses,
    /// `tree.ron`.
    pub tree: Tree<Act, Never, Beliefs>,
    /// `actions.ron`.
    pub planner: goap::Planner<Act, Never, Beliefs>,
    /// `cover.ron`.
    pub cover: Query,
    /// `flank.ron`.
    pub flank: Query,
    /// `random.ron`.
    pub random: Query,
    /// `nerve.fll`.
    pub nerve: Engine,
}

impl Rules {
    /// Reads every file or, given `old` rules, only those that the assets' folder replaces.
    pub(super) fn read(assets: &Assets, old: Option<&Self>) -> Result<Self> {
        fn file<T: Clone>(
            assets: &Assets,
            name: &str,
            old: Option<&T>,
            parse: fn(TextFile) -> Result<T>,
        ) -> Result<T> {
            match (assets.replaced(name)?, old) {
                (Some(file), _) => parse(file),
                (None, Some(old)) => Ok(old.clone()),
                (None, None) => parse(assets.embedded(name)?),
            }
        }
        let query = |it: TextFile| Ok(Query::from_ron(&it.name, &it.text)?);
        Ok(Self {
            senses: file(assets, "senses.ron", old.map(|old| &old.senses), |it| {
                Ok(Senses::from_ron(&it.name, &it.text)?)
            })?,
            tree: file(assets, "tree.ron", old.map(|old| &old.tree), |it| {
                Ok(Tree::from_ron(&it.name, &it.text)?)
            })?,
            planner: file(assets, "actions.ron", old.map(|old| &old.planner), |it| {
                Ok(goap::Planner::from_ron(&it.name, &it.text)?)
            })?,
            cover: file(assets, "cover.ron", old.map(|old| &old.cover), query)?,
            flank: file(assets, "flank.ron", old.map(|old| &old.flank), query)?,
            random: file(assets, "random.ron", old.map(|old| &old.random), query)?,
            nerve: file(assets, "nerve.fll", old.map(|old| &old.nerve), read_nerve)?,
        })
    }
}

fn read_nerve(file: TextFile) -> Result<Engine> {
    let engine = Engine::read(&file.name, &file.text)?;
    for input in NERVE_INPUTS {
        engine.input(input).context(file.name.clone())?;
    }
    engine.output("nerve").context(file.name)?;
    Ok(engine)
}
