//! The sample, played by its bot.

#[allow(dead_code, reason = "the HUD uses the rest")]
#[path = "../../examples/pyramid/game/mod.rs"]
mod game;

use game::{Controls, MAX_PLAYERS, autoplay, gunners, rules::Score, stack};
use tnx::prelude::*;

use crate::stage::{faults, small};

#[test]
fn the_bot_walks_round_the_pyramid_and_shoots_it_down() {
    let mut world = small().rollback(8).build().unwrap();
    world.declare_input::<Controls>(MAX_PLAYERS).unwrap();
    world.declare_flow(game::flow()).unwrap();
    world.wait_for_levels(true);
    let mut test = SyncTest::default();
    let mut has_been_behind = false;
    while Score::of(&world).best.is_none() {
        world.send_actions(0, &autoplay(&world, 0)).unwrap();
        match world.tick() {
            700 => assert_eq!(stack::raised(&world).count(), stack::RAISED),
            30_000 => panic!("{} are left", stack::raised(&world).count()),
            _ => {}
        }
        // The first ball hits within these.
        if (960..1040).contains(&world.tick()) {
            test.step(&mut world).unwrap();
        } else {
            world.step();
        }
        let gunner = gunners::of(&world, 0);
        has_been_behind |= gunner.is_some_and(|(_, own)| own.transform.position.z < fx!(-12));
    }
    println!("{:?} at tick {}", Score::of(&world), world.tick());
    assert!(has_been_behind && Score::of(&world).shots > 5);
    (0..2100).for_each(|_| world.step());
    assert_eq!(stack::raised(&world).count(), stack::RAISED);
    assert_eq!(faults(&mut world), [""; 0]);
}
