//! One table in one keyframe: a page for each column of each block, and the rows that later replays
//! have corrected. Local columns are left out.

use std::slice::from_ref;

use bytemuck::{cast_slice, from_bytes};
use rustc_hash::FxHashMap;

use super::pages::{Page, Pages, Words};
use crate::base::digest::Digest;
use crate::base::threads::Pool;
use crate::lanes::prefetch;
use crate::schema::{BLOCK_SLOTS, GENERATION, ID, offset};
use crate::storage::{
    Block, BlockCopy, Plane, StatePlanes, Store, Table, Watcher, block_key, hash_floor,
    hash_living, hash_shape,
};

/// A block's first pages are its flags, its ids and its generations. Its columns follow.
const SHAPE_PAGES: usize = 3;

/// How much of a table to copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Only which entities exist, and their flags.
    Shape,
    Whole,
}

#[derive(Default)]
pub(crate) struct TableSnapshot {
    /// Block after block.
    pages: Vec<Page>,
    live: usize,
    tombstones: usize,
    generation_floor: u64,
    /// The slots whose rows stand in for the pages' words.
    patched: Vec<u32>,
    /// The place of each among those. It is only ever looked up.
    places: FxHashMap<u32, u32>,
    /// Their rows, end to end.
    rows: Vec<u32>,
}

fn stride(table: &Table) -> usize {
    SHAPE_PAGES + table.info.words
}

/// A block that came after the list has only zeros there.
fn page_in(pages: &[Page], at: usize) -> Page {
    pages.get(at).copied().unwrap_or(Page::ZERO)
}

fn grow(pages: &mut Vec<Page>, table: &Table) {
    pages.resize(
        pages.len().max(table.blocks.len() * stride(table)),
        Page::ZERO,
    );
}

/// Makes `held` a page that starts with these words.
fn refresh(pages: &mut Pages, held: &mut Page, words: &[u32]) {
    if !pages.get(*held).starts_with(words) {
        pages.replace(held, words);
    }
}

impl TableSnapshot {
    /// Becomes the table as it is now. Only what has changed since `mirror` is copied.
    pub fn capture(
        &mut self,
        table: &Table,
        mirror: &mut Vec<Page>,
        pages: &mut Pages,
        extent: Extent,
        pool: &Pool,
    ) {
        grow(mirror, table);
        grow(&mut self.pages, table);
        let blocks = mirror
            .chunks_mut(stride(table))
            .zip(self.pages.chunks_mut(stride(table)));
        for (at, (block, (mirror, own))) in table.blocks.iter().zip(blocks).enumerate() {
            if block.take_reshaped(Watcher::HistoryFlags) {
                refresh(pages, &mut mirror[0], cast_slice(from_ref(&block.state)));
            }
            if block.take_reshaped(Watcher::HistoryHandles) {
                refresh(pages, &mut mirror[1], block.column_at(ID));
                refresh(pages, &mut mirror[2], block.column_at(GENERATION));
            }
            let mut count = SHAPE_PAGES;
            if extent == Extent::Whole {
                capture_columns(table, at, &mut mirror[SHAPE_PAGES..], pages);
                count = own.len();
            }
            own[..count]
                .iter_mut()
                .zip(mirror)
                .for_each(|(held, page)| pages.share(held, *page));
        }
        if extent == Extent::Whole {
            pages.fill(&table.blocks, pool);
            self.patched.clear();
            self.places.clear();
            self.rows.clear();
        }
        (self.live, self.tombstones) = (table.live, table.tombstones);
        self.generation_floor = table.generation_floor;
    }

