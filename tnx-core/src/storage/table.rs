//! All entities of one type. Which slot a spawn takes depends only on which are free, so the flags
//! alone are the free list. Slot order is iteration order.

use std::collections::BTreeMap;

use super::arena::Arenas;
use super::slab::Lines;
use super::{Block, BlockId, Plane};
use crate::schema::{BLOCK_SLOTS, EntityId, EntityInfo, GENERATION, ID};
use crate::{Look, Material, Tier, Transform};

/// A table with this many blocks takes later ones from slabs.
const SLABS_FROM: usize = 8;

/// Where the components that are drawn start, in a type that has them.
#[derive(Clone, Copy)]
pub(crate) struct DrawnColumns {
    pub transform: usize,
    pub look: usize,
    pub material: Option<usize>,
    pub animator: Option<usize>,
    pub params: Option<usize>,
}

impl DrawnColumns {
    fn of(info: &EntityInfo) -> Option<Self> {
        let columns = Self {
            transform: info.column_of::<Transform>()?,
            look: info.column_of::<Look>()?,
            material: info.column_of::<Material>(),
            animator: info.column_of::<crate::Animator>(),
            params: info.column_of::<crate::MaterialParams>(),
        };
        (info.tier != Tier::Cold).then_some(columns)
    }
}

pub(crate) struct Table {
    pub info: &'static EntityInfo,
    pub drawn: Option<DrawnColumns>,
    /// Slot `n` is lane `n % 1024` of block `n / 1024`. Empty blocks keep their memory.
    pub blocks: Vec<Block>,
    /// The rest of the latest slab.
    spare: Vec<Lines>,
    pub live: usize,
    pub tombstones: usize,
    /// Every slot below 64 times this is occupied.
    pub first_open_word: usize,
    /// The same for each bit of the words alone.
    first_open_by_bit: [u32; 64],
    /// Who has last spawned here in a tick, and the bit that their next spawn takes.
    turn: (u64, u32),
    /// The shared values that this type's hooks have ever read, as `SharedValues::bit`s.
    pub shared_read: u64,
    /// The least generation for a new spawn. It runs ahead of the tick only where a slot is freed
    /// and used again within one tick.
    pub generation_floor: u64,
    /// The slots of entities whose id is not their slot, as after defragmentation, by id and generation.
    pub moved: BTreeMap<(u32, u32), u32>,
}

impl Table {
    pub fn new(info: &'static EntityInfo) -> Self {
        Self {
            info,
            drawn: DrawnColumns::of(info),
            blocks: Vec::new(),
            spare: Vec::new(),
            live: 0,
            tombstones: 0,
            first_open_word: 0,
            first_open_by_bit: [0; 64],
            turn: (0, 0),
            shared_read: 0,
            generation_floor: 0,
            moved: BTreeMap::new(),
        }
    }

    pub fn is_simulated(&self) -> bool {
        self.info.tier.is_simulated()
    }

    /// The generation of a spawn at `tick`. It comes from the tick, not from a count of spawns, so
    /// that one mispredicted spawn does not change the generation of every later one.
    #[inline(always)]
    pub fn generation_at(&self, tick: u64) -> u32 {
        // Generation 0 is the default handle's, which must stay stale.
        (tick.max(self.generation_floor) as u32)
            .wrapping_add(1)
            .max(1)
    }

    /// Gives later spawns a new generation, as a slot may now be used twice in `tick`.
    pub fn advance_generation(&mut self, tick: u64) {
        self.generation_floor = self.generation_floor.max(tick) + 1;
    }

    /// The slot of a living entity.
    #[inline(always)]
    pub fn slot_of(&self, id: u32, generation: u32) -> Option<usize> {
        // Both ways end in the same checks, so that a caller's own look-up of the block folds away.
        let slot = if self.moved.is_empty() {
            id as usize
        } else {
            self.slot_of_remains(id, generation)?
        };
        let block = self.blocks.get(slot / BLOCK_SLOTS)?;
        block.holds(slot, generation).then_some(slot)
    }

