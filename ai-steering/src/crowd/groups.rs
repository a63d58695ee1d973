//! Group arrival: how agents with the same goal gather around it.
//!
//! If each agent stopped where it first met the others, the group would form a tail on the side
//! that they came from. Instead, a newcomer moves around the group's edge, pushing inward, until it
//! is within the disc that the whole group should fill.

use super::member::{Member, Side};
use super::rest::{Blocker, MAX_DISPLACEMENTS};
use crate::vector::{cross, length};
use crate::{Obstacles, Vector};

/// The expected packing density of a group's disc.
const PACKING: f32 = 0.7;
/// The disc is shifted away from the resting members by this multiple of their mean offset, so that
/// newcomers even out the group.
const BALANCING: f32 = 1.0;
/// The size of the Bloom filter of goals, in 64-bit words.
const FILTER_WORDS: usize = 32;

/// Where a moving agent is relative to its group.
#[derive(Clone, Copy, Debug)]
pub(super) enum GroupPosition {
    /// The agent has not reached the group, or a wall is between it and the target.
    Apart,
    /// The agent is at the edge of the group, and there is room toward this side.
    Outside(Side),
    /// The agent may rest here, and stays at rest while it is within `leash` of the target.
    Inside { leash: f32 },
}

#[derive(Clone, Copy, Debug, Default)]
struct Group {
    /// The sum of the members' squared radii.
    area: f32,
    /// The sum of the resting members' offsets from the target.
    offsets: Vector,
    resting: u32,
}

impl Member {
    #[inline]
    pub fn position_in_group(
        &self,
        blocker: Blocker,
        groups: &Groups,
        obstacles: &Obstacles,
    ) -> GroupPosition {
        if !blocker.is_groupmate() {
            return GroupPosition::Apart;
        }
        let position = self.agent.position;
        let distance = self.distance();
        let group = groups.of(self);
        let radius = (group.area / PACKING).sqrt() + self.agent.radius;
        let has_met_group = blocker == Blocker::Group;
        if !has_met_group && distance > radius || obstacles.cast(position, self.target).is_some() {
            return GroupPosition::Apart;
        }
        let shift = group.offsets * (-BALANCING / group.resting.max(1) as f32);
        let hit = obstacles.cast(self.target, self.target + shift);
        let centre = self.target + shift * hit.map_or(1.0, |hit| hit.fraction);
        let old_leash = self.journey.leash.filter(|&leash| distance <= leash);
        if let Some(leash) = old_leash {
            GroupPosition::Inside { leash }
        } else if distance.max(length(position - centre)) <= radius {
            GroupPosition::Inside { leash: radius + self.agent.radius }
        } else if !has_met_group {
            GroupPosition::Apart
        } else if self.journey.displacements > MAX_DISPLACEMENTS {
            GroupPosition::Inside { leash: distance + 2.0 * self.agent.radius }
        } else if cross(self.target - position, group.offsets) < 0.0 {
            GroupPosition::Outside(Side::Left)
        } else {
            GroupPosition::Outside(Side::Right)
        }
    }
}

/// The groups that some agent is trying to join in this step.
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
        // Most members are in none of these groups, which a Bloom filter shows without a search.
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

    /// The key's word and bit in a Bloom filter with one hash function (Fibonacci hashing).
    #[inline]
    fn filter_bit(self) -> (usize, u64) {
        let hash = self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48;
        ((hash >> 6) as usize % FILTER_WORDS, 1 << (hash % 64))
    }
}
