//! F1: what an agent believes and intends, and the messages that pass between agents.

use ai_bdi::{Explanation, Term};
use macroquad::math::Vec2;
use macroquad::window::screen_width;
use shell::egui::{self, Align2, Color32, Context, FontId, Painter, RichText, Stroke, Ui};
use shell::{Camera, Frame, theme};

use super::controls::Selection;
use super::world::{ant_at, is_shown};
use super::{art, hud, selection, xy};
use crate::Anthill;
use crate::sim::rules::{SIGHT, TEAM_NAMES};
use crate::sim::{ANTHILL, Ant, AntId, Mode, World};

/// The panel's width, in points.
const WIDTH: f32 = 300.0;
/// How long a message is drawn on its way, in game milliseconds.
const FLIGHT: u64 = 700;
/// The most messages drawn for a team, and the most beliefs listed.
const MOST: usize = 60;
/// The one section that starts open.
const INTENTIONS: &str = "Intentions";

#[derive(Default)]
pub struct Inspector {
    /// The ant that is shown while nothing is selected.
    fallback: Option<AntId>,
}

impl Inspector {
    pub fn show(
        &mut self,
        game: &Anthill,
        selection: &Selection,
        frame: &Frame,
        camera: &Camera,
        ctx: &Context,
    ) {
        let world = &game.world;
        let gap = |ant: &&Ant| xy(ant.position).distance(camera.centre);
        let shown = || world.ants.iter().filter(|ant| is_shown(ant, world));
        let kept = shown().find(|ant| Some(ant.id) == self.fallback);
        let fallback = kept.or_else(|| shown().min_by(|a, b| gap(a).total_cmp(&gap(b))));
        self.fallback = fallback.map(|ant| ant.id);
        let (team, ant) = match (selection, selection.ants(world).next().or(fallback)) {
            (&Selection::Hill(team), _) => (team, None),
            (_, ant) => (ant.map_or(0, |ant| ant.team), ant),
        };

        let look = egui::Frame::new().fill(art::PALETTE.panel).inner_margin(10);
        let panel = egui::SidePanel::right("inspector").exact_width(WIDTH).resizable(false);
        panel.frame(look).show(ctx, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| account(game, team, ant, ui));
        });

        let painter =
            ctx.layer_painter(egui::LayerId::background()).with_clip_rect(ctx.available_rect());
        messages(game, frame, camera, &painter);
        if let Some(ant) = ant {
            let (here, stroke) = (
                camera.to_screen(ant_at(ant, frame)),
                Stroke::new(1.5f32, Color32::from_white_alpha(150)),
            );
            painter.circle_stroke(here, SIGHT * camera.scale(), stroke);
            let corners = game.world.route(ant).iter().map(|&corner| camera.to_screen(corner));
            let path: Vec<_> = [here].into_iter().chain(corners).collect();
            painter.extend(egui::Shape::dashed_line(&path, stroke, 6.0, 5.0));
        }
    }
}

/// Zooms and shifts the camera as the inspector opens or closes, so that the part of the map that was
/// between the panels stays there.
pub fn make_room(camera: &mut Camera, is_open: bool) {
    let whole = screen_width() - hud::WIDTH;
    // The width of the free part of the window, and the offset of its middle from the window's.
    let free = |inspector: f32| ((whole - inspector).max(100.0), (hud::WIDTH - inspector) / 2.0);
    let [before, after] = if is_open { [free(0.0), free(WIDTH)] } else { [free(WIDTH), free(0.0)] };
    let middle = camera.centre.x + before.1 / camera.scale();
    camera.height *= before.0 / after.0;
    camera.centre.x = middle - after.1 / camera.scale();
}

/// The panel's contents for an ant, or else for its team's anthill.
fn account(game: &Anthill, team: usize, ant: Option<&Ant>, ui: &mut Ui) {
    let world = &game.world;
    let title = match ant {
        Some(ant) => format!("{} of {}", ant.id, TEAM_NAMES[team]),
        None => format!("{} anthill", TEAM_NAMES[team]),
    };
    ui.label(theme::bold(title, 16.0).color(art::TEAMS[team]));
    if let Some(ant) = ant {
        ui.label(situation(ant, world));
    }
    if team == 0 && world.mode == Mode::Single {
        ui.label("It has no AI, and follows your orders. Select an enemy to see it think.");
    } else if let Some(mind) = game.minds[team].explain(ant.map(|ant| ant.id)) {
        ui.label(purpose(&mind));
        if ant.is_some_and(|ant| !ant.orders.is_empty()) {
            ui.label("Your orders override its intentions.");
        }
        describe(&mind, ui);
    }
    section("Printed", game.journal.printed.iter().rev().take(5).cloned(), ui);
}

/// What an ant does and sees, in plain words.
fn situation(ant: &Ant, world: &World) -> String {
    let others = || world.ants_near(ant.position, SIGHT).filter(|other| other.id != ant.id);
    let friends = others().filter(|other| world.allied(ant.team, other.team)).count();
    let count = |count: usize, one: &str, many: &str| match count {
        0 => format!("no {many}"),
        1 => format!("1 {one}"),
        _ => format!("{count} {many}"),
    };
    format!(
        "It is {}, with {} health. It sees {}, {} and {}.",
        selection::activity(ant),
        ant.health,
        count(friends, "friend", "friends"),
        count(others().count() - friends, "enemy", "enemies"),
        count(world.fields_in_sight(ant.position).count(), "field", "fields"),
    )
}

