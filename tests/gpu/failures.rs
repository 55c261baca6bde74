//! Odd sizes, bad input and a failing device: each is survived or explained.

use std::process::Command;

use tnx_core::publish::{self, BLOCK_SLOTS, DrawnBlock};
use tnx_core::{Angle, Unit32};
use tnx_render::probe;
use tnx_render::{Encoder, RenderError};

use crate::stage::{Patch, RED, SIDE, Stage, Thing, front, pool};

#[test]
fn a_size_of_zero_draws_nothing_and_loses_nothing() {
    let mut stage = Stage::new();
    stage.spawn(0, Thing::at(0.0, 0.0, 0.0));
    assert!(stage.frame(0).drawn);
    for (tick, (width, height)) in (1..).zip([(0, 0), (0, 50), (50, 0)]) {
        stage.encoder.resize(width, height);
        stage.set(0, Thing::at(tick as f64, 0.0, 0.0));
        assert!(!stage.frame(tick).drawn);
    }
    assert_eq!(stage.screenshot().dimensions(), (SIDE, SIDE));
    stage.encoder.resize(33, 7);
    assert_eq!(stage.picture().dimensions(), (33, 7));
    stage.encoder.resize(u32::MAX, 1);
    assert_eq!(stage.picture().dimensions(), (8192, 1));
    stage.encoder.resize(SIDE, SIDE);
    Patch::of(&stage.picture(), RED).assert_at(3.0, 0.0);
}

#[test]
fn a_camera_a_time_and_a_rotation_that_mean_nothing_still_give_a_picture() {
    let mut stage = Stage::new();
    let rotation = [0.0; 4];
    stage.spawn(
        0,
        Thing {
            rotation,
            scale: [-2.0; 3],
            ..Thing::at(0.0, 0.0, 0.0)
        },
    );
    stage.publish(0);
    stage.encoder.set_time(f64::NAN);
    let mut camera = front().field_of_view(Angle::ZERO - Angle::QUARTER_TURN);
    camera.rotation.w = Unit32::from_bits(0);
    stage.encoder.set_camera(camera);
    Patch::of(&stage.picture(), RED).assert_at(0.0, 0.0);
}

#[test]
fn a_picture_too_large_is_refused() {
    let error = Encoder::offscreen(9000, 1, publish::channel().1, pool()).unwrap_err();
    assert!(error.to_string().contains("within 8192"), "{error}");
}

#[test]
fn more_blocks_than_a_buffer_holds_are_refused() {
    let (mut publisher, subscriber) = publish::channel();
    let mut encoder = Encoder::offscreen(1, 1, subscriber, pool()).unwrap();
    let blocks = (0..2509).map(|block| DrawnBlock {
        extras: Default::default(),
        first: block * BLOCK_SLOTS,
        columns: [&[0; BLOCK_SLOTS]; _],
        active: &[1; _],
        dirty: &[0; _],
        teleported: &[0; _],
        changed_columns: 0,
    });
    publisher.publish(0, 1 << 22, blocks);
    let error = encoder.render().unwrap_err();
    assert!(error.to_string().contains("holds 2568192"), "{error}");
}

#[test]
fn a_screenshot_that_cannot_be_written_names_its_file() {
    let mut stage = Stage::new();
    let folder = tempfile::tempdir().unwrap();
    let error = stage
        .encoder
        .screenshot(folder.path().join("missing/shot.png"));
    assert!(error.unwrap_err().to_string().contains("missing/shot.png"));
    assert!(stage.frame(0).drawn);
}

#[test]
fn a_lost_device_is_replaced_and_one_that_is_lost_again_and_again_is_an_error() {
    let mut stage = Stage::new();
    stage.spawn(0, Thing::at(0.0, 0.0, 0.0));
    stage.frame(0);
    for tick in 1..=3 {
        probe::lose_device(&stage.encoder);
        // The first loss finds nothing changed, the second a move, and the third no frame at all.
        let x = if tick == 1 { 0.0 } else { 3.0 };
        stage.set(0, Thing::at(x, 0.0, 0.0));
        if tick < 3 {
            stage.publish(2 * tick);
        }
        stage.encoder.render().unwrap();
        assert!(stage.frame(2 * tick + 1).drawn);
        Patch::of(&stage.picture(), RED).assert_at(x, 0.0);
    }
    probe::lose_device(&stage.encoder);
    for _ in 0..2 {
        let error = stage.encoder.render().unwrap_err();
        assert!(matches!(error, RenderError::Gpu(cause) if cause.contains("lost 4 times")));
    }
}

#[test]
fn no_adapter_names_what_to_install() {
    // The choice of back end comes from the environment, so this runs itself with none allowed.
    if std::env::var("WGPU_BACKEND").as_deref() == Ok("noop") {
        let error = Encoder::offscreen(1, 1, publish::channel().1, pool()).unwrap_err();
        return println!("{error}");
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["no_adapter_names_what_to_install", "--nocapture"])
        .env("WGPU_BACKEND", "noop")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("apt install mesa-vulkan-drivers"), "{said}");
}

#[test]
fn an_encoder_can_move_to_its_own_thread() {
    let mut stage = Stage::new();
    let drawn = std::thread::spawn(move || stage.frame(0).drawn);
    assert!(drawn.join().unwrap());
}
