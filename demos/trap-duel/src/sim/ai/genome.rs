//! What is bred: the weights of the tree, and the thresholds of risk.

use ai_genetic::Reals;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::tree::Tree;

/// Each threshold's name and bounds.
const RISKS: [(&str, [f64; 2]); 5] = [
    ("fear", [0.0, 100.0]),
    ("daring", [0.0, 2.0]),
    ("nerve", [0.0, 0.5]),
    ("wariness", [0.0, 10.0]),
    ("weakness", [0.0, 100.0]),
];

/// How an opponent weighs danger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Risks {
    /// The steps that it would add to a route to miss one certain trap.
    pub fear: f32,
    /// It refuses a route on which it expects more traps than this.
    pub daring: f32,
    /// It plans again when the traps expected on its route have grown by this much.
    pub nerve: f32,
    /// The enemy is near within this many steps.
    pub wariness: f32,
    /// It is weak under this much health.
    pub weakness: f32,
}

impl Default for Risks {
    fn default() -> Self {
        Self { fear: 30.0, daring: 1.0, nerve: 0.1, wariness: 4.0, weakness: 35.0 }
    }
}

/// One opponent's character.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Genome {
    /// The tree, with its weights.
    pub tree: Tree,
    /// The thresholds.
    pub risks: Risks,
}

impl Genome {
    /// The default genome: a tree's own weights, and the default thresholds.
    pub fn of(tree: Tree) -> Self {
        Self { tree, risks: Risks::default() }
    }

    /// The thresholds, and then the weights.
    pub fn genes(&self) -> Vec<f64> {
        let Risks { fear, daring, nerve, wariness, weakness } = self.risks;
        let risks = [fear, daring, nerve, wariness, weakness];
        risks.into_iter().chain(self.tree.0.weights()).map(f64::from).collect()
    }

    /// Each gene's name and bounds.
    pub fn layout(&self) -> impl Iterator<Item = (String, [f64; 2])> {
        let weights = self.tree.weight_names().map(|name| (name, [0.0, 1.0]));
        RISKS.iter().map(|&(name, bounds)| (name.into(), bounds)).chain(weights)
    }

    /// Every genome that this tree can have.
    pub fn space(&self) -> Result<Reals> {
        Ok(Reals::with_bounds(self.layout().map(|gene| gene.1))?)
    }

    /// The same tree with other [`genes`](Self::genes).
    pub fn with_genes(&self, genes: &[f64]) -> Result<Self> {
        ensure!(genes.len() == self.layout().count(), "the genes do not fit the tree");
        for ((name, [low, high]), gene) in self.layout().zip(genes) {
            ensure!(
                (low..=high).contains(gene),
                "`{name}` is {gene}, but must be from {low} to {high}"
            );
        }
        let genes: Vec<f32> = genes.iter().map(|&gene| gene as f32).collect();
        let [fear, daring, nerve, wariness, weakness] = std::array::from_fn(|index| genes[index]);
        let tree = Tree(self.tree.0.with_weights(&genes[RISKS.len()..])?);
        Ok(Self { tree, risks: Risks { fear, daring, nerve, wariness, weakness } })
    }
}
