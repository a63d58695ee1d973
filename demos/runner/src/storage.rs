//! What a game keeps between runs, in the user's data folder or the browser's storage.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{TextFile, envelope, files, platform};

/// One game's folder of saves and records.
#[derive(Clone, Debug)]
pub struct Storage {
    folder: Option<PathBuf>,
}

impl Storage {
    /// The folder for `game` in the place where this system keeps users' data.
    pub fn of(game: &str) -> Self {
        Self { folder: platform::data_folder() }.folder(game)
    }

    /// Storage in a given folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// A folder inside this one.
    #[must_use]
    pub fn folder(&self, name: &str) -> Self {
        Self { folder: self.folder.as_ref().map(|folder| folder.join(name)) }
    }

    /// The path of a file here. The folder is made if need be. A name that would lead out of it is
    /// refused, so a player may type one.
    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let odd = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        let plain = !name.trim_matches('.').is_empty() && !name.contains(odd);
        ensure!(plain, "{name:?} cannot be a file's name: use letters, digits, spaces and dashes");
        let folder = self.folder.as_ref().context("this system has no folder for users' data")?;
        platform::make_folder(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(folder.join(name))
    }

    /// Whether there is a file of this name.
    pub fn has(&self, name: &str) -> bool {
        self.folder.as_ref().is_some_and(|folder| platform::exists(&folder.join(name)))
    }

    /// Whether nothing is stored directly in this folder.
    pub fn is_empty(&self) -> bool {
        self.folder.as_deref().is_none_or(|folder| platform::list(folder).is_empty())
    }

    /// Deletes a file.
    ///
    /// # Errors
    /// If the name is not a plain file name, or the system refuses.
    pub fn remove(&self, name: &str) -> Result<()> {
        platform::remove(&self.path(name)?).with_context(|| format!("cannot delete {name}"))
    }

    /// Renames a file, replacing any file called `to`.
    ///
    /// # Errors
    /// If a name is not a plain file name, or the system refuses.
    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        platform::rename(&self.path(from)?, &self.path(to)?)
            .with_context(|| format!("cannot rename {from} to {to}"))
    }

    /// The names of the files that end in `.extension`, in any letter case. They are sorted.
    pub fn list(&self, extension: &str) -> Vec<String> {
        let paths = self.folder.as_deref().map(platform::list).unwrap_or_default();
        let mut names: Vec<String> = paths
            .iter()
            .filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(extension)))
            .filter_map(|path| Some(path.file_name()?.to_str()?.into()))
            .collect();
        names.sort();
        names
    }

    /// Reads a text file, such as a player's map.
    pub fn read_text(&self, name: &str) -> Result<TextFile> {
        TextFile::read(&self.path(name)?)
    }

    /// Stores a text file, whole or not at all.
    pub fn write_text(&self, name: &str, text: &str) -> Result<()> {
        files::write_atomically(&self.path(name)?, text.as_bytes())
    }

    /// A small record such as a best score, or `None` if there is none yet. One that cannot be
    /// understood is renamed, so that the next [`write`](Self::write) does not destroy it.
    pub fn read<T: DeserializeOwned>(&self, name: &str, version: u32) -> Result<Option<T>> {
        if !self.has(name) {
            return Ok(None);
        }
        let path = self.path(name)?;
        envelope::open(name, version, &files::read(&path, envelope::MAX_BYTES)?).or_else(|error| {
            let mut spares =
                (1..u32::MAX).map(|number| path.with_file_name(format!("{name}.unread-{number}")));
            let aside =
                spares.find(|path| !platform::exists(path)).context("there is no free name")?;
            platform::rename(&path, &aside)?;
            bail!("{name} was set aside as {}, because {error}", aside.display())
        })
    }

    /// Stores a record, whole or not at all.
    pub fn write(&self, name: &str, version: u32, value: &impl Serialize) -> Result<()> {
        files::write_atomically(&self.path(name)?, &envelope::seal(name, version, value)?)
    }
}
