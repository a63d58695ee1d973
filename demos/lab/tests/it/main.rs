//! The lab as its users meet it.
#![cfg(test)]

mod colony;
mod commands;
mod saves;
mod scenes;
