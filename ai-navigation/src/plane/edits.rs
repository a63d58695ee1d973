//! Editing a 2D map in play: obstacles, cells and areas.

use std::sync::Arc;

use super::{Plane, Terrain, check_shape};
use crate::changes::Change;
use crate::geometry::Bounds;
use crate::{Area, AreaId, Cell, Error, Navigation, Obstacle, ObstacleId, Point, Tile};

/// Edits to a grid or a map of polygons.
impl Navigation<2> {
    /// Adds a dynamic obstacle, such as a building or a shut door, for both pathfinding and avoidance.
    /// The next step moves agents out of it, and replans the routes that cross it. On a grid, paths
    /// keep out of every cell that it overlaps.
    ///
    /// ```
    /// use ai_navigation::{Agent, Grid, Navigation, Obstacle};
    ///
    /// let mut world = Navigation::new(Grid::from_fn(20, 9, |x, y| x != 10 || y == 4)?)?;
    /// let id = world.add(Agent::new([2.5, 2.5], 0.4, 3.0))?;
    /// let door = world.add_obstacle(Obstacle::rectangle([10.0, 4.0], [11.0, 5.0]))?;
    /// assert_eq!(world.can_reach(id, [18.5, 2.5]), Some(false));
    /// world.remove_obstacle(door)?;
    /// assert_eq!(world.can_reach(id, [18.5, 2.5]), Some(true));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Pathing`] or [`Error::Steering`] if a polygon has no area or crosses itself, or a
    /// number is out of range.
    pub fn add_obstacle(&mut self, shape: Obstacle) -> Result<ObstacleId, Error> {
        check_shape(&shape)?;
        let bounds = Bounds::of(&shape);
        let id = self.plane_mut().push_obstacle(shape)?;
        self.state.has_new_walls = true;
        if let Err(error) = self.record_change(Change::Worse(bounds)) {
            self.remove_obstacle(id)?;
            return Err(error);
        }
        Ok(id)
    }

