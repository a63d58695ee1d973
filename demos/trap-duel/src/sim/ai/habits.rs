//! What is learnt about a player, and kept from match to match.

use ai_learning::places::{HeatMap, Histogram};
use ai_learning::traits::{Estimate, Profile, Trait, Traits};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::sim::{Map, Place, Tile, Token};

/// The maps on which places are remembered.
const MAX_MAPS: usize = 16;
/// Places and times lose half their weight in this many rounds.
const HALF_LIFE: f32 = 10.0;
/// The parts into which a round is divided.
const BINS: usize = 6;
/// A trait must lie this many standard errors from what was assumed before it is acted on.
const PROOF: f32 = 2.0;
/// How many events a guess about a place or a time counts for against those seen.
const CAUTION: f32 = 8.0;

/// When a trap might be laid. A step is at the first of these that fits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    /// One was laid at the step before.
    AfterAnother,
    /// The hand is full.
    FullHand,
    /// The other side is within two steps.
    CloseBy,
    /// One was picked up in the last two steps.
    JustArmed,
    /// Any other time.
    Carrying,
}

impl Moment {
    /// All five.
    pub const ALL: [Self; 5] =
        [Self::AfterAnother, Self::FullHand, Self::CloseBy, Self::JustArmed, Self::Carrying];
}

/// Something that a player does with some frequency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tactic {
    /// Laying a trap, among the steps taken with one in hand.
    Lays,
    /// The same, among those onto this kind of place.
    LaysAt(Place),
    /// Choosing this kind of token, among the tokens taken while one was there.
    Takes(Token),
    /// Striking, among the moves made within reach.
    Attacks,
}

const PLACES: [Place; 3] = [Place::Doorway, Place::BesideToken, Place::Open];
const MOMENTS: [&str; 5] = ["after another", "full hand", "close by", "just armed", "carrying"];

impl Tactic {
    /// Its trait's name, and how far an observation moves it: less for those that come up often.
    fn as_trait(self) -> (&'static str, f32) {
        const TAKES: [&str; 4] = ["takes power", "takes hearts", "takes traps", "takes snares"];
        match self {
            Self::Lays => ("lays", 0.004),
            Self::LaysAt(Place::Doorway) => ("lays in doorways", 0.015),
            Self::LaysAt(Place::BesideToken) => ("lays beside tokens", 0.01),
            Self::LaysAt(Place::Open) => ("lays in the open", 0.005),
            Self::Takes(kind) => (TAKES[kind as usize], 0.03),
            Self::Attacks => ("attacks", 0.02),
        }
    }
}

/// A step at which the player could have laid a trap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Chance {
    pub tile: Tile,
    pub place: Place,
    pub moment: Moment,
    pub time: f32,
    pub taken: bool,
}

/// All that one round showed of a player. Times are shares of the round.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub(super) map: (u64, [u32; 2]),
    pub(super) chances: Vec<Chance>,
    pub(super) tactics: Vec<(Tactic, bool)>,
    pub(super) tokens: Vec<(Tile, f32)>,
    pub(super) attacks: Vec<f32>,
}

impl Lesson {
    /// A round on this map, of which nothing has been seen yet.
    pub(super) fn on(map: &Map) -> Self {
        let name = xxhash_rust::xxh3::xxh3_64(map.to_string().as_bytes());
        Self { map: (name, map.size().map(i32::unsigned_abs)), ..Self::default() }
    }
}

/// A player's favourite tiles on one map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Haunts {
    map: u64,
    laid: HeatMap,
    /// The traps that the traits alone would have expected.
    expected: HeatMap,
    tokens: HeatMap,
}

/// A player's profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// The rounds that it rests on.
    pub rounds: u32,
    /// When in a round the player lays traps, takes tokens and attacks.
    pub times: [Histogram; 3],
    /// When the traits alone would have expected the traps.
    expected: Histogram,
    traits: Profile,
    /// The latest map last.
    haunts: Vec<Haunts>,
}

/// The chance of laying a trap at a step, by [`Place`] and [`Moment`].
pub(super) type Odds = [[f32; 5]; 3];

fn traits() -> Result<Traits> {
    let tactics = PLACES.map(Tactic::LaysAt).into_iter().chain(Token::ALL.map(Tactic::Takes));
    let traits = tactics.chain([Tactic::Lays, Tactic::Attacks]).map(|tactic| {
        let (name, rate) = tactic.as_trait();
        let prior = if matches!(tactic, Tactic::Lays | Tactic::LaysAt(_)) { 0.1 } else { 0.5 };
        Trait { rate, prior, ..Trait::new(name) }
    });
    Ok(Traits::new(traits, &MOMENTS)?)
}

fn centre(tile: Tile) -> [f32; 2] {
    tile.map(|x| x as f32 + 0.5)
}

impl Habits {
    /// A player of whom nothing is known.
    pub fn new() -> Result<Self> {
        let expected = Histogram::new(BINS, 1.0, HALF_LIFE)?;
        let (times, traits) = ([(); 3].map(|()| expected.clone()), Profile::new(&traits()?));
        Ok(Self { rounds: 0, times, expected, traits, haunts: Vec::new() })
    }

