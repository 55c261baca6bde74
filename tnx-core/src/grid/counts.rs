//! Counts the entities of an index in each cell of a layout.

use super::GridLayout;
use crate::lanes::{Isa, LaneTask, Simd, Varying, Word, dispatch};
use crate::spatial::{BATCH, Index};
use crate::storage::set_bits;

/// Replaces the contents of `counts` with one count for each cell.
pub(super) fn count(simd: Simd, index: Option<&Index>, layout: GridLayout, counts: &mut Vec<u32>) {
    counts.clear();
    counts.resize(layout.len(), 0);
    if let Some(index) = index {
        dispatch(simd, Count(index, layout, counts));
    }
}

struct Count<'a>(&'a Index, GridLayout, &'a mut [u32]);

impl LaneTask for Count<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Count(index, layout, counts) = self;
        for batch in index.batches() {
            let (columns, mut numbers, mut inside) = (batch.columns(), [0; BATCH], 0);
            for lane in (0..BATCH).step_by(I::LANES) {
                let (number, has_cell) = layout.numbers(Varying::load(
                    #[inline(always)]
                    |axis| Word::<I>::load(&columns[axis][lane..]),
                ));
                number.store(&mut numbers[lane..]);
                inside |= u64::from(has_cell.bits()) << lane;
            }
            for lane in set_bits(inside & batch.present) {
                counts[numbers[lane] as usize] += 1;
            }
        }
    }
}
