//! A navigator as it is saved, with its searches and floods under way.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::traveller::{MAX_CORNERS, Route, Traveller, middle};
use super::work::{Audit, Upkeep};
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
        travellers: Vec<TravellerV1>,
        queue: Q,
        fields: F,
        clock: u32,
        audit: Audit,
    },
    V2 {
        settings: NavigatorSettings,
        travellers: T,
        queue: Q,
        fields: F,
        clock: u32,
        audit: Audit,
        upkeep: U,
    },
}

#[derive(Serialize, Deserialize)]
struct TravellerV1 {
    goal: Option<Goal>,
    within: f32,
    field: Option<u8>,
    guidance: Guidance,
    asked: bool,
    occasion: Occasion,
    corners: Vec<[i16; 2]>,
    /// The steps along the path to the cell for which it was heading.
    along: u32,
}

impl From<TravellerV1> for Traveller {
    fn from(old: TravellerV1) -> Self {
        let goal = match old.goal {
            Some(Goal::Cell(cell) | Goal::Shared(cell)) => cell,
            _ => Cell::origin(),
        };
        let corners = old.corners.iter().map(|corner| middle(corner.map(i32::from).into()));
        let mut route = Route { goal, corners: corners.collect(), ..Route::default() };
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
        let Self { travellers, queue, fields, upkeep, .. } = self;
        let Self { settings, clock, audit, .. } = *self;
        let saved = Saved::V2 { settings, travellers, queue, fields, clock, audit, upkeep };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Navigator {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        load(Saved::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn load(saved: Saved<Vec<Traveller>, Queue<Grid>, Vec<Field>, Upkeep>) -> Result<Navigator, Error> {
    let mut navigator = match saved {
        Saved::V1 { settings, travellers, queue, fields, clock, audit } => {
            let travellers = travellers.into_iter().map(Traveller::from).collect();
            let upkeep = Upkeep::default();
            return load(Saved::V2 { settings, travellers, queue, fields, clock, audit, upkeep });
        }
        Saved::V2 { settings, travellers, queue, fields, clock, audit, upkeep } => {
            let is_reserved = false;
            Navigator { settings, travellers, queue, fields, clock, audit, upkeep, is_reserved }
        }
    };
    let Navigator { settings, travellers, queue, fields, .. } = &mut navigator;
    let damaged = || Error::Save("the navigator contradicts itself".into());
    settings.validate()?;
    let counts = settings.spare_fields.into()..=MAX_FIELDS;
    if travellers.len() > MAX_AGENTS || !counts.contains(&fields.len()) {
        return Err(damaged());
    }
    for (agent, traveller) in (0..).zip(travellers.iter()) {
        let is_sound = traveller.asked.is_some() == queue.is_waiting(agent)
            && !traveller.within.is_nan()
            && is_sound(&traveller.route);
        if !is_sound {
            return Err(damaged());
        }
        if let Some(field) = traveller.field {
            fields.get_mut(usize::from(field)).ok_or_else(damaged)?.followers += 1;
        }
    }
    Ok(navigator)
}

fn is_sound(route: &Route) -> bool {
    let legs = route.corners.len().saturating_sub(1);
    route.corners.len() <= MAX_CORNERS
        && route.corners.iter().flat_map(|it| it.iter()).all(|x| (0.0..MAX_SIDE as f32).contains(x))
        && route.links.iter().all(|crossing| crossing.leg < legs)
}
