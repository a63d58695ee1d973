//! The card of the selected aliens: how they are, and the buttons for their orders.

use shell::egui::{self, RichText, Ui};
use shell::theme;

use super::hud::{COLUMN, mood_bars, note};
use super::{ColonyView, art, speech};
use crate::sim::{Alien, Colony, Job, Litter, Order, PLAY_DAYS, Refusal};

impl ColonyView {
    pub(super) fn card(&mut self, colony: &Colony, ui: &mut Ui) {
        ui.set_width(COLUMN);
        let chosen: Vec<_> = self.controls.chosen(colony).collect();
        if let [alien] = chosen[..] {
            portrait(alien, colony, ui);
        } else {
            ui.label(theme::bold(format!("{} aliens", chosen.len()), 17.0));
            let mean =
                |bar: fn(&&Alien) -> f32| chosen.iter().map(bar).sum::<f32>() / chosen.len() as f32;
            mood_bars(ui, [mean(|a| a.mood.happiness_bar()), mean(|a| a.mood.activity_bar())]);
        }
        let litter = chosen.first().map(|alien| alien.mood.litter());
        let breed = litter.map(|Litter { size, days }| {
            let each = colony.grain / (colony.population() + colony.expected() + u32::from(size));
            format!(
                "A litter of {size} in {days} days, unless another order ends it.\n\
                 Today's store would then be {each} grain each; they want 50."
            )
        });
        let play = match colony.play_wait {
            0 => format!("Lifts its mood for {}", speech::span(PLAY_DAYS)),
            days => Refusal::PlayWait(days).to_string(),
        };
        let buttons = [
            ("Farm (F)", "Work at a free farm"),
            ("Mine (M)", "Work at a crystal field"),
            ("Breed (B)", breed.as_deref().unwrap_or_default()),
            ("Rest (R)", "Drop every order"),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let button = |label: &str| egui::Button::new(label).min_size([74.0, 28.0].into());
            for (job, (label, hint)) in Job::ALL.into_iter().zip(buttons) {
                if ui.add(button(label)).on_hover_text(hint).clicked() {
                    self.order(colony, |_| Order::Take(job));
                }
            }
            let game = ui.add_enabled(colony.play_wait == 0, button("Play (G)"));
            if game.on_hover_text(&play).on_disabled_hover_text(&play).clicked() {
                self.play_with_saddest(colony);
            }
        });
    }
}

fn portrait(alien: &Alien, colony: &Colony, ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.label(theme::bold(&alien.name, 17.0).color(art::skin(alien)));
        ui.label(format!("{:.1} years old; {}", alien.age(), speech::doing(alien)));
    });
    mood_bars(ui, [alien.mood.happiness_bar(), alien.mood.activity_bar()]);
    ui.horizontal(|ui| {
        for job in Job::ALL {
            let (sign, colour) = match alien.likes.verdict(job) {
                Some(true) => ("♥", art::GOOD),
                Some(false) => ("✗", art::PLAIN.gamma_multiply(0.5)),
                None => ("?", art::GRAIN),
            };
            ui.label(RichText::new(format!("{sign} {}  ", job.name())).color(colour));
        }
    });
    note(ui, speech::mood_account(alien, colony));
}
