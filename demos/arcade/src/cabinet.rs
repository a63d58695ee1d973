//! The list of what the launcher offers.

use anyhow::Result;
use runner::{Options, Sim, Simulation};
use shell::{App, Card, Play, Speaker, View};

/// Everything in the arcade, in the order shown.
pub const CABINETS: &[Cabinet] = &[
    Cabinet::of::<alien_farm::ColonyView>(),
    Cabinet::of::<anthill::AnthillView>(),
    Cabinet::of::<pheromone_shooter::ShooterView>(),
    Cabinet::of::<trap_duel::DuelView>(),
    Cabinet::of::<ecosystem::EcosystemView>(),
    LAB,
];

const LAB: Cabinet = Cabinet {
    card: lab::CARD,
    start: |_| Ok(Box::new(lab::Lab::new(&lab::SCENES[0], None)?)),
    demonstrate: || Ok(()),
};

/// One game, with its type forgotten.
pub struct Cabinet {
    pub card: Card,
    pub start: fn(&mut Speaker) -> Result<Box<dyn App>>,
    /// Plays briefly with no window, and prints the result.
    pub demonstrate: fn() -> Result<()>,
}

impl Cabinet {
    const fn of<V: View>() -> Self {
        Self {
            card: V::CARD,
            start: |speaker| {
                let (session, assets) = Play::<V>::prepare(&Options::default())?;
                Ok(Box::new(Play::<V>::new(session, assets, Options::default(), speaker)?))
            },
            demonstrate: || {
                let ticks = Some(60 * u64::from(V::Sim::GAME.ticks_per_second));
                Sim { ticks, ..Sim::default() }.run::<V::Sim>()
            },
        }
    }
}
