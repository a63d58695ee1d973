//! The settings of a bake, and the voxel grid that follows from them.

use crate::error::{check_limit, check_number};
use crate::hash::{mix, mix_floats};
use crate::xz::{Rect, Xz, floor, max, min};
use crate::{Bounds, Error};

/// Each agent size takes one bit of a voxel's mask.
const MAX_AGENTS: usize = 8;

/// The largest coordinate, in cells. There the spacing of `f32` values is 1/32 of a cell.
const MAX_CELLS_FROM_ORIGIN: f32 = (1 << 18) as f32;

/// The size and abilities of an agent, which is an upright cylinder. Lengths are in world units;
/// the defaults describe a person, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Agent {
    /// The headroom that it needs. Above 0; default 1.8.
    pub height: f32,
    /// The distance that it keeps from walls and ledges. From 0 to 64 cells; default 0.4.
    pub radius: f32,
    /// The highest step that it can take, up or down. From 0 to below `height`; default 0.4.
    pub climb: f32,
    /// The steepest ground that it can walk on, in radians. From 0 to below π/2; default π/4.
    pub slope: f32,
}

impl Default for Agent {
    fn default() -> Self {
        Self { height: 1.8, radius: 0.4, climb: 0.4, slope: std::f32::consts::FRAC_PI_4 }
    }
}

/// How to bake a mesh. Usually only the agent needs setting.
///
/// ```
/// use ai_navmesh::{Agent, Settings};
///
/// let person = Agent::default();
/// let ogre = Agent { height: 3.0, radius: 1.0, ..person };
/// let settings = Settings { agents: vec![person, ogre], max_drop: 2.5, ..Settings::default() };
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The agent sizes, from 1 to 8. The level is voxelised once, and each size gets polygons of its
    /// own. A [`Filter`](crate::Filter) chooses one by index. Default: one [`Agent::default`].
    pub agents: Vec<Agent>,
    /// The width of a voxel, in world units. The mesh's outline is accurate to about one cell, and
    /// halving the cell size quadruples the work. Default: a third of the smallest radius, but at
    /// least 1/32 of the smallest height.
    pub cell_size: Option<f32>,
    /// The vertical resolution, in world units: ground that varies by less than half of this is
    /// stored as flat. Steps and headroom are compared exactly, whatever its value. Default: half of
    /// the cell size.
    pub cell_height: Option<f32>,
    /// The side of a tile, from 16 to 1,024 cells. Larger tiles give fewer polygons and faster searches.
    /// Smaller tiles are quicker to rebuild and to cut obstacles into: use 64 to rebuild within a frame,
    /// and 128 or less for hundreds of obstacles close together. Default 384.
    pub tile_size: u32,
    /// Isolated ground with less area than this, such as a table top, is left out if it lies within
    /// one tile. In square world units, measured after the radius is taken off. At least 0;
    /// default 1.
    pub min_island_area: f32,
    /// Generates one-way links, of area [`DROP`](crate::DROP), down ledges up to this high. In world
    /// units, at least 0; default 0, which generates none.
    pub max_drop: f32,
    /// Generates links, of area [`JUMP`](crate::JUMP), over gaps up to this wide. In world units,
    /// from 0 to 128 cells; default 0, which generates none.
    pub max_jump: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self::for_agent(Agent::default())
    }
}

impl Settings {
    /// The default settings for one agent size.
    pub fn for_agent(agent: Agent) -> Self {
        Self {
            agents: vec![agent],
            cell_size: None,
            cell_height: None,
            tile_size: 384,
            min_island_area: 1.0,
            max_drop: 0.0,
            max_jump: 0.0,
        }
    }
}

/// Validated settings, with the defaults worked out and the grid fixed in the world.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub settings: Settings,
    /// The corner of voxel column (0, 0).
    pub origin: Xz,
    pub cell_size: f32,
    pub cell_height: f32,
    pub sizes: Vec<Size>,
}

/// An agent size, in terms of the grid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub agent: Agent,
    /// The agent's width in cells, rounded up, and at least 2.
    pub diameter: i32,
    /// The height by which the steepest walkable ground rises over one cell.
    pub rise: f32,
    /// The largest difference in height between connected cells.
    pub step: f32,
    /// The headroom needed, less a margin for rounding.
    pub headroom: f32,
    /// The least upward part of a walkable triangle's unit normal.
    pub min_normal_y: f32,
    /// The corner of this size's tile (0, 0). An agent that is an even number of cells wide stands
    /// on the corners of voxels, so its cells are offset from the voxels by half a cell.
    pub origin: Xz,
    pub cell_size: f32,
    pub cell_height: f32,
    pub tile_size: i32,
}

