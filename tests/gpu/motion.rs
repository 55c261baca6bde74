//! What is drawn between two frames.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::stage::{Patch, RED, Stage, Thing};

/// A cube at x = -2, drawn at tick 0.
fn started() -> Stage {
    let mut stage = Stage::new();
    stage.spawn(0, Thing::at(-2.0, 0.0, 0.0));
    stage.frame(0);
    stage
}

/// The red pixels halfway from the frame 16 ticks before `tick` to the one at `tick`.
fn halfway(stage: &mut Stage, tick: u64) -> Patch {
    stage.encoder.set_time(tick as f64 + 8.0);
    assert_eq!(stage.frame(tick).blend, 0.5);
    Patch::of(&stage.picture(), RED)
}

#[test]
fn a_moving_cube_glides_between_frames_and_never_past_them() {
    let mut stage = started();
    stage.set(0, Thing::at(2.0, 4.0, 0.0));
    stage.publish(16);
    Patch::of(&stage.picture(), RED).assert_at(2.0, 4.0);
    for (time, share) in [(0.0, 0.0), (20.0, 0.25), (24.0, 0.5), (99.0, 1.0)] {
        stage.encoder.set_time(time);
        Patch::of(&stage.picture(), RED).assert_at(share * 4.0 - 2.0, share * 4.0);
    }
}

#[test]
fn a_screenshot_is_not_interpolated() {
    let mut stage = started();
    stage.set(0, Thing::at(2.0, 0.0, 0.0));
    halfway(&mut stage, 16).assert_at(0.0, 0.0);
    Patch::of(&stage.screenshot(), RED).assert_at(2.0, 0.0);
}

#[test]
fn a_cube_that_has_stopped_stays_put() {
    let mut stage = started();
    stage.set(0, Thing::at(2.0, 0.0, 0.0));
    stage.frame(16);
    halfway(&mut stage, 32).assert_at(2.0, 0.0);
    stage.set(0, Thing::at(6.0, 0.0, 0.0));
    halfway(&mut stage, 48).assert_at(4.0, 0.0);
}

#[test]
fn scale_blends_and_rotation_takes_the_short_way() {
    let mut stage = started();
    let bar = |length, rotation| Thing {
        scale: [length, 0.5, 0.01],
        rotation,
        ..Thing::at(0.0, 0.0, 0.0)
    };
    let half = FRAC_1_SQRT_2;
    stage.spawn(0, bar(4.0, [0.0, 0.0, -0.5, 0.866]));
    stage.frame(16);
    // From -60 degrees to +60, written as the negative quaternion.
    stage.set(0, bar(12.0, [0.0, 0.0, -0.5, -0.866]));
    let [width, height] = halfway(&mut stage, 32).size;
    assert!(width.abs_diff(46) <= 1 && height <= 4, "{width} x {height}");
    // From +60 degrees to -90 passes through -15.
    stage.set(0, bar(12.0, [0.0, 0.0, -half, half]));
    let [width, height] = halfway(&mut stage, 48).size;
    assert!(
        width.abs_diff(68) <= 2 && height.abs_diff(20) <= 2,
        "{width} x {height}"
    );
}

#[test]
fn a_spawn_leaves_no_streak_from_the_slots_last_tenant() {
    let mut stage = started();
    stage.despawn(0);
    stage.frame(16);
    stage.spawn(0, Thing::at(2.0, 0.0, 0.0));
    halfway(&mut stage, 32).assert_at(2.0, 0.0);
}

#[test]
fn a_teleport_in_a_skipped_frame_leaves_no_streak_and_later_moves_glide() {
    let mut stage = started();
    stage.spawn(0, Thing::at(2.0, 0.0, 0.0));
    stage.publish(8);
    halfway(&mut stage, 16).assert_at(2.0, 0.0);
    // More than a full round of the five buffers, none of which may remember the teleport.
    for frame in 2..9 {
        stage.set(
            0,
            Thing::at(if frame % 2 == 0 { -2.0 } else { 2.0 }, 0.0, 0.0),
        );
        halfway(&mut stage, frame * 16).assert_at(0.0, 0.0);
    }
}

#[test]
fn a_move_above_the_snap_speed_jumps() {
    let reach = f64::from(tnx_render::SNAP_SPEED) * 16.0 / 512.0;
    let mut stage = started();
    stage.set(0, Thing::at(reach - 2.1, 0.0, 0.0));
    halfway(&mut stage, 16).assert_at(reach / 2.0 - 2.05, 0.0);
    stage.set(0, Thing::at(-2.2, 0.0, 0.0));
    halfway(&mut stage, 32).assert_at(-2.2, 0.0);
}

#[test]
fn growing_the_buffers_leaves_no_streak() {
    let mut stage = started();
    stage.spawn(5000, Thing::at(0.0, 99.0, 0.0));
    halfway(&mut stage, 16).assert_at(-2.0, 0.0);
}
