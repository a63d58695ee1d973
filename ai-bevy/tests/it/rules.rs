use std::fs;

use ai_bevy::ai_fsm::tree::Tree;
use ai_bevy::ai_fsm::utility::Chooser;
use tempfile::TempDir;

use crate::brains::{Act, Log, Mode};
use crate::game::*;

type Miner = Tree<Act>;

/// A game that watches a folder, with one brain that runs `miner.ron`.
struct Editor {
    game: Game,
    brain: Entity,
    folder: TempDir,
}

impl Editor {
    fn new(plugin: RulesPlugin<Miner>, files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut game = Game::new(AiPlugin::xy()).with_assets(folder.path(), true);
        game.0.add_plugins(plugin);
        game.collect::<RuleError>();
        let rules = game.world().resource::<AssetServer>().load("miner.ron");
        let brain = game.world().spawn(Brain::<Miner>::new(rules)).id();
        Self { game, brain, folder }
    }

    fn save(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// Ticks the brain until it calls its handler, and returns those calls.
    fn next_calls(&mut self) -> Vec<String> {
        let mut log = Log::default();
        self.game.run_until(|game| {
            game.edit::<Brain<Miner>>(self.brain).tick(DT, &mut log);
            !log.0.is_empty()
        });
        log.0
    }

    fn next_error(&mut self) -> RuleError {
        let mut error = None;
        self.game.run_until(|game| {
            error = game.take::<RuleError>().pop();
            error.is_some()
        });
        error.unwrap()
    }
}

#[test]
fn a_saved_file_is_reloaded_and_a_bad_one_keeps_the_old_rules() {
    let mut editor = Editor::new(RulesPlugin::default(), &[("miner.ron", b"Do(Dig)")]);
    assert_eq!(editor.next_calls(), ["start Dig"]);

    editor.save("miner.ron", "Sequence([\n    Do(Rest),\n    Do(Dance),\n])");
    let error = editor.next_error();
    assert!(error.to_string().starts_with("miner.ron:3:8: `Dance` is unknown"), "{error}");
    let rules = editor.game.get::<Brain<Miner>>(editor.brain).handle().clone();
    let newcomer = editor.game.world().spawn(Brain::new(rules)).id();
    editor.game.run(1);
    let mut log = Log::default();
    for entity in [editor.brain, newcomer] {
        assert!(editor.game.edit::<Brain<Miner>>(entity).tick(DT, &mut log).is_some());
    }
    assert_eq!(log.0, ["start Dig"], "one goes on digging, and the other starts");

    editor.save("miner.ron", "Do(Rest)");
    assert_eq!(editor.next_calls(), ["halt Dig", "start Rest"]);
}

#[test]
fn a_brain_waits_until_a_bad_or_missing_file_is_corrected() {
    let mut editor = Editor::new(RulesPlugin::default(), &[("miner.ron", b"// a\n// ru\xeddo")]);
    assert_eq!(editor.next_error().to_string(), "miner.ron:2:6: the file is not UTF-8");
    assert_eq!(editor.game.edit::<Brain<Miner>>(editor.brain).tick(DT, &mut Log::default()), None);
    editor.save("miner.ron", "\u{feff}// From Notepad\r\ndo(sing)\r\n");
    assert_eq!(editor.next_calls(), ["start Sing"]);

    let mut editor = Editor::new(RulesPlugin::default(), &[]);
    let error = editor.next_error();
    assert_eq!((error.file.as_str(), error.line), ("miner.ron", 0));
    editor.save("miner.ron", "Do(Dig)");
    assert_eq!(editor.next_calls(), ["start Dig"]);
}

#[test]
fn saving_a_shared_file_reloads_the_trees() {
    let plugin = RulesPlugin::<Miner>::default().with_shared_file("shared.ron");
    let miner = ("miner.ron", &b"\xef\xbb\xbfSubtree(\"work\")"[..]);
    let shared = ("shared.ron", &br#"DefineSubtree("work", Do(Dig))"#[..]);
    let mut editor = Editor::new(plugin, &[miner, shared]);
    assert_eq!(editor.next_calls(), ["start Dig"]);

    editor.save("shared.ron", "\nDefineSubtree(\"work\", Do(Dance))");
    let error = editor.next_error();
    assert_eq!((error.file.as_str(), error.line), ("shared.ron", 2));
    editor.save("shared.ron", r#"DefineSubtree("work", Do(Sing))"#);
    assert_eq!(editor.next_calls(), ["halt Dig", "start Sing"]);
}

#[test]
fn files_with_one_extension_load_as_different_types() {
    type Needs = Chooser<Act, Mode>;
    let needs = ("needs.ron", &b"(actions: [(name: Rest, base: 0.25)])"[..]);
    let mut editor = Editor::new(RulesPlugin::default(), &[("miner.ron", b"Do(Dig)"), needs]);
    editor.game.0.add_plugins(RulesPlugin::<Needs>::default());
    let handle: Handle<Rules<Needs>> =
        editor.game.world().resource::<AssetServer>().load("needs.ron");
    assert_eq!(editor.next_calls(), ["start Dig"]);
    editor.game.run_until(|game| {
        let assets = game.world().resource::<Assets<Rules<Needs>>>();
        assets.get(&handle).is_some_and(|needs| needs.to_ron().contains("0.25"))
    });
}
