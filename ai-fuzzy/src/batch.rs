//! Evaluating an engine for thousands of agents at once.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use crate::kernel::Kernel;
use crate::{Engine, Error, Evaluator, InputId, OutputId};

/// The number of agents that are evaluated together, one in each SIMD lane.
const LANES: usize = 16;
/// The most values in a batch: agents times variables.
const MAX_VALUES: usize = 1 << 28;

/// Evaluates an [`Engine`] for many agents at once. It stores four bytes for each agent and variable.
/// It uses the widest SIMD instructions that the processor has, and its results are bit for bit those
/// of an [`Evaluator`].
///
/// ```
/// use ai_fuzzy::{Model, Shape};
///
/// let engine = Model::new("fear")
///     .input("health", 0.0..=1.0, [("low", Shape::Ramp(1.0, 0.0)), ("high", Shape::Ramp(0.0, 1.0))])
///     .output("fear", 0.0..=8.0, [("none", Shape::Constant(0.0)), ("panic", Shape::Constant(8.0))])
///     .rule("if health is low then fear is panic")
///     .rule("if health is high then fear is none")
///     .build()?;
/// let mut batch = engine.batch(3)?;
/// batch.set_all(engine.input("health")?, &[1.0, 0.75, 0.0])?;
/// batch.evaluate();
/// assert!(batch.get_all(engine.output("fear")?).eq([Some(0.0), Some(2.0), Some(8.0)]));
/// # Ok::<(), ai_fuzzy::Error>(())
/// ```
#[doc(alias = "SIMD")]
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) engine: Engine,
    /// A value for each variable and agent. NaN is no value.
    pub(crate) columns: Vec<Vec<f32>>,
    kernel: Kernel<LANES>,
    /// For the agents that do not fill a last group of lanes.
    single: Kernel<1>,
}

impl Engine {
    /// Creates a batch of `agents` agents, each in the state of a new [`Evaluator`]. [`Batch`] has an
    /// example.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyAgents`] if agents times variables exceeds 2²⁸.
    pub fn batch(&self, agents: usize) -> Result<Batch, Error> {
        let columns = vec![Vec::new(); self.model().variables().count()];
        let kernel = Kernel::new(self.program());
        let single = Kernel::new(self.program());
        let mut batch = Batch { engine: self.clone(), columns, kernel, single };
        batch.resize(agents).map(|()| batch)
    }
}

impl Batch {
    /// The engine that is evaluated.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The number of agents.
    pub fn agents(&self) -> usize {
        self.columns[0].len()
    }

    /// Sets the number of agents, by adding new agents at the end or removing the last ones.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyAgents`] if agents times variables exceeds 2²⁸.
    pub fn resize(&mut self, agents: usize) -> Result<(), Error> {
        let limit = MAX_VALUES / self.columns.len();
        if agents > limit {
            return Err(Error::TooManyAgents { requested: agents, limit });
        }
        let initial = &self.engine.program().initial;
        for (column, &value) in self.columns.iter_mut().zip(initial) {
            column.resize(agents, value as f32);
        }
        Ok(())
    }

    /// Removes an agent. The last agent takes its index, as in [`Vec::swap_remove`].
    ///
    /// # Errors
    ///
    /// [`Error::Agent`] if `agent` is out of range.
    pub fn swap_remove(&mut self, agent: usize) -> Result<(), Error> {
        self.check(agent)?;
        for column in &mut self.columns {
            column.swap_remove(agent);
        }
        Ok(())
    }

    /// Sets one agent's input.
    ///
    /// # Errors
    ///
    /// [`Error::Agent`] if `agent` is out of range, and the errors of [`Evaluator::set`].
    #[inline]
    pub fn set(&mut self, agent: usize, input: InputId, value: f32) -> Result<(), Error> {
        let slot = self.check(agent).and(self.engine.input_slot(input))?;
        self.columns[slot][agent] = self.engine.validate_input(slot, value)?;
        Ok(())
    }

    /// Sets an input for every agent. If any value is refused, none is set.
    ///
    /// # Errors
    ///
    /// [`Error::Count`] unless there is one value for each agent, and the errors of
    /// [`Evaluator::set`].
    pub fn set_all(&mut self, input: InputId, values: &[f32]) -> Result<(), Error> {
        let slot = self.engine.input_slot(input)?;
        Error::check_count("values", self.agents(), values.len())?;
        let variable = &self.engine.model().inputs[slot];
        let [low, high] =
            if variable.clamp { variable.range } else { [f32::NEG_INFINITY, f32::INFINITY] };
        // Unlike `all`, a fold has no early exit, and so compiles to SIMD instructions.
        if !values.iter().fold(true, |all, value| all & value.is_finite()) {
            for &value in values {
                self.engine.validate_input(slot, value)?;
            }
        }
        for (old, new) in self.columns[slot].iter_mut().zip(values) {
            *old = new.clamp(low, high) + 0.0;
        }
        Ok(())
    }

