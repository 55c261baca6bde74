//! Flow fields and paths on random maps, against a plain search.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use tnx::prelude::*;
use tnx::{CostMap, FlowField, Reach};

pub fn open(side: u32) -> CostMap {
    CostMap::new(GridLayout::centered(fx!(1), [side; 2]).unwrap()).unwrap()
}

/// Blocks and bogs, on cells of any size.
fn random_map(rng: &mut Rng) -> CostMap {
    let size = [(); 2].map(|()| rng.range(8, 36_u32));
    let mut map =
        CostMap::new(GridLayout::centered(rng.range(fx!(0.5), fx!(3)), size).unwrap()).unwrap();
    for _ in 0..size[0] * size[1] / 12 {
        let [x, z] = size.map(|side| rng.range(0, side));
        let cost = [0, 0, 0, 2, 9, 127][rng.range(0, 6_u32) as usize];
        let [width, depth] = [(); 2].map(|()| rng.range(1, 4_u32));
        (0..width * depth).for_each(|at| map.set([x + at % width, z + at / width], cost));
    }
    map
}

/// The cost of the cheapest way from each cell that has one, in steps along the axes and in cells.
fn costs_to(map: &CostMap, goal: [u32; 2]) -> BTreeMap<[u32; 2], u32> {
    let mut known = BTreeMap::new();
    let mut open = BinaryHeap::from([(Reverse(0), goal)]);
    while let Some((Reverse(cost), [x, z])) = open.pop() {
        if map.cost([x, z]) != CostMap::BLOCKED && !known.contains_key(&[x, z]) {
            known.insert([x, z], cost);
            for next in [
                [x + 1, z],
                [x.wrapping_sub(1), z],
                [x, z + 1],
                [x, z.wrapping_sub(1)],
            ] {
                open.push((Reverse(cost + u32::from(map.cost(next))), next));
            }
        }
    }
    known
}

fn field_on(map: &CostMap, goal: Vec3) -> (World, FlowField) {
    let mut world = World::builder().build().unwrap();
    world.set_cost_map(map.clone()).unwrap();
    let field = world.flow_field(goal).unwrap();
    while world.way(field, goal).reach == Reach::Pending {
        world.step();
    }
    (world, field)
}

/// Fails if any of many points of a line is blocked.
fn assert_clear(map: &CostMap, from: Vec3, to: Vec3, parts: i32) {
    for part in 0..=parts {
        let at = from.lerp(to, Fixed32::ONE * part / parts);
        assert_ne!(map.cost_at(at), CostMap::BLOCKED, "{from:?} to {to:?}");
    }
}

fn cost_along(map: &CostMap, from: Vec3, to: Vec3) -> Fixed32 {
    let costs =
        (0..1000).map(|part| i32::from(map.cost_at(from.lerp(to, Fixed32::ONE * part / 1000))));
    Fixed32::ONE * costs.sum::<i32>() / 1000 * from.distance(to)
}

/// The points that a walker passes, in steps of `stride` cells.
fn walk(world: &World, field: FlowField, mut at: Vec3, stride: Fixed32) -> Vec<Vec3> {
    let map = world.cost_map().unwrap();
    let side = map.layout().cell_size();
    let mut trail = vec![at];
    while world.way(field, at).distance > side / 4
        || world.way(field, at).distance == fx!(0) && trail.len() == 1
    {
        let way = world.way(field, at);
        let step = map.slide(at, way.direction * (side * stride).min(way.distance));
        assert_clear(map, at, at + step, 4);
        at += step;
        trail.push(at);
        assert!(trail.len() < 2000, "stuck at {at:?}, with {way:?}");
    }
    trail
}

#[test]
fn whoever_can_arrive_does_and_the_others_are_told() {
    let mut arrived = 0;
    let mut cut_off = 0;
    for seed in 0..24 {
        let rng = &mut Rng::new(seed);
        let map = random_map(rng);
        let layout = map.layout();
        let spot = |rng: &mut Rng| {
            let cell = layout.size().map(|side| rng.range(0, side));
            (
                cell,
                layout.center_of(cell)
                    + rng.direction().with_y(fx!(0)) * layout.cell_size() * fx!(0.49),
            )
        };
        let (goal_cell, goal) = spot(rng);
        let costs = costs_to(&map, goal_cell);
        let (world, field) = field_on(&map, goal);
        for _ in 0..16 {
            let (cell, start) = spot(rng);
            if map.cost(cell) == CostMap::BLOCKED {
                continue;
            }
            let way = world.way(field, start);
            let path = map.find_path(start, goal);
            let Some(&cost) = costs.get(&cell) else {
                assert_eq!(
                    (way.reach, way.direction, path),
                    (Reach::Unreachable, Vec3::ZERO, None)
                );
                cut_off += 1;
                continue;
            };
            let cells = (way.distance / layout.cell_size()).to_num::<u32>();
            assert!(
                cells <= cost + 2 && cost <= cells * 3 / 2 + 3,
                "seed {seed}: {cells} for {cost}"
            );
            let trail = walk(&world, field, start, rng.range(fx!(0.2), fx!(0.87)));
            assert!(
                trail[trail.len() - 1].distance(goal) <= layout.cell_size() / 4,
                "seed {seed}"
            );

            let path = [vec![start], path.unwrap()].concat();
            assert_eq!(path[path.len() - 1], goal);
            path.array_windows()
                .for_each(|[from, to]| assert_clear(&map, *from, *to, 200));
            let spent: Fixed32 = path
                .array_windows()
                .map(|[a, b]| cost_along(&map, *a, *b))
                .sum();
            let most = cost + u32::from(map.cost(cell)) + 2 * u32::from(map.cost(goal_cell));
            assert!(
                (spent / layout.cell_size()).to_num::<u32>() <= most + most / 8,
                "seed {seed}: {spent} for {cost}"
            );
            arrived += 1;
        }
    }
    assert!(arrived > 150 && cut_off > 30, "{arrived} and {cut_off}");
}

