//! Scoring the options, picking one, and keeping to it.

use rand::Rng;

use super::{Action, Agent, Chooser, Factor, MAX_TARGETS, Outcome, Pick};
use crate::draw::Draw;
use crate::name::obstacle;
use crate::{Name, Never, time};

/// Gives a chooser its targets, inputs and guards, and hears of its choices. It is borrowed for one
/// call, so it may hold references to the frame's data.
///
/// A closure `|input| f32` is a handler with no targets, guards or hooks.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<A, I, G = Never> {
    /// What an action is done to, such as an entity's id. It must mean the same from tick to tick.
    /// Use an `Option` if only some actions have one, and `()` if none has.
    type Target: Copy + PartialEq;

    /// What `action` could be done to now; each is an option of its own. With none, the action is
    /// not considered. Any after the first [`MAX_TARGETS`] are not looked at.
    fn targets(&self, action: A) -> impl Iterator<Item = Self::Target>;

    /// An input's value for this target, in any unit. NaN gives a reading of 0.
    fn read(&self, input: I, target: Self::Target) -> f32;

    /// Whether a guard holds for this target.
    fn check(&self, guard: G, target: Self::Target) -> bool;

    /// An option has been chosen.
    fn start(&mut self, action: A, target: Self::Target) {}

    /// The running choice is given up. This comes before its replacement starts.
    fn halt(&mut self, action: A, target: Self::Target) {}
}

impl<A, I, F: Fn(I) -> f32> Handler<A, I> for F {
    type Target = ();

    fn targets(&self, _: A) -> impl Iterator<Item = ()> {
        std::iter::once(())
    }

    fn read(&self, input: I, (): ()) -> f32 {
        self(input)
    }

    fn check(&self, guard: Never, (): ()) -> bool {
        match guard {}
    }
}

impl<A: Name, I: Name, G: Name> Chooser<A, I, G> {
    /// Picks an option, with no agent, commitment or hooks: which prey, or which patch. There is
    /// none if all are vetoed. `rng` is used only by [`Pick::Weighted`].
    pub fn choose<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<(A, H::Target)> {
        self.draw(handler, rng).or_else(|| self.survey(handler, None).0).map(|(option, _)| option)
    }

    /// Lets `dt` seconds pass, and gives what the agent should be doing: its running choice, unless
    /// that is no longer possible or is clearly beaten. A negative or NaN `dt` counts as 0.
    pub fn tick<H: Handler<A, I, G>>(
        &self,
        agent: &mut Agent<A, H::Target>,
        dt: f32,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<(A, H::Target)> {
        agent.seconds = time::later(agent.seconds, time::step(dt));
        let (best, running) = self.survey(handler, agent.choice);
        let top = best.map_or(0.0, |(_, score)| score);
        if let Some(score) = running {
            let beaten = top - score > agent.behind + self.settings.margin;
            if !beaten || !time::is_up(agent.seconds, self.settings.hold) {
                return agent.choice;
            }
        }
        let picked = self.draw(handler, rng).or(best);
        let choice = picked.map(|(option, _)| option);
        if choice != agent.choice {
            self.stop(agent, handler);
            choice.into_iter().for_each(|(action, target)| handler.start(action, target));
            agent.choice = choice;
        }
        agent.behind = picked.map_or(0.0, |(_, score)| (top - score).max(0.0));
        choice
    }

    /// Halts the running choice, as when the character dies or is given an order.
    pub fn stop<H: Handler<A, I, G>>(&self, agent: &mut Agent<A, H::Target>, handler: &mut H) {
        agent.choice.into_iter().for_each(|(action, target)| handler.halt(action, target));
        agent.finish();
    }

    /// The best option, and the score of the running one if that is still possible.
    fn survey<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        running: Option<(A, H::Target)>,
    ) -> (Option<Rated<A, H::Target>>, Option<f32>) {
        let (mut best, mut own) = (None, None);
        self.each_option(handler, |option, score| {
            if best.is_none_or(|(_, top)| score > top) {
                best = Some((option, score));
            }
            if running == Some(option) {
                own = Some(score);
            }
        });
        (best, own)
    }

    fn draw<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Rated<A, H::Target>> {
        let mut draw = Draw::new();
        if self.settings.pick == Pick::Weighted {
            self.each_option(handler, |option, score| draw.offer((option, score), score, rng));
        }
        draw.drawn
    }

    /// Scores every option that is not vetoed.
    fn each_option<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        mut visit: impl FnMut((A, H::Target), f32),
    ) {
        for action in &self.actions {
            for target in handler.targets(action.name).take(MAX_TARGETS) {
                if obstacle(action.when, action.unless, |g| handler.check(g, target)).is_none() {
                    visit((action.name, target), action.score(&|i| handler.read(i, target)));
                }
            }
        }
    }
}

/// An action and a target, with their score.
type Rated<A, T> = ((A, T), f32);

impl<A: Name, I: Name, G: Name> Action<A, I, G> {
    pub(super) fn score(&self, read: &impl Fn(I) -> f32) -> f32 {
        sum(self.base, &self.factors, read) + self.expected(read)
    }

    pub(super) fn expected(&self, read: &impl Fn(I) -> f32) -> f32 {
        let (mut worth, mut total) = (0.0, 0.0);
        for Outcome { chance, given, value, factors } in &self.outcomes {
            let chance =
                given.iter().fold(*chance, |p, reading| p * reading.at(read(reading.input)));
            worth += chance * sum(*value, factors, read);
            total += chance;
        }
        if total > 1.0 { worth / total } else { worth }
    }
}

fn sum<I: Name>(base: f32, factors: &[Factor<I>], read: &impl Fn(I) -> f32) -> f32 {
    factors.iter().fold(base, |sum, f| sum + f.weight * f.reading.at(read(f.reading.input)))
}
