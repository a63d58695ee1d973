//! Reading and editing the navigation mesh of a world.

use std::sync::Arc;

use ai_navmesh::{NavMesh, Shape, VolumeId};

use crate::changes::Change;
use crate::geometry::Bounds;
use crate::{Error, LinkId, Navigation};

/// Queries and edits on a navigation mesh.
impl Navigation<3> {
    /// The navigation mesh with every edit so far, for queries of your own.
    pub fn mesh(&self) -> &NavMesh {
        &self.map.mesh().mesh
    }

    /// Carves a dynamic obstacle, such as a crate or a locked door, out of the storeys that it touches.
    /// The next step moves agents out of it, and replans the routes that cross it.
    ///
    /// ```
    /// use ai_navigation::ai_navmesh::{GROUND, Geometry, NavMesh, Settings, Shape};
    /// use ai_navigation::{Agent, Navigation};
    ///
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, -0.2, 0.0], [20.0, 0.0, 3.0], GROUND)?; // a corridor
    /// let mut world = Navigation::new(NavMesh::bake(&level, &Settings::default())?)?;
    /// let guard = world.add(Agent::new([2.0, 0.0, 1.5], 0.4, 3.0))?;
    /// let door = world.add_obstacle(Shape::cuboid([10.0, 1.0, 1.5], [0.1, 1.0, 1.5], 0.0))?;
    /// assert_eq!(world.can_reach(guard, [18.0, 0.0, 1.5]), Some(false));
    /// world.remove_obstacle(door)?;
    /// assert_eq!(world.can_reach(guard, [18.0, 0.0, 1.5]), Some(true));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Mesh`] if the shape has no volume, or a number is out of range.
    #[doc(alias = "carve", alias = "NavMeshObstacle")]
    pub fn add_obstacle(&mut self, shape: Shape) -> Result<VolumeId, Error> {
        Ok(self.edit_mesh(|mesh| mesh.add_obstacle(shape))?)
    }

    /// Removes an obstacle, or any other volume of the mesh.
    ///
    /// # Errors
    /// [`Error::Mesh`] if there is no such volume.
    pub fn remove_obstacle(&mut self, id: VolumeId) -> Result<(), Error> {
        self.edit_mesh(|mesh| mesh.remove_volume(id))?;
        Ok(())
    }

    /// Makes any edits to the mesh, and returns what `edit` returns: move an obstacle, switch a door's
    /// area type, rebuild part of the level, or stream tiles in and out.
    ///
    /// The next step replans the routes that the edits affect. An agent whose ground has gone is moved
    /// to the nearest that is left, so remove the agents on a tile before you stream the tile out.
    ///
    /// ```
    /// use ai_navigation::ai_navmesh::{GROUND, Geometry, NavMesh, Settings, Shape};
    /// use ai_navigation::{Agent, Navigation, Profile, Status};
    ///
    /// const LOCKED: u8 = 1;
    /// let mut level = Geometry::new();
    /// level.add_box([0.0, -0.2, 0.0], [20.0, 0.0, 3.0], GROUND)?;
    /// let mut world = Navigation::new(NavMesh::bake(&level, &Settings::default())?)?;
    /// let doorway = Shape::cuboid([10.0, 1.0, 1.5], [0.5, 1.5, 1.5], 0.0);
    /// let door = world.edit_mesh(|mesh| mesh.add_volume(doorway, LOCKED))?;
    ///
    /// let profile = world.add_profile(Profile::default().forbid(LOCKED))?;
    /// let thief = world.add(Agent { profile, ..Agent::new([2.0, 0.0, 1.5], 0.4, 3.0) })?;
    /// world.set_target(thief, [18.0, 0.0, 1.5])?;
    /// world.step(5.0);
    /// assert_eq!(world.status(thief), Some(Status::Blocked));
    ///
    /// world.edit_mesh(|mesh| mesh.set_volume_area(door, GROUND))?;
    /// world.step(5.0);
    /// assert_eq!(world.status(thief), Some(Status::Arrived));
    /// # Ok::<(), ai_navigation::Error>(())
    /// ```
    pub fn edit_mesh<R>(&mut self, edit: impl FnOnce(&mut NavMesh) -> R) -> R {
        let before = self.mesh().revision();
        let links_before = self.enabled_links();
        let result = edit(&mut Arc::make_mut(&mut self.map).mesh_mut().mesh);
        self.record_edits(before, &links_before);
        result
    }

    fn record_edits(&mut self, before: ai_navmesh::Revision, links_before: &[LinkId]) {
        let mut changes = Vec::new();
        for change in self.mesh().changes_since(before) {
            let bounds = Bounds::around(&[change.bounds.min, change.bounds.max]);
            // An edit that opens something, such as moving an obstacle, may also close something.
            changes.push(Change::Worse(bounds));
            if change.opens {
                changes.push(Change::Better(bounds));
            }
        }
        let links = self.enabled_links();
        let closed = links_before.iter().filter(|id| links.binary_search(id).is_err());
        changes.extend(closed.copied().map(Change::LinkClosed));
        if links.iter().any(|id| links_before.binary_search(id).is_err()) {
            changes.push(Change::LinkOpened);
        }
        for change in changes {
            // Only a 2D map has layers whose update can fail.
            _ = self.record_change(change);
        }
    }

    /// In order of their ids.
    fn enabled_links(&self) -> Vec<LinkId> {
        let enabled = self.mesh().links().filter(|(_, link)| link.enabled);
        let mut ids: Vec<_> = enabled.map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }
}