    /// The slot of an entity that is alive or a tombstone.
    #[cold]
    #[inline(never)]
    pub fn slot_of_remains(&self, id: u32, generation: u32) -> Option<usize> {
        let slot = *self.moved.get(&(id, generation)).unwrap_or(&id) as usize;
        let entity = EntityId::new(self.info.key, id, generation);
        (self.is_occupied(slot) && self.entity_at(slot) == entity).then_some(slot)
    }

    #[inline]
    pub fn is_alive(&self, slot: usize) -> bool {
        (self.blocks.get(slot / BLOCK_SLOTS)).is_some_and(|block| block.state.alive.get(slot))
    }

    #[inline]
    pub fn is_occupied(&self, slot: usize) -> bool {
        (self.blocks.get(slot / BLOCK_SLOTS))
            .is_some_and(|block| block.state.alive.get(slot) || block.state.tombstone.get(slot))
    }

    /// The entity in an occupied slot.
    #[inline]
    pub fn entity_at(&self, slot: usize) -> EntityId {
        let (id, generation) = self.blocks[slot / BLOCK_SLOTS].identity(slot % BLOCK_SLOTS);
        EntityId::new(self.info.key, id, generation)
    }

    /// The slots of the living entities, in iteration order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        let blocks = self.blocks.iter().enumerate();
        blocks.flat_map(|(at, block)| block.state.alive.lanes().map(move |l| at * BLOCK_SLOTS + l))
    }

    /// The lowest free slot, which may lie in a block that has no place or does not exist yet.
    #[inline(always)]
    pub fn lowest_free(&mut self) -> usize {
        loop {
            let word = self.first_open_word;
            let block = self.blocks.get(word / Plane::WORDS);
            let occupied = block.map_or(0, |block| block.state.occupied(word % Plane::WORDS));
            if occupied != u64::MAX {
                return word * 64 + occupied.trailing_ones() as usize;
            }
            self.first_open_word += 1;
        }
    }

    /// The free slot for a spawn inside a tick, where `spawner` stands for who spawns and when.
    ///
    /// The slots form 64 queues, by their bit in a word, and each spawner goes round them from a
    /// start of its own. A mispredicted spawn or despawn then shifts only the later spawns of one
    /// queue, where with a single queue it would shift them all.
    pub fn next_free_for(&mut self, spawner: u64) -> usize {
        let bit = if self.turn.0 == spawner {
            self.turn.1
        } else {
            (spawner >> 58) as u32
        };
        self.turn = (spawner, (bit + 1) % 64);
        let first = &mut self.first_open_by_bit[bit as usize];
        let is_taken = |word: usize| {
            let block = self.blocks.get(word / Plane::WORDS);
            block.is_some_and(|block| block.state.occupied(word % Plane::WORDS) >> bit & 1 != 0)
        };
        while is_taken(*first as usize) {
            *first += 1;
        }
        *first as usize * 64 + bit as usize
    }

    /// Forgets all that is known of where free slots are, from block number `at` on.
    pub fn reopen_from(&mut self, at: usize) {
        let word = at * Plane::WORDS;
        self.first_open_word = self.first_open_word.min(word);
        self.first_open_by_bit
            .iter_mut()
            .for_each(|first| *first = (*first).min(word as u32));
    }

    /// Forgets the last spawner, whom a replay may meet again.
    pub fn begin_tick(&mut self) {
        self.turn = (0, 0);
        self.blocks.iter_mut().for_each(Block::begin_tick);
    }

    /// One more block, in a world that has `room` for so many more entities.
    fn new_block(&mut self, room: usize) -> Block {
        let lines = Block::lines_for(self.info.words);
        let per_slab = Lines::per_slab(lines);
        // A slab is taken only if most of it can be used.
        let is_worth_a_slab = self.blocks.len() >= SLABS_FROM
            && per_slab >= 4
            && 4 * room >= 3 * per_slab * BLOCK_SLOTS;
        if self.spare.is_empty() && is_worth_a_slab {
            self.spare = Lines::of_slab(lines);
        }
        let lines = self.spare.pop().unwrap_or_else(|| Lines::new(lines));
        Block::in_lines(self.info.words, lines)
    }

    /// Frees the empty blocks at the end.
    pub fn trim(&mut self) {
        while self.blocks.pop_if(|block| block.is_empty()).is_some() {
            self.spare.clear();
        }
    }

    /// Makes one of its blocks exist and have a place in its arena.
    pub fn open_block(&mut self, id: BlockId, room: usize, arenas: &mut Arenas) {
        let at = id.number;
        while self.blocks.len() <= at {
            let block = self.new_block(room);
            if let Some(last) = self.blocks.last_mut() {
                last.next_address = block.next_address;
            }
            // A block's flags are large, so doubling this list would waste much.
            if self.blocks.len() == self.blocks.capacity() {
                self.blocks.reserve_exact(1 + self.blocks.len() / 8);
            }
            self.blocks.push(block);
        }
        let block = &mut self.blocks[at];
        if block.rank.is_none() {
            block.rank = Some(arenas.take(self.info.group, id));
        }
    }

    /// Brings a free slot of an open block to life. The caller writes its columns.
    #[inline(always)]
    pub fn occupy(&mut self, slot: usize, generation: u32, enabled: bool) -> &mut Block {
        self.live += 1;
        let block = &mut self.blocks[slot / BLOCK_SLOTS];
        let lane = slot % BLOCK_SLOTS;
        let word = lane / 64;
        let bit = 1 << (lane % 64);
        block.state.alive.0[word] |= bit;
        if enabled {
            block.state.enabled.0[word] |= bit;
            block.state.fresh.0[word] |= bit;
        }
        block.arrive(lane);
        let words = block.words_mut();
        words[ID + lane] = slot as u32;
        words[GENERATION + lane] = generation;
        block
    }

    /// Gives an entity that has only just been spawned another handle.
    #[inline]
    pub fn set_identity(&mut self, slot: usize, id: u32, generation: u32) {
        let block = &mut self.blocks[slot / BLOCK_SLOTS];
        let lane = slot % BLOCK_SLOTS;
        if !self.moved.is_empty() {
            self.moved.remove(&block.identity(lane));
        }
        let words = block.words_mut();
        words[ID + lane] = id;
        words[GENERATION + lane] = generation;
        if id as usize != slot {
            self.moved.insert((id, generation), slot as u32);
        }
    }

    /// Turns a living entity into a tombstone.
    #[inline(always)]
    pub fn bury(&mut self, slot: usize) {
        self.live -= 1;
        self.tombstones += 1;
        let block = &mut self.blocks[slot / BLOCK_SLOTS];
        let lane = slot % BLOCK_SLOTS;
        let word = lane / 64;
        let bit = 1 << (lane % 64);
        block.state.alive.0[word] &= !bit;
        block.state.enabled.0[word] &= !bit;
        block.state.tombstone.0[word] |= bit;
        block.reshape(word, bit);
    }

    /// Frees the slots of tombstones.
    pub fn reap(&mut self, arenas: &mut Arenas) {
        if self.tombstones == 0 {
            return;
        }
        for at in 0..self.blocks.len() {
            let dead = self.blocks[at].state.tombstone;
            if dead.any() {
                self.tombstones -= dead
                    .0
                    .iter()
                    .map(|w| w.count_ones() as usize)
                    .sum::<usize>();
                self.vacate(at, &dead, arenas);
            }
        }
    }

    /// Frees `lanes` of block number `at`, and the block's place if that empties it.
    pub fn vacate(&mut self, at: usize, lanes: &Plane, arenas: &mut Arenas) {
        let block = &mut self.blocks[at];
        if !self.moved.is_empty() {
            for lane in lanes.lanes() {
                self.moved.remove(&block.identity(lane));
            }
        }
        block.free(lanes);
        self.reopen_from(at);
        self.release_if_empty(at, arenas);
    }

    pub fn release_if_empty(&mut self, at: usize, arenas: &mut Arenas) {
        let block = &mut self.blocks[at];
        if let Some(rank) = block.rank.filter(|_| block.is_empty()) {
            block.rank = None;
            arenas.release(self.info.group, rank);
        }
    }
}
