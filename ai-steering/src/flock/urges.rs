//! The rules for one boid, written plainly. The kernel does the same for eight at once.

use std::f32::consts::TAU;
use std::fmt;

use super::{BoidN, FlockN, WillN};
use crate::vector::{at_angle, length, limit, perpendicular, scatter, unit};
use crate::{Id, Point, Vector};

/// Two boids nearer than this share of the sight are on one point, and have no direction to part.
pub(super) const SAME_POINT: f32 = 1e-5;

/// Why a boid turns: each rule's pull, weighted by its [`Species`](super::Species).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExplanationN<const D: usize> {
    /// How many of its own species it sees.
    pub kin: usize,
    /// Away from each boid in its personal space, by space ÷ distance − distance ÷ space.
    pub separation: Vector<D>,
    /// The mean velocity of its kin less its own, in top speeds.
    pub alignment: Vector<D>,
    /// The way to the middle of its kin, in sight ranges.
    pub cohesion: Vector<D>,
    /// Along its heading, by the share of top speed that it lacks.
    pub cruise: Vector<D>,
    /// Toward prey and away from predators, by a tenth of sight ÷ distance and a little more.
    pub rivals: Vector<D>,
    /// Away from obstacles, and back into the bounds.
    pub avoidance: Vector<D>,
    /// Toward food and away from threats.
    pub survival: Vector<D>,
}

impl<const D: usize> Default for ExplanationN<D> {
    fn default() -> Self {
        let zero = Vector::zeros();
        Self {
            kin: 0,
            separation: zero,
            alignment: zero,
            cohesion: zero,
            cruise: zero,
            rivals: zero,
            avoidance: zero,
            survival: zero,
        }
    }
}

impl<const D: usize> ExplanationN<D> {
    /// Each pull, with its name.
    pub fn named(&self) -> [(&'static str, Vector<D>); 7] {
        [
            ("separation", self.separation),
            ("alignment", self.alignment),
            ("cohesion", self.cohesion),
            ("cruise", self.cruise),
            ("rivals", self.rivals),
            ("avoidance", self.avoidance),
            ("survival", self.survival),
        ]
    }

    /// The sum, cut to length 1. Times agility and top speed, it is the boid's acceleration.
    pub fn total(&self) -> Vector<D> {
        limit(self.named().iter().map(|urge| urge.1).sum(), 1.0)
    }
}

impl<const D: usize> fmt::Display for ExplanationN<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sees {} kin", self.kin)?;
        let mut felt = self.named().into_iter().filter(|urge| length(urge.1) > 0.0);
        felt.try_for_each(|(name, urge)| write!(f, ", {name} {:.2}", length(urge)))
    }
}

/// How much of the offset to a rival is felt, given the square of its distance.
fn rival_weight(sight: f32, square: f32) -> f32 {
    0.1 * sight / square + 0.5 / sight
}

impl<const D: usize> FlockN<D> {
    /// What a boid would do in the next step, and why. It looks at every other boid.
    pub fn explain(&self, id: Id) -> Option<ExplanationN<D>> {
        self.explain_with(id, WillN::default())
    }

    /// What a boid would do with this [will](WillN), whose own urge counts under `survival`.
    pub fn explain_with(&self, id: Id, will: WillN<D>) -> Option<ExplanationN<D>> {
        let (me, will) = (self.get(id)?, will.in_range());
        let (kind, heading) = (&self.settings.species[me.species], unit(me.velocity));
        let edge = if heading == Vector::<D>::zeros() { -2.0 } else { kind.edge_of_view() };
        let (mut urges, mut on_one_point) = (ExplanationN::default(), 0);
        for (_, other) in self.iter() {
            let offset = other.position - me.position;
            let (square, ahead) = (offset.dot(&offset), offset.dot(&heading));
            if length(offset) <= SAME_POINT * me.sight {
                on_one_point += 1;
                continue;
            }
            if square < me.space * me.space {
                urges.separation -= offset * (me.space / square - 1.0 / me.space);
            }
            if square < me.sight * me.sight && ahead * ahead.abs() >= edge * square {
                urges.rivals +=
                    offset * kind.attitude(other.species) * rival_weight(me.sight, square);
                if other.species == me.species {
                    urges.kin += 1;
                    urges.alignment += (other.velocity - me.velocity) / me.max_speed;
                    urges.cohesion += offset / me.sight;
                }
            }
        }
        if on_one_point > 1 {
            urges.separation += self.parting(id);
        }
        urges.separation *= kind.separation;
        urges.alignment *= will.company * kind.alignment / (urges.kin.max(1) as f32 + will.quorum);
        urges.cohesion *= will.company * kind.cohesion / urges.kin.max(1) as f32;
        urges.rivals *= will.rivalry;
        urges.cruise = (heading * will.pace - me.velocity / me.max_speed) * kind.cruise;
        let inside = |[low, high]: [[f32; D]; 2]| me.position.sup(&low.into()).inf(&high.into());
        let back = self.settings.bounds.map_or(me.position, inside) - me.position;
        urges.avoidance = (limit(back / me.sight, 1.0) + self.swerve(&me)) * kind.avoidance;
        let [food, threats] = [&self.food, &self.threats].map(|all| all.points.iter().copied());
        urges.survival = self.survival(&me, food, threats) + will.urge;
        Some(urges)
    }

    /// The push on a boid that shares its point with another.
    pub(super) fn parting(&self, id: Id) -> Vector<D> {
        let key = self.random_key(id);
        // A uniform height gives a uniform direction on the sphere.
        let height = if D == 3 { 2.0 * scatter(!key) - 1.0 } else { 0.0 };
        let level = at_angle(TAU * scatter(key)) * (1.0 - height * height).sqrt();
        Vector::from(self.above(level, [height; D])) * 10.0
    }

    /// Away from the nearest obstacle within half the sight, and along it if it is being neared.
    pub(super) fn swerve(&self, me: &BoidN<D>) -> Vector<D> {
        let range = 0.5 * me.sight;
        let Some((gap, out)) = self.obstacles.nearest(self.on_ground(me.position), range) else {
            return Vector::zeros();
        };
        let heading = Vector::from(self.on_ground(unit(me.velocity)));
        let along = perpendicular(out);
        let along = if along.dot(&heading) < 0.0 { -along } else { along };
        let (nearness, closing) = (1.0 - gap.max(0.0) / range, (-heading.dot(&out)).max(0.0));
        let push = (out * nearness + (out + along) * closing) * nearness;
        self.above(push, [0.0; D]).into()
    }

    /// Food and threats are sensed all round.
    pub(super) fn survival(
        &self,
        me: &BoidN<D>,
        food: impl Iterator<Item = Point<D>>,
        threats: impl Iterator<Item = Point<D>>,
    ) -> Vector<D> {
        let kind = &self.settings.species[me.species];
        let in_sight = |at: Point<D>| Some(at - me.position).filter(|&to| length(to) < me.sight);
        let nearest = food.filter_map(in_sight).min_by(|a, b| length(*a).total_cmp(&length(*b)));
        let dread = threats.filter_map(in_sight).map(|to| unit(to) * (1.0 - length(to) / me.sight));
        nearest.map_or_else(Vector::zeros, unit) * kind.hunger
            - dread.sum::<Vector<D>>() * kind.fear
    }
}
