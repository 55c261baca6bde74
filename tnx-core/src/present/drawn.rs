//! Hands the drawn columns to the publisher, and keeps the Dirty flag in step with the Encoder.

use super::Corrections;
use super::publish::{DRAWN_COLUMNS, DrawnBlock, EXTRAS, Extra, Publisher};
use crate::lanes::Lane;
use crate::schema::{BLOCK_SLOTS, offset};
use crate::storage::{Block, BlockId, DrawnColumns, Location, Plane, Store, Watcher};
use crate::{Animator, Look, Material, MaterialParams, Transform};

/// The columns that are drawn as they are stored. The packed material follows them.
const STORED_COLUMNS: usize = Transform::WORDS + Look::WORDS;
const _: () = assert!(STORED_COLUMNS + 1 == DRAWN_COLUMNS);

static PLAIN_MATERIALS: [u32; BLOCK_SLOTS] = [0; BLOCK_SLOTS];

impl Store {
    fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.tables.iter_mut().flat_map(|table| &mut table.blocks)
    }

    /// Clears the Dirty bits that the acknowledged frames carried.
    pub fn acknowledge(&mut self) {
        for block in self.blocks_mut() {
            block.dirty.unacknowledged = Plane::EMPTY;
        }
    }

    pub fn publish(&mut self, tick: u64, corrections: &mut Corrections, publisher: &mut Publisher) {
        corrections.is_watched = true;
        if let Some(moved) = corrections.take_moved() {
            publisher.note_replay(moved.filter_map(|moved| {
                let Location { table, slot } = moved.at;
                let block = self.tables[table].blocks.get(slot / BLOCK_SLOTS)?;
                let is_same = block.identity(slot % BLOCK_SLOTS).1 == moved.generation;
                let index = self.index_of(moved.at).filter(|_| is_same)?;
                Some((index.0, moved.error))
            }));
        }
        // Two passes, as the first writes to the blocks and the second lends them all out at once.
        for BlockId { table, number } in self.arenas.render_run() {
            let table = &mut self.tables[table];
            if let Some(drawn) = table.drawn {
                take_changes(&mut table.blocks[number], drawn);
            }
        }
        let blocks = self.arenas.render_run().filter_map(|id| {
            let table = &self.tables[id.table];
            let block = &table.blocks[id.number];
            let first = self
                .arenas
                .extent
                .first_index(table.info.group, block.rank?);
            Some(drawn_block(block, first, table.drawn?))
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
            let published = std::mem::take(&mut block.dirty.unpublished);
            block.dirty.unacknowledged.add(&published);
            block.dirty.teleported = Plane::EMPTY;
        }
    }
}

/// The block's column behind each of the drawn ones that are stored.
fn stored(drawn: DrawnColumns) -> [usize; STORED_COLUMNS] {
    std::array::from_fn(|at| match at.checked_sub(Transform::WORDS) {
        None => drawn.transform + at,
        Some(word) => drawn.look + word,
    })
}

/// The same for each [`Extra`] that a type has. The last of the parameters fills its page.
fn extras(drawn: DrawnColumns) -> [Option<[usize; DRAWN_COLUMNS]>; EXTRAS] {
    let params = |first| std::array::from_fn(|at| first + at.min(MaterialParams::WORDS - 1));
    [
        drawn
            .animator
            .map(|first| Animator::DRAWN.map(|word| first + word)),
        drawn.params.map(params),
    ]
}

/// Notes in a block which of its drawn columns have changed since the last publish.
fn take_changes(block: &mut Block, drawn: DrawnColumns) {
    let reshaped = block.take_reshaped(Watcher::Publish);
    let take = |columns: &[usize]| {
        let changed = |column: &usize| block.take_changed(*column, Watcher::Publish) | reshaped;
        (columns.iter().map(changed).enumerate())
            .fold(0, |bits, (at, one)| bits | u16::from(one) << at)
    };
    let [animated, tuned] =
        extras(drawn).map(|columns| columns.map_or(0, |columns| take(&columns)));
    let changed = take(&stored(drawn));
    let repacked = drawn
        .material
        .is_some_and(|column| pack_materials(block, column, reshaped));
    block.drawn_changes = [
        changed | u16::from(repacked) << STORED_COLUMNS,
        animated,
        tuned,
    ];
}

fn drawn_block(block: &Block, first: usize, drawn: DrawnColumns) -> DrawnBlock<'_> {
    let stored = stored(drawn);
    let materials = block.drawn_materials.as_deref().unwrap_or(&PLAIN_MATERIALS);
    DrawnBlock {
        first,
        columns: std::array::from_fn(|drawn| match stored.get(drawn) {
            Some(column) => block.column_at(offset(*column)),
            None => materials,
        }),
        active: &block.state.enabled.0,
        dirty: &block.dirty.unpublished.0,
        teleported: &block.dirty.teleported.0,
        changed_columns: block.drawn_changes[0],
        extras: std::array::from_fn(|kind| {
            Some(Extra {
                columns: extras(drawn)[kind]?.map(|column| block.column_at(offset(column))),
                changed_columns: block.drawn_changes[1 + kind],
            })
        }),
    }
}

/// Packs the `Material` that starts at `column`, if it may have changed, and says whether it did.
fn pack_materials(block: &mut Block, column: usize, reshaped: bool) -> bool {
    let columns: [usize; Material::WORDS] = std::array::from_fn(|field| column + field);
    let changed = columns.map(|column| block.take_changed(column, Watcher::Publish));
    if !reshaped && !changed.contains(&true) && !block.dirty.teleported.any() {
        return false;
    }
    let packed = block.drawn_materials.take();
    let mut packed = packed.unwrap_or_else(|| Box::new(PLAIN_MATERIALS));
    let [metallic, roughness, glow] = columns.map(|column| block.column_at(offset(column)));
    for (lane, word) in packed.iter_mut().enumerate() {
        *word = Material::pack(metallic[lane], roughness[lane], glow[lane]);
    }
    block.drawn_materials = Some(packed);
    true
}
