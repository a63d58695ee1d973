//! The three rule files, and the words that they may use.

use ai_fsm::tasks::Playbook;
use ai_fsm::utility::Chooser;
use ai_fuzzy::{Engine, Evaluator, InputId, OutputId};
use anyhow::{Context, Result, ensure};
use runner::Assets;
use serde::{Deserialize, Serialize};

ai_fsm::names! {
    /// A kind of work that a unit chooses for itself.
    #[expect(missing_docs, reason = "jobs.ron describes them")]
    pub enum Job { Fetch, Deliver, Divert, Rest }
    /// What a choice of work goes by.
    #[expect(missing_docs, reason = "jobs.ron describes them")]
    pub enum Input { Zeal, Temper, Overdue, Distance, Stock, Throng, Resting }
    /// What rules a choice in or out.
    #[expect(missing_docs, reason = "jobs.ron describes them")]
    pub enum Guard { Laden, CutOff, Diverted }
    /// An order, or a step of one.
    #[expect(missing_docs, reason = "tasks.ron describes them")]
    pub enum Task { Fetch, Deliver, Divert, Rest, March, Walk, Carry, Load, Unload, Doze, Gather }
}

const FILES: [&str; 3] = ["mood.fll", "jobs.ron", "tasks.ron"];

/// The rules that all units share. They are saved as their text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "[String; 3]", try_from = "[String; 3]")]
pub struct Rules {
    pub mood: Mood,
    pub jobs: Chooser<Job, Input, Guard>,
    pub tasks: Playbook<Task>,
    texts: [String; 3],
}

impl Rules {
    pub fn read(assets: &Assets) -> Result<Self> {
        let [mood, jobs, tasks] = FILES.map(|name| assets.get(name));
        [mood?.text, jobs?.text, tasks?.text].try_into()
    }

    /// These rules, with the files that `assets` replaces.
    pub fn reloaded(&self, assets: &Assets) -> Result<Self> {
        let mut texts = self.texts.clone();
        for (name, text) in FILES.into_iter().zip(&mut texts) {
            assets.replaced(name)?.into_iter().for_each(|file| *text = file.text);
        }
        texts.try_into()
    }
}

impl TryFrom<[String; 3]> for Rules {
    type Error = anyhow::Error;

    fn try_from(texts: [String; 3]) -> Result<Self> {
        let mood = Mood::new(&Engine::read(FILES[0], &texts[0])?).context(FILES[0])?;
        let jobs = Chooser::from_ron(FILES[1], &texts[1])?;
        let tasks = Playbook::from_ron(FILES[2], &texts[2])?;
        for order in [Task::Fetch, Task::Deliver, Task::Divert, Task::Rest, Task::March] {
            let has_steps = tasks.tasks().iter().any(|t| t.name == order && !t.steps.is_empty());
            ensure!(has_steps, "{}: the task {order:?} is missing, or has no steps", FILES[2]);
        }
        Ok(Self { mood, jobs, tasks, texts })
    }
}

impl From<Rules> for [String; 3] {
    fn from(rules: Rules) -> Self {
        rules.texts
    }
}

/// The fuzzy engine, which serves every unit in turn.
#[derive(Clone, Debug)]
pub struct Mood {
    pub evaluator: Evaluator,
    inputs: [InputId; 2],
    outputs: [OutputId; 2],
}

impl Mood {
    fn new(engine: &Engine) -> Result<Self> {
        let holds = engine.model().outputs.iter().any(|output| output.hold);
        ensure!(!holds, "an output cannot keep its previous value, as all units share the rules");
        let inputs = [engine.input("fatigue")?, engine.input("delay")?];
        let outputs = [engine.output("zeal")?, engine.output("temper")?];
        Ok(Self { evaluator: engine.evaluator(), inputs, outputs })
    }

    /// Zeal and temper, from fatigue and delay. Where no rule fires they are a half.
    pub fn feel(&mut self, causes: [f32; 2]) -> [f32; 2] {
        for (input, value) in self.inputs.into_iter().zip(causes) {
            _ = self.evaluator.set(input, value);
        }
        self.evaluator.evaluate();
        self.outputs.map(|output| self.evaluator.get(output).map_or(0.5, |x| x.clamp(0.0, 1.0)))
    }
}
