//! A game's embedded files, and the folder whose files replace them.

use std::collections::BTreeSet;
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

    /// The names directly under `folder`, such as `maps`: the embedded ones and those that a user has
    /// added. They are in lower case, and sorted. Hidden files are left out.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let inside = |name: &'static str| name.strip_prefix(folder)?.strip_prefix('/');
        let embedded = self.embedded.iter().filter_map(|file| inside(file.0)?.split('/').next());
        let added = self.find(folder).into_iter().flat_map(|folder| entries(&folder));
        let added = added.filter_map(|path| Some(path.file_name()?.to_str()?.to_ascii_lowercase()));
        let names: BTreeSet<String> = embedded.map(String::from).chain(added).collect();
        names.into_iter().collect()
    }

    /// Whether a file in the folder has been saved, added or removed since the last call.
    pub fn changed(&mut self) -> bool {
        let mut stamps: Vec<_> =
            self.embedded.iter().map(|file| stamp(&self.find(file.0)?)).collect();
        // Where the game has a folder of files, a user may add files or folders of files to it.
        let folders: BTreeSet<&str> =
            self.embedded.iter().filter_map(|file| Some(file.0.split_once('/')?.0)).collect();
        for path in folders.iter().filter_map(|name| self.find(name)).flat_map(|at| entries(&at)) {
            let files = if path.is_dir() { entries(&path) } else { vec![path] };
            stamps.extend(files.iter().map(|file| stamp(file)));
        }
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

/// What a folder holds, in order, without hidden files.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    shown.map(|entry| entry.path()).collect::<BTreeSet<_>>().into_iter().collect()
}
