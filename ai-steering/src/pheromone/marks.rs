//! Discrete pheromone marks, which have a direction and a lifetime.

use crate::error::{finite, not_negative, positive};
use crate::spatial_hash::{Run, SpatialHash};
use crate::vector::{direction, step_seconds, unit};
use crate::{Error, Point, Vector};

/// The minimum number of buckets. A small world never needs rehashing.
const MIN_BUCKETS: usize = 1 << 12;
/// The table shrinks above this many buckets per mark, and grows below one. The gap between the two
/// stops a steady number of marks from causing repeated rehashing.
const MAX_BUCKETS_PER_MARK: usize = 8;

/// One pheromone mark. `K` is your own type for the kinds of mark.
#[doc(alias = "breadcrumb")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mark<K> {
    /// The kind of mark, such as food or danger.
    pub kind: K,
    /// The position, in world units.
    pub position: Point,
    /// The direction of the trail, as a unit vector, or zero.
    pub direction: Vector,
    /// The time since the mark was laid or renewed, in seconds.
    pub age: f32,
    /// The age at which the mark expires, in seconds.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::infinity::deserialize"))]
    pub lifetime: f32,
}

impl<K> Mark<K> {
    fn validate(&self) -> Result<(), Error> {
        finite("position", self.position.coords.as_slice())?;
        finite("direction", self.direction.as_slice())?;
        positive("lifetime", self.lifetime)?;
        not_negative("age", self.age)
    }

    /// The strength, which falls linearly from 1 when the mark is laid to 0 when it expires.
    pub fn strength(&self) -> f32 {
        1.0 - self.age / self.lifetime
    }

    /// The unit vector from `position` to a point on the mark's line, `ahead` units further along
    /// the trail. Unlike the mark's own direction, this steers an agent back onto the trail.
    pub fn guide(&self, position: impl Into<[f32; 2]>, ahead: f32) -> Vector {
        let to_mark = self.position - Point::from(position.into());
        unit(self.direction * (ahead - to_mark.dot(&self.direction)) + to_mark)
    }
}

/// Settings for [`Marks`]. Start from [`for_radius`](Self::for_radius).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MarksSettings {
    /// The minimum distance between marks of one kind, in world units. Laying a mark closer than
    /// this renews the existing mark, so a busy trail has no more marks than a quiet one. Zero or
    /// more; 0 keeps every mark. The default is 1, about an agent's diameter.
    pub spacing: f32,
    /// The typical query radius, in world units, which is the cell size of the spatial hash. Above
    /// zero. The default is 4.
    pub range: f32,
}

impl Default for MarksSettings {
    fn default() -> Self {
        Self::for_radius(0.5)
    }
}

impl MarksSettings {
    /// The default settings for agents of this radius, in any units. [`Default`] is for a radius of
    /// 0.5.
    pub fn for_radius(radius: f32) -> Self {
        Self { spacing: 2.0 * radius, range: 8.0 * radius }
    }
}

/// A set of pheromone marks in an unbounded world. They are stored in a spatial hash, so a query
/// reads only nearby marks.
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
#[doc(alias = "trail", alias = "stigmergy")]
#[derive(Clone, Debug)]
pub struct Marks<K> {
    settings: MarksSettings,
    hasher: SpatialHash<2>,
    /// Each bucket is sorted by cell and then oldest first, so that loading a save restores its
    /// order.
    buckets: Vec<Vec<Mark<K>>>,
    count: usize,
}

impl<K: PartialEq> Marks<K> {
    /// Creates an empty set.
    ///
    /// # Errors
    /// [`Error::Number`] names a setting that is out of range.
    pub fn new(settings: MarksSettings) -> Result<Self, Error> {
        not_negative("spacing", settings.spacing)?;
        positive("range", settings.range)?;
        let hasher = SpatialHash::new(settings.range, MIN_BUCKETS);
        let buckets = std::iter::repeat_with(Vec::new).take(MIN_BUCKETS).collect();
        Ok(Self { settings, hasher, buckets, count: 0 })
    }

