//! The cache format of hub labels. All numbers are little-endian.
//!
//! | Part | Content |
//! |---|---|
//! | Header | `MAGIC`, the version (`u32`), the map's fingerprint and an XXH3 of the body (`u64`) |
//! | Shortcuts | A count, then two ends and two halves each (`u32`) |
//! | Tree steps | A count, then `edge` and `next` each (`u32`) |
//! | Each node | Its order and a count (`u32`), then `cost` (`f64`), `to` and `via` (`u32`) each |
//!
//! The input edges are not stored. The caller derives them from the map again.

use xxhash_rust::xxh3::xxh3_64;

use super::{Edge, Entry, HubLabels, InputEdge, NONE, TreeStep};
use crate::Error;
use crate::error::check_version;

const MAGIC: &[u8] = b"ai-pathing index";
const VERSION: u32 = 1;

fn damaged() -> Error {
    Error::Save("the index is damaged or truncated".into())
}

/// The bytes that are still to be read.
struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }

    fn u32(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn u64(&mut self) -> Option<u64> {
        self.take().map(u64::from_le_bytes)
    }

    fn list<T>(&mut self, read_item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.u32()? as usize;
        // Every item takes at least 8 bytes, so a damaged count cannot allocate much.
        let mut items = Vec::with_capacity(count.min(self.0.len() / 8));
        for _ in 0..count {
            items.push(read_item(self)?);
        }
        Some(items)
    }
}

impl HubLabels {
    pub fn to_bytes(&self, fingerprint: u64) -> Vec<u8> {
        let mut body = Vec::new();
        let mut put = |words: &[u32]| body.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        let shortcuts = &self.edges[self.edges.partition_point(|edge| !edge.is_shortcut())..];
        put(&[shortcuts.len() as u32]);
        for shortcut in shortcuts {
            put([shortcut.ends, shortcut.halves].as_flattened());
        }
        put(&[self.tree_steps.len() as u32]);
        for step in &self.tree_steps {
            put(&[step.edge, step.next]);
        }
        for (&order, entries) in self.order.iter().zip(&self.entries) {
            put(&[order, entries.len() as u32]);
            for entry in entries {
                let cost = entry.cost.to_bits();
                put(&[cost as u32, (cost >> 32) as u32, entry.to, entry.via]);
            }
        }
        let checksum = xxh3_64(&body).to_le_bytes();
        [MAGIC, &VERSION.to_le_bytes(), &fingerprint.to_le_bytes(), &checksum, &body].concat()
    }

    pub fn from_bytes(
        bytes: &[u8],
        fingerprint: u64,
        node_count: usize,
        input: &[InputEdge],
    ) -> Result<Self, Error> {
        let body = Reader(Self::check_cache(bytes, fingerprint)?);
        Self::read(body, node_count, input).filter(Self::is_valid).ok_or_else(damaged)
    }

    /// Returns the body of a cache, if the cache is intact and is for the map with this
    /// fingerprint.
    pub fn check_cache(bytes: &[u8], fingerprint: u64) -> Result<&[u8], Error> {
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            return Err(Error::Save("this is not an index".into()));
        };
        let mut reader = Reader(rest);
        check_version("index", reader.u32().ok_or_else(damaged)?, VERSION)?;
        if reader.u64().ok_or_else(damaged)? != fingerprint {
            return Err(Error::Save("the index was built for another map".into()));
        }
        if reader.u64() != Some(xxh3_64(reader.0)) {
            return Err(damaged());
        }
        Ok(reader.0)
    }

    fn read(mut reader: Reader<'_>, node_count: usize, input: &[InputEdge]) -> Option<Self> {
        let mut edges: Vec<Edge> = input.iter().map(Edge::input).collect();
        edges.extend(
            reader.list(|r| {
                Some(Edge { ends: [r.u32()?, r.u32()?], halves: [r.u32()?, r.u32()?] })
            })?,
        );
        let tree_steps = reader.list(|r| Some(TreeStep { edge: r.u32()?, next: r.u32()? }))?;
        let mut order = Vec::with_capacity(node_count);
        let mut entries = Vec::with_capacity(node_count);
        for _ in 0..node_count {
            order.push(reader.u32()?);
            entries.push(reader.list(|r| {
                Some(Entry { cost: f64::from_bits(r.u64()?), to: r.u32()?, via: r.u32()? })
            })?);
        }
        let core_size = order.iter().filter(|&&order| order == NONE).count();
        reader.0.is_empty().then_some(Self { edges, order, entries, tree_steps, core_size })
    }

    /// Whether every index is in range, and no chain of indices has a cycle.
    fn is_valid(&self) -> bool {
        let edges_are_valid = (0..).zip(&self.edges).all(|(index, edge)| {
            edge.halves == [NONE; 2] || edge.halves.iter().all(|&half| half < index)
        });
        let steps_are_valid = (0..).zip(&self.tree_steps).all(|(index, step)| {
            step.edge == NONE || ((step.edge as usize) < self.edges.len() && step.next < index)
        });
        let entries_are_valid = (0..)
            .zip(&self.entries)
            .all(|(node, entries)| entries.iter().all(|entry| self.is_valid_entry(node, entry)));
        edges_are_valid && steps_are_valid && entries_are_valid
    }

    /// Whether an entry names a hub (in a label) or a real upward edge (at a contracted node).
    fn is_valid_entry(&self, node: u32, entry: &Entry) -> bool {
        let order = self.order[node as usize];
        let joins = |edge: &Edge| edge.ends == [node, entry.to] || edge.ends == [entry.to, node];
        let target_is_valid = if order == NONE {
            (entry.to as usize) < self.core_size
        } else {
            self.order.get(entry.to as usize).is_some_and(|&later| later > order)
                && self.edges.get(entry.via as usize).is_some_and(joins)
        };
        entry.cost >= 0.0 && target_is_valid
    }
}
