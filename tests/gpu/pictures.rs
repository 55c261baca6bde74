//! What a single frame looks like.

use std::f64::consts::{FRAC_PI_8, PI};

use tnx_render::probe;

use crate::stage::{GREEN, Patch, RED, SIDE, Stage, Thing, is_primary, orbit, pixel_of};

#[test]
fn a_cube_appears_where_it_is_at_its_size_and_in_its_colour() {
    let mut stage = Stage::new();
    assert_eq!(Patch::of(&stage.picture(), RED).pixels, 0);
    let slab = Thing {
        scale: [4.0, 2.0, 0.01],
        color: GREEN,
        ..Thing::at(-4.0, -3.0, 0.0)
    };
    stage.spawn(0, Thing::at(3.0, 5.0, 0.0));
    stage.spawn(9_000_000, slab);
    stage.publish(0);
    for picture in [stage.screenshot(), stage.picture()] {
        Patch::of(&picture, RED).assert_at(3.0, 5.0);
        let green = Patch::of(&picture, GREEN);
        green.assert_at(-4.0, -3.0);
        let [width, height] = green.size;
        assert!(
            width.abs_diff(23) <= 1 && height.abs_diff(11) <= 1,
            "{green:?}"
        );
    }
}

#[test]
fn a_turn_about_z_raises_the_positive_x_end() {
    let mut stage = Stage::new();
    let bar = Thing {
        rotation: [0.0, 0.0, FRAC_PI_8.sin(), FRAC_PI_8.cos()],
        scale: [10.0, 1.0, 1.0],
        ..Thing::at(0.0, 0.0, 0.0)
    };
    stage.spawn(0, bar);
    stage.publish(0);
    let picture = stage.picture();
    let is_red = |[x, y]: [f64; 2]| is_primary(picture[(x as u32, y as u32)], 0);
    assert!(is_red(pixel_of(3.0, 3.0)) && !is_red(pixel_of(3.0, -3.0)));
}

#[test]
fn the_nearer_cube_hides_the_farther_in_either_order() {
    let mut stage = Stage::new();
    let far = Thing {
        color: GREEN,
        ..Thing::at(0.0, 0.0, -3.0)
    };
    for near_slot in [0, 1] {
        stage.spawn(near_slot, Thing::at(0.0, 0.0, 3.0));
        stage.spawn(1 - near_slot, far);
        stage.publish(0);
        let picture = stage.picture();
        Patch::of(&picture, RED).assert_at(0.0, 0.0);
        assert_eq!(Patch::of(&picture, GREEN).pixels, 0);
    }
}

#[test]
fn only_active_entities_in_view_pass_the_predicate() {
    let mut stage = Stage::new();
    // The picture ends 8.28 m from its centre, so the second has only its edge in it.
    let seen = [[0.0, 0.0, 0.0], [8.5, 0.0, 0.0], [0.0, 0.0, -5000.0]];
    let unseen = [
        [11., 0., 0.],
        [-11., 0., 0.],
        [0., 11., 0.],
        [0., -11., 0.],
        [0., 0., 25.],
    ];
    for (slot, [x, y, z]) in seen.into_iter().chain(unseen).enumerate() {
        stage.spawn(slot * 700, Thing::at(x, y, z));
    }
    stage.spawn(1, Thing::at(-4.0, 0.0, 0.0));
    stage.frame(0);
    stage.despawn(1);
    stage.publish(1);
    let picture = stage.picture();
    assert_eq!(
        probe::read_visible_counts(&stage.encoder).unwrap(),
        [(tnx::Mesh::Cube, [3, 0, 0, 0, 0])]
    );
    let is_red = |x: f64| is_primary(picture[(x as u32, SIDE / 2)], 0);
    assert!(is_red(f64::from(SIDE - 1)) && !is_red(pixel_of(-4.0, 0.0)[0]));
}

#[test]
fn every_cube_of_many_batches_is_drawn_by_the_same_few_calls() {
    let mut stage = Stage::new();
    stage.spawn(0, Thing::at(0.0, 0.0, 0.0));
    let calls = stage.frame(0).draw_calls;
    // Tiles that cover 15 m square only if none is missing.
    for slot in 0..900 {
        let [x, y] = [slot % 30, slot / 30].map(|at| at as f64 / 2.0 - 7.25);
        let scale = [0.51, 0.51, 0.01];
        stage.spawn(
            slot * 3,
            Thing {
                scale,
                ..Thing::at(x, y, 0.0)
            },
        );
    }
    assert_eq!(stage.frame(1).draw_calls, calls);
    let patch = Patch::of(&stage.picture(), RED);
    assert!(patch.size[0] >= 86, "{patch:?}");
    assert_eq!(patch.pixels as u32, patch.size[0] * patch.size[1]);

    (1..900).for_each(|slot| stage.despawn(slot * 3));
    stage.publish(2);
    Patch::of(&stage.picture(), RED).assert_at(-7.25, -7.25);
}

