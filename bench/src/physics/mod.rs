//! Physics: its cost over Jolt's own, the cost of sleepers, and a pyramid among 100,000 entities.

mod online;
mod peers;
mod sleepers;

use serde_json::json;
use tnx::prelude::*;

use crate::measure::{Report, rounded, seconds, setting};
use peers::{Rapier, RawJolt};

/// One second, in which the lowest ten layers land and bounce. Nothing sleeps yet.
const STEPS: usize = 64;

#[entity]
#[derive(Default)]
pub struct Block {
    pub transform: Transform,
    pub collider: Collider,
    pub rigid: RigidBody,
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Slab {
    pub transform: Transform,
    pub collider: Collider,
}

/// The centres of a pyramid's cubes of 2 m, the top one last. The floor's top is at y = 0.
fn pyramid(layers: i32) -> Vec<[f32; 3]> {
    let cubes = (0..layers).flat_map(|layer| {
        let side = layers - layer;
        let across = move |cell: i32| (2 * cell + 1 - side) as f32;
        let height = 1.0 + 2.5 * layer as f32;
        (0..side * side).map(move |cell| [across(cell % side), height, across(cell / side)])
    });
    cubes.collect()
}

fn surface(size: Vec3) -> Collider {
    Collider {
        restitution: fx!(0.5),
        ..Collider::cuboid(size)
    }
}

fn add_floor(world: &mut World, width: Fixed32) {
    let floor = Slab {
        transform: Transform::at(Vec3::NEG_Y),
        collider: surface(Vec3::new(width, fx!(2), width)),
    };
    world.spawn(floor).expect("room for the floor");
}

fn add_pyramid(world: &mut World, layers: i32) -> Vec<Handle<Block>> {
    add_floor(world, fx!(100));
    let blocks = pyramid(layers).into_iter().map(|centre| {
        let [x, y, z] = centre.map(Fixed32::from_num);
        Block {
            transform: Transform::at(Vec3::new(x, y, z)),
            collider: surface(Vec3::splat(fx!(2))),
            rigid: RigidBody::default(),
        }
    });
    world.spawn_batch(blocks).expect("room for the pyramid")
}

/// The eight ticks of one physics step.
fn step(world: &mut World) {
    (0..8).for_each(|_| world.step());
}

/// Takes turns, step by step. The first step, which makes tnx's bodies, is not counted.
fn compare(layers: i32, threads: usize) -> Report {
    let [mut plain, mut keeping] = [0, 128].map(|window| {
        let builder = World::builder().threads(threads).rollback(window);
        builder.build().expect("valid settings")
    });
    let top = *add_pyramid(&mut plain, layers).last().expect("a top");
    add_pyramid(&mut keeping, layers);
    let cubes = pyramid(layers);
    let mut raw = RawJolt::new(&cubes, threads);
    let mut rapier = (threads == 1).then(|| Rapier::new(&cubes));
    let mut totals = [0.0; 4];
    for round in 0..=STEPS {
        let times = [
            seconds(|| step(&mut plain)),
            seconds(|| raw.step()),
            seconds(|| step(&mut keeping)),
            seconds(|| rapier.iter_mut().for_each(Rapier::step)),
        ];
        for (total, time) in totals.iter_mut().zip(times).filter(|_| round > 0) {
            *total += time * 1e3 / STEPS as f64;
        }
    }
    assert!(plain.take_faults().is_empty() && plain.hash() == keeping.hash());
    let [own, jolt, with_history, other] = totals;
    let height = plain.get(top).expect("the top").transform.position.y;
    let mut report = Report::new();
    let mut add = |key: &str, value: f64| report.insert(key.into(), rounded(value).into());
    add("tnx_ms", own);
    add("raw_jolt_ms", jolt);
    add("with_history_ms", with_history);
    add("step_vs_raw_jolt", own / jolt);
    add("with_history_vs_raw_jolt", with_history / jolt);
    add("awake_at_end", plain.physics_stats().awake as f64);
    add("top_height", height.to_num());
    add("raw_jolt_top_height", raw.top_height().into());
    if let Some(rapier) = rapier {
        add("rapier_ms", other);
        add("step_vs_rapier", own / other);
        add("rapier_top_height", rapier.top_height().into());
    }
    report
}

/// `TNX_MAX_LAYERS` leaves out the larger pyramids, for a shorter run.
pub fn run() -> Report {
    let mut report = Report::new();
    sleepers::measure(&mut report);
    online::measure(&mut report);
    eprintln!("{}", json!(report));
    let runs = [(15, 1), (15, 2), (25, 1), (25, 2)].into_iter();
    for (layers, threads) in runs.filter(|run| run.0 as u64 <= setting("TNX_MAX_LAYERS", 25)) {
        let name = format!("layers_{layers}_threads_{threads}");
        let run = json!(compare(layers, threads));
        eprintln!("{name}: {run}");
        report.insert(name, run);
    }
    for key in ["step_vs_raw_jolt", "step_vs_rapier"] {
        let ratios = report.values().filter_map(|run| run.get(key)?.as_f64());
        report.insert(key.into(), json!(ratios.fold(0.0, f64::max)));
    }
    report
}
