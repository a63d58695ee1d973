//! The bots. They use only what a player sees: the plan, and the guards that are shown.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ai_tactics::Space;
use serde::{Deserialize, Serialize};

use super::building::{Area, Shortcut};
use super::{
    CROUCHING_HEIGHT, Command, EYE_HEIGHT, GUARD_RUN, Gait, Guard, Heist, Interaction, Level, Mood,
    Point, STANDING_HEIGHT, TREASURE_REACH, Vector,
};

const TICKS_PER_DECISION: u32 = 6;
/// How far ahead `sneak` predicts the guards, in seconds.
const HORIZON: f32 = 5.0;
/// A second in plain view is as bad as a detour of this many metres.
const CAUTION: f32 = 1000.0;
/// After this many decisions without progress `sneak` throws a coin, and is half as cautious.
const PATIENCE: u32 = 100;

/// `sneak` runs from an alert guard who is within this many metres on foot.
const FLIGHT_DISTANCE: f32 = 14.0;

/// A bot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Bot {
    /// Waits for gaps, and hides.
    Sneak(Sneak),
    /// Runs straight to each treasure.
    Reckless,
}

/// The state of the `sneak` bot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sneak {
    goal: Point,
    /// The nearest that it has been to the goal, in metres on foot.
    closest: f32,
    /// The decisions since then.
    stalled: u32,
    /// The distance from each place to the goal.
    #[serde(skip)]
    distances: Vec<f32>,
}

impl Bot {
    pub(super) fn play(&mut self, game: &Heist, commands: &mut Vec<Command>) {
        if !game.ticks.is_multiple_of(TICKS_PER_DECISION) || game.thief.body.is_climbing {
            return;
        }
        let building = &game.world.level.building;
        let next = game.thief.treasures.iter().position(|&is_taken| !is_taken);
        let goal = next.map_or(building.entrance, |index| building.treasures[index]);
        match self {
            Self::Reckless => {
                commands.extend([Command::Gait(Gait::Run), Command::GoTo(beside(goal, game))])
            }
            Self::Sneak(sneak) => {
                _ = flee(game, commands).or_else(|| sneak.play(game, goal, commands))
            }
        }
    }
}

/// A point in reach of the goal, on the thief's side of it.
fn beside(goal: Point, game: &Heist) -> Point {
    let away = game.thief.body.position - goal;
    let is_near = away.norm() < 3.0;
    goal + if is_near { away.cap_magnitude(1.0) } else { Vector::x() }
}

/// How the cheapest path reaches a place.
#[derive(Clone, Copy)]
struct Visit {
    cost: f32,
    metres: f32,
    parent: Option<usize>,
}

/// Dijkstra's algorithm over the places, without the one-way drops. `step` prices arriving at a place
/// after so many metres by an edge of some length, or refuses it.
fn flood(
    level: &Level,
    starts: &[(usize, f32)],
    step: &mut dyn FnMut(usize, f32, f32) -> Option<f32>,
) -> Vec<Visit> {
    let points = level.places.points();
    let mut visits = vec![Visit { cost: f32::INFINITY, metres: 0.0, parent: None }; points.len()];
    // The bits of floats that are not negative are in the same order as their values.
    let mut open = BinaryHeap::new();
    for &(place, metres) in starts {
        if let Some(cost) = step(place, metres, metres)
            && cost < visits[place].cost
        {
            visits[place] = Visit { cost, metres, parent: None };
            open.push(Reverse((cost.to_bits(), place)));
        }
    }
    while let Some(Reverse((bits, from))) = open.pop() {
        let here = visits[from];
        if bits != here.cost.to_bits() {
            continue;
        }
        level.places.visit_neighbours(from, |to, length| {
            let point = points[to];
            let is_drop = length > 3.0
                && level.building.shortcuts.iter().any(|it| !it.is_ladder && it.bottom == point);
            if visits[to].cost > here.cost
                && !is_drop
                && let Some(cost) =
                    step(to, here.metres + length, length).map(|cost| here.cost + cost)
                && cost < visits[to].cost
            {
                visits[to] = Visit { cost, metres: here.metres + length, parent: Some(from) };
                open.push(Reverse((cost.to_bits(), to)));
            }
        });
    }
    visits
}

/// The places that are in sight of a point and within a radius, each with its distance.
fn places_near(level: &Level, centre: Point, radius: f32) -> Vec<(usize, f32)> {
    let up = Vector::y() * 1.2;
    let mut visible = Vec::new();
    level.places.visit_within(centre, radius, &mut |place, point| {
        if level.voxels.is_clear(centre + up, point + up) {
            visible.push((place, (point - centre).norm()));
        }
    });
    visible
}