    /// Runs the inference for every agent.
    pub fn evaluate(&mut self) {
        self.evaluate_on(self.kernel.workspace.simd);
    }

    /// One agent's output, as [`Evaluator::get`] gives it. Also returns `None` if `agent` is out of
    /// range.
    #[inline]
    pub fn get(&self, agent: usize, output: OutputId) -> Option<f32> {
        self.columns[self.engine.output_slot(output)?]
            .get(agent)
            .copied()
            .filter(|value| !value.is_nan())
    }

    /// An output for each agent, in order of index.
    pub fn get_all(&self, output: OutputId) -> impl ExactSizeIterator<Item = Option<f32>> + '_ {
        let column = self.engine.output_slot(output).map_or(&[][..], |slot| &self.columns[slot]);
        (0..self.agents()).map(|agent| column.get(agent).copied().filter(|value| !value.is_nan()))
    }

    /// Copies one agent's values into an evaluator, which can [explain](Evaluator::explain) them.
    ///
    /// # Errors
    ///
    /// [`Error::Agent`] if `agent` is out of range.
    pub fn evaluator(&self, agent: usize) -> Result<Evaluator, Error> {
        self.check(agent)?;
        let mut evaluator = self.engine.evaluator();
        for (slot, column) in self.columns.iter().enumerate() {
            evaluator.restore(slot, column[agent]);
        }
        Ok(evaluator)
    }

    /// Hot reload: replaces the engine, as [`Evaluator::switch_to`] does.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyAgents`] if agents times the new engine's variables exceeds 2²⁸.
    #[doc(alias = "hot reload")]
    pub fn switch_to(&mut self, engine: &Engine) -> Result<(), Error> {
        let old = std::mem::replace(self, engine.batch(self.agents())?);
        let inputs: Vec<InputId> = engine.inputs().collect();
        for (from, to) in engine.shared_with(&old.engine) {
            match inputs.get(to) {
                Some(&input) => self.set_all(input, &old.columns[from])?,
                None => self.columns[to].clone_from(&old.columns[from]),
            }
        }
        Ok(())
    }

    #[inline]
    fn check(&self, agent: usize) -> Result<(), Error> {
        if agent < self.agents() {
            Ok(())
        } else {
            Err(Error::Agent { agent, limit: self.agents() })
        }
    }

    fn evaluate_on(&mut self, level: Level) {
        self.kernel.workspace.simd = level;
        self.single.workspace.simd = level;
        let agents = self.agents();
        let grouped = agents - agents % LANES;
        if grouped > 0 {
            dispatch!(level, simd => self.evaluate_groups(simd, grouped));
        }
        run(&self.engine, &mut self.single, &mut self.columns, grouped..agents);
    }

    #[inline(always)]
    fn evaluate_groups(&mut self, _: impl Simd, agents: usize) {
        run(&self.engine, &mut self.kernel, &mut self.columns, 0..agents);
    }
}

/// Evaluates `agents`, whose count is a multiple of `N`.
#[inline(always)]
fn run<const N: usize>(
    engine: &Engine,
    kernel: &mut Kernel<N>,
    columns: &mut [Vec<f32>],
    agents: Range<usize>,
) {
    let inputs = engine.model().inputs.len();
    for first in agents.step_by(N) {
        for (slot, column) in kernel.slots.iter_mut().zip(&*columns) {
            for (wide, &value) in slot.iter_mut().zip(&column[first..first + N]) {
                *wide = value.into();
            }
        }
        kernel.run(engine.program());
        for (slot, column) in kernel.slots.iter().zip(&mut *columns).skip(inputs) {
            for (&wide, value) in slot.iter().zip(&mut column[first..first + N]) {
                *value = wide as f32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let text = include_str!("../tests/fixtures/everything-v1.fll");
        for defuzzifier in ["Centroid", "Bisector", "MeanOfMaximum"] {
            assert_same_bits(
                &Engine::read("all.fll", &text.replace("Centroid", defuzzifier)).unwrap(),
            );
        }
    }

    fn assert_same_bits(engine: &Engine) {
        let [widest, plain] = [Level::new(), Level::baseline()].map(|level| {
            let mut batch = engine.batch(101).unwrap();
            for (step, input) in (3..).zip(engine.inputs()) {
                batch
                    .set_all(
                        input,
                        &Vec::from_iter((0..101).map(|i| (i * step % 101) as f32 / 10.0)),
                    )
                    .unwrap();
            }
            batch.evaluate_on(level);
            Vec::from_iter(engine.outputs().flat_map(|output| batch.get_all(output)))
        });
        assert_eq!(widest, plain);
    }
}
