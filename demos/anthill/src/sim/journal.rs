//! The log of a game, and the errors of its scripts.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::rules::{Clock, Purchase, TEAM_NAMES};
use super::world::Event;

/// The log keeps the latest lines, up to this many.
const MAX_LINES: usize = 10_000;
/// A line is cut to this many characters.
const MAX_LINE_LENGTH: usize = 300;
/// The most lines of scripts whose errors are kept.
const MAX_ERRORS: usize = 50;

/// A line of a script at which an agent's plan has died.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptError {
    /// The script.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The first agent to fail there.
    pub agent: String,
    /// What went wrong for it.
    pub message: String,
    /// How often any agent has failed there.
    pub count: u32,
}

impl std::fmt::Display for ScriptError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}: {}: {}", self.file, self.line, self.agent, self.message)
    }
}

/// What has happened in a game.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journal {
    /// Purchases, deaths, script errors and what scripts print, oldest first.
    pub lines: VecDeque<String>,
    /// The last few lines that scripts printed.
    pub printed: VecDeque<String>,
    /// The errors of scripts.
    pub errors: Vec<ScriptError>,
}

impl Journal {
    fn write(&mut self, tick: u32, team: usize, text: &str) -> String {
        let text = text.chars().take(MAX_LINE_LENGTH).map(|c| if c.is_control() { ' ' } else { c });
        let line = format!("{} {} {}", Clock(tick), TEAM_NAMES[team], String::from_iter(text));
        keep(&mut self.lines, line.clone(), MAX_LINES);
        line
    }

    pub(super) fn print(&mut self, tick: u32, team: usize, agent: &str, text: &str) {
        let line = self.write(tick, team, &format!("{agent}: {text}"));
        keep(&mut self.printed, line, 20);
    }

    pub(super) fn fail(&mut self, tick: u32, team: usize, error: ScriptError) {
        let same = |old: &&mut ScriptError| (&old.file, old.line) == (&error.file, error.line);
        if let Some(old) = self.errors.iter_mut().find(same) {
            old.count = old.count.saturating_add(1);
        } else if self.errors.len() < MAX_ERRORS {
            self.write(tick, team, &format!("script error: {error}"));
            self.errors.push(error);
        }
    }

    pub(super) fn note(&mut self, tick: u32, event: &Event) {
        let (team, text) = match *event {
            Event::Died { team, ant, at } => {
                (team, format!("lost {ant} at {:.0}, {:.0}", at.x, at.y))
            }
            Event::Bought { team, purchase: Purchase::Ant } => (team, "bought an ant".into()),
            Event::Bought { team, purchase } => {
                (team, format!("upgraded {purchase:?}").to_lowercase())
            }
            _ => return,
        };
        self.write(tick, team, &text);
    }
}

fn keep(lines: &mut VecDeque<String>, line: String, most: usize) {
    if lines.len() >= most {
        lines.pop_front();
    }
    lines.push_back(line);
}
