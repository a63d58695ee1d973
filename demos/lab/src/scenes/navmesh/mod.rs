//! `ai-navmesh`: each stage of a bake, with paths, obstacles and walkers on the result.

mod level;
mod raster;
mod stages;
mod world;

use ai_navmesh::nalgebra::Vector3;
use ai_navmesh::{Agent, Geometry, Point, Stages};
use anyhow::{Context, Result};
use runner::TextFile;
use shell::egui::{Color32, Painter, Rect, Sense, Slider, TextureHandle, TextureOptions, Ui, Vec2};
use shell::theme::rgb;

use self::raster::{Camera, Raster, Surface};
use self::stages::{FLOOR_KINDS, STAGES, Stage};
use self::world::{Options, World};
use super::steering::{DT, Pace, draw};
use crate::colours::{GOLD, GREEN, ORANGE, RED, WHITE};
use crate::widgets::{choose, legend};
use crate::{Entry, Scene};

pub const ENTRY: Entry = Entry {
    name: "navmesh",
    topic: "Pathfinding",
    title: "Navmesh",
    about: "A navigation mesh covers the ground where an agent of one size can stand with convex \
            polygons. It is baked from a level's triangles, and obstacles are cut out of it \
            during play.",
    legend: &[
        (STONE, "Level"),
        (stages::REACHABLE, "Mesh, reachable from the start"),
        (stages::UNREACHABLE, "Unreachable mesh"),
        (GREEN, "Start"),
        (RED, "Goal"),
        (GOLD, "Path: dotted where hidden"),
        (WHITE, "Walker"),
        (ORANGE, "Obstacle"),
        (LINK, "Drop link"),
    ],
    hint: "Drag to orbit, right-drag to pan, and scroll to zoom.",
    opens: Some(".obj"),
    start: || {
        let level = level::building()?;
        let options = Options { agent: Agent::default(), cell_size: 0.2, has_drop_links: false };
        Ok(Box::new(Viewer {
            world: World::bake(&level, options, Some(level::PATH_ENDS.map(Point::from)))?,
            camera: Camera::around(level.bounds()),
            level,
            options,
            needs_bake: false,
            stage: Stage::Polygons,
            tile: None,
            tool: Tool::Goal,
            walkers: 30,
            pace: Pace::default(),
            raster: Raster::default(),
            texture: None,
            drawn: None,
            error: String::new(),
        }))
    },
};

const STONE: Color32 = rgb(0x566173);
const LINK: Color32 = rgb(0xff82dc);

/// What a click places.
#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Start,
    Goal,
    Obstacle,
}

/// What the picture depends on, apart from the world.
#[derive(Clone, Copy, PartialEq)]
struct Shot {
    camera: Camera,
    size: Vec2,
    stage: Stage,
}

struct Viewer {
    level: Geometry,
    options: Options,
    /// Whether the options have changed since the last bake.
    needs_bake: bool,
    world: World,
    stage: Stage,
    /// The stages of the tile under the path's start, once they have been shown.
    tile: Option<Stages>,
    tool: Tool,
    walkers: usize,
    pace: Pace,
    camera: Camera,
    raster: Raster,
    texture: Option<TextureHandle>,
    /// What the texture shows, and whether that is a quick draft. `None` after the world changes.
    drawn: Option<(Shot, bool)>,
    error: String,
}

