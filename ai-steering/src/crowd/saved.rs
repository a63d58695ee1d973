//! The save format of a crowd.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::member::{Journey, Member};
use super::{Agent, Crowd, Fence, Status, target_of};
use crate::error::{in_world, not_negative, require, size_or_zero};
use crate::ids::Ids;
use crate::vector::length;
use crate::{Error, Id, Obstacles, Point};

/// The variant's name is the format's version.
#[derive(Serialize, Deserialize)]
enum Saved {
    V1 {
        seed: u64,
        members: Vec<(Id, MemberV1)>,
        vacant: Vec<Id>,
        obstacles: Obstacles,
    },
    V2 {
        seed: u64,
        members: Vec<(Id, Member)>,
        vacant: Vec<Id>,
        obstacles: Obstacles,
    },
    /// Written only if an agent has a vertical span or fences.
    V3 {
        seed: u64,
        members: Vec<(Id, Member)>,
        vacant: Vec<Id>,
        obstacles: Obstacles,
        spans: Vec<(Id, [f32; 2])>,
        fences: Vec<(Id, Vec<Fence>)>,
    },
}

/// A member in version 1. Binary formats need every field, including those that are no longer used.
#[derive(Serialize, Deserialize)]
struct MemberV1 {
    agent: Agent,
    rest: Option<Point>,
    jostled: f32,
    stall: f32,
    held: f32,
    leftward: Option<bool>,
    #[serde(default)]
    led: bool,
}

impl MemberV1 {
    fn upgrade(self, obstacles: &Obstacles) -> Result<Member, Error> {
        self.agent.check_ranges()?;
        let mut member = Member::new(self.agent, target_of(&self.agent, obstacles));
        member.stall = self.stall;
        if let Some(rest) = self.rest {
            let leash = Some(length(rest - member.target) + 2.0 * self.agent.radius);
            let rest = Some(Status::Arrived);
            member.journey = Journey { rest, leash, has_rested: true, ..member.journey };
        }
        Ok(member)
    }
}

impl Serialize for Crowd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let members = (0..self.len()).map(|i| (self.ids.id_at(i), self.members[i])).collect();
        let vacant = self.ids.vacant();
        let obstacles = self.obstacles.clone();
        let seed = self.seed;
        let spans: Vec<_> =
            self.iter().filter_map(|(id, _)| Some((id, self.vertical_span(id)?))).collect();
        let fenced = self.iter().filter(|&(id, _)| !self.fences(id).is_empty());
        let fences: Vec<_> = fenced.map(|(id, _)| (id, self.fences(id).to_vec())).collect();
        let saved = if spans.is_empty() && fences.is_empty() {
            Saved::V2 { seed, members, vacant, obstacles }
        } else {
            Saved::V3 { seed, members, vacant, obstacles, spans, fences }
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Crowd {
    fn deserialize<S: Deserializer<'de>>(deserializer: S) -> Result<Self, S::Error> {
        load(Saved::deserialize(deserializer)?).map_err(S::Error::custom)
    }
}

fn load(saved: Saved) -> Result<Crowd, Error> {
    match saved {
        Saved::V1 { seed, members, vacant, obstacles } => {
            let upgrade = |(id, old): (Id, MemberV1)| Ok((id, old.upgrade(&obstacles)?));
            let members = members.into_iter().map(upgrade).collect::<Result<_, Error>>()?;
            load(Saved::V2 { seed, members, vacant, obstacles })
        }
        Saved::V2 { seed, members, vacant, obstacles } => {
            let (ids, members): (Vec<Id>, Vec<Member>) = members.into_iter().unzip();
            for member in &members {
                check(member)?;
            }
            Ok(Crowd { ids: Ids::restore(&ids, &vacant)?, members, obstacles, ..Crowd::new(seed) })
        }
        Saved::V3 { seed, members, vacant, obstacles, spans, fences } => {
            let mut crowd = load(Saved::V2 { seed, members, vacant, obstacles })?;
            for (id, span) in spans {
                crowd.set_vertical_span(id, Some(span))?;
            }
            for (id, fences) in fences {
                crowd.set_fences(id, &fences)?;
            }
            Ok(crowd)
        }
    }
}

fn check(member: &Member) -> Result<(), Error> {
    member.agent.check_ranges()?;
    member.settings.validate()?;
    // The free position nearest to a goal at the edge of the world may be a little beyond it.
    in_world("target", (member.target.coords * 0.25).as_slice())?;
    in_world("remainder", member.remainder.as_slice())?;
    size_or_zero("speed", member.ordered_speed.unwrap_or_default())?;
    let facing = length(member.facing);
    require((facing - 1.0).abs() < 0.01, "the length of facing", facing, "1")?;
    require((0.0..=1.0).contains(&member.stall), "stall", member.stall, "from 0 to 1")?;
    require((0.0..=4.0).contains(&member.turn), "turn", member.turn, "from 0 to 4")?;
    not_negative("best", member.journey.best_distance)?;
    not_negative("waited", member.journey.waited)?;
    if let Some(escape) = member.escape {
        in_world("an escape's velocity", escape.velocity.as_slice())?;
        not_negative("an escape's seconds", escape.seconds)?;
    }
    Ok(())
}
