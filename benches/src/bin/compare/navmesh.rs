//! Baking and searching navigation meshes against Recast and Detour, as `recastnavigation-rs` builds
//! them. The peer makes one untiled mesh, on which it is at its fastest and its paths are shortest.

use std::path::Path;

use ai_navmesh::{NavMesh, Query, Search};
use anyhow::{Result, anyhow, ensure};
use benches::levels::{LEVELS, Level, Pair};
use recastnavigation_rs::XError;
use recastnavigation_rs::detour::*;
use recastnavigation_rs::recast::*;

use crate::race::{Race, time};

const PEER: &str = "recastnavigation-rs 0.1";

/// From triangles to a mesh that is ready for queries.
pub fn bake(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against(PEER);
    for level in levels(data)? {
        compare_paths(&mut race, &level, &level.bake()?, &mut Detour::new(&level)?)?;
        let triangles = signed_triangles(&level);
        let ours = time(&[&level], |level| level.bake());
        race.record(&level.name, ours, time(&[&level], |level| recast(level, &triangles)));
    }
    Ok(race)
}

/// Locating both ends, searching, and returning the waypoints. Ours also follow the ground's height,
/// where Detour's are only the corners.
pub fn path(data: Option<&Path>) -> Result<Race> {
    let mut race = Race::against(PEER);
    for level in levels(data)? {
        let mesh = level.bake()?;
        let mut detour = Detour::new(&level)?;
        // Queries with no path are left out: we answer them at once, and the peer searches everything.
        let solvable = compare_paths(&mut race, &level, &mesh, &mut detour)?;
        let query = Query::default();
        let mut search = Search::new();
        let ours = time(&solvable, |pair| {
            std::hint::black_box(search.find(&mesh, pair.start, pair.goal, &query)).is_final()
        });
        let theirs = time(&solvable, |pair| std::hint::black_box(detour.find(pair)).is_some());
        race.record(&level.name, ours, theirs);
    }
    Ok(race)
}

fn levels(data: Option<&Path>) -> Result<Vec<Level>> {
    match data {
        Some(data) => LEVELS.iter().map(|name| Level::load(data, name)).collect(),
        None => [3, 8].into_iter().map(Level::generated).collect(),
    }
}

/// Checks that both sides give the same verdicts and similar lengths, and that our paths are no longer
/// on average. Returns the queries that have a path.
fn compare_paths(
    race: &mut Race,
    level: &Level,
    mesh: &NavMesh,
    detour: &mut Detour,
) -> Result<Vec<Pair>> {
    let mut search = Search::new();
    let mut solvable = Vec::new();
    let mut excess = 0.0;
    for pair in &level.pairs {
        let ours = search
            .distance(mesh, pair.start, pair.goal, &Query::default())
            .map_or(f64::NAN, f64::from);
        let theirs = detour.find(pair).map_or(f64::NAN, length_from_above);
        // Detour's paths are up to a fifth longer than the shortest, and the two meshes differ a little.
        let tolerance = 0.5 + theirs * if ours < theirs { 0.25 } else { 0.05 };
        race.check(&format!("{} {pair:?}", level.name), ours, theirs, tolerance)?;
        if !ours.is_nan() {
            solvable.push(*pair);
            excess += ours - theirs;
        }
    }
    ensure!(excess <= 0.0, "on {} our paths are longer than Detour's on average", level.name);
    Ok(solvable)
}

fn length_from_above(points: &[[f32; 3]]) -> f64 {
    let legs = points.windows(2);
    legs.map(|leg| f64::from(libm::hypotf(leg[1][0] - leg[0][0], leg[1][2] - leg[0][2]))).sum()
}

fn signed_triangles(level: &Level) -> Vec<[i32; 3]> {
    level.triangles.iter().map(|triangle| triangle.map(u32::cast_signed)).collect()
}

