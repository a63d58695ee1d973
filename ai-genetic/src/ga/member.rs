//! One of a population, and how its standing follows its trials.

use crate::cost::Cost;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Member<G> {
    pub genome: G,
    /// What it is ranked by. Under noise, its mean with each round's own luck taken out.
    pub standing: Cost,
    /// The plain mean of its trials.
    pub mean: Cost,
    pub trials: u32,
}

impl<G> Member<G> {
    #[inline]
    pub fn new(genome: G, cost: Cost) -> Self {
        Self { genome, standing: cost, mean: cost, trials: 1 }
    }
}

/// Memory that [`rank`] uses again each time.
pub(super) type Scratch<G> = (Vec<i64>, Vec<Option<Member<G>>>);

/// Enough bits for a place among the largest population's parents and children.
const PLACE: i64 = (1 << 18) - 1;
const _: () = assert!(2 * crate::algorithm::MAX_POPULATION as i64 <= PLACE);

/// Puts the best first; of equals, the one that came later in the list, so that a population can
/// drift across a plateau.
///
/// Single words sort several times as fast as members do, so each gets one: the leading bits of its
/// standing, and its place. Standings that differ only in the last bits are then put right.
pub(super) fn rank<G>(members: &mut Vec<Member<G>>, (keys, waiting): &mut Scratch<G>) {
    let place = |key: i64| (!key & PLACE) as usize;
    keys.clear();
    keys.extend(members.iter().zip(0..).map(|(member, at)| (member.standing.key() | PLACE) - at));
    keys.sort_unstable();
    let exact = |&key: &i64| (members[place(key)].standing, key);
    if !keys.is_sorted_by_key(exact) {
        keys.sort_unstable_by_key(exact);
    }
    waiting.extend(members.drain(..).map(Some));
    members.extend(keys.iter().filter_map(|&key| waiting[place(key)].take()));
    waiting.clear();
}

/// Gives each survivor one more trial.
///
/// Their old standings are too good, since they were chosen for them, and the round's shared seed
/// may be easy or hard. Both errors are common to the group, so it is first moved to the level that
/// it has just shown. Survivors and children are then compared on equal terms.
pub(super) fn retry<G>(survivors: &mut [Member<G>], costs: &[Cost]) {
    let changes = survivors.iter().zip(costs).map(|(old, new)| new.get() - old.standing.get());
    let (count, shift, _) = crate::statistics::moments(changes.filter(|change| change.is_finite()));
    for (member, &cost) in survivors.iter_mut().zip(costs) {
        member.trials = member.trials.saturating_add(1);
        let share = 1.0 / f64::from(member.trials);
        let level = Cost::new(member.standing.get() + if count > 0 { shift } else { 0.0 });
        member.standing = level.toward(cost, share);
        member.mean = member.mean.toward(cost, share);
    }
}
