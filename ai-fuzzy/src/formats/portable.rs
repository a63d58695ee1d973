//! Rewrites a model so that fuzzylite 6 computes the same values, and lists what cannot be
//! rewritten.
//!
//! This crate accepts more than fuzzylite does. The rewriter makes one pass for each kind of
//! difference: names, sets, defuzzifiers, hedges and rule order. Every pass preserves the model's
//! values in this crate. A construct with no equivalent is left unchanged and reported.

use std::collections::{BTreeMap, BTreeSet};

use crate::formula::{self, Formula};
use crate::membership::Membership;
use crate::norm::Hedge;
use crate::rule::{Condition, Proposition, Rule};
use crate::{
    Activation, Defuzzifier, Engine, Model, Output, RuleBlock, SNorm, Set, Shape, Variable,
};

/// The words that fuzzylite treats as keywords anywhere in a rule, and which therefore cannot be
/// names.
const KEYWORDS: [&str; 10] =
    ["if", "is", "then", "with", "any", "not", "very", "somewhat", "seldom", "extremely"];

pub(super) struct Portable {
    /// The rewritten model. In this crate it computes the same values as the original.
    pub model: Model,
    /// What fuzzylite cannot read, or would evaluate differently.
    pub unsupported: Vec<String>,
}

struct Rewriter<'a> {
    engine: &'a Engine,
    model: Model,
    rules: Vec<Rule>,
    unsupported: Vec<String>,
}

impl Portable {
    pub fn of(engine: &Engine) -> Self {
        let rules = engine.parsed().rules.clone();
        let mut rewriter =
            Rewriter { engine, model: engine.model().clone(), rules, unsupported: Vec::new() };
        rewriter.rewrite_names();
        rewriter.rewrite_sets();
        for output in 0..engine.model().outputs.len() {
            rewriter.rewrite_defuzzifier(output);
        }
        rewriter.rewrite_hedges();
        rewriter.reorder_rules();
        let Rewriter { mut model, rules, unsupported, .. } = rewriter;
        let texts: Vec<String> = rules.iter().map(|rule| rule.text(&model)).collect();
        for block in &mut model.blocks {
            block.rules.clear();
        }
        for (rule, text) in rules.iter().zip(texts) {
            model.blocks[rule.block].rules.push(text);
        }
        Self { model, unsupported }
    }
}

fn variables_mut(model: &mut Model) -> impl Iterator<Item = &mut Variable> {
    model.inputs.iter_mut().chain(model.outputs.iter_mut().map(|output| &mut output.variable))
}

/// Makes names valid in fuzzylite. Only underscores and hyphens change, and this crate ignores
/// those in lookups, so the original names still work.
fn rename(names: Vec<&mut String>, reserved: &[&str], unsupported: &mut Vec<String>) {
    let mut taken: BTreeSet<String> = names.iter().map(|name| name.to_string()).collect();
    for name in names {
        let mut new = name.replace('-', "_");
        if KEYWORDS.contains(&&*new) || reserved.contains(&&*new) || formula::is_reserved(&new) {
            new.push('_');
        }
        if !new.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) {
            unsupported
                .push(format!("the name `{name}`, which is not ASCII letters, digits and `_`"));
        } else if new != *name {
            while !taken.insert(new.clone()) {
                new.push('_');
            }
            *name = new;
        }
    }
}

/// Replaces each `pow` whose exponent is a power of two with repeated `very` (square) or `somewhat`
/// (square root).
fn portable_hedges(hedges: &[Hedge]) -> Vec<Hedge> {
    let expand = |&hedge: &Hedge| match hedge {
        // `frexpf` returns a mantissa of 0.5 exactly when the power is 2^(exponent − 1).
        Hedge::Power(power) => match libm::frexpf(power) {
            (0.5, exponent @ 1..) => vec![Hedge::Very; exponent as usize - 1],
            (0.5, exponent) => vec![Hedge::Somewhat; (1 - exponent) as usize],
            _ => vec![hedge],
        },
        _ => vec![hedge],
    };
    hedges.iter().flat_map(expand).collect()
}

fn portable_proposition(proposition: &Proposition, negated: bool) -> Proposition {
    let hedges =
        negated.then_some(Hedge::Not).into_iter().chain(portable_hedges(&proposition.hedges));
    Proposition { hedges: hedges.collect(), ..proposition.clone() }
}

