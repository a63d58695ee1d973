//! Files in a browser's local storage, each under its path, and compressed with zlib as there is
//! little room. `web/host.js` is the other half.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use miniz_oxide::{deflate, inflate};
use sapp_jsutils::JsObject;

// SAFETY: `web/host.js` defines these with the same signatures, and each takes or gives only numbers.
#[expect(unsafe_code, reason = "imports from JavaScript")]
unsafe extern "C" {
    safe fn host_get(key: JsObject) -> JsObject;
    safe fn host_set(key: JsObject, bytes: JsObject) -> bool;
    safe fn host_remove(key: JsObject);
    safe fn host_rename(from: JsObject, to: JsObject) -> bool;
    safe fn host_keys() -> JsObject;
    /// Seconds since the page opened.
    pub(crate) safe fn host_seconds() -> f64;
}

fn key(path: &Path) -> JsObject {
    JsObject::string(&path.to_string_lossy())
}

pub(crate) fn data_folder() -> Option<PathBuf> {
    Some("game-ai".into())
}

/// Keys need no folders.
pub(crate) fn make_folder(_folder: &Path) -> Result<()> {
    Ok(())
}

pub(crate) fn exists(path: &Path) -> bool {
    !host_get(key(path)).is_undefined()
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    ensure!(host_rename(key(from), key(to)), "the browser's storage is full or turned off");
    Ok(())
}

pub(crate) fn remove(path: &Path) -> Result<()> {
    host_remove(key(path));
    Ok(())
}

/// Only a write can tell whether there is room.
pub(crate) fn check_writable(_path: &Path) -> Result<()> {
    Ok(())
}

pub(crate) fn list(folder: &Path) -> Vec<PathBuf> {
    let mut keys = String::new();
    host_keys().to_string(&mut keys);
    keys.lines().map(PathBuf::from).filter(|path| path.parent() == Some(folder)).collect()
}

/// A damaged file is given as it is, for its reader to refuse or to set aside.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (value, mut bytes) = (host_get(key(path)), Vec::new());
    ensure!(!value.is_undefined(), "the browser holds no such file");
    value.to_byte_buffer(&mut bytes);
    let limit = limit.try_into().unwrap_or(usize::MAX);
    Ok(inflate::decompress_to_vec_zlib_with_limit(&bytes, limit).unwrap_or(bytes))
}

pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let stored = host_set(key(path), JsObject::buffer(&deflate::compress_to_vec_zlib(bytes, 3)));
    ensure!(stored, "the browser's storage is full or turned off");
    Ok(())
}
