//! Keeping the crowd's bodies on the mesh.

use ai_navmesh::Wall;
use ai_steering::crowd::{self, Fence, MAX_FENCES};
use ai_steering::vector::{cross, direction, nearest_on, perpendicular};

use crate::agent::Footing;
use crate::geometry::{distance, flat, lift};
use crate::step::Mover;
use crate::walker::Motion;
use crate::{AgentId, Error, Event, Navigation, Point, Vector};

/// Agents avoid each other if this share of their heights overlaps. It is under 1 so that the mesh's
/// error in height cannot join two storeys that are just one agent apart.
const SPAN: f32 = 0.85;
/// An agent within this many radii of an edge is on it.
const ON_EDGE: f32 = 0.01;
/// Two fences are the same if the cosine of the angle between them is above this.
const PARALLEL: f32 = 0.999;
/// The most that a push adds to an agent's top speed, as a multiple.
const PUSHED_SPEED: f32 = 1.25;

/// The nearest edges of the mesh, as lines that an agent may not cross.
struct Fences {
    list: [Fence; MAX_FENCES],
    gaps: [f32; MAX_FENCES],
    count: usize,
}

impl Fences {
    /// Each edge gives the line through its nearest point that faces the agent, as ORCA's obstacle
    /// constraints do. No edge reaches into the convex region that these lines leave.
    fn around(body: &crowd::Agent, walls: &[Wall]) -> Self {
        let unused = Fence { point: Point::origin(), normal: Vector::x() };
        let mut fences = Self { list: [unused; MAX_FENCES], gaps: [0.0; MAX_FENCES], count: 0 };
        let tolerance = ON_EDGE * body.radius;
        for wall in walls {
            let from = flat(wall.from);
            let to = flat(wall.to);
            let Some(along) = direction(to - from) else { continue };
            if cross(along, body.position - from) < -tolerance {
                continue;
            }
            // An agent that is on a corner gets no line there, or it could not go round.
            if distance(body.position, from).min(distance(body.position, to)) <= tolerance {
                continue;
            }
            let point = nearest_on(from, to, body.position);
            let gap = distance(body.position, point);
            let is_corner = point == from || point == to;
            let normal =
                if is_corner { (body.position - point) / gap } else { perpendicular(along) };
            fences.add(Fence { point, normal }, gap);
        }
        fences
    }

    /// Adds a fence, in place of a parallel or, if there is no room, any fence that is further away.
    fn add(&mut self, fence: Fence, gap: f32) {
        let known = &self.list[..self.count];
        let parallel = known.iter().position(|it| it.normal.dot(&fence.normal) > PARALLEL);
        let index = match parallel {
            Some(index) => index,
            None if self.count < MAX_FENCES => {
                self.gaps[self.count] = f32::INFINITY;
                self.count += 1;
                self.count - 1
            }
            None => (1..MAX_FENCES).fold(0, |best, index| {
                if self.gaps[index] > self.gaps[best] { index } else { best }
            }),
        };
        if gap < self.gaps[index] {
            self.list[index] = fence;
            self.gaps[index] = gap;
        }
    }
}

impl Navigation<3> {
    /// Runs the crowd for one substep, within the mesh.
    pub(crate) fn move_on_mesh(&mut self, dt: f32, mover: Mover) {
        for slot in 0..self.state.walkers.len() {
            self.footings[slot].velocity = Vector::zeros();
            self.advance_on_link(slot, dt);
            self.describe_surroundings(slot, dt);
        }
        self.move_crowd(dt, mover);
        for slot in 0..self.state.walkers.len() {
            self.follow_body(slot, dt, mover);
        }
    }

    /// Moves an agent that has a link speed along its link.
    #[inline]
    fn advance_on_link(&mut self, slot: usize, dt: f32) -> Option<()> {
        let footing = self.footings[slot];
        let speed = footing.link_speed?;
        let walker = self.state.walkers[slot].as_ref().filter(|walker| !walker.manual_links)?;
        let Motion::Manual(crossing, exit) = walker.motion else { return None };
        let id = walker.id;
        let offset = exit - footing.point;
        let step = offset.cap_magnitude(speed * dt);
        if step == offset {
            self.leave_link(id, crossing, exit).ok()?;
            self.state.events.push(Event::Crossed(id, crossing.link));
        } else {
            let position = footing.point + step;
            self.teleport_on_mesh(id, position).ok()?;
            self.crowd.set_goal(id.0, flat(position)).ok()?;
            self.crowd.set_facing(id.0, [offset.x, offset.z]).ok()?;
            self.footings[slot].velocity = step / dt;
        }
        Some(())
    }

