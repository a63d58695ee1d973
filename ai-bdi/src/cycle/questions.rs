//! The messages that take their turn among the events: questions, `untell` and `unachieve`.

use crate::agent::Agent;
use crate::error::{Fallible, Fault};
use crate::extras::Site;
use crate::intention::{Asker, Event, Origin, State};
use crate::literal::{Literal, only, source};
use crate::solver::Solver;
use crate::term::{Aggregate, Op, Trigger};
use crate::{Performative, Term};

/// Serves a request, whose term has its annotations and whose `packed` is its sender. Returns the
/// test goal to handle next, if a plan must answer the question.
#[inline(never)]
pub(super) fn serve(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    event: Event,
) -> Result<Option<Event>, Site> {
    let Origin::Request(performative, ticket) = event.origin else { return Ok(Some(event)) };
    let request = &event.subject;
    let question = Literal::received(request.term.clone(), request.vars, request.packed.clone());
    let asker = Asker { source: request.packed.clone(), ticket, question };
    agent.env.reserve(request.vars);
    let outcome = match performative {
        _ if !asker.question.fits() => {
            Err(Fault::new(Fault::LIMIT, "the message nests too deeply"))
        }
        Performative::Untell => agent.delete_belief(&asker.question.whole()).map(|removed| {
            if let Some(removed) = removed {
                agent.raise(Trigger::Removed, removed, Origin::Outside);
            }
            None
        }),
        Performative::Unachieve => {
            let pattern = Literal { packed: Term::NIL, ..request.clone() };
            agent.drop_events(&pattern);
            agent.drop_intentions(&pattern);
            Ok(None)
        }
        _ => answer(agent, solver, performative, &request.term, &asker),
    };
    agent.env.clear();
    match agent.env.check().and(outcome) {
        Ok(goal) => Ok(goal),
        Err(fault) if fault.is_pause() => {
            agent.mind.events.push_front(event);
            Err(Site::Event { candidate: 0 })
        }
        Err(fault) => {
            agent.report_lost(&fault, Trigger::Test, request);
            if performative.asks() {
                agent.reply(&asker, (performative == Performative::AskAll).then_some(Term::NIL));
            }
            Ok(None)
        }
    }
}

fn answer(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    performative: Performative,
    question: &Term,
    asker: &Asker,
) -> Fallible<Option<Event>> {
    // A tail gathers the annotations of the belief that answers.
    let tail = Term::var(agent.env.reserve(1));
    let query = question.with_annots(Term::set_onto(question.annotations().cloned(), tail));
    let own = source(&Term::SELF);
    let told = |answer: &Term| answer.with_annots(only(answer.annots(), |annot| *annot != own));
    solver.may_pause = true;
    let answer = if performative == Performative::AskAll {
        let all = Term::var(agent.env.reserve(1));
        let search =
            Term::operator(Op::Aggregate(Aggregate::FindAll), [query.clone(), query, all.clone()]);
        let search = agent.env.within_limits(search);
        solver.holds(agent, &search);
        Some(Term::list(agent.env.export(&all).items().map(told)))
    } else {
        solver.holds(agent, &query).then(|| told(&agent.env.export(&query)))
    };
    agent.env.check()?;
    if answer.is_some() || !agent.has_plan_for(Trigger::Test, question) {
        agent.reply(asker, answer);
        return Ok(None);
    }
    agent.check_intention_limit(1)?;
    let id = agent.mind.new_intention();
    let intention = agent.mind.get_mut(id);
    intention.asker = Some(Box::new(asker.clone()));
    intention.state = State::Deciding;
    Ok(Some(Event {
        trigger: Trigger::Test,
        subject: asker.question.clone(),
        origin: Origin::Call(id),
    }))
}
