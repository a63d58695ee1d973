//! An observer's settings, and the geometry of its vision cone.

use std::f32::consts::{PI, TAU};

use crate::error::{FRACTION, NON_NEGATIVE, POSITIVE, check};
use crate::geometry::{difference, dot, normalized};
use crate::{Error, Point, Up};

/// How an observer sees, hears and remembers. Lengths are in world units, and the defaults suit metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct Senses {
    /// The distance within which a target can be gained. At least 0, which is blind; the default is 20.
    pub range: f32,
    /// The full width of the vision cone, in radians. From 0 to 2π; the default is 120°.
    pub field_of_view: f32,
    /// The full width of peripheral vision, in radians. From 0 to 2π; the default is 180°.
    pub peripheral_field_of_view: f32,
    /// The range of peripheral vision, as a fraction of `range`. From 0 to 1; the default is 0.4.
    pub peripheral_range: f32,
    /// How fast awareness builds in peripheral vision, relative to the cone. From 0, which turns
    /// peripheral vision off, to 1; the default is 0.3.
    pub peripheral_rate: f32,
    /// The distance within which a target is seen in any direction, up to `range`. At least 0; the
    /// default is 0.
    pub proximity: f32,
    /// How much further a target in sight must go to be lost, as a fraction of each range. From 0 to
    /// 10; the default is 0.1.
    pub lose_range_margin: f32,
    /// How far past each side of a cone a target in sight must go to be lost, in radians. From 0 to π;
    /// the default is 0.1.
    pub lose_angle_margin: f32,
    /// With a vertical axis, angles are measured in the horizontal plane, so the cone is a wedge with
    /// no top or bottom. That suits agents that walk. The default of `None` is a true cone.
    pub up: Option<Up>,
    /// The seconds from no awareness to alert, for a fully visible target next to the eye. Positive;
    /// the default is 0.5.
    pub notice_time: f32,
    /// How fast awareness builds at the end of the range, relative to next to the eye. From 0 to 1;
    /// the default is 0.25.
    pub far_rate: f32,
    /// The seconds in which full awareness decays to none. Positive; the default is 20.
    pub calm_time: f32,
    /// The awareness at which an observer becomes suspicious. It stays so until its awareness is 0.
    /// From 0.001 to 1; the default is 0.3.
    pub suspicious_at: f32,
    /// The awareness at which an alert observer drops to suspicious. From 0 to 0.999; the default is 0.5.
    pub calm_at: f32,
    /// A factor on the distance at which noises are heard. From 0, which is deaf, to 1,000; the
    /// default is 1.
    pub hearing: f32,
    /// The [custom stimuli](super::Sense::Custom) that are perceived, with bit `n` for kind `n`. The
    /// default is all.
    pub custom_kinds: u32,
    /// The seconds after which a target that is not perceived is forgotten. Positive; the default is 30.
    pub memory_time: f32,
    /// The longest that a lost target is assumed to keep its velocity, in seconds. At least 0; the
    /// default is 2.
    pub prediction_time: f32,
    /// The distance over which an alert observer tells allies what it sees. At least 0; the default of
    /// 0 tells nobody.
    pub share_range: f32,
    /// The seconds before allies learn of a sighting. At least 0; the default is 0.5.
    pub share_delay: f32,
    /// The seconds between reports of the same target. At least 0; the default is 1.
    pub share_interval: f32,
}

impl Default for Senses {
    fn default() -> Self {
        Self {
            range: 20.0,
            field_of_view: TAU / 3.0,
            peripheral_field_of_view: PI,
            peripheral_range: 0.4,
            peripheral_rate: 0.3,
            proximity: 0.0,
            lose_range_margin: 0.1,
            lose_angle_margin: 0.1,
            up: None,
            notice_time: 0.5,
            far_rate: 0.25,
            calm_time: 20.0,
            suspicious_at: 0.3,
            calm_at: 0.5,
            hearing: 1.0,
            custom_kinds: u32::MAX,
            memory_time: 30.0,
            prediction_time: 2.0,
            share_range: 0.0,
            share_delay: 0.5,
            share_interval: 1.0,
        }
    }
}

