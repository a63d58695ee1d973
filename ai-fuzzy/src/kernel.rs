//! Running a program, for `N` agents side by side.
//!
//! A slot holds one number for each agent, and every loop over them compiles to vector
//! instructions. One agent is the case `N = 1`, so a batch and a single call give the same bits.

use std::array::from_fn;
use std::ops::Range;

use crate::compile::{Curve, Join, Method, Program, Stage, Term, Value};
use crate::defuzz::Workspace;
use crate::norm::{Hedge, least, most};
use crate::{SNorm, TNorm};

/// The memory that an evaluation works in.
#[derive(Clone, Debug)]
pub(crate) struct Kernel<const N: usize> {
    /// The outputs' slots hold their previous values on entry. NaN is no value.
    pub slots: Vec<[f64; N]>,
    /// A bit for each rule that may fire.
    live: Vec<u64>,
    levels: Vec<f64>,
    workspace: Workspace,
}

#[inline(always)]
fn zip<const N: usize>(mut a: [f64; N], b: &[f64; N], join: impl Fn(f64, f64) -> f64) -> [f64; N] {
    for lane in 0..N {
        a[lane] = join(a[lane], b[lane]);
    }
    a
}

#[inline(always)]
fn map<const N: usize>(a: [f64; N], change: impl Fn(f64) -> f64) -> [f64; N] {
    zip(a, &a, |a, _| change(a))
}

impl<const N: usize> Kernel<N> {
    pub fn new(program: &Program) -> Self {
        let slots = program.initial.iter().map(|&value| [value; N]).collect();
        Self {
            slots,
            live: vec![0; program.rules.len().div_ceil(64)],
            levels: Vec::new(),
            workspace: Workspace::default(),
        }
    }

    #[inline(always)]
    pub fn run(&mut self, program: &Program) {
        self.fuzzify(program);
        self.slots[program.levels.clone()].fill([0.0; N]);
        for stage in &program.stages {
            self.fire(program, &stage.rules);
            self.conclude(stage);
        }
    }

    #[inline(always)]
    fn fuzzify(&mut self, program: &Program) {
        self.live.fill(u64::MAX);
        for degree in &program.degrees {
            let x = self.slots[degree.input];
            let degrees = match &degree.curve {
                Curve::Trapezoid(trapezoid) => map(x, |x| trapezoid.degree(x)),
                Curve::Other(set) => map(x, |x| set.degree(x)),
                Curve::Formula(formula) => {
                    from_fn(|lane| least(1.0, most(0.0, formula.value(|v| self.slots[v][lane]))))
                }
            };
            self.slots[degree.slot] = degrees;
            let silent =
                u64::from(degrees.iter().fold(true, |all, &d| all & (d == 0.0))).wrapping_neg();
            for &(word, rules) in &degree.silences {
                self.live[word] &= !(rules & silent);
            }
        }
    }

    #[inline(always)]
    fn fire(&mut self, program: &Program, rules: &Range<usize>) {
        for word in rules.start / 64..rules.end.div_ceil(64) {
            let mut live = self.live[word] & u64::MAX << rules.start.saturating_sub(word * 64);
            while let Some(rule) =
                program.rules[..rules.end].get(word * 64 + live.trailing_zeros() as usize)
                && live != 0
            {
                live &= live - 1;
                for (join, slot) in &program.steps[rule.steps.clone()] {
                    self.slots[*slot] = self.join(program, join);
                }
                let mut strength =
                    map(self.join(program, &rule.join), |degree| degree * rule.weight);
                for firing in &program.firings[rule.firings.clone()] {
                    if !firing.hedges.is_empty() {
                        strength =
                            map(strength, |strength| Hedge::apply_all(&firing.hedges, strength));
                    }
                    let level = &mut self.slots[firing.level];
                    *level = match firing.merge {
                        SNorm::Maximum => zip(*level, &strength, most),
                        SNorm::UnboundedSum => zip(*level, &strength, |a, b| a + b),
                        norm => zip(*level, &strength, |a, b| norm.apply(a, b)),
                    };
                }
            }
        }
    }

    /// The usual norms get loops of their own, so that no choice is left inside the loop.
    #[inline(always)]
    fn join(&self, program: &Program, join: &Join) -> [f64; N] {
        match join {
            Join::And(TNorm::Minimum, parts) => self.fold(program, parts, least),
            Join::And(TNorm::AlgebraicProduct, parts) => self.fold(program, parts, |a, b| a * b),
            Join::And(norm, parts) => self.fold(program, parts, |a, b| norm.apply(a, b)),
            Join::Or(SNorm::Maximum, parts) => self.fold(program, parts, most),
            Join::Or(norm, parts) => self.fold(program, parts, |a, b| norm.apply(a, b)),
            Join::Hedged(hedges, slot) => {
                map(self.slots[*slot], |degree| Hedge::apply_all(hedges, degree))
            }
        }
    }

    #[inline(always)]
    fn fold(
        &self,
        program: &Program,
        parts: &Range<usize>,
        norm: impl Fn(f64, f64) -> f64,
    ) -> [f64; N] {
        let parts = &program.operands[parts.clone()];
        let mut joined = self.slots[parts[0] as usize];
        for &part in &parts[1..] {
            joined = zip(joined, &self.slots[part as usize], &norm);
        }
        joined
    }

    #[inline(always)]
    fn conclude(&mut self, stage: &Stage) {
        let values = match &stage.method {
            Method::Weighted { terms, average } => self.weigh(terms, *average),
            Method::Shaped { levels, integrator } => from_fn(|lane| {
                self.levels.clear();
                self.levels.extend(self.slots[levels.clone()].iter().map(|level| level[lane]));
                integrator.value(&self.levels, &mut self.workspace)
            }),
        };
        self.slots[stage.slot] = zip(values, &self.slots[stage.slot], |value, previous| {
            let fallback = if stage.hold && !previous.is_nan() { previous } else { stage.default };
            let value = if value.is_nan() { fallback } else { value };
            // Rounded here, so that a held value is just what a save keeps. Adding 0 drops a sign on 0.
            f64::from(least(most(value, stage.clamp[0]), stage.clamp[1]) as f32) + 0.0
        });
    }

    #[inline(always)]
    fn weigh(&self, terms: &[Term], average: bool) -> [f64; N] {
        let (mut sum, mut total) = ([0.0; N], [0.0; N]);
        for term in terms {
            let level = self.slots[term.level];
            let values = match &term.value {
                Value::Constant(value) => [*value; N],
                Value::Linear(factors, constant) => {
                    let mut values = [*constant; N];
                    for (factor, input) in factors.iter().zip(&self.slots) {
                        values = zip(values, input, |sum, input| sum + factor * input);
                    }
                    values
                }
                Value::Formula(formula) => from_fn(|lane| {
                    if level[lane] > 0.0 { formula.value(|v| self.slots[v][lane]) } else { 0.0 }
                }),
                Value::Inverse(set) => map(level, |level| {
                    set.shape.inverse(level / f64::from(set.height)).unwrap_or(0.0)
                }),
            };
            let weights = map(level, |level| level * term.mass);
            sum = zip(
                sum,
                &zip(weights, &values, |w, value| if w > 0.0 { w * value } else { 0.0 }),
                |a, b| a + b,
            );
            total = zip(total, &weights, |a, b| a + b);
        }
        zip(sum, &total, |sum, total| {
            if total > 0.0 { sum / if average { total } else { 1.0 } } else { f64::NAN }
        })
    }
}
