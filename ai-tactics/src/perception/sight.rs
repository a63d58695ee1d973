//! One step of sight, in three passes.
//!
//! 1. Copy what the later passes need of each target into a compact array and a spatial index.
//! 2. Update each observer's contacts, which are the targets in its vision cone, and count the rays
//!    that they need in a histogram of urgency.
//! 3. Cast the rays that are above the urgency at which the budget runs out, and update the memories.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8};

use super::memory::{Clock, Mind, Percept};
use super::senses::Limits;
use super::stimulus::{Listeners, Report};
use super::{Agent, Event, Id, Level, Sense, Senses, Slot, State, StepReport, Teams, View};
use crate::bits::{low_bits, set_bits};
use crate::geometry::{array, sum};
use crate::point_index::PointIndex;
use crate::{MAX_COORDINATE, Point, Vector};

/// A pair that has never been tested is as urgent as one that has waited this many seconds more.
const NEW_PAIR_HEAD_START: f32 = 0.1;
/// Urgencies are ranked by their exponent and the top four bits of their mantissa, which gives 16
/// ranks for each doubling.
const RANK_SHIFT: u32 = 19;
/// The ranks cover urgencies from 2⁻¹⁶ to 2³² seconds.
const LOWEST_RANK: u32 = (127 - 16) << (23 - RANK_SHIFT);
const RANKS: usize = 48 << (23 - RANK_SHIFT);

/// A target that is within an observer's limits of vision, whether or not a wall hides it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Contact {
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
    /// Set in the second pass: the rank of the urgency, and the awareness a second if fully exposed.
    #[cfg_attr(feature = "serde", serde(skip))]
    rank: u16,
    #[cfg_attr(feature = "serde", serde(skip))]
    rate: f32,
    /// Where the target's record probably is in the observer's mind.
    #[cfg_attr(feature = "serde", serde(skip))]
    record_hint: u32,
}

/// What the passes need of an agent as a target.
#[derive(Clone, Copy)]
struct Target<const D: usize> {
    centre: [f32; D],
    position: Point<D>,
    generation: u32,
    /// Zero for an empty slot.
    visibility: f32,
    /// Where its rays end, in `Sight::samples`.
    first_sample: u32,
    sample_count: u8,
    team: u8,
    has_velocity: bool,
}

/// The scratch space of a step.
pub(super) struct Sight<const D: usize> {
    level: fearless_simd::Level,
    targets: Vec<Target<D>>,
    velocities: Vec<Vector<D>>,
    samples: Vec<[f32; D]>,
    points: Vec<(u32, [f32; D])>,
    index: PointIndex<D>,
    /// For each slot, the last observer that had it as a contact, so that a contact is not added twice.
    marks: Vec<u32>,
    /// For each slot, the limits of vision, and the settings that they were computed from.
    limits: Vec<([f32; 8], [Limits; 2])>,
    /// The number of rays wanted at each rank.
    histogram: Vec<u32>,
    pub listeners: Listeners<D>,
}

impl<const D: usize> Default for Sight<D> {
    fn default() -> Self {
        Self {
            level: fearless_simd::Level::new(),
            targets: Vec::new(),
            velocities: Vec::new(),
            samples: Vec::new(),
            points: Vec::new(),
            index: PointIndex::default(),
            marks: Vec::new(),
            limits: Vec::new(),
            histogram: Vec::new(),
            listeners: Listeners::default(),
        }
    }
}

/// The times of one step, and where it puts its results.
struct Step<'a, const D: usize> {
    dt: f32,
    before: Clock,
    now: Clock,
    events: &'a mut Vec<Event<D>>,
    reports: &'a mut Vec<Report<D>>,
}

/// How the budget is divided: every rank above `rank` is served, and `rank` itself while `spare` lasts.
struct Cutoff {
    rank: u16,
    spare: u32,
}

