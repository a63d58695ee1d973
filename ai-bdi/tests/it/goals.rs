//! Failure, waiting, and the actions on goals.

use crate::{body, prints, run};

#[test]
fn a_failure_plan_that_fails_propagates_to_the_outer_goal() {
    body("+!h <- .fail. -!h <- .print(inner); bad.", "!h; .print(no)", "inner / action_failed");
    body("+?t <- .fail. -?t <- .print(untested).", "?t; .print(on)", "untested / on");
}

#[test]
fn a_failure_plan_that_does_not_apply_ends_the_intention() {
    let world =
        run(&["!g. +!g <- !h(1). -!g <- .print(no).\n+!h(_) <- bad. -!h(2) <- .print(no)."]);
    assert!(world.printed.is_empty());
    let report = "a.asl:2: -!h(1) failed: no failure plan applies to action_failed: `bad` failed (no_applicable)";
    assert_eq!(Vec::from_iter(world.faults.iter().map(ToString::to_string)), [report]);
}

#[test]
fn a_failure_says_where_it_happened() {
    let script =
        "!g.\n+!g <- X = 2;\n X < 1.\n-!g[code(C),code_line(L),code_src(F)] <- .print(C,L,F).";
    prints(&[script], "(2 < 1)3a.asl");
}

#[test]
fn a_goal_is_ended_in_whichever_intention_it_is() {
    let plans = "+!outer <- !inner(1); .print(resumed). +!inner(_) <- .wait(never).
        -!inner(_) <- .print(handled). -!outer <- .print(failed).";
    body(plans, "!!outer; .wait(5); .succeed_goal(inner(_))", "resumed");
    body(plans, "!!outer; .wait(5); .fail_goal(inner(1))", "handled / resumed");
    body(plans, "!!outer; .wait(5); .fail_goal(outer)", "failed");
    body(
        plans,
        "!!outer; .wait(5); .drop_intention(inner(2)); .findall(G,.intend(G[source(_)]),L); .print(L)",
        "[g,inner(1),outer]",
    );
    body(plans, ".print(a); .drop_intention; .print(no)", "a");
    body(plans, ".print(a); .drop_desire(g); .print(no)", "a");
}

#[test]
fn a_goal_that_calls_itself_is_always_intended() {
    let steps =
        "!!spin; for (.range(_,1,7)) { .intend(spin) }; .drop_intention(spin); .print(stopped)";
    body("+!spin <- !spin.", steps, "stopped");
}

#[test]
fn a_goal_without_a_plan_yet_is_desired_but_not_intended() {
    let script = "!g. !h. @g[atomic] +!g : .desire(g) <- .desire(h) & not .intend(h); .drop_desire(h); .print(dropped).
        +!h <- .print(no).";
    prints(&[script], "dropped");
}

#[test]
fn a_suspended_intention_does_not_run_even_when_its_wait_ends() {
    let plans = "+!nap <- .wait(10); .print(woke).";
    body(
        plans,
        "!!nap; .wait(3); .suspend(nap); .wait(30); .print(first); .resume(nap)",
        "first / woke",
    );
    body(plans, "!!nap; .wait(3); .suspend(nap); .resume(nap); .print(first)", "first / woke");
    let held = "!g. !h. @g[atomic] +!g <- .suspend(h); !!later. +!later <- .wait(9); .print(first); .resume(h). +!h <- .print(h).";
    prints(&[held], "first / h");
}

#[test]
fn waiting_on_a_true_condition_does_not_block() {
    body("n(1).", "T = system.time; .wait(n(X)); .print(X,\" \",system.time - T)", "1 2");
}

#[test]
fn a_wait_can_report_its_time_instead_of_failing() {
    body("", ".wait(never,25,T); .print(T)", "25");
    body(
        "+!later <- .wait(10); !h(4). +!h(_).",
        "!!later; .wait({+!h(N)},99,T); T < 20; .print(N)",
        "4",
    );
    body("n(1). +!later <- .wait(10); -n(1).", "!!later; .wait({-n(N)}); .print(N)", "1");
}

#[test]
fn an_atomic_plan_holds_through_actions_and_its_failure_plan() {
    let script = "!a. !b. @a[atomic] +!a <- walk; .print(1); bad. -!a <- .wait(9); .print(2). +!b <- .print(3).";
    prints(&[script], "1 / 2 / 3");
}

#[test]
fn percept_events_come_in_order_with_negations_and_new_annotations() {
    let plans =
        "+p(X) <- .print(X). -~q <- .print(lost). +r[d(D)] <- .print(d,D). -r <- .print(no).";
    let steps =
        "see([p(3),p(1),p(2),~q,r[d(1)]]); .wait(9); see([r[d(2)]]); .wait(9); ?r[|A]; .print(A)";
    body(plans, steps, "3 / 1 / 2 / d1 / lost / d2 / [d(2),source(percept)]");
}

#[test]
fn a_suspended_goal_is_desired_but_not_intended() {
    body(
        "+!h <- .suspend.",
        "!!h; .wait(5); .desire(h) & not .intend(h); .suspended(h,R); .print(R)",
        "suspend_ia",
    );
}

#[test]
fn resuming_a_pattern_resumes_only_the_first_goal_that_matches() {
    let plans = "+!h(N) <- .suspend; .print(N).";
    body(
        plans,
        "!!h(1); !!h(2); .wait(5); .resume(h(_)); .wait(5); .print(x); .resume(h(_))",
        "1 / x / 2",
    );
}
