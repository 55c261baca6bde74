//! Spatial queries against brute force in wide integers.

use tnx::prelude::*;
use tnx::{Entity, Rng};

use crate::types::*;

type Point = [i128; 3];

fn wide(position: Vec3) -> Point {
    [position.x, position.y, position.z].map(|at| at.to_bits().into())
}

fn size(radius: Fixed32) -> i128 {
    radius.to_bits().max(0).into()
}

fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn squared(a: Point, b: Point) -> i128 {
    dot(minus(a, b), minus(a, b))
}

/// The least `n` for which the point `n / |to - from|²` of the way along has reached the sphere.
fn entry(from: Point, to: Point, centre: Point, radius: i128) -> Option<i128> {
    let a = squared(to, from);
    let b = dot(minus(centre, from), minus(to, from));
    let c = squared(centre, from) - radius * radius;
    if c <= 0 {
        return Some(0);
    }
    let product = |x: i128, y: i128| {
        let (low, high) = (x as u128).carrying_mul(y as u128, 0);
        (high, low)
    };
    let reached = |n| product(a, c) <= product(n, 2 * b - n);
    let mut before = 0;
    let mut after = a.min(b);
    if after <= 0 || !reached(after) {
        return None;
    }
    while after - before > 1 {
        let middle = (before + after) / 2;
        *(if reached(middle) {
            &mut after
        } else {
            &mut before
        }) = middle;
    }
    Some(after)
}

/// A way to place spheres and queries.
type Scatter = fn(&mut Rng) -> (Vec3, Fixed32);

fn near(rng: &mut Rng, spread: Fixed32) -> Vec3 {
    let [x, y, z] = [(); 3].map(|()| rng.range(-spread, spread));
    Vec3::new(x, y, z)
}

const SCATTERS: [Scatter; 7] = [
    |rng| (near(rng, fx!(20)), rng.range(fx!(-0.2), fx!(2))),
    |rng| (near(rng, fx!(60)).with_y(fx!(3)), fx!(1.5)),
    // A few steps across, so that ties and exact touches are common.
    |rng| {
        let step = Fixed32::from_bits(1);
        (near(rng, step * 9), step * rng.range(0, 4))
    },
    // Clumps, stacks, far outliers and a few huge hitboxes.
    |rng| {
        let centre = pick(rng, &[at(900, 0, 0), at(-900, 5, 70), at(0, 0, 9000)]);
        match rng.range(0, 200) {
            0 => (near(rng, fx!(130000)), fx!(1)),
            1 => (centre, fx!(5000)),
            2..30 => (centre, fx!(0.1)),
            _ => (centre + near(rng, fx!(4)), fx!(0.3)),
        }
    },
    |rng| {
        (
            Vec3::new(extreme(rng), extreme(rng), extreme(rng)),
            extreme(rng),
        )
    },
    // Clumps within clumps, at every scale.
    |rng| {
        let spread = Fixed32::from_bits(1 << rng.range(0, 31));
        (near(rng, spread), spread / 4)
    },
    |_| (at(1, 2, 3), fx!(0)),
];

type Model<E> = Vec<(Handle<E>, Point, i128)>;

/// Spawns spheres, of which some are inactive or despawned, and lists the others.
fn populate<E: Entity>(
    world: &mut World,
    make: fn(Vec3, Fixed32) -> E,
    (scatter, count): (Scatter, usize),
    rng: &mut Rng,
) -> Model<E> {
    let mut model = Vec::new();
    for _ in 0..count {
        let (position, radius) = scatter(rng);
        let handle = world.spawn(make(position, radius)).unwrap();
        match rng.range(0, if count == 2048 { 1 } else { 20 }) {
            1 => world.despawn(handle).unwrap(),
            2 => world.set_flags(handle, Flags::ACTIVE, false).unwrap(),
            _ => model.push((handle, wide(position), size(radius))),
        }
    }
    model
}

