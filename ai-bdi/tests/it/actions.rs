//! The standard actions on terms, in each of their forms.

use crate::body;

#[test]
fn each_form_gives_its_solutions() {
    for (call, solutions) in [
        (".delete(1,3,[a,b,c,d],X)", "[[a,d]]"),
        (".delete(1,3,\"año nuevo\",X)", "[\"a nuevo\"]"),
        (".delete(0,\"ant\",X)", "[\"nt\"]"),
        (".delete(9,[a],X)", "[[a]]"),
        (".delete(p(_),[p(1),q,p(2)],X)", "[[q]]"),
        (".substring(X,\"anthill\",3)", "[\"hill\"]"),
        (".substring(X,f(10,20),2,4)", "[\"10\"]"),
        (".substring(\"aa\",\"aaab\",X)", "[0,1]"),
        (".substring(b,abc) & X = yes", "[yes]"),
        (".nth(1,\"ant\",X)", "[\"n\"]"),
        (".nth(I,[a,b],E) & X = [I,E]", "[[0,a],[1,b]]"),
        (".nth(5,[a],X)", "[]"),
        (".concat(a,1.5,f(\"s\"),X)", "[\"a1.5f(\"s\")\"]"),
        (".concat([a],X)", "[[a]]"),
        (".reverse([a,b|_],[X|_])", "[b]"),
        (".length(\"ñu\",X)", "[2]"),
        (".length(atom,X)", "[]"),
        (".min([],X)", "[]"),
        (".max(N,n(N),X)", "[7]"),
        (".min(p(N),n(N) & N > 1,X)", "[p(4)]"),
        (".count(n(_) | n(4),X)", "[4]"),
        (".setof(N mod 3,n(N),X)", "[[1]]"),
        (".range(X,3,-3,-3)", "[3,0,-3]"),
        (".range(2,3,1,-1) & X = in", "[in]"),
        (".union([b,a,b],[],X)", "[[a,b]]"),
        (".empty(\"\") & not .empty(a) & X = yes", "[yes]"),
        ("not .atom(a[b]) & not .atom([]) & .atom(a_long_atom) & X = yes", "[yes]"),
        (".member(X,no_list)", "[]"),
        (".all_names(X) | .my_name(X)", "[[a],a]"),
        (".random([only],X,2)", "[only,only]"),
    ] {
        body("n(4). n(1). n(7).", &format!(".findall(X,{call},L); .print(L)"), solutions);
    }
}

#[test]
fn a_step_that_goes_wrong_names_the_kind_of_failure() {
    body("", ".member(X,3)", "wrong_arguments");
    body("", ".member(c,[a,b])", "ia_failed");
    body("", ".nth(2,[a],X)", "unknown");
    body("", ".fail(error(mine))", "mine");
    body("", ".wait(\"soon\")", "wrong_arguments");
}

#[test]
fn findall_gives_each_solution_its_own_variables() {
    body("open(f(_)). open(f(_)).", ".findall(X,open(X),[f(1),f(2)]); .print(apart)", "apart");
}

#[test]
fn random_numbers_are_even_and_in_range() {
    let checks = ".count(.random(X,4000) & X < 0.25,Low); Low > 900 & Low < 1100;
        not (.random(Y,1000) & (Y < 0 | Y >= 1)); .random(Z,0) & Z > 0.99;
        .setof(P,.random([a,b,c],P,50),All); .print(All)";
    body("", checks, "[a,b,c]");
}

#[test]
fn abolish_raises_an_event_for_each_belief_and_spares_rules() {
    body(
        "n(1). n(2)[source(x)]. n(3) :- true. -n(N) <- .print(N).",
        ".abolish(n(_)); .wait(5); ?n(X); .print(X)",
        "1 / 2 / 3",
    );
}
