//! The pheromone field, against the laws of diffusion and decay.

use ai_steering::pheromone::{Channel, Field, FieldSettings};
use proptest::prelude::*;

fn field(cells: [usize; 2], evaporation: f32, diffusion: f32) -> Field {
    let channels = vec![Channel { evaporation, diffusion, ..Channel::default() }; 2];
    Field::new(FieldSettings { cells, channels, ..FieldSettings::default() }).unwrap()
}

fn middle([x, y]: [usize; 2]) -> [f32; 2] {
    [x as f32 + 0.5, y as f32 + 0.5]
}

#[test]
fn a_uniform_field_stays_uniform_and_has_no_slope_even_beside_walls() {
    let mut field = field([9, 7], 0.2, 3.0);
    for y in 0..5 {
        field.set_wall([4, y], true).unwrap();
    }
    for i in 0..63 {
        field.deposit(0, middle([i % 9, i / 9]), 0.7).unwrap();
    }
    for _ in 0..50 {
        field.step(0.1);
    }
    let level = field.values(0)[0];
    assert!((level - 0.7 / std::f32::consts::E).abs() < 1e-5);
    assert_eq!(field.values(0).iter().filter(|&&value| value == level).count(), 58);
    for at in [[0.1, 0.1], [3.9, 2.2], [4.4, 5.1], [8.9, 6.9]] {
        assert_eq!((field.sample(0, at), field.gradient(0, at).norm()), (level, 0.0));
    }
}

#[test]
fn one_deposit_decays_to_exactly_zero() {
    let mut field = field([16, 16], 0.5, 0.5);
    field.deposit(1, [8.0, 8.0], 1000.0).unwrap();
    field.step(0.1);
    assert!(field.sample(1, [8.5, 8.5]) > 700.0 && field.sample(0, [8.5, 8.5]) == 0.0);
    for _ in 0..400 {
        field.step(0.1);
    }
    assert!(field.values(1).iter().all(|&value| value == 0.0));
}

#[test]
fn a_drop_spreads_as_the_diffusion_equation_says_at_any_step() {
    for steps in [1, 240] {
        let mut field = field([41, 41], 0.0, 1.5);
        field.deposit(0, middle([20, 20]), 1.0).unwrap();
        for _ in 0..steps {
            field.step(4.0 / steps as f32);
        }
        let moment =
            |(cell, value): (usize, &f32)| value * ((cell % 41).abs_diff(20).pow(2)) as f32;
        let variance: f32 = field.values(0).iter().enumerate().map(moment).sum();
        assert!((variance - 2.0 * 1.5 * 4.0).abs() < 0.01, "{variance}");
    }
}

#[test]
fn pheromone_neither_diffuses_nor_is_sampled_through_a_diagonal_wall() {
    let mut field = field([8, 8], 0.0, 2.0);
    for i in 0..8 {
        field.set_wall([i, i], true).unwrap();
    }
    field.deposit(0, middle([4, 3]), 9.0).unwrap();
    field.step(3.0);
    for at in [[3.99, 4.01], [3.5, 4.5], [0.5, 7.5]] {
        assert_eq!((field.sample(0, at), field.gradient(0, at).norm()), (0.0, 0.0));
    }
}

#[test]
fn the_gradient_of_a_ramp_is_its_slope_and_bad_input_is_refused() {
    let settings = FieldSettings {
        cell_size: 2.0,
        origin: [-8.0; 2],
        cells: [8; 2],
        ..FieldSettings::default()
    };
    let mut field = Field::new(settings).unwrap();
    for [x, y] in (0..64).map(|i| [i % 8, i / 8].map(|i| 2.0 * i as f32 - 7.0)) {
        field.deposit(0, [x, y], 50.0 + 3.0 * x - y).unwrap();
    }
    assert!((field.sample(0, [0.3, 1.6]) - 49.3).abs() < 1e-4);
    assert!((field.gradient(0, [0.3, 1.6]) - ai_steering::Vector::from([3.0, -1.0])).norm() < 1e-4);
    assert_eq!(field.sample(0, [f32::NAN, 1e30]) + field.gradient(7, [0.0; 2]).norm(), 0.0);
    assert!(field.deposit(0, [0.0; 2], f32::NAN).unwrap_err().to_string().starts_with("amount"));
    assert_eq!(
        field.deposit(1, [0.0; 2], 1.0).unwrap_err().to_string(),
        "there is no channel 1: there are 1"
    );
    assert!(
        Field::new(FieldSettings { cells: [usize::MAX; 2], ..FieldSettings::default() }).is_err()
    );
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_pass_has_the_bits_of_the_plain_stencil(width in 1usize..40, cells in prop::collection::vec(-3f32..9.0, 40..160)) {
        let height = cells.len() / width;
        let mut field = field([width, height], 0.0, 1.0);
        for (i, &amount) in cells.iter().enumerate().take(width * height) {
            field.set_wall([i % width, i / width], amount < 0.0).unwrap();
            field.deposit(0, middle([i % width, i / width]), amount).unwrap();
        }
        field.step(0.125);
        for (i, &value) in field.values(0).iter().enumerate() {
            let inflow = |x: usize, y: usize| {
                let is_open = x < width && y < height && cells[y * width + x] >= 0.0;
                if is_open { cells[y * width + x] - cells[i] } else { 0.0 }
            };
            let x = i % width;
            let y = i / width;
            let flow = (inflow(x.wrapping_sub(1), y) + inflow(x + 1, y)) + (inflow(x, y.wrapping_sub(1)) + inflow(x, y + 1));
            assert_eq!(value, if cells[i] < 0.0 { 0.0 } else { cells[i] + flow * 0.125 });
        }
    }

    #[test]
    fn diffusion_conserves_mass(width in 1usize..9, cells in prop::collection::vec(-3f32..9.0, 8..70), dt in prop_oneof![0.01f32..40.0, 900f32..1e5, Just(f32::MAX)]) {
        let mut field = field([width, cells.len() / width], 0.0, 1.0);
        for (i, &amount) in cells.iter().enumerate().take(cells.len() / width * width) {
            field.set_wall([i % width, i / width], amount < 0.0).unwrap();
            field.deposit(0, middle([i % width, i / width]), amount).unwrap();
        }
        let before: f32 = field.values(0).iter().sum();
for _ in 0..5 { field.step(dt); }
        assert!((field.values(0).iter().sum::<f32>() - before).abs() <= 1e-4 * before);
        assert!(field.values(0).iter().zip(&cells).all(|(&now, &was)| now >= 0.0 && (was >= 0.0 || now == 0.0)));
    }
}

#[test]
fn with_a_half_life_of_zero_a_trail_is_followed_by_its_newest_mark() {
    let mut marks = ai_steering::pheromone::Marks::new(Default::default()).unwrap();
    marks.lay((), [-2.0, 0.0], [1.0, 0.0], 9.0).unwrap();
    marks.step(1.0);
    marks.lay((), [0.0, 2.0], [0.0, 1.0], 9.0).unwrap();
    assert_eq!(marks.follow([0.0, 0.0], 3.0, 0.0, |_| true), Some([0.0, 1.0].into()));
}
