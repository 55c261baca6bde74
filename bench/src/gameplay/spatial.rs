//! 1,000 bullets against 100,000 moving targets, at one physics boundary on one thread.

use std::hint::black_box;

use tnx::prelude::*;
use tnx::{PHYSICS_DIVISOR, Rng};

use super::{COUNT, add};
use crate::measure::{Report, median, seconds};

const BULLETS: usize = 1000;
const BOUNDARIES: usize = 61;

#[entity]
struct Target {
    transform: Transform,
    hitbox: Hitbox,
}

#[entity]
struct Bullet {
    transform: Transform,
    hitbox: Hitbox,
}

#[shared]
#[derive(Default)]
struct Crowding(u32);

/// Moves every target, outside the timed step, so that no index can be kept.
struct Nudge(Fixed32);

impl Kernel<Target> for Nudge {
    #[inline(always)]
    fn run<W: Width>(&self, mut target: FieldProxy<'_, Target, W>) {
        target.transform.position.x += self.0;
    }
}

fn field(rng: &mut Rng) -> Vec3 {
    let [x, z] = [(); 2].map(|()| rng.range(fx!(-250), fx!(250)));
    Vec3::new(x, fx!(0), z)
}

fn volume(rng: &mut Rng) -> Vec3 {
    (field(rng) / 5).with_y(rng.range(fx!(-50), fx!(50)))
}

/// Four crowds of 50 m radius, 2 km apart, each densest at its middle.
fn clumps(rng: &mut Rng) -> Vec3 {
    let [x, z] = [(); 2].map(|()| fx!(2000) * rng.range(0, 2));
    let outward = Quat::from_rotation_y(rng.angle()) * Vec3::X;
    Vec3::new(x, fx!(0), z) + outward * rng.range(fx!(0), fx!(50))
}

fn outliers(rng: &mut Rng) -> Vec3 {
    field(rng) * if rng.chance(fx!(0.01)) { 500 } else { 1 }
}

fn scene(place: fn(&mut Rng) -> Vec3, first_radius: Fixed32) -> Report {
    let mut world = World::builder().build().unwrap();
    let mut rng = Rng::new(1);
    let targets = (0..COUNT).map(|nth| Target {
        transform: Transform::at(place(&mut rng)),
        hitbox: Hitbox::new(if nth == 0 { first_radius } else { fx!(0.4) }),
    });
    world.spawn_batch(targets).unwrap();
    let shots: Vec<Vec3> = (0..BULLETS).map(|_| place(&mut rng)).collect();
    let bullets = shots.iter().map(|position| Bullet {
        transform: Transform::at(*position),
        hitbox: Hitbox::new(fx!(0.1)),
    });
    world.spawn_batch(bullets).unwrap();
    let layout = GridLayout::centered(fx!(4), [128, 128]).unwrap();

    let mut pairs = Vec::new();
    let mut found = Vec::new();
    let names = [
        "boundary_us",
        "copy_us",
        "first_query_us",
        "radius_us",
        "ray_us",
        "nearest_us",
        "counts_us",
    ];
    let mut samples = names.map(|_| Vec::new());
    // With one query a boundary, most borrow a tree. They move at about 2 m a second.
    let lone_queries = (0..BOUNDARIES).map(|_| {
        world.sweep(&Nudge(fx!(0.03)));
        (0..PHYSICS_DIVISOR).for_each(|_| world.step());
        seconds(|| world.within_radius::<Target>(Vec3::ZERO, fx!(0), &mut found))
    });
    let lone_query = lone_queries.sum::<f64>() / BOUNDARIES as f64;
    for _ in 0..BOUNDARIES {
        world.sweep(&Nudge(fx!(-0.03)));
        let copy = seconds(|| world.step());
        let overlaps = seconds(|| world.overlaps::<Bullet, Target>(&mut pairs).unwrap());
        let each = |query: &mut dyn FnMut(Vec3)| seconds(|| shots.iter().copied().for_each(query));
        let times = [
            copy + overlaps,
            copy,
            seconds(|| world.within_radius::<Target>(Vec3::ZERO, fx!(0), &mut found)),
            each(&mut |at| world.within_radius::<Target>(at, fx!(1), &mut found)),
            each(&mut |at| _ = black_box(world.raycast::<Target>(at, at + Vec3::X * 2))),
            each(&mut |at| _ = black_box(world.nearest::<Target>(at, Fixed32::MAX))),
            seconds(|| world.share_counts::<Target, _>(layout, Crowding).unwrap()),
        ];
        for (samples, time) in samples.iter_mut().zip(times) {
            samples.push(time * 1e6);
        }
        (1..PHYSICS_DIVISOR).for_each(|_| world.step());
    }
    let mut report = Report::from_iter([("pairs".to_owned(), pairs.len().into())]);
    add(&mut report, "lone_query_us", lone_query * 1e6);
    for (name, samples) in names.into_iter().zip(samples) {
        add(&mut report, name, median(samples));
    }
    report
}

pub fn run(report: &mut Report) {
    let scenes = [
        ("bullets_field", scene(field, fx!(0.4))),
        ("bullets_volume", scene(volume, fx!(0.4))),
        ("bullets_clumps", scene(clumps, fx!(0.4))),
        ("bullets_outliers", scene(outliers, fx!(5000))),
    ];
    let times = scenes
        .iter()
        .filter_map(|(_, scene)| scene["boundary_us"].as_f64());
    add(report, "bullets_us", times.fold(0.0, f64::max));
    report.extend(scenes.map(|(name, scene)| (name.to_owned(), scene.into())));
}
