//! The asteroids sample, played with no window by its bot and by the keyboard.

#[allow(dead_code, reason = "nothing is shown or heard")]
#[path = "../examples/asteroids/game/mod.rs"]
mod game;

use game::{Controls, bot, standing};
use tnx::WorldBuilder;
use tnx::prelude::*;

const SECOND: u64 = 512;

/// Room for the beacons and little more, since sparks are most of an unoptimised tick.
fn few_sparks() -> WorldBuilder {
    World::builder().local_capacity(20)
}

fn empty_world(builder: WorldBuilder) -> World {
    let mut world = builder.build().unwrap();
    world.declare_input::<Controls>(1).unwrap();
    world
}

fn new_game(builder: WorldBuilder) -> World {
    let mut world = empty_world(builder);
    world.load_scene_str("asteroids.toml", game::SCENE).unwrap();
    world
}

fn play(world: &mut World, ticks: u64) {
    for _ in 0..ticks {
        let controls = bot::play(world);
        world.send_actions(0, &controls).unwrap();
        world.step();
    }
    let mut faults = world.take_faults();
    // Some of these worlds are short of room for sparks on purpose.
    faults.retain(|fault| {
        !matches!(
            fault,
            tnx::Error::Full {
                entity: "Spark",
                ..
            }
        )
    });
    assert!(faults.is_empty(), "{faults:?}");
}

fn play_until(world: &mut World, goal: &str, reached: impl Fn(&World) -> bool) {
    while !reached(world) {
        assert!(world.tick() < 300 * SECOND, "the bot did not {goal}");
        play(world, 8);
    }
}

#[test]
fn the_bot_scores_and_clears_a_wave() {
    let mut world = new_game(few_sparks());
    play_until(&mut world, "clear a wave", |w| standing(w).wave == 2);
    // Four rocks and their pieces are worth 2,080, less any that the ship ran into.
    assert!((1780..=2080).contains(&standing(&world).score));
}

#[test]
fn the_bot_loses_a_life_in_a_crowded_wave() {
    let mut world = empty_world(few_sparks());
    let late = game::SCENE.replace("standing.lives = 3", "standing = { lives = 3, wave = 30 }");
    world.load_scene_str("late.toml", &late).unwrap();
    play_until(&mut world, "lose a life", |w| standing(w).lives < 3);
    assert_eq!((standing(&world).lives, standing(&world).wave), (2, 31));
}

#[test]
fn a_game_ends_with_the_last_life_and_enter_starts_another() {
    let mut world = empty_world(few_sparks());
    let last_life = game::SCENE.replace("lives = 3", "lives = 1");
    world.load_scene_str("last.toml", &last_life).unwrap();
    let send = |world: &mut World, event| world.send_input(world.input_time(), event).unwrap();
    // Flying blind soon meets a rock.
    send(&mut world, InputEvent::press(Control::Up));
    send(&mut world, InputEvent::press(Control::Space));
    while standing(&world).lives > 0 {
        assert!(world.tick() < 300 * SECOND, "the ship never crashed");
        world.step();
    }
    (0..SECOND).for_each(|_| world.step());
    let over = standing(&world);
    (0..SECOND).for_each(|_| world.step());
    assert_eq!(standing(&world), over);

    send(&mut world, InputEvent::press(Control::Enter));
    (0..2).for_each(|_| world.step());
    let again = standing(&world);
    assert_eq!((again.score, again.lives, again.wave), (0, 3, 0));
    (0..SECOND).for_each(|_| world.step());
    assert_eq!(standing(&world).wave, 1);
}

#[test]
fn threads_widths_and_room_for_sparks_do_not_change_the_hash() {
    let hash_of = |builder| {
        let mut world = new_game(builder);
        play(&mut world, 4 * SECOND);
        assert!(standing(&world).score > 0);
        world.hash()
    };
    let usual = hash_of(World::builder().threads(2));
    let plain = few_sparks().threads(1).plain_hooks(true);
    assert_eq!(hash_of(plain), usual);
    assert_ne!(hash_of(few_sparks().seed(99)), usual);
}

#[test]
fn a_loaded_game_continues_as_the_saved_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("asteroids.save");
    let mut saved = new_game(World::builder());
    play_until(&mut saved, "score", |w| standing(w).score > 0);
    // Between two physics boundaries, with bullets and sparks in flight.
    play(&mut saved, 3);
    saved.save(&path).unwrap();
    let at_save = standing(&saved);

    let mut loaded = empty_world(World::builder());
    loaded.load(&path).unwrap();
    assert_eq!(standing(&loaded), at_save);
    for _ in 0..12 {
        assert_eq!(loaded.hash(), saved.hash(), "at tick {}", saved.tick());
        play(&mut saved, SECOND / 4);
        play(&mut loaded, SECOND / 4);
    }
    assert!(standing(&loaded).score > at_save.score);
}