impl Senses {
    /// Checks that every setting is in range.
    ///
    /// # Errors
    ///
    /// [`Error::Number`] for the first setting that is not.
    pub fn validate(&self) -> Result<(), Error> {
        // A little over 2π, so that a rounded 6.3 is accepted but an angle in degrees is not.
        let full_angle = 0.0..=6.3;
        check("range", self.range, NON_NEGATIVE)?;
        check("field_of_view", self.field_of_view, full_angle.clone())?;
        check("peripheral_field_of_view", self.peripheral_field_of_view, full_angle)?;
        check("peripheral_range", self.peripheral_range, FRACTION)?;
        check("peripheral_rate", self.peripheral_rate, FRACTION)?;
        check("proximity", self.proximity, NON_NEGATIVE)?;
        check("lose_range_margin", self.lose_range_margin, 0.0..=10.0)?;
        check("lose_angle_margin", self.lose_angle_margin, 0.0..=PI)?;
        check("notice_time", self.notice_time, POSITIVE)?;
        check("far_rate", self.far_rate, FRACTION)?;
        check("calm_time", self.calm_time, POSITIVE)?;
        check("suspicious_at", self.suspicious_at, 0.001..=1.0)?;
        check("calm_at", self.calm_at, 0.0..=0.999)?;
        check("hearing", self.hearing, 0.0..=1000.0)?;
        check("memory_time", self.memory_time, POSITIVE)?;
        check("prediction_time", self.prediction_time, NON_NEGATIVE)?;
        check("share_range", self.share_range, NON_NEGATIVE)?;
        check("share_delay", self.share_delay, NON_NEGATIVE)?;
        check("share_interval", self.share_interval, NON_NEGATIVE)
    }

    /// Reads senses from RON. A field that is left out keeps its default. `file` is used in errors.
    ///
    /// ```
    /// use ai_tactics::perception::Senses;
    ///
    /// let senses = Senses::from_ron("guard.ron", "Senses(range: 12, up: Y, share_range: 8)")?;
    /// assert_eq!(senses.range, 12.0);
    /// # Ok::<(), ai_tactics::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A [`ParseError`](crate::ParseError) for bad syntax, an unknown field or a value out of range.
    #[cfg(feature = "ron")]
    pub fn from_ron(file: &str, text: &str) -> Result<Self, crate::ParseError> {
        let senses: Self = crate::text::read(file, text)?;
        senses.validate().map_err(|error| crate::text::locate(file, text, &error))?;
        Ok(senses)
    }

    /// The text that [`from_ron`](Self::from_ron) reads back as these senses.
    #[cfg(feature = "ron")]
    pub fn to_ron(&self) -> String {
        crate::text::write(self)
    }

    /// The vision cone of an observer with these senses, for use without a manager.
    ///
    /// ```
    /// let view = ai_tactics::perception::Senses::default().view([0.0, 0.0], [1.0, 0.0]);
    /// assert!(view.contains([10.0, 3.0]));
    /// assert!(!view.contains([-1.0, 0.0]));
    /// ```
    pub fn view<const D: usize>(
        &self,
        eye: impl Into<[f32; D]>,
        facing: impl Into<[f32; D]>,
    ) -> View<D> {
        View::new(self, eye.into(), facing.into())
    }
}

/// The limits of vision, in a form that needs no square root or trigonometry to test.
///
/// An angle is stored as its cosine times that cosine's magnitude, which keeps the order of angles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Limits {
    pub range_squared: f32,
    pub cone: f32,
    pub peripheral_range_squared: f32,
    pub peripheral_cone: f32,
    pub proximity_squared: f32,
}

/// Where a point is in relation to an eye.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    /// The squared distance.
    pub square: f32,
    /// The squared distance along the axes that count in angles.
    flat_square: f32,
    /// The distance ahead, times its own magnitude.
    alignment: f32,
}

impl Limits {
    #[inline(always)]
    fn include_centrally(&self, bearing: Bearing) -> bool {
        let Bearing { square, flat_square, alignment } = bearing;
        (square <= self.range_squared) & (alignment >= self.cone * flat_square)
            | (square <= self.proximity_squared)
    }

    /// Whether a point is in the cone or in peripheral vision. `contacts.rs` has a SIMD version.
    #[inline(always)]
    pub fn include(&self, bearing: Bearing) -> bool {
        let Bearing { square, flat_square, alignment } = bearing;
        let is_peripheral = (square <= self.peripheral_range_squared)
            & (alignment >= self.peripheral_cone * flat_square);
        self.include_centrally(bearing) | is_peripheral
    }

