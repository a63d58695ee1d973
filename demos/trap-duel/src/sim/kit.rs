//! What matches are made from: the tree, the roster and the maps.

use anyhow::{Context, Result, ensure};
use rand::{Rng, RngExt};
use runner::Assets;
use serde::{Deserialize, Serialize};

use super::ai::{Genome, Roster, Tree};
use super::map::Map;

const MAPS: [&str; 4] = ["courtyard", "orchard", "moat", "warren"];

/// The game's rule files and maps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kit {
    /// The tree, with the default genome.
    pub default: Genome,
    /// The bred opponents.
    pub roster: Roster,
    /// The game's own maps.
    pub maps: Vec<Map>,
}

fn any<'a, T>(items: &'a [T], rng: &mut impl Rng) -> &'a T {
    &items[rng.random_range(0..items.len() as u32) as usize]
}

impl Kit {
    /// Reads the files in force.
    pub fn read(assets: &Assets) -> Result<Self> {
        let default = Genome::of(Tree::read(&assets.get("tree.ron")?)?);
        let roster = Roster::read(&assets.get("roster.toml")?, &default)?;
        let maps = MAPS.iter().map(|&name| {
            let mut map = Map::read(&assets.get(&format!("maps/{name}.map"))?)?;
            map.name = name.into();
            Ok(map)
        });
        Ok(Self { default, roster, maps: maps.collect::<Result<_>>()? })
    }

    /// The same with whichever files the assets' folder replaces.
    pub(super) fn updated(&self, assets: &Assets) -> Result<Self> {
        let mut kit = self.clone();
        if let Some(file) = assets.replaced("tree.ron")? {
            kit.default = Genome::of(Tree::read(&file)?);
        }
        if let Some(file) = assets.replaced("roster.toml")? {
            kit.roster = Roster::read(&file, &kit.default)?;
        }
        for map in &mut kit.maps {
            if let Some(file) = assets.replaced(&format!("maps/{}.map", map.name))? {
                let name = std::mem::replace(map, Map::read(&file)?).name;
                map.name = name;
            }
        }
        Ok(kit)
    }

    /// The name and genome of the opponent that the setting `opponent` asks for.
    pub(super) fn opponent(&self, name: &str, rng: &mut impl Rng) -> Result<(String, Genome)> {
        let drawn = any(&self.roster.opponents, rng);
        if name.eq_ignore_ascii_case("default") {
            return Ok(("Default".into(), self.default.clone()));
        }
        let found = if name == "any" { Some(drawn) } else { self.roster.find(name) };
        let opponent = found.with_context(|| {
            let names: Vec<&str> = self.roster.opponents.iter().map(|o| o.name.as_str()).collect();
            format!("there is no opponent `{name}`; choose any, default, {}", names.join(", "))
        })?;
        Ok((opponent.name.clone(), opponent.genome(&self.default)?))
    }

    /// The map that the setting `arena` asks for.
    pub(super) fn map(&self, name: &str, rng: &mut impl Rng) -> Result<Map> {
        match name {
            "any" => Ok(any(&self.maps, rng).clone()),
            "generated" => Ok(Map::generate(rng)),
            _ => self.maps.iter().find(|map| map.name == name).cloned().with_context(|| {
                format!("there is no arena `{name}`; choose any, generated, {}", MAPS.join(", "))
            }),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        ensure!(!self.maps.is_empty(), "there are no maps");
        self.default.with_genes(&self.default.genes())?;
        self.roster.check(&self.default)
    }
}
