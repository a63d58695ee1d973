//! The syntax tree of a rule, and its parser and printer.

use crate::error::{DECIMAL_COMMA, SyntaxError, offset_in};
use crate::names::{self, is_name_char};
use crate::norm::Hedge;
use crate::{Model, SNorm, TNorm};

/// The deepest that brackets, or a run of hedges, may go in a rule or a function.
pub(crate) const MAX_NESTING: usize = 64;

/// `variable is hedges set`. Variables are numbered inputs first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Proposition {
    pub variable: usize,
    pub hedges: Vec<Hedge>,
    /// `None` is `any`, which is always true.
    pub set: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Condition {
    Is(Proposition),
    Not(Box<Condition>),
    And(Vec<Condition>),
    Or(Vec<Condition>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    pub block: usize,
    pub condition: Condition,
    /// Each has a set. As in fuzzylite, a hedge here modifies the rule's strength, for this
    /// conclusion and those after it.
    pub conclusions: Vec<Proposition>,
    pub weight: f32,
}

/// The level to which a rule activates one set of an output.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conclusion {
    pub variable: usize,
    pub set: usize,
    pub level: f64,
}

impl Condition {
    /// The lower and upper bound of the condition's degree, given the bounds `of` each variable's sets.
    /// This is the plain definition of what a condition means; the kernel is tested against it.
    pub fn bounds(
        &self,
        and: TNorm,
        or: SNorm,
        of: &impl Fn(usize, usize) -> [f64; 2],
    ) -> [f64; 2] {
        let join = |parts: &[Self], norm: &dyn Fn(f64, f64) -> f64| {
            let parts = parts.iter().map(|part| part.bounds(and, or, of));
            parts.reduce(|a, b| [norm(a[0], b[0]), norm(a[1], b[1])]).unwrap_or_default()
        };
        let apply_hedges = |hedges: &[Hedge], bounds: [f64; 2]| {
            let [a, b] = bounds.map(|degree| Hedge::apply_all(hedges, degree));
            [a.min(b), a.max(b)]
        };
        match self {
            Self::Is(proposition) => apply_hedges(
                &proposition.hedges,
                proposition.set.map_or([1.0; 2], |set| of(proposition.variable, set)),
            ),
            Self::Not(inner) => apply_hedges(&[Hedge::Not], inner.bounds(and, or, of)),
            Self::And(parts) => join(parts, &|a, b| and.apply(a, b)),
            Self::Or(parts) => join(parts, &|a, b| or.apply(a, b)),
        }
    }

    pub fn propositions(&self) -> Vec<&Proposition> {
        match self {
            Self::Is(proposition) => vec![proposition],
            Self::Not(inner) => inner.propositions(),
            Self::And(parts) | Self::Or(parts) => {
                parts.iter().flat_map(Self::propositions).collect()
            }
        }
    }

    /// Its text, in brackets if `bracketed` says that its surroundings need them.
    fn text(&self, model: &Model, bracketed: fn(&Self) -> bool) -> String {
        let join = |parts: &[Self], word: &str, bracketed: fn(&Self) -> bool| {
            parts.iter().map(|part| part.text(model, bracketed)).collect::<Vec<_>>().join(word)
        };
        let text = match self {
            Self::Is(proposition) => proposition.text(model),
            Self::Not(inner) => format!("not {}", inner.text(model, Self::is_list)),
            Self::And(parts) => join(parts, " and ", Self::is_list),
            Self::Or(parts) => join(parts, " or ", |part| matches!(part, Self::Or(_))),
        };
        if bracketed(self) { format!("({text})") } else { text }
    }

    fn is_list(&self) -> bool {
        matches!(self, Self::And(_) | Self::Or(_))
    }
}

impl Proposition {
    pub fn text(&self, model: &Model) -> String {
        let variable = model.variable(self.variable);
        let hedges: String = self.hedges.iter().map(|hedge| format!("{hedge} ")).collect();
        format!(
            "{} is {hedges}{}",
            variable.name,
            self.set.map_or("any", |set| &variable.sets[set].name)
        )
    }
}

impl Rule {
    pub fn parse(text: &str, block: usize, model: &Model) -> Result<Self, SyntaxError> {
        let mut parser = Parser { text, rest: text, model };
        parser.expect("if")?;
        let condition = parser.disjunction(0)?;
        parser.expect("then")?;
        let mut conclusions = vec![parser.conclusion()?];
        while parser.eat("and") || parser.eat(",") {
            conclusions.push(parser.conclusion()?);
        }
        let weight = if parser.eat("with") { parser.weight()? } else { 1.0 };
        match parser.peek() {
            "" => Ok(Self { block, condition, conclusions, weight }),
            word => Err(parser.error(word, format!("the rule should end before `{word:.40}`"))),
        }
    }

    pub fn text(&self, model: &Model) -> String {
        let conclusions: Vec<String> =
            self.conclusions.iter().map(|proposition| proposition.text(model)).collect();
        let weight =
            if self.weight == 1.0 { String::new() } else { format!(" with {}", self.weight) };
        format!(
            "if {} then {}{weight}",
            self.condition.text(model, |_| false),
            conclusions.join(" and ")
        )
    }

    /// Whether an activation method compares the two rules, so that they must be run together.
    pub fn fires_with(&self, other: &Self, model: &Model) -> bool {
        self.block == other.block && model.blocks[self.block].activation.compares_rules()
    }

    pub fn concludes(&self, variable: usize) -> bool {
        self.conclusions.iter().any(|proposition| proposition.variable == variable)
    }

