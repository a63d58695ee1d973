//! Our flock against the same rules written over `flat_spatial` and over `kiddo`. Whichever is
//! faster on an input is the peer on that input.

use std::hint::black_box;
use std::path::Path;

use ai_steering::flock::{Boid, Settings};
use ai_steering::{Point, Vector};
use anyhow::{Result, anyhow, ensure};
use benches::flocks::{DT, flock, scene};
use flat_spatial::Grid;
use flat_spatial::grid::GridHandle;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use runner::Stopwatch;

use crate::race::Race;

/// The steps that are timed, after one that warms each side up.
const STEPS: usize = 5;

/// One boid's sums over its neighbours. A plain flock pays for no test of view or species.
struct Sums<'a, const MIXED: bool> {
    me: &'a Boid,
    heading: Vector,
    edge_of_view: f32,
    kin: f32,
    offset: Vector,
    velocity: Vector,
    push: Vector,
}

fn cut(vector: Vector, most: f32) -> Vector {
    let length = vector.dot(&vector).sqrt();
    if length > most { vector * (most / length) } else { vector }
}

impl<'a, const MIXED: bool> Sums<'a, MIXED> {
    #[inline]
    fn new(me: &'a Boid, edge_of_view: f32) -> Self {
        let (heading, zero) = (me.velocity / me.velocity.dot(&me.velocity).sqrt(), Vector::zeros());
        Self { me, heading, edge_of_view, kin: 0.0, offset: zero, velocity: zero, push: zero }
    }

    #[inline]
    fn add(&mut self, position: Point, velocity: Vector, species: u32) {
        let (me, to) = (self.me, position - self.me.position);
        let square = to.dot(&to);
        if square == 0.0 || square >= me.sight * me.sight {
            return;
        }
        if square < me.space * me.space {
            self.push -= to * (me.space * me.space / square - 1.0);
        }
        let ahead = to.dot(&self.heading);
        if !MIXED
            || species as usize == me.species && ahead * ahead.abs() >= self.edge_of_view * square
        {
            self.kin += 1.0;
            self.offset += to;
            self.velocity += velocity;
        }
    }

    #[inline]
    fn moved(&self, settings: &Settings) -> Boid {
        let (me, kind, kin) = (self.me, &settings.species[self.me.species], self.kin.max(1.0));
        let urge = self.push * (kind.separation / me.space)
            + (self.velocity - me.velocity * self.kin) * (kind.alignment / (kin * me.max_speed))
            + self.offset * (kind.cohesion / (kin * me.sight))
            + (self.heading - me.velocity / me.max_speed) * kind.cruise;
        let change = cut(urge, 1.0) * (me.max_speed * kind.agility * DT);
        let velocity = cut(me.velocity + change, me.max_speed);
        Boid { position: me.position + velocity * DT, velocity, ..*me }
    }
}

/// The boids of a peer, and its index if that is kept between steps.
struct Peer<'a, const MIXED: bool> {
    settings: &'a Settings,
    edge_of_view: f32,
    boids: Vec<Boid>,
    next: Vec<Boid>,
    points: Vec<[f32; 2]>,
    /// Holds each velocity and species, so that a neighbour costs one look-up.
    grid: Grid<(Vector, u32), [f32; 2]>,
    handles: Vec<GridHandle>,
}

impl<'a, const MIXED: bool> Peer<'a, MIXED> {
    fn new(settings: &'a Settings, boids: &[Boid]) -> Self {
        let (mut grid, cosine) = (Grid::new(20), libm::cosf(0.5 * settings.species[0].view));
        let handles = boids
            .iter()
            .map(|b| grid.insert(b.position.into(), (b.velocity, b.species as u32)))
            .collect();
        let (edge_of_view, boids) = (cosine * cosine.abs(), boids.to_vec());
        Self { settings, edge_of_view, boids, next: vec![], points: vec![], grid, handles }
    }

