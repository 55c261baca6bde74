//! Cameras that constructs show, the split screen, projection and picking.

use image::RgbaImage;
use tnx::prelude::*;
use tnx_render::probe;

use crate::gltf::{Gltf, unlit};
use crate::stage::{Dice, GREEN, Patch, RED, SIDE};
use crate::studio::{Bulb, Prop, Studio, assert_close, model, prop, v, wall};

fn marker(mesh: Mesh, position: Vec3, side: f32, rgb: u32) -> Prop {
    let mut marker = prop(mesh, position, v(side, side, side), rgb);
    marker.material.glow = fx!(0.6);
    marker
}

fn degrees(degrees: i32) -> Angle {
    Angle::from_degrees(Fixed32::from_num(degrees))
}

#[track_caller]
fn assert_centred(picture: &RgbaImage, color: u32, expected: [f32; 2]) {
    let patch = Patch::of(picture, color);
    (0..2).for_each(|axis| assert_close(patch.centre[axis], expected[axis].into(), 0.8));
}

#[test]
fn each_camera_draws_a_point_where_it_projects_it_and_its_ray_comes_back() {
    let mut studio = Studio::new();
    let target = v(10., 2., -30.);
    let aside = v(12., 5., -31.);
    studio.add(marker(Mesh::Sphere, target, 1.5, 0xff0000));
    studio.add(marker(Mesh::Cube, aside, 1.0, 0x00ff00));
    for camera in [
        Camera::orbit(target, fx!(20), degrees(130), degrees(40)),
        Camera::looking_at(v(-5., -6., -20.), target).field_of_view(degrees(30)),
        Camera::first_person(v(24., 2., -30.), degrees(90), Angle::ZERO),
        Camera::first_person(v(10., -8., -20.), Angle::ZERO, degrees(45)),
        Camera::orbit(target, fx!(50), degrees(45), degrees(90)).orthographic(fx!(12)),
    ] {
        let view = studio.show(&[camera])[0];
        let picture = studio.picture();
        assert_centred(&picture, RED, [48.0; 2]);
        let pixel = view.project(aside).unwrap();
        assert_centred(&picture, GREEN, pixel);
        let (start, direction) = view.ray(pixel);
        assert!((start + direction * start.distance(aside)).distance(aside) < fx!(0.01));
        assert_eq!(view.project(camera.position * 2 - target), None);
    }
}

#[test]
fn an_orthographic_camera_draws_near_and_far_at_one_size() {
    let mut studio = Studio::new();
    studio.add(marker(Mesh::Cube, v(-3., 0., -5.), 4.0, 0xff0000));
    studio.add(marker(Mesh::Cube, v(3., 0., -900.), 4.0, 0x00ff00));
    studio.show(&[Camera::new(Vec3::ZERO, Quat::IDENTITY).orthographic(fx!(12))]);
    let picture = studio.picture();
    assert_eq!(
        [RED, GREEN].map(|color| Patch::of(&picture, color).size),
        [[32, 32]; 2]
    );
}

#[construct]
#[derive(Default)]
struct Driver {
    car: View<Prop>,
    #[local]
    camera: FollowCamera,
}

#[construct]
impl Driver {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        assert!(
            ctx.show(Camera::new(Vec3::ZERO, Quat::IDENTITY)).is_err() && ctx.cameras().is_empty()
        );
        ctx.update(self.car, |car| car.transform.position.x += fx!(0.125))
    }

    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let car = ctx.get(self.car).unwrap().transform;
        ctx.show(self.camera.follow(car, ctx.dt()))
    }
}

#[test]
fn a_constructs_camera_stays_on_its_target_between_frames_and_changes_no_hash() {
    let mut studio = Studio::new();
    let car = studio
        .add(marker(Mesh::Sphere, Vec3::ZERO, 1.0, 0xff0000))
        .into();
    let mut camera = FollowCamera::default();
    (camera.stiffness, camera.aim) = (fx!(0), Vec3::ZERO);
    studio.world.create(Driver { car, camera }).unwrap();
    for frame in 1..4 {
        (0..16).for_each(|_| studio.world.step());
        let hash = studio.world.hash();
        studio.world.scalar_update();
        assert_eq!(studio.world.hash(), hash);
        studio.encoder.set_time(studio.world.tick() as f64 + 8.0);
        assert_eq!(studio.frame_now().blend, if frame == 1 { 1.0 } else { 0.5 });
        assert_centred(
            &probe::read_picture(&studio.encoder).unwrap().unwrap(),
            RED,
            [48.0; 2],
        );
    }
}

#[test]
fn a_follow_camera_swings_behind_its_target_at_its_rate_and_jumps_after_a_teleport() {
    let mut camera = FollowCamera::new(v(0., 0., 8.));
    let mut target = Transform::default();
    let eighth = Dt::new(64, 0);
    assert_eq!(camera.follow(target, eighth).position, v(0., 0., 8.));
    target.rotation = Quat::from_rotation_y(degrees(90));
    let lag = 8.0 / std::f32::consts::E;
    assert!(
        camera
            .follow(target, eighth)
            .position
            .distance(v(8. - lag, 0., lag))
            < fx!(0.01)
    );
    target.position = v(0., 500., 0.);
    assert!(
        camera
            .follow(target, eighth)
            .position
            .distance(v(8., 500., 0.))
            < fx!(0.01)
    );
}

