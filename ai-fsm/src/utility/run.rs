//! Scoring the options, selecting one, and keeping it.

use rand::Rng;

use super::agent::Commitment;
use super::{Action, Agent, Chooser, Factor, Outcome, Pick};
use crate::draw::Draw;
use crate::name::failed_guard;
use crate::time::Timer;
use crate::{Name, Never};

/// The game's side of a chooser: it supplies targets, inputs and guards, and is told of choices. It
/// is borrowed for one call, so it can hold references to the frame's data.
///
/// A closure `|input| f32` is a handler with no targets, guards or hooks.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<A, I, G = Never> {
    /// What an action is done to, such as an entity's id. It must mean the same from tick to tick.
    /// Use an `Option` if only some actions have one, and `()` if none has.
    type Target: Copy + PartialEq;

    /// The current targets of `action`, each of which is scored as a separate option. With none, the
    /// action is not considered. Every target is scored, so the iterator must end.
    fn targets(&self, action: A) -> impl Iterator<Item = Self::Target>;

    /// An input's value for this target, in any unit. NaN gives a reading of 0.
    fn read(&self, input: I, target: Self::Target) -> f32;

    /// Whether a guard holds for this target.
    fn check(&self, guard: G, target: Self::Target) -> bool;

    /// An option has been chosen.
    fn start(&mut self, action: A, target: Self::Target) {}

    /// The running choice is abandoned. This comes before its replacement starts.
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
    /// Selects an option without an agent, inertia or hooks, such as which prey to hunt. Returns
    /// `None` if all are vetoed. `rng` is used only by [`Pick::Weighted`].
    pub fn choose<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<(A, H::Target)> {
        self.draw(handler, rng)
            .or_else(|| self.best_option(handler, None).0)
            .map(|rated| rated.option)
    }

    /// Advances an agent by `dt` seconds, and returns what it should be doing: its running choice, unless
    /// that is no longer possible or is clearly beaten. A negative or NaN `dt` counts as 0.
    pub fn tick<H: Handler<A, I, G>>(
        &self,
        agent: &mut Agent<A, H::Target>,
        dt: f32,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<(A, H::Target)> {
        let elapsed = agent.elapsed().plus(Timer::new(dt));
        let (best, running_score) = self.best_option(handler, agent.choice());
        let top = best.map_or(0.0, |best| best.score);
        if let (Some(current), Some(score)) = (&mut agent.0, running_score) {
            current.elapsed = elapsed.into();
            let is_beaten = top - score > current.behind + self.settings.margin;
            if !is_beaten || elapsed < Timer::deadline(self.settings.hold) {
                return agent.choice();
            }
        }
        let picked = self.draw(handler, rng).or(best);
        let is_new = picked.map(|picked| picked.option) != agent.choice();
        if is_new {
            self.stop(agent, handler);
        }
        let Rated { option: (action, target), score } = picked?;
        if is_new {
            handler.start(action, target);
        }
        agent.0 = Some(Commitment {
            action,
            target,
            elapsed: agent.elapsed().into(),
            behind: (top - score).max(0.0),
        });
        agent.choice()
    }

    /// Halts the running choice, as when the character dies or is given an order.
    pub fn stop<H: Handler<A, I, G>>(&self, agent: &mut Agent<A, H::Target>, handler: &mut H) {
        if let Some((action, target)) = agent.choice() {
            handler.halt(action, target);
        }
        agent.finish();
    }

    /// The best option, and the score of the running one if that is still possible.
    fn best_option<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        running: Option<(A, H::Target)>,
    ) -> (Option<Rated<A, H::Target>>, Option<f32>) {
        let mut best: Option<Rated<A, H::Target>> = None;
        let mut running_score = None;
        self.each_option(handler, |option, score| {
            if best.as_ref().is_none_or(|best| score > best.score) {
                best = Some(Rated { option, score });
            }
            if running == Some(option) {
                running_score = Some(score);
            }
        });
        (best, running_score)
    }

    fn draw<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Rated<A, H::Target>> {
        let mut draw = Draw::new();
        if self.settings.pick == Pick::Weighted {
            self.each_option(handler, |option, score| {
                draw.offer(Rated { option, score }, score, rng)
            });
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
            for target in handler.targets(action.name) {
                if failed_guard(action.when, action.unless, |g| handler.check(g, target)).is_none()
                {
                    visit((action.name, target), action.score(&|i| handler.read(i, target)));
                }
            }
        }
    }
}

/// An action and a target, with their score.
#[derive(Clone, Copy)]
struct Rated<A, T> {
    option: (A, T),
    score: f32,
}

impl<A: Name, I: Name, G: Name> Action<A, I, G> {
    pub(super) fn score(&self, read: &impl Fn(I) -> f32) -> f32 {
        sum(self.base, &self.factors, read) + self.expected(read)
    }

    pub(super) fn expected(&self, read: &impl Fn(I) -> f32) -> f32 {
        let mut expected = 0.0;
        let mut total = 0.0;
        for Outcome { chance, given, value, factors } in &self.outcomes {
            let chance =
                given.iter().fold(*chance, |p, reading| p * reading.at(read(reading.input)));
            expected += chance * sum(*value, factors, read);
            total += chance;
        }
        if total > 1.0 { expected / total } else { expected }
    }
}

fn sum<I: Name>(base: f32, factors: &[Factor<I>], read: &impl Fn(I) -> f32) -> f32 {
    factors.iter().fold(base, |sum, f| sum + f.weight * f.reading.at(read(f.reading.input)))
}
