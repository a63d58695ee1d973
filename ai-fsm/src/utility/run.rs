//! Scoring the options, selecting one, and keeping it.

use rand::Rng;

use super::agent::Commitment;
use super::{Action, Agent, Chooser, Factor, Outcome, Pick};
use crate::draw::Draw;
use crate::name::failed_guard;
use crate::time::Timer;
use crate::{Name, Never};

/// The game's side of a utility selector: it supplies targets, inputs and guards, and receives the
/// choices. The handler is borrowed for one call, so it can hold references to the frame's data.
///
/// A closure `|input| f32` is a handler with no targets, guards or hooks. [`Chooser::choose`] has an
/// example with targets.
#[expect(unused_variables, reason = "the hooks do nothing unless they are overridden")]
pub trait Handler<A, I, G = Never> {
    /// The target of an action, such as an entity id. It must identify the same thing on every tick.
    /// Use an `Option` if only some actions have a target, and `()` if none has.
    type Target: Copy + PartialEq;

    /// The current targets of `action`, each of which is scored as a separate option. With none, the
    /// action is not considered. Every target is scored, so the iterator must end.
    fn targets(&self, action: A) -> impl Iterator<Item = Self::Target>;

    /// An input's value for this target, in any unit. NaN gives a reading of 0.
    fn read(&self, input: I, target: Self::Target) -> f32;

    /// Whether a guard holds for this target.
    fn check(&self, guard: G, target: Self::Target) -> bool;

    /// Called when an option is chosen.
    fn start(&mut self, action: A, target: Self::Target) {}

    /// Called when the current choice is interrupted, before its replacement starts.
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
    ///
    /// ```
    /// use ai_fsm::rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
    /// use ai_fsm::utility::{Action, Chooser, Handler, Settings};
    /// use ai_fsm::{Never, Reading};
    ///
    /// ai_fsm::names! { enum Act { Hunt } enum Input { Distance } }
    /// struct Wolf { prey_distances: Vec<f32> }
    /// impl Handler<Act, Input> for Wolf {
    ///     type Target = usize;
    ///     fn targets(&self, _: Act) -> impl Iterator<Item = usize> { 0..self.prey_distances.len() }
    ///     fn read(&self, _: Input, prey: usize) -> f32 { self.prey_distances[prey] }
    ///     fn check(&self, guard: Never, _: usize) -> bool { match guard {} }
    /// }
    /// let near = Reading::of(Input::Distance).between(50.0, 0.0);
    /// let chooser = Chooser::new([Action::new(Act::Hunt).factor(1.0, near)], Settings::default())?;
    /// let wolf = Wolf { prey_distances: vec![30.0, 12.0, 45.0] };
    /// let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    /// assert_eq!(chooser.choose(&wolf, rng), Some((Act::Hunt, 1)));
    /// # Ok::<(), ai_fsm::Error>(())
    /// ```
    pub fn choose<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<(A, H::Target)> {
        let picked = self.draw(handler, rng).or_else(|| self.best_option(handler, None).0)?;
        Some(picked.option)
    }

    /// Advances an agent by `dt` seconds, and returns the action and target that it should pursue, or
    /// `None` if every option is vetoed. The agent keeps its current choice until that is vetoed, loses
    /// its target, or is beaten by the [margin](super::Settings::margin). A negative or NaN `dt` counts
    /// as 0. The [module's page](super) has an example.
    pub fn tick<H: Handler<A, I, G>>(
        &self,
        agent: &mut Agent<A, H::Target>,
        dt: f32,
        handler: &mut H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<(A, H::Target)> {
        let elapsed = agent.elapsed().plus(Timer::new(dt));
        let (best, running_score) = self.best_option(handler, agent.choice());
        let best_score = best.map_or(0.0, |best| best.score);
        if let (Some(current), Some(score)) = (&mut agent.0, running_score) {
            current.elapsed = elapsed.into();
            let is_beaten = best_score - score > current.behind + self.settings.margin;
            if !is_beaten || elapsed < Timer::deadline(self.settings.hold) {
                return agent.choice();
            }
        }
        let picked = self.draw(handler, rng).or(best);
        let is_new = picked.map(|picked| picked.option) != agent.choice();
        if is_new {
            self.stop(agent, handler);
        }
        let Candidate { option: (action, target), score } = picked?;
        if is_new {
            handler.start(action, target);
        }
        agent.0 = Some(Commitment {
            action,
            target,
            elapsed: agent.elapsed().into(),
            behind: (best_score - score).max(0.0),
        });
        agent.choice()
    }

    /// Halts the current choice, for example when the character dies or is given an order.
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
    ) -> (Option<Candidate<A, H::Target>>, Option<f32>) {
        let mut best: Option<Candidate<A, H::Target>> = None;
        let mut running_score = None;
        self.score_options(handler, |option, score| {
            if best.as_ref().is_none_or(|best| score > best.score) {
                best = Some(Candidate { option, score });
            }
            if running == Some(option) {
                running_score = Some(score);
            }
        });
        (best, running_score)
    }

    /// A weighted random option, if the policy is [`Pick::Weighted`] and some score is above 0.
    fn draw<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        rng: &mut (impl Rng + ?Sized),
    ) -> Option<Candidate<A, H::Target>> {
        let mut draw = Draw::new();
        if self.settings.pick == Pick::Weighted {
            self.score_options(handler, |option, score| {
                draw.offer(Candidate { option, score }, score, rng)
            });
        }
        draw.drawn
    }

    /// Scores every option that is not vetoed.
    fn score_options<H: Handler<A, I, G>>(
        &self,
        handler: &H,
        mut visit: impl FnMut((A, H::Target), f32),
    ) {
        for action in &self.actions {
            for target in handler.targets(action.name) {
                let holds = |guard| handler.check(guard, target);
                if failed_guard(action.when, action.unless, holds).is_none() {
                    let score = action.score(&|input| handler.read(input, target));
                    visit((action.name, target), score);
                }
            }
        }
    }
}

/// An action and a target, with their score.
#[derive(Clone, Copy)]
struct Candidate<A, T> {
    option: (A, T),
    score: f32,
}

impl<A: Name, I: Name, G: Name> Action<A, I, G> {
    pub(super) fn score(&self, read: &impl Fn(I) -> f32) -> f32 {
        weighted_sum(self.base, &self.factors, read) + self.expected(read)
    }

    /// The expected utility of the outcomes.
    pub(super) fn expected(&self, read: &impl Fn(I) -> f32) -> f32 {
        let mut expected = 0.0;
        let mut total_probability = 0.0;
        for Outcome { chance, given, value, factors } in &self.outcomes {
            let mut probability = *chance;
            for reading in given {
                probability *= reading.at(read(reading.input));
            }
            expected += probability * weighted_sum(*value, factors, read);
            total_probability += probability;
        }
        if total_probability > 1.0 { expected / total_probability } else { expected }
    }
}

fn weighted_sum<I: Name>(base: f32, factors: &[Factor<I>], read: &impl Fn(I) -> f32) -> f32 {
    let mut sum = base;
    for Factor { weight, reading } in factors {
        sum += weight * reading.at(read(reading.input));
    }
    sum
}
