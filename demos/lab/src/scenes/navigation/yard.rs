//! The scene's world: three yards, and who walks in them. The same calls serve both kinds of map.

use ai_navigation::{
    Agent, AgentId, Area, Error, Event, Grid, Link, Map, Navigation, Obstacle, ObstacleId, Pattern,
    Point, Profile, Target,
};

pub const WIDTH: u8 = 44;
pub const HEIGHT: u8 = 30;
const RADIUS: f32 = 0.4;
/// The kind of the lit area.
const LIT: u8 = 1;

/// A box, by its lowest and its highest corner.
pub type Corners = [[f32; 2]; 2];

pub const WALLS: [Corners; 8] = [
    // Between the west and east yards, with gaps for the doors.
    [[21.0, 0.0], [22.0, 4.0]],
    [[21.0, 7.0], [22.0, 13.0]],
    [[21.0, 15.0], [22.0, 21.0]],
    // Round the south yard, and across it with a gap one agent wide.
    [[0.0, 21.0], [44.0, 22.0]],
    [[21.0, 22.0], [22.0, 25.0]],
    [[21.0, 26.0], [22.0, 30.0]],
    // Pillars.
    [[12.0, 14.0], [14.0, 16.0]],
    [[26.0, 16.0], [28.0, 18.0]],
];
const DOORS: [Corners; 2] = [[[21.0, 4.0], [22.0, 7.0]], [[21.0, 13.0], [22.0, 15.0]]];
pub const LIGHT: Corners = [[29.0, 6.0], [37.0, 14.0]];
const PATROL: [[f32; 2]; 4] = [[16.5, 5.5], [26.5, 2.5], [25.5, 19.5], [9.5, 18.5]];

/// What an agent is here to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Squad,
    Patrol,
    Chaser,
    Thief,
    Porter,
    Eastbound,
    Westbound,
}

pub struct Actor {
    pub id: AgentId,
    pub role: Role,
    /// For one that goes to and fro: where it goes after it has arrived.
    way_back: Option<Point>,
}

pub struct Door {
    pub corners: Corners,
    /// Its obstacle, while it is shut.
    pub obstacle: Option<ObstacleId>,
}

pub struct Yard {
    pub world: Navigation,
    pub actors: Vec<Actor>,
    pub doors: [Door; 2],
    /// Where the squad was last sent.
    pub squad_target: Point,
}

pub fn contains([low, high]: Corners, [x, y]: [f32; 2]) -> bool {
    (low[0]..high[0]).contains(&x) && (low[1]..high[1]).contains(&y)
}

fn rectangle([low, high]: Corners) -> Obstacle {
    Obstacle::rectangle(low, high)
}

fn map(is_grid: bool) -> Result<Map, Error> {
    if is_grid {
        let is_open =
            |x, y| !WALLS.iter().any(|&wall| contains(wall, [x as f32 + 0.5, y as f32 + 0.5]));
        return Ok(Grid::from_fn(WIDTH.into(), HEIGHT.into(), is_open)?.into());
    }
    let [x, y] = [WIDTH, HEIGHT].map(f32::from);
    Map::polygons([[0.0, 0.0], [x, 0.0], [x, y], [0.0, y]], WALLS.map(rectangle))
}

