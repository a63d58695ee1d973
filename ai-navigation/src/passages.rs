//! Reservations for passages that are one agent wide.
//!
//! Local avoidance cannot sort out two crowds that meet in a doorway. So an agent that sees a narrow
//! passage ahead on its route *claims* it. The passage admits one direction at a time, as traffic
//! lights do, and the other agents wait clear of its mouth. Passages are found while agents walk, so
//! the map needs no annotation and may change.

use ai_steering::vector::{perpendicular, unit};

use crate::geometry::{distance, flat, shifted};
use crate::ground::Ground;
use crate::walker::{Motion, Walker};
use crate::{Avoidance, Navigation, Point, Vector};

/// How many samples ahead an agent claims a passage.
const CLAIM_AHEAD: usize = 8;
/// The most samples for which a passage is traced.
const MAX_LENGTH: usize = 128;
/// A passage continues past this many samples that are not narrow, as at a bend.
const BEND: usize = 2;
/// Two mouths within this many samples of each other are the same.
const SAME_MOUTH: f32 = 1.5;
/// While others wait, a direction keeps a passage for this time, in radii of walking, plus the time
/// that walking the passage twice takes.
const TURN: f32 = 100.0;
/// When a turn ends, the agents within this many radii of the mouth still enter.
const COMMITTED: f32 = 2.5;
/// A waiting agent keeps this many radii from the line along which others come out.
const LANE: f32 = 4.0;
/// If it cannot, it backs off to this many radii from the mouth.
const STAND_OFF: f32 = 6.0;
/// An agent keeps its right of way for this many radii after a passage, to get past the queue.
pub(crate) const BOOST_DISTANCE: f32 = 30.0;

/// The right of way of an agent whose direction has the turn at a contested passage.
pub(crate) const HAS_TURN: u8 = 1;
/// The right of way of an agent that is backing out of a deadlock.
pub(crate) const BACKING_OUT: u8 = 2;
/// The right of way of the agent that it makes way for.
pub(crate) const WINNER: u8 = 3;

/// One end of a passage.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Mouth<const D: usize> {
    pub point: Point<D>,
    /// The unit vector out of the passage.
    pub outward: Vector,
}

/// A passage as one agent sees it along its route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PassageAhead<const D: usize> {
    entry: Mouth<D>,
    exit: Mouth<D>,
    /// Whether the agent is in it already, so that `entry` is not its real mouth.
    is_inside: bool,
    spacing: f32,
}

/// An agent's reservation of a passage.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Claim {
    /// The index of the passage.
    pub passage: u32,
    /// Whether the agent enters by the second mouth.
    pub is_reverse: bool,
    pub is_admitted: bool,
    pub has_entered: bool,
}

/// A passage with its traffic. An entry with no claims is free for reuse.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Passage<const D: usize> {
    pub mouths: [Mouth<D>; 2],
    /// The direction that has the turn.
    pub is_reverse: bool,
    /// How long the other direction has waited for this turn to end, in radii of walking.
    pub contested_for: f32,
    /// By mouth: the number of claims.
    pub claims: [u32; 2],
    /// By mouth: how many of the claims are admitted.
    pub admitted: [u32; 2],
    /// The speed of the first agent that claimed it, in radii a second.
    pub pace: f32,
    /// The radius of that agent.
    pub radius: f32,
}

impl<const D: usize> Passage<D> {
    fn turn_length(&self) -> f32 {
        TURN + 2.0 * distance(self.mouths[0].point, self.mouths[1].point) / self.radius
    }

    /// Whether a claim opposes admitted agents that have the turn.
    pub fn is_against(&self, claim: Claim) -> bool {
        claim.is_reverse != self.is_reverse && self.admitted[usize::from(self.is_reverse)] > 0
    }

    /// The mouth by which a claim enters.
    pub fn entry(&self, claim: Claim) -> Mouth<D> {
        self.mouths[usize::from(claim.is_reverse)]
    }

    fn admits(&self, is_reverse: bool) -> bool {
        is_reverse == self.is_reverse && self.contested_for < self.turn_length()
    }

    /// Gives the turn to the other direction if it is waiting and this turn is over.
    fn update_turn(&mut self, dt: f32) {
        let own = usize::from(self.is_reverse);
        let is_contested = self.claims[1 - own] > 0;
        self.contested_for = if is_contested { self.contested_for + dt * self.pace } else { 0.0 };
        let has_emptied = self.admitted[own] == 0 && !self.admits(self.is_reverse);
        // The timeout ends a turn in which an agent never gets through.
        let has_timed_out = self.contested_for > 2.0 * self.turn_length();
        if is_contested && (has_emptied || self.claims[own] == 0 || has_timed_out) {
            self.is_reverse = !self.is_reverse;
            self.contested_for = 0.0;
        }
    }
}

