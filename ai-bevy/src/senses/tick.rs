//! One tick of perception: read the components, step the manager, and write memories and messages.

use ai_tactics::Error;
use ai_tactics::perception::{Agent, EventKind, Id, Perception};
use bevy_ecs::prelude::*;
use bevy_ecs::system::{StaticSystemParam, SystemParam, SystemParamItem};
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;

use super::{
    Disturbance, LineOfSight, Memories, Memory, Perceivable, Perceiver, PerceptionWorld,
    SenseMessage, Sighted, perceived, to_glam,
};
use crate::pose::Pose;
use crate::rejected::Rejections;
use crate::roster::{BySlot, Entry, Newcomers, Roster};
use crate::{GroundPlane, StableId};

/// The components as they were last passed on. Any difference is a change that the game has made.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Member {
    pub id: Id,
    perceivable: Perceivable,
    perceiver: Option<Perceiver>,
}

/// The Bevy side of a tick.
#[derive(SystemParam)]
pub(super) struct Agents<'w, 's> {
    plane: Res<'w, GroundPlane>,
    ids: Query<'w, 's, (Entity, &'static StableId), With<Perceivable>>,
    settings: Query<'w, 's, (&'static Perceivable, Option<&'static Perceiver>)>,
    transforms: Query<'w, 's, &'static Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    memories: Query<'w, 's, &'static mut Memories>,
    sightings: MessageWriter<'w, Sighted>,
    messages: MessageWriter<'w, SenseMessage>,
    rejections: Rejections<'w, 's>,
    newcomers: Local<'s, Newcomers>,
    by_slot: Local<'s, BySlot>,
    /// The agents that were removed in this tick, sorted. Events still name them.
    departed: Local<'s, Vec<(Id, Entity)>>,
}

pub(super) fn perceive<Walls: SystemParam + 'static>(
    time: Res<Time<Fixed>>,
    If(world): If<ResMut<PerceptionWorld>>,
    mut agents: Agents,
    walls: StaticSystemParam<Walls>,
) where
    for<'w, 's> SystemParamItem<'w, 's, Walls>: LineOfSight,
{
    let world = world.into_inner();
    agents.read(world);
    world.flush_stimuli();

    // Both closures need the walls, but the manager never calls one from within the other.
    let walls = std::cell::RefCell::new(walls.into_inner());
    let mut budget = world.ray_budget;
    world.report = world.perception.step_with_paths(
        time.timestep().as_secs_f32(),
        &mut budget,
        |from, to| walls.borrow_mut().is_clear(to_glam(from), to_glam(to)),
        |from, to, limit| walls.borrow_mut().path_distance(to_glam(from), to_glam(to), limit),
    );
    agents.write(world);
}

impl Agents<'_, '_> {
    fn read(&mut self, PerceptionWorld { perception, roster, .. }: &mut PerceptionWorld) {
        let plane = *self.plane;
        self.rejections.begin_tick();
        self.departed.clear();
        roster.pair(self.ids, &mut self.newcomers, |entry, is_present| {
            if !is_present {
                perception.remove(entry.member.id);
                self.departed.push((entry.member.id, entry.entity));
            }
            perception.get(entry.member.id).is_some()
        });
        self.departed.sort_unstable();

        roster.admit(&self.newcomers, |entity| {
            let (perceivable, perceiver) = self.settings.get(entity).ok()?;
            let pose = Pose::of(entity, &self.transforms, &self.parents)?;
            let placed = Agent::new(perceived(plane, pose.position), 0);
            let agent = configure(&placed, plane, perceivable, perceiver);
            let id = self.rejections.check(entity, perception.add(agent))?;
            Some(Member { id, perceivable: perceivable.clone(), perceiver: perceiver.copied() })
        });

        for &mut Entry { entity, ref mut member, .. } in roster.entries_mut() {
            let Ok((perceivable, perceiver)) = self.settings.get(entity) else { continue };
            let Some(pose) = Pose::of(entity, &self.transforms, &self.parents) else { continue };
            let position = perceived(plane, pose.position);
            let facing = perceived(plane, pose.rotation * plane.forward());
            self.rejections.check(entity, perception.set_position(member.id, position));
            self.rejections.check(entity, perception.set_facing(member.id, facing));
            self.rejections.check(entity, member.read(perception, plane, perceivable, perceiver));
        }
    }

