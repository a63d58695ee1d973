//! The reader for the `.fis` format of MATLAB and Octave.
//!
//! The format resembles an INI file: `[System]`, `[Input1]` and `[Output1]` sections hold
//! `Key=value` lines. Each line of `[Rules]` is a row of set indices, one for each variable,
//! followed by a weight and a connective: `2 -1, 3 (0.5) : 1`. The reader converts each row to rule
//! text, so names are first reduced to characters that a rule can contain.

use super::{Draft, ShapeMapping, lines, maps_to};
use crate::compile::Place;
use crate::error::{DECIMAL_COMMA, SyntaxError};
use crate::formula::{Dialect, Formula};
use crate::names;
use crate::norm::Hedge;
use crate::{Defuzzifier, Model, Output, RuleBlock, SNorm, Set, Shape, TNorm, Variable};

/// The names of t-norms. `min` and `prod` are MATLAB's; the others come from Octave and fuzzylite.
const ANDS: &[(&str, TNorm)] = &[
    ("min", TNorm::Minimum),
    ("prod", TNorm::AlgebraicProduct),
    ("algebraic_product", TNorm::AlgebraicProduct),
    ("bounded_difference", TNorm::BoundedDifference),
    ("drastic_product", TNorm::DrasticProduct),
    ("einstein_product", TNorm::EinsteinProduct),
    ("hamacher_product", TNorm::HamacherProduct),
    ("nilpotent_minimum", TNorm::NilpotentMinimum),
];
/// The names of s-norms, for both `OrMethod` and `AggMethod`.
const ORS: &[(&str, SNorm)] = &[
    ("max", SNorm::Maximum),
    ("probor", SNorm::AlgebraicSum),
    ("algebraic_sum", SNorm::AlgebraicSum),
    ("sum", SNorm::UnboundedSum),
    ("bounded_sum", SNorm::BoundedSum),
    ("drastic_sum", SNorm::DrasticSum),
    ("einstein_sum", SNorm::EinsteinSum),
    ("hamacher_sum", SNorm::HamacherSum),
    ("nilpotent_maximum", SNorm::NilpotentMaximum),
    ("normalized_sum", SNorm::NormalizedSum),
];
const DEFUZZIFIERS: &[(&str, Defuzzifier)] = &[
    ("centroid", Defuzzifier::Centroid),
    ("centroid_integral", Defuzzifier::Centroid),
    ("bisector", Defuzzifier::Bisector),
    ("som", Defuzzifier::SmallestOfMaximum),
    ("mom", Defuzzifier::MeanOfMaximum),
    ("lom", Defuzzifier::LargestOfMaximum),
    ("wtaver", Defuzzifier::WeightedAverage),
    ("wtsum", Defuzzifier::WeightedSum),
];
/// The membership functions. MATLAB often orders the parameters differently from FLL: `gaussmf`
/// takes the deviation before the mean, for example.
const SHAPES: &[(&str, ShapeMapping)] = &[
    ("trimf", maps_to("Triangle", &[0, 1, 2])),
    ("trapmf", maps_to("Trapezoid", &[0, 1, 2, 3])),
    ("gaussmf", maps_to("Gaussian", &[1, 0])),
    ("gauss2mf", maps_to("GaussianProduct", &[1, 0, 3, 2])),
    ("gbellmf", maps_to("Bell", &[2, 0, 1])),
    ("sigmf", maps_to("Sigmoid", &[1, 0])),
    ("dsigmf", maps_to("SigmoidDifference", &[1, 0, 2, 3])),
    ("psigmf", maps_to("SigmoidProduct", &[1, 0, 2, 3])),
    ("smf", maps_to("SShape", &[0, 1])),
    ("zmf", maps_to("ZShape", &[0, 1])),
    ("pimf", maps_to("PiShape", &[0, 1, 2, 3])),
    ("linsmf", maps_to("Ramp", &[0, 1])),
    ("linzmf", maps_to("Ramp", &[1, 0])),
    ("rampmf", maps_to("Ramp", &[0, 1])),
    ("rectmf", maps_to("Rectangle", &[0, 1])),
    ("cosinemf", maps_to("Cosine", &[0, 1])),
    ("spikemf", maps_to("Spike", &[0, 1])),
    ("concavemf", maps_to("Concave", &[0, 1])),
    ("constant", maps_to("Constant", &[0])),
    ("linear", maps_to("Linear", &[])),
    ("function", maps_to("Function", &[])),
    ("discretemf", maps_to("Discrete", &[])),
];

