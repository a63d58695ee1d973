//! The game as its players and their scripts meet it.
#![cfg(test)]

mod commands;
mod rules;
