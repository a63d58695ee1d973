//! The form of every file that a game stores: one line of text, and then CBOR.
//!
//! The line is `game-ai KIND VERSION CHECKSUM`, where the checksum is the XXH3 of the rest in hex.

use anyhow::{Result, anyhow, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The longest stored file, in bytes.
pub(crate) const MAX_BYTES: u64 = 512 << 20;

pub(crate) fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

pub(crate) fn seal(kind: &str, version: u32, value: &impl Serialize) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    ciborium::into_writer(value, &mut body)?;
    Ok([format!("game-ai {kind} {version} {}\n", hash(&body)).into_bytes(), body].concat())
}

/// Opens a file of this version or an earlier one, which `T` must also be able to read.
pub(crate) fn open<T: DeserializeOwned>(kind: &str, version: u32, bytes: &[u8]) -> Result<T> {
    let body = checked_body(kind, version, bytes)?;
    crate::cbor::from_bytes(body).map_err(|cause| anyhow!("it is damaged: {cause}"))
}

/// The CBOR of a file, once its kind, version and checksum have been checked.
fn checked_body<'a>(kind: &str, version: u32, bytes: &'a [u8]) -> Result<&'a [u8]> {
    let end = bytes.iter().take(200).position(|&byte| byte == b'\n').unwrap_or(0);
    let line = String::from_utf8_lossy(&bytes[..end]);
    let ["game-ai", found_kind, found_version, checksum] = line.split(' ').collect::<Vec<_>>()[..]
    else {
        bail!("it is damaged, cut short, or not a {kind} file");
    };
    ensure!(found_kind == kind, "it belongs to {}, not to {kind}", found_kind.escape_debug());
    let found: u32 = found_version.parse().unwrap_or(0);
    ensure!(
        found <= version,
        "it is from a newer version of the game: format {found}, and this one reads {version}"
    );
    let body = &bytes[end + 1..];
    ensure!(found > 0 && checksum == hash(body), "it is damaged or cut short");
    Ok(body)
}