    fn flat_spatial(&mut self) -> Result<()> {
        self.next.clear();
        for me in &self.boids {
            let mut sums = Sums::<MIXED>::new(me, self.edge_of_view);
            self.grid.query_around(me.position.into(), me.sight).for_each(|(handle, at)| {
                if let Some((_, &(velocity, species))) = self.grid.get(handle) {
                    sums.add(at.into(), velocity, species);
                }
            });
            self.next.push(sums.moved(self.settings));
        }
        std::mem::swap(&mut self.boids, &mut self.next);
        for (&handle, boid) in self.handles.iter().zip(&self.boids) {
            self.grid.set_position(handle, boid.position.into());
            if let Some((_, kept)) = self.grid.get_mut(handle) {
                kept.0 = boid.velocity;
            }
        }
        self.grid.maintain();
        Ok(())
    }

    fn kiddo(&mut self) -> Result<()> {
        self.points.clear();
        self.points.extend(self.boids.iter().map(|boid| <[f32; 2]>::from(boid.position)));
        let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&self.points)
            .map_err(|e| anyhow!("{e:?}"))?;
        self.next.clear();
        for (me, point) in self.boids.iter().zip(&self.points) {
            let mut sums = Sums::<MIXED>::new(me, self.edge_of_view);
            let query = tree.query(point).within::<SquaredEuclidean<f32>>(me.sight * me.sight);
            query.unsorted().visit(|found| {
                let other = &self.boids[found.item as usize];
                sums.add(other.position, other.velocity, other.species as u32);
            });
            self.next.push(sums.moved(self.settings));
        }
        std::mem::swap(&mut self.boids, &mut self.next);
        Ok(())
    }
}

/// Nanoseconds a step, over [`STEPS`] after the first.
fn time(mut step: impl FnMut() -> Result<()>) -> Result<f64> {
    step()?;
    let watch = Stopwatch::start();
    (0..STEPS).try_for_each(|_| step())?;
    Ok(watch.seconds() * 1e9 / STEPS as f64)
}

pub fn plain(_: Option<&Path>) -> Result<Race> {
    race::<false>()
}

pub fn mixed(_: Option<&Path>) -> Result<Race> {
    race::<true>()
}

fn race<const MIXED: bool>() -> Result<Race> {
    let mut race = Race::against("flat_spatial or kiddo");
    for (count, passes) in [(10_000, 12), (100_000, 4)] {
        let (settings, boids) = scene(count, MIXED);
        let recipes = [Peer::<MIXED>::flat_spatial, Peer::<MIXED>::kiddo];
        for recipe in recipes {
            let ((mut ours, ids), mut peer) =
                (flock(&settings, &boids)?, Peer::new(&settings, &boids));
            ours.step(DT);
            recipe(&mut peer)?;
            ensure!(ours.len() == peer.boids.len(), "boids were lost");
            for (boid, theirs) in ids.iter().filter_map(|&id| ours.get(id)).zip(&peer.boids) {
                let difference = f64::from((boid.velocity - theirs.velocity).norm());
                race.check("the difference in a velocity", difference, 0.0, 1e-3)?;
            }
        }
        let mut best = [f64::INFINITY; 3];
        for _ in 0..passes {
            let ((mut ours, ids), mut positions) = (flock(&settings, &boids)?, Vec::new());
            best[0] = best[0].min(time(|| {
                ours.step(DT);
                positions.clear();
                positions.extend(ids.iter().filter_map(|&id| ours.position(id)));
                black_box(&positions);
                Ok(())
            })?);
            for (best, recipe) in best[1..].iter_mut().zip(recipes) {
                let mut peer = Peer::new(&settings, &boids);
                *best = best.min(time(|| recipe(black_box(&mut peer)))?);
            }
        }
        eprintln!("  flat_spatial takes {:.0} ns and kiddo {:.0} ns", best[1], best[2]);
        race.record(&format!("{count} boids"), best[0], best[1].min(best[2]));
    }
    Ok(race)
}
