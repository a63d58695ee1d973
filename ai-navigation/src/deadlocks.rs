//! Agents that meet inside a narrow passage all the same.
//!
//! One of them wins, and whoever is in its way backs out along the winner's own route. Pushing alone
//! would wedge them at the first bend.

use ai_pathing::follow::Ground;
use ai_steering::crowd;
use ai_steering::vector::unit;

use crate::map::distance;
use crate::passages::AFTERGLOW;
use crate::walker::{Motion, Walker};
use crate::{Navigation, Point};

/// Agents that have been held up for this many radii of walking are jammed.
const JAMMED: f32 = 14.0;
/// The boosts of an agent that is backing out, and of the winner that it makes way for.
const BACKING_OUT: u8 = 2;
pub(crate) const WINNER: u8 = 3;
/// How many samples of its route a winner clears at the most, and past the last agent on it.
pub(crate) const MAX_CLEARED: usize = 64;
const CLEARED_AHEAD: usize = 3;
/// The cosine of the widest angle at which an agent goes the winner's way. One that comes the other way
/// round a bend is at about a right angle.
const ALONG: f32 = 0.7;
/// Agents within this multiple of the distance at which they touch are close.
const CLOSE: f32 = 1.5;

/// An agent that must back out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InWay {
    /// The sample of the winner's route that it is nearest to.
    sample: usize,
    /// How far it is past that sample, which orders two agents at one bend.
    beyond: f32,
    slot: usize,
}

impl Walker {
    /// Whether it is held up, and not merely waiting for its turn at a passage.
    #[inline]
    pub fn is_jammed(&self, crowd: &crowd::Crowd) -> bool {
        let is_stalled = || crowd.status(self.id.0) == Some(crowd::Status::Stalled);
        let is_waiting = self.claim.is_some_and(|claim| !claim.is_admitted);
        self.target.is_some() && !is_waiting && (self.held_for > JAMMED || is_stalled())
    }
}

impl Navigation {
    pub(crate) fn break_deadlocks(&mut self) {
        self.scratch.jammed.clear();
        for &slot in &self.scratch.active {
            let walker = self.state.walkers[slot as usize].as_ref();
            if walker.is_some_and(|walker| walker.is_jammed(&self.crowd)) {
                self.scratch.jammed.push(slot);
            }
        }
        for number in 0..self.scratch.jammed.len() {
            let Some((winner, loser)) = self.duel(self.scratch.jammed[number] as usize) else {
                continue;
            };
            if let Some(loser) = loser {
                self.boost_for(loser, 1, 2.0 * AFTERGLOW);
            }
            self.boost_for(winner, WINNER, 2.0 * AFTERGLOW);
            self.give_turn(winner);
        }
        for number in 0..self.scratch.active.len() {
            self.clear_way(self.scratch.active[number] as usize);
        }
    }

    /// Sets a boost for as long as walking this many radii takes.
    fn boost_for(&mut self, slot: usize, boost: u8, radii: f32) {
        self.set_boost(slot, boost);
        if let Some(walker) = &mut self.state.walkers[slot] {
            walker.boost_for = radii;
        }
    }

    /// Wakes a winner that gave up, and lets its direction through, so that no two winners oppose
    /// each other.
    fn give_turn(&mut self, slot: usize) -> Option<()> {
        let walker = self.state.walkers[slot].as_mut()?;
        if self.crowd.status(walker.id.0) == Some(crowd::Status::GaveUp) {
            _ = self.crowd.halt(walker.id.0);
            walker.until_look = 0.0;
        }
        let claim = walker.claim?;
        let passage = &mut self.state.passages[claim.passage as usize];
        if std::mem::replace(&mut passage.is_reverse, claim.is_reverse) != claim.is_reverse {
            passage.contested_for = 0.0;
        }
        Some(())
    }

    fn agent_at(&self, slot: usize) -> Option<(&Walker, &crowd::Agent)> {
        let walker = self.state.walkers[slot].as_ref()?;
        Some((walker, self.crowd.get(walker.id.0)?))
    }

    /// The winner and the loser, if an agent inside a passage stands face to face with another that is
    /// jammed. One that is at the head of its queue wins alone against an agent at rest.
    fn duel(&self, slot: usize) -> Option<(usize, Option<usize>)> {
        let (walker, me) = self.agent_at(slot)?;
        let gave_up = self.crowd.status(walker.id.0) == Some(crowd::Status::GaveUp);
        let claim = walker.claim.filter(|claim| claim.has_entered || gave_up)?;
        if self.state.passages[claim.passage as usize].is_against(claim) {
            return None;
        }
        let mut is_at_head = true;
        for other in self.scratch.jammed.iter().map(|&other| other as usize) {
            let (opponent, them) = self.agent_at(other)?;
            let offset = them.position - me.position;
            let is_ahead = distance(me.position, them.position) < CLOSE * (me.radius + them.radius)
                && offset.dot(&(me.goal - me.position)) > 0.0;
            if is_ahead && offset.dot(&(them.goal - them.position)) < 0.0 {
                let is_chased = opponent.target == Some(walker.id.into());
                let loses =
                    opponent.boost > walker.boost || walker.target == Some(opponent.id.into());
                return Some(if loses && !is_chased {
                    (other, Some(slot))
                } else {
                    (slot, Some(other))
                });
            }
            is_at_head &= !is_ahead;
        }
        (is_at_head && walker.held_for > JAMMED).then_some((slot, None))
    }

