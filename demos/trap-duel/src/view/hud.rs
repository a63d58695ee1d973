//! The score bar, and the panel between rounds.

use shell::egui::{self, Align, Color32, Context, Layout, Sense, Ui, vec2};
use shell::{View, theme};

use super::{DuelView, art, profile};
use crate::sim::{Duel, MAX_HEALTH, OPPONENT, PLAYER, TICKS, Token};

/// A bar that is filled to a share.
pub fn bar(ui: &mut Ui, width: f32, share: f32, colour: Color32) {
    let (area, _) = ui.allocate_exact_size(vec2(width, 11.0), Sense::hover());
    ui.painter().rect_filled(area, 3, ui.visuals().extreme_bg_color);
    ui.painter().rect_filled(
        area.with_max_x(area.left() + width * share.clamp(0.0, 1.0)),
        3,
        colour,
    );
}

/// A panel down the right-hand side, which scrolls if it must.
pub fn side_panel(ctx: &Context, contents: impl FnOnce(&mut Ui)) {
    let margin = egui::Margin { left: 14, right: 10, top: 8, bottom: 58 };
    let frame = egui::Frame::side_top_panel(&ctx.style()).inner_margin(margin);
    egui::SidePanel::right("side").resizable(false).exact_width(350.0).frame(frame).show(
        ctx,
        |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
        },
    );
}

pub fn score_bar(game: &Duel, ctx: &Context) {
    let bout = &game.bout;
    egui::TopBottomPanel::top("score").show(ctx, |ui| {
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.columns(3, |columns| {
            standing(game, PLAYER, &mut columns[0]);
            standing(game, OPPONENT, &mut columns[2]);
            columns[1].vertical_centered(|ui| {
                let left = bout.ticks_left().div_ceil(TICKS);
                let colour = if left <= 10 { art::DANGER } else { art::GOLD };
                ui.label(theme::bold(runner::minutes_and_seconds(left.into()), 21.0).color(colour));
                let round = bout.results.len() + usize::from(!bout.resting);
                let [own, other] = [PLAYER, OPPONENT].map(|side| bout.rounds_won(side));
                ui.label(format!("Round {round} of {}   {own} – {other}", bout.settings.rounds));
            });
        });
        ui.add_space(2.0);
    });
}

fn standing(game: &Duel, side: usize, ui: &mut Ui) {
    let (fighter, colour) = (&game.bout.fighters[side], art::SIDES[side]);
    let (name, layout) = match side {
        PLAYER => ("You", Layout::left_to_right(Align::Center)),
        _ => (game.opponent.as_str(), Layout::right_to_left(Align::Center)),
    };
    let width = ui.available_width();
    ui.allocate_ui_with_layout(vec2(width, 25.0), layout, |ui| {
        ui.label(theme::bold(name, 17.0).color(colour));
        ui.label(theme::bold(fighter.body.points.to_string(), 21.0));
        ui.colored_label(art::GOLD, "⚡".repeat(fighter.body.power as usize));
    });
    ui.allocate_ui_with_layout(vec2(width, 18.0), layout, |ui| {
        bar(ui, (width * 0.35).min(170.0), fighter.body.health as f32 / MAX_HEALTH as f32, colour);
        if side == PLAYER && !fighter.hand.is_empty() {
            let word = |&kind: &Token| if kind == Token::Snare { "snare" } else { "trap" };
            let hand = Vec::from_iter(fighter.hand.iter().map(word)).join(", ");
            ui.add(
                egui::Label::new(theme::bold(format!("E lays: {hand}"), 14.0).color(art::GOLD))
                    .truncate(),
            );
        }
    });
}

/// The round's result and what the AI has learnt. Says whether the player wants to go on.
pub fn interval(game: &Duel, ctx: &Context) -> bool {
    let (bout, mut ready) = (&game.bout, false);
    let [own, other] = bout.results.last().copied().unwrap_or_default();
    side_panel(ctx, |ui| {
        let (verdict, colour) = match own.cmp(&other) {
            std::cmp::Ordering::Greater => ("Your round".into(), art::SIDES[PLAYER]),
            std::cmp::Ordering::Less => {
                (format!("{}'s round", game.opponent), art::SIDES[OPPONENT])
            }
            std::cmp::Ordering::Equal => ("A draw".into(), art::GOLD),
        };
        ui.label(theme::bold(format!("{verdict}, {own} to {other}"), 18.0).color(colour));
        let label = if bout.is_decided() { "Finish (Enter)" } else { "Next round (Enter)" };
        ready = ui.add(theme::primary(label, &DuelView::CARD.palette)).clicked();
        super::difficulty::show(game, ui);
        ui.small("The map shows you both where every trap was laid.");
        ui.separator();
        profile::show(&game.mind.watch.habits, ui);
    });
    ready
}
