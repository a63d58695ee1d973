//! What a query knows of the world, and the measurements that it makes there.

use std::fmt;

use super::{Anchor, Measure, Test};
use crate::geometry::{angle_between, array, distance, normalized, offset};
use crate::{Claims, Point, Space, Up};

/// The positions and closures that a query uses. Build one for each call, starting from
/// [`new`](Self::new), and set only what the query needs.
///
/// The type parameters after `D` are the types of the closures, and are always inferred.
pub struct Context<
    'a,
    const D: usize,
    L = fn(Point<D>, Point<D>) -> bool,
    P = fn(Point<D>, Point<D>) -> Option<f32>,
    V = fn(&str, Point<D>) -> Option<f32>,
    J = fn(Point<D>) -> Option<Point<D>>,
> {
    scene: Scene<'a, D>,
    claims: Option<(&'a mut Claims<D>, u64)>,
    line_of_sight: Option<L>,
    path_cost: Option<P>,
    values: Option<V>,
    project: Option<J>,
}

/// The part of a context that is plain data.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a, const D: usize> {
    agent: Point<D>,
    facing: Option<[f32; D]>,
    target: Option<Point<D>>,
    target_facing: Option<[f32; D]>,
    threats: &'a [Point<D>],
    named: &'a [(&'a str, Point<D>)],
    eye_height: f32,
    pub points: Option<&'a [Point<D>]>,
    pub places: Option<&'a dyn Space<D>>,
    pub up: Up,
    pub seed: u64,
}

impl<const D: usize, L, P, V, J> fmt::Debug for Context<'_, D, L, P, V, J> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Scene { agent, target, .. } = &self.scene;
        formatter
            .debug_struct("Context")
            .field("agent", agent)
            .field("target", target)
            .finish_non_exhaustive()
    }
}

impl<const D: usize> Context<'_, D> {
    /// A context with only the position of the agent that asks.
    pub fn new(agent: impl Into<[f32; D]>) -> Self {
        let scene = Scene {
            agent: agent.into().into(),
            facing: None,
            target: None,
            target_facing: None,
            threats: &[],
            named: &[],
            eye_height: 0.0,
            points: None,
            places: None,
            up: Up::Y,
            seed: 0,
        };
        Self {
            scene,
            claims: None,
            line_of_sight: None,
            path_cost: None,
            values: None,
            project: None,
        }
    }
}

impl<'a, const D: usize, L, P, V, J> Context<'a, D, L, P, V, J> {
    /// Sets the direction that the agent faces.
    #[must_use]
    pub fn facing(mut self, direction: impl Into<[f32; D]>) -> Self {
        self.scene.facing = normalized(direction.into());
        self
    }

    /// Sets the position of [`Anchor::Target`]. Pass a remembered position, to keep the agent fair.
    #[must_use]
    pub fn target(mut self, position: impl Into<[f32; D]>) -> Self {
        self.scene.target = Some(position.into().into());
        self
    }

    /// Sets the direction that the target faces.
    #[must_use]
    pub fn target_facing(mut self, direction: impl Into<[f32; D]>) -> Self {
        self.scene.target_facing = normalized(direction.into());
        self
    }

    /// Sets the positions that [`Anchor::Threats`] has beside the target.
    #[must_use]
    pub fn threats(mut self, positions: &'a [Point<D>]) -> Self {
        self.scene.threats = positions;
        self
    }

