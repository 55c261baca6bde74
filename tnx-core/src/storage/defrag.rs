//! Defragmentation: the last entities of a type move into its holes, and blocks close ranks.
//! Handles stay valid; indices and iteration order change.

use super::store::note_relocation;
use super::{BlockId, Location, Plane, Relocation, Store};
use crate::schema::{BLOCK_SLOTS, STRIDE};

impl Store {
    /// Packs the local tables, and the simulated ones too if `simulated`.
    pub fn defragment(&mut self, simulated: bool, tick: u64) {
        let movable: Vec<usize> = (0..self.tables.len())
            .filter(|table| simulated || !self.tables[*table].is_simulated())
            .collect();
        for &table in &movable {
            self.pack(table, tick);
        }
        self.close_ranks(&movable);
    }

    fn pack(&mut self, table: usize, tick: u64) {
        self.tables[table].reap(&mut self.arenas);
        self.tables[table].advance_generation(tick);
        let slots: Vec<usize> = self.tables[table].slots().collect();
        for &from in slots.iter().rev() {
            let to = self.tables[table].lowest_free();
            if to > from {
                break;
            }
            self.open_block(table, to / BLOCK_SLOTS);
            self.move_entity(table, from, to);
        }
        self.tables[table].trim();
    }

    fn move_entity(&mut self, number: usize, from: usize, to: usize) {
        let index = |slot| self.index_of(Location::new(number, slot));
        let indices = index(from).zip(index(to));
        let table = &mut self.tables[number];
        let entity = table.entity_at(from);
        let source = &mut table.blocks[from / BLOCK_SLOTS];
        let lane = from % BLOCK_SLOTS;
        let words: Vec<u32> = source.words()[lane..]
            .iter()
            .step_by(STRIDE)
            .copied()
            .collect();
        let state = source.state.word(lane);
        let scalar_skip = source.scalar_skip.get(lane);
        source.reshape(lane / 64, 1 << (lane % 64));

        let target = &mut table.blocks[to / BLOCK_SLOTS];
        let lane = to % BLOCK_SLOTS;
        for (cell, word) in target.words_for_arrival()[lane..]
            .iter_mut()
            .step_by(STRIDE)
            .zip(words)
        {
            *cell = word;
        }
        target.state.set_word(lane, state);
        target.scalar_skip.set(lane, scalar_skip);
        target.arrive(lane);

        let mut vacated = Plane::EMPTY;
        vacated.set(from, true);
        table.vacate(from / BLOCK_SLOTS, &vacated, &mut self.arenas);
        table
            .moved
            .insert((entity.id, entity.generation), to as u32);
        let notice = indices.map(|(from, to)| Relocation { entity, from, to });
        self.relocations.extend(notice);
    }

    /// Moves the blocks of `tables` into the free ranks nearest to their groups' ends.
    fn close_ranks(&mut self, tables: &[usize]) {
        let mut placed: Vec<(u32, usize, usize)> = Vec::new();
        for &table in tables {
            let blocks = self.tables[table].blocks.iter().enumerate();
            placed.extend(blocks.filter_map(|(at, block)| Some((block.rank?, table, at))));
        }
        placed.sort_unstable();
        for (old, table, at) in placed.into_iter().rev() {
            let id = BlockId { table, number: at };
            let table = &mut self.tables[table];
            let group = table.info.group;
            let block = &mut table.blocks[at];
            self.arenas.release(group, old);
            let new = self.arenas.take(group, id);
            block.rank = Some(new);
            let [from, to] = [old, new].map(|rank| self.arenas.extent.first_index(group, rank));
            note_relocation(&mut self.relocations, table.info, block, from, to);
        }
    }
}
