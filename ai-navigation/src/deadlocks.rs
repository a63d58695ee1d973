//! Resolving deadlocks between agents that meet inside a narrow passage despite the reservations.
//!
//! One agent wins, and those in its way back out along the winner's own route. Pushing alone would
//! wedge them at the first bend.

use ai_steering::crowd;
use ai_steering::vector::unit;

use crate::geometry::{distance, flat};
use crate::ground::Start;
use crate::guide::Situation;
use crate::passages::{BACKING_OUT, BOOST_DISTANCE, HAS_TURN, WINNER};
use crate::step::Split;
use crate::walker::{Motion, Walker};
use crate::{Navigation, Point, Target};

/// An agent is jammed after this time without progress, in radii of walking.
const JAMMED_AFTER: f32 = 14.0;
/// The most samples of its route that a winner clears.
pub(crate) const MAX_CLEARED: usize = 64;
/// Agents that are more than this many samples apart are not in one queue.
const QUEUE_GAP: usize = 3;
/// The cosine of the widest angle at which an agent counts as going the winner's way. One that comes
/// the other way round a bend is at about a right angle.
const SAME_DIRECTION: f32 = 0.7;
/// Agents are close within this multiple of the distance at which they touch.
const CLOSE: f32 = 1.5;

/// An agent that stands on a winner's route, and must back out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocker {
    /// The sample of the winner's route that it is nearest to.
    sample: usize,
    /// How far it is past that sample, which orders two agents at one bend.
    beyond: f32,
    slot: usize,
}

/// The slots of the agent that goes on, and of the one that it faces, if any.
struct Verdict {
    winner: usize,
    loser: Option<usize>,
}

impl<const D: usize> Walker<D> {
    /// Whether the agent is held up, and not just waiting for its turn at a passage.
    #[inline]
    pub fn is_jammed(&self, crowd: &crowd::Crowd) -> bool {
        let is_stalled = || crowd.status(self.id.0) == Some(crowd::Status::Stalled);
        self.target.is_some()
            && !self.is_waiting()
            && (self.held_for > JAMMED_AFTER || is_stalled())
    }
}

impl<const D: usize> Navigation<D> {
    pub(crate) fn break_deadlocks(&mut self) {
        self.scratch.jammed.clear();
        for &slot in &self.scratch.active {
            let walker = self.state.walkers[slot as usize].as_ref();
            if walker.is_some_and(|walker| walker.is_jammed(&self.crowd)) {
                self.scratch.jammed.push(slot);
            }
        }
        for index in 0..self.scratch.jammed.len() {
            let Some(verdict) = self.pick_winner(self.scratch.jammed[index] as usize) else {
                continue;
            };
            if let Some(loser) = verdict.loser {
                self.boost_for(loser, HAS_TURN, 2.0 * BOOST_DISTANCE);
            }
            self.boost_for(verdict.winner, WINNER, 2.0 * BOOST_DISTANCE);
            self.give_turn(verdict.winner);
        }
        for index in 0..self.scratch.active.len() {
            let slot = self.scratch.active[index] as usize;
            let is_winner = self.state.walkers[slot].as_ref().is_some_and(|it| it.boost == WINNER);
            if is_winner && self.list_blockers(slot).is_some() {
                self.back_out(slot);
            }
        }
    }

    /// Sets an agent's right of way for as long as walking this many radii takes.
    fn boost_for(&mut self, slot: usize, boost: u8, radii: f32) {
        self.set_boost(slot, boost);
        if let Some(walker) = &mut self.state.walkers[slot] {
            walker.boost_for = radii;
        }
    }

    /// Wakes a winner that gave up, and gives its direction the turn, so that no two winners oppose
    /// each other.
    fn give_turn(&mut self, slot: usize) -> Option<()> {
        let walker = self.state.walkers[slot].as_mut()?;
        if self.crowd.status(walker.id.0) == Some(crowd::Status::GaveUp) {
            _ = self.crowd.halt(walker.id.0);
            walker.until_look = 0.0;
        }
        let claim = walker.claim?;
        let passage = &mut self.state.passages[claim.passage as usize];
        if passage.is_reverse != claim.is_reverse {
            passage.is_reverse = claim.is_reverse;
            passage.contested_for = 0.0;
        }
        Some(())
    }

    #[inline]
    fn agent_at(&self, slot: usize) -> Option<(&Walker<D>, &crowd::Agent)> {
        let walker = self.state.walkers[slot].as_ref()?;
        Some((walker, self.crowd.get(walker.id.0)?))
    }

    /// Decides between a jammed agent inside a passage and another that stands face to face with it.
    /// An agent at the head of its queue wins alone, since what blocks it is at rest.
    fn pick_winner(&self, slot: usize) -> Option<Verdict> {
        let (walker, me) = self.agent_at(slot)?;
        let gave_up = self.crowd.status(walker.id.0) == Some(crowd::Status::GaveUp);
        let claim = walker.claim.filter(|claim| claim.has_entered || gave_up)?;
        if self.state.passages[claim.passage as usize].is_against(claim) {
            return None;
        }
        let position = self.position(walker.id)?;
        let mut is_at_head = true;
        for other in self.scratch.jammed.iter().map(|&other| other as usize) {
            let (opponent, them) = self.agent_at(other)?;
            let offset = them.position - me.position;
            let gap = distance(position, self.position(opponent.id)?);
            let is_ahead = gap < CLOSE * (me.radius + them.radius)
                && offset.dot(&(me.goal - me.position)) > 0.0;
            if is_ahead && offset.dot(&(them.goal - them.position)) < 0.0 {
                // A chaser yields to the agent that it chases.
                let is_chased = opponent.target == Some(Target::Agent(walker.id));
                let is_chasing = walker.target == Some(Target::Agent(opponent.id));
                return Some(if (opponent.boost > walker.boost || is_chasing) && !is_chased {
                    Verdict { winner: other, loser: Some(slot) }
                } else {
                    Verdict { winner: slot, loser: Some(other) }
                });
            }
            is_at_head &= !is_ahead;
        }
        let wins_alone = is_at_head && walker.held_for > JAMMED_AFTER;
        wins_alone.then_some(Verdict { winner: slot, loser: None })
    }

