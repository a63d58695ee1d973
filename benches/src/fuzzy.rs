//! Fuzzy engines with rows of inputs: fuzzylite's examples, or generated ones.

use std::path::Path;

use ai_fuzzy::{Combs, Defuzzifier, Engine, Evaluator, InputId, Model, OutputId, SNorm, Shape};
use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};

/// An engine, and rows that begin with its inputs and may go on with its expected outputs.
#[derive(Debug)]
pub struct FuzzyCase {
    /// The engine's name.
    pub name: String,
    /// The engine's text, as the peer is given it.
    pub text: String,
    /// The engine.
    pub engine: Engine,
    /// The rows.
    pub rows: Vec<Vec<f32>>,
}

/// The rows of a table of numbers. Lines that are not numbers, such as a header, are passed over.
pub fn table(text: &str) -> Vec<Vec<f32>> {
    let row = |line: &str| {
        line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<f32>>>()
    };
    text.lines().filter_map(row).filter(|row| !row.is_empty()).collect()
}

impl FuzzyCase {
    /// A rule file and its table.
    pub fn load(engine: &Path, rows: &Path) -> Result<Self> {
        let (file, text) = crate::read(engine)?;
        let name = engine.file_stem().context("no name")?.to_string_lossy().into();
        Ok(Self {
            name,
            engine: Engine::read(&file, &text)?,
            text,
            rows: table(&crate::read(rows)?.1),
        })
    }

    fn generated(model: Model) -> Result<Self> {
        let rng = &mut rand_pcg::Pcg32::seed_from_u64(1);
        let rows = (0..1000).map(|_| model.inputs.iter().map(|_| rng.random()).collect()).collect();
        let engine = model.build()?;
        Ok(Self { name: engine.model().name.clone(), text: engine.to_fll(), engine, rows })
    }

    /// A Combs base, combined by sum.
    pub fn combs(inputs: usize, sets: usize) -> Result<Self> {
        let model = variables(&format!("combs{}", inputs * sets), inputs, sets, false);
        let conclusions: Vec<String> = (0..sets).map(|set| format!("t{set}")).collect();
        let conclusions: Vec<&str> = conclusions.iter().map(String::as_str).collect();
        let names: Vec<String> = model.inputs.iter().map(|input| input.name.clone()).collect();
        let rows: Vec<_> =
            names.iter().map(|name| (name.as_str(), 1.0, &conclusions[..])).collect();
        Self::generated(model.combs("y", Combs::Sum, &rows)?)
    }

    /// A full rule matrix, whose conclusions are sets or else constants.
    pub fn matrix(inputs: usize, sets: usize, sugeno: bool) -> Result<Self> {
        let cells = sets.pow(inputs as u32);
        let rules = (0..cells).map(|cell| {
            let picks = (0..inputs).map(|input| (input, cell / sets.pow(input as u32) % sets));
            let claims: Vec<String> =
                picks.clone().map(|(input, set)| format!("x{input} is t{set}")).collect();
            format!(
                "if {} then y is t{}",
                claims.join(" and "),
                picks.map(|pick| pick.1).sum::<usize>() / inputs
            )
        });
        let model = variables(&format!("matrix{cells}"), inputs, sets, sugeno);
        Self::generated(rules.fold(model, |model, rule| model.rule(&rule)))
    }

    /// A full rule matrix in which every set is a Gaussian, and neighbours cross at one half.
    pub fn gaussian(
        inputs: usize,
        sets: usize,
        aggregation: SNorm,
        defuzzifier: Defuzzifier,
    ) -> Result<Self> {
        let mut model =
            Self::matrix(inputs, sets, false)?.engine.model().clone().defuzzifier(defuzzifier);
        model.name = format!("{} {aggregation:?} {defuzzifier:?}", model.name);
        model.outputs[0].aggregation = Some(aggregation);
        let step = 1.0 / (sets - 1) as f32;
        for variable in model.inputs.iter_mut().chain([&mut model.outputs[0].variable]) {
            for (index, set) in variable.sets.iter_mut().enumerate() {
                set.shape = Shape::Gaussian(index as f32 * step, 0.4247 * step);
            }
        }
        Self::generated(model)
    }

    /// The same with every set an interval type-2 set, with MATLAB's default footprint.
    pub fn type_2(&self) -> Result<Self> {
        let mut model = self.engine.model().clone();
        let outputs = model.outputs.iter_mut().map(|output| &mut output.variable);
        for set in model.inputs.iter_mut().chain(outputs).flat_map(|variable| &mut variable.sets) {
            if !matches!(set.shape, Shape::Constant(_)) {
                set.shape = set.shape.clone().with_lag([0.2; 2], 1.0);
            }
        }
        Self::generated(model)
    }

    /// A function that sets a row's inputs, evaluates, and gives each output to its second argument.
    pub fn caller(
        &self,
    ) -> impl FnMut(&[f32], &mut Vec<Option<f32>>) -> Result<(), ai_fuzzy::Error> + use<> {
        let (inputs, outputs): (Vec<InputId>, Vec<OutputId>) =
            (self.engine.inputs().collect(), self.engine.outputs().collect());
        let mut evaluator: Evaluator = self.engine.evaluator();
        move |row, results| {
            inputs.iter().zip(row).try_for_each(|(&input, &value)| evaluator.set(input, value))?;
            evaluator.evaluate();
            results.clear();
            results.extend(outputs.iter().map(|&output| evaluator.get(output)));
            Ok(())
        }
    }

    /// How far an output may be from fuzzylite's, which samples its shapes and drops weak rules.
    pub fn tolerance(&self, output: usize) -> f64 {
        use ai_fuzzy::Defuzzifier::*;
        let output = &self.engine.model().outputs[output];
        let share = match output.defuzzifier {
            MeanOfMaximum => 1.5e-3,
            WeightedAverage | WeightedSum => 2.5e-3,
            _ => 5e-4,
        };
        share * f64::from(output.variable.range[1] - output.variable.range[0])
    }
}

/// Inputs `x0…` and an output `y` on 0 to 1, each with evenly spread triangles `t0…`.
fn variables(name: &str, inputs: usize, sets: usize, constants: bool) -> Model {
    let (names, step): (Vec<String>, _) =
        ((0..sets).map(|set| format!("t{set}")).collect(), 1.0 / (sets - 1) as f32);
    let shapes = |constants: bool| {
        let shape = move |at: f32| {
            if constants { Shape::Constant(at) } else { Shape::Triangle(at - step, at, at + step) }
        };
        names.iter().enumerate().map(move |(set, name)| (name.as_str(), shape(set as f32 * step)))
    };
    let model = (0..inputs).fold(Model::new(name), |model, input| {
        model.input(&format!("x{input}"), 0.0..=1.0, shapes(false))
    });
    model.output("y", 0.0..=1.0, shapes(constants))
}
