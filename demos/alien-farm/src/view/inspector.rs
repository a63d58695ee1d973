//! The AI inspector: an alien's state, tasks, route, and the rules behind its mood.

use ai_fsm::Name;
use shell::egui::{self, Align2, Context, Rect, Ui};
use shell::theme;

use super::hud::{TOOL_BAR, gauge, note};
use super::{ColonyView, art};
use crate::sim::{Alien, Colony, Job, State, Target, Task};

const WIDTH: f32 = 310.0;

/// Whether a rule has fired, and is not one of those that always do.
fn is_telling(&(text, strength): &(&str, f64)) -> bool {
    strength > 0.004 && !text.contains(" is any then ")
}

/// A rule's condition and conclusion.
fn halves(rule: &str) -> Option<(&str, &str)> {
    let (condition, rest) = rule.strip_prefix("if ")?.split_once(" then ")?;
    Some((condition, rest.split(" with ").next()?))
}

impl ColonyView {
    pub(super) fn inspector(&self, colony: &Colony, free: Rect, ctx: &Context) {
        let area = egui::Area::new("inspector".into()).pivot(Align2::RIGHT_TOP);
        area.fixed_pos(free.right_top()).show(ctx, |ui| {
            theme::panel(ctx).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 3.0;
                let height = (free.height() - TOOL_BAR.y - 22.0).max(40.0);
                let scroll =
                    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                scroll.show(ui, |ui| {
                    let selected = self.controls.chosen(colony).next();
                    if selected.is_none() {
                        note(ui, "This is the oldest. Click another alien to inspect it.");
                    }
                    if let Some(alien) = selected.or(colony.aliens.first()) {
                        ui.label(theme::bold(&alien.name, 17.0).color(art::skin(alien)));
                        doings(alien, colony, ui);
                        mood(alien, colony, ui);
                        will(alien, colony, ui);
                    }
                });
            })
        });
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.separator();
    ui.label(theme::bold(text, 14.0));
}

fn doings(alien: &Alien, colony: &Colony, ui: &mut Ui) {
    ui.horizontal(|ui| {
        for &state in State::ALL {
            _ = ui.selectable_label(state == alien.state(), state.name());
        }
        note(ui, format!("for {:.0} s", alien.machine.seconds()));
    });
    heading(ui, "Tasks");
    let words = |(task, target): (Task, Target)| {
        let target = match target {
            Target::Point(point) => format!("{:.0}, {:.0}", point.x, point.y),
            Target::Site(id) => colony.land.site(id).map_or("", |site| site.kind.name()).into(),
            Target::Litter(litter) => format!("{} in {} days", litter.size, litter.days),
        };
        format!("{} ({target})", task.name())
    };
    let doing: Vec<_> = alien.tasks.doing().map(words).collect();
    ui.small(if doing.is_empty() { "None".into() } else { doing.join(" › ") });
    for order in alien.tasks.orders().skip(1) {
        ui.small(format!("then {}", words(order)));
    }
    let route = colony.route(alien);
    let legs = std::iter::once(&alien.position).chain(route).zip(route);
    let length: f32 = legs.map(|(from, to)| (to - from).norm()).sum();
    ui.small(match route.len() {
        0 => "Route: none".into(),
        1 => format!("Route: {length:.0} units, straight on"),
        legs => format!("Route: {length:.0} units, in {legs} legs"),
    });
    ui.small(format!("Cart: {:.0} grain, {:.0} crystals", alien.cart.grain, alien.cart.crystals));
}

fn mood(alien: &Alien, colony: &Colony, ui: &mut Ui) {
    heading(ui, "The rules behind its mood");
    let (now, mood) = (colony.circumstances(alien), alien.mood);
    // Which way the job's figure moves would give away a favourite that is still undiscovered.
    let is_secret = alien.likes.opinion(alien.job()).is_none();
    let job = if is_secret { "?".into() } else { format!("{:.2}", now.job) };
    note(
        ui,
        format!(
            "job {job}, crowding {}, food {:.0}, effort {:.0}, age {:.1}",
            now.crowding, now.food, now.effort, now.age
        ),
    );
    for (text, strength) in colony.rules.explain(&now).rules().filter(is_telling) {
        let (condition, conclusion) = halves(text).unwrap_or((text, ""));
        if is_secret && condition.split(' ').any(|word| word == "job") {
            continue;
        }
        let colour = match conclusion.split(' ').next() {
            Some("happy") => art::GOOD,
            Some("sad" | "lazy") => art::BAD,
            Some("active") => art::ACTIVE,
            _ => art::GRAIN,
        };
        let conclusion = conclusion.replace(" is more", "").replace(" is less", "↓");
        let mut rule = format!("{condition} → {conclusion}");
        if let Some((cut, _)) = rule.char_indices().nth(37) {
            rule.replace_range(cut.., "…");
        }
        gauge(ui, &rule, &format!("{strength:.2}"), strength as f32 / 0.6, colour);
    }
    ui.small(format!("Happiness {:+.2}, activity {:+.2}", mood.happiness, mood.activity));
    let (litter, spell) =
        (mood.litter(), if mood.craze() > 0.0 { " It is in a crazy spell." } else { "" });
    note(
        ui,
        format!(
            "So it works at ×{:.1}, walks at ×{:.2}, eats {} a week, and would have {} young in {} days.{spell}",
            mood.zeal(),
            mood.speed(),
            mood.appetite(),
            litter.size,
            litter.days
        ),
    );
}

fn will(alien: &Alien, colony: &Colony, ui: &mut Ui) {
    heading(ui, if colony.will.on { "Free will" } else { "Free will (off)" });
    for (at, (job, &stimulus)) in Job::ALL.iter().zip(&colony.will.stimuli).enumerate() {
        let (threshold, chance) =
            (alien.worker.thresholds()[at], alien.worker.chance(at, stimulus));
        let name = format!("{}: S {stimulus:.2}, θ {threshold:.2}", job.name());
        gauge(ui, &name, &format!("{:.0}%", 100.0 * chance), chance, art::CRYSTAL);
    }
}