impl<const D: usize> PassageAhead<D> {
    /// Keeps an agent's claim up to date, and returns a passage ahead that it has not yet claimed.
    /// `samples` gives the points of its route.
    #[inline]
    pub fn find<I: Iterator<Item = Point<D>>>(
        ground: &Ground<'_, D>,
        claim: &mut Option<Claim>,
        samples: impl Fn() -> I,
    ) -> Option<Self> {
        let first_narrow = samples().take(CLAIM_AHEAD).position(|point| ground.is_narrow(point));
        if let Some(held) = claim {
            let has_left = held.has_entered && first_narrow.is_none_or(|first| first > BEND);
            held.has_entered |= first_narrow == Some(0);
            if first_narrow.is_some() && !has_left {
                return None;
            }
            *claim = None;
        }
        let first_narrow = first_narrow?;
        let is_inside = first_narrow == 0;
        let mut onward = samples().skip(first_narrow.saturating_sub(1));
        let before = onward.next()?;
        let entry = if is_inside { before } else { onward.next()? };

        // `exit` is the last narrow sample, and `after` the one that follows it.
        let mut exit = entry;
        let mut after = entry;
        let mut wide_samples = 0;
        for point in onward.take(MAX_LENGTH) {
            if ground.is_narrow(point) {
                exit = point;
                after = point;
                wide_samples = 0;
                continue;
            }
            if wide_samples == 0 {
                after = point;
            }
            wide_samples += 1;
            if wide_samples > BEND {
                break;
            }
        }
        let outward = unit(flat(after) - flat(exit));
        let inward = if is_inside { outward } else { unit(flat(entry) - flat(before)) };
        Some(Self {
            entry: Mouth { point: entry, outward: -inward },
            exit: Mouth { point: exit, outward },
            is_inside,
            spacing: ground.spacing(),
        })
    }

    /// Whether this is a known passage in reverse, or `None` if it is another passage.
    fn is_reverse_of(&self, passage: &Passage<D>) -> Option<bool> {
        let is_same = |seen: &Mouth<D>, known: &Mouth<D>| {
            distance(seen.point, known.point) <= SAME_MOUTH * self.spacing
                && seen.outward.dot(&known.outward) > 0.0
        };
        let leads = |from: &Mouth<D>, to: &Mouth<D>| {
            is_same(&self.exit, to) || !self.is_inside && is_same(&self.entry, from)
        };
        let [first, second] = &passage.mouths;
        if leads(first, second) { Some(false) } else { leads(second, first).then_some(true) }
    }
}

impl<const D: usize> Navigation<D> {
    pub(crate) fn claim_passage(&mut self, slot: usize, ahead: PassageAhead<D>) {
        let passages = &mut self.state.passages;
        let Some(walker) = &mut self.state.walkers[slot] else { return };
        let Some(body) = self.crowd.get(walker.id.0) else { return };
        let mut in_use = passages.iter().enumerate().filter(|(_, it)| it.claims != [0, 0]);
        let known = in_use.find_map(|(index, it)| Some((index, ahead.is_reverse_of(it)?)));
        let (index, is_reverse) = known.unwrap_or_else(|| {
            let passage = Passage {
                mouths: [ahead.entry, ahead.exit],
                is_reverse: false,
                contested_for: 0.0,
                claims: [0; 2],
                admitted: [0; 2],
                pace: body.speed / body.radius,
                radius: body.radius,
            };
            let unused = passages.iter().position(|it| it.claims == [0, 0]);
            match unused {
                Some(index) => passages[index] = passage,
                None => passages.push(passage),
            }
            (unused.unwrap_or(passages.len() - 1), false)
        });
        let passage = &mut passages[index];
        passage.claims[usize::from(is_reverse)] += 1;
        walker.claim = Some(Claim {
            passage: index as u32,
            is_reverse,
            is_admitted: ahead.is_inside || passage.admits(is_reverse),
            has_entered: ahead.is_inside,
        });
    }

