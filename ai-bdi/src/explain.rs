//! What an agent believes, wants and does, and why. Built only when it is asked for.

use std::fmt::{self, Display, Formatter};

use crate::beliefs::FACT;
use crate::bindings::Bindings;
use crate::extras::Site;
use crate::intention::{Awaited, Event, Frame, Intention, Origin, State};
use crate::shared::Shared;
use crate::{AgentId, Counts, Failure, Message, Society, Term};

/// An agent's mind. Prints as a page for an inspector.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The agent's name.
    pub name: String,
    /// With their annotations, by name and then in the order in which they are tried.
    pub beliefs: Vec<Term>,
    /// Those not yet handled, such as `+!gather`; the next first.
    pub events: Vec<String>,
    /// What it is doing.
    pub intentions: Vec<IntentionReport>,
    /// The messages not yet read.
    pub mailbox: Vec<Message>,
    /// See [`Society::history`].
    pub history: Vec<Message>,
    /// The last failure, whether or not a plan handled it.
    pub last_failure: Option<Failure>,
}

/// One thing that an agent is doing.
#[derive(Clone, Debug, PartialEq)]
pub struct IntentionReport {
    /// Such as `ready`, `doing crawl(1,2)` or `waiting until 1200 ms`.
    pub state: String,
    /// Outermost first.
    pub stack: Vec<PlanReport>,
}

/// A running plan, and why it was chosen: it was the first whose trigger and context held.
#[derive(Clone, Debug, PartialEq)]
pub struct PlanReport {
    /// The event that it handles, such as `+!gather(food)`.
    pub trigger: String,
    /// The name after its `@`.
    pub label: Option<String>,
    /// Its program's file.
    pub file: String,
    /// The line of its trigger.
    pub line: usize,
    /// As written; empty if it has none.
    pub context: String,
    /// The step that it is at, as written; empty after the last.
    pub step: String,
    /// Its variables that have values.
    pub bindings: Vec<(String, Term)>,
    /// The lines of the earlier plans for the event, which did not apply.
    pub passed_over: Vec<usize>,
}

impl Society {
    /// What an agent has done so far. All zero for one that has been removed.
    pub fn counts(&self, agent: AgentId) -> Counts {
        self.mind(agent).map(|mind| mind.counts).unwrap_or_default()
    }

    /// An agent's beliefs, with their annotations. Rules are left out.
    pub fn beliefs(&self, agent: AgentId) -> impl Iterator<Item = Term> {
        let all = self.mind(agent).into_iter().flat_map(|mind| mind.beliefs.iter());
        all.filter(|belief| belief.rule == FACT).map(|belief| belief.literal.whole())
    }

    /// The last messages that an agent sent and read, oldest first: as many as
    /// [`Settings::history`](crate::Settings::history).
    pub fn history(&self, agent: AgentId) -> impl DoubleEndedIterator<Item = &Message> {
        self.mind(agent).into_iter().flat_map(|mind| &mind.history)
    }

    /// Looks into a living agent.
    pub fn explain(&self, agent: AgentId) -> Option<Explanation> {
        let (mind, name) = (self.mind(agent)?, self.post.name(agent)?);
        let mut beliefs: Vec<Term> = self.beliefs(agent).collect();
        beliefs.sort_by(|a, b| a.name().cmp(b.name()));
        let site =
            mind.extras.as_ref().and_then(|extras| extras.paused.as_ref()).map(|paused| paused.0);
        let proving = mind.ready.front().copied().filter(|_| site == Some(Site::Step));
        let report = |(id, intention): (u32, &Intention)| IntentionReport {
            state: if proving == Some(id) {
                "proving".into()
            } else {
                state(&self.shared, intention)
            },
            stack: intention.frames.iter().map(|frame| plan(&self.shared, frame)).collect(),
        };
        Some(Explanation {
            name: name.name().into(),
            beliefs,
            events: mind.events.iter().chain(&mind.held).map(event).collect(),
            intentions: mind.living().map(report).collect(),
            mailbox: self.post.addresses[agent.index()]
                .mail
                .iter()
                .map(|mail| mail.message(name))
                .collect(),
            history: self.history(agent).cloned().collect(),
            last_failure: mind.last_failure.as_deref().cloned(),
        })
    }
}

