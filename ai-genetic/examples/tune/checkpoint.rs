//! The checkpoint file: a line `ai-genetic-tune VERSION CHECKSUM`, and then one line of JSON, whose
//! XXH3 the checksum is.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::arguments::Arguments;

const KIND: &str = "ai-genetic-tune";
const VERSION: &str = "3";
/// The versions that are read. The first has bare numbers, and not strings.
const VERSIONS: [&str; 3] = ["1", "2", VERSION];
const MAX_BYTES: u64 = 512 << 20;

#[derive(Serialize, Deserialize)]
struct Body<T> {
    problem: String,
    command: String,
    search: T,
}

fn checksum(body: &str) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(body.as_bytes()))
}

/// The search in the checkpoint, if there is one.
pub fn load<T: DeserializeOwned>(arguments: &Arguments) -> Result<Option<T>> {
    let Some(path) = &arguments.checkpoint else { return Ok(None) };
    read(path, arguments).with_context(|| format!("cannot resume from {}", path.display()))
}

fn read<T: DeserializeOwned>(path: &Path, arguments: &Arguments) -> Result<Option<T>> {
    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        other => other?,
    };
    ensure!(metadata.is_file(), "it is not a file");
    ensure!(metadata.len() > 0, "it is empty; remove it to start afresh");
    ensure!(metadata.len() <= MAX_BYTES, "it is over the limit of {} MiB", MAX_BYTES >> 20);
    let bytes = fs::read(path)?;
    let text = String::from_utf8_lossy(&bytes);
    let (head, body) = text.trim_start_matches('\u{feff}').split_once('\n').unwrap_or((&text, ""));
    let [KIND, version, sum] = head.split_whitespace().collect::<Vec<_>>()[..] else {
        bail!("it is not a checkpoint of `tune`");
    };
    ensure!(
        VERSIONS.contains(&version),
        "it has format {version}, and this `tune` reads up to {VERSION}"
    );
    ensure!(sum == checksum(body.trim()), "it is damaged or cut short");
    let Body::<serde::de::IgnoredAny> { problem, command, .. } = serde_json::from_str(body)?;
    ensure!(problem == arguments.problem(), "it belongs to another search: {problem}");
    if command != arguments.command_line() {
        eprintln!("warning: the checkpoint's scores came from another command: {command}");
    }
    // serde_json may misread the last bit of a bare number. Later versions have none to quote.
    let body = ai_genetic::exact::quote_floats(body);
    Ok(Some(serde_json::from_str::<Body<T>>(&body).context("it is damaged")?.search))
}

/// Replaces the checkpoint, so that it holds all of the old search or all of the new.
pub fn save(arguments: &Arguments, search: &impl Serialize) -> Result<()> {
    let Some(path) = &arguments.checkpoint else { return Ok(()) };
    let problem = arguments.problem();
    let command = arguments.command_line();
    let body = serde_json::to_string(&Body { problem, command, search })?;
    let text = format!("{KIND} {VERSION} {}\n{body}\n", checksum(&body));
    replace(path, &text).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, text: &str) -> Result<()> {
    ensure!(text.len() as u64 <= MAX_BYTES, "it would be over {} MiB", MAX_BYTES >> 20);
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().context("it is not a file name")?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(&target) {
        ensure!(!old.permissions().readonly(), "it is read-only");
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}
