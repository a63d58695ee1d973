//! Evaluating an engine one call at a time.

use crate::kernel::Kernel;
use crate::{Engine, Error, InputId, OutputId};

/// Evaluates an [`Engine`] for one agent at a time. It holds the input values, the output values and
/// scratch space, and allocates nothing after the first few calls. The [crate's page](crate) has an
/// example.
///
/// A result depends only on the inputs, so one evaluator can serve many agents in turn. The exception
/// is an output that [holds](crate::Output::hold) its previous value: then give each agent its own
/// evaluator, or use a [`Batch`](crate::Batch).
#[derive(Clone, Debug)]
pub struct Evaluator {
    pub(crate) engine: Engine,
    pub(crate) kernel: Kernel<1>,
}

impl Engine {
    /// Creates an evaluator. Each variable starts at its [initial value](crate::Variable::initial): by
    /// default the inputs are in the middle of their ranges, and the outputs have no value.
    pub fn evaluator(&self) -> Evaluator {
        Evaluator { engine: self.clone(), kernel: Kernel::new(self.program()) }
    }
}

impl Evaluator {
    /// The engine that is evaluated.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Sets the crisp value of an input.
    ///
    /// # Errors
    ///
    /// - [`Error::Number`] if `value` is NaN, or is infinite and the input is not clamped.
    /// - [`Error::Handle`] if this engine has no input of the handle's name.
    #[inline]
    pub fn set(&mut self, input: InputId, value: f32) -> Result<(), Error> {
        let slot = self.engine.input_slot(input)?;
        self.kernel.slots[slot] = [self.engine.validate_input(slot, value)?.into()];
        Ok(())
    }

    /// Runs the inference: fuzzifies the inputs, fires the rules, and defuzzifies every output.
    #[doc(alias = "infer", alias = "process", alias = "defuzzify")]
    pub fn evaluate(&mut self) {
        self.kernel.run(self.engine.program());
    }

    /// The crisp value of an output after the last evaluation. It is never NaN.
    ///
    /// Returns `None` if no rule fired or a function gave NaN, and the output has neither a default
    /// nor a held value. Also returns `None` if this engine has no output of the handle's name.
    #[inline]
    pub fn get(&self, output: OutputId) -> Option<f32> {
        let [value] = self.kernel.slots[self.engine.output_slot(output)?];
        (!value.is_nan()).then_some(value as f32)
    }

    /// Hot reload: replaces the engine. Variables with the same name keep their values, and handles
    /// stay valid.
    ///
    /// ```
    /// use ai_fuzzy::{Model, Shape::{Constant, Ramp}};
    ///
    /// let model = Model::new("guard")
    ///     .input("noise", 0.0..=1.0, [("loud", Ramp(0.0, 1.0))])
    ///     .output("alarm", 0.0..=9.0, [("low", Constant(2.0)), ("high", Constant(9.0))]);
    /// let old = model.clone().rule("if noise is loud then alarm is low").build()?;
    /// let alarm = old.output("alarm")?;
    /// let mut guard = old.evaluator();
    /// guard.switch_to(&model.rule("if noise is loud then alarm is high").build()?);
    /// guard.evaluate();
    /// assert_eq!(guard.get(alarm), Some(9.0));
    /// # Ok::<(), ai_fuzzy::Error>(())
    /// ```
    #[doc(alias = "hot reload")]
    pub fn switch_to(&mut self, engine: &Engine) {
        let old = std::mem::replace(self, engine.evaluator());
        for (from, to) in engine.shared_with(&old.engine) {
            self.restore(to, old.kernel.slots[from][0] as f32);
        }
    }

    /// Gives a variable a value that this or another engine once had for it.
    pub(crate) fn restore(&mut self, slot: usize, value: f32) {
        let valid = if slot < self.engine.model().inputs.len() {
            self.engine.validate_input(slot, value).ok()
        } else {
            Some(value)
        };
        if let Some(value) = valid {
            self.kernel.slots[slot] = [value.into()];
        }
    }
}
