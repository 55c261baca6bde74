//! The horde sample, with a small horde.

#[allow(dead_code, reason = "the sample's HUD and sound use the rest")]
#[path = "../examples/horde/game/mod.rs"]
mod game;
#[allow(dead_code, reason = "the rest needs a window")]
#[path = "../examples/horde/show/pointer.rs"]
mod pointer;

use game::bolts::Crate;
use game::ghouls::Ghoul;
use game::siege::{Phase, Scoreboard, Standing};
use game::{Controls, MAX_PLAYERS, heroes};
use tnx::net::session::{ClientSettings, ServerSettings};
use tnx::net::simulator::Simulator;
use tnx::prelude::*;

const GHOULS: u32 = 600;

fn world() -> World {
    let builder = World::builder().capacity(game::capacity(GHOULS));
    let mut world = builder.build().unwrap();
    world.declare_input::<Controls>(MAX_PLAYERS).unwrap();
    world.declare_flow(game::flow(GHOULS)).unwrap();
    world.wait_for_levels(true);
    world
}

fn play(world: &mut World) {
    for player in world.local_players().to_vec() {
        let controls = game::bot::play(world, player);
        world.send_actions(player, &controls).unwrap();
    }
}

fn play_until(world: &mut World, seconds: u64, is_done: impl Fn(&World) -> bool) {
    let last = world.tick() + seconds * 512;
    while !is_done(world) {
        assert!(world.tick() < last, "{:?}", Standing::of(world));
        play(world);
        world.step();
    }
    let faults = world.take_faults();
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn a_siege_goes_from_the_lobby_through_a_respawn_to_defeat_and_back() {
    let world = &mut world();
    play_until(world, 4, |world| Standing::of(world).phase == Phase::Wave);
    assert_eq!((world.count::<Ghoul>(), world.count::<Crate>()), (600, 63));
    play_until(world, 10, |world| Standing::of(world).kills[0] > 0);
    let is_thrown = |(_, own): (_, Crate)| {
        own.transform.position.with_y(fx!(0)).length() > fx!(7) && own.look.mesh == Mesh::Cube
    };
    play_until(world, 12, |world| world.iter::<Crate>().any(is_thrown));

    let kill = |world: &mut World| {
        let (hero, _) = heroes::of(world, 0).unwrap();
        world.update(hero, |hero| hero.vitals.health = 0).unwrap();
        play_until(world, 1, |world| heroes::of(world, 0).is_none());
    };
    kill(world);
    play_until(world, 4, |world| heroes::of(world, 0).is_some());
    assert_eq!(Standing::of(world).lives, 4);

    let (board, _) = world.iter::<Scoreboard>().next().unwrap();
    world.update(board, |own| own.standing.lives = 1).unwrap();
    kill(world);
    play_until(world, 1, |world| Standing::of(world).phase == Phase::Defeat);
    play_until(world, 6, |world| Standing::of(world).phase == Phase::Lobby);
    assert_eq!(Standing::of(world).wave, 0);
}

#[test]
fn a_bolt_hits_the_shortest_ghoul_and_the_tallest() {
    let world = &mut world();
    let hold = |world: &mut World, fire: bool, ticks: u32| {
        let mut controls = Controls::default();
        controls.aim_right.set(fx!(1));
        controls.fire.set(fire);
        world.send_actions(0, &controls).unwrap();
        (0..ticks).for_each(|_| world.step());
    };
    hold(world, false, 320);
    let mut ghouls: Vec<_> = world.iter::<Ghoul>().collect();
    ghouls.sort_by_key(|(_, ghoul)| ghoul.look.scale.y);
    let ahead = heroes::of(world, 0).unwrap().1.transform.position + Vec3::X * 4;
    for (handle, ghoul) in [ghouls[0], ghouls[ghouls.len() - 1]] {
        let place = ahead.with_y(ghoul.transform.position.y);
        (world.update(handle, |own| own.transform.position = place)).unwrap();
        hold(world, true, 72);
        assert!(!world.contains(handle), "{ghoul:?}");
    }
}

#[test]
fn ghouls_shove_each_other_stop_at_a_crate_and_bite_a_hero_on_top_of_it() {
    let world = &mut world();
    play_until(world, 4, |world| Standing::of(world).phase == Phase::Wave);
    world.send_actions(0, &Controls::default()).unwrap();
    let middle = Vec3::new(fx!(14), fx!(1), fx!(0));
    let mut obstacle = Crate::default();
    obstacle.transform.position = middle;
    obstacle.collider.size = Vec3::splat(fx!(2));
    world.spawn(obstacle).unwrap();
    let (hero, before) = heroes::of(world, 0).unwrap();
    world.teleport(hero, middle.with_y(fx!(3.1))).unwrap();
    let ghouls: Vec<_> = world.iter::<Ghoul>().take(7).collect();
    for (at, (ghoul, own)) in (0..).zip(&ghouls) {
        let x = if at == 0 { fx!(16.5) } else { fx!(21) };
        let place = Vec3::new(x, own.transform.position.y, fx!(0.01) * at);
        world.teleport(*ghoul, place).unwrap();
    }
    for _ in 0..900 {
        world.step();
        let places = world.iter::<Ghoul>().map(|(_, own)| own.transform.position);
        assert!(
            places
                .into_iter()
                .all(|place| (place - middle).with_y(fx!(0)).length() > fx!(1))
        );
    }
    let after = world.get(hero).unwrap();
    assert!(after.transform.position.y > fx!(2.5), "{after:?}");
    assert_eq!(world.get(ghouls[0].0), None);
    assert_eq!(after.vitals.health, before.vitals.health - 2);
    let place = |at: usize| world.get(ghouls[at].0).unwrap().transform.position;
    assert!((2..7).all(|at| place(at).distance(place(1)) > fx!(0.2)));
}

#[test]
fn seven_join_late_and_a_save_of_all_eight_plays_on_alike() {
    let (world, loaded) = (&mut world(), &mut world());
    play_until(world, 4, |world| Standing::of(world).phase == Phase::Wave);
    let (board, _) = world.iter::<Scoreboard>().next().unwrap();
    // As one who has left would leave it.
    (world.update(board, |own| own.standing.kills[7] = 1000)).unwrap();
    (1..MAX_PLAYERS).for_each(|_| _ = world.join("").unwrap());
    play_until(world, 1, |world| heroes::of(world, 7).is_some());
    let standing = Standing::of(world);
    assert_eq!((standing.lives, standing.kills[7]), (40, 0));

    let folder = tempfile::tempdir().unwrap();
    world.save(folder.path().join("siege.save")).unwrap();
    loaded.load(folder.path().join("siege.save")).unwrap();
    let last = world.tick() + 128;
    for world in [&mut *world, &mut *loaded] {
        play_until(world, 1, |world| world.tick() == last);
    }
    assert_eq!(Standing::of(loaded), Standing::of(world));
    assert_eq!(loaded.hash(), world.hash());
}

#[test]
fn a_pointer_at_rest_leaves_the_aim_to_the_stick() {
    let mut world = World::builder().build().unwrap();
    let [first, second] = [(); 2].map(|()| world.spawn(Crate::default()).unwrap().into());
    let mut pointer = pointer::Pointer::default();
    for (tick, hero, x, is_in_use) in [
        (100, first, 1.0, true),
        (108, first, 1.0, true),
        (200, first, 1.0, false),
        (208, first, 2.0, true),
        (300, first, 2.0, false),
        (308, second, 2.0, true),
    ] {
        assert_eq!(pointer.is_in_use(tick, hero, [x, 0.0]), is_in_use, "{tick}");
    }
}

#[test]
fn a_client_on_a_bad_link_ends_as_its_host_does() {
    const LAST: u64 = 2304;
    let hosted = ServerSettings {
        players: vec![0],
        ..ServerSettings::default()
    };
    let mut game = Simulator::new(3, world(), hosted).unwrap();
    game.last_tick = LAST;
    let settings = ClientSettings {
        last_tick: Some(LAST),
        ..ClientSettings::default()
    };
    let link = "rtt=40,jitter=10,loss=5".parse().unwrap();
    game.join(world(), settings, &link).unwrap();
    // The first wave clears the kills, and by then no ghoul may be in range.
    let mut has_killed = false;
    for _ in 0..LAST + 256 {
        game.step(play).unwrap();
        has_killed |= Standing::of(&game.world).kills.iter().any(|own| *own > 0);
    }
    assert!(has_killed && Standing::of(&game.world).phase == Phase::Wave);
    let stats = game.machines[0].client.stats();
    let world = &game.machines[0].world;
    assert!(stats.desyncs == 0 && stats.rollbacks > 100, "{stats:?}");
    assert_eq!(world.hash(), game.world.hash());
}
