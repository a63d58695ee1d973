//! The panel that tells why a unit is doing what it does.

use ai_fsm::Name;
use shell::egui::{RichText, Ui};
use shell::theme;

use crate::colony::sim::{Colony, Story, Unit};
use crate::colours::{BLUE, GOLD, RED};

/// The options that are listed, besides the running one.
const OPTIONS: usize = 3;

pub fn show(ui: &mut Ui, colony: &Colony, number: u32, story: &Story, selected: usize) {
    let unit = &colony.units[number as usize];
    ui.spacing_mut().item_spacing.y = 3.0;
    let others = if selected > 1 { format!(", and {} more", selected - 1) } else { String::new() };
    ui.label(theme::bold(format!("Unit {number}{others}"), 18.0).color(BLUE));
    let load = if unit.state.carrying { "Carries a gem" } else { "Carries nothing" };
    ui.label(format!("{load}; has delivered {}", unit.state.deliveries));
    if unit.state.walled_in {
        let site = if unit.state.carrying { "depot" } else { "mine" };
        ui.colored_label(RED, format!("Walled in: no way leads to any {site}."));
    }
    heading(ui, "Mood", "ai-fuzzy");
    mood(ui, unit, story);
    heading(ui, "Choice", "ai-fsm, utility");
    choice(ui, unit, story);
    heading(ui, "Tasks", "ai-fsm, task queue");
    let doing: Vec<&str> = story.tasks.doing.iter().map(|(task, _)| task.name()).collect();
    ui.label(if doing.is_empty() {
        "None: it is about to choose".into()
    } else {
        doing.join(" → ")
    });
    for (task, place) in story.tasks.queued.iter().take(OPTIONS) {
        ui.small(format!("then {} to ({}, {})", task.name(), place.cell.x, place.cell.y));
    }
    heading(ui, "Route", "ai-navigation");
    ui.label(story.navigation.to_string());
    heading(ui, "Steering", "ai-steering");
    ui.label(story.navigation.avoidance.to_string());
}

fn heading(ui: &mut Ui, title: &str, source: &str) {
    ui.separator();
    ui.horizontal(|ui| {
        ui.label(theme::bold(title, 14.0).color(GOLD));
        ui.label(RichText::new(source).small().weak());
    });
}

fn mood(ui: &mut Ui, Unit { state: me, .. }: &Unit, story: &Story) {
    ui.label(format!("Fatigue {:.2} and delay {:.2}", me.fatigue, me.delay));
    for (rule, strength) in story.mood.rules().filter(|rule| rule.1 >= 0.005) {
        ui.small(format!("{strength:.2}  {rule}"));
    }
    ui.label(format!("give zeal {:.2} and temper {:.2}", me.zeal, me.temper));
}

fn choice(ui: &mut Ui, unit: &Unit, story: &Story) {
    if unit.is_marching() {
        ui.label("It is under orders. Left alone, it would weigh:");
    }
    let options = story.choice.options.iter().enumerate();
    for (_, option) in options.filter(|(rank, option)| *rank < OPTIONS || option.running) {
        let mine = option.target.map_or(String::new(), |mine| format!(" from mine {mine}"));
        let name = format!("{}{mine}", option.action.name());
        if let Some((guard, holds)) = option.veto {
            ui.label(RichText::new(format!("{name}: no, as {} is {holds}", guard.name())).small());
            continue;
        }
        let text = format!("{name}: {:.2}", option.score);
        ui.label(if option.running { theme::bold(text, 14.0) } else { text.into() });
        let terms = option.terms.iter().filter(|term| term.adds.abs() >= 0.005);
        let terms: Vec<_> =
            terms.map(|t| format!("{} {:+.2}", t.input.name().to_lowercase(), t.adds)).collect();
        if !terms.is_empty() {
            ui.small(terms.join(", "));
        }
    }
    let mut allowed = story.choice.options.iter().filter(|option| option.veto.is_none());
    if allowed.next().is_some_and(|best| !best.running) && allowed.any(|option| option.running) {
        ui.small("It keeps to its choice until another is clearly better.");
    }
}
