//! What the AI is doing and why: its decision with the weights, and its suspicion.

use ai_fsm::Name;
use shell::egui::{self, Context, RichText, Ui};
use shell::theme;

use super::art;
use super::hud::{bar, side_panel};
use crate::sim::ai::{Decision, Mind, Risks};
use crate::sim::{Duel, OPPONENT};

pub fn show(game: &Duel, ctx: &Context) {
    let Mind { genome, watch, decision, route, replans, .. } = &game.mind;
    side_panel(ctx, |ui| {
        let doing = if game.mind.is_balking() { "holding back" } else { decision.action().name() };
        ui.label(
            theme::bold(format!("{}: {doing}", game.opponent), 18.0).color(art::SIDES[OPPONENT]),
        );
        ui.label(theme::bold("Suspicion", 14.0).color(art::GOLD));
        ui.small("Red tiles may hide your traps. The white line is its route.");
        ui.label(format!("It believes that you hold {:.1} traps.", watch.pocket.expected()));
        ui.label(format!("It expects {:.2} on its route.", watch.suspicion.along(route.tiles())));
        ui.label(format!("New plans made out of suspicion: {replans}"));
        let Risks { fear, daring, nerve, wariness, weakness } = genome.risks;
        ui.small(format!(
            "It walks {fear:.0} steps to miss a trap, refuses a route with over {daring:.2}, and plans \
             again at {nerve:.2} more. You are near within {wariness:.1} steps, and it is weak under \
             {weakness:.0} health."
        ));
        ui.separator();
        ui.label(theme::bold("Decision", 14.0).color(art::GOLD));
        let facts = Vec::from_iter(decision.facts.iter().map(|fact| fact.name()));
        ui.small(format!(
            "True: {}",
            if facts.is_empty() { "nothing".into() } else { facts.join(", ") }
        ));
        draws(&game.mind, ui);
    });
}

/// Each draw on the way down the tree.
fn draws(mind: &Mind, ui: &mut Ui) {
    let Decision { path, facts } = &mind.decision;
    egui::Grid::new("draws").spacing([10.0, 1.0]).show(ui, |ui| {
        for step in path.windows(2) {
            let options = mind.genome.tree.options(step[0], facts);
            let total: f32 = options.iter().filter(|way| way.2).map(|way| way.1).sum();
            if !options.is_empty() {
                ui.label(theme::bold(format!("From {}", step[0].name()), 13.0));
                ui.small("weight");
                ui.small("");
                ui.small("chance");
                ui.end_row();
            }
            for (to, weight, allowed) in options {
                let colour = if to == step[1] { art::GOLD } else { ui.visuals().weak_text_color() };
                let mark = if to == step[1] { "▸" } else { "  " };
                ui.label(RichText::new(format!("{mark} {}", to.name())).color(colour));
                bar(ui, 70.0, weight, colour);
                ui.label(format!("{weight:.2}"));
                let chance = format!("{:.0}%", 100.0 * weight / total.max(1e-9));
                ui.label(if allowed { &chance } else { "barred" });
                ui.end_row();
            }
        }
    });
}
