//! The tutorial: lessons over a real game, most of which end when the player has done the thing.

use anyhow::Result;
use macroquad::input::KeyCode;
use runner::Session;
use shell::egui::{self, Context, Ui};
use shell::{Turn, View, input, theme};

use super::hud::{COLUMN, note};
use super::{ColonyView, art};
use crate::lessons::{LESSONS, Lesson};
use crate::sim::{Colony, Command};

pub struct Tutorial {
    step: Option<u8>,
    /// The step that the simulation has been told of.
    noted: Option<u8>,
    /// Whether the game that is about to start should have the tutorial.
    asked_for: bool,
}

impl Tutorial {
    pub fn at(step: Option<u8>) -> Self {
        let step = step.filter(|&step| usize::from(step) < LESSONS.len());
        Self { step, noted: Some(u8::MAX), asked_for: false }
    }

    pub fn is_open(&self) -> bool {
        self.step.is_some()
    }

    pub fn is_asked_for(&self) -> bool {
        self.asked_for
    }

    /// The command that keeps the place, if that has changed.
    pub fn bookmark(&mut self) -> Option<Command> {
        (std::mem::replace(&mut self.noted, self.step) != self.step)
            .then_some(Command::Lesson(self.step))
    }

    /// The page that leads into the tutorial. It never ends a game that is under way.
    pub fn welcome(&mut self, session: &Session<Colony>, ctx: &Context) -> Result<Turn<Colony>> {
        let colony = session.sim();
        let is_over = runner::Simulation::outcome(colony) != runner::Outcome::Running;
        let needs_a_game = is_over || session.bot_name().is_some();
        let frame = theme::panel(ctx).inner_margin(24).fill(ctx.style().visuals.window_fill);
        let page = egui::Modal::new("welcome".into()).frame(frame).show(ctx, |ui| {
            ui.set_width((ctx.screen_rect().width() - 70.0).clamp(100.0, 460.0));
            ui.label(theme::bold("Tutorial", 32.0).color(art::GRAIN));
            ui.label(
                "Three aliens have landed with a silo, some grain and a few crystals. Five \
                 minutes of short lessons will get their colony growing, and pay for what they \
                 build. It is a real game, so play on afterwards, though a win sets no record.",
            );
            ui.add_space(10.0);
            let buttons =
                [theme::primary("Begin", &ColonyView::CARD.palette), egui::Button::new("Back")];
            ui.horizontal(|ui| buttons.map(|b| ui.add(b.min_size([92.0, 36.0].into())).clicked()))
                .inner
        });
        let [begin, back] = page.inner;
        Ok(if back || input::pressed(KeyCode::Escape) {
            Turn::Back
        } else if !begin && !input::pressed(KeyCode::Enter) {
            Turn::Stay
        } else if needs_a_game {
            self.asked_for = true;
            Turn::Start(Box::new(session.again()?))
        } else {
            self.step = Some(0);
            Turn::Play
        })
    }
}

impl ColonyView {
    pub(super) fn lesson(&mut self, colony: &Colony, ui: &mut Ui) {
        let Some(step) = self.tutorial.step else { return };
        let Lesson { title, text, is_done: done, .. } = LESSONS[usize::from(step)];
        let next = Some(step + 1).filter(|&next| usize::from(next) < LESSONS.len());
        ui.set_width(COLUMN);
        ui.horizontal(|ui| {
            ui.label(theme::bold(title, 17.0).color(art::GRAIN));
            note(ui, format!("{} of {}", step + 1, LESSONS.len()));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let onward = match (done, next) {
                    (Some(_), _) => egui::Button::new("Skip"),
                    (_, Some(_)) => theme::primary("Next", &Self::CARD.palette),
                    (_, None) => theme::primary("Done", &Self::CARD.palette),
                };
                if ui.button("✕").on_hover_text("Close the tutorial").clicked() {
                    self.tutorial.step = None;
                } else if ui.add(onward).clicked()
                    || done.is_some_and(|done| done(colony, self.controls.selected.len()))
                {
                    self.tutorial.step = next;
                }
            });
        });
        ui.label(text);
    }
}
