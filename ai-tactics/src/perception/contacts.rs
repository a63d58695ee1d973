//! The broad phase of sight: which targets are within each observer's limits of vision.
//!
//! All contacts are in one array, sorted by observer and target. With thousands of observers the cost
//! is in cache misses and mispredicted branches, so the loops here stream through flat arrays and
//! branch only on rare events.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u32x8};

use super::senses::Limits;
use super::{Agent, Senses, Slot, Teams, View};
use crate::MAX_COORDINATE;
use crate::bits::{low_bits, set_bits};
use crate::geometry::{array, sum};
use crate::point_index::{PADDING, PointIndex};
use crate::{Point, Vector};

/// A pair that has never been tested is as urgent as one that has waited this many seconds more.
const NEW_PAIR_HEAD_START: f32 = 0.1;
/// Urgencies are ranked by their exponent and the top four bits of their mantissa, which gives 16
/// ranks for each doubling.
const RANK_SHIFT: u32 = 19;
/// The ranks cover urgencies from 2⁻¹⁶ to 2³² seconds.
const LOWEST_RANK: u32 = (127 - 16) << (23 - RANK_SHIFT);
const RANKS: usize = 48 << (23 - RANK_SHIFT);

/// An observer and a target within its limits of vision, whether or not a wall is between them.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Contact {
    /// The observer's slot.
    pub observer: u32,
    /// The target's slot.
    pub target: u32,
    /// The seconds since all the target's samples were last tested.
    pub waited: f32,
    /// A bit for each sample whose last ray was clear. The target is in sight if any is set.
    pub clear: u8,
    /// The first sample that has not been tested in this round.
    pub next_sample: u8,
    /// Whether any round has been completed.
    pub is_tested: bool,
    /// Whether awareness is known to be full, so that a step without a ray has nothing to update.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub is_saturated: bool,
    /// Whether a ray reached the target on this step.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub is_sighted: bool,
    /// Whether this step's rays lost the target.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub is_lost: bool,
    /// The rank of the pair's urgency on this step.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub rank: u16,
    /// Where the target's record probably is in the observer's mind.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub record_hint: u32,
}

impl Contact {
    /// The order of contacts: by observer, and then by target.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        u64::from(self.observer) << 32 | u64::from(self.target)
    }

    /// Lets time pass, and adds the pair's rays to the histogram of urgency.
    ///
    /// Urgency is the wait, times a weight from 1 at the end of the range to 2 at the eye. The weight is
    /// bounded and the wait is not, so no pair starves.
    #[inline(always)]
    fn wait(
        &mut self,
        dt: f32,
        remoteness_squared: f32,
        samples: u8,
        histogram: &mut [u32; RANKS],
    ) {
        // Unlike `f32::min`, these comparisons compile to one instruction each.
        let waited = self.waited + dt;
        self.waited = if waited < MAX_COORDINATE { waited } else { MAX_COORDINATE };
        let weight = 2.0 - if remoteness_squared < 1.0 { remoteness_squared } else { 1.0 };
        let head_start = [NEW_PAIR_HEAD_START, 0.0][usize::from(self.is_tested)];
        let urgency = (self.waited + head_start) * weight;
        let rank = (urgency.abs().to_bits() >> RANK_SHIFT).saturating_sub(LOWEST_RANK);
        let rank = (rank as usize).min(RANKS - 1);
        self.rank = rank as u16;
        self.next_sample = self.next_sample.min(samples - 1);
        histogram[rank] = histogram[rank].saturating_add(u32::from(samples - self.next_sample));
    }
}

/// What the broad phase needs of an agent as a target.
#[derive(Clone, Copy)]
pub(super) struct Target<const D: usize> {
    pub centre: [f32; D],
    /// The bit of its team, or 0 if it is invisible or the slot is empty.
    team_bit: u32,
    /// Where its rays end, in [`Scene::samples`].
    pub first_sample: u32,
    pub sample_count: u8,
    pub is_present: bool,
}

/// What an observer learns from seeing a target.
#[derive(Clone, Copy)]
pub(super) struct Appearance<const D: usize> {
    pub generation: u32,
    pub visibility: f32,
    pub position: Point<D>,
    pub velocity: Option<Vector<D>>,
}

/// What a step needs of an agent as an observer.
#[derive(Clone, Copy)]
pub(super) struct Observer<const D: usize> {
    pub slot: u32,
    pub view: View<D>,
    notices: Teams,
    inverse_range_squared: f32,
    /// The number of its contacts that are within the limits for gaining a target.
    gainable: u32,
    /// Where its contacts end in the array, if it has any.
    contacts_end: u32,
    /// The settings that `view.limits` were computed from.
    settings: [f32; 8],
}