#[derive(Clone, Copy, PartialEq)]
enum SystemType {
    Mamdani,
    /// Outputs are weighted averages by default: Takagi-Sugeno and Tsukamoto systems.
    Weighted,
    /// fuzzylite's extension, in which each output's sets decide its kind.
    Hybrid,
}

const SYSTEM_TYPES: &[(&str, SystemType)] = &[
    ("mamdani", SystemType::Mamdani),
    ("sugeno", SystemType::Weighted),
    ("tsukamoto", SystemType::Weighted),
    ("takagi-sugeno", SystemType::Weighted),
    ("hybrid", SystemType::Hybrid),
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
/// The keys after `NumMFs`, here and in `OUTPUT_KEYS`, are fuzzylite's extensions.
const INPUT_KEYS: &[&str] = &["Name", "Range", "NumMFs", "Enabled", "LockRange"];
const OUTPUT_KEYS: &[&str] =
    &["Name", "Range", "NumMFs", "Enabled", "LockRange", "Default", "LockPrevious", "LockValid"];
/// All four methods find the same interval and differ only in speed, so the choice is ignored.
const TYPE_REDUCTIONS: &[(&str, ())] =
    &[("karnikmendel", ()), ("ekm", ()), ("iasc", ()), ("eiasc", ())];
const FLAGS: &[(&str, bool)] = &[("1", true), ("0", false), ("true", true), ("false", false)];
/// The maximum lines in a variable's section: 1,024 sets and the other keys. Key lookup is linear, so
/// this is checked first.
const MAX_KEYS: usize = 1040;
/// The maximum lines in any section, well above the limit on rules.
const MAX_SECTION_LINES: usize = 200_000;
/// The maximum number of sections, above the limit on variables.
const MAX_SECTIONS: usize = 300;
/// The number of equal segments with which the approximation of a hedged output set starts.
const HEDGE_SEGMENTS: u32 = 512;
/// A segment is halved while its midpoint is further than this from the true degree.
const HEDGE_TOLERANCE: f64 = 1e-4;
/// Halving stops at this many points. Only a function that oscillates rapidly needs more.
const MAX_HEDGE_POINTS: usize = 1 << 14;

struct Section<'a> {
    /// The heading, without its brackets.
    name: &'a str,
    lines: Vec<&'a str>,
}

