//! Adding, changing and removing obstacles and area volumes.

use std::sync::Arc;

use super::{Change, Data, NavMesh};
use crate::error::check_limit;
use crate::filter::check_area;
use crate::settings::Size;
use crate::xz::Xz;
use crate::{BLOCKED, Bounds, Error, Point, Shape};

/// Names an obstacle or area volume of one mesh. A mesh never gives the same id to two volumes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "ObstacleId")]
pub struct VolumeId(u32);

impl VolumeId {
    /// Its number. A mesh counts its volumes up from 0.
    pub fn number(self) -> u32 {
        self.0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Volume {
    pub id: VolumeId,
    pub shape: Shape,
    pub area: u8,
    /// The bounds of the shape.
    bounds: Bounds,
}

impl Volume {
    pub fn new(id: VolumeId, shape: Shape, area: u8) -> Result<Self, Error> {
        shape.validate()?;
        check_area(area)?;
        Ok(Self { id, bounds: shape.bounds(), shape, area })
    }

    /// Whether this is an obstacle, and the centre of an agent at `point` would be inside it.
    pub fn covers(&self, point: Point, size: &Size) -> bool {
        self.area == BLOCKED
            && self.reach(size).contains(point)
            && self
                .shape
                .widened(0.0, size.cell_size)
                .iter()
                .all(|side| side.distance(Xz::of(point)) < 0.0)
    }

    /// Contains every place where an agent of this size would touch the volume.
    pub fn reach(&self, size: &Size) -> Bounds {
        let Bounds { min, max } = self.bounds;
        // An obstacle that reaches the ceiling does not block the floor above. An area that lies on
        // the ground does mark it, however thin it is.
        let slack = 0.5 * size.cell_height;
        let top =
            if self.area == BLOCKED { (max.y - slack).max(min.y + slack) } else { max.y + slack };
        let rect = self.bounds.rect().grown(self.shape.overhang(size.agent.radius));
        Bounds::prism(rect, min.y - size.headroom, top)
    }
}

impl NavMesh {
    /// Cuts a hole in the mesh: the shape, widened by each agent size's radius. It blocks the ground
    /// from the agent's height below its bottom up to its top, and no other storey. The cut is exact
    /// and uses no voxels. Agents cannot stand on an obstacle; for that, [`rebuild`](Self::rebuild).
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// # let mut level = Geometry::new();
    /// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 20.0], GROUND)?;
    /// # let mut mesh = NavMesh::bake(&level, &Settings::default())?;
    /// let chest = mesh.add_obstacle(Shape::cuboid([5.0, 0.5, 5.0], [1.0, 0.5, 1.0], 0.0))?;
    /// assert_eq!(mesh.height([5.0, 0.0, 5.0], &Filter::default()), None);
    /// mesh.remove_volume(chest)?;
    /// assert_eq!(mesh.height([5.0, 0.0, 5.0], &Filter::default()), Some(0.0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Number`], [`Error::EmptyShape`] or [`Error::Limit`] for a shape that is not finite, has
    /// a negative size, or has no corners or over 256.
    pub fn add_obstacle(&mut self, shape: Shape) -> Result<VolumeId, Error> {
        self.add_volume(shape, BLOCKED)
    }

    /// Gives an area type to the ground on which an agent would touch the shape. Where volumes
    /// overlap, an obstacle wins, and otherwise the volume that was added last.
    ///
    /// A door is a volume whose area you switch, and which each agent's filter prices or excludes:
    ///
    /// ```
    /// # use ai_navmesh::*;
    /// # let mut level = Geometry::new();
    /// # level.add_box([0.0, -1.0, 0.0], [20.0, 0.0, 3.0], GROUND)?;
    /// # let mut mesh = NavMesh::bake(&level, &Settings::default())?;
    /// const LOCKED: u8 = 1;
    /// let door = mesh.add_volume(Shape::cuboid([10.0, 1.0, 1.5], [0.1, 1.0, 1.5], 0.0), LOCKED)?;
    /// let no_key = Query::from(Filter::default().excluding(LOCKED));
    /// let (mut search, start, goal) = (Search::new(), [2.0, 0.0, 1.5], [18.0, 0.0, 1.5]);
    /// assert_eq!(search.find(&mesh, start, goal, &no_key), Outcome::Unreachable);
    /// mesh.set_volume_area(door, GROUND)?;
    /// assert!(search.find(&mesh, start, goal, &no_key).found().is_some());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`add_obstacle`](Self::add_obstacle), and [`Error::Area`] for an unknown area.
    pub fn add_volume(&mut self, shape: Shape, area: u8) -> Result<VolumeId, Error> {
        check_limit(
            "volumes in a mesh's lifetime",
            self.0.next_volume as usize,
            u32::MAX as usize - 1,
        )?;
        let id = VolumeId(self.0.next_volume);
        let volume = Volume::new(id, shape, area)?;
        let data = Arc::make_mut(&mut self.0);
        data.next_volume += 1;
        Arc::make_mut(&mut data.volumes).push(volume.clone());
        data.recarve(&[volume], area != BLOCKED);
        Ok(id)
    }

    /// Changes a volume's area type. [`BLOCKED`] makes it an obstacle.
    ///
    /// # Errors
    /// [`Error::UnknownVolume`] and [`Error::Area`].
    pub fn set_volume_area(&mut self, id: VolumeId, area: u8) -> Result<(), Error> {
        let index = self.volume_index(id)?;
        let volume = Volume::new(id, self.0.volumes[index].shape.clone(), area)?;
        self.replace_volume(index, volume, area != BLOCKED);
        Ok(())
    }

    /// Gives a volume another shape or place, in one edit.
    ///
    /// # Errors
    /// [`Error::UnknownVolume`], and those of [`add_obstacle`](Self::add_obstacle).
    pub fn move_volume(&mut self, id: VolumeId, shape: Shape) -> Result<(), Error> {
        let index = self.volume_index(id)?;
        let volume = Volume::new(id, shape, self.0.volumes[index].area)?;
        self.replace_volume(index, volume, true);
        Ok(())
    }

    /// Removes an obstacle or area volume. The polygons are then as if it had never been added.
    ///
    /// # Errors
    /// [`Error::UnknownVolume`].
    #[doc(alias = "remove_obstacle")]
    pub fn remove_volume(&mut self, id: VolumeId) -> Result<(), Error> {
        let index = self.volume_index(id)?;
        let data = Arc::make_mut(&mut self.0);
        let removed = Arc::make_mut(&mut data.volumes).remove(index);
        data.recarve(&[removed], true);
        Ok(())
    }

    /// Each volume with its shape and area type, in the order of adding.
    pub fn volumes(&self) -> impl Iterator<Item = (VolumeId, &Shape, u8)> {
        self.0.volumes.iter().map(|volume| (volume.id, &volume.shape, volume.area))
    }

    fn volume_index(&self, id: VolumeId) -> Result<usize, Error> {
        self.0
            .volumes
            .binary_search_by_key(&id, |volume| volume.id)
            .or(Err(Error::UnknownVolume(id)))
    }

    fn replace_volume(&mut self, index: usize, volume: Volume, opens: bool) {
        let old = self.0.volumes[index].clone();
        if old.area != volume.area || old.shape != volume.shape {
            let data = Arc::make_mut(&mut self.0);
            Arc::make_mut(&mut data.volumes)[index] = volume.clone();
            data.recarve(&[old, volume], opens);
        }
    }
}

impl Data {
    /// Carves again the tiles that any of these volumes reaches.
    fn recarve(&mut self, volumes: &[Volume], opens: bool) {
        let mut bounds = Bounds::EMPTY;
        let mut changed = Vec::new();
        for volume in volumes {
            for layer in &self.layers {
                let reach = volume.reach(&layer.size);
                bounds = bounds.union(reach);
                layer.for_slots_in(reach.rect(), &mut |slot| changed.push(slot));
            }
        }
        changed.sort_unstable();
        changed.dedup();
        let fingerprint = self.update_slots(&changed);
        self.history.record(Change { bounds, opens }, fingerprint);
    }
}
