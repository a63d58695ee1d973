//! Completeness and consistency checks of a rule base.
//!
//! The checks search the input space by branch and bound. Inputs are assigned one at a time, and interval
//! arithmetic bounds each rule's strength over the inputs that are still free.

use std::collections::BTreeSet;
use std::fmt;

use crate::rule::Rule;
use crate::{Engine, SNorm, TNorm, Variable};

/// A probable mistake in a valid engine, as reported by [`Engine::check`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Finding {
    /// No set of an input covers some values in its range.
    Uncovered {
        /// The input.
        input: String,
        /// The ends of the uncovered interval.
        values: [f32; 2],
    },
    /// For some inputs, no rule fires for an output.
    Gap {
        /// The output.
        output: String,
        /// One such case. The inputs that are not named do not matter.
        example: Vec<(String, f32)>,
    },
    /// No inputs within their ranges make this rule fire.
    NeverFires(String),
    /// The file has a construct that tools read in different ways, or that contradicts another part
    /// of it. Only the engine that was read from the file has these.
    Ambiguous {
        /// The line of the construct, counted from 1.
        line: usize,
        /// The construct, how it was read, and how another tool reads it.
        note: String,
    },
    /// The budget ran out, so there may be further findings.
    Unfinished,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uncovered { input, values: [from, to] } if from == to => {
                write!(f, "no set of `{input}` covers the value {from}")
            }
            Self::Uncovered { input, values: [from, to] } => {
                write!(f, "no set of `{input}` covers {from} to {to}")
            }
            Self::Gap { output, example } if example.is_empty() => {
                write!(f, "no rule ever fires for `{output}`")
            }
            Self::Gap { output, example } => {
                let values: Vec<String> =
                    example.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                write!(f, "no rule fires for `{output}` when {}", values.join(", "))
            }
            Self::NeverFires(rule) => write!(f, "this rule can never fire: {rule}"),
            Self::Ambiguous { line, note } => write!(f, "line {line}: {note}"),
            Self::Unfinished => f.write_str("the check ran out of budget, so there may be more"),
        }
    }
}

/// The ends of the range, every breakpoint of the sets, and a value between each two.
fn probes(input: &Variable) -> Vec<f32> {
    let [low, high] = input.extent();
    let marks = input.sets.iter().flat_map(|set| set.shape.breakpoints()).map(|mark| mark as f32);
    let mut marks: Vec<f32> =
        marks.filter(|mark| (low..high).contains(mark)).chain([low, high]).collect();
    marks.sort_by(f32::total_cmp);
    marks.dedup();
    marks.windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]).chain([high]).collect()
}

/// What a search looks for.
#[derive(Clone, Copy, PartialEq)]
enum Sought {
    /// Inputs at which none of the rules fires.
    Gap,
    /// Inputs at which one of the rules may fire.
    Firing,
}

/// A branch-and-bound search through the combinations of the inputs' probes.
struct Checker<'a> {
    engine: &'a Engine,
    probes: Vec<Vec<f32>>,
    chosen: Vec<Option<f32>>,
    /// The outputs' sets that some rule concludes.
    concluded: BTreeSet<(usize, usize)>,
    budget: &'a mut u32,
}

impl Checker<'_> {
    /// The bounds of a rule's strength. With `lenient`, no norm is stricter than the minimum.
    fn strength(&self, rule: &Rule, lenient: bool) -> [f64; 2] {
        let model = self.engine.model();
        let degree = |variable: usize, set: usize| match self.chosen.get(variable) {
            _ if !model.variable(variable).enabled => [0.0; 2],
            Some(Some(x)) if self.engine.parsed().sets[variable][set].shape().is_some() => {
                let set = &model.inputs[variable].sets[set];
                [set.lower_degree((*x).into()), set.degree((*x).into())]
            }
            Some(_) => [0.0, 1.0],
            None => [0.0, self.concluded.contains(&(variable, set)).into()],
        };
        let block = &model.blocks[rule.block];
        let (and, or) =
            if lenient { (TNorm::Minimum, SNorm::Maximum) } else { (block.and, block.or) };
        rule.condition.bounds(and, or, &degree).map(|bound| bound * f64::from(rule.weight))
    }

    /// Whether some values of `inputs` give what is `sought`. Those values are left in `chosen`.
    fn search(&mut self, rules: &[&Rule], inputs: &[usize], sought: Sought) -> bool {
        if *self.budget == 0 {
            return false;
        }
        *self.budget = self.budget.saturating_sub(rules.len() as u32);
        let mut undecided = Vec::new();
        for &rule in rules {
            let [lower, upper] = self.strength(rule, sought == Sought::Firing);
            if lower > 0.0 {
                return sought == Sought::Firing;
            }
            if upper > 0.0 {
                undecided.push(rule);
            }
        }
        if undecided.is_empty() {
            return sought == Sought::Gap;
        }
        let Some((&input, rest)) = inputs.split_first() else { return sought == Sought::Firing };
        for probe in 0..self.probes[input].len() {
            self.chosen[input] = Some(self.probes[input][probe]);
            if self.search(&undecided, rest, sought) {
                return true;
            }
        }
        self.chosen[input] = None;
        false
    }

    fn start(&mut self, rules: &[&Rule], sought: Sought) -> bool {
        self.chosen.fill(None);
        let mut mentions = vec![0; self.chosen.len()];
        for proposition in rules.iter().flat_map(|rule| rule.condition.propositions()) {
            if let Some(count) = mentions.get_mut(proposition.variable) {
                *count += 1;
            }
        }
        // The input that most rules mention prunes the most.
        let mut inputs: Vec<usize> =
            (0..mentions.len()).filter(|&input| mentions[input] > 0).collect();
        inputs.sort_by_key(|&input| std::cmp::Reverse(mentions[input]));
        self.search(rules, &inputs, sought)
    }
}

