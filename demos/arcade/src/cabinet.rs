//! The list of what the launcher offers.

use anyhow::Result;
use runner::{Sim, Simulation};
use shell::{App, Card, Play, Speaker, View};

use crate::address::Address;

/// Everything in the arcade, in the order shown.
pub const CABINETS: &[Cabinet] = &[
    Cabinet::of::<alien_farm::ColonyView>(),
    Cabinet::of::<anthill::AnthillView>(),
    Cabinet::of::<pheromone_shooter::ShooterView>(),
    Cabinet::of::<trap_duel::DuelView>(),
    Cabinet::of::<ecosystem::EcosystemView>(),
    Cabinet::of::<heist::HeistView>(),
    LAB,
];

const LAB: Cabinet = Cabinet {
    name: "lab",
    card: lab::CARD,
    start: |Address { part, options, .. }, speaker| {
        let scene = if part.is_empty() { lab::SCENES[0].name } else { &part };
        Ok(Box::new(lab::Lab::at(scene, options, speaker)?))
    },
    demonstrate: || Ok(()),
};

type Start = fn(Address, &mut Speaker) -> Result<Box<dyn App>>;

/// One game, with its type forgotten.
pub struct Cabinet {
    /// Its name in addresses.
    pub name: &'static str,
    pub card: Card,
    pub start: Start,
    /// Plays briefly with no window, and prints the result.
    pub demonstrate: fn() -> Result<()>,
}

impl Cabinet {
    const fn of<V: View>() -> Self {
        Self {
            name: V::Sim::GAME.name,
            card: V::CARD,
            start: |Address { options, .. }, speaker| {
                let (session, assets) = Play::<V>::prepare(&options)?;
                Ok(Box::new(Play::<V>::new(session, assets, options, speaker)?))
            },
            demonstrate: || {
                // A browser never gets here, and this keeps the reports out of its download.
                if runner::page::IN_BROWSER {
                    return Ok(());
                }
                let ticks = Some(60 * u64::from(V::Sim::GAME.ticks_per_second));
                Sim { ticks, ..Sim::default() }.run::<V::Sim>()
            },
        }
    }
}
