//! Waiting, timers and the clock. Virtual time 0 is midnight on 1 January 1970.

use super::invocation::{FormulaResult, Invocation, StepResult, holds};
use crate::Term;
use crate::error::Fault;
use crate::extras::Timer;
use crate::intention::{Awaited, Wait};
use crate::term::Op;

const SECOND: u64 = 1000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// `.wait(What[,Timeout[,Elapsed]])`. A condition is tested by the reasoning cycle.
pub(super) fn wait(call: &mut Invocation<'_, '_>) -> StepResult {
    let since = call.agent.shared.now;
    let mut until =
        if call.args.len() > 1 { Some(since.saturating_add(call.delay(1)?)) } else { None };
    let subject =
        if call.args[0].as_string().is_some() { call.trigger(0)? } else { call.args[0].clone() };
    let on = match subject.op() {
        Op::Event(trigger) => Awaited::Event(trigger, subject.args()[0].clone()),
        op if op.is_expression() || (op == Op::Plain && subject.key().is_none()) => {
            until = Some(since.saturating_add(call.delay(0)?));
            Awaited::Time
        }
        _ => Awaited::Condition(subject),
    };
    Ok(Some(Box::new(Wait { on, since, until, result: call.args.get(2).cloned() })))
}

/// Parses a time such as `now +3 minutes` into milliseconds, which are also the default unit.
fn parse_delay(text: &str) -> Option<u64> {
    let mut words =
        text.trim().strip_prefix("now")?.trim_start().strip_prefix('+')?.split_whitespace();
    let count: u64 = words.next()?.parse().ok()?;
    let unit = match words.next() {
        None | Some("ms") => 1,
        Some("s" | "second" | "seconds") => SECOND,
        Some("m" | "minute" | "minutes") => MINUTE,
        Some("h" | "hour" | "hours") => HOUR,
        Some("d" | "day" | "days") => DAY,
        Some(_) => return None,
    };
    // Ignoring the rest of `now +1 h 30 m` would raise the event at the wrong time.
    if words.next().is_some() {
        return None;
    }
    count.checked_mul(unit)
}

/// `.at(When,Trigger)`: schedules an event.
pub(super) fn at(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let delay = parse_delay(call.string(0)?)
        .ok_or_else(|| call.wrong_argument("a time such as \"now +3 s\"", 0))?;
    let event = call.trigger(1)?;
    let Op::Event(trigger) = event.op() else { return holds(false) };
    let subject = call.agent.literal(&event.args()[0])?;
    let limit = call.agent.shared.settings.events;
    let pending = call.agent.mind.extras_mut().timers.len();
    if pending >= limit as usize {
        return Err(Fault::limit(limit, "events"));
    }
    call.spend(pending as u64 / 16 + subject.size())?;
    call.agent
        .schedule(call.agent.shared.now.saturating_add(delay), Timer::Event(trigger, subject));
    holds(true)
}

/// Unifies each argument with the number at the same index. Extra numbers are ignored.
fn unify_numbers<const N: usize>(
    call: &mut Invocation<'_, '_>,
    numbers: [u64; N],
) -> FormulaResult {
    let mut pairs = numbers.into_iter().enumerate().take(call.args.len());
    holds(pairs.all(|(index, number)| call.unify(index, Term::number(number as f64))))
}

/// `.time(Hour,Minute,Second[,Millisecond])`.
pub(super) fn time(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let now = call.agent.shared.now;
    unify_numbers(
        call,
        [now % DAY / HOUR, now % HOUR / MINUTE, now % MINUTE / SECOND, now % SECOND],
    )
}

/// `.date(Year,Month,Day)`, in the Gregorian calendar.
pub(super) fn date(call: &mut Invocation<'_, '_>) -> FormulaResult {
    // The calendar repeats every 400 years, so the loops below are short.
    const DAYS_IN_400_YEARS: u64 = 146_097;
    let days = call.agent.shared.now / DAY;
    let mut year = 1970 + 400 * (days / DAYS_IN_400_YEARS);
    let mut day = days % DAYS_IN_400_YEARS;
    let leap_days = |year: u64| {
        u64::from(year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)))
    };
    while day >= 365 + leap_days(year) {
        day -= 365 + leap_days(year);
        year += 1;
    }
    let lengths = [31, 28 + leap_days(year), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let mut month = 0;
    while day >= lengths[month] {
        day -= lengths[month];
        month += 1;
    }
    unify_numbers(call, [year, month as u64 + 1, day + 1])
}
