//! A brain that evaluates fuzzy rules.

use ai_fuzzy::{Engine, Evaluator};
use bevy_app::App;

use super::{Brain, Definition};
use crate::rules::{RuleError, RuleFile};

impl RuleFile for Engine {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Engine::read(file, text)?)
    }

    fn build(app: &mut App) {
        super::build::<Self>(app);
    }
}

impl Definition for Engine {
    type State = Evaluator;

    fn new_state(&self, _: u64) -> Evaluator {
        self.evaluator()
    }

    fn reload(&self, evaluator: &mut Evaluator) {
        evaluator.switch_to(self);
    }
}

impl Brain<Engine> {
    /// The entity's fuzzy controller: set its inputs, evaluate it, and read its outputs. After a
    /// reload, variables of the same name keep their values and their handles.
    pub fn evaluator(&mut self) -> Option<&mut Evaluator> {
        self.parts_mut().map(|(_, evaluator)| evaluator)
    }
}
