//! Evaluating an engine one call at a time.

use crate::kernel::Kernel;
use crate::{Engine, Error, InputId, OutputId};

/// An engine with inputs, outputs and room to work. Once warm, it allocates nothing.
///
/// A result depends only on the inputs, so one evaluator can serve many agents in turn. The exception
/// is an output that [holds](crate::Output::hold) its value: then give each agent its own, or use a
/// [`Batch`](crate::Batch).
#[derive(Clone, Debug)]
pub struct Evaluator {
    pub(crate) engine: Engine,
    pub(crate) kernel: Kernel<1>,
}

impl Engine {
    /// An evaluator whose inputs are in the middle of their ranges, and whose outputs have no value.
    pub fn evaluator(&self) -> Evaluator {
        Evaluator { engine: self.clone(), kernel: Kernel::new(self.program()) }
    }
}

impl Evaluator {
    /// The engine that it runs.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Sets an input. NaN is refused, and so is infinity unless the input is clamped.
    #[inline]
    pub fn set(&mut self, input: InputId, value: f32) -> Result<(), Error> {
        let slot = self.engine.input_slot(input)?;
        self.kernel.slots[slot] = [self.engine.admit(slot, value)?.into()];
        Ok(())
    }

    /// Fires the rules, and works out every output.
    pub fn evaluate(&mut self) {
        self.kernel.run(self.engine.program());
    }

    /// An output of the last evaluation. `None` means that no rule fired, or that a function gave
    /// NaN, and that the output has no default and nothing held. It is never NaN.
    #[inline]
    pub fn get(&self, output: OutputId) -> Option<f32> {
        let [value] = self.kernel.slots[self.engine.output_slot(output)?];
        (!value.is_nan()).then_some(value as f32)
    }

    /// Changes to another engine, as after a reload. Variables of the same name keep their values.
    pub fn switch_to(&mut self, engine: &Engine) {
        let old = std::mem::replace(self, engine.evaluator());
        for (from, to) in engine.shared_with(&old.engine) {
            self.restore(to, old.kernel.slots[from][0] as f32);
        }
    }

    /// Gives a variable a value that this or another engine once had for it.
    pub(crate) fn restore(&mut self, slot: usize, value: f32) {
        let admitted = if slot < self.engine.model().inputs.len() {
            self.engine.admit(slot, value).ok()
        } else {
            Some(value)
        };
        admitted.into_iter().for_each(|value| self.kernel.slots[slot] = [value.into()]);
    }
}
