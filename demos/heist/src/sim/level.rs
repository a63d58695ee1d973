//! The building, with everything that is derived from it.

use ai_navmesh::{Agent, GROUND, Geometry, Link, NavMesh, Query, Search, Settings};
use ai_tactics::Places;
use anyhow::Result;

use super::building::{Area, Block, Building, STOREYS, Voxels, storey_of};
use super::{CROUCHING_HEIGHT, Point, Vector};

/// The radius of the thief and of most guards.
pub const RADIUS: f32 = 0.3;
/// The radius of a large guard, who does not fit through a narrow passage.
pub const LARGE_RADIUS: f32 = 0.55;
/// Climbing a ladder counts as walking this many metres.
const LADDER_COST: f32 = 6.0;
const DROP_COST: f32 = 4.0;
/// How far from a door somebody can open it by walking at it.
const DOOR_REACH: f32 = 1.0;
/// A shut door makes a noise as faint as this many more metres would.
const MUFFLING: f32 = 5.0;
const NO_DOOR: u16 = u16::MAX;

/// What a save does not hold, because it follows from the seed.
#[derive(Clone, Debug, Default)]
pub struct Level {
    /// The plan.
    pub building: Building,
    /// What blocks sight. The world keeps its doors and crates in it too.
    pub voxels: Voxels,
    /// Where somebody can stand.
    pub places: Places<3>,
    /// The door within reach of each half-metre square, by storey, row and column.
    door_zones: Vec<u16>,
}

impl Level {
    /// The level for a seed and a number of guards.
    ///
    /// # Errors
    /// Those of [`Building::places`].
    pub fn new(seed: u64, guards: usize) -> Result<Self> {
        let building = Building::generate(seed, guards);
        let voxels = Voxels::new(&building);
        let places = building.places(&voxels)?;
        let door_zones =
            vec![NO_DOOR; STOREYS * (4.0 * building.size[0] * building.size[1]) as usize];
        let mut level = Self { building, voxels, places, door_zones };
        for (index, door) in (0..).zip(&level.building.doors) {
            for through in [-DOOR_REACH, -0.5, 0.0, 0.5, DOOR_REACH] {
                for across in [-0.75, -0.25, 0.25, 0.75] {
                    let zone = level.zone(
                        door.centre() + door.normal() * through + door.normal().zyx() * across,
                    );
                    level.door_zones[zone] = index;
                }
            }
        }
        Ok(level)
    }

    fn zone(&self, point: Point) -> usize {
        let [columns, rows] = self.building.size.map(|side| (2.0 * side) as usize);
        let column = ((2.0 * point.x) as usize).min(columns - 1);
        let row = ((2.0 * point.z) as usize).min(rows - 1);
        (storey_of(point) * rows + row) * columns + column
    }

    /// The door that somebody at this point stands in or directly before.
    pub fn door_at(&self, point: Point) -> Option<usize> {
        let door = self.door_zones[self.zone(point)];
        (door != NO_DOOR).then_some(door.into())
    }

    /// Whether a point is inside the building. NaN is not.
    pub fn contains(&self, point: Point) -> bool {
        Area { min: [0.0; 2], max: self.building.size }.contains(point)
            && (-1.0..10.0).contains(&point.y)
    }

    /// Whether an eye can see a point. The ray starts no higher than the point, and at least at
    /// waist height, so low cover hides whatever crouches anywhere behind it. That is easier for a
    /// player to judge than a true sight line.
    pub fn can_see(&self, eye: Point, point: Point) -> bool {
        let lowered = eye - Vector::y() * (eye.y - point.y).clamp(0.0, 0.85);
        self.voxels.is_clear(lowered, point)
    }

    /// Whether an eye can see a thief who crouches at a point of the floor.
    pub fn can_see_low(&self, eye: Point, floor: Point) -> bool {
        self.can_see(eye, floor + Vector::y() * CROUCHING_HEIGHT)
    }

    /// How far a sound travels between two points on the floor: through the air if nothing is in the
    /// way, and otherwise along the shortest path, with more for each shut door.
    pub fn sound_distance(
        &self,
        mesh: &NavMesh,
        search: &mut Search,
        from: Point,
        to: Point,
        range: f32,
    ) -> Option<f32> {
        let up = Vector::y() * 1.4;
        let is_clear = |a: Point, b: Point| self.voxels.is_clear(a + up, b + up);
        if is_clear(from, to) {
            return Some((to - from).norm());
        }
        let query = Query { max_cost: Some(range), ..Query::default() };
        let path = search.find(mesh, from, to, &query).path()?;
        let doors = path.points.windows(2).filter(|leg| !is_clear(leg[0], leg[1])).count();
        Some(path.cost as f32 + MUFFLING * doors as f32)
    }

    /// Bakes the navigation mesh for both sizes of agent, and adds the ladders and drops.
    ///
    /// # Errors
    /// If `ai-navmesh` refuses the geometry, which would be a fault in the generator.
    pub fn bake(&self) -> Result<NavMesh> {
        let mut geometry = Geometry::new();
        for &Block { area, heights, .. } in &self.building.blocks {
            geometry.add_box(
                [area.min[0], heights[0], area.min[1]],
                [area.max[0], heights[1], area.max[1]],
                GROUND,
            )?;
        }
        let agents =
            [RADIUS, LARGE_RADIUS].map(|radius| Agent { radius, ..Agent::default() }).into();
        // The minimum area leaves out the tops of furniture.
        let settings = Settings {
            agents,
            cell_size: Some(0.125),
            min_island_area: 4.0,
            ..Settings::default()
        };
        let mut mesh = NavMesh::bake(&geometry, &settings)?;
        for shortcut in &self.building.shortcuts {
            let link = if shortcut.is_ladder {
                Link::two_way(shortcut.top, shortcut.bottom, LADDER_COST)
            } else {
                Link::one_way(shortcut.top, shortcut.bottom, DROP_COST)
            };
            mesh.add_link(link, GROUND)?;
        }
        Ok(mesh)
    }
}
