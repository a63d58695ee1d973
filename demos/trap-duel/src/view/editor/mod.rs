//! The map editor.

mod files;
mod lens;

use anyhow::Result;
use macroquad::prelude::{IVec2, KeyCode, Vec2, draw_rectangle_lines};
use runner::{Simulation, Storage};
use shell::egui::{self, Button, Context, Key, Modifiers, PointerButton, Sense, Ui};
use shell::theme::{self, ink};
use shell::{Camera, Turn, View, input};

use self::files::Question;
use self::lens::Lens;
use super::art::{self, Art};
use super::pages::{self, own_maps};
use super::{DuelView, world};
use crate::sim::{Brush, Draft, Duel, Ground, Map, Obstacle, Tile};

pub struct Editor {
    draft: Draft,
    brush: Brush,
    name: String,
    /// The file that holds this work, which may be saved over without asking.
    file: Option<String>,
    question: Option<Question>,
    /// Why the map cannot be played, once that has been worked out.
    flaw: Option<Option<String>>,
    note: String,
    lens: Lens,
    pointer: Option<Tile>,
    /// Where the stroke under way was in the last frame.
    stroke: Option<Vec2>,
}

impl Editor {
    pub fn new(map: Map, file: Option<String>) -> Self {
        Self {
            name: map.name.clone(),
            draft: Draft::new(map),
            brush: Brush::Obstacle(Obstacle::Hedge),
            file,
            question: None,
            flaw: None,
            note: String::new(),
            lens: Lens::default(),
            pointer: None,
            stroke: None,
        }
    }

    pub fn is_changed(&self) -> bool {
        self.draft.is_changed()
    }

    fn camera(&self) -> Camera {
        self.lens.camera(self.draft.map())
    }

    pub fn draw(&self, art: &Art) {
        let map = self.draft.map();
        world::draw_map(map, |tile| map.at(tile).1.blows(), &self.camera(), art);
        for (sprite, start) in art.bodies.iter().zip(map.starts()) {
            sprite.draw(world::centre(start), 1.0, Vec2::X, ink(egui::Color32::WHITE, 1.0));
        }
        if let Some([x, y]) = self.pointer {
            draw_rectangle_lines(x as f32, y as f32, 1.0, 1.0, 0.16, ink(art::GOLD, 1.0));
        }
    }

