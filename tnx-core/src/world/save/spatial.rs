//! The section of the spatial indices. They show the last physics boundary, which the entities have
//! since left, so they cannot be rebuilt from those.

use super::contents::{Contents, Scope};
use super::renames::EntityTypes;
use crate::base::bytes::{Decoded, Reader, Writer, damaged};
use crate::schema;
use crate::sim::Entities;
use crate::sim::spatial::Index;

/// A row is a slot, an id, a generation and a sphere.
const WIDTH: usize = 7;

pub(super) fn write(entities: &Entities, scope: Scope, out: &mut Writer) {
    let tables = entities.store.tables.iter().enumerate();
    let held = tables.filter(|(_, table)| scope.holds(table.info));
    let indexed = held.filter_map(|(at, table)| Some((table.info, entities.spatial.index(at)?)));
    out.list(indexed, |out, (info, index)| {
        let mut counted = Vec::new();
        index.write_words(&mut counted);
        out.section(info.name, |out| out.rows(WIDTH, &counted[1..]));
    });
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    entities.types.records(input, |table, input| {
        let mut counted = input.rows(WIDTH)?;
        counted.insert(0, (counted.len() / WIDTH) as u32);
        let index = Index::read_words(&mut schema::Reader::new(&counted));
        let index = index.ok_or_else(|| damaged("a spatial index is impossible"))?;
        contents.indices.push((table, index));
        Ok(())
    })
}
