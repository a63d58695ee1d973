//! One step of a crowd: sort, choose velocities, push apart, move.

use super::contacts::Contacts;
use super::groups::{Grouped, settle};
use super::plan::{NOBODY, Note};
use super::sense::Seen;
use super::{Crowd, Explanation};
use crate::Id;
use crate::cells::Cells;
use crate::error::WORLD;
use crate::vector::{limit, step_seconds};

/// The most parts into which a long step is cut.
const MAX_PARTS: f32 = 64.0;

/// Working lists. Those after `cells` are by sorted place.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub xs: Vec<f32>,
    pub ys: Vec<f32>,
    pub candidates: Vec<u32>,
    pub grouped: Vec<Grouped>,
    pub cells: Cells,
    pub seen: Vec<Seen>,
    pub notes: Vec<Note>,
    pub contacts: Contacts,
}

impl Crowd {
    /// Moves everyone for `dt` seconds.
    ///
    /// A long step is cut into parts in which nobody goes further than half its radius. There are
    /// at most 64, and time beyond them is dropped. A step under a microsecond does nothing.
    pub fn step(&mut self, dt: f32) {
        let (dt, longest) = (step_seconds(dt), self.longest_step());
        let parts = (dt / longest * 0.999).ceil().clamp(1.0, MAX_PARTS);
        (0..parts as usize).for_each(|_| self.advance((dt / parts).min(longest), true));
    }

    /// Sets every velocity and moves nobody, for a game with physics of its own. Read the
    /// velocities, move your bodies, and [`teleport`](Self::teleport) the agents after them.
    pub fn steer(&mut self, dt: f32) {
        self.advance(step_seconds(dt).min(1e6), false);
    }

    /// What an agent would do in a step of `dt` seconds, and why. It costs about a step.
    pub fn explain(&self, id: Id, dt: f32) -> Option<Explanation> {
        let (watched, dt) = (self.ids.place(id)?, step_seconds(dt).min(self.longest_step()));
        let mut found = None;
        self.plan(&mut Scratch::default(), dt.max(1e-6), &mut |member, explain| {
            if member == watched {
                found = Some(explain());
            }
        });
        found
    }

    fn longest_step(&self) -> f32 {
        let rate = |most: f32, agent: &super::Agent| most.max(agent.max_speed / agent.radius);
        (0.5 / self.members.iter().map(|member| &member.agent).fold(1e-6, rate)).max(1e-6)
    }

    fn advance(&mut self, dt: f32, moving: bool) {
        if self.is_empty() || dt < 1e-6 {
            return;
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        self.plan(&mut scratch, dt, &mut |_, _| {});
        let Scratch { cells, seen, notes, contacts, grouped, .. } = &mut scratch;
        for (a, note) in (0..).zip(notes.iter()) {
            for &b in note.close.iter().take_while(|&&b| b != NOBODY) {
                if a < b
                    || !notes[b as usize].close.iter().fold(false, |found, &c| found | (c == a))
                {
                    contacts.add_pair(seen, a, b);
                }
            }
        }
        contacts.relax(seen, self.seed);
        for (place, &member) in cells.order.iter().enumerate() {
            let (member, mut motion) = (&mut self.members[member as usize], contacts.moves[place]);
            let (from, radius) = (member.agent.position, member.agent.radius);
            (member.leftward, member.rest) = (notes[place].leftward, notes[place].rest);
            if notes[place].beside_wall {
                let end = self.obstacles.slide(from, from + motion, 0.98 * radius);
                motion = limit(end - from, seen[place].stride);
            }
            member.agent.velocity = motion / dt;
            member.remember(dt);
            if moving {
                member.agent.position = (from + motion).map(|x| x.clamp(-WORLD, WORLD));
            }
        }
        settle(&mut self.members, grouped, dt);
        self.scratch = scratch;
    }
}
