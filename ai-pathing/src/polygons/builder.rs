//! Checking a scene's shapes and building it, within a budget.

use std::sync::Arc;

use super::links::Links;
use super::routes::{Nodes, Preparation};
use super::survey::Survey;
use super::world::{Meshing, World};
use super::{MAX_CORNERS, Obstacle, ObstacleId, Scene, SceneSettings};
use crate::Error;
use crate::error::check_limit;

/// An obstacle may reach this many times the boundary's size beyond it. More would cost precision.
const OVERHANG: f64 = 16.0;
/// What checking and outlining an obstacle costs in units of budget, beyond two for each corner.
const WORK_PER_OBSTACLE: u32 = 16;

#[derive(Clone, Debug)]
enum Stage {
    /// The number of obstacles that have their outlines.
    Outlining(usize),
    Meshing(Meshing),
    Surveying(Box<Survey>),
    Preparing,
    Finished,
}

/// Builds a [`Scene`] over several frames. The scene is the same as [`Scene::new`] gives.
///
/// ```
/// use ai_pathing::polygons::{Obstacle, SceneBuilder};
///
/// let yard = [[0.0, 0.0], [100.0, 0.0], [100.0, 10.0], [0.0, 10.0]];
/// let posts = (1..20).map(|post| Obstacle::circle([5.0 * post as f32, 5.0], 1.0));
/// let mut builder = SceneBuilder::new(yard, posts, Default::default())?;
/// let scene = loop {
///     if let Some(scene) = builder.build_within(&mut 5_000)? {
///         break scene;
///     }
/// };
/// assert!(!scene.is_free([50.0, 5.0]));
/// # Ok::<(), ai_pathing::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SceneBuilder {
    /// Its mesh is not fit for queries until the stage is `Surveying`.
    pub(super) scene: Scene,
    stage: Stage,
    /// Whether to prepare routes, if they pay.
    prepare: bool,
    /// The budget that it has had, and the work done before the stage `Preparing`.
    pub(super) spent: u64,
    work: u64,
}

impl SceneBuilder {
    /// Checks the settings and the boundary, and does no other work yet.
    ///
    /// # Errors
    /// If a setting is out of range, the boundary is not a simple polygon, or there are more than
    /// [`MAX_CORNERS`].
    pub fn new(
        boundary: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        obstacles: impl IntoIterator<Item = Obstacle>,
        settings: SceneSettings,
    ) -> Result<Self, Error> {
        let obstacles = (0..).map(ObstacleId).zip(obstacles.into_iter().map(Arc::new)).collect();
        Self::with_ids(Obstacle::polygon(boundary), obstacles, settings, settings.prepare)
    }

    pub(super) fn with_ids(
        boundary: Obstacle,
        obstacles: Vec<(ObstacleId, Arc<Obstacle>)>,
        settings: SceneSettings,
        prepare: bool,
    ) -> Result<Self, Error> {
        settings.check()?;
        let shapes = obstacles.iter().map(|entry| &*entry.1).chain([&boundary]);
        let corners = shapes.map(|shape| shape.corner_count(&settings)).sum();
        check_corners(corners)?;
        if let Some(cause) = boundary.fault() {
            return Err(Error::Invalid { item: "the boundary".into(), cause });
        }
        let scene = Scene {
            settings,
            corners,
            next_id: obstacles.last().map_or(0, |last| last.0.0.saturating_add(1)),
            world: Arc::new(World::new(&boundary, &settings)),
            boundary: Arc::new(boundary),
            obstacles: Arc::new(obstacles),
            links: Arc::new(Links::default()),
            passages: Arc::default(),
            routes: None,
            preparation: None,
        };
        Ok(Self { scene, stage: Stage::Outlining(0), prepare, spent: 0, work: 0 })
    }

