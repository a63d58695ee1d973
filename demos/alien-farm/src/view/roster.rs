//! The list of every alien, in the colony tab.

use shell::egui::{Align2, FontId, Sense, Ui, vec2};

use super::{ColonyView, art, labels};
use crate::sim::{Colony, Job};

impl ColonyView {
    pub(super) fn roster(&mut self, colony: &Colony, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 1.0;
        for alien in &colony.aliens {
            let (row, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::click());
            if response.clicked() {
                self.visit(alien);
            }
            if !ui.is_rect_visible(row) {
                continue;
            }
            let painter = ui.painter();
            if self.controls.is_selected(alien) {
                painter.rect_filled(row, 3, ui.visuals().selection.bg_fill);
            } else if response.hovered() {
                painter.rect_filled(row, 3, ui.visuals().widgets.inactive.bg_fill);
            }
            let write = |x: f32, text: &str, colour| {
                let at = row.left_center() + vec2(x, 0.0);
                painter.text(at, Align2::LEFT_CENTER, text, FontId::proportional(12.0), colour);
            };
            let happiness = alien.mood.happiness_bar();
            let tone = labels::badge(alien).map_or(art::PLAIN, |(_, colour)| colour);
            let favourite = alien.likes.favourite().map(|job| format!("♥ {}", job.name()));
            write(3.0, &alien.name, art::skin(alien));
            write(76.0, alien.job().map_or("walking", Job::name), tone);
            write(140.0, favourite.as_deref().unwrap_or("♥ ?"), art::PLAIN.gamma_multiply(0.75));
            write(220.0, &format!("{:.0}%", 100.0 * happiness), art::of_happiness(happiness));
        }
    }
}
