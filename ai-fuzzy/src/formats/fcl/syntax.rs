//! A recursive-descent parser for the Fuzzy Control Language. It builds a syntax tree that borrows
//! from the text, and the parent module gives that tree its meaning.

use super::keywords::{ANDS, METHODS, ORS};
use super::words::Reader;
use crate::error::SyntaxError;
use crate::{Defuzzifier, SNorm, TNorm};

const MAX_FUNCTION_BLOCKS: usize = 64;
/// The maximum number of declarations, of variable blocks and of rule blocks in one function block.
const MAX_PARTS: usize = 1024;

/// The value of a setting such as `METHOD : COG`.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a, T> {
    pub value: T,
    /// The value's first token, which locates messages and tells synonyms apart.
    pub word: &'a str,
}

/// What an output is when no rule fires: its `DEFAULT`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fallback {
    pub value: Option<f32>,
    /// Whether `NC` (no change) is given, so that the previous value is kept.
    pub hold: bool,
}

#[derive(Default)]
pub(super) struct FunctionBlock<'a> {
    pub keyword: &'a str,
    pub name: &'a str,
    pub declarations: Vec<Declaration<'a>>,
    pub variables: Vec<VariableBlock<'a>>,
    pub rule_blocks: Vec<RuleBlock<'a>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub is_output: bool,
    pub initial: Option<f32>,
    pub range: Option<[f32; 2]>,
}

/// A `FUZZIFY` block, or an output's `DEFUZZIFY` block.
#[derive(Default)]
pub(super) struct VariableBlock<'a> {
    pub name: &'a str,
    pub is_output: bool,
    pub terms: Vec<Term<'a>>,
    pub range: Option<Setting<'a, [f32; 2]>>,
    pub method: Option<Setting<'a, Defuzzifier>>,
    pub accumulation: Option<Setting<'a, SNorm>>,
    pub default: Option<Setting<'a, Fallback>>,
}

pub(super) struct Term<'a> {
    pub name: &'a str,
    pub body: Body<'a>,
}

/// The definition of a `TERM`. Each parameter is a number or a variable's name.
pub(super) enum Body<'a> {
    Singleton(&'a str),
    /// The coordinates, alternating between x and degree.
    Points(Vec<&'a str>),
    Shape(&'a str, Vec<&'a str>),
    Function(&'a str),
}

#[derive(Default)]
pub(super) struct RuleBlock<'a> {
    pub keyword: &'a str,
    pub name: &'a str,
    pub and: Option<Setting<'a, TNorm>>,
    pub or: Option<Setting<'a, SNorm>>,
    /// `ACT`, which is the implication.
    pub activation: Option<Setting<'a, TNorm>>,
    pub accumulation: Option<Setting<'a, SNorm>>,
    pub rules: Vec<&'a str>,
    /// Whether any rule ends in a semicolon.
    pub has_semicolons: bool,
}

pub(super) fn parse(text: &str) -> Result<Vec<FunctionBlock<'_>>, SyntaxError> {
    let mut reader = Reader::new(text);
    let mut blocks = vec![reader.function_block()?];
    while !reader.peek().is_empty() {
        if blocks.len() == MAX_FUNCTION_BLOCKS {
            let cause = format!("a file holds at most {MAX_FUNCTION_BLOCKS} function blocks");
            return Err(reader.draft.error(reader.peek(), cause));
        }
        blocks.push(reader.function_block()?);
    }
    Ok(blocks)
}

