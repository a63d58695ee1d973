//! Every scene, driven with no window.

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
    std::fs::write(&path, rules).unwrap();
    let mut driver = Driver::new(Lab::new(&SCENES[0], Some(path.clone())).unwrap());
    for (text, error) in [
        (rules.replace("ammo", "rockets"), ""),
        (rules.replace("is okay", "is ok"), "did you mean `okay`"),
    ] {
        std::fs::write(&path, text).unwrap();
        driver.frame([1280.0, 720.0], vec![]);
        let shown = driver.frame([1280.0, 720.0], vec![]);
        assert!(shown.contains("rockets = 20") && shown.contains(error), "{shown}");
    }
}