#[test]
fn each_part_of_a_split_screen_is_the_picture_that_its_camera_gives_alone() {
    let mut studio = Studio::new();
    populate(&mut studio, Vec3::ZERO);
    let cameras =
        [0, 25, -40, 60].map(|yaw| Camera::orbit(Vec3::ZERO, fx!(18), degrees(yaw), degrees(10)));
    // Shadow maps follow the size of the whole picture, so they would differ.
    studio.weather(|now| now.sun.shadow_range = fx!(0));
    for count in 2..=4 {
        studio.encoder.resize(SIDE, SIDE);
        let views = studio.show(&cameras[..count]);
        let whole = studio.picture();
        assert_eq!(
            views
                .iter()
                .map(|view| view.rect()[2] * view.rect()[3])
                .sum::<u32>(),
            SIDE * SIDE
        );
        for (view, camera) in views.iter().zip(cameras) {
            let [left, top, width, height] = view.rect();
            studio.encoder.resize(width, height);
            studio.show(&[camera]);
            let alone = studio.picture();
            let differing = alone.enumerate_pixels().filter(|(x, y, pixel)| {
                (0..3)
                    .any(|channel| pixel[channel].abs_diff(whole[(left + x, top + y)][channel]) > 3)
            });
            assert!(differing.count() < 5, "{count} views, at {left}, {top}");
        }
    }
    studio.show(&cameras);
    assert!(
        studio
            .world
            .show(cameras[0])
            .unwrap_err()
            .to_string()
            .contains("camera: the limit is 4")
    );
}

/// A scene with something of every kind, around `centre`.
fn populate(studio: &mut Studio, centre: Vec3) -> Vec<EntityId> {
    studio.write("sign.glb", &Gltf::square(unlit([0.0, 0.2, 1.0])).glb());
    studio.sun_from(v(1., 2., 3.));
    let mut glass = prop(Mesh::Cylinder, v(3., -1., 4.), v(3., 3., 3.), 0);
    glass.look.color = Color::rgba(255, 200, 0, 100);
    let sign = prop(Mesh::model("sign.glb"), v(0., 4., 2.), Vec3::ONE, 0xffffff);
    let capsule = prop(Mesh::Capsule, v(-3., 0., 3.), v(2., 2., 2.), 0xff4040);
    let mut lamp = Bulb::default();
    lamp.transform.position = centre + v(4., 3., 4.);
    let mut all = vec![studio.world.spawn(lamp).unwrap().into()];
    for mut prop in [wall(), glass, sign, capsule] {
        prop.transform.position += centre;
        all.push(studio.add(prop).into());
    }
    all
}

#[test]
fn shadows_lamps_and_models_100_km_out_give_the_very_same_pixels() {
    let mut studio = Studio::new();
    let [near, far] = [
        Vec3::ZERO,
        v(100_000., -100_000., 99_999.) + v(0.0003, 0.37, 0.),
    ]
    .map(|centre| {
        let all = populate(&mut studio, centre);
        studio.show(&[Camera::orbit(centre, fx!(18), degrees(20), degrees(10))]);
        let picture = studio.picture();
        all.into_iter()
            .for_each(|entity| studio.world.despawn(entity).unwrap());
        picture
    });
    assert!(near.pixels().filter(|pixel| pixel[0] > 100).count() > 4000);
    assert!(near == far);
}

#[test]
fn picking_names_the_entity_that_each_pixel_shows() {
    let mut studio = Studio::new();
    let mut dice = Dice(3);
    studio.write("card.glb", &Gltf::square(unlit([1.0; 3])).glb());
    let mut props = Vec::new();
    for nth in 0..18 {
        let mut any = |most: usize| dice.below(most * 100) as f32 / 100.0;
        let mesh = Mesh::BUILT_IN
            .get(nth % 6)
            .map_or(Mesh::model("card.glb"), |(_, mesh)| *mesh);
        let place = v(any(12) - 6.0, any(12) - 6.0, any(8) - 4.0);
        let mut thing = prop(
            mesh,
            place,
            v(1.5 + any(3), 1.5 + any(3), 1.5 + any(3)),
            10 + 10 * nth as u32,
        );
        thing.transform.rotation =
            Quat::from_axis_angle(v(any(1), 1., any(1)), degrees(any(360) as i32));
        thing.material.glow = fx!(1);
        props.push(EntityId::from(studio.add(thing)));
    }
    studio.world.spawn_inactive(wall()).unwrap();
    let camera = Camera::orbit(Vec3::ZERO, fx!(20), degrees(10), degrees(20));
    for camera in [camera, camera.orthographic(fx!(16))] {
        let view = studio.show(&[camera])[0];
        let picture = studio.picture();
        let mut hits = 0;
        for (x, y) in (1..SIDE - 1)
            .step_by(7)
            .flat_map(|x| (1..SIDE - 1).step_by(7).map(move |y| (x, y)))
        {
            let blue = picture[(x, y)][2];
            if (0..9).all(|near| picture[(x + near % 3 - 1, y + near / 3 - 1)][2] == blue) {
                let picked = view.pick(
                    &studio.world,
                    &studio.models,
                    [x as f32 + 0.5, y as f32 + 0.5],
                );
                let shown = ((usize::from(blue) + 5) / 10)
                    .checked_sub(1)
                    .map(|nth| props[nth]);
                assert_eq!(picked.map(|picked| picked.entity), shown, "at {x}, {y}");
                hits += usize::from(shown.is_some());
            }
        }
        assert!(hits > 30, "{hits}");
    }
    props
        .into_iter()
        .for_each(|entity| studio.world.despawn(entity).unwrap());
    studio.add(model("card.glb"));
    studio.world.step();
    let picked = studio.show(&[])[0]
        .pick(&studio.world, &studio.models, [48.0; 2])
        .unwrap();
    assert_eq!((picked.point, picked.distance), (Vec3::ZERO, 20.0));
}
