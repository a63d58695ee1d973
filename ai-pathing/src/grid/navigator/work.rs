//! Sharing a tick's budget among the regions, the paths in use, the fields and the queue.

use super::traveller::MAX_CORNERS;
use super::{Guidance, Navigator, Occasion};
use crate::Grid;

/// The budget that one node of a search takes.
const NODE: u32 = 8;
/// The steps of a path that are checked for one unit of budget.
const STEPS_CHECKED: u32 = 4;

/// The round of checking paths that follows an edit.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Audit {
    /// Of the grid as it was last seen.
    fingerprint: u64,
    next: u32,
    left: u32,
}

impl Navigator {
    /// Does a tick's share of the work. It finds edits to the grid by itself, and refreshes the
    /// grid's regions. Call it once a tick, before guiding the agents.
    ///
    /// A unit of budget is a cell of a flow field, an eighth of a node of a search, four steps of a
    /// path that is checked, or 64 cells of the regions. Each kind of work leaves some for the
    /// others. Start with 20,000, which is about a millisecond when it is all needed. The last node
    /// or check may overdraw it.
    pub fn work(&mut self, grid: &mut Grid, budget: &mut u32) {
        if !std::mem::replace(&mut self.roomy, true) {
            self.make_room(grid);
        }
        self.clock = self.clock.wrapping_add(1);
        share(budget, 2, |budget| _ = grid.refresh_regions_within(budget));
        share(budget, 3, |budget| self.check_paths(grid, budget));
        share(budget, 2, |budget| self.search(grid, budget));
        for turn in 0..self.fields.len() {
            // They take turns to go first.
            let number = (turn + self.clock as usize % self.fields.len()) % self.fields.len();
            let field = &mut self.fields[number];
            if field.followers > 0 || number >= self.settings.spare_fields.into() {
                field.complete = field.flow.update_within(grid, budget);
            }
        }
        self.search(grid, budget);
    }

    fn check_paths(&mut self, grid: &Grid, budget: &mut u32) {
        let (audit, agents) = (&mut self.audit, self.travellers.len() as u32);
        if std::mem::replace(&mut audit.fingerprint, grid.fingerprint()) != grid.fingerprint() {
            audit.left = agents;
        }
        while audit.left.min(agents) > 0 && *budget > 0 {
            (audit.next, audit.left) = (audit.next.wrapping_add(1) % agents, audit.left - 1);
            let (traveller, mut steps) = (&mut self.travellers[audit.next as usize], 0);
            // The cell for which it heads is ahead of it, so the legs just behind that count too.
            let passed = traveller.along.saturating_sub(16);
            let holds = traveller.legs().filter(|leg| leg.1[1] > passed).all(|(ends, span)| {
                steps += span[1] - span[0];
                grid.line_of_sight(ends[0], ends[1])
            });
            if !holds {
                traveller.lose_path(Occasion::Blocked);
            }
            *budget = budget.saturating_sub(1 + steps / STEPS_CHECKED);
        }
    }

    fn search(&mut self, grid: &Grid, budget: &mut u32) {
        let allowed = budget.div_ceil(NODE);
        let mut nodes = allowed;
        self.queue.work(grid, &mut nodes);
        *budget = budget.saturating_sub((allowed - nodes).saturating_mul(NODE));
        for (agent, outcome) in self.queue.finished() {
            let Some(traveller) = self.travellers.get_mut(agent as usize) else { continue };
            (traveller.asked, traveller.along) = (false, 0);
            traveller.corners.clear();
            match outcome.found() {
                Some(path) => {
                    let corners = path.points.iter().take(MAX_CORNERS);
                    traveller.corners.extend(corners.map(|cell| [cell.x as i16, cell.y as i16]));
                }
                None => traveller.guidance = Guidance::CutOff,
            }
        }
    }

    /// Reserves for the working lists far more than a busy tick needs. Pages that are never used
    /// cost nothing on most systems.
    fn make_room(&mut self, grid: &mut Grid) {
        let (agents, cells) = (self.agents(), grid.cell_count());
        for traveller in &mut self.travellers {
            traveller.corners.reserve_exact(MAX_CORNERS.saturating_sub(traveller.corners.len()));
        }
        self.queue.reserve(agents, 16 * agents + 4096).reserve(cells);
        self.fields.iter_mut().for_each(|field| field.flow.reserve());
        grid.regions.reserve();
    }
}

/// Lets `work` spend one of this many equal parts of the budget.
fn share(budget: &mut u32, parts: u32, work: impl FnOnce(&mut u32)) {
    let mut part = budget.div_ceil(parts);
    *budget -= part;
    work(&mut part);
    *budget += part;
}
