//! What reaches the instance buffers, and how much it takes to get there.

use tnx_core::publish::{BLOCK_SLOTS, DRAWN_COLUMNS};
use tnx_render::probe;

use crate::stage::{Dice, Stage, Thing};

const BLOCK_BYTES: u64 = (BLOCK_SLOTS * DRAWN_COLUMNS * 4) as u64;

/// A stage of full blocks that draws nothing, since only uploads matter here.
fn filled(blocks: usize) -> Stage {
    let mut stage = Stage::new();
    stage.encoder.resize(0, 0);
    for slot in 0..blocks * BLOCK_SLOTS {
        stage.spawn(slot, Thing::at(slot as f64, 0.0, 0.0));
    }
    stage
}

/// Gives each of the five buffers its first write, and then time to catch up.
fn settled(blocks: usize) -> Stage {
    let mut stage = filled(blocks);
    for tick in 0..11 {
        stage.write(0, 0, tick + 1);
        stage.frame(tick.into());
    }
    stage
}

#[test]
fn buffers_equal_the_frame_while_blocks_come_and_go_and_the_encoder_lags() {
    for seed in 0..3 {
        let mut dice = Dice(seed);
        let mut stage = filled(0);
        for tick in 0..150 {
            for _ in 0..dice.below(6) {
                let block = dice.below(1 + tick as usize / 10) * 1000;
                let share = [2, 40, 900][dice.below(3)];
                let kind = dice.below(12);
                let column = dice.below(DRAWN_COLUMNS);
                for _ in 0..dice.below(share) {
                    let slot = block * BLOCK_SLOTS + dice.below(BLOCK_SLOTS);
                    match kind {
                        0 => stage.free_block(block),
                        1 | 2 => stage.despawn(slot),
                        3..=5 => stage.spawn(slot, Thing::at(slot as f64 / 256.0, 0.0, 0.0)),
                        _ => stage.write(slot, column, dice.word()),
                    }
                }
            }
            match dice.below(4) {
                0 => {}
                1 => stage.publish(tick),
                _ => {
                    assert_eq!(stage.frame(tick).tick, tick);
                    stage.assert_gpu_matches(&format!("seed {seed}, tick {tick}"));
                }
            }
        }
    }
}

#[test]
fn each_of_five_buffers_starts_with_a_full_write_and_no_sixth_follows() {
    let mut stage = filled(2);
    let was_full = [1, 2, 3, 4, 5, 6, 7].map(|tick| {
        stage.write(7, 1, tick);
        stage.frame(tick.into()).upload_bytes >= 2 * BLOCK_BYTES
    });
    assert_eq!(was_full, [true, true, true, true, true, false, false]);
}

#[test]
fn a_still_scene_uploads_nothing() {
    let mut stage = filled(2);
    assert!(stage.frame(0).upload_bytes > 0);
    for tick in 1..8 {
        let stats = stage.frame(tick);
        assert!(stats.received);
        assert_eq!((stats.upload_bytes, stats.upload_calls), (0, 0));
    }
    stage.assert_gpu_matches("still");
}

#[test]
fn a_scattered_hundredth_takes_two_calls_and_under_three_hundredths_of_the_bytes() {
    let mut stage = settled(10);
    for tick in 11..18 {
        for slot in (0..10 * BLOCK_SLOTS).step_by(100) {
            (0..DRAWN_COLUMNS).for_each(|column| stage.write(slot, column, tick));
        }
        let stats = stage.frame(tick.into());
        assert_eq!(stats.upload_calls, 2);
        assert!(
            stats.upload_bytes * 100 <= 10 * BLOCK_BYTES * 3,
            "{stats:?}"
        );
        stage.assert_gpu_matches("scattered");
    }
    probe::force_full_upload(&mut stage.encoder);
    stage.write(0, 0, 0);
    assert!(stage.frame(18).upload_bytes >= 10 * BLOCK_BYTES);
}

#[test]
fn a_column_that_changes_everywhere_is_one_copy_of_that_column() {
    let mut stage = settled(3);
    (0..3 * BLOCK_SLOTS).for_each(|slot| stage.write(slot, 0, !slot as u32));
    let stats = stage.frame(11);
    assert_eq!((stats.upload_bytes, stats.upload_calls), (3 * 4096, 1));
    stage.assert_gpu_matches("dense");
}

#[test]
fn packs_large_enough_for_the_pool_arrive_whole() {
    let mut stage = settled(40);
    stage.assert_gpu_matches("runs");
    let mut dice = Dice(1);
    for slot in (0..40 * BLOCK_SLOTS).step_by(5) {
        (0..7).for_each(|column| stage.write(slot, column, dice.word()));
    }
    assert_eq!(stage.frame(11).upload_calls, 2);
    stage.assert_gpu_matches("packet");
}