    /// Sets the positions of [`Anchor::Named`].
    #[must_use]
    pub fn named(mut self, anchors: &'a [(&'a str, Point<D>)]) -> Self {
        self.scene.named = anchors;
        self
    }

    /// Sets how far above an anchor its rays start, in 3D. The default is 0.
    #[must_use]
    pub fn eye_height(mut self, height: f32) -> Self {
        self.scene.eye_height = height;
        self
    }

    /// Sets the vertical axis, in 3D. The default is y.
    #[must_use]
    pub fn up(mut self, up: Up) -> Self {
        self.scene.up = up;
        self
    }

    /// Sets the seed of [`Pick::RandomOfBest`](super::Pick::RandomOfBest), such as the tick number. It
    /// is mixed with the agent's position, so agents with the same seed choose independently.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.scene.seed = seed;
        self
    }

    /// Sets the candidates of [`Generator::Points`](super::Generator::Points), such as cover points
    /// placed by a designer. They are used as they are.
    #[must_use]
    pub fn points(mut self, points: &'a [Point<D>]) -> Self {
        self.scene.points = Some(points);
        self
    }

    /// Sets where agents can stand. The open places are the candidates of
    /// [`Generator::Points`](super::Generator::Points). The points of other generators are dropped if
    /// they are in a grid's wall, or moved to the nearest place of a graph.
    #[must_use]
    pub fn places(mut self, space: &'a impl Space<D>) -> Self {
        self.scene.places = Some(space);
        self
    }

    /// Makes the query avoid other owners' claims, and claim its result for `owner`. A query that finds
    /// nothing leaves the owner's earlier claim as it was.
    #[must_use]
    pub fn claims(mut self, claims: &'a mut Claims<D>, owner: impl Into<u64>) -> Self {
        self.claims = Some((claims, owner.into()));
        self
    }

    /// Sets the closure that says whether nothing blocks the ray between two points.
    pub fn line_of_sight<F>(self, closure: F) -> Context<'a, D, F, P, V, J>
    where
        F: FnMut(Point<D>, Point<D>) -> bool,
    {
        let Self { scene, claims, path_cost, values, project, .. } = self;
        Context { scene, claims, line_of_sight: Some(closure), path_cost, values, project }
    }

    /// Sets the closure that gives the cost of the path from an anchor to a candidate, or `None` if
    /// there is no path. A cost below the straight distance counts as that distance, which lets the
    /// query skip most searches. Without this closure, the cost is the straight distance.
    pub fn path_cost<F>(self, closure: F) -> Context<'a, D, L, F, V, J>
    where
        F: FnMut(Point<D>, Point<D>) -> Option<f32>,
    {
        let Self { scene, claims, line_of_sight, values, project, .. } = self;
        Context { scene, claims, line_of_sight, path_cost: Some(closure), values, project }
    }

    /// Sets the closure that gives the value of a name at a point, for [`Measure::Influence`] and
    /// [`Measure::Custom`]. It returns `None` for a name that it does not know.
    pub fn values<F>(self, closure: F) -> Context<'a, D, L, P, F, J>
    where
        F: FnMut(&str, Point<D>) -> Option<f32>,
    {
        let Self { scene, claims, line_of_sight, path_cost, project, .. } = self;
        Context { scene, claims, line_of_sight, path_cost, values: Some(closure), project }
    }

    /// Sets the closure that moves each point of a grid, ring or cone to where an agent can stand, such
    /// as onto a navigation mesh, or drops it. It takes the place of [`places`](Self::places) for that.
    pub fn project<F>(self, closure: F) -> Context<'a, D, L, P, V, F>
    where
        F: FnMut(Point<D>) -> Option<Point<D>>,
    {
        let Self { scene, claims, line_of_sight, path_cost, values, .. } = self;
        Context { scene, claims, line_of_sight, path_cost, values, project: Some(closure) }
    }

    pub(super) fn scene(&self) -> &Scene<'a, D> {
        &self.scene
    }

    /// The context without the closures' types, so that the search is compiled only once.
    pub(super) fn world(&mut self) -> World<'_, D>
    where
        L: FnMut(Point<D>, Point<D>) -> bool,
        P: FnMut(Point<D>, Point<D>) -> Option<f32>,
        V: FnMut(&str, Point<D>) -> Option<f32>,
        J: FnMut(Point<D>) -> Option<Point<D>>,
    {
        World {
            scene: self.scene,
            claims: self.claims.as_mut().map(|(claims, owner)| (&mut **claims, *owner)),
            line_of_sight: self.line_of_sight.as_mut().map(|closure| closure as _),
            path_cost: self.path_cost.as_mut().map(|closure| closure as _),
            values: self.values.as_mut().map(|closure| closure as _),
            project: self.project.as_mut().map(|closure| closure as _),
        }
    }
}

type BetweenPoints<'a, const D: usize, T> = &'a mut dyn FnMut(Point<D>, Point<D>) -> T;
type NamedValues<'a, const D: usize> = &'a mut dyn FnMut(&str, Point<D>) -> Option<f32>;

/// A [`Context`] whose closures are trait objects.
pub(super) struct World<'a, const D: usize> {
    pub scene: Scene<'a, D>,
    pub claims: Option<(&'a mut Claims<D>, u64)>,
    line_of_sight: Option<BetweenPoints<'a, D, bool>>,
    path_cost: Option<BetweenPoints<'a, D, Option<f32>>>,
    values: Option<NamedValues<'a, D>>,
    project: Option<&'a mut dyn FnMut(Point<D>) -> Option<Point<D>>>,
}

/// The context lacks something that the query refers to.
pub(super) struct Missing;

impl<'a, const D: usize> Scene<'a, D> {
    pub fn agent(&self) -> Point<D> {
        self.agent
    }