    /// Makes table number `number` what it was, marking the entities that this changes.
    pub fn restore(
        &self,
        store: &mut Store,
        number: usize,
        mirror: &mut Vec<Page>,
        pages: &mut Pages,
        extent: Extent,
    ) {
        let stride = stride(&store.tables[number]);
        grow(mirror, &store.tables[number]);
        for (at, mirror) in mirror.chunks_mut(stride).enumerate() {
            let own = |page: usize| page_in(&self.pages, at * stride + page);
            let table = &mut store.tables[number];
            let info = table.info;
            let block = &mut table.blocks[at];
            if extent == Extent::Whole {
                let reshaped = block.take_reshaped(Watcher::History);
                for column in (0..info.words).filter(|column| !info.is_local(*column)) {
                    let held = &mut mirror[SHAPE_PAGES + column];
                    let page = own(SHAPE_PAGES + column);
                    if block.take_changed(column, Watcher::History) | reshaped || *held != page {
                        block.overwrite(column, pages.get(page));
                        block.take_changed(column, Watcher::History);
                        pages.share(held, page);
                    }
                }
            }
            let has_other_handles = block.take_reshaped(Watcher::HistoryHandles)
                || mirror[1..SHAPE_PAGES] != [own(1), own(2)];
            if block.take_reshaped(Watcher::HistoryFlags)
                || has_other_handles
                || mirror[0] != own(0)
            {
                let handles = has_other_handles.then(|| [1, 2].map(|page| pages.get(own(page))));
                restore_shape(table, at, *state_in(pages.get(own(0))), handles);
                (0..SHAPE_PAGES).for_each(|page| pages.share(&mut mirror[page], own(page)));
                store.settle_block(number, at);
            }
        }
        store.set_counts(number, self.live, self.tombstones);
        store.tables[number].generation_floor = self.generation_floor;
        if extent == Extent::Whole {
            self.patch_into(&mut store.tables[number], |_| true);
        }
    }

    /// Writes the corrected rows of the slots that pass `wanted` into a table.
    pub fn patch_into(&self, table: &mut Table, wanted: impl Fn(usize) -> bool) {
        let info = table.info;
        for (slot, row) in self.patches(info.words).filter(|(slot, _)| wanted(*slot)) {
            for (column, word) in row
                .iter()
                .enumerate()
                .filter(|(column, _)| !info.is_local(*column))
            {
                table.blocks[slot / BLOCK_SLOTS].write_word(column, slot % BLOCK_SLOTS, *word);
            }
        }
    }

    /// Each corrected slot, and its row of `columns` words.
    fn patches(&self, columns: usize) -> impl Iterator<Item = (usize, &[u32])> {
        let patched = self.patched.iter().enumerate();
        patched.map(move |(at, slot)| (*slot as usize, &self.rows[at * columns..][..columns]))
    }

    fn patch_of(&self, slot: usize, columns: usize) -> Option<&[u32]> {
        let place = *self.places.get(&(slot as u32))? as usize;
        Some(&self.rows[place * columns..][..columns])
    }

    /// Corrects the row of `slot` to a lane of a block.
    pub fn patch(&mut self, columns: usize, slot: usize, (block, lane): (&Block, usize)) {
        let place = *self.places.entry(slot as u32).or_insert_with(|| {
            self.patched.push(slot as u32);
            self.rows.resize(self.patched.len() * columns, 0);
            self.patched.len() as u32 - 1
        });
        block.read_words(lane, &mut self.rows[place as usize * columns..][..columns]);
    }

    /// Gives the number and the word of each column of `slot`.
    #[inline]
    pub fn each_word(
        &self,
        table: &Table,
        pages: &Pages,
        slot: usize,
        mut put: impl FnMut(usize, u32),
    ) {
        let patch = self.patch_of(slot, table.info.words);
        for column in 0..table.info.words {
            put(column, self.word(table, pages, slot, patch, column));
        }
    }

    #[inline(always)]
    fn word(
        &self,
        table: &Table,
        pages: &Pages,
        slot: usize,
        patch: Option<&[u32]>,
        column: usize,
    ) -> u32 {
        match patch {
            Some(row) => row[column],
            None => pages.get(self.column(table, slot / BLOCK_SLOTS, column))[slot % BLOCK_SLOTS],
        }
    }

    /// One of the pages of block number `at`.
    fn page(&self, table: &Table, at: usize, page: usize) -> Page {
        page_in(&self.pages, at * stride(table) + page)
    }