/// Runs from alert guards, to the farthest place that the thief can reach before any guard does, and
/// locks doors on the way. Returns `None` if nobody is near enough to run from.
fn flee(game: &Heist, commands: &mut Vec<Command>) -> Option<()> {
    let level = &game.world.level;
    let body = &game.thief.body;
    let is_chasing = |guard: &Guard| {
        guard.beliefs.mood == Mood::Alert && guard.body.distance(body.position) < FLIGHT_DISTANCE
    };
    game.shown_guards().find(|guard| is_chasing(guard))?;
    let mut starts = Vec::new();
    for guard in game.shown_guards() {
        // A guard who is not chasing yet is as good as a few metres farther away.
        let delay = if is_chasing(guard) { 0.0 } else { 3.0 };
        starts.extend(
            places_near(level, guard.body.position, 2.2)
                .into_iter()
                .map(|(place, metres)| (place, metres + delay)),
        );
    }
    let guards = flood(level, &starts, &mut |_, metres, length| (metres < 60.0).then_some(length));
    let start = places_near(level, body.position, 2.2);
    start.iter().find(|(place, _)| guards[*place].cost < FLIGHT_DISTANCE)?;
    let visits = flood(level, &start, &mut |place, metres, length| {
        let lead = guards[place].cost - metres * GUARD_RUN / Gait::Run.speed();
        let risk = (3.0 - lead).max(0.0);
        (metres < 30.0).then_some(0.1 * length + 2.0 * risk * risk * length)
    });
    // A place that a chaser can see is no refuge: it will be followed, or shot at.
    let is_seen = |place: usize| {
        let head = level.places.points()[place] + Vector::y() * STANDING_HEIGHT;
        let mut chasers = game.shown_guards().filter(|guard| is_chasing(guard));
        chasers.any(|guard| level.can_see(guard.body.position + Vector::y() * EYE_HEIGHT, head))
    };
    let merit = |place: usize| {
        guards[place].cost.min(40.0) - visits[place].cost - 8.0 * f32::from(is_seen(place))
    };
    let reached = (0..visits.len()).filter(|&place| visits[place].cost.is_finite());
    let (best, _) =
        reached.map(|place| (place, merit(place))).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let target = level.places.points()[first_step(&visits, best, 2.2)];
    commands.extend([Command::Gait(Gait::Run), Command::GoTo(target)]);
    if let Some(Interaction::Door(door)) = game.interaction() {
        let door = level.building.doors[door];
        let side = |point: Point| (point - door.centre()).dot(&door.normal());
        let is_behind = side(body.position) * body.velocity.dot(&door.normal()) > 0.0
            && side(body.position) * side(target) > 0.0;
        commands.extend(is_behind.then_some(Command::Lock));
    }
    Some(())
}

/// The first place on the path to `end` that is more than `metres` away.
fn first_step(visits: &[Visit], end: usize, metres: f32) -> usize {
    let mut place = end;
    while let Some(parent) = visits[place].parent.filter(|&parent| visits[parent].metres > metres) {
        place = parent;
    }
    place
}

/// A guard as the bot expects it to move: straight on until it meets a wall.
struct Threat<'a> {
    guard: &'a Guard,
    seconds_to_wall: f32,
}

impl Threat<'_> {
    /// How bad it is to be at a point, with the head at this height, in `seconds`.
    fn danger(&self, game: &Heist, point: Point, height: f32, seconds: f32) -> f32 {
        let body = &self.guard.body;
        // A guard who has noticed something will come this way, whatever it is doing now.
        let pace = match self.guard.beliefs.mood {
            Mood::Calm => 0.0,
            Mood::Suspicious | Mood::Searching => 1.0,
            Mood::Alert => 2.5,
        };
        let lead = body.rough_distance(point) - pace * seconds;
        let pursuit = 0.1 * pace * (4.0 - lead).max(0.0);
        // Somebody near the other end of a ladder may be about to use it.
        let is_by_ladder = |it: &Shortcut| {
            [it.top, it.bottom].iter().any(|&end| (point - end).norm() < 1.5)
                && body.distance(it.top).min(body.distance(it.bottom)) < 3.5
        };
        let ambush = f32::from(game.world.level.building.shortcuts.iter().any(is_by_ladder));
        pursuit + ambush + self.exposure(game, point, height, seconds)
    }

    fn exposure(&self, game: &Heist, point: Point, height: f32, seconds: f32) -> f32 {
        let body = &self.guard.body;
        let position = body.position + body.velocity * seconds.min(self.seconds_to_wall);
        let offset = point - position;
        let distance = offset.norm();
        let range = game.rules.senses.range + 1.0;
        if distance > range {
            return 0.0;
        }
        let sees = |height: f32| {
            game.world
                .level
                .can_see(position + Vector::y() * EYE_HEIGHT, point + Vector::y() * height)
        };
        let touch = if distance < 2.2 && sees(STANDING_HEIGHT) { 2.0 } else { 0.0 };
        if !sees(height) {
            return touch;
        }
        // A guard who stands, or will soon have to turn, may look anywhere.
        let may_turn = !body.is_moving() || seconds > self.seconds_to_wall;
        let behind = if may_turn { 0.8 } else { 0.1 * seconds };
        let is_ahead = offset.dot(&body.facing) > distance * if may_turn { 0.0 } else { 0.5 };
        touch + (1.3 - distance / range) * if is_ahead { 1.0 } else { behind }
    }
}

