//! A fixed run of each of `ai-fsm`'s tools, with every curve and every kind of draw.

use ai_fsm::rand::{RngExt, SeedableRng};
use ai_fsm::{Never, Status, finite, fuzzy, tasks, tree, utility};
use anyhow::Result;
use rand_pcg::Pcg32;

ai_fsm::names! {
    enum Act { A, B, C }
    enum Input { X, Y }
}

const FINITE: &str = "[
    (name: A, transitions: [(to: B, weight: 0.3), (to: C, weight: 0.6, when: [X])]),
    (name: B, transitions: [(to: A, after: 0.3)]),
    (name: C, transitions: [(to: B, unless: [Y])]),
]";
const FUZZY: &str = "(states: [
    (name: A, degree: [(input: X, curve: Logistic(7))], rise: 2, transitions: [(to: B, rate: 0.7)]),
    (name: B, transitions: [(to: C, when: [(input: Y, curve: Power(1.7))], rate: 3)]),
    (name: C, fall: 0.4, transitions: [(to: A, when: [(input: X, from: 0.9, to: 0.2), (input: Y, curve: Peak)])]),
])";
const UTILITY: &str = "(pick: Weighted, actions: [
    (name: A, factors: [(input: X, curve: Smooth), (input: Y, weight: -0.2, curve: Step)]),
    (name: B, outcomes: [(given: [(input: Y, curve: Power(0.4))], value: 0.9), (chance: 0.3, value: -0.1)]),
])";
const TREE: &str = "ReactiveSelector([
    Cooldown(0.7, Sequence([Check(X), Do(A)])),
    Timeout(0.5, Random([(0.2, Repeat(2, Do(B))), (0.7, Parallel(1, [Wait(0.2), Do(C)]))])),
])";
const TASKS: &str = "[(name: A, repeat: true, steps: [B, C]), (name: B, until: [X]), (name: C)]";

/// The inputs of this tick, and an FNV-1a hash of everything so far.
struct World {
    inputs: [f32; 2],
    hash: u64,
}

impl World {
    fn note(&mut self, word: u32) {
        self.hash = (self.hash ^ u64::from(word)).wrapping_mul(0x0100_0000_01b3);
    }
}

impl tree::Handler<Act, Input> for World {
    fn check(&mut self, input: Input) -> bool {
        self.inputs[input as usize] > 0.6
    }

    fn act(&mut self, action: Act, _: f32) -> Status {
        self.note(action as u32);
        if self.inputs[1] > 0.7 { Status::Success } else { Status::Running }
    }
}

impl tasks::Handler<Act, Input> for World {
    type Target = ();

    fn check(&mut self, input: Input, (): ()) -> bool {
        tree::Handler::check(self, input)
    }

    fn act(&mut self, task: Act, (): (), dt: f32) -> Status {
        tree::Handler::act(self, task, dt)
    }
}

/// A hash of every state, degree, score and action over 2,000 ticks.
pub fn hash() -> Result<u64> {
    let finite = finite::Machine::<Act, Never, Input>::from_ron("finite", FINITE)?;
    let fuzzy = fuzzy::Machine::<Act, Input>::from_ron("fuzzy", FUZZY)?;
    let chooser = utility::Chooser::<Act, Input>::from_ron("utility", UTILITY)?;
    let (tree, playbook) =
        (tree::Tree::from_ron("tree", TREE)?, tasks::Playbook::from_ron("tasks", TASKS)?);

    let (rng, dt) = (&mut Pcg32::seed_from_u64(1), 1.0 / 30.0);
    let world = &mut World { inputs: [0.0; 2], hash: 0xcbf2_9ce4_8422_2325 };
    let (mut state, mut crowd) =
        (finite.start(&mut |_| false, rng), [fuzzy.start(&mut |_| 0.0); 41]);
    let (mut choice, mut place, mut queue) =
        (utility::Agent::new(), tree.start(), tasks::Agent::new());
    playbook.order(&mut queue, tasks::Order::Replace, Act::A, (), world)?;
    for _ in 0..2000 {
        world.inputs = [rng.random(), rng.random()];
        let inputs = world.inputs;
        let mut read = |input| inputs[input as usize];
        finite.tick(&mut state, dt, &mut |input| read(input) > 0.5, rng);
        world.note(state.state() as u32);
        fuzzy.tick(&mut crowd[0], dt, &mut read);
        fuzzy.tick_all(&mut crowd[1..], dt, |id, input| read(input) * id as f32 / 30.0);
        crowd
            .iter()
            .for_each(|agent| world.note(agent.blend(|s| [1.0 + s as u8 as f32])[0].to_bits()));
        chooser.tick(&mut choice, dt, &mut read, rng);
        for option in chooser.explain(&choice, &read).options {
            world.note(option.score.to_bits() ^ u32::from(option.running));
        }
        tree.tick(&mut place, dt, world, rng);
        playbook.tick(&mut queue, dt, world);
    }
    Ok(world.hash)
}
