//! A game's embedded files, and the folder whose files replace them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::TextFile;
use crate::files::{Stamp, stamp};

/// Embeds these files of the calling package's `assets/` folder, for [`Game::assets`](crate::Game::assets).
#[macro_export]
macro_rules! assets {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name)))),+]
    };
}

/// A game's text files: settings, rules and art.
#[derive(Clone, Debug)]
pub struct Assets {
    embedded: &'static [(&'static str, &'static str)],
    folder: Option<PathBuf>,
    stamps: Vec<Stamp>,
}

impl Assets {
    /// The `embedded` files, each replaced by the file of the same name in `folder` if there is one.
    pub fn new(
        embedded: &'static [(&'static str, &'static str)],
        folder: Option<&Path>,
    ) -> Result<Self> {
        if let Some(folder) = folder {
            ensure!(folder.is_dir(), "--assets: {} is not a folder", folder.display());
        }
        let mut assets = Self { embedded, folder: folder.map(Into::into), stamps: Vec::new() };
        assets.changed();
        Ok(assets)
    }

    /// The folder whose files replace the embedded ones, if one was given.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The file in force under this name.
    pub fn get(&self, name: &str) -> Result<TextFile> {
        self.replaced(name)?.map_or_else(|| self.embedded(name), Ok)
    }

    /// The file of this name in the folder, if there is one. Letter case is ignored.
    pub fn replaced(&self, name: &str) -> Result<Option<TextFile>> {
        self.find(name).map(|path| TextFile::read(&path)).transpose()
    }

    /// The file of this name as the game was built with it.
    pub fn embedded(&self, name: &str) -> Result<TextFile> {
        let file = self.embedded.iter().find(|file| file.0 == name);
        let (_, text) = file.with_context(|| format!("the game has no file `{name}`"))?;
        Ok(TextFile { name: name.into(), text: (*text).into() })
    }

    /// Whether a file in the folder has been saved, added or removed since the last call.
    pub fn changed(&mut self) -> bool {
        let stamps: Vec<_> = self.embedded.iter().map(|file| stamp(&self.find(file.0)?)).collect();
        std::mem::replace(&mut self.stamps, stamps) != self.stamps
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        name.split('/').try_fold(self.folder.clone()?, |folder, part| {
            let entries = fs::read_dir(folder).ok()?.flatten();
            let named = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(part));
            named.map(|entry| entry.path()).max()
        })
    }
}
