//! Every length in the polygon scenes' scenario files.

use std::path::Path;

use ai_pathing::polygons::Search;
use anyhow::{Result, ensure};
use benches::scenes::{REAL, SMALL, SceneCase, tolerance};

pub fn visibility(data: &Path) -> Result<usize> {
    crate::each(&[&SMALL[..], &REAL].concat(), |name| {
        let case = SceneCase::load(data, name)?;
        let (mut scene, mut search) = (case.build(false)?, Search::new());
        // Some of the queries by searching, and then all of them from the prepared routes.
        for queries in [benches::by_stride(&case.queries, 100), case.queries.iter().collect()] {
            for query in queries {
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
            scene.prepare()?;
        }
        Ok(case.queries.len())
    })
}
