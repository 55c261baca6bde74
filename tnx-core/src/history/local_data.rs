//! A correction spawns and creates again all that is younger than its keyframe. What comes back
//! under the same name is the same thing to the player, so it keeps its local data.

use std::collections::BTreeSet;

use super::{Call, History, Renames};
use crate::schema::BLOCK_SLOTS;
use crate::storage::{Location, Store};

/// One word of a local component, and which entity had it.
pub(crate) struct LocalWord {
    at: Location,
    generation: u32,
    column: usize,
    word: u32,
}

impl History {
    /// The local words of the entities that are younger than the keyframe at `start`.
    pub(super) fn local_words(&self, start: u64, tick: u64, store: &Store) -> Vec<LocalWord> {
        let mut words = Vec::new();
        let calls = (start + 1..=tick).flat_map(|tick| &self.record(tick).calls);
        let by_calls: BTreeSet<u32> = calls
            .filter_map(|call| match call {
                Call::Spawn { entity, .. } => Some(entity.generation),
                _ => None,
            })
            .collect();
        for (number, table) in store
            .simulated_tables()
            .filter(|(_, table)| table.info.parts.iter().any(|part| part.local))
        {
            let set = &self.sets[number];
            let touched = set.listed.iter().map(|slot| *slot as usize);
            let whole = (!set.in_use).then(|| table.slots()).into_iter().flatten();
            for slot in touched.chain(whole) {
                let block = &table.blocks[slot / BLOCK_SLOTS];
                let lane = slot % BLOCK_SLOTS;
                let (_, generation) = block.identity(lane);
                // The generation of a spawn in a tick is past that tick.
                let is_young = generation.wrapping_sub(start as u32) as i32 > 0
                    || by_calls.contains(&generation);
                if block.state.alive.get(lane) && is_young {
                    let columns =
                        (0..table.info.words).filter(|column| table.info.is_local(*column));
                    words.extend(columns.map(|column| LocalWord {
                        at: Location::new(number, slot),
                        generation,
                        column,
                        word: block.word(column, lane),
                    }));
                }
            }
        }
        words
    }
}

impl LocalWord {
    pub fn put_back(&self, store: &mut Store, renames: &Renames) {
        let table = &mut store.tables[self.at.table];
        let [id, generation] = renames.of([self.at.slot as u32, self.generation]);
        if let Some(slot) = table.slot_of(id, generation) {
            table.blocks[slot / BLOCK_SLOTS].write_word(self.column, slot % BLOCK_SLOTS, self.word);
        }
    }
}