impl<'a> Section<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        let mut pairs = self.lines.iter().filter_map(|line| line.split_once('='));
        pairs.rfind(|pair| pair.0.trim().eq_ignore_ascii_case(key)).map(|pair| pair.1.trim())
    }

    fn require(&self, draft: &Draft<'_>, key: &str) -> Result<&'a str, SyntaxError> {
        self.get(key)
            .ok_or_else(|| draft.error(self.name, format!("[{}] has no `{key}`", self.name)))
    }

    fn keyword<K: Copy>(
        &self,
        draft: &Draft<'_>,
        key: &str,
        table: &[(&str, K)],
    ) -> Result<Option<K>, SyntaxError> {
        let word = self.get(key).map(unquote).filter(|word| !word.is_empty());
        word.map(|word| draft.keyword(word, &format!("a known {key}"), table)).transpose()
    }

    /// Checks that every line has one of `keys` or `MF1` to `MF{sets}`, and that no key is
    /// repeated.
    fn check_keys(&self, draft: &Draft<'_>, keys: &[&str], sets: usize) -> Result<(), SyntaxError> {
        let known: Vec<String> = keys
            .iter()
            .map(|&key| key.into())
            .chain((1..=sets).map(|set| format!("MF{set}")))
            .collect();
        let next = format!("MF{}", sets + 1);
        let mut seen = vec![false; known.len()];
        for line in &self.lines {
            let (key, _) =
                line.split_once('=').ok_or_else(|| draft.error(line, "expected `Key=value`"))?;
            let key = key.trim();
            let Some(index) = known.iter().position(|known| known.eq_ignore_ascii_case(key)) else {
                let is_set = keys != SYSTEM_KEYS && key.to_ascii_uppercase().starts_with("MF");
                let nearest = if is_set {
                    &next
                } else {
                    names::nearest(key, keys.iter().copied()).unwrap_or_default()
                };
                let cause = format!(
                    "`{key:.60}` is not a key of [{}]; did you mean `{nearest}`?",
                    self.name
                );
                return Err(draft.error(key, cause));
            };
            if std::mem::replace(&mut seen[index], true) {
                return Err(draft.error(key, format!("`{key}` is given twice")));
            }
        }
        Ok(())
    }

    /// Notes a count that does not match the file's contents. It is not an error, because people
    /// edit these files without updating the counts, and fuzzylite accepts that.
    fn check_count(
        &self,
        draft: &mut Draft<'_>,
        key: &str,
        found: usize,
    ) -> Result<(), SyntaxError> {
        if let Some(word) = self.get(key)
            && draft.number(word)? != found as f32
        {
            draft.note(word, format!("{key} is {word}, but the file has {found}, which are all used; check that it is not cut short"));
        }
        Ok(())
    }
}

/// Parses a list of numbers separated by spaces or commas. A list that mixes both, such as `[0,5
/// 1]`, is refused, because the comma is probably a decimal comma.
fn numbers(draft: &Draft<'_>, text: &str) -> Result<Vec<f32>, SyntaxError> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut commas = text.match_indices(',').map(|(at, _)| at);
    let bare =
        commas.find(|&at| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit));
    let inner = text.trim_matches(|c: char| c.is_whitespace() || "[]".contains(c));
    if let Some(at) = bare.filter(|_| inner.contains(|c: char| c.is_whitespace() || c == ';')) {
        return Err(draft.error(&text[at..], DECIMAL_COMMA));
    }
    // MATLAB evaluates a list as code, and its own examples have `-pi/4`.
    let constant = |word: &str| {
        let formula = Formula::parse(word, &Model::default(), false, Dialect::Fuzzylite).ok()?;
        word.contains("pi").then(|| formula.value(0.0, |_| 0.0) as f32)
    };
    words(text)
        .map(|word| draft.number(word).or_else(|error| constant(word).ok_or(error)))
        .collect()
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches(['\'', '"'])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || "[](),;:".contains(c)).filter(|word| !word.is_empty())
}

/// Converts a name to one that rule text can contain, and adds a number if it is already `taken`.
fn unique_name<'a>(name: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let mut name: String = unquote(name)
        .chars()
        .map(|c| if c.is_alphanumeric() || c == '.' { c } else { '_' })
        .collect();
    while name.is_empty() || taken.clone().any(|other| other == name) {
        name = format!("{name}_{}", taken.clone().count() + 1);
    }
    name
}

pub(super) fn read(text: &str) -> Result<Draft<'_>, SyntaxError> {
    let mut draft = Draft::new(text);
    read_into(&mut draft)?;
    Ok(draft)
}

