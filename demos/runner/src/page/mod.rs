//! The web page around the games: its address, downloads, the file picker, and being closed.
//!
//! Outside a browser there is no page: these functions do nothing, and give `None` or `false`.

#[cfg_attr(target_arch = "wasm32", path = "web.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "absent.rs")]
mod host;

use anyhow::{Context, Result};

use crate::TextFile;
use crate::files::MAX_TEXT;

/// Whether this program runs in a browser.
pub const IN_BROWSER: bool = cfg!(target_arch = "wasm32");

/// The part of the page's address after `#`, with percent-escapes decoded.
pub fn address() -> Option<String> {
    host::address()
}

/// Goes to another [`address`], which the browser's Back button can undo.
pub fn set_address(address: &str) {
    host::set_address(address);
}

/// Sets the title of the browser's tab.
pub fn set_title(title: &str) {
    host::set_title(title);
}

/// Offers a text file as a download.
pub fn download(name: &str, text: &str) {
    host::download(name, text);
}

/// Opens the browser's file picker. The user's choice comes later, from [`picked_file`].
pub fn pick_file() {
    host::pick_file(MAX_TEXT);
}

/// The file that the user has picked since the last call, if any.
///
/// # Errors
/// If the file cannot be read, is over 128 MiB or is not UTF-8 text.
pub fn picked_file() -> Option<Result<TextFile>> {
    let (name, bytes) = host::picked_file()?;
    let bytes = bytes.with_context(|| format!("cannot read {name}"));
    Some(bytes.and_then(|bytes| TextFile::from_bytes(name, bytes)))
}

/// Whether the page is being hidden, reloaded or closed, so that this frame may be the last.
pub fn is_leaving() -> bool {
    host::is_leaving()
}

/// Says whether leaving now would lose work. If so, the browser asks the user first.
pub fn set_unsaved(unsaved: bool) {
    host::set_unsaved(unsaved);
}

/// Whether the pointer has left the page.
pub fn pointer_has_left() -> bool {
    host::pointer_has_left()
}

/// Replaces the game with an error message.
pub fn show_failure(message: &str) {
    host::show_failure(message);
}
