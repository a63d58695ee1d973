//! The steering forces on one boid, in scalar code. The SIMD kernel computes the same for eight
//! boids at a time.

use std::f32::consts::TAU;
use std::fmt;

use super::settings::SEES_ALL_AROUND;
use super::{BoidN, FlockN, WillN};
use crate::vector::{at_angle, hash_to_unit, length, limit, perpendicular, unit};
use crate::{Id, Point, Vector};

/// Two boids closer than this fraction of the perception radius are coincident: the direction
/// between them is undefined.
pub(super) const COINCIDENT: f32 = 1e-5;

/// The steering forces on one boid, each already weighted by its [`Species`](super::Species).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExplanationN<const D: usize> {
    /// The number of flockmates: perceived boids of the same species.
    #[doc(alias = "flockmates", alias = "neighbours")]
    pub kin: usize,
    /// Away from each boid within the separation distance, by space ÷ distance − distance ÷ space.
    pub separation: Vector<D>,
    /// The flockmates' mean velocity minus the boid's own, divided by its maximum speed.
    pub alignment: Vector<D>,
    /// The offset to the flockmates' centroid, divided by the perception radius.
    pub cohesion: Vector<D>,
    /// Along the heading, by the shortfall in speed as a fraction of the maximum speed.
    pub cruise: Vector<D>,
    /// Toward prey and away from predators, each by 0.1 × sight ÷ distance + 0.5 × distance ÷
    /// sight.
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
    /// Each force, with its name.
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

    /// The sum of the forces, truncated to length 1. The boid's acceleration is this × agility ×
    /// maximum speed.
    pub fn total(&self) -> Vector<D> {
        limit(self.named().iter().map(|(_, force)| force).sum(), 1.0)
    }
}

impl<const D: usize> fmt::Display for ExplanationN<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} flockmates", self.kin)?;
        for (name, force) in self.named() {
            if length(force) > 0.0 {
                write!(f, ", {name} {:.2}", length(force))?;
            }
        }
        Ok(())
    }
}

/// The weight of the offset to a predator or prey. The first term dominates nearby, and the second
/// keeps a distant one from being ignored.
fn attitude_weight(sight: f32, distance_squared: f32) -> f32 {
    0.1 * sight / distance_squared + 0.5 / sight
}

impl<const D: usize> FlockN<D> {
    /// The steering forces on a boid in the next step, or `None` if it was removed. This takes time
    /// linear in the size of the flock.
    ///
    /// ```
    /// use ai_steering::flock::{Boid, Flock};
    ///
    /// let mut flock = Flock::default();
    /// let boid = flock.add(Boid::new([0.0, 0.0], [5.0, 0.0], 10.0, 5.0))?;
    /// flock.add(Boid::new([0.0, 8.0], [5.0, 0.0], 10.0, 5.0))?;
    /// assert_eq!(flock.explain(boid).unwrap().to_string(), "1 flockmates, cohesion 0.64");
    /// # Ok::<(), ai_steering::Error>(())
    /// ```
    pub fn explain(&self, id: Id) -> Option<ExplanationN<D>> {
        self.explain_with(id, WillN::default())
    }

