//! The keyboard and the mouse, the same on every system and keyboard layout.
//!
//! Games read keys here and not from macroquad, whose keys also fire while the player types into a
//! text field, and whose digits depend on the layout.

use std::cell::RefCell;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};
use macroquad::prelude::*;

use crate::{egui, system};

/// The digit keys, from 0 to 9.
pub const DIGITS: [KeyCode; 10] = {
    use KeyCode::{Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9};
    [Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9]
};

/// What miniquad reports for one notch of the wheel. macOS reports distances and has no fixed notch.
const NOTCH: f32 = if cfg!(target_arch = "wasm32") {
    100.0
} else if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    30.0
} else {
    1.0
};
/// What egui-macroquad divides the wheel's amount by.
const EGUI_WHEEL_DIVISOR: f32 = if cfg!(target_arch = "wasm32") { 30.0 } else { 90.0 };
/// How far a notch scrolls a panel, in points.
const POINTS_PER_NOTCH: f32 = 60.0;

/// The input of the current frame.
#[derive(Default)]
struct State {
    keys: Vec<KeyCode>,
    buttons: Vec<MouseButton>,
    notches: f32,
    /// Whether a text field had the keyboard in the last frame.
    typing: bool,
    /// Whether the pointer has moved since the window opened or lost the focus.
    pointer_known: bool,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// Whether a key went down in this frame. The top row and the keypad both give [`DIGITS`], any "+"
/// gives `Equal`, and any "-" gives `Minus`. Nothing fires while the player types into a text field,
/// and only digits fire while Ctrl is held.
pub fn pressed(key: KeyCode) -> bool {
    STATE.with_borrow(|state| !state.typing && state.keys.contains(&key))
}

/// Whether a key is down, or went down and up within this frame. Never true while typing.
pub fn held(key: KeyCode) -> bool {
    pressed(key) || !is_typing() && is_key_down(key)
}

/// Whether either Shift key is down.
pub fn shift() -> bool {
    is_key_down(KeyCode::LeftShift) || is_key_down(KeyCode::RightShift)
}

/// Whether either Ctrl key is down.
pub fn control() -> bool {
    is_key_down(KeyCode::LeftControl) || is_key_down(KeyCode::RightControl)
}

/// Whether a text field has the keyboard.
pub fn is_typing() -> bool {
    STATE.with_borrow(|state| state.typing)
}

/// Whether a mouse button went down in this frame. Coming back into the window with the button
/// still held does not count.
pub fn clicked(button: MouseButton) -> bool {
    STATE.with_borrow(|state| state.buttons.contains(&button))
}

/// How far the wheel turned in this frame, in notches away from the player.
pub fn wheel() -> f32 {
    STATE.with_borrow(|state| state.notches)
}

/// Whether the pointer is over the window. macroquad keeps its last position after it has left, so
/// this asks the system: call it only when the answer matters.
pub fn pointer_is_inside() -> bool {
    let window = Rect::new(0.0, 0.0, screen_width(), screen_height());
    STATE.with_borrow(|state| state.pointer_known)
        && window.contains(mouse_position().into())
        && !system::pointer_has_left()
}

/// Makes a notch of the wheel scroll a panel equally far on every system.
pub(crate) fn set_scroll_speed(ctx: &egui::Context) {
    let speed = POINTS_PER_NOTCH * EGUI_WHEEL_DIVISOR / NOTCH;
    ctx.options_mut(|options| options.line_scroll_speed = speed);
}

/// Collects the window's events into the state that this module's functions read.
pub(crate) struct Listener {
    subscriber: usize,
    state: State,
    /// The characters of this frame.
    typed: Vec<char>,
    /// The character of the key event that comes next. Only X11 sends them in that order.
    character: Option<char>,
}

impl Listener {
    pub fn new() -> Self {
        let subscriber = register_input_subscriber();
        Self { subscriber, state: State::default(), typed: Vec::new(), character: None }
    }

    /// Call before anything reads input.
    pub fn begin_frame(&mut self) {
        let subscriber = self.subscriber;
        repeat_all_miniquad_input(self, subscriber);
        let keys = &mut self.state.keys;
        // Layouts put + and - on many keys, but a digit key that types one is still a digit.
        if !keys.iter().any(|key| DIGITS.contains(key)) {
            for (character, key) in [('+', KeyCode::Equal), ('-', KeyCode::Minus)] {
                if self.typed.contains(&character) {
                    keys.retain(|key| !matches!(key, KeyCode::Equal | KeyCode::Minus));
                    keys.push(key);
                }
            }
        }
        self.typed.clear();
        let next = State { pointer_known: self.state.pointer_known, ..State::default() };
        STATE.set(std::mem::replace(&mut self.state, next));
    }

    /// Call after the panels are built.
    pub fn end_frame(&mut self, ctx: &egui::Context) {
        // `wants_keyboard_input` would also be true for a button that Tab has focused.
        self.state.typing = ctx.output(|output| output.ime.is_some());
    }
}

impl EventHandler for Listener {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, _x: f32, _y: f32) {
        self.state.pointer_known = true;
    }

    fn window_minimized_event(&mut self) {
        self.state.pointer_known = false;
    }

    fn mouse_wheel_event(&mut self, _x: f32, y: f32) {
        self.state.notches += y / NOTCH;
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, _x: f32, _y: f32) {
        self.state.buttons.push(button);
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, repeat: bool) {
        self.character = Some(character);
        if !(repeat || modifiers.ctrl || modifiers.logo) {
            self.typed.push(character);
        }
    }

    fn key_down_event(&mut self, key: KeyCode, modifiers: KeyMods, repeat: bool) {
        let character = self.character.take();
        if repeat {
            return;
        }
        let key = without_keypad(key)
            .or_else(|| system::top_row_key(character?).filter(|_| !DIGITS.contains(&key)))
            .unwrap_or(key);
        // With Ctrl, other keys belong to the browser or to a text field: Ctrl+R must not buy armour.
        if DIGITS.contains(&key) || !(modifiers.ctrl || modifiers.logo) {
            self.state.keys.push(key);
        }
    }
}

/// The main key that means the same as this key of the keypad.
fn without_keypad(key: KeyCode) -> Option<KeyCode> {
    use KeyCode::{Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9};
    match key {
        KeyCode::KpEnter => Some(KeyCode::Enter),
        KeyCode::KpAdd => Some(KeyCode::Equal),
        KeyCode::KpSubtract => Some(KeyCode::Minus),
        KeyCode::KpMultiply | KeyCode::KpDivide | KeyCode::KpDecimal => Some(key),
        _ => {
            let keypad = [Kp0, Kp1, Kp2, Kp3, Kp4, Kp5, Kp6, Kp7, Kp8, Kp9];
            keypad.iter().position(|&digit| digit == key).map(|digit| DIGITS[digit])
        }
    }
}
