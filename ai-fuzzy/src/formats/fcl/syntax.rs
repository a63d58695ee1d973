//! The grammar of the Fuzzy Control Language: function blocks as they are written, with no meaning
//! given to them yet.

use super::keywords::{ANDS, METHODS, ORS};
use super::words::Reader;
use crate::error::Mistake;
use crate::{Defuzzifier, SNorm, TNorm};

const MAX_FUNCTION_BLOCKS: usize = 64;
/// The most declarations, and the most sections of each kind, in one function block.
const MAX_PARTS: usize = 1024;

/// A setting, and the word that gave it.
pub(super) type Setting<'a, T> = Option<(T, &'a str)>;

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

/// `FUZZIFY`, or for an output `DEFUZZIFY`.
#[derive(Default)]
pub(super) struct VariableBlock<'a> {
    pub name: &'a str,
    pub is_output: bool,
    pub terms: Vec<Term<'a>>,
    pub range: Setting<'a, [f32; 2]>,
    pub method: Setting<'a, Defuzzifier>,
    pub accumulation: Setting<'a, SNorm>,
    /// The value, and whether `NC` is given.
    pub default: Setting<'a, (Option<f32>, bool)>,
}

pub(super) struct Term<'a> {
    pub name: &'a str,
    pub body: Body<'a>,
}

/// Each word is a number or a variable.
pub(super) enum Body<'a> {
    Singleton(&'a str),
    Points(Vec<&'a str>),
    Shape(&'a str, Vec<&'a str>),
    Function(&'a str),
}

#[derive(Default)]
pub(super) struct RuleBlock<'a> {
    pub keyword: &'a str,
    pub name: &'a str,
    pub and: Setting<'a, TNorm>,
    pub or: Setting<'a, SNorm>,
    pub activation: Setting<'a, TNorm>,
    pub accumulation: Setting<'a, SNorm>,
    pub rules: Vec<&'a str>,
    /// Whether any rule ends in a semicolon.
    pub has_semicolons: bool,
}

pub(super) fn parse(text: &str) -> Result<Vec<FunctionBlock<'_>>, Mistake> {
    let mut reader = Reader::new(text);
    let mut blocks = vec![reader.function_block()?];
    while !reader.peek().is_empty() {
        if blocks.len() == MAX_FUNCTION_BLOCKS {
            let cause = format!("a file holds at most {MAX_FUNCTION_BLOCKS} function blocks");
            return Err(reader.draft.mistake(reader.peek(), cause));
        }
        blocks.push(reader.function_block()?);
    }
    Ok(blocks)
}

