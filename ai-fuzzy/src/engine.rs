//! A checked and compiled model, and the handles to its variables.

use std::sync::Arc;

use crate::compile::{self, Fault, Parsed, Program};
use crate::{Error, Finding, Model, names};

/// A variable's position, and a hash of its name by which to find it in another engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Handle {
    index: usize,
    name: u64,
}

/// A handle to an input, from [`Engine::input`]. It also works on any other engine that has an input
/// of the same name, so it stays valid across a hot reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputId(Handle);

/// A handle to an output, from [`Engine::output`]. Like an [`InputId`], it stays valid across a hot
/// reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutputId(Handle);

#[derive(Debug)]
struct Compiled {
    model: Model,
    parsed: Parsed,
    program: Program,
    /// The hash of each variable's name.
    hashes: Vec<u64>,
    /// The ambiguous constructs that the file reader found.
    notes: Vec<Finding>,
}

/// A validated and compiled fuzzy inference system (FIS). It is immutable, and cloning it only copies
/// a reference-counted pointer.
///
/// Inference has three steps. *Fuzzification* finds each input's degree of membership in its sets.
/// Each rule then combines those degrees into a firing strength, and the *implication* clips or
/// scales the rule's output set by that strength. Finally the implied sets are *aggregated*, and
/// *defuzzification* turns the result into one number. That is the method of Mamdani and Assilian, "An
/// experiment in linguistic synthesis with a fuzzy logic controller" (1975). In that of Takagi and
/// Sugeno, "Fuzzy identification of systems and its applications to modeling and control" (1985), each
/// rule concludes a value instead of a set, and the output is their weighted average.
///
/// Create an engine with [`Model::build`] or [`Engine::read`], and run it through an
/// [`Evaluator`](crate::Evaluator) or a [`Batch`](crate::Batch). The [crate's page](crate) has an
/// example.
#[doc(alias = "FIS", alias = "fuzzy controller", alias = "Mamdani", alias = "Sugeno")]
#[derive(Clone, Debug)]
pub struct Engine(Arc<Compiled>);

/// FNV-1a. `to_fll` writes a hyphen as an underscore, and a handle must survive that.
fn hash_name(name: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in name.to_lowercase().replace('-', "_").bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    hash
}

impl Engine {
    pub(crate) fn compile(mut model: Model, notes: Vec<Finding>) -> Result<Self, Fault> {
        let (parsed, program) = compile::compile(&model)?;
        let texts: Vec<String> = parsed.rules.iter().map(|rule| rule.text(&model)).collect();
        for (old, new) in model.blocks.iter_mut().flat_map(|block| &mut block.rules).zip(texts) {
            *old = new;
        }
        let hashes = model.names().map(hash_name).collect();
        Ok(Self(Arc::new(Compiled { model, parsed, program, hashes, notes })))
    }

    /// The model that the engine was built from, with its rules in their standard spelling.
    #[inline]
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// Looks up an input by name. Letter case, spaces, hyphens and underscores need not match.
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if there is no such input.
    pub fn input(&self, name: &str) -> Result<InputId, Error> {
        let inputs = self.model().names().take(self.model().inputs.len());
        names::find(name, "an input", inputs)
            .map(|index| InputId(self.handle(index)))
            .map_err(|message| self.unknown(name, "an output, not an input", message))
    }

    /// Looks up an output by name, in the same way as [`input`](Self::input).
    ///
    /// # Errors
    ///
    /// [`Error::Unknown`] if there is no such output.
    pub fn output(&self, name: &str) -> Result<OutputId, Error> {
        let first = self.model().inputs.len();
        names::find(name, "an output", self.model().names().skip(first))
            .map(|index| OutputId(self.handle(first + index)))
            .map_err(|message| self.unknown(name, "an input, not an output", message))
    }

    /// A variable that is merely of the other kind needs no hint about its spelling.
    fn unknown(&self, name: &str, other_kind: &str, message: String) -> Error {
        let exists = names::position(name, self.model().names()).is_some();
        Error::Unknown(if exists { format!("`{name:.60}` is {other_kind}") } else { message })
    }

    /// Every input, in the model's order.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = InputId> + '_ {
        (0..self.model().inputs.len()).map(|index| InputId(self.handle(index)))
    }

    /// Every output, in the model's order.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = OutputId> + '_ {
        (self.model().inputs.len()..self.0.hashes.len()).map(|index| OutputId(self.handle(index)))
    }

    #[inline]
    pub(crate) fn program(&self) -> &Program {
        &self.0.program
    }

    pub(crate) fn parsed(&self) -> &Parsed {
        &self.0.parsed
    }

    pub(crate) fn notes(&self) -> &[Finding] {
        &self.0.notes
    }

    /// An input's index among the variables.
    #[inline]
    pub(crate) fn input_slot(&self, input: InputId) -> Result<usize, Error> {
        self.find(input.0).filter(|&slot| slot < self.model().inputs.len()).ok_or(Error::Handle)
    }

    /// An output's index among the variables.
    #[inline]
    pub(crate) fn output_slot(&self, output: OutputId) -> Option<usize> {
        self.find(output.0).filter(|&slot| slot >= self.model().inputs.len())
    }

    /// Validates a value for the input in `slot`, and clamps it if the input is clamped.
    #[inline]
    pub(crate) fn validate_input(&self, slot: usize, value: f32) -> Result<f32, Error> {
        let input = &self.model().inputs[slot];
        let valid = if input.clamp { value.clamp(input.range[0], input.range[1]) } else { value };
        if valid.is_finite() {
            // Adding 0 turns −0 into 0.
            Ok(valid + 0.0)
        } else {
            Err(Error::Number { name: input.name.clone(), value })
        }
    }

    /// The variables that `old` shares with this engine, each as its index in `old` and its index here.
    pub(crate) fn shared_with<'a>(
        &'a self,
        old: &'a Self,
    ) -> impl Iterator<Item = (usize, usize)> + 'a {
        let inputs =
            old.inputs().filter_map(|input| Some((input.0.index, self.input_slot(input).ok()?)));
        inputs.chain(
            old.outputs().filter_map(|output| Some((output.0.index, self.output_slot(output)?))),
        )
    }

    fn handle(&self, index: usize) -> Handle {
        Handle { index, name: self.0.hashes[index] }
    }

    #[inline]
    fn find(&self, handle: Handle) -> Option<usize> {
        let hashes = &self.0.hashes;
        if hashes.get(handle.index) == Some(&handle.name) {
            Some(handle.index)
        } else {
            hashes.iter().position(|&hash| hash == handle.name)
        }
    }
}
