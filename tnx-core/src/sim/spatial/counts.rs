//! Counts the entities of an index in each cell of a layout.

use super::Index;
use super::index::BATCH;
use crate::lanes::{Isa, LaneTask, Simd, Varying, Word, dispatch, set_bits};
use crate::sim::grid::GridLayout;

/// Replaces the contents of `counts` with one count for each cell.
///
/// Replays count the same index again and again under other overlays, so with `will_repeat` its
/// counts are kept, unless they would outweigh it.
pub(crate) fn count(
    simd: Simd,
    index: Option<&Index>,
    layout: GridLayout,
    will_repeat: bool,
    counts: &mut Vec<u32>,
) {
    let count_all = |index: Option<&Index>, counts: &mut Vec<u32>| {
        counts.resize(layout.len(), 0);
        index.inspect(|index| dispatch(simd, Count(index, layout, counts)));
    };
    counts.clear();
    let worth_keeping = index.filter(|index| will_repeat && layout.len() <= index.size());
    let kept = worth_keeping.and_then(|index| {
        let base = index.base_counts(layout, |base, counts| count_all(Some(base), counts))?;
        Some((index, base))
    });
    let Some((index, base)) = kept else {
        return count_all(index, counts);
    };
    counts.extend_from_slice(base);
    for [hidden, shown] in index.overlaid_positions() {
        for (position, change) in [(hidden, -1), (shown, 1)] {
            if let Some(cell) = position.and_then(|at| layout.number(layout.cell_at(at)?)) {
                counts[cell] = counts[cell].wrapping_add_signed(change);
            }
        }
    }
}

struct Count<'a>(&'a Index, GridLayout, &'a mut [u32]);

impl LaneTask for Count<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Count(index, layout, counts) = self;
        for batch in index.batches() {
            let columns = batch.columns();
            let mut numbers = [0; BATCH];
            let mut inside = 0;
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
