//! Moods: the rule file that `ai-fuzzy` runs, and what a mood does to an alien.

use ai_fuzzy::{Engine, Evaluator, Explanation, InputId, OutputId};
use anyhow::{Context, Result, bail};
use runner::TextFile;
use serde::{Deserialize, Serialize};

const INPUTS: [&str; 8] = ["job", "crowding", "food", "effort", "age", "play", "vigour", "bliss"];
const OUTPUTS: [&str; 8] =
    ["happy", "normal", "sad", "active", "moderate", "lazy", "happiness", "activity"];
/// A crazy spell begins when an alien is this sad and this active, and is complete at the second.
const CRAZY: [f32; 2] = [0.5, 0.8];

/// The inputs of the mood file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "mood.fll describes each")]
pub struct Circumstances {
    pub job: f32,
    pub crowding: f32,
    pub food: f32,
    pub effort: f32,
    pub age: f32,
    pub play: bool,
    pub vigour: bool,
    pub bliss: bool,
}

/// The outputs of the mood file. The last two are from −1 to 1, and the others from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "mood.fll describes each")]
pub struct Mood {
    pub happy: f32,
    pub normal: f32,
    pub sad: f32,
    pub active: f32,
    pub moderate: f32,
    pub lazy: f32,
    pub happiness: f32,
    pub activity: f32,
}

/// A litter, as it is fixed when the order is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Litter {
    /// How many will be born.
    pub size: u8,
    /// How long that takes.
    pub days: u16,
}

impl Mood {
    /// Every output, in the order of the fields.
    pub fn values(&self) -> [f32; 8] {
        let Self { happy, normal, sad, active, moderate, lazy, happiness, activity } = *self;
        [happy, normal, sad, active, moderate, lazy, happiness, activity]
    }

    /// Happiness from 0 to 1.
    pub fn happiness_bar(&self) -> f32 {
        (self.happiness + 1.0) / 2.0
    }

    /// Activity from 0 to 1.
    pub fn activity_bar(&self) -> f32 {
        (self.activity + 1.0) / 2.0
    }

    /// How fast it farms and mines, from 1 to 10.
    pub fn zeal(&self) -> f32 {
        1.0 + 9.0 * self.happiness_bar()
    }

    /// The litter that it would have if it began now.
    pub fn litter(&self) -> Litter {
        let bar = self.happiness_bar();
        let third = ((bar * 3.0) as u8).min(2);
        Litter { size: 2 + 2 * third, days: (300.5 - 200.0 * bar) as u16 }
    }

    /// How deep it is in a crazy spell, from 0 to 1.
    pub fn craze(&self) -> f32 {
        ((self.sad.min(self.active) - CRAZY[0]) / (CRAZY[1] - CRAZY[0])).clamp(0.0, 1.0)
    }

    /// Its walking speed, from 0.6 to 1.2, or up to 2 in a crazy spell.
    pub fn speed(&self) -> f32 {
        let sane = 0.9 + 0.3 * self.activity;
        sane + (2.0 - sane) * self.craze()
    }

    /// The grain that it eats in a week.
    pub fn appetite(&self) -> u32 {
        (2.0 - (0.4 * self.happiness + 0.6 * self.activity)).ceil() as u32
    }
}

/// A mood file that has every variable that the game needs. It is saved whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Engine", into = "Engine")]
pub struct MoodRules {
    evaluator: Evaluator,
    inputs: Vec<InputId>,
    outputs: Vec<OutputId>,
}

impl MoodRules {
    /// Reads a mood file.
    pub fn read(file: &TextFile) -> Result<Self> {
        Self::try_from(Engine::read(&file.name, &file.text)?).context(file.name.clone())
    }

    /// The mood in these circumstances. An output for which no rule fires is 0.
    pub fn mood(&mut self, circumstances: &Circumstances) -> Mood {
        self.set(circumstances);
        self.evaluator.evaluate();
        let get = |at: usize, least: f32| {
            self.evaluator.get(self.outputs[at]).unwrap_or(0.0).clamp(least, 1.0) + 0.0
        };
        let [happy, normal, sad, active, moderate, lazy] = std::array::from_fn(|at| get(at, 0.0));
        let [happiness, activity] = [get(6, -1.0), get(7, -1.0)];
        Mood { happy, normal, sad, active, moderate, lazy, happiness, activity }
    }

    /// The sets and rules behind that mood.
    pub fn explain(&self, circumstances: &Circumstances) -> Explanation {
        let mut rules = self.clone();
        rules.set(circumstances);
        rules.evaluator.explain()
    }

    fn set(&mut self, circumstances: &Circumstances) {
        let Circumstances { job, crowding, food, effort, age, play, vigour, bliss } =
            *circumstances;
        let values = [job, crowding, food, effort, age, play.into(), vigour.into(), bliss.into()];
        for (&input, value) in self.inputs.iter().zip(values) {
            // Only a value that is not finite is refused, and the game has none.
            _ = self.evaluator.set(input, value);
        }
    }
}

impl TryFrom<Engine> for MoodRules {
    type Error = anyhow::Error;

    fn try_from(engine: Engine) -> Result<Self> {
        let inputs: Vec<_> =
            INPUTS.iter().map(|name| engine.input(name)).collect::<Result<_, _>>()?;
        let outputs = OUTPUTS.iter().map(|name| engine.output(name)).collect::<Result<_, _>>()?;
        let mut declared = engine.inputs().zip(&engine.model().inputs);
        if let Some((_, input)) = declared.find(|(id, _)| !inputs.contains(id)) {
            bail!("the game has no input `{}`; its inputs are: {}", input.name, INPUTS.join(", "));
        }
        if let Some(output) = engine.model().outputs.iter().find(|output| output.hold) {
            let name = &output.variable.name;
            bail!("`{name}` has lock-previous, which would pass one alien's mood on to the next");
        }
        Ok(Self { evaluator: engine.evaluator(), inputs, outputs })
    }
}

impl From<MoodRules> for Engine {
    fn from(rules: MoodRules) -> Self {
        rules.evaluator.engine().clone()
    }
}

impl PartialEq for MoodRules {
    fn eq(&self, other: &Self) -> bool {
        self.evaluator.engine().to_fll() == other.evaluator.engine().to_fll()
    }
}
