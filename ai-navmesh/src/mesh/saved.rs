//! A mesh as it is saved: its baked tiles, volumes and links. Everything else is rebuilt on loading.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Data, History, NavMesh, StoredLink, Volume, VolumeId};
use crate::error::{check_coordinates, check_save};
use crate::settings::Grid;
use crate::xz::Xz;
use crate::{BakedTile, Error, Settings, Shape};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved {
    V1 {
        /// The settings as given, and the voxel sizes in use, in case their defaults change.
        settings: Settings,
        cell_size: f32,
        cell_height: f32,
        origin: Xz,
        slots: Vec<Option<BakedTile>>,
        volumes: Vec<(VolumeId, Shape, u8)>,
        next_volume: u32,
        links: Arc<Vec<StoredLink>>,
        next_link: u32,
        history: History,
    },
}

impl Serialize for NavMesh {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = &self.0;
        let saved = Saved::V1 {
            settings: data.grid.settings.clone(),
            cell_size: data.grid.cell_size,
            cell_height: data.grid.cell_height,
            origin: data.grid.origin,
            slots: data.slots.clone(),
            volumes: self.volumes().map(|(id, shape, area)| (id, shape.clone(), area)).collect(),
            next_volume: data.next_volume,
            links: data.links.clone(),
            next_link: data.next_link,
            history: data.history.clone(),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NavMesh {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        restore(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn restore(saved: Saved) -> Result<NavMesh, Error> {
    let Saved::V1 {
        settings,
        cell_size,
        cell_height,
        origin,
        slots,
        volumes,
        next_volume,
        links,
        next_link,
        history,
    } = saved;
    check_coordinates("the grid's origin", &[origin.x, origin.z])?;
    let in_use =
        Settings { cell_size: Some(cell_size), cell_height: Some(cell_height), ..settings.clone() };
    let grid = Grid { settings, ..Grid::new(origin, &in_use)? };

    let mut places = FxHashSet::default();
    for tile in slots.iter().flatten() {
        tile.check_fits(&grid)?;
        check_save(places.insert(tile.coordinates), "two tiles have the same coordinates")?;
    }
    let volume_ids = volumes.iter().map(|(id, ..)| id.number()).chain([next_volume]);
    check_save(volume_ids.is_sorted_by(|a, b| a < b), "the volumes' ids are out of order")?;
    let volumes = volumes.into_iter().map(|(id, shape, area)| Volume::new(id, shape, area));
    let volumes = Arc::new(volumes.collect::<Result<_, _>>()?);
    let link_ids = links.iter().map(|link| link.id.number()).chain([next_link]);
    check_save(link_ids.is_sorted_by(|a, b| a < b), "the links' ids are out of order")?;
    for link in links.iter() {
        link.info.validate()?;
    }

    let every_slot = Vec::from_iter(0..slots.len() as u32);
    let mut data =
        Data { slots, volumes, next_volume, links, next_link, history, ..Data::new(grid) };
    data.update_slots(&every_slot);
    Ok(NavMesh(Arc::new(data)))
}
