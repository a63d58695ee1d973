//! Rock-paper-scissors against the predictor, and what it has noticed.

use ai_learning::predict::{Predictor, likeliest};
use ai_learning::traits::{Profile, Trait, Traits};
use anyhow::Result;
use shell::egui::{self, Color32, Key, Ui};
use shell::theme;

use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "habits",
    topic: "Learning",
    title: "Habits",
    about: "A player model predicts your next move in rock-paper-scissors. It tracks many simple \
            habits, such as repeating after a win, and trusts those that have predicted you \
            best.",
    legend: &[
        (colours::GREEN, "You won the round"),
        (colours::RED, "You lost it"),
        (Color32::GRAY, "A tie"),
    ],
    hint: "Play with the buttons, or with R, P and S. The computer chooses before you do. Try to be random.",
    opens: None,
    start: || Ok(Box::new(Habits::new()?)),
};

/// Each beats the one before it.
const MOVES: [(&str, Key); 3] = [("Rock", Key::R), ("Paper", Key::P), ("Scissors", Key::S)];
/// By how many steps the player's move is ahead of the game's.
const RESULTS: [(&str, Color32); 3] =
    [("tied", Color32::GRAY), ("won", colours::GREEN), ("lost", colours::RED)];

/// By how many steps the player's move is ahead of their last.
const TURNS: [&str; 3] = ["plays the same again", "moves up the ring", "moves down the ring"];

struct Habits {
    predictor: Predictor,
    traits: Traits,
    profile: Profile,
    /// The player's move and the result, for each round.
    rounds: Vec<(usize, usize)>,
    /// What it expected of the last round.
    expected: Vec<f32>,
    peek: bool,
}

impl Habits {
    fn new() -> Result<Self> {
        let traits = Traits::new(
            TURNS.map(|name| Trait { prior: 1.0 / 3.0, rate: 0.1, ..Trait::new(name) }),
            &RESULTS.map(|result| result.0),
        )?;
        Ok(Self {
            predictor: Predictor::new(3)?,
            profile: Profile::new(&traits),
            traits,
            rounds: Vec::new(),
            expected: Vec::new(),
            peek: false,
        })
    }

    fn play(&mut self, own: usize) -> Result<()> {
        self.expected = self.predictor.predict(&[]).to_vec();
        // Its move is the one that wins most often, less how often it loses.
        let other = likeliest(
            &[0, 1, 2].map(|other| self.expected[(other + 2) % 3] - self.expected[(other + 1) % 3]),
        );
        self.predictor.observe(Some(own), Some(other), &[])?;
        if let Some(&(last, result)) = self.rounds.last() {
            let after = self.traits.situation(RESULTS[result].0)?;
            for (step, name) in TURNS.into_iter().enumerate() {
                self.profile.observe_in(self.traits.id(name)?, after, (last + step) % 3 == own)?;
            }
        }
        self.rounds.push((own, (own + 3 - other) % 3));
        Ok(())
    }

    fn table(&mut self, ui: &mut Ui) -> Result<()> {
        let typing = shell::input::is_typing();
        let row = ui.horizontal_wrapped(|ui| {
            MOVES.map(|(name, key)| {
                ui.add_sized([120.0, 56.0], egui::Button::new(theme::bold(name, 18.0))).clicked()
                    || !typing && ui.input(|input| input.key_pressed(key))
            })
        });
        if let Some(own) = row.inner.iter().position(|&chosen| chosen) {
            self.play(own)?;
        }
        let count = |result: usize| self.rounds.iter().filter(|round| round.1 == result).count();
        ui.label(theme::bold(
            format!("You {}, it {}, ties {}", count(1), count(2), count(0)),
            24.0,
        ));
        if let Some(&(own, result)) = self.rounds.last() {
            let (verdict, colour) = RESULTS[result];
            ui.colored_label(
                colour,
                format!(
                    "{} against {}: you {verdict}.",
                    MOVES[own].0,
                    MOVES[(own + 3 - result) % 3].0
                ),
            );
        }
        ui.horizontal_wrapped(|ui| {
            for &(own, result) in &self.rounds[self.rounds.len().saturating_sub(40)..] {
                ui.label(theme::bold(&MOVES[own].0[..1], 15.0).color(RESULTS[result].1));
            }
        });
        ui.separator();
        ui.heading(if self.peek { "It expects next" } else { "It expected last time" });
        let odds = if self.peek { self.predictor.predict(&[]) } else { &self.expected };
        MOVES
            .iter()
            .zip(odds)
            .for_each(|((name, _), &p)| bar(ui, p, format!("{name} {:.0}%", 100.0 * p)));
        Ok(())
    }

    fn noticed(&self, ui: &mut Ui) {
        ui.heading("It trusts that this player");
        for habit in
            self.predictor.explain(&[]).habits.iter().take(6).filter(|_| self.rounds.len() > 2)
        {
            bar(ui, habit.weight * 2.0, format!("{} ({:.2})", habit.name, habit.weight));
        }
        ui.separator();
        ui.heading("Traits");
        for (name, situation, estimate) in self.profile.explain().0 {
            let label = situation.map_or(name, |situation| format!("      having {situation}"));
            bar(
                ui,
                estimate.value,
                format!("{label}: {:.0}% ± {:.0}", 100.0 * estimate.value, 100.0 * estimate.error),
            );
        }
    }
}

fn bar(ui: &mut Ui, share: f32, text: String) {
    ui.add(egui::ProgressBar::new(share).text(text).corner_radius(3));
}

impl Scene for Habits {
    fn controls(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.peek, "Peek at its next guess");
        if ui.button("Make it forget").clicked() {
            Self::new().into_iter().for_each(|fresh| *self = fresh);
        }
        ui.small("The ring runs rock, paper, scissors: each beats the one before it.");
    }

    fn stage(&mut self, ui: &mut Ui, _: f32) {
        ui.columns_const(|[left, right]| {
            if let Err(error) = self.table(left) {
                left.colored_label(colours::RED, error.to_string());
            }
            egui::ScrollArea::vertical().show(right, |ui| self.noticed(ui));
        });
    }
}
