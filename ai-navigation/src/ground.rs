//! The map as one agent sees it, whatever its kind.
//!
//! Path following, formations, passages and links are written once, against [`Ground`].

use ai_pathing::follow::{Follower, Ground as _};
use ai_pathing::{Crossing, OwnedPath};

use crate::agent::Footing;
use crate::geometry::{cast, cast_mut, cast_ref};
use crate::map::{Found, Searches, World, dispatch};
#[cfg(feature = "navmesh")]
use crate::mesh::MeshGround;
use crate::plane::PlaneGround;
use crate::{Point, Vector};

/// One layer of the map, for an agent of one radius.
///
/// On a navigation mesh, a straight walk follows the surface, and must end on the storey of the
/// point that it is aimed at.
#[derive(Debug)]
pub(crate) enum Ground<'a, const D: usize> {
    Plane(PlaneGround<'a>),
    #[cfg(feature = "navmesh")]
    Mesh(MeshGround<'a>),
}

/// Where path following sends an agent: [`ai_pathing::follow::Heading`] in `D` dimensions.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Heading<const D: usize> {
    Toward(Point<D>),
    /// Straight to the end of the path, which is this point.
    End(Point<D>),
    /// Straight to the entrance of this link.
    Link(Crossing),
    /// The path is out of sight.
    Lost,
}

/// Where the samples of a route start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// Where the agent will really walk.
    Agent,
    /// On the route itself, even if the agent keeps to one side of it.
    Route,
}

impl World {
    /// `footing` is that of the agent, if there is one; it saves finding the agent's polygon.
    #[inline]
    #[cfg_attr(not(feature = "navmesh"), expect(unused_variables))]
    pub fn ground<'a, const D: usize>(
        &'a self,
        layer: u16,
        radius: f32,
        footing: Option<&'a Footing>,
    ) -> Ground<'a, D> {
        match self {
            Self::Plane(plane) => Ground::Plane(plane.ground(layer, radius)),
            #[cfg(feature = "navmesh")]
            Self::Mesh(mesh) => Ground::Mesh(mesh.ground(layer, radius, footing)),
        }
    }
}

