//! What holds for every tree, and the same trees as plain objects that each keep their own state.

use ai_fsm::Name;
use ai_fsm::Status::{self, Failure, Running, Success};
use ai_fsm::tree::{Handler, Kind, Node};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::tree::{A, Bt, G, Log};
use crate::{reloaded, rng};

/// Trees with these kinds above their leaves.
fn trees(branching: Vec<Kind<A, G>>) -> impl Strategy<Value = Node<A, G>> {
    use Kind::*;
    let leaf = prop_oneof![
        3 => select(A::ALL).prop_map(Node::action),
        2 => select(G::ALL).prop_map(Node::check),
        1 => (0..3u8).prop_map(|seconds| Node::wait(seconds.into())),
    ];
    let decorators = [Invert, Succeed, Fail, Repeat(2), Retry(3), UntilSuccess, UntilFailure];
    let decorators = [&decorators[..], &[Forever, Timeout(2.0), Cooldown(3.0)]].concat();
    leaf.prop_recursive(5, 40, 4, move |inner| {
        let branch = |(kind, children): (_, Vec<_>)| match kind {
            Parallel(need) => Node::new(Parallel(need.min(children.len() as u16)), children),
            Random => Node::random(children.into_iter().map(|child| (0.5, child))),
            UtilitySelector(_) => {
                let scored = |(index, child): (u8, Node<A, G>)| {
                    child.under(Score(ai_fsm::tree::Score::Fixed((index % 3).into())))
                };
                Node::new(kind, (0..).zip(children).map(scored))
            }
            _ => Node::new(kind, children),
        };
        prop_oneof![
            2 => (select(branching.clone()), vec(inner.clone(), 1..5)).prop_map(branch),
            1 => (inner, select(decorators.clone())).prop_map(|(node, kind)| node.under(kind)),
        ]
    })
}

fn worlds() -> impl Strategy<Value = Vec<([bool; 2], [Status; 4])>> {
    let result = select(vec![Running, Running, Success, Failure]);
    vec((any::<[bool; 2]>(), proptest::array::uniform4(result)), 1..30)
}

/// A node that notes on which tick it began, where the real tree counts seconds.
struct Oracle {
    kind: Kind<A, G>,
    children: Vec<Self>,
    began: Option<u32>,
    count: usize,
    ended: Option<Status>,
    ready: u32,
}

impl Oracle {
    fn new(node: &Node<A, G>) -> Self {
        let children = node.children.iter().map(Self::new).collect();
        Self { kind: node.kind, children, began: None, count: 0, ended: None, ready: 0 }
    }

    fn clear(&mut self) {
        (self.began, self.count, self.ended) = (None, 0, None);
        self.children.iter_mut().for_each(Self::clear);
    }

    fn tick(&mut self, now: u32, log: &mut Log) -> Status {
        let age = (now - *self.began.get_or_insert(now)) as f32;
        let status = match self.kind {
            Kind::Do(action) => log.act(action, 1.0),
            Kind::Check(guard) => log.check(guard).into(),
            Kind::Wait(due) => {
                if age >= due {
                    Success
                } else {
                    Running
                }
            }
            Kind::Timeout(due) if age >= due => Failure,
            Kind::Cooldown(_) if now < self.ready => Failure,
            Kind::Sequence => self.series(self.count, Success, now, log),
            Kind::Selector => self.series(self.count, Failure, now, log),
            Kind::ReactiveSelector => self.series(0, Failure, now, log),
            Kind::Parallel(need) => self.parallel(need.into(), now, log),
            _ => self.decorate(now, log),
        };
        if status != Running {
            self.clear();
        }
        status
    }

    fn series(&mut self, first: usize, onward: Status, now: u32, log: &mut Log) -> Status {
        for at in first..self.children.len() {
            let status = self.children[at].tick(now, log);
            if status != onward {
                self.count = at;
                self.children[at + 1..].iter_mut().for_each(Self::clear);
                return status;
            }
        }
        onward
    }

    fn parallel(&mut self, need: usize, now: u32, log: &mut Log) -> Status {
        for at in 0..self.children.len() {
            let child = &mut self.children[at];
            child.ended =
                child.ended.or_else(|| Some(child.tick(now, log)).filter(|&s| s != Running));
            if self.children.iter().filter(|child| child.ended == Some(Success)).count() >= need {
                return Success;
            } else if self.children.iter().filter(|c| c.ended != Some(Failure)).count() < need {
                return Failure;
            }
        }
        Running
    }

