//! Rewriting a model so that fuzzylite 6 gives the same values, and listing what cannot be rewritten.

use std::collections::{BTreeMap, BTreeSet};

use crate::formula::{self, Formula};
use crate::membership::Membership;
use crate::norm::Hedge;
use crate::rule::{Condition, Proposition, Rule};
use crate::{
    Activation, Defuzzifier, Engine, Model, Output, RuleBlock, SNorm, Set, Shape, Variable,
};

/// The words that fuzzylite reads as part of a rule's grammar, wherever they stand.
const KEYWORDS: [&str; 10] =
    ["if", "is", "then", "with", "any", "not", "very", "somewhat", "seldom", "extremely"];

pub(super) struct Portable {
    /// It has the values of the original here, whatever the obstacles.
    pub model: Model,
    /// What fuzzylite cannot read, or would evaluate differently.
    pub obstacles: Vec<String>,
}

struct Rewriter<'a> {
    engine: &'a Engine,
    model: Model,
    rules: Vec<Rule>,
    obstacles: Vec<String>,
}

impl Portable {
    pub fn of(engine: &Engine) -> Self {
        let rules = engine.parsed().rules.clone();
        let mut rewriter =
            Rewriter { engine, model: engine.model().clone(), rules, obstacles: Vec::new() };
        rewriter.names();
        rewriter.sets();
        for output in 0..engine.model().outputs.len() {
            rewriter.defuzzifier(output);
        }
        rewriter.hedges();
        rewriter.order();
        let Rewriter { mut model, rules, obstacles, .. } = rewriter;
        let texts: Vec<String> = rules.iter().map(|rule| rule.text(&model)).collect();
        for block in &mut model.blocks {
            block.rules.clear();
        }
        for (rule, text) in rules.iter().zip(texts) {
            model.blocks[rule.block].rules.push(text);
        }
        Self { model, obstacles }
    }
}

fn variables_mut(model: &mut Model) -> impl Iterator<Item = &mut Variable> {
    model.inputs.iter_mut().chain(model.outputs.iter_mut().map(|output| &mut output.variable))
}

/// Changes only underscores and hyphens, which this crate ignores when it looks a name up.
fn rename(names: Vec<&mut String>, reserved: &[&str], obstacles: &mut Vec<String>) {
    let mut taken: BTreeSet<String> = names.iter().map(|name| name.to_string()).collect();
    for name in names {
        let mut new = name.replace('-', "_");
        if KEYWORDS.contains(&&*new) || reserved.contains(&&*new) || formula::is_reserved(&new) {
            new.push('_');
        }
        if !new.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) {
            obstacles
                .push(format!("the name `{name}`, which is not ASCII letters, digits and `_`"));
        } else if new != *name {
            while !taken.insert(new.clone()) {
                new.push('_');
            }
            *name = new;
        }
    }
}

/// The hedges with `pow` spelt as `very` and `somewhat`, where its power is a power of two.
fn plain_hedges(hedges: &[Hedge]) -> Vec<Hedge> {
    let spell = |&hedge: &Hedge| match hedge {
        Hedge::Power(power) => match libm::frexpf(power) {
            (0.5, exponent @ 1..) => vec![Hedge::Very; exponent as usize - 1],
            (0.5, exponent) => vec![Hedge::Somewhat; (1 - exponent) as usize],
            _ => vec![hedge],
        },
        _ => vec![hedge],
    };
    hedges.iter().flat_map(spell).collect()
}

fn plain_claim(proposition: &Proposition, negated: bool) -> Proposition {
    let hedges = negated.then_some(Hedge::Not).into_iter().chain(plain_hedges(&proposition.hedges));
    Proposition { hedges: hedges.collect(), ..proposition.clone() }
}

