//! The record of what one copy of a block lacks. Merging only ever adds to it.

use smart_default::SmartDefault;

use super::{Bitplane, DRAWN_COLUMNS};
use crate::schema::BLOCK_SLOTS;

/// What changed in a block: any of `columns` may differ at any of `slots`, and nothing else does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// The slots whose fields changed.
    pub slots: Bitplane,
    /// A bit for each column that changed.
    pub columns: u16,
    /// Whether the active plane changed.
    pub active: bool,
}

impl Changes {
    /// Every field of every slot, and the active plane.
    pub const ALL: Self = Self {
        slots: [u64::MAX; BLOCK_SLOTS / 64],
        columns: (1 << DRAWN_COLUMNS) - 1,
        active: true,
    };

    /// ORs in `other`, which is how a copy that missed some frames catches up.
    #[inline]
    pub fn merge(&mut self, other: &Self) {
        merge_plane(&mut self.slots, &other.slots);
        self.columns |= other.columns;
        self.active |= other.active;
    }

    /// Whether nothing changed.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.columns == 0 && !self.active
    }

    /// How many slots changed.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.slots.iter().map(|w| w.count_ones() as usize).sum()
    }

    /// The words that [`Page::pack`](super::Page::pack) writes for `slots` changed slots.
    #[inline]
    pub fn packed_words(&self, slots: usize) -> usize {
        slots * (1 + self.columns.count_ones() as usize)
    }
}

#[inline]
pub(super) fn merge_plane(into: &mut Bitplane, from: &Bitplane) {
    for (into, from) in into.iter_mut().zip(from) {
        *into |= from;
    }
}

/// Room in which to list the set bits of a plane, by counting trailing zeros.
#[derive(Debug, SmartDefault)]
pub struct LaneList {
    plane: Bitplane,
    #[default([0; BLOCK_SLOTS])]
    lanes: [u16; BLOCK_SLOTS],
    count: usize,
}

impl LaneList {
    /// The set bits of `plane`, lowest first. Asking for the same plane again costs a comparison.
    #[inline]
    pub fn of(&mut self, plane: &Bitplane) -> &[u16] {
        if self.plane != *plane {
            let mut count = 0;
            for (first, mut word) in (0..).step_by(64).zip(*plane) {
                while word != 0 {
                    self.lanes[count % BLOCK_SLOTS] = first + word.trailing_zeros() as u16;
                    count += 1;
                    word &= word - 1;
                }
            }
            (self.plane, self.count) = (*plane, count);
        }
        &self.lanes[..self.count]
    }
}
