//! Nothing that a script does hangs a tick, overflows the stack or fills memory.

use ai_bdi::{Program, Settings, Society};
use allocation_counter::measure;

use crate::{TRADER, cast, play};

fn small() -> Settings {
    Settings {
        work: 20_000,
        mailbox: 20,
        events: 50,
        intentions: 50,
        stack: 500,
        beliefs: 200,
        memory: 40_000,
        history: 0,
    }
}

/// The script must meet a limit on its second line, while another agent continues. The stack is the
/// size of wasm's.
#[track_caller]
fn stops(settings: Settings, script: &str, words: &str) {
    let mut society =
        cast(settings, &[&format!("!g.\n{script}"), "!g. +!g <- .wait(20); .print(fine)."]);
    let thread = std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(move || play(&mut society, 25_000, false));
    let world = thread.unwrap().join().unwrap();
    assert_eq!(world.printed, ["b: fine"]);
    let fault = world.faults.first().unwrap();
    assert_eq!(
        (fault.error.as_str(), fault.file.as_str(), fault.line),
        ("limit_exceeded", "a.asl", 2),
        "{fault}"
    );
    assert!(fault.message.contains(words), "{fault}");
}

#[test]
fn runaway_scripts_meet_the_default_limits() {
    for (script, words) in [
        ("p :- p. +!g <- ?p.", "units of work"),
        ("p(X) :- p(X) & q(Y). +!g : p(1).", "open goals"),
        ("p :- not p. +!g <- ?p.", "open goals"),
        ("p(N) :- N = .count(p(_)). +!g <- ?p(_).", "open goals"),
        ("p :- .findall(X,p,_). +!g <- ?p.", "open goals"),
        ("+!g <- .set.add(S,1); .set.add(S,S); .print(S).", "nest too deeply"),
        ("+!g <- !g; never.", "plans in one intention"),
        ("+!g <- !n(z,0). +!n(T,N) : N < 100000 <- !n(s(T),N + 1).", "250 levels"),
        ("n(0,z). n(N,s(T)) :- N > 0 & n(N - 1,T). +!g <- ?n(20000,T).", "nest too deeply"),
        ("+!g <- !n(z). +!n(T) <- !n(f(T,T)).", "parts in a term"),
        ("+!g <- !n(\"ab\"). +!n(S) <- .concat(S,S,T); !n(T).", "bytes in a string"),
    ] {
        stops(Settings::default(), script, words);
    }
}

#[test]
fn each_setting_is_a_limit() {
    for (script, words) in [
        ("+!g <- .count(.range(_,1,1e15),_).", "20000 units"),
        ("+!g <- .wait(.random(X,0) & X > 1).", "20000 units"),
        ("+!g <- for (.range(N,1,1e15)) { +n(N) }.", "200 beliefs"),
        (
            "+!g <- .findall(X,.range(X,1,999),L); for (.range(N,1,1e15)) { +n(N,L) }.",
            "agent's beliefs",
        ),
        (
            "+!g <- .findall(X,.range(X,1,999),L); !h(L). +!h(L) <- !h([x|L]); never.",
            "agent's intentions",
        ),
        ("+!g <- for (.range(_,1,99)) { !!h }. +!h <- .wait(never).", "50 intentions"),
        ("+!g <- !g |&| !g.", "50 intentions"),
        ("+!g <- for (.range(N,1,1e15)) { +{ +!h(N) } }.", "200 plans"),
        ("+!g <- .set.create(S); for (.range(N,1,1e15)) { .set.add(S,f(N,N,N)) }.", "sets, maps"),
        ("@g[atomic] +!g <- while (true) { !!h }. +!h.", "50 events"),
    ] {
        stops(small(), script, words);
    }
}

#[test]
fn a_full_mailbox_fails_the_senders_step() {
    let sender = "!g(0). +!g(N) <- .send(b,tell,n(N)); !g(N + 1). -!g(N)[error(E)] <- .print(E,N).";
    let mut society = cast(small(), &[sender, ""]);
    society.set_paused(society.find("b").unwrap(), true);
    assert_eq!(play(&mut society, 99, false).printed, ["a: mailbox_full20"]);
}

#[test]
fn abolishing_half_of_a_full_table_stays_within_the_default_limit_of_work() {
    let script = "!g. +!g <- for (.range(I,1,40000)) { +b(I,I mod 2) }; .abolish(b(_,1));
        .count(b(_,_),All); .count(b(_,0),Even); ?b(20000,X); ?b(First,_); .print(All,Even,X,First).";
    let mut society = cast(Settings::default(), &[script]);
    let mut world = crate::toy::World::default();
    while society.step(&mut world, 10_000) > 0 {}
    assert_eq!(world.faults, []);
    assert_eq!(world.printed, ["a: 2000020000040000"]);
}

#[test]
fn long_lists_need_no_stack() {
    let script = "upto(N,N,[]). upto(M,N,[M|T]) :- M < N & upto(M + 1,N,T). !g.
        +!g <- ?upto(0,50000,L); .reverse(L,R); .sort(R,S); S = L; +kept(S); .print(math.sum(S)).";
    assert_eq!(
        play(&mut cast(Settings::default(), &[script]), 999, false).printed,
        ["a: 1249975000"]
    );
}

#[test]
fn endless_loops_take_a_step_a_cycle_and_no_more_memory() {
    for (script, cycles) in [
        ("!g(0). +!g(N) <- !g(N + 1).", 10_000_000),
        ("!g(_). +!g(Result) <- ?open(Free); !g(Result). open(f(_)).", 50_000),
        ("!g. +!g <- while (true) { ?open(Free); !h(_) }. +!h(f(_)). open(f(_)).", 50_000),
        ("!g. +!g <- .fail. -!g <- !g.", 20_000),
    ] {
        let mut society = cast(small(), &[script]);
        society.step(&mut (), 1200);
        let used = measure(|| assert_eq!(society.step(&mut (), cycles), u64::from(cycles)));
        assert!(used.bytes_max < 4000, "{script}: {used:?}");
        assert_eq!(society.counts(society.find("a").unwrap()).faults, 0);
    }
}

#[test]
fn warm_goals_queries_and_messages_allocate_nothing() {
    let asker =
        "n(1). n(2). big(X) :- n(X) & X > 1. !g(0). +!g(N) : big(X) <- .send(b,achieve,h(N + X)).";
    let mut society = cast(Settings::default(), &[asker, "+!h(N) <- .send(a,achieve,g(N))."]);
    let mut rounds = |count| (0..count).map(|_| society.step(&mut (), 1)).sum::<u64>();
    rounds(9);
    assert_eq!(measure(|| assert_eq!(rounds(500), 1000)).count_total, 0);
}

#[test]
fn an_idle_agent_takes_under_4_kb_and_a_sleeper_no_cycles() {
    let text = TRADER.replace(
        "!trade(0). !count. !doze.",
        "!rest. +!rest <- ?price(_,P); +seen(P); .wait(60000).",
    );
    let program = Program::parse("idle.asl", &text).unwrap();
    let mut society = Society::new(0, Settings::default()).unwrap();
    let used = measure(|| {
        (0..1024).for_each(|agent| _ = society.add(&format!("trader_{agent}"), &program).unwrap());
        society.step(&mut (), 99);
    });
    println!("{} bytes an agent", used.bytes_current / 1024);
    assert!(used.bytes_current / 1024 < 4000);
    society.advance(59_999);
    assert_eq!(society.step(&mut (), 99), 0);
    society.advance(1);
    assert_eq!(society.step(&mut (), 99), 1024);
}
