//! Each behaviour, as the few lines that a game would write to use it.

use ai_steering::behaviour::*;
use ai_steering::{Body, Obstacles, Point, Vector};
use rand_pcg::Pcg32;

use self::Prop::*;
use super::DT;

pub const HALF: [f32; 2] = [20.0, 13.5];
pub const ROUTE: [[f32; 2]; 6] =
    [[-15.0, 8.0], [-12.0, -9.0], [0.0, -3.0], [14.0, -9.0], [16.0, 6.0], [2.0, 10.0]];

pub fn rocks() -> [Disc; 5] {
    let rocks =
        [[-8.0, -4.0, 2.5], [-3.0, 6.0, 2.0], [2.0, -2.0, 3.0], [9.0, 6.0, 1.8], [11.0, -7.0, 1.5]];
    rocks.map(|[x, y, radius]| Disc::new([x, y], radius))
}

/// A whirlpool round `target`.
pub fn flow(at: Point, target: Point) -> Vector {
    let to = target - at;
    Vector::from([-to.y, to.x]) + to * (0.1 * (to.norm() - 6.0))
}

/// What a body remembers between steps.
#[derive(Clone, Default)]
pub struct Mind {
    pub wander: Wander,
    pub follower: PathFollower,
    pub aim: Point,
    pub map: ContextMap,
}

/// All that one body knows.
pub struct View<'a> {
    pub me: &'a Body,
    pub mind: &'a mut Mind,
    pub rng: &'a mut Pcg32,
    pub target: Point,
    /// The red body, which patrols.
    pub other: &'a Body,
    pub mates: &'a [Body],
    pub walls: &'a Obstacles,
    /// The value of the behaviour's own slider.
    pub knob: f32,
}

impl View<'_> {
    fn near(&self, range: f32) -> impl Iterator<Item = &Body> + Clone {
        self.mates.iter().filter(move |mate| (mate.position - self.me.position).norm() < range)
    }

    fn stroll(&mut self, turn_rate: f32) -> Vector {
        let settings = WanderSettings { pace: 0.8, turn_rate, ..WanderSettings::default() };
        wander(self.me, &mut self.mind.wander, &settings, DT, self.rng)
    }

    fn apart(&mut self, range: f32) -> Vector {
        separation(self.me, self.mates.iter().map(|mate| mate.position), range, self.rng)
    }
}

/// Something that is drawn, and that a behaviour uses.
#[derive(Clone, Copy, PartialEq)]
pub enum Prop {
    Target,
    Other,
    Mates,
    Rocks,
    Walls,
    Fence,
    Route,
    Flow,
    Map,
    /// The body looks at the target, and not where it is going.
    Gaze,
}