fn read_into(draft: &mut Draft<'_>) -> Result<(), SyntaxError> {
    let mut sections = split_sections(draft)?;
    let mut take = |name: &str| {
        let is_named =
            |section: &Section<'_>| section.name.replace(' ', "").eq_ignore_ascii_case(name);
        let index = sections.iter().position(is_named)?;
        Some(sections.remove(index))
    };

    let system = take("System").ok_or((0, "the file has no `[System]`".to_owned()))?;
    system.check_keys(draft, SYSTEM_KEYS, 0)?;
    system.keyword(draft, "TypeReductionMethod", TYPE_REDUCTIONS)?;
    draft.model.name = system.get("Name").map(unquote).unwrap_or_default().into();
    let system_type = system.keyword(draft, "Type", SYSTEM_TYPES)?.unwrap_or(SystemType::Mamdani);
    let default_defuzzifier = match system_type {
        SystemType::Weighted => Defuzzifier::WeightedAverage,
        SystemType::Mamdani | SystemType::Hybrid => Defuzzifier::Centroid,
    };
    let defuzzifier =
        system.keyword(draft, "DefuzzMethod", DEFUZZIFIERS)?.unwrap_or(default_defuzzifier);
    let aggregation =
        system.keyword(draft, "AggMethod", ORS)?.filter(|_| !defuzzifier.is_weighted());
    let mut block = RuleBlock {
        and: system.keyword(draft, "AndMethod", ANDS)?.unwrap_or_default(),
        or: system.keyword(draft, "OrMethod", ORS)?.unwrap_or_default(),
        implication: system.keyword(draft, "ImpMethod", ANDS)?.unwrap_or_default(),
        ..RuleBlock::default()
    };

    while let Some(section) = take(&format!("Input{}", draft.model.inputs.len() + 1)) {
        let input = read_variable(draft, &section, false, draft.model.inputs.len())?;
        draft.model.inputs.push(input);
    }
    while let Some(section) = take(&format!("Output{}", draft.model.outputs.len() + 1)) {
        let mut output = read_output(draft, &section)?;
        // In a hybrid system, `DefuzzMethod` and `AggMethod` apply only to the Mamdani outputs.
        if system_type != SystemType::Hybrid || !output.defuzzifier.is_weighted() {
            output.aggregation = aggregation;
            output.defuzzifier = defuzzifier;
        }
        draft.model.outputs.push(output);
    }

    let rows = take("Rules").map_or(Vec::new(), |section| section.lines);
    if let Some(Section { name, .. }) = sections.first() {
        let cause = format!("[{name:.40}] is unknown, repeated or out of sequence");
        return Err(draft.error(name, cause));
    }
    system.check_count(draft, "NumInputs", draft.model.inputs.len())?;
    system.check_count(draft, "NumOutputs", draft.model.outputs.len())?;
    system.check_count(draft, "NumRules", rows.len())?;
    for row in rows {
        for text in read_rules(draft, row)? {
            draft.set_location(Place::Rule(0, block.rules.len()), row);
            block.rules.push(text);
        }
    }
    draft.model.blocks.push(block);
    Ok(())
}

/// Groups the file's lines under their headings, skipping comment lines.
fn split_sections<'a>(draft: &Draft<'a>) -> Result<Vec<Section<'a>>, SyntaxError> {
    let mut sections: Vec<Section<'a>> = Vec::new();
    for line in lines(draft.text).filter(|line| !line.starts_with(['%', '#'])) {
        let heading = line.strip_prefix('[').and_then(|line| line.strip_suffix(']'));
        match (heading, sections.last_mut()) {
            (Some(name), _) => sections.push(Section { name: name.trim(), lines: Vec::new() }),
            (None, Some(section)) if section.lines.len() < MAX_SECTION_LINES => {
                section.lines.push(line)
            }
            (None, Some(_)) => {
                let cause =
                    format!("the section is too long: the limit is {MAX_SECTION_LINES} lines");
                return Err(draft.error(line, cause));
            }
            (None, None) => return Err(draft.error(line, "expected `[System]`")),
        }
        if sections.len() > MAX_SECTIONS {
            let cause = format!("there are too many sections: the limit is {MAX_SECTIONS}");
            return Err(draft.error(line, cause));
        }
    }
    Ok(sections)
}

