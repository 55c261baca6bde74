//! Hands the drawn columns from the Brain to the Encoder through three shared frames.
//! Neither side ever waits for the other, and no change is lost when a frame is skipped.

mod changes;
mod channel;
mod correction;
mod frame;
mod mailbox;
mod publisher;
mod setting;
mod subscriber;
#[cfg(test)]
mod tests;

pub use changes::{Changes, LaneList};
pub use channel::channel;
pub use correction::{Correction, Misprediction};
pub use frame::{Delta, Frame, Page};
pub use publisher::Publisher;
pub use setting::{Burst, Lamp, Setting};
pub use subscriber::Subscriber;

pub use crate::schema::BLOCK_SLOTS;
pub use crate::storage::EXTRAS;

/// The columns that are drawn, in order: position x, y and z (14 fraction bits); rotation x, y, z
/// and w (30 fraction bits); mesh; scale x, y and z (14 fraction bits); colour (sRGB bytes, red
/// lowest); material (packed, and zero for an entity that has none).
pub const DRAWN_COLUMNS: usize = 13;

/// One bit for each slot of a block.
pub type Bitplane = [u64; BLOCK_SLOTS / 64];

/// One block of drawn entities, as the world holds it.
#[derive(Clone, Copy, Debug)]
pub struct DrawnBlock<'a> {
    /// The index of lane 0, a multiple of [`BLOCK_SLOTS`].
    pub first: usize,
    /// The block's part of each of the [`DRAWN_COLUMNS`].
    pub columns: [&'a [u32; BLOCK_SLOTS]; DRAWN_COLUMNS],
    /// The slots to draw.
    pub active: &'a Bitplane,
    /// The slots that changed, in a field or in being active, since the last publish.
    pub dirty: &'a Bitplane,
    /// The slots spawned, teleported or moved in since the last publish: never interpolated.
    pub teleported: &'a Bitplane,
    /// A bit for each column that changed anywhere in the block since the last publish.
    pub changed_columns: u16,
    /// Its `Animator`s and its `MaterialParams`, if its type has those.
    pub extras: [Option<Extra<'a>>; EXTRAS],
}

/// A component that only some drawn types have. It travels as a page of its own, which has no active slot.
#[derive(Clone, Copy, Debug)]
pub struct Extra<'a> {
    /// Of an `Animator`: the clip, start, phase, rate and partner of the main track, the same of the one that it fades
    /// from, and the clip, start and rate of the layer. Of `MaterialParams`: the first eight.
    pub columns: [&'a [u32; BLOCK_SLOTS]; DRAWN_COLUMNS],
    /// A bit for each of those that changed anywhere in the block since the last publish.
    pub changed_columns: u16,
}
