//! Replaces egui's built-in fonts with empty files, which takes 1.4 MB off the web download.
//!
//! egui-macroquad always turns on egui's `default_fonts` feature. The games never show those fonts,
//! because `shell::theme::install_fonts` runs before the first frame.

/// Empty.
pub const HACK_REGULAR: &[u8] = &[];
/// Empty.
pub const NOTO_EMOJI_REGULAR: &[u8] = &[];
/// Empty.
pub const UBUNTU_LIGHT: &[u8] = &[];
/// Empty.
pub const EMOJI_ICON: &[u8] = &[];
