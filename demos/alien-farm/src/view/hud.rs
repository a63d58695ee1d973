//! Where the panels go, the status bar, the minimap and the messages.

use shell::egui::{self, Align2, Color32, Context, RichText, Sense, Ui, vec2};
use shell::{Frame, Minimap, theme};

use super::{ColonyView, WORLD, advice, art, date};
use crate::sim::Colony;

const SIDE_WIDTH: f32 = 280.0;
/// The width of what floats over the map: the tutorial, the messages and the selection's card.
pub const COLUMN: f32 = 400.0;
/// The room that the shell's tool bar takes in the bottom right corner.
pub const TOOL_BAR: egui::Vec2 = vec2(480.0, 56.0);

impl ColonyView {
    pub(super) fn show_hud(&mut self, colony: &Colony, frame: &Frame, ctx: &Context) {
        let window = ctx.screen_rect();
        let solid = egui::Frame::side_top_panel(&ctx.style()).inner_margin(8);
        egui::TopBottomPanel::top("status").frame(solid).show(ctx, |ui| self.status(colony, ui));
        // A narrow window has room for the side panel or the inspector, and not both.
        if !frame.inspecting || window.width() > 1060.0 {
            let side = egui::SidePanel::left("side").resizable(false).exact_width(SIDE_WIDTH);
            side.frame(solid).show(ctx, |ui| {
                ui.vertical_centered(|ui| self.minimap(colony, ui));
                self.tabs(colony, ui);
            });
        }
        let free = ctx.available_rect().shrink(10.0);
        let mut below = free.left_top();
        if self.tutorial.is_open() {
            let area = egui::Area::new("tutorial".into()).fixed_pos(below);
            let shown =
                area.show(ctx, |ui| theme::panel(ctx).show(ui, |ui| self.lesson(colony, ui)));
            below.y = shown.response.rect.bottom() + 6.0;
        }
        self.messages(colony, below, ctx);
        if self.controls.chosen(colony).next().is_some() {
            let lift = if free.width() < COLUMN + 30.0 + TOOL_BAR.x { TOOL_BAR.y } else { 0.0 };
            let area = egui::Area::new("card".into()).pivot(Align2::LEFT_BOTTOM);
            area.fixed_pos(free.left_bottom() - vec2(0.0, lift))
                .show(ctx, |ui| theme::panel(ctx).show(ui, |ui| self.card(colony, ui)));
        }
        if frame.inspecting {
            self.inspector(colony, free, ctx);
        }
    }

    fn status(&mut self, colony: &Colony, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 22.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let mut figure = |text: String, colour: Color32| {
                ui.add(egui::Label::new(theme::bold(text, 15.0).color(colour)).extend());
            };
            let (happiness, goal) = (colony.mean_bars()[0], colony.settings.goal_aliens);
            let food = if colony.food() < 30.0 { art::BAD } else { art::GRAIN };
            figure(date(colony), art::PLAIN);
            figure(format!("Aliens {}/{goal}", colony.population()), art::ACTIVE);
            figure(format!("☺ {:.0}%", 100.0 * happiness), art::of_happiness(happiness));
            figure(format!("Grain {} ({:.0} each)", colony.grain, colony.food().floor()), food);
            figure(format!("◆ {}", colony.crystals), art::CRYSTAL);
            let needy = colony.aliens.iter().filter(|alien| advice::needs_orders(alien)).count();
            let button = egui::Button::new(format!("Need you: {needy} (N)")).small();
            if ui.add_enabled(needy > 0, button).clicked() {
                self.visit_next(colony);
            }
        });
    }

    fn minimap(&mut self, colony: &Colony, ui: &mut Ui) {
        let room = [ui.available_width(), 0.275 * ui.ctx().screen_rect().height()];
        let clicked = Minimap::show(ui, WORLD, room, &mut self.camera, |map| {
            map.fill(art::GROUND);
            for site in &colony.land.sites {
                map.dot(site.centre, site.radius, art::of_kind(site.kind));
            }
            for alien in &colony.aliens {
                let selected = self.controls.is_selected(alien);
                let (size, colour) =
                    if selected { (44.0, Color32::WHITE) } else { (28.0, art::GOOD) };
                map.dot(alien.position, size, colour);
            }
        });
        if let Some(point) = clicked {
            self.send_to(colony, point.to_array().into());
        }
    }

    /// The advice and the latest news. They are only painted, so clicks pass through to the map.
    fn messages(&self, colony: &Colony, mut at: egui::Pos2, ctx: &Context) {
        let advice = advice::most_urgent(colony)
            .filter(|advice| advice.1 == art::BAD || !self.tutorial.is_open())
            .map(|(text, colour)| (text, colour, 0.0));
        let painter = ctx.layer_painter(egui::LayerId::background());
        for (text, colour, age) in advice.iter().chain(self.news.messages.iter().rev()) {
            let opacity = (8.0 - 8.0 * age).min(1.0);
            let font = egui::FontId::proportional(14.0);
            let galley = painter.layout(text.clone(), font, colour.gamma_multiply(opacity), COLUMN);
            let area = egui::Rect::from_min_size(at, galley.size() + vec2(20.0, 10.0));
            painter.rect_filled(area, 6, art::VOID.gamma_multiply(0.85 * opacity));
            painter.galley(at + vec2(10.0, 5.0), galley, *colour);
            at.y = area.bottom() + 4.0;
        }
    }
}

/// A bar across the panel, with a name on the left and a figure on the right.
pub fn gauge(ui: &mut Ui, name: &str, figure: &str, share: f32, colour: Color32) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let (painter, font) = (ui.painter(), theme::bold_font(12.0));
    let filled = area.with_max_x(area.left() + area.width() * share.clamp(0.0, 1.0));
    painter.rect_filled(area, 4, ui.visuals().extreme_bg_color);
    painter.rect_filled(filled, 4, colour.gamma_multiply(0.45));
    let inner = area.shrink(6.0);
    painter.text(inner.left_center(), Align2::LEFT_CENTER, name, font.clone(), art::PLAIN);
    painter.text(inner.right_center(), Align2::RIGHT_CENTER, figure, font, art::PLAIN);
}

/// The two bars of a mood, side by side.
pub fn mood_bars(ui: &mut Ui, [happiness, activity]: [f32; 2]) {
    let percent = |share: f32| format!("{:.0}%", 100.0 * share);
    ui.columns(2, |sides| {
        let colour = art::of_happiness(happiness);
        gauge(&mut sides[0], "Happiness", &percent(happiness), happiness, colour);
        gauge(&mut sides[1], "Activity", &percent(activity), activity, art::ACTIVE);
    });
}

/// Small print.
pub fn note(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).small().color(art::PLAIN.gamma_multiply(0.75)));
}