/// Reads an `[OutputN]` section. The defuzzifier is the default for its sets.
fn read_output(draft: &mut Draft<'_>, section: &Section<'_>) -> Result<Output, SyntaxError> {
    let variable = read_variable(draft, section, true, draft.model.outputs.len())?;
    let default = section.get("Default").map(|word| draft.number(word)).transpose()?;
    let lock_previous = section.keyword(draft, "LockPrevious", FLAGS)?;
    // `LockValid` is the older name of `LockPrevious`.
    let lock_valid = section.keyword(draft, "LockValid", FLAGS)?;
    Ok(Output {
        default: default.filter(|value| !value.is_nan()),
        hold: lock_previous.or(lock_valid) == Some(true),
        ..Output::new(variable)
    })
}

/// Reads the name, range and sets of an input or an output.
fn read_variable(
    draft: &mut Draft<'_>,
    section: &Section<'_>,
    is_output: bool,
    index: usize,
) -> Result<Variable, SyntaxError> {
    if let Some(line) = section.lines.get(MAX_KEYS) {
        return Err(draft.error(line, "the section is too long: a variable has at most 1024 sets"));
    }
    let texts: Vec<&str> = (1..).map_while(|set: usize| section.get(&format!("MF{set}"))).collect();
    section.check_keys(draft, if is_output { OUTPUT_KEYS } else { INPUT_KEYS }, texts.len())?;
    let mut variable =
        Variable::bare(&unique_name(section.require(draft, "Name")?, draft.model.names()));
    let range = section.require(draft, "Range")?;
    variable.range = numbers(draft, range)?
        .try_into()
        .map_err(|_| draft.error(range, "a range is two numbers"))?;
    draft.set_location(Place::Variable { is_output, index, set: None }, range);
    variable.enabled = section.keyword(draft, "Enabled", FLAGS)? != Some(false);
    variable.clamp = section.keyword(draft, "LockRange", FLAGS)? == Some(true);
    for text in texts {
        let (name, shape) = read_set(draft, text, variable.range[1])?;
        let place = Place::Variable { is_output, index, set: Some(variable.sets.len()) };
        draft.set_location(place, text);
        variable.sets.push(Set::new(unique_name(name, variable.set_names()), shape));
    }
    section.check_count(draft, "NumMFs", variable.sets.len())?;
    Ok(variable)
}

/// The fields of a set's definition: `'name':'kind',[list]`, and then `,[scale],[lag lag]` if it is type-2.
struct SetFields<'a> {
    name: &'a str,
    kind: &'a str,
    list: &'a str,
    /// Everything after the list.
    lower: &'a str,
}

impl<'a> SetFields<'a> {
    fn split(text: &'a str) -> Option<Self> {
        // The name may contain a colon, so split at the last one.
        let (name, rest) = text.rsplit_once(':')?;
        let (kind, lists) = rest.split_once(',')?;
        let (list, lower) = lists.trim_start().strip_prefix('[')?.split_once(']')?;
        Some(Self { name, kind, list, lower })
    }
}

/// Reads the value of an `MFn` key, and returns the set's name and shape.
fn read_set<'a>(
    draft: &mut Draft<'_>,
    text: &'a str,
    range_end: f32,
) -> Result<(&'a str, Shape), SyntaxError> {
    let SetFields { name, kind, list, lower } = SetFields::split(text)
        .ok_or_else(|| draft.error(text, "expected 'name':'shape',[numbers]"))?;
    let ShapeMapping { kind, order } = draft.keyword(unquote(kind), "a known shape", SHAPES)?;
    if kind == "Function" {
        return Ok((name, Shape::Function(list.into())));
    }
    let mut given = numbers(draft, list)?;
    // Some files add a third parameter, the end of the plateau. It has no effect if it is the end
    // of the range.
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
        return Err(draft
            .error(list, format!("this shape takes {wanted} numbers, not {}{hint}", given.len())));
    }
    let picked = if order.is_empty() { given } else { order.iter().map(|&at| given[at]).collect() };
    let (shape, _) =
        Shape::from_numbers(kind, &picked).map_err(|cause| draft.error(list, cause))?;
    let lower = lower.split(['%', '#']).next().unwrap_or_default();
    let mut uncertainty = Vec::new();
    for list in lower.split(['[', ']']) {
        uncertainty.extend(numbers(draft, list)?);
    }
    let (scale, lag) = match uncertainty[..] {
        [] => return Ok((name, shape)),
        [scale, lag] => (scale, [lag; 2]),
        [scale, left, right] => (scale, [left, right]),
        _ => return Err(draft.error(lower, "a type-2 set ends in `,[scale],[lag lag]`")),
    };
    if lag != [0.0; 2] && !shape.is_straight() {
        draft.note(
            lower,
            "the lower function is (upper − lag) ÷ (1 − lag); MATLAB's may differ for a curved set",
        );
    }
    Ok((name, shape.with_lag(lag, scale)))
}

