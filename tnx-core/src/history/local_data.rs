//! A correction spawns and creates again all that is younger than its keyframe. What comes back
//! under the same name is the same thing to the player, so it keeps its local data.

use std::collections::BTreeSet;

use super::renames::Renames;
use super::{Call, Purpose};
use crate::Context;
use crate::storage::BLOCK_SLOTS;

/// One word of a local component, and the table, slot and generation of its entity.
pub(crate) struct LocalWord {
    at: (usize, usize),
    generation: u32,
    column: usize,
    word: u32,
}

impl Context {
    pub(crate) fn set_local_data_aside(&mut self, start: u64, purpose: Purpose) -> Vec<LocalWord> {
        let mut words = Vec::new();
        self.constructs.keep_removed(purpose != Purpose::Rollback);
        let Some(history) = self
            .history
            .as_deref()
            .filter(|_| purpose != Purpose::Rollback)
        else {
            return words;
        };
        let calls = (start + 1..=self.tick).flat_map(|tick| &history.record(tick).calls);
        let by_calls: BTreeSet<u32> = calls
            .filter_map(|call| match call {
                Call::Spawn { entity, .. } => Some(entity.generation),
                _ => None,
            })
            .collect();
        for (number, table) in self
            .simulated_tables()
            .filter(|(_, table)| table.info.parts.iter().any(|part| part.local))
        {
            let set = &history.set[number];
            let touched = set.slots.iter().map(|slot| *slot as usize);
            let whole = (!set.in_use).then(|| table.slots()).into_iter().flatten();
            for slot in touched.chain(whole) {
                let (block, lane) = (&table.blocks[slot / BLOCK_SLOTS], slot % BLOCK_SLOTS);
                let (_, generation) = block.identity(lane);
                // The generation of a spawn in a tick is past that tick.
                let is_young = generation.wrapping_sub(start as u32) as i32 > 0
                    || by_calls.contains(&generation);
                if block.state.alive.get(lane) && is_young {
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

    pub(crate) fn put_local_data_back(&mut self, words: &[LocalWord], renames: &Renames) {
        (self.constructs).reinstate_removed(|mut key| renames.construct(&mut key));
        for &LocalWord {
            at: (table, slot),
            generation,
            column,
            word,
        } in words
        {
            let table = &mut self.store.tables[table];
            let [id, generation] = renames.of([slot as u32, generation]);
            if let Some(slot) = table.slot_of(id, generation) {
                table.blocks[slot / BLOCK_SLOTS].write_word(column, slot % BLOCK_SLOTS, word);
            }
        }
    }
}
