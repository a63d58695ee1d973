//! Marks that point somewhere and fade.

use crate::error::{finite, not_negative, positive};
use crate::index::span;
use crate::vector::{direction, floor, step_seconds, unit};
use crate::{Error, Point, Vector};

/// Marks are filed in a grid with this many patches a side, which wraps round.
const SIDE: usize = 64;

/// One sign on the ground. `K` is the caller's own type for what it means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mark<K> {
    /// What it means.
    pub kind: K,
    /// Where it lies.
    pub position: Point,
    /// The unit vector along which it points, or zero.
    pub direction: Vector,
    /// The seconds since it was laid.
    pub age: f32,
    /// The age at which it is gone.
    pub lifetime: f32,
}

impl<K> Mark<K> {
    /// From 1 when it is laid to 0 when it expires.
    pub fn strength(&self) -> f32 {
        1.0 - self.age / self.lifetime
    }

    /// The direction in which to go from `position` so as to join the mark's line `ahead` units
    /// further on. Following this, and not the bare direction, keeps an agent on a trail.
    pub fn guide(&self, position: impl Into<[f32; 2]>, ahead: f32) -> Vector {
        let to_mark = self.position - Point::from(position.into());
        unit(self.direction * (ahead - to_mark.dot(&self.direction)) + to_mark)
    }
}

/// The scale of a set of [`Marks`], in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MarksSettings {
    /// A mark laid nearer than this to one of its kind renews that one, so a busy trail holds no
    /// more marks than a quiet one. Start with an agent's width; 0 keeps every mark.
    pub spacing: f32,
    /// The usual radius of a query. It affects only speed.
    pub range: f32,
}

impl Default for MarksSettings {
    fn default() -> Self {
        Self { spacing: 1.0, range: 4.0 }
    }
}

/// All the marks in a world of any size.
///
/// ```
/// use ai_steering::pheromone::{Marks, MarksSettings};
///
/// let mut marks = Marks::new(MarksSettings::default())?;
/// marks.lay("food", [2.0, 0.0], [0.0, 5.0], 10.0)?;
/// assert_eq!(marks.sense([0.0, 0.0], 3.0, |mark| mark.kind == "food").y, 1.0);
/// marks.step(10.0);
/// assert_eq!(marks.iter().count(), 0);
/// # Ok::<(), ai_steering::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Marks<K> {
    settings: MarksSettings,
    /// Each patch's marks, oldest first.
    patches: Vec<Vec<Mark<K>>>,
}

impl<K: PartialEq> Marks<K> {
    /// A world with no marks.
    pub fn new(settings: MarksSettings) -> Result<Self, Error> {
        not_negative("spacing", settings.spacing)?;
        positive("range", settings.range)?;
        Ok(Self { settings, patches: std::iter::repeat_with(Vec::new).take(SIDE * SIDE).collect() })
    }

    /// Lays a mark that lasts `lifetime` seconds, which may be infinite.
    pub fn lay(
        &mut self,
        kind: K,
        position: impl Into<[f32; 2]>,
        direction: impl Into<[f32; 2]>,
        lifetime: f32,
    ) -> Result<(), Error> {
        let (position, direction) = (Point::from(position.into()), direction.into());
        finite("direction", &direction)?;
        let lifetime = if lifetime == f32::INFINITY { f32::MAX } else { lifetime };
        let mut mark =
            Mark { kind, position, direction: unit(direction.into()), age: 0.0, lifetime };
        let (mut home, mut gap) =
            (self.home(&mark)?, self.settings.spacing * self.settings.spacing);
        let mut renewed = None;
        for patch in self.patches_near(position, self.settings.spacing) {
            for (index, old) in self.patches[patch].iter().enumerate() {
                let distance = (old.position - position).norm_squared();
                if distance < gap && old.kind == mark.kind {
                    (home, gap, renewed) = (patch, distance, Some(index));
                }
            }
        }
        // The old mark's place is kept. If it moved, a walker would drag one mark and leave no trail.
        if let Some(index) = renewed {
            mark.position = self.patches[home].remove(index).position;
        }
        self.patches[home].push(mark);
        Ok(())
    }

    /// Ages every mark by `dt` seconds, and removes those that have expired.
    pub fn step(&mut self, dt: f32) {
        let dt = step_seconds(dt);
        for patch in self.patches.iter_mut().filter(|patch| !patch.is_empty()) {
            patch.retain_mut(|mark| {
                mark.age += dt;
                mark.age < mark.lifetime
            });
        }
    }

    /// Every mark, in an order that repeats.
    pub fn iter(&self) -> impl Iterator<Item = &Mark<K>> {
        self.patches.iter().flatten()
    }