    /// Works until the budget is spent. A unit is a small, roughly constant amount of work; 5,000 suit
    /// a frame. The call that finishes returns the scene, and any later call returns `None`.
    ///
    /// # Errors
    /// As for [`Scene::new`]. Later calls fail too.
    pub fn build_within(&mut self, budget: &mut u32) -> Result<Option<Scene>, Error> {
        loop {
            let owed = self.work.saturating_sub(self.spent).min((*budget).into());
            self.spent += owed;
            *budget -= owed as u32;
            match self.stage {
                Stage::Finished => return Ok(None),
                _ if *budget == 0 => return Ok(None),
                Stage::Preparing => break,
                _ => self.work += u64::from(self.step(*budget)?),
            }
        }
        if self.scene.preparation.is_some() {
            let before = *budget;
            let result = self.scene.prepare_within(budget);
            self.spent += u64::from(before - *budget);
            // Labels that outgrow their limit are left out, since a search gives the same answers.
            if result == Ok(false) {
                return Ok(None);
            }
        }
        self.stage = Stage::Finished;
        Ok(Some(self.scene.clone()))
    }

    /// Whether the scene has been handed over.
    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished)
    }

    pub(super) fn finish(mut self) -> Result<Scene, Error> {
        loop {
            if let Some(scene) = self.build_within(&mut crate::unlimited())? {
                return Ok(scene);
            }
        }
    }

    /// Does some of the work that comes before preparing, and says how much.
    fn step(&mut self, budget: u32) -> Result<u32, Error> {
        let scene = &mut self.scene;
        let mut work = 0u32;
        match &mut self.stage {
            Stage::Outlining(done) if *done < scene.obstacles.len() => {
                let world = Arc::make_mut(&mut scene.world);
                let (id, obstacle) = &scene.obstacles[*done];
                check_obstacle(*id, obstacle, world.bounds)?;
                let ring = obstacle.outline(false, &scene.settings, &world.frame);
                work = WORK_PER_OBSTACLE + 2 * ring.len() as u32;
                world.push_outline(ring);
                *done += 1;
            }
            Stage::Outlining(_) => self.stage = Stage::Meshing(Meshing::whole()),
            Stage::Meshing(meshing) => {
                let world = Arc::make_mut(&mut scene.world);
                while work < budget {
                    let Some(done) = meshing.step(world)? else {
                        let survey = self.prepare.then(|| Survey::new(Nodes::new(&world.mesh)));
                        self.stage =
                            survey.map(Box::new).map_or(Stage::Preparing, Stage::Surveying);
                        break;
                    };
                    work = work.saturating_add(done);
                }
            }
            Stage::Surveying(survey) => {
                let verdict;
                (work, verdict) = survey.step(scene);
                if let Some(labels_pay) = verdict {
                    let begin = || Arc::new(Preparation::new(survey.nodes.clone()));
                    scene.preparation = labels_pay.then(begin);
                    self.stage = Stage::Preparing;
                }
            }
            Stage::Preparing | Stage::Finished => {}
        }
        Ok(work)
    }
}

pub(super) fn check_corners(corners: usize) -> Result<(), Error> {
    check_limit("corners in a scene", corners, MAX_CORNERS)
}

/// Refuses an obstacle that is malformed, or far outside the box round the boundary.
pub(super) fn check_obstacle(
    id: ObstacleId,
    obstacle: &Obstacle,
    [low, high]: [[f64; 2]; 2],
) -> Result<(), Error> {
    let own = obstacle.bounds();
    let room = OVERHANG * (high[0] - low[0]).max(high[1] - low[1]);
    let far =
        (0..2).any(|axis| own[0][axis] < low[axis] - room || own[1][axis] > high[axis] + room);
    let fault = obstacle.fault().or_else(|| {
        far.then(|| format!("reaches more than {OVERHANG} times the boundary's size beyond it"))
    });
    fault.map_or(Ok(()), |cause| Err(Error::Invalid { item: format!("obstacle {}", id.0), cause }))
}