/// The condition, or its negation, with each `not` moved onto a set by De Morgan's laws if `dual`.
fn plain_condition(condition: &Condition, negated: bool, dual: bool) -> Condition {
    let each = |parts: &[Condition]| {
        parts.iter().map(|part| plain_condition(part, negated, dual)).collect()
    };
    match (condition, negated) {
        (Condition::Is(proposition), _) => Condition::Is(plain_claim(proposition, negated)),
        (Condition::Not(inner), _) if dual => plain_condition(inner, !negated, dual),
        (Condition::Not(inner), _) => Condition::Not(plain_condition(inner, false, dual).into()),
        (Condition::And(parts), false) | (Condition::Or(parts), true) => {
            Condition::And(each(parts))
        }
        (Condition::Or(parts), false) | (Condition::And(parts), true) => Condition::Or(each(parts)),
    }
}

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

/// A function's text for fuzzylite, which does not limit a degree to 0 to 1.
fn function_text(original: &str, formula: &Formula, model: &Model, is_degree: bool) -> String {
    let mut text = formula.text(model, "~");
    if is_degree && !formula.is_clamped() {
        text = format!("min(1, max(0, {text}))");
    }
    if text.replace(' ', "") == original.replace(' ', "") { original.into() } else { text }
}

/// What keeps fuzzylite from giving a set the same meaning, after it is rewritten.
fn rewrite_set(set: &mut Set, defuzzifier: Option<Defuzzifier>) -> Option<&'static str> {
    let weighted = defuzzifier.is_some_and(Defuzzifier::is_weighted);
    let takes_values = defuzzifier.is_some_and(Defuzzifier::takes_values);
    match (&set.shape, set.shape.point()) {
        (Shape::Type2(_), _) => Some("is a type-2 set"),
        (Shape::Parametric(..), _) => Some("takes numbers from inputs"),
        (Shape::Arc(..) | Shape::SemiEllipse(..), _) => Some("has a shape of later versions"),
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
            let same = matches!(set.shape, Shape::Ramp(..) | Shape::Sigmoid(..));
            (!same || set.height != 1.0).then_some("is inverted differently there")
        }
        _ => None,
    }
}