impl Sneak {
    fn play(&mut self, game: &Heist, goal: Point, commands: &mut Vec<Command>) -> Option<()> {
        let level = &game.world.level;
        let points = level.places.points();
        let here = game.thief.body.position;
        let near = |centre: Point, radius: f32| places_near(level, centre, radius);
        if self.goal != goal {
            *self = Self { goal, closest: f32::MAX, ..Self::default() };
        }
        if self.distances.is_empty() {
            let visits = flood(level, &near(goal, 2.2), &mut |_, _, length| Some(length));
            self.distances = visits.iter().map(|visit| visit.cost).collect();
        }

        let mut threats = Vec::new();
        for guard in game.shown_guards().filter(|guard| guard.body.distance(here) < 22.0) {
            let waist = guard.body.position + Vector::y() * 1.2;
            let share = level.voxels.cast(waist, waist + guard.body.velocity * HORIZON);
            threats.push(Threat { guard, seconds_to_wall: (share * HORIZON - 0.4).max(0.0) });
        }
        let danger = |point: Point, height: f32, seconds: f32| -> f32 {
            threats.iter().map(|threat| threat.danger(game, point, height, seconds)).sum()
        };
        let speed = Gait::Walk.speed();
        let caution = CAUTION / (1.0 + self.stalled as f32 / PATIENCE as f32);
        let visits = flood(level, &near(here, 2.2), &mut |place, metres, length| {
            let point = points[place];
            let is_free = !level.voxels.touches(Area::around(point, 0.1), point.y + 0.7)
                || level.door_at(point).is_some();
            let cost = 0.2 * length
                + caution * danger(point, STANDING_HEIGHT, metres / speed) * length / speed;
            (is_free && metres < speed * HORIZON).then_some(cost)
        });

        // The best place is near the goal, and safe both to reach and to wait at.
        let mut best = None;
        let mut least = f32::INFINITY;
        for (place, visit) in visits.iter().enumerate().filter(|(_, visit)| visit.cost.is_finite())
        {
            let mut score = visit.cost + self.distances[place];
            if score < least {
                let waits = [0.5, 2.5, 4.5].map(|wait| {
                    danger(points[place], CROUCHING_HEIGHT, visit.metres / speed + wait)
                });
                score += caution * waits.iter().sum::<f32>();
            }
            if score < least {
                least = score;
                best = Some(place);
            }
        }
        let best = best?;
        let next = first_step(&visits, best, 1.0);
        self.stalled = self.stalled.saturating_add(1);
        if self.distances[next] < self.closest {
            self.closest = self.distances[next];
            self.stalled = 0;
        }
        let is_at_goal = self.distances[best] < 2.2 && (here - goal).norm() < TREASURE_REACH + 1.0;
        let target = if is_at_goal { beside(goal, game) } else { points[next] };
        let exposure = |height: f32| danger(here, height, 0.0) + danger(target, height, 0.6);
        let is_waiting = (target - here).norm() < 0.3;
        let gait = if is_waiting || exposure(CROUCHING_HEIGHT) + 0.3 < exposure(STANDING_HEIGHT) {
            Gait::Crouch
        } else {
            Gait::Walk
        };
        commands.extend([Command::Gait(gait), Command::GoTo(target)]);
        if self.stalled % PATIENCE == PATIENCE - 1 {
            // The coin goes to the place in sight that is farthest from both the thief and the goal.
            let merit =
                |&(place, metres): &(usize, f32)| (metres + 0.3 * self.distances[place]).to_bits();
            let far =
                near(here, 9.0).into_iter().filter(|place| place.1 > 6.0).max_by_key(merit)?;
            commands.push(Command::Throw(points[far.0]));
        }
        Some(())
    }
}
