//! The FLL writer. [`write_fll`] writes a model unchanged, and [`Engine::to_fll`] first rewrites it
//! for fuzzylite 6.

use super::portable::Portable;
use crate::{Defuzzifier, Engine, Error, Lower, Model, Output, Shape, Variable};

/// Puts free text on one line. FLL has no escapes, so `#`, which would start a comment, becomes the
/// full-width `＃`.
fn one_line(text: &str) -> String {
    text.replace('#', "＃").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn write_heading(lines: &mut Vec<String>, section: &str, name: &str, description: &str) {
    lines.push(format!("{section}: {}", one_line(name)).trim_end().into());
    if !description.trim().is_empty() {
        lines.push(format!("  description: {}", one_line(description)));
    }
}

/// Formats a shape's kind and parameters, followed by its height unless that is 1.
fn shape_text(shape: &Shape, height: f32) -> String {
    let (kind, numbers) = shape.to_numbers();
    let mut words: Vec<String> = numbers.iter().map(f32::to_string).collect();
    match shape {
        Shape::Function(text) => words.push(one_line(text)),
        Shape::Parametric(_, inputs) => {
            for (position, name) in inputs {
                words[*position].clone_from(name);
            }
        }
        _ => {}
    }
    if height != 1.0 && !shape.is_sugeno() {
        words.push(height.to_string());
    }
    format!("{kind} {}", words.join(" "))
}

/// Writes a variable's section. `extra_keys` are the lines that only an output has.
fn write_variable(
    lines: &mut Vec<String>,
    section: &str,
    variable: &Variable,
    extra_keys: &[String],
) {
    let Variable { name, description, range: [low, high], clamp, enabled, initial, sets } =
        variable;
    write_heading(lines, section, name, description);
    lines.extend([
        format!("  enabled: {enabled}"),
        format!("  range: {low} {high}"),
        format!("  lock-range: {clamp}"),
    ]);
    if let Some(value) = initial {
        lines.push(format!("  initial: {value}"));
    }
    lines.extend_from_slice(extra_keys);
    for set in sets {
        lines.push(format!("  term: {} {}", set.name, shape_text(&set.shape, set.height)));
        if let Shape::Type2(footprint) = &set.shape {
            lines.push(match &footprint.lower {
                Lower::Shape(lower) => format!("  lower: {}", shape_text(lower, footprint.scale)),
                Lower::Lag([left, right]) => {
                    format!("  lower: Lag {left} {right} {}", footprint.scale)
                }
            });
        }
    }
}

/// Writes a model as FLL, without rewriting anything. `resolution` returns the number of samples
/// that fuzzylite should use to defuzzify an output.
pub(crate) fn write_fll(model: &Model, resolution: fn(&Output) -> u32) -> String {
    let lines = &mut Vec::new();
    write_heading(lines, "Engine", &model.name, &model.description);
    for input in &model.inputs {
        write_variable(lines, "InputVariable", input, &[]);
    }
    for output in &model.outputs {
        // fuzzylite needs an aggregation and a resolution for the defuzzifiers that sample.
        let (aggregation, detail) = match output.defuzzifier {
            Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum => {
                (output.aggregation, " Automatic".into())
            }
            Defuzzifier::AverageOfMaxima => (Some(output.aggregation_norm()), String::new()),
            _ => (Some(output.aggregation_norm()), format!(" {}", resolution(output))),
        };
        let extra_keys = [
            format!(
                "  aggregation: {}",
                aggregation.map_or("none".into(), |norm| format!("{norm:?}"))
            ),
            format!("  defuzzifier: {:?}{detail}", output.defuzzifier),
            format!(
                "  default: {}",
                output.default.map_or("nan".into(), |value| value.to_string())
            ),
            format!("  lock-previous: {}", output.hold),
        ];
        write_variable(lines, "OutputVariable", &output.variable, &extra_keys);
    }
    for block in &model.blocks {
        write_heading(lines, "RuleBlock", &block.name, &block.description);
        lines.extend([
            format!("  enabled: {}", block.enabled),
            format!("  conjunction: {:?}", block.and),
            format!("  disjunction: {:?}", block.or),
            format!("  implication: {:?}", block.implication),
            format!("  activation: {}", block.activation),
        ]);
        lines.extend(block.rules.iter().map(|rule| format!("  rule: {rule}")));
    }
    lines.join("\n") + "\n"
}

/// Returns the smallest power of ten, from 1,000 to 1,000,000, that puts 50 samples across the
/// narrowest set.
fn resolution(output: &Output) -> u32 {
    let [low, high] = output.variable.range.map(f64::from);
    let ranges = output.variable.sets.iter().filter_map(|set| set.shape.natural_range());
    let narrowest =
        ranges.map(|[a, b]| b - a).filter(|&width| width > 0.0).fold(high - low, f64::min);
    let is_enough = |samples: &u32| f64::from(*samples) * narrowest >= 50.0 * (high - low);
    [1_000, 10_000, 100_000].into_iter().find(is_enough).unwrap_or(1_000_000)
}

impl Engine {
    /// The engine as FLL that gives the same values in fuzzylite 6, and when read back with
    /// [`from_fll`](Self::from_fll). What fuzzylite spells differently is rewritten.
    ///
    /// The values differ by the error of fuzzylite's sampling, and because it ignores rules weaker
    /// than 0.000001, which shows where no stronger rule fires.
    ///
    /// What fuzzylite cannot express is written in this crate's own terms, and listed in comments at
    /// the top. [`try_to_fll`](Self::try_to_fll) gives that list as an error.
    pub fn to_fll(&self) -> String {
        let Portable { model, unsupported } = Portable::of(self);
        let comment =
            |obstacle: &String| format!("# fuzzylite 6 cannot express {}\n", one_line(obstacle));
        unsupported.iter().map(comment).collect::<String>() + &write_fll(&model, resolution)
    }

    /// [`to_fll`](Self::to_fll), for a file that must run in fuzzylite 6.
    ///
    /// ```
    /// use ai_fuzzy::{Model, Shape::{Constant, Ramp}};
    ///
    /// let model = Model::new("fear")
    ///     .input("health", 0.0..=1.0, [("quite-low", Ramp(1.0, 0.0))])
    ///     .output("fear", 0.0..=1.0, [("great", Constant(1.0))]);
    /// let plain = model.clone().rule("if health is quite-low then fear is great").build()?;
    /// assert!(plain.try_to_fll()?.contains("if health is quite_low"));
    /// let cubed = model.rule("if health is pow3 quite-low then fear is great").build()?;
    /// assert!(cubed.try_to_fll().unwrap_err().to_string().contains("pow3"));
    /// # Ok::<(), ai_fuzzy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Inexpressible`], with each part that fuzzylite cannot read or would evaluate differently.
    pub fn try_to_fll(&self) -> Result<String, Error> {
        let Portable { model, unsupported } = Portable::of(self);
        if unsupported.is_empty() {
            Ok(write_fll(&model, resolution))
        } else {
            Err(Error::Inexpressible(unsupported))
        }
    }
}
