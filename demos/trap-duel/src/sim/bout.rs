//! The rules of a match, the same for both sides. There is no AI here.

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::arena::Arena;
use super::fighter::{
    Body, Doing, Fighter, MAX_HAND, MAX_HEALTH, MAX_POWER, Order, Tally, Token, Trap,
};
use super::map::{Map, Tile};
use super::percepts::Percepts;
use super::settings::{Settings, TICKS, ticks};

/// The ticks that a strike takes.
pub const STRIKE_TICKS: u32 = 12;
const DOWN_TICKS: u32 = 2 * TICKS;
const HEART: u32 = 40;
const FIRST_TOKENS: u32 = 3;
/// What appears, each entry as often as the next.
const TOKEN_MIX: [Token; 8] = {
    use Token::*;
    [Trap, Trap, Trap, Snare, Power, Power, Heart, Heart]
};

/// Something that both sides saw in the last tick. Laying a trap is not among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// A round began.
    Began,
    /// A token appeared here.
    Appeared(Tile),
    /// This side finished a step onto this tile.
    Stepped(usize, Tile),
    /// This side took this token from here.
    Took(usize, Token, Tile),
    /// This side struck, and hit the other or did not.
    Struck(usize, bool),
    /// The wall here took a blow.
    Chipped(Tile),
    /// This side was caught by this trap or snare here.
    Caught(usize, Token, Tile),
    /// This side was knocked out.
    Fell(usize),
    /// The round ended.
    Ended,
}

/// A match between side 0, the player, and side 1, the opponent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bout {
    /// The figures in force.
    pub settings: Settings,
    /// The ground.
    pub arena: Arena,
    /// The two sides.
    pub fighters: [Fighter; 2],
    /// The tokens on the ground.
    pub tokens: Vec<(Tile, Token)>,
    /// Both sides' points in each round that is over.
    pub results: Vec<[u32; 2]>,
    /// The ticks since the round began.
    pub clock: u32,
    /// Whether the round is over, and the next has not begun.
    pub resting: bool,
    /// What happened in the last tick.
    pub events: Vec<Event>,
    rng: Pcg32,
}

impl Bout {
    /// A match at the start of its first round.
    pub fn new(seed: u64, settings: Settings, map: Map) -> Result<Self> {
        settings.validate()?;
        let mut bout = Self {
            settings,
            fighters: map.starts().map(|start| Fighter::at(start, Tally::default())),
            arena: Arena::new(map)?,
            tokens: Vec::new(),
            results: Vec::new(),
            clock: 0,
            resting: false,
            events: Vec::new(),
            rng: Pcg32::seed_from_u64(seed),
        };
        bout.begin_round();
        Ok(bout)
    }

