//! What the AI has learnt about the player, in words and bars.

use ai_learning::places::Histogram;
use shell::egui::{self, Rect, Sense, Ui, pos2, vec2};
use shell::theme;

use super::art;
use super::hud::bar;
use crate::sim::ai::{Habits, Moment, Tactic};
use crate::sim::{OPPONENT, Place, Token};

type Row = (&'static str, Tactic, Option<Moment>);

const SECTIONS: [(&str, &[Row]); 3] = [
    (
        "With a trap in hand, you lay it",
        &[
            ("in a doorway", Tactic::LaysAt(Place::Doorway), None),
            ("beside a token spot", Tactic::LaysAt(Place::BesideToken), None),
            ("in the open", Tactic::LaysAt(Place::Open), None),
            ("just after taking it", Tactic::Lays, Some(Moment::JustArmed)),
            ("with a full hand", Tactic::Lays, Some(Moment::FullHand)),
            ("right after another", Tactic::Lays, Some(Moment::AfterAnother)),
            ("when it is close by", Tactic::Lays, Some(Moment::CloseBy)),
        ],
    ),
    (
        "Given the choice, you take",
        &[
            ("power", Tactic::Takes(Token::Power), None),
            ("a heart", Tactic::Takes(Token::Heart), None),
            ("a trap", Tactic::Takes(Token::Trap), None),
            ("a snare", Tactic::Takes(Token::Snare), None),
        ],
    ),
    ("Within reach, you", &[("strike", Tactic::Attacks, None)]),
];

pub fn show(habits: &Habits, ui: &mut Ui) {
    let rounds = match habits.rounds {
        0 => {
            ui.label("This opponent knows nothing of your habits.");
            return;
        }
        1 => "1 round".into(),
        rounds => format!("{rounds} rounds"),
    };
    ui.label(theme::bold(format!("What it has learnt in {rounds}"), 16.0).color(art::GOLD));
    for (title, rows) in SECTIONS {
        ui.label(theme::bold(title, 13.0));
        egui::Grid::new(title).min_col_width(30.0).spacing([8.0, 1.0]).show(ui, |ui| {
            for &(name, tactic, moment) in rows {
                let estimate = habits.frequency(tactic, moment);
                let seen = estimate.confidence > 0.0;
                ui.scope(|ui| {
                    ui.set_width(140.0);
                    ui.label(name);
                });
                bar(ui, 100.0, if seen { estimate.value } else { 0.0 }, art::SIDES[OPPONENT]);
                ui.label(if seen {
                    format!("{:.0}%", estimate.value * 100.0)
                } else {
                    "unseen".into()
                });
                ui.end_row();
            }
        });
    }
    ui.label(theme::bold("From a round's start to its end, you", 13.0));
    ui.horizontal(|ui| {
        for (times, name) in habits.times.iter().zip(["lay traps", "take tokens", "attack"]) {
            ui.vertical(|ui| {
                columns(times, ui);
                ui.small(name);
            });
        }
    });
}

fn columns(times: &Histogram, ui: &mut Ui) {
    let (area, _) = ui.allocate_exact_size(vec2(96.0, 32.0), Sense::hover());
    ui.painter().rect_filled(area, 3, ui.visuals().extreme_bg_color);
    let (most, width) = (times.bins().fold(1.0, f32::max), 96.0 / times.bins().count() as f32);
    for (index, count) in times.bins().enumerate() {
        let corner =
            pos2(area.left() + index as f32 * width + 1.0, area.bottom() - 30.0 * count / most);
        let column = Rect::from_min_max(corner, pos2(corner.x + width - 2.0, area.bottom()));
        ui.painter().rect_filled(column, 1, art::SIDES[OPPONENT]);
    }
}
