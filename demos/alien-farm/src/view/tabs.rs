//! The side panel's four tabs.

use shell::egui::{self, RichText, Ui};
use shell::{View, theme};

use super::controls::BUILDINGS;
use super::hud::{gauge, mood_bars, note};
use super::{ColonyView, art, speech};
use crate::sim::{Colony, Command, Gift, Job, Kind, Power};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Build,
    Powers,
    Colony,
    Goals,
}

/// A power's name, its effect, and what earns it.
pub fn power_words(power: Power) -> [&'static str; 3] {
    match power {
        Power::FreeSilo => ["Gift of a silo", "The next silo costs nothing.", "Aliens"],
        Power::Vigour => ["Vigour", "Everyone is full of energy for 30 weeks.", "Crystals held"],
        Power::Bliss => ["Bliss", "Everyone is much happier for 20 weeks.", "Houses"],
    }
}

impl ColonyView {
    pub(super) fn tabs(&mut self, colony: &Colony, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let ready = colony.powers.contains(&Gift::Ready);
            let powers = RichText::new("Powers").color(if ready { art::GRAIN } else { art::PLAIN });
            ui.selectable_value(&mut self.tab, Tab::Build, "Build");
            ui.selectable_value(&mut self.tab, Tab::Powers, powers);
            ui.selectable_value(&mut self.tab, Tab::Colony, "Colony");
            ui.selectable_value(&mut self.tab, Tab::Goals, "Goals");
        });
        ui.separator();
        let scroll = egui::ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
        scroll.show(ui, |ui| match self.tab {
            Tab::Build => self.construction(colony, ui),
            Tab::Powers => self.powers(colony, ui),
            Tab::Colony => self.colony(colony, ui),
            Tab::Goals => objectives(colony, ui),
        });
    }

    fn construction(&mut self, colony: &Colony, ui: &mut Ui) {
        let words = [
            ("House", "Four beds. Too few beds make everyone sad."),
            ("Farm", "Only on a swamp. One farmer."),
            ("Silo", "Carts unload at the nearest one. Short hauls bring in more, and tire less."),
        ];
        for ((key, kind), (name, about)) in (1..).zip(BUILDINGS).zip(words) {
            let (cost, count) = (colony.cost(kind), colony.land.count(kind));
            let colour = if cost <= colony.crystals { art::CRYSTAL } else { art::BAD };
            let button = egui::Button::new(theme::bold(format!("{name} ({key})"), 15.0))
                .shortcut_text(theme::bold(format!("◆ {cost}"), 15.0).color(colour))
                .selected(self.controls.placing == Some(kind))
                .min_size([ui.available_width(), 36.0].into());
            if ui.add(button).clicked() {
                self.controls.placing = (self.controls.placing != Some(kind)).then_some(kind);
            }
            note(ui, format!("{about} You have {count}."));
            ui.add_space(6.0);
        }
        ui.separator();
        note(ui, "Left click builds, and right click cancels. Hold Shift to build several.");
    }

    fn powers(&mut self, colony: &Colony, ui: &mut Ui) {
        for power in Power::ALL {
            let ([name, effect, need], [has, needs]) =
                (power_words(power), colony.progress_to(power));
            ui.label(theme::bold(name, 15.0));
            note(ui, effect);
            match colony.gift(power) {
                Gift::Locked => {
                    let share = has as f32 / needs as f32;
                    gauge(ui, need, &format!("{has} of {needs}"), share, art::ACTIVE);
                }
                Gift::Ready => {
                    if ui.add(theme::primary("Use it now", &Self::CARD.palette)).clicked() {
                        self.controls.outbox.push(Command::Invoke(power));
                        if power == Power::FreeSilo {
                            self.controls.placing = Some(Kind::Silo);
                        }
                    }
                }
                Gift::Active { days: 0 } => _ = ui.colored_label(art::GOOD, "Build it with key 3"),
                Gift::Active { days } => {
                    ui.colored_label(art::GOOD, format!("In force for {}", speech::span(days)));
                }
                Gift::Spent => _ = ui.weak("Used"),
            }
            ui.separator();
        }
        note(ui, "Each power is earned once, and can be used once.");
    }

    fn colony(&mut self, colony: &Colony, ui: &mut Ui) {
        mood_bars(ui, colony.mean_bars());
        let [farm, mine, breed, idle] = Job::ALL.map(|job| colony.workers(job));
        let (population, expected) = (colony.population(), colony.expected());
        let rows = [
            ("Aliens", format!("{population}, and {expected} on the way")),
            ("Beds", colony.beds().to_string()),
            ("Jobs", format!("{farm} farm, {mine} mine, {breed} breed, {idle} idle")),
            ("Stores", format!("{} grain, {} crystals", colony.grain, colony.crystals)),
            ("A week", format!("{:.0} grain in, {} eaten", colony.harvest, colony.appetite())),
            ("Life", format!("{:.1} years; 5 if happy", colony.lifespan)),
        ];
        egui::Grid::new("figures").spacing([6.0, 0.0]).min_row_height(16.0).show(ui, |ui| {
            for (name, figure) in rows {
                note(ui, name);
                ui.small(figure);
                ui.end_row();
            }
        });
        let mut on = self.controls.free_will.unwrap_or(colony.will.on);
        if ui.checkbox(&mut on, "Free will: the idle pick jobs").changed() {
            self.controls.free_will = Some(on);
            self.controls.outbox.push(Command::FreeWill(on));
        }
        ui.separator();
        self.roster(colony, ui);
    }
}

fn objectives(colony: &Colony, ui: &mut Ui) {
    let (settings, happiness) = (&colony.settings, colony.mean_bars()[0]);
    let (population, goal) = (colony.population(), settings.goal_aliens);
    let colour = |met: bool| if met { art::GOOD } else { art::GRAIN };
    ui.label(theme::bold("To win, reach both at once", 15.0));
    let share = population as f32 / goal as f32;
    gauge(ui, "Aliens", &format!("{population} of {goal}"), share, colour(population >= goal));
    let figure = format!("{:.1}% of {:.0}%", 100.0 * happiness, 100.0 * settings.goal_happiness);
    gauge(ui, "Happiness", &figure, happiness, colour(happiness > settings.goal_happiness));
    note(ui, "You lose if every alien dies.");
    ui.separator();
    ui.label(theme::bold("What makes them happy", 15.0));
    let loved = |alien: &&crate::sim::Alien| alien.likes.satisfaction() > 0.3;
    let known = colony.aliens.iter().filter(|alien| alien.likes.favourite().is_some());
    let needs = [
        ("In a job that they love", known.filter(loved).count() as u32, population),
        ("Beds", colony.beds(), population),
        ("Grain for each", colony.food() as u32, 50),
    ];
    for (name, has, wants) in needs {
        let share = has as f32 / wants.max(1) as f32;
        gauge(ui, name, &format!("{has} of {wants}"), share, colour(has >= wants));
    }
    note(ui, "The job counts as much as the other two together, and more with every week in it.");
}