    /// If an agent has won a duel, sends those who stand in its way further along its route.
    fn clear_way(&mut self, slot: usize) -> Option<()> {
        let winner = self.state.walkers[slot].as_ref().filter(|it| it.boost == WINNER)?;
        let (claim, trip) = winner.claim.zip(winner.trip)?;
        let me = *self.crowd.get(winner.id.0).filter(|_| claim.is_admitted)?;
        let avoids = self.crowd.settings(winner.id.0)?.avoids;
        let priority = winner.priority;
        let spacing = self.map.ground(winner.layer, me.radius).spacing();
        let samples = &mut self.scratch.goals;
        samples.clear();
        samples
            .extend(trip.follower.samples(winner.route.path.as_path(), spacing).take(MAX_CLEARED));

        let in_way = &mut self.scratch.in_way;
        in_way.clear();
        for (other, walker) in self.state.walkers.iter().enumerate() {
            // Seen from inside, one corridor can count as two passages. The earlier one then wins.
            let yields = |it: &&Walker| {
                it.boost < WINNER || it.claim.is_none_or(|theirs| theirs.passage > claim.passage)
            };
            let Some(walker) = walker.as_ref().filter(yields) else { continue };
            let body = self.crowd.get(walker.id.0)?;
            let is_near = distance(body.position, me.position) < MAX_CLEARED as f32 * spacing;
            let shares_layer =
                || self.crowd.settings(walker.id.0).is_some_and(|it| it.layers & avoids != 0);
            if !is_near || walker.priority > priority || walker.is_crossing() || !shares_layer() {
                continue;
            }
            let gap = |sample: &usize| distance(samples[*sample], body.position);
            let sample = (0..samples.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
            let Some(&next) = samples.get(sample + 1) else { continue };
            let way = next - samples[sample];
            let is_ahead = sample > 0 || way.dot(&(body.position - me.position)) > 0.0;
            let goes_along = match walker.motion {
                Motion::Toward(aim) | Motion::Finish(aim) => {
                    unit(way).dot(&unit(aim - body.position)) > ALONG
                }
                _ => false,
            };
            if gap(&sample) < me.radius + body.radius && is_ahead && !goes_along {
                let tangent = next - samples[sample.saturating_sub(1)];
                let beyond = tangent.dot(&(body.position - samples[sample]));
                in_way.push(InWay { sample, beyond, slot: other });
            }
        }
        in_way.sort_unstable_by(|a, b| {
            a.sample.cmp(&b.sample).then(a.beyond.total_cmp(&b.beyond)).then(a.slot.cmp(&b.slot))
        });
        // Only the unbroken file ahead of the winner has to move.
        let mut reach = CLEARED_AHEAD;
        let is_in_file =
            |it: &&InWay| it.sample <= std::mem::replace(&mut reach, it.sample + CLEARED_AHEAD);
        let count = in_way.iter().take_while(is_in_file).count();
        in_way.truncate(count);
        self.back_out(slot)
    }

    /// Moves the file of agents that [`clear_way`](Self::clear_way) has listed, the furthest first.
    fn back_out(&mut self, winner: usize) -> Option<()> {
        let mut ahead = None::<crowd::Agent>;
        for number in (0..self.scratch.in_way.len()).rev() {
            let InWay { sample, slot, .. } = self.scratch.in_way[number];
            let body = *self.agent_at(slot)?.1;
            let samples = &self.scratch.goals;
            let mut onward = samples[sample + 1..].iter().take(2);
            let seen = onward.rfind(|&&aim| self.map.walls.cast(body.position, aim).is_none());
            let step_back = ahead.and_then(|ahead| room_for(&ahead, &body));
            let aim = step_back.unwrap_or(*seen.unwrap_or(&samples[sample]));
            self.divert(slot, aim);
            // It lasts for this step alone.
            self.boost_for(slot, BACKING_OUT, 0.0);
            ahead = Some(crowd::Agent { goal: aim, ..body });
        }
        let aim = room_for(&ahead?, self.agent_at(winner)?.1)?;
        self.divert(winner, aim)
    }

    /// Sends an agent to a point for one step. After that it looks for itself again.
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
/// agent in the outer corner of a bend can leave only if the whole file behind it steps back.
fn room_for(ahead: &crowd::Agent, body: &crowd::Agent) -> Option<Point> {
    let offset = body.position - ahead.position;
    let is_close = offset.norm() < CLOSE * (ahead.radius + body.radius);
    (is_close && offset.dot(&(ahead.goal - ahead.position)) > 0.0).then(|| body.position + offset)
}