    /// The first position of an anchor, and any others.
    #[inline]
    fn positions(&self, anchor: &Anchor) -> Result<(Point<D>, &'a [Point<D>]), Missing> {
        let first = match (anchor, self.target) {
            (Anchor::Agent, _) => self.agent,
            (Anchor::Target, Some(target)) => target,
            (Anchor::Target, None) => return Err(Missing),
            (Anchor::Threats, Some(target)) => return Ok((target, self.threats)),
            (Anchor::Threats, None) => {
                return self
                    .threats
                    .split_first()
                    .map(|(first, rest)| (*first, rest))
                    .ok_or(Missing);
            }
            (Anchor::Named(name), _) => {
                self.named.iter().find(|named| named.0 == name).ok_or(Missing)?.1
            }
        };
        Ok((first, &[]))
    }

    #[inline]
    pub fn position(&self, anchor: &Anchor) -> Result<Point<D>, Missing> {
        Ok(self.positions(anchor)?.0)
    }

    pub fn facing(&self, anchor: &Anchor) -> Result<[f32; D], Missing> {
        let to_target =
            self.position(&Anchor::Threats).ok().map(|target| offset(self.agent, target));
        match anchor {
            Anchor::Agent => self.facing.or(to_target),
            Anchor::Target | Anchor::Threats => {
                self.target_facing.or(to_target.map(|vector| vector.map(|coordinate| -coordinate)))
            }
            Anchor::Named(_) => None,
        }
        .ok_or(Missing)
    }

    #[inline]
    fn distance(&self, anchor: &Anchor, point: Point<D>) -> Result<f32, Missing> {
        let (first, others) = self.positions(anchor)?;
        Ok(others
            .iter()
            .map(|&other| distance(other, point))
            .fold(distance(first, point), f32::min))
    }

    #[inline]
    fn raised(&self, point: Point<D>, height: f32) -> Point<D> {
        let mut point = array(&point.coords);
        if let Some(axis) = self.up.axis::<D>() {
            point[axis] += height;
        }
        point.into()
    }

    /// The highest score that a test could give a point, or `None` if the point is sure to fail.
    #[inline]
    pub fn upper_bound(&self, test: &Test, point: Point<D>) -> Option<f32> {
        let lowest = match test.measure() {
            Measure::PathCost(anchor) => self.distance(anchor, point).unwrap_or(0.0),
            _ => f32::MIN,
        };
        test.upper_bound(lowest)
    }
}

impl<const D: usize> World<'_, D> {
    /// Measures at a point. The result is NaN if there is no path.
    #[inline]
    pub fn measure(&mut self, measure: &Measure, point: Point<D>) -> Result<f32, Missing> {
        let scene = &self.scene;
        let angle = |vertex: Point<D>, direction: [f32; D]| {
            angle_between(scene.up.flatten(direction), scene.up.flatten(offset(vertex, point)))
        };
        Ok(match measure {
            Measure::Distance(anchor) => scene.distance(anchor, point)?,
            Measure::Height(anchor) => {
                let offset = offset(scene.position(anchor)?, point);
                scene.up.axis::<D>().map_or(0.0, |axis| offset[axis])
            }
            Measure::Angle { at, from } => {
                let vertex = scene.position(at)?;
                angle(vertex, offset(vertex, scene.position(from)?))
            }
            Measure::Facing(anchor) => angle(scene.position(anchor)?, scene.facing(anchor)?),
            Measure::Influence(name) | Measure::Custom(name) => {
                self.values.as_mut().and_then(|values| values(name, point)).ok_or(Missing)?
            }
            Measure::LineOfSight { from, height } => {
                let (first, others) = scene.positions(from)?;
                let is_clear = self.line_of_sight.as_mut().ok_or(Missing)?;
                let end = scene.raised(point, *height);
                let mut eyes = [first].into_iter().chain(others.iter().copied());
                f32::from(eyes.any(|eye| is_clear(scene.raised(eye, scene.eye_height), end)))
            }
            Measure::PathCost(anchor) => {
                let Some(path_cost) = &mut self.path_cost else {
                    return scene.distance(anchor, point);
                };
                let (first, others) = scene.positions(anchor)?;
                let costs = [first].into_iter().chain(others.iter().copied()).filter_map(|start| {
                    let cost = path_cost(start, point).filter(|cost| cost.is_finite())?;
                    Some(cost.max(distance(start, point)))
                });
                costs.fold(f32::NAN, f32::min)
            }
        })
    }

    /// Moves a generated point to where an agent can stand.
    pub fn project(&mut self, point: Point<D>) -> Option<Point<D>> {
        match (&mut self.project, self.scene.places) {
            (Some(project), _) => project(point),
            (None, Some(space)) if space.as_grid().is_some() => {
                space.place_at(point).map(|_| point)
            }
            (None, Some(space)) => space.position(space.place_at(point)?),
            (None, None) => Some(point),
        }
    }

    #[inline]
    pub fn is_free(&self, point: Point<D>, radius: f32) -> bool {
        self.claims.as_ref().is_none_or(|(claims, owner)| claims.is_free(*owner, point, radius))
    }
}
