//! Pictures of fuzzy variables and surfaces.

use ai_fuzzy::{Evaluator, OutputId, Reading, Shape, Variable};
use egui_plot::{Line, Plot, PlotPoints, VLine};
use shell::egui::{self, Color32, Rect, TextureHandle, Ui};

use crate::canvas::Canvas;
use crate::colours;

/// A variable's sets with their degrees, and the shape that the rules give it, if `shape` has one.
/// Gives the value to which it is being dragged.
pub fn variable(
    ui: &mut Ui,
    variable: &Variable,
    reading: &Reading,
    shape: impl Fn(f64) -> f64,
) -> Option<f32> {
    ui.horizontal_wrapped(|ui| {
        let value = reading.value.map_or("nothing fired".into(), |value| format!("{value:.3}"));
        ui.label(shell::theme::bold(format!("{} = {value}", variable.name), 14.0));
        for (index, (set, degree)) in variable.sets.iter().zip(&reading.degrees).enumerate() {
            let colour =
                colours::series(index).gamma_multiply(if *degree > 0.0 { 1.0 } else { 0.5 });
            ui.label(
                egui::RichText::new(format!("{}\u{a0}{degree:.2}", set.name)).small().color(colour),
            );
        }
    });
    let [low, high] = variable.extent().map(f64::from);
    let curve = |height: &dyn Fn(f64) -> f64| -> PlotPoints<'static> {
        (0..=300)
            .map(|step| low + (high - low) * f64::from(step) / 300.0)
            .map(|x| [x, height(x)])
            .collect()
    };
    let plot = Plot::new(&variable.name)
        .height(112.0)
        .show_axes([true, false])
        .show_grid(false)
        .show_x(false)
        .show_y(false);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let shown =
        plot.include_x(low).include_x(high).include_y(0.0).include_y(1.0).show(ui, |plot| {
            plot.line(
                Line::new("", curve(&shape))
                    .color(Color32::WHITE)
                    .width(0.5)
                    .fill(0.0)
                    .fill_alpha(0.25),
            );
            for (index, set) in variable.sets.iter().enumerate() {
                let points = match set.shape {
                    Shape::Constant(x) => vec![[x.into(), 0.0], [x.into(), 1.0]].into(),
                    _ => curve(&|x| set.degree(x)),
                };
                plot.line(Line::new("", points).color(colours::series(index)).width(1.5));
            }
            if let Some(value) = reading.value.filter(|value| value.is_finite()) {
                plot.vline(VLine::new("", value).color(Color32::WHITE).width(2.0));
            }
        });
    let held = shown.response.interact_pointer_pos();
    held.map(|place| shown.transform.value_from_position(place).x.clamp(low, high) as f32)
}

/// An output over two inputs, as a heat map.
#[derive(Default)]
pub struct Surface(Option<TextureHandle>);

impl Surface {
    const SIDE: usize = 56;

    /// The output at each pixel, with the other inputs as `evaluator` has them.
    pub fn sample(evaluator: &Evaluator, axes: [usize; 2], output: OutputId) -> Vec<Option<f32>> {
        let (mut evaluator, engine) = (evaluator.clone(), evaluator.engine());
        let inputs: Vec<_> =
            engine.inputs().zip(engine.model().inputs.iter().map(Variable::extent)).collect();
        let pixel = |pixel: usize| {
            for (axis, step) in
                [(axes[1], Self::SIDE - 1 - pixel / Self::SIDE), (axes[0], pixel % Self::SIDE)]
            {
                let &(input, [low, high]) = inputs.get(axis)?;
                evaluator
                    .set(input, low + (high - low) * (step as f32 + 0.5) / Self::SIDE as f32)
                    .ok()?;
            }
            evaluator.evaluate();
            evaluator.get(output)
        };
        (0..Self::SIDE * Self::SIDE).map(pixel).collect()
    }

    /// Draws samples from `low` to `high` with a mark at `here`, and gives the place that is held.
    /// Both are shares of the two inputs' ranges.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        samples: &[Option<f32>],
        [low, high]: [f32; 2],
        here: [f32; 2],
    ) -> Option<[f32; 2]> {
        let canvas = Canvas::new(ui, Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0));
        let colour = |value: &Option<f32>| {
            value.map_or(colours::GROUND, |value| colours::heat((value - low) / (high - low)))
        };
        canvas.picture(&mut self.0, [Self::SIDE; 2], samples.iter().map(colour).collect());
        canvas.painter.circle(
            canvas.at([here[0], 1.0 - here[1]]),
            5.0,
            Color32::WHITE,
            (1.5, Color32::BLACK),
        );
        canvas.held().map(|[x, y]| [x, 1.0 - y].map(|share| share.clamp(0.0, 1.0)))
    }
}
