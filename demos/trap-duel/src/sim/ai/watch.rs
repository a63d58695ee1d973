//! Watching the enemy through a round: where its traps may lie, and afterwards where they did.

use ai_learning::places::{Pocket, Suspicion};
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::habits::{Chance, Habits, Lesson, Moment, Odds, Tactic};
use crate::sim::{Event, MAX_HAND, Map, Percepts, Tile, Token, Trap, Wits};

/// One of the enemy's steps.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Step {
    tile: Tile,
    tick: u32,
    time: f32,
    close: bool,
    /// The steps since it took a trap or a snare: 0 if it took one here.
    since_arming: u8,
}

impl Step {
    fn moment(&self, held: usize, after_another: bool) -> Moment {
        let fits = [after_another, held == MAX_HAND, self.close, self.since_arming <= 2, true];
        Moment::ALL[fits.iter().position(|&fits| fits).unwrap_or(0)]
    }
}

/// What the AI has made of the enemy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Watch {
    /// How much it makes of what it sees.
    pub wits: Wits,
    /// The traps that it expects on each tile.
    pub suspicion: Suspicion,
    /// How many it believes the enemy holds.
    pub pocket: Pocket,
    /// What it knows of the enemy from earlier rounds.
    pub habits: Habits,
    /// What each round of this match taught it.
    pub lessons: Vec<Lesson>,
    pub(super) lesson: Lesson,
    trail: Vec<Step>,
    /// Worked out from the habits at the first need in each round.
    #[serde(skip)]
    odds: Option<(f32, Odds)>,
}

impl Watch {
    pub(super) fn new(wits: Wits, map: &Map) -> Result<Self> {
        Ok(Self {
            wits,
            suspicion: Suspicion::new(map.size().map(i32::unsigned_abs), f32::INFINITY)?,
            pocket: Pocket::new(MAX_HAND)?,
            habits: Habits::new()?,
            lessons: Vec::new(),
            lesson: Lesson::on(map),
            trail: Vec::new(),
            odds: None,
        })
    }

    /// Goes by other habits from now on.
    pub fn assume(&mut self, habits: Habits) {
        (self.habits, self.odds) = (habits, None);
    }

    pub(super) fn observe(&mut self, event: Event, seen: &Percepts<'_>) -> Result<()> {
        match event {
            _ if self.wits == Wits::Blind => {}
            Event::Began => {
                seen.arena.map().tiles().for_each(|tile| self.suspicion.clear(tile));
                self.pocket.empty();
            }
            // Either nothing was there, or it is there no longer.
            Event::Stepped(side, tile) if side == seen.side => self.suspicion.clear(tile),
            Event::Stepped(_, tile) => self.follow(tile, seen)?,
            Event::Took(side, kind, tile) if side != seen.side => self.note_token(kind, tile, seen),
            Event::Struck(side, true) if side != seen.side => {
                self.lesson.tactics.push((Tactic::Attacks, true));
                self.lesson.attacks.push(seen.time());
            }
            Event::Ended => self.review(seen)?,
            _ => {}
        }
        Ok(())
    }

    /// Puts on a tile the chance that the enemy lays a trap there.
    fn follow(&mut self, tile: Tile, seen: &Percepts<'_>) -> Result<()> {
        let since_arming = self.trail.last().map_or(u8::MAX, |s| s.since_arming.saturating_add(1));
        let (tick, time, close) = (seen.clock, seen.time(), seen.gap() <= 2);
        let step = Step { tile, tick, time, close, since_arming };
        self.trail.push(step);
        if seen.enemy_in_reach() {
            self.lesson.tactics.push((Tactic::Attacks, false));
        }
        let Some(place) = seen.arena.place(tile) else { return Ok(()) };
        let assumed = seen.settings.lay_chance;
        // A tile takes only one.
        let room = (1.0 - self.suspicion.at(tile)).max(0.0);
        let chance = if self.wits == Wits::Learning {
            let known = self.odds.filter(|odds| odds.0 == assumed);
            let (_, odds) =
                *self.odds.insert(known.unwrap_or_else(|| (assumed, self.habits.odds(assumed))));
            let liking = self.habits.liking(&self.lesson, tile, time);
            let odds = odds[place as usize];
            self.pocket.step(|held, again| {
                room * (odds[step.moment(held, again) as usize] * liking).min(1.0)
            })
        } else {
            self.pocket.step(|_, _| room * assumed)
        };
        Ok(self.suspicion.suspect([tile], chance)?)
    }

    fn note_token(&mut self, taken: Token, tile: Tile, seen: &Percepts<'_>) {
        if taken.arms() {
            self.pocket.pick_up();
            self.trail.last_mut().into_iter().for_each(|step| step.since_arming = 0);
        }
        let offered = |&kind: &Token| kind == taken || seen.tokens.iter().any(|t| t.1 == kind);
        let choices = Token::ALL.into_iter().filter(offered);
        self.lesson.tactics.extend(choices.map(|kind| (Tactic::Takes(kind), kind == taken)));
        self.lesson.tokens.push((tile, seen.time()));
    }

    /// Walks the enemy's trail again, now that its traps are shown, to see which chances it took.
    fn review(&mut self, seen: &Percepts<'_>) -> Result<()> {
        let blank = Lesson { map: self.lesson.map, ..Lesson::default() };
        let mut lesson = std::mem::replace(&mut self.lesson, blank);
        let trail = std::mem::take(&mut self.trail);
        let (mut traps, mut held, mut taken) = (seen.revealed.iter().peekable(), 0, false);
        for (index, step) in trail.iter().enumerate() {
            if step.since_arming == 0 {
                (held, taken) = (MAX_HAND.min(held + 1), false);
            }
            let Some(place) = seen.arena.place(step.tile).filter(|_| held > 0) else { continue };
            let in_the_way =
                |trap: &Trap| trap.tile == step.tile && trap.tick < step.tick && !trap.sprung;
            if seen.revealed.iter().any(in_the_way) {
                continue;
            }
            let moment = step.moment(held, taken);
            let left = trail.get(index + 1).map_or(u32::MAX, |next| next.tick);
            let laid = std::iter::from_fn(|| traps.next_if(|trap| trap.tick < left)).count();
            (held, taken) = (held.saturating_sub(laid), laid > 0);
            lesson.chances.push(Chance { tile: step.tile, place, moment, time: step.time, taken });
        }
        if self.wits == Wits::Learning {
            self.odds = None;
            self.habits.learn(&lesson)?;
            self.lessons.push(lesson);
        }
        Ok(())
    }

    pub(super) fn check(&self, map: &Map) -> Result<()> {
        let own = Lesson::on(map).map;
        let mut lessons = self.lessons.iter().chain([&self.lesson]);
        ensure!(lessons.all(|lesson| lesson.map == own), "the AI remembers another map");
        Ok(())
    }
}