    /// What a side knows.
    #[inline]
    pub fn percepts(&self, side: usize) -> Percepts<'_> {
        let Self { settings, arena, tokens, events, .. } = self;
        let (me, enemy, clock) = (&self.fighters[side], &self.fighters[1 - side], self.clock);
        let revealed = if self.resting { &enemy.traps[..] } else { &[] };
        Percepts { settings, arena, tokens, side, me, enemy: &enemy.body, revealed, events, clock }
    }

    /// Puts the walls, the tokens and both sides back for a new round.
    pub fn begin_round(&mut self) {
        self.arena.repair();
        for (fighter, start) in self.fighters.iter_mut().zip(self.arena.map().starts()) {
            *fighter = Fighter::at(start, fighter.tally);
        }
        (self.clock, self.resting, self.tokens, self.events) =
            (0, false, vec![], vec![Event::Began]);
        (0..FIRST_TOKENS).for_each(|_| self.add_token());
    }

    /// Advances one tick. A side that is not ready ignores its order.
    pub fn tick(&mut self, orders: [Order; 2]) {
        self.events.clear();
        if self.resting {
            return;
        }
        // Both strike before either moves or falls, so that neither side is favoured.
        let ready = [0, 1].map(|side| self.fighters[side].body.is_ready());
        let damage =
            [0, 1].map(|side| ready[side].then(|| self.obey(side, orders[side])).flatten());
        for side in (0..2).filter(|&side| ready[side] && !orders[side].strike) {
            self.walk(side, orders[side]);
        }
        for (side, damage) in damage.into_iter().enumerate() {
            damage.into_iter().for_each(|damage| self.hurt(1 - side, damage));
        }
        self.clock += 1;
        let level = self.fighters[0].body.tile == self.fighters[1].body.tile;
        let first = usize::from(level && self.rng.random::<bool>());
        self.carry_on(first);
        self.carry_on(1 - first);
        if self.clock.is_multiple_of(ticks(self.settings.token_seconds)) {
            self.add_token();
        }
        if self.ticks_left() == 0 {
            self.results.push([0, 1].map(|side| self.fighters[side].body.points));
            self.resting = true;
            self.events.push(Event::Ended);
        }
    }

    /// Lays, turns and strikes as ordered. Gives the damage to the enemy, if it was hit.
    fn obey(&mut self, side: usize, order: Order) -> Option<u32> {
        let seen = self.percepts(side);
        let lays = order.lay && !seen.me.hand.is_empty() && seen.may_lay_at(seen.here());
        let hits = order.strike && seen.enemy_in_reach();
        let Fighter { body, hand, traps, tally } = &mut self.fighters[side];
        if lays {
            let (tile, kind) = (body.tile, hand.remove(0));
            traps.push(Trap { tile, kind, tick: self.clock, sprung: false });
            tally.traps_laid += 1;
        }
        body.facing = order.walk.unwrap_or(body.facing);
        if order.strike {
            body.begin(Doing::Striking, STRIKE_TICKS);
            self.events.push(Event::Struck(side, hits));
            tally.attacks += u32::from(hits);
            let ahead = body.facing.from(body.tile);
            if !hits && self.arena.chip(ahead) {
                tally.walls += u32::from(self.arena.blows(ahead) == 0);
                self.events.push(Event::Chipped(ahead));
            }
        }
        hits.then(|| self.settings.strike_damage * (2 + body.power) / 2)
    }

    fn walk(&mut self, side: usize, order: Order) {
        let body = &mut self.fighters[side].body;
        let next = order.walk.map(|way| way.from(body.tile));
        if let Some(next) = next.filter(|&next| self.arena.is_open(next)) {
            body.tile = next;
            body.begin(Doing::Walking, self.arena.step_ticks(next));
        }
    }

    fn carry_on(&mut self, side: usize) {
        let body = &mut self.fighters[side].body;
        body.wait = body.wait.saturating_sub(1);
        if body.is_ready() {
            match std::mem::replace(&mut body.doing, Doing::Standing) {
                Doing::Walking => self.arrive(side),
                Doing::Down => *body = Body::at(self.arena.map().starts()[side], body.points),
                _ => {}
            }
        }
    }

    fn arrive(&mut self, side: usize) {
        let [first, second] = &mut self.fighters;
        let (me, enemy) = if side == 0 { (first, second) } else { (second, first) };
        let (tile, body) = (me.body.tile, &mut me.body);
        self.events.push(Event::Stepped(side, tile));
        if let Some(index) = self.tokens.iter().position(|token| token.0 == tile) {
            let (_, kind) = self.tokens.remove(index);
            match kind {
                Token::Power => body.power = MAX_POWER.min(body.power + 1),
                Token::Heart => body.health = MAX_HEALTH.min(body.health + HEART),
                _ => me.hand.extend((me.hand.len() < MAX_HAND).then_some(kind)),
            }
            body.points += self.settings.token_points;
            me.tally.tokens += 1;
            self.events.push(Event::Took(side, kind, tile));
        }
        if let Some(trap) = enemy.traps.iter_mut().find(|trap| !trap.sprung && trap.tile == tile) {
            trap.sprung = true;
            enemy.body.points += self.settings.catch_points;
            me.tally.traps_hit += 1;
            self.events.push(Event::Caught(side, trap.kind, tile));
            if trap.kind == Token::Snare {
                body.begin(Doing::Snared, ticks(self.settings.snare_seconds));
            } else {
                self.hurt(side, self.settings.trap_damage);
            }
        }
    }

    fn hurt(&mut self, side: usize, damage: u32) {
        let body = &mut self.fighters[side].body;
        body.health = body.health.saturating_sub(damage);
        if body.health == 0 {
            body.begin(Doing::Down, DOWN_TICKS);
            let victor = &mut self.fighters[1 - side];
            victor.body.points += self.settings.knockout_points;
            victor.tally.knockouts += 1;
            self.events.push(Event::Fell(side));
        }
    }

    fn add_token(&mut self) {
        let spots = self.arena.map().spots();
        let first = self.rng.random_range(0..spots.len() as u32) as usize;
        let kind = TOKEN_MIX[self.rng.random_range(0..TOKEN_MIX.len() as u32) as usize];
        let taken = |spot: Tile| {
            self.tokens.iter().any(|token| token.0 == spot)
                || self.fighters.iter().any(|fighter| fighter.body.tile == spot)
        };
        if let Some(&spot) = spots[first..].iter().chain(&spots[..first]).find(|&&s| !taken(s)) {
            self.tokens.push((spot, kind));
            self.events.push(Event::Appeared(spot));
        }
    }
}
