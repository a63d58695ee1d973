//! Three campers with the same blackboard and actions: one plans by GOAP, one by HTN, and one runs
//! a behaviour tree.

use ai_fsm::planning::{self, Diagnosis, Planner, Workspace};
use ai_fsm::rand::SeedableRng;
use ai_fsm::{Blackboard, HasBlackboard, Status, goap, htn, tree};
use anyhow::{Result, bail};
use rand_pcg::Pcg32;
use runner::TextFile;
use shell::egui::{self, Align2, Color32, FontId, Rect, Ui, vec2};

use super::diagrams;
use super::shapes::{DIM, LINE, Pane, TEXT};
use crate::colours::{BLUE, GOLD, GREEN, RED};
use crate::{Entry, Scene};

ai_fsm::names! {
    enum Job { Fetch, Chop, Gather, Light, Fish, Cook, Shout, Rest }
    enum Guard { RiverOpen }
}
ai_fsm::leaves! {
    enum Act { Work { job: Job, seconds: f32 = 1.5 } }
}
ai_fsm::blackboard! {
    struct Camp { axe: bool, wood: i32, fire: bool, fish: i32, fed: bool, wolf: bool }
}

pub const ENTRY: Entry = Entry {
    name: "planning",
    topic: "Decisions",
    title: "Planning",
    about: "Three campers have the same blackboard and actions. GOAP searches for the cheapest plan \
            for its most important goal. HTN decomposes tasks by a designer's ranked methods. The \
            behaviour tree does not look ahead.",
    legend: &[
        (BLUE, "Running step or node"),
        (GOLD, "Goal, or chosen method"),
        (GREEN, "Success; a key that is true or not 0"),
        (RED, "Failure; an unmet condition"),
    ],
    hint: "Change the world, and watch the campers replan.",
    opens: Some("*goap.ron, *htn.ron or *tree.ron"),
    start: || Ok(Box::new(Camps::new()?)),
};

/// The search budget of each camper for one frame.
const BUDGET: u32 = 500;

/// One camper's world, and its handler.
#[derive(Default)]
struct Camper {
    camp: Camp,
    river_frozen: bool,
    /// Makes the running action fail.
    fumbles: bool,
    /// The completed fraction of the running action.
    progress: f32,
}

impl Camper {
    fn work(&mut self, Act::Work { seconds, .. }: Act, dt: f32) -> Status {
        self.progress = (self.progress + dt / seconds.max(0.01)).min(1.0);
        if std::mem::take(&mut self.fumbles) {
            return Status::Failure;
        }
        if self.progress < 1.0 { Status::Running } else { Status::Success }
    }

    /// Draws the blackboard at the bottom of a pane.
    fn show(&self, pane: &mut Pane) {
        let rows = Camp::FIELDS.len().div_ceil(3);
        pane.rect.max.y -= LINE * (rows + 1) as f32;
        let corner = pane.rect.left_bottom() + vec2(0.0, 4.0);
        pane.text(corner, Align2::LEFT_TOP, "Blackboard", TEXT);
        for (index, key) in Camp::keys().enumerate() {
            let offset =
                vec2(pane.rect.width() / 3.0 * (index % 3) as f32, LINE * (1 + index / 3) as f32);
            let colour = if self.camp.get(key).number() == 0.0 { DIM } else { GREEN };
            let text = format!("{}: {}", key.name(), key.value_text(&self.camp));
            pane.text(corner + offset, Align2::LEFT_TOP, text, colour);
        }
    }
}

impl HasBlackboard<Camp> for Camper {
    fn blackboard(&mut self) -> &mut Camp {
        &mut self.camp
    }
}

impl planning::Handler<Act, Guard> for Camper {
    fn check(&mut self, Guard::RiverOpen: Guard) -> bool {
        !self.river_frozen
    }

    fn start(&mut self, _: Act) {
        self.progress = 0.0;
    }

    fn act(&mut self, action: Act, dt: f32) -> Status {
        self.work(action, dt)
    }
}

impl tree::Handler<Act, Guard> for Camper {
    fn check(&mut self, guard: Guard) -> bool {
        planning::Handler::check(self, guard)
    }

    fn start(&mut self, action: Act) {
        planning::Handler::start(self, action);
    }

    fn act(&mut self, action: Act, dt: f32) -> Status {
        self.work(action, dt)
    }
}

/// A camper that follows a planner of the kind `K`.
struct Planned<K> {
    planner: Planner<K, Act, Guard, Camp>,
    agent: planning::Agent,
    camper: Camper,
}

impl<K> Planned<K> {
    fn new(planner: Planner<K, Act, Guard, Camp>) -> Self {
        Self { planner, agent: planning::Agent::new(), camper: Camper::default() }
    }

    fn stage(&mut self, mut pane: Pane, dt: f32, workspace: &mut Workspace) {
        let mut budget = BUDGET;
        self.planner.tick(&mut self.agent, dt, &mut self.camper, workspace, &mut budget);
        let diagnosis = self.planner.explain(&self.agent, &mut self.camper);
        self.camper.show(&mut pane);
        draw_plan(pane, &diagnosis, self.camper.progress);
    }
}

/// Writes wrapped text at the top of the pane's free room, if it fits.
fn paragraph(pane: &mut Pane, text: String, colour: Color32) {
    let galley = pane.painter.layout(text, FontId::proportional(12.0), colour, pane.rect.width());
    let height = galley.size().y;
    if height <= pane.rect.height() {
        pane.painter.galley(pane.rect.min, galley, colour);
    }
    pane.rect.min.y += height + 6.0;
}

