//! What aliens say, and how their doings are put into words.

use crate::sim::{Alien, Colony, Job, Task, Trouble, WEEK};

/// Two lines each for a sad, a calm and a happy alien.
type Lines = [[&'static str; 2]; 3];

const IDLE: Lines = [
    ["Nobody needs me.", "Is this all there is?"],
    ["What shall I do?", "Ready when you are."],
    ["Ahh. This is the life.", "Look at those moons!"],
];
const WALKING: Lines = [
    ["Are we there yet?", "Trudge, trudge."],
    ["On my way.", "Left foot, other foot."],
    ["Boing, boing!", "What a day for a walk!"],
];
const FARMING: Lines = [
    ["Mud. Always mud.", "I hate this hoe."],
    ["It grows, I suppose.", "One more row."],
    ["Grow, my lovelies!", "I do love a good swamp!"],
];
const MINING: Lines = [
    ["My antennae are ringing.", "Stupid pink rocks."],
    ["Tink. Tink. Tink.", "Another one for the cart."],
    ["Ooh, shiny!", "Best job in the galaxy!"],
];
const UNLOADING: Lines = [
    ["Take it. Just take it.", "And back I go..."],
    ["One cart, delivered.", "There you are."],
    ["Special delivery!", "Plenty more to come!"],
];
const BREEDING: Lines = [
    ["They had better be grateful.", "Will they never hatch?"],
    ["Keeping them warm.", "Hush, the eggs are asleep."],
    ["I felt one kick!", "I have names for them all!"],
];
const CRAZY: [&str; 2] = ["WHEEE! I CAN'T STAND IT!", "Blargle-argle-ARGLE!"];

/// What a selected alien says, by its task and mood.
pub fn chatter(alien: &Alien, colony: &Colony) -> &'static str {
    let turn = (colony.day() / 9 + u64::from(alien.id)) % 4;
    let either = (turn % 2) as usize;
    let lines = match alien.task().map(|(task, _)| task) {
        _ if alien.hunger > 0 => return ["So... hungry...", "Is there really no grain?"][either],
        _ if alien.mood.craze() > 0.0 => return CRAZY[either],
        _ if turn == 3 && colony.population() > colony.beds() => return "I'd love a bed of my own.",
        _ if turn == 3 && colony.food() < 30.0 => return "The silo sounds hollow.",
        Some(Task::GoTo) if turn == 2 && alien.effort > 30.0 => return "My feet hurt.",
        None => IDLE,
        Some(Task::GatherGrain) => FARMING,
        Some(Task::GatherCrystals) => MINING,
        Some(Task::Unload) => UNLOADING,
        Some(Task::Breed) => BREEDING,
        Some(_) => WALKING,
    };
    let bar = alien.mood.happiness_bar();
    lines[usize::from(bar >= 0.52) + usize::from(bar > 0.7)][either]
}

/// What an alien says on making up its mind about a job.
pub fn opinion(job: Job, liked: bool) -> String {
    match (job, liked) {
        (Job::Idling, true) => "Doing nothing is my calling!".into(),
        (Job::Idling, false) => "I'm bored. Give me a job!".into(),
        (job, true) => format!("I love {}!", job.name()),
        (job, false) => format!("Ugh. I don't like {}.", job.name()),
    }
}

/// Why an alien feels as it does: what hurts most, what else does, and how it likes its job.
pub fn mood_account(alien: &Alien, colony: &Colony) -> String {
    let name = |trouble: &Trouble| match trouble {
        Trouble::DislikedJob(job) => format!("its dislike of {}", job.name()),
        Trouble::Crowding => "the lack of beds".into(),
        Trouble::LowStore => "the low grain store".into(),
        Trouble::Tiredness => "tiredness from walking".into(),
        Trouble::Age => "old age".into(),
    };
    let troubles: Vec<String> = colony.troubles(alien).iter().map(name).collect();
    let account = match &troubles[..] {
        [] => "Nothing troubles it.".into(),
        [worst] => format!("What hurts most is {worst}."),
        [worst, others @ ..] => {
            format!("What hurts most is {worst}, then {}.", others.join(" and "))
        }
    };
    match (alien.job(), alien.likes.opinion(alien.job())) {
        (Some(job), Some((last, true))) if job == last => {
            format!("{account} It loves {}.", job.name())
        }
        (Some(job), _) if alien.likes.verdict(job).is_none() => {
            format!("{account} It has yet to make up its mind about {}.", job.name())
        }
        _ => account,
    }
}

/// What an alien is doing, in a few words.
pub fn doing(alien: &Alien) -> String {
    if let Some((litter, days)) = alien.expecting() {
        return format!("{} due in {}", litter.size, span(days.ceil() as u32));
    }
    let delivering = alien.tasks.doing().any(|(task, _)| task == Task::Deliver);
    match (alien.job(), alien.task()) {
        (_, None) => "idle",
        (_, Some((Task::GoTo, _))) if delivering => "hauling to a silo",
        (_, Some((Task::Unload, _))) => "unloading",
        (Some(Job::Farming), Some((Task::GoTo, _))) => "going to the farm",
        (Some(Job::Mining), Some((Task::GoTo, _))) => "going to the crystals",
        (job, _) => job.map_or("walking", Job::name),
    }
    .into()
}

/// A number of days, in weeks if there are many.
pub fn span(days: u32) -> String {
    match days {
        1 => "1 day".into(),
        ..14 => format!("{days} days"),
        _ => format!("{} weeks", days.div_ceil(WEEK)),
    }
}