impl Rewriter<'_> {
    fn names(&mut self) {
        // In fuzzylite, `x` in any function is that function's own argument.
        let sets = self.engine.parsed().sets.iter().flatten();
        let functions_read_x = (sets.flat_map(Membership::variables))
            .any(|variable| self.model.variable(variable).name == "x");
        let names = variables_mut(&mut self.model).map(|variable| &mut variable.name).collect();
        rename(names, if functions_read_x { &["x"] } else { &[] }, &mut self.obstacles);
        for variable in variables_mut(&mut self.model) {
            rename(
                variable.sets.iter_mut().map(|set| &mut set.name).collect(),
                &[],
                &mut self.obstacles,
            );
        }
    }

    fn sets(&mut self) {
        let renamed = self.model.clone();
        let inputs = renamed.inputs.len();
        for (index, variable) in variables_mut(&mut self.model).enumerate() {
            let output = index.checked_sub(inputs).map(|output| &renamed.outputs[output]);
            let defuzzifier = output.map(|output| output.defuzzifier);
            // fuzzylite's caller always sets every input, so only a held value depends on this.
            if variable.initial.is_some() && output.is_some_and(|output| output.hold) {
                self.obstacles.push(format!("the initial value of `{}`", variable.name));
            } else {
                variable.initial = None;
            }
            for (set, membership) in variable.sets.iter_mut().zip(&self.engine.parsed().sets[index])
            {
                let mut obstacle = rewrite_set(set, defuzzifier);
                if let (Shape::Function(text), Membership::Function(formula)) =
                    (&mut set.shape, membership)
                {
                    let is_degree = !defuzzifier.is_some_and(Defuzzifier::takes_values);
                    *text = function_text(text, formula, &renamed, is_degree);
                    // fuzzylite defuzzifies the outputs in the order in which they are declared.
                    if formula.variables().any(|used| used > index && used >= inputs) {
                        obstacle = Some("uses an output that is declared after it");
                    }
                }
                let describe = |why: &str| {
                    format!("the set `{}` of `{}`, which {why}", set.name, variable.name)
                };
                self.obstacles.extend(obstacle.map(describe));
            }
        }
    }

    fn defuzzifier(&mut self, index: usize) {
        let variable = self.model.inputs.len() + index;
        let name = self.model.variable(variable).name.clone();
        if self.model.outputs[index].defuzzifier == Defuzzifier::AverageOfMaxima
            && self.average_by_weights(index).is_none()
        {
            self.obstacles.push(format!("the average of maxima of `{name}`"));
        }
        // fuzzylite treats all of an output's sets as it treats the first one that fires.
        let Output { variable, defuzzifier, .. } = &self.model.outputs[index];
        if *defuzzifier == Defuzzifier::MeanOfMaximum && variable.sets.len() > 1 {
            self.obstacles.push(format!(
                "the mean of maximum of `{name}` where plateaus tie, since it takes only the first"
            ));
        }
        let values = variable.sets.iter().filter(|set| set.shape.is_sugeno()).count();
        if defuzzifier.is_weighted() && (1..variable.sets.len()).contains(&values) {
            self.obstacles
                .push(format!("both Takagi-Sugeno values and Tsukamoto sets in `{name}`"));
        }
    }

    /// Turns an average of maxima into a weighted average. That sums the rules for a set, so unless
    /// the aggregation is the sum they are first joined into one rule by OR.
    fn average_by_weights(&mut self, index: usize) -> Option<()> {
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
                let own = &self.model.blocks[rule.block];
                (own.and, own.activation, rule.weight) == (wanted.and, Activation::General, weight)
                    && (weight == 1.0 || aggregation == SNorm::Maximum)
                    && (own.or == aggregation
                        || !contains(&rule.condition, |part| matches!(part, Condition::Or(_))))
                    && rule.conclusions.iter().all(|proposition| proposition.hedges.is_empty())
            };
            rules.iter().all(can_join).then_some(())?;
            let same_operators =
                |other: &RuleBlock| RuleBlock { rules: Vec::new(), ..other.clone() } == wanted;
            let block = blocks.iter().position(same_operators).unwrap_or(blocks.len());
            blocks.extend((block == blocks.len()).then_some(wanted));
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

    fn hedges(&mut self) {
        for rule in &mut self.rules {
            let block = &self.model.blocks[rule.block];
            rule.condition = plain_condition(&rule.condition, false, block.and.dual() == block.or);
            rule.conclusions = rule
                .conclusions
                .iter()
                .map(|proposition| plain_claim(proposition, false))
                .collect();
            let propositions = rule.condition.propositions().into_iter().chain(&rule.conclusions);
            let power = propositions
                .flat_map(|proposition| &proposition.hedges)
                .find(|hedge| matches!(hedge, Hedge::Power(_)));
            let obstacle = if let Some(power) = power {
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
            self.obstacles.push(format!("{obstacle} in `{:.100}`", rule.text(&self.model)));
        }
    }

    /// fuzzylite runs rules as they are written, so a rule that reads an output must come after
    /// those that conclude it.
    fn order(&mut self) {
        let first_too_early = |rules: &[Rule]| {
            let mut read = BTreeSet::new();
            rules.iter().find_map(|rule| {
                read.extend(
                    rule.condition.propositions().iter().map(|proposition| proposition.variable),
                );
                rule.conclusions
                    .iter()
                    .map(|proposition| proposition.variable)
                    .find(|output| read.contains(output))
            })
        };
        self.rules.sort_by_key(|rule| rule.block);
        if first_too_early(&self.rules).is_none() {
            return;
        }
        let order = &self.engine.parsed().order;
        let blocks = &self.model.blocks;
        self.rules.sort_by_cached_key(|rule| {
            let stage = order.iter().position(|&output| rule.concludes(output));
            (rule.block, stage.filter(|_| !blocks[rule.block].activation.compares_rules()))
        });
        if let Some(output) = first_too_early(&self.rules) {
            let name = &self.model.variable(output).name;
            self.obstacles
                .push(format!("a rule block that reads `{name}` before a later one concludes it"));
        }
    }
}