    /// Lists the unbroken queue of agents that stand on a winner's route, nearest first.
    fn list_blockers(&mut self, slot: usize) -> Option<()> {
        let Split { guide, walkers, scratch, .. } = self.split();
        let winner = walkers[slot].as_ref()?;
        let claim = winner.claim.filter(|claim| claim.is_admitted)?;
        let follower = winner.trip?.follower;
        let Situation { body: me, position, ground } = guide.situation(winner)?;
        let avoids = guide.crowd.settings(winner.id.0)?.avoids;
        let range = MAX_CLEARED as f32 * ground.spacing();
        let samples = &mut scratch.samples;
        samples.clear();
        let route = ground.samples(follower, &winner.route.path, position, Start::Agent);
        samples.extend(route.take(MAX_CLEARED));

        let blockers = &mut scratch.blockers;
        blockers.clear();
        for (other, walker) in walkers.iter().enumerate() {
            let Some(walker) = walker else { continue };
            // Seen from inside, one corridor can count as two passages. The earlier one then wins.
            let yields = walker.boost < WINNER
                || walker.claim.is_none_or(|theirs| theirs.passage > claim.passage);
            if !yields || walker.priority > winner.priority || walker.is_crossing() {
                continue;
            }
            let Situation { body, position: theirs, .. } = guide.situation(walker)?;
            if distance(theirs, position) >= range
                || guide.crowd.settings(walker.id.0)?.layers & avoids == 0
            {
                continue;
            }
            let gap = |sample: &usize| distance(samples[*sample], theirs);
            let sample = (0..samples.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            let Some(&next) = samples.get(sample + 1) else { continue };
            let along = flat(next) - flat(samples[sample]);
            let is_ahead = sample > 0 || along.dot(&(body.position - me.position)) > 0.0;
            let goes_along = match walker.motion {
                Motion::Toward(aim) | Motion::Finish(aim) => {
                    unit(along).dot(&unit(flat(aim) - body.position)) > SAME_DIRECTION
                }
                _ => false,
            };
            if gap(&sample) < me.radius + body.radius && is_ahead && !goes_along {
                let tangent = flat(next) - flat(samples[sample.saturating_sub(1)]);
                let beyond = tangent.dot(&(body.position - flat(samples[sample])));
                blockers.push(Blocker { sample, beyond, slot: other });
            }
        }
        blockers.sort_unstable_by(|a, b| {
            a.sample.cmp(&b.sample).then(a.beyond.total_cmp(&b.beyond)).then(a.slot.cmp(&b.slot))
        });
        let mut reach = QUEUE_GAP;
        let mut count = 0;
        while let Some(blocker) = blockers.get(count).filter(|it| it.sample <= reach) {
            reach = blocker.sample + QUEUE_GAP;
            count += 1;
        }
        blockers.truncate(count);
        Some(())
    }

    /// Sends the listed blockers along the winner's route, the furthest first.
    fn back_out(&mut self, winner: usize) -> Option<()> {
        let mut ahead: Option<crowd::Agent> = None;
        for index in (0..self.scratch.blockers.len()).rev() {
            let Blocker { sample, slot, .. } = self.scratch.blockers[index];
            let (walker, &body) = self.agent_at(slot)?;
            let position = self.position(walker.id)?;
            let ground = self.ground_of(walker.id)?;
            let samples = &self.scratch.samples;
            let mut onward = samples[sample + 1..].iter().take(2);
            let seen = onward.rfind(|&&aim| ground.is_in_sight(position, aim));
            let step_back = ahead.and_then(|ahead| step_back_from(&ahead, &body));
            let aim = step_back.unwrap_or(flat(*seen.unwrap_or(&samples[sample])));
            self.divert(slot, aim);
            // This right of way lasts for one step.
            self.boost_for(slot, BACKING_OUT, 0.0);
            ahead = Some(crowd::Agent { goal: aim, ..body });
        }
        let aim = step_back_from(&ahead?, self.agent_at(winner)?.1)?;
        self.divert(winner, aim)
    }

    /// Sends an agent to a point for one step, after which it looks ahead again.
    fn divert(&mut self, slot: usize, aim: Point) -> Option<()> {
        let walker = self.state.walkers[slot].as_mut()?;
        let speed = self.crowd.get(walker.id.0)?.speed;
        walker.until_look = 0.0;
        match walker.target {
            Some(_) => self.crowd.head_for(walker.id.0, aim, speed).ok(),
            None => self.crowd.set_goal(walker.id.0, aim).ok(),
        }
    }
}

/// Where `body` steps back to, if it is close to `ahead` and on the side to which that one is going. An
/// agent in the outer corner of a bend can leave only if the whole queue behind it steps back.
fn step_back_from(ahead: &crowd::Agent, body: &crowd::Agent) -> Option<Point> {
    let offset = body.position - ahead.position;
    let is_close = offset.norm() < CLOSE * (ahead.radius + body.radius);
    (is_close && offset.dot(&(ahead.goal - ahead.position)) > 0.0).then(|| body.position + offset)
}
