//! What a player is told without asking: the first steps, and ants that stand idle.

use crate::sim::{Ant, Kind, Mode, Order, Purchase, Task, World};

/// The player's ants that have nothing to do. An AI finds work for its own.
pub fn idle_ants(world: &World) -> impl Iterator<Item = &Ant> {
    let is_idle = |ant: &&Ant| ant.team == 0 && ant.orders.is_empty() && ant.task == Task::Idle;
    world.ants.iter().filter(|_| world.mode == Mode::Single).filter(is_idle)
}

/// The next step for a player who has yet to buy anything.
pub fn first_step(world: &World, has_selection: bool) -> Option<&'static str> {
    let team = &world.teams[0];
    if world.mode == Mode::Simulation || team.spent != [0; 2] {
        return None;
    }
    if world.can_buy(0, Purchase::Ant) {
        return Some(
            "You can afford another ant: press N. Then find the enemy, and attack with A.",
        );
    }
    if world.mode == Mode::Assisted {
        return Some("An AI runs your ants until you give an order. You spend what they gather.");
    }
    let price = team.price(Purchase::Ant);
    let is_in_hand = |kind: Kind| {
        let gathers = |ant: &Ant| match ant.orders.front() {
            Some(&Order::Gather(id)) => {
                world.known_field(id).is_some_and(|field| field.kind == kind)
            }
            _ => false,
        };
        team.stores[kind as usize] >= price[kind as usize] || world.ants.iter().any(gathers)
    };
    let is_known = |kind: Kind| world.known_fields().any(|field| field.kind == kind);
    Some(match Kind::ALL.into_iter().find(|&kind| !is_in_hand(kind)) {
        None => "A new ant costs 10 food and 1 water. While they gather, + speeds the game up.",
        Some(Kind::Food) if !has_selection => "Drag a box round your red ants to select them.",
        Some(kind) if !is_known(kind) => "Right click the dark ground to look for food and water.",
        Some(Kind::Food) => "Right click the yellow food. They carry it home until it is gone.",
        Some(Kind::Water) => "You need water too. Click one ant, and right click a blue pool.",
    })
}
