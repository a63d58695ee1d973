//! The save format of a navigator, including its unfinished searches and flow fields.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::agent::{Agent, MAX_CORNERS, Route, centre_of};
use super::work::{HierarchyState, PathValidation};
use super::{
    Field, Goal, Guidance, MAX_AGENTS, MAX_FIELDS, Navigator, NavigatorSettings, Occasion,
};
use crate::follow::Follower;
use crate::grid::MAX_SIDE;
use crate::{Cell, Error, Grid, Queue};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved<T, Q, F, U> {
    V1 {
        settings: NavigatorSettings,
        #[serde(rename = "travellers")]
        agents: Vec<AgentV1>,
        queue: Q,
        fields: F,
        clock: u32,
        #[serde(rename = "audit")]
        validation: PathValidation,
    },
    V2 {
        settings: NavigatorSettings,
        #[serde(rename = "travellers")]
        agents: T,
        queue: Q,
        fields: F,
        clock: u32,
        #[serde(rename = "audit")]
        validation: PathValidation,
        #[serde(rename = "upkeep")]
        hierarchy: U,
    },
}

#[derive(Serialize, Deserialize)]
struct AgentV1 {
    goal: Option<Goal>,
    within: f32,
    field: Option<u8>,
    guidance: Guidance,
    asked: bool,
    occasion: Occasion,
    corners: Vec<[i16; 2]>,
    /// The number of steps along the path to the agent's steering target.
    along: u32,
}

impl From<AgentV1> for Agent {
    fn from(old: AgentV1) -> Self {
        let goal = match old.goal {
            Some(Goal::Cell(cell) | Goal::Shared(cell)) => cell,
            _ => Cell::origin(),
        };
        let corners = old.corners.iter().map(|corner| centre_of(corner.map(i32::from).into()));
        let mut route = Route { goal, corners: corners.collect(), ..Route::default() };
        // Version 1 steered for a cell up to nine steps ahead of the agent.
        route.follower =
            Follower::joining_after(route.path(), old.along.saturating_sub(9) as usize);
        Self {
            goal: old.goal,
            within: old.within,
            field: old.field,
            guidance: old.guidance,
            asked: old.asked.then_some(goal),
            occasion: old.occasion,
            route,
            ..Self::default()
        }
    }
}

impl Serialize for Navigator {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { agents, queue, fields, hierarchy, .. } = self;
        let Self { settings, clock, validation, .. } = *self;
        let saved = Saved::V2 { settings, agents, queue, fields, clock, validation, hierarchy };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Navigator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn load(
    saved: Saved<Vec<Agent>, Queue<Grid>, Vec<Field>, HierarchyState>,
) -> Result<Navigator, Error> {
    let mut navigator = match saved {
        Saved::V1 { settings, agents, queue, fields, clock, validation } => {
            let agents = agents.into_iter().map(Agent::from).collect();
            let hierarchy = HierarchyState::default();
            return load(Saved::V2 {
                settings,
                agents,
                queue,
                fields,
                clock,
                validation,
                hierarchy,
            });
        }
        Saved::V2 { settings, agents, queue, fields, clock, validation, hierarchy } => {
            let is_reserved = false;
            Navigator { settings, agents, queue, fields, clock, validation, hierarchy, is_reserved }
        }
    };
    let Navigator { settings, agents, queue, fields, .. } = &mut navigator;
    let damaged = || Error::Save("the saved navigator is inconsistent".into());
    settings.validate()?;
    let counts = settings.spare_fields.into()..=MAX_FIELDS;
    if agents.len() > MAX_AGENTS || !counts.contains(&fields.len()) {
        return Err(damaged());
    }
    for (agent, state) in (0..).zip(agents.iter()) {
        let is_consistent = state.asked.is_some() == queue.is_waiting(agent)
            && !state.within.is_nan()
            && is_valid_route(&state.route);
        if !is_consistent {
            return Err(damaged());
        }
        if let Some(field) = state.field {
            fields.get_mut(usize::from(field)).ok_or_else(damaged)?.followers += 1;
        }
    }
    Ok(navigator)
}

fn is_valid_route(route: &Route) -> bool {
    let legs = route.corners.len().saturating_sub(1);
    route.corners.len() <= MAX_CORNERS
        && route.corners.iter().flat_map(|it| it.iter()).all(|x| (0.0..MAX_SIDE as f32).contains(x))
        && route.links.iter().all(|crossing| crossing.leg < legs)
}
