//! The plan library: the program's plans, with those that the agent has added and removed.

use std::sync::Arc;

use super::Agent;
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::extras::{LearnedPlan, LibraryEntry, PlanId};
use crate::literal::{only, source, union};
use crate::plan::{Draft, Plan};
use crate::program::Code;
use crate::term::{Op, Trigger};
use crate::{Term, parse};

/// The goal through which a script can handle its messages itself.
pub(crate) const KQML_RECEIVED: &str = "kqml_received";
/// What generated labels begin with.
const GENERATED: &str = "p__";

impl PlanId {
    #[inline]
    pub(crate) fn get<'p>(&'p self, code: &'p Code) -> &'p Plan {
        match self {
            Self::Own(position) => &code.plans[*position as usize],
            Self::Learned(plan) => &plan.0,
        }
    }
}

fn own_entries(code: &Code) -> impl Iterator<Item = LibraryEntry> {
    let positions = 0..code.plans.len() as u32;
    positions
        .map(|position| LibraryEntry { plan: PlanId::Own(position), sources: vec![Term::SELF] })
}

impl Agent<'_> {
    #[inline]
    pub fn changed_library(&self) -> Option<&[LibraryEntry]> {
        self.mind.extras.as_ref()?.library.as_deref()
    }

    /// Every plan, in order.
    pub fn library(&self) -> Vec<LibraryEntry> {
        let library =
            self.changed_library().map_or_else(|| own_entries(self.code).collect(), Vec::from);
        self.env.spend(library.len() as u64);
        library
    }

    fn library_mut(&mut self) -> &mut Vec<LibraryEntry> {
        self.mind.extras_mut().library.get_or_insert_with(|| own_entries(self.code).collect())
    }

    /// The plans for events of this kind, name and arity, in order.
    pub fn candidates(&self, trigger: Trigger, subject: &Term) -> Vec<PlanId> {
        let is_for = |id: &PlanId| id.get(self.code).is_for(trigger, subject);
        let Some(library) = self.changed_library() else {
            let positions = self.code.candidates(trigger, subject).iter();
            return positions.map(|position| PlanId::Own(*position)).filter(is_for).collect();
        };
        self.env.spend(library.len() as u64 / 8);
        library.iter().map(|entry| &entry.plan).filter(|id| is_for(id)).cloned().collect()
    }

    /// Whether a plan could be chosen for this event.
    #[inline]
    pub fn has_plan_for(&self, trigger: Trigger, subject: &Term) -> bool {
        let is_for = |plan: &Plan| plan.is_for(trigger, subject);
        match self.changed_library() {
            Some(library) => library.iter().any(|entry| is_for(entry.plan.get(self.code))),
            None => (self.code.candidates(trigger, subject).iter())
                .any(|position| is_for(&self.code.plans[*position as usize])),
        }
    }

    /// Whether a plan names this event. One whose trigger is a variable does not count.
    pub fn has_named_plan_for(&self, trigger: Trigger, subject: &Term) -> bool {
        let candidates = self.candidates(trigger, subject);
        candidates.iter().any(|id| !id.get(self.code).head.is_pattern())
    }

    /// Lets senders know whether this agent has `+!kqml_received` plans.
    pub fn publish_message_handling(&mut self) {
        let goal = Term::structure(KQML_RECEIVED, [0; 4]);
        self.post.addresses[self.me as usize].handles_messages =
            self.has_named_plan_for(Trigger::Achieve, &goal);
    }

    /// Keeps the learned plans around the plans of a new program.
    pub fn replace_own_plans(&mut self) {
        if let Some(library) = self.mind.extras.as_mut().and_then(|extras| extras.library.as_mut())
        {
            let is_own = |entry: &LibraryEntry| matches!(entry.plan, PlanId::Own(_));
            let first = library.iter().position(is_own).unwrap_or_default();
            library.retain(|entry| !is_own(entry));
            library.splice(first..first, own_entries(self.code));
        }
    }

    /// A plan as a self-contained term, with its sources in its label.
    pub fn plan_term(&self, entry: &LibraryEntry) -> Term {
        let plan = entry.plan.get(self.code);
        let label = plan
            .label()
            .with_annots(union(plan.label().annots(), entry.sources.iter().map(source)));
        self.env.spend(plan.term.size() / 4);
        plan.term.with_args([label].into_iter().chain(plan.term.args()[1..].iter().cloned()))
    }

    /// The plans whose trigger matches an event term.
    pub fn relevant_plans(&mut self, event: &Term) -> Vec<LibraryEntry> {
        let (Op::Event(trigger), [subject]) = (event.op(), event.args()) else { return Vec::new() };
        let mut library = self.library();
        library.retain(|entry| {
            let plan = entry.plan.get(self.code);
            if plan.trigger != trigger {
                return false;
            }
            // An event that names no source stands for one from any source.
            let has_source = subject.annotations().any(Term::is_source);
            let wanted = only(plan.head.annots(), |annot| has_source || !annot.is_source());
            let mark = self.env.mark();
            let base = self.env.reserve(plan.names.len() as u32);
            let matches = self.env.unify(&plan.head.with_annots(wanted), base, subject, 0);
            self.env.undo(mark);
            matches
        });
        library
    }

    /// The term, or the plan or trigger that it spells if it is a string.
    pub fn parse_plan(&mut self, action: &str, term: &Term) -> Fallible<Term> {
        let Some(text) = term.as_string() else { return Ok(term.clone()) };
        self.env.spend(text.len() as u64);
        self.env.check()?;
        let parsed = parse::plan_term(text, &self.code.internal_names()).map_err(|error| {
            let message = format!("`{action}` cannot read `{}`: {}", term.brief(), error.cause);
            Fault::new("wrong_arguments", message)
        })?;
        Ok(self.env.import(&parsed))
    }

    /// Adds a plan that is given as a term or as a string.
    pub fn add_plan(&mut self, term: &Term, source: &Term, first: bool) -> Fallible<()> {
        let mut renamer = Renamer::new(0, 0);
        let parsed = self.parse_plan(".add_plan", term)?;
        let alone = self.env.copy(&parsed, 0, &mut renamer);
        self.env.check()?;
        let name = |slot: &u32| {
            self.variable_names().get(*slot as usize).cloned().unwrap_or_else(|| format!("_{slot}"))
        };
        let names = renamer.seen.iter().map(name).collect();
        let location = self.running.and_then(|id| self.location(id)).unwrap_or(self.no_location());
        let draft = Draft::from_term(&alone, names, &location.source.file, location.line);
        self.learn(draft.ok_or_else(|| Fault::wrong(".add_plan", "a plan", term))?, source, first)
    }

    /// Adds a plan, or only the source if the agent has the plan already.
    pub fn learn(&mut self, mut draft: Draft, source: &Term, first: bool) -> Fallible<()> {
        let code = self.code;
        let settings = &self.shared.settings;
        let term = draft.to_term();
        let mut label = draft.label.bare();
        let is_unnamed = label.name().is_empty() || label.name().starts_with(GENERATED);
        let length = self.library_mut().len();
        self.env.spend(term.size() + length as u64);
        let mut size = term.size();
        for entry in self.library_mut() {
            let plan = entry.plan.get(code);
            let has_label = !is_unnamed && plan.label().bare() == label;
            if plan.term.args()[1..] == term.args()[1..] && (is_unnamed || has_label) {
                if !entry.sources.contains(source) {
                    entry.sources.push(source.clone());
                }
                return Ok(());
            } else if has_label {
                let message = format!("another plan has the label `{}`", label.brief());
                return Err(Fault::new("wrong_arguments", message));
            }
            size += plan.term.size();
        }
        if length >= settings.beliefs as usize {
            return Err(Fault::limit(settings.beliefs, "plans"));
        } else if size > settings.memory.into() {
            return Err(Fault::limit(settings.memory, "parts of terms in an agent's plans"));
        }
        if is_unnamed {
            let number = (code.plans.len() as u64).wrapping_add(self.new_ticket());
            label = Term::atom(&format!("{GENERATED}{number}"));
        }
        draft.label = label.with_annots(only(draft.label.annots(), |annot| !annot.is_source()));
        let plan = PlanId::Learned(LearnedPlan(Arc::new(draft.compile())));
        let entry = LibraryEntry { plan, sources: vec![source.clone()] };
        self.library_mut().insert(if first { 0 } else { length }, entry);
        self.publish_message_handling();
        Ok(())
    }

    /// Takes a source from a plan that is given as a term or by its label.
    pub fn remove_plan(&mut self, plan: &Term, source: &Term) {
        let label = if plan.op() == Op::Plan { &plan.args()[0] } else { plan };
        let label = label.as_string().unwrap_or(label.name()).trim_start_matches('@');
        let alone = self.env.export(plan);
        let code = self.code;
        let length = self.library_mut().len();
        self.env.spend(length as u64);
        self.library_mut().retain_mut(|entry| {
            let known = entry.plan.get(code);
            let is_same = match alone.op() {
                Op::Plan if label.is_empty() => known.term.args()[1..] == alone.args()[1..],
                _ => known.label().name() == label,
            };
            entry.sources.retain(|known| !is_same || known != source);
            !entry.sources.is_empty()
        });
        self.publish_message_handling();
    }
}
