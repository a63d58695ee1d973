//! Tests of the public API.
#![allow(clippy::unwrap_used)]

mod baking;
mod edits;
mod inputs;
mod levels;
mod links;
mod paths;
mod promises;
mod properties;
mod queries;
mod saves;
