//! The interpreter of a compiled program, for `N` agents in SIMD lanes.
//!
//! A slot holds one number for each agent, and every loop over them compiles to SIMD instructions.
//! One agent is the case `N = 1`, so a batch and a single call give the same bits.

use std::ops::Range;

use crate::compile::{
    Consequents, Curve, Firing, FlatRule, Method, Operation, Program, Selection, Stage, Term, Value,
};
use crate::defuzz::{Workspace, karnik_mendel};
use crate::lanes::{from_fn, is_zero, map, zip};
use crate::norm::{Hedge, max, min};
use crate::{SNorm, Set, TNorm};

/// The memory that an evaluation works in.
#[derive(Clone, Debug)]
pub(crate) struct Kernel<const N: usize> {
    /// The outputs' slots hold their previous values on entry. NaN is no value.
    pub slots: Vec<[f64; N]>,
    /// A bit for each rule that may fire.
    live: Vec<u64>,
    /// The mean [`wide_cost`] of the rules.
    wide_cost: usize,
    /// One agent's levels or strengths.
    levels: Vec<f64>,
    /// One agent's Takagi-Sugeno values.
    values: Vec<f64>,
    order: Vec<usize>,
    pub workspace: Workspace,
}

/// The slots of the `W` agents from the lane `first` on.
struct Lanes<'a, const N: usize, const W: usize> {
    slots: &'a mut [[f64; N]],
    first: usize,
}

