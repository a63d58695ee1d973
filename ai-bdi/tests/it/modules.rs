//! Included files, namespaces, plan patterns, and agents that create and remove agents.

use ai_bdi::{AgentId, Failure, Host, ParseError, Program, Request, Settings, Society, Source};

use crate::{body, cast, play, prints, reloaded};

const FILES: [(&str, &str); 6] = [
    (
        "counter.asl",
        "{ namespace(own,local) } own::n(0). !start.
        +!start <- !up; ?own::n(N); .print(this_ns,N).
        +!up : own::n(N) <- -+own::n(N + 1); +seen(::seen).",
    ),
    ("outer.asl", "{ include(\"broken.asl\") }"),
    ("broken.asl", "a.\n+!g <- (."),
    ("loop.asl", "{ include(\"loop.asl\") }"),
    ("faulty.asl", "\n\n+!h <- .fail."),
    ("child.asl", "+!hi <- .my_name(Me); .print(Me). +jag_shutting_down(T) <- .print(T)."),
];

fn load(path: &str, _from: &str) -> Result<Source, String> {
    let (file, text) = FILES.into_iter().find(|file| file.0 == path).ok_or("no such file")?;
    Ok(Source { file: file.into(), text: text.into() })
}

fn compile(text: &str) -> Result<Program, ParseError> {
    Program::parse_including("main.asl", text, &[], load)
}

#[derive(Default)]
struct Game(Vec<String>);

impl Host for Game {
    fn print(&mut self, _: &str, text: &str) {
        self.0.push(text.into());
    }

    fn fault(&mut self, _: AgentId, failure: &Failure) {
        self.0.push(format!("{}:{} {}", failure.file, failure.line, failure.error));
    }

    fn permit(&mut self, _: AgentId, _: Request<'_>) -> bool {
        true
    }

    fn load(&mut self, path: &str, from: &str) -> Result<Source, String> {
        load(path, from)
    }
}

/// What the program prints in 100 ms, with a save before each cycle, and the society afterwards.
fn output(text: &str) -> (String, Society) {
    let mut society = Society::new(1, Settings::default()).unwrap();
    society.add("main", &compile(text).unwrap()).unwrap();
    let mut game = Game::default();
    for _ in 0..100 {
        society = reloaded(&society);
        society.step(&mut game, 1);
        society.advance(1);
    }
    (game.0.join(" / "), society)
}

#[test]
fn a_module_is_included_into_each_namespace_with_its_own_local_names() {
    let main = "!g. +!g <- .wait(50); .findall(N,N::seen(N::seen),L); .sort(L,S); .print(S,.count(own::n(_))).";
    let early = format!("{{ include(\"counter.asl\",a) }} {{ include(\"counter.asl\",b) }} {main}");
    assert_eq!(output(&early).0, "a1 / b1 / [a,b]0");
    let late = format!(
        "!load. +!load <- .include(\"counter.asl\",a); .include(\"counter.asl\",b). {main}"
    );
    assert_eq!(output(&late).0, "a1 / b1 / [a,b]0");
}

#[test]
fn a_mistake_in_an_included_file_names_that_file() {
    for (path, expected) in [
        ("outer.asl", "broken.asl:2:9: expected a term"),
        ("loop.asl", "loop.asl:1:3: `loop.asl` includes itself"),
        ("none.asl", "main.asl:1:2: cannot include `none.asl`: no such file"),
    ] {
        let error = compile(&format!("{{include(\"{path}\")}}")).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(output("{ include(\"faulty.asl\") } !h.").0, "faulty.asl:3 ia_failed");
}

#[test]
fn namespaces_keep_beliefs_and_plans_apart() {
    let plans = "n(0). x::n(1). { begin namespace(y) } n(2). +!h : n(N) <- .print(N); walk. { end }
        +N::m(V) <- .print(N,V). -!N::other <- .print(no).";
    body(
        plans,
        "!y::h; Ns = x; ?Ns::n(A); ?n(B); .print(A,B); +Ns::m(5); !h",
        "2 / 10 / x5 / no_relevant",
    );
    body(
        plans,
        "x::~p(1) =.. L; T =.. L; .print(L,T); .setof(N,.namespace(N),All); .print(All)",
        "[x,~p,[1],[]]x::~p(1) / [default,x,y]",
    );
}

#[test]
fn a_declarative_goal_ends_when_it_is_believed_and_each_exclusive_plan_is_tried_once() {
    body(
        "{ begin dg(at(X)) } +!at(X) <- .print(go); +at(X); .print(no). { end }",
        "!at(1); !at(1); .print(there)",
        "go / there",
    );
    body("{ begin dg(at(X)) } +!at(_). { end }", "!at(1)", "test_goal_failed");
    let plans = "{ begin ebdg(in) } +!in <- .print(door). +!in <- .print(window); +in. { end }";
    body(plans, "!in; .print(inside)", "door / window / inside");
}

#[test]
fn an_agent_is_created_used_at_once_and_killed() {
    let (printed, society) = output(
        "!g. +!g <- .create_agent(kid,\"child.asl\"); .send(kid,achieve,hi);
            .create_agent(Kid,\"child.asl\"); .send(Kid,achieve,hi); .wait(5);
            .kill_agent(kid); .kill_agent(Kid,20); .all_names(L); .wait(9); .print(L); .kill_agent(kid).",
    );
    assert_eq!(printed, "kid / kid_1 / 20 / [kid_1,main] / main.asl:3 ia_failed");
    assert_eq!(society.agents().count(), 1);
}

#[test]
fn a_clone_has_the_beliefs_and_plans_but_not_the_goals() {
    let main = "!g. +!g <- +n(1); +{ +!h : n(N) <- .print(N) }; .clone(twin); -+n(2); .send(twin,achieve,h).";
    assert_eq!(output(main).0, "1");
}

#[test]
fn stopping_ends_every_agent_now_or_after_a_warning() {
    let busy = "!g. +!g <- .wait(9); !g. +jag_shutting_down(T) <- .print(T).";
    prints(&["!g. +!g <- .wait(20); .stopMAS; .print(no).", busy], "");
    prints(&["!g. +!g <- .stopMAS(30); .print(last); .wait(40); .print(no).", busy], "last / 30");
}

#[test]
fn a_host_must_permit_changes_to_its_agents() {
    struct Strict(Vec<String>);
    impl Host for Strict {
        fn fault(&mut self, _: AgentId, failure: &Failure) {
            self.0.push(failure.error.clone());
        }
    }
    let script = "!a. !b. !c. +!a <- .kill_agent(b). +!b <- .create_agent(c). +!c <- .stopMAS.";
    let mut society = cast(Settings::default(), &[script, "!g. +!g <- .wait(5); .print(alive)."]);
    let mut host = Strict(Vec::new());
    society.step(&mut host, 9);
    assert_eq!(host.0, ["not_permitted"; 3]);
    assert_eq!(play(&mut society, 20, false).printed, ["b: alive"]);
}