impl<const D: usize> Sight<D> {
    pub fn step(
        &mut self,
        state: &mut State<D>,
        dt: f32,
        budget: &mut u32,
        line_of_sight: &mut dyn FnMut(Point<D>, Point<D>) -> bool,
    ) -> StepReport {
        let State { slots, events, reports, now, .. } = state;
        let before = std::mem::replace(now, now.after(dt));
        let mut step = Step { dt, before, now: *now, events, reports };
        self.gather_targets(slots);
        dispatch!(self.level, simd => self.update_contacts(simd, slots, &mut step));

        let mut cutoff = self.cutoff(*budget);
        let mut report = StepReport::default();
        for (index, Slot { generation, agent, contacts, mind }) in slots.iter_mut().enumerate() {
            let Some(agent @ Agent { senses: Some(senses), .. }) = &*agent else { continue };
            let observer = Id::new(index, *generation);
            let eye = agent.eye_position().into();
            for contact in contacts {
                let was_in_sight = contact.clear != 0;
                let is_sighted = self.cast(eye, contact, &mut cutoff, &mut report, line_of_sight);
                if contact.clear != 0 {
                    self.see(observer, senses, contact, is_sighted, mind, &mut step);
                } else if was_in_sight {
                    mind.lose(observer, senses, contact.target, step.before, step.events);
                }
            }
            mind.fade(observer, senses, step.now, step.events);
        }
        *budget -= report.rays;
        report
    }

    fn gather_targets(&mut self, slots: &[Slot<D>]) {
        self.targets.clear();
        self.samples.clear();
        self.velocities.resize(slots.len(), [0.0; D].into());
        let mut noticed = Teams::NONE;
        let mut total_range = 0.0;
        let mut observers = 0.0;
        for (slot, velocity) in slots.iter().zip(&mut self.velocities) {
            let mut target = Target {
                centre: [0.0; D],
                position: [0.0; D].into(),
                generation: slot.generation,
                visibility: 0.0,
                first_sample: self.samples.len() as u32,
                sample_count: 1,
                team: 0,
                has_velocity: false,
            };
            if let Some(agent) = &slot.agent {
                let position = array(&agent.position.coords);
                if agent.samples.is_empty() {
                    self.samples.push(position);
                }
                self.samples
                    .extend(agent.samples.iter().map(|sample| sum(position, array(sample))));
                target.centre = agent.centre();
                target.position = agent.position;
                target.visibility = agent.visibility;
                target.sample_count = agent.samples.len().max(1) as u8;
                target.team = agent.team;
                target.has_velocity = agent.velocity.is_some();
                *velocity = agent.velocity.unwrap_or(*velocity);
                if let Some(senses) = &agent.senses {
                    noticed.0 |= agent.notices.0;
                    total_range += senses.range;
                    observers += 1.0;
                }
            }
            self.targets.push(target);
        }
        self.points.clear();
        for (index, target) in (0..).zip(&self.targets) {
            if target.visibility > 0.0 && noticed.contains(target.team) {
                self.points.push((index, target.centre));
            }
        }
        // With cells as large as the range, a query reads three rows of about one SIMD vector or two.
        self.index.rebuild(&self.points, f32::max(total_range / observers, 1e-3));
    }

    /// The view of the observer in a slot. The cosines are computed only when its senses change.
    #[inline(always)]
    fn view(&mut self, index: usize, agent: &Agent<D>, senses: &Senses) -> View<D> {
        let key = [
            senses.range,
            senses.field_of_view,
            senses.peripheral_field_of_view,
            senses.peripheral_range,
            senses.peripheral_rate,
            senses.proximity,
            senses.lose_range_margin,
            senses.lose_angle_margin,
        ];
        let cached = &mut self.limits[index];
        if cached.0 != key {
            *cached = (key, Limits::of(senses));
        }
        View::with_limits(senses, cached.1, agent.eye_position(), array(&agent.facing))
    }