    /// Tells the crowd an agent's storey, and the edges of the mesh near it.
    #[inline]
    fn describe_surroundings(&mut self, slot: usize, dt: f32) -> Option<()> {
        let walker = self.state.walkers[slot].as_ref()?;
        let id = walker.id.0;
        let map = self.map.mesh();
        let layer = &map.layers[usize::from(walker.layer)];
        let footing = &self.footings[slot];
        let height = SPAN * footing.height.unwrap_or(layer.height);
        self.crowd.set_vertical_span(id, Some([footing.point.y, footing.point.y + height])).ok()?;

        let body = self.crowd.get(id)?;
        let walls = &mut self.scratch.searches.mesh.walls;
        walls.clear();
        if let Some(position) = footing.on_mesh {
            let acceleration = self.crowd.settings(id)?.max_acceleration;
            let braking_time = acceleration.map_or(0.0, |it| body.max_speed / it);
            let seconds = body.obstacle_horizon.max(PUSHED_SPEED * dt).max(braking_time);
            map.mesh.walls_near(position, body.max_speed * seconds, &layer.filter, walls);
        }
        let fences = Fences::around(body, walls);
        self.crowd.set_fences(id, &fences.list[..fences.count]).ok()
    }

    /// Moves an agent along the surface toward its body, and puts the body where that move ends. So
    /// whatever the crowd has done, the agent is on the mesh. An agent on a link is held in place.
    #[inline]
    fn follow_body(&mut self, slot: usize, dt: f32, mover: Mover) -> Option<()> {
        let walker = self.state.walkers[slot].as_ref()?;
        let body = self.crowd.get(walker.id.0)?;
        let footing = &mut self.footings[slot];
        if let Some(from) = footing.on_mesh.filter(|_| !walker.is_crossing()) {
            if mover == Mover::Game {
                footing.velocity = lift::<3>(body.velocity.into(), 0.0).coords;
            } else if body.position != flat(footing.point) {
                let map = self.map.mesh();
                let filter = &map.layers[usize::from(walker.layer)].filter;
                let to =
                    map.mesh.move_along(from, lift::<3>(body.position, footing.point.y), filter);
                footing.velocity = (to.point() - footing.point) / dt;
                footing.point = to.point();
                footing.on_mesh = Some(to);
            }
        }
        if body.position != flat(footing.point) {
            self.crowd.teleport(walker.id.0, flat(footing.point)).ok()?;
        }
        Some(())
    }

    /// Puts an agent on the mesh near a point or, if it is crossing a link, exactly at the point.
    pub(crate) fn teleport_on_mesh(&mut self, id: AgentId, point: Point<3>) -> Result<(), Error> {
        let radius = self.body(id)?.radius;
        let walker = self.state.walker_mut(id)?;
        let ground = self.map.mesh().ground(walker.layer, radius, None);
        let on_mesh = if walker.is_crossing() { None } else { ground.stand(point) };
        let point = on_mesh.map_or(point, |position| position.point());
        self.crowd.teleport(id.0, flat(point))?;
        let footing = &mut self.footings[id.slot()];
        *footing = Footing { point, on_mesh, ..*footing };
        Ok(())
    }

    /// Finds an agent's polygon again after an edit, and moves the agent if its ground has gone.
    pub(crate) fn return_to_mesh(&mut self, slot: usize) -> Option<()> {
        let walker = self.state.walkers[slot].as_ref().filter(|walker| !walker.is_crossing())?;
        let id = walker.id;
        let Footing { point, on_mesh, .. } = self.footings[slot];
        let map = self.map.mesh();
        let size = map.layers[usize::from(walker.layer)].class.size;
        let any_area = ai_navmesh::Filter::for_agent(size);
        if on_mesh.is_some_and(|old| map.mesh.refresh(old, &any_area) == Some(old)) {
            return None;
        }
        self.teleport_on_mesh(id, point).ok()?;
        let moved = self.footings[slot].point;
        if distance(flat(moved), flat(point)) > ON_EDGE * self.crowd.get(id.0)?.radius {
            // Its old aim point may now be inside the obstacle, where the crowd would keep pulling it.
            self.crowd.set_goal(id.0, flat(moved)).ok()?;
            self.state.walkers[slot].as_mut()?.drop_trip();
        }
        Some(())
    }
}
