//! Evaluating an engine for thousands of agents at once.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use crate::kernel::Kernel;
use crate::{Engine, Error, Evaluator, InputId, OutputId};

/// The agents that are evaluated side by side.
const LANES: usize = 16;
/// The most values in a batch: agents times variables.
const MAX_VALUES: usize = 1 << 28;

/// An engine with inputs and outputs for many agents, at four bytes a variable each. It runs on the
/// widest SIMD instructions that the processor has, and gives the same bits as an [`Evaluator`].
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
    /// A batch of `agents`, each as a new [`Evaluator`] is. Agents times variables is at most 2²⁸.
    pub fn batch(&self, agents: usize) -> Result<Batch, Error> {
        let columns = vec![Vec::new(); self.model().variables().count()];
        let kernel = Kernel::new(self.program());
        let single = Kernel::new(self.program());
        let mut batch = Batch { engine: self.clone(), columns, kernel, single };
        batch.resize(agents).map(|()| batch)
    }
}

impl Batch {
    /// The engine that it runs.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// How many agents it has.
    pub fn agents(&self) -> usize {
        self.columns[0].len()
    }

    /// Adds new agents at the end, or drops the last ones.
    pub fn resize(&mut self, agents: usize) -> Result<(), Error> {
        let limit = MAX_VALUES / self.columns.len();
        if agents > limit {
            return Err(Error::Agent { agent: agents, limit });
        }
        let initial = &self.engine.program().initial;
        for (column, &value) in self.columns.iter_mut().zip(initial) {
            column.resize(agents, value as f32);
        }
        Ok(())
    }

    /// Removes an agent, and gives its number to the last one.
    pub fn swap_remove(&mut self, agent: usize) -> Result<(), Error> {
        self.check(agent)?;
        for column in &mut self.columns {
            column.swap_remove(agent);
        }
        Ok(())
    }

    /// Sets one agent's input, as [`Evaluator::set`] does.
    #[inline]
    pub fn set(&mut self, agent: usize, input: InputId, value: f32) -> Result<(), Error> {
        let slot = self.check(agent).and(self.engine.input_slot(input))?;
        self.columns[slot][agent] = self.engine.admit(slot, value)?;
        Ok(())
    }

    /// Sets an input for every agent. If one value is refused, none is set.
    pub fn set_all(&mut self, input: InputId, values: &[f32]) -> Result<(), Error> {
        let slot = self.engine.input_slot(input)?;
        Error::check_count("values", self.agents(), values.len())?;
        let variable = &self.engine.model().inputs[slot];
        let [low, high] =
            if variable.clamp { variable.range } else { [f32::NEG_INFINITY, f32::INFINITY] };
        if !values.iter().fold(true, |all, value| all & value.is_finite()) {
            values.iter().try_for_each(|&value| self.engine.admit(slot, value).map(drop))?;
        }
        for (old, new) in self.columns[slot].iter_mut().zip(values) {
            *old = new.clamp(low, high) + 0.0;
        }
        Ok(())
    }

    /// Works out every output for every agent.
    pub fn evaluate(&mut self) {
        self.evaluate_on(self.kernel.workspace.simd);
    }

    /// One agent's output, as [`Evaluator::get`] gives it. `None` too if there is no such agent.
    #[inline]
    pub fn get(&self, agent: usize, output: OutputId) -> Option<f32> {
        self.columns[self.engine.output_slot(output)?]
            .get(agent)
            .copied()
            .filter(|value| !value.is_nan())
    }

    /// An output for each agent in turn.
    pub fn get_all(&self, output: OutputId) -> impl ExactSizeIterator<Item = Option<f32>> + '_ {
        let column = self.engine.output_slot(output).map_or(&[][..], |slot| &self.columns[slot]);
        (0..self.agents()).map(|agent| column.get(agent).copied().filter(|value| !value.is_nan()))
    }

    /// An evaluator that is in one agent's state, to [explain](Evaluator::explain) it.
    pub fn evaluator(&self, agent: usize) -> Result<Evaluator, Error> {
        self.check(agent)?;
        let mut evaluator = self.engine.evaluator();
        for (slot, column) in self.columns.iter().enumerate() {
            evaluator.restore(slot, column[agent]);
        }
        Ok(evaluator)
    }

    /// Changes to another engine, as after a reload. Variables of the same name keep their values.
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
