//! The stand-in for the page outside a browser.

use anyhow::Result;

pub fn address() -> Option<String> {
    None
}

pub fn set_address(_address: &str) {}

pub fn set_title(_title: &str) {}

pub fn download(_name: &str, _text: &str) {}

pub fn pick_file(_max_bytes: u64) {}

pub fn picked_file() -> Option<(String, Result<Vec<u8>>)> {
    None
}

pub fn is_leaving() -> bool {
    false
}

pub fn set_unsaved(_unsaved: bool) {}

pub fn pointer_has_left() -> bool {
    false
}

pub fn show_failure(_message: &str) {}
