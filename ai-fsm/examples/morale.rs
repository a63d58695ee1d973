//! A fuzzy machine driven by `ai-fuzzy`. Rules turn what a soldier senses into fear and anger; the
//! machine gives those inertia, and blends the speeds of the states that they lead to.
//!
//! The two crates meet through plain numbers, so neither depends on the other.

use ai_fsm::fuzzy::Machine;
use ai_fuzzy::Model;
use ai_fuzzy::Shape::{Ramp, Triangle};

ai_fsm::names! {
    enum Stance { Hold, Charge, Flee }
    enum Feeling { Anger, Fear }
}

const STANCES: &str = "(states: [
    (name: Hold, transitions: [
        (to: Charge, when: [(input: Anger, from: 0.3, to: 0.8)], rate: 1),
        (to: Flee, when: [(input: Fear, from: 0.3, to: 0.8)], rate: 2),
    ]),
    (name: Charge, transitions: [
        (to: Flee, when: [(input: Fear, from: 0.3, to: 0.8)], rate: 1),
        (to: Hold, when: [(input: Anger, from: 0.4, to: 0.2)], rate: 0.5),
    ]),
    (name: Flee, transitions: [(to: Hold, when: [(input: Fear, from: 0.4, to: 0.2)], rate: 0.4)]),
])";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let levels = [("low", Triangle(0.0, 0.1, 0.2)), ("high", Triangle(0.8, 0.9, 1.0))];
    let rules = Model::new("morale")
        .input("distance", 0.0..=30.0, [("near", Ramp(30.0, 0.0)), ("far", Ramp(0.0, 30.0))])
        .input("health", 0.0..=1.0, [("poor", Ramp(1.0, 0.0)), ("good", Ramp(0.0, 1.0))])
        .output("anger", 0.0..=1.0, levels.clone())
        .output("fear", 0.0..=1.0, levels)
        .rule("if distance is far then anger is low and fear is low")
        .rule("if distance is near and health is good then anger is high and fear is low")
        .rule("if distance is near and health is poor then anger is low and fear is high")
        .build()?;
    let distance = rules.input("distance")?;
    let health = rules.input("health")?;
    let feelings = [rules.output("anger")?, rules.output("fear")?];
    let machine = Machine::<Stance, Feeling>::from_ron("stances", STANCES)?;

    let mut evaluator = rules.evaluator();
    let mut soldier = machine.start(&mut |_| 0.0);
    println!("second  distance  health  Hold  Charge  Flee  speed  mostly");
    for tick in 0..=200u8 {
        // The enemy closes in, wounds the soldier, and leaves.
        let seconds = f32::from(tick) / 10.0;
        let away = (((seconds - 8.0).abs() - 4.0) * 8.0).clamp(0.0, 30.0);
        let strength = (1.0 - (seconds - 6.0) / 4.0).clamp(0.1, 1.0);
        evaluator.set(distance, away)?;
        evaluator.set(health, strength)?;
        evaluator.evaluate();
        machine.tick(&mut soldier, 0.1, &mut |feeling| {
            evaluator.get(feelings[feeling as usize]).unwrap_or(0.0)
        });

        let [speed] = soldier.blend(|stance| match stance {
            Stance::Hold => [0.0],
            Stance::Charge => [4.0],
            Stance::Flee => [-6.0],
        });
        if tick % 10 == 0 {
            let [hold, charge, flee] =
                [Stance::Hold, Stance::Charge, Stance::Flee].map(|stance| soldier.degree(stance));
            print!("{seconds:6}{away:10.1}{strength:8.2}{hold:6.2}{charge:8.2}{flee:6.2}");
            println!("{speed:7.1}  {:?}", soldier.strongest());
        }
    }
    Ok(())
}
