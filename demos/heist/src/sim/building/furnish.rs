//! Filling a floor plan with treasures, ladders, equipment, cover and patrols.

use ai_fsm::Name;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::generate::{Cell, GUARDS_PER_WING, Plan};
use super::{
    Area, Equipment, LOW_COVER, Material, SLAB, STOREY_HEIGHT, STOREYS, Shortcut, Space, Station,
    WALL, floor_of,
};
use crate::sim::{Point, Vector};

/// Furniture touches a wall or leaves this gap, and leaves it to other furniture. A large guard fits
/// through, so furniture never cuts a room in two.
const AISLE: f32 = 1.5;
/// The material and footprint of each piece of furniture in a room.
const FURNITURE: [(Material, [f32; 2]); 6] = [
    (Material::Showcase, [2.0, 1.0]),
    (Material::Showcase, [1.0, 2.0]),
    (Material::Showcase, [2.5, 1.0]),
    (Material::Pillar, [1.0, 1.0]),
    (Material::Shelf, [2.5, 0.5]),
    (Material::Shelf, [0.5, 2.5]),
];
const PLANTER: (Material, [f32; 2]) = (Material::Planter, [1.5, 1.0]);
const STOPS_PER_PATROL: usize = 4;

impl Plan {
    pub fn furnish(&mut self, guards: usize) {
        let wings = self.voids.len();
        let lobby = self.add_entrance();
        let vaults = self.add_treasures(lobby);
        for wing in 0..wings {
            for storey in 0..STOREYS {
                let mut rooms = self.select(|cell| cell.wing == wing && cell.storey == storey);
                rooms.retain(|room| *room != lobby && !vaults.contains(room));
                self.add_fittings(&rooms);
            }
        }
        for door in 0..self.building.doors.len() {
            if self.rng.random_bool(0.85) {
                self.add_crate(door);
            }
        }
        let stops: Vec<Point> =
            (0..self.cells.len()).map(|cell| self.add_furniture(cell)).collect();

        // The first three guards watch the treasures. Of the others, the last in each wing walks
        // every storey.
        for guard in 0..guards {
            let vault = vaults.get(guard).copied();
            let wing = vault.map_or(guard / GUARDS_PER_WING, |vault| self.cells[vault].wing);
            let roams = guard % GUARDS_PER_WING == GUARDS_PER_WING - 1;
            let mut route =
                self.select(|cell| cell.wing == wing && (roams || cell.storey == guard % STOREYS));
            route.retain(|&room| room != lobby && Some(room) != vault);
            // Every patrol has a stop that is far from the thief, and begins there.
            let far = route.iter().position(|&room| self.remoteness(room, lobby) > 14);
            route.rotate_left(far.unwrap_or(0));
            route.truncate(STOPS_PER_PATROL - usize::from(vault.is_some()));
            route.extend(vault);
            // Guards who share a room do not stand on the same point.
            let aside = Vector::z() * (0.05 * (guard % GUARDS_PER_WING) as f32 - 0.2);
            self.building.patrols.push(route.into_iter().map(|cell| stops[cell] + aside).collect());
        }
    }

    /// The rooms that pass a test, in a random order.
    fn select(&mut self, test: impl Fn(&Cell) -> bool) -> Vec<usize> {
        let passes =
            |&index: &usize| self.cells[index].space == Space::Room && test(&self.cells[index]);
        let mut rooms: Vec<usize> = (0..self.cells.len()).filter(passes).collect();
        rooms.shuffle(&mut self.rng);
        rooms
    }

    /// The distance between two cells on the plan, in whole metres.
    fn remoteness(&self, a: usize, b: usize) -> u32 {
        (self.cells[a].interior.centre(0.0) - self.cells[b].interior.centre(0.0)).norm() as u32
    }

    fn add_entrance(&mut self) -> usize {
        let south = self.building.size[1] - WALL;
        let lobby = self.select(|cell| cell.storey == 0 && cell.interior.max[1] == south)[0];
        let entrance = Point::new(self.cells[lobby].interior.centre(0.0).x, 0.0, south - 1.0);
        self.cells[lobby].reserved.push(Area::around(entrance, 1.75));
        self.building.entrance = entrance;
        lobby
    }

    /// Puts one treasure in a hall, and one on each upper storey far from the one below. Returns
    /// their cells.
    fn add_treasures(&mut self, lobby: usize) -> Vec<usize> {
        let in_hall = self.voids[self.cells[lobby].wing].centre(0.0);
        let hall = self.cells.iter().position(|cell| cell.interior.grown(WALL).contains(in_hall));
        let mut vaults = vec![hall.unwrap_or(lobby)];
        self.building.treasures.push(in_hall);
        for storey in 1..STOREYS {
            let rooms = self.select(|cell| cell.storey == storey);
            let candidates = rooms.into_iter().take(8);
            let vault = candidates
                .max_by_key(|&room| self.remoteness(room, vaults[storey - 1]))
                .unwrap_or(lobby);
            self.building.treasures.push(self.cells[vault].interior.centre(floor_of(storey)));
            vaults.push(vault);
        }
        for (storey, &vault) in vaults.iter().enumerate() {
            let treasure = &mut self.building.treasures[storey];
            *treasure = treasure.map(|coordinate| (coordinate * 2.0).floor() / 2.0);
            let pedestal = Area::around(*treasure, 0.5);
            self.cells[vault].reserved.push(pedestal.grown(AISLE));
            self.stand(pedestal, storey, LOW_COVER, Material::Pedestal);
        }
        vaults
    }

