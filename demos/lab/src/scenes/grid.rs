//! Paths on a grid: paint walls and costs, and watch each method work.

use ai_pathing::grid::{FlowField, FlowSettings, Index, Method, Search, Settings};
use ai_pathing::{Cell, Grid, moving_ai};
use anyhow::Result;
use runner::TextFile;
use shell::egui::{self, Color32, Rect, TextureHandle, Ui};
use shell::theme::rgb;

use crate::canvas::Canvas;
use crate::{Entry, Scene, colours};

pub const ENTRY: Entry = Entry {
    name: "grid",
    title: "Grid paths",
    hint: "Paint on the map, or drag either end. Blue cells are expanded, and green ones wait their turn.",
    opens: Some("Moving AI .map"),
    start: || {
        let wall = |x: usize, y: usize| {
            x % 16 == 12 && (y + x) % 29 > 3 || y % 14 == 13 && (x + 3 * y) % 23 > 7
        };
        Ok(Box::new(GridPaths::new(Grid::from_fn(64, 42, |x, y| !wall(x, y))?, Technique::Jumps)?))
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Technique {
    AStar,
    Jumps,
    Index,
    Flow,
}

#[derive(Clone, Copy, PartialEq)]
enum Brush {
    Wall,
    Swamp,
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
    search: Search,
    field: FlowField,
    index: Option<Result<Index, ai_pathing::Error>>,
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
        } else {
            for cell in (ai_pathing::Path { points: &[last, cell], cost: 0.0, links: &[] }).cells()
            {
                self.grid.set_open(cell, self.brush != Brush::Wall)?;
                self.grid.set_cost(cell, if self.brush == Brush::Swamp { 5.0 } else { 1.0 })?;
            }
        }
        // A flow field is left alone after an edit, to show how little it has to mend.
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
        let stale = self
            .index
            .as_ref()
            .is_none_or(|index| index.as_ref().is_ok_and(|index| !index.is_for(grid)));
        if self.technique == Technique::Index && stale && self.stroke.is_none() {
            self.index = Some(Index::new(grid));
        }
        let outcome = match self.index.as_ref().filter(|_| self.technique == Technique::Index) {
            Some(Ok(index)) => {
                index.nodes().for_each(|cell| tint(cell, rgb(0xc49bff)));
                index.find_path_with(grid, start, goal, self.settings, &mut self.search)
            }
            _ => self.search.run(grid, &mut budget),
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
                (Technique::Index, "Index"),
                (Technique::Flow, "Flow"),
            ] {
                ui.selectable_value(&mut self.technique, technique, name);
            }
        });
        ui.horizontal_wrapped(|ui| {
            for (brush, name) in
                [(Brush::Wall, "Wall"), (Brush::Swamp, "Swamp"), (Brush::Clear, "Clear")]
            {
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
        ui.separator();
        ui.label(&self.report);
    }

    fn stage(&mut self, ui: &mut Ui, _: f32) {
        let size = [self.grid.width(), self.grid.height()];
        let canvas =
            Canvas::new(ui, Rect::from_x_y_ranges(0.0..=size[0] as f32, 0.0..=size[1] as f32));
        let painted =
            self.paint(canvas.held(), 12.0 * size[0] as f32 / canvas.response.rect.width());
        let ground = |cost: f32| if cost > 1.0 { rgb(0x5a4a22) } else { colours::GROUND };
        let mut pixels: Vec<Color32> = self
            .grid
            .cells()
            .map(|cell| self.grid.cost(cell).map_or(rgb(0x77859c), ground))
            .collect();
        let path = self.work(|cell, colour| {
            let pixel = &mut pixels[cell.y as usize * size[0] + cell.x as usize];
            *pixel = pixel.lerp_to_gamma(colour, 0.5);
        });
        canvas.picture(&mut self.texture, size, pixels);
        let at = |&cell: &Cell| canvas.at(self.grid.centre(cell));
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
