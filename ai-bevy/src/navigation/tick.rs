//! One tick of navigation: read the components, step the world, and write the results.

use ai_navigation::{AgentId, Event, Navigation, Point, Status, Target};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Quat, Vec3};
use bevy_time::{Fixed, Time};

use super::{Arrived, Destination, NavAgent, NavMessage, NavMessageKind, NavTarget, NavWorld};
use crate::bodies::{Bodies, Movement};
use crate::rejected::Rejections;
use crate::roster::{BySlot, Entry, Newcomers, Roster};
use crate::{GroundPlane, StableId};

/// The components as the last tick left them. Any difference is a change that the game has made.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Member<const D: usize> {
    pub id: AgentId,
    settings: NavAgent,
    position: Vec3,
    rotation: Quat,
    /// The agent's facing when its rotation was last read or written.
    facing: Vec3,
    /// The target that was passed on. If the agent has another, the game has ordered it directly.
    target: Option<Target<D>>,
    /// Whether a link has moved the agent in this tick, so that a physics body must follow.
    #[cfg_attr(feature = "serde", serde(skip))]
    has_crossed: bool,
}

/// The Bevy side of a tick.
#[derive(SystemParam)]
pub(super) struct Agents<'w, 's> {
    plane: Res<'w, GroundPlane>,
    ids: Query<'w, 's, (Entity, &'static StableId), With<NavAgent>>,
    settings: Query<'w, 's, &'static NavAgent>,
    destinations: Query<'w, 's, &'static mut Destination>,
    bodies: Bodies<'w, 's>,
    arrivals: MessageWriter<'w, Arrived>,
    messages: MessageWriter<'w, NavMessage>,
    rejections: Rejections<'w, 's>,
    newcomers: Local<'s, Newcomers>,
    by_slot: Local<'s, BySlot>,
}

pub(super) fn move_agents<const D: usize>(
    time: Res<Time<Fixed>>,
    If(world): If<ResMut<NavWorld<D>>>,
    mut agents: Agents,
) {
    let NavWorld { navigation, roster } = world.into_inner();
    agents.rejections.begin_tick();
    agents.add_and_remove(navigation, roster);

    let mut all_have_physics = !roster.entries().is_empty();
    for entry in roster.entries_mut() {
        all_have_physics &= agents.read_body(navigation, entry) == Some(true);
    }
    for index in 0..roster.entries().len() {
        agents.read_destination(navigation, roster, index);
    }

    let dt = time.timestep().as_secs_f32();
    if all_have_physics {
        navigation.steer(dt);
    } else {
        navigation.step(dt);
    }

    agents.write_messages(navigation, roster);
    for entry in roster.entries_mut() {
        agents.write_body(navigation, entry);
    }
}

impl Agents<'_, '_> {
    fn add_and_remove<const D: usize>(
        &mut self,
        navigation: &mut Navigation<D>,
        roster: &mut Roster<Member<D>>,
    ) {
        roster.pair(self.ids, &mut self.newcomers, |Entry { member, .. }, is_present| {
            if !is_present {
                navigation.remove(member.id);
            }
            navigation.status(member.id).is_some()
        });

        let plane = super::plane_of::<D>(*self.plane);
        roster.admit(&self.newcomers, |entity| {
            let settings = *self.settings.get(entity).ok()?;
            let pose = self.bodies.get(entity)?.pose;
            let agent = settings.at::<D>(settings.feet(plane, pose.position));
            let id = self.rejections.check(entity, navigation.add(agent))?;
            if let Ok(mut destination) = self.destinations.get_mut(entity) {
                destination.is_new = true;
            }
            let mut member = Member {
                id,
                settings,
                position: pose.position,
                rotation: pose.rotation,
                facing: Vec3::ZERO,
                target: None,
                has_crossed: false,
            };
            member.read_rotation(navigation, plane, pose.rotation);
            Some(member)
        });
    }

