//! One step of a plan.

use std::sync::Arc;

use super::{Stage, loops, query};
use crate::agent::Agent;
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::extras::{LearnedPlan, Site};
use crate::intention::{Awaited, Frame, FrameExtras, Origin, State, Wait};
use crate::literal::Literal;
use crate::plan::{Draft, Step, steps_of};
use crate::solver::{Operands, Solver};
use crate::stdlib::{self, Continues, Invocation, Run};
use crate::term::{DEFAULT_NAMESPACE, FALSE, Op, Repr, StepKind, TRUE, Trigger};
use crate::{ActionId, Outcome, Performative, Term};

type Control = fn(&mut Agent<'_>, u32, Option<&Literal>) -> Continues;

/// What becomes of the intention after its step.
enum Flow {
    /// It continues from this step.
    To(u32),
    /// It has raised an event, and waits for the plan.
    Called,
    Act(Term),
    Wait(Box<Wait>),
    Control(Control, Option<Box<Literal>>),
    /// It runs a body that was given as a term, whose variables stand for these slots.
    Body(Term, Vec<u32>),
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn take_step(agent: &mut Agent<'_>, solver: &mut Solver, id: u32) -> Stage {
    let Some(top) = agent.mind.get(id).frames.last() else { return Ok(()) };
    let index = top.step;
    let learned = top.learned_plan().cloned();
    let plan =
        learned.as_deref().unwrap_or_else(|| agent.shared.program_plan(top.program, top.plan));
    let Some(step) = plan.steps.get(index as usize) else {
        agent.continue_from(id);
        return Ok(());
    };
    agent.running = Some(id);
    solver.may_pause = true;
    // The two most common steps are spared the cost of a `Flow`.
    let outcome = match step.kind {
        StepKind::Achieve => {
            agent.within(id, |agent| subgoal(agent, solver, id, Trigger::Achieve, &step.term))
        }
        StepKind::Do if step.term.op() == stdlib::SEND && !step.term.extent().calls => {
            match agent.within(id, |agent| try_send_fast(agent, step.term.args())) {
                Ok(true) => {
                    jump(agent, id, step.next);
                    Ok(())
                }
                Ok(false) => take_any_step(agent, solver, id, index, step),
                Err(fault) => Err(fault),
            }
        }
        _ => take_any_step(agent, solver, id, index, step),
    };
    agent.running = None;
    match outcome {
        Ok(()) => {}
        Err(fault) if fault.is_pause() => {
            agent.mind.ready.push_front(id);
            return Err(Site::Step);
        }
        Err(fault) => {
            agent.mind.withdraw(id);
            agent.fail(id, &fault);
        }
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn jump(agent: &mut Agent<'_>, id: u32, step: u32) {
    if let Some(top) = agent.mind.get_mut(id).frames.last_mut() {
        top.step = step;
    }
    agent.continue_from(id);
}

/// What `.send` does for a literal and one receiver. False for any other message.
#[cfg_attr(not(debug_assertions), inline(always))]
fn try_send_fast(agent: &mut Agent<'_>, args: &[Term]) -> Fallible<bool> {
    let [to, kind, content] = args else { return Ok(false) };
    let performative = agent.env.peek(kind, 0).ok().and_then(Performative::of);
    let slot = agent.env.peek(to, 0).ok().and_then(|name| agent.post.look_up(name));
    let (Some(performative), Some(slot), None) = (performative, slot, &agent.mind.extras) else {
        return Ok(false);
    };
    let content = agent.env.copy_goal(content, 0, &mut Renamer::new(0, 0));
    agent.env.check()?;
    let is_about_plans = matches!(performative, Performative::TellHow | Performative::AskHow);
    if content.key().is_none() || content.extent().calls || is_about_plans {
        return Ok(false);
    }
    agent.dispatch(slot, agent.mail(performative, content)).map_err(Fault::mailbox_full)?;
    Ok(true)
}

#[inline(never)]
fn take_any_step(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    id: u32,
    index: u32,
    step: &Step,
) -> Fallible<()> {
    let flow = match step.kind {
        StepKind::ForkAll | StepKind::ForkAny => {
            return agent.fork(id, &step.term, step.kind == StepKind::ForkAll);
        }
        StepKind::Join => return agent.join(id),
        _ => agent.within(id, |agent| execute(agent, solver, id, index, step))?,
    };
    match flow {
        Flow::Called => {}
        Flow::To(step) => jump(agent, id, step),
        Flow::Act(action) => act(agent, id, action),
        Flow::Wait(wait) => agent.begin_wait(id, wait),
        Flow::Control(run, goal) => return control(agent, id, run, goal.as_deref()),
        Flow::Body(body, outputs) => return begin_body(agent, id, &body, &outputs),
    }
    Ok(())
}

#[inline]
fn execute(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    id: u32,
    index: u32,
    step: &Step,
) -> Fallible<Flow> {
    let term = &step.term;
    let next = Flow::To(step.next);
    match step.kind {
        StepKind::Do => do_step(agent, solver, term, next),
        StepKind::If if query(agent, solver, term) => Ok(step.inner.map_or(next, Flow::To)),
        StepKind::If => Ok(next),
        StepKind::For | StepKind::While => {
            loops::repeat(agent, solver, id, index, step).map(Flow::To)
        }
        StepKind::Test if query(agent, solver, term) => Ok(next),
        StepKind::Test => {
            agent.env.check()?;
            let goal = solver.resolve(agent, term);
            if goal.key().is_some() && agent.has_plan_for(Trigger::Test, &goal) {
                return subgoal(agent, solver, id, Trigger::Test, &goal).map(|()| Flow::Called);
            }
            Err(refusal(agent, "test_goal_failed", &goal, "has no answer"))
        }
        StepKind::Spawn => {
            agent.check_event_limit()?;
            let goal = solver.resolve(agent, term);
            let goal = agent.literal(&goal)?;
            agent.raise(Trigger::Achieve, goal, Origin::Outside);
            Ok(next)
        }
        kind => {
            let term = solver.resolve(agent, term);
            agent.env.check()?;
            let Some((trigger, subject)) = change(agent, kind, term)? else { return Ok(next) };
            if matches!(kind, StepKind::AddApart | StepKind::RemoveApart) {
                agent.raise(trigger, subject, Origin::Outside);
                return Ok(next);
            }
            agent.call_plan(id, trigger, subject, &[]);
            Ok(Flow::Called)
        }
    }
}

/// Adds or removes a belief, a rule or a plan. Returns the event, if a belief has changed.
fn change(
    agent: &mut Agent<'_>,
    kind: StepKind,
    term: Term,
) -> Fallible<Option<(Trigger, Literal)>> {
    let removes = matches!(kind, StepKind::Remove | StepKind::RemoveApart);
    let last = kind == StepKind::AddLast;
    match term.op() {
        Op::Plan if removes => agent.remove_plan(&term, &Term::SELF),
        Op::Rule if removes => agent.remove_rule(&term),
        Op::Plan | Op::Event(_) if !removes => agent.add_plan(&term, &Term::SELF, !last)?,
        Op::Rule => agent.add_rule(&term, last)?,
        _ if removes => {
            return Ok(agent.delete_belief(&term)?.map(|belief| (Trigger::Removed, belief)));
        }
        _ => {
            let belief = agent.literal(&term)?;
            if kind == StepKind::Replace {
                agent.remove_replaced(&belief);
            }
            return Ok(agent.add_belief(belief, last)?.map(|belief| (Trigger::Added, belief)));
        }
    }
    Ok(None)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn subgoal(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    id: u32,
    trigger: Trigger,
    term: &Term,
) -> Fallible<()> {
    let mut names = Renamer::new(0, 0);
    let goal = if term.extent().calls {
        let resolved = solver.resolve(agent, term);
        agent.env.copy(&resolved, 0, &mut names)
    } else {
        agent.env.copy_goal(term, 0, &mut names)
    };
    if goal.is_simple() && goal.is_ground() && agent.env.can_continue() {
        agent.raise_goal(trigger, goal, Term::SELF, Origin::Call(id));
        return Ok(());
    }
    let goal = agent.with_source(goal, names.end())?;
    agent.call_plan(id, trigger, goal, &names.seen);
    Ok(())
}

#[cold]
fn refusal(agent: &mut Agent<'_>, error: &'static str, term: &Term, what: &str) -> Box<Fault> {
    let term = agent.env.apply(term, 0).brief_with(agent.variable_names());
    Fault::new(error, format!("`{term}` {what}"))
}

/// An action, an internal action, a constraint, or a variable that stands for any step.
fn do_step(agent: &mut Agent<'_>, solver: &mut Solver, term: &Term, next: Flow) -> Fallible<Flow> {
    match term.op() {
        Op::Plain | Op::Marked | Op::Scoped => {
            // Only a literal is evaluated here. Any other step evaluates its own parts.
            let value = agent.env.apply(term, 0);
            let value = if value.key().is_some() { solver.resolve(agent, &value) } else { value };
            match &value.0 {
                Repr::Short(TRUE) => Ok(next),
                Repr::Short(FALSE) => Err(Fault::new("constraint_failed", "the step is `false`")),
                _ if value.key().is_some() => Ok(Flow::Act(agent.with_contents(value))),
                Repr::Node(_) if !value.is_pattern() => do_step(agent, solver, &value, next),
                _ => Err(Fault::not_literal(&value)),
            }
        }
        Op::Action(_) | Op::Host => internal_action(agent, solver, term, next),
        Op::Body | Op::Step(_) | Op::Event(Trigger::Added | Trigger::Removed) => {
            let mut names = Renamer::new(0, 0);
            let body = agent.env.copy(term, 0, &mut names);
            Ok(Flow::Body(body, names.seen.to_vec()))
        }
        _ if query(agent, solver, term) => Ok(next),
        Op::Aggregate(_) => Err(refusal(agent, "ia_failed", term, "does not hold")),
        _ => Err(refusal(agent, "constraint_failed", term, "does not hold")),
    }
}

/// The arguments of a call, evaluated. The condition of a `.wait` stays as it is written, to be
/// evaluated each time that it is tested.
fn arguments(agent: &mut Agent<'_>, solver: &mut Solver, call: &Term) -> Fallible<Operands> {
    let first = call.args().first().map(Term::op);
    let is_condition = first.is_some_and(|op| !op.is_expression() && !matches!(op, Op::Event(_)))
        && !call.args()[0].is_var()
        && call.as_node().is_some_and(|node| node.name == Term::WAIT);
    let (kept, rest) = call.args().split_at(usize::from(is_condition));
    let mut args: Operands = kept.iter().cloned().collect();
    if rest.iter().filter(|arg| arg.extent().calls).count() > 1 {
        // Evaluated together, they make one proof, all of which can pause.
        args.extend(solver.resolve(agent, &Term::list(rest.iter().cloned())).items().cloned());
    } else {
        args.extend(rest.iter().map(|arg| solver.resolve(agent, arg)));
    }
    agent.env.check().map(|()| args)
}

fn internal_action(
    agent: &mut Agent<'_>,
    solver: &mut Solver,
    call: &Term,
    next: Flow,
) -> Fallible<Flow> {
    let kept = agent.env.mark().slots;
    let args = &arguments(agent, solver, call)?;
    let holds = match stdlib::action(call.op()).map(|action| action.run) {
        None => stdlib::call_host(agent, call, args),
        Some(Run::Formula(run)) => {
            let holds =
                run(&mut Invocation { agent, call, args }).map(|found| found.take_first(agent));
            agent.env.keep_solution(kept);
            holds?
        }
        Some(Run::Step(run)) => {
            let Some(wait) = run(&mut Invocation { agent, call, args })? else {
                agent.env.keep_solution(kept);
                return Ok(next);
            };
            if !matches!(&wait.on, Awaited::Condition(condition) if query(agent, solver, condition))
            {
                return Ok(Flow::Wait(wait));
            }
            if let Some(elapsed) = &wait.result {
                agent.env.unify(elapsed, 0, &0.into(), 0);
            }
            true
        }
        Some(Run::Control(run)) => {
            let goal = (!args.is_empty())
                .then(|| stdlib::goal_pattern(&mut Invocation { agent, call, args }));
            return Ok(Flow::Control(run, goal.transpose()?.map(Box::new)));
        }
    };
    if holds { Ok(next) } else { Err(refusal(agent, "ia_failed", call, "does not hold")) }
}

fn control(agent: &mut Agent<'_>, id: u32, run: Control, goal: Option<&Literal>) -> Fallible<()> {
    let continues = run(agent, id, goal);
    let checked = agent.env.check();
    if continues == Continues::Yes {
        checked?;
        agent.advance(id);
        // A suspended intention keeps even a plan that has ended, so that `.resume` can find it.
        if agent.mind.get(id).suspended {
            agent.mind.make_ready(id, false)
        } else {
            agent.continue_from(id)
        }
    }
    Ok(())
}

/// Runs a body as a plan of its own, which hands its bindings back as a subgoal does.
#[cold]
fn begin_body(agent: &mut Agent<'_>, id: u32, body: &Term, outputs: &[u32]) -> Fallible<()> {
    agent.check_stack_limit(id)?;
    let location = agent.location(id).unwrap_or_else(|| agent.no_location());
    let steps = match body.op() {
        Op::Event(trigger) => {
            let kind = if trigger == Trigger::Added { StepKind::Add } else { StepKind::Remove };
            vec![Term::operator(Op::Step(kind), body.args().iter().cloned())]
        }
        _ => steps_of(body).to_vec(),
    };
    let count = outputs.len() as u32;
    let head = Term::atom("{body}");
    let draft = Draft::new(Trigger::Added, head.clone(), location.source, location.line);
    let plan = Draft { body: steps, names: vec!["_".into(); outputs.len()], ..draft }.compile();
    agent.env.spend(body.size());
    agent.env.within_limits(plan.term.clone());
    agent.env.check()?;
    let program = agent.mind.program;
    let intention = agent.mind.get_mut(id);
    let atomic = intention.is_atomic();
    if let Some(top) = intention.frames.last_mut() {
        top.outputs = Term::list(outputs.iter().copied().map(Term::var));
    }
    intention.frames.push(Frame {
        program,
        plan: 0,
        step: plan.first,
        trigger: Trigger::Added,
        goal: Literal::new(head, count, Term::SELF),
        // The goal's variables follow the plan's, and each leads to one of those.
        slots: (0..count)
            .map(|_| None)
            .chain((0..count).map(|slot| Some(Term::var(slot))))
            .collect(),
        answer: Term::list((0..count).map(Term::var)),
        outputs: Term::NIL,
        loops: Vec::new(),
        atomic,
        extras: Some(Box::new(FrameExtras {
            plan: Some(LearnedPlan(Arc::new(plan))),
            ..FrameExtras::default()
        })),
    });
    agent.mind.make_ready(id, atomic);
    Ok(())
}

fn act(agent: &mut Agent<'_>, id: u32, action: Term) {
    // The host knows an action by its own name, whichever module it is written in.
    let action = action.in_namespace(DEFAULT_NAMESPACE);
    let ticket = agent.new_ticket();
    agent.mind.counts.actions = agent.mind.counts.actions.wrapping_add(1);
    let action_id = ActionId { agent: agent.post.id(agent.me), ticket };
    let outcome = agent.host.as_mut().map(|host| host.act(action_id.agent, &action, action_id));
    let result = outcome
        .filter(|outcome| *outcome != Outcome::Running)
        .map(|outcome| outcome == Outcome::Done);
    agent.mind.get_mut(id).state = State::Acting { action, ticket, result };
    agent.mind.finished.extend(result.map(|_| id));
    agent.mind.claim(id, agent.mind.get(id).is_atomic());
    agent.goals_changed(id, 0, &["waiting"], "action");
}

/// Continues an intention whose action has ended.
pub(super) fn end_action(agent: &mut Agent<'_>, id: u32) {
    agent.mind.exclusive.take_if(|holder| *holder == id);
    match std::mem::replace(&mut agent.mind.get_mut(id).state, State::Ready) {
        State::Acting { action, result: Some(false), .. } => {
            agent.fail(id, &Fault::new("action_failed", format!("`{}` failed", action.brief())));
        }
        _ => {
            agent.goals_changed(id, 0, &["executing"], "action_executed");
            agent.advance(id);
            agent.continue_from(id);
        }
    }
}
