//! Choosing places to go to, with the walls in mind.

use ai_steering::vector::{length, perpendicular};
use ai_steering::{Point, Vector};

use super::rules::ANT_RADIUS;
use super::world::World;

impl World {
    /// How far an ant can go straight toward `to`.
    pub(super) fn run(&self, from: Point, to: Point) -> Point {
        let Some(hit) = self.bodies.walls().cast(from, to) else { return to };
        let share = hit.fraction - ANT_RADIUS / length(to - from);
        from + (to - from) * share.max(0.0)
    }

    /// A place away from `threat`: straight away if the ground allows, or else along the wall.
    pub fn escape(&self, from: Point, threat: Point) -> Point {
        const RUN: f32 = 120.0;
        let away = from - threat;
        let away = if away == Vector::<2>::zeros() {
            Vector::<2>::x() * RUN
        } else {
            away * (RUN / length(away))
        };
        let straight = self.run(from, from + away);
        if straight == from + away {
            return straight;
        }
        let aside = perpendicular(away);
        let ways = [(away + aside) * 0.7, (away - aside) * 0.7, aside, -aside];
        let ends = ways.into_iter().map(|way| self.run(from, from + way));
        let gap = |end: Point| (end - threat).norm_squared();
        ends.fold(straight, |best, end| if gap(end) > gap(best) { end } else { best })
    }

    /// The nearest point that is on the map.
    pub(super) fn clamped(&self, point: Point) -> Point {
        let size = self.terrain.map().size.0;
        [0, 1].map(|axis| point[axis].max(0.0).min(size[axis])).into()
    }
}