pub struct Act {
    pub name: &'static str,
    pub props: &'static [Prop],
    /// A slider's name, first value and greatest value.
    pub knob: Option<(&'static str, f32, f32)>,
    /// The forces, most urgent first.
    pub forces: fn(&mut View) -> Vec<(&'static str, Vector)>,
}

const fn act(
    name: &'static str,
    props: &'static [Prop],
    knob: Option<(&'static str, f32, f32)>,
    forces: fn(&mut View) -> Vec<(&'static str, Vector)>,
) -> Act {
    Act { name, props, knob, forces }
}

pub const ACTS: &[Act] = &[
    act("Seek", &[Target], None, |v| vec![("seek", seek(v.me, v.target))]),
    act("Flee", &[Target], None, |v| vec![("flee", flee(v.me, v.target))]),
    act("Arrive", &[Target], None, |v| vec![("arrive", arrive(v.me, v.target))]),
    act("Pursue", &[Other], Some(("look ahead", 2.0, 5.0)), |v| {
        vec![("pursue", pursue(v.me, v.other, v.knob))]
    }),
    act("Evade", &[Other], Some(("look ahead", 2.0, 5.0)), |v| {
        vec![("evade", evade(v.me, v.other, v.knob))]
    }),
    act("Offset pursuit", &[Other], Some(("offset", 2.0, 5.0)), |v| {
        vec![(
            "hold place",
            offset_pursuit(v.me, v.other, beside(v.other.velocity, -v.knob, v.knob)),
        )]
    }),
    act("Wander", &[], Some(("turn rate", 1.5, 5.0)), |v| vec![("wander", v.stroll(v.knob))]),
    act("Interpose", &[Target, Other], Some(("share", 0.5, 1.0)), |v| {
        vec![("interpose", interpose(v.me, &Body::new(v.target, 0.0), v.other, v.knob))]
    }),
    act("Hide", &[Other, Rocks], Some(("margin", 1.5, 4.0)), |v| {
        let avoid = avoid_obstacles(v.me, 0.4, rocks(), 0.5);
        vec![("avoid", avoid), ("hide", hide(v.me, v.other.position, rocks(), v.knob))]
    }),
    act("Face", &[Target, Gaze], None, |v| vec![("wander", v.stroll(1.5))]),
    act("Match velocity", &[Other], None, |v| {
        vec![("match", match_velocity(v.me, v.other.velocity))]
    }),
    act("Path", &[Route], Some(("look ahead", 2.0, 8.0)), |v| {
        let settings = PathSettings { look_ahead: v.knob, looped: true, ..PathSettings::default() };
        let step = follow_path(v.me, &mut v.mind.follower, &ROUTE, &settings, DT);
        v.mind.aim = step.aim;
        vec![("follow", step.force)]
    }),
    act("Flow field", &[Target, Flow], None, |v| {
        vec![("follow", follow_flow(v.me, |at| flow(at, v.target)))]
    }),
    act("Follow wall", &[Walls], Some(("distance", 1.5, 4.0)), |v| {
        vec![("follow", follow_wall(v.me, v.knob, |at| v.walls.nearest(at, 50.0)))]
    }),
    act("Avoid walls", &[Walls], Some(("look ahead", 0.6, 2.0)), |v| {
        let feelers = Feelers { look_ahead: v.knob, margin: 1.0 };
        let avoid = avoid_walls(v.me, &feelers, |from, to| v.walls.cast(from, to));
        vec![("avoid", avoid * 2.0), ("wander", v.stroll(1.0))]
    }),
    act("Bounds", &[Target, Fence], Some(("size", 8.0, 13.0)), |v| {
        vec![
            ("stay in", stay_in_bounds(v.me, [-v.knob; 2], [v.knob; 2])),
            ("seek", seek(v.me, v.target)),
        ]
    }),
    act("Queue", &[Target, Mates], Some(("gap", 1.6, 4.0)), |v| {
        vec![("queue", queue(v.me, v.target, v.mates.iter().map(|mate| mate.position), v.knob))]
    }),
    act("Separation", &[Target, Mates], Some(("range", 3.0, 8.0)), |v| {
        vec![("separation", v.apart(v.knob) * 2.0), ("arrive", arrive(v.me, v.target) * 0.2)]
    }),
    act("Alignment", &[Mates], Some(("range", 7.0, 20.0)), |v| {
        let align = alignment(v.me, v.near(v.knob).map(|mate| mate.velocity));
        vec![
            ("separation", v.apart(2.0)),
            ("alignment", align * 0.4),
            ("wander", v.stroll(1.0) * 0.5),
        ]
    }),
    act("Cohesion", &[Mates], Some(("range", 12.0, 30.0)), |v| {
        let draw = cohesion(v.me, v.near(v.knob).map(|mate| mate.position), v.knob);
        vec![("separation", v.apart(2.0)), ("cohesion", draw), ("wander", v.stroll(1.0) * 0.3)]
    }),
    act("Obstacles", &[Target, Rocks], Some(("look ahead", 1.0, 3.0)), |v| {
        vec![
            ("avoid", avoid_obstacles(v.me, 0.6, rocks(), v.knob)),
            ("arrive", arrive(v.me, v.target)),
        ]
    }),
    act("Potential field", &[Target, Rocks], Some(("repulsion", 5.0, 12.0)), |v| {
        let goal = Charge { position: v.target, strength: 1.0, range: f32::INFINITY };
        let repel = |rock: Disc| Charge {
            position: rock.centre,
            strength: -v.knob,
            range: 2.6 * rock.radius,
        };
        vec![("field", potential_field(v.me, rocks().map(repel).into_iter().chain([goal])))]
    }),
    act("Context", &[Target, Rocks, Map], Some(("range", 4.0, 10.0)), |v| {
        let (map, to_target) = (&mut v.mind.map, v.target - v.me.position);
        map.clear();
        map.want(to_target, f32::from(to_target.norm() > 1.0));
        for rock in rocks() {
            map.avoid(v.me.position, Disc { radius: rock.radius + 0.6, ..rock }, v.knob);
        }
        vec![("chosen", map.steer(v.me, 0.05))]
    }),
];
