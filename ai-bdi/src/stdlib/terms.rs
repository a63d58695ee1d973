//! Type tests, and changes to annotations.

use super::collections;
use super::invocation::{Answer, Invocation, holds};
use crate::Term;
use crate::literal::{Literal, only};
use crate::term::{CollectionKind, Op};

/// Plans, triggers and the like count too, as in Jason.
fn is_literal(term: &Term) -> bool {
    term.key().is_some() || term.op().is_quotation() || matches!(term.op(), Op::Event(_))
}

fn is_structure(term: &Term) -> bool {
    let is_operator =
        matches!(term.op(), Op::And | Op::Or | Op::Not | Op::Relation(_) | Op::Step(_));
    is_literal(term) || term.is_list() || is_operator
}

pub(super) fn atom(call: &mut Invocation<'_, '_>) -> Answer {
    holds(call.args[0].is_atom())
}

pub(super) fn number(call: &mut Invocation<'_, '_>) -> Answer {
    holds(call.args[0].as_number().is_some())
}

pub(super) fn string(call: &mut Invocation<'_, '_>) -> Answer {
    holds(call.args[0].as_string().is_some())
}

pub(super) fn list(call: &mut Invocation<'_, '_>) -> Answer {
    holds(call.args[0].is_list())
}

pub(super) fn literal(call: &mut Invocation<'_, '_>) -> Answer {
    holds(is_literal(&call.args[0]))
}

pub(super) fn structure(call: &mut Invocation<'_, '_>) -> Answer {
    holds(is_structure(&call.args[0]))
}

pub(super) fn ground(call: &mut Invocation<'_, '_>) -> Answer {
    holds(call.args[0].is_ground())
}

pub(super) fn type_of(call: &mut Invocation<'_, '_>) -> Answer {
    let term = &call.args[0];
    let kind = collections::read(call.agent, term).map(|collection| collection.kind());
    let types = [
        ("number", term.as_number().is_some()),
        ("atom", term.is_atom()),
        ("literal", is_literal(term)),
        ("string", term.as_string().is_some()),
        ("list", term.is_list()),
        ("set", kind == Some(CollectionKind::Set)),
        ("map", kind == Some(CollectionKind::Map)),
        ("structure", is_structure(term)),
        ("rule", term.op() == Op::Rule),
        ("plan", term.op() == Op::Body),
        ("queue", matches!(kind, Some(CollectionKind::Queue | CollectionKind::PriorityQueue))),
        ("ground", term.is_ground()),
        ("free", term.is_var()),
    ];
    let names = types.into_iter().filter(|(_, is_one)| *is_one).map(|(name, _)| Term::atom(name));
    call.each(call.args[1].clone(), names)
}

/// Changes a literal, or each literal in a list.
fn change_literals(term: &Term, change: &dyn Fn(&Term) -> Term) -> Term {
    match term.key() {
        Some(_) => change(term),
        None if term.is_list() => term.map_parts(&mut |item| change_literals(item, change)),
        None => term.clone(),
    }
}

fn give_changed(call: &mut Invocation<'_, '_>, change: &dyn Fn(&Term) -> Term) -> Answer {
    call.spend_on_arguments()?;
    call.give(change_literals(&call.args[0], change))
}

pub(super) fn add_annotation(call: &mut Invocation<'_, '_>) -> Answer {
    let annotation = &call.args[1];
    give_changed(call, &|literal| literal.clone().annotated(annotation.clone()))
}

pub(super) fn add_nested_source(call: &mut Invocation<'_, '_>) -> Answer {
    let source = &call.args[1];
    give_changed(call, &|literal| Literal::forwarded(literal, 0, source).whole())
}

pub(super) fn remove_sources(call: &mut Invocation<'_, '_>) -> Answer {
    give_changed(call, &|literal| {
        literal.with_annots(only(literal.annots(), |annot| !annot.is_source()))
    })
}

pub(super) fn copy_term(call: &mut Invocation<'_, '_>) -> Answer {
    let alone = call.agent.env.export(&call.args[0]);
    let copy = call.agent.env.import(&alone);
    call.give(copy)
}