    pub fn show(&mut self, game: &Duel, storage: &Storage, ctx: &Context) -> Result<Turn<Duel>> {
        let (maps, free) = (own_maps(storage), self.question.is_none());
        let pressed =
            |modifiers, key| free && ctx.input_mut(|input| input.consume_key(modifiers, key));
        let (command, typing) = (Modifiers::COMMAND, input::is_typing());
        let mut redo =
            !typing && (pressed(command | Modifiers::SHIFT, Key::Z) || pressed(command, Key::Y));
        let mut undo = !typing && pressed(command, Key::Z);
        let (mut save, mut play) = (pressed(command, Key::S), false);
        let mut back = free && input::pressed(KeyCode::Escape);
        egui::TopBottomPanel::top("editor bar").show(ctx, |ui| {
            ui.add_space(6.0);
            ui.horizontal_wrapped(|ui| {
                back |= ui.button("Back").clicked();
                if ui.button("New").clicked() {
                    self.question = Some(Question::New(self.draft.map().size()));
                }
                if ui.button("Open").clicked() {
                    self.question = Some(Question::Open(maps.list("map")));
                }
                let [past, future] = self.draft.history();
                undo |= ui.add_enabled(past, Button::new("Undo")).clicked();
                redo |= ui.add_enabled(future, Button::new("Redo")).clicked();
                ui.add(
                    egui::TextEdit::singleline(&mut self.name).char_limit(40).desired_width(140.0),
                );
                save |= ui.button("Save").clicked();
                play = ui.add(theme::primary("Play", &DuelView::CARD.palette)).clicked();
                ui.separator();
                self.lens.buttons(self.draft.map(), ui);
            });
            ui.add_space(4.0);
        });
        if undo || redo {
            if undo {
                self.draft.undo()
            } else {
                self.draft.redo()
            }
            self.flaw = None;
        }
        egui::TopBottomPanel::bottom("editor status").show(ctx, |ui| self.status(ui));
        egui::SidePanel::left("brushes").resizable(false).exact_width(160.0).show(ctx, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| self.brushes(ui));
        });
        egui::CentralPanel::default().frame(egui::Frame::NONE).show(ctx, |ui| self.canvas(ui));
        if save {
            self.save(&maps, false)?;
        } else if !free {
            self.ask(game, &maps, ctx)?;
        }
        if play {
            let mut map = self.draft.map().clone();
            map.name = self.name.trim().into();
            return pages::start(game, game.settings().clone(), Some(map));
        }
        Ok(if back { Turn::Back } else { Turn::Stay })
    }

    fn status(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let Some([x, y]) = self.pointer {
                ui.label(format!("Row {y}, column {x}"));
            }
            if let Some(flaw) = self.flaw.get_or_insert_with(|| Some(self.draft.map().flaw()?.1)) {
                ui.colored_label(art::SIDES[1], format!("Not playable: {flaw}"));
            }
            let note = if self.draft.is_changed() { "Not saved" } else { &self.note };
            ui.add(egui::Label::new(note).truncate());
        });
    }

    fn brushes(&mut self, ui: &mut Ui) {
        let ground = Ground::ALL.map(|kind| (Brush::Ground(kind), format!("{kind:?}")));
        let obstacles = Obstacle::ALL.map(|kind| (Brush::Obstacle(kind), format!("{kind:?}")));
        let marks = [Brush::Start(0), Brush::Start(1), Brush::Spot, Brush::Eraser];
        let names = ["Your start", "The AI's start", "Token spot", "Eraser"].map(String::from);
        let marks = Vec::from_iter(marks.into_iter().zip(names));
        for (title, brushes) in
            [("Tiles", &ground[..]), ("Obstacles", &obstacles[1..]), ("Marks", &marks)]
        {
            ui.add_space(6.0);
            ui.label(theme::bold(title, 14.0).color(art::GOLD));
            for (brush, name) in brushes {
                ui.selectable_value(&mut self.brush, *brush, name);
            }
        }
        ui.separator();
        ui.small("Drag to paint; the right button erases. Ctrl+Z undoes, and Ctrl+S saves.");
        ui.small("The wheel zooms. The arrows and the middle button scroll.");
    }

    fn canvas(&mut self, ui: &mut Ui) {
        let response = ui.allocate_rect(ui.max_rect(), Sense::click_and_drag());
        if self.question.is_none() {
            self.lens.update(self.draft.map(), &response);
        }
        let (at, tile) =
            (self.camera().pointer(), |point: Vec2| point.floor().as_ivec2().to_array());
        self.pointer =
            Some(tile(at)).filter(|&t| response.hovered() && self.draft.map().index(t).is_some());
        let paints = ui.input(|input| {
            let buttons = [PointerButton::Primary, PointerButton::Secondary];
            buttons
                .iter()
                .any(|&it| input.pointer.button_down(it) || input.pointer.button_released(it))
        });
        let released =
            response.clicked() || response.secondary_clicked() || response.drag_stopped();
        if !(paints && (response.is_pointer_button_down_on() || released)) {
            if self.stroke.take().is_some() {
                self.flaw = None;
            }
            return self.draft.lift();
        }
        let erasing =
            ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released());
        let from = self.stroke.replace(at).unwrap_or(at);
        // A quick drag skips tiles between two frames.
        let steps =
            (IVec2::from(tile(at)) - IVec2::from(tile(from))).abs().max_element().clamp(1, 512);
        for step in 1..=steps {
            let point = from.lerp(at, step as f32 / steps as f32);
            self.draft.paint(tile(point), if erasing { Brush::Eraser } else { self.brush });
        }
    }
}
