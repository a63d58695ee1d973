//! Taking turns at passages that are one agent wide.
//!
//! An agent that sees such a passage ahead claims it. The passage admits one direction at a time, as
//! traffic lights do, and the others wait clear of its mouth.

use ai_pathing::follow::Ground;
use ai_steering::crowd;
use ai_steering::vector::{perpendicular, unit};

use crate::deadlocks::WINNER;
use crate::map::{AgentGround, distance};
use crate::walker::{Motion, Walker};
use crate::{Avoidance, Navigation, Point, Vector};

/// How many samples ahead an agent claims a passage, and the most that a passage is traced.
const NOTICE: usize = 8;
const MAX_LENGTH: usize = 128;
/// A passage goes on past this many samples that are not narrow, as at a bend.
const BEND: usize = 2;
/// Ends of a passage within this many samples of each other are the same.
const SAME_END: f32 = 1.5;
/// While others wait, a direction keeps a passage for as long as walking this many radii takes, and
/// for twice the passage's own length.
const TURN: f32 = 100.0;
/// When a turn ends, those within this many radii of the mouth still go.
const COMMITTED: f32 = 2.5;
/// Those who wait keep this many radii from the line along which others come out, and from the mouth.
const LANE: f32 = 4.0;
const STAND_OFF: f32 = 6.0;
/// An agent keeps its priority for this many radii after a passage, to get past those who wait.
pub(crate) const AFTERGLOW: f32 = 30.0;

/// One end of a passage.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Mouth {
    pub point: Point,
    /// The unit vector out of the passage.
    pub outward: Vector,
}

