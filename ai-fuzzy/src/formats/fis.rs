//! Reading MATLAB's and Octave's `.fis`: sections of `Key=value`, and rules as rows of indices.

use super::{Draft, lines};
use crate::compile::Place;
use crate::error::Mistake;
use crate::norm::Hedge;
use crate::{Defuzzifier as D, Output, RuleBlock, SNorm as S, Set, Shape, TNorm as T, Variable};

const ANDS: &[(&str, T)] = &[
    ("min", T::Minimum),
    ("prod", T::AlgebraicProduct),
    ("algebraic_product", T::AlgebraicProduct),
    ("bounded_difference", T::BoundedDifference),
    ("drastic_product", T::DrasticProduct),
    ("einstein_product", T::EinsteinProduct),
    ("hamacher_product", T::HamacherProduct),
    ("nilpotent_minimum", T::NilpotentMinimum),
];
const ORS: &[(&str, S)] = &[
    ("max", S::Maximum),
    ("probor", S::AlgebraicSum),
    ("algebraic_sum", S::AlgebraicSum),
    ("sum", S::UnboundedSum),
    ("bounded_sum", S::BoundedSum),
    ("drastic_sum", S::DrasticSum),
    ("einstein_sum", S::EinsteinSum),
    ("hamacher_sum", S::HamacherSum),
    ("nilpotent_maximum", S::NilpotentMaximum),
    ("normalized_sum", S::NormalizedSum),
];
const DEFUZZIFIERS: &[(&str, D)] = &[
    ("centroid", D::Centroid),
    ("bisector", D::Bisector),
    ("som", D::SmallestOfMaximum),
    ("mom", D::MeanOfMaximum),
    ("lom", D::LargestOfMaximum),
    ("wtaver", D::WeightedAverage),
    ("wtsum", D::WeightedSum),
];
/// Each shape's name in FLL, and which of MATLAB's numbers FLL takes, in order. None listed is all.
const SHAPES: &[(&str, (&str, &[usize]))] = &[
    ("trimf", ("Triangle", &[0, 1, 2])),
    ("trapmf", ("Trapezoid", &[0, 1, 2, 3])),
    ("gaussmf", ("Gaussian", &[1, 0])),
    ("gauss2mf", ("GaussianProduct", &[1, 0, 3, 2])),
    ("gbellmf", ("Bell", &[2, 0, 1])),
    ("sigmf", ("Sigmoid", &[1, 0])),
    ("dsigmf", ("SigmoidDifference", &[1, 0, 2, 3])),
    ("psigmf", ("SigmoidProduct", &[1, 0, 2, 3])),
    ("smf", ("SShape", &[0, 1])),
    ("zmf", ("ZShape", &[0, 1])),
    ("pimf", ("PiShape", &[0, 1, 2, 3])),
    ("linsmf", ("Ramp", &[0, 1])),
    ("linzmf", ("Ramp", &[1, 0])),
    ("rampmf", ("Ramp", &[0, 1])),
    ("rectmf", ("Rectangle", &[0, 1])),
    ("cosinemf", ("Cosine", &[0, 1])),
    ("spikemf", ("Spike", &[0, 1])),
    ("concavemf", ("Concave", &[0, 1])),
    ("constant", ("Constant", &[0])),
    ("linear", ("Linear", &[])),
    ("discretemf", ("Discrete", &[])),
];

/// A heading without its brackets, and the lines under it.
struct Section<'a>(&'a str, Vec<&'a str>);

impl<'a> Section<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        let mut pairs = self.1.iter().filter_map(|line| line.split_once('='));
        pairs.rfind(|pair| pair.0.trim().eq_ignore_ascii_case(key)).map(|pair| pair.1.trim())
    }

    fn need(&self, draft: &Draft<'_>, key: &str) -> Result<&'a str, Mistake> {
        self.get(key).ok_or_else(|| draft.mistake(self.0, format!("[{}] has no `{key}`", self.0)))
    }

    fn keyword<K: Copy>(
        &self,
        draft: &Draft<'_>,
        key: &str,
        table: &[(&str, K)],
    ) -> Result<Option<K>, Mistake> {
        let word = self.get(key).map(unquote).filter(|word| !word.is_empty());
        word.map(|word| draft.keyword(word, &format!("a known {key}"), table)).transpose()
    }

    /// Checks a count that the section states, which is how a file that is cut short shows.
    fn confirm(&self, draft: &Draft<'_>, key: &str, found: usize) -> Result<(), Mistake> {
        match self.get(key) {
            Some(word) if draft.number(word)? != found as f32 => {
                Err(draft.mistake(word, format!("{key} is {word}, but the file has {found}")))
            }
            _ => Ok(()),
        }
    }
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "[](),;:".contains(c)).filter(|word| !word.is_empty())
}

/// A name that a rule can hold, and that is not yet `taken`.
fn usable<'a>(name: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut name: String = unquote(name)
        .chars()
        .map(|c| if c.is_alphanumeric() || c == '.' { c } else { '_' })
        .collect();
    while name.is_empty() || taken.clone().any(|other| other == name) {
        name = format!("{name}_{}", taken.clone().count() + 1);
    }
    name
}