impl Viewer {
    fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            self.error = format!("{error:#}");
        }
    }

    fn set_world(&mut self, world: World) {
        self.world = world;
        self.tile = None;
        self.drawn = None;
        self.error.clear();
    }

    /// Bakes with the new options, and keeps the obstacles and the ends of the path.
    fn bake_again(&mut self) -> Result<()> {
        let mut world = World::bake(&self.level, self.options, Some(self.world.ends))?;
        for (_, shape, _) in self.world.mesh().volumes() {
            world.navigation.add_obstacle(shape.clone())?;
        }
        world.find_path();
        self.set_world(world);
        Ok(())
    }

    fn click(&mut self, point: Point) -> Result<()> {
        self.drawn = None;
        match self.tool {
            Tool::Obstacle if self.stage == Stage::Polygons => {
                return self.world.toggle_obstacle(point);
            }
            Tool::Goal if self.stage == Stage::Polygons => self.world.ends[1] = point,
            _ => {
                self.world.ends[0] = point;
                self.tile = None;
            }
        }
        self.world.find_path();
        Ok(())
    }

    /// Draws everything that does not move.
    fn draw_level(&mut self) -> Result<()> {
        let Self { raster, world, level, .. } = self;
        let mesh = world.mesh();
        if self.stage != Stage::Voxels {
            for (corners, _) in level.triangles() {
                raster.triangle(corners.map(Point::from), STONE, Surface::Solid);
            }
        }
        if self.stage == Stage::Polygons {
            stages::draw_polygons(raster, mesh, world.nearest(world.ends[0]));
            for (_, shape, _) in mesh.volumes() {
                raster.cuboid(shape.bounds(), ORANGE, Surface::Solid);
            }
            for (_, info) in mesh.links() {
                raster.line([info.link.from, info.link.to], 1.0, LINK);
            }
            for leg in world.path.windows(2) {
                raster.line([leg[0], leg[1]], 3.0, GOLD);
            }
        } else if self.stage != Stage::Level {
            let tile = match self.tile.take() {
                Some(tile) => tile,
                None => mesh.explain_tile(mesh.tile_at(world.ends[0]), level, 0)?,
            };
            stages::draw_tile(raster, self.tile.insert(tile), self.stage);
        }
        Ok(())
    }

    /// Draws the level again if it has changed: coarsely during a drag, and finely after it.
    fn refresh_texture(&mut self, ui: &Ui, size: Vec2) {
        let shot = Shot { camera: self.camera, size, stage: self.stage };
        let is_moving = self.drawn.is_some_and(|(drawn, _)| drawn != shot);
        let is_held = ui.input(|input| input.pointer.any_down());
        if self.drawn == Some((shot, false)) || (is_held && self.drawn == Some((shot, true))) {
            return;
        }
        // Two pixels a point are sharp at scale 2, and smooth the edges at scale 1.
        let limit = ui.input(|input| input.max_texture_side) as f32 / size.max_elem();
        self.raster = Raster::new(self.camera, size, limit.min(if is_moving { 1.0 } else { 2.0 }));
        let result = self.draw_level();
        self.report(result);
        let image = self.raster.take_image();
        self.texture = Some(ui.ctx().load_texture("level", image, TextureOptions::LINEAR));
        self.drawn = Some((shot, is_moving));
    }

    fn draw_walkers(&self, painter: &Painter, view: Rect) {
        let at = |point: Point| view.min + self.raster.place(point);
        let agent = self.world.mesh().agents()[0];
        let radius = (0.8 * agent.radius * self.camera.scale(view.size())).max(1.5);
        for (_, feet) in self.world.navigation.iter() {
            let [low, high] = [0.15, 0.8].map(|share| feet + Vector3::y() * share * agent.height);
            if feet.y > self.camera.cutaway {
                continue;
            } else if self.raster.hides(high) {
                painter.circle_stroke(at(low), radius, (1.0, WHITE.gamma_multiply(0.35)));
            } else {
                let body = Rect::from_two_pos(at(low), at(high)).expand(radius);
                painter.rect_filled(body, radius, Color32::LIGHT_GRAY);
                painter.circle_filled(at(high), radius, WHITE);
            }
        }
        for (end, colour) in self.world.ends.into_iter().zip([GREEN, RED]) {
            painter.circle(at(end), 6.0, colour, (1.5, Color32::BLACK));
        }
    }
}

impl Scene for Viewer {
    fn controls(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = [4.0, 3.0].into();
        choose(ui, &mut self.stage, &STAGES.map(|(stage, name, _)| (stage, name)));
        ui.small(STAGES[self.stage as usize].2);

        let Options { agent, cell_size, has_drop_links } = &mut self.options;
        let mut degrees = agent.slope.to_degrees().round();
        self.needs_bake |= draw::slider(ui, &mut agent.radius, 0.1..=1.5, "radius")
            | draw::slider(ui, &mut agent.height, 1.0..=4.0, "height")
            | draw::slider(ui, &mut agent.climb, 0.0..=0.9, "climb")
            | draw::slider(ui, &mut degrees, 0.0..=80.0, "slope")
            | draw::slider(ui, cell_size, 0.1..=1.0, "cell size")
            | ui.checkbox(has_drop_links, "Links down ledges").changed();
        agent.slope = degrees.to_radians();
        // A large level takes too long to bake on every frame of a drag.
        if self.needs_bake && !ui.input(|input| input.pointer.any_down()) {
            self.needs_bake = false;
            let result = self.bake_again();
            self.report(result);
        }
        let bounds = self.level.bounds();
        draw::slider(ui, &mut self.camera.cutaway, bounds.min.y..=bounds.max.y + 1.0, "cutaway");
        ui.add(Slider::new(&mut self.walkers, 0..=200).text("walkers"));

        if self.stage == Stage::Polygons {
            ui.horizontal(|ui| {
                ui.label("Click:");
                ui.selectable_value(&mut self.tool, Tool::Start, "Start");
                ui.selectable_value(&mut self.tool, Tool::Goal, "Goal");
                ui.selectable_value(&mut self.tool, Tool::Obstacle, "Obstacle");
            });
            ui.small(format!("{}\n{}", self.world.bake_report, self.world.path_report));
        } else if self.stage != Stage::Level {
            ui.small("One tile is shown. In a large level, click to choose it.");
        }
        if self.stage == Stage::Floors {
            legend(ui, &FLOOR_KINDS.map(|(_, colour, meaning)| (colour, meaning)));
        }
        if !self.error.is_empty() {
            ui.colored_label(RED, &self.error);
        }
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let view = response.rect;
        self.camera.follow(&response);
        if response.clicked()
            && let Some(place) = response.interact_pointer_pos()
            && let Some(point) = self.raster.pick(place - view.min)
        {
            let result = self.click(point);
            self.report(result);
        }
        self.refresh_texture(ui, view.size());
        if let Some(texture) = &self.texture {
            painter.image(texture.id(), view, Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0), WHITE);
        }
        if self.stage == Stage::Polygons {
            for _ in 0..self.pace.steps(dt) {
                let result = self.world.step(self.walkers, DT);
                self.report(result);
            }
            self.draw_walkers(&painter, view);
        }
    }

    fn open(&mut self, file: &TextFile) -> Result<()> {
        let name = || file.name.clone();
        let level = level::from_obj(&file.text).with_context(name)?;
        self.set_world(World::bake(&level, self.options, None).with_context(name)?);
        // A level that was only edited keeps its view.
        if level.bounds() != self.level.bounds() {
            self.camera = Camera::around(level.bounds());
        }
        self.level = level;
        Ok(())
    }
}