impl Grid {
    /// A grid that starts at the corner of `bounds`.
    pub fn around(bounds: Bounds, settings: &Settings) -> Result<Self, Error> {
        let cell_size = Self::new(Xz::default(), settings)?.cell_size;
        let corner = if bounds == Bounds::EMPTY { Xz::default() } else { bounds.rect().min };
        // Walls that are aligned with the level's corner then run through the middle of cells, where
        // rounding cannot move them into another cell.
        let grid = Self::new(corner - Xz::splat(0.5 * cell_size), settings)?;
        grid.check_reach(bounds)?;
        Ok(grid)
    }

    pub fn new(origin: Xz, settings: &Settings) -> Result<Self, Error> {
        let agents = &settings.agents;
        check_number("the number of agent sizes", 0.0, !agents.is_empty(), "at least 1")?;
        check_limit("agent sizes", agents.len(), MAX_AGENTS)?;
        let mut default_cell_size = f32::MAX;
        for &Agent { height, radius, climb, slope } in agents {
            check_number("the agent's height", height, is_length(height), LENGTH_RULE)?;
            check_number("the agent's radius", radius, radius >= 0.0, "at least 0")?;
            let rule = "at least 0 and below the agent's height";
            check_number("the agent's climb", climb, (0.0..height).contains(&climb), rule)?;
            let is_valid = (0.0..std::f32::consts::FRAC_PI_2).contains(&slope);
            check_number("the agent's slope", slope, is_valid, "from 0 to below π/2 radians")?;
            default_cell_size = min(default_cell_size, max(radius / 3.0, height / 32.0));
        }
        let widest = agents.iter().map(|agent| agent.radius).fold(0.0, max);
        let cell_size = settings.cell_size.unwrap_or(max(default_cell_size, widest / 64.0));
        let cell_height = settings.cell_height.unwrap_or(cell_size / 2.0);
        check_number("the cell size", cell_size, is_length(cell_size), LENGTH_RULE)?;
        let rule = "at least 1/64 of the agent's radius";
        check_number("the cell size", cell_size, cell_size >= widest / 64.0, rule)?;
        check_number("the cell height", cell_height, is_length(cell_height), LENGTH_RULE)?;

        let &Settings { tile_size, min_island_area, max_drop, max_jump, .. } = settings;
        let is_valid = (16..=1024).contains(&tile_size);
        check_number("tile_size", tile_size as f32, is_valid, "from 16 to 1024")?;
        check_number("min_island_area", min_island_area, min_island_area >= 0.0, "at least 0")?;
        check_number("max_drop", max_drop, max_drop >= 0.0, "at least 0")?;
        let is_valid = (0.0..=128.0 * cell_size).contains(&max_jump);
        check_number("max_jump", max_jump, is_valid, "from 0 to 128 cells")?;

        let mut grid =
            Self { settings: settings.clone(), origin, cell_size, cell_height, sizes: Vec::new() };
        grid.sizes = agents.iter().map(|&agent| grid.size_of(agent)).collect();
        Ok(grid)
    }

    fn size_of(&self, agent: Agent) -> Size {
        // The small margins let a step, ceiling or slope of exactly the stated size pass, although
        // its coordinates were rounded.
        let margin = agent.height / 2000.0;
        let diameter = (libm::ceilf(2.0 * agent.radius / self.cell_size - 0.01) as i32).max(2);
        let rise = self.cell_size * libm::tanf(agent.slope) * 1.01;
        let offset = if diameter % 2 == 0 { 0.5 * self.cell_size } else { 0.0 };
        Size {
            agent,
            diameter,
            rise,
            // An agent that cannot climb at all must still get from cell to cell on a ramp.
            step: min(max(agent.climb, rise) + margin, agent.height - 2.0 * margin),
            headroom: agent.height - margin,
            min_normal_y: libm::cosf(agent.slope) * 0.9999,
            origin: self.origin + Xz::splat(offset),
            cell_size: self.cell_size,
            cell_height: self.cell_height,
            tile_size: self.settings.tile_size as i32,
        }
    }

    /// The largest coordinate that the grid resolves.
    pub fn max_coordinate(&self) -> f32 {
        MAX_CELLS_FROM_ORIGIN * self.cell_size
    }

