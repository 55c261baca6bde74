//! Copies the hitboxes of each indexed type at a physics boundary, into memory that is used again
//! once nobody holds it. A type in which none has changed keeps its index, tree and all.

use std::sync::Arc;

use super::layer::Layer;
use super::{Entry, Index, Sphere};
use crate::base::threads::Pool;
use crate::lanes::{Isa, LaneTask, Simd, dispatch};
use crate::schema::{AccessPhase, BLOCK_SLOTS, GENERATION, ID, Registry, offset};
use crate::storage::{Block, Location, Plane, Store, Table, Watcher};
use crate::{Hitbox, Transform};

/// The index of each entity type that has a `Transform` and a `Hitbox`.
pub(crate) struct Spatial {
    /// By table.
    types: Vec<Option<Indexed>>,
}

#[derive(Default)]
struct Indexed {
    /// The columns of x, y, z and the radius.
    columns: [usize; 4],
    index: Index,
    /// Whether `index` is the latest copy of the table, so that change marks apply to it.
    is_latest: bool,
    /// Every copy that has been made, the latest last. Keyframes and later copies may hold some.
    copies: Vec<Arc<Layer>>,
    /// Stands in for `index` during a capture.
    empty: Index,
}

impl Spatial {
    pub fn new(registry: &Registry) -> Self {
        let types = registry.entities.iter().map(|info| {
            let x = info.column_of::<Transform>()?;
            let radius = info.column_of::<Hitbox>()?;
            Some(Indexed {
                columns: [x, x + 1, x + 2, radius],
                ..Indexed::default()
            })
        });
        Self {
            types: types.collect(),
        }
    }

    /// The index of a table, if its type is indexed.
    #[inline]
    pub fn index(&self, table: usize) -> Option<&Index> {
        Some(&self.types[table].as_ref()?.index)
    }

    /// Puts back an index that was kept, overlaid or read.
    pub fn set_index(&mut self, table: usize, index: Index) {
        if let Some(indexed) = &mut self.types[table] {
            (indexed.index, indexed.is_latest) = (index, false);
        }
    }

    /// Indexes a table's Active entities as they are now.
    pub fn capture(&mut self, store: &Store, table: usize, simd: Simd, pool: &Pool) {
        if let Some(indexed) = &mut self.types[table] {
            indexed.capture(&store.tables[table], simd, pool);
        }
    }

    /// Indexes every table afresh, as after loading a save.
    pub fn rebuild(&mut self, store: &Store, simd: Simd, pool: &Pool) {
        for (indexed, table) in self.types.iter_mut().zip(&store.tables) {
            if let Some(indexed) = indexed {
                indexed.is_latest = false;
                indexed.capture(table, simd, pool);
            }
        }
    }

    /// Fills `indices` with each simulated table's index.
    pub fn copy_simulated(&self, store: &Store, indices: &mut Vec<Option<Index>>) {
        indices.clear();
        for (number, table) in store.tables.iter().enumerate() {
            indices.push(self.index(number).filter(|_| table.is_simulated()).cloned());
        }
    }

    /// What a boundary would now record for a slot, to lay over an index. `elsewhere` is the block
    /// and lane that hold its words, if its table does not.
    pub fn entry(
        &self,
        store: &Store,
        at: Location,
        elsewhere: Option<(&Block, usize)>,
    ) -> Option<Entry> {
        let [x, .., radius] = self.types[at.table].as_ref()?.columns;
        let block = store.tables[at.table].blocks.get(at.slot / BLOCK_SLOTS)?;
        let (words, lane) = elsewhere.unwrap_or((block, at.lane()));
        let centre = words.read(store.info(at), x, lane, AccessPhase::Tick);
        let radius = words.read(store.info(at), radius, lane, AccessPhase::Tick);
        let (id, generation) = block.identity(at.lane());
        block.state.active().get(at.lane()).then_some(Entry {
            id,
            generation,
            sphere: Sphere::new(centre, radius),
        })
    }
}

impl Indexed {
    fn capture(&mut self, table: &Table, simd: Simd, pool: &Pool) {
        let mut changed = self.index.base.present.len() != table.blocks.len() * Plane::WORDS;
        for block in &table.blocks {
            changed |= block.take_reshaped(Watcher::Spatial);
            for column in self.columns {
                changed |= block.take_changed(column, Watcher::Spatial);
            }
        }
        if self.is_latest && !changed {
            return;
        }
        let source = self.copies.last().and_then(Layer::next_source);
        // Neither the index that is being replaced nor a copy that nobody holds counts as a holder.
        self.index = self.empty.clone();
        for layer in self.copies.iter_mut().filter_map(Arc::get_mut) {
            layer.invalidate(None);
        }
        let is_free = |layer: &Arc<Layer>| Arc::strong_count(layer) == 1;
        self.index.base = match self.copies.iter().rposition(is_free) {
            Some(at) => self.copies.remove(at),
            None => Arc::default(),
        };
        let layer = Arc::get_mut(&mut self.index.base).expect("nothing else holds a free layer");
        layer.invalidate(source);
        copy_table(table, self.columns, layer, simd, pool.if_worth(table.live));
        self.copies.push(Arc::clone(&self.index.base));
        self.is_latest = true;
    }
}

/// The one read of a whole table.
fn copy_table(table: &Table, columns: [usize; 4], layer: &mut Layer, simd: Simd, pool: &Pool) {
    layer.present.clear();
    for block in &table.blocks {
        layer.present.extend(block.state.active().0);
    }
    let last = layer.present.iter().rposition(|word| *word != 0);
    let slots = last.map_or(0, |at| {
        (at + 1) * 64 - layer.present[at].leading_zeros() as usize
    });
    layer.spheres.resize(slots, Sphere::default());
    layer.generations.resize(slots, 0);
    let ids = if table.moved.is_empty() { 0 } else { slots };
    layer.ids.resize(ids, 0);

    by_block(pool, &mut layer.spheres, |at, spheres| {
        dispatch(simd, CopySpheres(&table.blocks[at], columns, spheres));
    });
    for (words, column) in [(&mut layer.generations, GENERATION), (&mut layer.ids, ID)] {
        by_block(pool, words, |at, words| {
            words.copy_from_slice(&table.blocks[at].column_at(column)[..words.len()]);
        });
    }
}

/// Runs `work` on each block's part of a list by slot.
fn by_block<T: Send>(pool: &Pool, items: &mut [T], work: impl Fn(usize, &mut [T]) + Sync) {
    let (whole, rest) = items.as_chunks_mut::<BLOCK_SLOTS>();
    pool.for_each_mut(whole, |at, items| work(at, items));
    if !rest.is_empty() {
        work(whole.len(), rest);
    }
}

struct CopySpheres<'a>(&'a Block, [usize; 4], &'a mut [Sphere]);

impl LaneTask for CopySpheres<'_> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let CopySpheres(block, columns, spheres) = self;
        let [x, y, z, radius] = columns.map(|at| &block.column_at(offset(at))[..spheres.len()]);
        for (lane, sphere) in spheres.iter_mut().enumerate() {
            let radius = (radius[lane] as i32).max(0);
            *sphere = Sphere([x[lane] as i32, y[lane] as i32, z[lane] as i32, radius]);
        }
    }
}