    /// The limits for gaining a target, and the wider ones for keeping it.
    pub fn of(senses: &Senses) -> [Self; 2] {
        let margins = [(1.0, 0.0), (1.0 + senses.lose_range_margin, senses.lose_angle_margin)];
        margins.map(|(scale, angle_margin)| {
            // No squared distance is negative, so a range of zero includes nothing.
            let squared =
                |range: f32| if range > 0.0 { (range * scale) * (range * scale) } else { -1.0 };
            let cone = |width: f32| {
                let half = 0.5 * width + angle_margin;
                let cosine = libm::cosf(half);
                // Below −1, so that rounding cannot hide a target straight behind a full circle.
                if half > PI - 1e-3 { -2.0 } else { cosine * cosine.abs() }
            };
            let peripheral_range =
                if senses.peripheral_rate > 0.0 { senses.peripheral_range } else { 0.0 };
            Self {
                range_squared: squared(senses.range),
                cone: cone(senses.field_of_view),
                peripheral_range_squared: squared(senses.range * peripheral_range),
                peripheral_cone: cone(senses.peripheral_field_of_view),
                proximity_squared: squared(senses.proximity.min(senses.range)),
            }
        })
    }
}

/// The region that an observer can see, before walls are considered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View<const D: usize> {
    pub(super) eye: [f32; D],
    /// A unit vector, which is horizontal if the senses have a vertical axis.
    pub(super) facing: [f32; D],
    /// 1 for each axis that counts in angles, and 0 for the vertical one.
    pub(super) angle_axes: [f32; D],
    /// The limits for gaining and for keeping a target.
    pub(super) limits: [Limits; 2],
    range: f32,
    /// The rate next to the eye, in awareness a second.
    near_rate: f32,
    far_rate: f32,
    peripheral_rate: f32,
}

/// A point that is within an observer's limits of vision.
#[derive(Clone, Copy)]
pub(super) struct Glimpse {
    /// The awareness a second that a fully visible target there causes.
    pub rate: f32,
    pub is_peripheral: bool,
}

impl<const D: usize> View<D> {
    pub(super) fn new(senses: &Senses, eye: [f32; D], facing: [f32; D]) -> Self {
        Self::with_limits(senses, Limits::of(senses), eye, facing)
    }

    #[inline]
    pub(super) fn with_limits(
        senses: &Senses,
        limits: [Limits; 2],
        eye: [f32; D],
        facing: [f32; D],
    ) -> Self {
        let flatten = |vector| senses.up.map_or(vector, |up| up.flatten(vector));
        Self {
            eye,
            facing: normalized(flatten(facing)).unwrap_or([0.0; D]),
            angle_axes: flatten([1.0; D]),
            limits,
            range: senses.range,
            near_rate: 1.0 / senses.notice_time,
            far_rate: senses.far_rate,
            peripheral_rate: senses.peripheral_rate,
        }
    }

    /// The position of the eye.
    pub fn eye(&self) -> Point<D> {
        self.eye.into()
    }

    /// The distance within which a target can be gained.
    pub fn range(&self) -> f32 {
        self.range
    }

    /// Whether a target at this point could be gained, in the cone or in peripheral vision.
    pub fn contains(&self, point: impl Into<[f32; D]>) -> bool {
        self.glimpse(point.into(), false).is_some()
    }

    /// The awareness a second that a fully visible target at this point causes, or `None` if the point
    /// is outside the view. Pass `in_sight` for a target that is already seen, to use the wider limits.
    pub fn rate(&self, point: impl Into<[f32; D]>, in_sight: bool) -> Option<f32> {
        self.glimpse(point.into(), in_sight).map(|glimpse| glimpse.rate)
    }

    #[inline(always)]
    pub(super) fn bearing(&self, point: [f32; D]) -> Bearing {
        let offset = difference(point, self.eye);
        let flat_offset = std::array::from_fn(|axis| offset[axis] * self.angle_axes[axis]);
        let ahead = dot(offset, self.facing);
        Bearing {
            square: dot(offset, offset),
            flat_square: dot(offset, flat_offset),
            alignment: ahead * ahead.abs(),
        }
    }

    #[inline(always)]
    pub(super) fn glimpse(&self, point: [f32; D], in_sight: bool) -> Option<Glimpse> {
        let bearing = self.bearing(point);
        self.limits[usize::from(in_sight)].include(bearing).then(|| {
            // The margins keep a target in sight, but do not widen the cone into peripheral vision.
            let is_central = self.limits[0].include_centrally(bearing)
                | !self.limits[0].include(bearing) & self.limits[1].include_centrally(bearing);
            let remoteness = (bearing.square.sqrt() / self.range).min(1.0);
            let zone_rate = if is_central { 1.0 } else { self.peripheral_rate };
            let rate = self.near_rate * zone_rate * (1.0 - (1.0 - self.far_rate) * remoteness);
            Glimpse { rate, is_peripheral: !is_central }
        })
    }
}
