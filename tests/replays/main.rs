//! Snapshots and recordings, on a game that uses every kind of simulation state.

#[allow(dead_code, reason = "the tests of saves use the rest")]
#[path = "../files/envelope.rs"]
mod envelope;
#[allow(dead_code, reason = "the tests of rollback use the rest")]
#[path = "../rollback/game.rs"]
mod game;
mod recordings;
mod snapshots;

use tnx::Rng;
use tnx::prelude::*;

use game::{DEEDS, Orders, PLAYERS};

fn new_game(grunts: usize) -> World {
    game::start(World::builder().seed(3).rollback(32), grunts).0
}

/// A world with the game's input and nothing else.
fn empty_world() -> World {
    let mut world = World::builder().build().unwrap();
    world.declare_input::<Orders>(PLAYERS).unwrap();
    world
}

/// Sends input that depends only on the tick, and soon does every deed.
fn send_orders(world: &mut World) {
    let tick = world.tick();
    for player in 0..PLAYERS {
        let mut rng = Rng::new(tick * 2 + u64::from(player));
        let mut orders = game::deed(rng.range(0, 2 * DEEDS), game::place(&mut rng));
        orders.fire.set(tick % 2 == 1);
        world.send_actions(player, &orders).unwrap();
    }
}

fn play(world: &mut World, ticks: u64) {
    for _ in 0..ticks {
        send_orders(world);
        world.step();
    }
}
