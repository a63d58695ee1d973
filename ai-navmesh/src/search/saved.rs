//! Queries and searches as they are saved. Numbers that may be infinite or NaN are kept as their
//! bits, which every format can hold.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Progress, Query, Search};
use crate::{Filter, Revision};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedQuery {
    V1 {
        filter: Filter,
        partial: bool,
        follow_height: bool,
        reach_bits: Option<u32>,
        max_cost_bits: Option<u32>,
    },
}

impl Serialize for Query {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { filter, partial, follow_height, reach, max_cost } = self;
        let reach_bits = reach.map(f32::to_bits);
        let max_cost_bits = max_cost.map(f32::to_bits);
        SavedQuery::V1 { filter, partial, follow_height, reach_bits, max_cost_bits }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedQuery::V1 { filter, partial, follow_height, reach_bits, max_cost_bits } =
            SavedQuery::deserialize(deserializer)?;
        let reach = reach_bits.map(f32::from_bits);
        let max_cost = max_cost_bits.map(f32::from_bits);
        Ok(Self { filter, partial, follow_height, reach, max_cost })
    }
}

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum SavedSearch {
    V1 {
        start_bits: [u32; 3],
        goal_bits: [u32; 3],
        query: Query,
        revision: Option<Revision>,
        steps: u32,
        restarts: u8,
        is_finished: bool,
    },
}

impl Serialize for Search {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Progress { start, goal, query, revision, steps, restarts, is_finished } = self.progress;
        let start_bits = start.map(f32::to_bits);
        let goal_bits = goal.map(f32::to_bits);
        SavedSearch::V1 { start_bits, goal_bits, query, revision, steps, restarts, is_finished }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Search {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedSearch::V1 {
            start_bits,
            goal_bits,
            query,
            revision,
            steps,
            restarts,
            is_finished,
        } = SavedSearch::deserialize(deserializer)?;
        let start = start_bits.map(f32::from_bits);
        let goal = goal_bits.map(f32::from_bits);
        let progress = Progress { start, goal, query, revision, steps, restarts, is_finished };
        Ok(Self { progress, ..Self::default() })
    }
}