impl Yard {
    pub fn new(is_grid: bool, pattern: Pattern) -> Result<Self, Error> {
        let mut world = Navigation::new(map(is_grid)?)?;
        world.add_area(Area::of_kind(rectangle(LIGHT), LIT))?;
        // Expensive enough that only those who find both doors shut, or who start beside it, use it.
        world.add_link(Link::two_way([19.5, 19.5], [23.5, 19.5], 12.0))?;
        let shy = world.add_profile(Profile::default().cost(LIT, 8.0))?;
        let doors = DOORS.map(|corners| Door { corners, obstacle: None });
        let squad_target = Point::from([39.0, 17.5]);
        let mut yard = Self { world, actors: Vec::new(), doors, squad_target };

        for place in 0..9u8 {
            let position = [3.0 + 1.2 * f32::from(place / 3), 8.0 + 1.2 * f32::from(place % 3)];
            yard.add(Role::Squad, Agent::new(position, RADIUS, 4.0), None)?;
        }
        yard.send_squad(pattern)?;

        let guard = yard.add(Role::Patrol, Agent::new([9.5, 5.5], RADIUS, 3.5), None)?;
        yard.world.set_target(guard, Target::patrol(PATROL))?;
        let chaser = yard.add(Role::Chaser, Agent::new([2.5, 2.5], RADIUS, 3.2), None)?;
        yard.world.set_target(chaser, guard)?;

        let thief = Agent { profile: shy, ..Agent::new([25.5, 9.5], RADIUS, 3.0) };
        yard.add(Role::Thief, thief, Some([41.5, 9.5]))?;
        yard.add(Role::Porter, Agent::new([25.5, 11.5], RADIUS, 3.0), Some([41.5, 11.5]))?;

        for place in 0..12u8 {
            let x = 6.5 + 2.0 * f32::from(place / 4);
            let y = 23.0 + 2.0 * f32::from(place % 4);
            // Each has a place of its own at either end, between those of the other stream.
            let east = Agent::new([x, y], RADIUS, 4.0);
            yard.add(Role::Eastbound, east, Some([x + 20.0, y]))?;
            let west = Agent::new([x + 27.0, y], RADIUS, 4.0);
            yard.add(Role::Westbound, west, Some([x + 7.0, y]))?;
        }
        Ok(yard)
    }

    /// Adds an agent. With a `far_end`, it goes to and fro between there and where it starts.
    fn add(
        &mut self,
        role: Role,
        agent: Agent,
        far_end: Option<[f32; 2]>,
    ) -> Result<AgentId, Error> {
        let id = self.world.add(agent)?;
        if let Some(far_end) = far_end {
            self.world.set_target(id, far_end)?;
        }
        self.actors.push(Actor { id, role, way_back: far_end.map(|_| agent.position) });
        Ok(id)
    }

    pub fn send_squad(&mut self, pattern: Pattern) -> Result<(), Error> {
        let squad = self.actors.iter().filter(|actor| actor.role == Role::Squad);
        let squad: Vec<AgentId> = squad.map(|actor| actor.id).collect();
        self.world.order_group(&squad, self.squad_target, pattern)
    }

    pub fn toggle_door(&mut self, number: usize) -> Result<(), Error> {
        let door = &mut self.doors[number];
        match door.obstacle.take() {
            Some(obstacle) => _ = self.world.remove_obstacle(obstacle)?,
            None => door.obstacle = Some(self.world.add_obstacle(rectangle(door.corners))?),
        }
        Ok(())
    }

    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.world.step(dt);
        for actor in &mut self.actors {
            if self.world.events().contains(&Event::Arrived(actor.id))
                && let Some(&Target::Point(here)) = self.world.target(actor.id)
                && let Some(next) = &mut actor.way_back
            {
                self.world.set_target(actor.id, std::mem::replace(next, here))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use ai_navigation::Status;

    use super::*;

    #[test]
    fn with_the_doors_shut_everyone_does_what_the_scene_says_on_both_maps() {
        for is_grid in [true, false] {
            let mut yard = Yard::new(is_grid, Pattern::Wedge).unwrap();
            yard.toggle_door(0).unwrap();
            yard.toggle_door(1).unwrap();
            let mut lit = Vec::new();
            let mut events = Vec::new();
            for _ in 0..60 * 30 {
                yard.step(1.0 / 30.0).unwrap();
                events.extend_from_slice(yard.world.events());
                let is_lit = |id| contains(LIGHT, yard.world.position(id).unwrap().into());
                lit.extend(yard.actors.iter().filter(|it| is_lit(it.id)).map(|it| it.role));
            }
            assert!(lit.contains(&Role::Porter) && !lit.contains(&Role::Thief), "grid: {is_grid}");
            for &Actor { id, role, way_back } in &yard.actors {
                let crossed = |event: &Event| matches!(event, Event::Crossed(who, _) if *who == id);
                let is_right = match role {
                    Role::Squad => yard.world.status(id) == Some(Status::Arrived),
                    Role::Patrol => events.contains(&Event::Waypoint(id, PATROL.len() - 1)),
                    Role::Chaser => true,
                    _ => events.contains(&Event::Arrived(id)),
                };
                let takes_link = way_back.is_none();
                assert!(is_right, "grid: {is_grid}, {role:?} {id}");
                assert_eq!(events.iter().any(crossed), takes_link, "grid: {is_grid}, {role:?}");
            }
        }
    }
}