fn cases(
    counts: &[usize],
    check: impl Fn(&World, &Model<Enemy>, &Model<Bullet>, Scatter, &mut Rng),
) {
    let widths = Simd::supported();
    for (kind, scatter) in SCATTERS.into_iter().enumerate() {
        for (nth, &count) in counts.iter().enumerate() {
            // The largest runs at every width, and the others take turns.
            let turn = &widths[(kind + nth) % widths.len()..][..1];
            for &simd in if nth + 1 == counts.len() {
                &widths[..]
            } else {
                turn
            } {
                println!("scatter {kind}, {count} entities, {simd}");
                let rng = &mut Rng::new((kind * 10_000 + count) as u64);
                let mut world = World::builder().simd(simd).build().unwrap();
                let mut enemies = populate(&mut world, enemy, (scatter, count), rng);
                let bullets = populate(&mut world, bullet, (scatter, 60), rng);
                world.step();
                enemies
                    .retain(|(handle, ..)| rng.range(0, 30) > 0 || world.despawn(*handle).is_err());
                check(&world, &enemies, &bullets, scatter, rng);
            }
        }
    }
}

const COUNTS: &[usize] = &[0, 1, 17, 60, 300, 2048, 3000];

#[test]
fn radius_and_box_queries_equal_brute_force() {
    cases(COUNTS, |world, enemies, _, scatter, rng| {
        let mut found = vec![Handle::default()];
        let those = |test: &dyn Fn(Point, i128) -> bool| -> Vec<Handle<Enemy>> {
            let passed = enemies.iter().filter(|(_, at, size)| test(*at, *size));
            passed.map(|(handle, ..)| *handle).collect()
        };
        for _ in 0..10 {
            let (a, radius) = scatter(rng);
            let (b, _) = scatter(rng);
            world.within_radius(a, radius, &mut found);
            let touches = |at, own: i128| squared(at, wide(a)) <= (own + size(radius)).pow(2);
            assert_eq!(found, those(&touches));

            world.within_box(a, b, &mut found);
            let low = wide(a.min(b));
            let high = wide(a.max(b));
            let closest = |at: Point| [0, 1, 2].map(|axis| at[axis].clamp(low[axis], high[axis]));
            assert_eq!(
                found,
                those(&|at, own| squared(at, closest(at)) <= own * own)
            );
        }
    });
}

#[test]
fn nearest_equals_brute_force_and_breaks_ties_by_slot() {
    cases(COUNTS, |world, enemies, _, scatter, rng| {
        for _ in 0..10 {
            let (to, radius) = scatter(rng);
            let within = pick(rng, &[radius, Fixed32::MAX]);
            let nearest = |except| {
                let others = enemies
                    .iter()
                    .filter(|(handle, ..)| Some(*handle) != except);
                let scored = others.map(|(handle, at, _)| (squared(*at, wide(to)), *handle));
                scored
                    .filter(|(squared, _)| *squared <= size(within).pow(2))
                    .min()
            };
            let found = world.nearest::<Enemy>(to, within);
            assert_eq!(
                found.map(|hit| (size(hit.distance), hit.handle)),
                nearest(None).map(|(squared, handle)| (squared.isqrt(), handle))
            );
            let first = found.map(|hit| hit.handle);
            let second = world.nearest_where(to, within, |handle| Some(handle) != first);
            assert_eq!(
                second.map(|hit| hit.handle),
                nearest(first).map(|best| best.1)
            );
        }
    });
}

#[test]
fn rays_equal_brute_force() {
    cases(COUNTS, |world, enemies, _, scatter, rng| {
        for round in 0..10 {
            let mut from = scatter(rng).0;
            let mut to = scatter(rng).0;
            match round {
                0 => to = from,
                1 => to = from.with_x(to.x),
                2 => from = Vec3::splat(Fixed32::MIN),
                _ => {}
            }
            let mut hits: Vec<_> = enemies
                .iter()
                .filter_map(|(handle, at, size)| {
                    Some((entry(wide(from), wide(to), *at, *size)?, *handle))
                })
                .collect();
            hits.sort();
            let first = world.raycast::<Enemy>(from, to).map(|hit| hit.handle);
            assert_eq!(first, hits.first().map(|hit| hit.1));
            let second = world.raycast_where(from, to, |handle| Some(handle) != first);
            assert_eq!(second.map(|hit| hit.handle), hits.get(1).map(|hit| hit.1));
        }
    });
}

