//! The changes to a society that scripts ask for: creating, removing and stopping agents.

use crate::extras::{Extras, Timer};
use crate::mind::Mind;
use crate::post::Change;
use crate::{AgentId, Error, Failure, Host, Program, Society};

impl Society {
    /// Makes the changes that the host permitted during the agents' turns.
    #[cold]
    pub(crate) fn apply_changes(&mut self, host: &mut dyn Host) {
        for change in std::mem::take(&mut self.post.changes) {
            match change {
                Change::Create { name, program, creator, is_clone } => {
                    let model =
                        if is_clone { self.mind(creator).map(copy_knowledge) } else { None };
                    if let Err(error) = self.create(&name, &program, model) {
                        host.fault(creator, &creation_failure(error, &name, &program));
                    }
                }
                Change::Kill { agent, delay: 0 } => _ = self.remove(agent),
                Change::Kill { agent, delay } => self.shut_down(agent, delay, Timer::Kill),
                Change::Stop { delay } => {
                    for agent in Vec::from_iter(self.agents()) {
                        match delay {
                            0 => self.set_paused(agent, true),
                            _ => self.shut_down(agent, delay, Timer::Stop),
                        }
                    }
                }
            }
        }
    }

    /// Adds an agent that starts its program, or a clone that only takes the mind of its model.
    fn create(
        &mut self,
        name: &str,
        program: &Program,
        model: Option<Mind>,
    ) -> Result<AgentId, Error> {
        match model {
            Some(mind) => self.register(name, program, mind, |_, _| Ok(())),
            None => self.add(name, program),
        }
    }

    fn shut_down(&mut self, agent: AgentId, delay: u64, timer: Timer) {
        if self.mind(agent).is_some() {
            self.with_agent(agent.slot, |agent| {
                // The warning changes no belief and goes to the back of the queue, so a paused
                // proof is not disturbed.
                agent.shut_down(delay, timer);
            });
        }
    }
}

/// A mind with the same beliefs and plans, and nothing to do.
fn copy_knowledge(model: &Mind) -> Mind {
    let extras = model.extras.as_ref().map(|extras| Extras {
        library: extras.library.clone(),
        collections: extras.collections.clone(),
        ..Extras::default()
    });
    Mind {
        beliefs: model.beliefs.clone(),
        percepts: model.percepts.clone(),
        ticket: model.ticket,
        extras: extras.filter(|extras| !extras.is_unused()).map(Box::new),
        ..Mind::default()
    }
}

fn creation_failure(error: Error, name: &str, program: &Program) -> Failure {
    match error {
        Error::Start(failure) => *failure,
        _ => Failure {
            error: crate::error::Fault::LIMIT.into(),
            message: error.to_string(),
            file: program.file().into(),
            line: 0,
            goal: format!(".create_agent({name})"),
        },
    }
}
