//! Applying one change of walls to a mesh, in small steps. A whole scene is built as one large
//! change.
//!
//! The triangulation is edited first. The derived data of the changed triangles is then recomputed
//! in order: winding numbers, walls, corners, dead ends, regions and point-location hints.

use super::dead_ends::DeadEnds;
use super::delaunay::{Editor, PENDING};
use super::locate::Hints;
use super::regions::FloodFills;
use super::{BLANK, Corner, Mesh, NONE, OPEN, WALL, edges_of, next, previous, slot, triangle_of};
use crate::Error;
use crate::polygons::lattice::{Area, LatticePoint, orient};
use crate::polygons::snap::WallChanges;

/// The winding number of a triangle that must be recomputed.
const UNKNOWN: i32 = i32::MIN;
/// Vertices are inserted in rounds, each about four times the size of the last and in spatial
/// order. That keeps both flips and walks short (the biased randomised insertion order of Amenta,
/// Choi and Rote, 2003).
const ROUNDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    RemoveWalls,
    RemoveVertices,
    InsertVertices,
    InsertWalls,
    InvalidateWindings,
    SpreadInvalidation,
    FindWindings,
    MarkWalls,
    FindCorners,
    FindDeadEnds,
    FindRegions,
    RefreshHints,
    Clean,
}

const STAGES: [Stage; 13] = [
    Stage::RemoveWalls,
    Stage::RemoveVertices,
    Stage::InsertVertices,
    Stage::InsertWalls,
    Stage::InvalidateWindings,
    Stage::SpreadInvalidation,
    Stage::FindWindings,
    Stage::MarkWalls,
    Stage::FindCorners,
    Stage::FindDeadEnds,
    Stage::FindRegions,
    Stage::RefreshHints,
    Stage::Clean,
];

#[derive(Clone, Debug)]
pub(in crate::polygons) struct Update {
    changes: WallChanges,
    /// The position in `STAGES`, and the steps that this stage has taken.
    stage: usize,
    cursor: usize,
    editor: Editor,
    /// The triangles whose winding number is unknown.
    invalidated: Vec<u32>,
    /// Their half-edges whose twin has a known winding number, from which the numbers propagate.
    frontier: Vec<u32>,
    dead_ends: DeadEnds,
    fills: FloodFills,
    /// The bounding box of the changed triangles.
    changed_area: Area,
    /// Every triangle in which anything that a search reads has changed. Some are listed twice.
    pub touched: Vec<u32>,
    failed: bool,
}

impl Update {
    pub fn new(mesh: &mut Mesh, changes: WallChanges) -> Self {
        if mesh.triangles.len() == 2 {
            *mesh = Mesh::new(mesh.hints.area, changes.vertices.len());
        }
        Self {
            changes,
            stage: 0,
            cursor: 0,
            editor: Editor::new(mesh),
            invalidated: Vec::new(),
            frontier: Vec::new(),
            dead_ends: DeadEnds::new(),
            fills: FloodFills::default(),
            changed_area: Area::EMPTY,
            touched: Vec::new(),
            failed: false,
        }
    }

    /// Does one piece of work and returns its cost. Returns `None` when the mesh is consistent
    /// again.
    pub fn step(&mut self, mesh: &mut Mesh) -> Result<Option<u32>, Error> {
        /// Steps that only read and write a few numbers, for one unit of budget.
        const BATCH: usize = 4;
        let Some(&stage) = STAGES.get(self.stage) else { return Ok(None) };
        for _ in 0..BATCH {
            if self.failed {
                let cause = "could not be triangulated".into();
                return Err(Error::Invalid { item: "the scene".into(), cause });
            }
            if self.advance(stage, mesh).is_none() {
                self.stage += 1;
                self.cursor = 0;
                break;
            }
            self.cursor += 1;
        }
        Ok(Some(1 + std::mem::take(&mut self.editor.work)))
    }