/// A compact copy of the agents, made at the start of each step.
pub(super) struct Scene<const D: usize> {
    level: fearless_simd::Level,
    /// By slot.
    pub targets: Vec<Target<D>>,
    /// By slot.
    pub appearances: Vec<Appearance<D>>,
    pub samples: Vec<[f32; D]>,
    pub observers: Vec<Observer<D>>,
    /// For each slot, its index in `observers`, or `u32::MAX`.
    pub observer_indices: Vec<u32>,
    points: Vec<(u32, [f32; D])>,
    index: PointIndex<D>,
    /// The team bit of each entry of `index`.
    team_bits: Vec<u32>,
    /// The contacts that begin on this step.
    entered: Vec<Contact>,
    /// The contacts that ended on this step while their targets were in sight.
    pub left: Vec<Contact>,
    /// The number of rays wanted at each rank of urgency.
    pub histogram: Box<[u32; RANKS]>,
}

impl<const D: usize> Default for Scene<D> {
    fn default() -> Self {
        Self {
            level: fearless_simd::Level::new(),
            targets: Vec::new(),
            appearances: Vec::new(),
            samples: Vec::new(),
            observers: Vec::new(),
            observer_indices: Vec::new(),
            points: Vec::new(),
            index: PointIndex::default(),
            team_bits: Vec::new(),
            entered: Vec::new(),
            left: Vec::new(),
            histogram: Box::new([0; RANKS]),
        }
    }
}

impl<const D: usize> Observer<D> {
    /// Reuses the cosines in `previous` if they are for the same settings.
    #[inline(always)]
    fn new(slot: u32, agent: &Agent<D>, senses: &Senses, previous: Option<&Self>) -> Self {
        let settings = [
            senses.range,
            senses.field_of_view,
            senses.peripheral_field_of_view,
            senses.peripheral_range,
            senses.peripheral_rate,
            senses.proximity,
            senses.lose_range_margin,
            senses.lose_angle_margin,
        ];
        let cached = previous.filter(|previous| previous.settings == settings);
        let limits = cached.map_or_else(|| Limits::of(senses), |cached| cached.view.limits);
        Self {
            slot,
            view: View::with_limits(senses, limits, agent.eye_position(), array(&agent.facing)),
            notices: agent.notices,
            inverse_range_squared: 1.0 / (senses.range * senses.range),
            gainable: 0,
            contacts_end: 0,
            settings,
        }
    }
}

impl<const D: usize> Scene<D> {
    /// Copies the agents, and indexes those that anyone could see.
    pub fn gather(&mut self, slots: &[Slot<D>]) {
        self.targets.clear();
        self.appearances.clear();
        self.samples.clear();
        self.observer_indices.clear();
        self.observer_indices.resize(slots.len(), u32::MAX);
        let mut observers = 0;
        let mut noticed = Teams::NONE;
        let mut total_range = 0.0;
        for (index, slot) in slots.iter().enumerate() {
            self.push_target(slot);
            let Some(agent @ Agent { senses: Some(senses), .. }) = &slot.agent else { continue };
            let observer =
                Observer::new(index as u32, agent, senses, self.observers.get(observers));
            match self.observers.get_mut(observers) {
                Some(previous) => *previous = observer,
                None => self.observers.push(observer),
            }
            self.observer_indices[index] = observers as u32;
            observers += 1;
            noticed.0 |= agent.notices.0;
            total_range += senses.range;
        }
        self.observers.truncate(observers);

        let targets =
            (0..).zip(&self.targets).filter(|(_, target)| target.team_bit & noticed.0 != 0);
        self.points.clear();
        self.points.extend(targets.map(|(index, target)| (index, target.centre)));
        // With cells as large as the range, a query reads three rows of a few SIMD vectors each.
        self.index.rebuild(&self.points, f32::max(total_range / observers as f32, 1e-3));
        self.team_bits.clear();
        self.team_bits
            .extend(self.index.keys.iter().map(|&slot| self.targets[slot as usize].team_bit));
        self.team_bits.extend([0; PADDING]);
    }

    #[inline(always)]
    fn push_target(&mut self, slot: &Slot<D>) {
        let generation = slot.generation;
        let first_sample = self.samples.len() as u32;
        let Some(agent) = &slot.agent else {
            let centre = [0.0; D];
            self.targets.push(Target {
                centre,
                team_bit: 0,
                first_sample,
                sample_count: 1,
                is_present: false,
            });
            self.appearances.push(Appearance {
                generation,
                visibility: 0.0,
                position: centre.into(),
                velocity: None,
            });
            return;
        };
        let Agent { position, velocity, visibility, .. } = *agent;
        if agent.samples.is_empty() {
            self.samples.push(array(&position.coords));
        }
        for sample in &agent.samples {
            self.samples.push(sum(array(&position.coords), array(sample)));
        }
        self.targets.push(Target {
            centre: agent.centre(),
            team_bit: u32::from(visibility > 0.0) << agent.team,
            first_sample,
            sample_count: agent.samples.len().max(1) as u8,
            is_present: true,
        });
        self.appearances.push(Appearance { generation, visibility, position, velocity });
    }