    /// Hangs a ladder and one of each piece of equipment in the rooms of one storey of a wing.
    fn add_fittings(&mut self, rooms: &[usize]) {
        let mut rooms = rooms.iter().copied().cycle().take(8 * rooms.len());
        let ladder = rooms.clone().find_map(|room| {
            let above = self.above(room);
            self.cells.get(above).filter(|cell| cell.space == Space::Room)?;
            self.reserve_by_north_wall(&[room, above])
        });
        if let Some(bottom) = ladder {
            let top = bottom + Vector::new(0.0, STOREY_HEIGHT, 0.5);
            self.building.shortcuts.push(Shortcut { top, bottom, is_ladder: true });
        }
        for &equipment in Equipment::ALL {
            let position = rooms.find_map(|room| self.reserve_by_north_wall(&[room]));
            self.building.stations.extend(position.map(|position| Station { position, equipment }));
        }
    }

    /// Tries a random place that must be free in all of these cells, which lie above each other.
    fn reserve_by_north_wall(&mut self, cells: &[usize]) -> Option<Point> {
        let Cell { interior, storey, .. } = self.cells[cells[0]];
        let x = self.between(interior.min[0] + 1.0, interior.max[0] - 1.0);
        let position = Point::new(x, floor_of(storey), interior.min[1] + 0.75);
        if !cells.iter().all(|&cell| self.is_free(cell, Area::around(position, 0.75))) {
            return None;
        }
        for &cell in cells {
            self.cells[cell].reserved.push(Area::around(position, 1.5));
        }
        Some(position)
    }

    fn is_free(&self, cell: usize, area: Area) -> bool {
        !self.cells[cell].reserved.iter().any(|reserved| reserved.overlaps(area))
    }

    /// Puts a crate against the wall beside a door, where two pushes will block the doorway.
    fn add_crate(&mut self, door: usize) {
        let door = self.building.doors[door];
        let mut sign = || if self.rng.random_bool(0.5) { 1.0 } else { -1.0 };
        let along = door.normal().zyx() * sign();
        let position = door.centre() + door.normal() * (0.75 * sign()) + along * 2.0;
        let has_room_to_push = |cell: &Cell| {
            cell.space == Space::Room
                && cell.storey == door.storey
                && cell.interior.contains(position + along * 1.75)
        };
        if let Some(cell) = self.cells.iter().position(has_room_to_push)
            && self.is_free(cell, Area::around(position, 0.5))
        {
            self.cells[cell].reserved.push(Area::around(position, 0.5 + AISLE));
            self.building.crates.push(position);
        }
    }

    /// Furnishes a cell, and returns a free point in it at which a patrol can stop.
    fn add_furniture(&mut self, cell: usize) -> Point {
        let Cell { space, interior, storey, wing, .. } = self.cells[cell];
        let mut stop = interior.centre(floor_of(storey));
        if let Some(treasure) = self.building.treasures.get(storey)
            && interior.grown(WALL).contains(*treasure)
        {
            stop = treasure + Vector::new(1.5, 0.0, 0.0);
        } else if space == Space::Room {
            stop.x = self.between(interior.min[0] + 2.5, interior.max[0] - 2.5);
        }
        self.cells[cell].reserved.push(Area::around(stop, 0.75));
        let attempts = match space {
            Space::Room => 30,
            Space::Corridor => 10,
            Space::Hall => 6,
            Space::Stairs => 0,
        };
        if space == Space::Room {
            self.building.rooms.push((interior, storey));
        }
        for _ in 0..attempts {
            let choices = if space == Space::Room { &FURNITURE[..] } else { &[PLANTER] };
            let (material, size) = choices.choose(&mut self.rng).copied().unwrap_or(PLANTER);
            let min = [0, 1]
                .map(|axis| self.between(interior.min[axis], interior.max[axis] - size[axis]));
            let area = Area { min, max: [min[0] + size[0], min[1] + size[1]] };
            let gaps = [0, 1].map(|axis| {
                [area.min[axis] - interior.min[axis], interior.max[axis] - area.max[axis]]
            });
            let fits = match space {
                Space::Room => gaps.as_flattened().iter().all(|&gap| gap == 0.0 || gap >= AISLE),
                // These cells are open at both ends, and a planter stands against their south wall.
                _ => gaps[0].iter().all(|&gap| gap >= AISLE) && gaps[1][1] == 0.0,
            };
            let is_by_void = storey < 2 && self.voids[wing].grown(AISLE + 0.5).overlaps(area);
            if fits && self.is_free(cell, area) && (space == Space::Room || !is_by_void) {
                let is_tall = matches!(material, Material::Pillar | Material::Shelf);
                self.stand(
                    area,
                    storey,
                    if is_tall { STOREY_HEIGHT - SLAB } else { LOW_COVER },
                    material,
                );
                self.cells[cell].reserved.push(area.grown(AISLE));
            }
        }
        stop
    }
}
