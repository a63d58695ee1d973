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
        (".range(2,1,3) & X = in", "[in]"),
        (".range(X,-5,5) & .range(X,-4,4,3)", "[-4,-1,2]"),
        (".range(X,-5,5) & .range(X,3,-3,-3)", "[-3,0,3]"),
        (".delete(2,9,\"ant\",X)", "[\"ant\"]"),
        (".delete(\"[0-9]+\",\"a12b3\",X)", "[\"ab\"]"),
        (".delete(\"a\",[\"a\",b],X)", "[[b]]"),
        (".substring(\"bc\",\"abcbc\",S,E) & X = [S,E]", "[[1,2],[3,4]]"),
        (".substring(\"hello\",X,1,3)", "[\"el\"]"),
        (".concat('A b',c,X)", "[\"A bc\"]"),
        (".concat(a,b,ab) & X = yes", "[yes]"),
        (".replace(\"ann lee\",\"(\\\\w+) (\\\\w+)\",\"$2x$1\",X)", "[\"leexann\"]"),
        (".upper_case(f(a),X) | .lower_case(\"ÑU\",X)", "[\"F(A)\",\"ñu\"]"),
        (".term2string(f(1,[a]),X) | .term2string(X,\"g(2)\")", "[\"f(1,[a])\",g(2)]"),
        (".prefix(X,[a,b]) | .suffix(X,\"ab\")", "[[a,b],[a],[],\"ab\",\"b\",\"\"]"),
        (".sublist(X,[a,b]) | .sublist([b,X],[a,b,c])", "[[a,b],[a],[b],[],c]"),
        (".shuffle([1,2,3,4,5,6],L) & L \\== [1,2,3,4,5,6] & .sort(L,X)", "[[1,2,3,4,5,6]]"),
        (".type([a],X)", "[list,structure,ground]"),
        (".add_annot([a,b[x]],y,X)", "[[a[y],b[x,y]]]"),
        (".add_nested_source(a[source(b)],c,X)", "[a[source(c)[source(b)]]]"),
        (".eval(X,n(4)) | .eval(X,n(5))", "[true,false]"),
        (".belief(n(X))", "[4,1,7]"),
        (".min([[9,a],[2,b,c]],X) | .max([f(1,z),f(2),~e],X)", "[[2,b,c],f(2)]"),
        ("a[x,y] = _[x|X]", "[[y]]"),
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

#[test]
fn list_statistics_skip_items_that_are_not_numbers() {
    body(
        "",
        ".print([math.sum([1,a,2]),math.average([1,a,2]),math.average([]),math.min([a,3])])",
        "[3,1.5,NaN,3]",
    );
    body("", "X = math.median([1,a])", "arithmetic_error");
}

#[test]
fn printf_formats_as_java_does() {
    body(
        "",
        ".printf(\"%08.3f|%-4s|%4s|%.0f|%.1f|%d%%\",3.14159,a,\"x\",2.5,0.25,7)",
        "0003.142|a   |   x|3|0.3|7%",
    );
    body("", ".printf(\"%s %s\",one)", "wrong_arguments");
}

#[test]
fn the_clock_and_the_calendar_follow_virtual_time() {
    // 1,709,210,096 s after 1970 began, by `date -u`.
    let steps = ".wait(1709210096000); .date(Y,M,D); .time(H,N,S); .print([Y,M,D,H,N,S])";
    body("", steps, "[2024,2,29,12,34,56]");
}
