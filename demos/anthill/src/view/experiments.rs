//! The page on which experiments are set up, played and read.

use anyhow::Result;
use macroquad::input::KeyCode;
use runner::{Assets, Stopwatch, Storage};
use serde_json::Value;
use shell::egui::{self, Context, DragValue, Ui};
use shell::{Turn, input, theme};

use super::{art, plots};
use crate::Anthill;
use crate::experiment::{Experiment, Findings, Question, Run};
use crate::sim::Ai;

/// The seconds of each frame that go to playing, and the ticks between looks at the clock.
const SLICE: f64 = 0.03;
const BATCH: u32 = 20;
const QUESTIONS: [(Question, &str, &str); 3] = [
    (Question::Gather, "Gathering", "How long one team takes to gather everything, on two maps."),
    (Question::Deathmatch, "Death match", "How often each AI beats each other one."),
    (
        Question::Reasoning,
        "Reasoning cost",
        "The plans, actions and messages of an ant in a minute.",
    ),
];

pub struct Experiments {
    experiment: Experiment,
    ais: Vec<String>,
    stage: Stage,
}

enum Stage {
    SetUp,
    Playing(Box<Run>),
    /// With where the files have been written.
    Done(Findings, Option<String>),
}

impl Experiments {
    pub fn new(assets: &Assets) -> Self {
        let experiment =
            Experiment { equal_starts: true, ..Experiment::new(Question::Deathmatch, 1, "") };
        Self { experiment, ais: Ai::names(assets), stage: Stage::SetUp }
    }

    pub fn show(
        &mut self,
        assets: &Assets,
        storage: &Storage,
        ctx: &Context,
    ) -> Result<Turn<Anthill>> {
        let played = self.play();
        let action = match self.stage {
            Stage::SetUp => "Start",
            Stage::Playing(_) => "Stop",
            Stage::Done(..) => "Write the table and plots",
        };
        let (act, back) =
            super::page(ctx, "Experiments", [action, "Back"], |ui| match &self.stage {
                Stage::SetUp => form(&mut self.experiment, &self.ais, ui),
                Stage::Playing(run) => {
                    let [done, all] = run.progress();
                    let bar = egui::ProgressBar::new(done as f32 / all as f32);
                    ui.add(bar.text(format!("{done} of {all} games")));
                    ui.weak("It goes on from here if you leave this page and come back.");
                }
                Stage::Done(findings, written) => show_findings(findings, written.as_deref(), ui),
            });
        played?;
        if act {
            self.act(assets, storage)?;
        }
        if !back && !input::pressed(KeyCode::Escape) {
            return Ok(Turn::Stay);
        }
        if matches!(self.stage, Stage::Done(..)) {
            self.stage = Stage::SetUp;
            return Ok(Turn::Stay);
        }
        Ok(Turn::Back)
    }

    /// Plays for a part of a frame, so that the window stays responsive with no threads.
    fn play(&mut self) -> Result<()> {
        let stopwatch = Stopwatch::start();
        while let Stage::Playing(run) = &mut self.stage
            && stopwatch.seconds() < SLICE
        {
            if let Some(findings) = run.advance(BATCH).inspect_err(|_| self.stage = Stage::SetUp)? {
                self.stage = Stage::Done(findings, None);
            }
        }
        Ok(())
    }

    fn act(&mut self, assets: &Assets, storage: &Storage) -> Result<()> {
        match &mut self.stage {
            Stage::SetUp => {
                self.stage = Stage::Playing(Box::new(Run::new(self.experiment.clone(), assets)?));
            }
            Stage::Playing(_) => self.stage = Stage::SetUp,
            Stage::Done(findings, written) => {
                let name = format!("{}-seed-{}", findings.name, self.experiment.seed);
                let folder = storage.folder("experiments").folder(&name);
                for (name, text) in findings.files()? {
                    folder.write_text(&name, &text)?;
                }
                let table = folder.path(&format!("{}.csv", findings.name))?;
                *written = Some(table.display().to_string());
            }
        }
        Ok(())
    }
}

fn form(experiment: &mut Experiment, ais: &[String], ui: &mut Ui) {
    ui.label("The AIs play many games with no picture, starting with 1 to 9 ants.");
    for (question, name, purpose) in QUESTIONS {
        ui.horizontal(|ui| {
            ui.radio_value(&mut experiment.question, question, name);
            ui.weak(purpose);
        });
    }
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        ui.label("AIs");
        for ai in ais {
            let mut is_chosen = experiment.ais.contains(ai);
            if ui.checkbox(&mut is_chosen, ai).changed() {
                experiment.ais.retain(|chosen| chosen != ai);
                experiment.ais.extend(is_chosen.then(|| ai.clone()));
            }
        }
    });
    ui.horizontal(|ui| {
        ui.label("Games for each set-up");
        ui.add(DragValue::new(experiment.runs.get_or_insert(1)).range(1..=10_000).speed(0.1));
        ui.label("Seed");
        ui.add(DragValue::new(&mut experiment.seed));
    });
    ui.add_enabled_ui(experiment.question == Question::Deathmatch, |ui| {
        ui.checkbox(&mut experiment.equal_starts, "Only armies of equal size");
        ui.checkbox(&mut experiment.self_play, "Each AI against itself");
    });
    ui.weak("This page plays on one core. The command `anthill experiment` plays on all cores.");
}

fn show_findings(findings: &Findings, written: Option<&str>, ui: &mut Ui) {
    let colour = |line: usize| art::TEAMS[line % art::TEAMS.len()];
    let names = findings.charts.iter().take(1).flat_map(|(_, chart)| &chart.lines);
    let names: Vec<&String> = names.map(|(name, _)| name).collect();
    let words = |name: &str| name.replace('_', " ");
    egui::Grid::new("findings").spacing([24.0, 0.0]).show(ui, |ui| {
        ui.weak(format!("{} games", findings.summary["games"]));
        for (line, name) in names.iter().enumerate() {
            ui.label(theme::bold(words(name), 14.0).color(colour(line)));
        }
        ui.end_row();
        for (figure, values) in findings.summary.as_object().into_iter().flatten() {
            if !names.iter().any(|&name| values[name].is_number()) {
                continue;
            }
            ui.label(words(figure));
            for value in names.iter().map(|&name| Value::as_f64(&values[name])) {
                ui.label(value.map_or_else(String::new, |value| format!("{value:.2}")));
            }
            ui.end_row();
        }
    });
    if let Some(error) = findings.summary["first_script_error"].as_str() {
        ui.colored_label(art::BAD, format!("Script error in {error}"));
    }
    if let Some(path) = written {
        ui.small(format!("Written beside {path}"));
    }
    let mut charts: Vec<_> = findings.charts.iter().map(|(_, chart)| chart.clone()).collect();
    for chart in &mut charts {
        chart.title = format!("{}: {}", chart.title, chart.y_label);
    }
    plots::grid(&charts, "ants", ui, |_, line| colour(line));
}
