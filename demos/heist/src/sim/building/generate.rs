//! Generating the floor plan, the walls and the stairs.
//!
//! The building is a grid of wings. A wing has six columns and three rows: rooms, a corridor, and
//! more rooms. It has a stairwell at each end and a hall with a gallery. Every length is a multiple
//! of half a metre, so that [`Voxels`](super::Voxels) represent it exactly.

use std::ops::Range;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{
    Area, Block, Building, DOORWAY, LOW_COVER, Material, Opening, PASSAGE, SLAB, STOREY_HEIGHT,
    STOREYS, Shortcut, Space, WALL, floor_of,
};
use crate::sim::Point;

/// Another wing is added for each this many guards.
pub const GUARDS_PER_WING: usize = 9;
const WING_COLUMNS: usize = 6;
/// The depth of each row of a wing, with one wall.
const ROW_DEPTHS: [f32; 3] = [7.5, 4.0, 7.5];
/// The width of a stairwell, with one wall: a flight, and a landing at each end.
const STAIRWELL_WIDTH: f32 = 10.0;
const LANDING: f32 = 2.0;
const FLIGHT_WIDTH: f32 = 2.0;
const STEPS: usize = 11;
const TREAD: f32 = 0.5;
const RAILING: f32 = 0.1;

/// One cell of the floor plan, on one storey.
pub struct Cell {
    pub space: Space,
    pub storey: usize,
    pub wing: usize,
    pub interior: Area,
    /// The parts that must stay free of furniture.
    pub reserved: Vec<Area>,
}

/// A building under construction.
pub struct Plan {
    pub building: Building,
    /// By storey, then row, then column.
    pub cells: Vec<Cell>,
    /// The opening in the gallery of each wing's hall.
    pub voids: Vec<Area>,
    pub rng: Pcg32,
    columns: usize,
    rows: usize,
}

impl Building {
    /// The building for a seed, with room for this many guards.
    pub fn generate(seed: u64, guards: usize) -> Self {
        let wings = guards.div_ceil(GUARDS_PER_WING).max(1);
        let across = wings.isqrt();
        let mut plan = Plan::new(seed, across, wings.div_ceil(across));
        for row in (0..plan.rows).step_by(ROW_DEPTHS.len()) {
            for column in (0..plan.columns).step_by(WING_COLUMNS) {
                plan.lay_out_wing(column, row);
            }
        }
        for storey in 0..STOREYS {
            for row in 0..plan.rows {
                for column in 0..plan.columns {
                    plan.enclose(storey, column, row);
                }
            }
        }
        plan.furnish(guards);
        plan.building
    }
}