    #[inline(always)]
    fn update_contacts<S: Simd>(&mut self, simd: S, slots: &mut [Slot<D>], step: &mut Step<'_, D>) {
        self.marks.clear();
        self.marks.resize(slots.len(), u32::MAX);
        self.limits.resize(slots.len(), ([f32::NAN; 8], Default::default()));
        self.histogram.clear();
        self.histogram.resize(RANKS, 0);
        for (index, Slot { generation, agent, contacts, mind }) in slots.iter_mut().enumerate() {
            let Some(agent @ Agent { senses: Some(senses), .. }) = &*agent else { continue };
            let observer = Id::new(index, *generation);
            let view = self.view(index, agent, senses);

            // Add the targets that have entered the view.
            self.marks[index] = observer.index;
            for contact in contacts.iter() {
                self.marks[contact.target as usize] = observer.index;
            }
            let known = contacts.len();
            self.index.visit_near(
                view.eye,
                view.range(),
                #[inline(always)]
                |entries| {
                    for first in entries.clone().step_by(8) {
                        let lanes = low_bits((entries.end - first).min(8));
                        for lane in set_bits(in_view(simd, &view, &self.index, first) & lanes) {
                            let target = self.index.keys[first + lane];
                            if self.marks[target as usize] != observer.index
                                && agent.notices.contains(self.targets[target as usize].team)
                            {
                                contacts.push(Contact::new(target));
                            }
                        }
                    }
                },
            );
            if contacts.len() > known {
                contacts.sort_unstable_by_key(|contact| contact.target);
            }

            // Drop those that have left it, and rank the others.
            contacts.retain_mut(
                #[inline(always)]
                |contact| {
                    let target = &self.targets[contact.target as usize];
                    let is_noticed = target.visibility > 0.0 && agent.notices.contains(target.team);
                    let glimpse =
                        view.glimpse(target.centre, contact.clear != 0).filter(|_| is_noticed);
                    let Some(glimpse) = glimpse else {
                        mind.lose(observer, senses, contact.target, step.before, step.events);
                        return false;
                    };
                    contact.rate = glimpse.rate * target.visibility;
                    contact.wait(step.dt, glimpse.remoteness);
                    contact.next_sample = contact.next_sample.min(target.sample_count - 1);
                    let wanted = &mut self.histogram[usize::from(contact.rank)];
                    *wanted =
                        wanted.saturating_add(u32::from(target.sample_count - contact.next_sample));
                    true
                },
            );
        }
    }

    fn cutoff(&self, mut spare: u32) -> Cutoff {
        for (rank, &wanted) in self.histogram.iter().enumerate().rev() {
            if wanted > spare {
                return Cutoff { rank: rank as u16, spare };
            }
            spare -= wanted;
        }
        Cutoff { rank: 0, spare: spare + self.histogram[0] }
    }

    /// Casts as many of a contact's rays as the budget allows. Returns whether any was clear.
    #[inline(always)]
    fn cast(
        &self,
        eye: Point<D>,
        contact: &mut Contact,
        cutoff: &mut Cutoff,
        report: &mut StepReport,
        line_of_sight: &mut dyn FnMut(Point<D>, Point<D>) -> bool,
    ) -> bool {
        let mut is_sighted = false;
        if contact.rank >= cutoff.rank {
            let target = &self.targets[contact.target as usize];
            let mut allowed = u32::from(target.sample_count - contact.next_sample);
            if contact.rank == cutoff.rank {
                allowed = allowed.min(cutoff.spare);
                cutoff.spare -= allowed;
            }
            report.rays += allowed;
            for _ in 0..allowed {
                let sample = contact.next_sample;
                let point = self.samples[target.first_sample as usize + usize::from(sample)];
                let is_clear = line_of_sight(eye, point.into());
                contact.clear = contact.clear & !(1 << sample) | u8::from(is_clear) << sample;
                contact.next_sample += 1;
                is_sighted |= is_clear;
            }
            if contact.next_sample == target.sample_count {
                // The target may have had more samples on an earlier step.
                contact.clear &= low_bits(target.sample_count.into()) as u8;
                contact.next_sample = 0;
                contact.waited = 0.0;
                contact.is_tested = true;
                return is_sighted;
            }
        }
        report.deferred += 1;
        report.longest_wait = report.longest_wait.max(contact.waited);
        is_sighted
    }

