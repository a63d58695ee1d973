//! Reading MATLAB's and Octave's `.fis`: sections of `Key=value`, and rules as rows of indices.

use super::{Draft, lines};
use crate::compile::Place;
use crate::error::{DECIMAL_COMMA, Mistake};
use crate::formula::{Dialect, Formula};
use crate::names;
use crate::norm::Hedge;
use crate::{
    Defuzzifier as D, Model, Output, RuleBlock, SNorm as S, Set, Shape, TNorm as T, Variable,
};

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
    ("centroid_integral", D::Centroid),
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
    ("function", ("Function", &[])),
    ("discretemf", ("Discrete", &[])),
];

const SYSTEM_KEYS: &[&str] = &[
    "Name",
    "Type",
    "Version",
    "NumInputs",
    "NumOutputs",
    "NumRules",
    "AndMethod",
    "OrMethod",
    "ImpMethod",
    "AggMethod",
    "DefuzzMethod",
    "TypeReductionMethod",
    "DisableStructuralChecks",
];
/// Those after `NumMFs` are fuzzylite's additions.
const INPUT_KEYS: &[&str] = &["Name", "Range", "NumMFs", "Enabled", "LockRange"];
const OUTPUT_KEYS: &[&str] =
    &["Name", "Range", "NumMFs", "Enabled", "LockRange", "Default", "LockPrevious", "LockValid"];
/// All four find the same interval, and differ only in speed.
const TYPE_REDUCTIONS: &[(&str, ())] =
    &[("karnikmendel", ()), ("ekm", ()), ("iasc", ()), ("eiasc", ())];
const FLAGS: &[(&str, bool)] = &[("1", true), ("0", false), ("true", true), ("false", false)];
/// The lines of a section other than the rules: its keys, and one more set than a variable may have.
const MAX_KEYS: usize = 1040;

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

    /// Refuses a line that is not one of `keys` or of the first `sets` sets, and a repeated key.
    fn check_keys(&self, draft: &Draft<'_>, keys: &[&str], sets: usize) -> Result<(), Mistake> {
        let known: Vec<String> = keys
            .iter()
            .map(|&key| key.into())
            .chain((1..=sets).map(|set| format!("MF{set}")))
            .collect();
        let next = format!("MF{}", sets + 1);
        let mut seen = vec![false; known.len()];
        for line in &self.1 {
            let (key, _) =
                line.split_once('=').ok_or_else(|| draft.mistake(line, "expected `Key=value`"))?;
            let key = key.trim();
            let Some(index) = known.iter().position(|known| known.eq_ignore_ascii_case(key)) else {
                let is_set = keys != SYSTEM_KEYS && key.to_ascii_uppercase().starts_with("MF");
                let nearest = if is_set {
                    &next
                } else {
                    names::nearest(key, keys.iter().copied()).unwrap_or_default()
                };
                let cause =
                    format!("`{key:.60}` is not a key of [{}]; did you mean `{nearest}`?", self.0);
                return Err(draft.mistake(key, cause));
            };
            if std::mem::replace(&mut seen[index], true) {
                return Err(draft.mistake(key, format!("`{key}` is given twice")));
            }
        }
        Ok(())
    }

    /// Notes a stated count that is wrong. People edit these files and leave the counts, and
    /// fuzzylite reads what is there.
    fn confirm(&self, draft: &mut Draft<'_>, key: &str, found: usize) -> Result<(), Mistake> {
        if let Some(word) = self.get(key)
            && draft.number(word)? != found as f32
        {
            draft.note(word, format!("{key} is {word}, but the file has {found}, which are all used; check that it is not cut short"));
        }
        Ok(())
    }
}

