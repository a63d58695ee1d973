//! What agents say to each other.

use ai_bdi::Settings;

use crate::{body, cast, play, prints};

#[test]
fn a_list_is_told_item_by_item_and_keeps_earlier_sources() {
    let teller =
        "!g. +!g <- .send(b,tell,[n(1),n(2)[source(c),sure]]); .send(\"b\",achieve,[show]).";
    let hearer = "+!show <- for (n(N)[|A]) { .print(N,A) }.";
    prints(&[teller, hearer], "2[source(a)[source(c)],sure] / 1[source(a)]");
}

#[test]
fn untell_removes_only_the_sender_as_a_source() {
    let teller = "!g. +!g <- .send(b,tell,n(1)); .send(b,untell,n(_)); .send(b,achieve,show).";
    prints(&[teller, "n(1). +!show : n(1)[|A] <- .print(A)."], "[source(self)]");
}

#[test]
fn a_question_can_go_to_several_and_be_answered_by_rules_or_plans() {
    let asker = "!g. +!g <- .send([b,c,d],askOne,n(_),All); .sort(All,S); .print(S);
        .send([b,c],askAll,m(_),Lists); .print(Lists); .send([b,d],askOne,slow,Some,20); .print(Some).";
    let others = [
        "n(X) :- X = 1 + 1. m(1)[k].",
        "+?n(X)[source(S)] <- .wait(3); X = S.",
        "+?n(_) <- .fail. -?n(0). +?slow <- .wait(99).",
    ];
    prints(
        &[asker, others[0], others[1], others[2]],
        "[n(0)[source(d)],n(2)[source(b)],n(a)[source(c)]] / [[m(1)[k,source(b)]],[]] / [false]",
    );
}

#[test]
fn a_question_that_no_plan_fits_is_answered_false() {
    prints(&["!g. +!g <- .send(b,askOne,n(1),A); .print(A).", "+?n(2)."], "false");
}

#[test]
fn an_agent_can_write_to_itself() {
    body(
        "n(5). +m[source(S)] <- .print(S).",
        ".send(self,tell,m); .send(a,askOne,n(_),n(X)); .print(X)",
        "self / 5",
    );
}

#[test]
fn a_message_that_cannot_be_sent_or_answered_fails_the_step() {
    body("", ".send([a,nobody],tell,m)", "receiver_not_found");
    body("", ".send(a,tellHow,m)", "wrong_arguments");
    body("", ".send(a,tell,7)", "wrong_arguments");
    body("", ".send(a,askOne,n(_),n(_))", "ask_failed");
}

#[test]
fn plans_are_told_asked_for_and_taken_back() {
    let teacher = "!g. +!g <- .send(b,tellHow,[{@p +!h(N) <- .print(N)},\"+!k <- !h(1).\"]); .send(b,achieve,k);
        .send(b,askHow,{+!own},[P]); .add_plan(P); !own; .send(b,askHow,{+!h(_)}); .wait(9); !h(2);
        .send(b,untellHow,p); .send(b,askHow,{+!h(_)},Left); .print(Left).";
    prints(&[teacher, "+!own <- .my_name(Me); .print(Me)."], "1 / a / 2 / []");
}

#[test]
fn a_script_handles_the_messages_that_it_has_plans_for_and_leaves_the_rest() {
    let asker =
        "!g. +!g <- .send(b,askOne,name,N); .print(N); .send(b,shout,7); .send(b,tell,n(1));
        .send(b,askOne,n(_),n(X)); .print(X).";
    let custom = "+!kqml_received(S,askOne,name,Id) <- .send(S,tell,\"Bo\",Id).
        +!kqml_received(_,shout,N,_) <- .print(N).";
    prints(&[asker, custom], "Bo / 7 / 1");
    body("", ".send(a,shout,7)", "wrong_arguments");
}

#[test]
fn a_question_fails_when_its_receiver_is_removed_at_any_stage() {
    let asker = "!g. +!g <- .send(b,askOne,q,_). -!g[error(E)] <- .print(E).";
    let several = "!g. +!g <- .send([a,b],askOne,q,_). -!g[error(E)] <- .print(E).";
    for (asker, receiver) in [
        (asker, "+?q <- .wait(never)."),
        (several, "+?q <- .wait(never)."),
        (asker, "!g. @g[atomic] +!g <- .wait(never)."),
        (asker, "+!kqml_received(_,askOne,q,Id) <- +later(Id)."),
    ] {
        for is_read in [false, true] {
            let mut society = cast(Settings::default(), &[asker, receiver]);
            let receiver = society.find("b").unwrap();
            society.set_paused(receiver, !is_read);
            assert!(play(&mut society, 9, true).printed.is_empty());
            society.remove(receiver);
            assert_eq!(play(&mut society, 9, true).printed, ["a: receiver_not_found"]);
        }
    }
}

#[test]
fn the_directory_lists_providers_and_tells_subscribers() {
    let client =
        "!g. +!g <- .wait(5); .df_subscribe(\"baker\"); .wait(20); .df_search(baker,L); .print(L);
        .kill_agent(c); .df_search(baker,M); .print(M). +provider(A,S)[source(df)] <- .print(A,S).";
    let early = "!g. +!g <- .df_register(baker); .wait(15); .df_deregister(baker).";
    prints(
        &[client, early, "!g. +!g <- .wait(12); .df_register(\"baker\")."],
        "bbaker / cbaker / [c] / []",
    );
}
