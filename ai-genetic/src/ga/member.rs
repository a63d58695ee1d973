//! The members of a population, their ranking, and their re-evaluation under noise.

use crate::cost::Cost;
use crate::statistics::Moments;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Member<G> {
    pub genome: G,
    /// The cost that the member is ranked by. Under noise, this is its mean corrected for the
    /// difficulty of each round.
    #[cfg_attr(feature = "serde", serde(rename = "standing"))]
    pub rank_cost: Cost,
    /// The plain mean of its trials.
    pub mean: Cost,
    pub trials: u32,
}

impl<G> Member<G> {
    #[inline]
    pub fn new(genome: G, cost: Cost) -> Self {
        Self { genome, rank_cost: cost, mean: cost, trials: 1 }
    }
}

/// Memory that [`rank`] reuses.
pub(super) type Scratch<G> = (Vec<i64>, Vec<Option<Member<G>>>);

/// A mask with enough bits for an index among the largest population's parents and children.
const INDEX_MASK: i64 = (1 << 18) - 1;
const _: () = assert!(2 * crate::algorithm::MAX_POPULATION as i64 <= INDEX_MASK);

/// Sorts the members with the best first. Among equals the later one comes first, so that a
/// population can drift across a plateau.
///
/// Integers sort several times as fast as members, so each member gets one key: the leading bits of
/// its cost, followed by its inverted index. A second sort is needed only if two costs differ in
/// just the discarded bits.
pub(super) fn rank<G>(members: &mut Vec<Member<G>>, (keys, unsorted): &mut Scratch<G>) {
    let index_of = |key: i64| (!key & INDEX_MASK) as usize;
    keys.clear();
    keys.extend(
        members
            .iter()
            .zip(0..)
            .map(|(member, index)| (member.rank_cost.key() | INDEX_MASK) - index),
    );
    keys.sort_unstable();
    let exact = |&key: &i64| (members[index_of(key)].rank_cost, key);
    if !keys.is_sorted_by_key(exact) {
        keys.sort_unstable_by_key(exact);
    }
    unsorted.extend(members.drain(..).map(Some));
    members.extend(keys.iter().filter_map(|&key| unsorted[index_of(key)].take()));
    unsorted.clear();
}

/// Adds one more trial to each survivor.
///
/// The survivors' old costs are biased, because they were selected for them, and the round's shared
/// seed may be easy or hard. Both errors are common to the group, so the group is first shifted to
/// its mean in this round. Survivors and children can then be compared fairly.
pub(super) fn reevaluate<G>(survivors: &mut [Member<G>], costs: &[Cost]) {
    let changes = survivors.iter().zip(costs).map(|(old, new)| new.get() - old.rank_cost.get());
    let Moments { count, mean: shift, .. } =
        Moments::of(changes.filter(|change| change.is_finite()));
    for (member, &cost) in survivors.iter_mut().zip(costs) {
        member.trials = member.trials.saturating_add(1);
        let fraction = 1.0 / f64::from(member.trials);
        let level = Cost::new(member.rank_cost.get() + if count > 0 { shift } else { 0.0 });
        member.rank_cost = level.toward(cost, fraction);
        member.mean = member.mean.toward(cost, fraction);
    }
}
