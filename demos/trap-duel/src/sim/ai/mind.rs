//! The opponent's turn of thought: decide, plan a route, follow it, and think again when it must.

use anyhow::{Result, ensure};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::genome::Genome;
use super::route::Route;
use super::targets::Outlook;
use super::tree::{Decision, State};
use super::watch::Watch;
use crate::sim::{Event, Map, Order, Percepts, STEP_TICKS, TICKS, Tile, Wits};

/// An AI player.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mind {
    /// Its character.
    pub genome: Genome,
    /// What it has made of the enemy.
    pub watch: Watch,
    /// What it is doing, and how it came to that.
    pub decision: Decision,
    /// Where it is going.
    pub route: Route,
    /// How often suspicion has made it plan again.
    pub replans: u32,
    /// The traps that it expected on what is left of its route, when it planned it.
    accepted: f32,
    /// The tick at which it decides again, if nothing makes it do so sooner.
    until: u32,
    /// Whether the enemy was near, and in reach, when it last looked.
    threat: [bool; 2],
    rng: Pcg32,
    #[serde(skip)]
    goals: Vec<Tile>,
}

impl Mind {
    /// A mind that knows nothing of its enemy.
    pub fn new(seed: u64, genome: Genome, wits: Wits, map: &Map) -> Result<Self> {
        Ok(Self {
            genome,
            watch: Watch::new(wits, map)?,
            decision: Decision::default(),
            route: Route::default(),
            replans: 0,
            accepted: 0.0,
            until: 0,
            threat: [false; 2],
            rng: Pcg32::seed_from_u64(seed),
            goals: Vec::new(),
        })
    }

    /// Takes in what happened in the last tick. Call it once after every tick.
    #[inline]
    pub fn observe(&mut self, seen: &Percepts<'_>) {
        for &event in seen.events {
            // It fails only on figures that no match gives, and then has learnt nothing from them.
            let _ = self.watch.observe(event, seen);
            let moot = match event {
                Event::Began | Event::Fell(_) => true,
                Event::Took(_, _, tile) => self.route.goal() == Some(tile),
                Event::Appeared(_) => matches!(self.decision.action(), State::Grab | State::Camp),
                _ => false,
            };
            if moot {
                self.until = 0;
            }
        }
    }

    /// What it does now. Call it whenever its body is ready.
    pub fn act(&mut self, seen: &Percepts<'_>) -> Order {
        let outlook = Outlook { seen, watch: &self.watch, risks: &self.genome.risks };
        let threat = [outlook.enemy_near(), seen.enemy_in_reach()];
        let before = std::mem::replace(&mut self.threat, threat);
        let pouncing = matches!(self.decision.action(), State::Chase | State::Ambush);
        let startled = !pouncing && (threat[0] && !before[0] || threat[1] && !before[1]);
        if !startled
            && seen.clock < self.until
            && let Some(order) = self.pursue(seen)
        {
            return order;
        }
        self.decide(seen);
        self.pursue(seen).unwrap_or_else(|| self.pause(seen))
    }

    fn decide(&mut self, seen: &Percepts<'_>) {
        let outlook = Outlook { seen, watch: &self.watch, risks: &self.genome.risks };
        self.decision.facts.clear();
        self.decision.facts.extend(outlook.facts());
        self.genome.tree.decide(&mut self.decision, &mut self.rng);
        let patience = match self.decision.action() {
            State::Rest | State::Ambush | State::Flee => TICKS,
            State::Chase => 4 * STEP_TICKS,
            State::Camp | State::Roam => 2 * TICKS,
            _ => 6 * TICKS,
        };
        self.until = seen.clock + patience;
        if !self.plan(seen) {
            self.pause(seen);
        }
    }

    /// Waits a moment, because what was decided cannot be done.
    fn pause(&mut self, seen: &Percepts<'_>) -> Order {
        self.route.clear();
        self.until = seen.clock + STEP_TICKS / 2;
        if self.decision.action() != State::Think {
            self.decision.path.push(State::Think);
        }
        Order::default()
    }

    /// Finds a route for the action, and says whether there is one that it dares.
    fn plan(&mut self, seen: &Percepts<'_>) -> bool {
        let Self { genome: Genome { risks, .. }, watch, route, goals, .. } = self;
        let action = self.decision.action();
        route.clear();
        if matches!(action, State::Strike | State::Ambush | State::Rest) {
            return true;
        }
        goals.clear();
        Outlook { seen, watch, risks }.goals(action, goals, &mut self.rng);
        let danger = |tile: Tile| risks.fear * watch.suspicion.at(tile);
        let found = !goals.is_empty() && route.plan(seen, goals.iter().copied(), danger);
        self.accepted = watch.suspicion.along(route.tiles());
        found && self.accepted <= risks.daring
    }

    /// The next order of the action in hand, or `None` if that is over.
    fn pursue(&mut self, seen: &Percepts<'_>) -> Option<Order> {
        let action = self.decision.action();
        let pounce = matches!(action, State::Chase | State::Ambush) && seen.enemy_in_reach();
        if pounce || action == State::Strike {
            self.until = 0;
            return Some(Order { strike: true, ..Order::default() });
        }
        let grown = self.watch.suspicion.along(self.route.tiles()) - self.accepted;
        if self.route.goal().is_some() && grown > self.genome.risks.nerve + 1e-4 {
            self.replans = self.replans.saturating_add(1);
            self.plan(seen).then_some(())?;
        }
        let next = self.route.tiles().next();
        if let Some(order) = self.route.follow(seen) {
            let passed = next.filter(|_| !order.strike);
            self.accepted = (self.accepted - self.watch.suspicion.along(passed)).max(0.0);
            return Some(order);
        }
        match action {
            State::LayHere | State::LayAtDoor | State::LayByToken => {
                let lay = !seen.me.hand.is_empty() && seen.may_lay_at(seen.here());
                self.until = 0;
                lay.then_some(Order { lay, ..Order::default() })
            }
            State::Think | State::Rest | State::Ambush | State::Camp => Some(Order::default()),
            _ => None,
        }
    }

    /// Whether it is waiting because what it decided could not be done, or was too risky.
    pub fn is_balking(&self) -> bool {
        self.decision.path.len() > 1 && self.decision.action() == State::Think
    }

    pub(crate) fn check(&self, map: &Map) -> Result<()> {
        self.genome.with_genes(&self.genome.genes())?;
        ensure!(self.route.tiles().all(|tile| map.index(tile).is_some()), "a route leaves the map");
        self.watch.check(map)
    }
}
