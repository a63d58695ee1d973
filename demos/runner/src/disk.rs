//! Files on a disk. `browser.rs` offers the same on the web.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

/// A file is written under a temporary name with these ends, and then renamed.
const DRAFT_PREFIX: &str = ".game-ai-";
const DRAFT_SUFFIX: &str = ".tmp";
/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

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

pub(crate) fn remove(path: &Path) -> Result<()> {
    Ok(fs::remove_file(path)?)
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
    let Some((mut draft, target)) = start_draft(path)? else {
        return Ok(fs::write(path, bytes)?);
    };
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}

pub(crate) fn check_writable(path: &Path) -> Result<()> {
    start_draft(path).map(drop)
}

/// An empty temporary file, and the path to rename it to. `None` for a pipe or a device, which must
/// be written to and not replaced.
fn start_draft(path: &Path) -> Result<Option<(NamedTempFile, PathBuf)>> {
    let old = fs::metadata(path).ok();
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!names_folder && !old.as_ref().is_some_and(|old| old.is_dir()), "it is a folder");
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok(None);
    }
    let target = follow_links(path)?;
    let folder = target.parent().context("it is not a file name")?;
    ensure!(folder.is_dir(), "there is no folder {}", folder.display());
    remove_abandoned_drafts(folder);
    let draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .suffix(DRAFT_SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    // The lock marks the draft as in use. Where locks do not work, no draft is ever removed.
    _ = draft.as_file().lock();
    if let Some(old) = old {
        ensure!(!old.permissions().readonly(), "it is read-only");
        draft.as_file().set_permissions(old.permissions())?;
    }
    Ok(Some((draft, target)))
}

/// Where a chain of links ends. Unlike `fs::canonicalize`, this allows the last file to be missing.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..=MAX_LINKS {
        let Ok(next) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(next);
    }
    bail!("its links form a loop")
}

/// Removes the drafts of programs that were killed while saving, whose locks ended with them.
fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if !(name.starts_with(DRAFT_PREFIX) && name.ends_with(DRAFT_SUFFIX)) {
            continue;
        }
        let Ok(metadata) = entry.metadata() else { continue };
        // A new, empty draft may belong to a program that is just about to lock it.
        let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
        let was_locked = metadata.len() > 0 || age.is_some_and(|age| age.as_secs() >= 2);
        let is_unlocked = || File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if metadata.is_file() && was_locked && is_unlocked() {
            _ = fs::remove_file(entry.path());
        }
    }
}
