//! Naming, creating and removing agents.

use std::sync::Arc;

use super::invocation::{FormulaResult, Invocation, StepResult};
use crate::error::{Fallible, Fault};
use crate::post::{Change, check_name};
use crate::program::Code;
use crate::term::DEFAULT_NAMESPACE;
use crate::{Program, Request, Term, parse};

/// `.my_name(Name)`.
pub(super) fn my_name(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.unify_result(call.agent.name())
}

/// `.all_names(Names)`: the names of all agents, sorted.
pub(super) fn all_names(call: &mut Invocation<'_, '_>) -> FormulaResult {
    call.spend(call.agent.post.addresses.len() as u64)?;
    let names = call.agent.post.addresses.iter().filter_map(|address| address.name.clone());
    call.unify_result(Term::set_onto(names, Term::NIL))
}

/// Asks the host for a file, and compiles it into a namespace.
pub(super) fn load(call: &mut Invocation<'_, '_>, path: &str, module: &str) -> Fallible<Code> {
    let agent = &mut *call.agent;
    let from =
        agent.running.and_then(|id| agent.location(id)).unwrap_or(agent.no_location()).source;
    let mut load =
        |path: &str, from: &str| agent.host.as_mut().ok_or("there is no host")?.load(path, from);
    let code = load(path, &from.file)
        .and_then(|source| {
            parse::program(source, &agent.code.internal_names(), module, &mut load)
                .map_err(|error| error.to_string())
        })
        .map_err(|cause| {
            Fault::new("wrong_arguments", format!("cannot load `{path:.120}`: {cause}"))
        })?;
    let files = code.included.iter().chain([&code.source]);
    // Parsing is charged to the turn's budget only, so a large file does not exceed the step's work
    // limit.
    agent.env.turn -= files.map(|file| file.text.len() as i64).sum::<i64>();
    Ok(code)
}

/// Fails unless `Host::permit` allows the request.
fn check_permission(call: &mut Invocation<'_, '_>, request: Request<'_>) -> Fallible<()> {
    let agent = call.agent.post.id(call.agent.me);
    if call.agent.host.as_mut().is_some_and(|host| host.permit(agent, request)) {
        return Ok(());
    }
    Err(Fault::new("not_permitted", format!("`Host::permit` refuses `{}`", call.call.name())))
}

/// Queues a change, and ends the agent's turn so that its next step sees the change.
fn queue_change(call: &mut Invocation<'_, '_>, change: Change) -> StepResult {
    call.agent.post.changes.push(change);
    call.agent.env.turn = call.agent.env.turn.min(0);
    Ok(None)
}

/// Creates an agent named by the first argument, with a numeric suffix if the name is taken. If the
/// argument is an unbound variable, the name comes from the variable's name and is bound to it.
fn create(call: &mut Invocation<'_, '_>, program: Program, is_clone: bool) -> StepResult {
    let mut base = call.text(0)?;
    if let Some(first) = base.get_mut(..1).filter(|_| call.args[0].is_var()) {
        first.make_ascii_lowercase();
    }
    let post = &call.agent.post;
    let is_taken = |name: &String| {
        let is_queued =
            |change: &Change| matches!(change, Change::Create { name: other, .. } if other == name);
        post.find(name).is_some() || post.changes.iter().any(is_queued)
    };
    let mut names =
        std::iter::once(base.clone()).chain((1..u32::MAX).map(|number| format!("{base}_{number}")));
    // Each taken name costs work, so the search ends at the work limit at the latest.
    let name = names.find(|name| !is_taken(name) || !call.agent.env.spend(4)).unwrap_or_default();
    call.agent.env.check()?;
    check_name(&name).map_err(|error| Fault::new("wrong_arguments", error.to_string()))?;
    check_permission(call, Request::Create(&name))?;
    if call.args[0].is_var() {
        call.unify(0, Term::string(&name));
    }
    let creator = call.agent.post.id(call.agent.me);
    queue_change(call, Change::Create { name, program, creator, is_clone })
}

/// `.create_agent(Name[,File[,[]]])`.
pub(super) fn create_agent(call: &mut Invocation<'_, '_>) -> StepResult {
    if call.args.len() == 3 {
        call.arg(2, "an empty list, as there are no Java classes to name", Term::is_nil)?;
    }
    let code = match call.args.len() {
        1 => Code::new(
            Arc::new(crate::Source { file: "no file".into(), text: String::new() }),
            &call.agent.code.internal_names(),
        ),
        _ => load(call, call.string(1)?, DEFAULT_NAMESPACE)?,
    };
    create(call, Program(Arc::new(code)), false)
}

/// `.clone(Name)`: creates an agent with this agent's beliefs and plans.
pub(super) fn clone_agent(call: &mut Invocation<'_, '_>) -> StepResult {
    call.agent.env.turn -= i64::from(call.agent.mind.beliefs.count);
    create(call, call.agent.shared.programs[call.agent.mind.program as usize].clone(), true)
}

/// `.kill_agent(Name[,Delay])`.
pub(super) fn kill_agent(call: &mut Invocation<'_, '_>) -> StepResult {
    let missing =
        || Fault::new("ia_failed", format!("no agent is named `{}`", call.args[0].brief()));
    let agent = call.agent.post.id(call.agent.post.look_up(&call.args[0]).ok_or_else(missing)?);
    let delay = call.delay(1)?;
    check_permission(call, Request::Kill(agent))?;
    queue_change(call, Change::Kill { agent, delay })
}

/// `.stopMAS([Delay[,ExitCode]])`. The exit code is ignored.
pub(super) fn stop(call: &mut Invocation<'_, '_>) -> StepResult {
    let delay = call.delay(0)?;
    check_permission(call, Request::Stop)?;
    queue_change(call, Change::Stop { delay })
}
