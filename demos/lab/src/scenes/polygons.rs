//! Paths among polygons: drag them, and see the visibility graph follow.

use ai_pathing::polygons::{self, Obstacle, ObstacleId, Point, SceneSettings, Search, Settings};
use anyhow::Result;
use shell::egui::{self, Color32, Rect, Shape, Ui};

use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "polygons",
    topic: "Pathfinding",
    title: "Polygon paths",
    about: "A shortest path among polygons bends only at their corners. The visibility graph \
            joins the corners that can see each other, and A* searches that graph.",
    legend: &[
        (colours::WHITE, "Start"),
        (colours::RED, "Goal"),
        (colours::GOLD, "Shortest path"),
        (colours::BLUE, "Edge of the visibility graph"),
        (Color32::LIGHT_GRAY, "Obstacle"),
        (colours::WALL, "The same, grown by the radius"),
    ],
    hint: "Drag a shape or either end. Double-click to add a rock or remove a shape.",
    opens: None,
    start: || {
        let obstacles = [
            Obstacle::polygon([
                [6.0, 3.0],
                [12.0, 3.0],
                [12.0, 12.0],
                [6.0, 12.0],
                [6.0, 10.0],
                [10.0, 10.0],
                [10.0, 5.0],
                [6.0, 5.0],
            ]),
            Obstacle::polygon([[14.0, 13.0], [19.0, 10.0], [20.0, 17.0]]),
            Obstacle::polygon([[5.0, 15.0], [10.0, 14.5], [11.0, 18.0], [4.0, 17.5]]),
            Obstacle::rectangle([23.0, 8.0], [24.5, 20.0]),
            Obstacle::circle([18.0, 5.0], 2.2),
        ];
        let scene = polygons::Scene::new(
            BOUNDARY,
            obstacles,
            SceneSettings { radius: 0.4, ..SceneSettings::default() },
        )?;
        let (search, report) = Default::default();
        Ok(Box::new(PolygonPaths {
            scene,
            ends: [[7.5, 7.5].into(), [27.5, 16.0].into()],
            dragged: None,
            show_graph: true,
            search,
            report,
        }))
    },
};

const BOUNDARY: [[f32; 2]; 4] = [[0.0, 0.0], [30.0, 0.0], [30.0, 20.0], [0.0, 20.0]];

enum Dragged {
    End(usize),
    /// An obstacle as it was when it was taken hold of, and where.
    Obstacle(ObstacleId, Obstacle, Point),
    Nothing,
}

struct PolygonPaths {
    scene: polygons::Scene,
    ends: [Point; 2],
    dragged: Option<Dragged>,
    show_graph: bool,
    search: Search,
    report: String,
}

impl PolygonPaths {
    fn handle(&mut self, canvas: &Canvas) -> Result<()> {
        // An edit drops the hub labels, and a search answers until they are back.
        if self.scene.settings().prepare {
            self.scene.prepare_within(&mut 5_000)?;
        }
        let Some([x, y]) = canvas.held() else {
            self.dragged = None;
            return Ok(());
        };
        let point = Point::new(x.clamp(0.0, 30.0), y.clamp(0.0, 20.0));
        let under = self
            .scene
            .obstacles()
            .find(|entry| entry.1.contains(point))
            .map(|(id, obstacle)| (id, obstacle.clone()));
        if canvas.response.double_clicked() {
            self.dragged = None;
            let rock = Obstacle::polygon([[x - 1.5, y + 1.0], [x, y - 1.5], [x + 1.5, y + 1.0]]);
            match under {
                Some((id, _)) => self.scene.remove(id)?,
                None => _ = self.scene.add(rock)?,
            }
            return Ok(());
        }
        let end = self.ends.iter().position(|end| (end - point).norm() < 0.6).map(Dragged::End);
        let taken = end.or(under.map(|(id, obstacle)| Dragged::Obstacle(id, obstacle, point)));
        match self.dragged.get_or_insert(taken.unwrap_or(Dragged::Nothing)) {
            Dragged::End(end) => self.ends[*end] = point,
            Dragged::Obstacle(id, obstacle, from) => {
                self.scene.replace(*id, obstacle.moved(point - *from))?
            }
            Dragged::Nothing => {}
        }
        Ok(())
    }
}

impl Scene for PolygonPaths {
    fn controls(&mut self, ui: &mut Ui) {
        let mut settings = self.scene.settings();
        ui.add(egui::Slider::new(&mut settings.radius, 0.0..=1.5).text("radius"));
        ui.checkbox(&mut settings.prepare, "Prepare the routes");
        ui.checkbox(&mut self.show_graph, "Show the graph");
        if settings != self.scene.settings() {
            match polygons::Scene::new(
                BOUNDARY,
                self.scene.obstacles().map(|entry| entry.1.clone()),
                settings,
            ) {
                Ok(scene) => self.scene = scene,
                Err(error) => self.report = error.to_string(),
            }
        }
        ui.separator();
        ui.label(&self.report);
    }

    fn stage(&mut self, ui: &mut Ui, _: f32) {
        let canvas = Canvas::new(ui, Rect::from_x_y_ranges(0.0..=30.0, 0.0..=20.0));
        let (handled, painter, solid) = (self.handle(&canvas), &canvas.painter, colours::WALL);
        let scale = canvas.response.rect.width() / 30.0;
        let lines: Vec<[Point; 2]> = self.scene.sight_lines().collect();
        for line in lines.iter().filter(|_| self.show_graph) {
            painter.line_segment(
                line.map(|end| canvas.at(end)),
                (1.0, colours::BLUE.gamma_multiply(0.45)),
            );
        }
        for wall in self.scene.walls() {
            painter.line_segment(wall.map(|end| canvas.at(end)), (1.0, solid));
        }
        painter.extend(self.scene.obstacles().map(|(_, obstacle)| match obstacle {
            Obstacle::Polygon(corners) => Shape::closed_line(
                corners.iter().map(|&corner| canvas.at(corner)).collect(),
                (3.0, Color32::LIGHT_GRAY),
            ),
            Obstacle::Circle { centre, radius } => {
                Shape::circle_stroke(canvas.at(*centre), radius * scale, (3.0, Color32::LIGHT_GRAY))
            }
        }));

        let outcome = self.scene.find_path_with(
            self.ends[0],
            self.ends[1],
            Settings { or_nearest: true },
            &mut self.search,
        );
        painter.line(
            outcome
                .path()
                .iter()
                .flat_map(|path| path.points)
                .map(|&point| canvas.at(point))
                .collect(),
            (3.0, colours::GOLD),
        );
        for (&end, colour) in self.ends.iter().zip([Color32::WHITE, colours::RED]) {
            painter.circle(
                canvas.at(end),
                (self.scene.settings().radius * scale).max(7.0),
                colour,
                (2.0, Color32::BLACK),
            );
        }
        let verdict = handled.map_or_else(|error| error.to_string(), |()| outcome.to_string());
        self.report = self.search.explain().map_or(String::new(), |why| {
            format!("{verdict}\n\n{why}\n\n{} lines of sight", lines.len())
        });
    }
}
