//! Influence maps: a number at each place that sums up threat, territory or interest.
//!
//! Each [`Source`] stamps a value that falls off with distance, and an [`InfluenceMap`] is the sum of
//! the stamps. Keep one map, or layer, for each kind of source, and combine them to ask a question:
//! allies minus enemies is control, and allies times enemies is the front line. The design follows
//! Dave Mark, "Modular Tactical Influence Maps" (Game AI Pro 2, 2015).
//!
//! ```
//! use ai_tactics::Grid;
//! use ai_tactics::influence::{InfluenceMap, Source};
//!
//! let grid = Grid::from_fn(32, 32, |x, y| x != 16 || y > 28)?;
//! let enemies = [[12.5, 10.5], [14.5, 12.5]];
//! let mut threat = InfluenceMap::new(&grid);
//! threat.update(&grid, enemies.map(|enemy| Source::new(enemy, 8.0)), 0.1)?;
//!
//! assert!(threat.at(&grid, [15.5, 11.5]) > 1.0);
//! assert_eq!(threat.at(&grid, [17.5, 11.5]), 0.0); // behind the wall
//! let safest = threat.lowest(&grid, [15.5, 11.5], 3.0).unwrap();
//! assert!(safest.position.x > 17.0);
//! # Ok::<(), ai_tactics::Error>(())
//! ```

mod source;
mod stamp;

pub use self::source::{Falloff, Source, Spread};
use self::stamp::Stamper;
use crate::error::{NON_NEGATIVE, SIGNED, check, check_size, time_step};
use crate::geometry::distance_squared;
use crate::saved::{Scratch, versioned};
use crate::{Error, Peak, Point, Space};

/// A value that is this close to its goal jumps to it, so that a decaying map ends at exactly zero.
const SNAP: f32 = 1e-6;
/// Arithmetic saturates here, so that no sum or product overflows.
const MAX_VALUE: f32 = 1e18;

/// How quickly an [`InfluenceMap`] follows its sources. The result does not depend on the tick rate.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Settings {
    /// The seconds in which growing influence covers half the way to its new value. At least 0; the
    /// default of 0 is immediate.
    pub momentum: f32,
    /// The half-life in seconds of influence that a source has left behind. At least 0; the default of
    /// 0 is immediate.
    pub decay: f32,
}

/// One layer of influence: a value for each place of a [`Space`]. The [module](self) has an example.
#[derive(Clone, Debug)]
pub struct InfluenceMap {
    settings: Settings,
    values: Vec<f32>,
    scratch: Scratch<Buffers>,
}

#[derive(Default)]
struct Buffers {
    stamped: Vec<f32>,
    stamper: Stamper,
}

/// Keeps a result finite. NaN becomes 0.
#[inline(always)]
fn saturate(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-MAX_VALUE, MAX_VALUE) }
}

/// The fraction that is left after `dt` seconds of exponential decay.
fn remaining(half_life: f32, dt: f32) -> f32 {
    if half_life > 0.0 { libm::exp2f(-dt / half_life) } else { 0.0 }
}

impl InfluenceMap {
    /// A map of zeros for `space`, with no momentum and no decay.
    pub fn new<const D: usize>(space: &impl Space<D>) -> Self {
        let values = vec![0.0; space.place_count()];
        Self { settings: Settings::default(), values, scratch: Scratch::default() }
    }

