//! The neighbour search that `dodgy_2d` is given, since it has no fast one of its own.

use ai_steering::crowd::NEIGHBOURS;
use dodgy_2d::{Agent, Vec2};

/// Agents sorted into a grid that just covers them.
#[derive(Default)]
pub struct Nearest {
    low: Vec2,
    cells_per_unit: f32,
    size: [usize; 2],
    starts: Vec<u32>,
    sorted: Vec<(Vec2, u32)>,
    /// The square of a distance above an agent's number, so that they sort as integers.
    found: Vec<u64>,
}

impl Nearest {
    fn cell(&self, at: Vec2) -> [usize; 2] {
        let at = (at - self.low) * self.cells_per_unit;
        [0, 1].map(|axis| (at[axis] as u32 as usize).min(self.size[axis] - 1))
    }

    pub fn rebuild(&mut self, agents: &[Agent], sight: f32) {
        let (low, high) = agents.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), agent| {
            (low.min(agent.position), high.max(agent.position))
        });
        // Cells are smaller where the agents are dense.
        let spacing = ((high - low).element_product() / agents.len() as f32).sqrt();
        (self.low, self.cells_per_unit) = (low, 1.0 / spacing.clamp(0.4 * sight, sight));
        self.size = ((high - low) * self.cells_per_unit).to_array().map(|x| x as usize + 1);
        self.starts.clear();
        self.starts.resize(self.size[0] * self.size[1] + 1, 0);
        for agent in agents {
            let [x, y] = self.cell(agent.position);
            self.starts[y * self.size[0] + x] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(agents.len(), (Vec2::ZERO, 0));
        self.found.resize(agents.len() + 1, 0);
        for (number, agent) in (0..).zip(agents) {
            let [x, y] = self.cell(agent.position);
            let start = &mut self.starts[y * self.size[0] + x];
            *start -= 1;
            self.sorted[*start as usize] = (agent.position, number);
        }
    }

    /// The nearest others within `range`, nearest first, each with the square of its distance.
    pub fn find(&mut self, me: usize, at: Vec2, range: f32) -> impl Iterator<Item = (f32, usize)> {
        let ([left, bottom], [right, top]) = (self.cell(at - range), self.cell(at + range));
        let mut count = 0;
        for row in (bottom..=top).map(|y| y * self.size[0]) {
            let span = self.starts[row + left] as usize..self.starts[row + right + 1] as usize;
            for &(there, other) in &self.sorted[span] {
                let square = there.distance_squared(at);
                self.found[count] = u64::from(square.to_bits()) << 32 | u64::from(other);
                count += usize::from((square < range * range) & (other as usize != me));
            }
        }
        self.found[..count].sort_unstable();
        let nearest = self.found[..count.min(NEIGHBOURS)].iter();
        nearest.map(|&key| (f32::from_bits((key >> 32) as u32), key as u32 as usize))
    }
}
