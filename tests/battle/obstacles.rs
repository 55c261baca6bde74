//! The cost map that slopes and static colliders give.

use tnx::prelude::*;
use tnx::{CostMap, HeightMap};

use crate::game::siege::Wall;
use crate::terrain::Floor;
use crate::ways::open;

const HEIGHTS: std::ops::Range<Fixed32> = fx!(0.5)..fx!(2);

#[test]
fn slopes_cost_more_and_cliffs_are_blocked() {
    let heights = [0, 0, 2, 7, 15, 27]
        .map(|tenths| fx!(0.1) * tenths)
        .repeat(2);
    let terrain = HeightMap::from_rows(6, fx!(1), &heights).unwrap();
    let map = CostMap::from_terrain(&terrain, fx!(1), Angle::from_degrees(fx!(45))).unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(|column| map.cost([column, 0])),
        [1, 1, 2, 3, 0, 0]
    );
}

#[test]
fn a_collider_blocks_the_cells_in_which_jolt_finds_it() {
    let corners = [Vec3::X * 3, Vec3::Y * 2, Vec3::Z * 3, Vec3::ONE * -2];
    let hull = Geometry::hull("shard", &corners).unwrap();
    let mut blocked = 0;
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let [a, b, c] = [(); 3].map(|()| rng.range(fx!(0.5), fx!(3)));
        let mut collider = [
            Collider::cuboid(Vec3::new(a, b, c) * 2),
            Collider::sphere(a),
            Collider::capsule(a / 2, a + b * 2),
            Collider::cylinder(a, b),
            Collider::of(hull),
        ][seed as usize % 5];
        collider.offset = rng.direction();
        let transform = Transform {
            position: rng.direction() * 2,
            rotation: Quat::from_axis_angle(rng.direction(), rng.angle()),
        };
        let mut world = World::builder().build().unwrap();
        world.set_cost_map(open(12)).unwrap();
        world
            .spawn(Floor {
                transform,
                collider,
            })
            .unwrap();
        world.update_obstacles(HEIGHTS).unwrap();
        (0..9).for_each(|_| world.step());
        let map = world.cost_map().unwrap();
        for cell in map.layout().cells() {
            let is_found = |margin: Fixed32| {
                let column =
                    Collider::cuboid(Vec3::new(fx!(1), fx!(1.5), fx!(1)) + Vec3::splat(margin));
                let place = Transform::at(map.layout().center_of(cell).with_y(fx!(1.25)));
                !world
                    .bodies_in(&column, place, Filter::SOLID)
                    .unwrap()
                    .is_empty()
            };
            let is_blocked = map.cost(cell) == CostMap::BLOCKED;
            assert_eq!(
                is_found(if is_blocked { fx!(0.2) } else { fx!(-0.4) }),
                is_blocked,
                "seed {seed}, {cell:?}"
            );
            blocked += u32::from(is_blocked);
        }
    }
    assert!(blocked > 100, "{blocked}");
}

#[test]
fn only_what_stands_still_and_is_solid_blocks_and_the_ground_keeps_its_cost() {
    let mut world = World::builder().build().unwrap();
    let mut map = open(2);
    map.set([1, 1], 7);
    world.set_cost_map(map).unwrap();
    let mut standing = Wall {
        transform: Transform::at(Vec3::new(fx!(0.5), fx!(1), fx!(0.5))),
        ..Wall::default()
    };
    standing.body.kind = BodyKind::Static;
    let wall = world.spawn(standing).unwrap();
    type Change = fn(&mut Wall);
    let changes: [(Change, u8); 5] = [
        (|_| (), CostMap::BLOCKED),
        (|wall| wall.body.kind = BodyKind::Dynamic, 7),
        (|wall| wall.collider.sensor = true, 7),
        (|wall| wall.transform.position.y = fx!(2.6), 7),
        (|wall| wall.transform.position.y = fx!(-0.1), 7),
    ];
    for (change, cost) in changes {
        world.update(wall, |wall| *wall = standing).unwrap();
        world.update_obstacles(HEIGHTS).unwrap();
        world.update(wall, change).unwrap();
        world.update_obstacles(HEIGHTS).unwrap();
        let map = world.cost_map().unwrap();
        assert_eq!(
            Vec::from_iter(map.layout().cells().map(|cell| map.cost(cell))),
            [1, 1, 1, cost]
        );
    }
}
