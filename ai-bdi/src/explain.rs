//! Explanations: an agent's beliefs, events and intentions as data. They are built only on request.

use std::fmt::{self, Display, Formatter};

use crate::beliefs::FACT;
use crate::bindings::Bindings;
use crate::extras::Site;
use crate::intention::{Awaited, Event, Frame, Intention, Origin, State};
use crate::shared::Shared;
use crate::{AgentId, Counts, Failure, Message, Society, Term};

/// A snapshot of an agent's mental state, from [`Society::explain`]. It prints as a page for an
/// inspector.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The agent's name.
    pub name: String,
    /// The beliefs with their annotations, sorted by name, and then in the order in which queries try
    /// them.
    pub beliefs: Vec<Term>,
    /// The queued events, such as `+!gather`, starting with the next.
    pub events: Vec<String>,
    /// The current intentions.
    pub intentions: Vec<IntentionReport>,
    /// The messages not yet read.
    pub mailbox: Vec<Message>,
    /// See [`Society::history`].
    pub history: Vec<Message>,
    /// The last failure, whether or not a plan handled it.
    pub last_failure: Option<Failure>,
}

/// An intention: a stack of running plans.
#[derive(Clone, Debug, PartialEq)]
pub struct IntentionReport {
    /// The intention's status, such as `ready`, `doing crawl(1,2)` or `waiting until 1200 ms`.
    pub state: String,
    /// The running plans, outermost first.
    pub stack: Vec<PlanReport>,
}

/// A running plan, and why it was selected: it was the first applicable plan, which means that its
/// trigger matched and its context was true.
#[derive(Clone, Debug, PartialEq)]
pub struct PlanReport {
    /// The event that the plan handles, such as `+!gather(food)`.
    pub trigger: String,
    /// The plan's label, which follows `@` in the source.
    pub label: Option<String>,
    /// The file that contains the plan.
    pub file: String,
    /// The line of the plan's trigger.
    pub line: usize,
    /// The plan's context as written, or empty if it has none.
    pub context: String,
    /// The current step as written, or empty after the last step.
    pub step: String,
    /// The plan's bound variables, with their values.
    pub bindings: Vec<(String, Term)>,
    /// The lines of the earlier relevant plans, which were not applicable.
    pub passed_over: Vec<usize>,
}

impl Society {
    /// An agent's activity counters. They are all zero for an agent that has been removed.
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

    /// Reports an agent's beliefs, events, intentions, mailbox and last failure. Returns `None` if the
    /// agent has been removed.
    ///
    /// ```
    /// use ai_bdi::{Program, Settings, Society};
    ///
    /// let text = "!rest.\n+!rest : tired <- sleep.\n+!rest <- .wait(500).";
    /// let mut society = Society::new(1, Settings::default())?;
    /// let agent = society.add("a", &Program::parse("a.asl", text)?)?;
    /// society.step(&mut (), 10);
    /// let intention = &society.explain(agent).unwrap().intentions[0];
    /// assert_eq!(intention.state, "waiting until 500 ms");
    /// assert_eq!(intention.stack[0].passed_over, [2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias = "inspect", alias = "mind inspector")]
    pub fn explain(&self, agent: AgentId) -> Option<Explanation> {
        let mind = self.mind(agent)?;
        let name = self.post.name(agent)?;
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
        for (position, (name, value)) in self.bindings.iter().enumerate() {
            write!(f, ", {}{name} = {}", if position == 0 { "with " } else { "" }, value.brief())?;
        }
        for (position, line) in self.passed_over.iter().enumerate() {
            write!(f, "{}{line}", if position == 0 { "; not by line " } else { ", " })?;
        }
        if self.step.is_empty() { Ok(()) } else { write!(f, "; at {}", self.step) }
    }
}

impl Display for IntentionReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.state)?;
        for plan in &self.stack {
            write!(f, "\n    {plan}")?;
        }
        Ok(())
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fn section(f: &mut Formatter<'_>, title: &str, items: &[impl Display]) -> fmt::Result {
            if !items.is_empty() {
                write!(f, "\n{title}:")?;
            }
            for item in items {
                write!(f, "\n  {item}")?;
            }
            Ok(())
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