    /// The order for an agent that waits for its turn: step out of the lane, and then halt.
    #[inline]
    pub(crate) fn waiting_motion(&self, walker: &Walker<D>) -> Option<Motion<D>> {
        let claim = walker.claim.filter(|claim| !claim.is_admitted)?;
        let mouth = self.state.passages[claim.passage as usize].entry(claim);
        let radius = self.crowd.get(walker.id.0)?.radius;
        let position = self.position(walker.id)?;
        let offset = flat(position) - flat(mouth.point);
        let across = perpendicular(mouth.outward);
        let out = offset.dot(&mouth.outward);
        let aside = offset.dot(&across);
        let lane = LANE * radius;
        if aside.abs() >= lane {
            return Some(Motion::Halt);
        }

        // Aiming a quarter beyond each limit makes sure that the agent gets past it.
        let stand_off = STAND_OFF * radius;
        let sideways = |side: f32| across * (side * 1.25 * lane - aside);
        let nearer = if aside < 0.0 { -1.0 } else { 1.0 };
        let back = mouth.outward * (1.25 * stand_off - out);
        let steps = [sideways(nearer), sideways(-nearer), sideways(nearer) + back, back];
        let tries = if out < stand_off { 4 } else { 2 };
        let ground = self.ground_of(walker.id)?;
        let mut aims = steps[..tries].iter().map(|&step| shifted(position, step));
        Some(aims.find(|&aim| ground.is_direct(position, aim)).map_or(Motion::Halt, Motion::Toward))
    }

    /// Changes the turns at the passages, admits agents, and sets their right of way.
    pub(crate) fn take_turns(&mut self, dt: f32) {
        let state = &mut self.state;
        for passage in &mut state.passages {
            passage.claims = [0; 2];
            passage.admitted = [0; 2];
        }
        let mut is_anyone_involved = false;
        for walker in self.scratch.active.iter().flat_map(|&slot| &state.walkers[slot as usize]) {
            if let Some(claim) = walker.claim {
                let passage = &mut state.passages[claim.passage as usize];
                passage.claims[usize::from(claim.is_reverse)] += 1;
                passage.admitted[usize::from(claim.is_reverse)] += u32::from(claim.is_admitted);
            }
            is_anyone_involved |= walker.claim.is_some() || walker.boost > 0;
        }
        if !is_anyone_involved {
            return;
        }
        for passage in &mut state.passages {
            passage.update_turn(dt);
        }
        for index in 0..self.scratch.active.len() {
            self.admit(self.scratch.active[index] as usize, dt);
        }
        self.break_deadlocks();
    }

    /// Updates whether an agent may enter its passage, and its right of way.
    fn admit(&mut self, slot: usize, dt: f32) -> Option<()> {
        let walker = self.state.walkers[slot].as_mut()?;
        if walker.claim.is_none() && walker.boost == 0 {
            return None;
        }
        let body = self.crowd.get(walker.id.0)?;
        walker.boost_for -= dt * body.speed / body.radius;
        let mut boost = if walker.boost_for > 0.0 { walker.boost } else { 0 };
        let mut has_changed = false;
        if let Some(claim) = &mut walker.claim {
            let passage = &self.state.passages[claim.passage as usize];
            let to_mouth = distance(body.position, flat(passage.entry(*claim).point));
            let has_turn = claim.is_reverse == passage.is_reverse;
            let is_committed = has_turn && claim.is_admitted && to_mouth < COMMITTED * body.radius;
            let is_admitted = claim.has_entered || is_committed || passage.admits(claim.is_reverse);
            has_changed = claim.is_admitted != is_admitted;
            claim.is_admitted = is_admitted;

            let is_contested = passage.claims[usize::from(!claim.is_reverse)] > 0;
            if boost < WINNER && has_turn && is_admitted && is_contested {
                boost = HAS_TURN;
                walker.boost_for = BOOST_DISTANCE;
            } else if passage.is_against(*claim) {
                boost = 0;
            } else if boost == WINNER && claim.has_entered {
                walker.boost_for = walker.boost_for.max(BOOST_DISTANCE);
            } else if boost < WINNER && !(has_turn && is_admitted) {
                boost = 0;
            }
        }
        self.set_boost(slot, boost);
        if has_changed {
            self.command(slot);
        }
        Some(())
    }

    pub(crate) fn set_boost(&mut self, slot: usize, boost: u8) {
        if let Some(walker) = &mut self.state.walkers[slot]
            && walker.boost != boost
            && let Some(&settings) = self.crowd.settings(walker.id.0)
        {
            walker.boost = boost;
            let settings = Avoidance { priority: walker.crowd_priority(), ..settings };
            _ = self.crowd.set_settings(walker.id.0, settings);
        }
    }
}