    /// Refuses geometry that lies too far from the world's origin for this cell size.
    pub fn check_reach(&self, bounds: Bounds) -> Result<(), Error> {
        let mut distance = 0.0;
        for axis in 0..3 {
            distance = max(distance, max(-bounds.min[axis], bounds.max[axis]));
        }
        let limit = self.max_coordinate();
        if distance <= limit {
            return Ok(());
        }
        Err(Error::TooFar { distance, cell_size: self.cell_size, limit })
    }

    /// Whether a tile is near enough to the origin to hold any geometry.
    pub fn has_tile(&self, tile: [i32; 2]) -> bool {
        let limit = 4 * MAX_CELLS_FROM_ORIGIN as u32 / self.settings.tile_size;
        tile.iter().all(|index| index.unsigned_abs() <= limit)
    }

    /// A hash of everything that must agree for a tile to fit into a mesh.
    pub fn fingerprint(&self) -> u64 {
        let mut hash = mix_floats(self.settings.tile_size.into(), self.origin.x, self.origin.z);
        hash = mix_floats(hash, self.cell_size, self.cell_height);
        for Agent { height, radius, climb, slope } in &self.settings.agents {
            hash = mix_floats(mix_floats(hash, *height, *radius), *climb, *slope);
        }
        mix(hash, self.sizes.len() as u64)
    }
}

const LENGTH_RULE: &str = "from 0.0001 to 1000";

fn is_length(value: f32) -> bool {
    (1e-4..=1e3).contains(&value)
}

impl Size {
    /// The world position of a corner of this size's cells.
    #[inline]
    pub fn corner(&self, [x, z]: [i32; 2]) -> Xz {
        self.origin + Xz::new(x as f32, z as f32) * self.cell_size
    }

    #[inline]
    pub fn tile_width(&self) -> f32 {
        self.tile_size as f32 * self.cell_size
    }

    #[inline]
    pub fn tile_at(&self, point: Xz) -> [i32; 2] {
        let tiles = (point - self.origin) * (1.0 / self.tile_width());
        [floor(tiles.x), floor(tiles.z)]
    }

    pub fn tile_rect(&self, [x, z]: [i32; 2]) -> Rect {
        Rect {
            min: self.corner([x * self.tile_size, z * self.tile_size]),
            max: self.corner([(x + 1) * self.tile_size, (z + 1) * self.tile_size]),
        }
    }

    /// The tiles that a rectangle touches.
    pub fn tiles_in(&self, rect: Rect) -> TileRange {
        TileRange { min: self.tile_at(rect.min), max: self.tile_at(rect.max) }
    }

    /// The distance below which points near `point` count as equal. It covers a few roundings of
    /// coordinates of that magnitude.
    #[inline]
    pub fn tolerance(&self, point: Xz) -> f32 {
        let magnitude = max(point.x.abs(), point.z.abs()) + self.tile_width();
        max(1e-3 * self.cell_size, 4.0 * f32::EPSILON * magnitude)
    }

    /// Ground that is side by side is either within a step in height, or a whole storey apart. This
    /// difference in height tells the two apart.
    #[inline]
    pub fn same_storey(&self) -> f32 {
        0.5 * (self.step + self.headroom)
    }

    /// How far a point may be from the mesh by default, and still be located on it.
    pub fn default_reach(&self) -> f32 {
        self.agent.height + self.agent.radius
    }

    /// How far the legs of a path that follows the height may be from the ground.
    #[inline]
    pub fn height_tolerance(&self) -> f32 {
        max(self.cell_height, self.agent.climb / 2.0)
    }
}

/// A rectangle of tiles, including both ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileRange {
    pub min: [i32; 2],
    pub max: [i32; 2],
}

impl TileRange {
    pub fn count(self) -> u64 {
        let side = |axis: usize| (i64::from(self.max[axis]) - i64::from(self.min[axis]) + 1).max(0);
        (side(0) as u64).saturating_mul(side(1) as u64)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].max(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    pub fn contains(self, [x, z]: [i32; 2]) -> bool {
        (self.min[0]..=self.max[0]).contains(&x) && (self.min[1]..=self.max[1]).contains(&z)
    }

    pub fn iter(self) -> impl Iterator<Item = [i32; 2]> {
        let Self { min, max } = self;
        (min[1]..=max[1]).flat_map(move |z| (min[0]..=max[0]).map(move |x| [x, z]))
    }
}
