//! What miniquad does not report on X11: a key's position, the pointer leaving the window, and the
//! display's size.

use std::sync::LazyLock;

use macroquad::input::KeyCode;
use macroquad::miniquad::window::screen_size;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use crate::input::DIGITS;

/// The X key code of the key that types 1 on a US keyboard. The rest of the row follows it.
const FIRST_OF_TOP_ROW: u8 = 10;

/// A connection of our own, because miniquad keeps its own private.
static SERVER: LazyLock<Option<RustConnection>> =
    LazyLock::new(|| Some(RustConnection::connect(None).ok()?.0));

/// The key of the top row that types this character in the current layout, named as on a US
/// keyboard. miniquad names keys by what they type, so on AZERTY it finds no digits.
pub fn top_row_key(character: char) -> Option<KeyCode> {
    if character.is_ascii_alphabetic() || character.is_control() || character == ' ' {
        return None;
    }
    let row = DIGITS[1..].iter().chain(&[KeyCode::Key0, KeyCode::Minus, KeyCode::Equal]);
    let request = SERVER.as_ref()?.get_keyboard_mapping(FIRST_OF_TOP_ROW, 12).ok()?;
    let mapping = request.reply().ok()?;
    let keys = mapping.keysyms.chunks(usize::from(mapping.keysyms_per_keycode).max(1));
    // A key's first two symbols are what it types without Shift and with it.
    let types_it = |symbols: &[u32]| {
        symbols.iter().take(2).any(|&symbol| Keysym::new(symbol).key_char() == Some(character))
    };
    row.zip(keys).find(|(_, symbols)| types_it(symbols)).map(|(&key, _)| key)
}

/// Whether the pointer is outside the focused window, which is ours whenever this is asked.
pub fn pointer_has_left() -> bool {
    let ask = |server: &RustConnection| {
        let focus = server.get_input_focus().ok()?.reply().ok()?.focus;
        let Ok(pointer) = server.query_pointer(focus).ok()?.reply() else {
            // With no window manager, no window has the focus. The pointer has left if it is over none.
            let root = server.setup().roots.first()?.root;
            return Some(server.query_pointer(root).ok()?.reply().ok()?.child == x11rb::NONE);
        };
        let (width, height) = screen_size();
        let inside = (0.0..width).contains(&f32::from(pointer.win_x))
            && (0.0..height).contains(&f32::from(pointer.win_y));
        Some(!(inside && pointer.same_screen))
    };
    SERVER.as_ref().and_then(ask).unwrap_or(false)
}

/// The display's size in physical pixels.
pub fn display_size() -> Option<[f32; 2]> {
    let screen = SERVER.as_ref()?.setup().roots.first()?;
    Some([screen.width_in_pixels.into(), screen.height_in_pixels.into()])
}