pub(super) fn read(draft: &mut Draft<'_>) -> Result<(), Mistake> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for line in lines(draft.text).filter(|line| !line.starts_with(['%', '#'])) {
        match (line.strip_prefix('[').and_then(|line| line.strip_suffix(']')), sections.last_mut())
        {
            (Some(heading), _) => sections.push(Section(heading.trim(), Vec::new())),
            (None, Some(section)) if section.1.len() < 200_000 => section.1.push(line),
            (None, Some(_)) => return Err(draft.mistake(line, "the section is too long")),
            (None, None) => return Err(draft.mistake(line, "expected `[System]`")),
        }
        if sections.len() > 300 {
            return Err(draft.mistake(line, "there are too many sections"));
        }
    }
    let mut take = |name: &str| {
        sections
            .iter()
            .position(|s| s.0.replace(' ', "").eq_ignore_ascii_case(name))
            .map(|at| sections.remove(at))
    };
    let system = take("System").ok_or((0, "the file has no `[System]`".to_owned()))?;
    draft.model.name = system.get("Name").map(unquote).unwrap_or_default().into();
    let sugeno = system.keyword(
        draft,
        "Type",
        &[("mamdani", false), ("sugeno", true), ("tsukamoto", true)],
    )?;
    let usual = if sugeno == Some(true) { D::WeightedAverage } else { D::Centroid };
    let defuzzifier = system.keyword(draft, "DefuzzMethod", DEFUZZIFIERS)?.unwrap_or(usual);
    let aggregation =
        system.keyword(draft, "AggMethod", ORS)?.filter(|_| !defuzzifier.is_weighted());
    let mut block = RuleBlock {
        and: system.keyword(draft, "AndMethod", ANDS)?.unwrap_or_default(),
        or: system.keyword(draft, "OrMethod", ORS)?.unwrap_or_default(),
        implication: system.keyword(draft, "ImpMethod", ANDS)?.unwrap_or_default(),
        ..RuleBlock::default()
    };
    while let Some(section) = take(&format!("Input{}", draft.model.inputs.len() + 1)) {
        let input = variable(draft, &section, false, draft.model.inputs.len())?;
        draft.model.inputs.push(input);
    }
    while let Some(section) = take(&format!("Output{}", draft.model.outputs.len() + 1)) {
        let output = Output::new(variable(draft, &section, true, draft.model.outputs.len())?);
        draft.model.outputs.push(Output { aggregation, defuzzifier, ..output });
    }
    let rows = take("Rules").map_or(Vec::new(), |section| section.1);
    if let Some(Section(heading, _)) = sections.first() {
        return Err(draft
            .mistake(heading, format!("[{heading:.40}] is unknown, repeated or out of sequence")));
    }
    system.confirm(draft, "NumInputs", draft.model.inputs.len())?;
    system.confirm(draft, "NumOutputs", draft.model.outputs.len())?;
    system.confirm(draft, "NumRules", rows.len())?;
    for row in rows {
        for text in rules(draft, row)? {
            draft.note(Place::Rule(0, block.rules.len()), row, false);
            block.rules.push(text);
        }
    }
    draft.model.blocks.push(block);
    Ok(())
}

fn variable(
    draft: &mut Draft<'_>,
    section: &Section<'_>,
    output: bool,
    index: usize,
) -> Result<Variable, Mistake> {
    let numbers = |draft: &Draft<'_>, text: &str| {
        words(text).map(|word| draft.number(word)).collect::<Result<Vec<f32>, _>>()
    };
    let mut variable = Variable::bare(&usable(section.need(draft, "Name")?, draft.model.names()));
    let range = section.need(draft, "Range")?;
    variable.range = numbers(draft, range)?
        .try_into()
        .map_err(|_| draft.mistake(range, "a range is two numbers"))?;
    draft.note(Place::Variable(output, index, None), range, false);
    while let Some(text) = section
        .get(&format!("MF{}", variable.sets.len() + 1))
        .filter(|_| variable.sets.len() <= 1024)
    {
        let parts = text.rsplit_once('[').and_then(|(head, list)| {
            Some((head.trim_end().strip_suffix(',')?.rsplit_once(':')?, list))
        });
        let ((name, kind), list) =
            parts.ok_or_else(|| draft.mistake(text, "expected 'name':'shape',[numbers]"))?;
        let ((kind, order), given) =
            (draft.keyword(unquote(kind), "a known shape", SHAPES)?, numbers(draft, list)?);
        if given.len() < order.len() {
            return Err(draft.mistake(
                list,
                format!("this shape takes {} numbers, not {}", order.len(), given.len()),
            ));
        }
        // MATLAB pads its lists, and ignores the padding.
        let picked =
            if order.is_empty() { given } else { order.iter().map(|&at| given[at]).collect() };
        let (shape, _) =
            Shape::from_numbers(kind, &picked).map_err(|cause| draft.mistake(list, cause))?;
        draft.note(Place::Variable(output, index, Some(variable.sets.len())), text, false);
        variable.sets.push(Set::new(usable(name, variable.set_names()), shape));
    }
    section.confirm(draft, "NumMFs", variable.sets.len())?;
    Ok(variable)
}

