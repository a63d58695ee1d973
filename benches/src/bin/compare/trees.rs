//! A behaviour tree against the same one in `bonsai-bt`.

use std::path::Path;

use ai_fsm::Status;
use ai_fsm::tree::Handler;
use anyhow::Result;
use benches::decisions::{AGENTS, Act, Fact, Senses, Trail, rounds, tree};
use bonsai_bt::{ActionArgs, BT, Behavior, Event, UpdateArgs};
use rand::SeedableRng;
use rand_pcg::Pcg32;

use crate::race::{Race, time};

#[derive(Clone, Copy)]
enum Leaf {
    Check(Fact),
    Do(Act),
}

fn peer_tree(reactive: bool) -> Behavior<Leaf> {
    let branch = |facts: &[Fact], act| {
        let leaves = facts.iter().map(|&fact| Leaf::Check(fact)).chain([Leaf::Do(act)]);
        Behavior::Sequence(leaves.map(Behavior::Action).collect()).memory(!reactive)
    };
    let branches = vec![
        branch(&[Fact::Hurt], Act::Flee),
        branch(&[Fact::SeesFoe, Fact::Near], Act::Strike),
        branch(&[Fact::Hungry, Fact::SeesFood], Act::Eat),
        branch(&[Fact::SeesFoe], Act::Pursue),
    ];
    Behavior::Select(branches).memory(!reactive)
}

/// One tick of the peer, which must be reset when it has finished.
fn peer_tick(peer: &mut BT<Leaf, ()>, event: &Event, mut senses: Senses<'_>) -> Status {
    let outcome = peer.tick(event, &mut |leaf: ActionArgs<'_, Event, Leaf>, _| {
        let status = match *leaf.action {
            Leaf::Check(fact) => senses.check(fact).into(),
            Leaf::Do(act) => senses.act(act, leaf.dt),
        };
        match status {
            Status::Running => bonsai_bt::RUNNING,
            Status::Success => (bonsai_bt::Success, leaf.dt),
            Status::Failure => (bonsai_bt::Failure, leaf.dt),
        }
    });
    let status = outcome.map(|(status, _)| status);
    if status == Some(bonsai_bt::Running) {
        return Status::Running;
    }
    peer.reset_bt();
    (status == Some(bonsai_bt::Success)).into()
}

pub fn ticks(_: Option<&Path>) -> Result<Race> {
    let (mut race, rounds) = (Race::against("bonsai-bt 0.14"), rounds());
    let (rng, event) = (&mut Pcg32::seed_from_u64(1), Event::from(UpdateArgs { dt: 0.1 }));
    for (name, reactive) in [("remembering", false), ("reactive", true)] {
        let tree = tree(reactive)?;
        let mut ours = vec![tree.start(); AGENTS];
        // A reactive tree keeps nothing between ticks there, so one can serve every agent, in cache.
        let mut theirs = vec![BT::new(peer_tree(reactive), ()); if reactive { 1 } else { AGENTS }];
        let mut ours = |round: &Vec<u8>| {
            let trail = &mut Trail::default();
            for (agent, &bits) in ours.iter_mut().zip(round) {
                let status = tree.tick(agent, 0.1, &mut Senses { bits, trail }, rng);
                trail.note(status as u32);
            }
            trail.0
        };
        let mut theirs = |round: &Vec<u8>| {
            let trail = &mut Trail::default();
            for (id, &bits) in round.iter().enumerate() {
                let peer = &mut theirs[if reactive { 0 } else { id }];
                let status = peer_tick(peer, &event, Senses { bits, trail });
                trail.note(status as u32);
            }
            trail.0
        };
        for round in &rounds {
            race.check("the actions and statuses", ours(round).into(), theirs(round).into(), 0.0)?;
        }
        race.record(
            name,
            time(&rounds, ours) / AGENTS as f64,
            time(&rounds, theirs) / AGENTS as f64,
        );
    }
    Ok(race)
}
