//! A sound for each event.

use anyhow::Result;
use shell::Wave::{Noise, Saw, Sine, Square};
use shell::{Speaker, Tone, Wave};

use crate::sim::{Event, Shooter};

/// Sounds fade to nothing at this many cells.
const EARSHOT: f32 = 22.0;

const fn tone(wave: Wave, pitch: [f32; 2], time: [f32; 2], volume: f32) -> Tone {
    Tone { wave, pitch, time, volume }
}

const SOUNDS: &[(&str, &[Tone])] = &[
    (
        "shot",
        &[
            tone(Noise, [7000.0, 1200.0], [0.0, 0.09], 0.16),
            tone(Square, [420.0, 70.0], [0.0, 0.1], 0.1),
        ],
    ),
    ("empty", &[tone(Square, [1400.0, 900.0], [0.0, 0.03], 0.12)]),
    ("hit", &[tone(Sine, [520.0, 160.0], [0.0, 0.08], 0.25)]),
    (
        "kill",
        &[
            tone(Noise, [1800.0, 200.0], [0.0, 0.25], 0.25),
            tone(Sine, [240.0, 40.0], [0.0, 0.25], 0.3),
        ],
    ),
    (
        "bite",
        &[
            tone(Saw, [170.0, 60.0], [0.0, 0.2], 0.3),
            tone(Noise, [3000.0, 600.0], [0.0, 0.07], 0.2),
        ],
    ),
    (
        "scream",
        &[
            tone(Saw, [900.0, 1700.0], [0.0, 0.35], 0.06),
            tone(Sine, [1350.0, 2300.0], [0.03, 0.4], 0.08),
        ],
    ),
    (
        "pickup",
        &[
            tone(Sine, [660.0, 660.0], [0.0, 0.12], 0.25),
            tone(Sine, [990.0, 990.0], [0.08, 0.3], 0.25),
        ],
    ),
    (
        "wave",
        &[tone(Saw, [110.0, 110.0], [0.0, 0.7], 0.2), tone(Saw, [165.0, 147.0], [0.3, 1.2], 0.2)],
    ),
];

pub fn define(speaker: &mut Speaker) -> Result<()> {
    SOUNDS.iter().try_for_each(|(name, tones)| speaker.define(name, tones))
}

pub fn play(event: &Event, game: &Shooter, speaker: &mut Speaker) {
    let here = game.player.position;
    let (name, place) = match *event {
        Event::Shot => ("shot", here),
        Event::Empty => ("empty", here),
        Event::Hit(place, _) => ("hit", place),
        Event::Kill(place, _) => ("kill", place),
        Event::Bite(_) => ("bite", here),
        Event::Scream(place) => ("scream", place),
        Event::Pickup(..) => ("pickup", here),
        Event::Wave(_) => ("wave", here),
        Event::Spark(..) => return,
    };
    speaker.play(name, 1.0 - (place - here).norm() / EARSHOT);
}