    /// How often the player uses a tactic, at all times or at one kind of moment.
    pub fn frequency(&self, tactic: Tactic, moment: Option<Moment>) -> Estimate {
        let traits = self.traits.traits();
        let situation = moment.and_then(|moment| traits.situation(MOMENTS[moment as usize]).ok());
        match (traits.id(tactic.as_trait().0), situation) {
            (Ok(id), Some(situation)) => self.traits.get_in(id, situation),
            (Ok(id), None) => self.traits.get(id),
            (Err(_), _) => Estimate { value: 0.5, confidence: 0.0, error: 0.5 },
        }
    }

    /// The odds of a trap at each kind of step. Until it is proven otherwise, each is judged by its
    /// place and its moment apart, those by all steps, and those by the `assumed` chance.
    pub(super) fn odds(&self, assumed: f32) -> Odds {
        let judged = |tactic, moment, guess| self.frequency(tactic, moment).toward(guess, PROOF);
        let overall = judged(Tactic::Lays, None, assumed).max(1e-4);
        PLACES.map(Tactic::LaysAt).map(|there| {
            Moment::ALL.map(|moment| {
                let apart =
                    judged(there, None, overall) * judged(Tactic::Lays, Some(moment), overall);
                judged(there, Some(moment), (apart / overall).min(1.0))
            })
        })
    }

    fn haunts(&self, lesson: &Lesson) -> Option<&Haunts> {
        self.haunts.iter().rfind(|haunts| haunts.map == lesson.map.0)
    }

    /// How many times likelier than its odds a trap is on this tile of a lesson's map at this time.
    pub(super) fn liking(&self, lesson: &Lesson, tile: Tile, time: f32) -> f32 {
        let ratio = |laid: f32, expected: f32| (laid + CAUTION) / (expected + CAUTION);
        let (at, count) = (centre(tile), |times: &Histogram| times.share(time) * times.total());
        let here =
            self.haunts(lesson).map_or(1.0, |own| ratio(own.laid.at(at), own.expected.at(at)));
        here * ratio(count(&self.times[0]), count(&self.expected)).sqrt()
    }

    /// How many times more than usual one of the [`times`](Self::times) has at this time.
    pub(super) fn season(&self, which: usize, time: f32) -> f32 {
        let times = &self.times[which];
        let (total, caution) = (times.total(), CAUTION * BINS as f32);
        (times.share(time) * BINS as f32 * total + caution) / (total + caution)
    }

    /// How much the player wants a token: 0.5 if nothing is known.
    pub(super) fn appetite(&self, lesson: &Lesson, tile: Tile, kind: Token) -> f32 {
        let visits = self.haunts(lesson).map_or(0.0, |haunts| haunts.tokens.at(centre(tile)));
        self.frequency(Tactic::Takes(kind), None).value * (1.0 + visits / CAUTION)
    }

    /// Takes in a round.
    pub fn learn(&mut self, lesson: &Lesson) -> Result<()> {
        let (map, size) = lesson.map;
        let mut haunts = match self.haunts.iter().position(|haunts| haunts.map == map) {
            Some(index) => self.haunts.remove(index),
            None => {
                let cold = HeatMap::new(size, [0.0; 2], 1.0, HALF_LIFE)?;
                Haunts { map, laid: cold.clone(), expected: cold.clone(), tokens: cold }
            }
        };
        for heat in [&mut haunts.laid, &mut haunts.expected, &mut haunts.tokens] {
            heat.fade(1.0);
        }
        self.times.iter_mut().chain([&mut self.expected]).for_each(|times| times.fade(1.0));
        let traits = self.traits.traits().clone();
        for &(tactic, used) in &lesson.tactics {
            self.traits.observe(traits.id(tactic.as_trait().0)?, used)?;
        }
        for chance in &lesson.chances {
            let moment = traits.situation(MOMENTS[chance.moment as usize])?;
            for tactic in [Tactic::Lays, Tactic::LaysAt(chance.place)] {
                self.traits.observe_in(traits.id(tactic.as_trait().0)?, moment, chance.taken)?;
            }
        }
        let odds = self.odds(0.1);
        for &Chance { tile, place, moment, time, taken } in &lesson.chances {
            let expected = odds[place as usize][moment as usize];
            haunts.expected.add(centre(tile), expected)?;
            self.expected.add(time, expected)?;
            haunts.laid.add(centre(tile), taken.into())?;
            self.times[0].add(time, taken.into())?;
        }
        for &(tile, time) in &lesson.tokens {
            haunts.tokens.add(centre(tile), 1.0)?;
            self.times[1].add(time, 1.0)?;
        }
        lesson.attacks.iter().try_for_each(|&time| self.times[2].add(time, 1.0))?;
        self.haunts.drain(..self.haunts.len().saturating_sub(MAX_MAPS - 1));
        self.haunts.push(haunts);
        self.rounds = self.rounds.saturating_add(1);
        Ok(())
    }
}