    /// One step of a stage, or `None` if the stage is over.
    #[inline]
    fn advance(&mut self, stage: Stage, mesh: &mut Mesh) -> Option<()> {
        let cursor = self.cursor;
        let dirty = self.editor.dirty.get(cursor).copied();
        match stage {
            Stage::RemoveWalls => {
                let wall = *self.changes.removed.get(cursor)?;
                self.failed = self.editor.remove_wall(mesh, wall).is_none();
            }
            Stage::RemoveVertices => {
                let coords = *self.changes.removed.as_flattened().get(cursor)?;
                self.failed = self.editor.remove_unused_vertex(mesh, coords).is_none();
            }
            Stage::InsertVertices => {
                let vertices = &self.changes.vertices;
                let round = cursor.checked_div(vertices.len()).filter(|&round| round < ROUNDS)?;
                let index = cursor % vertices.len();
                if round == round_of(index) {
                    self.editor.insert_vertex(mesh, vertices[index]);
                }
            }
            Stage::InsertWalls => {
                let wall = *self.changes.added.get(cursor)?;
                self.failed = self.editor.insert_wall(mesh, wall).is_none();
                self.editor.work += 1;
            }
            Stage::InvalidateWindings => self.invalidate(mesh, dirty?),
            Stage::SpreadInvalidation => {
                self.spread_invalidation(mesh, *self.invalidated.get(cursor)?)
            }
            Stage::FindWindings => {
                let edge = self.frontier.pop()?;
                self.find_winding(mesh, edge);
            }
            Stage::MarkWalls => self.mark_walls(mesh, dirty?),
            Stage::FindCorners => {
                for edge in edges_of(dirty?) {
                    self.find_corner(mesh, edge);
                }
            }
            Stage::FindDeadEnds => self.dead_ends.step(mesh, &mut self.touched)?,
            Stage::FindRegions => self.fills.step(mesh)?,
            Stage::RefreshHints => self.refresh_hint(mesh)?,
            Stage::Clean => mesh.edit_data[dirty? as usize].dirty = false,
        }
        Some(())
    }

    fn invalidate(&mut self, mesh: &mut Mesh, triangle: u32) {
        let data = &mut mesh.edit_data[triangle as usize];
        if data.live {
            data.winding = UNKNOWN;
            self.invalidated.push(triangle);
        }
    }

    /// An unchanged triangle keeps its winding number, unless it lies wholly in the edited area.
    fn spread_invalidation(&mut self, mesh: &mut Mesh, triangle: u32) {
        for edge in edges_of(triangle) {
            let neighbour = triangle_of(mesh.twin(edge));
            match mesh.edit_data.get(neighbour as usize) {
                Some(data) if data.winding == UNKNOWN => {}
                Some(_) if self.is_in_edited_area(mesh, neighbour) => {
                    self.invalidate(mesh, neighbour)
                }
                _ => self.frontier.push(edge),
            }
        }
    }

    fn is_in_edited_area(&self, mesh: &Mesh, triangle: u32) -> bool {
        mesh.triangles[triangle as usize]
            .vertices
            .iter()
            .all(|&coords| self.changes.area.contains(coords))
    }

    fn find_winding(&mut self, mesh: &mut Mesh, edge: u32) {
        let triangle = triangle_of(edge);
        if mesh.edit_data[triangle as usize].winding != UNKNOWN {
            return;
        }
        let twin = mesh.twin(edge);
        let winding = mesh.edit_data.get(triangle_of(twin) as usize).map_or(0, |beyond| {
            beyond.winding + mesh.outlines(edge) as i32 - mesh.outlines(twin) as i32
        });
        mesh.edit_data[triangle as usize].winding = winding;
        if (winding > 0) != mesh.is_free(edge) {
            self.editor.touch(mesh, triangle);
        }
        let onward = [mesh.twin(next(edge)), mesh.twin(previous(edge))];
        self.frontier.extend(onward.into_iter().filter(|&twin| twin != NONE));
    }

