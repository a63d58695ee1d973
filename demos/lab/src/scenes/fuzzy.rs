//! A rule file: its sets, its surface beside that of its Combs fit, and the rules as they fire.

use ai_fuzzy::{CombsFit, Engine, Evaluator, Explanation, Finding, Shape};
use anyhow::Result;
use runner::TextFile;
use shell::egui::{self, Ui};

use crate::plots::{self, Surface};
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "fuzzy",
    topic: "Fuzzy logic",
    title: "Fuzzy rules",
    about: "Fuzzy inference turns rules such as \"if the target is far and ammo is low\" into a \
            smooth number. Each input belongs to several sets by degrees, so several rules fire \
            at once and their answers are blended.",
    legend: &[
        (colours::BLUE, "Curves: a colour for each fuzzy set"),
        (colours::WHITE, "The current value"),
        (colours::TEAL, "Type-2: the range of possible outputs"),
        (colours::COLD, "Surface: low output"),
        (colours::HOT, "Surface: high output"),
        (colours::GOLD, "A rule that is firing"),
    ],
    hint: "Drag on an input's sets, or on a surface, and watch the rules fire. \
           Type-2 sets make every degree a range.",
    opens: Some(".fll, .fis or .fcl"),
    start: || {
        let engine = Engine::read("weapon.fll", include_str!("../../assets/weapon.fll"))?;
        Ok(Box::new(Fuzzy::new(engine.evaluator(), engine, View::default())))
    },
};

/// What the controls choose.
#[derive(Clone, Copy, PartialEq)]
struct View {
    /// The two inputs and the output of the surfaces.
    axes: [usize; 2],
    output: usize,
    /// Whether every set is given a footprint of uncertainty, and its size.
    type_2: bool,
    lag: f32,
    scale: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { axes: [0, 1], output: 0, type_2: false, lag: 0.2, scale: 0.9 }
    }
}

impl View {
    /// The engine with a footprint on each plain set, if that is chosen.
    fn apply(&self, engine: &Engine) -> Result<Engine, ai_fuzzy::Error> {
        use Shape::{Constant, Function, Linear, Parametric, Type2};
        if !self.type_2 {
            return Ok(engine.clone());
        }
        let mut model = engine.model().clone();
        let outputs = model.outputs.iter_mut().map(|output| &mut output.variable);
        for set in model.inputs.iter_mut().chain(outputs).flat_map(|variable| &mut variable.sets) {
            if !matches!(
                set.shape,
                Constant(_) | Linear(_) | Function(_) | Parametric(..) | Type2(_)
            ) {
                set.shape = set.shape.clone().with_lag([self.lag; 2], self.scale);
            }
        }
        model.build()
    }
}

struct Fuzzy {
    /// The engine as its file has it.
    file: Engine,
    view: View,
    /// Why the engine cannot have type-2 sets.
    refusal: Option<ai_fuzzy::Error>,
    evaluator: Evaluator,
    findings: Vec<Finding>,
    fit: Result<CombsFit, ai_fuzzy::Error>,
    /// The engine's surface and the fit's, and the other inputs at which they were sampled.
    samples: [Vec<Option<f32>>; 2],
    sampled_at: Option<Vec<Option<f32>>>,
    surfaces: [Surface; 2],
}

impl Fuzzy {
    /// The inputs keep the values that they have in `evaluator`.
    fn new(mut evaluator: Evaluator, file: Engine, mut view: View) -> Self {
        view.axes = view.axes.map(|axis| axis.min(file.inputs().len().max(1) - 1));
        view.output = view.output.min(file.outputs().len() - 1);
        let changed = view.apply(&file);
        let engine = changed.as_ref().unwrap_or(&file);
        evaluator.switch_to(engine);
        let output = engine.outputs().nth(view.output);
        Self {
            fit: output
                .map_or(Err(ai_fuzzy::Error::Handle), |output| engine.fit_combs(output, 4000)),
            findings: engine.check(&mut 1_000_000),
            refusal: changed.err(),
            file,
            view,
            evaluator,
            samples: Default::default(),
            sampled_at: None,
            surfaces: Default::default(),
        }
    }

    fn set(&mut self, input: usize, value: f32) {
        let input = self.evaluator.engine().inputs().nth(input);
        // Plots give only finite values, which are never refused.
        input.and_then(|input| self.evaluator.set(input, value).ok());
    }

    fn resample(&mut self, why: &Explanation) {
        let others = why
            .inputs
            .iter()
            .enumerate()
            .map(|(input, reading)| reading.value.filter(|_| !self.view.axes.contains(&input)));
        let (others, Some(output)) =
            (Some(others.collect()), why.engine.outputs().nth(self.view.output))
        else {
            return;
        };
        if std::mem::replace(&mut self.sampled_at, others) != self.sampled_at {
            let mut evaluator = self.evaluator.clone();
            self.samples[0] = Surface::sample(&evaluator, self.view.axes, output);
            self.fit.iter().for_each(|fit| evaluator.switch_to(&fit.engine));
            self.samples[1] = Surface::sample(&evaluator, self.view.axes, output);
        }
    }

