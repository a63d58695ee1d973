//! The picture and the controls.

mod panels;
mod story;
mod world;

use std::collections::VecDeque;

use ai_pathing::Cell;
use anyhow::Result;
use macroquad::prelude::*;
use runner::{Assets, Simulation, Storage};
use shell::{BoxSelect, Camera, Card, Frame, Pick, Speaker, View, egui, input, xy};

use self::world::Art;
use super::sim::{Area, Colony, Command, Laps, Story, centre};

/// The ticks that the chart shows.
const HISTORY: usize = 150;

/// What the left button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tool {
    Select,
    Build,
    Clear,
}

/// Shows a [`Colony`].
pub struct ColonyView {
    art: Art,
    camera: Camera,
    tool: Tool,
    drag: BoxSelect,
    /// Where the left button went down.
    anchor: Vec2,
    selected: Vec<u32>,
    /// The story of the first selected unit, until the next tick.
    story: Option<(u32, Story)>,
    /// The times of the last ticks, by phase.
    history: VecDeque<Laps>,
    /// Commands from the panels and the mouse, on their way to the next tick.
    pending: Vec<Command>,
    /// Game seconds, for animation.
    time: f32,
}

impl std::fmt::Debug for ColonyView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ColonyView").field("camera", &self.camera).finish_non_exhaustive()
    }
}

fn cell_at(point: Vec2) -> Cell {
    point.floor().as_ivec2().to_array().into()
}

fn bounds(colony: &Colony) -> Rect {
    Rect::new(0.0, 0.0, colony.world.grid().width() as f32, colony.world.grid().height() as f32)
}

/// The unit that is nearest to a point, if one is within `reach`.
fn unit_near(colony: &Colony, point: Vec2, reach: f32) -> Option<u32> {
    let gaps = (0..colony.units.len() as u32).map(|n| (xy(colony.position(n)).distance(point), n));
    gaps.filter(|gap| gap.0 <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|gap| gap.1)
}

impl ColonyView {
    /// The cells that the drag in hand would build on or clear. A wall runs straight.
    fn dragged(&self) -> Area {
        let way = self.camera.pointer() - self.anchor;
        let axis = if way.x.abs() > way.y.abs() { Vec2::X } else { Vec2::Y };
        let way = if self.tool == Tool::Build { way * axis } else { way };
        Area::new(cell_at(self.anchor), cell_at(self.anchor + way))
    }

    fn march(&mut self, to: Vec2) {
        let (to, company) = (cell_at(to), self.selected.len() as u32);
        let queued = input::shift();
        let orders = self.selected.iter().map(|&unit| Command::March { unit, to, company, queued });
        self.pending.extend(orders);
    }

    /// Selecting works even while a bot plays, so this is part of drawing.
    fn follow_mouse(&mut self, colony: &Colony, frame: &Frame) {
        self.camera.roam(
            bounds(colony),
            [14.0, 1.1 * bounds(colony).size().max_element().max(64.0)],
            frame,
        );
        if input::clicked(MouseButton::Left) {
            self.anchor = self.camera.pointer();
        }
        match (self.drag.update(&self.camera, frame), self.tool) {
            (None, _) => {}
            (Some(_), Tool::Build) => self.pending.push(Command::Build(self.dragged())),
            (Some(_), Tool::Clear) => self.pending.push(Command::Clear(self.dragged())),
            (Some(Pick::Point(point)), _) => {
                let reach = 1.0 + 12.0 / self.camera.scale();
                self.selected = unit_near(colony, point, reach).into_iter().collect();
            }
            (Some(Pick::Area(area)), _) => {
                let inside = |&unit: &u32| area.contains(xy(colony.position(unit)));
                self.selected = (0..colony.units.len() as u32).filter(inside).collect();
            }
        }
        if frame.pointer_free && input::clicked(MouseButton::Right) {
            self.march(self.camera.pointer());
        }
    }
}

impl View for ColonyView {
    type Sim = Colony;

