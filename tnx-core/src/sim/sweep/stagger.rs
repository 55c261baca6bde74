//! Whose turn it is under `#[every]`. Turns go by id, which follows an entity into a replay set.

use std::ops::Range;

use crate::schema::BLOCK_SLOTS;
use crate::storage::Plane;

/// A turn has at least this many ids, which fill a register at every width.
const SHORT_TURN: usize = 16;
/// From this id on, a block is eight turns. A rare hook then changes a block in the eight ticks of
/// one keyframe and in no other, and reads its columns in order.
const LONG_FROM: usize = 8 * BLOCK_SLOTS;
const LONG_TURN: usize = BLOCK_SLOTS / 8;

/// The turns of one hook in one tick.
#[derive(Clone, Copy)]
pub(super) struct Stagger {
    every: u32,
    wait: u32,
}

impl Stagger {
    pub fn new(every: u32, tick: u64) -> Self {
        let wait = (tick % u64::from(every)) as u32;
        Self { every, wait }
    }

    #[inline]
    fn is_due(self, id: usize) -> bool {
        (turn_of(id) + self.wait).is_multiple_of(self.every)
    }

    /// The lanes that are due in block number `at` of a table in which each id is its slot.
    pub fn in_place(self, at: usize) -> Plane {
        let first = at * BLOCK_SLOTS;
        let mut due = Plane::EMPTY;
        let length = if first < LONG_FROM {
            SHORT_TURN
        } else {
            LONG_TURN
        };
        for start in (0..BLOCK_SLOTS).step_by(length) {
            if self.is_due(first + start) {
                runs_of(&mut due)[start / SHORT_TURN..][..length / SHORT_TURN].fill(u16::MAX);
            }
        }
        due
    }

    /// Those of `lanes` that are due.
    pub fn among(self, mut lanes: Plane, ids: &[u32; BLOCK_SLOTS]) -> Plane {
        let runs = runs_of(&mut lanes)
            .iter_mut()
            .zip(ids.as_chunks::<SHORT_TURN>().0);
        for (lanes, ids) in runs.filter(|(lanes, _)| **lanes != 0) {
            let bit = |id: &u32| u16::from(self.is_due(*id as usize));
            // Neighbours mostly share a turn.
            let spread = ids.iter().fold(0, |spread, id| spread | (id ^ ids[0]));
            *lanes &= match spread < SHORT_TURN as u32 {
                true => bit(&ids[0]) * u16::MAX,
                false => ids.iter().rev().fold(0, |due, id| due << 1 | bit(id)),
            };
        }
        lanes
    }
}

/// Whether `id` has a turn of a hook of this period in these ticks.
pub(crate) fn has_turn_in(id: u32, every: u32, ticks: Range<u64>) -> bool {
    let wait = (turn_of(id as usize) + Stagger::new(every, ticks.start).wait) % every;
    wait == 0 || u64::from(every - wait) < ticks.end - ticks.start
}

#[inline]
fn turn_of(id: usize) -> u32 {
    // Turns count down as ticks count up, so the 1 starts a block's on a multiple of 8.
    match id {
        ..LONG_FROM => (id / SHORT_TURN) as u32,
        _ => (id / LONG_TURN + 1) as u32,
    }
}

/// One bit for each lane of each short turn.
fn runs_of(plane: &mut Plane) -> &mut [u16] {
    bytemuck::cast_slice_mut(&mut plane.0)
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;

    #[test]
    fn each_id_has_one_turn_in_a_round_wherever_it_lies() {
        for (every, at) in [2, 3, 8, 64, 512]
            .into_iter()
            .flat_map(|every| [0, 7, 8, 97].map(|at| (every, at)))
        {
            let lane_of = |shuffled: usize| shuffled * 37 % BLOCK_SLOTS;
            let ids = from_fn(|lane| (at * BLOCK_SLOTS + lane) as u32);
            let mut turns_had = [0; BLOCK_SLOTS];
            for tick in 1000..1000 + u64::from(every) {
                let stagger = Stagger::new(every, tick);
                let due = stagger.in_place(at);
                assert_eq!(stagger.among(Plane::FULL, &ids), due);
                let shuffled = stagger.among(Plane::FULL, &from_fn(|lane| ids[lane_of(lane)]));
                assert!((0..BLOCK_SLOTS).all(|lane| shuffled.get(lane) == due.get(lane_of(lane))));
                due.lanes().for_each(|lane| turns_had[lane] += 1);
            }
            assert_eq!(turns_had, [1; BLOCK_SLOTS], "every {every}, block {at}");
        }
    }

    #[test]
    fn a_late_block_has_all_its_turns_between_two_keyframes() {
        for at in 8..30 {
            let ticks = (0..64).filter(|tick| Stagger::new(64, *tick).in_place(at).any());
            let keyframes: Vec<u64> = ticks.map(|tick| tick / 8).collect();
            assert_eq!(keyframes, [keyframes[0]; 8]);
        }
    }
}
