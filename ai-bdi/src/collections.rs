//! The mutable sets, maps and queues of one agent. Terms refer to them by handle, and those to which
//! no term refers are freed by mark and sweep.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::Term;
use crate::term::{CollectionKind, Op};

/// Collections that are smaller than this in all are not worth a sweep.
const LEAST_SWEEP: u64 = 1024;

/// Each term in it is self-contained.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Collection {
    Set(BTreeSet<Term>),
    Map(#[cfg_attr(feature = "serde", serde(with = "crate::saved::pairs"))] BTreeMap<Term, Term>),
    Queue(VecDeque<Term>),
    /// Sorted, least first.
    PriorityQueue(VecDeque<Term>),
}

impl Collection {
    pub fn new(kind: CollectionKind) -> Self {
        match kind {
            CollectionKind::Set => Self::Set(BTreeSet::new()),
            CollectionKind::Map => Self::Map(BTreeMap::new()),
            CollectionKind::Queue => Self::Queue(VecDeque::new()),
            CollectionKind::PriorityQueue => Self::PriorityQueue(VecDeque::new()),
        }
    }

    /// The collection that an [`Op::Contents`] term describes.
    pub fn from_contents(kind: CollectionKind, items: &Term) -> Self {
        let pair = |item: &Term| Some((item.args().first()?.clone(), item.args().get(1)?.clone()));
        match kind {
            CollectionKind::Set => Self::Set(items.items().cloned().collect()),
            CollectionKind::Map => Self::Map(items.items().filter_map(pair).collect()),
            CollectionKind::Queue => Self::Queue(items.items().cloned().collect()),
            CollectionKind::PriorityQueue => Self::PriorityQueue(items.items().cloned().collect()),
        }
    }

    pub fn kind(&self) -> CollectionKind {
        match self {
            Self::Set(_) => CollectionKind::Set,
            Self::Map(_) => CollectionKind::Map,
            Self::Queue(_) => CollectionKind::Queue,
            Self::PriorityQueue(_) => CollectionKind::PriorityQueue,
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Set(set) => set.len(),
            Self::Map(map) => map.len(),
            Self::Queue(queue) | Self::PriorityQueue(queue) => queue.len(),
        }
    }

    /// In order. A map gives `pair(Key,Value)`.
    pub fn items(&self) -> Vec<Term> {
        let pair =
            |(key, value): (&Term, &Term)| Term::structure("pair", [key.clone(), value.clone()]);
        match self {
            Self::Set(set) => set.iter().cloned().collect(),
            Self::Map(map) => map.iter().map(pair).collect(),
            Self::Queue(queue) | Self::PriorityQueue(queue) => queue.iter().cloned().collect(),
        }
    }

    pub fn size(&self) -> u64 {
        1 + self.items().iter().map(Term::size).sum::<u64>()
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Collections {
    #[cfg_attr(feature = "serde", serde(with = "crate::saved::pairs"))]
    all: BTreeMap<u64, Collection>,
    /// About how many parts of terms they hold. A sweep makes it exact.
    pub size: u64,
    /// The size at which the next sweep is due.
    sweep_at: u64,
}

fn number(handle: &Term) -> Option<u64> {
    let number = handle.args().first().filter(|_| handle.op() == Op::Handle)?.as_number()?;
    Some(number as u64)
}

/// Adds the numbers of the handles in a term to `found`.
pub(crate) fn find_handles(term: &Term, found: &mut Vec<u64>) {
    found.extend(number(term));
    for part in term.args().iter().chain(term.items()).chain(term.annotations()) {
        find_handles(part, found);
    }
}

impl Collections {
    pub fn is_unused(&self) -> bool {
        self.all.is_empty()
    }

    /// Returns the handle. The caller adds to the size.
    pub fn add(&mut self, collection: Collection) -> Term {
        let number = self.all.last_key_value().map_or(1, |(last, _)| last.wrapping_add(1));
        self.all.insert(number, collection);
        Term::operator(Op::Handle, [Term::number(number as f64)])
    }

    pub fn get(&self, handle: &Term) -> Option<&Collection> {
        self.all.get(&number(handle)?)
    }

    pub fn get_mut(&mut self, handle: &Term) -> Option<&mut Collection> {
        self.all.get_mut(&number(handle)?)
    }

    pub fn is_sweep_due(&self) -> bool {
        self.size > self.sweep_at.max(LEAST_SWEEP)
    }

    /// Frees those that cannot be reached from `roots`. `marked` is the work that finding the roots
    /// took, and `limit` the largest size allowed.
    pub fn sweep(&mut self, mut roots: Vec<u64>, marked: u64, limit: u64) {
        let mut kept = BTreeMap::new();
        self.size = 0;
        while let Some(number) = roots.pop() {
            let Some(collection) = self.all.remove(&number) else { continue };
            for item in collection.items() {
                find_handles(&item, &mut roots);
            }
            self.size += collection.size();
            kept.insert(number, collection);
        }
        self.all = kept;
        // Growth in proportion to the work of a sweep keeps the cost of sweeping linear.
        self.sweep_at = self.size + (self.size + marked).min(limit.saturating_sub(self.size) / 2);
    }
}
