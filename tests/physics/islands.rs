//! A correction runs only the bodies that it disturbs, and ends with the bits of a plain run.

use tnx::Rng;
use tnx::prelude::*;

use crate::stage::*;
use crate::yard::*;

/// Small heaps that tumble among sleepers, near enough to run into one another.
fn field(builder: WorldBuilder, seed: u64) -> World {
    let mut world = empty(builder);
    let rng = &mut Rng::new(seed);
    let floor = wall(v(0, -1, 0), v(80, 2, 80));
    let Wall {
        transform,
        collider,
    } = floor;
    world
        .spawn(Ground {
            transform,
            collider,
        })
        .unwrap();
    let mut gate = wall(v(3, 1, 3), v(3, 2, 3));
    gate.collider.sensor = true;
    world.spawn(gate).unwrap();
    world.spawn(wall(v(-4, 0.2, 1), v(2, 1, 0.5))).unwrap();
    world.spawn(lift(v(-9, -0.2, -2), v(1, 0.4, 0))).unwrap();
    for heap in 0..16 {
        let middle = v(heap % 4 * 4 - 6, 0, heap / 4 * 4 - 6);
        for level in 0..3 {
            let mut prop = prop(middle + v(0, level, 0) + Vec3::Y, form(rng));
            prop.rigid.new_velocity = Some(rng.direction() * 3);
            if heap % 4 == 1 && level == 2 {
                prop.rigid.continuous = true;
                prop.rigid.new_velocity = Some(rng.direction().with_y(fx!(-0.1)) * 30);
            }
            let prop = world.spawn(prop).unwrap();
            if heap % 4 == 2 {
                let joint = Joint::distance(middle + v(0, 3, 0)).holding(prop);
                world.spawn(Tether { joint }).unwrap();
            }
        }
        // A row of sleepers that touch carries a knock from one heap to the next.
        for along in 1..4 {
            let mut sleeper = ball(middle + v(along, 0.5, 0.9));
            sleeper.rigid.starts_asleep = true;
            world.spawn(sleeper).unwrap();
        }
        if heap % 5 == 0 {
            let walk = rng.direction().with_y(fx!(0)) * 3;
            world.spawn(walker(middle + v(0, 0.1, 2), walk)).unwrap();
        }
    }
    world.create(Keeper::default()).unwrap();
    world
}

/// `SEEDS=500` makes it thorough. A snapshot holds the contact cache, which a hash leaves out.
#[test]
fn random_mispredictions_in_a_field_of_heaps_end_as_the_true_input_does() {
    let seeds = std::env::var("SEEDS").map_or(4, |seeds| seeds.parse().unwrap());
    let mut run = 0;
    let mut whole = 0;
    for seed in 0..seeds {
        let truth = |tick| whim(tick, seed, 6);
        // With little room for contacts, some steps must run whole.
        let limits = || small().max_contacts(if seed % 4 == 2 { 400 } else { 8192 });
        let mut plain = field(limits(), seed);
        let mut world = field(limits().rollback(128).threads(1 + seed as usize % 2), seed);
        let rng = &mut Rng::new(seed);
        let mut confirmed = 0;
        // As online, the guesses run well ahead of the truth, so each step is corrected many times.
        while confirmed < 600 {
            while world.tick() < confirmed + 64 {
                let tick = world.tick();
                let is_wrong = rng.chance(fx!(0.3));
                let guess = whim(tick, seed + 1000, 6);
                play(&mut world, if is_wrong { guess } else { truth(tick) });
            }
            let is_checked = rng.chance(fx!(0.25));
            let until = confirmed
                + if is_checked {
                    64
                } else {
                    rng.range(1, 16_u32).into()
                };
            let before = world.physics_stats();
            (world.correct_inputs((confirmed..until).map(|tick| (tick, 0, truth(tick))))).unwrap();
            let after = world.physics_stats();
            run += after.body_steps - before.body_steps;
            whole += (after.steps - before.steps) * after.awake as u64;
            (confirmed..until).for_each(|tick| play(&mut plain, truth(tick)));
            confirmed = until;
            if is_checked {
                assert_eq!(world.hash(), plain.hash(), "seed {seed}, tick {until}");
                assert!(
                    world.snapshot() == plain.snapshot(),
                    "seed {seed}, tick {until}"
                );
            }
        }
    }
    assert!(run * 4 < whole * 3, "{run} of {whole} bodies ran again");
}

#[test]
fn a_correction_to_a_character_runs_no_far_body_though_it_be_jointed_or_continuous() {
    let stage = |builder: WorldBuilder| {
        let mut world = floored(builder);
        world.declare_input::<Will>(1).unwrap();
        let tower = (0..6).map(|level| cube(v(0, 1.2 * f64::from(level) + 0.6, 0)));
        world.spawn_batch(tower.collect::<Vec<_>>()).unwrap();
        let mut last = None;
        for link in 0..3 {
            let body = world.spawn(cube(v(2 * link, 9, 9))).unwrap();
            let joint = Joint {
                other: last.replace(body.into()),
                ..Joint::ball(Vec3::NEG_X)
            };
            world
                .spawn(Tether {
                    joint: joint.holding(body),
                })
                .unwrap();
        }
        let mut bullet = ball(v(0, 5, -9));
        (bullet.rigid.continuous, bullet.rigid.new_velocity) = (true, Some(v(-200, -100, 0)));
        world.spawn(bullet).unwrap();
        world.spawn(walker(v(20, 0, 0), Vec3::X)).unwrap();
        world.create(Keeper::default()).unwrap();
        world
    };
    let truth = |tick| will(tick, if tick == 5 { Deed::Walk } else { Deed::Nothing }, 1);
    let mut plain = stage(small());
    let mut world = stage(small().rollback(64));
    for tick in 0..60 {
        play(&mut plain, truth(tick));
        play(&mut world, will(tick, Deed::Nothing, 1));
    }
    let before = world.physics_stats();
    world.correct_inputs([(5, 0, truth(5))]).unwrap();
    let after = world.physics_stats();
    assert_eq!((after.awake, after.steps - before.steps), (11, 7));
    assert_eq!(after.body_steps - before.body_steps, 7);
    assert_eq!(world.hash(), plain.hash());
}
