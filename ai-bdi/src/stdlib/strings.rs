//! Printing, searching and converting text.

use regex_lite::RegexBuilder;

use super::invocation::{FormulaResult, Invocation, MAX_STRING_BYTES, holds, text};
use crate::error::{Fallible, Fault};
use crate::{Term, parse};

/// The largest width and precision in `.printf`.
const MAX_WIDTH: usize = 1000;
/// The memory that a compiled regular expression may take, in bytes.
const MAX_REGEX: usize = 100_000;

/// Sends one line to `Host::print`.
pub(super) fn print_line(call: &mut Invocation<'_, '_>, line: &str) -> FormulaResult {
    call.spend(30 + line.len() as u64 / 8)?;
    let name = call.agent.name();
    if let Some(host) = &mut call.agent.host {
        host.print(name.name(), line);
    }
    holds(true)
}

/// Prints the arguments from index `first` onwards, as one line.
fn print_from(call: &mut Invocation<'_, '_>, first: usize) -> FormulaResult {
    let mut line = String::new();
    for arg in &call.args[first..] {
        let arg = call.agent.with_contents(arg.clone());
        line +=
            &text(&arg, call.agent.variable_names(), MAX_STRING_BYTES.saturating_sub(line.len()))?;
        if arg.is_var() {
            line += "<no-value>";
        }
    }
    print_line(call, &line)
}

pub(super) fn print(call: &mut Invocation<'_, '_>) -> FormulaResult {
    print_from(call, 0)
}

/// `.log(Level,…)`. As in Jason's default configuration, the three finest levels print nothing.
pub(super) fn log(call: &mut Invocation<'_, '_>) -> FormulaResult {
    match call.arg(0, "a level such as `info`", Term::is_atom)?.name() {
        "fine" | "finer" | "finest" => holds(true),
        _ => print_from(call, 1),
    }
}

/// `.printf(Format,…)`. Supports `%s`, `%f`, `%d`, `%n` and `%%`, with the flags `-`, `0` and `+`,
/// a width and a precision.
pub(super) fn printf(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let mut rest = call.string(0)?;
    let mut line = String::new();
    let mut arguments = 1..call.args.len();
    while let Some((plain, after)) = rest.split_once('%') {
        line += plain;
        let length = after
            .find(|character: char| !"-+.0123456789".contains(character))
            .unwrap_or(after.len());
        let (options, after) = after.split_at(length);
        let field = match after.chars().next() {
            Some('%') => Some("%".into()),
            Some('n') => Some("\n".into()),
            Some(conversion) => match arguments.next() {
                Some(index) => format_field(
                    options,
                    conversion,
                    &call.text(index)?,
                    call.args[index].as_number(),
                ),
                None => None,
            },
            None => None,
        };
        let field = field.ok_or_else(|| {
            call.wrong_argument("a format of %s, %f and %d that fits its arguments", 0)
        })?;
        call.spend(field.len() as u64 / 8)?;
        line += &field;
        rest = &after[1..];
    }
    print_line(call, &(line + rest))
}

/// Formats one `.printf` argument, given as text and, if it is one, as a number. `options` is what
/// stands between `%` and `conversion`. Returns `None` if the field is invalid.
fn format_field(
    options: &str,
    conversion: char,
    text: &str,
    number: Option<f64>,
) -> Option<String> {
    let (flags, sizes) =
        options.split_at(options.len() - options.trim_start_matches(['-', '+', '0']).len());
    let (width, precision) =
        sizes.split_once('.').map_or((sizes, None), |(width, digits)| (width, Some(digits)));
    let size = |digits: &str| digits.parse().ok().filter(|size| *size <= MAX_WIDTH);
    let width = if width.is_empty() { 0 } else { size(width)? };
    let precision = if let Some(digits) = precision { Some(size(digits)?) } else { None };
    let field = match conversion {
        's' => text.chars().take(precision.unwrap_or(usize::MAX)).collect(),
        'f' | 'd' => {
            let digits = if conversion == 'd' { 0 } else { precision.unwrap_or(6) };
            let number = number?;
            // Java rounds halves away from zero, and Rust rounds them to even. Moving to the next
            // float away from zero breaks the tie. At 10 or more digits that could be visible.
            let nudged = if number < 0.0 { number.next_down() } else { number.next_up() };
            let value = if digits < 10 && number.fract() != 0.0 { nudged } else { number };
            let zeros = if flags.contains('0') { width } else { 0 };
            if flags.contains('+') {
                format!("{value:+0zeros$.digits$}")
            } else {
                format!("{value:0zeros$.digits$}")
            }
        }
        _ => return None,
    };
    Some(if flags.contains('-') { format!("{field:<width$}") } else { format!("{field:>width$}") })
}