    /// Removes an obstacle, and returns its shape.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such obstacle.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<Obstacle, Error> {
        let index = self.plane().features.obstacles.binary_search_by_key(&id, |entry| entry.id);
        let index = index.map_err(|_| Error::Unknown { what: "obstacle", number: id.0 })?;
        let map = self.plane_mut();
        let entry = map.features.obstacles.remove(index);
        map.walls.remove(entry.wall);
        self.state.has_new_walls = true;
        self.record_change(Change::Better(Bounds::of(&entry.shape)))?;
        Ok(Arc::unwrap_or_clone(entry.shape))
    }

    /// The obstacles, oldest first. Those of a map of polygons come first, in their order.
    pub fn obstacles(&self) -> impl Iterator<Item = (ObstacleId, &Obstacle)> {
        self.plane().features.obstacles.iter().map(|entry| (entry.id, &*entry.shape))
    }

    /// Makes some cells of a grid solid or open, for both pathfinding and avoidance.
    ///
    /// ```
    /// use ai_navigation::{Grid, Navigation, Tile};
    ///
    /// let mut world = Navigation::new(Grid::new(20, 20)?)?;
    /// world.set_tiles((0..20).map(|y| [10, y]), Tile::Solid)?;
    /// assert!(!world.line_of_sight([2.0, 5.0], [18.0, 5.0]));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NotAGrid`] on a map of polygons, and [`Error::Pathing`] if a cell is off the map.
    pub fn set_tiles<C: Into<[i32; 2]>>(
        &mut self,
        cells: impl IntoIterator<Item = C, IntoIter: Clone>,
        tile: Tile,
    ) -> Result<(), Error> {
        let is_open = tile == Tile::Open;
        self.edit_cells(cells, |map, cell| {
            let Terrain::Grid(grid) = &mut map.terrain else { return Err(Error::NotAGrid) };
            if grid.is_open(cell) == is_open {
                return Ok(None);
            }
            Arc::make_mut(grid).set_open(cell, is_open)?;
            map.walls.tiles_mut().ok_or(Error::NotAGrid)?.set(cell, tile)?;
            Ok(Some(is_open))
        })?;
        self.state.has_new_walls = true;
        Ok(())
    }

    /// Sets the cost multiplier of some cells of a grid, from 0.001 to 1e6. Plain ground is 1.
    ///
    /// # Errors
    /// [`Error::NotAGrid`] on a map of polygons, and [`Error::Pathing`] if a cell is off the map or the
    /// cost is out of range.
    pub fn set_cost<C: Into<[i32; 2]>>(
        &mut self,
        cells: impl IntoIterator<Item = C, IntoIter: Clone>,
        cost: f32,
    ) -> Result<(), Error> {
        self.edit_cells(cells, |map, cell| {
            let Terrain::Grid(grid) = &mut map.terrain else { return Err(Error::NotAGrid) };
            let old = grid.cost(cell);
            Arc::make_mut(grid).set_cost(cell, cost)?;
            Ok(old.filter(|&old| old != cost).map(|old| cost < old))
        })
    }

    /// Adds a region that costs more or less, or that some profiles may not enter. Where areas
    /// overlap, their costs multiply.
    ///
    /// ```
    /// use ai_navigation::{Agent, Area, Grid, Navigation, Obstacle};
    ///
    /// let mut world = Navigation::new(Grid::new(30, 30)?)?;
    /// world.add_area(Area::with_cost(Obstacle::circle([15.0, 15.0], 5.0), 10.0))?; // mud
    /// let id = world.add(Agent::new([2.0, 15.0], 0.4, 3.0))?;
    /// world.set_target(id, [28.0, 15.0])?;
    /// world.step(0.1);
    /// assert!(world.route(id).iter().any(|corner| (corner.y - 15.0).abs() > 5.0));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`] if the cost or the kind is out of range, and those of
    /// [`add_obstacle`](Self::add_obstacle) for the shape.
    pub fn add_area(&mut self, area: Area) -> Result<AreaId, Error> {
        area.validate()?;
        let map = self.plane_mut();
        let id = AreaId(map.take_id()?);
        let area = Arc::new(area);
        map.features.areas.push((id, area.clone()));
        if let Err(error) = self.area_edited(&area, true) {
            self.remove_area(id)?;
            return Err(error);
        }
        Ok(id)
    }

    /// Removes an area, and returns it.
    ///
    /// # Errors
    /// [`Error::Unknown`] if there is no such area.
    pub fn remove_area(&mut self, id: AreaId) -> Result<Area, Error> {
        let index = self.plane().features.areas.binary_search_by_key(&id, |entry| entry.0);
        let index = index.map_err(|_| Error::Unknown { what: "area", number: id.0 })?;
        let (_, area) = self.plane_mut().features.areas.remove(index);
        self.area_edited(&area, false)?;
        Ok(Arc::unwrap_or_clone(area))
    }

    /// The areas, oldest first.
    pub fn areas(&self) -> impl Iterator<Item = (AreaId, &Area)> {
        self.plane().features.areas.iter().map(|(id, area)| (*id, &**area))
    }

    /// The map, copied first if a snapshot shares it.
    fn plane_mut(&mut self) -> &mut Plane {
        Arc::make_mut(&mut self.map).expect_plane_mut()
    }

    /// Edits each cell. `edit` returns whether the cell became cheaper or open, or `None` if it is
    /// unchanged.
    fn edit_cells<C: Into<[i32; 2]>>(
        &mut self,
        cells: impl IntoIterator<Item = C, IntoIter: Clone>,
        edit: impl Fn(&mut Plane, Cell) -> Result<Option<bool>, Error>,
    ) -> Result<(), Error> {
        let cells = cells.into_iter().map(|cell| Cell::from(cell.into()));
        let grid = self.grid().ok_or(Error::NotAGrid)?;
        if let Some(cell) = cells.clone().find(|&cell| !grid.contains(cell)) {
            return Err(ai_pathing::Error::OffMap(cell.x, cell.y).into());
        }
        let origin = grid.origin();
        let size = grid.cell_size();
        let mut run: Option<ChangedCells> = None;
        for cell in cells {
            let Some(is_better) = edit(self.plane_mut(), cell)? else { continue };
            if !run.as_mut().is_some_and(|run| run.include(cell, is_better)) {
                let next = ChangedCells { min: cell, max: cell, count: 1, is_better };
                if let Some(ended) = run.replace(next) {
                    self.record_change(ended.change(origin, size))?;
                }
            }
        }
        run.map_or(Ok(()), |run| self.record_change(run.change(origin, size)))
    }

    fn area_edited(&mut self, area: &Area, is_added: bool) -> Result<(), Error> {
        let bounds = Bounds::of(&area.shape);
        let factors =
            self.plane().features.profiles.iter().map(|profile| profile.factor(area.kind));
        let costs = factors.map(|factor| factor.map_or(f32::INFINITY, |factor| factor * area.cost));
        let raises = costs.clone().any(|cost| cost > 1.0);
        let lowers = costs.clone().any(|cost| cost < 1.0);
        let (is_worse, is_better) = if is_added { (raises, lowers) } else { (lowers, raises) };
        if is_worse && is_better {
            self.state.changes.push(Change::Better(bounds));
        }
        self.record_change(if is_worse { Change::Worse(bounds) } else { Change::Better(bounds) })
    }
}

/// Neighbouring cells that changed in the same way, which are reported as one box.
struct ChangedCells {
    min: Cell,
    max: Cell,
    count: i64,
    is_better: bool,
}

impl ChangedCells {
    /// Adds a cell, unless that would make the box mostly empty.
    fn include(&mut self, cell: Cell, is_better: bool) -> bool {
        let min = self.min.inf(&cell);
        let max = self.max.sup(&cell);
        let area = i64::from(max.x - min.x + 1) * i64::from(max.y - min.y + 1);
        let fits = is_better == self.is_better && area <= 4 * self.count + 64;
        if fits {
            *self = Self { min, max, count: self.count + 1, is_better };
        }
        fits
    }

    fn change(&self, origin: Point, size: f32) -> Change {
        // The box stops just short of the cells' edges, so that it touches no other cell.
        let corner = |cell: Cell, share: f32| origin + cell.coords.map(|n| n as f32 + share) * size;
        let bounds = Bounds { low: corner(self.min, 0.01), high: corner(self.max, 0.99) };
        if self.is_better { Change::Better(bounds) } else { Change::Worse(bounds) }
    }
}
