//! Connected regions, found by joining each row's runs of open cells to those above them.

use super::bits::Lanes;
use super::moves::ones;
use super::{Cell, Grid, Moves};

#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    /// For each word labelled so far: the bits where a run starts, and the runs before the word.
    words: Vec<(u64, u32)>,
    /// For each run, an earlier one of its region; once fresh, the first.
    runs: Vec<u32>,
    fresh: bool,
}

impl Regions {
    pub fn invalidate(&mut self) {
        self.words.clear();
        self.runs.clear();
        self.fresh = false;
    }

    pub fn reserve(&mut self, runs: usize) {
        self.runs.reserve(runs);
    }

    /// The budget spent since the last edit.
    #[cfg(feature = "serde")]
    pub fn progress(&self) -> u32 {
        self.words.len() as u32
    }

    /// The run that holds an open cell.
    #[inline]
    fn run(&self, at: usize) -> u32 {
        let (starts, before) = self.words[at / 64];
        before + (starts << (63 - at % 64)).count_ones() - 1
    }

    fn root(&mut self, mut run: u32) -> u32 {
        while self.runs[run as usize] != run {
            let grandparent = self.runs[self.runs[run as usize] as usize];
            self.runs[run as usize] = grandparent;
            run = grandparent;
        }
        run
    }

    fn label_next_word(&mut self, rows: &Lanes, moves: Moves) {
        let index = self.words.len();
        if index * 64 < rows.stride {
            self.words.push((0, 0));
            return;
        }
        let (open, above) = (rows.open.word(index), index - rows.stride / 64);
        let starts = open & !(open << 1 | rows.open.word(index - 1) >> 63);
        let before = self.runs.len() as u32;
        self.words.push((starts, before));
        self.runs.extend(before..before + starts.count_ones());

        let up = rows.open.word(above);
        let mut touches = [(open & up & !((open & up) << 1), 0), (0, -1), (0, 1)];
        if moves == Moves::EightSqueezing {
            touches[1].0 = open & !up & (up << 1 | rows.open.word(above.saturating_sub(1)) >> 63);
            touches[2].0 = open & !up & (up >> 1 | rows.open.word(above + 1) << 63);
        }
        for (bits, dx) in touches {
            for bit in ones(bits) {
                let here = self.root(self.run(index * 64 + bit));
                let there = self.root(self.run((above * 64 + bit).wrapping_add_signed(dx)));
                self.runs[here.max(there) as usize] = here.min(there);
            }
        }
    }
}

impl Grid {
    /// A number that two cells share exactly when a path joins them. `None` for a wall, and for
    /// every cell while the regions are stale.
    #[inline]
    pub fn region(&self, cell: impl Into<[i32; 2]>) -> Option<u32> {
        let cell = Cell::from(cell.into());
        let run = || self.regions.run(self.rows().position(cell));
        (self.regions.fresh && self.is_open(cell)).then(|| self.regions.runs[run() as usize])
    }

    /// Whether no wall has changed since the regions were found. While that holds, a goal that
    /// cannot be reached is answered with no search.
    pub fn regions_are_fresh(&self) -> bool {
        self.regions.fresh
    }

    /// Finds the regions again, if an edit has left them stale.
    pub fn refresh_regions(&mut self) {
        self.refresh_regions_within(&mut { u32::MAX });
    }

    /// Works on the regions at one unit of budget for 64 cells, and says whether they are fresh.
    /// It goes on from where it stopped, or starts over if a wall has changed since.
    pub fn refresh_regions_within(&mut self, budget: &mut u32) -> bool {
        let (regions, rows) = (&mut self.regions, &self.lanes[0]);
        let words = (self.height as usize + 1) * rows.stride / 64;
        while !regions.fresh && *budget > 0 {
            *budget -= 1;
            regions.label_next_word(rows, self.moves);
            if regions.words.len() == words {
                for run in 0..regions.runs.len() {
                    regions.runs[run] = regions.runs[regions.runs[run] as usize];
                }
                regions.fresh = true;
            }
        }
        regions.fresh
    }

    /// The cell of `region` that is nearest to `goal` as the crow flies; of equals, the first.
    pub(super) fn nearest_in_region(&self, region: u32, goal: Cell) -> Option<Cell> {
        let gap = |cell: Cell| super::goals::squared_gap(cell, goal);
        let first_row = goal.y.clamp(0, self.height - 1);
        let rows = (0..self.height).flat_map(|away| [first_row - away, first_row + away + 1]);
        let mut best: Option<(f64, i32, i32)> = None;
        for y in rows.filter(|y| (0..self.height).contains(y)) {
            if best.is_some_and(|(best, ..)| gap(Cell::new(goal.x, y)) > best) {
                continue;
            }
            let mut x = 0;
            while x < self.width {
                let cell = Cell::new(x, y);
                let run = self.rows().open.distance_to(self.rows().position(cell), false) as i32;
                if self.region(cell) == Some(region) {
                    let x = goal.x.clamp(x, x + run - 1);
                    let candidate = (gap(Cell::new(x, y)), y, x);
                    best = best.filter(|&best| best < candidate).or(Some(candidate));
                }
                x += run + 1;
            }
        }
        best.map(|(_, y, x)| Cell::new(x, y))
    }
}
