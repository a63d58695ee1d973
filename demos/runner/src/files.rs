//! Reading files of bounded size, and writing them whole or not at all.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::platform;

/// The longest text file, in bytes: room for the largest grid.
pub(crate) const MAX_TEXT: u64 = 128 << 20;

/// The contents of a text file, with the name to give in messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextFile {
    /// Its path, or its name if it is embedded.
    pub name: String,
    /// What it holds.
    pub text: String,
}

impl TextFile {
    /// Reads a UTF-8 file of up to 128 MiB.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_bytes(path.display().to_string(), read(path, MAX_TEXT)?)
    }

    pub(crate) fn from_bytes(name: String, bytes: Vec<u8>) -> Result<Self> {
        let text = String::from_utf8(bytes);
        Ok(Self { text: text.with_context(|| format!("{name} is not UTF-8 text"))?, name })
    }
}

/// What changes when a file is saved. `None` if it is missing.
pub(crate) type Stamp = Option<(SystemTime, u64)>;

pub(crate) fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// A text file that is read again whenever it is saved.
#[derive(Clone, Debug)]
pub struct WatchedFile {
    path: PathBuf,
    seen: Option<Stamp>,
}

impl WatchedFile {
    /// A file that has not been read yet.
    pub fn new(path: PathBuf) -> Self {
        Self { path, seen: None }
    }

    /// Reads it the first time, and after that only if it has changed.
    pub fn read_if_changed(&mut self) -> Option<Result<TextFile>> {
        let now = stamp(&self.path);
        (self.seen.replace(now) != Some(now)).then(|| TextFile::read(&self.path))
    }
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    platform::read(path, limit).with_context(|| format!("cannot read {}", path.display()))
}

/// Replaces a file so that it holds either all of the old bytes or all of the new, whatever happens.
/// A link is followed, even to a file that does not exist yet, and the file keeps its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    platform::replace(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// Checks that [`write_atomically`] could write this file, so that long work need not end in a
/// failed save. The file is not changed.
///
/// # Errors
/// If the folder is missing or cannot be written to, or the path is a folder or a read-only file.
pub fn check_writable(path: &Path) -> Result<()> {
    platform::check_writable(path).with_context(|| format!("cannot write {}", path.display()))
}