/// Rewrites a condition, negated if `negated`. If AND and OR are `dual`, De Morgan's laws push each
/// `not` down to the propositions, since fuzzylite cannot negate a bracket.
fn portable_condition(condition: &Condition, negated: bool, dual: bool) -> Condition {
    let each = |parts: &[Condition]| {
        parts.iter().map(|part| portable_condition(part, negated, dual)).collect()
    };
    match (condition, negated) {
        (Condition::Is(proposition), _) => {
            Condition::Is(portable_proposition(proposition, negated))
        }
        (Condition::Not(inner), _) if dual => portable_condition(inner, !negated, dual),
        (Condition::Not(inner), _) => Condition::Not(portable_condition(inner, false, dual).into()),
        (Condition::And(parts), false) | (Condition::Or(parts), true) => {
            Condition::And(each(parts))
        }
        (Condition::Or(parts), false) | (Condition::And(parts), true) => Condition::Or(each(parts)),
    }
}

/// Whether the condition or any part of it satisfies `wanted`.
fn contains(condition: &Condition, wanted: fn(&Condition) -> bool) -> bool {
    wanted(condition)
        || match condition {
            Condition::Is(_) => false,
            Condition::Not(inner) => contains(inner, wanted),
            Condition::And(parts) | Condition::Or(parts) => {
                parts.iter().any(|part| contains(part, wanted))
            }
        }
}

/// Formats a function for fuzzylite, adding the clamp to 0 to 1 that fuzzylite does not apply to a
/// degree. Keeps the original text if only its spacing would change.
fn function_text(original: &str, formula: &Formula, model: &Model, is_degree: bool) -> String {
    let mut text = formula.text(model, "~");
    if is_degree && !formula.is_clamped() {
        text = format!("min(1, max(0, {text}))");
    }
    if text.replace(' ', "") == original.replace(' ', "") { original.into() } else { text }
}

/// Rewrites a set if possible, and otherwise returns why fuzzylite cannot express it. `defuzzifier`
/// is `None` for an input's set.
fn rewrite_set(set: &mut Set, defuzzifier: Option<Defuzzifier>) -> Option<&'static str> {
    let weighted = defuzzifier.is_some_and(Defuzzifier::is_weighted);
    let takes_values = defuzzifier.is_some_and(Defuzzifier::takes_values);
    match (&set.shape, set.shape.point()) {
        (Shape::Type2(_), _) => Some("is a type-2 set"),
        (Shape::Parametric(..), _) => Some("takes numbers from inputs"),
        (Shape::Arc(..) | Shape::SemiEllipse(..), _) => {
            Some("has a shape that was added after version 6")
        }
        (_, Some(point)) if takes_values => {
            set.shape = Shape::Constant(point);
            None
        }
        (_, Some(_)) if defuzzifier.is_some() => Some("has no width, so that sampling misses it"),
        (shape, _) if weighted && !shape.is_sugeno() => {
            if let (Shape::Triangle(..) | Shape::Trapezoid(..), Some(zero), Some(one)) =
                (shape, shape.inverse(0.0), shape.inverse(1.0))
                && zero != one
            {
                set.shape = Shape::Ramp(zero as f32, one as f32);
            }
            let has_same_inverse = matches!(set.shape, Shape::Ramp(..) | Shape::Sigmoid(..));
            (!has_same_inverse || set.height != 1.0).then_some("fuzzylite inverts differently")
        }
        _ => None,
    }
}

