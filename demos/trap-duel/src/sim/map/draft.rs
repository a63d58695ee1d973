//! A map that is being edited, with its history.

use std::collections::VecDeque;

use super::{Ground, MAX_SIDE, MAX_SPOTS, Map, Obstacle, Tile};

/// How many strokes can be undone.
const HISTORY: usize = 500;

/// What can be painted on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brush {
    /// This ground.
    Ground(Ground),
    /// This obstacle.
    Obstacle(Obstacle),
    /// The start of the player (0) or of the opponent (1), which moves there.
    Start(usize),
    /// A token spot.
    Spot,
    /// Takes away an obstacle or a token spot.
    Eraser,
}

impl Map {
    /// A lawn inside a stone wall, with a start in two corners. A side is from 5 to [`MAX_SIDE`].
    pub fn blank(size: [i32; 2]) -> Self {
        let size @ [width, height] = size.map(|side| side.clamp(5, MAX_SIDE));
        let starts = [[1, 1], [width - 2, height - 2]];
        let mut map = Self { name: "untitled".into(), size, tiles: vec![], starts, spots: vec![] };
        let edge = |[x, y]: Tile| x == 0 || y == 0 || x == width - 1 || y == height - 1;
        let obstacle = |tile| if edge(tile) { Obstacle::Stone } else { Obstacle::Clear };
        map.tiles = map.tiles().map(|tile| (Ground::Grass, obstacle(tile))).collect();
        map
    }

    /// Paints a tile. A start or a spot clears its tile, and nothing may then block it.
    pub fn paint(&mut self, tile: Tile, brush: Brush) {
        let Some(index) = self.index(tile) else { return };
        let (marked, (ground, obstacle)) = (self.is_marked(tile), self.tiles[index]);
        let cleared =
            (if ground == Ground::Water { Ground::Planks } else { ground }, Obstacle::Clear);
        self.tiles[index] = match brush {
            Brush::Ground(ground) if !marked || ground != Ground::Water => (ground, obstacle),
            Brush::Obstacle(obstacle) if !marked => (ground, obstacle),
            Brush::Start(side @ (0 | 1)) if !marked => {
                self.starts[side] = tile;
                cleared
            }
            Brush::Spot if !marked && self.spots.len() < MAX_SPOTS => {
                self.spots.push(tile);
                cleared
            }
            Brush::Eraser => {
                self.spots.retain(|&spot| spot != tile);
                (ground, Obstacle::Clear)
            }
            _ => return,
        };
    }
}

/// The editor's work: a map, what it was before each stroke, and what was last saved.
#[derive(Clone, Debug)]
pub struct Draft {
    map: Map,
    saved: Map,
    past: VecDeque<Map>,
    future: Vec<Map>,
    /// Whether the stroke under way has changed anything yet.
    in_stroke: bool,
}

impl Draft {
    /// Work on a map that is safe elsewhere.
    pub fn new(map: Map) -> Self {
        Self { saved: map.clone(), map, past: VecDeque::new(), future: vec![], in_stroke: false }
    }

    /// The map as it stands.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Paints a tile, as part of the stroke under way.
    pub fn paint(&mut self, tile: Tile, brush: Brush) {
        let before = self.map.clone();
        self.map.paint(tile, brush);
        if self.map != before && !std::mem::replace(&mut self.in_stroke, true) {
            self.future.clear();
            self.past.push_back(before);
            if self.past.len() > HISTORY {
                self.past.pop_front();
            }
        }
    }

    /// Ends the stroke, so that the next is undone by itself.
    pub fn lift(&mut self) {
        self.in_stroke = false;
    }

    /// Takes back the last stroke.
    pub fn undo(&mut self) {
        self.lift();
        if let Some(map) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.map, map));
        }
    }

    /// Paints again the last stroke that was taken back.
    pub fn redo(&mut self) {
        self.lift();
        if let Some(map) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.map, map));
        }
    }

    /// Whether there is a stroke to undo, and one to redo.
    pub fn history(&self) -> [bool; 2] {
        [!self.past.is_empty(), !self.future.is_empty()]
    }

    /// Whether the map differs from what was last saved or opened.
    pub fn is_changed(&self) -> bool {
        self.map != self.saved
    }

    /// Notes that the map as it stands is safe.
    pub fn mark_saved(&mut self) {
        self.saved = self.map.clone();
    }
}
