//! Type tests, and actions that change annotations.

use super::collections;
use super::invocation::{FormulaResult, Invocation, holds};
use crate::Term;
use crate::literal::{Literal, only};
use crate::term::{CollectionKind, Op};

/// As in Jason, quoted code and triggers count as literals.
fn is_literal(term: &Term) -> bool {
    term.key().is_some() || term.op().is_quotation() || matches!(term.op(), Op::Event(_))
}

fn is_structure(term: &Term) -> bool {
    let is_operator =
        matches!(term.op(), Op::And | Op::Or | Op::Not | Op::Relation(_) | Op::Step(_));
    is_literal(term) || term.is_list() || is_operator
}

pub(super) fn atom(call: &mut Invocation<'_, '_>) -> FormulaResult {
    holds(call.args[0].is_atom())
}

pub(super) fn number(call: &mut Invocation<'_, '_>) -> FormulaResult {
    holds(call.args[0].as_number().is_some())
}

pub(super) fn string(call: &mut Invocation<'_, '_>) -> FormulaResult {
    holds(call.args[0].as_string().is_some())
}

pub(super) fn list(call: &mut Invocation<'_, '_>) -> FormulaResult {
    holds(call.args[0].is_list())
}

pub(super) fn literal(call: &mut Invocation<'_, '_>) -> FormulaResult {
    holds(is_literal(&call.args[0]))
}

pub(super) fn structure(call: &mut Invocation<'_, '_>) -> FormulaResult {
    holds(is_structure(&call.args[0]))
}

pub(super) fn ground(call: &mut Invocation<'_, '_>) -> FormulaResult {
    holds(call.args[0].is_ground())
}

/// `.type(Term,Type)`: one solution for each type that the term has.
pub(super) fn type_of(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let term = &call.args[0];
    let kind = collections::read(call.agent, term).map(|collection| collection.kind());
    // The order of this table is the order of the solutions.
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
    let names = types.into_iter().filter(|(_, applies)| *applies).map(|(name, _)| Term::atom(name));
    call.solutions(call.args[1].clone(), names)
}

/// Applies `change` to a literal, or recursively to each literal in a list.
fn map_literals(term: &Term, change: &dyn Fn(&Term) -> Term) -> Term {
    match term.key() {
        Some(_) => change(term),
        None if term.is_list() => term.map_parts(&mut |item| map_literals(item, change)),
        None => term.clone(),
    }
}

fn unify_mapped(call: &mut Invocation<'_, '_>, change: &dyn Fn(&Term) -> Term) -> FormulaResult {
    call.spend_on_arguments()?;
    call.unify_result(map_literals(&call.args[0], change))
}

/// `.add_annot(Term,Annotation,Result)`.
pub(super) fn add_annotation(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let annotation = &call.args[1];
    unify_mapped(call, &|literal| literal.clone().annotated(annotation.clone()))
}

/// `.add_nested_source(Term,Source,Result)`: the existing sources become annotations of the new
/// one.
pub(super) fn add_nested_source(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let source = &call.args[1];
    unify_mapped(call, &|literal| Literal::forwarded(literal, 0, source).whole())
}

/// `.remove_source_annot(Term,Result)`.
pub(super) fn remove_sources(call: &mut Invocation<'_, '_>) -> FormulaResult {
    unify_mapped(call, &|literal| {
        literal.with_annots(only(literal.annots(), |annot| !annot.is_source()))
    })
}

/// `.copy_term(Term,Copy)`: a copy with new variables.
pub(super) fn copy_term(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let exported = call.agent.env.export(&call.args[0]);
    let copy = call.agent.env.import(&exported);
    call.unify_result(copy)
}