/// `.substring(Part,Text[,First[,Last]])`: searches for `Part`, or extracts it if it is unbound.
pub(super) fn substring(call: &mut Invocation<'_, '_>) -> FormulaResult {
    // A start index and an unbound variable mean extraction. The variable may be first or second.
    if call.args.get(2).is_some_and(|start| start.as_number().is_some())
        && let Some(result) = call.args[..2].iter().position(Term::is_var)
    {
        let part = slice(call, 1 - result)?;
        return holds(call.unify(result, part));
    }
    let part = call.text(0)?;
    let whole = call.text(1)?;
    if call.args.len() == 2 {
        return holds(whole.contains(&part));
    }
    call.spend(whole.len() as u64 * (8 + part.len() as u64 / 8) / 64)?;
    let length = part.chars().count() as f64;
    let count = call.args.len() - 2;
    let starts = (0_u32..)
        .zip(whole.char_indices())
        .filter(|(_, (byte, _))| whole[*byte..].starts_with(&part));
    // `Last` is inclusive: the index of the match's last character.
    let spans = starts.map(|(start, _)| {
        Term::list([start.into(), f64::from(start) + length - 1.0].into_iter().take(count))
    });
    call.solutions(Term::list(call.args[2..].iter().cloned()), spans)
}

/// Returns the characters of argument `index` from the start index up to, but excluding, the end
/// index.
fn slice(call: &mut Invocation<'_, '_>, index: usize) -> Fallible<Term> {
    let whole = call.text(index)?;
    let count = whole.chars().count() as i64;
    let start = call.integer(2)?;
    let end = call.args.get(3).and_then(Term::as_number).map_or(count, |end| end as i64);
    if start < 0 || start > end || end > count {
        let message = format!("a text of {count} characters has no part from {start} to {end}");
        return Err(Fault::new("unknown", message));
    }
    Ok(Term::string(&whole.chars().take(end as usize).skip(start as usize).collect::<String>()))
}

/// Replaces each match of a regular expression. In the replacement `$1` is the first group, and a
/// backslash escapes the next character, as in Java.
pub(super) fn replace_matches(
    call: &mut Invocation<'_, '_>,
    whole: &str,
    pattern: &str,
    replacement: &str,
) -> Fallible<Term> {
    // The worst-case search time is the product of the two lengths.
    call.spend(64 + (whole.len() as u64 + 16) * (1 + pattern.len() as u64) / 4)?;
    let regex = RegexBuilder::new(pattern).size_limit(MAX_REGEX).build().map_err(|error| {
        let message = format!(
            "`{}` cannot use `{pattern:.60}` as a regular expression: {error}",
            call.call.name()
        );
        Fault::new("wrong_arguments", message)
    })?;
    let mut result = String::new();
    let mut copied = 0;
    for groups in regex.captures_iter(whole) {
        let Some(found) = groups.get(0) else { continue };
        let before = result.len();
        result += &whole[copied..found.start()];
        copied = found.end();
        let mut characters = replacement.chars();
        while let Some(character) = characters.next().filter(|_| result.len() <= MAX_STRING_BYTES) {
            match (character, characters.clone().next().and_then(|digit| digit.to_digit(10))) {
                ('$', Some(group)) => {
                    characters.next();
                    result += groups.get(group as usize).map_or("", |group| group.as_str());
                }
                ('\\', _) => result.extend(characters.next()),
                _ => result.push(character),
            }
        }
        call.spend(4 + (replacement.len() + result.len() - before) as u64 / 8)?;
    }
    Ok(Term::string(&(result + &whole[copied..])))
}

/// `.replace(Text,Regex,Replacement,Result)`.
pub(super) fn replace(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let whole = call.text(0)?;
    let result = replace_matches(call, &whole, call.string(1)?, call.string(2)?)?;
    call.unify_result(result)
}

pub(super) fn lower_case(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let text = call.text(0)?;
    call.unify_result(Term::string(&text.to_lowercase()))
}

pub(super) fn upper_case(call: &mut Invocation<'_, '_>) -> FormulaResult {
    let text = call.text(0)?;
    call.unify_result(Term::string(&text.to_uppercase()))
}

/// `.term2string`, in either direction. Text that is not a term becomes an atom.
pub(super) fn term_to_string(call: &mut Invocation<'_, '_>) -> FormulaResult {
    if !call.args[0].is_var() {
        let printed = call.text(0)?;
        let printed =
            if call.args[0].as_string().is_some() { format!("\"{printed}\"") } else { printed };
        return call.unify_result(Term::string(&printed));
    }
    call.arg(1, "a term or a string", |text| !text.is_var())?;
    let text = call.text(1)?;
    call.spend(text.len() as u64)?;
    let term = match parse::term(&text, &call.agent.code.internal_names()) {
        Ok(term) => call.agent.env.import(&term),
        Err(_) if text.len() <= 255 => Term::atom(&text),
        Err(_) => return Err(call.wrong_argument("the text of a term", 1)),
    };
    holds(call.unify(0, term))
}
