//! One table at one boundary: the columns that hooks read, by slot.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::partition::{Columns, Part};
use super::run::Point;
use super::sight::SeenColumns;
use super::strips::Strips;
use crate::base::threads::Pool;
use crate::schema::{BLOCK_SLOTS, GENERATION, ID, offset};
use crate::storage::{Block, Plane, Table};

/// A slot in which two views of one boundary differ.
pub(crate) struct Change {
    pub slot: u32,
    /// Where a search finds it in each.
    pub points: [Option<Point>; 2],
}

#[derive(Clone, Default)]
pub(crate) struct BoundaryView {
    pub seen: Arc<SeenColumns>,
    /// One that is not seen is empty.
    columns: Vec<Vec<u32>>,
    /// 0 where nothing lives.
    pub generations: Vec<u32>,
    /// Empty while each id is its slot.
    pub ids: Vec<u32>,
    moved: BTreeMap<(u32, u32), u32>,
    /// A bit for each slot that searches find.
    active: Vec<u64>,
    pub(super) strips: OnceLock<Strips>,
}

impl BoundaryView {
    /// Becomes `table` as it is now. Its strips are then out of date.
    pub(super) fn copy(&mut self, table: &Table, seen: &Arc<SeenColumns>, pool: &Pool) {
        let copy_column = |words: &mut Vec<u32>, start: usize| {
            words.clear();
            words.reserve_exact(table.blocks.len() * BLOCK_SLOTS);
            for block in &table.blocks {
                words.extend_from_slice(block.column_at(start));
            }
        };
        self.seen.clone_from(seen);
        self.columns.resize(table.info.words, Vec::new());
        pool.for_each_mut(&mut self.columns, |column, words| {
            if seen.all.binary_search(&column).is_ok() {
                copy_column(words, offset(column));
            }
        });
        copy_column(&mut self.generations, GENERATION);
        self.active.clear();
        for (block, generations) in
            (table.blocks.iter()).zip(self.generations.chunks_mut(BLOCK_SLOTS))
        {
            let state = &block.state;
            let dead = Plane::from_fn(|word| !state.alive.0[word]);
            dead.lanes().for_each(|lane| generations[lane] = 0);
            self.active.extend(state.active().0);
        }
        self.moved.clone_from(&table.moved);
        match self.moved.is_empty() {
            true => self.ids.clear(),
            false => copy_column(&mut self.ids, ID),
        }
    }

    /// A view of the same columns, with nothing in it.
    pub fn emptied(&self) -> Self {
        Self {
            seen: Arc::clone(&self.seen),
            columns: vec![Vec::new(); self.columns.len()],
            ..Self::default()
        }
    }

