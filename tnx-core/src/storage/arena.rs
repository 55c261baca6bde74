//! The two dual-ended arenas, `[Render → ← Dual][Phys → ← Logic]`, handed out in blocks.
//!
//! A block's place gives its entities their `EntityCacheIndex`. No simulation state depends on it.

use std::ops::Range;

use crate::Group;
use crate::schema::{BLOCK_SLOTS, EntityId};

/// An entity's coordinate in every column of every tier, and in the GPU's buffers.
///
/// It is local to one world: keep a `Handle` to find an entity again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntityCacheIndex(pub(crate) usize);

impl EntityCacheIndex {
    /// The index as a number.
    pub const fn get(self) -> usize {
        self.0
    }
}

/// The notice that an entity's index has changed. Its handle has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// The entity.
    pub entity: EntityId,
    /// Its former index.
    pub from: EntityCacheIndex,
    /// Its present index.
    pub to: EntityCacheIndex,
}

/// The indices that each group spans. `dual` ends where `phys` starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// From the start of the first arena.
    pub render: Range<usize>,
    /// Up to the end of the first arena.
    pub dual: Range<usize>,
    /// From the start of the second arena.
    pub phys: Range<usize>,
    /// Up to the end of the second arena.
    pub logic: Range<usize>,
}

/// The size of each arena, in blocks, which turns a block's rank into an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Extent(pub [usize; 2]);

impl Extent {
    /// The index of the first slot of the block at `rank` in `group`.
    pub fn first_index(self, group: Group, rank: u32) -> usize {
        let [first, second] = self.0;
        let rank = rank as usize;
        BLOCK_SLOTS
            * match group {
                Group::Render => rank,
                Group::Dual => first - 1 - rank,
                Group::Phys => first + rank,
                Group::Logic => first + second - 1 - rank,
            }
    }
}

/// A block, by its table and its number there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockId {
    pub table: usize,
    pub number: usize,
}

#[derive(Debug)]
pub(crate) struct Arenas {
    pub extent: Extent,
    /// For each group, the block at each rank. The last rank always has one.
    taken: [Vec<Option<BlockId>>; 4],
}

impl Arenas {
    pub fn new(extent: Extent) -> Self {
        let taken = [0, 0, 1, 1].map(|arena| Vec::with_capacity(extent.0[arena]));
        Self { extent, taken }
    }

    /// Takes the free rank nearest to the group's end. A full arena doubles, which only many
    /// half-empty blocks can cause.
    pub fn take(&mut self, group: Group, block: BlockId) -> u32 {
        let ranks = &mut self.taken[group as usize];
        if let Some(hole) = ranks.iter().position(Option::is_none) {
            ranks[hole] = Some(block);
            return hole as u32;
        }
        ranks.push(Some(block));
        let arena = group as usize / 2;
        let used = self.taken[2 * arena].len() + self.taken[2 * arena + 1].len();
        if used > self.extent.0[arena] {
            self.extent.0[arena] = 2 * used;
        }
        self.taken[group as usize].len() as u32 - 1
    }

    pub fn release(&mut self, group: Group, rank: u32) {
        let ranks = &mut self.taken[group as usize];
        ranks[rank as usize] = None;
        while ranks.pop_if(|taken| taken.is_none()).is_some() {}
    }

    /// The blocks that can be drawn, by index: Render, and after the gap Dual.
    pub fn render_run(&self) -> impl Iterator<Item = BlockId> {
        let [render, dual, ..] = &self.taken;
        render.iter().chain(dual.iter().rev()).flatten().copied()
    }

    /// The blocks that can have bodies, by index: Dual and Phys, which meet between the arenas.
    pub fn physics_run(&self) -> impl Iterator<Item = BlockId> {
        let [_, dual, phys, _] = &self.taken;
        dual.iter().rev().chain(phys).flatten().copied()
    }

    pub fn layout(&self) -> Layout {
        let [render, dual, phys, logic] = self.taken.each_ref().map(|r| r.len() * BLOCK_SLOTS);
        let border = self.extent.0[0] * BLOCK_SLOTS;
        let end = border + self.extent.0[1] * BLOCK_SLOTS;
        Layout {
            render: 0..render,
            dual: border - dual..border,
            phys: border..border + phys,
            logic: end - logic..end,
        }
    }
}
