//! The fast path for many agents: each step of a tick runs on a block of agents at a time, in loops
//! that the compiler turns into SIMD instructions.

use super::run::{approach, greater, lesser};
use super::{Agent, MAX_STATES, Machine, State};
use crate::reading::unit;
use crate::{Curve, Name, Numbered, Reading, time};

/// The number of agents in a block.
const LANES: usize = 32;

/// A block costs the same however few of its lanes are used, so fewer agents than this are ticked
/// one at a time.
const MIN_BLOCK: usize = 8;

/// A number for each agent in a block.
type Lanes = [f32; LANES];

impl<S: Numbered, I: Name> Machine<S, I> {
    /// Ticks many agents using SIMD, without hooks. The result is bit for bit that of
    /// [`tick`](Self::tick). `read` receives an agent's index in `agents`, and an input.
    ///
    /// Afterwards, act on [`Agent::active`], [`Agent::strongest`] or [`Agent::blend`].
    ///
    /// ```
    /// use ai_fsm::Reading;
    /// use ai_fsm::fuzzy::{Machine, Settings, State};
    ///
    /// ai_fsm::names! { enum Mood { Afraid } enum Input { Threat } }
    /// let afraid = State::new(Mood::Afraid, []).reading(Reading::of(Input::Threat));
    /// let machine = Machine::new([afraid], Settings::default())?;
    /// let mut herd = vec![machine.start(&mut |_| 0.0); 100];
    /// machine.tick_all(&mut herd, 0.1, |index, Input::Threat| index as f32 / 100.0);
    /// assert_eq!(herd[50].degree(Mood::Afraid), 0.5);
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    #[doc(alias = "SIMD", alias = "batch")]
    pub fn tick_all(
        &self,
        agents: &mut [Agent<S>],
        dt: f32,
        mut read: impl FnMut(usize, I) -> f32,
    ) {
        let remainder = agents.len() % LANES;
        let in_blocks = agents.len() - if remainder < MIN_BLOCK { remainder } else { 0 };
        if in_blocks > 0 {
            self.tick_blocks(&mut agents[..in_blocks], time::step(dt), &mut read);
        }
        for (index, agent) in agents.iter_mut().enumerate().skip(in_blocks) {
            self.tick(agent, dt, &mut |input| read(index, input));
        }
    }

    fn tick_blocks(
        &self,
        agents: &mut [Agent<S>],
        dt: f32,
        read: &mut impl FnMut(usize, I) -> f32,
    ) {
        // Each has a row for each state, and a column for each agent of the block.
        let degrees = &mut [[0.0; LANES]; MAX_STATES][..S::ALL.len()];
        let targets = &mut [[0.0; LANES]; MAX_STATES][..S::ALL.len()];
        let shares = &mut [[0.0; LANES]; MAX_STATES][..S::ALL.len()];
        for (block, agents) in agents.chunks_mut(LANES).enumerate() {
            if !self.undeclared.is_empty() {
                for agent in agents.iter_mut() {
                    self.absorb_undeclared(agent);
                }
            }
            // `take` tells the compiler that `lane` is in bounds.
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
            for (index, row) in degrees.iter_mut().enumerate() {
                let rise = self.rise.as_ref()[index] * dt;
                let fall = self.fall.as_ref()[index] * dt;
                update_lanes(row, &targets[index], |degree, target| {
                    approach(degree, target, rise, fall)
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
            for (minimum, &value) in minimum.iter_mut().zip(&values[..count]) {
                *minimum = lesser(reading.at(value), *minimum);
            }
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
