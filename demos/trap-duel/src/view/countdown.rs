//! The count of three before each round.

use shell::egui::{self, Align2, Context};
use shell::{Frame, theme};

use super::art;
use crate::sim::Duel;

const SECONDS: f32 = 3.0;

/// The game seconds until the round begins. It belongs to the view, so bots and saves know nothing of it.
#[derive(Clone, Copy)]
pub struct Countdown(f32);

impl Countdown {
    /// A full count if a round is about to begin, and otherwise none.
    pub fn before(game: &Duel) -> Self {
        Self(if game.bout.clock == 0 && !game.bout.resting { SECONDS } else { 0.0 })
    }

    pub fn is_running(self) -> bool {
        self.0 > 0.0
    }

    pub fn advance(&mut self, frame: &Frame) {
        self.0 = if frame.bot_playing { 0.0 } else { (self.0 - frame.dt).max(0.0) };
    }

    /// Draws the number in the middle of `room`.
    pub fn show(self, room: egui::Rect, ctx: &Context) {
        if self.is_running() {
            let painter = ctx.layer_painter(egui::LayerId::background());
            painter.circle(room.center(), 62.0, art::NIGHT.gamma_multiply(0.85), (3.0, art::GOLD));
            let font = theme::bold_font(72.0);
            painter.text(room.center(), Align2::CENTER_CENTER, self.0.ceil(), font, art::GOLD);
        }
    }
}
