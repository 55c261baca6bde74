//! The section of the last tick's events, which the next tick may still read.

use super::contents::Contents;
use super::migration::{Migration, write_values};
use super::renames::{EntityTypes, Names, SavedTypes, write_types};
use crate::base::bytes::{Decoded, Reader, Writer};
use crate::schema::Registry;
use crate::schema::layout::Layout;
use crate::sim::EventList;

/// The most words in all events together: 256 MiB.
const MAX_WORDS: usize = 1 << 26;

fn names(registry: &Registry) -> impl Iterator<Item = Names> {
    let types = registry.events.iter();
    types.map(|(declared, shape)| (declared.name, shape.was()))
}

pub(super) fn write(
    simulated: &[EventList],
    local: Option<&[EventList]>,
    registry: &Registry,
    out: &mut Writer,
) {
    let none = EventList::default();
    let lists = simulated.iter().enumerate();
    let lists = lists.map(|(at, list)| [list, local.map_or(&none, |local| &local[at])]);
    write_lists(registry, lists, out);
}

/// Writes `N` lists for each type of event.
pub(super) fn write_lists<'a, const N: usize>(
    registry: &Registry,
    lists: impl Iterator<Item = [&'a EventList; N]>,
    out: &mut Writer,
) {
    write_types(out, names(registry));
    let types = registry.events.iter().zip(lists);
    let used = types.filter(|(_, lists)| lists.iter().any(|list| list.count > 0));
    out.list(used, |out, ((declared, shape), lists)| {
        out.section(declared.name, |out| {
            Layout::of(shape).write(out);
            for list in lists {
                write_values(out, list.count, &list.words);
            }
        });
    });
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let lists = [&mut contents.sim.events, &mut contents.local_events];
    read_lists(contents.registry, input, entities, lists)
}

pub(super) fn read_lists<'a, const N: usize>(
    registry: &'static Registry,
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    mut lists: [&mut Vec<EventList>; N],
) -> Decoded<()> {
    let mut room = MAX_WORDS;
    SavedTypes::read(input, names(registry))?.records(input, |at, input| {
        let (declared, shape) = registry.events[at];
        let migration = Migration::read(input, (declared.name, shape), registry, entities)?;
        for lists in &mut lists {
            let (count, words) = migration.values(input, &mut room)?;
            lists[at] = EventList {
                count,
                words: words.into(),
            };
        }
        Ok(())
    })
}
