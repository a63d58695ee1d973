//! New maps: nine rooms, the same from both starts.

use rand::{Rng, RngExt};

use super::{Brush, Ground, Map, Obstacle, Tile, distance};

const SIZE: [i32; 2] = [23, 15];
const SPOTS: usize = 10;

impl Map {
    /// A new map that can be played, and that looks the same turned half round.
    pub fn generate(rng: &mut impl Rng) -> Self {
        // Every wall has a doorway, and all that stands in a room can be broken.
        let mut map = Self { name: "generated".into(), ..Self::blank(SIZE) };
        let [column, row] = [rng.random_range(6..=8), rng.random_range(4..=5)];
        let lines = [[0, column, 22 - column, 22], [0, row, 14 - row, 14]];
        for axis in 0..2 {
            for ends in lines[1 - axis].windows(2) {
                let at = |along| if axis == 0 { [column, along] } else { [along, row] };
                map.wall((ends[0]..=ends[1]).map(at).collect(), rng);
            }
        }
        let in_room = |[x, y]: Tile| !lines[0].contains(&x) && !lines[1].contains(&y);
        let mut anywhere = || [rng.random_range(1..22), rng.random_range(1..14)];
        for _ in 0..400 {
            let tile = anywhere();
            let mut others = map.spots.iter().copied().chain(map.starts).chain([opposite(tile)]);
            if map.spots.len() < SPOTS && in_room(tile) && others.all(|o| distance(o, tile) > 3) {
                map.paint_both(tile, Brush::Spot);
            }
        }
        let litter = [Brush::Obstacle(Obstacle::Crate), Brush::Ground(Ground::Flowers)];
        for brush in litter.repeat(6).into_iter().chain([Brush::Ground(Ground::Mud); 3]) {
            let tile = anywhere();
            if in_room(tile) {
                map.paint_both(tile, brush);
            }
        }
        map
    }

    /// A hedge between two stone posts, with a doorway or two and perhaps more stone.
    fn wall(&mut self, tiles: Vec<Tile>, rng: &mut impl Rng) {
        let last = tiles.len() - 1;
        let doors = [rng.random_range(1..last), rng.random_range(1..last)];
        let doors = &doors[..if doors[0].abs_diff(doors[1]) > 1 { 2 } else { 1 }];
        for (index, tile) in tiles.into_iter().enumerate() {
            if doors.contains(&index) {
                self.paint_both(tile, Brush::Ground(Ground::Flagstones));
            } else {
                let stone = index % last == 0 || rng.random_ratio(1, 4);
                let obstacle = if stone { Obstacle::Stone } else { Obstacle::Hedge };
                self.paint_both(tile, Brush::Obstacle(obstacle));
            }
        }
    }

    fn paint_both(&mut self, tile: Tile, brush: Brush) {
        self.paint(tile, brush);
        self.paint(opposite(tile), brush);
    }
}

fn opposite([x, y]: Tile) -> Tile {
    [SIZE[0] - 1 - x, SIZE[1] - 1 - y]
}
