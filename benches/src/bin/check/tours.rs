//! The default GA for tours, against TSPLIB's proven optima.

use std::path::Path;

use ai_genetic::{Ga, Permutations, Search};
use anyhow::{Context, Result, ensure};
use benches::genetic::budget;

/// The numbers between a section's heading and the end of the file.
fn section(path: &Path, heading: &str) -> Result<Vec<f64>> {
    let (name, text) = benches::read(path)?;
    let (_, body) = text.split_once(heading).with_context(|| format!("{name} has no {heading}"))?;
    let words = body.split_whitespace().take_while(|&word| word != "EOF" && word != "-1");
    words
        .map(|word| word.parse().with_context(|| format!("{name}: `{word}` is no number")))
        .collect()
}

/// The median of eleven seeds must be within 1% of the optimum after 500,000 evaluations.
pub fn tours(data: &Path) -> Result<usize> {
    crate::each(&["berlin52", "eil51", "kroA100"], |name| {
        let file = |ending: &str| data.join(format!("tsplib/{name}.{ending}"));
        let numbers = section(&file("tsp"), "NODE_COORD_SECTION")?;
        let cities = numbers.as_chunks::<3>().0;
        let leg = |a: &[f64; 3], b: &[f64; 3]| libm::hypot(a[1] - b[1], a[2] - b[2]).round() as u32;
        let legs = Vec::from_iter(cities.iter().flat_map(|a| cities.iter().map(|b| leg(a, b))));
        let length = |tour: &[u32]| {
            let leg = |a: u32, b: u32| legs[a as usize * cities.len() + b as usize];
            let out: u32 = tour.windows(2).map(|pair| leg(pair[0], pair[1])).sum();
            f64::from(out + leg(tour[tour.len() - 1], tour[0]))
        };
        let space = Permutations::tours(cities.len())?;
        let known = section(&file("opt.tour"), "TOUR_SECTION")?;
        let known = Vec::from_iter(known.iter().map(|&city| (city - 1.0) as u32));
        ensure!(ai_genetic::Space::contains(&space, &known), "{name}: the known tour is no tour");

        let run = |seed| {
            let mut search = Search::new(Ga::new(space.clone()), budget(500_000, seed))?;
            Ok(length(&search.run(|tour, _| length(tour))?.genome))
        };
        let mut found = (1..=11).map(run).collect::<Result<Vec<f64>>>()?;
        found.sort_by(f64::total_cmp);
        let (optimum, median, worst) = (length(&known), found[5], found[10]);
        eprintln!("  {name}: optimum {optimum}, median {median}, worst {worst}");
        ensure!(found[0] >= optimum && median <= 1.01 * optimum, "{name}: we found {found:?}");
        Ok(1)
    })
}
