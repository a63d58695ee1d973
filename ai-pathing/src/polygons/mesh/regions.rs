//! Connected components, updated by interleaved breadth-first flood fills (as in Even and Shiloach,
//! "An on-line edge-deletion problem", 1981).
//!
//! A fill starts from each changed triangle, and fills that meet are united. A fill that runs out
//! of triangles has found a whole region. When only one fill is still advancing it can stop, since
//! whatever it has not reached is connected to it. So an edit costs as much as the smaller of the
//! regions that it splits or joins.

use super::{Mesh, NONE, edges_of, triangle_of};

/// One fill, as a union-find element.
#[derive(Clone, Copy, Debug)]
struct Group {
    /// The group that it has been united with, or itself.
    leader: u32,
    /// Its triangles that are still to be expanded.
    waiting: u32,
    region: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FloodFills {
    /// The triangles reached, in order. The seeds come first.
    reached: Vec<u32>,
    /// One for each seed.
    groups: Vec<Group>,
    /// The groups that still have triangles waiting.
    advancing: usize,
    expanded: usize,
    labelled: usize,
    /// The region whose number the last fill keeps, and which it therefore need not cover.
    kept: Option<u32>,
}

impl FloodFills {
    /// Starts a fill from a changed free triangle.
    pub fn add(&mut self, mesh: &mut Mesh, triangle: u32) {
        let group = self.groups.len() as u32;
        mesh.edit_data[triangle as usize].group = group;
        self.groups.push(Group { leader: group, waiting: 1, region: NONE });
        self.reached.push(triangle);
        self.advancing += 1;
    }

    /// Expands or labels one triangle. `None` when done.
    pub fn step(&mut self, mesh: &mut Mesh) -> Option<()> {
        if let Some(&triangle) = self.reached.get(self.expanded) {
            let group = self.leader(mesh.edit_data[triangle as usize].group);
            let region_of = |&triangle: &u32| mesh.triangles[triangle as usize].region;
            if self.kept.is_none() && self.advancing == 1 && self.expanded >= self.groups.len() {
                let regions = self.reached[self.expanded..].iter().map(region_of);
                self.kept = regions.max_by_key(|&region| mesh.region_sizes[region as usize]);
                self.groups[group as usize].region = self.kept?;
            }
            if self.kept != Some(region_of(&triangle)) {
                self.expand(mesh, triangle, group);
            }
            self.expanded += 1;
            return Some(());
        }
        let triangle = *self.reached.get(self.labelled)?;
        self.labelled += 1;
        let group = std::mem::replace(&mut mesh.edit_data[triangle as usize].group, NONE);
        let leader = self.leader(group);
        let region = &mut self.groups[leader as usize].region;
        if *region == NONE {
            *region = mesh.spare_regions.pop().unwrap_or_else(|| {
                mesh.region_sizes.push(0);
                mesh.region_sizes.len() as u32 - 1
            });
        }
        mesh.set_region(triangle, *region);
        Some(())
    }

    fn expand(&mut self, mesh: &mut Mesh, triangle: u32, group: u32) {
        for entry in edges_of(triangle).map(|edge| mesh.across(edge)).into_iter().flatten() {
            let neighbour = &mut mesh.edit_data[triangle_of(entry) as usize];
            if neighbour.group == NONE {
                neighbour.group = group;
                self.reached.push(triangle_of(entry));
                self.groups[group as usize].waiting += 1;
                continue;
            }
            let other = self.leader(neighbour.group);
            if other != group {
                self.groups[other as usize].leader = group;
                self.groups[group as usize].waiting += self.groups[other as usize].waiting;
                self.advancing -= 1;
            }
        }
        self.groups[group as usize].waiting -= 1;
        if self.groups[group as usize].waiting == 0 {
            self.advancing -= 1;
        }
    }

    /// Union-find, with path halving.
    fn leader(&mut self, mut group: u32) -> u32 {
        loop {
            let above = self.groups[group as usize].leader;
            if above == group {
                return group;
            }
            self.groups[group as usize].leader = self.groups[above as usize].leader;
            group = self.groups[group as usize].leader;
        }
    }
}

impl Mesh {
    /// Moves a triangle to a region or to `NONE`, and frees the number of a region that it empties.
    pub(super) fn set_region(&mut self, triangle: u32, region: u32) {
        let old = std::mem::replace(&mut self.triangles[triangle as usize].region, region);
        if let Some(size) = self.region_sizes.get_mut(region as usize) {
            *size += 1;
        }
        if let Some(size) = self.region_sizes.get_mut(old as usize) {
            *size -= 1;
            if *size == 0 {
                self.spare_regions.push(old);
            }
        }
    }
}
