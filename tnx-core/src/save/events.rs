//! The section of the last tick's events, which the next tick may still read.

use super::bytes::{Decoded, Reader, Writer};
use super::contents::{Contents, Scope};
use super::layout::Layout;
use super::migration::{Migration, write_values};
use super::renames::{EntityTypes, Names, SavedTypes, write_types};
use crate::Context;
use crate::schema::Registry;
use crate::world::EventList;

/// The most words in all events together: 256 MiB.
const MAX_WORDS: usize = 1 << 26;

fn names(registry: &Registry) -> impl Iterator<Item = Names> {
    let types = registry.events.iter();
    types.map(|(declared, shape)| (declared.name, shape.was()))
}

pub(super) fn write(context: &Context, scope: Scope, out: &mut Writer) {
    write_types(out, names(context.registry));
    let none = EventList::default();
    let local = context.events.local.iter();
    let local = local.map(|list| if scope.has_local() { list } else { &none });
    let lists = context.events.simulated.iter().zip(local);
    let types = context.registry.events.iter().zip(lists);
    let used = types.filter(|(_, (simulated, local))| simulated.count + local.count > 0);
    out.list(used, |out, ((declared, shape), (simulated, local))| {
        out.section(declared.name, |out| {
            Layout::of(shape).write(out);
            write_values(out, simulated.count, &simulated.words);
            write_values(out, local.count, &local.words);
        });
    });
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let (registry, events, mut room) = (contents.registry, &mut contents.events, MAX_WORDS);
    SavedTypes::read(input, names(registry))?.records(input, |at, input| {
        let (declared, shape) = registry.events[at];
        let migration = Migration::read(input, (declared.name, shape), registry, entities)?;
        for list in [&mut events.simulated[at], &mut events.local[at]] {
            let (count, words) = migration.values(input, &mut room)?;
            (list.count, list.words) = (count, words.into());
        }
        Ok(())
    })
}
