//! The section of what hooks see until the next boundary, which the entities have since left.

use std::sync::Arc;

use super::contents::{Contents, SavedView};
use super::renames::EntityTypes;
use crate::PHYSICS_DIVISOR;
use crate::base::bytes::{Decoded, Reader, Writer, ensure};
use crate::schema::EntityInfo;
use crate::schema::layout::Layout;
use crate::sim::views::{Row, Views};
use crate::storage::{Store, Table};

/// A row is a slot, an id, a generation, whether the entity was Active, and then its seen columns.
const HEAD: usize = 4;

fn layout_hash(info: &EntityInfo) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&Layout::bytes_of(info.shape))
}

pub(super) fn write(views: &Views, store: &Store, tick: u64, out: &mut Writer) {
    let viewed = store
        .simulated_tables()
        .filter_map(|(at, table)| Some((table.info, views.of(at)?)));
    let viewed: Vec<_> = viewed.collect();
    if viewed.is_empty() || tick.is_multiple_of(PHYSICS_DIVISOR) {
        return;
    }
    out.list(viewed, |out, (info, view)| {
        out.section(info.name, |out| {
            let seen = &view.seen.all;
            out.long(layout_hash(info));
            out.rows(1, &Vec::from_iter(seen.iter().map(|column| *column as u32)));
            let mut rows = Vec::new();
            for (slot, generation) in (0..).zip(&view.generations).filter(|(_, it)| **it != 0) {
                let id = view.ids.get(slot as usize).copied().unwrap_or(slot);
                rows.extend([slot, id, *generation, view.is_active(slot).into()]);
                rows.extend(
                    seen.iter()
                        .map(|column| view.column(*column)[slot as usize]),
                );
            }
            out.rows(HEAD + seen.len(), &rows);
        });
    });
}

/// A type whose fields have changed is left out, and is then seen as it stands.
pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    entities.types.records(input, |table, input| {
        let layout = input.long()?;
        let columns = input.rows(1)?;
        let rows = input.rows(HEAD + columns.len())?;
        let is_in_table = |row: &[u32]| (row[0] as usize) < contents.store.budgets[1].slot_limit();
        ensure(
            rows.chunks(HEAD + columns.len()).all(is_in_table),
            "a view does not fit the capacity",
        )?;
        if layout == layout_hash(entities.registry.entities[table]) {
            contents.views.push(SavedView {
                table,
                columns,
                rows,
            });
        }
        Ok(())
    })
}

impl SavedView {
    /// Takes the place of the view of the loaded table, which gives any column that was not seen then.
    pub(super) fn restore(&self, views: &mut Views, tables: &[Table]) {
        let Some(present) = views
            .of(self.table)
            .filter(|_| tables[self.table].is_simulated())
        else {
            return;
        };
        let mut view = present.emptied();
        for row in self.rows.chunks(HEAD + self.columns.len()) {
            let word = |column: usize| match self.columns.binary_search(&(column as u32)) {
                Ok(at) => row[HEAD + at],
                Err(_) => present
                    .column(column)
                    .get(row[0] as usize)
                    .copied()
                    .unwrap_or(0),
            };
            view.put(
                row[0],
                Row {
                    generation: row[2],
                    is_active: row[3] != 0,
                    word,
                },
            );
        }
        for row in self.rows.chunks(HEAD + self.columns.len()) {
            view.put_id(row[0], row[1]);
        }
        views.set(self.table, Arc::new(view));
    }
}
