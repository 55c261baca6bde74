//! The sun, shadows, lamps, the sky and materials, against values worked out by hand.

use std::f64::consts::FRAC_1_SQRT_2;

use tnx::prelude::*;

use crate::stage::SIDE;
use crate::studio::{Bulb, Prop, Studio, assert_close, light_at, prop, rgb_at, v, wall};

fn bulb(position: Vec3, rgb: u32, brightness: f32, range: f32) -> Bulb {
    let [brightness, range] = [brightness, range].map(Fixed32::from_num);
    let color = Color::hex(rgb);
    Bulb {
        transform: Transform::at(position),
        light: PointLight {
            color,
            brightness,
            range,
        },
    }
}

fn glowing(mut prop: Prop, glow: f32) -> Prop {
    prop.material.glow = Fixed32::from_num(glow);
    prop
}

#[test]
fn sunlight_follows_the_cosine_and_a_shadow_falls_where_the_sun_is_hidden() {
    let mut studio = Studio::new();
    studio.add(wall());
    studio.sun_from(v(0., 0., 1.));
    assert_close(light_at(&studio.picture(), 0.0, 0.0), 0.5, 0.02);
    studio.sun_from(v(1., 0., 1.));
    let lit = 0.5 * FRAC_1_SQRT_2;
    for mesh in [Mesh::Cube, Mesh::Sphere] {
        // The second is far outside the picture.
        let casters = [v(2., 4., 6.), v(104., -4., 100.)];
        let picture = studio.picture_of(casters.map(|at| prop(mesh, at, v(3., 3., 3.), 0)));
        assert_eq!(
            [rgb_at(&picture, -4.0, 4.0), rgb_at(&picture, 4.0, -4.0)],
            [[0; 3]; 2]
        );
        // No surface shades itself, anywhere along this line.
        (-8..8).for_each(|x| assert_close(light_at(&picture, x.into(), 0.0), lit, 0.02));
    }
    let mut caster = prop(Mesh::Cube, v(2., 4., 6.), v(3., 3., 3.), 0);
    studio.weather(|now| now.sun.shadow_range = fx!(0));
    assert_close(light_at(&studio.picture_of([caster]), -4.0, 4.0), lit, 0.02);
    studio.sun_from(v(1., 0., 1.));
    caster.look.color = Color::rgba(0, 0, 0, 200);
    assert_close(light_at(&studio.picture_of([caster]), -4.0, 4.0), lit, 0.02);
}

#[test]
fn a_shadows_edge_stays_put_while_the_camera_slides() {
    let mut studio = Studio::new();
    studio.add(wall());
    studio.add(prop(Mesh::Sphere, v(50., 30., 50.), v(6., 6., 6.), 0));
    studio.sun_from(v(50., 30., 50.));
    // Each step is one pixel, which is no whole number of the shadow's texels.
    let [first, second] = [0.0, 0.25].map(|x| {
        studio.show(&[Camera::new(v(x, 0., 10.), Quat::IDENTITY).orthographic(fx!(24))]);
        studio.frame();
        tnx_render::probe::read_picture(&studio.encoder)
            .unwrap()
            .unwrap()
    });
    assert!(light_at(&first, 0.0, 0.0) == 0.0 && light_at(&first, 0.0, 7.0) > 0.2);
    for (x, y, pixel) in second.enumerate_pixels().filter(|(x, ..)| x + 1 < SIDE) {
        assert!(pixel[1].abs_diff(first[(x + 1, y)][1]) <= 8, "at {x}, {y}");
    }
}

#[test]
fn a_lamp_falls_off_with_the_square_of_distance_and_ends_at_its_range() {
    let mut studio = Studio::new();
    studio.add(wall());
    let lamp = studio
        .world
        .spawn(bulb(v(3., 3., 4.), 0x00ff00, 8.0, 500.0))
        .unwrap();
    let picture = studio.picture();
    assert_close(light_at(&picture, 3.0, 3.0), 8.0 / 16.0, 0.02);
    assert_close(light_at(&picture, 0.0, 3.0), 8.0 / 25.0 * 0.8, 0.02);
    assert_eq!(rgb_at(&picture, 3.0, 3.0)[0], 0);

    studio
        .world
        .update(lamp, |lamp| lamp.light.range = fx!(6))
        .unwrap();
    let picture = studio.picture();
    assert!(light_at(&picture, 3.0, 3.0) > 0.2 && light_at(&picture, -2.0, 3.0) == 0.0);
    studio.world.set_flags(lamp, Flags::ACTIVE, false).unwrap();
    assert_eq!(light_at(&studio.picture(), 3.0, 3.0), 0.0);
}

