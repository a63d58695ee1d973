use crate::game::*;
use crate::order::{populate, village};

fn find(game: &mut Game, id: StableId) -> Entity {
    let mut query = game.world().query::<(Entity, &StableId)>();
    query.iter(game.world()).find(|found| *found.1 == id).unwrap().0
}

#[test]
fn a_restored_game_repeats_itself_through_spawns_and_despawns() {
    let (mut game, rules) = village();
    let entities: Vec<_> = (0..20).map(|number| populate(&mut game, &rules, number)).collect();
    game.spawn(vec3(2.5, 2.5, 0.0), (NavAgent::new(0.4, 3.0), Destination::new(entities[1])));
    let doomed = [0, 1, 2].map(|index| *game.get::<StableId>(entities[index]));
    game.run(40);
    // This one has no agent yet when the snapshot is taken.
    populate(&mut game, &rules, 22);
    let start = game.poses();
    let snapshot = Snapshot::take(game.world());

    let play = |game: &mut Game| {
        game.run(30);
        for id in doomed {
            let entity = find(game, id);
            game.world().despawn(entity);
        }
        for number in 0..5 {
            populate(game, &rules, number);
        }
        game.run(60);
        (game.poses(), game.nav().checksum())
    };
    let expected = play(&mut game);
    for _ in 0..2 {
        assert_eq!(snapshot.restore(game.world()).len(), 3);
        assert_eq!(game.poses(), start);
        assert_eq!(play(&mut game), expected);
    }
}

#[test]
fn restoring_brings_back_parents_and_the_games_own_types() {
    #[derive(Component, Clone)]
    struct Rival(#[entities] Entity);
    #[derive(Component)]
    struct Sprite;
    #[derive(Resource, Clone)]
    struct Score(u32);

    let mut game = Game::new(AiPlugin::xy());
    game.0.snapshot_component::<Rival>().snapshot_resource::<Score>().insert_resource(Score(1));
    let level = game.spawn(Vec3::X, ());
    let victim = game.spawn(Vec3::Y, (StableId::default(), ChildOf(level)));
    let rider = game.spawn(Vec3::Z, (StableId::default(), Rival(victim), Sprite));
    let snapshot = Snapshot::take(game.world());

    game.world().despawn(victim);
    let horse = game.spawn(Vec3::ZERO, StableId::default());
    game.world().entity_mut(rider).insert((ChildOf(horse), NavAgent::new(1.0, 1.0)));
    game.0.insert_resource(Score(2));
    let victim = snapshot.restore(game.world())[&victim];

    assert_eq!(game.get::<ChildOf>(victim).parent(), level);
    assert_eq!(game.get::<Rival>(rider).0, victim);
    let rider = game.world().entity(rider);
    assert!(rider.contains::<Sprite>() && !rider.contains::<NavAgent>());
    assert!(game.world().get_entity(horse).is_err());
    assert_eq!(game.world().resource::<Score>().0, 1);
}
