//! The fast path for many agents: each step of a tick runs on a block of agents at a time, in loops
//! that the compiler turns into SIMD instructions.

use super::run::{approach, greater, lesser};
use super::{Agent, MAX_STATES, Machine, State};
use crate::reading::unit;
use crate::{Curve, Name, Numbered, Reading, time};

/// The number of agents in a block.
const LANES: usize = 32;

/// A number for each agent in a block.
type Lanes = [f32; LANES];

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Ticks many agents, with no hooks. Each ends exactly as [`tick`](Self::tick) would leave it,
    /// in a fraction of the time. `read` is given an agent's position in `agents`, and an input.
    ///
    /// Act on them afterwards through [`Agent::active`], [`Agent::strongest`] or [`Agent::blend`].
    #[doc(alias = "SIMD", alias = "batch")]
    pub fn tick_all(
        &self,
        agents: &mut [Agent<S>],
        dt: f32,
        mut read: impl FnMut(usize, I) -> f32,
    ) {
        let dt = time::step(dt);
        let [mut degrees, mut targets, mut shares] = [[[0.0; LANES]; MAX_STATES]; 3];
        let [degrees, targets, shares] =
            [&mut degrees, &mut targets, &mut shares].map(|rows| &mut rows[..S::ALL.len()]);
        for (block, agents) in agents.chunks_mut(LANES).enumerate() {
            if !self.undeclared.is_empty() {
                for agent in agents.iter_mut() {
                    self.absorb_undeclared(agent);
                }
            }
            for (lane, agent) in agents.iter().enumerate().take(LANES) {
                for (row, &degree) in degrees.iter_mut().zip(agent.degrees.as_ref()) {
                    row[lane] = degree;
                }
            }
            let count = agents.len();
            let mut minimum = |readings: &[Reading<I>]| {
                minimum(readings, count, &mut |lane, input| read(block * LANES + lane, input))
            };
            targets.fill([0.0; LANES]);
            for state in &self.states {
                let mut own = degrees[state.name.index()];
                if !state.degree.is_empty() {
                    update_lanes(&mut own, &minimum(&state.degree), |_, minimum| {
                        state.weight * minimum
                    });
                }
                if !state.transitions.is_empty() {
                    flow(state, &mut own, shares, targets, dt, &mut minimum);
                }
                update_lanes(&mut targets[state.name.index()], &own, |sum, own| sum + own);
            }
            for (at, row) in degrees.iter_mut().enumerate() {
                let rise = self.rise.as_ref()[at] * dt;
                let fall = self.fall.as_ref()[at] * dt;
                update_lanes(row, &targets[at], |degree, targets| {
                    approach(degree, targets, rise, fall)
                });
            }
            for (lane, agent) in agents.iter_mut().enumerate().take(LANES) {
                for (degree, row) in agent.degrees.as_mut().iter_mut().zip(&*degrees) {
                    *degree = row[lane];
                }
            }
            for agent in agents {
                self.select(agent);
            }
        }
    }
}

/// Moves a state's degree along its transitions into `targets`, and leaves the rest in `own`.
/// `shares` is all zeros before and after.
#[inline(always)]
fn flow<S: Name, I: Name>(
    state: &State<S, I>,
    own: &mut Lanes,
    shares: &mut [Lanes],
    targets: &mut [Lanes],
    dt: f32,
    minimum: &mut impl FnMut(&[Reading<I>]) -> Lanes,
) {
    let mut total = [0.0; LANES];
    for transition in &state.transitions {
        let max_share = transition.max_share(dt);
        let condition = minimum(&transition.when);
        update_lanes(&mut shares[transition.to.index()], &condition, |sum, condition| {
            sum + max_share * condition
        });
        update_lanes(&mut total, &condition, |sum, condition| sum + max_share * condition);
    }
    let mut scale = *own;
    update_lanes(&mut scale, &total, |own, total| own / greater(total, 1.0));
    for transition in &state.transitions {
        let mut moved = std::mem::replace(&mut shares[transition.to.index()], [0.0; LANES]);
        update_lanes(&mut moved, &scale, |share, scale| scale * share);
        update_lanes(&mut targets[transition.to.index()], &moved, |sum, moved| sum + moved);
    }
    update_lanes(own, &total, |own, total| own * (1.0 - lesser(total, 1.0)));
}

/// The minimum of some readings, for the first `count` agents of a block.
#[inline(always)]
fn minimum<I: Name>(
    readings: &[Reading<I>],
    count: usize,
    read: &mut impl FnMut(usize, I) -> f32,
) -> Lanes {
    let mut minimum = [1.0; LANES];
    for &reading in readings {
        let mut values = [0.0; LANES];
        for (lane, value) in values[..count].iter_mut().enumerate() {
            *value = read(lane, reading.input);
        }
        if reading.curve == Curve::Linear {
            update_lanes(&mut minimum, &values, |minimum, value| {
                lesser(unit(reading.normalise(value)), minimum)
            });
        } else {
            update_lanes(&mut minimum, &values, |minimum, value| {
                lesser(reading.at(value), minimum)
            });
        }
    }
    minimum
}

/// Replaces each of `lanes` by its combination with the same lane of `others`.
#[inline(always)]
fn update_lanes(lanes: &mut Lanes, others: &Lanes, combine: impl Fn(f32, f32) -> f32) {
    for (lane, &other) in lanes.iter_mut().zip(others) {
        *lane = combine(*lane, other);
    }
}
