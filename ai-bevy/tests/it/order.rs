//! Results do not depend on the order of queries, or on `Entity` values.

use std::path::Path;

use ai_bevy::AiSeed;
use ai_bevy::ai_fsm::tree::{Handler, Tree};
use ai_bevy::ai_fsm::{self, Never, Status};

use crate::game::*;

ai_fsm::names! { pub enum Errand { West, East } }
pub type Errands = Tree<Errand>;
pub const ERRANDS: &str =
    "Sequence([Wait(0..0.5), Timeout(1..3, Random([(1, Do(West)), (1, Do(East))]))])";

struct Villager<'a>(&'a mut Destination);

impl Handler<Errand> for Villager<'_> {
    fn check(&mut self, guard: Never) -> bool {
        match guard {}
    }
    fn act(&mut self, errand: Errand, _: f32) -> Status {
        self.0.set(vec3(if errand == Errand::West { 4.5 } else { 16.5 }, 16.5, 0.0));
        Status::Running
    }
}

fn think(mut villagers: Query<(&mut Brain<Errands>, &mut Destination)>) {
    for (mut brain, mut destination) in &mut villagers {
        brain.tick(DT, &mut Villager(&mut destination));
    }
}

/// A game for villagers who crowd a door on random errands, and for boids.
pub fn village() -> (Game, Handle<Rules<Errands>>) {
    let mut game = Game::with_wall(AiPlugin::xy()).with_assets(Path::new("."), false);
    game.0.add_plugins(RulesPlugin::<Errands>::default());
    game.0.add_systems(FixedUpdate, think.in_set(AiSystems::Decide));
    let rules = game.add_rules(ERRANDS);
    (game, rules)
}

pub fn populate(game: &mut Game, rules: &Handle<Rules<Errands>>, number: u32) -> Entity {
    let position = vec3((5 + number % 5) as f32, (14 + number / 5 % 5) as f32, 0.0);
    if number.is_multiple_of(3) {
        return game.spawn(position, (Boid2d::new(4.0, 2.0), FaceMovement));
    }
    game.spawn(position, (NavAgent::new(0.4, 4.0), FaceMovement, Brain::new(rules.clone())))
}

#[derive(Component)]
struct Unrelated;

fn query_order(game: &mut Game) -> Vec<StableId> {
    game.world().query::<&StableId>().iter(game.world()).copied().collect()
}

#[test]
fn unrelated_entities_and_components_change_nothing() {
    let [mut plain, mut shuffled] = [false, true].map(|is_shuffled| {
        let (mut game, rules) = village();
        let mut entities = Vec::new();
        for tick in 0..150 {
            if is_shuffled {
                let litter: Vec<_> = (0..tick % 7).map(|_| game.spawn(Vec3::ZERO, ())).collect();
                for entity in litter {
                    game.world().despawn(entity);
                }
            }
            if tick % 50 == 0 {
                entities.extend((0..18).map(|number| populate(&mut game, &rules, number + tick)));
            }
            if tick % 50 == 49 {
                let mut dead: Vec<_> = entities.drain(..12).collect();
                if is_shuffled {
                    dead.reverse();
                }
                for entity in dead {
                    game.world().despawn(entity);
                }
            }
            for (index, &entity) in (0..).zip(&entities).filter(|_| is_shuffled) {
                let mut entity = game.world().entity_mut(entity);
                if (index * 7 + tick) % 5 < 2 {
                    entity.insert(Unrelated);
                } else {
                    entity.remove::<Unrelated>();
                }
            }
            game.run(1);
        }
        game
    });
    assert_ne!(query_order(&mut plain), query_order(&mut shuffled));
    assert_eq!(plain.poses(), shuffled.poses());
    assert_eq!(plain.nav().checksum(), shuffled.nav().checksum());
}

#[test]
fn with_chosen_ids_only_the_seed_matters_and_not_the_order_of_spawning() {
    let play = |is_reversed: bool, seed: u64| {
        let (mut game, rules) = village();
        game.0.insert_resource(AiSeed(seed));
        for number in 0..20 {
            let number = if is_reversed { 19 - number } else { number };
            let entity = populate(&mut game, &rules, number);
            game.world().entity_mut(entity).insert(StableId::new(number));
        }
        game.run(100);
        game.poses()
    };
    assert_eq!(play(false, 1), play(true, 1));
    assert_ne!(play(false, 1), play(false, 2));
}

#[test]
fn clones_duplicates_and_entities_from_before_the_plugin_get_their_own_agents() {
    let mut app = App::new();
    let early = [0, 1].map(|_| app.world_mut().spawn(NavAgent::new(0.4, 1.0)).id());
    let [first, second] = early.map(|entity| *app.world().get::<StableId>(entity).unwrap());
    assert!(first < second && second != StableId::default());

    let mut game = Game::with_wall(AiPlugin::xy());
    let bundle = (NavAgent::new(0.4, 1.0), StableId::new(7));
    let original = game.spawn(Vec3::ONE, bundle);
    game.spawn(2.0 * Vec3::ONE, bundle);
    game.world().entity_mut(original).clone_and_spawn();
    game.run(1);
    assert_eq!(game.nav().len(), 3);
    assert_eq!(*game.get::<StableId>(original), StableId::new(7));
}