impl<'a, const D: usize> Ground<'a, D> {
    #[inline]
    pub fn plane(&self) -> Option<&PlaneGround<'a>> {
        match self {
            Self::Plane(ground) => Some(ground),
            #[cfg(feature = "navmesh")]
            Self::Mesh(_) => None,
        }
    }

    /// The distance between samples of a route: a cell on a grid, and otherwise 2.5 radii.
    #[inline]
    pub fn spacing(&self) -> f32 {
        dispatch!(self, ground => ground.spacing())
    }

    /// The cost multiplier of the ground at a point.
    #[inline]
    pub fn cost_at(&self, point: Point<D>) -> f32 {
        dispatch!(self, ground => ground.cost_at(cast(point)))
    }

    /// Whether a point is inside a wall or an obstacle, or off the map.
    pub fn is_solid(&self, point: Point<D>) -> bool {
        dispatch!(self, ground => ground.is_solid(cast(point)))
    }

    /// Whether the agent can walk straight to `to` on ground that costs at most `highest`.
    pub fn is_open(&self, from: Point<D>, to: Point<D>, highest: f32) -> bool {
        dispatch!(self, ground => ground.is_open(cast(from), cast(to), highest))
    }

    /// Whether the agent can walk straight to `to` on ground that costs no more than at either end.
    pub fn is_direct(&self, from: Point<D>, to: Point<D>) -> bool {
        self.is_open(from, to, self.cost_at(from).max(self.cost_at(to)))
    }

    /// Whether no wall is between two points.
    pub fn is_in_sight(&self, from: Point<D>, to: Point<D>) -> bool {
        dispatch!(self, ground => ground.is_in_sight(cast(from), cast(to)))
    }

    /// Whether `position` is `within` a distance of a goal, with no wall between them unless the
    /// goal is inside one.
    #[inline]
    pub fn is_in_range(&self, position: Point<D>, goal: Point<D>, within: f32) -> bool {
        dispatch!(self, ground => ground.is_in_range(cast(position), cast(goal), within))
    }

    /// Whether a point lies between two walls that leave no room for two such agents to pass.
    #[inline]
    pub fn is_narrow(&self, point: Point<D>) -> bool {
        dispatch!(self, ground => ground.is_narrow(cast(point)))
    }

    /// Where a straight walk to a point of the ground plane ends, unless it is blocked.
    pub fn walk_to(&self, from: Point<D>, to: Point) -> Option<Point<D>> {
        dispatch!(self, ground => ground.walk_to(cast(from), to).map(cast))
    }

    /// [`walk_to`](Self::walk_to), but tested against the true walls and not the cells of a grid.
    pub fn step_aside(&self, from: Point<D>, to: Point) -> Option<Point<D>> {
        dispatch!(self, ground => ground.step_aside(cast(from), to).map(cast))
    }

    /// Where a move toward a point of the ground plane ends, if it slides along any wall in its way.
    pub fn slide(&self, from: Point<D>, to: Point) -> Point<D> {
        dispatch!(self, ground => cast(ground.slide(cast(from), to)))
    }

    /// How far the agent can keep to one side of a point, up to `wanted`. `side` is a unit vector.
    pub fn room_beside(&self, point: Point<D>, side: Vector, wanted: f32) -> f32 {
        dispatch!(self, ground => ground.room_beside(cast(point), side, wanted))
    }

    /// Where the agent is put if it is placed at `point`.
    pub fn place(&self, point: Point<D>) -> Point<D> {
        dispatch!(self, ground => cast(ground.place(cast(point))))
    }

    /// Where the agent comes out of a link that ends at `end`, and that its path leaves at `corner`.
    pub fn link_exit(&self, corner: Point<D>, end: Point<D>) -> Point<D> {
        dispatch!(self, ground => cast(ground.link_exit(cast(corner), cast(end))))
    }

    /// Whether a path joins two points, if that is known without a search.
    pub fn reaches(&self, from: Point<D>, to: Point<D>) -> Option<bool> {
        dispatch!(self, ground => ground.reaches(cast(from), cast(to)))
    }

    /// Finds the cheapest path to any of `goals`, or else a partial path toward the nearest. The
    /// path has at least one point.
    pub fn search(
        &self,
        from: Point<D>,
        goals: &Vec<Point<D>>,
        searches: &mut Searches,
        path: &mut OwnedPath<Point<D>>,
    ) -> Found<D> {
        path.points.clear();
        path.links.clear();
        path.cost = 0.0;
        let found = dispatch!(self, ground => {
            let goals: &Vec<_> = cast_ref(goals);
            ground.search(cast(from), goals, searches, cast_mut(path)).cast()
        });
        if path.points.is_empty() {
            path.points.push(from);
        }
        found
    }

    /// Where the agent will stand if its path ends at `last`, and whether that counts as its goal.
    pub fn ending(&self, last: Point<D>, found: Found<D>) -> (Point<D>, bool) {
        dispatch!(self, ground => {
            let (end, is_reached) = ground.ending(cast(last), found.cast());
            (cast(end), is_reached)
        })
    }

    /// Advances a follower along its path, and says where the agent should head.
    #[inline]
    pub fn follow(
        &self,
        follower: &mut Follower,
        path: &OwnedPath<Point<D>>,
        position: Point<D>,
    ) -> Heading<D> {
        dispatch!(self, ground => match ground.follow(follower, cast_ref(path), cast(position)) {
            Heading::Toward(aim) => Heading::Toward(cast(aim)),
            Heading::End(aim) => Heading::End(cast(aim)),
            Heading::Link(crossing) => Heading::Link(crossing),
            Heading::Lost => Heading::Lost,
        })
    }

    /// Points about a [`spacing`](Self::spacing) apart, from the agent to the next link or the end.
    #[inline]
    #[cfg_attr(not(feature = "navmesh"), expect(unused_variables))]
    pub fn samples<'s>(
        &'s self,
        follower: Follower,
        path: &'s OwnedPath<Point<D>>,
        position: Point<D>,
        start: Start,
    ) -> impl Iterator<Item = Point<D>> + use<'s, 'a, D> {
        match self {
            Self::Plane(ground) => {
                let path: &OwnedPath<Point> = cast_ref(path);
                let samples = follower.samples(path.as_path(), ground.spacing()).map(cast);
                #[cfg(feature = "navmesh")]
                let samples = Samples::Plane(samples);
                samples
            }
            #[cfg(feature = "navmesh")]
            Self::Mesh(ground) => {
                let samples = ground.samples(follower, cast_ref(path), cast(position), start);
                Samples::Mesh(samples.map(cast))
            }
        }
    }
}

/// The samples of a route on either kind of map.
#[cfg(feature = "navmesh")]
enum Samples<P, M> {
    Plane(P),
    Mesh(M),
}

#[cfg(feature = "navmesh")]
impl<P: Iterator, M: Iterator<Item = P::Item>> Iterator for Samples<P, M> {
    type Item = P::Item;

    #[inline]
    fn next(&mut self) -> Option<P::Item> {
        dispatch!(self, samples => samples.next())
    }
}