    /// Marks which edges of a changed triangle can be crossed, and queues the triangle for the
    /// later stages.
    fn mark_walls(&mut self, mesh: &mut Mesh, triangle: u32) {
        self.touched.push(triangle);
        let data = mesh.edit_data[triangle as usize];
        if !data.live {
            mesh.triangles[triangle as usize] = BLANK;
            return;
        }
        for edge in edges_of(triangle) {
            self.changed_area.include(mesh.origin(edge));
            let neighbour = triangle_of(mesh.twin(edge));
            if mesh.edit_data.get(neighbour as usize).is_some_and(|data| !data.dirty) {
                self.touched.push(neighbour);
            }
        }
        let is_free = data.winding > 0;
        let depths = edges_of(triangle)
            .map(|edge| if is_free && !mesh.is_constrained(edge) { OPEN } else { WALL });
        mesh.triangles[triangle as usize].depths = depths;
        if is_free {
            self.dead_ends.add(triangle);
            self.fills.add(mesh, triangle);
        } else {
            mesh.triangles[triangle as usize].corners = [NONE; 3];
        }
    }

    /// Decides whether a path can turn at the start of a half-edge, and stores the result in the
    /// vertex's whole fan.
    fn find_corner(&mut self, mesh: &mut Mesh, edge: u32) {
        if mesh.corner_at(edge) != PENDING {
            return;
        }
        // Every vertex of the free space is on a wall, so both walks end.
        let first = mesh.fan_clockwise(edge).last().unwrap_or(edge);
        let last = mesh.fan(edge).last().unwrap_or(edge);
        let corner = Corner {
            at: mesh.origin(edge),
            walls: [mesh.origin(next(first)), mesh.origin(previous(last))],
            edges: [first, last],
        };
        let mut number = NONE;
        if orient(corner.at, corner.walls[0], corner.walls[1]) <= 0 {
            number = mesh.spare_corners.pop().unwrap_or_else(|| {
                mesh.corners.push(corner);
                mesh.corners.len() as u32 - 1
            });
            mesh.corners[number as usize] = corner;
        }
        let mut member = Some(first);
        while let Some(edge) = member {
            let (triangle, index) = slot(edge);
            mesh.triangles[triangle].corners[index] = number;
            if !mesh.edit_data[triangle].dirty {
                self.touched.push(triangle_of(edge));
            }
            member = mesh.across(previous(edge));
        }
    }

    /// Points one bucket of the changed area at the triangle that now covers its centre.
    fn refresh_hint(&mut self, mesh: &mut Mesh) -> Option<()> {
        if self.editor.dirty.is_empty() {
            return None;
        }
        let vertices = mesh.triangles.len() / 2;
        if self.cursor == 0 && vertices > 2 * mesh.hints.vertices {
            mesh.hints = Hints::new(mesh.hints.area, vertices);
            self.changed_area = mesh.hints.area;
        }
        let low = mesh.hints.bucket(self.changed_area.low);
        let high = mesh.hints.bucket(self.changed_area.high);
        let columns = high[0] - low[0] + 1;
        let bucket = [low[0] + self.cursor as i32 % columns, low[1] + self.cursor as i32 / columns];
        if bucket[1] > high[1] {
            return None;
        }
        let hint = mesh.hints.get(bucket);
        if hint == 0 || mesh.edit_data[hint as usize].dirty {
            let centre: LatticePoint = mesh.hints.centre(bucket);
            let triangle = self.editor.walk_to(mesh, centre);
            mesh.hints.set(bucket, triangle);
        }
        Some(())
    }
}

/// The round in which the vertex at this index is inserted.
fn round_of(index: usize) -> usize {
    // Fibonacci hashing: each two leading zeros are a quarter as likely.
    let hash = (index as u32 + 1).wrapping_mul(0x9e37_79b9);
    (ROUNDS - 1).saturating_sub(hash.leading_zeros() as usize / 2)
}
