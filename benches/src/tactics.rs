//! Scenes for perception, influence maps and position queries.

use ai_tactics::influence::Source;
use ai_tactics::perception::{Agent, Id, Perception, Senses, StepReport};
use ai_tactics::{Grid, Point};
use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// The length of a tick, in seconds.
pub const DT: f32 = 1.0 / 30.0;

/// A square map on which blocks of 2 to 12 cells a side cover about 15% of the ground.
pub fn town(side: usize) -> Result<Grid> {
    let rng = &mut Pcg32::seed_from_u64(1);
    let mut grid = Grid::new(side, side)?;
    for _ in 0..side * side / 300 {
        let [left, top] = [(); 2].map(|()| rng.random_range(0..side as i32));
        let [width, height] = [(); 2].map(|()| rng.random_range(2..=12));
        for y in top..top + height {
            for x in left..left + width {
                grid.set_open([x, y], false);
            }
        }
    }
    Ok(grid)
}

/// Something that walks straight on, and turns at walls.
#[derive(Clone, Copy, Debug)]
pub struct Walker {
    /// In cells.
    pub position: [f32; 2],
    /// In cells a second.
    pub velocity: [f32; 2],
}

impl Walker {
    /// Moves for one tick.
    pub fn walk(&mut self, grid: &Grid) {
        for axis in 0..2 {
            let mut next = self.position;
            next[axis] += self.velocity[axis] * DT;
            if grid.cell_at(next).is_some_and(|cell| grid.is_open(cell)) {
                self.position = next;
            } else {
                self.velocity[axis] = -self.velocity[axis];
            }
        }
    }
}

/// Walkers on random open cells, heading in random directions at `speed` cells a second.
pub fn walkers(grid: &Grid, count: usize, speed: f32) -> Vec<Walker> {
    let rng = &mut Pcg32::seed_from_u64(2);
    let attempts = std::iter::repeat_with(|| {
        let position = [grid.width(), grid.height()].map(|side| rng.random_range(0.0..side as f32));
        let (sine, cosine) = libm::sincosf(rng.random_range(0.0..std::f32::consts::TAU));
        let is_open = grid.is_open(grid.cell_at(position)?);
        is_open.then_some(Walker { position, velocity: [speed * cosine, speed * sine] })
    });
    attempts.flatten().take(count).collect()
}

/// Equal numbers of observers and targets, all walking at 4 cells a second.
#[derive(Debug)]
pub struct Patrols {
    /// The map.
    pub grid: Grid,
    /// The agents.
    pub perception: Perception<2>,
    walkers: Vec<(Id, Walker)>,
}

impl Patrols {
    /// `count` observers and `count` targets.
    pub fn new(grid: Grid, count: usize, senses: Senses) -> Result<Self> {
        let mut perception = Perception::new();
        let mut walkers = Vec::new();
        for (index, walker) in self::walkers(&grid, 2 * count, 4.0).into_iter().enumerate() {
            let agent = match index % 2 {
                0 => Agent::new(walker.position, 0).with_senses(senses),
                _ => Agent::new(walker.position, 1),
            };
            walkers.push((perception.add(agent)?, walker));
        }
        Ok(Self { grid, perception, walkers })
    }

    /// Moves and turns every agent, and steps perception with a budget of `rays`.
    pub fn tick(&mut self, mut rays: u32) -> Result<StepReport> {
        for (id, walker) in &mut self.walkers {
            walker.walk(&self.grid);
            self.perception.set_position(*id, walker.position)?;
            self.perception.set_facing(*id, walker.velocity)?;
        }
        Ok(self.perception.step(DT, &mut rays, |eye, point| self.grid.line_of_sight(eye, point)))
    }
}

/// Moves the walkers for one tick, and gives a source at each.
pub fn moving_sources(
    grid: &Grid,
    walkers: &mut [Walker],
    radius: f32,
) -> impl Iterator<Item = Source<2>> {
    walkers.iter_mut().map(move |walker| {
        walker.walk(grid);
        Source::new(walker.position, radius)
    })
}

/// The plain loop that an influence map is raced against: a linear falloff over each source's bounding
/// box, with a ray to each cell in range if `has_walls`. Cells have size 1.
pub fn plain_influence(
    grid: &Grid,
    sources: impl Iterator<Item = Source<2>>,
    has_walls: bool,
    values: &mut [f32],
) {
    values.fill(0.0);
    for Source { position, radius, strength, .. } in sources {
        let span = |centre: f32, side: usize| {
            (centre - radius + 0.5) as usize..((centre + radius + 0.5) as usize).min(side)
        };
        for y in span(position.y, grid.height()) {
            for x in span(position.x, grid.width()) {
                let centre = Point::from([x as f32 + 0.5, y as f32 + 0.5]);
                let offset = centre - position;
                let distance = (offset.x * offset.x + offset.y * offset.y).sqrt();
                if distance < radius && (!has_walls || grid.line_of_sight(position, centre)) {
                    values[y * grid.width() + x] += strength * (1.0 - distance / radius);
                }
            }
        }
    }
}

/// Pairs of an agent and a threat 10 to 25 cells away that sees it.
pub fn standoffs(grid: &Grid, count: usize) -> Vec<[[f32; 2]; 2]> {
    let walkers = walkers(grid, 50 * count, 1.0);
    let pairs = (0u8..=15).cycle().zip(walkers).map(|(extra, Walker { position, velocity })| {
        [position, [0, 1].map(|axis| position[axis] + velocity[axis] * f32::from(10 + extra))]
    });
    pairs.filter(|&[agent, threat]| grid.line_of_sight(agent, threat)).take(count).collect()
}
