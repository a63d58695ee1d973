//! Boids, from [`ai_steering::flock`].
//!
//! Spawn entities with a [`Boid2d`] or a [`Boid3d`], and they flock. The resources [`Flock2d`] and
//! [`Flock3d`] hold the species, bounds, obstacles, food and threats.
//!
//! ```
//! use ai_bevy::prelude::*;
//! # use {bevy_app::App, bevy_math::vec3, bevy_transform::prelude::*};
//! # use bevy_time::{TimePlugin, TimeUpdateStrategy};
//!
//! let mut app = App::new();
//! app.add_plugins((TimePlugin, AiPlugin::xz()));
//! # app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
//! let birds = [vec3(4.0, 0.0, 1.0), vec3(1.0, 4.0, 0.0)].map(|velocity| {
//!     let bird = (Boid3d::new(10.0, 5.0), AgentVelocity(velocity), FaceMovement);
//!     app.world_mut().spawn((bird, Transform::from_translation(velocity))).id()
//! });
//! for _ in 0..400 {
//!     app.update();
//! }
//! let [a, b] = birds.map(|bird| app.world().get::<AgentVelocity>(bird).unwrap().0);
//! assert!(a.distance(b) < 0.2);
//! ```

use ai_steering::flock::{BoidN, FlockN, UpAxis};
use ai_steering::{Error, Id};
use bevy_app::{App, FixedUpdate};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use crate::bodies::{Bodies, Body, Movement, clear_velocity};
use crate::plugin::Step;
use crate::pose::Pose;
use crate::rejected::Rejections;
use crate::roster::{Entry, Newcomers, Roster};
use crate::{AgentVelocity, DebugShape, DebugShapes, GroundPlane, Meaning, SnapshotApp, StableId};

/// A boid that moves in the [`GroundPlane`].
pub type Boid2d = Boid<2>;
/// A boid that moves on all three axes.
pub type Boid3d = Boid<3>;
/// The flock of every [`Boid2d`]. Its points are in map coordinates.
pub type Flock2d = FlockWorld<2>;
/// The flock of every [`Boid3d`]. Its obstacles are vertical columns on the [`GroundPlane`].
pub type Flock3d = FlockWorld<3>;

/// Makes an entity a member of the flock with `D` dimensions. Any field can be changed in play.
/// Lengths are in world units, from 1e-6 to 1e6.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[require(StableId, Transform, AgentVelocity)]
#[component(on_remove = clear_velocity)]
pub struct Boid<const D: usize> {
    /// It reacts to the boids within this distance. Aim for 10 to 30 of them.
    pub perception_radius: f32,
    /// Boids within this distance push it away. From 0 to `perception_radius`; the default is half.
    pub separation_radius: f32,
    /// Its top speed, in units a second.
    pub max_speed: f32,
    /// Its index in the species of the flock's settings. The default is 0.
    pub species: usize,
}

impl<const D: usize> Boid<D> {
    /// A boid of the first species.
    pub fn new(perception_radius: f32, max_speed: f32) -> Self {
        let defaults = BoidN::new([0.0; D], [0.0; D], perception_radius, max_speed);
        Self { perception_radius, separation_radius: defaults.space, max_speed, species: 0 }
    }

    fn at(self, plane: GroundPlane, body: &Body) -> BoidN<D> {
        let position = plane.project(body.pose.position);
        let velocity = plane.project(body.velocity);
        let boid = BoidN::new(position, velocity, self.perception_radius, self.max_speed);
        BoidN { species: self.species, space: self.separation_radius, ..boid }
    }
}

/// A flock, and which entity each of its boids belongs to. The plugin inserts one with default
/// settings. If you insert another, every boid joins it on the next tick.
#[derive(Resource, Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FlockWorld<const D: usize> {
    /// The flock, for its settings, obstacles, food, threats and explanations. Add, change and
    /// remove boids through their components, and leave stepping to the plugin.
    pub flock: FlockN<D>,
    roster: Roster<Member<D>>,
}

impl<const D: usize> FlockWorld<D> {
    /// Wraps a flock that you have set up.
    pub fn new(flock: FlockN<D>) -> Self {
        Self { flock, roster: Roster::default() }
    }

    /// An entity's id in the [`flock`](Self::flock), from the first tick after it was spawned.
    pub fn boid(&self, entity: StableId) -> Option<Id> {
        self.roster.get(entity).map(|member| member.id)
    }
}

/// The components as the last tick left them. Any difference is a change that the game has made.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Member<const D: usize> {
    id: Id,
    settings: Boid<D>,
    position: Vec3,
    velocity: Vec3,
}

impl<const D: usize> Member<D> {
    fn new(id: Id, settings: Boid<D>, body: &Body) -> Self {
        Self { id, settings, position: body.pose.position, velocity: body.velocity }
    }

