//! Fuzzy machines, against arithmetic done by hand and against the finite machine.

use ai_fsm::finite;
use ai_fsm::fuzzy::{Acting, Agent, Handler, Machine, Settings, State, Transition};
use ai_fsm::{Curve, Name, Reading};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{reloaded, rng};

ai_fsm::names! {
    pub enum S { A, B, C, D }
    pub enum I { W, X, Y, Z }
}
use S::*;

pub type Fusm = Machine<S, I>;

#[derive(Default)]
struct Log {
    inputs: [f32; 4],
    hooks: Vec<(char, S)>,
}

impl Handler<S, I> for Log {
    fn read(&mut self, input: I) -> f32 {
        self.inputs[input.index()]
    }
    fn enter(&mut self, state: S) {
        self.hooks.push(('+', state));
    }
    fn exit(&mut self, state: S) {
        self.hooks.push(('-', state));
    }
    fn update(&mut self, state: S, _: f32, _: f32) {
        self.hooks.push(('=', state));
    }
}

impl finite::Handler<S, I, I> for Log {
    type Event = I;

    fn check(&mut self, guard: I, _: Option<&I>) -> bool {
        self.inputs[guard.index()] == 1.0
    }
    fn enter(&mut self, state: S, _: Option<&I>, _: &mut finite::Raise<I>) {
        self.hooks.push(('+', state));
    }
    fn exit(&mut self, state: S, _: &mut finite::Raise<I>) {
        self.hooks.push(('-', state));
    }
    fn update(&mut self, state: S, _: f32, _: &mut finite::Raise<I>) {
        self.hooks.push(('=', state));
    }
}

fn machine(text: &str) -> Fusm {
    Fusm::from_ron("test", text).unwrap()
}

fn degrees(agent: &Agent<S>) -> [f32; 4] {
    [A, B, C, D].map(|state| agent.degree(state))
}

const FORK: &str = "(states: [
    (name: A, transitions: [(to: B, when: [(input: W), (input: X)], rate: 2), (to: C, weight: 0.25)]),
    (name: B), (name: C),
    (name: D, degree: [(input: Y, from: 10, to: 0)], weight: 0.5, rise: 1, fall: 0.5),
])";

#[test]
fn degrees_are_read_and_flow_and_are_limited_as_documented() {
    let (machine, log) = (machine(FORK), &mut Log { inputs: [0.5, 1.0, 0.0, 0.0], hooks: vec![] });
    let mut agent = machine.start(log);
    let expected = "mostly A\n  A 1.00, going to 0.50, active\n  B 0.00, going to 0.25\n  \
        C 0.00, going to 0.25\n  D 0.00, going to 0.50\n  A → B 0.250\n  A → C 0.250";
    assert_eq!(machine.explain(&agent, 0.25, |input| log.read(input)).to_string(), expected);
    machine.tick(&mut agent, 0.25, log);
    assert_eq!(degrees(&agent), [0.5, 0.25, 0.25, 0.25]);
    assert_eq!(agent.blend(|state| [state.index() as f32 * 5.0, 10.0]), [6.0, 10.0]);
    log.inputs = [1.0, 1.0, 10.0, 0.0];
    machine.tick(&mut agent, 0.25, log);
    assert_eq!(degrees(&agent), [0.125, 0.5, 0.375, 0.125]);
    // Shares of 1 and a quarter are scaled to four fifths and a fifth.
    machine.tick(&mut agent, 9.0, log);
    assert_eq!(degrees(&agent), [0.0, 0.6, 0.4, 0.0]);
    assert_eq!(machine.weights(), [1.0, 0.25, 0.5]);
    assert_eq!(machine.with_weights(&[0.0, 0.1, 0.2]).unwrap().states()[3].weight, 0.2);
    assert!(machine.with_weights(&[f32::NAN; 3]).is_err() && machine.with_weights(&[]).is_err());
}

#[test]
fn a_slow_flow_decays_exponentially() {
    let machine = machine("(states: [(name: A, transitions: [(to: B, rate: 0.1)]), (name: B)])");
    let mut agent = machine.start(&mut |_| 0.0);
    (0..600).for_each(|_| machine.tick(&mut agent, 1.0 / 60.0, &mut |_| 0.0));
    assert!((agent.degree(A) - 1.0 / std::f32::consts::E).abs() < 1e-3);
}