fn event(event: &Event) -> String {
    match event.origin {
        Origin::Request(performative, _) => {
            format!("{performative} {}", event.subject.term.brief())
        }
        _ => format!("{}{}", event.trigger.sign(), event.subject.term.brief()),
    }
}

fn state(shared: &Shared, intention: &Intention) -> String {
    let names = intention.frames.last().map_or(&[][..], |top| &shared.plan(top).names);
    match &intention.state {
        _ if intention.suspended => "suspended".into(),
        State::Free | State::Ready => "ready".into(),
        State::Deciding => "choosing a plan".into(),
        State::Acting { action, .. } => format!("doing {}", action.brief_with(names)),
        State::Waiting(wait) => {
            let what = match &wait.on {
                Awaited::Time => String::new(),
                Awaited::Event(trigger, term) => {
                    format!(" for {}{}", trigger.sign(), term.brief_with(names))
                }
                Awaited::Condition(term) => format!(" for {}", term.brief_with(names)),
                Awaited::Answer { .. } => " for an answer".into(),
                Awaited::Join(_) => " for the branches of a fork".into(),
            };
            let until = wait.until.map(|time| format!(" until {time} ms"));
            format!("waiting{what}{}", until.unwrap_or_default())
        }
    }
}

fn plan(shared: &Shared, frame: &Frame) -> PlanReport {
    let code = &shared.programs[frame.program as usize].0;
    let plan = shared.plan(frame);
    // A plan that was made at run time has no text.
    let written =
        |bytes: &std::ops::Range<usize>, term: &Term| match plan.source.text.get(bytes.clone()) {
            Some("") | None => term.brief_with(&plan.names),
            Some(text) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        };
    let mut env = Bindings::default();
    env.slots.clone_from(&frame.slots);
    env.refuel(shared.settings.work);
    let values =
        (0..).zip(&plan.names).map(|(slot, name)| (name.clone(), env.apply(&Term::var(slot), 0)));
    let earlier = code.candidates(frame.trigger, &frame.goal.term).iter().take_while(|index| {
        **index < frame.plan && frame.extras.as_ref().is_none_or(|extras| extras.branch.is_none())
    });
    PlanReport {
        trigger: format!("{}{}", frame.trigger.sign(), frame.goal.term.brief()),
        label: Some(plan.label().name())
            .filter(|name| !name.is_empty() && !name.starts_with("p__"))
            .map(String::from),
        file: plan.source.file.clone(),
        line: plan.line as usize,
        context: plan
            .context
            .as_ref()
            .map(|context| written(&plan.context_text, context))
            .unwrap_or_default(),
        step: shared
            .step(frame)
            .map(|step| written(&step.span.text, &step.statement))
            .unwrap_or_default(),
        bindings: values.filter(|(name, value)| name != "_" && !value.is_var()).collect(),
        passed_over: earlier.map(|index| code.plans[*index as usize].line as usize).collect(),
    }
}

impl Display for PlanReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}:{}", self.trigger, self.file, self.line)?;
        if !self.context.is_empty() {
            write!(f, ", as {}", self.context)?;
        }
        for (place, (name, value)) in self.bindings.iter().enumerate() {
            write!(f, ", {}{name} = {}", if place == 0 { "with " } else { "" }, value.brief())?;
        }
        for (place, line) in self.passed_over.iter().enumerate() {
            write!(f, "{}{line}", if place == 0 { "; not by line " } else { ", " })?;
        }
        if self.step.is_empty() { Ok(()) } else { write!(f, "; at {}", self.step) }
    }
}

impl Display for IntentionReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.state)?;
        self.stack.iter().try_for_each(|plan| write!(f, "\n    {plan}"))
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fn section(f: &mut Formatter<'_>, title: &str, items: &[impl Display]) -> fmt::Result {
            if !items.is_empty() {
                write!(f, "\n{title}:")?;
            }
            items.iter().try_for_each(|item| write!(f, "\n  {item}"))
        }
        f.write_str(&self.name)?;
        section(f, "beliefs", &self.beliefs)?;
        section(f, "events", &self.events)?;
        section(f, "intentions", &self.intentions)?;
        section(f, "unread", &self.mailbox)?;
        section(f, "messages", &self.history)?;
        section(f, "last failure", self.last_failure.as_slice())
    }
}
