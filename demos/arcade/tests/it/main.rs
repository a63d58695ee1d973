//! What every game must do for the window around it.
#![cfg(test)]

mod pauses;
