//! An engine's numbers as a flat list of parameters, for an optimiser.

use crate::{Engine, Error, Lower, Shape};

/// A tunable number of an engine. See [`Engine::parameters`].
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// A readable name, such as `distance.close[2]` or `rule 4`.
    pub name: String,
    /// The current value.
    pub value: f32,
    /// Suggested bounds for a search. They include the current value.
    pub range: [f32; 2],
}

/// Where to search for a shape's number: the variable's range for a position, and else near its value.
fn search_range(shape: &Shape, index: usize, value: f32, [low, high]: [f32; 2]) -> [f32; 2] {
    use Shape::*;
    let [a, b] = match (shape, index) {
        (Discrete(_), _) if index % 2 == 1 => [0.0, 1.0],
        (Linear(_), _) => [-1.0, 1.0].map(|side| value + side * value.abs().max(1.0)),
        (Gaussian(..) | Sigmoid(..) | Cosine(..) | Spike(..), 1)
        | (GaussianProduct(..), 1 | 3)
        | (Bell(..) | SigmoidDifference(..) | SigmoidProduct(..), 1 | 2) => {
            [value / 4.0, value * 4.0]
        }
        _ => [low, high],
    };
    [a.min(b).min(value), a.max(b).max(value)]
}

/// Adds the finite numbers of a shape that is called `name`.
fn add_parameters(shape: &Shape, name: &str, extent: [f32; 2], parameters: &mut Vec<Parameter>) {
    let fraction = |part: &str, value: f32| Parameter {
        name: format!("{name}.{part}"),
        value,
        range: [0.0, 1.0],
    };
    match shape {
        Shape::Parametric(..) => {}
        Shape::Type2(footprint) => {
            add_parameters(&footprint.upper, name, extent, parameters);
            match &footprint.lower {
                Lower::Shape(lower) => {
                    add_parameters(lower, &format!("{name}.lower"), extent, parameters)
                }
                Lower::Lag([left, right]) => {
                    parameters.extend([fraction("lag[0]", *left), fraction("lag[1]", *right)])
                }
            }
            parameters.push(fraction("scale", footprint.scale));
        }
        _ => {
            let finite =
                shape.to_numbers().1.into_iter().enumerate().filter(|(_, value)| value.is_finite());
            parameters.extend(finite.map(|(index, value)| Parameter {
                name: format!("{name}[{index}]"),
                value,
                range: search_range(shape, index, value, extent),
            }));
        }
    }
}

/// Replaces the numbers that [`add_parameters`] lists, and puts corners back in order.
fn replace_numbers(shape: &mut Shape, values: &mut impl Iterator<Item = f32>) {
    match shape {
        Shape::Parametric(..) | Shape::Function(_) => {}
        Shape::Type2(footprint) => {
            replace_numbers(&mut footprint.upper, values);
            match &mut footprint.lower {
                Lower::Shape(lower) => replace_numbers(lower, values),
                Lower::Lag(lags) => *lags = lags.map(|old| values.next().unwrap_or(old)),
            }
            footprint.scale = values.next().unwrap_or(footprint.scale);
        }
        _ => {
            let (kind, mut numbers) = shape.to_numbers();
            for (old, new) in numbers.iter_mut().filter(|number| number.is_finite()).zip(values) {
                *old = new;
            }
            if shape.is_all_corners() {
                numbers.sort_by(f32::total_cmp);
            } else if kind == "Discrete" {
                numbers.as_chunks_mut::<2>().0.sort_by(|a, b| a[0].total_cmp(&b[0]));
            }
            if let Ok((tuned, _)) = Shape::from_numbers(kind, &numbers) {
                *shape = tuned;
            }
        }
    }
}

impl Engine {
    /// The tunable numbers: the finite numbers of every membership function, inputs first, and then
    /// every rule's weight. Functions and parametric shapes contribute none.
    pub fn parameters(&self) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for variable in self.model().variables() {
            let extent = variable.extent();
            for set in &variable.sets {
                add_parameters(
                    &set.shape,
                    &format!("{}.{}", variable.name, set.name),
                    extent,
                    &mut parameters,
                );
            }
        }
        let weights = (1..).zip(&self.parsed().rules).map(|(number, rule): (u32, _)| Parameter {
            name: format!("rule {number}"),
            value: rule.weight,
            range: [0.0, rule.weight.max(1.0)],
        });
        parameters.extend(weights);
        parameters
    }

    /// The current values of the [`parameters`](Self::parameters).
    pub fn values(&self) -> Vec<f32> {
        self.parameters().into_iter().map(|parameter| parameter.value).collect()
    }

    /// A copy of the engine with other parameter [`values`](Self::values). Corners that have crossed are
    /// sorted again, so an optimiser needs no constraints between them.
    ///
    /// ```
    /// use ai_fuzzy::{Model, Shape::Triangle};
    ///
    /// let engine = Model::new("").output("speed", 0.0..=9.0, [("slow", Triangle(0.0, 2.0, 4.0))]).build()?;
    /// let tuned = engine.with_values(&[0.0, 5.0, 4.0])?;
    /// assert_eq!(tuned.values(), [0.0, 4.0, 5.0]);
    /// # Ok::<(), ai_fuzzy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Count`] if the slice has the wrong length.
    /// - [`Error::Invalid`] if a value makes a set or a rule invalid, as NaN or a zero width does.
    pub fn with_values(&self, values: &[f32]) -> Result<Self, Error> {
        Error::check_count("values", self.parameters().len(), values.len())?;
        let mut model = self.model().clone();
        let mut values = values.iter().copied();
        let outputs = model.outputs.iter_mut().map(|output| &mut output.variable);
        for set in model.inputs.iter_mut().chain(outputs).flat_map(|variable| &mut variable.sets) {
            replace_numbers(&mut set.shape, &mut values);
        }
        let texts = model.blocks.iter_mut().flat_map(|block| &mut block.rules);
        for ((text, rule), weight) in texts.zip(&self.parsed().rules).zip(values) {
            *text = crate::rule::Rule { weight, ..rule.clone() }.text(self.model());
        }
        model.build()
    }
}