/// The numbers of a list. Commas may separate them, but not some by a bare comma and others by a
/// space, which is how decimal commas look.
fn numbers(draft: &Draft<'_>, text: &str) -> Result<Vec<f32>, Mistake> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut commas = text.match_indices(',').map(|(at, _)| at);
    let bare =
        commas.find(|&at| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    let inner = text.trim_matches(|c: char| c.is_whitespace() || "[]".contains(c));
    if let Some(at) = bare.filter(|_| inner.contains(|c: char| c.is_whitespace() || c == ';')) {
        return Err(draft.mistake(&text[at..], DECIMAL_COMMA));
    }
    // MATLAB evaluates a list as code, and its own examples have `-pi/4`.
    let constant = |word: &str| {
        let formula = Formula::parse(word, &Model::default(), false, Dialect::Fuzzylite).ok()?;
        word.contains("pi").then(|| formula.value(0.0, |_| 0.0) as f32)
    };
    words(text)
        .map(|word| draft.number(word).or_else(|mistake| constant(word).ok_or(mistake)))
        .collect()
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

pub(super) fn read(text: &str) -> Result<Draft<'_>, Mistake> {
    let mut draft = Draft::new(text);
    read_into(&mut draft)?;
    Ok(draft)
}

fn read_into(draft: &mut Draft<'_>) -> Result<(), Mistake> {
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
    system.check_keys(draft, SYSTEM_KEYS, 0)?;
    system.keyword(draft, "TypeReductionMethod", TYPE_REDUCTIONS)?;
    draft.model.name = system.get("Name").map(unquote).unwrap_or_default().into();
    let sugeno = system.keyword(
        draft,
        "Type",
        &[
            ("mamdani", false),
            ("sugeno", true),
            ("tsukamoto", true),
            ("takagi-sugeno", true),
            ("hybrid", false),
        ],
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
        // fuzzylite's hybrid systems have one DefuzzMethod, for their Mamdani outputs.
        let is_hybrid =
            system.get("Type").is_some_and(|kind| unquote(kind).eq_ignore_ascii_case("hybrid"));
        let (aggregation, defuzzifier) = if is_hybrid && output.defuzzifier.is_weighted() {
            (None, output.defuzzifier)
        } else {
            (aggregation, defuzzifier)
        };
        let default = section.get("Default").map(|word| draft.number(word)).transpose()?;
        let hold = section.keyword(draft, "LockPrevious", FLAGS)?.or(section.keyword(
            draft,
            "LockValid",
            FLAGS,
        )?);
        let default = default.filter(|value| !value.is_nan());
        draft.model.outputs.push(Output {
            aggregation,
            defuzzifier,
            default,
            hold: hold == Some(true),
            ..output
        });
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
            draft.locate(Place::Rule(0, block.rules.len()), row, false);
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
    if let Some(line) = section.1.get(MAX_KEYS) {
        return Err(
            draft.mistake(line, "the section is too long: a variable has at most 1024 sets")
        );
    }
    let texts: Vec<&str> = (1..).map_while(|set: usize| section.get(&format!("MF{set}"))).collect();
    section.check_keys(draft, if output { OUTPUT_KEYS } else { INPUT_KEYS }, texts.len())?;
    let mut variable = Variable::bare(&usable(section.need(draft, "Name")?, draft.model.names()));
    let range = section.need(draft, "Range")?;
    variable.range = numbers(draft, range)?
        .try_into()
        .map_err(|_| draft.mistake(range, "a range is two numbers"))?;
    draft.locate(Place::Variable { is_output: output, index, set: None }, range, false);
    variable.enabled = section.keyword(draft, "Enabled", FLAGS)? != Some(false);
    variable.clamp = section.keyword(draft, "LockRange", FLAGS)? == Some(true);
    for text in texts {
        let (name, shape) = set(draft, text, variable.range[1])?;
        draft.locate(
            Place::Variable { is_output: output, index, set: Some(variable.sets.len()) },
            text,
            false,
        );
        variable.sets.push(Set::new(usable(name, variable.set_names()), shape));
    }
    section.confirm(draft, "NumMFs", variable.sets.len())?;
    Ok(variable)
}

/// `'name':'shape',[numbers]`, and for a type-2 set then `,[scale],[lag lag]`.
fn set<'a>(
    draft: &mut Draft<'_>,
    text: &'a str,
    range_end: f32,
) -> Result<(&'a str, Shape), Mistake> {
    let parts = text.rsplit_once(':').and_then(|(name, rest)| {
        let (kind, lists) = rest.split_once(',')?;
        let (list, lower) = lists.trim_start().strip_prefix('[')?.split_once(']')?;
        Some((name, kind, list, lower))
    });
    let (name, kind, list, lower) =
        parts.ok_or_else(|| draft.mistake(text, "expected 'name':'shape',[numbers]"))?;
    let (kind, order) = draft.keyword(unquote(kind), "a known shape", SHAPES)?;
    if kind == "Function" {
        return Ok((name, Shape::Function(list.into())));
    }
    let mut given = numbers(draft, list)?;
    // People write where the level part of an S or Z ends. At the end of the range that changes nothing.
    if matches!((kind, &given[..]), ("SShape" | "ZShape", &[_, _, end]) if end == range_end && end != 0.0)
    {
        draft.note(
            list,
            "the third number only repeats the end of the range, and is ignored, as in MATLAB",
        );
        given.pop();
    }
    // Older versions of MATLAB pad their lists with zeros.
    let surplus = !order.is_empty() && given.iter().skip(order.len()).any(|&number| number != 0.0);
    if given.len() < order.len() || surplus || kind == "Discrete" && given.len() % 2 == 1 {
        let wanted = if order.is_empty() { "pairs of".into() } else { order.len().to_string() };
        let hint =
            if list.contains(',') { "; if a comma is a decimal comma, write a point" } else { "" };
        return Err(draft.mistake(
            list,
            format!("this shape takes {wanted} numbers, not {}{hint}", given.len()),
        ));
    }
    let picked = if order.is_empty() { given } else { order.iter().map(|&at| given[at]).collect() };
    let (shape, _) =
        Shape::from_numbers(kind, &picked).map_err(|cause| draft.mistake(list, cause))?;
    let lower = lower.split(['%', '#']).next().unwrap_or_default();
    let mut uncertainty = Vec::new();
    for list in lower.split(['[', ']']) {
        uncertainty.extend(numbers(draft, list)?);
    }
    let (scale, lag) = match uncertainty[..] {
        [] => return Ok((name, shape)),
        [scale, lag] => (scale, [lag; 2]),
        [scale, left, right] => (scale, [left, right]),
        _ => return Err(draft.mistake(lower, "a type-2 set ends in `,[scale],[lag lag]`")),
    };
    if lag != [0.0; 2] && !shape.is_straight() {
        draft.note(
            lower,
            "the lower function is (upper − lag) ÷ (1 − lag); MATLAB's may differ for a curved set",
        );
    }
    Ok((name, shape.with_lag(lag, scale)))
}

/// The set and hedges of an index. A minus is NOT, and in Octave `2.30` is set 2 to the power 3.
fn proposition(
    draft: &Draft<'_>,
    word: &str,
    variable: &Variable,
) -> Result<Option<(usize, Vec<Hedge>)>, Mistake> {
    let number = draft.number(word)?;
    let set = number.abs() as usize;
    let power = (number.abs().fract() * 100.0).round() / 10.0;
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
    if let Some(weight) = row.split(['(', ')']).nth(1).filter(|weight| weight.contains(',')) {
        return Err(draft.mistake(weight, DECIMAL_COMMA));
    }
    let words: Vec<&str> = words(row).collect();
    let inputs = draft.model.inputs.len();
    let count = draft.model.variables().count();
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
    let mut conditions = Vec::new();
    let mut conclusions = Vec::new();
    let mut hedged = false;
    for (index, word) in words[..count].iter().enumerate() {
        let Some((mut set, mut hedges)) = proposition(draft, word, draft.model.variable(index))?
        else {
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
            crate::rule::Proposition { variable: index, hedges, set: Some(set) }.text(&draft.model);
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

/// On a Mamdani output a hedge modifies the set and not the rule's strength, so it becomes a set of its
/// own. That is exact for NOT on straight edges, and else follows the curve through 512 points.
fn bent_copy(variable: &mut Variable, set: usize, hedges: &[Hedge]) -> usize {
    let original = &variable.sets[set];
    let name = hedges.iter().rfold(original.name.clone(), |name, hedge| format!("{hedge}__{name}"));
    if let Some(known) = variable.set_names().position(|other| other == name) {
        return known;
    }
    let [low, high] = variable.extent();
    let mut xs: Vec<f32> =
        original.shape.breakpoints().into_iter().map(|x| x as f32).chain([low, high]).collect();
    if !original.shape.is_straight() || hedges != [Hedge::Not] {
        xs.extend((1..512).map(|step| low + (high - low) * step as f32 / 512.0));
    }
    xs.sort_by(f32::total_cmp);
    xs.dedup();
    let bent = |degree: &dyn Fn(f64) -> f64| {
        // Both sides of each value are taken, so that a vertical edge stays vertical.
        let point = |x: f32, at: f64| [x, Hedge::apply_all(hedges, degree(at)) as f32];
        let sides =
            |&x: &f32| [point(x, f64::from(x).next_down()), point(x, f64::from(x).next_up())];
        let mut points: Vec<[f32; 2]> = xs.iter().flat_map(sides).collect();
        points.dedup_by(|a, b| a[0] == b[0] && (a[1] - b[1]).abs() < 1e-6);
        Shape::Discrete(points)
    };
    let upper = bent(&|x| original.degree(x));
    let lower = bent(&|x| original.lower_degree(x));
    let shape = match original.shape {
        Shape::Type2(_) if hedges.contains(&Hedge::Not) => lower.with_lower(upper, 1.0),
        Shape::Type2(_) => upper.with_lower(lower, 1.0),
        _ => upper,
    };
    variable.sets.push(Set::new(name, shape));
    variable.sets.len() - 1
}
