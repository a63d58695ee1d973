//! Message passing with KQML performatives, and the directory facilitator, in which agents
//! advertise and look up services.

use std::collections::BTreeSet;

use super::invocation::{FormulaResult, Invocation, StepResult, holds};
use crate::error::{Fallible, Fault};
use crate::intention::{Awaited, Wait};
use crate::post::Mail;
use crate::{Performative, Term};

/// The name under which the directory facilitator sends its messages.
const FACILITATOR: &str = "df";

/// Builds a message from the performative in argument `kind_index` and the content in the next
/// argument. A custom performative is carried as the functor around the content.
fn compose(call: &mut Invocation<'_, '_>, kind_index: usize) -> Fallible<Mail> {
    let word = call.arg(kind_index, "a kind of message, such as tell or achieve", Term::is_atom)?;
    let content = call.agent.with_contents(call.args[kind_index + 1].clone());
    let content = call.agent.env.export(&content);
    call.spend(content.size() / 4)?;
    Ok(match Performative::of(word) {
        Some(performative) => call.agent.mail(performative, content),
        None => {
            let content = call.agent.env.within_limits(Term::structure(word.name(), [content]));
            call.agent.mail(Performative::Custom, content)
        }
    })
}

/// Resolves the name, or list of names, in the first argument to agent slots.
fn receivers(call: &Invocation<'_, '_>) -> Vec<Fallible<u32>> {
    match &call.args[0] {
        names if names.is_list() => names.items().map(|name| call.agent.receiver(name)).collect(),
        name => vec![call.agent.receiver(name)],
    }
}

/// Delivers a message to one agent. Content that does not suit the performative is refused, unless
/// the message is a reply or the receiver has `+!kqml_received` plans.
fn deliver_to(call: &mut Invocation<'_, '_>, slot: u32, mail: &Mail) -> Fallible<()> {
    let is_understood =
        mail.is_answer() || call.agent.post.addresses[slot as usize].handles_messages;
    match mail.performative.missing(&mail.content).filter(|_| !is_understood) {
        None => call.agent.dispatch(slot, mail.clone()).map_err(Fault::mailbox_full),
        Some(_) if mail.performative == Performative::Custom => {
            let message = format!(
                "`{}` is not a standard kind of message, and the receiver has no `+!kqml_received` plan",
                mail.content.name()
            );
            Err(Fault::new("wrong_arguments", message))
        }
        Some(needed) => Err(Fault::wrong(call.call.name(), needed, &mail.content)),
    }
}

/// Delivers a message to every receiver, even if some fail, and returns the first failure.
fn deliver(
    call: &mut Invocation<'_, '_>,
    receivers: Vec<Fallible<u32>>,
    mail: &Mail,
) -> Fallible<()> {
    call.spend(4 * receivers.len() as u64)?;
    let mut outcome = Ok(());
    for slot in receivers {
        outcome = outcome.and(slot.and_then(|slot| deliver_to(call, slot, mail)));
    }
    outcome
}

/// `.send(To,Performative,Content)`.
pub(super) fn send(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let mail = compose(call, 1)?;
    deliver(call, receivers(call), &mail)?;
    holds(true)
}

/// `.broadcast(Performative,Content)`: sends to every other agent.
pub(super) fn broadcast(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let mail = compose(call, 0)?;
    let others =
        call.agent.post.living().map(|other| other.slot).filter(|slot| *slot != call.agent.me);
    deliver(call, others.map(Ok).collect(), &mail)?;
    holds(true)
}