    fn surfaces(&mut self, ui: &mut Ui, why: &Explanation) {
        let inputs = &why.engine.model().inputs;
        if inputs.is_empty() {
            return;
        }
        self.resample(why);
        let values = || self.samples[0].iter().flatten().copied().filter(|value| value.is_finite());
        let range = [values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max)];
        let ends = self.view.axes.map(|axis| inputs[axis].extent());
        let here = [0, 1].map(|i| {
            (why.inputs[self.view.axes[i]].value.unwrap_or(0.0) - ends[i][0])
                / (ends[i][1] - ends[i][0])
        });
        let counts = [why.strengths.len(), inputs.iter().map(|input| input.sets.len()).sum()];
        let held = ui.columns(2, |columns| {
            let shown = columns
                .iter_mut()
                .zip(["The file", "Combs fit"])
                .enumerate()
                .take(if self.fit.is_ok() { 2 } else { 1 });
            let held = shown.filter_map(|(index, (ui, title))| {
                ui.label(shell::theme::bold(format!("{title}: {} rules", counts[index]), 14.0));
                self.surfaces[index].show(ui, &self.samples[index], range, here)
            });
            held.fold(None, |_, held| Some(held))
        });
        for (i, share) in held.into_iter().flatten().enumerate().take(inputs.len()) {
            self.set(self.view.axes[i], ends[i][0] + (ends[i][1] - ends[i][0]) * share);
        }
        if range[0] <= range[1] {
            ui.small(format!(
                "Dark is {:.2} and bright is {:.2}; black is where nothing fires.",
                range[0], range[1]
            ));
        }
        ui.label(match &self.fit {
            Ok(fit) => format!(
                "The fit differs by {:.3} on average, and {:.3} at worst.",
                fit.mean_difference, fit.worst_difference
            ),
            Err(error) => error.to_string(),
        });
    }
}

impl Scene for Fuzzy {
    fn controls(&mut self, ui: &mut Ui) {
        let model = self.evaluator.engine().model();
        let mut view = self.view;
        for (axis, label) in view.axes.iter_mut().zip(["across", "up"]).take(model.inputs.len()) {
            egui::ComboBox::from_label(label).truncate().show_index(
                ui,
                axis,
                model.inputs.len(),
                |i| &model.inputs[i].name,
            );
        }
        egui::ComboBox::from_label("colour").truncate().show_index(
            ui,
            &mut view.output,
            model.outputs.len(),
            |i| &model.outputs[i].variable.name,
        );
        if !self.file.model().is_type_2() {
            ui.checkbox(&mut view.type_2, "Type-2 sets");
            if view.type_2 {
                ui.add(egui::Slider::new(&mut view.lag, 0.0..=0.6).text("lag"));
                ui.add(egui::Slider::new(&mut view.scale, 0.1..=1.0).text("scale"));
            }
        }
        if let Some(refusal) = &self.refusal {
            ui.colored_label(colours::RED, refusal.to_string());
        }
        ui.separator();
        if self.findings.is_empty() {
            ui.colored_label(colours::GREEN, "No gaps, and every rule can fire.");
        }
        for finding in self.findings.iter().take(20) {
            ui.colored_label(colours::GOLD, finding.to_string());
        }
        if view != self.view {
            *self = Self::new(self.evaluator.clone(), self.file.clone(), view);
        }
    }

    fn stage(&mut self, ui: &mut Ui, _: f32) {
        self.evaluator.evaluate();
        let why = self.evaluator.explain();
        let model = why.engine.model();
        ui.columns_const(|[left, right]| {
            egui::ScrollArea::vertical().id_salt("sets").drag_to_scroll(false).show(left, |ui| {
                for index in 0..model.inputs.len() + model.outputs.len() {
                    if let Some(value) = plots::variable(ui, &why, index) {
                        self.set(index, value);
                    }
                }
            });
            self.surfaces(right, &why);
            right.separator();
            let mut rules: Vec<(&str, f64)> = why.rules().collect();
            rules.sort_by(|a, b| b.1.total_cmp(&a.1));
            egui::ScrollArea::vertical().id_salt("rules").auto_shrink(false).show(right, |ui| {
                for (text, strength) in rules.into_iter().take(100) {
                    let colour = ui
                        .visuals()
                        .weak_text_color()
                        .lerp_to_gamma(colours::GOLD, (strength as f32).sqrt().min(1.0));
                    ui.vertical(|ui| {
                        ui.label(
                            egui::RichText::new(format!("{strength:.2}  {text}"))
                                .small()
                                .color(colour),
                        )
                    });
                }
            });
        });
    }

    fn open(&mut self, file: &TextFile) -> Result<()> {
        let engine = Engine::read(&file.name, &file.text)?;
        let axes = if self.view.axes[0] == self.view.axes[1] { [0, 1] } else { self.view.axes };
        let type_2 = self.view.type_2 && !engine.model().is_type_2();
        *self = Self::new(self.evaluator.clone(), engine, View { axes, type_2, ..self.view });
        Ok(())
    }
}
