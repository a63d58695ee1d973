//! The match that is tuned: a lander whose throttle is a fuzzy controller.

use ai_fuzzy::Engine;
use ai_genetic::Reals;
use ai_genetic::rand::{RngExt, SeedableRng};
use anyhow::Result;
use rand_pcg::Pcg32;

/// Seconds a step, and in the longest flight.
pub const STEP: f32 = 0.1;
pub const LONGEST: f32 = 20.0;
/// The acceleration at full throttle, in m/s².
const ENGINE: f32 = 25.0;

#[derive(Clone, Default)]
pub struct Flight {
    /// The height and the throttle at each step.
    pub track: Vec<[f32; 2]>,
    pub top_speed: f32,
    /// The speed at the ground, or if it never got there the speed that it would fall at, up to 50.
    pub impact: f32,
}

impl Flight {
    pub fn seconds(&self) -> f32 {
        self.track.len() as f32 * STEP
    }

    /// Lower is better: land soon, and above all softly.
    pub fn cost(&self) -> f64 {
        f64::from(self.seconds() + 2.0 * self.impact)
    }
}

pub struct Lander {
    engine: Engine,
    pub gravity: f32,
}

impl Lander {
    pub fn new() -> Result<Self> {
        let engine = Engine::read("lander.fll", include_str!("../../../assets/lander.fll"))?;
        Ok(Self { engine, gravity: 9.8 })
    }

    /// Where the rules' thrusts are among the engine's numbers, with their values and ranges.
    fn thrusts(&self) -> impl Iterator<Item = (usize, ai_fuzzy::Parameter)> {
        let parameters = self.engine.parameters().into_iter().enumerate();
        parameters.filter(|(_, parameter)| parameter.name.starts_with("thrust."))
    }

    pub fn space(&self) -> Result<Reals> {
        Ok(Reals::with_bounds(self.thrusts().map(|(_, thrust)| thrust.range.map(f64::from)))?)
    }

    /// The genes that the rule file has.
    pub fn untuned(&self) -> Vec<f64> {
        self.thrusts().map(|(_, thrust)| thrust.value.into()).collect()
    }

    /// One landing. A trial seed varies the starting height and adds gusts; with none, the air is calm.
    pub fn fly(&self, genes: &[f64], seed: Option<u64>) -> Result<Flight> {
        let mut values = self.engine.values();
        self.thrusts().zip(genes).for_each(|((place, _), &gene)| values[place] = gene as f32);
        let engine = self.engine.with_values(&values)?;
        let (senses, throttle) =
            ([engine.input("height")?, engine.input("speed")?], engine.output("thrust")?);
        let (mut pilot, mut rng) = (engine.evaluator(), seed.map(Pcg32::seed_from_u64));
        let mut luck = |most: f32| rng.as_mut().map_or(0.0, |rng| rng.random_range(-most..most));
        let (mut height, mut speed, mut flight) = (90.0 + luck(10.0), 0.0f32, Flight::default());
        while height > 0.0 && flight.seconds() < LONGEST {
            pilot.set(senses[0], height)?;
            pilot.set(senses[1], speed)?;
            pilot.evaluate();
            let thrust = pilot.get(throttle).unwrap_or(0.0);
            flight.track.push([height, thrust]);
            speed += (self.gravity - ENGINE * thrust + luck(3.0)) * STEP;
            height -= speed * STEP;
            flight.top_speed = flight.top_speed.max(speed);
        }
        flight.impact = (speed * speed + 2.0 * self.gravity * height.max(0.0)).sqrt().min(50.0);
        Ok(flight)
    }
}
