//! Where food, water and ants come from, and where they go.

use ai_steering::Point;
use rand::RngExt;

use super::ant::{Ant, AntId, Field, FieldId};
use super::rules::{
    ANT_RADIUS, BODY_FOOD, FIELD_RADIUS, Kind, MAX_ARMY, Purchase, TICKS_PER_SECOND, TOP_SPEED,
    near, spiral,
};
use super::world::{Event, World};

impl World {
    /// Whether a team can make a purchase now.
    pub fn can_buy(&self, team: usize, purchase: Purchase) -> bool {
        let team = &self.teams[team];
        let on_offer = match purchase {
            Purchase::Ant => !self.settings.fixed_army && team.army < MAX_ARMY,
            Purchase::Speed => team.pace() < TOP_SPEED,
            Purchase::Attack | Purchase::Armour => true,
        };
        on_offer && team.price(purchase).iter().zip(team.stores).all(|(&price, has)| price <= has)
    }

    /// Makes a purchase, and says whether it could.
    pub(super) fn buy(&mut self, team: usize, purchase: Purchase) -> bool {
        if !self.can_buy(team, purchase) {
            return false;
        }
        let buyer = &mut self.teams[team];
        for (kind, price) in buyer.price(purchase).into_iter().enumerate() {
            buyer.stores[kind] -= price;
            buyer.spent[kind] += price;
        }
        match purchase {
            Purchase::Attack => buyer.attack += 1,
            Purchase::Armour => buyer.armour += 1,
            Purchase::Speed => buyer.speed += 1,
            Purchase::Ant => self.hatch(team),
        }
        self.events.push(Event::Bought { team, purchase });
        true
    }

    /// A new ant, on the first free spot at its anthill.
    fn hatch(&mut self, team: usize) {
        let home = self.teams[team].home;
        let free = spiral(home).take(40).find(|&spot| {
            !self.ants.iter().any(|ant| near(ant.position, spot, 2.0 * ANT_RADIUS))
                && self.terrain.is_open(spot, &mut self.search)
        });
        self.hatch_at(team, free.unwrap_or(home));
    }

    pub(super) fn hatch_at(&mut self, team: usize, spot: Point) {
        // Every spot is on the map, so none is refused.
        if self.bodies.add(spot).is_err() {
            return;
        }
        self.last_ant += 1;
        let ant = AntId(self.last_ant);
        self.ants.push(Ant::new(ant, team, spot));
        self.teams[team].army += 1;
        self.events.push(Event::Born { team, ant });
    }

    /// Takes the dead away, leaving their loads and their bodies.
    pub(super) fn bury(&mut self) {
        while let Some(place) = self.ants.iter().position(|ant| ant.health == 0) {
            let Ant { id, team, position, load, .. } = self.ants.remove(place);
            self.bodies.remove(place);
            self.teams[team].army -= 1;
            self.teams[team].losses += 1;
            self.supply(position, Kind::Food, BODY_FOOD);
            if let Some(kind) = load {
                self.lay(position, kind, 1);
            }
            self.events.push(Event::Died { team, ant: id, at: position });
            if self.settings.fixed_army {
                self.hatch(team);
            }
        }
    }

    pub(super) fn grow_fields(&mut self) {
        let settings = &self.settings;
        let period = settings.field_seconds * TICKS_PER_SECOND;
        if !settings.new_fields || !self.tick.is_multiple_of(period) {
            return;
        }
        let (chance, limit) = (settings.field_chance, settings.field_limit as usize);
        let sizes = settings.field_least..=settings.field_most;
        for kind in Kind::ALL {
            let fields = self.fields.iter().filter(|field| field.kind == kind && field.units > 0);
            if fields.count() < limit && self.rng.random_bool(chance) {
                let spot = self.terrain.random_spot(&mut self.rng, &mut self.search);
                let units = self.rng.random_range(sizes.clone());
                self.supply(spot, kind, units);
            }
        }
    }

    /// Brings new units into the game.
    pub(super) fn supply(&mut self, at: Point, kind: Kind, units: u32) {
        self.supplied[kind as usize] += u64::from(units);
        self.lay(at, kind, units);
    }

    /// Puts units on the ground: into a field of their kind if they fall on one.
    fn lay(&mut self, at: Point, kind: Kind, units: u32) {
        let position = at.map(f32::round);
        let under = |field: &&mut Field| {
            field.kind == kind && field.units > 0 && near(field.position, position, FIELD_RADIUS)
        };
        if let Some(field) = self.fields.iter_mut().find(under) {
            field.units = field.units.saturating_add(units);
        } else {
            self.last_field += 1;
            let id = FieldId(self.last_field);
            self.fields.push(Field {
                id,
                position,
                kind,
                units,
                discovered: false,
                last_seen: None,
            });
        }
    }

    /// The food and water in fields, jaws and stores, and all that has been spent. It always equals
    /// [`supplied`](Self::supplied).
    pub fn held(&self) -> [u64; 2] {
        Kind::ALL.map(|kind| {
            let fields = self.fields.iter().filter(|field| field.kind == kind);
            let loads = self.ants.iter().filter(|ant| ant.load == Some(kind)).map(|_| 1);
            let teams = self.teams.iter().flat_map(|team| [team.stores, team.spent]);
            let banked = teams.map(|amounts| amounts[kind as usize]);
            fields.map(|field| field.units).chain(loads).chain(banked).map(u64::from).sum()
        })
    }
}
