//! The screens and the tool bar that every game has, and their keys.

use macroquad::input::{KeyCode, is_key_pressed};
use runner::Outcome;

use crate::egui::{self, Align2, Context, RichText, Ui};
use crate::{Card, theme};

/// What the window is showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Screen {
    Start,
    Playing,
    /// Stopped with the world in full view, for inspecting.
    Paused,
    Menu,
    Over,
    /// Stopped for a picture.
    Posed,
}

/// What the player has asked of the shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Show(Screen),
    Watch,
    Restart,
    Save,
    Load,
    Faster,
    Slower,
    Inspect,
    Mute,
    Leave,
}

const SHELL_CONTROLS: [(&str, &str); 3] = [
    ("F1", "AI inspector"),
    ("P,  − and +", "pause, game speed"),
    ("F5, F9, Esc", "save, load, menu"),
];

/// All that the menus show.
pub(crate) struct Menu<'a> {
    pub card: &'a Card,
    pub screen: Screen,
    pub outcome: Outcome,
    pub records: &'a str,
    pub speed: f32,
    pub bot: Option<&'a str>,
    pub inspecting: bool,
    /// Whether sound is on, if this build has any.
    pub sound: Option<bool>,
}

impl Menu<'_> {
    pub fn show(&self, ctx: &Context) -> Option<Action> {
        let (play, load) = (Action::Show(Screen::Playing), ("Load", Action::Load));
        let (again, quit) = (("New game", Action::Restart), ("Quit", Action::Leave));
        let clicked = match self.screen {
            Screen::Start => self.dialog(
                ctx,
                self.card.title,
                &[("Play", play), ("Watch a bot", Action::Watch), load, quit],
            ),
            Screen::Menu => self.dialog(
                ctx,
                "Paused",
                &[("Resume", play), ("Save", Action::Save), load, again, quit],
            ),
            Screen::Over if self.outcome == Outcome::Won => {
                self.dialog(ctx, "You won", &[again, load, quit])
            }
            Screen::Over => self.dialog(ctx, "Game over", &[again, load, quit]),
            Screen::Playing | Screen::Paused | Screen::Posed => self.tool_bar(ctx),
        };
        clicked.or_else(|| self.key().filter(|_| !ctx.wants_keyboard_input()))
    }

    fn key(&self) -> Option<Action> {
        use {KeyCode as K, Screen as S};
        let keys = [
            K::Enter,
            K::Escape,
            K::P,
            K::F1,
            K::F5,
            K::F9,
            K::Minus,
            K::KpSubtract,
            K::Equal,
            K::KpAdd,
        ];
        keys.into_iter().filter(|&key| is_key_pressed(key)).find_map(|key| {
            match (key, self.screen) {
                (_, S::Posed) => None,
                (K::Enter, S::Over) => Some(Action::Restart),
                (K::Enter, _) | (K::Escape, S::Menu) | (K::P, S::Paused | S::Menu) => {
                    Some(Action::Show(S::Playing))
                }
                (K::Escape, S::Playing | S::Paused) => Some(Action::Show(S::Menu)),
                (K::P, S::Playing) => Some(Action::Show(S::Paused)),
                (K::F1, _) => Some(Action::Inspect),
                (K::F5, S::Playing | S::Paused | S::Menu) => Some(Action::Save),
                (K::F9, _) => Some(Action::Load),
                (K::Minus | K::KpSubtract, _) => Some(Action::Slower),
                (K::Equal | K::KpAdd, _) => Some(Action::Faster),
                _ => None,
            }
        })
    }

    fn dialog(&self, ctx: &Context, title: &str, buttons: &[(&str, Action)]) -> Option<Action> {
        let accent = self.card.palette.accent;
        let frame = theme::panel(ctx).inner_margin(24).fill(self.card.palette.panel);
        let area = egui::Modal::default_area(egui::Id::new(title));
        let dialog =
            egui::Modal::new(egui::Id::new(title)).area(area).frame(frame).show(ctx, |ui| {
                ui.set_width((ctx.screen_rect().width() - 70.0).clamp(100.0, 540.0));
                let room = ctx.screen_rect().height() - 130.0;
                egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(
                    ui,
                    |ui| {
                        ui.label(theme::bold(title, 32.0).color(accent));
                        if self.screen == Screen::Start {
                            ui.label(self.card.blurb);
                        }
                        if self.screen != Screen::Over {
                            ui.separator();
                            self.controls(ui);
                        }
                        if self.screen != Screen::Menu && !self.records.is_empty() {
                            ui.separator();
                            ui.label(theme::bold(self.records, 17.0));
                        }
                    },
                );
                ui.add_space(10.0);
                let row = ui.horizontal_wrapped(|ui| {
                    let clicked = buttons.iter().enumerate().filter(|&(index, &(label, _))| {
                        let button = if index == 0 {
                            theme::primary(label, &self.card.palette)
                        } else {
                            egui::Button::new(label)
                        };
                        ui.add(button.min_size([92.0, 36.0].into())).clicked()
                    });
                    clicked.fold(None, |_, (_, button)| Some(button.1))
                });
                row.inner
            });
        dialog.inner
    }

    fn controls(&self, ui: &mut Ui) {
        egui::Grid::new("controls").spacing([24.0, 4.0]).show(ui, |ui| {
            for &(keys, effect) in self.card.controls.iter().chain(&SHELL_CONTROLS) {
                ui.label(theme::bold(keys, 14.0));
                ui.label(effect);
                ui.end_row();
            }
        });
    }

    fn tool_bar(&self, ctx: &Context) -> Option<Action> {
        let mut clicked = None;
        theme::corner(ctx, "tool bar", Align2::RIGHT_BOTTOM, |ui| {
            ui.horizontal(|ui| {
                let mut button = |ui: &mut Ui, on: bool, label: &str, action: Action| {
                    if ui.selectable_label(on, label).clicked() {
                        clicked = Some(action);
                    }
                };
                if let Some(bot) = self.bot {
                    ui.label(RichText::new(format!("bot: {bot}")).weak());
                }
                let paused = self.screen == Screen::Paused;
                button(
                    ui,
                    paused,
                    "Pause",
                    Action::Show(if paused { Screen::Playing } else { Screen::Paused }),
                );
                button(ui, false, "−", Action::Slower);
                ui.label(format!("{}×", self.speed));
                button(ui, false, "+", Action::Faster);
                button(ui, self.inspecting, "Inspector", Action::Inspect);
                if let Some(on) = self.sound {
                    button(ui, on, "Sound", Action::Mute);
                }
                button(ui, false, "Menu", Action::Show(Screen::Menu));
            });
        });
        clicked
    }
}

/// A passing message, over everything else.
pub(crate) fn notice(ctx: &Context, text: &str) {
    let area = egui::Area::new("notice".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -70.0]);
    area.order(egui::Order::Tooltip).interactable(false).show(ctx, |ui| {
        theme::panel(ctx).show(ui, |ui| {
            ui.set_max_width(ctx.screen_rect().width() * 0.6);
            ui.label(text)
        })
    });
}