#[test]
fn each_of_many_lamps_lights_its_own_spot_and_those_out_of_sight_take_no_room() {
    let mut studio = Studio::new();
    studio.add(wall());
    let spots = (0..121).map(|nth| [nth % 11, nth / 11].map(|step| step as f32 * 1.5 - 7.5));
    let behind = (0..500).map(|_| bulb(v(0., 0., 23.), 0xff0000, 9.0, 1.0));
    let lamps = spots
        .clone()
        .map(|[x, y]| bulb(v(x, y, 0.5), 0x00ff00, 0.2, 0.9));
    studio.world.spawn_batch(behind.chain(lamps)).unwrap();
    let picture = studio.picture();
    for [x, y] in spots.map(|spot| spot.map(f64::from)) {
        assert!(light_at(&picture, x, y) > 0.4, "at {x}, {y}");
        assert_eq!(light_at(&picture, x + 0.7, y + 0.7), 0.0);
    }
}

#[test]
fn the_sky_has_its_colours_lights_the_shade_and_hazes_the_distance() {
    let mut studio = Studio::new();
    let colors = [0xc00000, 0x00c000, 0x0000c0].map(Color::hex);
    studio.weather(|now| [now.sky.zenith, now.sky.horizon, now.sky.ground] = colors);
    for (channel, pitch) in [fx!(89), fx!(0), fx!(-89)].into_iter().enumerate() {
        studio.show(&[Camera::first_person(
            Vec3::ZERO,
            Angle::ZERO,
            Angle::from_degrees(pitch),
        )]);
        let seen = rgb_at(&studio.picture(), 0.0, 0.0);
        assert!(
            (0..3).all(|at| if at == channel {
                seen[at] > 180
            } else {
                seen[at] < 60
            }),
            "{seen:?}"
        );
    }
    studio.show(&[]);
    studio.add(wall());
    let green = 0.527;
    studio.weather(|now| now.sky.haze = fx!(10));
    assert_close(light_at(&studio.picture(), 0.0, 0.0), green * 0.75, 0.02);
    studio.weather(|now| (now.sky.haze, now.sky.ambient) = (fx!(0), colors[1]));
    assert_close(
        light_at(&studio.picture(), 0.0, 0.0),
        green * 2.0 / 3.0,
        0.02,
    );
}

#[test]
fn the_sky_is_the_same_beside_anything_that_is_drawn() {
    let mut studio = Studio::new();
    studio.weather(|now| (now.sun, now.sky) = Default::default());
    let empty = rgb_at(&studio.picture(), 6.0, 6.0);
    assert!(empty[2] > 120, "{empty:?}");
    for (mesh, alpha) in [(Mesh::Cube, 255), (Mesh::Sphere, 255), (Mesh::Sphere, 99)] {
        let mut thing = prop(mesh, Vec3::ZERO, Vec3::ONE, 0);
        thing.look.color = Color::rgba(255, 0, 0, alpha);
        assert_eq!(rgb_at(&studio.picture_of([thing]), 6.0, 6.0), empty);
    }
}

#[test]
fn a_glow_keeps_its_srgb_colour_and_bright_light_is_eased_and_never_clipped() {
    let mut studio = Studio::new();
    let mut seen = |rgb, glow| {
        let cube = prop(Mesh::Cube, Vec3::ZERO, v(4., 4., 4.), rgb);
        rgb_at(&studio.picture_of([glowing(cube, glow)]), 0.0, 0.0)
    };
    assert_eq!(seen(0x2080c0, 0.0), [0; 3]);
    assert_eq!(seen(0x2080c0, 1.0), [0x20, 0x80, 0xc0]);
    let [bright, brighter, dazzling] = [1.0, 2.0, 40.0].map(|glow| seen(0xff2000, glow));
    assert!(225 < bright[0] && bright[0] < brighter[0] && brighter[0] < dazzling[0]);
    assert!(
        bright[2] < 40 && dazzling[2] > 200,
        "{bright:?} {dazzling:?}"
    );

    studio.weather(|now| now.sky.exposure = fx!(0.25));
    assert_close(
        light_at(&studio.picture_of([glowing(wall(), 1.0)]), 0.0, 0.0),
        0.25,
        0.01,
    );
}

