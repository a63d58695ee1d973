//! The runner's tests.
#![cfg(test)]

mod reports;
mod storage;
