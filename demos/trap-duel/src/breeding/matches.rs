//! One match between an AI and a rival, on a generated map.

use ai_genetic::Space;
use anyhow::Result;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use runner::{Assets, Options, Session, Simulation};

use crate::sim::ai::{Genome, Habits, Mind, Style};
use crate::sim::{
    Bot, Bout, Duel, Habit, Kit, Map, OPPONENT, Order, PLAYER, Settings, Tally, Wits,
};

/// Who takes the player's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rival {
    /// An AI whose every gene is drawn evenly from its range.
    Random,
    /// An AI with the default genome.
    Default,
    /// A bot.
    Bot(Habit),
}

/// The AI that is being measured.
#[derive(Clone, Copy, Debug)]
pub struct Contestant<'a> {
    /// Its character.
    pub genome: &'a Genome,
    /// How much it makes of what it sees.
    pub wits: Wits,
    /// What it knows of its rival beforehand.
    pub habits: Option<&'a Habits>,
}

impl<'a> From<&'a Genome> for Contestant<'a> {
    fn from(genome: &'a Genome) -> Self {
        Self { genome, wits: Wits::Learning, habits: None }
    }
}

/// How a match went for the contestant.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    /// 1 for a win, ½ for a draw and 0 for a loss.
    pub win: f64,
    /// Its share of all the points.
    pub share: f64,
    /// What it did.
    pub own: Tally,
    /// What its rival did.
    pub rival: Tally,
}

impl Record {
    /// The mean of something over some matches.
    pub fn mean(records: &[Self], of: impl Fn(&Self) -> f64) -> f64 {
        records.iter().map(of).sum::<f64>() / records.len() as f64
    }

    /// What the contestant did in an average one of some matches.
    pub fn style(records: &[Self]) -> Style {
        let counts = |own: Tally| [own.traps_laid, own.tokens, own.attacks];
        Style::of([0, 1, 2].map(|which| Self::mean(records, |r| counts(r.own)[which].into())))
    }
}

/// The rules under which matches are played.
#[derive(Clone, Debug)]
pub struct Ring {
    /// The figures.
    pub settings: Settings,
    /// The tree and the roster.
    pub kit: Kit,
}

enum Seat {
    Mind(Box<Mind>),
    Bot(Box<Bot>),
}

impl Ring {
    /// The rules that a game with these options would have.
    pub fn new(options: &Options) -> Result<Self> {
        let assets = Assets::new(Duel::GAME.assets, options.assets.as_deref())?;
        let session = Session::<Duel>::open(options, &assets)?;
        Ok(Self { settings: session.sim().settings().clone(), kit: session.sim().kit.clone() })
    }

    /// Plays a match, and gives what the contestant knows of its rival by the end. The seed alone
    /// decides the map, the tokens' dice and a random rival's genes.
    pub fn play(&self, seed: u64, own: Contestant<'_>, rival: Rival) -> Result<(Record, Habits)> {
        let (rng, default) = (&mut Pcg32::seed_from_u64(seed), &self.kit.default);
        let map = Map::generate(rng);
        let [dice, own_seed, rival_seed] = [(); 3].map(|()| rng.next_u64());
        let mut mind = Mind::new(own_seed, own.genome.clone(), own.wits, &map)?;
        own.habits.into_iter().for_each(|habits| mind.watch.assume(habits.clone()));
        let seat = |genome| Mind::new(rival_seed, genome, Wits::Learning, &map).map(Box::new);
        let mut seat = match rival {
            Rival::Random => Seat::Mind(seat(default.with_genes(&default.space()?.random(rng))?)?),
            Rival::Default => Seat::Mind(seat(default.clone())?),
            Rival::Bot(habit) => Seat::Bot(Bot::new(rival_seed, habit).into()),
        };
        let mut bout = Bout::new(dice, self.settings.clone(), map)?;
        while !bout.is_over() {
            let mut orders = [Order::default(); 2];
            if bout.resting {
                bout.begin_round();
            } else {
                if bout.fighters[PLAYER].body.is_ready() {
                    orders[PLAYER] = match &mut seat {
                        Seat::Mind(mind) => mind.act(&bout.percepts(PLAYER)),
                        Seat::Bot(bot) => bot.act(&bout.percepts(PLAYER)),
                    };
                }
                if bout.fighters[OPPONENT].body.is_ready() {
                    orders[OPPONENT] = mind.act(&bout.percepts(OPPONENT));
                }
                bout.tick(orders);
            }
            mind.observe(&bout.percepts(OPPONENT));
            if let Seat::Mind(mind) = &mut seat {
                mind.observe(&bout.percepts(PLAYER));
            }
        }
        let [theirs, ours] = [PLAYER, OPPONENT].map(|side| f64::from(bout.score(side)) + 1.0);
        let record = Record {
            win: bout.leader().map_or(0.5, |side| (side == OPPONENT).into()),
            share: ours / (ours + theirs),
            own: bout.fighters[OPPONENT].tally,
            rival: bout.fighters[PLAYER].tally,
        };
        Ok((record, mind.watch.habits))
    }
}

/// The seed of a match in a series. Breeding's are odd and a trial's are even, so they never meet.
pub(super) fn match_seed(series: u64, index: u32, breeding: bool) -> u64 {
    let drawn = xxhash_rust::xxh3::xxh3_64_with_seed(&index.to_le_bytes(), series);
    drawn << 1 | u64::from(breeding)
}
