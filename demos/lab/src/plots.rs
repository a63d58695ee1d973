//! Pictures of fuzzy variables and surfaces.

use ai_fuzzy::{Evaluator, Explanation, OutputId, Reading, Shape, Variable};
use egui_plot::{Line, LineStyle, Plot, PlotPoints, PlotTransform, VLine};
use shell::egui::{self, Color32, Rect, TextureHandle, Ui};

use crate::canvas::Canvas;
use crate::colours;

/// The steps in which a curve is drawn.
const STEPS: u32 = 300;

/// A variable's name and value, and the degree of each set.
fn heading(ui: &mut Ui, variable: &Variable, reading: &Reading) {
    ui.horizontal_wrapped(|ui| {
        let value = reading.value.map_or("nothing fired".into(), |value| format!("{value:.3}"));
        let interval =
            reading.interval.map_or(String::new(), |[a, b]| format!(" ({a:.1} to {b:.1})"));
        ui.label(shell::theme::bold(format!("{} = {value}{interval}", variable.name), 14.0));
        for (index, set) in variable.sets.iter().enumerate() {
            let upper = reading.degrees[index];
            let lower = reading.lower_degrees[index];
            let from = if lower < upper { format!("{lower:.2}–") } else { String::new() };
            let colour = colours::series(index).gamma_multiply(if upper > 0.0 { 1.0 } else { 0.5 });
            ui.label(
                egui::RichText::new(format!("{}\u{a0}{from}{upper:.2}", set.name))
                    .small()
                    .color(colour),
            );
        }
    });
}

/// The area between a lower and an upper curve.
fn band(
    transform: &PlotTransform,
    xs: &[f64],
    ends: impl Fn(f64) -> [f64; 2],
    colour: Color32,
) -> egui::Mesh {
    let mut mesh = egui::Mesh::default();
    for &x in xs {
        for y in ends(x) {
            mesh.colored_vertex(transform.position_from_point(&[x, y].into()), colour);
        }
    }
    for corner in 2..mesh.vertices.len() as u32 {
        mesh.add_triangle(corner - 2, corner - 1, corner);
    }
    mesh
}

/// A variable's sets with their degrees, and for an output the shape that the rules give it.
/// Variables are numbered inputs first. Gives the value to which it is being dragged.
pub fn variable(ui: &mut Ui, why: &Explanation, index: usize) -> Option<f32> {
    let model = why.engine.model();
    let output = index.checked_sub(model.inputs.len());
    let (variable, reading) = match output {
        Some(output) => (&model.outputs[output].variable, &why.outputs[output]),
        None => (&model.inputs[index], &why.inputs[index]),
    };
    heading(ui, variable, reading);
    let [low, high] = variable.extent().map(f64::from);
    let xs: Vec<f64> =
        (0..=STEPS).map(|step| low + (high - low) * f64::from(step) / f64::from(STEPS)).collect();
    let curve = |height: &dyn Fn(f64) -> f64| -> PlotPoints<'static> {
        xs.iter().map(|&x| [x, height(x)]).collect()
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
            let shape = |points| {
                Line::new("", points).color(colours::WHITE).width(0.5).fill(0.0).fill_alpha(0.25)
            };
            if let Some(output) = output {
                plot.line(shape(curve(&|x| why.height(output, x))));
                if reading.interval.is_some() {
                    plot.line(shape(curve(&|x| why.lower_height(output, x))));
                }
            }
            for (number, set) in variable.sets.iter().enumerate() {
                let points = match set.shape {
                    Shape::Constant(x) => vec![[x.into(), 0.0], [x.into(), 1.0]].into(),
                    _ => curve(&|x| why.membership(index, number, x)[1]),
                };
                plot.line(Line::new("", points).color(colours::series(number)).width(1.5));
            }
            for end in reading.interval.into_iter().flatten() {
                plot.vline(
                    VLine::new("", end)
                        .color(colours::TEAL)
                        .width(1.5)
                        .style(LineStyle::dashed_dense()),
                );
            }
            if let Some(value) = reading.value.filter(|value| value.is_finite()) {
                plot.vline(VLine::new("", value).color(colours::WHITE).width(2.0));
            }
        });
    for (number, set) in variable.sets.iter().enumerate() {
        if matches!(set.shape, Shape::Type2(_)) {
            let colour = colours::series(number).gamma_multiply(0.3);
            ui.painter().add(band(
                &shown.transform,
                &xs,
                |x| why.membership(index, number, x),
                colour,
            ));
        }
    }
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