    const CARD: Card = Card {
        title: "Colony",
        blurb: "Thousands of haulers carry gems from mines to depots. Each has a mood, picks its own work and finds its own way. \
                Order them about, wall them in, and ask any of them why.",
        controls: &[
            ("Click, drag", "select a unit and read its story, or select a group"),
            ("Right click", "march there; with Shift, after the last march"),
            ("A, D", "select all; dismiss the selected"),
            ("1, 2, 3", "make the left button select, build or clear walls"),
            ("Arrows, wheel", "scroll and zoom"),
        ],
        palette: crate::CARD.palette,
        emblem: include_str!("../../../assets/hauler-a.svg"),
    };

    const ORDERS_WHILE_PAUSED: bool = true;

    fn new(colony: &Colony, assets: &Assets, _: &mut Speaker) -> Result<Self> {
        colony.profile.clock.set(Some(get_time));
        let depots = colony.world.depots.iter().map(|&depot| xy(centre(depot)));
        let crowd_size = |depot: &Vec2| {
            let places = colony.world.navigation.iter().map(|(_, position)| xy(position));
            places.filter(|place| place.distance(*depot) < 22.0).count()
        };
        let centre = depots.max_by_key(crowd_size).unwrap_or_default();
        Ok(Self {
            art: Art::load(assets)?,
            camera: Camera { centre, height: 56.0 },
            tool: Tool::Select,
            drag: BoxSelect::default(),
            anchor: Vec2::ZERO,
            selected: Vec::new(),
            story: None,
            history: VecDeque::new(),
            pending: Vec::new(),
            time: 0.0,
        })
    }

    fn inherit(&mut self, old: &mut Self, same_game: bool) {
        if same_game {
            (self.camera, self.tool) = (old.camera, old.tool);
            self.selected = std::mem::take(&mut old.selected);
        }
    }

    fn cancel(&mut self) -> bool {
        std::mem::replace(&mut self.tool, Tool::Select) != Tool::Select
    }

    fn input(&mut self, colony: &Colony, _: &Frame, commands: &mut Vec<Command>) {
        let keys = [KeyCode::Key1, KeyCode::Key2, KeyCode::Key3];
        let tools = keys.into_iter().zip([Tool::Select, Tool::Build, Tool::Clear]);
        tools.filter(|tool| input::pressed(tool.0)).for_each(|tool| self.tool = tool.1);
        if input::pressed(KeyCode::A) {
            self.selected = (0..colony.units.len() as u32).collect();
        }
        if input::pressed(KeyCode::D) {
            self.pending.extend(self.selected.iter().copied().map(Command::Dismiss));
        }
        commands.append(&mut self.pending);
    }

    fn ticked(&mut self, colony: &Colony, _: &mut Speaker) {
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(colony.profile.laps);
        // Whatever is left was asked for while a bot was in charge.
        self.pending.clear();
        self.story = None;
    }

    fn applied(&mut self, _: &Colony, _: &mut Speaker) {
        self.story = None;
    }

    fn draw(&mut self, colony: &Colony, frame: &Frame) {
        self.time += frame.dt;
        self.follow_mouse(colony, frame);
        if frame.inspecting && self.selected.is_empty() {
            let ahead = self.camera.centre - vec2(14.0, 6.0);
            self.selected.extend(unit_near(colony, ahead, f32::INFINITY));
        }
        let first = self.selected.first().copied();
        if self.story.as_ref().map(|story| story.0) != first {
            self.story = first.and_then(|unit| Some((unit, colony.story(unit)?)));
        }
        self.draw_world(colony, frame);
    }

    fn panels(&mut self, colony: &Colony, frame: &Frame, ctx: &egui::Context) {
        self.show_panels(colony, frame, ctx);
    }

    fn records(colony: &Colony, _: &Storage, _: bool) -> Result<String> {
        Ok(Self::summary(colony))
    }

    fn summary(colony: &Colony) -> String {
        let stats = colony.stats();
        format!("{} units, {} deliveries", stats.units, stats.deliveries)
    }
}
