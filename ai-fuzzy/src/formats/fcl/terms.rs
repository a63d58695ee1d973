//! Converts an FCL `TERM` to a fuzzy set. Named shapes follow jFuzzyLogic's definitions, or
//! fuzzylite's for the shapes that only it has.

use super::keywords::SHAPES;
use super::syntax::{Body, Term};
use crate::error::{SyntaxError, offset_in};
use crate::formats::{Draft, ShapeMapping, shape_from_words};
use crate::formula::{Dialect, Formula};
use crate::{Set, Shape, names};

/// A set and its extent, from which a variable without a `RANGE` gets its range.
pub(super) struct RangedSet {
    pub set: Set,
    pub range: Option<[f64; 2]>,
}

impl Term<'_> {
    /// Whether the term uses a shape that only fuzzylite has.
    pub fn is_fuzzylite(&self) -> bool {
        let Body::Shape(kind, words) = &self.body else { return false };
        names::look_up(kind, "", SHAPES).is_err()
            && Shape::from_numbers(kind, &vec![0.0; words.len()]).is_ok()
    }

    /// Whether the term uses a shape that only jFuzzyLogic has. Both tools have a cosine.
    pub fn is_jfuzzylogic(&self) -> bool {
        matches!(&self.body, Body::Shape(kind, _) if names::look_up(kind, "", SHAPES).is_ok_and(|shape| shape.kind != "Cosine"))
    }

    pub fn to_set(
        &self,
        draft: &mut Draft<'_>,
        is_output: bool,
        dialect: Dialect,
    ) -> Result<RangedSet, SyntaxError> {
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
                Ok(ShapeMapping { kind: "Cosine", .. }) if dialect == Dialect::Fuzzylite => {
                    draft.note(kind, "fuzzylite wrote this file, so `Cosine` is read as centre and width; jFuzzyLogic reads half-width and centre");
                    shape_from_words(draft, kind, words)?
                }
                Ok(ShapeMapping { order, .. }) if words.len() != order.len() => {
                    let cause =
                        format!("{kind} takes {} numbers, not {}", order.len(), words.len());
                    return Err(draft.error(kind, cause));
                }
                Ok(ShapeMapping { kind: fll_kind, order }) => {
                    let words: Vec<&str> = order.iter().map(|&at| words[at]).collect();
                    return self.jfuzzylogic_shape(draft, fll_kind, &words);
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

    /// Builds one of jFuzzyLogic's shapes. `words` are already in the order of the FLL shape
    /// `kind`. Where the FLL shape would differ, the result is a function instead.
    fn jfuzzylogic_shape(
        &self,
        draft: &Draft<'_>,
        kind: &str,
        words: &[&str],
    ) -> Result<RangedSet, SyntaxError> {
        let (mut shape, _) = shape_from_words(draft, kind, words)?;
        if let Shape::Cosine(_, half_width) = &mut shape {
            *half_width *= 2.0;
        }
        let range = shape.natural_range();
        // In a function, `x` is the argument. Variable names match in any case, so `X` refers to a
        // variable called `x`.
        let operands: Vec<&str> =
            words.iter().map(|&word| if word == "x" { "X" } else { word }).collect();
        let formula = match (&shape, kind, &operands[..]) {
            (Shape::Parametric(..), "Cosine", [centre, half_width]) => {
                Some(format!("(1 + cos(pi * min(1, abs((x - {centre}) / {half_width})))) / 2"))
            }
            // FLL takes the absolute difference, while jFuzzyLogic clamps a negative one to 0. They
            // agree if the difference is never negative.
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

/// Parses a `FUNCTION` in the file's dialect, and converts it to this crate's syntax.
fn function(draft: &Draft<'_>, text: &str, dialect: Dialect) -> Result<Shape, SyntaxError> {
    let has_argument =
        dialect == Dialect::Fuzzylite || !draft.model.names().any(|name| name == "x");
    match Formula::parse(text, &draft.model, has_argument, dialect) {
        Ok(_) if dialect == Dialect::Fuzzylite => Ok(Shape::Function(text.into())),
        Ok(formula) => Ok(Shape::Function(formula.text(&draft.model, "-"))),
        Err((offset, cause)) => Err((offset_in(draft.text, text) + offset, cause)),
    }
}

/// At a vertical edge, jFuzzyLogic uses the first point's degree, and [`Shape::Discrete`] uses the
/// highest. Moving the higher points right by one float makes the two agree.
fn take_first_at_edges(points: &mut [[f32; 2]]) {
    for edge in points.chunk_by_mut(|a, b| a[0] == b[0]) {
        let first = edge[0][1];
        for point in edge.iter_mut().skip_while(|point| point[1] <= first) {
            point[0] = point[0].next_up();
        }
    }
}