/// `.send(To,Ask,Query,Answer[,Timeout])`, which waits for the answer, or
/// `.send(To,Performative,Content,Id)`, which replies to the message `Id`.
pub(super) fn ask_or_reply(call: &mut Invocation<'_, '_>) -> StepResult {
    let mut mail = compose(call, 1)?;
    if !mail.performative.asks() {
        let expected =
            "the id of a message to reply to, or askOne, askAll or askHow to have an answer";
        mail.ticket =
            Mail::ticket_in(&call.args[3]).ok_or_else(|| call.wrong_argument(expected, 3))?;
        if mail.is_answer() && mail.performative == Performative::Custom {
            mail = Mail {
                performative: Performative::Tell,
                content: mail.content.args().first().cloned().unwrap_or(Term::NIL),
                ..mail
            };
        }
        call.agent.mark_answered(&call.args[0], mail.ticket);
        return deliver(call, receivers(call), &mail).map(|()| None);
    }
    mail.ticket = call.agent.new_ticket();
    let expected = call.args[0].is_list().then(|| call.args[0].items().count() as u32);
    let until = match (expected, call.args.len()) {
        // With no receivers there is nothing to wait for.
        (Some(0), _) => Some(mail.time),
        (_, 5) => Some(mail.time.saturating_add(call.delay(4)?)),
        _ => None,
    };
    deliver(call, receivers(call), &mail)?;
    let on = Awaited::Answer { ticket: mail.ticket, expected, answers: Vec::new() };
    Ok(Some(Box::new(Wait { on, since: mail.time, until, result: Some(call.args[3].clone()) })))
}

/// Returns the service name in the first argument, as a string. As in Jason without JADE, the
/// optional service type is ignored.
fn service(call: &mut Invocation<'_, '_>) -> Fallible<Term> {
    call.arg(0, "the name of a service", |name| name.is_ground() && name.size() <= 64)?;
    Ok(Term::string(&call.text(0)?))
}

/// Returns the agents paired with `service` in a set of (service, agent) entries, sorted by name.
fn agents_for(entries: &BTreeSet<(Term, Term)>, service: &Term) -> Vec<Term> {
    // Every name sorts after the empty list.
    let from = entries.range((service.clone(), Term::NIL)..);
    from.take_while(|entry| entry.0 == *service).map(|entry| entry.1.clone()).collect()
}

/// The limit grows with the number of agents, so that each can always register a few services.
fn check_directory_limit(call: &Invocation<'_, '_>) -> Fallible<()> {
    let post = &call.agent.post;
    let limit = call.agent.shared.settings.beliefs as usize + 16 * post.slots.len();
    if post.directory.providers.len() + post.directory.subscribers.len() < limit {
        Ok(())
    } else {
        Err(Fault::limit(limit, "entries in the directory facilitator"))
    }
}

/// Tells each subscriber `provider(Name,"service")` for each provider.
fn notify_subscribers(
    call: &mut Invocation<'_, '_>,
    service: &Term,
    providers: &[Term],
    subscribers: &[Term],
) -> FormulaResult {
    call.spend(8 * (providers.len() * subscribers.len()) as u64)?;
    let fact = |name: &Term| Term::structure("provider", [name.clone(), service.clone()]);
    let mail = call.agent.mail(Performative::Tell, Term::list(providers.iter().map(fact)));
    let mail = Mail { source: Term::atom(FACILITATOR), ..mail };
    let mut outcome = Ok(());
    for name in subscribers.iter().filter(|_| !providers.is_empty()) {
        if let Some(slot) = call.agent.post.look_up(name) {
            outcome = outcome.and(call.agent.post.deliver(
                slot,
                mail.clone(),
                &call.agent.shared.settings,
            ));
        }
    }
    outcome.map_err(Fault::mailbox_full).and(holds(true))
}

pub(super) fn df_register(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let service = service(call)?;
    let name = call.agent.name();
    check_directory_limit(call)?;
    call.agent.post.directory.providers.insert((service.clone(), name.clone()));
    let subscribers = agents_for(&call.agent.post.directory.subscribers, &service);
    notify_subscribers(call, &service, &[name], &subscribers)
}

pub(super) fn df_deregister(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let entry = (service(call)?, call.agent.name());
    call.agent.post.directory.providers.remove(&entry);
    holds(true)
}

pub(super) fn df_search(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let service = service(call)?;
    let providers = agents_for(&call.agent.post.directory.providers, &service);
    call.spend(providers.len() as u64)?;
    call.unify_result(Term::list(providers))
}

pub(super) fn df_subscribe(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let service = service(call)?;
    let name = call.agent.name();
    check_directory_limit(call)?;
    call.agent.post.directory.subscribers.insert((service.clone(), name.clone()));
    let providers = agents_for(&call.agent.post.directory.providers, &service);
    notify_subscribers(call, &service, &providers, &[name])
}
