//! What a game does with its agents.

use ai_bdi::{
    ActionId, AgentId, Call, Error, Failure, Host, Outcome, Performative, Program, Settings,
    Society, Term,
};

use crate::{cast, play, saved};

#[derive(Default)]
struct Game {
    running: Vec<(String, ActionId)>,
    printed: Vec<String>,
    faults: Vec<String>,
}

impl Host for Game {
    fn act(&mut self, _: AgentId, action: &Term, id: ActionId) -> Outcome {
        self.running.push((action.to_string(), id));
        Outcome::Running
    }

    fn internal(&mut self, call: &mut Call<'_>) -> Result<bool, String> {
        if call.index() == 0 {
            return Ok(call.unify(1, 2.0 * call.number(0)?));
        }
        let (to, content) = (call.find(call.text(0)?).ok_or("nobody")?, call.args()[1].clone());
        Ok(call.send(to, Performative::Tell, content).is_ok())
    }

    fn print(&mut self, _: &str, text: &str) {
        self.printed.push(text.into());
    }

    fn fault(&mut self, _: AgentId, failure: &Failure) {
        self.faults.push(failure.to_string());
    }
}

fn alone(text: &str) -> (Society, AgentId, Game) {
    let mut society = Society::new(1, Settings { history: 2, ..Settings::default() }).unwrap();
    let program = Program::parse_with("ant.asl", text, &["game.double", "game.shout"]).unwrap();
    let ant = society.add_with("ant", &program, [Term::structure("home", [3, 4])]).unwrap();
    let mut game = Game::default();
    society.step(&mut game, 50);
    (society, ant, game)
}

#[test]
fn an_action_takes_as_long_as_the_host_says_and_outlives_a_save() {
    let (society, ant, mut game) = alone(
        "!g. !h. +!g : home(X,Y) <- walk(X,Y); dig. -!g <- .print(hard). +!h <- .print(free).",
    );
    assert_eq!((game.running[0].0.as_str(), society.is_awake(ant)), ("walk(3,4)", false));
    let mut society: Society = serde_json::from_str(&saved(&society)).unwrap();
    for success in [true, false] {
        let (_, action) = game.running.pop().unwrap();
        assert!(society.is_awaited(action) && society.finish(action, success));
        assert!(!society.finish(action, success));
        society.step(&mut game, 50);
    }
    assert_eq!(game.printed, ["free", "hard"]);
    assert_eq!((society.counts(ant).plans, society.counts(ant).actions), (3, 2));
}

#[test]
fn an_action_of_a_dropped_goal_is_no_longer_awaited() {
    let (mut society, ant, mut game) = alone("!g. +!g <- walk.");
    society.send("player", ant, Performative::Unachieve, Term::atom("g")).unwrap();
    society.step(&mut game, 5);
    assert!(!society.is_awaited(game.running[0].1) && society.is_idle());
    society.restart(ant).unwrap();
    society.step(&mut game, 5);
    assert!(society.is_awaited(game.running[1].1));
}

#[test]
fn internal_actions_bind_results_send_messages_and_report_errors() {
    let (_, _, game) = alone(
        "!g. +!g : game.double(4,X) & not game.double(1,3) <- game.shout(ant,n(X));\ngame.double(far,_). +n(X) <- .print(X).",
    );
    assert_eq!(game.printed, ["8"]);
    assert_eq!(
        game.faults,
        [
            "ant.asl:2: +!g failed: argument 1 of `game.double` must be a number, but is `far` (wrong_arguments)"
        ]
    );
}

#[test]
fn the_explanation_says_why_a_plan_was_selected_or_none_was() {
    let text = "!go(3).\n+!go(1).\n+!go(N) : lost.\n@near +!go(N) : home(N,Y) <- !!eat(2); walk(N,\n Y).\n+!eat(1).\n+!eat(_) : hungry.";
    let (mut society, ant, _) = alone(text);
    society.send("queen", ant, Performative::Tell, Term::atom("rain")).unwrap();
    let expected = "ant\nbeliefs:\n  home(3,4)[source(self)]\nintentions:\n  doing walk(3,4)\n    \
        +!go(3) by ant.asl:4, as home(N,Y), with N = 3, Y = 4; not by line 2, 3; at walk(N, Y)\n\
        unread:\n  0 ms: queen to ant: tell rain\nlast failure:\n  ant.asl:6: +!eat(2) failed: no plan applies: \
        on line 6 the trigger does not match, on line 7 the context is false (no_applicable)";
    assert_eq!(society.explain(ant).unwrap().to_string(), expected);
}

