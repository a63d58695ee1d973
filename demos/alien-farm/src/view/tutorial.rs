//! The tutorial: lessons over a real game, most of which end when the player has done the thing.

use anyhow::Result;
use macroquad::input::KeyCode;
use runner::Session;
use shell::egui::{self, Context, Ui};
use shell::{Turn, View, input, theme};

use super::hud::{COLUMN, note};
use super::{ColonyView, art};
use crate::sim::{Colony, Command, Job, Kind};

/// Whether the player has done what a lesson asks, given the colony and how many are selected.
type Done = fn(&Colony, usize) -> bool;

const LESSONS: &[(&str, &str, Option<Done>)] = &[
    (
        "Say hello",
        "Click an alien, or drag a box round a few. A right click on the ground sends them there. \
         The arrow keys, the window's edges and the minimap scroll. P pauses at any time.",
        Some(|_, selected| selected > 0),
    ),
    (
        "Farms go on swamps",
        "Press 2, or choose Farm on the left, and click on a swamp: the green pools. Build on the \
         side nearest to the silo, as every cartload must be hauled there.",
        Some(|colony, _| colony.land.count(Kind::Farm) > 0),
    ),
    (
        "Weekly meals",
        "Every week each alien eats 1 to 3 grain. A low store makes them sad and shortens their \
         lives, and an empty one kills. Select one alien and right click the farm, or press F.",
        Some(|colony, _| colony.workers(Job::Farming) > 0),
    ),
    (
        "Crystals pay for buildings",
        "Select another alien and right click a pink crystal field, or press M. A field has room \
         for three.",
        Some(|colony, _| colony.workers(Job::Mining) > 0),
    ),
    (
        "A bed for everyone",
        "A house sleeps four. With too few beds, the whole colony is less happy. Press 1 and build \
         one on open ground.",
        Some(|colony, _| colony.beds() > 0),
    ),
    (
        "The two bars",
        "A selected alien shows its happiness and its activity. A happy alien works faster, has \
         larger litters and lives longer. An active one walks faster and eats less.",
        None,
    ),
    (
        "Litters",
        "Select an alien and press B. It has 2, 4 or 6 young: the happier it is now, the more, and \
         the sooner. It must stay put until they hatch. Each will want 50 grain in the store.",
        Some(|colony, _| colony.expected() > 0),
    ),
    (
        "Favourite jobs",
        "Each alien secretly loves farming, mining, breeding or idling. After a few weeks at a job, \
         its ? turns into ♥ or ✗. A loved job makes it happier every week, and any other sadder. \
         N finds the next alien that is idle or in the wrong job.",
        None,
    ),
    (
        "Tiredness",
        "Walking tires an alien, and so does age: its activity falls. Rest (R) restores it, and a \
         silo beside the work saves the walk. One that is both sad and full of energy goes crazy. \
         Playing with it (G) cheers it up for a while.",
        None,
    ),
    (
        "Over to you",
        "The Goals tab shows what wins, and the Colony tab lists everyone. Send the young to \
         mine, for they will soon need another farm. + speeds the game up, and Esc opens the menu.",
        None,
    ),
];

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
                "Three aliens have landed with a silo, some grain and a few crystals. Ten short \
                 lessons will get their colony going. It is a real game, so play on afterwards.",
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
        let (title, text, done) = LESSONS[usize::from(step)];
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
