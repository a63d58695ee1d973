//! The fast path for crowds: each step of a tick is done for a block of agents at a time, in loops
//! that the compiler turns into vector instructions.

use super::run::{approach, greater, lesser};
use super::{Agent, MAX_STATES, Machine, State};
use crate::reading::unit;
use crate::{Curve, Name, Numbered, Reading, time};

const LANES: usize = 32;

/// A number for each agent in a block.
type Lanes = [f32; LANES];

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Ticks many agents, with no hooks. Each ends exactly as [`tick`](Self::tick) would leave it,
    /// in a fraction of the time. `read` is given an agent's position in `agents`, and an input.
    ///
    /// Act on them afterwards through [`Agent::active`], [`Agent::strongest`] or [`Agent::blend`].
    pub fn tick_all(
        &self,
        agents: &mut [Agent<S>],
        dt: f32,
        mut read: impl FnMut(usize, I) -> f32,
    ) {
        let dt = time::step(dt);
        let [mut degrees, mut wanted, mut shares] = [[[0.0; LANES]; MAX_STATES]; 3];
        let [degrees, wanted, shares] =
            [&mut degrees, &mut wanted, &mut shares].map(|rows| &mut rows[..S::ALL.len()]);
        for (block, agents) in agents.chunks_mut(LANES).enumerate() {
            if !self.absent.is_empty() {
                agents.iter_mut().for_each(|agent| self.settle(agent));
            }
            for (lane, agent) in agents.iter().enumerate().take(LANES) {
                degrees.iter_mut().zip(agent.degrees.as_ref()).for_each(|(row, &d)| row[lane] = d);
            }
            let count = agents.len();
            let mut least = |readings: &[Reading<I>]| {
                least(readings, count, &mut |lane, input| read(block * LANES + lane, input))
            };
            wanted.fill([0.0; LANES]);
            for state in &self.states {
                let mut own = degrees[state.name.index()];
                if !state.degree.is_empty() {
                    each(&mut own, &least(&state.degree), |_, least| state.weight * least);
                }
                if !state.transitions.is_empty() {
                    flow(state, &mut own, shares, wanted, dt, &mut least);
                }
                each(&mut wanted[state.name.index()], &own, |sum, own| sum + own);
            }
            for (at, row) in degrees.iter_mut().enumerate() {
                let (rise, fall) = (self.rise.as_ref()[at] * dt, self.fall.as_ref()[at] * dt);
                each(row, &wanted[at], |degree, wanted| approach(degree, wanted, rise, fall));
            }
            for (lane, agent) in agents.iter_mut().enumerate().take(LANES) {
                agent
                    .degrees
                    .as_mut()
                    .iter_mut()
                    .zip(&*degrees)
                    .for_each(|(d, row)| *d = row[lane]);
            }
            agents.iter_mut().for_each(|agent| self.select(agent));
        }
    }
}

/// Moves a state's degree along its transitions into `wanted`, and leaves the rest in `own`.
/// `shares` is all zeros before and after.
#[inline(always)]
fn flow<S: Name, I: Name>(
    state: &State<S, I>,
    own: &mut Lanes,
    shares: &mut [Lanes],
    wanted: &mut [Lanes],
    dt: f32,
    least: &mut impl FnMut(&[Reading<I>]) -> Lanes,
) {
    let mut total = [0.0; LANES];
    for transition in &state.transitions {
        let (most, open) = (transition.most(dt), least(&transition.when));
        each(&mut shares[transition.to.index()], &open, |sum, open| sum + most * open);
        each(&mut total, &open, |sum, open| sum + most * open);
    }
    let mut scale = *own;
    each(&mut scale, &total, |own, total| own / greater(total, 1.0));
    for transition in &state.transitions {
        let mut moved = std::mem::replace(&mut shares[transition.to.index()], [0.0; LANES]);
        each(&mut moved, &scale, |share, scale| scale * share);
        each(&mut wanted[transition.to.index()], &moved, |sum, moved| sum + moved);
    }
    each(own, &total, |own, total| own * (1.0 - lesser(total, 1.0)));
}

/// The least of some readings, for the first `count` agents of a block.
#[inline(always)]
fn least<I: Name>(
    readings: &[Reading<I>],
    count: usize,
    read: &mut impl FnMut(usize, I) -> f32,
) -> Lanes {
    let mut least = [1.0; LANES];
    for &reading in readings {
        let mut values = [0.0; LANES];
        for (lane, value) in values[..count].iter_mut().enumerate() {
            *value = read(lane, reading.input);
        }
        if reading.curve == Curve::Linear {
            each(&mut least, &values, |least, value| lesser(unit(reading.along(value)), least));
        } else {
            each(&mut least, &values, |least, value| lesser(reading.at(value), least));
        }
    }
    least
}

#[inline(always)]
fn each(lanes: &mut Lanes, others: &Lanes, combine: impl Fn(f32, f32) -> f32) {
    lanes.iter_mut().zip(others).for_each(|(lane, &other)| *lane = combine(*lane, other));
}
