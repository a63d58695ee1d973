//! A diagram of each kind of mind, drawn from its explanation.

use std::f32::consts::TAU;

use ai_fsm::finite::{Change, Target, Verdict};
use ai_fsm::{Blackboard, Leaf, Name, Status, finite, fuzzy, tree, utility};
use shell::egui::{Align2, Rect, Vec2, pos2, vec2};

use super::meadow::{Act, Guard, Input};
use super::shapes::{DIM, LINE, Pane, TEXT};
use super::{Event, Finite, Fuzzy, Mood, State};
use crate::colours::{self, BLUE, GOLD, GREEN, RED};

/// The length of the tick whose flows are drawn, so that they do not vary with the frame rate.
pub const FLOW_SECONDS: f32 = 0.1;

/// Gives each child of `parent` a box inside `room`: side by side at the top level, and then stacked.
fn place(machine: &Finite, parent: Option<State>, room: Rect, boxes: &mut Vec<(State, Rect)>) {
    let children: Vec<_> = machine.states().iter().filter(|state| state.parent == parent).collect();
    let (along, gap) = if parent.is_none() { (Vec2::X, 60.0) } else { (Vec2::Y, 28.0) };
    let stride = (room.size().dot(along) + gap) / children.len() as f32;
    let size = room.size() * (Vec2::splat(1.0) - along) + along * (stride - gap).max(LINE);
    for (at, child) in children.into_iter().enumerate() {
        let rect = Rect::from_min_size(room.min + along * stride * at as f32, size);
        boxes.push((child.name, rect));
        let inner = Rect::from_min_max(rect.min + vec2(20.0, 26.0), rect.max - vec2(20.0, 10.0));
        place(machine, Some(child.name), inner, boxes);
    }
}

pub fn finite(
    mut pane: Pane,
    machine: &Finite,
    why: &finite::Explanation<State, Event, Guard>,
    last: Option<Change<State, Event, Guard>>,
) {
    let exits = why.exits.iter().map(|(way, verdict)| {
        let colour = if *verdict == Verdict::Allowed { TEXT } else { DIM };
        (format!("{} {}: {verdict}", way.target, way.conditions()), colour)
    });
    pane.footer(4, last.map(|change| (change.to_string(), GOLD)).into_iter().chain(exits));
    let mut boxes = Vec::new();
    place(machine, None, pane.rect.shrink2(vec2(0.0, 4.0)), &mut boxes);
    for &(state, rect) in &boxes {
        let is_parent = machine.states().iter().any(|child| child.parent == Some(state));
        let (colour, fill) = match (why.active.contains(&state), is_parent) {
            (false, _) => (DIM, 0.0),
            (true, true) => (BLUE, 0.1),
            (true, false) => (BLUE, 0.5),
        };
        pane.frame(rect, colour, fill);
        let label = if is_parent { rect.center_top() + vec2(0.0, 13.0) } else { rect.center() };
        pane.text(label, Align2::CENTER_CENTER, state.name(), TEXT);
    }
    let rect =
        |state| boxes.iter().find(|entry| entry.0 == state).map_or(Rect::ZERO, |entry| entry.1);
    let ways = machine.states().iter().flat_map(|s| s.transitions.iter().map(|way| (s.name, way)));
    let taken =
        ways.clone().filter(|(_, way)| last.is_some_and(|change| change.transition == **way));
    for ((from, way), colour) in ways.map(|way| (way, DIM)).chain(taken.map(|way| (way, GOLD))) {
        if let Target::To(to) | Target::Push(to) = way.target {
            pane.arrow(rect(from), rect(to), (2.0, colour));
        }
    }
}

