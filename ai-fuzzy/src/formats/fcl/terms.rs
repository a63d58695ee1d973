//! What a `TERM` means, by the source of jFuzzyLogic, or of fuzzylite for its own shapes.

use super::keywords::SHAPES;
use super::syntax::{Body, Term};
use crate::error::{Mistake, offset_in};
use crate::formats::{Draft, shape_from_words};
use crate::formula::{Dialect, Formula};
use crate::{Set, Shape, names};

/// A set, and the range that it gives to a variable that states none.
pub(super) struct RangedSet {
    pub set: Set,
    pub range: Option<[f64; 2]>,
}

impl Term<'_> {
    /// Whether it has a shape that only fuzzylite knows.
    pub fn is_fuzzylite(&self) -> bool {
        let Body::Shape(kind, words) = &self.body else { return false };
        names::look_up(kind, "", SHAPES).is_err()
            && Shape::from_numbers(kind, &vec![0.0; words.len()]).is_ok()
    }

    /// Whether it has a shape that only jFuzzyLogic knows.
    pub fn is_jfuzzylogic(&self) -> bool {
        matches!(&self.body, Body::Shape(kind, _) if names::look_up(kind, "", SHAPES).is_ok_and(|shape| shape.0 != "Cosine"))
    }

    pub fn to_set(
        &self,
        draft: &mut Draft<'_>,
        is_output: bool,
        dialect: Dialect,
    ) -> Result<RangedSet, Mistake> {
        let (shape, height) = match &self.body {
            &Body::Singleton(word) if is_output && word.parse::<f32>().is_err() => {
                (function(draft, word, dialect)?, 1.0)
            }
            &Body::Singleton(word) if is_output => (Shape::Constant(draft.number(word)?), 1.0),
            &Body::Singleton(word) => shape_from_words(draft, "Triangle", &[word; 3])?,
            Body::Function(text) => {
                if !is_output && dialect == Dialect::JFuzzyLogic {
                    draft.note(text, "an input's FUNCTION is read as its degree, as in fuzzylite; jFuzzyLogic reads a singleton at that value");
                }
                (function(draft, text, dialect)?, 1.0)
            }
            Body::Points(words) => {
                let (mut shape, _) = shape_from_words(draft, "Discrete", words)?;
                if let Shape::Discrete(points) = &mut shape
                    && !is_output
                    && dialect == Dialect::JFuzzyLogic
                {
                    take_first_at_edges(points);
                }
                (shape, 1.0)
            }
            Body::Shape(kind, words) => match names::look_up(kind, "", SHAPES) {
                Ok(("Cosine", _)) if dialect == Dialect::Fuzzylite => {
                    draft.note(kind, "fuzzylite wrote this file, so `Cosine` is read as centre and width; jFuzzyLogic reads half-width and centre");
                    shape_from_words(draft, kind, words)?
                }
                Ok((_, order)) if words.len() != order.len() => {
                    let cause =
                        format!("{kind} takes {} numbers, not {}", order.len(), words.len());
                    return Err(draft.mistake(kind, cause));
                }
                Ok((standard, order)) => {
                    let words: Vec<&str> = order.iter().map(|&at| words[at]).collect();
                    return self.jfuzzylogic_shape(draft, standard, &words);
                }
                Err(_) if self.is_fuzzylite() || dialect == Dialect::Fuzzylite => {
                    shape_from_words(draft, kind, words)?
                }
                Err(_) => {
                    return Err(draft.keyword(kind, "a shape", SHAPES).err().unwrap_or_default());
                }
            },
        };
        Ok(RangedSet {
            range: shape.natural_range(),
            set: Set { name: self.name.into(), shape, height },
        })
    }

    /// `words` are in the order of the FLL shape `kind`.
    fn jfuzzylogic_shape(
        &self,
        draft: &Draft<'_>,
        kind: &str,
        words: &[&str],
    ) -> Result<RangedSet, Mistake> {
        let (mut shape, _) = shape_from_words(draft, kind, words)?;
        if let Shape::Cosine(_, half_width) = &mut shape {
            *half_width *= 2.0;
        }
        let range = shape.natural_range();
        // A variable called `x` must not be taken for the function's argument. Names match in any case.
        let operands: Vec<&str> =
            words.iter().map(|&word| if word == "x" { "X" } else { word }).collect();
        let formula = match (&shape, kind, &operands[..]) {
            (Shape::Parametric(..), "Cosine", [centre, half_width]) => {
                Some(format!("(1 + cos(pi * min(1, abs((x - {centre}) / {half_width})))) / 2"))
            }
            // FLL's shape is the absolute difference, and this one is 0 where the difference is negative.
            (&Shape::SigmoidDifference(a, left, right, b), ..)
                if left == right && left * (b - a) >= 0.0 =>
            {
                None
            }
            (_, "SigmoidDifference", [a, left, right, b]) => Some(format!(
                "1 / (1 + exp({left} * ({a} - x))) - 1 / (1 + exp({right} * ({b} - x)))"
            )),
            _ => None,
        };
        Ok(RangedSet { set: Set::new(self.name, formula.map_or(shape, Shape::Function)), range })
    }
}

/// A function in this crate's own syntax.
fn function(draft: &Draft<'_>, text: &str, dialect: Dialect) -> Result<Shape, Mistake> {
    let has_argument =
        dialect == Dialect::Fuzzylite || !draft.model.names().any(|name| name == "x");
    match Formula::parse(text, &draft.model, has_argument, dialect) {
        Ok(_) if dialect == Dialect::Fuzzylite => Ok(Shape::Function(text.into())),
        Ok(formula) => Ok(Shape::Function(formula.text(&draft.model, "-"))),
        Err((offset, cause)) => Err((offset_in(draft.text, text) + offset, cause)),
    }
}

/// Where points share a value, jFuzzyLogic gives that value the first point's degree, and a
/// [`Shape::Discrete`] the highest. Moving the higher points up by one float makes the two agree.
fn take_first_at_edges(points: &mut [[f32; 2]]) {
    for edge in points.chunk_by_mut(|a, b| a[0] == b[0]) {
        let first = edge[0][1];
        for point in edge.iter_mut().skip_while(|point| point[1] <= first) {
            point[0] = point[0].next_up();
        }
    }
}
