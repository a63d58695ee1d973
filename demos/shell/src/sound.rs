//! Sounds, synthesised from a few numbers each.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::io::Cursor;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use anyhow::Result;
use macroquad::audio::{PlaySoundParams, Sound, load_sound_from_bytes, play_sound};
use macroquad::time::get_time;

/// Whether this build can make a sound.
const AUDIBLE: bool = cfg!(any(feature = "sound", not(target_os = "linux")));
const RATE: u32 = 44_100;
/// A sound is not played again within this many seconds, so that a crowd does not roar.
const REST: f64 = 0.06;

/// A tone's character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wave {
    /// Soft.
    Sine,
    /// Hollow.
    Square,
    /// Harsh.
    Saw,
    /// A hiss or, when low, a rumble.
    Noise,
}

/// One note that slides in pitch and dies away. A sound is a few of them together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    /// Its character.
    pub wave: Wave,
    /// Its first and last pitch, in hertz.
    pub pitch: [f32; 2],
    /// When it starts and ends, in seconds.
    pub time: [f32; 2],
    /// From 0 to 1.
    pub volume: f32,
}

type Loading = Pin<Box<dyn Future<Output = Option<Sound>>>>;

/// Plays sounds by name.
#[derive(Default)]
pub struct Speaker {
    muted: bool,
    loading: BTreeMap<&'static str, Loading>,
    /// Each sound, and when it was last played.
    sounds: BTreeMap<&'static str, (Sound, f64)>,
}

impl std::fmt::Debug for Speaker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.sounds.keys()).finish()
    }
}

impl Speaker {
    pub(crate) fn muted() -> Self {
        Self { muted: true, ..Self::default() }
    }

    /// Makes a sound, in place of any other of that name.
    pub fn define(&mut self, name: &'static str, tones: &[Tone]) -> Result<()> {
        if AUDIBLE {
            let bytes = wav(&mix(tones))?;
            self.loading
                .insert(name, Box::pin(async move { load_sound_from_bytes(&bytes).await.ok() }));
        }
        Ok(())
    }

    /// Plays a sound at a volume from 0 to 1.
    pub fn play(&mut self, name: &str, volume: f32) {
        if let Some((sound, last)) = self.sounds.get_mut(name)
            && !self.muted
            && volume > 0.0
            && get_time() > *last + REST
        {
            *last = get_time();
            play_sound(sound, PlaySoundParams { looped: false, volume });
        }
    }

    /// Whether sound is on, if this build has any.
    pub(crate) fn is_on(&self) -> Option<bool> {
        AUDIBLE.then_some(!self.muted)
    }

    pub(crate) fn toggle(&mut self) {
        self.muted ^= true;
    }

    /// Loading takes frames on the web, and the game must not wait for it.
    pub(crate) fn load_new_sounds(&mut self) {
        self.loading.retain(|&name, loading| {
            let poll = loading.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            let Poll::Ready(sound) = poll else { return true };
            self.sounds.extend(sound.map(|sound| (name, (sound, 0.0))));
            false
        });
    }
}

fn mix(tones: &[Tone]) -> Vec<f32> {
    let at = |seconds: f32| (seconds * RATE as f32) as usize;
    let mut samples = vec![0.0; tones.iter().map(|tone| at(tone.time[1])).max().unwrap_or(0)];
    for tone in tones {
        let (count, mut cycles) = (at(tone.time[1]).saturating_sub(at(tone.time[0])), 0.0f32);
        for (index, sample) in samples.iter_mut().skip(at(tone.time[0])).take(count).enumerate() {
            let done = index as f32 / count as f32;
            cycles += (tone.pitch[0] + (tone.pitch[1] - tone.pitch[0]) * done) / RATE as f32;
            let level = match tone.wave {
                Wave::Sine => libm::sinf(cycles.fract() * TAU),
                Wave::Square => (0.5 - cycles.fract()).signum(),
                Wave::Saw => cycles.fract() * 2.0 - 1.0,
                // A new level, by a hash, in each cycle.
                Wave::Noise => {
                    (cycles as u32).wrapping_mul(0x9e37_79b9).wrapping_pow(3) as i32 as f32
                        / i32::MAX as f32
                }
            };
            let attack = (index as f32 / 120.0).min(1.0);
            *sample += level * tone.volume * attack * (1.0 - done) * (1.0 - done);
        }
    }
    samples
}

fn wav(samples: &[f32]) -> Result<Vec<u8>> {
    let sample_format = hound::SampleFormat::Int;
    let mut bytes = Cursor::new(Vec::new());
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::new(&mut bytes, spec)?;
    samples.iter().try_for_each(|sample| writer.write_sample((sample * 32_767.0) as i16))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_has_its_pitch_and_dies_away() {
        let samples =
            mix(&[Tone { wave: Wave::Sine, pitch: [440.0; 2], time: [0.5, 1.5], volume: 1.0 }]);
        let rises = samples.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert!(rises.abs_diff(440) <= 1, "{rises}");
        assert!(samples[..22_050].iter().chain(samples.last()).all(|sample| sample.abs() < 1e-6));
    }
}