#[test]
fn hysteresis_stops_flicker() {
    let changes = |settings: &str, level: f32| {
        let states = "(name: A, degree: [(input: W)]), (name: B, degree: [(input: X)])";
        let (machine, log) =
            (machine(&format!("({settings} states: [{states}])")), &mut Log::default());
        let mut agent = machine.start(log);
        for tick in 0..100 {
            log.inputs = [0.5, level + if tick % 2 == 0 { 0.02 } else { -0.02 }, 0.0, 0.0];
            machine.tick(&mut agent, 0.1, log);
        }
        log.hooks.iter().filter(|hook| hook.1 == B && hook.0 != '=').count()
    };
    assert_eq!([changes("", 0.1), changes("exit: 0.1,", 0.1)], [1, 100]);
    let strongest =
        |margin, level| changes(&format!("acting: Strongest, margin: {margin},"), level);
    assert_eq!([strongest(0.1, 0.5), strongest(0.1, 0.6), strongest(0.0, 0.5)], [0, 1, 100]);
}

#[test]
fn a_reload_keeps_degrees_by_name_and_gives_the_rest_to_the_first() {
    let (old, log) = (machine(FORK), &mut Log { inputs: [0.5, 1.0, 10.0, 0.0], hooks: vec![] });
    let mut agent = old.start(log);
    old.tick(&mut agent, 0.25, log);
    log.hooks.clear();
    machine("(states: [(name: D), (name: C), (name: B)])").tick(&mut agent, 0.1, log);
    assert_eq!((degrees(&agent), agent.strongest()), ([0.0, 0.25, 0.25, 0.5], D));
    assert_eq!(log.hooks[..2], [('-', A), ('+', D)]);
}

#[test]
fn curves_have_their_shapes() {
    let logistic = |x: f32| 1.0 / (1.0 + libm::expf(-10.0 * (x - 0.5)));
    let stretched = (logistic(0.25) - logistic(0.0)) / (logistic(1.0) - logistic(0.0));
    for (curve, quarter, end) in [
        (Curve::Linear, 0.25, 1.0),
        (Curve::Power(0.5), 0.5, 1.0),
        (Curve::Smooth, 5.0 / 32.0, 1.0),
        (Curve::Logistic(10.0), stretched, 1.0),
        (Curve::Peak, 0.5, 0.0),
        (Curve::Step, 0.0, 1.0),
    ] {
        assert!((curve.at(0.25) - quarter).abs() < 1e-6, "{curve:?}");
        assert_eq!([-3.0, f32::NAN, 1.0, f32::INFINITY].map(|x| curve.at(x)), [0.0, 0.0, end, end]);
    }
}

pub fn readings() -> impl Strategy<Value = Reading<I>> {
    use Curve::*;
    let curves = vec![Linear, Linear, Power(2.0), Smooth, Logistic(8.0), Peak, Step];
    (select(I::ALL), -1f32..1.0, select(vec![-1.0, 0.5, 2.0]), select(curves))
        .prop_map(|(input, from, span, curve)| Reading { input, from, to: from + span, curve })
}

pub fn numbers() -> impl Strategy<Value = f32> {
    let odd = vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -0.0, -1.0];
    prop_oneof![5 => 0f32..1.0, 1 => select(odd)]
}

