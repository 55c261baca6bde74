//! A correction spawns and creates again all that is younger than its keyframe. What comes back
//! under the same name is the same thing to the player, so it keeps its local data.

use super::replay::Purpose;
use crate::Context;
use crate::storage::BLOCK_SLOTS;

/// One word of a local component, and the table, slot and generation of its entity.
pub(super) struct LocalWord {
    at: (usize, usize),
    generation: u32,
    column: usize,
    word: u32,
}

impl Context {
    pub(super) fn set_local_data_aside(&mut self, start: u64, purpose: Purpose) -> Vec<LocalWord> {
        let mut words = Vec::new();
        self.constructs.keep_removed(purpose != Purpose::Rollback);
        let Some(history) = self
            .history
            .as_deref()
            .filter(|_| purpose != Purpose::Rollback)
        else {
            return words;
        };
        for (number, table) in self
            .simulated_tables()
            .filter(|(_, table)| table.info.parts.iter().any(|part| part.local))
        {
            let scratch = &history.scratch[number];
            let touched = scratch.slots.iter().map(|slot| *slot as usize);
            let whole = (!scratch.in_use)
                .then(|| table.slots())
                .into_iter()
                .flatten();
            for slot in touched.chain(whole) {
                let (block, lane) = (&table.blocks[slot / BLOCK_SLOTS], slot % BLOCK_SLOTS);
                let (_, generation) = block.identity(lane);
                // A generation is past the tick of its spawn.
                if block.state.alive.get(lane) && generation.wrapping_sub(start as u32) as i32 > 0 {
                    let columns =
                        (0..table.info.words).filter(|column| table.info.is_local(*column));
                    words.extend(columns.map(|column| LocalWord {
                        at: (number, slot),
                        generation,
                        column,
                        word: block.word(column, lane),
                    }));
                }
            }
        }
        words
    }

    pub(super) fn put_local_data_back(&mut self, words: &[LocalWord]) {
        self.constructs.reinstate_removed();
        for &LocalWord {
            at: (table, slot),
            generation,
            column,
            word,
        } in words
        {
            let table = &mut self.store.tables[table];
            if table.slot_of(slot as u32, generation).is_some() {
                table.blocks[slot / BLOCK_SLOTS].write_word(column, slot % BLOCK_SLOTS, word);
            }
        }
    }
}