/// Parses a set index in a rule into the set and its hedges, or `None` for 0, which means that the
/// variable is unused. A minus sign means NOT. Octave encodes a power in the fraction: `2.30` is set 2
/// to the power 3.
fn read_index(
    draft: &Draft<'_>,
    word: &str,
    variable: &Variable,
) -> Result<Option<(usize, Vec<Hedge>)>, SyntaxError> {
    let number = draft.number(word)?;
    let set = number.abs() as usize;
    let power = (number.abs().fract() * 100.0).round() / 10.0;
    if set > variable.sets.len() || number.is_nan() {
        return Err(draft.error(word, format!("`{}` has no set {word}", variable.name)));
    }
    let power_hedge = match power {
        0.0 => None,
        0.5 => Some(Hedge::Somewhat),
        2.0 => Some(Hedge::Very),
        _ => Some(Hedge::Power(power)),
    };
    let negation = (number < 0.0).then_some(Hedge::Not);
    let hedges = negation.into_iter().chain(power_hedge).collect();
    Ok(set.checked_sub(1).map(|set| (set, hedges)))
}

/// Converts a row of `[Rules]` to rule text. A hedge on a conclusion also affects the conclusions
/// after it, so a row with hedged conclusions becomes one rule for each conclusion.
fn read_rules(draft: &mut Draft<'_>, row: &str) -> Result<Vec<String>, SyntaxError> {
    let row = row.split(['%', '#']).next().unwrap_or(row);
    if let Some(weight) = row.split(['(', ')']).nth(1).filter(|weight| weight.contains(',')) {
        return Err(draft.error(weight, DECIMAL_COMMA));
    }
    let words: Vec<&str> = words(row).collect();
    let inputs = draft.model.inputs.len();
    let count = draft.model.variables().count();
    let has_valid_end = row.ends_with(|c: char| c.is_ascii_digit() || c.is_whitespace());
    let Some(&[weight, connective]) = words.get(count..).filter(|_| has_valid_end) else {
        let outputs = count - inputs;
        let cause = format!(
            "a rule here is {inputs} and then {outputs} indices, `(weight)` and `: 1` or `: 2`"
        );
        return Err(draft.error(row, cause));
    };
    let connective = match draft.number(connective)? {
        1.0 => " and ",
        2.0 => " or ",
        _ => return Err(draft.error(connective, "a rule ends in 1 for AND or 2 for OR")),
    };
    let mut conditions = Vec::new();
    let mut conclusions = Vec::new();
    let mut hedged = false;
    for (index, word) in words[..count].iter().enumerate() {
        let Some((mut set, mut hedges)) = read_index(draft, word, draft.model.variable(index))?
        else {
            continue;
        };
        let output = index.checked_sub(inputs).map(|output| &mut draft.model.outputs[output]);
        if let Some(output) =
            output.filter(|output| !hedges.is_empty() && !output.defuzzifier.is_weighted())
        {
            set = hedged_set(&mut output.variable, set, &std::mem::take(&mut hedges));
        }
        hedged |= index >= inputs && !hedges.is_empty();
        let text =
            crate::rule::Proposition { variable: index, hedges, set: Some(set) }.text(&draft.model);
        if index < inputs {
            conditions.push(text);
        } else {
            conclusions.push(text);
        }
    }
    if conditions.is_empty() || conclusions.is_empty() {
        return Err(draft.error(row, "a rule needs an input and an output that are not 0"));
    }
    let conclusions = if hedged { conclusions } else { vec![conclusions.join(" and ")] };
    Ok(conclusions
        .iter()
        .map(|conclusion| {
            format!("if {} then {conclusion} with {weight}", conditions.join(connective))
        })
        .collect())
}