    /// Passes on changes to the settings and the `Transform`. Returns whether the agent has physics.
    fn read_body<const D: usize>(
        &mut self,
        navigation: &mut Navigation<D>,
        &mut Entry { entity, ref mut member, .. }: &mut Entry<Member<D>>,
    ) -> Option<bool> {
        let plane = super::plane_of::<D>(*self.plane);
        let settings = self.settings.get(entity).ok()?;
        let body = self.bodies.get(entity)?;
        let position: [f32; D] = navigation.position(member.id)?.into();

        // The feet are found first, so that a new base offset moves the entity and not the agent.
        let feet: [f32; D] = member.settings.feet(plane, body.pose.position);
        let expected =
            if body.has_physics { position } else { member.settings.feet(plane, member.position) };
        if *settings != member.settings {
            let result = navigation.set(member.id, settings.at(position));
            if self.rejections.check(entity, result).is_some() {
                member.settings = *settings;
            }
        }
        // Gravity must not pull a body off a ladder, but the game can still teleport that body.
        let is_held = body.has_physics
            && member.is_carried(navigation)
            && body.pose.position.distance(member.position) < member.settings.radius;
        if feet != expected && !is_held {
            // Physics also reports the agent's own steps, so it must not move its resting place.
            let result = if body.has_physics {
                navigation.set_position(member.id, feet)
            } else {
                navigation.displace(member.id, feet)
            };
            self.rejections.check(entity, result);
        }
        if body.faces_movement && body.pose.rotation != member.rotation {
            member.read_rotation(navigation, plane, body.pose.rotation);
        }
        Some(body.has_physics)
    }

    fn read_destination<const D: usize>(
        &mut self,
        navigation: &mut Navigation<D>,
        roster: &mut Roster<Member<D>>,
        index: usize,
    ) -> Option<()> {
        let Entry { entity, ref member, .. } = roster.entries()[index];
        let id = member.id;
        let mut destination = self.destinations.get_mut(entity).ok()?;
        let destination = destination.bypass_change_detection();
        let is_new = std::mem::take(&mut destination.is_new);
        let finishes_link = std::mem::take(&mut destination.finishes_link);
        let has_crossed = finishes_link && navigation.finish_link(id).is_ok();
        if !is_new && navigation.target(id) != member.target.as_ref() {
            destination.target = None;
        }

        // An entity can move at any time, so it is looked up on every tick.
        let follows_entity = destination.target.as_ref().and_then(NavTarget::entity).is_some();
        let had_target = member.target.is_some();
        roster.entries_mut()[index].member.has_crossed = has_crossed;
        if !is_new && !follows_entity {
            return None;
        }

        let destination = self.destinations.get(entity).ok()?;
        let wanted = destination.target.as_ref();
        let mut target = wanted.and_then(|wanted| self.convert(wanted, roster));
        if follows_entity && target.is_none() && (is_new || had_target) {
            self.messages.write(NavMessage { entity, kind: NavMessageKind::TargetGone });
        }
        if let Some(order) = target.clone() {
            let result = navigation.set_target_within(id, order, destination.within);
            target = self.rejections.check(entity, result).and(target);
        }
        if target.is_none() && navigation.target(id).is_some() {
            self.rejections.check(entity, navigation.stop(id));
        }
        roster.entries_mut()[index].member.target = target;
        Some(())
    }

    /// A target in map coordinates. `None` if it is an entity that is gone.
    fn convert<const D: usize>(
        &self,
        target: &NavTarget,
        roster: &Roster<Member<D>>,
    ) -> Option<Target<D>> {
        let plane = super::plane_of::<D>(*self.plane);
        let project = |point: &Vec3| plane.project::<D>(*point);
        let agent = |entity| Some(roster.get(*self.ids.get(entity).ok()?.1)?.id);
        let position = |entity| Some(project(&self.bodies.pose(entity)?.position));
        Some(match *target {
            NavTarget::Point(point) => project(&point).into(),
            NavTarget::Nearest(places) => places.into(),
            NavTarget::Waypoints(ref points) => Target::waypoints(points.iter().map(project)),
            NavTarget::Patrol(ref points) => Target::patrol(points.iter().map(project)),
            NavTarget::AwayFromPoint(point, distance) => {
                Target::away_from(project(&point), distance)
            }
            NavTarget::Entity(entity) => match agent(entity) {
                Some(agent) => agent.into(),
                None => position(entity)?.into(),
            },
            NavTarget::AwayFromEntity(entity, distance) => match agent(entity) {
                Some(agent) => Target::away_from(agent, distance),
                None => Target::away_from(position(entity)?, distance),
            },
        })
    }

