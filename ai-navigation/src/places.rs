//! Multi-goal targets: sets of places, of which an agent goes to the cheapest to reach.
//!
//! At first each agent gets a path of its own. On a grid, a set that is searched for often gets a
//! flow field, which then serves any number of agents.

use std::sync::Arc;

use ai_pathing::grid::{FlowField, FlowSettings};

use crate::error::{at_most, check_point};
use crate::geometry::flat;
use crate::map::World;
use crate::plane::{GridLayer, Plane};
use crate::{Cell, Error, Navigation, Point, Target};

const MAX_SETS: usize = 1 << 16;
const MAX_PLACES: usize = 1 << 16;
/// A set gets a flow field once searches for it have cost this many work units for each cell of the
/// map, which is about what the field costs.
const DEMAND: f32 = 0.25;
/// The cells of a field that one unit of search budget fills in.
const CELLS_A_UNIT: u32 = 2;

/// A handle to a set of places, from [`Navigation::add_places`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PlacesId(pub(crate) u32);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Places<const D: usize> {
    pub points: Arc<[Point<D>]>,
    pub fields: Vec<Field>,
}

/// The demand for a set among the agents of one grid layer, and its flow field if it has one.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Field {
    pub layer: u16,
    /// The budget that searches for the set have used.
    pub demand: u32,
    pub flow: Option<Arc<FlowField>>,
    /// Whether the flow field is up to date.
    pub is_current: bool,
}

impl<const D: usize> Places<D> {
    pub fn field(&self, layer: u16) -> Option<&Field> {
        self.fields.iter().find(|field| field.layer == layer)
    }

    /// Counts a search, and starts a flow field if one would now be cheaper.
    pub fn note_search(&mut self, map: &World, number: u16, work: u32) {
        let Some((plane, layer)) = grid_layer(map, number) else { return };
        let index = self.fields.iter().position(|field| field.layer == number);
        let index = index.unwrap_or_else(|| {
            self.fields.push(Field { layer: number, demand: 0, flow: None, is_current: false });
            self.fields.len() - 1
        });
        let field = &mut self.fields[index];
        field.demand = field.demand.saturating_add(work);
        let cells = layer.grid.width() * layer.grid.height();
        if field.flow.is_none() && field.demand as f32 > DEMAND * cells as f32 {
            let settings = FlowSettings { size: layer.size, ..FlowSettings::default() };
            let goals = anchors(&self.points, plane, layer);
            if let Ok(mut flow) = FlowField::new(&layer.grid, goals, settings) {
                flow.reserve();
                field.flow = Some(Arc::new(flow));
            }
        }
    }
}

/// A layer with its map, if that is a grid.
pub(crate) fn grid_layer(map: &World, number: u16) -> Option<(&Plane, &GridLayer)> {
    let plane = map.plane()?;
    Some((plane, plane.layers.get(usize::from(number))?.as_grid()?))
}

fn anchors<const D: usize>(
    points: &[Point<D>],
    plane: &Plane,
    layer: &GridLayer,
) -> impl Iterator<Item = Cell> {
    let anchors = points.iter().map(|&point| layer.goal_anchor(&plane.walls, flat(point)));
    anchors.filter(|&cell| layer.grid.contains(cell))
}

impl<const D: usize> Navigation<D> {
    /// Registers a set of points, such as every depot. As a [`Target`], the id means whichever of them
    /// is cheapest to reach. On a grid, a set of one point suits hundreds of agents that share a
    /// goal, since they then share a flow field.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation};
    ///
    /// // The depot at x = 12 is nearer in a straight line, but behind a long wall.
    /// let mut world = Navigation::new(Grid::from_fn(20, 20, |x, y| x != 10 || y == 19)?)?;
    /// let depots = world.add_places([[12.5, 2.5], [1.5, 2.5]])?;
    /// let worker = world.add(Agent::new([8.5, 2.5], 0.4, 3.0))?;
    /// world.set_target(worker, depots)?;
    /// world.step(5.0);
    /// assert!(world.position(worker).unwrap().x < 2.0);
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Empty`] or [`Error::Limit`] unless there are 1 to 65,536 points, [`Error::Number`] if
    /// one is out of range, and [`Error::Limit`] if there are 65,536 sets already.
    #[doc(alias = "flow field", alias = "multi-goal")]
    pub fn add_places(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
    ) -> Result<PlacesId, Error> {
        at_most("sets of places", self.state.places.len() + 1, MAX_SETS)?;
        self.state.places.push(Places { points: collect_places(points)?, fields: Vec::new() });
        Ok(PlacesId(self.state.places.len() as u32 - 1))
    }

    /// Replaces the points of a set. Agents that have the set as their target choose again.
    ///
    /// # Errors
    /// Those of [`add_places`](Self::add_places), and [`Error::Unknown`] if there is no such set.
    pub fn set_places(
        &mut self,
        id: PlacesId,
        points: impl IntoIterator<Item = impl Into<[f32; D]>>,
    ) -> Result<(), Error> {
        let points = collect_places(points)?;
        if *self.places(id)? == *points {
            return Ok(());
        }
        let places = &mut self.state.places[id.0 as usize];
        places.points = points;
        for field in &mut places.fields {
            field.is_current = false;
            if let Some(flow) = &mut field.flow
                && let Some((plane, layer)) = grid_layer(&self.map, field.layer)
            {
                Arc::make_mut(flow).set_goals(anchors(&places.points, plane, layer))?;
            }
        }
        for walker in self.state.walkers.iter_mut().flatten() {
            if walker.target == Some(Target::Nearest(id)) {
                walker.retarget(Target::Nearest(id), walker.within);
            }
        }
        Ok(())
    }

    /// The points of a set.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such set.
    pub fn places(&self, id: PlacesId) -> Result<&[Point<D>], Error> {
        let places = self.state.places.get(id.0 as usize);
        Ok(&places.ok_or(Error::Unknown { what: "set of places", number: id.0 })?.points)
    }

    /// Builds and repairs the flow fields that are in use. The sets take turns to go first.
    pub(crate) fn update_fields(&mut self, budget: &mut u32) {
        let count = self.state.places.len();
        for turn in 0..count {
            let number = (turn + (self.state.steps % count as u64) as usize) % count;
            let target = Some(Target::Nearest(PlacesId(number as u32)));
            let is_used = || self.state.walkers.iter().flatten().any(|it| it.target == target);
            for field in self.state.places[number].fields.iter_mut().filter(|it| !it.is_current) {
                if let Some(flow) = &mut field.flow
                    && let Some((_, layer)) = grid_layer(&self.map, field.layer)
                    && *budget > 0
                    && is_used()
                {
                    let mut cells = budget.saturating_mul(CELLS_A_UNIT);
                    field.is_current = Arc::make_mut(flow).update_within(&layer.grid, &mut cells);
                    *budget = cells / CELLS_A_UNIT;
                }
            }
        }
    }
}

fn collect_places<const D: usize>(
    points: impl IntoIterator<Item = impl Into<[f32; D]>>,
) -> Result<Arc<[Point<D>]>, Error> {
    let points = points.into_iter().take(MAX_PLACES + 1);
    let points: Arc<[Point<D>]> = points.map(|point| Point::from(point.into())).collect();
    check_places(&points)?;
    Ok(points)
}

pub(crate) fn check_places<const D: usize>(points: &[Point<D>]) -> Result<(), Error> {
    points.first().ok_or(Error::Empty("place"))?;
    at_most("places in a set", points.len(), MAX_PLACES)?;
    points.iter().try_for_each(|&point| check_point("a place", point))
}
