//! What the AI asks of its surroundings, and where each of its actions leads.

use ai_fsm::Name;
use rand::{Rng, RngExt};

use super::genome::Risks;
use super::habits::Tactic;
use super::tree::{Guard, State};
use super::watch::Watch;
use crate::sim::{Doing, Percepts, Place, Tile, Token, distance};

/// It looks this many tiles each way for somewhere to lay a trap.
const LAYING_RANGE: i32 = 4;

/// One moment's percepts, with what the AI brings to them.
pub(super) struct Outlook<'a> {
    pub seen: &'a Percepts<'a>,
    pub watch: &'a Watch,
    pub risks: &'a Risks,
}

impl Outlook<'_> {
    /// Whether the enemy is near. One that is known to attack at this time of a round is near sooner.
    pub fn enemy_near(&self) -> bool {
        let (habits, beyond) = (&self.watch.habits, self.seen.gap() as f32 - self.risks.wariness);
        let menace =
            || habits.frequency(Tactic::Attacks, None).value * habits.season(2, self.seen.time());
        self.seen.enemy.doing != Doing::Down && (beyond <= 0.0 || beyond <= 1.0 && menace() > 0.6)
    }

    /// The guards that hold.
    pub fn facts(&self) -> impl Iterator<Item = Guard> {
        let (me, tokens) = (self.seen.me, self.seen.tokens);
        Guard::ALL.iter().copied().filter(move |guard| match guard {
            Guard::FoeInReach => self.seen.enemy_in_reach(),
            Guard::FoeNear => self.enemy_near(),
            Guard::Weak => (me.body.health as f32) < self.risks.weakness,
            Guard::Armed => !me.hand.is_empty(),
            Guard::AnyToken => !tokens.is_empty(),
            Guard::ArmsToken => tokens.iter().any(|token| token.1.arms()),
            Guard::StrengthToken => tokens.iter().any(|token| !token.1.arms()),
            Guard::CanContest => self.winnable().next().is_some(),
        })
    }

    /// The tokens that are no farther off than they are from the enemy.
    fn winnable(&self) -> impl Iterator<Item = (Tile, Token)> {
        let (here, enemy) = (self.seen.here(), self.seen.enemy.tile);
        let tokens = self.seen.tokens.iter().copied();
        tokens.filter(move |token| distance(here, token.0) <= distance(enemy, token.0))
    }

    /// Adds the tiles at any of which an action can be carried out.
    pub fn goals(&self, action: State, goals: &mut Vec<Tile>, rng: &mut impl Rng) {
        let (seen, spots) = (self.seen, self.seen.arena.map().spots());
        let (here, enemy) = (seen.here(), seen.enemy.tile);
        let tokens = |arms: &'static [bool]| {
            seen.tokens.iter().filter(|token| arms.contains(&token.1.arms())).map(|token| token.0)
        };
        let places = |place: Place| {
            let span = |middle: i32| middle - LAYING_RANGE..=middle + LAYING_RANGE;
            let near = span(here[1]).flat_map(move |y| span(here[0]).map(move |x| [x, y]));
            near.filter(move |&tile| seen.arena.place(tile) == Some(place) && seen.may_lay_at(tile))
        };
        match action {
            State::Grab => goals.extend(tokens(&[false, true])),
            State::Arm => goals.extend(tokens(&[true])),
            State::Strengthen => goals.extend(tokens(&[false])),
            State::Contest => {
                let Watch { habits, lesson, .. } = self.watch;
                // The busier the enemy is with tokens at this time, the more its nearness counts.
                let haste = habits.season(1, seen.time());
                let wanted = self.winnable().map(|(tile, kind)| {
                    let far = 2.0 + haste * distance(enemy, tile) as f32;
                    (tile, habits.appetite(lesson, tile, kind) / far)
                });
                goals.extend(wanted.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0));
            }
            State::LayHere => goals.extend(seen.may_lay_at(here).then_some(here)),
            State::LayAtDoor => goals.extend(places(Place::Doorway)),
            State::LayByToken => goals.extend(places(Place::BesideToken)),
            State::Chase => goals.push(enemy),
            State::Flee => {
                let lead = |&&spot: &&Tile| 2 * distance(enemy, spot) - distance(here, spot);
                goals.extend(spots.iter().filter(|&&spot| spot != here).max_by_key(lead));
            }
            State::Camp => {
                let apart = |&&spot: &&Tile| spots.iter().map(|&s| distance(s, spot)).sum::<i32>();
                goals.extend(spots.iter().min_by_key(apart));
            }
            State::Roam => goals.push(spots[rng.random_range(0..spots.len() as u32) as usize]),
            _ => {}
        }
    }
}
