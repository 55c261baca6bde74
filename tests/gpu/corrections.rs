//! What is drawn while a correction fades, read back from the visible list.

use tnx::prelude::*;
use tnx_render::probe;

use crate::rollback::{Deed, Game, Order};
use crate::stage::{Patch, RED};

/// Metres a tick, at 4 m/s.
const SPEED: f32 = 4.0 / 512.0;

/// The ticks between frames.
const SPAN: u64 = 8;

/// One runner in view among `count`, which has moved along y for 64 ticks and been drawn.
fn running(count: u32) -> Game {
    let mut game = Game::new(count);
    let runner = game.runners[count as usize - 1];
    let start = |runner: &mut crate::rollback::Runner| {
        runner.transform.position = Vec3::ZERO;
        runner.pace.velocity.y = fx!(4);
        runner.look.color = Color::rgb(255, 0, 0);
    };
    game.world.update(runner, start).unwrap();
    for _ in 0..8 {
        game.frame(SPAN);
    }
    game
}

impl Game {
    /// Has something done to the runner in view, `back` ticks ago.
    fn amend(&mut self, back: u64, deed: Deed, amount: f32) {
        let order = Order::new(deed, self.runners.len() as u32 - 1, amount);
        self.correct(back, order);
    }

    /// The runner's x, y and turn about z, `share` of the way from the previous frame.
    fn drawn(&mut self, share: f64) -> [f32; 3] {
        (self.encoder).set_time(self.world.tick() as f64 + share * SPAN as f64);
        self.encoder.render().unwrap();
        let [([x, y, _], [_, _, k, w])] = probe::read_visible(&self.encoder).unwrap()[..] else {
            panic!("one runner is in view");
        };
        [x, y, 2.0 * (k / w).atan()]
    }
}

#[track_caller]
fn assert_near(drawn: [f32; 3], expected: [f32; 3]) {
    let is_near = (0..3).all(|axis| (drawn[axis] - expected[axis]).abs() < 0.002);
    assert!(is_near, "{drawn:?} is not {expected:?}");
}

#[test]
fn a_correction_never_jumps_and_is_gone_in_a_tenth_of_a_second() {
    for count in [1, 1500] {
        let mut game = running(count);
        let mut last = game.drawn(1.0);
        game.amend(20, Deed::Shove, 2.0);
        game.amend(30, Deed::Turn, 1.0);
        for frame in 0..8 {
            assert_eq!(game.frame(SPAN).smoothed, 1);
            assert_near(game.drawn(0.0), last);
            for share in [0.5, 1.0] {
                let since = (frame as f32 - 1.0 + share) * SPAN as f32;
                let done = (since / 51.0).clamp(0.0, 1.0);
                let y = (72.0 + since) * SPEED;
                last = game.drawn(share.into());
                // The fade ends inside the last frame, which blends straight across that.
                if frame < 7 || share == 1.0 {
                    assert_near(last, [2.0 * done, y, done]);
                }
            }
        }
        assert_eq!(game.frame(SPAN).smoothed, 0);
        assert_near(game.drawn(1.0), [2.0, 136.0 * SPEED, 1.0]);
    }
}

#[test]
fn corrections_add_up_within_a_frame_over_skipped_frames_and_while_fading() {
    let mut game = running(1);
    for back in 10..15 {
        game.amend(back, Deed::Shove, 0.25);
    }
    game.advance(4);
    game.publish();
    game.amend(30, Deed::Shove, 0.75);
    game.frame(4);
    assert_near(game.drawn(1.0), [0.0, 72.0 * SPEED, 0.0]);
    game.amend(5, Deed::Shove, -1.0);
    game.frame(SPAN);
    assert_near(game.drawn(1.0), [2.0 * 8.0 / 51.0, 80.0 * SPEED, 0.0]);
    for _ in 0..7 {
        game.frame(SPAN);
    }
    assert_near(game.drawn(1.0), [1.0, 136.0 * SPEED, 0.0]);
}

#[test]
fn a_corrected_frame_at_the_same_tick_leaves_the_picture_as_it_was() {
    let mut game = running(1);
    let before = game.drawn(0.25);
    assert_near(before, [0.0, 58.0 * SPEED, 0.0]);
    // More than a full round of the five buffers.
    for back in 10..17 {
        game.amend(back, Deed::Shove, 0.5);
        game.frame(0);
        assert_near(game.drawn(0.25), before);
    }
    Patch::of(&crate::stage::screenshot(&mut game.encoder), RED).assert_at(3.5, 0.5);
    // A world that stays paused comes right too.
    for _ in 0..7 {
        game.frame(0);
    }
    assert_near(game.drawn(0.25), [3.5, 64.0 * SPEED, 0.0]);
}

#[test]
fn a_corrected_frame_at_the_same_tick_remembers_a_teleport() {
    let mut game = running(1);
    game.world.teleport(game.runners[0], Vec3::X).unwrap();
    game.frame(SPAN);
    game.amend(2, Deed::Shove, 0.5);
    game.frame(0);
    assert_near(game.drawn(0.25), [1.0, 8.0 * SPEED, 0.0]);
}

#[test]
fn an_error_past_the_snap_distance_jumps_and_keeps_its_pace() {
    let far = tnx_render::SNAP_DISTANCE;
    for (error, x) in [(far - 0.1, 0.0), (far + 0.1, far + 0.1)] {
        let mut game = running(1);
        game.amend(20, Deed::Shove, error);
        game.frame(SPAN);
        assert_near(game.drawn(0.5), [x, 68.0 * SPEED, 0.0]);
    }
}

#[test]
fn a_teleport_and_a_rollback_drop_the_offset() {
    let mut game = running(1);
    game.amend(20, Deed::Shove, 2.0);
    game.frame(SPAN);
    game.world.teleport(game.runners[0], -Vec3::X).unwrap();
    assert_eq!(game.frame(SPAN).smoothed, 0);
    assert_near(game.drawn(0.5), [-1.0, 8.0 * SPEED, 0.0]);

    game.amend(2, Deed::Shove, 2.0);
    assert_eq!(game.frame(SPAN).smoothed, 1);
    game.world.rollback_to(60).unwrap();
    assert_eq!(game.frame(0).smoothed, 0);
    assert_near(game.drawn(0.5), [2.0, 60.0 * SPEED, 0.0]);
    game.frame(SPAN);
    assert_near(game.drawn(0.5), [2.0, 64.0 * SPEED, 0.0]);
}

#[test]
fn each_of_many_corrected_entities_finds_its_own_offset() {
    let mut game = Game::new(3000);
    let camera = crate::stage::orbit([100.0, 0.0, 0.0], 400.0, 0.0, 0.0);
    game.encoder.set_camera(camera);
    let places = |game: &Game| {
        let poses = probe::read_visible(&game.encoder).unwrap().into_iter();
        let mut places: Vec<_> = poses.map(|(p, _)| p.map(|axis| axis as i32)).collect();
        places.sort_unstable();
        places
    };
    game.frame(64);
    let before = places(&game);
    assert_eq!(before.len(), 3000);
    for back in 1..60 {
        let amount = (back % 3 + 1) as f32;
        game.correct(
            back,
            Order::new(Deed::Shove, (back * back * 7 % 3001) as u32, amount),
        );
    }
    assert_eq!(game.frame(SPAN).smoothed, 59);
    assert_eq!(places(&game), before);
    game.frame(56);
    assert_ne!(places(&game), before);
}