    /// The words of a column by slot, or none if it is not seen.
    #[inline(always)]
    pub fn column(&self, column: usize) -> &[u32] {
        self.columns.get(column).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn slot_of(&self, id: u32, generation: u32) -> Option<u32> {
        let slot = match self.ids.is_empty() {
            true => id,
            false => *self.moved.get(&(id, generation)).unwrap_or(&id),
        };
        let has_id = self.ids.get(slot as usize).is_none_or(|own| *own == id);
        (generation != 0 && has_id && self.generation(slot) == generation).then_some(slot)
    }

    fn generation(&self, slot: u32) -> u32 {
        self.generations.get(slot as usize).copied().unwrap_or(0)
    }

    pub fn is_active(&self, slot: u32) -> bool {
        (self.active.get(slot as usize / 64)).is_some_and(|word| word >> (slot % 64) & 1 != 0)
    }

    /// Where a search finds the entity in `slot`, if one does.
    #[inline]
    pub fn point(&self, slot: u32) -> Option<Point> {
        let x = self.seen.position.filter(|_| self.is_active(slot))?;
        let word = |column: usize| self.columns[column][slot as usize];
        Some(Point {
            position: [x, x + 1, x + 2].map(|column| word(column) as i32),
            slot,
            team: self.seen.team.map_or(0, word),
        })
    }

    pub(super) fn sort_into(&self, strips: &mut Strips, parts: &mut Vec<Part>, pool: &Pool) {
        if let Some(x) = self.seen.position {
            let columns = Columns {
                active: &self.active,
                position: [x, x + 1, x + 2].map(|column| self.column(column)),
                teams: self.seen.team.map(|column| self.column(column)),
            };
            strips.build(columns, parts, pool);
        }
    }

    /// The first search of a table sorts it here. From then on, each boundary does.
    #[inline]
    pub fn strips(&self) -> &Strips {
        self.strips.get_or_init(|| {
            let mut strips = Strips::default();
            self.sort_into(&mut strips, &mut Vec::new(), Pool::alone());
            strips
        })
    }

    /// Whether `slot` holds what [`Self::put`] would put there.
    pub fn holds(&self, slot: u32, row: Row<impl Fn(usize) -> u32>) -> bool {
        let is_same = |column: &usize| self.columns[*column][slot as usize] == (row.word)(*column);
        self.generation(slot) == row.generation
            && (row.generation == 0
                || (self.is_active(slot) == row.is_active && self.seen.all.iter().all(is_same)))
    }

    /// Replaces what is in one slot.
    pub fn put(&mut self, slot: u32, row: Row<impl Fn(usize) -> u32>) -> Change {
        let before = self.point(slot);
        let at = slot as usize;
        if at >= self.generations.len() {
            let slots = (at + 1).next_multiple_of(BLOCK_SLOTS);
            self.generations.resize(slots, 0);
            self.active.resize(slots / 64, 0);
            (self.seen.all.iter()).for_each(|column| self.columns[*column].resize(slots, 0));
        }
        self.generations[at] = row.generation;
        self.active[at / 64] &= !(1 << (at % 64));
        self.active[at / 64] |= u64::from(row.is_active && row.generation != 0) << (at % 64);
        for column in &self.seen.all {
            self.columns[*column][at] = (row.word)(*column);
        }
        let points = [before, self.point(slot)];
        if let Some(strips) = self.strips.get_mut().filter(|_| points[0] != points[1]) {
            strips.replace(points, self.seen.team.is_some());
        }
        Change { slot, points }
    }

    /// Gives a slot an id that is not its number.
    pub fn put_id(&mut self, slot: u32, id: u32) {
        if id != slot {
            self.ids
                .extend(self.ids.len() as u32..self.generations.len() as u32);
            self.ids[slot as usize] = id;
            self.moved.insert((id, self.generation(slot)), slot);
        }
    }

    /// Lists the slots in which another view of the same table differs.
    pub fn compare(&self, other: &Self, changes: &mut Vec<Change>) {
        let blocks = self.generations.len().max(other.generations.len()) / BLOCK_SLOTS;
        for at in 0..blocks {
            let differences = |[own, other]: [&[u32]; 2]| {
                let page = |words| page_of(words, at).unwrap_or(&[0; BLOCK_SLOTS]);
                Plane::where_different(page(own), page(other))
            };
            let mut different = differences([&self.generations, &other.generations]);
            for column in &self.seen.all {
                different.add(&differences([self.column(*column), other.column(*column)]));
            }
            different.add(&Plane::from_fn(|word| {
                let active = |view: &Self| view.active.get(at * Plane::WORDS + word).copied();
                active(self).unwrap_or(0) ^ active(other).unwrap_or(0)
            }));
            let slots = different
                .lanes()
                .map(|lane| (at * BLOCK_SLOTS + lane) as u32);
            let living = slots.filter(|slot| self.generation(*slot) | other.generation(*slot) != 0);
            changes.extend(living.map(|slot| Change {
                slot,
                points: [self.point(slot), other.point(slot)],
            }));
        }
    }
}

fn page_of(words: &[u32], at: usize) -> Option<&[u32; BLOCK_SLOTS]> {
    words.as_chunks().0.get(at)
}

/// What a view holds of one slot.
#[derive(Clone, Copy)]
pub(crate) struct Row<W> {
    /// 0 if nothing lives there.
    pub generation: u32,
    pub is_active: bool,
    /// The word in each column.
    pub word: W,
}

/// The row of `slot` in `table`, whose words are in `lane` of `words`.
pub(crate) fn row_of<'a>(
    table: &Table,
    slot: usize,
    (words, lane): (&'a Block, usize),
) -> Row<impl Fn(usize) -> u32 + Copy + use<'a>> {
    let block = &table.blocks[slot / BLOCK_SLOTS];
    let generation = block.identity(slot % BLOCK_SLOTS).1;
    Row {
        generation: generation * u32::from(block.state.alive.get(slot)),
        is_active: block.state.enabled.get(slot),
        word: move |column| words.word(column, lane),
    }
}
