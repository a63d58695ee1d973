//! Files on a disk. `browser.rs` offers the same on the web.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Where this system keeps users' data.
pub(crate) fn data_folder() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "game-ai")?.data_dir().into())
}

pub(crate) fn make_folder(folder: &Path) -> Result<()> {
    Ok(fs::create_dir_all(folder)?)
}

pub(crate) fn exists(path: &Path) -> bool {
    path.exists()
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    Ok(fs::rename(from, to)?)
}

/// The files directly in a folder.
pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).collect()
}

pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let too_long = || format!("it is over the limit of {} MiB", limit >> 20);
    ensure!(file.metadata()?.len() <= limit, too_long());
    ensure!(file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit, too_long());
    Ok(bytes)
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device must be written to, not replaced.
        return Ok(fs::write(path, bytes)?);
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().context("it is not a file name")?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        ensure!(!old.permissions().readonly(), "it is read-only");
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}