    /// The marks at most `radius` from `centre`.
    #[inline]
    pub fn within(
        &self,
        centre: impl Into<[f32; 2]>,
        radius: f32,
    ) -> impl Iterator<Item = &Mark<K>> {
        let centre = Point::from(centre.into());
        let marks =
            self.patches_near(centre, radius).flat_map(|patch| self.patches[patch].iter().rev());
        marks.filter(move |mark| (mark.position - centre).norm_squared() <= radius * radius)
    }

    /// The sum of the directions of the accepted marks within `radius`, each times its strength.
    pub fn sense(
        &self,
        centre: impl Into<[f32; 2]>,
        radius: f32,
        mut accept: impl FnMut(&Mark<K>) -> bool,
    ) -> Vector {
        let accepted = self.within(centre, radius).filter(|mark| accept(mark));
        accepted.fold(Vector::zeros(), |sum, mark| sum + mark.direction * mark.strength())
    }

    /// The youngest accepted mark within `radius`. `accept` is asked only about a mark that would
    /// be the best so far, so it may be as dear as a test of line of sight.
    pub fn freshest(
        &self,
        centre: impl Into<[f32; 2]>,
        radius: f32,
        mut accept: impl FnMut(&Mark<K>) -> bool,
    ) -> Option<&Mark<K>> {
        self.within(centre, radius).fold(None, |best: Option<&Mark<K>>, mark| {
            if best.is_none_or(|best| mark.age < best.age) && accept(mark) {
                Some(mark)
            } else {
                best
            }
        })
    }

    /// The unit vector that follows the trail of accepted marks within `radius`, if there is one.
    ///
    /// Marks vote by their [`guide`](Mark::guide), so one stray mark does not lead off the trail.
    /// A vote halves with each `half_life` seconds of age, so where trails cross the newer wins.
    /// With 0, only the newest vote.
    pub fn follow(
        &self,
        centre: impl Into<[f32; 2]>,
        radius: f32,
        half_life: f32,
        mut accept: impl FnMut(&Mark<K>) -> bool,
    ) -> Option<Vector> {
        let centre = centre.into();
        let youngest = self.freshest(centre, radius, &mut accept)?.age;
        let halvings = |mark: &Mark<K>| {
            if mark.age == youngest { 0.0 } else { (mark.age - youngest) / half_life }
        };
        let voters = self
            .within(centre, radius)
            .filter(|mark| (0.0..6.0).contains(&halvings(mark)) && accept(mark));
        let votes =
            voters.map(|mark| mark.guide(centre, 1.5 * radius) * libm::exp2f(-halvings(mark)));
        direction(votes.fold(Vector::zeros(), |sum, vote| sum + vote))
    }

    /// The patch where a mark belongs, if the mark is sound.
    fn home(&self, mark: &Mark<K>) -> Result<usize, Error> {
        finite("position", mark.position.coords.as_slice())?;
        finite("direction", mark.direction.as_slice())?;
        positive("lifetime", mark.lifetime)?;
        not_negative("age", mark.age)?;
        let along = |x: f32| floor(x * (1.0 / self.settings.range)) as usize % SIDE;
        Ok(along(mark.position.y) * SIDE + along(mark.position.x))
    }

    #[inline]
    fn patches_near(&self, centre: Point, radius: f32) -> impl Iterator<Item = usize> + use<K> {
        let [(left, columns), (top, rows)] =
            [centre.x, centre.y].map(|x| span(x, radius, 1.0 / self.settings.range, SIDE));
        (top..top + rows)
            .flat_map(move |y| (left..left + columns).map(move |x| y % SIDE * SIDE + x % SIDE))
    }
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Mark, Marks, MarksSettings};

    /// The variant's name is the format's version.
    #[derive(Serialize, Deserialize)]
    enum Saved<M> {
        V1 { settings: MarksSettings, marks: Vec<M> },
    }

    impl<K: PartialEq + Serialize> Serialize for Marks<K> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Saved::V1 { settings: self.settings, marks: self.iter().collect() }
                .serialize(serializer)
        }
    }

    impl<'de, K: PartialEq + Deserialize<'de>> Deserialize<'de> for Marks<K> {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let Saved::<Mark<K>>::V1 { settings, marks } = Saved::deserialize(deserializer)?;
            let mut loaded = Self::new(settings).map_err(S::Error::custom)?;
            for mark in marks {
                let home = loaded.home(&mark).map_err(S::Error::custom)?;
                loaded.patches[home].push(mark);
            }
            Ok(loaded)
        }
    }
}
