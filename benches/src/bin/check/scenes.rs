//! Every length in the polygon scenes' scenario files.

use std::path::Path;

use ai_pathing::polygons::Search;
use anyhow::{Result, ensure};
use benches::scenes::{FOREST, REAL, SMALL, SceneCase, tolerance};

pub fn visibility(data: &Path) -> Result<usize> {
    crate::each(&[&SMALL[..], &REAL, &FOREST].concat(), |name| {
        let case = SceneCase::load(data, name)?;
        let (mut scene, mut search) = (case.build(false)?, Search::new());
        for with_labels in [false, true] {
            if with_labels {
                scene.prepare()?;
            }
            for query in &case.queries {
                let path = scene.find_path(query.start, query.goal, &mut search).found();
                let length = path.map_or(-1.0, |path| path.cost);
                ensure!(
                    (length - query.length).abs() <= tolerance(length),
                    "{name}: we found {length} for {query:?}"
                );
                let walked: f64 = path
                    .iter()
                    .flat_map(|path| path.points.windows(2))
                    .map(|leg| f64::from((leg[1] - leg[0]).norm()))
                    .sum();
                let sound = path.is_none_or(|path| {
                    scene.path_holds(path.points) && (walked - length).abs() <= tolerance(length)
                });
                ensure!(sound, "{name}: the path for {query:?} is not what it claims: {path:?}");
            }
        }
        Ok(case.queries.len())
    })
}
