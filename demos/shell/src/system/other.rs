//! What miniquad does not report on Windows, macOS and the web. `x11.rs` offers the same on Linux.

use macroquad::input::KeyCode;

/// These systems already name keys by their position.
pub fn top_row_key(_character: char) -> Option<KeyCode> {
    None
}

/// The page tells. macOS needs no query, because it reports positions outside the window too.
#[cfg(not(windows))]
pub fn pointer_has_left() -> bool {
    runner::page::pointer_has_left()
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "calls to the Windows API")]
pub fn pointer_has_left() -> bool {
    use windows_sys::Win32::Foundation::POINT;
    use windows_sys::Win32::UI::Input::KeyboardAndMouse::GetActiveWindow;
    use windows_sys::Win32::UI::WindowsAndMessaging::{GetCursorPos, WindowFromPoint};
    let mut point = POINT { x: 0, y: 0 };
    // SAFETY: `point` outlives the call that fills it, and the window handles are only compared.
    unsafe { GetCursorPos(&mut point) != 0 && WindowFromPoint(point) != GetActiveWindow() }
}

/// Not needed: macOS and the web size their windows in points.
#[cfg(not(windows))]
pub fn display_size() -> Option<[f32; 2]> {
    None
}

/// The size in physical pixels that a window's contents can have.
#[cfg(windows)]
#[expect(unsafe_code, reason = "calls to the Windows API")]
pub fn display_size() -> Option<[f32; 2]> {
    use windows_sys::Win32::UI::WindowsAndMessaging::{
        GetSystemMetrics, SM_CXFULLSCREEN, SM_CYFULLSCREEN,
    };
    // SAFETY: the call takes and gives only numbers.
    let size = [SM_CXFULLSCREEN, SM_CYFULLSCREEN].map(|metric| unsafe { GetSystemMetrics(metric) });
    size.iter().all(|&side| side > 0).then(|| size.map(|side| side as f32))
}
