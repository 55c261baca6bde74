//! Hands the drawn columns to the publisher, and keeps the Dirty flag in step with the Encoder.

use super::{BLOCK_SLOTS, Block, Plane, Store, Watcher, offset};
use crate::lanes::Lane;
use crate::publish::{DRAWN_COLUMNS, DrawnBlock, Publisher};
use crate::{Look, Transform};

const _: () = assert!(Transform::WORDS + Look::WORDS == DRAWN_COLUMNS);

impl Store {
    fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.tables.iter_mut().flat_map(|table| &mut table.blocks)
    }

    /// Clears the Dirty bits that the acknowledged frames carried.
    pub fn acknowledge(&mut self) {
        for block in self.blocks_mut() {
            block.dirt.unacknowledged = Plane::EMPTY;
        }
    }

    pub fn publish(&mut self, tick: u64, publisher: &mut Publisher) {
        self.is_watched = true;
        if let Some(moved) = self.corrections.since_publish() {
            publisher.note_replay(moved.iter().filter_map(|moved| {
                let (table, slot) = moved.at;
                let block = self.tables[table].blocks.get(slot / BLOCK_SLOTS)?;
                let is_same = block.identity(slot % BLOCK_SLOTS).1 == moved.generation;
                let index = self.index_of(table, slot).filter(|_| is_same)?;
                Some((index.0, moved.error))
            }));
        }
        self.corrections.clear();
        let extent = self.arenas.extent;
        let blocks = self.tables.iter().flat_map(|table| {
            let drawn = table.info.drawn_columns();
            table.blocks.iter().filter_map(move |block| {
                let first = extent.first_index(table.info.group, block.rank?);
                Some(drawn_block(block, first, drawn?))
            })
        });
        // The Encoder's buffers need only reach the last block in use.
        let layout = self.arenas.layout();
        let end = if layout.dual.is_empty() {
            layout.render.end
        } else {
            layout.dual.end
        };
        publisher.publish(tick, end.max(BLOCK_SLOTS), blocks);

        for block in self.blocks_mut() {
            let published = std::mem::take(&mut block.dirt.unpublished);
            block.dirt.unacknowledged.add(&published);
            block.dirt.warped = Plane::EMPTY;
        }
    }
}

fn drawn_block(block: &Block, first: usize, (transform, look): (usize, usize)) -> DrawnBlock<'_> {
    let columns: [usize; DRAWN_COLUMNS] = std::array::from_fn(|drawn| {
        drawn
            .checked_sub(Transform::WORDS)
            .map_or(transform + drawn, |word| look + word)
    });
    let reshaped = block.take_reshaped(Watcher::Publish);
    let changed = columns.map(|column| block.take_changed(column, Watcher::Publish) | reshaped);
    DrawnBlock {
        first,
        columns: columns.map(|column| block.column_at(offset(column))),
        active: &block.state.enabled.0,
        dirty: &block.dirt.unpublished.0,
        warped: &block.dirt.warped.0,
        changed_columns: changed
            .iter()
            .rev()
            .fold(0, |bits, one| bits << 1 | u16::from(*one)),
    }
}
