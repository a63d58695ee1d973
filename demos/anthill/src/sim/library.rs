//! Finding AIs and maps by name, among the embedded files and those under `--assets`.

use ai_bdi::{Program, Source};
use anyhow::{Context, Result, ensure};
use runner::{Assets, TextFile};
use serde::{Deserialize, Serialize};

use super::map::{Map, Terrain};
use super::minds::internal_actions;
use super::settings::Settings;

/// The name of the map that is made from the seed.
pub const GENERATED: &str = "generated";
/// The name that picks a map by the number of ants.
pub const AUTO: &str = "auto";

/// The two scripts that play a team.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ai {
    /// The name of their folder.
    pub name: String,
    /// What each ant runs.
    pub ant: Program,
    /// What the anthill runs.
    pub anthill: Program,
}

impl Ai {
    /// The AIs that there are: the folders under `ais/`.
    pub fn names(assets: &Assets) -> Vec<String> {
        assets.list("ais").into_iter().filter(|name| !name.contains('.')).collect()
    }

    /// Reads and compiles an AI.
    pub fn load(assets: &Assets, name: &str) -> Result<Self> {
        let names = Self::names(assets);
        ensure!(
            names.iter().any(|known| known == name),
            "there is no AI `{name}`; the AIs are: {}",
            names.join(", ")
        );
        let script = |role: &str| {
            let file = assets.get(&format!("ais/{name}/{role}.asl"));
            compile(
                assets,
                name,
                &file.with_context(|| format!("the AI `{name}` needs {role}.asl"))?,
            )
        };
        Ok(Self { name: name.into(), ant: script("ant")?, anthill: script("anthill")? })
    }

    /// The same AI with its scripts as they now are under `--assets`, if they have changed.
    pub(super) fn edited(&self, assets: &Assets) -> Result<Option<Self>> {
        let mut edited = None;
        for (role, old) in [("ant", &self.ant), ("anthill", &self.anthill)] {
            let file = assets.replaced(&format!("ais/{}/{role}.asl", self.name))?;
            if let Some(new) = file.map(|file| compile(assets, &self.name, &file)).transpose()?
                && !texts(&new).eq(texts(old))
            {
                let ai = edited.get_or_insert_with(|| self.clone());
                *(if role == "ant" { &mut ai.ant } else { &mut ai.anthill }) = new;
            }
        }
        Ok(edited)
    }
}

/// Compiles a script of the AI `name`. The paths that it includes begin at the AI's folder.
fn compile(assets: &Assets, name: &str, file: &TextFile) -> Result<Program> {
    let load = |path: &str, _: &str| {
        let file =
            assets.get(&format!("ais/{name}/{path}")).map_err(|error| format!("{error:#}"))?;
        Ok(Source { file: file.name, text: file.text })
    };
    Ok(Program::parse_including(&file.name, &file.text, &internal_actions(), load)?)
}

fn texts(program: &Program) -> impl Iterator<Item = &str> {
    std::iter::once(program.source()).chain(program.included().map(|file| file.text.as_str()))
}

/// The maps that there are: the files under `maps/`, and lastly the generated one.
pub fn map_names(assets: &Assets) -> Vec<String> {
    let files = assets.list("maps");
    let names = files.iter().filter_map(|file| file.strip_suffix(".toml"));
    names.chain([GENERATED]).map(String::from).collect()
}

/// The name of the map that the settings ask for.
pub fn chosen_map(settings: &Settings) -> Result<&str> {
    let ants: u32 = settings.entries()?.iter().map(|entry| entry.ants).sum();
    Ok(match (settings.map.as_str(), ants) {
        (AUTO, ..=80) => "arena",
        (AUTO, ..=400) => "crossroads",
        (AUTO, _) => "wilderness",
        (name, _) => name,
    })
}

/// The ground that the settings ask for.
pub fn terrain(assets: &Assets, settings: &Settings, seed: u64) -> Result<Terrain> {
    let (name, names) = (chosen_map(settings)?, map_names(assets));
    if name == GENERATED {
        return Map::generate(seed, [settings.width, settings.height]).try_into();
    }
    ensure!(
        names.iter().any(|known| known == name),
        "there is no map `{name}`; the maps are: {}",
        names.join(", ")
    );
    Terrain::read(&assets.get(&format!("maps/{name}.toml"))?)
}
