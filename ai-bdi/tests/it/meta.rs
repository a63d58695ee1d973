//! Plans as terms, goal-state events, forks, deadlines and collections.

use ai_bdi::Settings;

use crate::{body, cast, play, prints, run};

#[test]
fn plans_are_added_in_front_or_behind_and_go_with_their_last_source() {
    let own = "+!h(_) <- .print(own).";
    body(own, "X = 2; +{ +!h(N) : N > X <- .print(N * X) }; !h(3); !h(1)", "6 / own");
    body(
        own,
        ".add_plan(\"+!h(_) <- .print(late).\"); !h(1); .remove_plan(p__1); !h(1)",
        "own / late",
    );
    let shared = "P = { @p +!k <- .print(k) }; .add_plan(P,ann); .add_plan(P,bob);
        .remove_plan(p,ann); !k; .list_plans({+!k}); .remove_plan(p,bob); !k";
    body("", shared, "k / @p[source(bob)] +!k <- .print(k). / no_relevant");
    body("@p +!k.", ".add_plan({ @p +!k <- other })", "wrong_arguments");
}

#[test]
fn a_plan_comes_apart_and_its_steps_run() {
    let plans = "n(4). @p[x] +!h(Y) : n(Y) <- ?n(X); if (X > 1) { .print(big) }; .print(X).
        +!each({}). +!each({Step; Rest}) <- Step; !each(Rest).";
    let steps = ".relevant_plans({+!h(_)},[P],[L]); .print(L); .plan_label(Q,p); P = Q;
        P = {@_ +!Goal : Context <- Body}; ?Context; .print(Goal); !each(Body)";
    body(plans, steps, "p[source(self),x] / h(4) / big / 4");
    body("", "B = { +n(1); ?n(X) }; B; .print(X,B)", "1{ +n(1); ?n(1) }");
}

#[test]
fn a_function_in_a_plan_term_is_evaluated_when_the_plan_runs() {
    body("", "+{ +!h <- .print(.count(n(_))) }; +n(1); !h", "1");
}

#[test]
fn rules_are_added_listed_and_removed() {
    let steps = "+{ r(X) :- n(X) & X > 1 }; ?r(Y); .relevant_rules(r(_),L); .print(Y,.length(L));
        -{ r(X) :- n(X) & X > 1 }; ?r(_)";
    body("n(1). n(2).", steps, "21 / test_goal_failed");
}

#[test]
fn an_intention_describes_its_own_stack() {
    let plans =
        "+!h(N) <- .intention(Id,State,[im(_,{+!G[_]},_,[map(_,V)|_]),im(_,_,Rest,_)],current);
        .print(Id,State,G,V,Rest). +!nap <- .wait(50).";
    body(plans, "!h(7); walk", "1runningh(7)7{ !h(7); walk }");
    body(
        plans,
        "!!nap; .wait(5); .intend(nap,Id); .intention(Id,S); .print(S)",
        "waiting[reason(wait(2)[time(50)])]",
    );
}

#[test]
fn goal_states_come_in_jasons_order() {
    let plans = "^!h[state(S)] <- .print(S). +!h : bad <- .fail. +!h <- .wait(20). -!h.";
    body(plans, "!h", "pending / executing / waiting / executing / achieved / finished");
    body(plans, "+bad; !h", "pending / executing / failed / executing / achieved / finished");
    let steps = "!!h; .wait(9); .suspend(h); .resume(h); .drop_intention(h)";
    body(
        plans,
        steps,
        "pending / executing / waiting / suspended / resumed / waiting / dropped / finished",
    );
}

#[test]
fn a_fork_joins_when_all_or_any_of_its_branches_end() {
    let plans = "+!say(W,T) <- .wait(T); .print(W).";
    body(plans, "!say(a,20) |&| (X = 1; !say(b,10)) |&| Y = 2; .print(X,Y)", "b / a / 12");
    body(plans, "!say(a,20) ||| !say(b,10); .wait(30); .print(end)", "b / end");
    body(plans, "!say(a,30) |&| (!say(b,20) ||| !say(c,5)); .print(end)", "c / a / end");
    body(plans, "for (.range(N,1,2)) { !say(N,9) |&| !say(x,1) }", "x / 1 / x / 2");
}