/// The set and hedges of an index. A minus is NOT, and in Octave `2.30` is set 2 to the power 3.
fn claim(
    draft: &Draft<'_>,
    word: &str,
    variable: &Variable,
) -> Result<Option<(usize, Vec<Hedge>)>, Mistake> {
    let number = draft.number(word)?;
    let (set, power) = (number.abs() as usize, (number.abs().fract() * 100.0).round() / 10.0);
    if set > variable.sets.len() || number.is_nan() {
        return Err(draft.mistake(word, format!("`{}` has no set {word}", variable.name)));
    }
    let bend = match power {
        0.0 => None,
        0.5 => Some(Hedge::Somewhat),
        2.0 => Some(Hedge::Very),
        _ => Some(Hedge::Power(power)),
    };
    Ok(set
        .checked_sub(1)
        .map(|set| (set, (number < 0.0).then_some(Hedge::Not).into_iter().chain(bend).collect())))
}

/// The rules that a row stands for: one, unless its conclusions have hedges of their own.
fn rules(draft: &mut Draft<'_>, row: &str) -> Result<Vec<String>, Mistake> {
    let row = row.split(['%', '#']).next().unwrap_or(row);
    let (words, inputs, count): (Vec<&str>, _, _) =
        (words(row).collect(), draft.model.inputs.len(), draft.model.variables().count());
    let Some(&[weight, join]) = words
        .get(count..)
        .filter(|_| row.ends_with(|c: char| c.is_ascii_digit() || c.is_whitespace()))
    else {
        return Err(draft.mistake(
            row,
            format!(
                "a rule here is {inputs} and then {} indices, `(weight)` and `: 1` or `: 2`",
                count - inputs
            ),
        ));
    };
    let join = match draft.number(join)? {
        1.0 => " and ",
        2.0 => " or ",
        _ => return Err(draft.mistake(join, "a rule ends in 1 for AND or 2 for OR")),
    };
    let (mut conditions, mut conclusions, mut hedged) = (Vec::new(), Vec::new(), false);
    for (index, word) in words[..count].iter().enumerate() {
        let Some((mut set, mut hedges)) = claim(draft, word, draft.model.variable(index))? else {
            continue;
        };
        let output = index.checked_sub(inputs).map(|output| &mut draft.model.outputs[output]);
        if let Some(output) =
            output.filter(|output| !hedges.is_empty() && !output.defuzzifier.is_weighted())
        {
            set = bent_copy(&mut output.variable, set, &std::mem::take(&mut hedges));
        }
        hedged |= index >= inputs && !hedges.is_empty();
        let text =
            crate::rule::Claim { variable: index, hedges, set: Some(set) }.text(&draft.model);
        if index < inputs { conditions.push(text) } else { conclusions.push(text) }
    }
    if conditions.is_empty() || conclusions.is_empty() {
        return Err(draft.mistake(row, "a rule needs an input and an output that are not 0"));
    }
    let conclusions = if hedged { conclusions } else { vec![conclusions.join(" and ")] };
    Ok(conclusions
        .iter()
        .map(|conclusion| format!("if {} then {conclusion} with {weight}", conditions.join(join)))
        .collect())
}

/// On a Mamdani output a hedge bends the set and not the rule's strength, so it becomes a set of its
/// own. That is exact for NOT on straight edges, and else follows the curve through 512 points.
fn bent_copy(variable: &mut Variable, set: usize, hedges: &[Hedge]) -> usize {
    let original = &variable.sets[set];
    let name = hedges.iter().rfold(original.name.clone(), |name, hedge| format!("{hedge}__{name}"));
    if let Some(known) = variable.set_names().position(|other| other == name) {
        return known;
    }
    let [low, high] = variable.extent();
    let mut xs: Vec<f32> =
        original.shape.landmarks().into_iter().map(|x| x as f32).chain([low, high]).collect();
    if !original.shape.is_straight() || hedges != [Hedge::Not] {
        xs.extend((1..512).map(|step| low + (high - low) * step as f32 / 512.0));
    }
    xs.sort_by(f32::total_cmp);
    xs.dedup();
    // Both sides of each value are taken, so that a vertical edge stays vertical.
    let point = |x: f32, at: f64| [x, Hedge::apply_all(hedges, original.degree(at)) as f32];
    let mut points: Vec<[f32; 2]> = xs
        .into_iter()
        .flat_map(|x| [point(x, f64::from(x).next_down()), point(x, f64::from(x).next_up())])
        .collect();
    points.dedup_by(|a, b| a[0] == b[0] && (a[1] - b[1]).abs() < 1e-6);
    variable.sets.push(Set::new(name, Shape::Discrete(points)));
    variable.sets.len() - 1
}
