//! A bandit and dynamic scripting each learn to beat a player who can change style.

use std::collections::VecDeque;

use ai_learning::adapt::{Bandit, BanditSettings, Policy, Rulebase, RulebaseSettings};
use anyhow::Result;
use egui_plot::{Line, Plot};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use shell::egui::{self, Color32, Rect, Sense, Ui, UiBuilder, vec2};
use shell::theme;

use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "adaptation",
    topic: "Learning",
    title: "Adaptation",
    about: "Two opponents learn from wins and losses alone. A bandit picks one tactic for each \
            fight, and retries the others now and then. Dynamic scripting draws a script of three \
            rules, and shifts weight to the rules of scripts that won.",
    legend: &[
        (colours::BLUE, "The bandit"),
        (colours::GOLD, "Dynamic scripting"),
        (colours::GREEN, "Works against this player"),
        (Color32::GRAY, "A tactic chosen at random"),
    ],
    hint: "Change the player's style, and watch both opponents find the new counter.",
    opens: None,
    start: || Ok(Box::new(Adaptation::new()?)),
};

const STYLES: [&str; 3] = ["Rusher", "Sniper", "Turtle"];
/// Each tactic's chance of winning against each style.
const TACTICS: [(&str, [f32; 3]); 6] = [
    ("Lay an ambush", [0.85, 0.25, 0.15]),
    ("Flank", [0.3, 0.85, 0.35]),
    ("Lay siege", [0.15, 0.3, 0.85]),
    ("Charge", [0.4, 0.15, 0.25]),
    ("Hold the line", [0.5, 0.3, 0.3]),
    ("Hit and run", [0.3, 0.45, 0.4]),
];
/// Each rule, and the style that it works against, if any.
const RULES: [(&str, Option<usize>); 9] = [
    ("Drop caltrops", Some(0)),
    ("Raise the shield", Some(0)),
    ("Throw smoke", Some(1)),
    ("Run in zigzags", Some(1)),
    ("Throw a grenade", Some(2)),
    ("Batter the door", Some(2)),
    ("Taunt", None),
    ("Reload early", None),
    ("Call for help", None),
];
const SCRIPT_LENGTH: usize = 3;
/// A script's chance of winning with no rule that works, and what each such rule adds.
const BASE_CHANCE: f32 = 0.15;
const RULE_BONUS: f32 = 0.35;
/// The fights that are plotted, and those that a point of the plot is the mean of.
const PLOTTED: usize = 400;
const WINDOW: f64 = 30.0;

struct Adaptation {
    bandit: Bandit,
    rules: Rulebase,
    rng: Pcg32,
    style: usize,
    unpredictable: bool,
    /// Fights a second, and the part of a fight that is due.
    pace: f32,
    due: f32,
    fights: u32,
    /// What was used in the last fight.
    tactic: usize,
    script: Vec<usize>,
    /// After each recent fight: the smoothed win rates of the bandit, the scripts, and chance.
    rates: VecDeque<[f64; 3]>,
    error: String,
}

impl Adaptation {
    fn new() -> Result<Self> {
        Ok(Self {
            bandit: Bandit::new(TACTICS.len(), BanditSettings::default())?,
            rules: Rulebase::new(RULES.len(), RulebaseSettings::default())?,
            rng: Pcg32::seed_from_u64(1),
            style: 0,
            unpredictable: false,
            pace: 15.0,
            due: 0.0,
            fights: 0,
            tactic: 0,
            script: Vec::new(),
            rates: VecDeque::new(),
            error: String::new(),
        })
    }

    fn forget(&mut self) -> Result<()> {
        let policy = if self.unpredictable { Policy::Unpredictable } else { Policy::Optimistic };
        self.bandit = Bandit::new(TACTICS.len(), BanditSettings { policy, ..Default::default() })?;
        self.rules = Rulebase::new(RULES.len(), RulebaseSettings::default())?;
        self.fights = 0;
        self.rates.clear();
        Ok(())
    }

    fn fight(&mut self) -> Result<()> {
        self.tactic = self.bandit.choose(&mut self.rng);
        let tactic_won = self.rng.random::<f32>() < TACTICS[self.tactic].1[self.style];
        self.bandit.observe(self.tactic, tactic_won)?;

        self.rules.draw_script(SCRIPT_LENGTH, &mut self.script, &mut self.rng);
        let working = self.script.iter().filter(|&&rule| RULES[rule].1 == Some(self.style)).count();
        let script_won = self.rng.random::<f32>() < BASE_CHANCE + RULE_BONUS * working as f32;
        self.rules.observe(&self.script, script_won)?;

        let chances = TACTICS.iter().map(|tactic| f64::from(tactic.1[self.style]));
        let at_random = chances.sum::<f64>() / TACTICS.len() as f64;
        let mut rates = self.rates.back().copied().unwrap_or([at_random; 3]);
        for (rate, result) in
            rates.iter_mut().zip([tactic_won.into(), script_won.into(), at_random])
        {
            *rate += (result - *rate) / WINDOW;
        }
        if self.rates.len() == PLOTTED {
            self.rates.pop_front();
        }
        self.rates.push_back(rates);
        self.fights = self.fights.saturating_add(1);
        Ok(())
    }

