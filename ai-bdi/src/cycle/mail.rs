//! Reading a message.

use super::waits;
use crate::agent::{Agent, KQML_RECEIVED};
use crate::error::{Fallible, Fault};
use crate::intention::{Asker, Event, Origin};
use crate::literal::Literal;
use crate::post::Mail;
use crate::term::{Op, Trigger};
use crate::{Performative, Term};

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn read(agent: &mut Agent<'_>, mail: Mail) {
    agent.mind.counts.received = agent.mind.counts.received.wrapping_add(1);
    let address = &agent.post.addresses[agent.me as usize];
    if let Some(name) = &address.name {
        agent.mind.remember(agent.shared.settings.history, || mail.message(name));
    }
    let is_simple_goal = mail.performative == Performative::Achieve
        && mail.ticket == 0
        && mail.vars == 0
        && mail.content.is_simple();
    if is_simple_goal && !address.handles_messages {
        agent.raise_goal(Trigger::Achieve, mail.content, mail.source, Origin::Outside);
    } else {
        read_any(agent, mail);
    }
}

#[inline(never)]
fn read_any(agent: &mut Agent<'_>, mail: Mail) {
    if mail.is_answer() {
        read_answer(agent, &mail);
    } else if agent.post.addresses[agent.me as usize].handles_messages {
        pass_to_script(agent, mail);
    } else {
        handle(agent, &mail);
    }
    agent.refuel();
}

fn read_answer(agent: &mut Agent<'_>, mail: &Mail) {
    let with_source = |term: &Term| match term.key() {
        Some(_) => Literal::received(term.clone(), 0, mail.source.clone()).whole(),
        None => term.clone(),
    };
    let answer = match mail.performative {
        Performative::Custom => return waits::fail_question(agent, mail.ticket, &mail.source),
        Performative::Untell => Term::FALSE,
        _ if mail.content.is_list() => Term::list(mail.content.items().map(with_source)),
        _ => with_source(&mail.content),
    };
    waits::take_answer(agent, mail.ticket, answer);
}

/// Raises `+!kqml_received(Sender,Kind,Content,Id)`.
fn pass_to_script(agent: &mut Agent<'_>, mail: Mail) {
    let (kind, content) = match (mail.performative, mail.content.args()) {
        (Performative::Custom, [content]) => (Term::atom(mail.content.name()), content.clone()),
        (performative, _) => (Term::atom(&performative.to_string()), mail.content.clone()),
    };
    let goal = Term::structure(KQML_RECEIVED, [mail.source.clone(), kind, content, mail.id()]);
    let goal = Literal::new(goal, mail.vars, Term::SELF);
    let mut outcome = if goal.fits() { Ok(()) } else { Err(too_large()) };
    if mail.ticket != 0 {
        let limit = agent.shared.settings.events;
        let unanswered = &mut agent.mind.extras_mut().unanswered;
        if unanswered.len() < limit as usize {
            unanswered.push((mail.source, mail.ticket));
        } else {
            outcome = Err(Fault::limit(limit, "unanswered questions"));
        }
    }
    match outcome {
        Ok(()) => agent.raise(Trigger::Achieve, goal, Origin::Outside),
        Err(fault) => agent.report_lost(&fault, Trigger::Achieve, &goal),
    }
}

/// Gives a `+!kqml_received` event to which no plan of the script applies the standard handling.
/// False for any other event, and for a message that has no standard handling.
pub(super) fn handle_by_default(agent: &mut Agent<'_>, event: &Event) -> bool {
    let [sender, kind, content, id] = event.subject.term.args() else { return false };
    let is_message =
        event.is_desire() && event.subject.term.name() == KQML_RECEIVED && sender.is_atom();
    let performative =
        Performative::of(kind).filter(|kind| is_message && kind.missing(content).is_none());
    let Some(performative) = performative else { return false };
    let ticket = Mail::ticket_in(id).unwrap_or_default();
    handle(
        agent,
        &Mail { source: sender.clone(), ticket, ..agent.mail(performative, content.clone()) },
    );
    true
}