    /// Like [`explain`](Self::explain), with [per-boid overrides](WillN). The will's extra force is
    /// included in `survival`.
    pub fn explain_with(&self, id: Id, will: WillN<D>) -> Option<ExplanationN<D>> {
        let boid = self.get(id)?;
        let will = will.clamped();
        let species = &self.settings.species[boid.species];
        let heading = unit(boid.velocity);
        let view_threshold = if heading == Vector::<D>::zeros() {
            SEES_ALL_AROUND
        } else {
            species.view_threshold()
        };
        let mut forces = ExplanationN::default();
        let mut coincident = 0;
        for (_, other) in self.iter() {
            let offset = other.position - boid.position;
            let distance_squared = offset.dot(&offset);
            let ahead = offset.dot(&heading);
            if length(offset) <= COINCIDENT * boid.sight {
                coincident += 1;
                continue;
            }
            if distance_squared < boid.space * boid.space {
                forces.separation -= offset * (boid.space / distance_squared - 1.0 / boid.space);
            }
            if distance_squared < boid.sight * boid.sight
                && ahead * ahead.abs() >= view_threshold * distance_squared
            {
                forces.rivals += offset
                    * species.attitude(other.species)
                    * attitude_weight(boid.sight, distance_squared);
                if other.species == boid.species {
                    forces.kin += 1;
                    forces.alignment += (other.velocity - boid.velocity) / boid.max_speed;
                    forces.cohesion += offset / boid.sight;
                }
            }
        }
        if coincident > 1 {
            forces.separation += self.random_separation(id);
        }
        forces.separation *= species.separation;
        forces.alignment *=
            will.company * species.alignment / (forces.kin.max(1) as f32 + will.quorum);
        forces.cohesion *= will.company * species.cohesion / forces.kin.max(1) as f32;
        forces.rivals *= will.rivalry;
        forces.cruise = (heading * will.pace - boid.velocity / boid.max_speed) * species.cruise;
        let inside = |[low, high]: [[f32; D]; 2]| boid.position.sup(&low.into()).inf(&high.into());
        let to_bounds = self.settings.bounds.map_or(boid.position, inside) - boid.position;
        forces.avoidance = (limit(to_bounds / boid.sight, 1.0) + self.obstacle_avoidance(&boid))
            * species.avoidance;
        let [food, threats] = [&self.food, &self.threats].map(|all| all.points.iter().copied());
        forces.survival = self.survival(&boid, food, threats) + will.urge;
        Some(forces)
    }

    /// A strong push in a random direction, for a boid that coincides with another.
    pub(super) fn random_separation(&self, id: Id) -> Vector<D> {
        let key = self.random_key(id);
        // A uniform height gives a uniform direction on the sphere.
        let height = if D == 3 { 2.0 * hash_to_unit(!key) - 1.0 } else { 0.0 };
        let horizontal = at_angle(TAU * hash_to_unit(key)) * (1.0 - height * height).sqrt();
        Vector::from(self.above(horizontal, [height; D])) * 10.0
    }

    /// Steers away from the nearest obstacle within half the perception radius, and along its
    /// surface if the boid is approaching it.
    pub(super) fn obstacle_avoidance(&self, boid: &BoidN<D>) -> Vector<D> {
        let range = 0.5 * boid.sight;
        let Some((gap, normal)) = self.obstacles.nearest(self.on_ground(boid.position), range)
        else {
            return Vector::zeros();
        };
        let heading = Vector::from(self.on_ground(unit(boid.velocity)));
        let along = perpendicular(normal);
        let along = if along.dot(&heading) < 0.0 { -along } else { along };
        let nearness = 1.0 - gap.max(0.0) / range;
        let closing = (-heading.dot(&normal)).max(0.0);
        let push = (normal * nearness + (normal + along) * closing) * nearness;
        self.above(push, [0.0; D]).into()
    }

    /// Seeks the nearest food and flees the threats. The field of view does not apply to either.
    pub(super) fn survival(
        &self,
        boid: &BoidN<D>,
        food: impl Iterator<Item = Point<D>>,
        threats: impl Iterator<Item = Point<D>>,
    ) -> Vector<D> {
        let species = &self.settings.species[boid.species];
        let in_sight =
            |at: Point<D>| Some(at - boid.position).filter(|&to| length(to) < boid.sight);
        let nearest = food.filter_map(in_sight).min_by(|a, b| length(*a).total_cmp(&length(*b)));
        let repulsions =
            threats.filter_map(in_sight).map(|to| unit(to) * (1.0 - length(to) / boid.sight));
        nearest.map_or_else(Vector::zeros, unit) * species.hunger
            - repulsions.sum::<Vector<D>>() * species.fear
    }
}
