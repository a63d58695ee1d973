//! The page that suggests experiments and explains the terms.

use anyhow::Result;
use macroquad::input::KeyCode;
use runner::{Assets, Session};
use shell::egui::{self, Context, Ui};
use shell::{Turn, View, input, theme};

use super::EcosystemView;
use crate::sim::Ecosystem;

pub const TITLE: &str = "Experiments and terms";

struct Experiment {
    title: &'static str,
    /// What to look for.
    watch: &'static str,
    /// How the new world differs from the usual one, as for `--set`.
    setting: &'static str,
}

/// The README has the measured results of the first three.
const EXPERIMENTS: [Experiment; 5] = [
    Experiment {
        title: "No predators",
        watch: "Grazers overgraze the plants, and evolve to be slower and more short-sighted. Then \
                net them (8), and watch the land recover.",
        setting: "predators=0",
    },
    Experiment {
        title: "Short sight",
        watch: "The herds split into more flocks, polarisation falls, and predators catch more.",
        setting: "perception=0.5",
    },
    Experiment {
        title: "Long sight",
        watch: "The herds merge into a few large flocks, and lose fewer grazers.",
        setting: "perception=2",
    },
    Experiment {
        title: "Drought",
        watch: "Where do plants survive, and which species suffers first? Paint a lake (2) to help.",
        setting: "rain=0.3",
    },
    Experiment {
        title: "No alignment",
        watch: "Is a flock still a flock? Watch polarisation, then slide alignment back to 1.",
        setting: "alignment=0",
    },
];

const TERMS: [(&str, &str); 14] = [
    ("flock", "A group of grazers, each within 4 tiles of another."),
    ("polarisation", "How well neighbours' headings agree: 0 is random, 1 is all alike."),
    ("generation", "The longest line of descent among the living."),
    ("perception", "Multiplies how far every animal sees."),
    ("separation", "Steering away from neighbours that are too close."),
    ("alignment", "Steering to match the neighbours' heading."),
    ("cohesion", "Steering toward the middle of the neighbours."),
    ("avoidance", "Steering round rocks and water."),
    ("survival", "Steering away from predators, and toward what an animal needs."),
    ("rain", "Multiplies the wetness of the land, which plants need."),
    ("sight", "Inherited: how far an animal sees. Every trait starts near 1."),
    ("speed", "Inherited: top speed. A higher trait costs more food."),
    ("space", "Inherited: the distance that an animal keeps from others."),
    ("appetite", "Inherited: the size of an animal's stomach."),
];

/// What a term means, for a tooltip. Empty for an unknown term.
pub fn meaning(term: &str) -> &'static str {
    TERMS.iter().find(|known| known.0 == term).map_or("", |known| known.1)
}

pub fn show(assets: &Assets, ctx: &Context) -> Result<Turn<Ecosystem>> {
    let mut chosen = None;
    let mut back = input::pressed(KeyCode::Escape);
    let frame = theme::panel(ctx).inner_margin(20).fill(ctx.style().visuals.window_fill);
    egui::Modal::new("guide".into()).frame(frame).show(ctx, |ui| {
        let screen = ctx.screen_rect();
        ui.set_width((screen.width() - 70.0).clamp(100.0, 1000.0));
        let room = (screen.height() - 120.0).max(40.0);
        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 20.0;
            ui.columns_const(|[left, right]| {
                // A column by itself would justify the text.
                chosen = left.vertical(experiments).inner;
                terms(right);
            });
        });
        back |= ui.add(egui::Button::new("Back").min_size([92.0, 34.0].into())).clicked();
    });
    let Some(experiment) = chosen else { return Ok(if back { Turn::Back } else { Turn::Stay }) };
    // Every experiment gets the same seed, and so the same land, so that they can be compared.
    Ok(Turn::Start(Box::new(Session::new(1, &[experiment.setting.into()], assets, None)?)))
}

fn heading(text: &str, ui: &mut Ui) {
    ui.label(theme::bold(text, 22.0).color(EcosystemView::CARD.palette.accent));
}

fn experiments(ui: &mut Ui) -> Option<&'static Experiment> {
    let mut chosen = None;
    heading("Experiments", ui);
    ui.label("Each starts a new world on the same land. + speeds it up.");
    for experiment in &EXPERIMENTS {
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.add(theme::primary("Try", &EcosystemView::CARD.palette)).clicked() {
                chosen = Some(experiment);
            }
            ui.label(theme::bold(experiment.title, 15.0));
        });
        ui.label(experiment.watch);
    }
    chosen
}

fn terms(ui: &mut Ui) {
    heading("Terms", ui);
    for (term, meaning) in TERMS {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(100.0);
                ui.label(theme::bold(term, 14.0));
            });
            ui.add(egui::Label::new(meaning).wrap());
        });
    }
}

#[cfg(test)]
mod tests {
    use runner::Simulation;

    use super::*;
    use crate::sim::Traits;

    #[test]
    fn every_experiment_starts_and_every_trait_is_explained() {
        let assets = Assets::new(Ecosystem::GAME.assets, None).unwrap();
        for experiment in &EXPERIMENTS {
            let set = ["size=20".into(), experiment.setting.into()];
            Session::<Ecosystem>::new(1, &set, &assets, None).unwrap();
        }
        assert!(Traits::NAMES.iter().all(|name| !meaning(name).is_empty()));
    }
}
