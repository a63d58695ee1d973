//! Marks that point somewhere and fade.

use crate::error::{finite, not_negative, positive};
use crate::lattice::{Lattice, Run};
use crate::vector::{direction, step_seconds, unit};
use crate::{Error, Point, Vector};

/// The fewest buckets. A small world never has to be rehashed.
const MIN_BUCKETS: usize = 1 << 12;
/// The buckets are halved when there are this many for each mark. They are doubled when there is
/// less than one, so a steady number of marks never causes both.
const MAX_BUCKETS_PER_MARK: usize = 8;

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
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::unlimited::deserialize"))]
    pub lifetime: f32,
}

impl<K> Mark<K> {
    fn validate(&self) -> Result<(), Error> {
        finite("position", self.position.coords.as_slice())?;
        finite("direction", self.direction.as_slice())?;
        positive("lifetime", self.lifetime)?;
        not_negative("age", self.age)
    }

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

/// All the marks in a world of any size. They are kept in a spatial hash that grows with their
/// number, so a query looks only at the marks near it.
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
    lattice: Lattice<2>,
    /// Each is sorted by cell and then oldest first, so its order survives a save.
    buckets: Vec<Vec<Mark<K>>>,
    count: usize,
}

impl<K: PartialEq> Marks<K> {
    /// A world with no marks.
    pub fn new(settings: MarksSettings) -> Result<Self, Error> {
        not_negative("spacing", settings.spacing)?;
        positive("range", settings.range)?;
        let lattice = Lattice::new(settings.range, MIN_BUCKETS);
        let buckets = std::iter::repeat_with(Vec::new).take(MIN_BUCKETS).collect();
        Ok(Self { settings, lattice, buckets, count: 0 })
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
        mark.validate()?;
        let mut gap = self.settings.spacing * self.settings.spacing;
        let mut renewed = None;
        for bucket in self.lattice.near(position, self.settings.spacing).flat_map(|run| run.buckets)
        {
            for (index, old) in self.buckets[bucket].iter().enumerate() {
                let distance = (old.position - position).norm_squared();
                if distance < gap && old.kind == mark.kind {
                    gap = distance;
                    renewed = Some((bucket, index));
                }
            }
        }
        // The old mark's place is kept. If it moved, a walker would drag one mark and leave no trail.
        if let Some((bucket, index)) = renewed {
            mark.position = self.buckets[bucket].remove(index).position;
            self.count -= 1;
        }
        self.insert(mark);
        Ok(())
    }

    /// Ages every mark by `dt` seconds, and removes those that have expired.
    pub fn step(&mut self, dt: f32) {
        let dt = step_seconds(dt);
        self.count = 0;
        for bucket in self.buckets.iter_mut().filter(|bucket| !bucket.is_empty()) {
            bucket.retain_mut(|mark| {
                mark.age += dt;
                mark.age < mark.lifetime
            });
            self.count += bucket.len();
        }
        if self.buckets.len() > most_buckets(self.count) {
            self.rehash((2 * self.count).next_power_of_two().max(MIN_BUCKETS));
        }
    }

    /// Every mark, in an order that repeats.
    pub fn iter(&self) -> impl Iterator<Item = &Mark<K>> {
        self.buckets.iter().flatten()
    }

    /// The marks at most `radius` from `centre`.
    #[inline]
    pub fn within(
        &self,
        centre: impl Into<[f32; 2]>,
        radius: f32,
    ) -> impl Iterator<Item = &Mark<K>> {
        let centre = Point::from(centre.into());
        self.lattice.near(centre, radius).flat_map(move |Run { buckets, row }| {
            let marks = self.buckets[buckets].iter().flat_map(|bucket| bucket.iter().rev());
            marks.filter(move |mark| row.has_within(&mark.position, &centre, radius))
        })
    }

    /// The sum of the directions of the accepted marks within `radius`, each times its strength.
    #[inline]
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
    /// be the best so far, so it may be as expensive as a test of line of sight.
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

    fn insert(&mut self, mark: Mark<K>) {
        if self.count == self.buckets.len() {
            self.rehash(2 * self.count);
        }
        self.file(mark);
        self.count += 1;
    }

    fn file(&mut self, mark: Mark<K>) {
        let cell = self.lattice.cell(&mark.position);
        let bucket = &mut self.buckets[self.lattice.bucket(&mark.position)];
        let place = bucket.partition_point(|old| self.lattice.cell(&old.position) <= cell);
        bucket.insert(place, mark);
    }

    fn rehash(&mut self, buckets: usize) {
        self.lattice = Lattice::new(self.settings.range, buckets);
        let empty = std::iter::repeat_with(Vec::new).take(buckets).collect();
        for mark in std::mem::replace(&mut self.buckets, empty).into_iter().flatten() {
            self.file(mark);
        }
    }
}

fn most_buckets(marks: usize) -> usize {
    marks.saturating_mul(MAX_BUCKETS_PER_MARK).max(MIN_BUCKETS)
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Error, MIN_BUCKETS, Mark, Marks, MarksSettings, most_buckets};

    /// The variant's name is the format's version. The oldest one that can hold the value is written.
    #[derive(Serialize, Deserialize)]
    enum Saved<M> {
        V1 {
            settings: MarksSettings,
            marks: Vec<M>,
        },
        /// The number of buckets decides the order of `iter`, which must be the same after loading.
        V2 {
            settings: MarksSettings,
            marks: Vec<M>,
            buckets: usize,
        },
    }

    impl<K: PartialEq + Serialize> Serialize for Marks<K> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let settings = self.settings;
            // Row by row, so that the saved bytes do not depend on the hash function.
            let mut marks: Vec<_> = self.iter().collect();
            marks.sort_by_key(|mark| {
                let [column, row] = self.lattice.cell(&mark.position);
                [row, column]
            });
            let saved = match self.buckets.len() {
                MIN_BUCKETS => Saved::V1 { settings, marks },
                buckets => Saved::V2 { settings, marks, buckets },
            };
            saved.serialize(serializer)
        }
    }

    impl<'de, K: PartialEq + Deserialize<'de>> Deserialize<'de> for Marks<K> {
        fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
            let loaded = match Saved::deserialize(deserializer)? {
                Saved::V1 { settings, marks } => load(settings, marks, MIN_BUCKETS),
                Saved::V2 { settings, marks, buckets } => load(settings, marks, buckets),
            };
            loaded.map_err(S::Error::custom)
        }
    }

    fn load<K: PartialEq>(
        settings: MarksSettings,
        marks: Vec<Mark<K>>,
        buckets: usize,
    ) -> Result<Marks<K>, Error> {
        let allowed = MIN_BUCKETS..=most_buckets(marks.len());
        if !(buckets.is_power_of_two() && allowed.contains(&buckets)) {
            return Err(Error::Save("the number of buckets does not suit the marks"));
        }
        let mut loaded = Marks::new(settings)?;
        loaded.rehash(buckets);
        for mark in marks {
            mark.validate()?;
            loaded.insert(mark);
        }
        Ok(loaded)
    }
}
