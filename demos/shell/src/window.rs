//! The one window, and the loop that gives it frames.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use macroquad::prelude::*;
use runner::page;

use crate::input::{self, Listener};
use crate::{Speaker, egui, system, theme};

/// The size at which the window opens, in points.
const SIZE: Vec2 = vec2(1280.0, 720.0);
/// Without vsync, frames are held to this many a second.
const MAX_FRAME_RATE: f64 = 144.0;

/// What an [`App`] wants after a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// More frames.
    Stay,
    /// To close, or to go back to the launcher.
    Leave,
}

/// Whatever fills the window: a game, or the launcher.
pub trait App {
    /// Reads input, moves on, and draws what lies under the panels.
    fn frame(&mut self, speaker: &mut Speaker);

    /// Builds the panels.
    fn panels(&mut self, ctx: &egui::Context, speaker: &mut Speaker) -> Flow;

    /// Stores what should outlast the app, and says whether that is everything. In a browser this is
    /// called whenever the page is hidden, because it may be closed with no further notice.
    fn store(&mut self) -> bool {
        true
    }

    /// Stores as [`store`](Self::store) does, and says whether the app may close now. An app that
    /// would lose work says no, and asks its user.
    fn may_close(&mut self) -> bool {
        self.store()
    }

    /// The name of the part that is showing, such as a scene, for the page's address.
    fn part(&self) -> Option<&str> {
        None
    }

    /// A word or two for the page's title, such as "Paused" or "You won".
    fn status(&self) -> Option<&str> {
        None
    }
}

/// No window could be opened.
#[derive(Clone, Copy, Debug)]
pub struct NoDisplay;

impl std::fmt::Display for NoDisplay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("there is no display to open a window on")
    }
}

impl std::error::Error for NoDisplay {}

/// Opens the window and runs the app that `make` builds in it, until either closes.
pub fn open<A: App>(
    title: &str,
    make: impl FnOnce(&mut Speaker) -> Result<A> + 'static,
) -> Result<(), NoDisplay> {
    in_window(title, async {
        let speaker = &mut Speaker::default();
        let mut app = make(speaker)?;
        let listener = &mut Listener::new();
        prevent_quit();
        loop {
            let began = get_time();
            let flow = draw(&mut app, listener, speaker);
            if flow == Flow::Leave || is_quit_requested() && app.may_close() {
                return Ok(());
            }
            if page::is_leaving() {
                page::set_unsaved(!app.store());
            }
            speaker.load_new_sounds();
            next_frame().await;
            if cfg!(not(target_arch = "wasm32")) {
                let spare = 1.0 / MAX_FRAME_RATE - (get_time() - began);
                std::thread::sleep(std::time::Duration::from_secs_f64(spare.clamp(0.0, 0.1)));
            }
        }
    })
}

/// Opens the window just long enough to save a picture of the app that `make` builds.
pub fn shoot<A: App>(
    title: &str,
    file: PathBuf,
    make: impl FnOnce(&mut Speaker) -> Result<A> + 'static,
) -> Result<(), NoDisplay> {
    in_window(title, async move {
        let speaker = &mut Speaker::muted();
        let mut app = make(speaker)?;
        let listener = &mut Listener::new();
        // egui takes a few frames to settle its layout.
        for _ in 0..4 {
            draw(&mut app, listener, speaker);
            next_frame().await;
        }
        draw(&mut app, listener, speaker);
        let screen = get_screen_data();
        let rows = screen.bytes.chunks(usize::from(screen.width) * 4).rev();
        let pixels = rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| &pixel[..3]).copied();
        let picture =
            image::RgbImage::from_vec(screen.width.into(), screen.height.into(), pixels.collect());
        let mut png = Cursor::new(Vec::new());
        picture
            .context("the window has no picture")?
            .write_to(&mut png, image::ImageFormat::Png)?;
        runner::write_atomically(&file, png.get_ref())
    })
}

fn draw(app: &mut impl App, listener: &mut Listener, speaker: &mut Speaker) -> Flow {
    listener.begin_frame();
    app.frame(speaker);
    set_default_camera();
    let mut flow = Flow::Stay;
    egui_macroquad::ui(|ctx| {
        match_scale(ctx);
        flow = app.panels(ctx, speaker);
        listener.end_frame(ctx);
    });
    egui_macroquad::draw();
    flow
}

/// Makes egui's points the same as macroquad's, from the next frame. egui-miniquad tells egui the
/// display's scale only when it changes, so egui would start in physical pixels.
fn match_scale(ctx: &egui::Context) {
    ctx.set_pixels_per_point(screen_dpi_scale());
}

/// On X11 and Windows the window opens at [`SIZE`] in physical pixels, which on a scaled display is
/// too small for the panels. This makes it that size in points, or as much as the display holds.
async fn grow_to_scale() {
    let scale = screen_dpi_scale();
    let Some(display) = (scale > 1.0).then(system::display_size).flatten() else { return };
    let wanted = SIZE.min(Vec2::from(display) / scale);
    let size = || vec2(screen_width(), screen_height());
    let before = size();
    if wanted.cmple(before + 1.0).all() {
        return;
    }
    request_new_screen_size(wanted.x, wanted.y);
    // A view fits its camera to the window when it is made. A tiling window manager never answers.
    let deadline = get_time() + 0.5;
    while size() == before && get_time() < deadline {
        next_frame().await;
    }
}

/// Sets egui up, and runs one empty frame so that the app's first has the right scale and size.
fn prepare_egui() {
    egui_macroquad::cfg(|ctx| {
        theme::install_fonts(ctx);
        match_scale(ctx);
        input::set_scroll_speed(ctx);
        // egui's own zoom would put its points out of step with macroquad's.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
    });
    egui_macroquad::ui(|_| {});
    egui_macroquad::draw();
}

/// Runs `work` in a window. On some systems the window's loop never returns, so an error from
/// `work` ends the process from inside it.
fn in_window(
    title: &str,
    work: impl Future<Output = Result<()>> + 'static,
) -> Result<(), NoDisplay> {
    let conf = Conf {
        window_title: title.into(),
        window_width: SIZE.x as i32,
        window_height: SIZE.y as i32,
        high_dpi: true,
        ..Conf::default()
    };
    // macroquad reports that it cannot open a window only by panicking.
    let opened = Arc::new(AtomicBool::new(false));
    let (report, heard, told) = (std::panic::take_hook(), opened.clone(), opened.clone());
    std::panic::set_hook(Box::new(move |panic| {
        if heard.load(Ordering::Relaxed) {
            report(panic);
        }
    }));
    let run = std::panic::AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            told.store(true, Ordering::Relaxed);
            if page::IN_BROWSER {
                // miniquad has just set a hook that writes only to the console.
                std::panic::set_hook(Box::new(|panic| page::show_failure(&panic.to_string())));
            }
            grow_to_scale().await;
            prepare_egui();
            if let Err(error) = work.await {
                page::show_failure(&format!("{error:#}"));
                eprintln!("error: {error:#}");
                std::process::exit(1);
            }
        });
    });
    let result = std::panic::catch_unwind(run);
    match (result, opened.swap(true, Ordering::Relaxed)) {
        (Err(panic), true) => std::panic::resume_unwind(panic),
        (Err(_), false) => Err(NoDisplay),
        (Ok(()), _) => Ok(()),
    }
}