    fn plot(&self, ui: &mut Ui) {
        let first = f64::from(self.fights) - self.rates.len() as f64;
        let plot = Plot::new("wins").include_y(0.0).include_y(100.0).include_x(first + 50.0);
        plot.allow_drag(false).allow_zoom(false).allow_scroll(false).show(ui, |plot| {
            for (side, colour) in
                [colours::BLUE, colours::GOLD, Color32::GRAY].into_iter().enumerate()
            {
                let points = self
                    .rates
                    .iter()
                    .zip(1..)
                    .map(|(rates, fight)| [first + f64::from(fight), 100.0 * rates[side]]);
                plot.line(Line::new("", Vec::from_iter(points)).color(colour).width(2.0));
            }
        });
    }
}

/// One tactic or rule in a list.
struct Row {
    name: &'static str,
    works: bool,
    in_use: bool,
    /// The length of its bar, from 0 to 1.
    share: f32,
    figure: String,
}

fn bars(ui: &mut Ui, colour: Color32, rows: impl Iterator<Item = Row>) {
    let width = (ui.available_width() - 250.0).max(10.0);
    egui::Grid::new(ui.next_auto_id()).min_col_width(12.0).show(ui, |ui| {
        for row in rows {
            ui.colored_label(colour, if row.in_use { "•" } else { "" });
            let text = if row.works { colours::GREEN } else { ui.visuals().text_color() };
            ui.colored_label(text, row.name);
            let (area, _) = ui.allocate_exact_size(vec2(width, 12.0), Sense::hover());
            ui.painter().rect_filled(area, 3, colours::GROUND);
            ui.painter().rect_filled(area.with_max_x(area.left() + width * row.share), 3, colour);
            ui.label(row.figure);
            ui.end_row();
        }
    });
}

impl Scene for Adaptation {
    fn controls(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            for (style, name) in STYLES.into_iter().enumerate() {
                ui.selectable_value(&mut self.style, style, name);
            }
        });
        ui.add(egui::Slider::new(&mut self.pace, 0.0..=60.0).integer().text("fights/s"));
        let changed = ui.checkbox(&mut self.unpredictable, "An unpredictable bandit").changed();
        if (ui.button("Forget everything").clicked() || changed)
            && let Err(error) = self.forget()
        {
            self.error = error.to_string();
        }
        ui.colored_label(colours::RED, &self.error);
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        self.due += self.pace * dt;
        while self.due >= 1.0 {
            self.due -= 1.0;
            if let Err(error) = self.fight() {
                self.error = error.to_string();
            }
        }
        let (top, bottom) = ui.available_rect_before_wrap().split_top_bottom_at_fraction(0.52);
        let (left, right) = top.split_left_right_at_fraction(0.5);
        let mut part = |rect: Rect, title: &str| {
            let mut part = ui.new_child(UiBuilder::new().id_salt(title).max_rect(rect.shrink(4.0)));
            part.shrink_clip_rect(rect);
            part.add(egui::Label::new(theme::bold(title, 14.0)).truncate());
            part
        };
        let standings = self.bandit.explain().tactics.into_iter().zip(TACTICS).enumerate();
        let tactics = standings.map(|(tactic, (standing, (name, chances)))| Row {
            name,
            works: chances[self.style] > 0.5,
            in_use: tactic == self.tactic,
            share: standing.mean,
            figure: format!("{:.2} ± {:.2}", standing.mean, standing.error),
        });
        bars(&mut part(left, "Bandit: each tactic's estimated reward"), colours::BLUE, tactics);
        let weights = self.rules.weights().iter().zip(RULES).enumerate();
        let rules = weights.map(|(rule, (&weight, (name, counters)))| Row {
            name,
            works: counters == Some(self.style),
            in_use: self.script.contains(&rule),
            share: (2.0 * weight / RULES.len() as f32).min(1.0),
            figure: format!("{weight:.2}"),
        });
        bars(&mut part(right, "Dynamic scripting: each rule's weight"), colours::GOLD, rules);
        self.plot(&mut part(bottom, "Percentage of recent fights won, by fight"));
    }
}