    /// Updates the memory of a target that is in sight. Its position is noted only if a ray reached it
    /// on this step, because otherwise it may have moved behind a wall.
    #[inline(always)]
    fn see(
        &self,
        observer: Id,
        senses: &Senses,
        contact: &mut Contact,
        is_sighted: bool,
        mind: &mut Mind<D>,
        step: &mut Step<'_, D>,
    ) {
        let target = &self.targets[contact.target as usize];
        let id = Id { index: contact.target, generation: target.generation };
        if mind.records.get(contact.record_hint as usize).is_none_or(|record| record.target != id) {
            let index = match mind.search(contact.target) {
                Ok(index) => index,
                Err(_) if is_sighted => mind.remember(id, target.position, Sense::Sight, step.now),
                // The game erased the memory. It starts again with the next clear ray.
                Err(_) => return,
            };
            contact.record_hint = index as u32;
        }
        let record = &mut mind.records[contact.record_hint as usize];
        if is_sighted {
            let velocity = target.has_velocity.then(|| self.velocities[contact.target as usize]);
            record.sight(target.position, velocity, step.now);
            if !record.visible {
                record.gain(observer, senses, step.before, step.events);
            }
        } else if !record.visible {
            return;
        }
        let exposure =
            (contact.clear.count_ones() as f32 / f32::from(target.sample_count)).min(1.0);
        let awareness = record.awareness + contact.rate * exposure * step.dt;
        record.raise(observer, senses, awareness, step.events);

        if senses.share_range > 0.0
            && record.level == Level::Alert
            && step.now >= record.next_report
        {
            record.next_report = step.now.after(senses.share_interval);
            let percept = Percept::new(id, Sense::Report, record.position, record.time, 1.0);
            step.reports.push(Report {
                sender: observer,
                due: step.now.after(senses.share_delay),
                percept: Percept { velocity: record.velocity, ..percept },
            });
        }
    }
}

impl Contact {
    fn new(target: u32) -> Self {
        Self {
            target,
            waited: 0.0,
            clear: 0,
            next_sample: 0,
            is_tested: false,
            rank: 0,
            rate: 0.0,
            record_hint: 0,
        }
    }

    /// Lets time pass, and ranks the urgency: the wait, times a weight from 1 at the end of the range
    /// to 2 at the eye. The weight is bounded and the wait is not, so no pair starves.
    #[inline(always)]
    fn wait(&mut self, dt: f32, remoteness: f32) {
        self.waited = (self.waited + dt).min(MAX_COORDINATE);
        let head_start = if self.is_tested { 0.0 } else { NEW_PAIR_HEAD_START };
        let urgency = (self.waited + head_start) * (2.0 - remoteness);
        let rank = (urgency.abs().to_bits() >> RANK_SHIFT).saturating_sub(LOWEST_RANK);
        self.rank = rank.min(RANKS as u32 - 1) as u16;
    }
}

/// A bit for each of the eight entries from `first` that [`View::contains`] would accept.
#[inline(always)]
fn in_view<S: Simd, const D: usize>(
    simd: S,
    view: &View<D>,
    index: &PointIndex<D>,
    first: usize,
) -> u64 {
    let limits = &view.limits[0];
    let mut square = f32x8::splat(simd, 0.0);
    let mut flat_square = square;
    let mut ahead = square;
    for axis in 0..D {
        let offset =
            f32x8::from_slice(simd, &index.coordinates[axis][first..first + 8]) - view.eye[axis];
        square += offset * offset;
        flat_square += offset * (offset * view.angle_axes[axis]);
        ahead += offset * view.facing[axis];
    }
    let alignment = ahead * ahead.abs();
    let is_central =
        square.simd_le(limits.range_squared) & alignment.simd_ge(flat_square * limits.cone);
    let is_peripheral = square.simd_le(limits.peripheral_range_squared)
        & alignment.simd_ge(flat_square * limits.peripheral_cone);
    (is_central | is_peripheral | square.simd_le(limits.proximity_squared)).to_bitmask()
}