#[test]
fn a_failure_or_a_drop_reaches_every_branch_that_depends_on_it() {
    let plans =
        "+!say(W,T) <- .wait(T); .print(W). +!both <- !say(a,20) |&| !say(b,30); .print(no).";
    body(plans, "!say(a,20) |&| bad", "action_failed");
    body(plans, "!say(a,20) ||| bad; .print(end)", "a / end");
    body(plans, "bad ||| (.wait(5); .fail)", "ia_failed");
    body(plans, "!!both; .wait(9); .drop_intention(both); .print(end)", "end");
    body(plans, "!!both; .wait(9); .drop_intention(say(a,_)); .print(end)", "end");
    body(plans, "!!both; .wait(9); .suspend(both); .wait(50); .print(end)", "end");
    body(plans, "!say(a,20) |&| .drop_all_intentions; .print(end)", "end");
    prints(
        &["!a. !b. @a[atomic] +!a <- .print(1) |&| .print(2). +!b <- .wait(9); .print(3)."],
        "1 / 2 / 3",
    );
}

#[test]
fn a_deadline_fails_only_the_goal_that_is_late() {
    let plans = "+!h(T) <- .wait(T); .print(T). -!h(_)[error(E)] <- .wait(99); .print(E). +!spin <- .wait(7); !spin.";
    body(plans, "for (.range(_,1,3)) { !h(30)[hard_deadline(50)] }", "30 / 30 / 30");
    body(
        plans,
        "!!h(90)[hard_deadline(80)]; !h(70)[hard_deadline(20)]; .print(on)",
        "deadline_reached / on / deadline_reached",
    );
    body(plans, "!spin[hard_deadline(40)]", "deadline_reached");
    assert_eq!(
        run(&["!g[hard_deadline(5)]. +!g <- .wait(9)."]).faults[0].error,
        "deadline_reached"
    );
}

#[test]
fn sleeping_and_waking_raise_events() {
    let sleeper =
        "+jag_sleeping <- .print(off); .print(zz). +jag_awaking <- .print(on). +hi <- .print(hi).";
    prints(&[sleeper, "!g. +!g <- .wait(20); .send(a,tell,hi)."], "off / zz / on / hi / off / zz");
}

#[test]
fn events_are_raised_later_and_dropped() {
    body(
        "+!h <- .print(system.time div 1000).",
        ".at(\"now +2 s\",{+!h}); .signal({+!h})",
        "0 / 2",
    );
    prints(&["!g. !h. @g[atomic] +!g <- .drop_all_events; .print(g). +!h <- .print(h)."], "g");
}

#[test]
fn a_time_with_extra_words_is_refused() {
    body("+!h <- .print(raised).", ".at(\"now +1 s 500 ms\",{+!h})", "wrong_arguments");
}

#[test]
fn collections_change_in_place_wherever_they_are_referred_to() {
    let plans = "+!fill(S) <- .set.add_all(S,[c,a,c]).";
    body(
        plans,
        ".set.create(S); +kept(S); .set.copy(S,C); !fill(S); ?kept(K); .print(K,C,.length(S))",
        "{a,c}{}2",
    );
    body(
        "",
        ".set.add_all(S,[1,2,3]); .set.difference(S,[1]); .set.intersection(S,[1,3]); .set.to_list(S,L); .print(L)",
        "[3]",
    );
    let map = ".map.put(M,k,f(_)); .map.put(M,a,2); .map.get(M,k,f(1)); .map.get(M,z,D,0); .map.remove(M,k,_);
        .findall(K,.map.key(M,K),L); .print(M,D,L)";
    body("", map, "{a->2}0[a]");
    let queues = ".queue.create(Q); .queue.create(P,priority); .queue.add_all(Q,[3,1,2]); .queue.add_all(P,Q);
        .queue.remove(Q,X); .queue.head(P,Y); .print(X,Y,Q,P)";
    body("", queues, "31[1, 2][1, 2, 3]");
    body("", ".set.create(S); .queue.add(S,1)", "wrong_arguments");
}

#[test]
fn a_collection_is_sent_as_its_contents() {
    let sender = "!g. +!g <- .set.add(S,1); .send(b,achieve,h(S)); .set.add(S,2).";
    prints(
        &[sender, "+!h(S) <- .wait(9); .member(1,S); .set.copy(S,C); .set.add(C,3); .print(S,C)."],
        "{1}{1,3}",
    );
}

#[test]
fn collections_that_nothing_refers_to_are_freed() {
    let script = "!g. +!g <- .set.add(Inner,x); .map.put(M,k,Inner); +kept(M);
        for (.range(N,1,3000)) { .set.add_all(_,[N,a,b]) }; ?kept(K); .print(K).";
    let world =
        play(&mut cast(Settings { memory: 3000, ..Settings::default() }, &[script]), 9999, false);
    assert_eq!((world.printed, world.faults), (vec!["a: {k->{x}}".to_string()], vec![]));
}
