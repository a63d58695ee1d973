//! The standard problems with several objectives (ZDT and DTLZ2), and the hypervolume of a front.

use std::f64::consts::{FRAC_PI_2, PI};

use ai_genetic::{Direction, Nsga2, Reals, Scores, Search};
use anyhow::Result;

use crate::genetic::budget;

/// The budget of a run.
pub const EVALUATIONS: u64 = 25_000;

/// A problem whose objectives are all minimised, at pymoo's default size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    /// A convex front.
    Zdt1,
    /// A concave front.
    Zdt2,
    /// A front in five pieces.
    Zdt3,
    /// A convex front behind very many local ones.
    Zdt4,
    /// A concave front along which solutions are unevenly dense.
    Zdt6,
    /// Three objectives, with an eighth of a sphere as the front.
    Dtlz2,
}

impl Problem {
    /// Every problem.
    pub const ALL: [Self; 6] =
        [Self::Zdt1, Self::Zdt2, Self::Zdt3, Self::Zdt4, Self::Zdt6, Self::Dtlz2];

    /// Its name in pymoo.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The objectives at a point.
    pub fn objectives(self, x: &[f64]) -> Vec<f64> {
        let mean = x[1..].iter().sum::<f64>() / (x.len() - 1) as f64;
        let g = 1.0 + 9.0 * mean;
        match self {
            Self::Zdt1 => vec![x[0], g - (x[0] * g).sqrt()],
            Self::Zdt2 => vec![x[0], g - x[0] * x[0] / g],
            Self::Zdt3 => vec![x[0], g - (x[0] * g).sqrt() - x[0] * libm::sin(10.0 * PI * x[0])],
            Self::Zdt4 => {
                let ripple = |x: &f64| 10.0 + x * x - 10.0 * libm::cos(4.0 * PI * x);
                let g = 1.0 + x[1..].iter().map(ripple).sum::<f64>();
                vec![x[0], g - (x[0] * g).sqrt()]
            }
            Self::Zdt6 => {
                let first =
                    1.0 - libm::exp(-4.0 * x[0]) * libm::pow(libm::sin(6.0 * PI * x[0]), 6.0);
                let g = 1.0 + 9.0 * mean.sqrt().sqrt();
                vec![first, g - first * first / g]
            }
            Self::Dtlz2 => {
                let radius = 1.0 + x[2..].iter().map(|x| (x - 0.5) * (x - 0.5)).sum::<f64>();
                let (up, across) = libm::sincos(FRAC_PI_2 * x[0]);
                let (sin, cos) = libm::sincos(FRAC_PI_2 * x[1]);
                vec![radius * across * cos, radius * across * sin, radius * up]
            }
        }
    }

    /// The front that our NSGA-II finds with default settings.
    pub fn solve(self, seed: u64) -> Result<Vec<Vec<f64>>> {
        let space = match self {
            Self::Zdt1 | Self::Zdt2 | Self::Zdt3 => Reals::new(30, 0.0..=1.0)?,
            Self::Zdt4 => Reals::with_bounds([[0.0, 1.0]].into_iter().chain([[-5.0, 5.0]; 9]))?,
            Self::Zdt6 | Self::Dtlz2 => Reals::new(10, 0.0..=1.0)?,
        };
        let directions = vec![Direction::Minimise; if self == Self::Dtlz2 { 3 } else { 2 }];
        let mut search = Search::new(Nsga2::new(space, directions), budget(EVALUATIONS, seed))?;
        search.run(|genes, _| Scores::new(self.objectives(genes)))?;
        Ok(search.front().into_iter().map(|solution| solution.objectives).collect())
    }
}

/// The volume that a front dominates, up to 1.1 in every objective.
pub fn hypervolume(front: &[Vec<f64>]) -> f64 {
    let points = Vec::from_iter(front.iter().map(Vec::as_slice));
    volume(points)
}

/// Sweeps along the first objective, and sums the slices.
fn volume(mut points: Vec<&[f64]>) -> f64 {
    const REFERENCE: f64 = 1.1;
    points.retain(|point| point.iter().all(|&value| value < REFERENCE));
    if points.first().is_none_or(|point| point.is_empty()) {
        return f64::from(!points.is_empty());
    }
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    if points[0].len() == 1 {
        return REFERENCE - points[0][0];
    }
    let slice = |index: usize| {
        let end = points.get(index + 1).map_or(REFERENCE, |next| next[0]);
        (end - points[index][0])
            * volume(points[..=index].iter().map(|point| &point[1..]).collect())
    };
    (0..points.len()).map(slice).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn overlapping_boxes_count_once() {
        let front = [vec![0.1, 0.6, 0.1], vec![0.6, 0.1, 0.6], vec![0.0, 2.0, 0.0]];
        assert!((super::hypervolume(&front) - (0.5 + 0.25 - 0.125)).abs() < 1e-12);
    }
}