impl<'a> Reader<'a> {
    fn function_block(&mut self) -> Result<FunctionBlock<'a>, Mistake> {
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
        block.name = self.title(&keys);
        loop {
            let keyword = self.peek();
            match self.one_of(&keys)? {
                "VAR_INPUT" | "VAR" => self.declarations(false, &mut block.declarations)?,
                "VAR_OUTPUT" => self.declarations(true, &mut block.declarations)?,
                "FUZZIFY" => block.variables.push(self.variable(false)?),
                "DEFUZZIFY" => block.variables.push(self.variable(true)?),
                "RULEBLOCK" => block.rule_blocks.push(RuleBlock { keyword, ..self.rule_block()? }),
                "OPTION" => {
                    self.until(&["END_OPTION"]);
                    self.expect("END_OPTION")?;
                }
                _ => return Ok(block),
            }
            if block.declarations.len().max(block.variables.len()).max(block.rule_blocks.len())
                > MAX_PARTS
            {
                let cause =
                    format!("a function block holds at most {MAX_PARTS} variables or rule blocks");
                return Err(self.draft.mistake(keyword, cause));
            }
        }
    }

    fn declarations(
        &mut self,
        is_output: bool,
        declarations: &mut Vec<Declaration<'a>>,
    ) -> Result<(), Mistake> {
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
            declarations.extend(names.into_iter().map(|name| Declaration {
                name,
                is_output,
                initial,
                range,
            }));
        }
        Ok(())
    }

    fn range(&mut self) -> Result<[f32; 2], Mistake> {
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

    /// Stores a setting, unless it was given before with another value.
    fn once<T: PartialEq>(
        &mut self,
        setting: &mut Setting<'a, T>,
        key: &'a str,
        read: impl FnOnce(&mut Self) -> Result<T, Mistake>,
    ) -> Result<(), Mistake> {
        let mut ahead = self.clone();
        ahead.next();
        let value = read(self)?;
        if setting.as_ref().is_some_and(|(old, _)| *old != value) {
            return Err(self
                .draft
                .mistake(key, format!("`{key}` is given twice, with different values")));
        }
        *setting = Some((value, ahead.peek()));
        Ok(())
    }

    fn variable(&mut self, is_output: bool) -> Result<VariableBlock<'a>, Mistake> {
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
                "RANGE" => self.once(&mut block.range, key, Self::range)?,
                "METHOD" => {
                    self.once(&mut block.method, key, |r| r.setting("a known method", METHODS))?
                }
                "ACCU" => self.once(&mut block.accumulation, key, |r| {
                    r.setting("a known accumulation", ORS)
                })?,
                "DEFAULT" => self.once(&mut block.default, key, Self::default)?,
                _ => return Ok(block),
            }
            self.expect(";")?;
        }
    }

    /// `:= value`, `:= NC` for no change, or both with a bar between.
    fn default(&mut self) -> Result<(Option<f32>, bool), Mistake> {
        self.one_of(&[":=", ":"])?;
        if self.eat("NC") {
            return Ok((None, true));
        }
        let value = Some(self.number()?).filter(|value| !value.is_nan());
        let hold = self.eat("|");
        if hold {
            self.expect("NC")?;
        }
        Ok((value, hold))
    }

    fn term(&mut self) -> Result<Term<'a>, Mistake> {
        let name = self.next();
        self.expect(":=")?;
        if self.eat("FUNCTION") {
            return Ok(Term { name, body: Body::Function(self.until(&[";"])) });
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

    fn points(&mut self) -> Result<Vec<&'a str>, Mistake> {
        let mut words = Vec::new();
        while self.eat("(") {
            words.push(self.next());
            self.expect(",")?;
            words.push(self.next());
            if self.peek() == "," {
                let cause = "a point is `(x, degree)`, so this looks like a decimal comma; write decimals with a point";
                return Err(self.draft.mistake(self.peek(), cause));
            }
            self.expect(")")?;
            self.eat(",");
        }
        Ok(words)
    }

    fn rule_block(&mut self) -> Result<RuleBlock<'a>, Mistake> {
        let keys = ["RULE", "AND", "OR", "ACT", "ACCU", "END_RULEBLOCK"];
        let mut block = RuleBlock { name: self.title(&keys), ..RuleBlock::default() };
        loop {
            let key = self.peek();
            match self.one_of(&keys)? {
                "RULE" => {
                    self.label()?;
                    block.rules.push(self.until(&[";", "RULE", "END_RULEBLOCK"]));
                    block.has_semicolons |= self.peek() == ";";
                }
                "AND" => self.once(&mut block.and, key, |r| r.setting("a known AND", ANDS))?,
                "OR" => self.once(&mut block.or, key, |r| r.setting("a known OR", ORS))?,
                "ACT" => self
                    .once(&mut block.activation, key, |r| r.setting("a known activation", ANDS))?,
                "ACCU" => self.once(&mut block.accumulation, key, |r| {
                    r.setting("a known accumulation", ORS)
                })?,
                _ => return Ok(block),
            }
            self.eat(";");
        }
    }

    /// A rule's number or name, and its colon.
    fn label(&mut self) -> Result<(), Mistake> {
        let label = self.next();
        let is_name = label.starts_with(char::is_alphabetic)
            && label.chars().all(|c| c.is_alphanumeric() || c == '_');
        if (is_name || label.parse::<f32>().is_ok()) && self.eat(":") {
            return Ok(());
        }
        Err(self
            .draft
            .mistake(label, "a rule begins with one label and a colon, as in `RULE 1 : IF`"))
    }
}
