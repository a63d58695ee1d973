//! What a game keeps between runs, in the user's data folder.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{envelope, files};

/// One game's folder of saves and records.
#[derive(Clone, Debug)]
pub struct Storage {
    folder: Option<PathBuf>,
}

impl Storage {
    /// The folder for `game` in the place where this system keeps users' data.
    pub fn of(game: &str) -> Self {
        let folders = directories::ProjectDirs::from("", "", "game-ai");
        Self { folder: folders.map(|folders| folders.data_dir().join(game)) }
    }

    /// Storage in a given folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// The path of a file here. The folder is made if need be.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder.as_ref().context("this system has no folder for users' data")?;
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder.join(name))
    }

    /// A small record such as a best score, or `None` if there is none yet. One that cannot be
    /// understood is renamed, so that the next [`write`](Self::write) does not destroy it.
    pub fn read<T: DeserializeOwned>(&self, name: &str, version: u32) -> Result<Option<T>> {
        let Some(path) =
            self.folder.as_ref().map(|folder| folder.join(name)).filter(|path| path.exists())
        else {
            return Ok(None);
        };
        envelope::open(name, version, &files::read(&path, envelope::MAX_BYTES)?).or_else(|error| {
            let mut spares =
                (1..u32::MAX).map(|number| path.with_file_name(format!("{name}.unread-{number}")));
            let aside = spares.find(|path| !path.exists()).context("there is no free name")?;
            fs::rename(&path, &aside)?;
            bail!("{name} was set aside as {}, because {error}", aside.display())
        })
    }

    /// Stores a record, whole or not at all.
    pub fn write(&self, name: &str, version: u32, value: &impl Serialize) -> Result<()> {
        files::write_atomically(&self.path(name)?, &envelope::seal(name, version, value)?)
    }
}