/// Adds midpoints to the sorted `xs` until straight segments between them follow `degree`. Without
/// this, a set that is narrow compared with the range would fall between the equally spaced points.
fn subdivide(xs: &mut Vec<f32>, degree: &dyn Fn(f64) -> f64) {
    while xs.len() < MAX_HEDGE_POINTS {
        let count = xs.len();
        for index in 1..count {
            let left = xs[index - 1];
            let right = xs[index];
            let middle = left.midpoint(right);
            // The ends are evaluated just inside the segment, so a vertical edge is not an error.
            let chord =
                degree(f64::from(left).next_up()).midpoint(degree(f64::from(right).next_down()));
            let error = (degree(middle.into()) - chord).abs();
            if left < middle && middle < right && error > HEDGE_TOLERANCE {
                xs.push(middle);
            }
        }
        if xs.len() == count {
            return;
        }
        xs.sort_by(f32::total_cmp);
    }
}

/// Adds a set that is `set` with `hedges` applied, unless it exists, and returns its index.
///
/// On a Mamdani output, a FIS hedge modifies the set and not the rule's strength. The new set is
/// piecewise linear: exact for NOT of a straight-edged set, and otherwise sampled.
fn hedged_set(variable: &mut Variable, set: usize, hedges: &[Hedge]) -> usize {
    let original = &variable.sets[set];
    let name = hedges.iter().rfold(original.name.clone(), |name, hedge| format!("{hedge}__{name}"));
    if let Some(known) = variable.set_names().position(|other| other == name) {
        return known;
    }
    let [low, high] = variable.extent();
    let mut xs: Vec<f32> =
        original.shape.breakpoints().into_iter().map(|x| x as f32).chain([low, high]).collect();
    if !original.shape.is_straight() || hedges != [Hedge::Not] {
        xs.extend(
            (1..HEDGE_SEGMENTS)
                .map(|step| low + (high - low) * step as f32 / HEDGE_SEGMENTS as f32),
        );
    }
    xs.sort_by(f32::total_cmp);
    xs.dedup();
    if !original.shape.is_straight() || hedges != [Hedge::Not] {
        subdivide(&mut xs, &|x| Hedge::apply_all(hedges, original.degree(x)));
        subdivide(&mut xs, &|x| Hedge::apply_all(hedges, original.lower_degree(x)));
    }
    let sample = |degree: &dyn Fn(f64) -> f64| {
        // Both sides of each value are taken, so that a vertical edge stays vertical.
        let point = |x: f32, at: f64| [x, Hedge::apply_all(hedges, degree(at)) as f32];
        let sides =
            |&x: &f32| [point(x, f64::from(x).next_down()), point(x, f64::from(x).next_up())];
        let mut points: Vec<[f32; 2]> = xs.iter().flat_map(sides).collect();
        points.dedup_by(|a, b| a[0] == b[0] && (a[1] - b[1]).abs() < 1e-6);
        Shape::Discrete(points)
    };
    let upper = sample(&|x| original.degree(x));
    let lower = sample(&|x| original.lower_degree(x));
    // NOT reverses the order of degrees, so it swaps the upper and lower membership functions.
    let shape = match original.shape {
        Shape::Type2(_) if hedges.contains(&Hedge::Not) => lower.with_lower(upper, 1.0),
        Shape::Type2(_) => upper.with_lower(lower, 1.0),
        _ => upper,
    };
    variable.sets.push(Set::new(name, shape));
    variable.sets.len() - 1
}
