//! The one thing that the player most needs to know.

use shell::egui::Color32;

use super::art;
use crate::sim::{Alien, Colony, Job, Kind};

/// Whether an alien is idle and not glad of it, or in a job that it is known to dislike.
pub fn needs_orders(alien: &Alien) -> bool {
    match alien.job() {
        Some(Job::Idling) => {
            alien.likes.favourite() != Some(Job::Idling) && alien.likes.satisfaction() < 0.4
        }
        Some(job @ (Job::Farming | Job::Mining)) => alien.likes.verdict(job) == Some(false),
        _ => false,
    }
}

/// A warning in red, or else a hint.
pub fn most_urgent(colony: &Colony) -> Option<(String, Color32)> {
    warning(colony)
        .map(|text| (text, art::BAD))
        .or_else(|| Some((hint(colony)?.into(), art::GRAIN)))
}

fn warning(colony: &Colony) -> Option<String> {
    let youngest = colony.aliens.last()?;
    let shortfall = colony.appetite() as f32 - colony.harvest;
    let hungry = colony.aliens.iter().filter(|alien| alien.hunger > 0);
    if let Some(weeks) = hungry.map(|alien| colony.meals_left(alien)).min()
        && colony.grain < colony.appetite()
    {
        Some(format!("The store is empty! Farm now. Weeks until someone starves: {weeks}."))
    } else if (colony.grain as f32) < 15.0 * shortfall {
        let weeks = (colony.grain as f32 / shortfall).ceil();
        Some(format!("An empty store kills! Weeks of grain left: {weeks}."))
    } else if colony.aliens[0].age() > colony.lifespan - 0.5 && colony.lifespan < 3.5 {
        let years = colony.lifespan;
        Some(format!("The store is low: an alien that is not happy now dies at {years:.1} years."))
    } else if youngest.age() > 2.5 && colony.expected() == 0 {
        Some("Everyone is growing old. Have a litter before it is too late.".into())
    } else {
        None
    }
}

fn hint(colony: &Colony) -> Option<&'static str> {
    let mouths = colony.population() + colony.expected();
    let hints = [
        (colony.land.count(Kind::Farm) == 0, "Build a farm (2) on a swamp."),
        (colony.workers(Job::Farming) == 0, "Nobody is farming. Select an alien and press F."),
        (
            colony.population() > colony.beds(),
            "There are more aliens than beds. Build a house (1).",
        ),
        (
            colony
                .aliens
                .iter()
                .any(|alien| alien.job() != Some(Job::Idling) && needs_orders(alien)),
            "Someone is in a job that they dislike (✗). N finds them.",
        ),
        (colony.workers(Job::Mining) == 0, "Nobody is mining. Select an alien and press M."),
        (
            colony.food() < 60.0 && colony.harvest < colony.appetite() as f32,
            "They eat more than they harvest. Save up for another farm, or a silo beside the farms.",
        ),
        (
            colony.grain > 45 * (mouths + 6) && mouths < colony.settings.goal_aliens,
            "There is grain enough for a litter. Select a happy alien and press B.",
        ),
    ];
    hints.into_iter().find(|hint| hint.0 && mouths > 0).map(|hint| hint.1)
}