#[test]
fn history_keeps_the_last_messages() {
    let (society, ant, _) = alone("!g. +!g <- .send(ant,tell,a); .send(ant,tell,b).");
    assert_eq!(
        Vec::from_iter(society.history(ant).map(ToString::to_string)),
        ["0 ms: ant to ant: tell b", "0 ms: self to ant: tell b"]
    );
}

#[test]
fn a_new_program_takes_over_at_the_next_goal_and_keeps_the_beliefs() {
    let script = |word: &str, more: &str| {
        format!(
            "n(0). {more} says({word}) :- true. !g. \
        +!g : n(N) & says(W) <- -+n(N + 1); .wait(10); .print({word},W,N); !g."
        )
    };
    let mut society = cast(Settings::default(), &[&script("old", "")]);
    let agent = society.find("a").unwrap();
    play(&mut society, 3, false);
    society
        .set_program(agent, &Program::parse("a.asl", &script("new", "extra.")).unwrap())
        .unwrap();
    assert_eq!(play(&mut society, 12, true).printed[..2], ["a: oldold0", "a: newnew1"]);
    assert_eq!(society.beliefs(agent).count(), 2);
    // Programs that nothing runs any more make room for new ones.
    for version in 0..9 {
        society
            .set_program(
                agent,
                &Program::parse("a.asl", &script("new", &format!("v({version})."))).unwrap(),
            )
            .unwrap();
    }
    assert!(saved(&society).matches("a.asl").count() <= 3);
}

#[test]
fn a_message_to_a_removed_agent_fails_and_its_id_is_stale() {
    let mut society = cast(
        Settings::default(),
        &["!g. +!g <- .send(b,tell,x). -!g[error(E)] <- .print(E).", "!g. +!g <- .wait(99)."],
    );
    let (a, b) = (society.find("a").unwrap(), society.find("b").unwrap());
    society.run(b, &mut (), &mut 5);
    assert!(society.remove(b) && !society.remove(b) && society.next_timer().is_none());
    let c = society.add("c", &Program::parse("c.asl", "").unwrap()).unwrap();
    assert_eq!(
        (c.index(), society.name(b).is_none(), society.perceive(b, [])),
        (b.index(), true, Err(Error::NoAgent))
    );
    assert_eq!(play(&mut society, 9, true).printed, ["a: receiver_not_found"]);
    assert_eq!(Vec::from_iter(society.agents()), [a, c]);
}

#[test]
fn a_budget_is_counted_down_and_a_paused_agent_does_not_run() {
    let (mut society, ant, mut game) = alone("!g. +!g <- !g.");
    let mut budget = 7;
    society.run(ant, &mut game, &mut budget);
    assert_eq!((budget, society.counts(ant).cycles), (0, 57));
    society.set_paused(ant, true);
    assert_eq!(society.step(&mut game, 9), 0);
    society.set_paused(ant, false);
    assert_eq!(society.step(&mut game, 9), 9);
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let (mut society, ant, _) = alone("");
    let (before, empty) = (saved(&society), Program::parse("e.asl", "").unwrap());
    let deep =
        (0..100_000).fold(Term::atom("z"), |inner, _| Term::structure("s", [Term::list([inner])]));
    for (error, words) in [
        (society.add("ant", &empty).err(), "`ant` is already"),
        (society.add("self", &empty).err(), "`self` cannot"),
        (
            society.add("x", &Program::parse("x.asl", "\nn(1/0).").unwrap()).err(),
            "x.asl:2: +n((1/0)) failed",
        ),
        (society.perceive(ant, [Term::atom("ok"), 3.into()]).err(), "`3` is not an atom"),
        (society.perceive(ant, [Term::parse("p(X)").unwrap()]).err(), "holds a variable"),
        (
            society.perceive(ant, std::iter::repeat(Term::atom("p"))).err(),
            "more than 4096 percepts",
        ),
        (society.send("me", ant, Performative::Tell, deep).err(), "more than 250 deep"),
        (Society::new(0, Settings { work: 0, ..Settings::default() }).err(), "`work` must be"),
        ("shout".parse::<Performative>().err(), "`shout` is not tell"),
    ] {
        assert!(error.as_ref().unwrap().to_string().contains(words), "{error:?}");
    }
    assert_eq!(saved(&society), before);
}

#[test]
fn public_types_are_clone_send_and_sync() {
    fn fits<T: Clone + Send + Sync + 'static>() {}
    let _ = (fits::<Society>, fits::<Program>, fits::<Term>, fits::<AgentId>);
    assert_eq!(size_of::<Term>(), 16);
}