#[test]
fn each_mesh_has_its_outline() {
    let mut stage = Stage::new();
    let mut fill_of = |mesh, quarter_turns: f64| {
        let (sin, cos) = (quarter_turns * PI / 4.0).sin_cos();
        let thing = Thing {
            mesh,
            rotation: [sin, 0.0, 0.0, cos],
            scale: [7.0; 3],
            ..Thing::at(0.0, 0.0, 0.0)
        };
        stage.spawn(5, thing);
        // One of each other mesh, so that this one's range of the list does not start it.
        for mesh in 0..3 {
            let aside = Thing::at(7.0, f64::from(mesh), 0.0);
            stage.spawn(
                mesh as usize,
                Thing {
                    mesh,
                    color: GREEN,
                    ..aside
                },
            );
        }
        stage.publish(0);
        let patch = Patch::of(&stage.picture(), RED);
        patch.pixels as f64 / f64::from(patch.size[0] * patch.size[1]).max(1.0)
    };
    assert_eq!(fill_of(0, 0.0), 1.0);
    assert!((fill_of(3, 0.0) - (0.5 + PI / 8.0)).abs() < 0.04);
    assert!(fill_of(4, 0.0) > 0.88 && (fill_of(4, 1.0) - PI / 4.0).abs() < 0.04);
    assert!((fill_of(1, 0.0) - PI / 4.0).abs() < 0.04);
    assert_eq!(
        [0.0, 1.0, -1.0].map(|turns| fill_of(2, turns)),
        [0.0, 1.0, 1.0]
    );
}

#[test]
fn light_falls_from_above_and_scales_linear_colour() {
    let mut stage = Stage::new();
    let mut seen_from = |pitch, color, mesh| {
        let thing = Thing::at(0.0, 0.0, 0.0);
        stage.spawn(
            0,
            Thing {
                color,
                mesh,
                scale: [6.0; 3],
                ..thing
            },
        );
        stage.encoder.set_camera(orbit([0.0; 3], 20.0, 0.0, pitch));
        stage.publish(0);
        f64::from(stage.picture()[(SIDE / 2, SIDE / 2)][1]) / 255.0
    };
    let white = 0xffff_ffff;
    for mesh in [0, 1] {
        let [top, side, bottom] = [1.5, 0.0, -1.5].map(|pitch| seen_from(pitch, white, mesh));
        assert!(top > side + 0.05 && side > bottom + 0.05 && bottom > 0.2);
    }
    let linear = |srgb: f64| ((srgb + 0.055) / 1.055).powf(2.4);
    let [black, grey, white] =
        [0xff00_0000, 0xff80_8080, white].map(|color| linear(seen_from(0.0, color, 0)));
    let ratio = (grey - black) / (white - black);
    assert!((ratio - linear(128.0 / 255.0)).abs() < 0.01, "{ratio}");
}

#[test]
fn a_scene_100_km_out_looks_as_it_does_at_the_origin() {
    let mut stage = Stage::new();
    let mut seen_at = |offset: f64| {
        for slot in 0..20 {
            // Steps of 3 mm, where a float at 100 km has steps of 8.
            let step = f64::from(slot - 10) * 49.0 / 16384.0;
            let thing = Thing::at(offset + step, step - offset, offset);
            stage.spawn(
                slot as usize,
                Thing {
                    scale: [0.002; 3],
                    ..thing
                },
            );
        }
        stage
            .encoder
            .set_camera(orbit([offset, -offset, offset], 0.12, 0.6, 0.5));
        stage.publish(0);
        stage.picture()
    };
    let near = seen_at(0.0);
    assert!(Patch::of(&near, RED).pixels > 40);
    assert!(near == seen_at(100_000.0));
}

#[test]
fn the_far_end_of_the_world_does_not_wrap_into_view() {
    let mut stage = Stage::new();
    stage.spawn(0, Thing::at(-131_071.0, 0.0, 0.0));
    let target = [131_071.0, 0.0, 0.0];
    stage.encoder.set_camera(orbit(target, 20.0, 0.0, 0.0));
    stage.publish(0);
    assert_eq!(Patch::of(&stage.picture(), RED).pixels, 0);
}
