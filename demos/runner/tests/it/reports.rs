//! Intervals against published tables, and plots of awkward data.

use runner::{Chart, Estimate, in_parallel};

#[test]
fn intervals_match_the_tables() {
    // Half of the runs at -1 and half at 1: the standard error is 1 / sqrt(n - 1).
    for (runs, t) in [(2, 12.706), (6, 2.571), (8, 2.365), (20, 2.093), (122, 1.980)] {
        let estimate = Estimate::of_mean((0..runs).map(|run| f64::from(run % 2 * 2 - 1)));
        assert!((estimate.high * f64::from(runs - 1).sqrt() - t).abs() < 2e-3, "{runs}");
    }
    assert_eq!(format!("{:.4}", Estimate::of_share(81.0, 263.0)), "0.3080 (0.2553 to 0.3662)");
    assert!(Estimate::of_mean([3.0]).overlaps(&Estimate::of_mean([9.0, 9.1])));
    assert!(!Estimate::of_share(0.0, 20.0).overlaps(&Estimate::of_share(20.0, 20.0)));
}

#[test]
fn a_plot_keeps_text_as_text_and_survives_odd_points() {
    for points in [vec![], vec![[1.0, 1.0]], vec![[0.0, f64::NAN], [1.0, 2.0], [2.0, 5.0]]] {
        let svg = Chart::new("<b>", "x & y", "y").line("<script>", points).to_svg().unwrap();
        assert!(svg.contains("&lt;script&gt;") && svg.contains("x &amp; y"));
        assert!(!svg.contains("<b>") && !svg.contains("NaN") && svg.trim_end().ends_with("</svg>"));
    }
}

#[test]
fn parallel_results_keep_their_order() {
    let jobs: Vec<u64> = (0..500).collect();
    assert_eq!(in_parallel("jobs", &jobs, |&job| job), jobs);
}