impl Rewriter<'_> {
    fn rewrite_names(&mut self) {
        // In fuzzylite, `x` in any function is that function's own argument.
        let sets = self.engine.parsed().sets.iter().flatten();
        let functions_read_x = (sets.flat_map(Membership::variables))
            .any(|variable| self.model.variable(variable).name == "x");
        let names = variables_mut(&mut self.model).map(|variable| &mut variable.name).collect();
        rename(names, if functions_read_x { &["x"] } else { &[] }, &mut self.unsupported);
        for variable in variables_mut(&mut self.model) {
            rename(
                variable.sets.iter_mut().map(|set| &mut set.name).collect(),
                &[],
                &mut self.unsupported,
            );
        }
    }

    fn rewrite_sets(&mut self) {
        let renamed = self.model.clone();
        let inputs = renamed.inputs.len();
        for (index, variable) in variables_mut(&mut self.model).enumerate() {
            let output = index.checked_sub(inputs).map(|output| &renamed.outputs[output]);
            let defuzzifier = output.map(|output| output.defuzzifier);
            // fuzzylite's caller always sets every input, so only a held value depends on this.
            if variable.initial.is_some() && output.is_some_and(|output| output.hold) {
                self.unsupported.push(format!("the initial value of `{}`", variable.name));
            } else {
                variable.initial = None;
            }
            for (set, membership) in variable.sets.iter_mut().zip(&self.engine.parsed().sets[index])
            {
                let mut reason = rewrite_set(set, defuzzifier);
                if let (Shape::Function(text), Membership::Function(formula)) =
                    (&mut set.shape, membership)
                {
                    let is_degree = !defuzzifier.is_some_and(Defuzzifier::takes_values);
                    *text = function_text(text, formula, &renamed, is_degree);
                    // fuzzylite defuzzifies the outputs in the order in which they are declared.
                    if formula.variables().any(|used| used > index && used >= inputs) {
                        reason = Some("uses an output that is declared after it");
                    }
                }
                if let Some(reason) = reason {
                    self.unsupported.push(format!(
                        "the set `{}` of `{}`, which {reason}",
                        set.name, variable.name
                    ));
                }
            }
        }
    }

    fn rewrite_defuzzifier(&mut self, index: usize) {
        let variable = self.model.inputs.len() + index;
        let name = self.model.variable(variable).name.clone();
        if self.model.outputs[index].defuzzifier == Defuzzifier::AverageOfMaxima
            && self.convert_to_weighted_average(index).is_none()
        {
            self.unsupported.push(format!("the average of maxima of `{name}`"));
        }
        // fuzzylite treats all of an output's sets as it treats the first one that fires.
        let Output { variable, defuzzifier, .. } = &self.model.outputs[index];
        if *defuzzifier == Defuzzifier::MeanOfMaximum && variable.sets.len() > 1 {
            self.unsupported.push(format!(
                "the mean of maximum of `{name}` where plateaus tie, since it takes only the first"
            ));
        }
        let values = variable.sets.iter().filter(|set| set.shape.is_sugeno()).count();
        if defuzzifier.is_weighted() && (1..variable.sets.len()).contains(&values) {
            self.unsupported
                .push(format!("both Takagi-Sugeno values and Tsukamoto sets in `{name}`"));
        }
    }

    /// Converts an average of maxima to a weighted average, or returns `None` and changes nothing.
    ///
    /// Each set becomes a constant at the middle of its peak. A weighted average sums the rules
    /// that conclude a set, so for any other aggregation those rules are first joined into one by
    /// OR.
    fn convert_to_weighted_average(&mut self, index: usize) -> Option<()> {
        let variable = self.model.inputs.len() + index;
        let mut output = self.model.outputs[index].clone();
        let aggregation = output.aggregation_norm();
        let memberships = &self.engine.parsed().sets[variable];
        let aggregate = crate::defuzz::Aggregate::new(&output, memberships, Vec::new());
        let mut capacity = crate::defuzz::MAX_TABLE;
        for (number, set) in
            output.variable.sets.iter_mut().enumerate().filter(|(_, set)| !set.shape.is_sugeno())
        {
            let middle =
                Some(aggregate.middle_of_top(number, &mut capacity)).filter(|x| !x.is_nan())?;
            *set = Set::new(&set.name, Shape::Constant(middle as f32));
        }

        let mut by_set: BTreeMap<Option<usize>, Vec<&Rule>> = BTreeMap::new();
        for rule in self.rules.iter().filter(|rule| self.model.blocks[rule.block].enabled) {
            for proposition in
                rule.conclusions.iter().filter(|proposition| proposition.variable == variable)
            {
                by_set.entry(proposition.set).or_default().push(rule);
            }
        }
        if output.groups_values() && by_set.len() > 1 {
            return None;
        }
        by_set.retain(|_, rules| rules.len() > 1 && aggregation != SNorm::UnboundedSum);
        let mut blocks = self.model.blocks.clone();
        let mut joined = Vec::new();
        for (&set, rules) in &by_set {
            let Rule { block, weight, .. } = *rules[0];
            let wanted = RuleBlock { or: aggregation, rules: Vec::new(), ..blocks[block].clone() };
            let can_join = |rule: &&Rule| {
                let rule_block = &self.model.blocks[rule.block];
                (rule_block.and, rule_block.activation, rule.weight)
                    == (wanted.and, Activation::General, weight)
                    && (weight == 1.0 || aggregation == SNorm::Maximum)
                    && (rule_block.or == aggregation
                        || !contains(&rule.condition, |part| matches!(part, Condition::Or(_))))
                    && rule.conclusions.iter().all(|proposition| proposition.hedges.is_empty())
            };
            if !rules.iter().all(can_join) {
                return None;
            }
            let same_operators =
                |other: &RuleBlock| RuleBlock { rules: Vec::new(), ..other.clone() } == wanted;
            let block = blocks.iter().position(same_operators).unwrap_or(blocks.len());
            if block == blocks.len() {
                blocks.push(wanted);
            }
            let condition =
                Condition::Or(rules.iter().map(|rule| rule.condition.clone()).collect());
            let conclusions = vec![Proposition { variable, hedges: Vec::new(), set }];
            joined.push(Rule { block, condition, conclusions, weight });
        }
        let replaced: BTreeSet<Option<usize>> = by_set.into_keys().collect();
        for rule in self.rules.iter_mut().filter(|rule| blocks[rule.block].enabled) {
            rule.conclusions.retain(|proposition| {
                proposition.variable != variable || !replaced.contains(&proposition.set)
            });
        }
        self.rules.retain(|rule| !rule.conclusions.is_empty());
        self.rules.extend(joined);
        self.model.blocks = blocks;
        self.model.outputs[index] = Output { defuzzifier: Defuzzifier::WeightedAverage, ..output };
        Some(())
    }

    fn rewrite_hedges(&mut self) {
        for rule in &mut self.rules {
            let block = &self.model.blocks[rule.block];
            rule.condition =
                portable_condition(&rule.condition, false, block.and.dual() == block.or);
            rule.conclusions = rule
                .conclusions
                .iter()
                .map(|proposition| portable_proposition(proposition, false))
                .collect();
            let propositions = rule.condition.propositions().into_iter().chain(&rule.conclusions);
            let power = propositions
                .flat_map(|proposition| &proposition.hedges)
                .find(|hedge| matches!(hedge, Hedge::Power(_)));
            let reason = if let Some(power) = power {
                format!("the hedge `{power}`")
            } else if contains(&rule.condition, |part| matches!(part, Condition::Not(_))) {
                "`not` before a bracket, under an AND and an OR that are not a De Morgan pair,"
                    .into()
            } else if block.activation == Activation::General
                && rule.firings(0.0).any(|firing| firing.level > 0.0)
            {
                "`not` in a conclusion, which it skips when the rule has no strength,".into()
            } else {
                continue;
            };
            self.unsupported.push(format!("{reason} in `{:.100}`", rule.text(&self.model)));
        }
    }

    /// fuzzylite evaluates rules in source order, so a rule that reads an output must come after
    /// the rules that conclude it.
    fn reorder_rules(&mut self) {
        let first_read_too_early = |rules: &[Rule]| {
            let mut read = BTreeSet::new();
            for rule in rules {
                for proposition in rule.condition.propositions() {
                    read.insert(proposition.variable);
                }
                if let Some(late) =
                    rule.conclusions.iter().find(|conclusion| read.contains(&conclusion.variable))
                {
                    return Some(late.variable);
                }
            }
            None
        };
        self.rules.sort_by_key(|rule| rule.block);
        if first_read_too_early(&self.rules).is_none() {
            return;
        }
        let order = &self.engine.parsed().order;
        let blocks = &self.model.blocks;
        // Rules stay in their blocks, and keep their order if the activation method compares them.
        self.rules.sort_by_cached_key(|rule| {
            let stage = order.iter().position(|&output| rule.concludes(output));
            (rule.block, stage.filter(|_| !blocks[rule.block].activation.compares_rules()))
        });
        if let Some(output) = first_read_too_early(&self.rules) {
            let name = &self.model.variable(output).name;
            self.unsupported
                .push(format!("a rule block that reads `{name}` before a later one concludes it"));
        }
    }
}