    fn decorate(&mut self, now: u32, log: &mut Log) -> Status {
        let status = self.children[0].tick(now, log);
        self.count += usize::from(status != Running);
        let [on_success, on_failure] = match self.kind {
            Kind::Invert => [Failure, Success],
            Kind::Succeed => [Success; 2],
            Kind::Fail => [Failure; 2],
            Kind::Forever => [Running; 2],
            Kind::UntilSuccess => [Success, Running],
            Kind::UntilFailure => [Running, Success],
            Kind::Repeat(n) if self.count < n.into() => [Running, Failure],
            Kind::Retry(n) if self.count < n.into() => [Success, Running],
            _ => [Success, Failure],
        };
        if let (Kind::Cooldown(seconds), Success) = (self.kind, status) {
            self.ready = now + seconds as u32;
        }
        match status {
            Running => Running,
            Success => on_success,
            Failure => on_failure,
        }
    }
}

/// The most actions that were ever running at once. Every start must have had exactly one end.
fn most_at_once(hooks: &[(char, A)]) -> usize {
    let (mut running, mut most) = (Vec::new(), 0);
    for &(sign, action) in hooks {
        running.extend((sign == '+').then_some(action));
        most = most.max(running.len());
        let at = running.iter().position(|&a| a == action).expect("it acts without having started");
        if matches!(sign, '.' | '-') {
            running.remove(at);
        }
    }
    assert_eq!(running, []);
    most
}

/// The hooks of a life on one tree and then on another.
fn life(
    trees: [&Bt; 2],
    worlds: &[([bool; 2], [Status; 4])],
    save: bool,
    migrate: bool,
) -> Vec<(char, A)> {
    let (mut agent, mut log, rng) = (trees[0].start(), Log::default(), &mut rng());
    for tree in trees {
        if migrate {
            tree.migrate(&mut agent, &mut log);
        }
        for &world in worlds {
            (log.guards, log.results) = world;
            tree.tick(&mut agent, 1.0, &mut log, rng);
            agent = if save { reloaded(&agent) } else { agent };
        }
    }
    trees[1].stop(&mut agent, &mut log);
    log.hooks
}

const SERIAL: [Kind<A, G>; 7] = [
    Kind::Sequence,
    Kind::Selector,
    Kind::ReactiveSelector,
    Kind::ReactiveSequence,
    Kind::Random,
    Kind::ResumingSequence,
    Kind::UtilitySelector(0.1),
];

fn any_tree() -> impl Strategy<Value = Bt> {
    trees([&SERIAL[..], &[Kind::Parallel(2)]].concat()).prop_map(|node| Bt::new(node).unwrap())
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn a_tree_matches_the_reference_implementation(
        node in trees([&SERIAL[..3], &[Kind::Parallel(1), Kind::Parallel(3)]].concat()), worlds in worlds(),
    ) {
        let (mut oracle, tree) = (Oracle::new(&node), Bt::new(node).unwrap());
        let mut agent = tree.start();
        for (now, (guards, results)) in (0..).zip(worlds) {
            let [mut ours, mut theirs] = [(); 2].map(|()| Log { guards, results, hooks: vec![] });
            assert_eq!(tree.tick(&mut agent, 1.0, &mut ours, &mut rng()), oracle.tick(now, &mut theirs));
            ours.hooks.retain(|hook| matches!(hook.0, '=' | '.'));
            assert_eq!(ours.hooks, theirs.hooks);
        }
    }

    #[test]
    fn a_tree_reads_back_as_it_was_written(tree in any_tree()) {
        assert_eq!(reloaded(&tree), tree);
    }

    #[test]
    fn without_parallel_nodes_no_two_actions_overlap(node in trees(SERIAL.into()), worlds in worlds()) {
        let tree = Bt::new(node).unwrap();
        assert!(most_at_once(&life([&tree; 2], &worlds, false, true)) <= 1);
    }

    #[test]
    fn every_start_has_one_end_across_reloads_and_saves(
        old in any_tree(), new in any_tree(), worlds in worlds(), migrate in any::<bool>(),
    ) {
        let hooks = life([&old, &new], &worlds, false, migrate);
        most_at_once(&hooks);
        assert_eq!(life([&old, &new], &worlds, true, migrate), hooks);
    }

    #[test]
    fn a_save_with_scrambled_marks_still_runs_and_stops(tree in any_tree(), marks in vec(0..5usize, 64)) {
        let mut saved = serde_json::to_value(tree.start()).unwrap();
        for (node, &mark) in saved["V2"]["nodes"].as_array_mut().unwrap().iter_mut().zip(&marks) {
            *node = ["Idle", "Running", "Halted", "Succeeded", "Failed"][mark].into();
        }
        let (mut agent, log) = (serde_json::from_value(saved).unwrap(), &mut Log::default());
        let status = tree.tick(&mut agent, 1.0, log, &mut rng());
        assert_eq!(agent.is_running(), status == Running);
        tree.stop(&mut agent, log);
        assert!(!agent.is_running());
    }
}