impl<'a> Reader<'a> {
    fn function_block(&mut self) -> Result<FunctionBlock<'a>, SyntaxError> {
        let keys = [
            "VAR_INPUT",
            "VAR_OUTPUT",
            "VAR",
            "FUZZIFY",
            "DEFUZZIFY",
            "RULEBLOCK",
            "OPTION",
            "END_FUNCTION_BLOCK",
        ];
        let mut block = FunctionBlock { keyword: self.peek(), ..FunctionBlock::default() };
        self.expect("FUNCTION_BLOCK")?;
        block.name = self.block_name(&keys);
        loop {
            let keyword = self.peek();
            match self.one_of(&keys)? {
                "VAR_INPUT" | "VAR" => self.declarations(false, &mut block.declarations)?,
                "VAR_OUTPUT" => self.declarations(true, &mut block.declarations)?,
                "FUZZIFY" => block.variables.push(self.variable(false)?),
                "DEFUZZIFY" => block.variables.push(self.variable(true)?),
                "RULEBLOCK" => block.rule_blocks.push(RuleBlock { keyword, ..self.rule_block()? }),
                // The standard leaves the contents of this block to each vendor.
                "OPTION" => {
                    self.take_until(&["END_OPTION"]);
                    self.expect("END_OPTION")?;
                }
                _ => return Ok(block),
            }
            if block.declarations.len().max(block.variables.len()).max(block.rule_blocks.len())
                > MAX_PARTS
            {
                let cause =
                    format!("a function block holds at most {MAX_PARTS} variables or rule blocks");
                return Err(self.draft.error(keyword, cause));
            }
        }
    }

    /// Parses the declarations of a `VAR` block, through its `END_VAR`.
    fn declarations(
        &mut self,
        is_output: bool,
        declarations: &mut Vec<Declaration<'a>>,
    ) -> Result<(), SyntaxError> {
        while !self.eat("END_VAR") {
            let mut names = vec![self.next()];
            while self.one_of(&[":", ","])? == "," {
                names.push(self.next());
            }
            self.one_of(&["REAL", "LREAL", "INT", "DINT"])?;
            let initial = if self.eat(":=") { Some(self.number()?) } else { None };
            self.expect(";")?;
            let mut range = None;
            let mut ahead = self.clone();
            if ahead.eat("RANGE") && ahead.peek() == ":=" {
                self.next();
                range = Some(self.range()?);
                self.expect(";")?;
            }
            for name in names {
                declarations.push(Declaration { name, is_output, initial, range });
            }
        }
        Ok(())
    }

    fn range(&mut self) -> Result<[f32; 2], SyntaxError> {
        self.eat(":=");
        let bracketed = self.eat("(");
        let low = self.number()?;
        self.expect("..")?;
        let high = self.number()?;
        if bracketed {
            self.expect(")")?;
        }
        Ok([low, high])
    }

    /// Reads a setting with `read` and stores it. Repeating a setting is an error only if the
    /// values differ.
    fn set_once<T: PartialEq>(
        &mut self,
        setting: &mut Option<Setting<'a, T>>,
        key: &'a str,
        read: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<(), SyntaxError> {
        let mut ahead = self.clone();
        ahead.next();
        let value = read(self)?;
        if setting.as_ref().is_some_and(|old| old.value != value) {
            return Err(self
                .draft
                .error(key, format!("`{key}` is given twice, with different values")));
        }
        *setting = Some(Setting { value, word: ahead.peek() });
        Ok(())
    }

    fn variable(&mut self, is_output: bool) -> Result<VariableBlock<'a>, SyntaxError> {
        let mut block = VariableBlock { name: self.next(), is_output, ..VariableBlock::default() };
        let keys: &[&str] = if is_output {
            &["TERM", "RANGE", "METHOD", "DEFAULT", "ACCU", "END_DEFUZZIFY"]
        } else {
            &["TERM", "RANGE", "END_FUZZIFY"]
        };
        loop {
            let key = self.peek();
            match self.one_of(keys)? {
                "TERM" => block.terms.push(self.term()?),
                "RANGE" => self.set_once(&mut block.range, key, Self::range)?,
                "METHOD" => self.set_once(&mut block.method, key, |reader| {
                    reader.setting("a known method", METHODS)
                })?,
                "ACCU" => self.set_once(&mut block.accumulation, key, |reader| {
                    reader.setting("a known accumulation", ORS)
                })?,
                "DEFAULT" => self.set_once(&mut block.default, key, Self::default)?,
                _ => return Ok(block),
            }
            self.expect(";")?;
        }
    }

    /// Parses `:= value`, `:= NC` or `:= value | NC`.
    fn default(&mut self) -> Result<Fallback, SyntaxError> {
        self.one_of(&[":=", ":"])?;
        if self.eat("NC") {
            return Ok(Fallback { value: None, hold: true });
        }
        let value = Some(self.number()?).filter(|value| !value.is_nan());
        let hold = self.eat("|");
        if hold {
            self.expect("NC")?;
        }
        Ok(Fallback { value, hold })
    }

    fn term(&mut self) -> Result<Term<'a>, SyntaxError> {
        let name = self.next();
        self.expect(":=")?;
        if self.eat("FUNCTION") {
            return Ok(Term { name, body: Body::Function(self.take_until(&[";"])) });
        } else if self.peek() == "(" {
            return Ok(Term { name, body: Body::Points(self.points()?) });
        }
        let first = self.operand()?;
        if self.peek() == ";" || first.parse::<f32>().is_ok() {
            return Ok(Term { name, body: Body::Singleton(first) });
        }
        let mut words = Vec::new();
        let bracketed = self.eat("(");
        while ![";", ")", "TERM"].iter().any(|end| end.eq_ignore_ascii_case(self.peek())) {
            words.push(self.operand()?);
            self.eat(",");
        }
        if bracketed {
            self.expect(")")?;
        }
        Ok(Term { name, body: Body::Shape(first, words) })
    }

    fn points(&mut self) -> Result<Vec<&'a str>, SyntaxError> {
        let mut words = Vec::new();
        while self.eat("(") {
            words.push(self.next());
            self.expect(",")?;
            words.push(self.next());
            if self.peek() == "," {
                let cause = "a point is `(x, degree)`, so this looks like a decimal comma; write decimals with a point";
                return Err(self.draft.error(self.peek(), cause));
            }
            self.expect(")")?;
            self.eat(",");
        }
        Ok(words)
    }

    fn rule_block(&mut self) -> Result<RuleBlock<'a>, SyntaxError> {
        let keys = ["RULE", "AND", "OR", "ACT", "ACCU", "END_RULEBLOCK"];
        let mut block = RuleBlock { name: self.block_name(&keys), ..RuleBlock::default() };
        loop {
            let key = self.peek();
            match self.one_of(&keys)? {
                "RULE" => {
                    self.label()?;
                    block.rules.push(self.take_until(&[";", "RULE", "END_RULEBLOCK"]));
                    block.has_semicolons |= self.peek() == ";";
                }
                "AND" => self
                    .set_once(&mut block.and, key, |reader| reader.setting("a known AND", ANDS))?,
                "OR" => {
                    self.set_once(&mut block.or, key, |reader| reader.setting("a known OR", ORS))?
                }
                "ACT" => self.set_once(&mut block.activation, key, |reader| {
                    reader.setting("a known activation", ANDS)
                })?,
                "ACCU" => self.set_once(&mut block.accumulation, key, |reader| {
                    reader.setting("a known accumulation", ORS)
                })?,
                _ => return Ok(block),
            }
            self.eat(";");
        }
    }

    /// Skips a rule's number or name, and the colon after it.
    fn label(&mut self) -> Result<(), SyntaxError> {
        let label = self.next();
        let is_name = label.starts_with(char::is_alphabetic)
            && label.chars().all(|c| c.is_alphanumeric() || c == '_');
        if (is_name || label.parse::<f32>().is_ok()) && self.eat(":") {
            return Ok(());
        }
        Err(self
            .draft
            .error(label, "a rule begins with one label and a colon, as in `RULE 1 : IF`"))
    }
}
