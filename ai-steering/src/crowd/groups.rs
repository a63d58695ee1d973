//! How agents with one goal gather round it.
//!
//! Left alone, they would stop where they first meet the others, and form a tail on the side from
//! which they came. So a newcomer goes round the edge, pushing in, until it is within the disc that
//! the whole group should fill.

use super::member::{Member, Side};
use super::rest::{Blocker, MAX_DISPLACEMENTS};
use crate::vector::{cross, length};
use crate::{Obstacles, Vector};

/// The share of a group's disc that its members are expected to cover.
const PACKING: f32 = 0.7;
/// The disc leans away from those who are at rest, by this multiple of their mean offset, so that
/// newcomers even the group out.
const LEAN: f32 = 1.0;
const FILTER_WORDS: usize = 32;

/// Where a walker is in relation to its group.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// It has not met the group, or a wall is between it and the target.
    Apart,
    /// It is at the edge, and there is room toward this side.
    Outside(Side),
    /// It may rest here, for as long as it is within `leash` of the target.
    Inside { leash: f32 },
}

#[derive(Clone, Copy, Debug, Default)]
struct Group {
    /// The sum of the members' squared radii.
    area: f32,
    /// The sum of the offsets from the target of those at rest.
    offsets: Vector,
    resting: u32,
}

impl Member {
    #[inline]
    pub fn place_in_group(
        &self,
        blocker: Blocker,
        groups: &Groups,
        obstacles: &Obstacles,
    ) -> Place {
        if !blocker.is_groupmate() {
            return Place::Apart;
        }
        let position = self.agent.position;
        let distance = self.distance();
        let group = groups.of(self);
        let radius = (group.area / PACKING).sqrt() + self.agent.radius;
        let has_met_group = blocker == Blocker::Group;
        if !has_met_group && distance > radius || obstacles.cast(position, self.target).is_some() {
            return Place::Apart;
        }
        let lean = group.offsets * (-LEAN / group.resting.max(1) as f32);
        let hit = obstacles.cast(self.target, self.target + lean);
        let centre = self.target + lean * hit.map_or(1.0, |hit| hit.fraction);
        let old_leash = self.journey.leash.filter(|&leash| distance <= leash);
        if let Some(leash) = old_leash {
            Place::Inside { leash }
        } else if distance.max(length(position - centre)) <= radius {
            Place::Inside { leash: radius + self.agent.radius }
        } else if !has_met_group {
            Place::Apart
        } else if self.journey.displacements > MAX_DISPLACEMENTS {
            Place::Inside { leash: distance + 2.0 * self.agent.radius }
        } else if cross(self.target - position, group.offsets) < 0.0 {
            Place::Outside(Side::Left)
        } else {
            Place::Outside(Side::Right)
        }
    }
}

/// The groups that somebody is trying to join in this step.
#[derive(Debug, Default)]
pub(super) struct Groups {
    /// Sorted by the bits of their goals.
    groups: Vec<(GoalKey, Group)>,
}

impl Groups {
    /// Measures the groups whose goals are in `joining`. `goals` has the goal of each of `members`.
    pub fn measure(
        &mut self,
        joining: impl Iterator<Item = GoalKey>,
        goals: impl Iterator<Item = GoalKey>,
        members: &[Member],
    ) {
        self.groups.clear();
        self.groups.reserve(members.len());
        for key in joining {
            if self.groups.last().is_none_or(|last| last.0 != key) {
                self.groups.push((key, Group::default()));
            }
        }
        if self.groups.is_empty() {
            return;
        }
        self.groups.sort_unstable_by_key(|group| group.0);
        self.groups.dedup_by_key(|group| group.0);
        // Most members are in none of them, which one bit usually shows.
        let mut filter = [0u64; FILTER_WORDS];
        for &(key, _) in &self.groups {
            let (word, bit) = key.filter_bit();
            filter[word] |= bit;
        }
        for (key, member) in goals.zip(members) {
            let (word, bit) = key.filter_bit();
            if filter[word] & bit == 0 {
                continue;
            }
            let Some(found) = self.find(key) else { continue };
            let group = &mut self.groups[found].1;
            group.area += member.agent.radius * member.agent.radius;
            if !member.is_walking() {
                group.offsets += member.agent.position - member.target;
                group.resting += 1;
            }
        }
    }

    fn of(&self, member: &Member) -> Group {
        self.find(GoalKey::of(member)).map(|found| self.groups[found].1).unwrap_or_default()
    }

    fn find(&self, key: GoalKey) -> Option<usize> {
        self.groups.binary_search_by_key(&key, |group| group.0).ok()
    }
}

/// The bits of a goal, which are the same for all members of a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GoalKey(u64);

impl GoalKey {
    #[inline]
    pub fn of(member: &Member) -> Self {
        // Adding zero makes the bits of -0 those of 0.
        let bits = |part: f32| u64::from((part + 0.0).to_bits());
        Self(bits(member.agent.goal.x) << 32 | bits(member.agent.goal.y))
    }

    /// Its word and bit in a Bloom filter with one hash.
    #[inline]
    fn filter_bit(self) -> (usize, u64) {
        let hash = self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48;
        ((hash >> 6) as usize % FILTER_WORDS, 1 << (hash % 64))
    }
}
