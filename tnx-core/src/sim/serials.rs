//! Numbers what the calls between two steps spawn and create, and puts that in its generation.
//!
//! A correction repeats those calls, perhaps into other slots. With one generation for all, a handle
//! that the caller kept would then name a neighbour.

/// 2^32 over the golden ratio, whose multiples stay far from each other and from the next ticks.
pub(super) const STRIDE: u32 = 0x9e37_79b9;

/// How many there have been since the last tick. They are simulation state, outside the hash.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Serials {
    pub entities: u32,
    pub constructs: u32,
}

impl Serials {
    /// The generation of the next entity, given that of its tick.
    #[inline]
    pub fn next_entity(&mut self, generation: u32) -> u32 {
        self.entities = self.entities.wrapping_add(1);
        generation
            .wrapping_add(self.entities.wrapping_mul(STRIDE))
            .max(1)
    }

    /// The same for a construct. These count down, so that no id has the words of a handle.
    pub fn next_construct(&mut self, generation: u32) -> u32 {
        self.constructs = self.constructs.wrapping_add(1);
        generation
            .wrapping_sub(self.constructs.wrapping_mul(STRIDE))
            .max(1)
    }
}
