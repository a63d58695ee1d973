//! The three rule files, which can be swapped in play.

use ai_fsm::Name;
use ai_fsm::fuzzy::Machine;
use ai_fsm::utility::Chooser;
use ai_fuzzy::{Engine, InputId, OutputId};
use anyhow::{Context, Result, ensure};
use runner::{Assets, TextFile};
use serde::{Deserialize, Serialize};

use super::{Choice, Condition, Desire, Factor, Feeling, PlantState};

/// How plants change, what animals want, and how they choose.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// From `plant.ron`.
    pub plant: Machine<PlantState, Condition>,
    /// From `desires.fll`.
    pub desires: Desires,
    /// From `choices.ron`.
    pub choices: Chooser<Choice, Factor>,
}

/// A rule base that is known to read every [`Feeling`] and give every [`Desire`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Engine", into = "Engine")]
pub struct Desires {
    pub(super) engine: Engine,
    pub(super) inputs: Vec<InputId>,
    pub(super) outputs: Vec<OutputId>,
}

impl Desires {
    fn new(engine: Engine) -> Result<Self> {
        let inputs =
            Feeling::ALL.iter().map(|feeling| engine.input(&feeling.name().to_lowercase()));
        let outputs = Desire::ALL.iter().map(|desire| engine.output(&desire.name().to_lowercase()));
        let (inputs, outputs): (Vec<_>, _) =
            (inputs.collect::<Result<_, _>>()?, outputs.collect::<Result<_, _>>()?);
        for (input, variable) in engine.inputs().zip(&engine.model().inputs) {
            ensure!(inputs.contains(&input), "animals have no feeling `{}`", variable.name);
        }
        for output in &engine.model().outputs {
            let name = &output.variable.name;
            ensure!(
                !output.hold,
                "`{name}` cannot lock its previous value: desires have no memory"
            );
        }
        Ok(Self { engine, inputs, outputs })
    }

    fn read(file: &TextFile) -> Result<Self> {
        Self::new(Engine::from_fll(&file.name, &file.text)?).context(file.name.clone())
    }
}

impl Rules {
    /// The files in force.
    pub(super) fn read(assets: &Assets) -> Result<Self> {
        let [plant, choices] = [assets.get("plant.ron")?, assets.get("choices.ron")?];
        Ok(Self {
            plant: Machine::from_ron(&plant.name, &plant.text)?,
            desires: Desires::read(&assets.get("desires.fll")?)?,
            choices: Chooser::from_ron(&choices.name, &choices.text)?,
        })
    }

    /// These rules, but for the files that the player has replaced.
    pub(super) fn with_replaced(&self, assets: &Assets) -> Result<Self> {
        let mut rules = self.clone();
        if let Some(file) = assets.replaced("plant.ron")? {
            rules.plant = Machine::from_ron(&file.name, &file.text)?;
        }
        if let Some(file) = assets.replaced("desires.fll")? {
            rules.desires = Desires::read(&file)?;
        }
        if let Some(file) = assets.replaced("choices.ron")? {
            rules.choices = Chooser::from_ron(&file.name, &file.text)?;
        }
        Ok(rules)
    }
}

impl TryFrom<Engine> for Desires {
    type Error = anyhow::Error;

    fn try_from(engine: Engine) -> Result<Self> {
        Self::new(engine)
    }
}

impl From<Desires> for Engine {
    fn from(desires: Desires) -> Self {
        desires.engine
    }
}