/// The goals that an agent is working on, by their names alone.
fn purpose(mind: &Explanation) -> String {
    let mut goals: Vec<String> = Vec::new();
    for plan in mind.intentions.iter().flat_map(|intention| &intention.stack) {
        let Some(goal) = plan.trigger.strip_prefix("+!") else { continue };
        let name = format!("“{}”", goal.split(['(', '[']).next().unwrap_or(goal).replace('_', " "));
        if !goals.contains(&name) {
            goals.push(name);
        }
    }
    match &goals[..] {
        [] => "It has no goal, and waits for something to happen.".into(),
        [goal] => format!("Its goal is {goal}."),
        [others @ .., last] => format!("Its goals are {} and {last}.", others.join(", ")),
    }
}

/// Where the agent of this name is, if the player may know.
fn place(name: &Term, team: usize, world: &World, frame: &Frame) -> Option<Vec2> {
    let name = name.as_text()?;
    if name == ANTHILL {
        let home = world.teams[team].home;
        return world.player_sees(home).then(|| xy(home));
    }
    world.ant(AntId::named(name)?).filter(|ant| is_shown(ant, world)).map(|ant| ant_at(ant, frame))
}

/// Each message flies from its sender to its receiver, under its name.
fn messages(game: &Anthill, frame: &Frame, camera: &Camera, painter: &Painter) {
    let mut labels: Vec<egui::Rect> = Vec::new();
    for (team, minds) in game.minds.iter().enumerate() {
        let flights = minds.recent_messages(FLIGHT).filter_map(|(message, age)| {
            let [from, to] =
                [&message.from, &message.to].map(|name| place(name, team, &game.world, frame));
            let share = (age as f32 + 50.0 * frame.between) / (FLIGHT + 50) as f32;
            Some((message, from?, to?, share))
                .filter(|&(_, from, to, _)| camera.sees(from.lerp(to, share), 0.0))
        });
        for (message, from, to, share) in flights.take(MOST) {
            let colour = art::TEAMS[team].lerp_to_gamma(Color32::WHITE, 0.5);
            let [from, at, to] =
                [from, from.lerp(to, share), to].map(|point| camera.to_screen(point));
            painter.line_segment([from, to], Stroke::new(1.0f32, colour.gamma_multiply(0.45)));
            painter.circle_filled(at, 3.0, colour);
            let text = painter.layout_no_wrap(
                message.content.name().into(),
                FontId::proportional(11.0),
                colour,
            );
            let room = Align2::CENTER_BOTTOM.anchor_size(at - egui::vec2(0.0, 6.0), text.size());
            if !labels.iter().any(|other| other.intersects(room.expand(2.0))) {
                painter.rect_filled(room.expand(2.0), 3, art::VOID.gamma_multiply(0.75));
                painter.galley(room.min, text, colour);
                labels.push(room.expand(2.0));
            }
        }
    }
}

/// A list that opens on a click, unless it is empty.
fn section(title: &str, lines: impl Iterator<Item = String>, ui: &mut Ui) {
    let mut lines = lines.peekable();
    if lines.peek().is_none() {
        return;
    }
    let heading = theme::bold(title, 13.0).color(art::PALETTE.accent);
    egui::CollapsingHeader::new(heading).default_open(title == INTENTIONS).show_unindented(
        ui,
        |ui| {
            for line in lines {
                let line: String = line.chars().take(200).collect();
                ui.label(RichText::new(line).font(FontId::monospace(11.0)));
            }
        },
    );
}

/// A term as a script would write it, without its annotations.
fn bare(term: &Term) -> String {
    let mut text = term.to_string();
    let annotations = term.annotations().map(|note| note.to_string().len() + 1);
    text.truncate(
        text.len().saturating_sub(annotations.reduce(|a, b| a + b).map_or(0, |sum| sum + 1)),
    );
    text
}

fn describe(mind: &Explanation, ui: &mut Ui) {
    let intentions = mind.intentions.iter().take(6).flat_map(|intention| {
        let plans = intention.stack.iter().take(8).enumerate().map(|(depth, plan)| {
            format!("{}{}  line {}", " ".repeat(depth), plan.trigger, plan.line)
        });
        let step = intention.stack.last().map_or("", |plan| &plan.step);
        // The rest of the state repeats the step.
        let state = intention.state.split(' ').next().unwrap_or_default();
        plans.chain([format!("  → {step} ({state})")])
    });
    section(INTENTIONS, intentions, ui);
    let messages = mind.history.iter().rev().map(|message| {
        let (seconds, content) = (message.time as f64 / 1000.0, bare(&message.content));
        format!("{seconds:.1} {} → {}: {content}", message.from, message.to)
    });
    section("Messages, latest first", messages, ui);
    let percept = Term::structure("source", [Term::atom("percept")]);
    for (title, perceived) in [("Percepts", true), ("Beliefs", false)] {
        let beliefs = mind
            .beliefs
            .iter()
            .filter(|belief| belief.annotations().any(|note| *note == percept) == perceived);
        let more = beliefs
            .clone()
            .count()
            .checked_sub(MOST + 1)
            .map(|more| format!("and {} more", more + 1));
        section(title, beliefs.take(MOST).map(bare).chain(more), ui);
    }
    section("Last failure", mind.last_failure.iter().map(ToString::to_string), ui);
}