/// Recast's standard pipeline for one mesh, with watershed regions and the detail mesh.
fn recast(level: &Level, triangles: &[[i32; 3]]) -> Result<DtNavMesh, XError> {
    let &Level { ref vertices, agent, cell_size, cell_height, .. } = level;
    let cells = |length: f32, size: f32| (length / size).round() as i32;
    let height = cells(agent.height, cell_height);
    let climb = cells(agent.climb, cell_height);
    let context = &mut RcContext::new(false);

    let (low, high) = rc_calc_bounds(vertices);
    let (width, depth) = rc_calc_grid_size(&low, &high, cell_size);
    let mut solid = RcHeightfield::new();
    rc_create_heightfield(context, &mut solid, width, depth, &low, &high, cell_size, cell_height)?;
    let mut areas = vec![0; triangles.len()];
    rc_mark_walkable_triangles(context, agent.slope.to_degrees(), vertices, triangles, &mut areas)?;
    rc_rasterize_triangles_1(context, vertices, triangles, &areas, &mut solid, climb)?;
    rc_filter_low_hanging_walkable_obstacles(context, climb, &mut solid);
    rc_filter_ledge_spans(context, height, climb, &mut solid);
    rc_filter_walkable_low_height_spans(context, height, &mut solid);

    let mut open = RcCompactHeightfield::new();
    rc_build_compact_heightfield(context, height, climb, &solid, &mut open)?;
    rc_erode_walkable_area(context, cells(agent.radius, cell_size), &mut open)?;
    rc_build_distance_field(context, &mut open)?;
    let [least_region, merged_region] = [5.76, 36.0].map(|area| cells(area, cell_size * cell_size));
    rc_build_regions(context, &mut open, 0, least_region, merged_region)?;
    let mut contours = RcContourSet::new();
    let flags = RcBuildContoursFlags::RC_CONTOUR_TESS_WALL_EDGES;
    rc_build_contours(context, &open, 1.3, cells(12.0, cell_size), &mut contours, flags)?;
    let mut polygons = RcPolyMesh::new();
    rc_build_poly_mesh(context, &contours, 6, &mut polygons)?;
    let mut detail = RcPolyMeshDetail::new();
    rc_build_poly_mesh_detail(
        context,
        &polygons,
        &open,
        6.0 * cell_size,
        cell_height,
        &mut detail,
    )?;

    polygons.flags_mut().fill(1);
    let mut parameters = DtNavMeshCreateParams {
        verts: Some(polygons.verts()),
        polys: Some(polygons.polys()),
        poly_areas: Some(polygons.areas()),
        poly_flags: Some(polygons.flags()),
        nvp: polygons.nvp(),
        detail_meshes: Some(detail.meshes()),
        detail_verts: Some(detail.verts()),
        detail_tris: Some(detail.tris()),
        walkable_height: agent.height,
        walkable_radius: agent.radius,
        walkable_climb: agent.climb,
        bmin: polygons.bmin,
        bmax: polygons.bmax,
        cs: cell_size,
        ch: cell_height,
        build_bv_tree: true,
        ..Default::default()
    };
    DtNavMesh::with_data(dt_create_nav_mesh_data(&mut parameters)?)
}

/// One query object, with buffers that are reused.
struct Detour {
    query: DtNavMeshQuery,
    /// The query object points into this.
    _mesh: DtNavMesh,
    filter: DtQueryFilter,
    corridor: Vec<DtPolyRef>,
    points: Vec<[f32; 3]>,
}

impl Detour {
    fn new(level: &Level) -> Result<Self> {
        let failed = |error: XError| anyhow!("{PEER} fails on {}: {error:?}", level.name);
        let mesh = recast(level, &signed_triangles(level)).map_err(failed)?;
        Ok(Self {
            query: DtNavMeshQuery::with_mesh(&mesh, 2048).map_err(failed)?,
            _mesh: mesh,
            filter: DtQueryFilter::default(),
            corridor: vec![DtPolyRef::default(); 1024],
            points: vec![[0.0; 3]; 1024],
        })
    }

    fn find(&mut self, pair: &Pair) -> Option<&[[f32; 3]]> {
        let Self { query, filter, corridor, points, .. } = self;
        let extents = [0.5, 1.0, 0.5];
        let (first, start) = query.find_nearest_poly_1(&pair.start, &extents, filter).ok()?;
        let (last, goal) = query.find_nearest_poly_1(&pair.goal, &extents, filter).ok()?;
        let count = query.find_path(first, last, &start, &goal, filter, corridor).ok()?;
        // Detour reports a partial path as a success.
        let corridor =
            Some(&corridor[..count]).filter(|corridor| corridor.last() == Some(&last))?;
        let options = DtStraightPathOptions::default();
        let count =
            query.find_straight_path(&start, &goal, corridor, points, None, None, options).ok()?;
        Some(&points[..count])
    }
}