#[test]
fn open_ground_is_crossed_in_a_straight_line_at_any_angle() {
    let goal = Vec3::new(fx!(3.3), fx!(0), fx!(-7.1));
    let mut map = open(160);
    // A post beside the goal leaves no cell beyond it with an open rectangle, so the front decides.
    let (clear, field) = field_on(&map, goal);
    map.set([85, 74], CostMap::BLOCKED);
    let (shaded, shaded_field) = field_on(&map, goal);
    for degrees in [7, 19, 22, 33, 67, 78] {
        let direction = Quat::from_rotation_y(Angle::from_degrees(fx!(1) * degrees)) * Vec3::Z;
        let start = goal + direction * 70;
        let aside = |trail: Vec<Vec3>| {
            trail
                .iter()
                .map(|at| (*at - goal).cross(direction).y.abs())
                .max()
                .unwrap()
        };
        assert!(aside(walk(&clear, field, start, fx!(0.8))) < fx!(0.02));
        // In eight directions it would stray by up to 14 m.
        let strayed = aside(walk(&shaded, shaded_field, start, fx!(0.8)));
        assert!(strayed < fx!(2), "{strayed} at {degrees}");
        assert_eq!(clear.find_path(start, goal), Some(vec![goal]));
    }
}

#[test]
fn a_path_bends_only_at_the_ends_of_a_wall_and_goes_round_a_bog() {
    for cost in [CostMap::BLOCKED, 100] {
        let mut map = open(40);
        (5..35).for_each(|column| map.set([column, 20], cost));
        let from = Vec3::new(fx!(2), fx!(0), fx!(-15));
        let to = Vec3::new(fx!(3), fx!(0), fx!(15));
        let path = [vec![from], map.find_path(from, to).unwrap()].concat();
        let length: Fixed32 = path.array_windows().map(|[a, b]| a.distance(*b)).sum();
        assert!(
            path.len() <= 5 && (fx!(38.5)..fx!(41.5)).contains(&length),
            "{path:?}"
        );
    }
}

#[test]
fn a_path_that_starts_in_a_bog_leaves_it() {
    let mut map = open(100);
    map.paint(|at, _| {
        if at.x.abs() < fx!(30) && at.z.abs() < fx!(3) {
            100
        } else {
            1
        }
    });
    let [from, to] = [fx!(-29.5), fx!(40)].map(|x| Vec3::new(x, fx!(0), fx!(0.5)));
    let path = [vec![from], map.find_path(from, to).unwrap()].concat();
    let spent: Fixed32 = path
        .array_windows()
        .map(|[a, b]| cost_along(&map, *a, *b))
        .sum();
    assert!(spent < fx!(150), "{spent} for {path:?}");
}

#[test]
fn nobody_is_caught_on_a_ridge_between_two_ways() {
    for seed in 0..6 {
        let mut rng = Rng::new(seed);
        let mut map = open(16);
        // Mirrored about the diagonal, so that the ways on both sides of it tie.
        for _ in 0..14 {
            let [x, z] = [(); 2].map(|()| rng.range(1, 16_u32));
            map.set([x, z], CostMap::BLOCKED);
            map.set([z, x], CostMap::BLOCKED);
        }
        let (world, field) = field_on(&map, map.layout().center_of([0, 0]));
        for start in map
            .layout()
            .cells()
            .map(|cell| map.layout().center_of(cell))
        {
            if map.cost_at(start) != CostMap::BLOCKED
                && world.way(field, start).reach == Reach::Reachable
            {
                walk(&world, field, start, fx!(0.5));
            }
        }
    }
}

#[test]
fn nothing_slips_between_two_cells_that_meet_at_a_corner() {
    let mut map = open(8);
    (0..8).for_each(|at| map.set([at, 7 - at], CostMap::BLOCKED));
    let from = Vec3::new(fx!(-0.1), fx!(0), fx!(-0.1));
    let to = Vec3::new(fx!(2), fx!(0), fx!(2));
    let (world, field) = field_on(&map, to);
    assert_eq!(
        (world.way(field, from).reach, map.find_path(from, to)),
        (Reach::Unreachable, None)
    );
    assert_eq!(map.slide(from, to - from), Vec3::ZERO);
    for off_the_map in [Vec3::X * 5, Vec3::splat(Fixed32::MIN)] {
        assert_eq!(world.way(field, off_the_map).reach, Reach::Unreachable);
        assert_eq!(
            field_on(&map, off_the_map).0.way(field, to).reach,
            Reach::Unreachable
        );
    }
}