    fn write(&mut self, PerceptionWorld { perception, roster, .. }: &PerceptionWorld) {
        self.by_slot.refill(roster, |member| member.id.index());
        let entity_of = |id: Id| entity_of(id, roster, &self.by_slot, &self.departed);

        for event in perception.events() {
            // An agent that the game has added directly has no entity.
            let Some(observer) = entity_of(event.observer) else { continue };
            let target = event.target.and_then(entity_of);
            let position = to_glam(event.position);
            if let (EventKind::Gained, Some(target)) = (event.kind, target) {
                self.sightings.write(Sighted { observer, target, position });
            } else {
                self.messages.write(SenseMessage { observer, target, position, kind: event.kind });
            }
        }

        for Entry { entity, member, .. } in roster.entries() {
            let Ok(mut memories) = self.memories.get_mut(*entity) else { continue };
            let focus = perception.focus(member.id).and_then(|focus| entity_of(focus.target));
            let disturbance = perception.disturbance(member.id).map(|it| Disturbance {
                position: to_glam(it.position),
                sense: it.sense,
                age: it.age,
            });
            let mut recalled = perception.memories(member.id).peekable();
            // An observer with nothing on its mind is not marked as changed.
            if recalled.peek().is_none() && disturbance.is_none() {
                memories.set_if_neq(Memories::default());
                continue;
            }
            let memories = memories.into_inner();
            memories.targets.clear();
            memories.targets.extend(recalled.filter_map(|memory| {
                Some(Memory {
                    target: entity_of(memory.target)?,
                    position: to_glam(memory.position),
                    velocity: to_glam(memory.velocity),
                    predicted: to_glam(memory.predicted),
                    age: memory.age,
                    confidence: memory.confidence,
                    awareness: memory.awareness,
                    level: memory.level,
                    visible: memory.visible,
                    sense: memory.sense,
                })
            }));
            memories.focus = memories.targets.iter().position(|it| Some(it.target) == focus);
            memories.disturbance = disturbance;
        }
    }
}

fn entity_of(
    id: Id,
    roster: &Roster<Member>,
    by_slot: &BySlot,
    departed: &[(Id, Entity)],
) -> Option<Entity> {
    let entry = by_slot.index(id.index()).and_then(|index| roster.entries().get(index));
    if let Some(entry) = entry.filter(|entry| entry.member.id == id) {
        return Some(entry.entity);
    }
    departed.binary_search_by_key(&id, |&(id, _)| id).ok().map(|index| departed[index].1)
}

impl Member {
    fn read(
        &mut self,
        perception: &mut Perception<3>,
        plane: GroundPlane,
        perceivable: &Perceivable,
        perceiver: Option<&Perceiver>,
    ) -> Result<(), Error> {
        // Light can change the visibility on every tick, so it has a path that does not allocate.
        if perceivable.visibility != self.perceivable.visibility {
            perception.set_visibility(self.id, perceivable.visibility)?;
            self.perceivable.visibility = perceivable.visibility;
        }
        if *perceivable != self.perceivable || perceiver != self.perceiver.as_ref() {
            perception.modify(self.id, |agent| {
                *agent = configure(agent, plane, perceivable, perceiver);
            })?;
            self.perceivable.clone_from(perceivable);
            self.perceiver = perceiver.copied();
        }
        Ok(())
    }
}

/// An agent with the pose of `placed` and the settings of the components.
fn configure(
    placed: &Agent<3>,
    plane: GroundPlane,
    perceivable: &Perceivable,
    perceiver: Option<&Perceiver>,
) -> Agent<3> {
    let samples = perceivable.samples.iter().map(|&sample| perceived(plane, sample));
    let mut agent =
        Agent::new(placed.position, perceivable.team).facing(placed.facing).with_samples(samples);
    agent.visibility = perceivable.visibility;
    let Some(perceiver) = perceiver else { return agent };
    agent.notices = perceiver.notices.unwrap_or(agent.notices);
    agent.allies = perceiver.allies.unwrap_or(agent.allies);
    agent.with_senses(perceiver.senses).with_eye(perceived(plane, perceiver.eye))
}
