//! Loading a [`Ga`]. Its last field is saved only for spaces that have a local search, and formats
//! such as postcard have no field names, so the space decides whether to read it.

use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::local_search::LocalSearch;
use super::member::Member;
use super::{Ga, Recipe};
use crate::Space;
use crate::exact::next_field;

const FIELDS: &[&str] = &["space", "recipe", "founders", "members", "average", "local_search"];

#[derive(Deserialize)]
struct Fields<S, G> {
    space: S,
    recipe: Recipe,
    #[serde(rename = "founders")]
    starting_genomes: Vec<G>,
    members: Vec<Member<G>>,
    average: Option<G>,
    local_search: Option<LocalSearch>,
}

impl<S: Space> From<Fields<S, S::Genome>> for Ga<S> {
    fn from(fields: Fields<S, S::Genome>) -> Self {
        let Fields { space, recipe, starting_genomes, members, average, local_search } = fields;
        let new = Self::with_recipe(space, recipe);
        let local_search = new.local_search.map(|fresh| local_search.unwrap_or(fresh));
        Self { starting_genomes, members, average, local_search, ..new }
    }
}

struct Layouts<S>(PhantomData<S>);

impl<'de, S: Space<Genome: Deserialize<'de>> + Deserialize<'de>> Visitor<'de> for Layouts<S> {
    type Value = Fields<S, S::Genome>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("struct Ga")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let space: S = next_field(&mut seq)?;
        Ok(Fields {
            recipe: next_field(&mut seq)?,
            starting_genomes: next_field(&mut seq)?,
            members: next_field(&mut seq)?,
            average: next_field(&mut seq)?,
            local_search: if space.has_local_search() { next_field(&mut seq)? } else { None },
            space,
        })
    }
}

impl<'de, S: Space<Genome: Deserialize<'de>> + Deserialize<'de>> Deserialize<'de> for Ga<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::exact::deserialize_struct(deserializer, "Ga", FIELDS, Layouts(PhantomData))
            .map(Self::from)
    }
}