#[test]
fn a_smooth_metal_has_a_tinted_highlight_and_is_dark_beside_it() {
    let mut studio = Studio::new();
    studio.sun_from(v(0., 0., 1.));
    let mut ball = prop(Mesh::Sphere, Vec3::ZERO, v(12., 12., 12.), 0x00ff00);
    let matt = studio.picture_of([ball]);
    assert!(light_at(&matt, 4.0, 0.0) > 0.3 && light_at(&matt, 0.0, 0.0) < 0.55);
    ball.material = Material::metal(fx!(0.3));
    let metal = studio.picture_of([ball]);
    assert!(light_at(&metal, 4.0, 0.0) < 0.03 && light_at(&metal, 0.0, 0.0) > 0.9);
    // Its middle is so bright that tone mapping whitens it.
    let [red, green, _] = rgb_at(&metal, 2.0, 0.0);
    assert!(red < 20 && green > 60, "{red} {green}");
}

#[test]
fn a_material_that_changes_or_rolls_back_reaches_the_picture() {
    let mut studio = Studio::new();
    let wall = studio.add(glowing(wall(), 0.25));
    assert_close(light_at(&studio.picture(), 0.0, 0.0), 0.25, 0.01);
    let before = studio.world.tick();
    studio.world.step();
    studio
        .world
        .update(wall, |wall| wall.material.glow = fx!(0.5))
        .unwrap();
    assert_close(light_at(&studio.picture(), 0.0, 0.0), 0.5, 0.01);
    studio.world.rollback_to(before).unwrap();
    assert_close(light_at(&studio.picture(), 0.0, 0.0), 0.25, 0.01);
}

#[test]
fn see_through_things_blend_as_light_in_any_order_and_hide_behind_solid_ones() {
    let mut studio = Studio::new();
    studio.add(glowing(wall(), 0.6));
    studio.add(prop(Mesh::Cube, v(2., 0., 6.), v(1., 1., 1.), 0));
    let pane = |mesh, z, color| {
        let mut pane = glowing(prop(mesh, v(0., 0., z), v(8., 8., 0.1), 0), 0.6);
        pane.look.color = color;
        pane
    };
    for mesh in [Mesh::Cube, Mesh::Sphere] {
        let picture = studio.picture_of([pane(mesh, 1.0, Color::rgba(255, 0, 0, 64))]);
        assert_close(light_at(&picture, 0.0, 0.0), 0.6 * 0.75, 0.01);
        assert_eq!(rgb_at(&picture, 0.0, 0.0)[0], rgb_at(&picture, 7.0, 0.0)[0]);
        assert_eq!(rgb_at(&picture, 3.0, 0.0), [0; 3]);
    }
    let near = pane(Mesh::Cube, 12.0, Color::rgba(255, 0, 0, 128));
    let far = pane(Mesh::Cube, 1.0, Color::rgba(0, 0, 255, 128));
    let [one, other] = [[near, far], [far, near]].map(|panes| studio.picture_of(panes));
    assert_close(light_at(&one, 0.0, 0.0), 0.6 * 0.25, 0.01);
    let [red, _, blue] = rgb_at(&one, 0.0, 0.0);
    assert!(red > blue + 20 && rgb_at(&other, 0.0, 0.0) == rgb_at(&one, 0.0, 0.0));
}

#[test]
fn an_edge_is_the_mean_of_four_samples_of_light() {
    let mut studio = Studio::new();
    let mut slab = glowing(prop(Mesh::Cube, Vec3::ZERO, v(9., 9., 0.01), 0xffffff), 0.5);
    slab.transform.rotation = Quat::from_rotation_z(Angle::from_degrees(fx!(10)));
    let picture = studio.picture_of([slab]);
    let mut shades: Vec<u8> = picture.pixels().map(|pixel| pixel[1]).collect();
    shades.sort_unstable();
    shades.dedup_by(|a, b| a.abs_diff(*b) <= 2);
    // Eighths of full light, in sRGB.
    let is_right = |(found, wanted): (&u8, u8)| found.abs_diff(wanted) <= 2;
    assert!(
        shades.len() == 5 && shades.iter().zip([0, 99, 137, 165, 188]).all(is_right),
        "{shades:?}"
    );
}
