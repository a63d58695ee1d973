//! Events, turned into messages, remarks and little effects that fade.

use macroquad::prelude::{Vec2, get_frame_time};
use shell::Frame;
use shell::egui::Color32;

use super::{art, speech, tabs, xy};
use crate::sim::{AlienId, Colony, DT, Death, Event, Job};

const MESSAGES: usize = 4;
/// How long things last, in seconds of the player's time.
const MESSAGE_SECONDS: f32 = 9.0;
const REMARK_SECONDS: f32 = 4.0;
/// In game seconds.
const FLOATER_SECONDS: f32 = 1.6;

/// A few words that rise from a place.
pub struct Floater {
    pub at: Vec2,
    pub text: String,
    pub colour: Color32,
    /// From 0 to 1.
    pub age: f32,
}

#[derive(Default)]
pub struct News {
    /// Game seconds, for animation.
    pub clock: f32,
    /// Each with its age from 0 to 1, as are those below.
    pub messages: Vec<(String, Color32, f32)>,
    pub ripples: Vec<(Vec2, f32)>,
    pub floaters: Vec<Floater>,
    remarks: Vec<(AlienId, String, f32)>,
}

impl News {
    pub fn tell(&mut self, text: impl Into<String>, colour: Color32) {
        let text = text.into();
        self.messages.retain(|message| message.0 != text);
        self.messages.push((text, colour, 0.0));
        self.messages.drain(..self.messages.len().saturating_sub(MESSAGES));
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.tell(text, art::BAD);
    }

    pub fn ripple(&mut self, at: Vec2) {
        self.ripples.push((at, 0.0));
    }

    pub fn remark_of(&self, id: AlienId) -> Option<&str> {
        self.remarks.iter().find(|remark| remark.0 == id).map(|remark| remark.1.as_str())
    }

    fn say(&mut self, id: AlienId, text: String) {
        self.remarks.retain(|remark| remark.0 != id);
        self.remarks.push((id, text, 0.0));
    }

    fn float(&mut self, at: Vec2, text: String, colour: Color32) {
        self.floaters.push(Floater { at, text, colour, age: 0.0 });
    }

    /// Ages everything by a frame. Words last as long at any game speed, and stay in a pause.
    pub fn fade(&mut self, frame: &Frame) {
        self.clock = (self.clock + frame.dt) % 3600.0;
        let seconds = get_frame_time().min(0.1);
        self.ripples.retain_mut(|ripple| older(&mut ripple.1, 2.0 * seconds));
        if frame.dt > 0.0 {
            self.age(seconds);
        }
    }

    fn age(&mut self, seconds: f32) {
        self.messages.retain_mut(|message| older(&mut message.2, seconds / MESSAGE_SECONDS));
        self.remarks.retain_mut(|remark| older(&mut remark.2, seconds / REMARK_SECONDS));
    }

    pub fn ticked(&mut self, colony: &Colony) {
        // Ticks age things a little too, or a game that runs with no frames would pile them up.
        self.age(0.15 * DT);
        self.floaters.retain_mut(|floater| older(&mut floater.age, DT / FLOATER_SECONDS));
        self.ripples.retain_mut(|ripple| older(&mut ripple.1, 0.1 * DT));
        for event in &colony.events {
            self.hear(event, colony);
        }
    }

    fn hear(&mut self, event: &Event, colony: &Colony) -> Option<()> {
        match *event {
            Event::Ordered(id) => self.remarks.retain(|remark| remark.0 != id),
            Event::Refused(id, why) => match id.and_then(|id| colony.alien(id)) {
                Some(alien) => {
                    self.say(alien.id, format!("{why}."));
                    self.warn(format!("{}: {why}", alien.name));
                }
                None => self.warn(why.to_string()),
            },
            Event::Built(_, at) => self.ripple(xy(at)),
            Event::Unloaded { at, grain, crystals } => {
                let loads = [(grain, art::GRAIN, 0.0), (crystals, art::CRYSTAL, 22.0)];
                for (count, colour, lift) in loads.into_iter().filter(|load| load.0 > 0) {
                    self.float(xy(at) - Vec2::Y * lift, format!("+{count}"), colour);
                }
            }
            Event::Expecting(id, litter) => {
                self.say(id, format!("{} little ones, in {} days!", litter.size, litter.days));
            }
            Event::Born(id, count) => {
                let parent = colony.alien(id)?;
                self.ripple(xy(parent.position));
                self.say(id, "They're here!".into());
                self.tell(format!("{} has had a litter of {count}", parent.name), art::GOOD);
            }
            Event::Died(ref name, death) => self.warn(match death {
                Death::OldAge => format!("{name} has died of old age"),
                Death::PoorDiet => format!("{name} has died early: the store is too low"),
                Death::Starvation => format!("{name} has starved"),
            }),
            Event::Tried(id, job) => {
                let alien = colony.alien(id)?;
                let favourite = alien.likes.favourite();
                self.say(id, speech::opinion(job, favourite == Some(job)));
                match favourite {
                    Some(job) => {
                        self.tell(format!("♥ {} loves {}", alien.name, job.name()), art::GOOD)
                    }
                    None if job == Job::Idling => {}
                    None => {
                        self.tell(format!("{} dislikes {}", alien.name, job.name()), art::PLAIN)
                    }
                }
            }
            Event::Meal(..) => {}
            Event::Played(id) => {
                self.say(id, "Hee hee! Again, again!".into());
                self.ripple(xy(colony.alien(id)?.position));
            }
            Event::Earned(power) => {
                self.tell(format!("God power earned: {}", tabs::power_words(power)[0]), art::GRAIN);
            }
            Event::Invoked(power) => {
                self.tell(tabs::power_words(power)[1], art::GRAIN);
                colony.aliens.iter().take(200).for_each(|alien| self.ripple(xy(alien.position)));
            }
        }
        Some(())
    }
}

/// Adds to an age, and says whether the thing lives on.
fn older(age: &mut f32, by: f32) -> bool {
    *age += by;
    *age < 1.0
}