fn machines() -> impl Strategy<Value = Fusm> {
    let rate = || prop_oneof![0f32..5.0, select(vec![0.0, f32::MAX, f32::INFINITY])];
    let transition = (select(S::ALL), vec(readings(), 0..3), rate(), 0f32..1.0)
        .prop_map(|(to, when, rate, weight)| Transition { to, when, rate, weight });
    let state = (vec(readings(), 0..3), rate(), rate(), vec(transition, 0..4));
    (vec(state, 4), select(Acting::ALL)).prop_map(|(states, acting)| {
        let states = S::ALL.iter().zip(states).map(|(&name, (degree, rise, fall, transitions))| {
            State { name, degree, weight: 1.0, rise, fall, transitions }
        });
        Fusm::new(states, Settings { acting, ..Settings::default() }).unwrap()
    })
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn crisp_disjoint_degrees_behave_as_the_finite_machine(
        hops in vec(vec(proptest::option::of(1..4usize), 4), 4),
        steps in vec(0..5usize, 0..40), acting in select(Acting::ALL),
    ) {
        let ways = |at: usize| hops[at].iter().zip(I::ALL)
            .filter_map(move |(hop, &input)| Some((S::ALL[(at + (*hop)?) % 4], input)));
        let crisp = finite::Machine::<S, I, I>::new((0..4).map(|at| {
            finite::State::new(S::ALL[at], ways(at).map(|(to, g)| finite::Transition::to(to).when(g)))
        })).unwrap();
        let states = (0..4).map(|at| {
            State::new(S::ALL[at], ways(at).map(|(to, i)| Transition::to(to).when(Reading::of(i))))
        });
        let fuzzy = Fusm::new(states, Settings { acting, ..Settings::default() }).unwrap();
        let [mut ours, mut theirs] = [Log::default(), Log::default()];
        let (mut agent, mut oracle) = (fuzzy.start(&mut ours), crisp.start(&mut theirs, &mut rng()));
        for step in steps {
            ours.inputs = [0, 1, 2, 3].map(|at| f32::from(at == step));
            theirs.inputs = ours.inputs;
            fuzzy.tick(&mut agent, 0.1, &mut ours);
            crisp.tick(&mut oracle, 0.1, &mut theirs, &mut rng());
            assert_eq!(degrees(&agent), [A, B, C, D].map(|s| f32::from(s == oracle.state())));
            assert_eq!(agent.strongest(), oracle.state());
        }
        assert_eq!(ours.hooks, theirs.hooks);
    }

    #[test]
    fn degrees_stay_within_0_to_1_and_their_limits_and_a_save_loses_nothing(
        machine in machines(), steps in vec((numbers(), proptest::array::uniform4(numbers())), 0..30),
    ) {
        let log = &mut Log::default();
        let mut agent = machine.start(log);
        for (dt, inputs) in steps {
            let before = agent;
            log.inputs = inputs;
            machine.tick(&mut agent, dt, log);
            for state in machine.states() {
                let (degree, dt) = (agent.degree(state.name), dt.max(0.0));
                let gain = degree - before.degree(state.name);
                assert!((0.0..=1.0).contains(&degree) && degree.is_sign_positive());
                assert!(!(gain > state.rise * dt + 1e-6 || -gain > state.fall * dt + 1e-6));
            }
            assert_eq!(reloaded(&agent), agent);
        }
        machine.stop(agent, log);
        for &state in S::ALL {
            let own = log.hooks.iter().filter(|hook| hook.1 == state).map(|hook| hook.0);
            let own: String = own.collect();
            assert!(own.split_inclusive('-').all(|stay| stay.replace('=', "") == "+-" && stay.starts_with('+')));
        }
    }

    #[test]
    fn tick_all_gives_the_same_bits_as_tick(
        machine in machines(), inputs in vec(proptest::array::uniform4(numbers()), 0..80),
        steps in vec(numbers(), 1..6),
    ) {
        let mut crowd = vec![machine.start(&mut |_| 0.0); inputs.len()];
        let mut singles = crowd.clone();
        let without_a = machine.states()[1..].iter().cloned().map(|mut state| {
            state.transitions.retain(|transition| transition.to != A);
            state
        });
        let smaller = Fusm::new(without_a, machine.settings()).unwrap();
        for (tick, dt) in steps.into_iter().enumerate() {
            let machine = if tick < 3 { &machine } else { &smaller };
            let read = |id: usize, input: I| inputs[(id + tick) % inputs.len()][input.index()];
            machine.tick_all(&mut crowd, dt, read);
            for (id, agent) in singles.iter_mut().enumerate() {
                machine.tick(agent, dt, &mut |input| read(id, input));
            }
            assert_eq!(crowd, singles);
        }
    }

    /// A machine with many states adds its flows in another way.
    #[test]
    fn unused_states_in_the_enum_change_nothing(machine in machines(), inputs in proptest::array::uniform4(numbers())) {
        ai_fsm::names! { enum Many { A, B, C, D, E, F, G, H, J, K } }
        let large = Machine::<Many, I>::from_ron("m", &machine.to_ron()).unwrap();
        let read = &mut |input: I| inputs[input.index()];
        let mut agent = machine.start(read);
        let mut large_agent = large.start(read);
        for _ in 0..5 {
            machine.tick(&mut agent, 0.1, read);
            large.tick(&mut large_agent, 0.1, read);
            for (&state, &same) in S::ALL.iter().zip(Many::ALL) {
                assert_eq!(agent.degree(state), large_agent.degree(same));
            }
        }
    }

    #[test]
    fn flows_alone_keep_the_total(machine in machines(), inputs in proptest::array::uniform4(numbers())) {
        let states = machine.states().iter().map(|s| State::new(s.name, s.transitions.clone()));
        let machine = Fusm::new(states, Settings::default()).unwrap();
        let mut agent = machine.start(&mut |_| 0.0);
        for _ in 0..20 {
            machine.tick(&mut agent, 0.1, &mut |input: I| inputs[input.index()]);
        }
        assert!((degrees(&agent).iter().sum::<f32>() - 1.0).abs() < 1e-5);
    }
}
