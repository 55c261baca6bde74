//! The record of what one copy of a block lacks. Merging only ever adds to it.

use super::{BLOCK_SLOTS, Bitplane, DRAWN_COLUMNS};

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
}

#[inline]
pub(super) fn merge_plane(into: &mut Bitplane, from: &Bitplane) {
    for (into, from) in into.iter_mut().zip(from) {
        *into |= from;
    }
}

#[inline]
pub(super) fn any(plane: &Bitplane) -> bool {
    plane.iter().fold(0, |all, word| all | word) != 0
}

/// Lists the set bits of `plane` in `lanes`, lowest first, and returns the part that it filled.
#[inline]
pub fn set_lanes<'a>(plane: &Bitplane, lanes: &'a mut [u16; BLOCK_SLOTS]) -> &'a [u16] {
    let mut count = 0;
    for (index, mut word) in plane.iter().copied().enumerate() {
        while word != 0 {
            lanes[count % BLOCK_SLOTS] = (index * 64) as u16 + word.trailing_zeros() as u16;
            count += 1;
            word &= word - 1;
        }
    }
    &lanes[..count]
}
