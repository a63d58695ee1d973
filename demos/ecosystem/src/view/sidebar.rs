//! The panel of plots and controls, and the minimap.

use egui_plot::{HLine, Line, Plot, PlotPoints};
use shell::egui::{self, Align, Align2, Color32, Layout, RichText, Ui};
use shell::{Camera, Minimap, theme};

use super::art::{self, SPECIES, TRAITS};
use super::tools::Tools;
use super::{bounds, clock, guide};
use crate::sim::{DT, Ecosystem, Ground, Kind, LINK, Sample, Traits};

/// In points.
pub const WIDTH: f32 = 262.0;

#[derive(Default)]
pub struct Sidebar {
    /// The species whose traits are plotted.
    plotted: usize,
    /// The line about the herds, and the second of which it tells.
    herds: Option<(u64, String)>,
    /// Whether the button for the guide has just been clicked.
    pub wants_guide: bool,
}

impl Sidebar {
    pub fn show(
        &mut self,
        world: &Ecosystem,
        tools: &mut Tools,
        in_charge: bool,
        ctx: &egui::Context,
    ) {
        egui::SidePanel::left("sidebar").exact_width(WIDTH).resizable(false).show(ctx, |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = [5.0, 3.0].into();
                ui.add_space(6.0);
                self.heading(world, ui);
                (0..3).for_each(|species| population(world, species, ui));
                ui.add_space(4.0);
                self.traits(world, ui);
                ui.separator();
                if in_charge {
                    tools.brushes(ui);
                    ui.separator();
                    tools.sliders(ui, world);
                } else {
                    ui.label(
                        RichText::new("A bot has the brushes. Start a new game to take them.")
                            .weak(),
                    );
                }
                ui.separator();
                self.wants_guide |= ui.button(guide::TITLE).clicked();
            });
        });
    }

    fn heading(&mut self, world: &Ecosystem, ui: &mut Ui) {
        let generation = world.animals().map(|animal| animal.generation).max().unwrap_or(0);
        row(ui, theme::bold(clock(world.ticks), 18.0), format!("generation {generation}").into());
        let second = world.ticks / 30;
        self.herds.take_if(|herds| herds.0 != second);
        let (_, line) = self.herds.get_or_insert_with(|| {
            let census = world.flock.census(Kind::Grazer as usize, LINK).unwrap_or_default();
            (second, format!("Flocks {}, polarisation {:.2}", census.flocks, census.polarisation))
        });
        ui.label(RichText::new(line.as_str()).small()).on_hover_text(format!(
            "Flock: {}\nPolarisation: {}",
            guide::meaning("flock"),
            guide::meaning("polarisation")
        ));
    }

    fn traits(&mut self, world: &Ecosystem, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding = [4.0, 1.0].into();
            ui.label(theme::bold("Traits of", 14.0));
            for (kind, (name, colour)) in SPECIES[1..].iter().enumerate() {
                ui.selectable_value(
                    &mut self.plotted,
                    kind,
                    RichText::new(name.to_lowercase()).color(*colour),
                );
            }
        });
        plot("traits", world, 78.0).include_y(0.9).include_y(1.1).show(ui, |plot| {
            plot.hline(HLine::new("", 1.0).color(Color32::from_white_alpha(24)));
            for (at, colour) in TRAITS.into_iter().enumerate() {
                let mean = |sample: &Sample| Some(sample.traits[self.plotted]?.values()[at]);
                plot.line(line(world, mean).color(colour));
            }
        });
        let means = world.mean_traits(Kind::ALL[self.plotted]).map(Traits::values);
        ui.columns(4, |columns| {
            for (at, ui) in columns.iter_mut().enumerate() {
                let mean = means.map_or("–".into(), |means| format!("{:.2}", means[at]));
                ui.label(
                    RichText::new(format!("{}\n{mean}", Traits::NAMES[at]))
                        .small()
                        .color(TRAITS[at]),
                )
                .on_hover_text(guide::meaning(Traits::NAMES[at]));
            }
        });
    }
}

/// One text at each end of a line.
pub fn row(ui: &mut Ui, left: RichText, right: RichText) {
    ui.horizontal(|ui| {
        ui.label(left);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(right));
    });
}

fn population(world: &Ecosystem, species: usize, ui: &mut Ui) {
    let ((name, colour), count) = (SPECIES[species], world.counts()[species]);
    let figure = match world.died_out[species] {
        Some(tick) if count == 0 => format!("died out at {}", clock(tick)),
        _ => count.to_string(),
    };
    row(ui, theme::bold(name, 14.0).color(colour), theme::bold(figure, 14.0));
    plot(name, world, 40.0).include_y(0.0).include_y(1.0).show(ui, |plot| {
        let line = line(world, |sample| Some(sample.counts[species] as f32));
        plot.line(line.color(colour).fill(0.0).fill_alpha(0.2));
    });
}

/// A bare plot over the whole of the world's time.
fn plot<'a>(name: &str, world: &Ecosystem, height: f32) -> Plot<'a> {
    let plot =
        Plot::new(name).height(height).min_size([10.0; 2].into()).show_axes(false).show_grid(false);
    let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.include_x(0.0).include_x((world.ticks as f32 * DT).max(60.0));
    plot.set_margin_fraction([0.0, 0.08].into())
        .label_formatter(|_, point| format!("{}  {:.2}", clock((point.x * 30.0) as u64), point.y))
}

fn line(world: &Ecosystem, figure: impl Fn(&Sample) -> Option<f32>) -> Line<'static> {
    let period = world.history.period() as f64 / 30.0;
    let point = |(at, sample)| Some([at as f64 * period, f64::from(figure(sample)?)]);
    let points: PlotPoints = world.history.samples.iter().enumerate().filter_map(point).collect();
    Line::new("", points).width(1.5)
}

/// The whole world in a corner, if the window has room for it.
pub fn minimap(world: &Ecosystem, camera: &mut Camera, ctx: &egui::Context) {
    if ctx.screen_rect().width() < WIDTH + 600.0 {
        return;
    }
    egui::Area::new("minimap".into()).anchor(Align2::LEFT_TOP, [WIDTH + 10.0, 10.0]).show(
        ctx,
        |ui| {
            theme::panel(ctx).inner_margin(4).show(ui, |ui| {
                Minimap::show(ui, bounds(world), [150.0, 100.0], camera, |map| {
                    map.fill(theme::rgb(0x3d6238));
                    let (land, step) = (&world.land, world.land.width.div_ceil(84));
                    let mut mesh = egui::Mesh::default();
                    let mut square = |[x, y]: [f32; 2], side: f32, colour| {
                        let corners =
                            [[x, y], [x + side, y + side]].map(|corner| map.to_screen(corner));
                        mesh.add_colored_rect(corners.into(), colour);
                    };
                    for y in (0..land.height).step_by(step) {
                        for x in (0..land.width).step_by(step) {
                            match land.ground[y * land.width + x] {
                                Ground::Earth => {}
                                Ground::Water => {
                                    square([x as f32, y as f32], step as f32, theme::rgb(0x3a86a8))
                                }
                                Ground::Rock => square(
                                    [x as f32, y as f32],
                                    step as f32,
                                    art::ROCK.gamma_multiply(0.6),
                                ),
                            }
                        }
                    }
                    for (_, boid) in world.flock.iter().step_by(world.flock.len() / 2000 + 1) {
                        let side = land.width as f32 / [90.0, 56.0][boid.species];
                        square(boid.position.into(), side, SPECIES[1 + boid.species].1);
                    }
                    map.painter.add(mesh);
                })
            })
        },
    );
}
