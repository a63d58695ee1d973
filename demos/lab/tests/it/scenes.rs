//! Every scene, driven with no window.

use std::collections::BTreeSet;
use std::path::Path;

use lab::{Lab, SCENES};
use shell::egui::{self, Event, PointerButton, Pos2, RawInput, Rect, Shape};
use shell::{App, Speaker};

struct Driver(egui::Context, Lab);

impl Driver {
    fn new(lab: Lab) -> Self {
        let ctx = egui::Context::default();
        shell::theme::install_fonts(&ctx);
        Self(ctx, lab)
    }

    /// Runs a frame, and gives every text that it drew.
    fn frame(&mut self, size: [f32; 2], events: Vec<Event>) -> String {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size.into())),
            events,
            ..RawInput::default()
        };
        let output = self.0.run(input, |ctx| _ = self.1.panels(ctx, &mut Speaker::default()));
        let texts = output.shapes.iter().filter_map(|clipped| {
            if let Shape::Text(text) = &clipped.shape { Some(text.galley.text()) } else { None }
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// Saves a file, and gives the text of the window once it has been reloaded.
    fn after_saving(&mut self, path: &Path, text: &str) -> String {
        std::fs::write(path, text).unwrap();
        self.frame([1280.0, 720.0], vec![]);
        self.frame([1280.0, 720.0], vec![])
    }

    fn with_file(scene: &str, path: &Path, text: &str) -> Self {
        std::fs::write(path, text).unwrap();
        let entry = SCENES.iter().find(|entry| entry.name == scene).unwrap();
        Self::new(Lab::new(entry, Some(path.into())).unwrap())
    }
}

#[test]
fn every_scene_draws_at_any_size_and_takes_a_drag() {
    for entry in SCENES {
        let mut driver = Driver::new(Lab::new(entry, None).unwrap());
        let button = |x: f32, pressed| Event::PointerButton {
            pos: [x, 170.0].into(),
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        for size in [[300.0, 120.0], [440.0, 260.0], [1280.0, 720.0]] {
            for event in [
                button(400.0, true),
                Event::PointerMoved([2000.0, -50.0].into()),
                button(900.0, false),
            ] {
                driver.frame(size, vec![event]);
            }
        }
        let text = driver.frame([1280.0, 720.0], vec![]);
        assert!(text.contains(entry.hint) && driver.1.error().is_empty(), "{}: {text}", entry.name);
        assert!(entry.about.len() > 40 && text.contains(entry.about), "{}", entry.name);
        assert!(!entry.legend.is_empty(), "{} has no legend", entry.name);
        assert!(entry.legend.iter().all(|line| text.contains(line.1)), "{}: {text}", entry.name);
    }
}

#[test]
fn a_saved_file_reloads_and_a_broken_one_keeps_the_old_rules() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("w.fll"), include_str!("../../assets/weapon.fll"));
    let mut driver = Driver::with_file("fuzzy", &path, rules);
    for (text, error) in [
        (rules.replace("ammo", "rockets"), ""),
        (rules.replace("is okay", "is ok"), "did you mean `okay`"),
    ] {
        let shown = driver.after_saving(&path, &text);
        assert!(shown.contains("rockets = 20") && shown.contains(error), "{shown}");
    }
}

#[test]
fn the_scenes_of_a_topic_are_next_to_each_other() {
    let topics: Vec<_> = SCENES.chunk_by(|a, b| a.topic == b.topic).map(|it| it[0].topic).collect();
    assert_eq!(topics.iter().collect::<BTreeSet<_>>().len(), topics.len(), "{topics:?}");
}

#[test]
fn a_level_reloads_and_a_broken_one_keeps_the_old_mesh() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("level.obj");
    let floor = "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n";
    let storeys = format!("{floor}o upper\nv 0 4 0\nv 0 4 9\nv 9 4 9\nv 9 4 0\nf -4 -3 -2 -1\n");
    let mut driver = Driver::with_file("navmesh", &path, floor);
    for (text, mesh, error) in [
        (storeys.clone(), "polygons: 2", ""),
        (format!("\u{feff}{}", floor.replace('\n', "\r\n")), "polygons: 1", ""),
        ("v 0 0 0\n".into(), "polygons: 1", "level.obj: the file has no faces"),
        (storeys.replace("9 4 9", "9 NaN 9"), "polygons: 1", "level.obj: vertex"),
        (floor.replace("1 2 3 4", "4 3 2 1"), "No ground is walkable", ""),
    ] {
        let shown = driver.after_saving(&path, &text);
        assert!(shown.contains(mesh) && shown.contains(error), "{shown}");
        assert_eq!(driver.1.error().is_empty(), error.is_empty(), "{shown}");
    }
}

#[test]
fn a_query_reloads_and_a_broken_one_keeps_the_old_query() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("query.ron");
    let ring = |test: &str| {
        format!("Query(generator: Ring(around: Target, radius: 1.5, count: 12), tests: [{test}])")
    };
    let mut driver = Driver::with_file("queries", &path, include_str!("../../assets/ambush.ron"));
    for (test, expected) in [
        ("AtLeast(Distance(Target), 2)", ["12 candidates", "Removed 12."]),
        ("AtLeast(Distanse(Target), 20)", ["query.ron:1:", "Removed 12."]),
        ("AtMost(Distance(Target), 2)", ["Here: 1.50", "Removed 0."]),
    ] {
        let shown = driver.after_saving(&path, &ring(test));
        assert!(expected.iter().all(|text| shown.contains(text)), "{shown}");
    }
}