    /// Deposits a mark that lasts `lifetime` seconds, which may be infinite.
    ///
    /// # Errors
    /// [`Error::Number`] if `position` or `direction` is not finite, or `lifetime` is not above
    /// zero.
    #[doc(alias = "deposit")]
    pub fn lay(
        &mut self,
        kind: K,
        position: impl Into<[f32; 2]>,
        direction: impl Into<[f32; 2]>,
        lifetime: f32,
    ) -> Result<(), Error> {
        let position = Point::from(position.into());
        let direction = direction.into();
        finite("direction", &direction)?;
        let lifetime = if lifetime == f32::INFINITY { f32::MAX } else { lifetime };
        let mut mark =
            Mark { kind, position, direction: unit(direction.into()), age: 0.0, lifetime };
        mark.validate()?;
        let mut nearest_squared = self.settings.spacing * self.settings.spacing;
        let mut renewed = None;
        for bucket in self.hasher.near(position, self.settings.spacing).flat_map(|run| run.buckets)
        {
            for (index, old) in self.buckets[bucket].iter().enumerate() {
                let distance = (old.position - position).norm_squared();
                if distance < nearest_squared && old.kind == mark.kind {
                    nearest_squared = distance;
                    renewed = Some((bucket, index));
                }
            }
        }
        // A renewed mark keeps its position. Otherwise an agent would drag one mark along and leave
        // no trail.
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
        if self.buckets.len() > max_buckets(self.count) {
            self.rehash((2 * self.count).next_power_of_two().max(MIN_BUCKETS));
        }
    }

    /// Every mark, in a deterministic order.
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
        self.hasher.near(centre, radius).flat_map(move |Run { buckets, row }| {
            let marks = self.buckets[buckets].iter().flat_map(|bucket| bucket.iter().rev());
            marks.filter(move |mark| row.has_within(&mark.position, &centre, radius))
        })
    }

    /// The sum of the directions of the marks within `radius` that pass `accept`, weighted by their
    /// strength.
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

    /// The youngest mark within `radius` that passes `accept`.
    ///
    /// `accept` is called only for a mark that would be the youngest so far, so it can be as
    /// expensive as a line-of-sight test.
    pub fn freshest(
        &self,
        centre: impl Into<[f32; 2]>,
        radius: f32,
        mut accept: impl FnMut(&Mark<K>) -> bool,
    ) -> Option<&Mark<K>> {
        let mut youngest: Option<&Mark<K>> = None;
        for mark in self.within(centre, radius) {
            if youngest.is_none_or(|youngest| mark.age < youngest.age) && accept(mark) {
                youngest = Some(mark);
            }
        }
        youngest
    }

    /// Trail following: the unit vector along the trail formed by the marks within `radius` that
    /// pass `accept`. Returns `None` if there is no trail.
    ///
    /// The result is a weighted mean of each mark's [`guide`](Mark::guide), so one stray mark does
    /// not lead the agent off the trail. A mark's weight halves for each `half_life` seconds of
    /// age, so the newer of two crossing trails wins. With a half-life of 0, only the youngest
    /// marks count.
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
        // After six half-lives a mark's weight is below 2%, so it is skipped.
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
        self.insert_in_bucket(mark);
        self.count += 1;
    }

    fn insert_in_bucket(&mut self, mark: Mark<K>) {
        let cell = self.hasher.cell(&mark.position);
        let bucket = &mut self.buckets[self.hasher.bucket(&mark.position)];
        let index = bucket.partition_point(|old| self.hasher.cell(&old.position) <= cell);
        bucket.insert(index, mark);
    }

    fn rehash(&mut self, buckets: usize) {
        self.hasher = SpatialHash::new(self.settings.range, buckets);
        let empty = std::iter::repeat_with(Vec::new).take(buckets).collect();
        for mark in std::mem::replace(&mut self.buckets, empty).into_iter().flatten() {
            self.insert_in_bucket(mark);
        }
    }
}

fn max_buckets(marks: usize) -> usize {
    marks.saturating_mul(MAX_BUCKETS_PER_MARK).max(MIN_BUCKETS)
}

#[cfg(feature = "serde")]
mod saved {
    use serde::de::Error as _;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Error, MIN_BUCKETS, Mark, Marks, MarksSettings, max_buckets};

    /// The variant's name is the format's version. The oldest one that can hold the value is
    /// written.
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
                let [column, row] = self.hasher.cell(&mark.position);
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
        let allowed = MIN_BUCKETS..=max_buckets(marks.len());
        if !(buckets.is_power_of_two() && allowed.contains(&buckets)) {
            return Err(Error::Save("the number of buckets is invalid for the number of marks"));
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
