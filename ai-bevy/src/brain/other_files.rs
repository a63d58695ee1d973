//! The definitions of `ai-fsm` that are assets but need no [`Brain`](super::Brain): their agents are
//! plain values, which follow a reload with no further step.

use ai_fsm::tasks::Playbook;
use ai_fsm::utility::Chooser;
use ai_fsm::{Name, Numbered, fuzzy};

use crate::rules::{RuleError, RuleFile};

impl<A: Name, I: Name, G: Name> RuleFile for Chooser<A, I, G> {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }
}

impl<S: Numbered, I: Name> RuleFile for fuzzy::Machine<S, I> {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }
}

impl<K: Name, G: Name> RuleFile for Playbook<K, G> {
    fn read(file: &str, text: &str, _: &[(&str, &str)]) -> Result<Self, RuleError> {
        Ok(Self::from_ron(file, text)?)
    }
}
