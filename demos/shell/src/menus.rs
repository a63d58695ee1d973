//! The screens and the tool bar that every game has, and their keys.

use macroquad::input::KeyCode;

use crate::egui::{self, Align2, Context, RichText, Ui};
use crate::slots::{self, AUTOSAVE, QUICK_SAVE, Slots};
use crate::{Card, Ending, input, theme};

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
    /// Asking before something is lost.
    Asking(Change),
}

/// Something that can lose work, so that the player may have to confirm it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Restart,
    Load(&'static str),
    /// Starts the game that one of the game's own pages has set up.
    StartOffered,
    Delete(&'static str),
    Leave,
}

/// What the player has asked of the shell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Show(Screen),
    /// Shows a screen from which `Back` returns.
    Visit(Screen),
    Back,
    Watch,
    /// Makes a change, after asking if it would lose work.
    Request(Change),
    /// Makes a change without asking.
    Confirm(Change),
    Save(&'static str),
    /// Cancels what the game has half done, or else opens the menu.
    Escape,
    Faster,
    Slower,
    Inspect,
    Mute,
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
    pub ending: &'a Ending,
    /// What the start screen highlights, and Enter does there.
    pub suggested: Action,
    pub has_autosave: bool,
    pub records: &'a str,
    pub speed: f32,
    pub bot: Option<&'a str>,
    pub inspecting: bool,
    /// Whether sound is on, if this build has any.
    pub sound: Option<bool>,
}

const PLAY: Action = Action::Show(Screen::Playing);
pub(crate) const CONTINUE: Action = Action::Request(Change::Load(AUTOSAVE));

impl Menu<'_> {
    pub fn show(&self, ctx: &Context) -> Option<Action> {
        // A button that Tab has focused takes Enter for itself.
        let enter_is_free = !ctx.wants_keyboard_input();
        let save = ("Save", Action::Visit(Screen::Slots { saving: true }));
        let load = ("Load", Action::Visit(Screen::Slots { saving: false }));
        let again = ("New game", Action::Request(Change::Restart));
        let quit = ("Quit", Action::Request(Change::Leave));
        let clicked = match self.screen {
            Screen::Start => {
                let play = if self.suggested == CONTINUE { "New game" } else { "Play" };
                let mut buttons = vec![(play, PLAY), ("Watch a bot", Action::Watch), load, quit];
                if self.has_autosave {
                    buttons.insert(0, ("Continue", CONTINUE));
                }
                self.dialog(ctx, self.card.title, &buttons)
            }
            Screen::Menu => {
                self.dialog(ctx, "Paused", &[("Resume", PLAY), save, load, again, quit])
            }
            Screen::Over => self.dialog(ctx, &self.ending.title, &[again, load, quit]),
            Screen::Slots { saving } => self.slots.show(ctx, saving),
            Screen::Page(_) => return None,
            Screen::Asking(change) => self.ask(ctx, change),
            Screen::Paused => {
                self.pause_frame(ctx);
                self.tool_bar(ctx)
            }
            Screen::Playing | Screen::Posed => self.tool_bar(ctx),
        };
        clicked.or_else(|| self.key(enter_is_free))
    }

    /// The highlighted choice, which Enter makes.
    fn default_action(&self) -> Option<Action> {
        match self.screen {
            Screen::Start => Some(self.suggested),
            Screen::Menu | Screen::Paused => Some(PLAY),
            Screen::Over => Some(Action::Request(Change::Restart)),
            // A stray Enter must not delete a file or a map.
            Screen::Asking(Change::Leave | Change::Delete(_)) => Some(Action::Back),
            Screen::Asking(change) => Some(Action::Confirm(change)),
            _ => None,
        }
    }

    fn key(&self, enter_is_free: bool) -> Option<Action> {
        use {KeyCode as K, Screen as S};
        let keys = [K::Enter, K::Escape, K::P, K::F1, K::F5, K::F9, K::Minus, K::Equal];
        keys.into_iter().filter(|&key| input::pressed(key)).find_map(|key| {
            match (key, self.screen) {
                (K::Enter, _) => self.default_action().filter(|_| enter_is_free),
                (K::Escape, S::Slots { .. } | S::Asking(_)) => Some(Action::Back),
                (K::F9, S::Asking(change @ Change::Load(QUICK_SAVE))) => {
                    Some(Action::Confirm(change))
                }
                (_, S::Posed | S::Slots { .. } | S::Asking(_)) => None,
                (K::Escape, S::Menu) | (K::P, S::Paused | S::Menu) => Some(PLAY),
                (K::Escape, S::Playing | S::Paused) => Some(Action::Escape),
                (K::P, S::Playing) => Some(Action::Show(S::Paused)),
                (K::F1, _) => Some(Action::Inspect),
                (K::F5, S::Playing | S::Paused | S::Menu) => Some(Action::Save(QUICK_SAVE)),
                (K::F9, _) => Some(Action::Request(Change::Load(QUICK_SAVE))),
                (K::Minus, S::Playing | S::Paused) => Some(Action::Slower),
                (K::Equal, S::Playing | S::Paused) => Some(Action::Faster),
                _ => None,
            }
        })
    }

    fn ask(&self, ctx: &Context, change: Change) -> Option<Action> {
        let unsaved = "This game has progress that is not saved.".to_owned();
        let (question, warning, verb) = match change {
            Change::Restart | Change::StartOffered => {
                ("Start a new game?", unsaved, "Discard and start")
            }
            Change::Load(_) => ("Load the saved game?", unsaved, "Discard and load"),
            Change::Delete(file) => {
                let warning = format!("{} cannot be brought back.", slots::label(file));
                ("Delete this save?", warning, "Delete")
            }
            Change::Leave => {
                let warning =
                    format!("{} has not been saved.", self.unsaved.unwrap_or("This game"));
                ("Quit?", warning, "Quit and lose it")
            }
        };
        modal(ctx, question, |ui| {
            ui.label(theme::bold(question, 24.0).color(self.card.palette.accent));
            ui.label(warning);
            ui.add_space(10.0);
            self.buttons(ui, &[(verb, Action::Confirm(change)), ("Go back", Action::Back)])
        })
    }

    /// A frame round the window, so that a pause cannot be mistaken for a hang.
    fn pause_frame(&self, ctx: &Context) {
        let palette = &self.card.palette;
        let painter =
            ctx.layer_painter(egui::LayerId::new(egui::Order::Foreground, "pause".into()));
        let stroke = egui::Stroke::new(4.0f32, palette.accent);
        painter.rect_stroke(ctx.screen_rect(), 0, stroke, egui::StrokeKind::Inside);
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
                } else if !self.ending.details.is_empty() {
                    ui.label(RichText::new(&self.ending.details).size(17.0));
                }
                if self.screen != Screen::Menu && !self.records.is_empty() {
                    ui.separator();
                    ui.label(theme::bold(self.records, 17.0));
                }
            });
            ui.add_space(10.0);
            let clicked = self.buttons(ui, buttons);
            let pages = self.pages.iter().map(|&page| (page, Action::Visit(Screen::Page(page))));
            let pages: Vec<_> = pages.collect();
            if pages.is_empty() { clicked } else { self.buttons(ui, &pages).or(clicked) }
        })
    }

    /// A row of buttons, in which the default action stands out.
    fn buttons(&self, ui: &mut Ui, buttons: &[(&str, Action)]) -> Option<Action> {
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            for &(label, action) in buttons {
                let button = if Some(action) == self.default_action() {
                    theme::primary(label, &self.card.palette)
                } else {
                    egui::Button::new(label)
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
                if let Some(bot) = self.bot {
                    ui.label(RichText::new(format!("bot: {bot}")).weak());
                }
                if self.screen == Screen::Paused {
                    let resume = theme::primary("Paused: P resumes", &self.card.palette);
                    clicked = ui.add(resume).clicked().then_some(PLAY);
                }
                let mut button = |ui: &mut Ui, on: bool, label: &str, action: Action| {
                    if ui.selectable_label(on, label).clicked() {
                        clicked = Some(action);
                    }
                };
                if self.screen != Screen::Paused {
                    button(ui, false, "Pause", Action::Show(Screen::Paused));
                }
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
