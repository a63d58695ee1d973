//! The screen of saved games: five slots, the quick save and the autosaves.

use runner::{Session, Simulation, Storage};

use crate::egui::{self, Context, RichText, Ui};
use crate::menus::{self, Action, Change};
use crate::{View, theme};

pub(crate) const QUICK_SAVE: &str = "quick.save";
pub(crate) const AUTOSAVE: &str = "auto.save";
pub(crate) const EARLIER_AUTOSAVE: &str = "auto-earlier.save";

/// Each file and its label. The player chooses what goes into the first five.
const FILES: [(&str, &str); 8] = [
    ("slot-1.save", "Slot 1"),
    ("slot-2.save", "Slot 2"),
    ("slot-3.save", "Slot 3"),
    ("slot-4.save", "Slot 4"),
    ("slot-5.save", "Slot 5"),
    (QUICK_SAVE, "Quick save"),
    (AUTOSAVE, "Autosave"),
    (EARLIER_AUTOSAVE, "Earlier game"),
];

/// What the screen calls a file.
pub(crate) fn label(file: &str) -> &str {
    FILES.iter().find(|known| known.0 == file).map_or(file, |known| known.1)
}

enum Slot {
    Empty,
    /// With the reason.
    Unreadable(String),
    /// With a line about the game.
    Whole(String),
}

/// What the files held when the screen opened.
#[derive(Default)]
pub(crate) struct Slots(Vec<Slot>);

impl Slots {
    pub fn read<V: View>(storage: &Storage) -> Self {
        let read = |name: &str| {
            if !storage.has(name) {
                return Slot::Empty;
            }
            match storage.path(name).and_then(|path| Session::<V::Sim>::load(&path)) {
                Ok(session) => {
                    let seconds = session.ticks() / u64::from(V::Sim::GAME.ticks_per_second);
                    let summary = V::summary(session.sim());
                    Slot::Whole(format!("{}   {summary}", runner::minutes_and_seconds(seconds)))
                }
                Err(error) => {
                    let causes: Vec<_> = error.chain().skip(1).map(ToString::to_string).collect();
                    Slot::Unreadable(format!("Cannot be loaded: {}", causes.join(": ")))
                }
            }
        };
        Self(FILES.iter().map(|file| read(file.0)).collect())
    }

    pub fn show(&self, ctx: &Context, saving: bool) -> Option<Action> {
        let title = if saving { "Save" } else { "Load" };
        menus::modal(ctx, title, |ui| {
            ui.label(theme::bold(title, 32.0));
            let mut chosen = None;
            let rows = FILES.iter().zip(&self.0).take(if saving { 5 } else { FILES.len() });
            let room = (ctx.screen_rect().height() - 190.0).max(60.0);
            egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(
                ui,
                |ui| {
                    for (&(file, _), slot) in rows {
                        ui.separator();
                        chosen = ui.horizontal(|ui| row(ui, file, slot, saving)).inner.or(chosen);
                    }
                },
            );
            ui.separator();
            let back = ui.add_sized([92.0, 36.0], egui::Button::new("Back"));
            chosen.or(back.clicked().then_some(Action::Back))
        })
    }
}

/// Shows one slot, and gives the action of the button that was clicked.
fn row(ui: &mut Ui, file: &'static str, slot: &Slot, saving: bool) -> Option<Action> {
    let (verb, enabled) = match (slot, saving) {
        (Slot::Empty, true) => ("Save", true),
        (_, true) => ("Replace", true),
        (_, false) => ("Load", matches!(slot, Slot::Whole(_))),
    };
    let button = ui.add_enabled(enabled, egui::Button::new(verb).min_size([84.0, 30.0].into()));
    let delete = egui::Button::new("Delete").min_size([64.0, 30.0].into());
    let delete = ui.add_enabled(!matches!(slot, Slot::Empty), delete);
    ui.add_sized([108.0, 30.0], egui::Label::new(theme::bold(label(file), 14.0)));
    let text = match slot {
        Slot::Empty => RichText::new("Empty").weak(),
        Slot::Unreadable(why) => RichText::new(why).color(ui.visuals().error_fg_color),
        Slot::Whole(summary) => RichText::new(summary),
    };
    ui.add(egui::Label::new(text).wrap());
    if delete.clicked() {
        return Some(Action::Request(Change::Delete(file)));
    }
    let action = if saving { Action::Save(file) } else { Action::Request(Change::Load(file)) };
    button.clicked().then_some(action)
}
