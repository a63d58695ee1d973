//! Looking for holes in an engine that is otherwise sound.

use std::collections::BTreeSet;
use std::fmt;

use crate::rule::Rule;
use crate::{Engine, SNorm, TNorm, Variable};

/// Something in an engine that is probably a mistake.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Finding {
    /// No set of an input covers some values in its range.
    Uncovered {
        /// The input.
        input: String,
        /// The ends of the stretch.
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
    /// The budget ran out, so there may be more.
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

/// The ends of the range, every landmark of the sets, and a value between each two.
fn probes(input: &Variable) -> Vec<f32> {
    let [low, high] = input.extent();
    let marks = input.sets.iter().flat_map(|set| set.shape.landmarks()).map(|mark| mark as f32);
    let mut marks: Vec<f32> =
        marks.filter(|mark| (low..high).contains(mark)).chain([low, high]).collect();
    marks.sort_by(f32::total_cmp);
    marks.dedup();
    marks.windows(2).flat_map(|pair| [pair[0], pair[0].midpoint(pair[1])]).chain([high]).collect()
}

/// A search through the inputs' probes, which prunes by the bounds of what is not yet chosen.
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

    /// Whether there are values for `inputs` at which `rules` all are silent, or for `silent` false
    /// at which one may fire. They are left in `chosen`.
    fn search(&mut self, rules: &[&Rule], inputs: &[usize], silent: bool) -> bool {
        if *self.budget == 0 {
            return false;
        }
        *self.budget = self.budget.saturating_sub(rules.len() as u32);
        let mut undecided = Vec::new();
        for &rule in rules {
            match self.strength(rule, !silent) {
                [least, _] if least > 0.0 => return !silent,
                [_, most] if most > 0.0 => undecided.push(rule),
                _ => {}
            }
        }
        let Some((&input, rest)) = inputs.split_first().filter(|_| !undecided.is_empty()) else {
            return undecided.is_empty() == silent;
        };
        let found = (0..self.probes[input].len()).any(|probe| {
            self.chosen[input] = Some(self.probes[input][probe]);
            self.search(&undecided, rest, silent)
        });
        self.chosen[input] = self.chosen[input].filter(|_| found);
        found
    }

    fn start(&mut self, rules: &[&Rule], silent: bool) -> bool {
        self.chosen.fill(None);
        let used =
            rules.iter().flat_map(|rule| rule.condition.claims()).map(|claim| claim.variable);
        let mut mentions = vec![0; self.chosen.len()];
        used.filter(|&variable| variable < self.chosen.len())
            .for_each(|input| mentions[input] += 1);
        // The input that most rules ask about settles the most.
        let mut inputs: Vec<usize> =
            (0..mentions.len()).filter(|&input| mentions[input] > 0).collect();
        inputs.sort_by_key(|&input| std::cmp::Reverse(mentions[input]));
        self.search(rules, &inputs, silent)
    }
}

impl Engine {
    /// Looks for values that no set covers, inputs for which no rule fires, and rules that never can.
    /// It also names the constructs of the engine's file on which tools disagree.
    /// A unit of budget is one look at one rule, and a million is plenty for most engines.
    ///
    /// It tries every corner of every set and a value between each two. A condition on an output or
    /// on a set that depends on inputs is given the benefit of the doubt, and so is an activation method.
    pub fn check(&self, budget: &mut u32) -> Vec<Finding> {
        let (model, parsed) = (self.model(), self.parsed());
        let probes: Vec<Vec<f32>> = model.inputs.iter().map(probes).collect();
        let mut findings = self.notes().to_vec();
        for ((input, probes), sets) in model.inputs.iter().zip(&probes).zip(&parsed.sets) {
            let bare = |x: &f32| input.sets.iter().all(|set| set.degree((*x).into()) == 0.0);
            if !input.sets.is_empty() && sets.iter().all(|set| set.shape().is_some()) {
                // The odd probes stand for the whole stretch between their neighbours.
                let numbered: Vec<(usize, bool)> = probes.iter().map(bare).enumerate().collect();
                for run in numbered.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
                    let values = [
                        probes[run[0].0 / 2 * 2],
                        probes[run[run.len() - 1].0.next_multiple_of(2)],
                    ];
                    findings.push(Finding::Uncovered { input: input.name.clone(), values });
                }
            }
        }

        let rules = || parsed.rules.iter().filter(|rule| model.blocks[rule.block].enabled);
        let concluded =
            rules().flat_map(|rule| rule.firings(1.0)).map(|firing| (firing.0, firing.1)).collect();
        let mut checker =
            Checker { engine: self, chosen: vec![None; probes.len()], probes, concluded, budget };
        for (variable, output) in
            (model.inputs.len()..).zip(&model.outputs).filter(|(_, output)| output.variable.enabled)
        {
            let own: Vec<&Rule> = rules().filter(|rule| rule.concludes(variable)).collect();
            if checker.start(&own, true) {
                let example = model
                    .inputs
                    .iter()
                    .zip(&checker.chosen)
                    .filter_map(|(input, x)| Some((input.name.clone(), (*x)?)));
                findings.push(Finding::Gap {
                    output: output.variable.name.clone(),
                    example: example.collect(),
                });
            }
        }
        let dead = rules().filter(|&rule| !checker.start(&[rule], false) && *checker.budget > 0);
        findings.extend(dead.map(|rule| Finding::NeverFires(rule.text(model))));
        findings.extend((*budget == 0).then_some(Finding::Unfinished));
        findings
    }
}