pub fn fuzzy(mut pane: Pane, machine: &Fuzzy, why: &fuzzy::Explanation<Mood>) {
    let summary = format!("Mostly {}. Thicker arrows carry more degree.", why.strongest.name());
    pane.footer(1, [(summary, TEXT)]);
    let size = (pane.rect.size() * vec2(0.3, 0.24)).min(vec2(140.0, 64.0));
    let rect = |state: Mood| {
        let at = why.states.iter().position(|standing| standing.state == state).unwrap_or(0);
        let outward = Vec2::angled(TAU * (0.625 + at as f32 / why.states.len() as f32));
        let reach = (pane.rect.size() - size) * 0.46 * outward / outward.abs().max_elem();
        Rect::from_center_size(pane.rect.center() + reach, size)
    };
    for state in machine.states() {
        for way in &state.transitions {
            let flow = why.flows.iter().find(|flow| (flow.from, flow.to) == (state.name, way.to));
            let amount = flow.map_or(0.0, |flow| (flow.amount / FLOW_SECONDS).sqrt().min(1.0));
            let colour = DIM.lerp_to_gamma(GOLD, (3.0 * amount).min(1.0));
            pane.arrow(rect(state.name), rect(way.to), (1.0 + 6.0 * amount, colour));
        }
    }
    for standing in &why.states {
        let (rect, colour) = (rect(standing.state), if standing.active { BLUE } else { DIM });
        pane.frame(rect, colour, 0.0);
        let level = rect.with_min_y(rect.bottom() - rect.height() * standing.degree);
        pane.painter.rect_filled(level, 5, colour.gamma_multiply(0.5));
        let label = format!("{} {:.2}", standing.state.name(), standing.degree);
        pane.text(rect.center(), Align2::CENTER_CENTER, label, TEXT);
    }
}

pub fn utility(mut pane: Pane, why: &utility::Explanation<Act, Input, Guard, Option<usize>>) {
    pane.footer(1, [("A rival must beat the choice by the margin to replace it.".into(), DIM)]);
    let mut options: Vec<_> = why.options.iter().collect();
    options.sort_by_key(|option| (option.action.index(), option.target));
    let full = options.iter().map(|option| option.score).fold(1.0, f32::max);
    let height = (pane.rect.height() / options.len() as f32).clamp(LINE, 44.0);
    for (row, option) in options.into_iter().enumerate() {
        let left = pane.rect.min + vec2(0.0, height * row as f32 + 8.0);
        let carrot = option.target.map_or(String::new(), |carrot| format!(" {carrot}"));
        let colour = if option.running { GREEN } else { TEXT };
        pane.text(left, Align2::LEFT_CENTER, format!("{}{carrot}", option.action.name()), colour);
        let start = left + vec2(50.0, 0.0);
        if let Some((guard, holds)) = option.veto {
            pane.text(
                start,
                Align2::LEFT_CENTER,
                format!("vetoed: {} is {holds}", guard.name()),
                RED,
            );
            continue;
        }
        let length = (pane.rect.width() - 90.0).max(0.0) * option.score.max(0.0) / full;
        let bar = Rect::from_min_size(start - vec2(0.0, 6.0), vec2(length, 12.0));
        pane.painter.rect_filled(bar, 3, if option.running { GREEN } else { DIM });
        let score = format!("{:.2}", option.score);
        pane.text(bar.right_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, score, colour);
        let terms = option.terms.iter().map(|term| (term.input.name(), term.adds));
        let parts = terms.chain([("base", option.base), ("outcomes", option.expected)]);
        let parts =
            parts.filter(|part| part.1 != 0.0).map(|(name, adds)| format!("{name} {adds:+.2}  "));
        if height >= 2.0 * LINE {
            pane.text(start + vec2(0.0, 15.0), Align2::LEFT_CENTER, String::from_iter(parts), DIM);
        }
    }
}

pub fn tree<A: Leaf, G: Leaf, B: Blackboard>(pane: Pane, why: &tree::Explanation<A, G, B>) {
    let height = (pane.rect.height() / why.lines.len() as f32).clamp(LINE - 3.0, 26.0);
    let dot = |row: usize| {
        pane.rect.min + vec2(6.0 + 26.0 * why.lines[row].depth as f32, height * (row as f32 + 0.5))
    };
    let colour = |status| match status {
        Some(Status::Running) => BLUE,
        Some(Status::Success) => GREEN,
        Some(Status::Failure) => RED,
        None => DIM,
    };
    // From the last line up, so that each dot covers the ends of its children's branches.
    for (row, line) in why.lines.iter().enumerate().rev() {
        let (here, colour) = (dot(row), colour(line.status));
        if let Some(parent) = why.lines[..row].iter().rposition(|above| above.depth < line.depth) {
            let points = vec![dot(parent), pos2(dot(parent).x, here.y), here];
            pane.painter.line(points, (1.5, colours::GROUND.lerp_to_gamma(colour, 0.7)));
        }
        pane.painter.circle_filled(here, 5.0, colour);
        let status = line.status.map_or(String::new(), |status| format!(": {status}"));
        let count = line.count.map_or(String::new(), |count| format!(" ({count:.1})"));
        let label = format!("{}{status}{count}", line.kind);
        pane.text(here + vec2(11.0, 0.0), Align2::LEFT_CENTER, label, colour);
    }
}
