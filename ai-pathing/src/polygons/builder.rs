//! Validating a scene's shapes, and building the scene in time slices.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::geometry::{Geometry, Meshing};
use super::label_trial::LabelTrial;
use super::links::Links;
use super::visibility_graph::{Nodes, Preparation};
use super::{MAX_CORNERS, Obstacle, ObstacleId, Scene, SceneSettings};
use crate::error::check_limit;
use crate::{Error, unlimited};

/// An obstacle may extend this many times the boundary's size beyond it. More would lose precision.
const OVERHANG: f64 = 16.0;
/// The budget for validating and inflating an obstacle, in addition to two units for each corner.
const WORK_PER_OBSTACLE: u32 = 16;
/// A new scene gives up its hub labels once they have taken this many times the work of the rest of
/// the build. Labels that pay off take up to about 8 times, so this only bounds a misjudged scene.
const MAX_LABEL_WORK_FACTOR: u64 = 12;
/// Labels may always take this much work, which is a fraction of a second.
const MIN_LABEL_WORK: u64 = 1_000_000;

#[derive(Clone, Debug)]
enum Stage {
    /// Inflating the obstacles. Holds the number that are done.
    Outlining(usize),
    Meshing(Meshing),
    Sampling(Box<LabelTrial>),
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
    /// The mesh cannot be queried until the stage is `Sampling`.
    pub(super) scene: Scene,
    stage: Stage,
    /// Whether to build hub labels, if they pay off.
    prepare: bool,
    /// The budget received so far, and the work done before the stage `Preparing`. Work runs ahead
    /// of the budget by at most one step.
    pub(super) spent: u64,
    work: u64,
}

impl SceneBuilder {
    /// Validates the settings and the boundary, and does no other work yet.
    ///
    /// # Errors
    /// [`Error::Number`] if a setting is out of range. [`Error::Invalid`] if the boundary is not a
    /// simple polygon. [`Error::Limit`] if there are more than [`MAX_CORNERS`].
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
        if let Some(cause) = boundary.defect() {
            return Err(Error::Invalid { item: "the boundary".into(), cause });
        }
        let scene = Scene {
            settings,
            corners,
            next_id: obstacles.last().map_or(0, |last| last.0.0.saturating_add(1)),
            geometry: Arc::new(Geometry::new(&boundary, &settings)),
            boundary: Arc::new(boundary),
            obstacles: Arc::new(obstacles),
            links: Arc::new(Links::default()),
            link_edges: Arc::default(),
            labels: None,
            preparation: None,
        };
        Ok(Self { scene, stage: Stage::Outlining(0), prepare, spent: 0, work: 0 })
    }

    /// Builds until the budget is spent. A budget of 5,000 suits a frame. The call that finishes
    /// returns the scene, and any later call returns `None`.
    ///
    /// # Errors
    /// As for [`Scene::new`]. Later calls fail too.
    pub fn build_within(&mut self, budget: &mut u32) -> Result<Option<Scene>, Error> {
        loop {
            let owed = self.work.saturating_sub(self.spent).min((*budget).into());
            self.spent += owed;
            *budget -= owed as u32;
            if self.is_finished() || *budget == 0 {
                return Ok(None);
            }
            if matches!(self.stage, Stage::Preparing) {
                break;
            }
            self.work += u64::from(self.step(*budget)?);
        }
        if self.scene.preparation.is_some() {
            let limit = self.work + (MAX_LABEL_WORK_FACTOR * self.work).max(MIN_LABEL_WORK);
            let slice = limit.saturating_sub(self.spent).min((*budget).into()) as u32;
            let mut left = slice;
            let result = self.scene.prepare_within(&mut left);
            *budget -= slice - left;
            self.spent += u64::from(slice - left);
            if result == Ok(false) && self.spent < limit {
                return Ok(None);
            }
            // Labels that outgrow a limit are left out, since a search gives the same answers.
            self.scene.preparation = None;
        }
        self.stage = Stage::Finished;
        Ok(Some(self.scene.clone()))
    }

    /// Whether [`build_within`](Self::build_within) has returned the scene.
    pub fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Finished)
    }

    pub(super) fn finish(mut self) -> Result<Scene, Error> {
        loop {
            if let Some(scene) = self.build_within(&mut unlimited())? {
                return Ok(scene);
            }
        }
    }

    /// Does a piece of the work that comes before preparing, and returns its cost.
    fn step(&mut self, budget: u32) -> Result<u32, Error> {
        let scene = &mut self.scene;
        let mut work = 0u32;
        match &mut self.stage {
            Stage::Outlining(done) if *done < scene.obstacles.len() => {
                let geometry = Arc::make_mut(&mut scene.geometry);
                let (id, obstacle) = &scene.obstacles[*done];
                check_obstacle(*id, obstacle, geometry.bounds)?;
                let ring = obstacle.outline(false, &scene.settings, &geometry.frame);
                work = WORK_PER_OBSTACLE + 2 * ring.len() as u32;
                geometry.push_outline(ring);
                *done += 1;
            }
            Stage::Outlining(_) => self.stage = Stage::Meshing(Meshing::whole()),
            Stage::Meshing(meshing) => {
                let geometry = Arc::make_mut(&mut scene.geometry);
                while work < budget {
                    let Some(done) = meshing.step(geometry)? else {
                        let trial =
                            self.prepare.then(|| LabelTrial::new(Nodes::new(&geometry.mesh)));
                        self.stage = trial.map(Box::new).map_or(Stage::Preparing, Stage::Sampling);
                        break;
                    };
                    work = work.saturating_add(done);
                }
            }
            Stage::Sampling(trial) => match trial.step(scene) {
                ControlFlow::Continue(done) => work = done,
                ControlFlow::Break(labels_pay_off) => {
                    let begin = || Arc::new(Preparation::new(trial.nodes.clone()));
                    scene.preparation = labels_pay_off.then(begin);
                    self.stage = Stage::Preparing;
                }
            },
            Stage::Preparing | Stage::Finished => {}
        }
        Ok(work)
    }
}

pub(super) fn check_corners(corners: usize) -> Result<(), Error> {
    check_limit("corners in a scene", corners, MAX_CORNERS)
}

/// Refuses an obstacle that is malformed, or far outside the boundary's bounding box.
pub(super) fn check_obstacle(
    id: ObstacleId,
    obstacle: &Obstacle,
    [low, high]: [[f64; 2]; 2],
) -> Result<(), Error> {
    let own = obstacle.bounds();
    let room = OVERHANG * (high[0] - low[0]).max(high[1] - low[1]);
    let far =
        (0..2).any(|axis| own[0][axis] < low[axis] - room || own[1][axis] > high[axis] + room);
    let defect = obstacle.defect().or_else(|| {
        far.then(|| format!("reaches more than {OVERHANG} times the boundary's size beyond it"))
    });
    defect.map_or(Ok(()), |cause| Err(Error::Invalid { item: format!("obstacle {}", id.0), cause }))
}
