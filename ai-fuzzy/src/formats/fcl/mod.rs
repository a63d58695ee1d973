//! Reading the Fuzzy Control Language: blocks of statements, in free layout.

mod keywords;
mod words;

use self::keywords::{ANDS, METHODS, ORS, SHAPES};
pub(super) use self::words::blank_comments;
use super::Draft;
use crate::compile::Place;
use crate::error::{Mistake, offset_in};
use crate::{
    Defuzzifier as D, Output, RuleBlock, SNorm as S, Set, Shape, TNorm as T, Variable, names,
};

struct Reader<'a, 'd> {
    draft: &'d mut Draft<'a>,
    rest: &'a str,
}

pub(super) fn read(draft: &mut Draft<'_>) -> Result<(), Mistake> {
    let mut reader = Reader { rest: draft.text, draft };
    reader.expect("FUNCTION_BLOCK")?;
    let blocks = [
        "VAR_INPUT",
        "VAR_OUTPUT",
        "FUZZIFY",
        "DEFUZZIFY",
        "RULEBLOCK",
        "OPTION",
        "END_FUNCTION_BLOCK",
    ];
    if names::position(reader.peek(), blocks.into_iter()).is_none() {
        reader.draft.model.name = reader.next().into();
    }
    loop {
        match reader.one_of(&blocks)? {
            "VAR_INPUT" => reader.declarations(false)?,
            "VAR_OUTPUT" => reader.declarations(true)?,
            "FUZZIFY" => reader.variable(false)?,
            "DEFUZZIFY" => reader.variable(true)?,
            "RULEBLOCK" => reader.rule_block()?,
            "OPTION" => _ = reader.until(&["END_OPTION"]).len() + reader.next().len(),
            _ => break,
        }
    }
    match reader.next() {
        "" => Ok(()),
        word => {
            Err(reader.draft.mistake(word, "a file holds one function block, and nothing after it"))
        }
    }
}

impl Reader<'_, '_> {
    fn declarations(&mut self, output: bool) -> Result<(), Mistake> {
        while !self.eat("END_VAR") {
            let (name, model) = (self.next(), &mut self.draft.model);
            let index = if output { model.outputs.len() } else { model.inputs.len() };
            if output {
                model.outputs.push(Output::new(Variable::bare(name)))
            } else {
                model.inputs.push(Variable::bare(name))
            }
            self.draft.note(Place::Variable(output, index, None), name, false);
            if self.one_of(&[":", ","])? == ":" {
                self.one_of(&["REAL", "LREAL", "INT", "DINT"])?;
                self.expect(";")?;
            }
        }
        Ok(())
    }

    fn variable(&mut self, output: bool) -> Result<(), Mistake> {
        let (name, model) = (self.next(), &self.draft.model);
        let (first, count, what) = if output {
            (model.inputs.len(), model.outputs.len(), "a declared output")
        } else {
            (0, model.inputs.len(), "a declared input")
        };
        let index = names::find(name, what, model.names().skip(first).take(count))
            .map_err(|cause| self.draft.mistake(name, cause))?;
        let mut own = if output {
            model.outputs[index].clone()
        } else {
            Output::new(model.inputs[index].clone())
        };
        let keys: &[&str] = if output {
            &["TERM", "RANGE", "METHOD", "DEFAULT", "ACCU", "END_DEFUZZIFY"]
        } else {
            &["TERM", "RANGE", "END_FUZZIFY"]
        };
        let at = self.peek();
        loop {
            match self.one_of(keys)? {
                "TERM" => {
                    self.draft.note(
                        Place::Variable(output, index, Some(own.variable.sets.len())),
                        self.peek(),
                        false,
                    );
                    own.variable.sets.push(self.term(output)?);
                }
                "RANGE" => {
                    self.eat(":=");
                    own.variable.range = self
                        .numbers()?
                        .try_into()
                        .map_err(|_| self.draft.mistake(at, "a range is `(low .. high)`"))?;
                }
                "METHOD" => own.defuzzifier = self.setting("a known method", METHODS)?,
                "ACCU" => own.aggregation = Some(self.setting("a known accumulation", ORS)?),
                "DEFAULT" => self.default(&mut own)?,
                _ => break,
            }
            self.expect(";")?;
        }
        let sets = &own.variable.sets;
        if own.defuzzifier == D::AverageOfMaxima
            && sets.iter().any(|set| {
                set.shape.point().is_none()
                    && (set.shape.is_sugeno() || set.shape.inverse(0.5).is_some())
            })
        {
            // fuzzylite writes COGS for Takagi-Sugeno and Tsukamoto outputs too.
            own.defuzzifier = D::WeightedAverage;
        }
        if !sets.is_empty() {
            own.variable.range = own.variable.extent();
        }
        if output {
            self.draft.model.outputs[index] = own
        } else {
            self.draft.model.inputs[index] = own.variable
        }
        Ok(())
    }