/// The intervals of an input that no set covers.
fn uncovered(input: &Variable, probes: &[f32]) -> Vec<Finding> {
    let is_uncovered = |x: f32| input.sets.iter().all(|set| set.degree(x.into()) == 0.0);
    let indices: Vec<usize> =
        (0..probes.len()).filter(|&index| is_uncovered(probes[index])).collect();
    let mut findings = Vec::new();
    for run in indices.chunk_by(|a, b| a + 1 == *b) {
        // A probe with an odd index stands for the whole interval between its neighbours.
        let values = [probes[run[0] / 2 * 2], probes[run[run.len() - 1].next_multiple_of(2)]];
        findings.push(Finding::Uncovered { input: input.name.clone(), values });
    }
    findings
}

impl Engine {
    /// Looks for input values that no set covers, combinations of inputs for which no rule fires, and
    /// rules that can never fire. It also reports the constructs of the engine's file that other
    /// tools read differently.
    ///
    /// `budget` is counted down by one for each evaluation of a rule. A million is enough for most
    /// engines; see also [`unlimited`](crate::unlimited). If it runs out, the last finding is
    /// [`Finding::Unfinished`].
    ///
    /// The check tries every breakpoint of every set, and one value between each two. It assumes that
    /// a condition on an output or on a parametric set can hold, and ignores activation methods.
    ///
    /// ```
    /// use ai_fuzzy::{Finding, Model, Shape::{Constant, Ramp}};
    ///
    /// let engine = Model::new("guard")
    ///     .input("noise", 0.0..=9.0, [("loud", Ramp(4.0, 9.0))])
    ///     .output("alarm", 0.0..=1.0, [("on", Constant(1.0))])
    ///     .rule("if noise is loud then alarm is on")
    ///     .build()?;
    /// let findings = engine.check(&mut 1_000_000);
    /// assert_eq!(findings[0], Finding::Uncovered { input: "noise".into(), values: [0.0, 4.0] });
    /// # Ok::<(), ai_fuzzy::Error>(())
    /// ```
    #[doc(alias = "lint", alias = "completeness")]
    pub fn check(&self, budget: &mut u32) -> Vec<Finding> {
        let model = self.model();
        let parsed = self.parsed();
        let probes: Vec<Vec<f32>> = model.inputs.iter().map(probes).collect();
        let mut findings = self.notes().to_vec();
        for ((input, probes), sets) in model.inputs.iter().zip(&probes).zip(&parsed.sets) {
            if !input.sets.is_empty() && sets.iter().all(|set| set.shape().is_some()) {
                findings.extend(uncovered(input, probes));
            }
        }

        let rules = || parsed.rules.iter().filter(|rule| model.blocks[rule.block].enabled);
        let conclusions = rules().flat_map(|rule| rule.firings(1.0));
        let concluded = conclusions.map(|firing| (firing.variable, firing.set)).collect();
        let mut checker =
            Checker { engine: self, chosen: vec![None; probes.len()], probes, concluded, budget };
        for (variable, output) in (model.inputs.len()..).zip(&model.outputs) {
            let own: Vec<&Rule> = rules().filter(|rule| rule.concludes(variable)).collect();
            if output.variable.enabled && checker.start(&own, Sought::Gap) {
                let chosen = model.inputs.iter().zip(&checker.chosen);
                let example = chosen.filter_map(|(input, x)| Some((input.name.clone(), (*x)?)));
                let output = output.variable.name.clone();
                findings.push(Finding::Gap { output, example: example.collect() });
            }
        }
        for rule in rules() {
            if !checker.start(&[rule], Sought::Firing) && *checker.budget > 0 {
                findings.push(Finding::NeverFires(rule.text(model)));
            }
        }
        if *budget == 0 {
            findings.push(Finding::Unfinished);
        }
        findings
    }
}
