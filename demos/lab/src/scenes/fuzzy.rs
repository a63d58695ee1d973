//! A rule file: its sets, its surface beside that of its Combs fit, and the rules as they fire.

use ai_fuzzy::{CombsFit, Engine, Evaluator, Explanation, Finding};
use anyhow::Result;
use runner::TextFile;
use shell::egui::{self, Ui};

use crate::plots::{self, Surface};
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "fuzzy",
    title: "Fuzzy rules",
    about: "Fuzzy inference turns rules such as \"if the target is far and ammo is low\" into a \
            smooth number. Each input belongs to several sets by degrees, so several rules fire \
            at once and their answers are blended.",
    legend: &[
        (colours::BLUE, "Curves: a colour for each fuzzy set"),
        (colours::WHITE, "The current value"),
        (colours::COLD, "Surface: low output"),
        (colours::HOT, "Surface: high output"),
        (colours::GOLD, "A rule that is firing"),
    ],
    hint: "Drag on an input's sets, or on a surface, and watch the rules fire.",
    opens: Some(".fll, .fis or .fcl"),
    start: || {
        let engine = Engine::read("weapon.fll", include_str!("../../assets/weapon.fll"))?;
        Ok(Box::new(Fuzzy::new(engine.evaluator(), [0, 1], 0)))
    },
};

struct Fuzzy {
    evaluator: Evaluator,
    findings: Vec<Finding>,
    /// The two inputs and the output of the surfaces.
    axes: [usize; 2],
    output: usize,
    fit: Result<CombsFit, ai_fuzzy::Error>,
    /// The engine's surface and the fit's, and the other inputs at which they were sampled.
    samples: [Vec<Option<f32>>; 2],
    sampled_at: Option<Vec<Option<f32>>>,
    surfaces: [Surface; 2],
}

impl Fuzzy {
    fn new(evaluator: Evaluator, axes: [usize; 2], output: usize) -> Self {
        let engine = evaluator.engine();
        let (axes, output) = (
            axes.map(|axis| axis.min(engine.inputs().len().max(1) - 1)),
            output.min(engine.outputs().len() - 1),
        );
        let fit = engine
            .outputs()
            .nth(output)
            .map_or(Err(ai_fuzzy::Error::Handle), |output| engine.fit_combs(output, 4000));
        let (findings, (samples, surfaces)) = (engine.check(&mut 1_000_000), Default::default());
        Self { evaluator, findings, axes, output, fit, samples, sampled_at: None, surfaces }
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
            .map(|(input, reading)| reading.value.filter(|_| !self.axes.contains(&input)));
        let (others, Some(output)) =
            (Some(others.collect()), why.engine.outputs().nth(self.output))
        else {
            return;
        };
        if std::mem::replace(&mut self.sampled_at, others) != self.sampled_at {
            let mut evaluator = self.evaluator.clone();
            self.samples[0] = Surface::sample(&evaluator, self.axes, output);
            self.fit.iter().for_each(|fit| evaluator.switch_to(&fit.engine));
            self.samples[1] = Surface::sample(&evaluator, self.axes, output);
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
        let ends = self.axes.map(|axis| inputs[axis].extent());
        let here = [0, 1].map(|i| {
            (why.inputs[self.axes[i]].value.unwrap_or(0.0) - ends[i][0]) / (ends[i][1] - ends[i][0])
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
            self.set(self.axes[i], ends[i][0] + (ends[i][1] - ends[i][0]) * share);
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
        let (model, mut axes, mut output) =
            (self.evaluator.engine().model(), self.axes, self.output);
        for (axis, label) in axes.iter_mut().zip(["across", "up"]).take(model.inputs.len()) {
            egui::ComboBox::from_label(label).truncate().show_index(
                ui,
                axis,
                model.inputs.len(),
                |i| &model.inputs[i].name,
            );
        }
        egui::ComboBox::from_label("colour").truncate().show_index(
            ui,
            &mut output,
            model.outputs.len(),
            |i| &model.outputs[i].variable.name,
        );
        ui.separator();
        if self.findings.is_empty() {
            ui.colored_label(colours::GREEN, "No gaps, and every rule can fire.");
        }
        for finding in self.findings.iter().take(20) {
            ui.colored_label(colours::GOLD, finding.to_string());
        }
        if (axes, output) != (self.axes, self.output) {
            *self = Self::new(self.evaluator.clone(), axes, output);
        }
    }

    fn stage(&mut self, ui: &mut Ui, _: f32) {
        self.evaluator.evaluate();
        let why = self.evaluator.explain();
        let model = why.engine.model();
        ui.columns_const(|[left, right]| {
            egui::ScrollArea::vertical().id_salt("sets").drag_to_scroll(false).show(left, |ui| {
                for (index, (input, reading)) in model.inputs.iter().zip(&why.inputs).enumerate() {
                    plots::variable(ui, input, reading, |_| 0.0)
                        .into_iter()
                        .for_each(|value| self.set(index, value));
                }
                for (index, (output, reading)) in model.outputs.iter().zip(&why.outputs).enumerate()
                {
                    plots::variable(ui, &output.variable, reading, |x| why.height(index, x));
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
        let mut evaluator = self.evaluator.clone();
        evaluator.switch_to(&Engine::read(&file.name, &file.text)?);
        let axes = if self.axes[0] == self.axes[1] { [0, 1] } else { self.axes };
        *self = Self::new(evaluator, axes, self.output);
        Ok(())
    }
}
