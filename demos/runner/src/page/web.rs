//! Calls into the page. `web/host.js` is the other half.

use anyhow::{Result, anyhow};
use sapp_jsutils::JsObject;

// SAFETY: `web/host.js` defines these with the same signatures, and each takes or gives only numbers.
#[expect(unsafe_code, reason = "imports from JavaScript")]
unsafe extern "C" {
    safe fn host_address() -> JsObject;
    safe fn host_set_address(address: JsObject);
    safe fn host_set_title(title: JsObject);
    safe fn host_download(name: JsObject, bytes: JsObject);
    safe fn host_pick_file(max_bytes: f64);
    safe fn host_picked_file() -> JsObject;
    #[link_name = "host_is_leaving"]
    pub safe fn is_leaving() -> bool;
    #[link_name = "host_set_unsaved"]
    pub safe fn set_unsaved(unsaved: bool);
    #[link_name = "host_pointer_has_left"]
    pub safe fn pointer_has_left() -> bool;
    safe fn host_fail(message: JsObject);
}

fn text(object: &JsObject) -> String {
    let mut text = String::new();
    object.to_string(&mut text);
    text
}

pub fn address() -> Option<String> {
    Some(text(&host_address()))
}

pub fn set_address(address: &str) {
    host_set_address(JsObject::string(address));
}

pub fn set_title(title: &str) {
    host_set_title(JsObject::string(title));
}

pub fn download(name: &str, text: &str) {
    host_download(JsObject::string(name), JsObject::buffer(text.as_bytes()));
}

pub fn pick_file(max_bytes: u64) {
    host_pick_file(max_bytes as f64);
}

pub fn picked_file() -> Option<(String, Result<Vec<u8>>)> {
    let file = host_picked_file();
    if file.is_undefined() {
        return None;
    }
    let name = text(&file.field("name"));
    if file.have_field("error") {
        return Some((name, Err(anyhow!(text(&file.field("error"))))));
    }
    let mut bytes = Vec::new();
    file.field("bytes").to_byte_buffer(&mut bytes);
    Some((name, Ok(bytes)))
}

pub fn show_failure(message: &str) {
    host_fail(JsObject::string(message));
}
