//! A sound for each event.

use anyhow::Result;
use shell::Wave::{Noise, Saw, Sine, Square};
use shell::{Speaker, Tone, Wave};

use crate::sim::{Event, Heist, Mood, Sound};

/// Sounds fade to nothing at this many metres.
const EARSHOT: f32 = 24.0;

const fn tone(wave: Wave, pitch: [f32; 2], time: [f32; 2], volume: f32) -> Tone {
    Tone { wave, pitch, time, volume }
}

const fn note(pitch: f32, start: f32, end: f32) -> Tone {
    tone(Sine, [pitch; 2], [start, end], 0.22)
}

const SOUNDS: &[(&str, &[Tone])] = &[
    ("step", &[tone(Noise, [900.0, 200.0], [0.0, 0.07], 0.16)]),
    ("coin", &[note(2350.0, 0.0, 0.15), note(3130.0, 0.1, 0.3), note(2790.0, 0.2, 0.45)]),
    ("scrape", &[tone(Noise, [320.0, 180.0], [0.0, 0.45], 0.3)]),
    (
        "door",
        &[
            tone(Noise, [500.0, 1400.0], [0.0, 0.2], 0.08),
            tone(Sine, [120.0, 70.0], [0.12, 0.28], 0.25),
        ],
    ),
    (
        "click",
        &[
            tone(Square, [900.0, 700.0], [0.0, 0.03], 0.12),
            tone(Square, [500.0, 300.0], [0.07, 0.12], 0.12),
        ],
    ),
    (
        "treasure",
        &[
            note(784.0, 0.0, 0.3),
            note(988.0, 0.1, 0.4),
            note(1175.0, 0.2, 0.5),
            note(1568.0, 0.3, 0.9),
        ],
    ),
    ("suspicious", &[tone(Sine, [300.0, 460.0], [0.0, 0.3], 0.25)]),
    (
        "alert",
        &[
            tone(Saw, [620.0, 930.0], [0.0, 0.12], 0.16),
            tone(Saw, [988.0, 980.0], [0.08, 0.6], 0.14),
        ],
    ),
    (
        "alarm",
        &[
            tone(Square, [880.0; 2], [0.0, 0.45], 0.06),
            tone(Square, [660.0; 2], [0.45, 0.95], 0.06),
        ],
    ),
    ("shot", &[tone(Saw, [1800.0, 250.0], [0.0, 0.16], 0.14)]),
    (
        "hit",
        &[
            tone(Saw, [160.0, 50.0], [0.0, 0.3], 0.3),
            tone(Noise, [3000.0, 500.0], [0.0, 0.12], 0.2),
        ],
    ),
    (
        "heart",
        &[tone(Sine, [70.0, 45.0], [0.0, 0.14], 0.5), tone(Sine, [62.0, 40.0], [0.18, 0.34], 0.4)],
    ),
    ("caught", &[note(311.0, 0.0, 0.4), note(294.0, 0.3, 0.7), note(220.0, 0.6, 1.5)]),
    (
        "escaped",
        &[
            note(523.0, 0.0, 0.3),
            note(659.0, 0.15, 0.45),
            note(784.0, 0.3, 0.6),
            note(1047.0, 0.45, 1.4),
        ],
    ),
];

pub fn define(speaker: &mut Speaker) -> Result<()> {
    SOUNDS.iter().try_for_each(|(name, tones)| speaker.define(name, tones))
}

/// Plays the sounds of the last tick.
pub fn play(game: &Heist, speaker: &mut Speaker) {
    let here = game.thief.body.position;
    for event in &game.world.events {
        let (name, place) = match *event {
            Event::Noise(noise) => match noise.sound {
                Sound::Footstep => ("step", noise.position),
                Sound::Coin => ("coin", noise.position),
                Sound::Scrape => ("scrape", noise.position),
                Sound::Glass => ("treasure", noise.position),
            },
            Event::Door(place) => ("door", place),
            Event::Click(place) => ("click", place),
            Event::Mood(place, Mood::Suspicious) => ("suspicious", place),
            Event::Mood(place, Mood::Alert) => ("alert", place),
            Event::Mood(..) => continue,
            Event::Shot(place) => ("shot", place),
            Event::Hit => ("hit", here),
            Event::Ended(has_won) => (if has_won { "escaped" } else { "caught" }, here),
        };
        speaker.play(name, 1.0 - (place - here).norm() / EARSHOT);
    }
    if game.world.alarm > 0.0 && game.ticks.is_multiple_of(30) {
        speaker.play("alarm", 1.0);
    }
    // A heartbeat, which grows louder as a guard comes closer.
    if game.ticks.is_multiple_of(24) {
        let distances = game.shown_guards().map(|guard| (guard.body.position - here).norm());
        speaker.play("heart", 1.0 - distances.fold(f32::INFINITY, f32::min) / 7.0);
    }
}