fn too_large() -> Box<Fault> {
    Fault::new(Fault::LIMIT, "the message is too large or nests too deeply")
}

/// The standard handling of a message. A list is handled item by item, up to the first that fails.
fn handle(agent: &mut Agent<'_>, mail: &Mail) {
    let single = (!mail.content.is_list()).then_some(&mail.content);
    for content in mail.content.items().chain(single) {
        let faults = agent.mind.counts.faults;
        if let Err(fault) = handle_item(agent, mail, content) {
            let subject = Literal { term: content.clone(), packed: Term::NIL, vars: mail.vars };
            agent.report_lost(&fault, Trigger::Added, &subject);
        }
        if agent.mind.counts.faults != faults {
            break;
        }
    }
}

fn handle_item(agent: &mut Agent<'_>, mail: &Mail, content: &Term) -> Fallible<()> {
    let within_limits =
        |literal: Literal| Some(literal).filter(Literal::fits).ok_or_else(too_large);
    let received =
        |content: Term| within_limits(Literal::received(content, mail.vars, mail.source.clone()));
    match mail.performative {
        Performative::Custom => {
            return Err(Fault::new("no_relevant", "the agent has no `+!kqml_received` plan"));
        }
        Performative::TellHow | Performative::UntellHow | Performative::AskHow => {
            return handle_code(agent, mail, content);
        }
        Performative::Tell if content.op() == Op::Rule => return handle_code(agent, mail, content),
        _ if content.key().is_none() => {}
        Performative::Achieve => {
            agent.raise(Trigger::Achieve, received(content.clone())?, Origin::Outside)
        }
        Performative::Signal => {
            let signal =
                within_limits(Literal::signalled(content.clone(), mail.vars, mail.source.clone()))?;
            agent.raise(Trigger::Added, signal, Origin::Outside);
        }
        Performative::Tell => {
            let belief = received(content.clone())?;
            agent.env.spend(belief.size());
            agent.env.check()?;
            if let Some(added) = agent.add_belief(belief, false)? {
                agent.raise(Trigger::Added, added, Origin::Outside);
            }
        }
        // These take their turn among the events.
        performative => {
            let request =
                Literal { term: content.clone(), packed: mail.source.clone(), vars: mail.vars };
            agent.raise(Trigger::Test, request, Origin::Request(performative, mail.ticket));
        }
    }
    Ok(())
}

/// A message about a plan or a rule.
fn handle_code(agent: &mut Agent<'_>, mail: &Mail, content: &Term) -> Fallible<()> {
    agent.env.reserve(mail.vars);
    let outcome = match mail.performative {
        Performative::TellHow => agent.add_plan(content, &mail.source, false),
        Performative::UntellHow => {
            agent.remove_plan(content, &mail.source);
            Ok(())
        }
        Performative::AskHow => tell_plans(agent, mail, content),
        _ => {
            let head = Literal::received(content.args()[0].clone(), 0, mail.source.clone()).whole();
            agent.add_rule(&content.with_args([head, content.args()[1].clone()]), false)
        }
    };
    agent.env.clear();
    agent.env.check().and(outcome)
}

/// Answers an `askHow`. A trigger that cannot be read has no plans.
fn tell_plans(agent: &mut Agent<'_>, mail: &Mail, trigger: &Term) -> Fallible<()> {
    let event = agent.parse_plan("askHow", trigger);
    let mut plans = Vec::new();
    for entry in event.as_ref().map(|event| agent.relevant_plans(event)).unwrap_or_default() {
        plans.push(agent.env.import(&entry.plan.get(agent.code).term));
    }
    let plans = agent.env.within_limits(Term::list(plans));
    let plans = agent.env.export(&plans);
    let question = Literal::new(Term::atom("askHow"), 0, mail.source.clone());
    let asker = Asker { source: mail.source.clone(), ticket: mail.ticket, question };
    agent.reply_with(&asker, Performative::TellHow, plans);
    event.map(drop)
}