    fn read(
        &mut self,
        flock: &mut FlockN<D>,
        plane: GroundPlane,
        settings: Boid<D>,
        body: &Body,
    ) -> Result<(), Error> {
        let is_moved = body.has_physics || body.pose.position != self.position;
        if settings != self.settings {
            match flock.set(self.id, settings.at(plane, body)) {
                Ok(()) => self.settings = settings,
                Err(error) => {
                    // Invalid settings must not make the boid ignore its `Transform`.
                    flock.set(self.id, self.settings.at(plane, body))?;
                    return Err(error);
                }
            }
        } else if is_moved || body.velocity != self.velocity {
            flock.set(self.id, settings.at(plane, body))?;
        }
        Ok(())
    }
}

pub(crate) fn build(app: &mut App) {
    let movement = (set_up_axis, move_boids::<2>, move_boids::<3>);
    let shapes = (add_shapes::<2>, add_shapes::<3>);
    app.init_resource::<Flock2d>()
        .init_resource::<Flock3d>()
        .add_systems(FixedUpdate, movement.chain().in_set(Step::MoveBoids))
        .add_systems(FixedUpdate, shapes.chain().in_set(Step::BoidShapes))
        .snapshot_resource::<Flock2d>()
        .snapshot_resource::<Flock3d>()
        .snapshot_component::<Boid2d>()
        .snapshot_component::<Boid3d>();
}

fn set_up_axis(plane: Res<GroundPlane>, mut world: If<ResMut<Flock3d>>) {
    let up = match *plane {
        GroundPlane::Xy => UpAxis::Z,
        GroundPlane::Xz => UpAxis::Y,
    };
    if world.flock.up_axis() != up {
        world.flock.set_up_axis(up);
    }
}

fn move_boids<const D: usize>(
    time: Res<Time<Fixed>>,
    plane: Res<GroundPlane>,
    If(world): If<ResMut<FlockWorld<D>>>,
    present: Query<(Entity, &StableId), With<Boid<D>>>,
    boids: Query<&Boid<D>>,
    mut bodies: Bodies,
    mut rejections: Rejections,
    mut newcomers: Local<Newcomers>,
) {
    let plane = *plane;
    let FlockWorld { flock, roster } = world.into_inner();
    rejections.begin_tick();
    roster.pair(present, &mut newcomers, |Entry { member, .. }, is_present| {
        if !is_present {
            flock.remove(member.id);
        }
        flock.position(member.id).is_some()
    });
    roster.admit(&newcomers, |entity| {
        let settings = *boids.get(entity).ok()?;
        let body = bodies.get(entity)?;
        let id = rejections.check(entity, flock.add(settings.at(plane, &body)))?;
        Some(Member::new(id, settings, &body))
    });

    let mut all_have_physics = !roster.entries().is_empty();
    for &mut Entry { entity, ref mut member, .. } in roster.entries_mut() {
        let (Ok(&settings), Some(body)) = (boids.get(entity), bodies.get(entity)) else { continue };
        all_have_physics &= body.has_physics;
        rejections.check(entity, member.read(flock, plane, settings, &body));
    }

    let dt = time.timestep().as_secs_f32();
    if all_have_physics {
        flock.steer(dt);
    } else {
        flock.step(dt);
    }

    for &mut Entry { entity, ref mut member, .. } in roster.entries_mut() {
        let (Some(boid), Some(body)) = (flock.get(member.id), bodies.get(entity)) else { continue };
        let position = plane.lift(boid.position.into(), plane.height(body.pose.position));
        let velocity = plane.lift(boid.velocity.into(), 0.0);
        let movement = Movement {
            position: (!body.has_physics).then_some(position),
            rotation: if body.faces_movement { plane.facing(velocity) } else { None },
            velocity,
        };
        if let Some(pose) = bodies.apply(entity, movement) {
            member.position = pose.position;
            member.velocity = velocity;
        }
    }
}

fn add_shapes<const D: usize>(
    mut boids: Query<(Entity, &Boid<D>, &AgentVelocity, &mut DebugShapes)>,
    transforms: Query<&Transform>,
    parents: Query<&ChildOf>,
) {
    for (entity, boid, velocity, mut shapes) in &mut boids {
        let Some(pose) = Pose::of(entity, &transforms, &parents) else { continue };
        let centre = pose.position;
        let circle = |meaning, radius| DebugShape::Circle { meaning, centre, radius };
        shapes.0.extend([
            circle(Meaning::Body, boid.separation_radius),
            circle(Meaning::Perception, boid.perception_radius),
            DebugShape::Line { meaning: Meaning::Velocity, from: centre, to: centre + velocity.0 },
        ]);
    }
}