impl<const N: usize, const W: usize> Lanes<'_, N, W> {
    #[inline(always)]
    fn get(&self, slot: usize) -> [f64; W] {
        let mut values = [0.0; W];
        values.copy_from_slice(&self.slots[slot][self.first..][..W]);
        values
    }

    #[inline(always)]
    fn set(&mut self, slot: usize, values: [f64; W]) {
        self.slots[slot][self.first..][..W].copy_from_slice(&values);
    }

    /// Marks the rules that may fire for any of these agents.
    #[inline(always)]
    fn find_live(&self, program: &Program, live: &mut [u64]) {
        if let [only] = live {
            // With so few rules, a mispredicted branch would cost more than it saves.
            let mut live = u64::MAX;
            for mask in &program.skip_masks {
                // All ones if the degree is zero, and otherwise all zeros.
                let applies = u64::from(is_zero(&self.get(mask.slot))).wrapping_neg();
                live &= !(mask.words[0] & applies);
            }
            *only = live;
            return;
        }
        live.fill(u64::MAX);
        for mask in &program.skip_masks {
            if is_zero(&self.get(mask.slot)) {
                for (word, skipped) in live[mask.first_word..].iter_mut().zip(&mask.words) {
                    *word &= !skipped;
                }
            }
        }
    }

    #[inline(always)]
    fn fire(&mut self, program: &Program, rules: &Range<usize>, live: &[u64]) {
        for word in rules.start / 64..rules.end.div_ceil(64) {
            let mut live = live[word] & u64::MAX << rules.start.saturating_sub(word * 64);
            while let Some(rule) =
                program.rules[..rules.end].get(word * 64 + live.trailing_zeros() as usize)
                && live != 0
            {
                // Clears the lowest set bit.
                live &= live - 1;
                // The commonest kinds of rule have paths of their own, on which they stay in registers.
                use {
                    SNorm::{Maximum, UnboundedSum},
                    TNorm::{AlgebraicProduct, Minimum},
                };
                let sum = |a: f64, b: f64| a + b;
                match (&rule.join, rule.only_firing) {
                    (Operation::And(Minimum, parts), Some((level, Maximum))) => {
                        self.merge(level, self.fold(program, parts, min), rule.weight, max);
                    }
                    (Operation::And(Minimum, parts), Some((level, UnboundedSum))) => {
                        self.merge(level, self.fold(program, parts, min), rule.weight, sum);
                    }
                    (Operation::And(AlgebraicProduct, parts), Some((level, Maximum))) => {
                        self.merge(
                            level,
                            self.fold(program, parts, |a, b| a * b),
                            rule.weight,
                            max,
                        );
                    }
                    (Operation::And(AlgebraicProduct, parts), Some((level, UnboundedSum))) => {
                        self.merge(
                            level,
                            self.fold(program, parts, |a, b| a * b),
                            rule.weight,
                            sum,
                        );
                    }
                    _ => {
                        for (join, slot) in &program.steps[rule.steps.clone()] {
                            self.set(*slot, self.join(program, join));
                        }
                        let strength =
                            map(self.join(program, &rule.join), |degree| degree * rule.weight);
                        self.aggregate_into(&program.firings[rule.firings.clone()], strength);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn merge(
        &mut self,
        level: usize,
        degree: [f64; W],
        weight: f64,
        norm: impl Fn(f64, f64) -> f64,
    ) {
        self.set(
            level,
            zip(self.get(level), &degree, |level, degree| norm(level, degree * weight)),
        );
    }

    #[inline(always)]
    fn aggregate_into(&mut self, firings: &[Firing], mut strength: [f64; W]) {
        for firing in firings {
            if !firing.hedges.is_empty() {
                strength = hedge(&firing.hedges, strength);
            }
            let level = self.get(firing.level);
            let raised = match firing.merge {
                SNorm::Maximum => zip(level, &strength, max),
                SNorm::UnboundedSum => zip(level, &strength, |a, b| a + b),
                norm => zip(level, &strength, |a, b| norm.apply(a, b)),
            };
            self.set(firing.level, raised);
        }
    }

    /// The usual norms get loops of their own, so that no choice is left inside the loop.
    #[inline(always)]
    fn join(&self, program: &Program, join: &Operation) -> [f64; W] {
        match join {
            Operation::And(TNorm::Minimum, parts) => self.fold(program, parts, min),
            Operation::And(TNorm::AlgebraicProduct, parts) => {
                self.fold(program, parts, |a, b| a * b)
            }
            Operation::And(norm, parts) => self.fold(program, parts, |a, b| norm.apply(a, b)),
            Operation::Or(SNorm::Maximum, parts) => self.fold(program, parts, max),
            Operation::Or(norm, parts) => self.fold(program, parts, |a, b| norm.apply(a, b)),
            Operation::Hedged(hedges, slot) => hedge(hedges, self.get(*slot)),
        }
    }

    #[inline(always)]
    fn fold(
        &self,
        program: &Program,
        parts: &Range<usize>,
        norm: impl Fn(f64, f64) -> f64,
    ) -> [f64; W] {
        let parts = &program.operands[parts.clone()];
        let mut joined = self.get(parts[0] as usize);
        for &part in &parts[1..] {
            joined = zip(joined, &self.get(part as usize), &norm);
        }
        joined
    }
}

/// The [`wide_cost`] of a rule that has a path of its own, as measured.
const CHEAP_RULE: usize = 2;

/// The cost of firing a rule for all `N` lanes, as a multiple of firing it for one agent.
fn wide_cost<const N: usize>(program: &Program, rule: &FlatRule) -> usize {
    let is_simd = |join: &Operation| match join {
        Operation::And(norm, _) => matches!(norm, TNorm::Minimum | TNorm::AlgebraicProduct),
        Operation::Or(norm, _) => *norm == SNorm::Maximum,
        Operation::Hedged(hedges, _) => hedges[..] == [Hedge::Not],
    };
    let merges_by_simd = |firing: &Firing| {
        firing.hedges.is_empty() && matches!(firing.merge, SNorm::Maximum | SNorm::UnboundedSum)
    };
    let mut joins =
        program.steps[rule.steps.clone()].iter().map(|step| &step.0).chain([&rule.join]);
    if !joins.all(is_simd) || !program.firings[rule.firings.clone()].iter().all(merges_by_simd) {
        N
    } else if rule.only_firing.is_some() && matches!(rule.join, Operation::And(..)) {
        CHEAP_RULE
    } else {
        2 * CHEAP_RULE
    }
}

#[inline(always)]
fn hedge<const W: usize>(hedges: &[Hedge], degrees: [f64; W]) -> [f64; W] {
    match hedges {
        [Hedge::Not] => map(degrees, |degree| Hedge::Not.apply(degree)),
        _ => map(degrees, |degree| Hedge::apply_all(hedges, degree)),
    }
}

/// What a Tsukamoto rule of this strength concludes. A sigmoid reaches neither 0 nor 1, so there
/// it concludes the end of the output's extent, as in fuzzylite.
fn tsukamoto(set: &Set, strength: f64, [low, high]: [f64; 2]) -> f64 {
    let value = set.shape.inverse(strength / f64::from(set.height)).unwrap_or(0.0);
    if (value as f32).is_finite() { value } else { value.clamp(low, high) }
}

impl<const N: usize> Kernel<N> {
    pub fn new(program: &Program) -> Self {
        // A single agent has no choice to make, so it need not look at every rule.
        let rules = if N == 1 { &[][..] } else { &program.rules };
        let total_cost: usize = rules.iter().map(|rule| wide_cost::<N>(program, rule)).sum();
        Self {
            slots: program.initial.iter().map(|&value| [value; N]).collect(),
            live: vec![0; program.rules.len().div_ceil(64)],
            wide_cost: total_cost.div_ceil(program.rules.len().max(1)),
            levels: Vec::new(),
            values: Vec::new(),
            order: Vec::new(),
            workspace: Workspace::default(),
        }
    }

    #[inline(always)]
    pub fn run(&mut self, program: &Program) {
        self.fuzzify(program);
        self.slots[program.levels.clone()].fill([0.0; N]);
        let together = self.find_live(program);
        for stage in &program.stages {
            if together {
                Lanes::<N, N> { slots: &mut self.slots, first: 0 }.fire(
                    program,
                    &stage.rules,
                    &self.live,
                );
            } else if !stage.rules.is_empty() {
                self.fire_one_by_one(program, &stage.rules);
            }
            for selection in &stage.selections {
                self.select(program, selection);
            }
            self.defuzzify(stage);
        }
    }

    /// Not inlined, because scalar code is slower when it is compiled for the widest instructions.
    #[inline(never)]
    fn fire_one_by_one(&mut self, program: &Program, rules: &Range<usize>) {
        for first in 0..N {
            let mut agent = Lanes::<N, 1> { slots: &mut self.slots, first };
            agent.find_live(program, &mut self.live);
            agent.fire(program, rules, &self.live);
        }
    }

    #[inline(always)]
    fn fuzzify(&mut self, program: &Program) {
        for degree in &program.degrees {
            let x = self.slots[degree.input];
            self.slots[degree.slot] = match &degree.curve {
                Curve::Trapezoid(trapezoid) => map(x, |x| trapezoid.degree(x)),
                Curve::Shape(set) => map(x, |x| set.degree(x)),
                Curve::Other(set) => from_fn(|lane| set.degree(x[lane], &|v| self.slots[v][lane])),
            };
        }
    }

    /// Marks the rules that may fire for any agent, and says whether to fire those for all agents
    /// together. In a large rule matrix each agent needs few rules and they share few, so that it
    /// is faster to take the agents one at a time. Both ways give the same bits.
    #[inline(always)]
    fn find_live(&mut self, program: &Program) -> bool {
        // The bits past the last rule are always set.
        let padding = self.live.len() * 64 - program.rules.len();
        let count = |live: &[u64]| {
            live.iter().map(|word| word.count_ones() as usize).sum::<usize>() - padding
        };
        // With few and cheap rules, counting would cost more than the choice can save.
        let may_be_sparse = N > 1 && program.rules.len() * self.wide_cost > 64 * CHEAP_RULE;
        let mut for_one = 0;
        if may_be_sparse {
            Lanes::<N, 1> { slots: &mut self.slots, first: 0 }.find_live(program, &mut self.live);
            for_one = count(&self.live);
        }
        Lanes::<N, N> { slots: &mut self.slots, first: 0 }.find_live(program, &mut self.live);
        !may_be_sparse || count(&self.live) * self.wide_cost <= for_one * N
    }

    /// Copies one agent's part of some slots to `levels`.
    #[inline(always)]
    fn gather(&mut self, slots: &Range<usize>, lane: usize) {
        self.levels.clear();
        self.levels.extend(self.slots[slots.clone()].iter().map(|slot| slot[lane]));
    }

    fn select(&mut self, program: &Program, selection: &Selection) {
        for first in 0..N {
            self.gather(&selection.strengths, first);
            selection.activation.apply(&mut self.levels, &mut self.order);
            let mut agent = Lanes::<N, 1> { slots: &mut self.slots, first };
            for (&strength, firings) in self.levels.iter().zip(&selection.firings) {
                if strength > 0.0 {
                    agent.aggregate_into(&program.firings[firings.clone()], [strength]);
                }
            }
        }
    }

    #[inline(always)]
    fn defuzzify(&mut self, stage: &Stage) {
        let values = match &stage.method {
            Method::Weighted { terms, average } => self.weighted_sum(terms, *average),
            Method::Grouped { levels, values, aggregation } => {
                from_fn(|lane| self.group(levels, values, *aggregation, lane))
            }
            Method::Shaped { levels, integrator } => match integrator.closed_form() {
                Some(closed_form) => closed_form.centroid(&self.slots[levels.clone()]),
                None => from_fn(|lane| {
                    self.gather(levels, lane);
                    integrator.value(&self.levels, &|v| self.slots[v][lane], &mut self.workspace)
                }),
            },
            Method::Type2 { levels, consequents, interval } => from_fn(|lane| {
                let [left, right] = self.type_reduce(levels, consequents, lane);
                self.slots[*interval][lane] = left;
                self.slots[*interval + 1][lane] = right;
                left.midpoint(right)
            }),
        };
        self.slots[stage.slot] = zip(values, &self.slots[stage.slot], |value, previous| {
            let fallback = if stage.hold && !previous.is_nan() { previous } else { stage.default };
            let value = if value.is_nan() { fallback } else { value };
            // Rounded here, so that a held value is just what a save keeps. Adding 0 drops a sign on 0.
            f64::from(min(max(value, stage.clamp[0]), stage.clamp[1]) as f32) + 0.0
        });
    }

    /// Leaves one agent's `values` in the field of that name, once its levels are gathered.
    fn evaluate_values(&mut self, values: &[Value], lane: usize) {
        self.values.clear();
        for (value, &level) in values.iter().zip(&self.levels) {
            self.values.push(value.of([level], |variable| [self.slots[variable][lane]])[0] + 0.0);
        }
    }

    /// The average of maxima of one agent, where equal Takagi-Sugeno values are aggregated first.
    fn group(
        &mut self,
        levels: &Range<usize>,
        values: &[Value],
        aggregation: SNorm,
        lane: usize,
    ) -> f64 {
        self.gather(levels, lane);
        self.evaluate_values(values, lane);
        let Self { levels, values, order, .. } = self;
        order.clear();
        order
            .extend((0..values.len()).filter(|&term| levels[term] > 0.0 && !values[term].is_nan()));
        order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]).then(a.cmp(&b)));
        let mut sum = 0.0;
        let mut total = 0.0;
        for equal in order.chunk_by(|&a, &b| values[a] == values[b]) {
            let level =
                equal.iter().fold(0.0, |level, &term| aggregation.apply(level, levels[term]));
            sum += level * values[equal[0]];
            total += level;
        }
        sum / total
    }

    /// The ends of one agent's type-reduced set.
    fn type_reduce(
        &mut self,
        levels: &Range<usize>,
        consequents: &Consequents,
        lane: usize,
    ) -> [f64; 2] {
        self.gather(levels, lane);
        if let Consequents::Values(values) = consequents {
            self.evaluate_values(values, lane);
        }
        let (upper, lower) = self.levels.split_at(levels.len() / 2);
        match consequents {
            Consequents::Values(_) => karnik_mendel::of_values(&self.values, upper, lower),
            Consequents::Sets(sets) => {
                let variables = &|variable: usize| self.slots[variable][lane];
                karnik_mendel::of_sets(sets, [upper, lower], variables, &mut self.workspace)
            }
        }
    }

    /// The weighted sum or average of the terms, or NaN if no rule fired.
    #[inline(always)]
    fn weighted_sum(&self, terms: &[Term], average: bool) -> [f64; N] {
        let mut sum = [0.0; N];
        let mut total = [0.0; N];
        for term in terms {
            let level = self.slots[term.level];
            let values = term.value.of(level, |variable| self.slots[variable]);
            let weights = map(level, |level| level * term.mass);
            let parts = zip(weights, &values, |w, value| if w > 0.0 { w * value } else { 0.0 });
            sum = zip(sum, &parts, |a, b| a + b);
            total = zip(total, &weights, |a, b| a + b);
        }
        zip(sum, &total, |sum, total| {
            if total > 0.0 { sum / if average { total } else { 1.0 } } else { f64::NAN }
        })
    }
}

impl Value {
    /// The value for each agent. It is arbitrary where the level is 0.
    #[inline(always)]
    fn of<const W: usize>(
        &self,
        level: [f64; W],
        variable: impl Fn(usize) -> [f64; W],
    ) -> [f64; W] {
        match self {
            Self::Constant(value) => [*value; W],
            Self::Linear(factors, constant) => {
                let mut values = [*constant; W];
                for (input, factor) in factors.iter().enumerate() {
                    values = zip(values, &variable(input), |sum, input| sum + factor * input);
                }
                values
            }
            Self::Formula(formula) => from_fn(|lane| {
                if level[lane] > 0.0 { formula.value(0.0, |v| variable(v)[lane]) } else { 0.0 }
            }),
            Self::Inverse(set, extent) => map(level, |level| tsukamoto(set, level, *extent)),
        }
    }
}
