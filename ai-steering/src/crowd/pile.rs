//! Separating agents that were spawned on top of each other.
//!
//! Contact resolution takes minutes to separate hundreds of agents, because pressure spreads only
//! between neighbours. Instead, each pile is found by union-find, and its agents move straight out
//! to the points of a sunflower spiral (Vogel, 1979), which fills a disc evenly.

use super::member::{Escape, Member};
use crate::Vector;
use crate::vector::{at_angle, length};

/// Two agents overlap deeply if their distance is below this fraction of the sum of their radii.
pub(super) const DEEP_OVERLAP: f32 = 0.5;
/// An agent is in a pile if it deeply overlaps this many others.
pub(super) const PILE_OVERLAPS: i32 = 3;
/// The maximum time to spread a pile. Agents exceed their maximum speed if they need to.
const MAX_SECONDS: f32 = 4.0;
/// The angle between consecutive points of the spiral, in radians.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;
/// The packing density at which discs on the spiral just clear each other.
const PACKING: f32 = 0.66;

/// Working lists, by member index.
#[derive(Debug, Default)]
pub(super) struct Piles {
    /// A union-find forest.
    parents: Vec<u32>,
    /// The root of each piled member, and the member.
    piled: Vec<[u32; 2]>,
}

impl Piles {
    /// Sends the agents of each pile outward. `overlaps` are the pairs that make the piles.
    pub fn spread(&mut self, members: &mut [Member], overlaps: impl Iterator<Item = [u32; 2]>) {
        self.piled.clear();
        for pair in overlaps {
            if self.piled.is_empty() {
                self.parents.clear();
                self.parents.extend(0..members.len() as u32);
            }
            let [a, b] = pair.map(|member| root(&mut self.parents, member));
            self.parents[a.max(b) as usize] = a.min(b);
            self.piled.extend(pair.map(|member| [0, member]));
        }
        for entry in &mut self.piled {
            entry[0] = root(&mut self.parents, entry[1]);
        }
        self.piled.sort_unstable();
        self.piled.dedup();
        for pile in self.piled.chunk_by_mut(|a, b| a[0] == b[0]) {
            spread_one(members, pile);
        }
    }
}

fn spread_one(members: &mut [Member], pile: &mut [[u32; 2]]) {
    let position = |entry: &[u32; 2]| members[entry[1] as usize].agent.position;
    let first = position(&pile[0]);
    let sum: Vector = pile.iter().map(|entry| position(entry) - first).sum();
    let centre = first + sum / pile.len() as f32;
    pile.sort_unstable_by_key(|entry| (length(position(entry) - centre).to_bits(), entry[1]));

    // Every agent takes the same time, so that the pile expands without any overtaking.
    let mut seconds = 1e-6f32;
    let mut area = 0.0;
    for (number, entry) in pile.iter().enumerate() {
        let member = &mut members[entry[1] as usize];
        let square = member.agent.radius * member.agent.radius;
        let angle = (number as f64 * GOLDEN_ANGLE % std::f64::consts::TAU) as f32;
        let destination = centre + at_angle(angle) * ((area + 0.5 * square) / PACKING).sqrt();
        let offset = destination - member.agent.position;
        area += square;
        seconds = seconds.max(length(offset) / (super::MAX_PUSH_SPEED * member.agent.max_speed));
        member.escape = Some(Escape { velocity: offset, seconds: 1.0 });
    }
    let seconds = seconds.min(MAX_SECONDS);
    for entry in pile {
        if let Some(escape) = &mut members[entry[1] as usize].escape {
            *escape = Escape { velocity: escape.velocity / seconds, seconds };
        }
    }
}

fn root(parents: &mut [u32], mut member: u32) -> u32 {
    while parents[member as usize] != member {
        let grandparent = parents[parents[member as usize] as usize];
        parents[member as usize] = grandparent;
        member = grandparent;
    }
    member
}