fn draw_plan(mut pane: Pane, diagnosis: &Diagnosis, progress: f32) {
    let heading =
        diagnosis.goal.as_ref().map_or("No current plan".into(), |goal| format!("Plan for {goal}"));
    paragraph(&mut pane, heading, GOLD);
    let reasons_top = pane.rect.top() + pane.rect.height() * 0.45;
    let rows = ((reasons_top - pane.rect.top()) / 28.0) as usize;
    for (row, step) in diagnosis.steps.iter().enumerate().take(rows) {
        let rect = Rect::from_min_size(
            pane.rect.min + vec2(0.0, 28.0 * row as f32),
            vec2(pane.rect.width(), 24.0),
        );
        pane.frame(rect, if row == 0 { BLUE } else { DIM }, 0.0);
        if row == 0 {
            let done = rect.with_max_x(rect.left() + rect.width() * progress);
            pane.painter.rect_filled(done, 5, BLUE.gamma_multiply(0.4));
        }
        let hidden = diagnosis.steps.len().saturating_sub(rows);
        let more = if row + 1 == rows && hidden > 0 {
            format!(", and {hidden} more")
        } else {
            String::new()
        };
        pane.text(rect.center(), Align2::CENTER_CENTER, format!("{step}{more}"), TEXT);
    }
    pane.rect.min.y = reasons_top;
    if diagnosis.searches.is_empty() {
        paragraph(&mut pane, "Every goal is met.".into(), TEXT);
    }
    for search in &diagnosis.searches {
        let result = if search.cost.is_finite() {
            format!("a plan of cost {}", search.cost)
        } else {
            "no plan".into()
        };
        paragraph(
            &mut pane,
            format!("Searching {} now finds {result} in {} steps.", search.goal, search.work),
            TEXT,
        );
        if !search.methods.is_empty() {
            paragraph(&mut pane, search.methods.join(", "), GOLD);
        }
        for unmet in &search.unmet {
            paragraph(&mut pane, unmet.to_string(), RED);
        }
    }
}

struct Camps {
    goap: Planned<goap::Goap>,
    htn: Planned<htn::Htn>,
    tree: tree::Tree<Act, Guard, Camp>,
    tree_agent: tree::Agent,
    tree_camper: Camper,
    workspace: Workspace,
    rng: Pcg32,
}

impl Camps {
    fn new() -> Result<Self> {
        let tree = tree::Tree::from_ron("tree", include_str!("../../../assets/camp-tree.ron"))?;
        Ok(Self {
            goap: Planned::new(goap::Planner::from_ron(
                "goap",
                include_str!("../../../assets/camp-goap.ron"),
            )?),
            htn: Planned::new(htn::Planner::from_ron(
                "htn",
                include_str!("../../../assets/camp-htn.ron"),
            )?),
            tree_agent: tree.start(),
            tree,
            tree_camper: Camper::default(),
            workspace: Workspace::new(),
            rng: Pcg32::seed_from_u64(1),
        })
    }
}

/// A button's label, and what it does to each camper.
type Intervention = (&'static str, fn(&mut Camper));

const INTERVENTIONS: [Intervention; 5] = [
    ("Send a wolf", |camper| camper.camp.wolf = true),
    ("Give or take the axe", |camper| camper.camp.axe ^= true),
    ("Put out the fire", |camper| camper.camp.fire = false),
    ("Fail the running action", |camper| camper.fumbles = true),
    ("Begin a new day", |camper| camper.camp = Camp::default()),
];

impl Scene for Camps {
    fn controls(&mut self, ui: &mut Ui) {
        let mut river_frozen = self.tree_camper.river_frozen;
        ui.checkbox(&mut river_frozen, "The river is frozen");
        let mut campers = [&mut self.goap.camper, &mut self.htn.camper, &mut self.tree_camper];
        for (label, intervene) in INTERVENTIONS {
            if ui.button(label).clicked() {
                for camper in &mut campers {
                    intervene(camper);
                }
            }
        }
        for camper in campers {
            camper.river_frozen = river_frozen;
        }
    }

    fn stage(&mut self, ui: &mut Ui, dt: f32) {
        let area = ui.available_rect_before_wrap();
        let pane = |left: f32, right: f32, title: &str| {
            let columns = egui::lerp(area.x_range(), left)..=egui::lerp(area.x_range(), right);
            Pane::new(ui, Rect::from_x_y_ranges(columns, area.y_range()).shrink(4.0), title)
        };
        self.goap.stage(pane(0.0, 0.28, "GOAP"), dt, &mut self.workspace);
        self.htn.stage(pane(0.28, 0.56, "HTN"), dt, &mut self.workspace);

        let outline = self.tree.tick_explained(
            &mut self.tree_agent,
            dt,
            &mut self.tree_camper,
            &mut self.rng,
        );
        let mut pane = pane(0.56, 1.0, "Behaviour tree");
        self.tree_camper.show(&mut pane);
        diagrams::tree(pane, &outline);
    }

    fn open(&mut self, file: &TextFile) -> Result<()> {
        let TextFile { name, text } = file;
        let is = |kind: &str| name.to_lowercase().ends_with(&format!("{kind}.ron"));
        if is("goap") {
            self.goap.planner = goap::Planner::from_ron(name, text)?;
        } else if is("htn") {
            self.htn.planner = htn::Planner::from_ron(name, text)?;
        } else if is("tree") {
            self.tree = tree::Tree::from_ron(name, text)?;
            self.tree.migrate(&mut self.tree_agent, &mut self.tree_camper);
        } else {
            bail!("{name}: the name must end in goap.ron, htn.ron or tree.ron");
        }
        Ok(())
    }
}