    /// The flags of the block that holds `slot`.
    pub fn state<'a>(&self, table: &Table, pages: &'a Pages, slot: usize) -> &'a StatePlanes {
        state_in(pages.get(self.page(table, slot / BLOCK_SLOTS, 0)))
    }

    /// Asks for the cache line that holds one word.
    #[inline]
    pub fn prefetch(&self, table: &Table, pages: &Pages, slot: usize, column: usize) {
        let page = pages.get(self.column(table, slot / BLOCK_SLOTS, column));
        prefetch(std::ptr::from_ref(&page[slot % BLOCK_SLOTS]).addr());
    }

    /// Asks for all the words of a slot, unless that is free in the table.
    #[inline]
    pub fn prefetch_row(&self, table: &Table, pages: &Pages, slot: usize) {
        if table.is_occupied(slot) {
            (0..table.info.words).for_each(|column| self.prefetch(table, pages, slot, column));
        }
    }

    /// Whether it has in `slot` the entity that the table has there, with the words of a lane of a block.
    /// Each column is a cache miss, so it starts with the `telling` one, which it leaves at any that differs.
    pub fn has_row(
        &self,
        table: &Table,
        pages: &Pages,
        slot: usize,
        words: (&Block, usize),
        telling: &mut usize,
    ) -> bool {
        let block = &table.blocks[slot / BLOCK_SLOTS];
        let lane = slot % BLOCK_SLOTS;
        if block.state.alive.get(lane) {
            let patch = self.patch_of(slot, table.info.words);
            let columns = (*telling..table.info.words).chain(0..*telling);
            let differs = |at: &usize| {
                self.word(table, pages, slot, patch, *at) != words.0.word(*at, words.1)
            };
            if let Some(column) = columns.filter(|at| !table.info.is_local(*at)).find(differs) {
                *telling = column;
                return false;
            }
            if pages.get(self.page(table, slot / BLOCK_SLOTS, 2))[lane] != block.identity(lane).1 {
                return false;
            }
        }
        let mut planes = (self.state(table, pages, slot).planes()).zip(block.state.planes());
        planes.all(|(kept, plane)| kept.get(lane) == plane.get(lane))
    }

    /// The page of one column of block number `at`, without the corrected rows.
    pub fn column(&self, table: &Table, at: usize, column: usize) -> Page {
        self.page(table, at, SHAPE_PAGES + column)
    }

    /// Adds what [`Store::hash_into`] added for this table.
    pub fn hash_into(&self, table: &Table, pages: &Pages, tick: u64, digest: &mut Digest) {
        let info = table.info;
        hash_floor(info, self.generation_floor, tick, digest);
        let mut patches: Vec<_> = self.patches(info.words).collect();
        patches.sort_by_key(|(slot, _)| slot / BLOCK_SLOTS);
        let mut patches = &patches[..];
        for (at, own) in self.pages.chunks(stride(table)).enumerate() {
            let (within, later) =
                patches.split_at(patches.partition_point(|(slot, _)| slot / BLOCK_SLOTS == at));
            patches = later;
            let state = state_in(pages.get(own[0]));
            if (0..Plane::WORDS).all(|word| state.occupied(word) == 0) {
                continue;
            }
            digest.add(block_key(info, at));
            digest.add(hash_shape(state, pages.get(own[1]), pages.get(own[2])));
            for column in (0..info.words).filter(|column| !info.is_local(*column)) {
                let words = pages.get(own[SHAPE_PAGES + column]);
                digest.add(if within.is_empty() {
                    hash_living(state, words)
                } else {
                    let mut words = *words;
                    for (slot, row) in within {
                        words[slot % BLOCK_SLOTS] = row[column];
                    }
                    hash_living(state, &words)
                });
            }
        }
    }

    /// Whether the table's entities are these, which were captured whole at `tick`. A column that is
    /// unmarked equals its page in `mirror`, and is read only if that is another page.
    pub fn equals(&self, table: &Table, mirror: &[Page], pages: &Pages, tick: u64) -> bool {
        let is_block_equal = |(at, block): (usize, &Block)| {
            let first = at * stride(table);
            let is_reshaped = block.is_reshaped(Watcher::HistoryHandles);
            let is_equal = |page: usize, start: usize, is_marked: bool| {
                let own = page_in(&self.pages, first + page);
                let kept = pages.get(own);
                let words = block.column_at(start);
                (!is_marked && own == page_in(mirror, first + page))
                    || kept == words
                    || (block.state.alive.lanes()).all(|lane| kept[lane] == words[lane])
            };
            let mut columns = (0..table.info.words).filter(|at| !table.info.is_local(*at));
            block.state == *state_in(pages.get(page_in(&self.pages, first)))
                && is_equal(1, ID, is_reshaped)
                && is_equal(2, GENERATION, is_reshaped)
                && columns.all(|column| {
                    let is_marked = is_reshaped || block.is_changed(column, Watcher::History);
                    is_equal(SHAPE_PAGES + column, offset(column), is_marked)
                })
        };
        self.generation_floor.max(tick) == table.generation_floor.max(tick)
            && table.blocks.iter().enumerate().all(is_block_equal)
    }

    /// Its blocks, which were captured whole.
    pub fn copy(&self, table: &Table, pages: &Pages) -> Vec<BlockCopy> {
        let copy = |own: &[Page]| {
            let mut words = vec![0; offset(table.info.words)];
            let starts = [ID, GENERATION].into_iter().chain((0..).map(offset));
            for (page, start) in own[1..].iter().zip(starts) {
                words[start..][..BLOCK_SLOTS].copy_from_slice(pages.get(*page));
            }
            let state = *state_in(pages.get(own[0]));
            BlockCopy { state, words }
        };
        self.pages.chunks(stride(table)).map(copy).collect()
    }

    pub fn release(&mut self, pages: &mut Pages) {
        self.pages.drain(..).for_each(|page| pages.release(page));
    }

    pub fn bytes(&self) -> usize {
        size_of::<u32>() * (self.pages.len() + self.patched.len() + self.rows.len())
    }
}