    /// The conclusions that the rule draws at this firing strength.
    pub fn firings(&self, strength: f64) -> impl Iterator<Item = Conclusion> + '_ {
        self.conclusions.iter().scan(strength, |strength, proposition| {
            *strength = Hedge::apply_all(&proposition.hedges, *strength);
            Some(Conclusion {
                variable: proposition.variable,
                set: proposition.set?,
                level: *strength,
            })
        })
    }
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    model: &'a Model,
}

impl<'a> Parser<'a> {
    /// Takes a name or one other character. At the end it is empty.
    fn next(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let name = rest.find(|c| !is_name_char(c)).unwrap_or(rest.len());
        let (word, rest) = rest.split_at(name.max(rest.chars().next().map_or(0, char::len_utf8)));
        self.rest = rest;
        word
    }

    fn peek(&self) -> &'a str {
        self.clone().next()
    }

    fn eat(&mut self, keyword: &str) -> bool {
        self.peek().eq_ignore_ascii_case(keyword) && !self.next().is_empty()
    }

    fn error(&self, word: &str, cause: impl Into<String>) -> SyntaxError {
        (offset_in(self.text, word), cause.into())
    }

    fn expect(&mut self, keyword: &str) -> Result<(), SyntaxError> {
        match self.next() {
            word if word.eq_ignore_ascii_case(keyword) => Ok(()),
            word @ "" => {
                Err(self.error(word, format!("the rule ends where `{keyword}` is expected")))
            }
            word => Err(self.error(word, format!("expected `{keyword}`, not `{word:.40}`"))),
        }
    }

    fn disjunction(&mut self, depth: usize) -> Result<Condition, SyntaxError> {
        self.list("or", Condition::Or, |parser| {
            parser.list("and", Condition::And, |parser| parser.part(depth))
        })
    }

    fn list(
        &mut self,
        keyword: &str,
        join: fn(Vec<Condition>) -> Condition,
        part: impl Fn(&mut Self) -> Result<Condition, SyntaxError>,
    ) -> Result<Condition, SyntaxError> {
        let mut parts = vec![part(self)?];
        while self.eat(keyword) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn part(&mut self, depth: usize) -> Result<Condition, SyntaxError> {
        if depth > MAX_NESTING {
            return Err(
                self.error(self.peek(), format!("brackets nest more than {MAX_NESTING} deep"))
            );
        }
        if self.eat("(") {
            let inner = self.disjunction(depth + 1)?;
            return self.expect(")").map(|()| inner);
        }
        let mut ahead = *self;
        if !ahead.eat("not") || ahead.peek().eq_ignore_ascii_case("is") {
            return self.proposition().map(Condition::Is);
        }
        *self = ahead;
        Ok(match self.part(depth + 1)? {
            Condition::Is(mut proposition) if proposition.hedges.len() < MAX_NESTING => {
                proposition.hedges.insert(0, Hedge::Not);
                Condition::Is(proposition)
            }
            other => Condition::Not(other.into()),
        })
    }

    /// Explains `a is high or low`, in which a set stands where a variable is expected.
    fn missing_variable_message(&self, word: &str) -> Option<String> {
        if self.peek().eq_ignore_ascii_case("is") {
            return None;
        }
        let is_set = self
            .model
            .variables()
            .any(|variable| names::position(word, variable.set_names()).is_some());
        is_set.then(|| format!("`{word:.60}` is a set, not a variable; repeat the variable, as in `a is b or a is c`"))
    }

    fn proposition(&mut self) -> Result<Proposition, SyntaxError> {
        let word = self.next();
        if word.is_empty() {
            return Err(self.error(word, "the rule ends where a variable is expected"));
        }
        let variable = names::find(word, "a variable", self.model.names()).map_err(|cause| {
            self.error(word, self.missing_variable_message(word).unwrap_or(cause))
        })?;
        self.expect("is")?;
        let owner = self.model.variable(variable);
        let mut hedges = Vec::new();
        loop {
            let word = self.next();
            let set = names::position(word, owner.set_names());
            let last = ["", ")", ",", "and", "or", "then", "with"]
                .iter()
                .any(|end| end.eq_ignore_ascii_case(self.peek()));
            match Hedge::parse(word) {
                Some(_) if hedges.len() > MAX_NESTING => {
                    return Err(self.error(word, "there are too many hedges"));
                }
                Some(hedge) if set.is_none() || !last => hedges.push(hedge),
                _ if set.is_some() || word.eq_ignore_ascii_case("any") => {
                    return Ok(Proposition { variable, hedges, set });
                }
                _ => {
                    let cause =
                        names::find(word, &format!("a set of `{}`", owner.name), owner.set_names());
                    return Err(self.error(word, cause.err().unwrap_or_default()));
                }
            }
        }
    }

    fn conclusion(&mut self) -> Result<Proposition, SyntaxError> {
        let bracketed = self.eat("(");
        let word = self.peek();
        let proposition = self.proposition()?;
        if proposition.variable < self.model.inputs.len() {
            return Err(
                self.error(word, format!("`{word}` is an input, so no rule can conclude it"))
            );
        } else if proposition.set.is_none() {
            return Err(self.error(word, "a conclusion needs a set, not `any`"));
        } else if bracketed {
            self.expect(")")?;
        }
        Ok(proposition)
    }

    fn weight(&mut self) -> Result<f32, SyntaxError> {
        let word = self.next();
        if self.rest.starts_with(',') && self.rest[1..].starts_with(|c: char| c.is_ascii_digit()) {
            return Err(self.error(word, DECIMAL_COMMA));
        }
        let weight = word.parse().ok().filter(|weight| (0.0..=1000.0).contains(weight));
        weight.map(f32::abs).ok_or_else(|| {
            self.error(word, format!("a weight is from 0 to 1000, not `{word:.40}`"))
        })
    }
}
