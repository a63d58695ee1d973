//! Our flock against the same rules written over `flat_spatial` and over `kiddo`. Whichever is
//! faster on an input is the peer on that input. `flat_spatial` is only 2D, so in 3D the peer is `kiddo`.

use std::hint::black_box;
use std::path::Path;

use ai_steering::flock::{BoidN, SettingsN};
use ai_steering::{Point, Vector};
use anyhow::{Result, anyhow, ensure};
use benches::flocks::{DT, flock, scene, scene_3d};
use flat_spatial::Grid;
use flat_spatial::grid::GridHandle;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use runner::Stopwatch;

use crate::race::Race;

/// The steps that are timed, after one that warms each side up.
const STEPS: usize = 5;

/// The numbers of boids, and how many times each is timed.
const SIZES: [(usize, usize); 2] = [(10_000, 12), (100_000, 4)];

/// One boid's sums over its neighbours. A plain flock pays for no test of view or species.
struct Sums<'a, const D: usize, const MIXED: bool> {
    me: &'a BoidN<D>,
    heading: Vector<D>,
    edge_of_view: f32,
    neighbours: f32,
    offset: Vector<D>,
    velocity: Vector<D>,
    push: Vector<D>,
}

fn clamp_length<const D: usize>(vector: Vector<D>, max_length: f32) -> Vector<D> {
    let length = vector.dot(&vector).sqrt();
    if length > max_length { vector * (max_length / length) } else { vector }
}

impl<'a, const D: usize, const MIXED: bool> Sums<'a, D, MIXED> {
    #[inline]
    fn new(me: &'a BoidN<D>, edge_of_view: f32) -> Self {
        let (heading, zero) = (me.velocity / me.velocity.dot(&me.velocity).sqrt(), Vector::zeros());
        Self {
            me,
            heading,
            edge_of_view,
            neighbours: 0.0,
            offset: zero,
            velocity: zero,
            push: zero,
        }
    }

    #[inline]
    fn add(&mut self, position: Point<D>, velocity: Vector<D>, species: u32) {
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
            self.neighbours += 1.0;
            self.offset += to;
            self.velocity += velocity;
        }
    }

    #[inline]
    fn moved(&self, settings: &SettingsN<D>) -> BoidN<D> {
        let (me, kind, neighbours) =
            (self.me, &settings.species[self.me.species], self.neighbours.max(1.0));
        let force = self.push * (kind.separation / me.space)
            + (self.velocity - me.velocity * self.neighbours)
                * (kind.alignment / (neighbours * me.max_speed))
            + self.offset * (kind.cohesion / (neighbours * me.sight))
            + (self.heading - me.velocity / me.max_speed) * kind.cruise;
        let change = clamp_length(force, 1.0) * (me.max_speed * kind.agility * DT);
        let velocity = clamp_length(me.velocity + change, me.max_speed);
        BoidN { position: me.position + velocity * DT, velocity, ..*me }
    }
}

/// One way to step a peer's boids.
type PeerStep<'a, const D: usize, const MIXED: bool> = fn(&mut Peer<'a, D, MIXED>) -> Result<()>;

/// The boids of a peer, and its index if that is kept between steps.
struct Peer<'a, const D: usize, const MIXED: bool> {
    settings: &'a SettingsN<D>,
    edge_of_view: f32,
    boids: Vec<BoidN<D>>,
    next: Vec<BoidN<D>>,
    points: Vec<[f32; D]>,
    /// Holds each velocity and species, so that a neighbour costs one look-up.
    grid: Grid<(Vector, u32), [f32; 2]>,
    handles: Vec<GridHandle>,
}

