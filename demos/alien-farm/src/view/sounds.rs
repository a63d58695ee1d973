//! A sound for each event, and a voice for each mood.

use anyhow::Result;
use shell::Wave::{Noise, Saw, Sine, Square};
use shell::{Camera, Speaker, Tone, Wave};

use crate::sim::{Alien, Colony, Event};

const fn tone(wave: Wave, pitch: [f32; 2], time: [f32; 2], volume: f32) -> Tone {
    Tone { wave, pitch, time, volume }
}

/// A steady, soft note.
const fn note(pitch: f32, start: f32) -> Tone {
    tone(Sine, [pitch; 2], [start, start + 0.35], 0.18)
}

const SOUNDS: &[(&str, &[Tone])] = &[
    (
        "happy",
        &[
            tone(Sine, [600.0, 900.0], [0.0, 0.1], 0.25),
            tone(Sine, [800.0, 1400.0], [0.1, 0.26], 0.25),
        ],
    ),
    (
        "calm",
        &[
            tone(Sine, [480.0, 520.0], [0.0, 0.1], 0.25),
            tone(Sine, [560.0, 600.0], [0.11, 0.24], 0.25),
        ],
    ),
    (
        "sad",
        &[
            tone(Sine, [340.0, 290.0], [0.0, 0.25], 0.3),
            tone(Saw, [250.0, 140.0], [0.2, 0.7], 0.08),
        ],
    ),
    (
        "crazy",
        &[
            tone(Square, [500.0, 1500.0], [0.0, 0.12], 0.08),
            tone(Square, [1600.0, 300.0], [0.1, 0.35], 0.08),
        ],
    ),
    (
        "refused",
        &[
            tone(Square, [170.0, 160.0], [0.0, 0.1], 0.1),
            tone(Square, [130.0, 120.0], [0.12, 0.3], 0.1),
        ],
    ),
    (
        "built",
        &[tone(Noise, [900.0, 150.0], [0.0, 0.2], 0.25), note(392.0, 0.12), note(523.0, 0.22)],
    ),
    ("grain", &[tone(Noise, [5000.0, 2500.0], [0.0, 0.25], 0.05)]),
    (
        "crystals",
        &[tone(Sine, [1760.0; 2], [0.0, 0.15], 0.07), tone(Sine, [2350.0; 2], [0.06, 0.3], 0.07)],
    ),
    ("born", &[note(523.0, 0.0), note(659.0, 0.1), note(784.0, 0.2), note(1047.0, 0.3)]),
    ("died", &[note(330.0, 0.0), note(262.0, 0.3), tone(Sine, [220.0; 2], [0.6, 1.5], 0.22)]),
    ("hunger", &[tone(Saw, [90.0, 60.0], [0.0, 0.6], 0.2)]),
    ("loves", &[note(880.0, 0.0), note(1319.0, 0.09)]),
    (
        "power",
        &[tone(Sine, [200.0, 1600.0], [0.0, 0.8], 0.15), note(784.0, 0.4), note(1175.0, 0.55)],
    ),
];

pub fn define(speaker: &mut Speaker) -> Result<()> {
    SOUNDS.iter().try_for_each(|(name, tones)| speaker.define(name, tones))
}

pub fn voice(alien: &Alien) -> &'static str {
    match alien.mood.happiness_bar() {
        _ if alien.mood.craze() > 0.0 => "crazy",
        ..0.52 => "sad",
        ..=0.7 => "calm",
        _ => "happy",
    }
}

pub fn play(event: &Event, colony: &Colony, camera: &Camera, speaker: &mut Speaker) {
    let name = match *event {
        Event::Ordered(id) | Event::Expecting(id, _) => colony.alien(id).map_or("calm", voice),
        Event::Refused(..) => "refused",
        Event::Built(..) => "built",
        Event::Unloaded { at, .. } if !camera.sees(at, 0.0) => return,
        Event::Unloaded { crystals: 0, .. } => "grain",
        Event::Unloaded { .. } => "crystals",
        Event::Born(..) => "born",
        Event::Died(..) => "died",
        Event::Tried(id, _) => match colony.alien(id).and_then(|alien| alien.likes.favourite()) {
            Some(_) => "loves",
            None => "sad",
        },
        Event::Meal(_, 0) => return,
        Event::Meal(..) => "hunger",
        Event::Played(_) => "happy",
        Event::Earned(_) | Event::Invoked(_) => "power",
    };
    speaker.play(name, 1.0);
}
