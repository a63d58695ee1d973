//! The free position nearest to a goal that lies inside or beside an obstacle.

use crate::obstacles::Piece;
use crate::vector::{length, perpendicular, unit};
use crate::{Obstacles, Point};

/// A disc fits where it overlaps no surface by more than this share of its radius.
const TOLERANCE: f32 = 0.02;
/// The pushes that a disc gets to leave a corner. Each at least halves the overlap in a corner of
/// 60° or more.
const PUSHES: usize = 12;
/// The search radius starts at two radii and doubles at most this often, which covers any world
/// in which the agent can move.
const DOUBLINGS: usize = 20;
/// Of positions that are about equally near to the goal, the agent takes the one nearest to it: its
/// own distance counts this much.
const TIE_BREAK: f32 = 0.01;

/// The position nearest to `goal` where a disc fits, or `goal` if there is none. The agent is at
/// `from`.
pub(super) fn nearest_free(obstacles: &Obstacles, goal: Point, radius: f32, from: Point) -> Point {
    if obstacles.is_empty() {
        return goal;
    }
    if !obstacles.contains(goal)
        && let Some(position) = push_clear(obstacles, goal, radius)
    {
        return position;
    }
    let mut best: Option<(f32, Point)> = None;
    let mut range = 2.0 * radius;
    for _ in 0..DOUBLINGS {
        obstacles.near(goal, goal, range, |piece| {
            for candidate in beside(piece, goal, radius, from) {
                let cost = |at: Point| length(at - goal) + TIE_BREAK * length(at - from);
                let improves = |at: &Point| best.is_none_or(|best| cost(*at) < best.0);
                if improves(&candidate)
                    && let Some(free) = push_clear(obstacles, candidate, radius).filter(improves)
                {
                    best = Some((cost(free), free));
                }
            }
        });
        if best.is_some_and(|best| length(best.1 - goal) + radius <= range) {
            break;
        }
        range *= 2.0;
    }
    best.map_or(goal, |best| best.1)
}

/// Positions that touch a piece: opposite `goal` on either side, and beyond either end.
fn beside(piece: &Piece, goal: Point, radius: f32, from: Point) -> [Point; 4] {
    let reach = piece.radius + radius;
    let (gap, normal) = piece.gap(goal);
    let foot = goal - normal * (gap + piece.radius);
    // A circle has no ends, so it offers the side that faces the agent.
    let axis = unit(if piece.a == piece.b { from - piece.a } else { piece.b - piece.a });
    let across = if piece.a == piece.b { normal } else { perpendicular(axis) };
    [foot + across * reach, foot - across * reach, piece.a - axis * reach, piece.b + axis * reach]
}

/// Pushes a disc off the surfaces that it overlaps. `None` if it is deep inside an obstacle, or in a
/// gap that is too narrow.
fn push_clear(obstacles: &Obstacles, mut centre: Point, radius: f32) -> Option<Point> {
    for _ in 0..PUSHES {
        let nearest = obstacles.nearest(centre, (1.0 - TOLERANCE) * radius);
        match (nearest, obstacles.contains(centre)) {
            (Some((gap, normal)), false) => centre += normal * (radius - gap),
            (Some((gap, normal)), true) => centre -= normal * (radius + gap),
            (None, is_inside) => return (!is_inside).then_some(centre),
        }
    }
    None
}
