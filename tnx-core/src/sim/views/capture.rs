//! Takes each seen table's view at a boundary, into memory that is used again once nobody holds it.

use std::sync::Arc;

use super::BoundaryView;
use super::partition::Part;
use super::sight::SeenColumns;
use crate::base::span::span;
use crate::base::threads::Pool;
use crate::schema::{BLOCK_SLOTS, Registry};
use crate::storage::{Table, Watcher};

/// A boundary takes one spare view, but corrections can give back many more.
const MAX_SPARE: usize = 2;

/// The view of each table that some hook can see.
pub(crate) struct Views {
    tables: Vec<Option<Viewed>>,
    /// The memory of a sort.
    parts: Vec<Part>,
}

#[derive(Default)]
struct Viewed {
    seen: Arc<SeenColumns>,
    view: Arc<BoundaryView>,
    /// Whether `view` is the latest copy of the table, so that change marks apply to it.
    is_latest: bool,
    /// Whether it has ever been searched.
    is_searched: bool,
    spare: Vec<BoundaryView>,
}

impl Views {
    pub fn new(registry: &Registry) -> Self {
        let tables = registry.entities.iter().map(|info| {
            Some(Viewed {
                seen: Arc::new(SeenColumns::of(info, registry)?),
                ..Viewed::default()
            })
        });
        Self {
            tables: tables.collect(),
            parts: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn of(&self, table: usize) -> Option<&Arc<BoundaryView>> {
        Some(&self.tables.get(table)?.as_ref()?.view)
    }

    /// Puts back a view that was kept, corrected or read.
    pub fn set(&mut self, table: usize, view: Arc<BoundaryView>) {
        if let Some(viewed) = &mut self.tables[table] {
            viewed.is_latest = false;
            let replaced = std::mem::replace(&mut viewed.view, view);
            self.recycle(table, replaced);
        }
    }

    /// Keeps the memory of a view, unless something else holds it.
    pub fn recycle(&mut self, table: usize, view: Arc<BoundaryView>) {
        if let Some(viewed) = &mut self.tables[table] {
            viewed.is_searched |= view.strips.get().is_some();
            viewed.spare.extend(Arc::into_inner(view));
            viewed.spare.truncate(MAX_SPARE);
        }
    }

    /// Views table number `number` as it is now. One in which nothing seen has changed keeps its view.
    pub fn capture(&mut self, number: usize, table: &Table, pool: &Pool) {
        let Some(viewed) = &mut self.tables[number] else {
            return;
        };
        let mut changed = viewed.view.generations.len() != table.blocks.len() * BLOCK_SLOTS;
        for block in &table.blocks {
            changed |= block.take_reshaped(Watcher::View);
            for column in &viewed.seen.all {
                changed |= block.take_changed(*column, Watcher::View);
            }
        }
        if std::mem::replace(&mut viewed.is_latest, true) && !changed {
            return;
        }
        let _span = span!("view", name = table.info.name);
        viewed.is_searched |= viewed.view.strips.get().is_some();
        if Arc::get_mut(&mut viewed.view).is_none() {
            viewed.view = Arc::new(viewed.spare.pop().unwrap_or_default());
        }
        let view = Arc::get_mut(&mut viewed.view).expect("nothing else holds it");
        let pool = pool.if_worth(table.live);
        let mut strips = view.strips.take().unwrap_or_default();
        view.copy(table, &viewed.seen, pool);
        if viewed.is_searched {
            view.sort_into(&mut strips, &mut self.parts, pool);
            view.strips = strips.into();
        }
    }
}
