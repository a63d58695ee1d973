//! An index as bytes: a magic word, and then little-endian `u32`s and `u64`s.
//!
//! The version, the map's fingerprint and an XXH3 of the rest come first. Then come the shortcuts,
//! the steps, and each node's order and ways, every list after its length. The map's own edges are
//! not stored: they are made again from the map.

use xxhash_rust::xxh3::xxh3_64;

use super::{Edge, Hubs, Link, NONE, Step, Way};
use crate::Error;
use crate::error::check_version;

const MAGIC: &[u8] = b"ai-pathing index";
const VERSION: u32 = 1;

fn damaged() -> Error {
    Error::Save("the index is damaged or cut short".into())
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Option<[u8; N]> {
        let bytes;
        (bytes, self.0) = self.0.split_first_chunk()?;
        Some(*bytes)
    }

    fn word(&mut self) -> Option<u32> {
        self.take().map(u32::from_le_bytes)
    }

    fn long(&mut self) -> Option<u64> {
        self.take().map(u64::from_le_bytes)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.word()? as usize;
        let mut items = Vec::with_capacity(count.min(self.0.len() / 8));
        (0..count).try_for_each(|_| item(self).map(|item| items.push(item))).map(|()| items)
    }
}

impl Hubs {
    pub fn to_bytes(&self, fingerprint: u64) -> Vec<u8> {
        let mut body = Vec::new();
        let mut put = |words: &[u32]| body.extend(words.iter().flat_map(|word| word.to_le_bytes()));
        let shortcuts = &self.edges[self.edges.partition_point(|edge| edge.halves[0] == NONE)..];
        put(&[shortcuts.len() as u32]);
        shortcuts.iter().for_each(|edge| put([edge.ends, edge.halves].as_flattened()));
        put(&[self.steps.len() as u32]);
        self.steps.iter().for_each(|step| put(&[step.edge, step.next]));
        for (&order, ways) in self.order.iter().zip(&self.ways) {
            put(&[order, ways.len() as u32]);
            ways.iter().for_each(|way| {
                put(&[
                    way.cost.to_bits() as u32,
                    (way.cost.to_bits() >> 32) as u32,
                    way.to,
                    way.via,
                ])
            });
        }
        [
            MAGIC,
            &VERSION.to_le_bytes(),
            &fingerprint.to_le_bytes(),
            &xxh3_64(&body).to_le_bytes(),
            &body,
        ]
        .concat()
    }

    pub fn from_bytes(
        bytes: &[u8],
        fingerprint: u64,
        count: usize,
        links: &[Link],
    ) -> Result<Self, Error> {
        let reader = Reader(Self::check_cache(bytes, fingerprint)?);
        Self::read(reader, Self::unjoined(count, links)).filter(Self::is_sound).ok_or_else(damaged)
    }

    /// The body of a cache, if it is whole and for the map with this fingerprint.
    pub fn check_cache(bytes: &[u8], fingerprint: u64) -> Result<&[u8], Error> {
        let mut reader = Reader(
            bytes.strip_prefix(MAGIC).ok_or_else(|| Error::Save("this is not an index".into()))?,
        );
        check_version("index", reader.word().ok_or_else(damaged)?, VERSION)?;
        if reader.long().ok_or_else(damaged)? != fingerprint {
            return Err(Error::Save("the index was built for another map".into()));
        } else if reader.long() != Some(xxh3_64(reader.0)) {
            return Err(damaged());
        }
        Ok(reader.0)
    }

    fn read(mut reader: Reader<'_>, mut hubs: Self) -> Option<Self> {
        hubs.edges.extend(reader.list(|r| {
            Some(Edge { ends: [r.word()?, r.word()?], halves: [r.word()?, r.word()?] })
        })?);
        hubs.steps = reader.list(|r| Some(Step { edge: r.word()?, next: r.word()? }))?;
        for (order, ways) in hubs.order.iter_mut().zip(&mut hubs.ways) {
            *order = reader.word()?;
            *ways = reader.list(|r| {
                Some(Way { cost: f64::from_bits(r.long()?), to: r.word()?, via: r.word()? })
            })?;
        }
        hubs.core = hubs.order.iter().filter(|&&order| order == NONE).count();
        reader.0.is_empty().then_some(hubs)
    }

    /// Whether every number points at something, and nothing can lead round in a circle.
    fn is_sound(&self) -> bool {
        let edges = (0..).zip(&self.edges).all(|(index, edge)| {
            edge.halves == [NONE; 2] || edge.halves.iter().all(|&half| half < index)
        });
        let steps = (0..).zip(&self.steps).all(|(index, step)| {
            step.edge == NONE || (step.edge as usize) < self.edges.len() && step.next < index
        });
        let is_way_up = |node: u32, order: u32, way: &Way| {
            let joins = |edge: &Edge| edge.ends == [node, way.to] || edge.ends == [way.to, node];
            self.order.get(way.to as usize).is_some_and(|&later| later > order)
                && self.edges.get(way.via as usize).is_some_and(joins)
        };
        let ways = (0..).zip(self.order.iter().zip(&self.ways)).all(|(node, (&order, ways))| {
            let fits = |way: &Way| {
                if order == NONE {
                    (way.to as usize) < self.core
                } else {
                    is_way_up(node, order, way)
                }
            };
            ways.iter().all(|way| way.cost >= 0.0 && fits(way))
        });
        edges && steps && ways
    }
}
