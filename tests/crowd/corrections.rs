//! A corrected battle equals one that never guessed wrong, and a correction stays local.

use tnx::prelude::*;

use crate::battle::{Blow, LOCAL_DEEDS, Living, Orders, Soldier, place, start};
use crate::{builders, on_ground, step};

const SIZE: Fixed32 = fx!(30);
const TICKS: u64 = 120;

fn random_orders(rng: &mut Rng) -> Orders {
    let deed = match rng.range(0, 200u32) {
        0 => LOCAL_DEEDS + 1,
        1..40 => rng.range(1, LOCAL_DEEDS + 1),
        _ => 0,
    };
    Orders {
        walk: place(rng, fx!(2)),
        ..do_at(deed, place(rng, SIZE))
    }
}

fn do_at(deed: u32, cursor: Vec3) -> Orders {
    let mut orders = Orders {
        cursor,
        deed,
        ..Orders::default()
    };
    orders.act.set(deed > 0);
    orders
}

fn advance(world: &mut World, orders: &Orders) {
    world.send_actions(0, orders).unwrap();
    world.step();
}

/// Says how many corrections ran only a part of the soldiers.
fn play(seed: u64) -> usize {
    let mut rng = Rng::new(seed);
    let mut truth = start(World::builder(), seed, 1500, SIZE);
    let mut world = start(World::builder().rollback(64), seed, 1500, SIZE);
    let target = world.iter::<Soldier>().nth(700).unwrap().0;
    let call = |world: &mut World| {
        if world.tick() % 29 == 3 {
            let blow = Blow {
                damage: 1,
                from: target,
            };
            world.send(target, blow).unwrap();
        }
    };
    let script: Vec<Orders> = (0..TICKS).map(|_| random_orders(&mut rng)).collect();
    let mut known = 0;
    let mut partial = 0;
    for tick in 0..TICKS {
        call(&mut truth);
        call(&mut world);
        advance(&mut truth, &script[tick as usize]);
        let is_wrong = rng.chance(fx!(0.15));
        let guess = if is_wrong {
            random_orders(&mut rng)
        } else {
            script[tick as usize]
        };
        advance(&mut world, &guess);
        if rng.chance(fx!(0.1)) {
            // Another wrong guess, so that later corrections meet keyframes that are corrected already.
            let at = rng.range(known as u32, tick as u32 + 1);
            (world.correct_inputs([(at.into(), 0, random_orders(&mut rng))])).unwrap();
        }
        if rng.chance(fx!(0.06)) || tick - known == 50 || tick == TICKS - 1 {
            let right = (known..=tick).map(|tick| (tick, 0, script[tick as usize]));
            let replayed = world.correct_inputs(right).unwrap();
            partial += usize::from((1..1400).contains(&replayed.entities));
            known = tick + 1;
            let context = format!("seed {seed}, tick {tick}");
            assert_eq!(world.total::<Living>(), truth.total(), "{context}");
            let mut pairs = world.iter::<Soldier>().zip(truth.iter::<Soldier>());
            assert_eq!(pairs.find(|(own, right)| own != right), None, "{context}");
            assert_eq!(world.hash(), truth.hash(), "{context}");
        }
    }
    // What a correction leaves in the keyframes is right too.
    world.rollback_to(TICKS - 45).unwrap();
    for tick in TICKS - 45..TICKS {
        if tick > TICKS - 45 {
            call(&mut world);
        }
        advance(&mut world, &script[tick as usize]);
    }
    assert_eq!(world.hash(), truth.hash(), "seed {seed}");
    assert!(world.take_faults().is_empty());
    partial
}

#[test]
fn seeded_battles_equal_runs_that_never_guessed_wrong() {
    let seeds = std::env::var("SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    let partial: usize = (0..seeds).map(play).sum();
    assert!(partial as u64 >= 2 * seeds, "only {partial} were partial");
}

#[test]
fn a_battle_has_the_same_bits_at_every_width_and_thread_count() {
    let hash = |builder, soldiers: usize| {
        let mut world = start(builder, 1, soldiers, fx!(0.7) * soldiers.isqrt() as i32);
        step(&mut world, 25);
        world.hash()
    };
    let expected = hash(World::builder(), 1100);
    assert!(builders().all(|builder| hash(builder, 1100) == expected));
    // Fewer would not be shared among threads.
    let [one, three] = [1, 3].map(|threads| hash(World::builder().threads(threads), 8300));
    assert_eq!(one, three);
}

#[test]
fn a_snapshot_goes_on_exactly_from_any_tick() {
    let mut world = start(World::builder().rollback(8), 2, 600, fx!(12));
    let mut test = SyncTest::default();
    let mut snapshots = Vec::new();
    for tick in 0..48 {
        snapshots.extend((24..33).contains(&tick).then(|| world.snapshot()));
        test.step(&mut world).unwrap();
    }
    for snapshot in snapshots {
        let mut copy = start(World::builder().rollback(32), 3, 0, SIZE);
        copy.restore(&snapshot).unwrap();
        assert_eq!(copy.snapshot(), snapshot);
        let tick = copy.tick();
        step(&mut copy, 48 - tick);
        assert_eq!(copy.hash(), world.hash());
        copy.rollback_to(tick).unwrap();
        step(&mut copy, 48 - tick);
        assert_eq!(copy.hash(), world.hash());
    }
}

#[test]
fn a_correction_runs_only_those_that_see_a_difference() {
    let mut world = start(World::builder().rollback(64), 5, 4000, fx!(50));
    step(&mut world, 48);
    let mut correct = |deed| {
        let orders = do_at(deed, on_ground(20, 20));
        let entities = world.correct_inputs([(1, 0, orders)]).unwrap().entities;
        world.correct_inputs([(1, 0, Orders::default())]).unwrap();
        entities
    };
    // Spawns and deaths are run again, in the interval in which they fall.
    let touched = correct(0);
    assert!(touched < 250, "{touched}");
    // No hook reads that field of another.
    assert_eq!(
        [0, 10, 5].map(&mut correct),
        [touched, touched, touched + 1]
    );
    let moved = correct(6);
    assert!(
        (touched + 2..touched + 150).contains(&moved),
        "{touched} {moved}"
    );
}
