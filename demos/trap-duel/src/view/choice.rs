//! The opponent and the map that the player last chose, which later matches start with.

use anyhow::Result;
use runner::{Simulation, Storage};
use serde::{Deserialize, Serialize};

use super::pages::own_maps;
use crate::sim::{Duel, Map};

const RECORD: &str = "choice";
const VERSION: u32 = 1;
/// The setting that leaves the opponent or the map to chance.
pub const ANY: &str = "any";

#[derive(Serialize, Deserialize)]
pub struct Choice {
    pub opponent: String,
    pub arena: String,
    /// One of the player's own maps, which is played in place of `arena`.
    pub file: Option<String>,
}

impl Choice {
    pub fn read(storage: &Storage) -> Result<Option<Self>> {
        storage.read(RECORD, VERSION)
    }

    pub fn write(&self, storage: &Storage) -> Result<()> {
        storage.write(RECORD, VERSION, self)
    }

    /// Restarts a new match with the stored choice, where the command line or the editor has not
    /// asked for something else. A map or an opponent that no longer exists is left to chance.
    pub fn recall(game: &mut Duel, storage: &Storage) -> Result<()> {
        let Some(choice) = Self::read(storage)? else { return Ok(()) };
        let mut settings = game.settings().clone();
        let mut map = game.has_given_map().then(|| game.bout.arena.map().clone());
        if map.is_none() && settings.arena == ANY {
            let maps = own_maps(storage);
            match choice.file {
                Some(file) if maps.has(&file) => map = Some(Map::read(&maps.read_text(&file)?)?),
                Some(_) => {}
                None => settings.arena = choice.arena,
            }
        }
        if let Ok(chosen) = Duel::start(game.seed, settings.clone(), game.kit.clone(), map.clone())
        {
            *game = chosen;
        }
        if settings.opponent == ANY {
            settings.opponent = choice.opponent;
            if let Ok(chosen) = Duel::start(game.seed, settings, game.kit.clone(), map) {
                *game = chosen;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use runner::{Options, Session};

    use super::*;

    #[test]
    fn a_choice_is_recalled_unless_it_is_overruled_or_gone() {
        let folder = tempfile::tempdir().unwrap();
        let storage = &Storage::at(folder.path());
        let recalled = |opponent: &str, arena: &str, file: Option<&str>, set: &[&str]| {
            let file = file.map(String::from);
            Choice { opponent: opponent.into(), arena: arena.into(), file }.write(storage).unwrap();
            let set = set.iter().map(|&set| set.into()).collect();
            let session = Session::<Duel>::unattended(&Options { set, ..Options::default() });
            let mut game = session.unwrap().sim().clone();
            Choice::recall(&mut game, storage).unwrap();
            [game.settings().opponent.clone(), game.bout.arena.map().name.clone()]
        };
        own_maps(storage)
            .write_text("own.map", include_str!("../../assets/maps/moat.map"))
            .unwrap();
        assert_eq!(recalled("nettle", "warren", None, &[]), ["nettle", "warren"]);
        assert_eq!(recalled("nettle", "warren", None, &["arena=moat"]), ["nettle", "moat"]);
        assert_eq!(recalled("nobody", ANY, Some("own.map"), &[]), [ANY, "own"]);
        assert_eq!(recalled("nettle", ANY, Some("gone.map"), &[])[0], "nettle");
    }
}