    fn write_messages<const D: usize>(
        &mut self,
        navigation: &Navigation<D>,
        roster: &mut Roster<Member<D>>,
    ) {
        if navigation.events().is_empty() {
            return;
        }
        self.by_slot.refill(roster, |member| member.id.slot());

        let plane = super::plane_of::<D>(*self.plane);
        for event in navigation.events() {
            let index = self.by_slot.index(event.agent().slot());
            let entry = index.and_then(|index| roster.entries_mut().get_mut(index));
            // An agent that the game has added directly has no entity.
            let Some(entry) = entry.filter(|entry| entry.member.id == event.agent()) else {
                continue;
            };
            let entity = entry.entity;
            let height = plane.height(entry.member.position);
            let lift = |point: Point<D>| plane.lift(point.into(), height);
            let kind = match *event {
                Event::Arrived(_) => {
                    self.arrivals.write(Arrived { entity });
                    continue;
                }
                Event::Waypoint(_, index) => NavMessageKind::Waypoint(index),
                Event::Blocked(_) => NavMessageKind::Blocked,
                Event::Resumed(_) => NavMessageKind::Resumed,
                Event::Stuck(_) => NavMessageKind::Stuck,
                Event::TargetGone(_) => NavMessageKind::TargetGone,
                Event::AtLink { link, from, to, .. } => {
                    NavMessageKind::AtLink { link, from: lift(from), to: lift(to) }
                }
                Event::Crossed(_, link) => {
                    entry.member.has_crossed = true;
                    NavMessageKind::Crossed(link)
                }
                // The enum is non-exhaustive.
                _ => continue,
            };
            self.messages.write(NavMessage { entity, kind });
        }
    }

    fn write_body<const D: usize>(
        &mut self,
        navigation: &Navigation<D>,
        &mut Entry { entity, ref mut member, .. }: &mut Entry<Member<D>>,
    ) -> Option<()> {
        let plane = super::plane_of::<D>(*self.plane);
        let body = self.bodies.get(entity)?;
        let status = navigation.status(member.id)?;
        if let Ok(mut destination) = self.destinations.get_mut(entity)
            && destination.status != status
        {
            destination.status = status;
        }

        let is_carried = member.is_carried(navigation);
        let is_placed = !body.has_physics || member.has_crossed || is_carried;
        let velocity = plane.lift::<D>(navigation.velocity(member.id)?.into(), 0.0);
        let velocity = match (body.has_physics, is_carried) {
            (false, _) => velocity,
            (true, false) => plane.to_world(plane.to_map(velocity), 0.0),
            // The body has been moved already, and must not be moved twice.
            (true, true) => Vec3::ZERO,
        };
        let feet: [f32; D] = navigation.position(member.id)?.into();
        let position = member.settings.translation(plane, feet, plane.height(body.pose.position));
        let facing = plane.lift::<D>(navigation.facing(member.id)?.into(), 0.0);
        let has_turned = body.faces_movement && facing != member.facing;
        let movement = Movement {
            position: is_placed.then_some(position),
            rotation: if has_turned { plane.facing(facing) } else { None },
            velocity,
        };
        let pose = self.bodies.apply(entity, movement)?;
        member.position = pose.position;
        member.rotation = pose.rotation;
        member.facing = facing;
        member.has_crossed = false;
        Some(())
    }
}

impl<const D: usize> Member<D> {
    /// Whether the agent is being moved along a link at its link speed.
    fn is_carried(&self, navigation: &Navigation<D>) -> bool {
        !self.settings.manual_links && navigation.status(self.id) == Some(Status::AtLink)
    }

    fn read_rotation(
        &mut self,
        navigation: &mut Navigation<D>,
        plane: GroundPlane,
        rotation: Quat,
    ) {
        // An entity that looks straight up or down has no facing, and its agent keeps the old one.
        _ = navigation.set_facing(self.id, plane.project::<D>(rotation * plane.forward()));
        if let Some(facing) = navigation.facing(self.id) {
            self.facing = plane.lift::<D>(facing.into(), 0.0);
        }
    }
}
