//! One rabbit's senses, fed to a state machine, a fuzzy machine, a utility chooser and a tree.

mod camp;
mod diagrams;
mod meadow;
mod shapes;

use ai_fsm::rand::SeedableRng;
use ai_fsm::{finite, fuzzy, tree, utility};
use anyhow::{Result, bail};
use rand_pcg::Pcg32;
use runner::TextFile;
use shell::egui::{self, Rect, Ui};

pub use self::camp::ENTRY as PLANNING;
use self::meadow::{Act, Guard, Input, Meadow};
use self::shapes::Pane;
use crate::{Entry, Scene};

ai_fsm::names! {
    enum State { Calm, Graze, Doze, Alarmed, Freeze, Flee }
    enum Event { Thump }
    enum Mood { Content, Peckish, Wary, Panicked }
}

type Finite = finite::Machine<State, Event, Guard>;
type Fuzzy = fuzzy::Machine<Mood, Input>;
type Chooser = utility::Chooser<Act, Input, Guard>;
type Tree = tree::Tree<Act, Guard>;

pub const ENTRY: Entry = Entry {
    name: "decisions",
    topic: "Decisions",
    title: "Decisions",
    about: "Four ways to decide, on the same senses. A state machine is in one state; a fuzzy \
            machine is in several by degrees; utility AI picks the best score; a behaviour tree \
            tries its branches in order.",
    legend: &[
        (crate::colours::BLUE, "Active state, or running node"),
        (crate::colours::GOLD, "Transition taken; ring of sight"),
        (crate::colours::GREEN, "Chosen option, or success"),
        (crate::colours::RED, "Failure; the wolf and its range"),
        (crate::colours::ORANGE, "Carrot"),
        (crate::colours::WHITE, "Rabbit"),
    ],
    hint: "Drag the wolf and the carrots, and watch four kinds of mind respond.",
    opens: Some("*finite.ron, *fuzzy.ron, *utility.ron or *tree.ron"),
    start: || Ok(Box::new(Decisions::new()?)),
};

/// Each definition, with the rabbit's place in it.
struct Decisions {
    meadow: Meadow,
    rng: Pcg32,
    finite: (Finite, finite::Agent<State>),
    last_change: Option<finite::Change<State, Event, Guard>>,
    fuzzy: (Fuzzy, fuzzy::Agent<Mood>),
    utility: (Chooser, utility::Agent<Act, Option<usize>>),
    tree: (Tree, tree::Agent),
}

impl Decisions {
    fn new() -> Result<Self> {
        let finite = Finite::from_ron("finite", include_str!("../../../assets/rabbit-finite.ron"))?;
        let fuzzy = Fuzzy::from_ron("fuzzy", include_str!("../../../assets/rabbit-fuzzy.ron"))?;
        let chooser =
            Chooser::from_ron("utility", include_str!("../../../assets/rabbit-utility.ron"))?;
        let tree = Tree::from_ron("tree", include_str!("../../../assets/rabbit-tree.ron"))?;
        let mut rng = Pcg32::seed_from_u64(1);
        let (state, mood, place) =
            (finite.start(&mut |_| false, &mut rng), fuzzy.start(&mut |_| 0.0), tree.start());
        Ok(Self {
            meadow: Meadow::default(),
            rng,
            finite: (finite, state),
            last_change: None,
            fuzzy: (fuzzy, mood),
            utility: (chooser, utility::Agent::new()),
            tree: (tree, place),
        })
    }
}

impl Scene for Decisions {
    fn controls(&mut self, ui: &mut Ui) {
        self.meadow.show(ui);
        ui.add(egui::Slider::new(&mut self.meadow.hunger, 0.0..=1.0).text("hunger"));
        ui.checkbox(&mut self.meadow.prowls, "The wolf prowls");
        if ui.button("Thump: send an event").clicked() {
            let ((machine, agent), holds) = (&mut self.finite, &mut |g| self.meadow.holds(g, None));
            let change = machine.handle(agent, &Event::Thump, holds, &mut self.rng);
            self.last_change = change.or(self.last_change);
        }
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let Self { meadow, rng, .. } = self;
        meadow.advance(dt);
        let area = ui.available_rect_before_wrap();
        let pane = |column: f32, row: f32, title: &str| {
            let corner = area.min + area.size() / 2.0 * egui::vec2(column, row);
            Pane::new(ui, Rect::from_min_size(corner, area.size() / 2.0).shrink(4.0), title)
        };

        let ((machine, agent), mut holds) = (&mut self.finite, |guard| meadow.holds(guard, None));
        self.last_change = machine.tick(agent, dt, &mut holds, rng).or(self.last_change);
        let why = machine.explain(agent, holds);
        diagrams::finite(pane(0.0, 0.0, "State machine"), machine, &why, self.last_change);

        let ((machine, agent), mut read) = (&mut self.fuzzy, |input| meadow.sense(input, None));
        machine.tick(agent, dt, &mut read);
        let why = machine.explain(agent, diagrams::FLOW_SECONDS, read);
        diagrams::fuzzy(pane(1.0, 0.0, "Fuzzy state machine"), machine, &why);

        let (chooser, agent) = &mut self.utility;
        chooser.tick(agent, dt, meadow, rng);
        meadow.wanted = agent.choice().and_then(|(_, carrot)| carrot);
        diagrams::utility(pane(0.0, 1.0, "Utility"), &chooser.explain(agent, meadow));

        let (tree, agent) = &mut self.tree;
        diagrams::tree(
            pane(1.0, 1.0, "Behaviour tree"),
            &tree.tick_explained(agent, dt, meadow, rng),
        );
    }

    fn open(&mut self, file: &TextFile) -> Result<()> {
        let (name, text) = (&file.name, &file.text);
        let is = |kind: &str| name.to_lowercase().ends_with(&format!("{kind}.ron"));
        if is("finite") {
            let (new, (old, agent)) = (Finite::from_ron(name, text)?, &mut self.finite);
            new.adopt(old, agent, &mut |guard| self.meadow.holds(guard, None), &mut self.rng);
            *old = new;
        } else if is("fuzzy") {
            self.fuzzy.0 = Fuzzy::from_ron(name, text)?;
        } else if is("utility") {
            self.utility.0 = Chooser::from_ron(name, text)?;
        } else if is("tree") {
            self.tree.0 = Tree::from_ron(name, text)?;
            self.tree.0.migrate(&mut self.tree.1, &mut self.meadow);
        } else {
            bail!("{name}: the name must end in finite.ron, fuzzy.ron, utility.ron or tree.ron");
        }
        Ok(())
    }
}
