//! Sets of places, of which an agent is sent to the nearest.
//!
//! Each agent gets a path of its own at first. On a grid, a set that is in demand gets a flow field,
//! which then serves any number of agents.

use std::sync::Arc;

use ai_pathing::grid::{FlowField, FlowSettings};

use crate::error::{at_most, check_point};
use crate::map::{GridLayer, Layer, World};
use crate::{Cell, Error, Navigation, Point, Target};

const MAX_SETS: usize = 1 << 16;
const MAX_PLACES: usize = 1 << 16;
/// A set gets a flow field once searches for it have cost this many units a cell of the map, which
/// is about what the field costs.
const DEMAND: f32 = 0.25;
/// The cells of a field that are filled in for one unit of search budget.
const CELLS_A_UNIT: u32 = 2;

/// Names a set of places that was given to [`Navigation::add_places`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PlacesId(pub(crate) u32);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Places {
    pub points: Arc<[Point]>,
    pub fields: Vec<Field>,
}

/// What is known about a set for the agents of one layer.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Field {
    pub layer: u16,
    /// The budget that searches for the set have taken.
    pub demand: u32,
    pub flow: Option<Arc<FlowField>>,
    /// Whether the flow field is up to date.
    pub is_current: bool,
}

impl Places {
    pub fn field(&self, layer: u16) -> Option<&Field> {
        self.fields.iter().find(|field| field.layer == layer)
    }

    /// Notes a search, and starts a flow field if that would now pay.
    pub fn note_search(&mut self, map: &World, number: u16, work: u32) {
        let Layer::Grid(layer) = &map.layers[usize::from(number)] else { return };
        let place =
            self.fields.iter().position(|field| field.layer == number).unwrap_or_else(|| {
                self.fields.push(Field { layer: number, demand: 0, flow: None, is_current: false });
                self.fields.len() - 1
            });
        let field = &mut self.fields[place];
        field.demand = field.demand.saturating_add(work);
        let cells = layer.grid.width() * layer.grid.height();
        if field.flow.is_none() && field.demand as f32 > DEMAND * cells as f32 {
            let settings = FlowSettings { size: layer.size, ..FlowSettings::default() };
            let goals = anchors(&self.points, map, layer);
            if let Ok(mut flow) = FlowField::new(&layer.grid, goals, settings) {
                flow.reserve();
                field.flow = Some(Arc::new(flow));
            }
        }
    }
}

fn anchors(points: &[Point], map: &World, layer: &GridLayer) -> impl Iterator<Item = Cell> {
    let anchors = points.iter().map(|&point| layer.goal_anchor(&map.walls, point));
    anchors.filter(|&cell| layer.grid.contains(cell))
}

impl Navigation {
    /// Registers some points, such as every depot. As a [`Target`], the id means whichever of them is
    /// cheapest to reach. A set of one point suits hundreds of scattered agents that share a goal.
    ///
    /// # Errors
    /// If there are no points or over 65,536, a point is out of range, or there are 65,536 sets.
    pub fn add_places(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<PlacesId, Error> {
        at_most("sets of places", self.state.places.len() + 1, MAX_SETS)?;
        self.state.places.push(Places { points: checked(points)?, fields: Vec::new() });
        Ok(PlacesId(self.state.places.len() as u32 - 1))
    }

    /// Replaces the points of a set. Those who are bound for it choose again.
    ///
    /// # Errors
    /// As for [`add_places`](Self::add_places), and [`Error::Unknown`] if there is no such set.
    pub fn set_places(
        &mut self,
        id: PlacesId,
        points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<(), Error> {
        let points = checked(points)?;
        if *self.places(id)? == *points {
            return Ok(());
        }
        let places = &mut self.state.places[id.0 as usize];
        places.points = points;
        for field in &mut places.fields {
            field.is_current = false;
            if let Some(flow) = &mut field.flow
                && let Layer::Grid(layer) = &self.map.layers[usize::from(field.layer)]
            {
                Arc::make_mut(flow).set_goals(anchors(&places.points, &self.map, layer))?;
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
    pub fn places(&self, id: PlacesId) -> Result<&[Point], Error> {
        let places = self.state.places.get(id.0 as usize);
        Ok(&places.ok_or(Error::Unknown { what: "set of places", number: id.0 })?.points)
    }

    /// Builds and repairs the flow fields that someone is bound for. The sets take turns to go first.
    pub(crate) fn update_fields(&mut self, budget: &mut u32) {
        let count = self.state.places.len();
        for turn in 0..count {
            let number = (turn + (self.state.steps % count as u64) as usize) % count;
            let target = Some(Target::Nearest(PlacesId(number as u32)));
            let is_wanted = || self.state.walkers.iter().flatten().any(|it| it.target == target);
            for field in self.state.places[number].fields.iter_mut().filter(|it| !it.is_current) {
                if let Some(flow) = &mut field.flow
                    && let Layer::Grid(layer) = &self.map.layers[usize::from(field.layer)]
                    && *budget > 0
                    && is_wanted()
                {
                    let mut cells = budget.saturating_mul(CELLS_A_UNIT);
                    field.is_current = Arc::make_mut(flow).update_within(&layer.grid, &mut cells);
                    *budget = cells / CELLS_A_UNIT;
                }
            }
        }
    }
}

pub(crate) fn checked(
    points: impl IntoIterator<Item = impl Into<[f32; 2]>>,
) -> Result<Arc<[Point]>, Error> {
    let points = points.into_iter().take(MAX_PLACES + 1);
    let points: Arc<[Point]> = points.map(|point| point.into().into()).collect();
    points.first().ok_or(Error::Empty("place"))?;
    at_most("places in a set", points.len(), MAX_PLACES)?;
    points.iter().try_for_each(|&point| check_point("a place", point))?;
    Ok(points)
}
