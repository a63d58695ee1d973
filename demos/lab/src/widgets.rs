//! Controls that several scenes use.

use shell::egui::{self, Color32, Ui};

/// A row of buttons, of which one is chosen. Returns whether one was clicked.
pub fn choose<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) -> bool {
    let mut is_clicked = false;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [4.0, 3.0].into();
        for &(choice, name) in choices {
            is_clicked |= ui.selectable_value(value, choice, name).clicked();
        }
    });
    is_clicked
}

/// Each colour beside its meaning.
pub fn legend(ui: &mut Ui, lines: &[(Color32, &str)]) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [14.0, 0.0].into();
        for &(colour, meaning) in lines {
            let mut text = egui::text::LayoutJob::default();
            for (part, colour) in [("■ ", colour), (meaning, ui.visuals().text_color())] {
                let font = egui::FontId::proportional(13.0);
                text.append(part, 0.0, egui::TextFormat::simple(font, colour));
            }
            // A laid-out text moves to the next row whole, and is not split from its colour.
            ui.label(ui.fonts(|fonts| fonts.layout_job(text)));
        }
    });
}
