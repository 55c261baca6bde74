//! Decides how an instance buffer gets what it lacks: dense pages as runs of columns, sparse ones
//! in one packet. However the changes lie, the number of copies has a small bound.

use std::ops::Range;

use tnx_core::publish::{Changes, DRAWN_COLUMNS, Frame};

use super::layout::Strip;

/// From this many changed slots, a page's columns go whole.
pub(super) const DENSE_SLOTS: usize = 256;

/// Past this many runs in one strip, the nearest are joined, with the clean pages between them.
const RUNS_PER_STRIP: usize = 4;

/// The columns, then the active plane and the teleported plane.
const STRIPS: usize = DRAWN_COLUMNS + 2;

/// What one page of one instance buffer lacks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stale {
    pub changes: Changes,
    /// Whether its teleported plane is out of date.
    pub teleported: bool,
}

impl Stale {
    pub const ALL: Self = Self {
        changes: Changes::ALL,
        teleported: true,
    };
}

/// Neighbouring pages of one strip, which one copy carries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Run {
    pub strip: Strip,
    pub pages: Range<usize>,
}

impl Run {
    pub fn bytes(&self) -> usize {
        self.pages.len() * self.strip.stride()
    }
}

/// A page whose changed slots are picked out one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SparsePage {
    pub page: usize,
    pub slots: usize,
    /// The length of its part of the packet.
    pub words: usize,
    /// Whether the frame holds that part ready made.
    pub is_packed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// Those of columns come before those of planes.
    pub runs: Vec<Run>,
    pub sparse: Vec<SparsePage>,
    ranges: [Vec<Range<usize>>; STRIPS],
}

impl Plan {
    pub fn rebuild(&mut self, stale: &[Stale], frame: &Frame) {
        self.runs.clear();
        self.sparse.clear();
        for (page, stale) in stale.iter().enumerate() {
            let changes = &stale.changes;
            let mut whole = u16::from(changes.active) << DRAWN_COLUMNS
                | u16::from(stale.teleported) << (DRAWN_COLUMNS + 1);
            if changes.columns != 0 {
                // Where the same entities keep moving, a buffer lacks just what the frame changed.
                let packed = frame.packed(page).len();
                let is_packed = packed != 0 && *changes == frame.deltas()[page].changes;
                let slots = match is_packed {
                    true => packed / changes.packed_words(1),
                    false => changes.slot_count(),
                };
                if slots >= DENSE_SLOTS {
                    whole |= changes.columns;
                } else {
                    let words = changes.packed_words(slots);
                    self.sparse.push(SparsePage {
                        page,
                        slots,
                        words,
                        is_packed,
                    });
                }
            }
            for strip in set_bits(whole) {
                match self.ranges[strip].last_mut() {
                    Some(last) if last.end == page => last.end += 1,
                    _ => self.ranges[strip].push(page..page + 1),
                }
            }
        }
        let columns = (0..DRAWN_COLUMNS).map(Strip::Column);
        let strips = columns.chain([Strip::Active, Strip::Teleported]);
        for (strip, ranges) in strips.zip(&mut self.ranges) {
            join_nearest(ranges);
            (self.runs).extend(ranges.drain(..).map(|pages| Run { strip, pages }));
        }
    }
}

fn join_nearest(ranges: &mut Vec<Range<usize>>) {
    let mut gap = 1;
    while ranges.len() > RUNS_PER_STRIP {
        ranges.dedup_by(|next, last| {
            let is_near = next.start - last.end <= gap;
            if is_near {
                last.end = next.end;
            }
            is_near
        });
        gap *= 2;
    }
}

fn set_bits(mut mask: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_few_runs_cover_every_page(gaps in prop::collection::vec(1..50usize, 0..200)) {
            let mut end = 0;
            let mut ranges: Vec<_> = (gaps.iter())
                .map(|gap| {
                    end += gap + 2;
                    end - 2..end
                })
                .collect();
            let pages: Vec<_> = ranges.iter().cloned().flatten().collect();
            join_nearest(&mut ranges);
            prop_assert!(ranges.len() <= RUNS_PER_STRIP);
            for page in pages {
                prop_assert_eq!(ranges.iter().filter(|range| range.contains(&page)).count(), 1);
            }
        }
    }
}
