//! A sound for each event.

use anyhow::Result;
use shell::Wave::{self, Noise, Saw, Sine, Square};
use shell::{Speaker, Tone};

use crate::sim::{Event, PLAYER, Token};

/// A wave, its first and last pitch, its start and end, and its volume.
type Note = (Wave, [f32; 2], [f32; 2], f32);

const SOUNDS: &[(&str, &[Note])] = &[
    ("bell", &[(Sine, [784.0; 2], [0.0, 0.8], 0.25), (Sine, [1176.0; 2], [0.15, 1.0], 0.2)]),
    ("appear", &[(Sine, [1300.0, 1700.0], [0.0, 0.1], 0.06)]),
    ("take", &[(Square, [587.0; 2], [0.0, 0.08], 0.1), (Square, [880.0; 2], [0.06, 0.22], 0.1)]),
    (
        "lay",
        &[(Square, [900.0, 700.0], [0.0, 0.03], 0.15), (Square, [500.0; 2], [0.06, 0.1], 0.15)],
    ),
    ("swish", &[(Noise, [2500.0, 6000.0], [0.0, 0.12], 0.08)]),
    ("bonk", &[(Sine, [420.0, 110.0], [0.0, 0.14], 0.4)]),
    ("crack", &[(Noise, [1500.0, 300.0], [0.0, 0.16], 0.25)]),
    (
        "snap",
        &[(Noise, [9000.0, 2000.0], [0.0, 0.08], 0.35), (Saw, [300.0, 70.0], [0.02, 0.35], 0.3)],
    ),
    ("twang", &[(Saw, [140.0, 620.0], [0.0, 0.35], 0.2)]),
    ("fall", &[(Square, [660.0, 110.0], [0.0, 0.7], 0.14)]),
];

pub fn define(speaker: &mut Speaker) -> Result<()> {
    SOUNDS.iter().try_for_each(|(name, notes)| {
        let tone = |&(wave, pitch, time, volume): &Note| Tone { wave, pitch, time, volume };
        speaker.define(name, &Vec::from_iter(notes.iter().map(tone)))
    })
}

pub fn play(event: Event, speaker: &mut Speaker) {
    let (name, volume) = match event {
        Event::Began | Event::Ended => ("bell", 1.0),
        Event::Appeared(_) => ("appear", 1.0),
        Event::Took(side, ..) => ("take", if side == PLAYER { 1.0 } else { 0.35 }),
        Event::Struck(_, hit) => (if hit { "bonk" } else { "swish" }, 1.0),
        Event::Chipped(_) => ("crack", 1.0),
        Event::Caught(_, kind, _) => (if kind == Token::Snare { "twang" } else { "snap" }, 1.0),
        Event::Fell(_) => ("fall", 1.0),
        Event::Stepped(..) => return,
    };
    speaker.play(name, volume);
}
