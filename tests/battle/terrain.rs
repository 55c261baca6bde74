//! One terrain is the same ground for hooks, for bodies and on screen.

use tnx::prelude::*;
use tnx::{HeightMap, Terrain};

#[component(tier = Temporal)]
#[derive(Default)]
struct Reading {
    height: Fixed32,
    slope: Vec3,
}

#[entity]
#[derive(Default)]
struct Probe {
    transform: Transform,
    reading: Reading,
}

#[entity]
impl Probe {
    fn pre_physics(&mut self, tick: &Tick) {
        self.reading.height = tick.ground_height(self.transform.position);
        self.reading.slope = tick.ground_slope(self.transform.position);
    }
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Floor {
    pub transform: Transform,
    pub collider: Collider,
}

fn bumps() -> Terrain {
    let mut rng = Rng::new(1);
    let heights = HeightMap::from_fn([13, 9], fx!(2.5), |_| rng.range(fx!(0), fx!(2)));
    heights.unwrap().register("bumps").unwrap()
}

fn places(reach: Fixed32) -> impl Iterator<Item = Vec3> {
    let mut rng = Rng::new(2);
    (0..200).map(move |_| Vec3::new(rng.range(-reach, reach), fx!(9), rng.range(-reach, reach)))
}

#[test]
fn a_plane_has_its_own_height_and_slope_everywhere() {
    let plane = |at: Vec3| at.x / 2 - at.z / 4 + fx!(3);
    let map = HeightMap::from_fn([5, 8], fx!(3), plane).unwrap();
    for at in places(fx!(6)) {
        assert!((map.height(at) - plane(at)).abs() < fx!(0.001), "{at:?}");
        assert_eq!(map.slope(at), Vec3::new(fx!(0.5), fx!(0), fx!(-0.25)));
    }
    assert_eq!(map.height(Vec3::X * 100_000), plane(Vec3::X * 6));
    let hit = map.raycast(Vec3::new(fx!(-50), fx!(53), fx!(0)), Vec3::X - Vec3::Y);
    assert!(hit.unwrap().distance(Vec3::Y * 3) < fx!(0.02), "{hit:?}");
    assert!(map.raycast(Vec3::Y * 50, Vec3::NEG_Y).is_some());
    for direction in [Vec3::Y, Vec3::X, Vec3::ZERO] {
        assert_eq!(map.raycast(Vec3::Y * 50, direction), None);
    }
}

#[test]
fn hooks_at_every_width_and_bodies_find_the_same_ground() {
    let terrain = bumps();
    for simd in Simd::supported() {
        let mut world = World::builder().simd(simd).build().unwrap();
        world.set_terrain(terrain).unwrap();
        let collider = Collider::terrain(terrain);
        world
            .spawn(Floor {
                collider,
                ..Floor::default()
            })
            .unwrap();
        let probe = |at| Probe {
            transform: Transform::at(at),
            ..Probe::default()
        };
        world.spawn_batch(places(fx!(18)).map(probe)).unwrap();
        (0..9).for_each(|_| world.step());
        for (_, Probe { transform, reading }) in world.iter() {
            let at = transform.position;
            assert_eq!(
                (reading.height, reading.slope),
                (terrain.height(at), terrain.slope(at))
            );
            let hit = world.cast_ray(at, at.with_y(fx!(-9)), Filter::SOLID);
            assert_eq!(hit.is_some(), at.x.abs() < fx!(15) && at.z.abs() < fx!(10));
            assert!(
                hit.is_none_or(|hit| (hit.point.y - reading.height).abs() < fx!(0.02)),
                "{hit:?} for {reading:?}"
            );
        }
    }
}

#[test]
fn an_image_gives_the_same_heights_in_each_form_of_png() {
    let folder = tempfile::tempdir().unwrap();
    let grey = image::GrayImage::from_fn(3, 2, |x, y| [(x * 51 + y * 153) as u8].into());
    let grey = image::DynamicImage::from(grey);
    for form in [
        grey.to_luma16().into(),
        grey.to_rgba8().into(),
        grey.to_rgb16().into(),
        grey,
    ] {
        form.save(folder.path().join("a.png")).unwrap();
        let map = tnx::load_height_map(folder.path(), "a.png", fx!(2), fx!(10)).unwrap();
        let points = Vec::from_iter(
            map.points()
                .map(|(at, _)| [at.x, at.y, at.z].map(Fixed32::to_num::<i32>)),
        );
        assert_eq!(
            points,
            [
                [-2, 0, -1],
                [0, 2, -1],
                [2, 4, -1],
                [-2, 6, 1],
                [0, 8, 1],
                [2, 10, 1]
            ]
        );
    }
    std::fs::write(folder.path().join("text.png"), "heights").unwrap();
    for (name, side) in [("wide.png", 2049), ("thin.png", 1)] {
        image::GrayImage::new(side, 2)
            .save(folder.path().join(name))
            .unwrap();
    }
    for (name, cause) in [
        ("text.png", "must be a PNG"),
        ("wide.png", "2,048"),
        ("thin.png", "columns"),
        ("none.png", "cannot read"),
    ] {
        let error = tnx::load_height_map(folder.path(), name, fx!(1), fx!(1))
            .unwrap_err()
            .to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn mistakes_are_named() {
    let flat = |size, spacing, height| HeightMap::from_fn(size, spacing, |_| height);
    bumps();
    for (error, cause) in [
        (flat([2, 2], fx!(0), fx!(0)).err(), "spacing"),
        (flat([2000, 2], fx!(100), fx!(0)).err(), "spacing"),
        (flat([2, 2], fx!(1), fx!(20000)).err(), "a height of 20000"),
        (
            HeightMap::from_rows(2, fx!(1), &[fx!(0); 5]).err(),
            "no whole rows",
        ),
        (HeightMap::from_rows(0, fx!(1), &[]).err(), "columns"),
        (
            flat([2, 2], fx!(1), fx!(0))
                .unwrap()
                .register("bumps")
                .err(),
            "other heights",
        ),
        (Terrain::named("dunes").err(), "no terrain `dunes`"),
    ] {
        let error = error.unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