    /// Brings the contacts up to date, ages them by `dt`, and fills `left` and `histogram`.
    pub fn update_contacts(&mut self, contacts: &mut Vec<Contact>, dt: f32) {
        self.histogram.fill(0);
        self.left.clear();
        self.entered.clear();
        dispatch!(self.level, simd => {
            self.drop_ended(contacts, dt);
            self.find_entered(simd, contacts, dt);
        });

        // Merge from the back, so that each old contact moves once.
        let mut end = contacts.len();
        contacts.resize(end + self.entered.len(), Contact::default());
        self.entered.sort_unstable_by_key(Contact::key);
        for (earlier, contact) in self.entered.iter().enumerate().rev() {
            let index = contacts[..end].partition_point(|other| other.key() < contact.key());
            contacts.copy_within(index..end, index + earlier + 1);
            contacts[index + earlier] = *contact;
            end = index;
        }
    }

    #[inline(always)]
    fn drop_ended(&mut self, contacts: &mut Vec<Contact>, dt: f32) {
        let mut kept = 0;
        for index in 0..contacts.len() {
            let mut contact = contacts[index];
            let observer = self.observer_indices[contact.observer as usize];
            let Some(observer) = self.observers.get_mut(observer as usize) else { continue };
            let target = &self.targets[contact.target as usize];
            let bearing = observer.view.bearing(target.centre);
            let [is_gainable, is_keepable] =
                observer.view.limits.map(|limits| limits.include(bearing));
            let is_in_sight = contact.clear != 0;
            let is_noticed = target.team_bit & observer.notices.0 != 0;
            if !(is_noticed & (is_gainable | is_in_sight & is_keepable)) {
                if is_in_sight {
                    self.left.push(contact);
                }
                continue;
            }
            let remoteness_squared = bearing.square * observer.inverse_range_squared;
            contact.wait(dt, remoteness_squared, target.sample_count, &mut self.histogram);
            contacts[kept] = contact;
            kept += 1;
            observer.gainable += u32::from(is_gainable);
            observer.contacts_end = kept as u32;
        }
        contacts.truncate(kept);
    }

    /// Counts the targets in each observer's view. Only if that is more than it has contacts for, which
    /// is rare, are the targets looked at one by one.
    #[inline(always)]
    fn find_entered<S: Simd>(&mut self, simd: S, contacts: &[Contact], dt: f32) {
        let mut contacts_start = 0;
        for observer in &self.observers {
            let contacts_end = contacts_start.max(observer.contacts_end as usize);
            let known = &contacts[contacts_start..contacts_end];
            contacts_start = contacts_end;

            let mut count = 0;
            scan(
                simd,
                observer,
                &self.index,
                &self.team_bits,
                #[inline(always)]
                |_, lanes| count += lanes.count_ones(),
            );
            if count == observer.gainable {
                continue;
            }
            scan(
                simd,
                observer,
                &self.index,
                &self.team_bits,
                #[inline(always)]
                |first, lanes| {
                    for lane in set_bits(lanes) {
                        let slot = self.index.keys[first + lane];
                        if slot == observer.slot
                            || known.binary_search_by_key(&slot, |contact| contact.target).is_ok()
                        {
                            continue;
                        }
                        let target = &self.targets[slot as usize];
                        let remoteness_squared = observer.view.bearing(target.centre).square
                            * observer.inverse_range_squared;
                        let mut contact =
                            Contact { observer: observer.slot, target: slot, ..Contact::default() };
                        contact.wait(
                            dt,
                            remoteness_squared,
                            target.sample_count,
                            &mut self.histogram,
                        );
                        self.entered.push(contact);
                    }
                },
            );
        }
    }
}

/// Calls `visit` with the first of each eight entries near an observer, and a bit for each of them that
/// the observer could gain. The arithmetic is that of [`View::bearing`] and [`Limits::include`].
#[inline(always)]
fn scan<S: Simd, const D: usize>(
    simd: S,
    observer: &Observer<D>,
    index: &PointIndex<D>,
    team_bits: &[u32],
    mut visit: impl FnMut(usize, u64),
) {
    let view = &observer.view;
    let limits = &view.limits[0];
    index.visit_near(
        view.eye,
        view.range(),
        #[inline(always)]
        |entries| {
            let mut first = entries.start;
            while first < entries.end {
                let mut square = f32x8::splat(simd, 0.0);
                let mut flat_square = square;
                let mut ahead = square;
                for axis in 0..D {
                    let offset =
                        f32x8::from_slice(simd, &index.coordinates[axis][first..first + 8])
                            - view.eye[axis];
                    square += offset * offset;
                    flat_square += offset * (offset * view.angle_axes[axis]);
                    ahead += offset * view.facing[axis];
                }
                let alignment = ahead * ahead.abs();
                let is_central = square.simd_le(limits.range_squared)
                    & alignment.simd_ge(flat_square * limits.cone)
                    | square.simd_le(limits.proximity_squared);
                let is_peripheral = square.simd_le(limits.peripheral_range_squared)
                    & alignment.simd_ge(flat_square * limits.peripheral_cone);
                let is_noticed = (u32x8::from_slice(simd, &team_bits[first..first + 8])
                    & observer.notices.0)
                    .simd_gt(0);
                let lanes = ((is_central | is_peripheral) & is_noticed).to_bitmask();
                visit(first, lanes & low_bits((entries.end - first).min(8)));
                first += 8;
            }
        },
    );
}
