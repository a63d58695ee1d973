//! Paths on a grid: paint walls and costs, and watch each method work.

use ai_pathing::grid::{FlowField, FlowSettings, Hierarchy, Index, Method, Search, Settings};
use ai_pathing::{Cell, Grid, Link, moving_ai};
use anyhow::Result;
use runner::TextFile;
use shell::egui::{self, Color32, Rect, TextureHandle, Ui};
use shell::theme::rgb;

use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

const SWAMP: Color32 = rgb(0x5a4a22);

pub const ENTRY: Entry = Entry {
    name: "grid",
    topic: "Pathfinding",
    title: "Grid paths",
    about: "Finds the cheapest path across a grid. A* expands cells in order of promise; jump \
            point search, the hierarchy and the index skip most of that work. A flow field gives \
            every cell its direction to one goal.",
    legend: &[
        (colours::WHITE, "Start"),
        (colours::RED, "Goal"),
        (colours::GOLD, "Path"),
        (colours::BLUE, "Expanded cell"),
        (colours::GREEN, "Open cell; as a line, a link"),
        (colours::PURPLE, "Portal or index node"),
        (colours::WALL, "Wall"),
        (SWAMP, "Swamp: costs more"),
        (colours::HOT, "Flow field: brighter is nearer"),
    ],
    hint: "Paint on the map, drag out a link, or drag either end.",
    opens: Some("Moving AI .map"),
    start: || {
        let wall = |x: usize, y: usize| {
            x % 16 == 12 && (y + x) % 29 > 3 || y % 14 == 13 && (x + 3 * y) % 23 > 7
        };
        Ok(Box::new(GridPaths::new(Grid::from_fn(97, 65, |x, y| !wall(x, y))?, Technique::Jumps)?))
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Technique {
    AStar,
    Jumps,
    Hierarchy,
    Index,
    Flow,
}

#[derive(Clone, Copy, PartialEq)]
enum Brush {
    Wall,
    Swamp,
    Link,
    Clear,
}

struct GridPaths {
    grid: Grid,
    ends: [Cell; 2],
    technique: Technique,
    settings: Settings,
    /// The budget of each frame.
    pace: u32,
    brush: Brush,
    /// While the button is down: the end being dragged, if any, and the last cell touched.
    stroke: Option<(Option<usize>, Cell)>,
    /// The link that is being dragged out.
    new_link: Option<[Cell; 2]>,
    search: Search,
    hierarchy: Hierarchy,
    field: FlowField,
    /// The last attempt at an index, after the fingerprint of the grid that it was for.
    index: Option<(u64, Result<Index, ai_pathing::Error>)>,
    report: String,
    texture: Option<TextureHandle>,
}

impl GridPaths {
    fn new(grid: Grid, technique: Technique) -> Result<Self> {
        let open = || grid.cells().filter(|&cell| grid.is_open(cell));
        let ends = [1, 19]
            .map(|twentieths| open().nth(open().count() * twentieths / 20).unwrap_or_default());
        let field = FlowField::new(&grid, [ends[1]], FlowSettings::default())?;
        let (settings, pace) =
            (Settings { or_nearest: true, ..Settings::default() }, grid.width() as u32 / 8 + 1);
        let (search, report) = Default::default();
        let mut scene = Self {
            hierarchy: Hierarchy::new(&grid, 1),
            new_link: None,
            grid,
            ends,
            technique,
            settings,
            pace,
            brush: Brush::Wall,
            stroke: None,
            search,
            field,
            index: None,
            report,
            texture: None,
        };
        scene.start_over()?;
        Ok(scene)
    }

    fn start_over(&mut self) -> Result<()> {
        self.settings.method =
            if self.technique == Technique::AStar { Method::AStar } else { Method::Fastest };
        if self.hierarchy.size() != self.settings.size {
            self.hierarchy = Hierarchy::new(&self.grid, self.settings.size);
        }
        self.search.begin(self.ends[0], self.ends[1], self.settings);
        self.field = FlowField::new(
            &self.grid,
            [self.ends[1]],
            FlowSettings { size: self.settings.size, ..FlowSettings::default() },
        )?;
        Ok(())
    }

    fn paint(&mut self, held: Option<[f32; 2]>, reach: f32) -> Result<()> {
        let Some(cell) =
            held.map(|point| self.grid.cell_at(point)).filter(|&cell| self.grid.contains(cell))
        else {
            if let Some([from, to]) = self.new_link.take().filter(|[from, to]| from != to) {
                self.grid.add_link(Link::one_way(from, to, 1.0))?;
                self.start_over()?;
            }
            if self.stroke.take().is_some() {
                self.grid.refresh_regions();
            }
            return Ok(());
        };
        let near = |end: &Cell| (end - cell).cast::<f32>().norm() <= reach;
        let (end, last) = self.stroke.unwrap_or((self.ends.iter().position(near), cell));
        let before = (self.ends, self.grid.fingerprint());
        self.stroke = Some((end, cell));
        if let Some(end) = end {
            self.ends[end] = cell;
        } else if self.brush == Brush::Link {
            self.new_link.get_or_insert([cell; 2])[1] = cell;
        } else {
            for cell in (ai_pathing::Path { points: &[last, cell], cost: 0.0, links: &[] }).cells()
            {
                self.grid.set_open(cell, self.brush != Brush::Wall)?;
                self.grid.set_cost(cell, if self.brush == Brush::Swamp { 5.0 } else { 1.0 })?;
                let here = self.grid.links().find(|(_, link)| [link.from, link.to].contains(&cell));
                if let Some((id, _)) = here.filter(|_| self.brush == Brush::Clear) {
                    self.grid.remove_link(id)?;
                }
            }
        }
        // A flow field is left alone after an edit, to show how little it has to repair.
        if before.0 != self.ends
            || before.1 != self.grid.fingerprint() && self.technique != Technique::Flow
        {
            self.start_over()?;
        }
        Ok(())
    }

    /// Does a frame's work, tints the cells that it has touched, and gives the path so far.
    fn work(&mut self, mut tint: impl FnMut(Cell, Color32)) -> Vec<Cell> {
        let (grid, [start, goal], mut budget) = (&self.grid, self.ends, self.pace);
        if self.technique == Technique::Flow {
            let done = self.field.update_within(grid, &mut budget);
            let costs = || grid.cells().filter_map(|cell| Some((cell, self.field.cost(cell)?)));
            let (count, most) =
                costs().fold((0, 1.0), |(count, most), (_, cost)| (count + 1, cost.max(most)));
            costs().for_each(|(cell, cost)| tint(cell, colours::heat(1.0 - (cost / most) as f32)));
            self.report = format!(
                "{count} cells know their way{}",
                if done { "" } else { ", and the work goes on" }
            );
            return std::iter::successors(Some(start), |&cell| self.field.next(cell)).collect();
        }
        let stale =
            self.index.as_ref().is_none_or(|(built_for, _)| *built_for != grid.fingerprint());
        if self.technique == Technique::Index && stale && self.stroke.is_none() {
            self.index = Some((grid.fingerprint(), Index::new(grid)));
        }
        let outcome = match self.index.as_ref().filter(|_| self.technique == Technique::Index) {
            Some((_, Ok(index))) => {
                index.nodes().for_each(|cell| tint(cell, colours::PURPLE));
                index.find_path_with(grid, start, goal, self.settings, &mut self.search)
            }
            Some((_, Err(error))) => {
                self.report = error.to_string();
                return Vec::new();
            }
            None if self.technique == Technique::Hierarchy => {
                // One cluster or more is built in each frame, and the search waits for them all.
                if !self.hierarchy.update_within(grid, &mut budget.saturating_mul(100)) {
                    self.report = "Building the clusters".into();
                    return Vec::new();
                }
                self.hierarchy.portals().for_each(|cell| tint(cell, colours::PURPLE));
                self.search.run_with_hierarchy(grid, &self.hierarchy, &mut budget)
            }
            None => self.search.run(grid, &mut budget),
        };
        let (verdict, points) =
            (outcome.to_string(), outcome.path().map_or(Vec::new(), |path| path.points.to_vec()));
        self.report =
            self.search.explain().map_or(String::new(), |why| format!("{verdict}\n\n{why}"));
        self.search.reached().for_each(|(cell, expanded)| {
            tint(cell, if expanded { colours::BLUE } else { colours::GREEN })
        });
        points
    }
}

impl Scene for GridPaths {
    fn controls(&mut self, ui: &mut Ui) {
        let before = (self.technique, self.settings);
        ui.horizontal_wrapped(|ui| {
            for (technique, name) in [
                (Technique::AStar, "A*"),
                (Technique::Jumps, "Jumps"),
                (Technique::Hierarchy, "Hierarchy"),
                (Technique::Index, "Index"),
                (Technique::Flow, "Flow"),
            ] {
                ui.selectable_value(&mut self.technique, technique, name);
            }
        });
        ui.horizontal_wrapped(|ui| {
            for (brush, name) in [
                (Brush::Wall, "Wall"),
                (Brush::Swamp, "Swamp"),
                (Brush::Link, "Link"),
                (Brush::Clear, "Clear"),
            ] {
                ui.radio_value(&mut self.brush, brush, name);
            }
        });
        ui.add(egui::Slider::new(&mut self.pace, 1..=100_000).logarithmic(true).text("a frame"));
        ui.add(egui::Slider::new(&mut self.settings.size, 1..=4).text("unit width"));
        ui.checkbox(&mut self.settings.or_nearest, "Or as near as it can");
        if (ui.button("Run again").clicked() || before != (self.technique, self.settings))
            && let Err(error) = self.start_over()
        {
            self.report = error.to_string();
        }
        if self.technique == Technique::Hierarchy {
            ui.weak("Short trips, and maps with no swamp or link, are searched exactly first.");
        }
        ui.separator();
        ui.label(&self.report);
    }

    fn stage(&mut self, ui: &mut Ui, _: f32) {
        let size = [self.grid.width(), self.grid.height()];
        let canvas =
            Canvas::new(ui, Rect::from_x_y_ranges(0.0..=size[0] as f32, 0.0..=size[1] as f32));
        let painted =
            self.paint(canvas.held(), 12.0 * size[0] as f32 / canvas.response.rect.width());
        let ground = |cost: f32| if cost > 1.0 { SWAMP } else { colours::GROUND };
        let mut pixels: Vec<Color32> = self
            .grid
            .cells()
            .map(|cell| self.grid.cost(cell).map_or(colours::WALL, ground))
            .collect();
        let path = self.work(|cell, colour| {
            let pixel = &mut pixels[cell.y as usize * size[0] + cell.x as usize];
            *pixel = pixel.lerp_to_gamma(colour, 0.5);
        });
        canvas.picture(&mut self.texture, size, pixels);
        let at = |&cell: &Cell| canvas.at(self.grid.centre(cell));
        if self.technique == Technique::Hierarchy {
            for area in self.hierarchy.clusters() {
                let corners = [area.min, Cell::new(area.max.x, area.min.y), area.max];
                canvas.painter.line(corners.iter().map(at).collect(), (1.0, colours::PURPLE));
            }
        }
        let links = self.grid.links().map(|(_, link)| [link.from, link.to]);
        for [from, to] in links.chain(self.new_link).map(|ends| ends.each_ref().map(at)) {
            canvas.painter.line_segment([from, to], (6.0, colours::GREEN));
            canvas.painter.circle_stroke(from, 7.0, (2.0, colours::GREEN));
            canvas.painter.circle_filled(to, 7.0, colours::GREEN);
        }
        canvas.painter.line(path.iter().map(at).collect(), (3.0, colours::GOLD));
        for (end, colour) in self.ends.iter().zip([Color32::WHITE, colours::RED]) {
            canvas.painter.circle(at(end), 8.0, colour, (2.0, Color32::BLACK));
        }
        painted.unwrap_or_else(|error| self.report = error.to_string());
    }

    fn open(&mut self, file: &TextFile) -> Result<()> {
        let grid = moving_ai::read_map(&file.name, &file.text)?;
        anyhow::ensure!(
            grid.width().max(grid.height()) <= 2048,
            "the lab shows maps of up to 2,048 cells a side"
        );
        *self = Self::new(grid, self.technique)?;
        Ok(())
    }
}
