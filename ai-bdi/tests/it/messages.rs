//! What agents say to each other.

use crate::{body, prints};

#[test]
fn a_list_is_told_item_by_item_and_keeps_earlier_sources() {
    let teller =
        "!g. +!g <- .send(b,tell,[n(1),n(2)[source(c),sure]]); .send(\"b\",achieve,[show]).";
    let hearer = "+!show <- for (n(N)[|A]) { .print(N,A) }.";
    prints(&[teller, hearer], "2[source(a)[source(c)],sure] / 1[source(a)]");
}

#[test]
fn untell_takes_back_only_the_senders_word() {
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