/// A passage as an agent sees it along its route.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sighting {
    entry: Mouth,
    exit: Mouth,
    is_inside: bool,
    spacing: f32,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Claim {
    /// The index of the passage.
    pub passage: u32,
    /// Whether it enters by the second mouth.
    pub is_reverse: bool,
    pub is_admitted: bool,
    pub has_entered: bool,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Passage {
    pub mouths: [Mouth; 2],
    /// The direction whose turn it is.
    pub is_reverse: bool,
    /// How long others have waited for this turn to end, in radii of walking.
    pub contested_for: f32,
    /// How many have claimed it from each mouth, and how many of those are admitted.
    pub claims: [u32; 2],
    pub admitted: [u32; 2],
    /// The speed in radii a second and the radius of someone who has claimed it.
    pub pace: f32,
    pub radius: f32,
}

impl Passage {
    fn turn_length(&self) -> f32 {
        TURN + 2.0 * distance(self.mouths[0].point, self.mouths[1].point) / self.radius
    }

    /// Whether a claim opposes agents whose turn it is.
    pub fn is_against(&self, claim: Claim) -> bool {
        claim.is_reverse != self.is_reverse && self.admitted[usize::from(self.is_reverse)] > 0
    }

    fn admits(&self, is_reverse: bool) -> bool {
        is_reverse == self.is_reverse && self.contested_for < self.turn_length()
    }
}

impl Sighting {
    /// Keeps a claim up to date, and reports a passage ahead that is not yet claimed.
    #[inline]
    pub fn along<I: Iterator<Item = Point>>(
        ground: &AgentGround<'_>,
        claim: &mut Option<Claim>,
        samples: impl Fn() -> I,
    ) -> Option<Self> {
        let first = samples().take(NOTICE).position(|point| ground.is_narrow(point));
        if let Some(held) = claim {
            let has_left = held.has_entered && first.is_none_or(|first| first > BEND);
            held.has_entered |= first == Some(0);
            if first.is_some() && !has_left {
                return None;
            }
            *claim = None;
        }
        let first = first?;
        let mut onward = samples().skip(first.saturating_sub(1));
        let before = onward.next()?;
        let entry = if first == 0 { before } else { onward.next()? };
        let mut exit = entry;
        let mut after = entry;
        let mut wide = 0;
        for point in onward.take(MAX_LENGTH) {
            if ground.is_narrow(point) {
                [exit, after] = [point; 2];
                wide = 0;
                continue;
            }
            after = if wide == 0 { point } else { after };
            wide += 1;
            if wide > BEND {
                break;
            }
        }
        let outward = unit(after - exit);
        let inward = if first == 0 { outward } else { unit(entry - before) };
        Some(Self {
            entry: Mouth { point: entry, outward: -inward },
            exit: Mouth { point: exit, outward },
            is_inside: first == 0,
            spacing: ground.spacing(),
        })
    }

    /// Whether it goes through a passage in reverse, if it goes through it at all.
    fn direction_through(&self, passage: &Passage) -> Option<bool> {
        let is_same = |seen: &Mouth, known: &Mouth| {
            distance(seen.point, known.point) <= SAME_END * self.spacing
                && seen.outward.dot(&known.outward) > 0.0
        };
        let [first, second] = &passage.mouths;
        let is_forward =
            is_same(&self.exit, second) || !self.is_inside && is_same(&self.entry, first);
        let is_reverse =
            is_same(&self.exit, first) || !self.is_inside && is_same(&self.entry, second);
        (is_forward || is_reverse).then_some(!is_forward)
    }
}

impl Navigation {
    pub(crate) fn claim_passage(&mut self, slot: usize, sighting: Sighting) {
        let state = &mut self.state;
        let Some(walker) = &mut state.walkers[slot] else { return };
        let Some(body) = self.crowd.get(walker.id.0) else { return };
        let in_use = state.passages.iter().enumerate().filter(|(_, it)| it.claims != [0, 0]);
        let known =
            { in_use }.find_map(|(index, it)| Some((index, sighting.direction_through(it)?)));
        let (index, is_reverse) = known.unwrap_or_else(|| {
            let passage = Passage {
                mouths: [sighting.entry, sighting.exit],
                is_reverse: false,
                contested_for: 0.0,
                claims: [0; 2],
                admitted: [0; 2],
                pace: body.speed / body.radius,
                radius: body.radius,
            };
            let unused = state.passages.iter().position(|it| it.claims == [0, 0]);
            let index = unused.unwrap_or(state.passages.len());
            state.passages.resize(state.passages.len().max(index + 1), passage);
            state.passages[index] = passage;
            (index, false)
        });
        let passage = &mut state.passages[index];
        passage.claims[usize::from(is_reverse)] += 1;
        walker.claim = Some(Claim {
            passage: index as u32,
            is_reverse,
            is_admitted: sighting.is_inside || passage.admits(is_reverse),
            has_entered: sighting.is_inside,
        });
    }

    /// Where an agent goes while it waits for its turn, if it does.
    pub(crate) fn waiting_motion(&self, walker: &Walker, body: &crowd::Agent) -> Option<Motion> {
        let claim = walker.claim.filter(|claim| !claim.is_admitted)?;
        let passage = &self.state.passages[claim.passage as usize];
        let mouth = passage.mouths[usize::from(claim.is_reverse)];
        let offset = body.position - mouth.point;
        let right = perpendicular(mouth.outward);
        let out = offset.dot(&mouth.outward);
        let aside = offset.dot(&right);
        let lane = LANE * body.radius;
        let stand_off = STAND_OFF * body.radius;
        let ground = self.map.ground(walker.layer, body.radius);
        let sideways = |side: f32| right * (side * 1.25 * lane - aside);
        let nearer = if aside < 0.0 { -1.0 } else { 1.0 };
        let back = mouth.outward * (1.25 * stand_off - out);
        let steps = [sideways(nearer), sideways(-nearer), sideways(nearer) + back, back];
        let tries = if out < stand_off { 4 } else { 2 };
        let mut aims = steps.into_iter().take(tries).map(|step| body.position + step);
        let aim =
            (aside.abs() < lane).then(|| aims.find(|&aim| ground.is_direct(body.position, aim)));
        Some(aim.flatten().map_or(Motion::Halt, Motion::Toward))
    }

    /// Changes the turns at the passages, admits agents, and sets their priorities.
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
            let own = usize::from(passage.is_reverse);
            let is_contested = passage.claims[1 - own] > 0;
            passage.contested_for =
                if is_contested { passage.contested_for + dt * passage.pace } else { 0.0 };
            // The second test ends a turn in which someone never gets through.
            let is_over = passage.admitted[own] == 0 && !passage.admits(passage.is_reverse)
                || passage.claims[own] == 0
                || passage.contested_for > 2.0 * passage.turn_length();
            if is_contested && is_over {
                passage.is_reverse = !passage.is_reverse;
                passage.contested_for = 0.0;
            }
        }
        for number in 0..self.scratch.active.len() {
            self.admit(self.scratch.active[number] as usize, dt);
        }
        self.break_deadlocks();
    }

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
            let mouth = passage.mouths[usize::from(claim.is_reverse)].point;
            let has_turn = claim.is_reverse == passage.is_reverse;
            let is_committed = has_turn
                && claim.is_admitted
                && distance(body.position, mouth) < COMMITTED * body.radius;
            let is_admitted = claim.has_entered || is_committed || passage.admits(claim.is_reverse);
            has_changed = std::mem::replace(&mut claim.is_admitted, is_admitted) != is_admitted;
            let is_contested = passage.claims[usize::from(!claim.is_reverse)] > 0;
            if boost < WINNER && has_turn && is_admitted && is_contested {
                boost = 1;
                walker.boost_for = AFTERGLOW;
            } else if passage.is_against(*claim) {
                boost = 0;
            } else if boost == WINNER && claim.has_entered {
                walker.boost_for = walker.boost_for.max(AFTERGLOW);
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
            && std::mem::replace(&mut walker.boost, boost) != boost
            && let Some(&settings) = self.crowd.settings(walker.id.0)
        {
            let settings = Avoidance { priority: walker.crowd_priority(), ..settings };
            _ = self.crowd.set_settings(walker.id.0, settings);
        }
    }
}
