//! The editor's files: making, opening, saving and deleting maps, and asking before any work is lost.

use anyhow::{Result, ensure};
use runner::Storage;
use shell::egui::{self, Context};

use super::Editor;
use crate::sim::{Duel, MAX_SIDE, Map};
use crate::view::pages::dialog;

/// A dialog over the editor.
pub enum Question {
    New([i32; 2]),
    Open(Vec<String>),
    /// Whether to lose the changes for this map, and the file that it came from.
    Discard(Map, Option<String>),
    /// Whether to save over this other file.
    Replace(String),
    /// Whether to delete this file.
    Delete(String),
}

impl Editor {
    pub(super) fn save(&mut self, maps: &Storage, may_replace: bool) -> Result<()> {
        let name = self.name.trim().trim_end_matches(".map");
        ensure!(!name.is_empty(), "Give the map a name.");
        let file = format!("{name}.map");
        if maps.has(&file) && self.file.as_ref() != Some(&file) && !may_replace {
            self.question = Some(Question::Replace(file));
            return Ok(());
        }
        maps.write_text(&file, &self.draft.map().to_string())?;
        self.draft.mark_saved();
        self.note = format!("Saved as {}", maps.path(&file)?.display());
        self.file = Some(file);
        Ok(())
    }

    fn delete(&mut self, maps: &Storage, file: &str) -> Result<()> {
        maps.remove(file)?;
        self.file.take_if(|open| open == file);
        self.note = format!("Deleted {file}");
        Ok(())
    }

    /// Turns to another map, after asking if that would lose work.
    fn offer(&mut self, map: Map, file: Option<String>) {
        if self.is_changed() {
            self.question = Some(Question::Discard(map, file));
        } else {
            *self = Self::new(map, file);
        }
    }

    pub(super) fn ask(&mut self, game: &Duel, maps: &Storage, ctx: &Context) -> Result<()> {
        let Some(mut question) = self.question.take() else { return Ok(()) };
        let mut opened = None;
        let mut to_delete = None;
        let answer = match &mut question {
            Question::New(size) => dialog(ctx, "New map", &["Make it", "Cancel"], |ui| {
                for (side, name) in size.iter_mut().zip(["columns", "rows"]) {
                    ui.add(egui::Slider::new(side, 5..=MAX_SIDE).text(name));
                }
            }),
            Question::Open(files) => dialog(ctx, "Open a map", &["Cancel"], |ui| {
                for map in &game.kit.maps {
                    if ui.button(format!("A copy of {}", map.name)).clicked() {
                        opened = Some((Ok(map.clone()), None));
                    }
                }
                for file in files.iter() {
                    ui.horizontal(|ui| {
                        if ui.button("Delete…").clicked() {
                            to_delete = Some(file.clone());
                        }
                        if ui.button(file).clicked() {
                            let text = maps.read_text(file);
                            let map = text.and_then(|text| Map::read_unfinished(&text));
                            opened = Some((map, Some(file.clone())));
                        }
                    });
                }
            }),
            Question::Discard(..) => {
                dialog(ctx, "Discard your changes?", &["Discard", "Keep editing"], |ui| {
                    ui.label("This map has changes that are not saved.");
                })
            }
            Question::Replace(file) => {
                dialog(ctx, "Replace a map?", &["Replace", "Cancel"], |ui| {
                    ui.label(format!("There is already a map called {file}."));
                })
            }
            Question::Delete(file) => dialog(ctx, "Delete a map?", &["Delete", "Keep it"], |ui| {
                ui.label(format!("{file} cannot be brought back."));
            }),
        };
        if let Some(file) = to_delete {
            self.question = Some(Question::Delete(file));
            return Ok(());
        }
        match (question, answer, opened) {
            (_, _, Some((map, file))) => self.offer(map?, file),
            (Question::New(size), Some(0), _) => self.offer(Map::blank(size), None),
            (Question::Discard(map, file), Some(0), _) => *self = Self::new(map, file),
            (Question::Replace(_), Some(0), _) => self.save(maps, true)?,
            (Question::Delete(file), Some(answer), _) => {
                if answer == 0 {
                    self.delete(maps, &file)?;
                }
                self.question = Some(Question::Open(maps.list("map")));
            }
            (question, None, _) => self.question = Some(question),
            _ => {}
        }
        Ok(())
    }
}