fn capture_columns(table: &Table, at: usize, mirror: &mut [Page], pages: &mut Pages) {
    let block = &table.blocks[at];
    // A spawn between ticks writes every column but marks only the block.
    let reshaped = block.take_reshaped(Watcher::History);
    for (column, held) in mirror
        .iter_mut()
        .enumerate()
        .filter(|(column, _)| !table.info.is_local(*column))
    {
        if block.take_changed(column, Watcher::History) {
            pages.replace_later(held, at, column);
        } else if reshaped {
            refresh(pages, held, block.column_at(offset(column)));
        }
    }
}

fn state_in(flags: &Words) -> &StatePlanes {
    from_bytes(&cast_slice(flags)[..size_of::<StatePlanes>()])
}

/// Gives a block these flags, and any ids and generations.
fn restore_shape(table: &mut Table, at: usize, state: StatePlanes, handles: Option<[&Words; 2]>) {
    let info = table.info;
    let block = &mut table.blocks[at];
    let mut replaced = Plane::EMPTY;
    if let Some([ids, generations]) = handles {
        replaced = Plane::where_different(block.column_at(GENERATION), generations);
        block.words_mut()[ID..][..BLOCK_SLOTS].copy_from_slice(ids);
        block.words_mut()[GENERATION..][..BLOCK_SLOTS].copy_from_slice(generations);
    }
    let returned = Plane::from_fn(|word| {
        state.alive.0[word] & (replaced.0[word] | !block.state.alive.0[word])
    });
    let changed = Plane::from_fn(|word| {
        returned.0[word] | (state.enabled.0[word] ^ block.state.enabled.0[word])
    });

    block.state = state;
    (0..Plane::WORDS).for_each(|word| block.reshape(word, changed.0[word]));
    // The caller makes its mirror these flags.
    block.take_reshaped(Watcher::HistoryFlags);
    block.dirty.teleported.add(&changed);
    block.scalar_skip =
        Plane::from_fn(|word| block.scalar_skip.0[word] & state.occupied(word) & !replaced.0[word]);

    // Where another entity has had the slot since, the local components there are not this one's.
    let usurped = Plane::from_fn(|word| state.alive.0[word] & replaced.0[word]);
    if usurped.any() && (0..info.words).any(|column| info.is_local(column)) {
        let defaults = info.shape.default_words();
        for column in (0..info.words).filter(|column| info.is_local(*column)) {
            usurped
                .lanes()
                .for_each(|lane| block.write_word(column, lane, defaults[column]));
        }
    }
}