fn touching<A, B>(first: &Model<A>, second: &Model<B>) -> Vec<(Handle<A>, Handle<B>)> {
    let pairs = first
        .iter()
        .flat_map(|a| second.iter().map(move |b| (a, b)));
    let pairs = pairs.filter(|(a, b)| squared(a.1, b.1) <= (a.2 + b.2).pow(2));
    pairs.map(|(a, b)| (a.0, b.0)).collect()
}

#[test]
fn overlaps_equal_brute_force_in_both_orders_and_within_one_type() {
    cases(&[0, 1, 60, 700, 250], |world, enemies, bullets, _, _| {
        let mut shots = Vec::new();
        let mut wounds = Vec::new();
        let mut crowd = Vec::new();
        world.overlaps(&mut shots).unwrap();
        world.overlaps(&mut wounds).unwrap();
        world.overlaps(&mut crowd).unwrap();
        assert_eq!(shots, touching(bullets, enemies));
        assert_eq!(wounds, touching(enemies, bullets));
        let mut once = touching(enemies, enemies);
        once.retain(|(a, b)| a < b);
        assert_eq!(crowd, once);
    });
}

#[test]
fn too_many_overlaps_are_an_error() {
    let mut world = world();
    world.spawn_batch(vec![Bullet::default(); 2049]).unwrap();
    world.spawn_batch(vec![Enemy::default(); 2049]).unwrap();
    world.step();
    let mut pairs = Vec::new();
    let error = world.overlaps::<Bullet, Enemy>(&mut pairs).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`Bullet` and `Enemy` that overlap: the limit is 4194304")
    );
    assert_eq!(pairs, []);
}

#[test]
fn a_hit_says_where_the_ray_touches() {
    let mut world = world();
    let handle = world.spawn(enemy(at(10, 3, 0), fx!(5))).unwrap();
    world.step();
    let hit = world.raycast(at(1, 0, 0), at(33, 0, 0)).unwrap();
    assert_eq!((hit.handle, hit.position), (handle, at(10, 3, 0)));
    assert_eq!((hit.point, hit.distance), (at(6, 0, 0), fx!(5)));
}

fn around(world: &World, centre: Vec3) -> Vec<Handle<Enemy>> {
    let mut found = Vec::new();
    world.within_radius(centre, fx!(1), &mut found);
    found
}

#[test]
fn queries_see_the_last_boundary_less_despawns() {
    let mut world = world();
    let far = at(9, 0, 0);
    let [moved, gone] = [(); 2].map(|()| world.spawn(Enemy::default()).unwrap());
    assert_eq!(around(&world, Vec3::ZERO), []);
    world.step();
    world.teleport(moved, far).unwrap();
    world.despawn(gone).unwrap();
    world.step();
    let late = world.spawn(Enemy::default()).unwrap();
    while world.tick() <= tnx::PHYSICS_DIVISOR {
        assert_eq!(around(&world, Vec3::ZERO), [moved]);
        world.step();
    }
    assert_eq!(around(&world, Vec3::ZERO), [late]);
    assert_eq!(around(&world, far), [moved]);

    world.update(moved, |it| it.hitbox.radius = fx!(8)).unwrap();
    pass_boundary(&mut world);
    assert_eq!(around(&world, Vec3::ZERO), [moved, late]);
    world.set_flags(late, Flags::ACTIVE, false).unwrap();
    pass_boundary(&mut world);
    assert_eq!(around(&world, Vec3::ZERO), [moved]);
}

#[test]
fn handles_in_results_survive_defragmentation() {
    let mut world = World::builder().deterministic(false).build().unwrap();
    let handles = world.spawn_batch([Enemy::default(); 4]).unwrap();
    world.step();
    world.despawn(handles[0]).unwrap();
    world.defragment();
    assert_eq!(around(&world, Vec3::ZERO), handles[1..]);
    pass_boundary(&mut world);
    assert_eq!(
        around(&world, Vec3::ZERO),
        [handles[3], handles[1], handles[2]]
    );
}

#[test]
fn a_hitbox_is_lowered_with_its_entity() {
    assert_eq!([Rock::TIER, Spark::TIER], [Tier::Static, Tier::Volatile]);
    let mut world = world();
    let spark = world.spawn(Spark::default()).unwrap();
    world.step();
    assert_eq!(world.nearest(Vec3::X, fx!(1)).unwrap().handle, spark);
}