    /// `:= value`, `:= NC` for no change, or both with a bar between.
    fn default(&mut self, output: &mut Output) -> Result<(), Mistake> {
        self.one_of(&[":=", ":"])?;
        if !self.peek().eq_ignore_ascii_case("NC") {
            let word = self.next();
            output.default = Some(self.draft.number(word)?).filter(|value| !value.is_nan());
            self.eat("|");
        }
        output.hold = self.eat("NC");
        Ok(())
    }

    fn term(&mut self, output: bool) -> Result<Set, Mistake> {
        let name = self.next();
        self.expect(":=")?;
        let word = self.peek();
        if self.eat("FUNCTION") {
            return Ok(Set::new(name, Shape::Function(self.until(&[";"]).into())));
        }
        let named = word != "(" && word.parse::<f32>().is_err() && !self.next().is_empty();
        let (mut numbers, mut kind) = (self.numbers()?, if named { word } else { "Discrete" });
        if let Ok((standard, order)) = names::look_up(word, "", SHAPES) {
            if numbers.len() != order.len() {
                return Err(self.draft.mistake(
                    word,
                    format!("{word} takes {} numbers, not {}", order.len(), numbers.len()),
                ));
            }
            (kind, numbers) = (standard, order.iter().map(|&at| numbers[at]).collect());
        }
        match numbers[..] {
            [value] if !named => Ok(Set::new(
                name,
                if output { Shape::Constant(value) } else { Shape::singleton(value) },
            )),
            _ if !named && numbers.len() % 2 == 1 => {
                Err(self.draft.mistake(word, "each point is `(x, degree)`"))
            }
            _ => Shape::from_numbers(kind, &numbers)
                .map(|(shape, height)| Set { name: name.into(), shape, height })
                .map_err(|cause| self.draft.mistake(word, cause)),
        }
    }

    fn rule_block(&mut self) -> Result<(), Mistake> {
        let keys = ["RULE", "AND", "OR", "ACT", "ACCU", "END_RULEBLOCK"];
        let (mut block, mut and, mut or, mut accumulation) =
            (RuleBlock::default(), None, None, None);
        block.name = self.until(&keys).into();
        loop {
            let at = self.peek();
            match self.one_of(&keys)? {
                "RULE" => {
                    self.until(&[":", "IF"]);
                    self.eat(":");
                    let text = self.until(&[";", "RULE", "END_RULEBLOCK"]);
                    self.draft.note(
                        Place::Rule(self.draft.model.blocks.len(), block.rules.len()),
                        text,
                        true,
                    );
                    block.rules.push(text.into());
                }
                "AND" => and = Some(self.setting("a known AND", ANDS)?),
                "OR" => or = Some(self.setting("a known OR", ORS)?),
                "ACT" => block.implication = self.setting("a known activation", ANDS)?,
                "ACCU" => {
                    accumulation = Some((
                        self.setting("a known accumulation", ORS)?,
                        offset_in(self.draft.text, at),
                    ))
                }
                _ => break,
            }
            self.eat(";");
        }
        // Either operator implies the other, by De Morgan's law.
        let partner = T::ALL.iter().map(|entry| entry.1).find(|and| Some(and.dual()) == or);
        block.and = and.or(partner).unwrap_or_default();
        block.or = or.unwrap_or(block.and.dual());
        if let Some((norm, at)) = accumulation {
            self.accumulate(&block, norm).map_err(|cause| (at, cause))?;
        }
        self.draft.model.blocks.push(block);
        Ok(())
    }

    /// Gives a block's accumulation to the outputs that it concludes.
    fn accumulate(&mut self, block: &RuleBlock, norm: S) -> Result<(), String> {
        let model = &mut self.draft.model;
        for rule in &block.rules {
            let words = rule.split(|c| !names::is_name_char(c)).filter(|word| !word.is_empty());
            let words: Vec<&str> =
                words.skip_while(|word| !word.eq_ignore_ascii_case("THEN")).collect();
            for pair in words.windows(2).filter(|pair| pair[1].eq_ignore_ascii_case("IS")) {
                let found = names::position(pair[0], model.names().skip(model.inputs.len()));
                if let Some(output) = found.map(|index| &mut model.outputs[index])
                    && output.aggregation.replace(norm).is_some_and(|other| other != norm)
                {
                    return Err(format!(
                        "`{}` is given two different accumulations",
                        output.variable.name
                    ));
                }
            }
        }
        Ok(())
    }
}