impl<const MIXED: bool> Peer<'_, 2, MIXED> {
    fn flat_spatial(&mut self) -> Result<()> {
        // Only the first step, which is not timed, fills the grid.
        for boid in &self.boids[self.handles.len()..] {
            let kept = (boid.velocity, boid.species as u32);
            self.handles.push(self.grid.insert(boid.position.into(), kept));
        }
        self.next.clear();
        for me in &self.boids {
            let mut sums = Sums::<2, MIXED>::new(me, self.edge_of_view);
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
}

impl<'a, const D: usize, const MIXED: bool> Peer<'a, D, MIXED> {
    fn new(settings: &'a SettingsN<D>, boids: &[BoidN<D>]) -> Self {
        let cosine = libm::cosf(0.5 * settings.species[0].view);
        Self {
            settings,
            edge_of_view: cosine * cosine.abs(),
            boids: boids.to_vec(),
            next: Vec::new(),
            points: Vec::new(),
            grid: Grid::new(20),
            handles: Vec::new(),
        }
    }

    fn kiddo(&mut self) -> Result<()> {
        self.points.clear();
        self.points.extend(self.boids.iter().map(|boid| <[f32; D]>::from(boid.position)));
        let tree = ImmutableKdTree::<f32, D>::new_from_slice(&self.points)
            .map_err(|e| anyhow!("{e:?}"))?;
        self.next.clear();
        for (me, point) in self.boids.iter().zip(&self.points) {
            let mut sums = Sums::<D, MIXED>::new(me, self.edge_of_view);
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

pub fn three_d(_: Option<&Path>) -> Result<Race> {
    let mut race = Race::against("kiddo");
    for (count, passes) in SIZES {
        let (settings, boids) = scene_3d(count);
        run(&mut race, &settings, &boids, passes, &[("kiddo", Peer::<3, false>::kiddo)])?;
    }
    Ok(race)
}

fn race<const MIXED: bool>() -> Result<Race> {
    let mut race = Race::against("flat_spatial or kiddo");
    for (count, passes) in SIZES {
        let (settings, boids) = scene(count, MIXED);
        let peers: [(_, PeerStep<2, MIXED>); 2] =
            [("flat_spatial", Peer::flat_spatial), ("kiddo", Peer::kiddo)];
        run(&mut race, &settings, &boids, passes, &peers)?;
    }
    Ok(race)
}

/// Checks every velocity after one step against each peer, and races the fastest peer.
fn run<'a, const D: usize, const MIXED: bool>(
    race: &mut Race,
    settings: &'a SettingsN<D>,
    boids: &[BoidN<D>],
    passes: usize,
    peers: &[(&str, PeerStep<'a, D, MIXED>)],
) -> Result<()> {
    for (_, peer_step) in peers {
        let (mut ours, ids) = flock(settings, boids)?;
        let mut peer = Peer::new(settings, boids);
        ours.step(DT);
        peer_step(&mut peer)?;
        ensure!(ours.len() == peer.boids.len(), "boids were lost");
        for (boid, theirs) in ids.iter().filter_map(|&id| ours.get(id)).zip(&peer.boids) {
            let difference = f64::from((boid.velocity - theirs.velocity).norm());
            race.check("the difference in a velocity", difference, 0.0, 1e-3)?;
        }
    }
    let mut our_best = f64::INFINITY;
    let mut their_best = vec![f64::INFINITY; peers.len()];
    for _ in 0..passes {
        let (mut ours, ids) = flock(settings, boids)?;
        let mut positions = Vec::new();
        our_best = our_best.min(time(|| {
            ours.step(DT);
            positions.clear();
            positions.extend(ids.iter().filter_map(|&id| ours.position(id)));
            black_box(&positions);
            Ok(())
        })?);
        for (best, (_, peer_step)) in their_best.iter_mut().zip(peers) {
            let mut peer = Peer::new(settings, boids);
            *best = best.min(time(|| peer_step(black_box(&mut peer)))?);
        }
    }
    for (best, (name, _)) in their_best.iter().zip(peers) {
        eprintln!("  {name} takes {best:.0} ns");
    }
    let fastest = their_best.into_iter().fold(f64::INFINITY, f64::min);
    race.record(&format!("{} boids", boids.len()), our_best, fastest);
    Ok(())
}
