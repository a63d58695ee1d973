//! The tools, the minimap and the chart of tick times.

use ai_fsm::Name;
use egui_plot::{Bar, BarChart, GridMark, Plot, PlotBounds};
use shell::egui::{self, Align2, Color32, ColorImage, Context, FontId, RichText, Ui};
use shell::{Frame, Minimap, theme};

use super::world::{FLOOR, LEGEND, WALL, colour, is_asleep, motion};
use super::{ColonyView, HISTORY, Tool, bounds, story};
use crate::colony::sim::{Colony, Phase};
use crate::colours::{self, BLUE, GOLD, RED};

const WIDTH: f32 = 250.0;

impl ColonyView {
    pub(super) fn show_panels(&mut self, colony: &Colony, frame: &Frame, ctx: &Context) {
        self.speech(colony, frame, ctx);
        let side = egui::Frame::new().fill(crate::CARD.palette.panel).inner_margin(10);
        let panel = egui::SidePanel::left("colony").frame(side).exact_width(WIDTH + 20.0);
        panel.resizable(false).show(ctx, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.figures(colony, ui);
                ui.separator();
                self.chart(ui);
                ui.separator();
                self.minimap(colony, ui);
            });
        });
        if let Some((unit, told)) = &self.story {
            let room = ctx.screen_rect().size() - egui::vec2(WIDTH + 60.0, 110.0);
            theme::corner(ctx, "story", Align2::RIGHT_TOP, |ui| {
                ui.set_width(room.x.clamp(120.0, 360.0));
                let height = room.y.max(40.0);
                let area =
                    egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
                area.show(ui, |ui| story::show(ui, colony, *unit, told, self.selected.len()));
            });
        }
    }

    /// What units say over their heads.
    fn speech(&self, colony: &Colony, frame: &Frame, ctx: &Context) {
        let painter = ctx.layer_painter(egui::LayerId::background());
        let mut calls: Vec<egui::Rect> = Vec::new();
        for (number, unit) in (0..).zip(&colony.units) {
            let at = motion(colony, number, frame).0;
            let above = self.camera.to_screen(at) - egui::vec2(0.0, 0.6 * self.camera.scale());
            let room =
                egui::Rect::from_center_size(above - egui::vec2(0.0, 11.0), [76.0, 18.0].into());
            if !self.camera.sees(at, 0.0) {
                continue;
            } else if unit.state.walled_in && !calls.iter().any(|call| call.intersects(room)) {
                calls.push(room);
                painter.rect_filled(room, 5, RED);
                let font = theme::bold_font(12.0);
                painter.text(room.center(), Align2::CENTER_CENTER, "Walled in!", font, FLOOR);
            } else if is_asleep(unit) && self.camera.scale() > 8.0 {
                painter.text(
                    above,
                    Align2::LEFT_BOTTOM,
                    "z",
                    FontId::proportional(12.0),
                    colour(unit),
                );
            }
        }
    }

    fn figures(&mut self, colony: &Colony, ui: &mut Ui) {
        let states = || colony.units.iter().map(|unit| &unit.state);
        ui.label(theme::bold(format!("Colony of {}", colony.units.len()), 20.0).color(BLUE));
        ui.horizontal(|ui| {
            let tools =
                [(Tool::Select, "1 Select"), (Tool::Build, "2 Build"), (Tool::Clear, "3 Clear")];
            tools
                .into_iter()
                .for_each(|(tool, name)| _ = ui.selectable_value(&mut self.tool, tool, name));
        });
        egui::Grid::new("figures").spacing([16.0, 2.0]).show(ui, |ui| {
            for (name, figure) in [
                ("Deliveries", states().map(|state| state.deliveries as usize).sum()),
                ("Yet to deliver", states().filter(|state| state.deliveries == 0).count()),
                ("Walled in", states().filter(|state| state.walled_in).count()),
            ] {
                ui.label(name);
                ui.label(theme::bold(figure.to_string(), 14.0));
                ui.end_row();
            }
        });
        ui.horizontal(|ui| {
            LEGEND.map(|(name, colour)| ui.label(RichText::new(name).small().color(colour)))
        });
    }

    fn chart(&self, ui: &mut Ui) {
        let ticks = self.history.len().max(1) as f32;
        let totals = || self.history.iter().map(|laps| laps.iter().sum::<f32>());
        let (mean, worst) =
            (totals().fold(0.0, |a, b| a + b) / ticks, totals().fold(0.0, f32::max));
        ui.label(format!("Tick: mean {mean:.2} ms, worst {worst:.2}"));
        // Steering is the steadiest and largest, so it goes at the bottom.
        let phases = || {
            Phase::ALL
                .iter()
                .rev()
                .map(|&phase| (phase as usize, colours::series(4 - phase as usize)))
        };
        // The lines are the targets for the mean and the worst tick.
        let marks = |_| [0.0, 3.0, 8.0].map(|value| GridMark { value, step_size: 8.0 }).to_vec();
        let plot = Plot::new("times").height(130.0).width(WIDTH).y_grid_spacer(marks);
        let plot =
            plot.show_axes([false, true]).show_grid([false, true]).sense(egui::Sense::hover());
        plot.allow_scroll(false).show_x(false).show_y(false).show(ui, |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([-0.5, -0.6], [HISTORY as f64, 8.8]));
            for (phase, colour) in phases() {
                let bars = (0..).zip(&self.history).map(|(tick, laps)| {
                    let below = laps[phase + 1..].iter().sum::<f32>();
                    let bar = Bar::new(tick.into(), laps[phase].into()).base_offset(below.into());
                    bar.width(1.0).fill(colour).stroke(egui::Stroke::NONE)
                });
                plot.bar_chart(BarChart::new("", bars.collect()).allow_hover(false));
            }
        });
        egui::Grid::new("phases").spacing([10.0, 2.0]).show(ui, |ui| {
            for (phase, colour) in phases() {
                let mean = self.history.iter().fold(0.0, |sum, laps| sum + laps[phase]) / ticks;
                ui.label(
                    RichText::new(format!("■ {}", Phase::ALL[phase].name())).small().color(colour),
                );
                ui.small(format!("{mean:.2}"));
                if phase % 2 == 0 {
                    ui.end_row();
                }
            }
        });
    }

    fn minimap(&mut self, colony: &Colony, ui: &mut Ui) {
        let (world, grid) = (&colony.world, colony.world.grid());
        self.art.minimap.take_if(|picture| picture.0 != grid.fingerprint());
        let (_, texture) = self.art.minimap.get_or_insert_with(|| {
            let pixels = grid.cells().map(|cell| if grid.is_open(cell) { FLOOR } else { WALL });
            let image =
                ColorImage { size: [grid.width(), grid.height()], pixels: pixels.collect() };
            (grid.fingerprint(), ui.ctx().load_texture("minimap", image, Default::default()))
        });
        let clicked = Minimap::show(ui, bounds(colony), [WIDTH; 2], &mut self.camera, |map| {
            let corners =
                [[0.0; 2], bounds(colony).size().into()].map(|corner| map.to_screen(corner));
            let whole = egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
            map.painter.image(texture.id(), corners.into(), whole, Color32::WHITE);
            let mut dots = egui::Mesh::default();
            for (number, unit) in (0..).zip(&colony.units) {
                let dot = egui::Rect::from_center_size(
                    map.to_screen(colony.position(number)),
                    [1.0; 2].into(),
                );
                dots.add_colored_rect(dot, colour(unit));
            }
            map.painter.add(dots);
            world.mines.iter().for_each(|mine| map.dot(grid.centre(mine.cell), 4.0, GOLD));
            world.depots.iter().for_each(|&depot| map.dot(grid.centre(depot), 6.0, BLUE));
        });
        clicked.into_iter().for_each(|point| self.march(point));
    }
}