impl Plan {
    fn new(seed: u64, wings_across: usize, wings_deep: usize) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        let columns = wings_across * WING_COLUMNS;
        let rows = wings_deep * ROW_DEPTHS.len();
        let mut xs = vec![0.0];
        for column in 0..columns {
            let is_end = matches!(column % WING_COLUMNS, 0 | 5);
            let width =
                if is_end { STAIRWELL_WIDTH } else { rng.random_range(15..19u8) as f32 / 2.0 };
            xs.push(xs[column] + width);
        }
        let mut zs = vec![0.0];
        for row in 0..rows {
            zs.push(zs[row] + ROW_DEPTHS[row % 3]);
        }
        let mut cells = Vec::new();
        for storey in 0..STOREYS {
            for row in 0..rows {
                for column in 0..columns {
                    cells.push(Cell {
                        space: if row % 3 == 1 { Space::Corridor } else { Space::Room },
                        storey,
                        wing: row / 3 * wings_across + column / WING_COLUMNS,
                        interior: Area::new(
                            [xs[column] + WALL, xs[column + 1]],
                            [zs[row] + WALL, zs[row + 1]],
                        ),
                        reserved: Vec::new(),
                    });
                }
            }
        }
        let building =
            Building { size: [xs[columns] + WALL, zs[rows] + WALL], ..Building::default() };
        Self { building, cells, voids: Vec::new(), rng, columns, rows }
    }

    fn index(&self, storey: usize, column: usize, row: usize) -> usize {
        (storey * self.rows + row) * self.columns + column
    }

    /// The cell on the next storey up.
    pub fn above(&self, cell: usize) -> usize {
        cell + self.rows * self.columns
    }

    /// A random multiple of half a metre from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + self.rng.random_range(0..=((high - low) * 2.0) as u32) as f32 / 2.0
    }

    /// Adds a block that stands on a storey's floor.
    pub fn stand(&mut self, area: Area, storey: usize, height: f32, material: Material) {
        let floor = floor_of(storey);
        self.building.blocks.push(Block {
            area,
            heights: [floor, floor + height],
            storey,
            material,
        });
    }

    fn assign(&mut self, storeys: Range<usize>, column: usize, row: usize, space: Space) {
        for storey in storeys {
            let index = self.index(storey, column, row);
            self.cells[index].space = space;
        }
    }

    /// Adds the stairs, the hall and the floors of the wing whose north-west cell is given.
    fn lay_out_wing(&mut self, first_column: usize, first_row: usize) {
        let mut holes: [Vec<Area>; STOREYS] = Default::default();
        let west_is_north = self.rng.random_bool(0.5);
        for (column, is_north) in [(0, west_is_north), (WING_COLUMNS - 1, !west_is_north)] {
            let column = first_column + column;
            let row = first_row + if is_north { 0 } else { 2 };
            self.assign(0..STOREYS, column, row, Space::Stairs);
            let well = self.cells[self.index(0, column, row)].interior;
            for storey in 0..STOREYS - 1 {
                holes[storey + 1].push(self.add_flight(well, storey, is_north));
            }
        }

        let hall = first_column + self.rng.random_range(1..4u32) as usize;
        for column in [hall, hall + 1] {
            self.assign(0..2, column, first_row, Space::Hall);
            self.assign(0..2, column, first_row + 1, Space::Hall);
        }
        let [west, east] =
            [hall, hall + 1].map(|column| self.cells[self.index(0, column, first_row)].interior);
        holes[1].push(self.add_gallery(west, east));

        for (storey, holes) in holes.iter().enumerate() {
            for row in first_row..first_row + 3 {
                for column in first_column..first_column + WING_COLUMNS {
                    self.add_floor(storey, column, row, holes);
                }
            }
        }
    }

    fn add_floor(&mut self, storey: usize, column: usize, row: usize, holes: &[Area]) {
        let cell = &self.cells[self.index(storey, column, row)];
        let mut parts = vec![cell.interior.grown(WALL / 2.0)];
        for &hole in holes {
            parts = parts.iter().flat_map(|part| part.without(hole)).collect();
        }
        let heights = [floor_of(storey) - SLAB, floor_of(storey)];
        let material = Material::Floor(cell.space);
        self.building.blocks.extend(parts.into_iter().map(|area| Block {
            area,
            heights,
            storey,
            material,
        }));
    }

    /// Adds the flight that leads up from a storey, and returns the hole that it needs above. The
    /// two flights of a stairwell lie side by side along the outer wall, in opposite directions.
    fn add_flight(&mut self, well: Area, storey: usize, is_north: bool) -> Area {
        let inset = storey as f32 * FLIGHT_WIDTH;
        let north = if is_north { well.min[1] + inset } else { well.max[1] - inset - FLIGHT_WIDTH };
        let z = [north, north + FLIGHT_WIDTH];
        let x = [well.min[0] + LANDING, well.max[0] - LANDING];
        let rises_east = storey == 0;
        for step in 0..STEPS {
            let west = x[0] + TREAD * if rises_east { step } else { STEPS - 1 - step } as f32;
            let height = STOREY_HEIGHT * (step + 1) as f32 / (STEPS + 1) as f32;
            self.stand(Area::new([west, west + TREAD], z), storey, height, Material::Step);
        }
        let ends = if rises_east { [x[0] - 0.75, x[1] + 0.75] } else { [x[1] + 0.75, x[0] - 0.75] };
        let end = |which: usize| {
            Point::new(ends[which], floor_of(storey + which), north + FLIGHT_WIDTH / 2.0)
        };
        self.building.flights.push([end(0), end(1)]);
        let hole = Area::new(x, z);
        self.add_railings(hole, storey + 1, Area::around(end(1), FLIGHT_WIDTH / 2.0 - RAILING));
        hole
    }

    /// Adds the railings, the drop and the cover of a hall, and returns the void in its gallery.
    fn add_gallery(&mut self, west: Area, east: Area) -> Area {
        let void = Area::new(
            [west.min[0] + 2.5, east.max[0] - 2.5],
            [west.min[1] + 2.5, west.max[1] + 1.0],
        );
        let x = void.min[0] + 2.5;
        let top = Point::new(x, floor_of(1), void.max[1] + 0.75);
        let bottom = Point::new(x, 0.0, void.max[1] - 1.0);
        self.building.shortcuts.push(Shortcut { top, bottom, is_ladder: false });
        self.add_railings(void, 1, Area::around(top, 0.9));
        for x in [void.min[0] - 0.5, void.max[0] - 0.5] {
            for z in [void.min[1] - 0.5, void.max[1] - 0.5] {
                let pillar = Area::new([x, x + 1.0], [z, z + 1.0]);
                self.stand(pillar, 0, STOREY_HEIGHT - SLAB, Material::Pillar);
            }
        }
        let middle = void.centre(0.0).x.round();
        for z in [void.min[1] - 0.5, void.max[1] - 0.5] {
            self.stand(
                Area::new([middle - 1.0, middle + 1.0], [z, z + 1.0]),
                0,
                LOW_COVER,
                Material::Showcase,
            );
        }
        self.voids.push(void);
        void
    }

    fn add_railings(&mut self, hole: Area, storey: usize, gap: Area) {
        for side in hole.without(hole.grown(-RAILING)) {
            for part in side.without(gap) {
                self.stand(part, storey, 0.9, Material::Railing);
            }
        }
    }

    /// Adds a cell's west and north walls, and its other walls where they are on the outside.
    fn enclose(&mut self, storey: usize, column: usize, row: usize) {
        let here = self.index(storey, column, row);
        let outline = self.cells[here].interior.grown(WALL);
        let neighbours = [(column > 0).then(|| here - 1), (row > 0).then(|| here - self.columns)];
        let is_last = [column + 1 == self.columns, row + 1 == self.rows];
        for axis in 0..2 {
            let mut wall = outline;
            wall.max[axis] = wall.min[axis] + WALL;
            let parts = match neighbours[axis] {
                Some(other) => self.divide(wall, axis, [other, here]),
                None => vec![wall],
            };
            let mut outer = outline;
            outer.min[axis] = outer.max[axis] - WALL;
            for part in parts.into_iter().chain(is_last[axis].then_some(outer)) {
                self.stand(part, storey, STOREY_HEIGHT - SLAB, Material::Wall);
            }
        }
    }

    /// What is left of the wall between two cells that are neighbours along `axis`.
    fn divide(&mut self, wall: Area, axis: usize, cells: [usize; 2]) -> Vec<Area> {
        let spaces = cells.map(|cell| self.cells[cell].space);
        let is_public = spaces.map(|space| matches!(space, Space::Corridor | Space::Hall));
        if is_public == [true; 2]
            && (axis == 0 || self.cells[cells[0]].wing == self.cells[cells[1]].wing)
        {
            return Vec::new();
        }
        let has_stairs = spaces.contains(&Space::Stairs);
        let wings_meet = self.cells[cells[0]].wing != self.cells[cells[1]].wing;
        let faces_corridor = axis == 1 && !wings_meet;
        // Every room opens onto its corridor, and wings are joined in every column without stairs.
        let is_needed = faces_corridor || axis == 1 && !has_stairs;
        if !is_needed && (has_stairs || self.rng.random_bool(0.1)) {
            return vec![wall];
        }
        let width = if !is_needed && self.rng.random_bool(0.45) { PASSAGE } else { DOORWAY };
        let along = 1 - axis;
        let mut area = wall;
        area.min[along] = self.between(wall.min[along] + 1.5, wall.max[along] - 1.5 - width);
        area.max[along] = area.min[along] + width;
        let opening = Opening { area, storey: self.cells[cells[0]].storey };
        if width == DOORWAY && !has_stairs && self.rng.random_bool(0.7) {
            self.building.doors.push(opening);
        } else {
            self.building.arches.push(opening);
        }
        let mut approach = area.grown(0.5);
        approach.min[axis] -= 1.0;
        approach.max[axis] += 1.0;
        for cell in cells {
            self.cells[cell].reserved.push(approach);
        }
        wall.without(area)
    }
}
