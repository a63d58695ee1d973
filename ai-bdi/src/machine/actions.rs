//! Internal actions that can be part of a formula: the standard ones and the host's.

use std::borrow::Cow;

use super::choices::Values;
use super::library::{Arguments, MAX_TEXT, give, text};
use super::solve::operand;
use super::{Caller, Machine};
use crate::bindings::Renamer;
use crate::error::{Fallible, Fault};
use crate::post::Mail;
use crate::term::{Action, Args};
use crate::{AgentId, Call, Error, Performative, Term};

pub(super) enum Effect {
    Holds(bool),
    /// A solution for each of the values that the term matches.
    Each(Term, Values),
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn arguments(&mut self, call: &Term, base: u32) -> Fallible<Args> {
        let args = call.args().iter().map(|arg| self.resolve(arg, base)).collect();
        self.env.check().map(|()| args)
    }

    #[allow(clippy::ptr_arg, reason = "a borrowed call lends its operands for as long")]
    pub(super) fn perform(
        &mut self,
        action: Action,
        call: &Cow<'a, Term>,
        base: u32,
    ) -> Fallible<Effect> {
        let raw = call.args();
        let result = match (action, raw) {
            (Action::Send | Action::Broadcast, _) => {
                return match self.send_step(call, base)? {
                    None => Ok(Effect::Holds(true)),
                    Some(_) => {
                        Err(Fault::new("wrong_arguments", "a `.send` that waits must be a step"))
                    }
                };
            }
            (Action::Count, _) => Some(self.count(operand(call, 0), base).into()),
            (Action::FindAll | Action::SetOf | Action::Min | Action::Max, [template, _, _]) => {
                let found = self.find_all(template, operand(call, 1), base).into_iter();
                match action {
                    Action::FindAll => Some(Term::list(found)),
                    Action::SetOf => Some(Term::set_onto(found, Term::NIL)),
                    Action::Min => found.min(),
                    _ => found.max(),
                }
            }
            (Action::MyName, _) => Some(self.my_name()),
            (Action::AllNames, _) => {
                self.env.spend(self.post.addresses.len() as u64);
                let names = self.post.addresses.iter().filter_map(|address| address.name.clone());
                Some(Term::set_onto(names, Term::NIL))
            }
            _ => {
                let args = self.arguments(call, base)?;
                return self.perform_with(action, &Arguments { name: call, args: &args });
            }
        };
        let last = self.resolve(&raw[raw.len() - 1], base);
        Ok(Effect::Holds(result.is_some_and(|result| give(self.env, &last, result))))
    }

    fn perform_with(&mut self, action: Action, call: &Arguments<'_>) -> Fallible<Effect> {
        match action {
            Action::Print => self.print(call.args)?,
            Action::Abolish => self.abolish(call)?,
            Action::Desire | Action::Intend => {
                return Ok(self.goals(action == Action::Desire, call.args));
            }
            Action::Fail => {
                let mut fault = Fault::new("ia_failed", "the plan called `.fail`");
                fault.notes = call.args.iter().filter(|note| note.is_ground()).cloned().collect();
                return Err(fault);
            }
            Action::Random => {
                let listed = usize::from(call.args[0].is_list() && call.args.len() > 1);
                let count = if call.args.len() > listed + 1 { call.whole(listed + 1)? } else { 1 };
                // No count means no end.
                let count =
                    if count == 0 { u32::MAX } else { count.clamp(0, u32::MAX.into()) as u32 };
                if !call.args[listed].is_var() {
                    return Err(call.wrong("a variable with no value", listed));
                }
                let options = call.args[..listed].first().cloned();
                return Ok(Effect::Each(call.args[listed].clone(), Values::Draws(options, count)));
            }
            _ => return call.run(action, self.env),
        }
        Ok(Effect::Holds(true))
    }

    /// The template as each solution leaves it. Variables that a solution brought are made new.
    pub(super) fn find_all(
        &mut self,
        template: &Term,
        goal: Cow<'a, Term>,
        base: u32,
    ) -> Vec<Term> {
        let (kept, mut found) = (self.env.mark().slots, Vec::new());
        let (mut end, mut size) = (kept, 0);
        self.solve(goal, base, &mut |machine| {
            let mut names = Renamer::new(kept, end);
            let item = machine.detach(template, base, &mut names);
            (end, size) = (names.end(), size + item.size());
            if size > crate::term::MAX_SIZE.into() {
                machine.env.stop(Fault::limit(crate::term::MAX_SIZE, "parts in a term"));
            }
            found.push(item);
            true
        });
        self.env.reserve(end - kept);
        self.env.spend(size / 4);
        found
    }

    /// The names of the variables of the plan that is taking a step.
    pub(super) fn variable_names(&self) -> &'a [String] {
        let frame = self.running.and_then(|id| self.mind.get(id).frames.last());
        frame.map_or(&[], |frame| &self.shared.plan(frame).names)
    }

    fn print(&mut self, args: &[Term]) -> Fallible<()> {
        let mut line = String::new();
        for arg in args {
            line += &text(arg, self.variable_names(), MAX_TEXT.saturating_sub(line.len()))?;
            line += if arg.is_var() { "<no-value>" } else { "" };
        }
        self.env.spend(line.len() as u64 / 8);
        let name = self.my_name();
        if let Some(host) = &mut self.host {
            host.print(name.name(), &line);
        }
        Ok(())
    }

    pub(super) fn call_host(&mut self, call: &Term, base: u32) -> bool {
        let name = call.as_node().map(|node| &node.name);
        let index = self.code.internal.iter().position(|known| Some(known) == name);
        let args = call.args().iter().map(|arg| self.resolve(arg, base)).collect();
        if !self.env.spend(4) {
            return false;
        }
        let (mark, mut host) = (self.env.mark(), self.host.take());
        let result = match (&mut host, index) {
            (Some(host), Some(index)) => {
                host.internal(&mut Call { caller: self, name: call, index, args })
            }
            _ => Err(format!("`{}` cannot be called here", call.name())),
        };
        self.host = host;
        if result != Ok(true) {
            self.env.undo(mark);
        }
        result.unwrap_or_else(|message| {
            self.env.stop(Fault::new("wrong_arguments", message));
            false
        })
    }
}

impl Caller for Machine<'_> {
    fn id(&self) -> AgentId {
        self.post.id(self.me)
    }

    fn now(&self) -> u64 {
        self.shared.now
    }

    fn find(&self, name: &str) -> Option<AgentId> {
        self.post.find(name)
    }

    fn answer(&mut self, arg: &Term, value: &Term) -> bool {
        let mark = self.env.mark();
        let unified = value.extent().fits()
            && value.var_count() <= mark.slots
            && self.env.unify(arg, 0, value, 0);
        if !unified {
            self.env.undo(mark);
        }
        unified
    }

    fn send(&mut self, to: AgentId, kind: Performative, content: Term) -> Result<(), Error> {
        self.post.name(to).ok_or(Error::NoAgent)?;
        self.env.spend(1);
        self.dispatch(to.slot, Mail::checked(self.my_name(), kind, content, self.shared.now)?)
    }
}
