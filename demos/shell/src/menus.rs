//! The screens and the tool bar that every game has, and their keys.

use macroquad::input::{KeyCode, is_key_pressed};
use runner::Outcome;

use crate::egui::{self, Align2, Context, RichText, Ui};
use crate::slots::{QUICK_SAVE, Slots};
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
    /// The saved games.
    Slots {
        saving: bool,
    },
    /// One of the game's own.
    Page(&'static str),
    /// Asking whether to lose unsaved work.
    Leaving,
}

/// What the player has asked of the shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Show(Screen),
    /// Shows a screen from which `Back` returns.
    Visit(Screen),
    Back,
    Watch,
    Restart,
    Save(&'static str),
    Load(&'static str),
    Faster,
    Slower,
    Inspect,
    Mute,
    Leave,
    /// Leaves without asking.
    Discard,
}

const BUTTON: egui::Vec2 = egui::vec2(92.0, 36.0);

const SHELL_CONTROLS: [(&str, &str); 3] = [
    ("F1", "AI inspector"),
    ("P,  − and +", "pause, game speed"),
    ("F5, F9, Esc", "save, load, menu"),
];

/// All that the menus show.
pub(crate) struct Menu<'a> {
    pub card: &'a Card,
    pub pages: &'static [&'static str],
    pub slots: &'a Slots,
    pub unsaved: Option<&'a str>,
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
        let play = Action::Show(Screen::Playing);
        let [save, load] = [("Save", true), ("Load", false)]
            .map(|(label, saving)| (label, Action::Visit(Screen::Slots { saving })));
        let (again, quit) = (("New game", Action::Restart), ("Quit", Action::Leave));
        let clicked = match self.screen {
            Screen::Start => self.dialog(
                ctx,
                self.card.title,
                &[("Play", play), ("Watch a bot", Action::Watch), load, quit],
            ),
            Screen::Menu => {
                self.dialog(ctx, "Paused", &[("Resume", play), save, load, again, quit])
            }
            Screen::Over if self.outcome == Outcome::Won => {
                self.dialog(ctx, "You won", &[again, load, quit])
            }
            Screen::Over => self.dialog(ctx, "Game over", &[again, load, quit]),
            Screen::Slots { saving } => self.slots.show(ctx, saving),
            Screen::Page(_) => return None,
            Screen::Leaving => modal(ctx, "leaving", |ui| {
                let work = self.unsaved.unwrap_or("Your work");
                ui.label(theme::bold(format!("{work} has not been saved."), 18.0));
                self.buttons(
                    ui,
                    &[("Go back", Action::Back), ("Quit and lose it", Action::Discard)],
                )
            }),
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
                (K::Escape, S::Slots { .. } | S::Leaving) => Some(Action::Back),
                (_, S::Posed | S::Slots { .. } | S::Leaving) => None,
                (K::Enter, S::Over) => Some(Action::Restart),
                (K::Enter, _) | (K::Escape, S::Menu) | (K::P, S::Paused | S::Menu) => {
                    Some(Action::Show(S::Playing))
                }
                (K::Escape, S::Playing | S::Paused) => Some(Action::Show(S::Menu)),
                (K::P, S::Playing) => Some(Action::Show(S::Paused)),
                (K::F1, _) => Some(Action::Inspect),
                (K::F5, S::Playing | S::Paused | S::Menu) => Some(Action::Save(QUICK_SAVE)),
                (K::F9, _) => Some(Action::Load(QUICK_SAVE)),
                (K::Minus | K::KpSubtract, _) => Some(Action::Slower),
                (K::Equal | K::KpAdd, _) => Some(Action::Faster),
                _ => None,
            }
        })
    }

    fn dialog(&self, ctx: &Context, title: &str, buttons: &[(&str, Action)]) -> Option<Action> {
        modal(ctx, title, |ui| {
            let room =
                ctx.screen_rect().height() - if self.pages.is_empty() { 130.0 } else { 175.0 };
            let text = egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room);
            text.show(ui, |ui| {
                ui.label(theme::bold(title, 32.0).color(self.card.palette.accent));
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
            });
            ui.add_space(10.0);
            let mut clicked = self.buttons(ui, buttons);
            if !self.pages.is_empty() {
                ui.horizontal_wrapped(|ui| {
                    for &page in self.pages {
                        if ui.add(egui::Button::new(page).min_size(BUTTON)).clicked() {
                            clicked = Some(Action::Visit(Screen::Page(page)));
                        }
                    }
                });
            }
            clicked
        })
    }

    /// A row of buttons, of which the first stands out.
    fn buttons(&self, ui: &mut Ui, buttons: &[(&str, Action)]) -> Option<Action> {
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            for (index, &(label, action)) in buttons.iter().enumerate() {
                let button = match index {
                    0 => theme::primary(label, &self.card.palette),
                    _ => egui::Button::new(label),
                };
                if ui.add(button.min_size(BUTTON)).clicked() {
                    clicked = Some(action);
                }
            }
        });
        clicked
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

/// A dialog in the middle of the window.
pub(crate) fn modal<T>(ctx: &Context, name: &str, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = theme::panel(ctx).inner_margin(24).fill(ctx.style().visuals.window_fill);
    let dialog = egui::Modal::new(egui::Id::new(name)).frame(frame).show(ctx, |ui| {
        ui.set_width((ctx.screen_rect().width() - 70.0).clamp(100.0, 540.0));
        contents(ui)
    });
    dialog.inner
}

/// A passing message, over everything else.
pub(crate) fn notice(ctx: &Context, text: &str) {
    let area = egui::Area::new("notice".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -70.0]);
    area.order(egui::Order::Tooltip).interactable(false).show(ctx, |ui| {
        theme::panel(ctx).fill(ctx.style().visuals.window_fill).show(ui, |ui| {
            ui.set_max_width(ctx.screen_rect().width() * 0.6);
            ui.label(text)
        })
    });
}
