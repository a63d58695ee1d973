//! The toy world of the `run` example, which the tests and the benchmarks share.

use std::path::Path;

use ai_bdi::{ActionId, AgentId, Failure, Host, Outcome, Request, Society, Source, Term};

/// Reads the file that `path` names, taking it to be beside the file `from`.
pub fn read_beside(path: &str, from: &str) -> Result<Source, String> {
    let path = Path::new(from).with_file_name("").join(path);
    let text =
        std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(Source { file: path.display().to_string(), text })
}

/// `see(List)` replaces an agent's percepts, `bad` fails, and other actions succeed. Scripts may
/// load files, and create, kill and stop agents.
#[derive(Debug, Default)]
pub struct World {
    /// `name: text` for each `.print`.
    pub printed: Vec<String>,
    /// The failures that no plan handled, and the limits that were met.
    pub faults: Vec<Failure>,
    sights: Vec<(ActionId, Vec<Term>)>,
}

impl Host for World {
    fn act(&mut self, _: AgentId, action: &Term, id: ActionId) -> Outcome {
        match (action.name(), action.args()) {
            ("bad", _) => Outcome::Failed,
            ("see", [list]) => list.as_list().map_or(Outcome::Failed, |percepts| {
                self.sights.push((id, percepts));
                Outcome::Running
            }),
            _ => Outcome::Done,
        }
    }

    fn print(&mut self, agent: &str, text: &str) {
        self.printed.push(format!("{agent}: {text}"));
    }

    fn fault(&mut self, _: AgentId, failure: &Failure) {
        self.faults.push(failure.clone());
    }

    fn permit(&mut self, _: AgentId, _: Request<'_>) -> bool {
        true
    }

    fn load(&mut self, path: &str, from: &str) -> Result<Source, String> {
        read_beside(path, from)
    }
}

impl World {
    /// One cycle for each agent, and one millisecond. False once all are idle.
    pub fn round(&mut self, society: &mut Society) -> bool {
        let cycles = society.step(self, 1);
        while let Some((action, percepts)) = self.sights.pop() {
            let seen = society.perceive(action.agent(), percepts).is_ok();
            society.finish(action, seen);
        }
        if cycles > 0 {
            society.advance(1);
            return true;
        }
        // The rounds in which all would sleep are skipped.
        society.next_timer().map(|time| society.advance(time - society.now())).is_some()
    }
}
