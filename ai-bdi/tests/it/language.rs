//! Terms, operators, beliefs, rules and loops.

use crate::{body, prints};

#[test]
fn numbers_print_as_java_prints_them() {
    for (written, printed) in [
        ("1.50", "1.5"),
        (".5", "0.5"),
        ("0.001", "0.001"),
        ("0.0001", "1.0E-4"),
        ("-0.00012", "-1.2E-4"),
        ("9999999.5", "9999999.5"),
        ("10000000.5", "1.00000005E7"),
        ("2**62", "4611686018427387904"),
        ("1e20", "1.0E20"),
        ("0 * -1", "0"),
        ("1e308 * 10", "Infinity"),
        ("math.sqrt(-1)", "NaN"),
    ] {
        body("", &format!(".print({written})"), printed);
    }
}

#[test]
fn arithmetic_has_its_usual_values() {
    for (written, printed) in [
        ("9 div 2 + 9 mod 2 * 10", "14"),
        ("7.5 mod -2", "1.5"),
        ("100 / 10 / 5", "2"),
        ("2 ** -1 - -(1 + 1)", "2.5"),
        ("math.round(-0.5) + math.round(0.5)", "1"),
        ("math.average([1,2,6]) + math.median([9,1,2,4])", "6"),
        ("math.std_dev([2,4,6])", "2"),
        ("math.cos(math.pi) + math.log(math.e)", "0"),
        ("math.max(.length([a,b]), .count(.range(_,1,3)))", "3"),
    ] {
        body("", &format!(".print({written})"), printed);
    }
}

#[test]
fn arithmetic_waits_for_its_variables_and_fails_on_other_things() {
    body("", "X = Y + 1; .print(X); Y = 2; .print(X, f(X * 2))", "(Y+1) / 3f(6)");
    for wrong in [
        "X = 1 / 0",
        "X = 1 mod 0",
        "X = 1 div 0.5",
        "Y = a; X = Y + 1",
        "Y + 1 > 0",
        "X = math.abs(a)",
    ] {
        body("", wrong, "arithmetic_error");
    }
}

#[test]
fn dividing_by_zero_fails_only_its_plan() {
    let script = "!a(0). !b. +!a(N) : 1 / N > 0 <- .print(no). +!a(N) <- .print(passed); X = 1 / N.
        -!a(_) <- .print(caught). +!b <- .wait(9); .print(other).";
    prints(&[script], "passed / caught / other");
}

#[test]
fn terms_print_and_sort_in_jasons_way() {
    body(
        "",
        r#".print(f("s",[a|T],~g[z,b(1),z])," ",(a & not b | 1 < 2)," ",U)"#,
        r#"f("s",[a|T],~g[b(1),z]) ((a & not (b)) | (1 < 2)) U<no-value>"#,
    );
    body(
        "",
        r#".sort([~a,z,[0,0],f(2),"b",[9],f(1,1),-1,f,"a",[]],L); .print(L)"#,
        r#"[-1,"a","b",[],[0,0],[9],~a,f,f(1,1),f(2),z]"#,
    );
}

#[test]
fn unification_respects_annotations_and_refuses_cycles() {
    for holds in [
        "p[a] = p[a,b]",
        "p = p[a]",
        "not p[a] = p",
        "p \\== p[a]",
        "not X = f(X)",
        "not [X|Y] = Y",
        "f(X,Y,X) = f(1,Z,Z) & Y == 1",
        "P[a] = q(1)[a,b] & P == q(1)",
        "~P = ~q & P == q",
        "not ~P = q",
        "p[a|R] = p[a,b,c] & R == [b,c]",
        "[1,2|T] = [A|[B,3]] & T == [3]",
        "3 = 1 + 2",
        "a_long_name \\== a_long_nam",
    ] {
        body("", &format!("{holds}; .print(yes)"), "yes");
    }
}

#[test]
fn a_literal_is_taken_apart_and_built() {
    body(
        "",
        "~p(1)[a] =.. L; q(1,2) =.. [F,A,_]; X =.. [r,[F],[n]]; .print(L,A,X)",
        "[default,~p,[1],[a]][1,2]r(q)[n]",
    );
}

#[test]
fn a_query_backtracks_over_annotations() {
    let beliefs = "b[source(x),source(y),source(z),k(1)].";
    body(beliefs, ".findall(S,b[source(S),k(_)],L); .print(L)", "[x,y,z]");
    body(beliefs, ".findall([A,B],b[source(A),source(B)],L); .print(L)", "[[x,y],[x,z],[y,z]]");
}

#[test]
fn a_variable_stands_for_a_goal_a_belief_an_action_or_a_formula() {
    let script = "n(1). n(2). !g.
        +!g <- G = h(3); !G[why(test)]; B = m(4); +B; ?B; -B; F = (n(X) & X > 1); ?F; A = .print(X); A;
               .setof(Any,Any[source(self)],All); .print(All).
        +!h(N)[why(W)] <- .print(N,W). -B[source(S)] <- .print(lost,B,S).";
    prints(&[script], "3test / lostm(4)self / 2 / [n(1),n(2)]");
    body("", "!G", "body_var_without_value");
    body("", "G = 3; +G", "body_var_not_literal");
}

#[test]
fn rules_may_recurse_deeply_and_do_arithmetic_in_their_heads() {
    let rules = "sum([],0). sum([H|T],H + S) :- sum(T,S).
        upto(N,N,[N]). upto(M,N,[M|T]) :- M < N & upto(M + 1,N,T).
        even(0). even(N) :- N > 0 & not even(N - 1).";
    body(rules, "?(upto(1,300,L) & sum(L,S) & even(40)); .print(S)", "45150");
}

#[test]
fn a_belief_plan_runs_on_the_same_intention_unless_it_is_doubled() {
    let plans = "+b(N) <- .wait(5); .print(N). -b(N) <- .wait(5); .print(gone,N).";
    body(
        plans,
        "+b(1); .print(x); ++b(2); .print(y); .wait(20); -b(1); .print(z); --b(2); .print(end)",
        "1 / x / y / 2 / gone1 / z / end / gone2",
    );
}

#[test]
fn branches_and_loops_nest() {
    let steps = "for (.range(N,1,4)) {
            if (N == 1) { } elif (N == 2) { .print(two) } else { for (.member(X,[a,b])) { .print(N,X) } }
        }
        while (c(C) & C < 2) { -+c(C + 1); if (C == 0) { .print(first) } else { } }; .print(end)";
    body("c(0).", steps, "two / 3a / 3b / 4a / 4b / first / end");
}

#[test]
fn results_come_back_through_tail_calls_and_failure_plans() {
    let plans = "+!rev([],Done,Done). +!rev([H|T],Done,Out) <- !rev(T,[H|Done],Out).
        +!twice([],[]). +!twice([H|T],[H,H,_|More]) : free(Z) <- !twice(T,More).
        free(f(_)). +!risk(R) <- R = 1; .fail. -!risk(safe).";
    body(
        plans,
        "!rev([1,2,3],[],R); !twice([a,b],[A,B,0,C,D,0]); !risk(S); .print(R,A,B,C,D,S)",
        "[3,2,1]aabbsafe",
    );
}
