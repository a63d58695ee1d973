//! The tutorial's lessons. Followed to the letter, they leave a colony that is growing.

use crate::sim::{Colony, Job, Kind};

/// The farms that feed the first three aliens and a litter of six, with grain to spare.
pub const FARMS: u32 = 3;
/// A silo is beside a farm if the haul is shorter than this.
const SHORT_HAUL: f32 = 200.0;

/// One step of the tutorial.
#[derive(Clone, Copy, Debug)]
pub struct Lesson {
    /// Its heading.
    pub title: &'static str,
    /// What it has the player build. A game that began with the tutorial is given the crystals.
    pub buildings: &'static [Kind],
    /// What it explains, and asks for.
    pub text: &'static str,
    /// Whether the player has done that, given the colony and how many aliens are selected. With
    /// none, the lesson only has to be read.
    pub is_done: Option<fn(&Colony, usize) -> bool>,
}

/// The lessons in order. A save holds an index into them.
pub const LESSONS: &[Lesson] = &[
    Lesson {
        title: "Say hello",
        buildings: &[],
        text: "Click an alien, or drag a box round a few. A right click on the ground sends them \
               there. The arrow keys, the window's edges and the minimap scroll. P pauses at any time.",
        is_done: Some(|_, selected| selected > 0),
    },
    Lesson {
        title: "Farms go on swamps",
        buildings: &[Kind::Farm],
        text: "Press 2, or choose Farm on the left, and click on a swamp: the green pools. Build on \
               the side nearest to the silo, as every cartload must be hauled there.",
        is_done: Some(|colony, _| colony.land.count(Kind::Farm) > 0),
    },
    Lesson {
        title: "Weekly meals",
        buildings: &[],
        text: "Every week each alien eats 1 to 3 grain. A low store makes them sad and shortens their \
               lives, and an empty one kills. Select one alien and right click the farm, or press F.",
        is_done: Some(|colony, _| colony.workers(Job::Farming) > 0),
    },
    Lesson {
        title: "Crystals pay for buildings",
        buildings: &[],
        text: "Select another alien and right click a pink crystal field, or press M. A field has \
               room for three.",
        is_done: Some(|colony, _| colony.workers(Job::Mining) > 0),
    },
    Lesson {
        title: "A bed for everyone",
        buildings: &[Kind::House],
        text: "A house sleeps four. With too few beds, the whole colony is less happy. Press 1 and \
               build one on open ground.",
        is_done: Some(|colony, _| colony.beds() > 0),
    },
    Lesson {
        title: "The two bars",
        buildings: &[],
        text: "A selected alien shows its happiness and its activity. A happy alien works faster, has \
               larger litters and lives longer. An active one walks faster and eats less.",
        is_done: None,
    },
    Lesson {
        title: "Litters",
        buildings: &[],
        text: "Select the third alien and press B. It has 2, 4 or 6 young: the happier it is now, the \
               more, and the sooner. It must stay put until they hatch. Each will want 50 grain in \
               the store.",
        is_done: Some(|colony, _| colony.expected() > 0),
    },
    Lesson {
        title: "Favourite jobs",
        buildings: &[],
        text: "Each alien secretly loves farming, mining, breeding or idling. After a few weeks at a \
               job, its ? turns into ♥ or ✗. A loved job makes it happier every week, and any other \
               sadder. N finds the next alien that is idle or in the wrong job.",
        is_done: None,
    },
    Lesson {
        title: "Tiredness",
        buildings: &[],
        text: "Walking tires an alien, and so does age: its activity falls. Only rest (R) restores \
               it. One that is both sad and full of energy goes crazy. Playing with it (G) cheers it \
               up for a while.",
        is_done: None,
    },
    Lesson {
        title: "A shorter haul",
        buildings: &[Kind::Silo],
        text: "A farmer who walks less harvests more, and tires later. Press 3, and build a silo on \
               dry ground right beside your farm's swamp.",
        is_done: Some(|colony, _| {
            colony.land.all(Kind::Farm).any(|(_, farm)| colony.land.haul(farm) < SHORT_HAUL)
                && colony.land.count(Kind::Silo) > 1
        }),
    },
    Lesson {
        title: "Beds for the young",
        buildings: &[Kind::House; 2],
        text: "Get ready for the litter. Press 1 and build houses until there is a bed for everyone, \
               born or not. Two more will do.",
        is_done: Some(|colony, _| colony.beds() >= colony.population() + colony.expected()),
    },
    Lesson {
        title: "More mouths, more farms",
        buildings: &[Kind::Farm; 2],
        text: "One farm feeds about four aliens. Press 2 and build two more, close to the new silo.",
        is_done: Some(|colony, _| colony.land.count(Kind::Farm) >= FARMS),
    },
    Lesson {
        title: "Waiting for the eggs",
        buildings: &[],
        text: "Select the parent to see when its litter is due. + speeds the game up, and − slows it \
               down again.",
        is_done: Some(|colony, _| colony.expected() == 0),
    },
    Lesson {
        title: "Work for the young",
        buildings: &[],
        text: "N finds an idle alien. Send one to each empty farm (F), and the others to mine (M), \
               until three are farming and at least two are mining.",
        is_done: Some(|colony, _| {
            colony.workers(Job::Farming) >= FARMS && colony.workers(Job::Mining) >= 2
        }),
    },
    Lesson {
        title: "A growing store",
        buildings: &[],
        text: "The Colony tab compares each week's harvest with what is eaten. Watch until the harvest \
               is ahead. If a farmer shows ✗, rest it (R) and let another try.",
        is_done: Some(|colony, _| colony.harvest > colony.appetite() as f32),
    },
    Lesson {
        title: "Over to you",
        buildings: &[],
        text: "Your colony feeds itself. Repeat these steps to grow: beds and farms first, then a \
               litter. The Goals tab shows what wins, and Esc opens the menu.",
        is_done: None,
    },
];