    /// The momentum and decay.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Sets the momentum and decay, and keeps the values.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] if a setting is out of range.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        check("momentum", settings.momentum, NON_NEGATIVE)?;
        check("decay", settings.decay, NON_NEGATIVE)?;
        self.settings = settings;
        Ok(())
    }

    /// Stamps all the current sources, and moves the map towards their sum for `dt` seconds.
    ///
    /// On a grid, the cells that each source sees are kept until the source changes cell or a wall
    /// changes. Passing the sources in the same order each time is therefore faster.
    ///
    /// # Errors
    ///
    /// [`Error::SizeMismatch`] for a space of another size, and [`Error::Number`] if a source has a
    /// number out of range. The map is then unchanged.
    pub fn update<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        sources: impl IntoIterator<Item = Source<D>>,
        dt: f32,
    ) -> Result<(), Error> {
        check_size(self.values.len(), space.place_count())?;
        let Buffers { stamped, stamper } = &mut *self.scratch;
        stamped.clear();
        stamped.resize(self.values.len(), 0.0);
        for (index, source) in sources.into_iter().enumerate() {
            stamper.stamp(space, &source, index, stamped)?;
        }
        self.follow_stamps(time_step(dt));
        Ok(())
    }

    fn follow_stamps(&mut self, dt: f32) {
        if self.settings == Settings::default() {
            return std::mem::swap(&mut self.values, &mut self.scratch.stamped);
        }
        let growing = remaining(self.settings.momentum, dt);
        let fading = remaining(self.settings.decay, dt);
        for (value, &goal) in self.values.iter_mut().zip(&self.scratch.stamped) {
            let kept = if goal.abs() > value.abs() { growing } else { fading };
            let gap = (*value - goal) * kept;
            *value = if gap.abs() < SNAP { goal } else { goal + gap };
        }
    }

    /// Adds one source to the values at once. Use it for an event such as an explosion, which then
    /// decays, or to build a large map over several frames.
    ///
    /// # Errors
    ///
    /// The same as for [`update`](Self::update).
    pub fn stamp<const D: usize>(
        &mut self,
        space: &impl Space<D>,
        source: Source<D>,
    ) -> Result<(), Error> {
        check_size(self.values.len(), space.place_count())?;
        self.scratch.stamper.stamp(space, &source, 0, &mut self.values)
    }

    /// The value of every place, by index.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// The value at the place that stands for a point. It is 0 in a wall or off the map.
    pub fn at<const D: usize>(&self, space: &impl Space<D>, point: impl Into<[f32; D]>) -> f32 {
        let place = space.place_at(point.into().into());
        place.and_then(|place| self.values.get(place)).copied().unwrap_or(0.0)
    }

    /// Sets the value of one place.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownPlace`], or [`Error::Number`] if the value is out of range.
    pub fn set(&mut self, place: usize, value: f32) -> Result<(), Error> {
        check("influence", value, SIGNED)?;
        *self.values.get_mut(place).ok_or(Error::UnknownPlace(place))? = value;
        Ok(())
    }

    /// Sets every value to zero.
    pub fn clear(&mut self) {
        self.values.fill(0.0);
    }

    /// Replaces each value with `function(value)`. NaN becomes 0, and results saturate at ±10¹⁸.
    pub fn apply(&mut self, mut function: impl FnMut(f32) -> f32) {
        for value in &mut self.values {
            *value = saturate(function(*value));
        }
    }

    /// Scales the map so that its largest magnitude is 1. A map of zeros is unchanged.
    pub fn normalize(&mut self) {
        let largest = self.values.iter().fold(0.0, |largest, value| value.abs().max(largest));
        self.apply(|value| value / largest);
    }

    /// Replaces each value with `function(value, other's value)`, as [`apply`](Self::apply) does.
    ///
    /// # Errors
    ///
    /// [`Error::SizeMismatch`] if the maps have different sizes.
    pub fn combine(
        &mut self,
        other: &Self,
        mut function: impl FnMut(f32, f32) -> f32,
    ) -> Result<(), Error> {
        check_size(self.values.len(), other.values.len())?;
        for (value, &other) in self.values.iter_mut().zip(&other.values) {
            *value = saturate(function(*value, other));
        }
        Ok(())
    }

    /// Adds `weight` times another layer. A negative weight subtracts.
    ///
    /// # Errors
    ///
    /// [`Error::SizeMismatch`] if the maps have different sizes, and [`Error::Number`] if the weight
    /// is out of range.
    pub fn add(&mut self, other: &Self, weight: f32) -> Result<(), Error> {
        check("weight", weight, SIGNED)?;
        self.combine(other, |value, other| value + weight * other)
    }

    /// Multiplies by another layer.
    ///
    /// # Errors
    ///
    /// [`Error::SizeMismatch`] if the maps have different sizes.
    pub fn multiply(&mut self, other: &Self) -> Result<(), Error> {
        self.combine(other, |value, other| value * other)
    }

    /// The open place with the highest value within a straight distance of `centre`. Of equal places,
    /// the nearest is chosen. `None` if the region has no open place.
    pub fn highest<const D: usize>(
        &self,
        space: &impl Space<D>,
        centre: impl Into<[f32; D]>,
        radius: f32,
    ) -> Option<Peak<D>> {
        self.extreme(space, centre.into().into(), radius, -1.0)
    }

    /// The same as [`highest`](Self::highest), for the lowest value.
    pub fn lowest<const D: usize>(
        &self,
        space: &impl Space<D>,
        centre: impl Into<[f32; D]>,
        radius: f32,
    ) -> Option<Peak<D>> {
        self.extreme(space, centre.into().into(), radius, 1.0)
    }

    /// The place at which `sign` times the value is lowest.
    fn extreme<const D: usize>(
        &self,
        space: &dyn Space<D>,
        centre: Point<D>,
        radius: f32,
        sign: f32,
    ) -> Option<Peak<D>> {
        let mut best = None;
        let mut best_rank = (f32::INFINITY, 0.0);
        space.visit_within(centre, radius, &mut |place, position| {
            let Some(&value) = self.values.get(place) else { return };
            let rank = (sign * value, distance_squared(centre, position));
            if rank < best_rank {
                best = Some(Peak { place, position, value });
                best_rank = rank;
            }
        });
        best
    }

    #[cfg(feature = "serde")]
    fn save(&self) -> (Settings, &[f32]) {
        (self.settings, &self.values)
    }

    #[cfg(feature = "serde")]
    fn load((settings, values): (Settings, Vec<f32>)) -> Result<Self, Error> {
        for &value in &values {
            // Stamps can take a saturated value a little further.
            check("influence", value, -2.0 * MAX_VALUE..=2.0 * MAX_VALUE)?;
        }
        let mut map = Self { settings, values, scratch: Scratch::default() };
        map.set_settings(settings).map(|()| map)
    }
}

versioned!(InfluenceMap);
