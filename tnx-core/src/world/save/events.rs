//! The section of the last tick's events, which the next tick may still read.

use super::contents::Contents;
use super::migration::write_values;
use super::records;
use super::renames::EntityTypes;
use crate::base::bytes::{Decoded, Reader, Writer};
use crate::schema::Registry;
use crate::sim::EventList;

/// The most words in all events together: 256 MiB.
const MAX_WORDS: usize = 1 << 26;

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
    let used = lists
        .enumerate()
        .filter(|(_, lists)| lists.iter().any(|list| list.count > 0));
    records::write(out, &registry.events, used, |out, lists| {
        for list in lists {
            write_values(out, list.count, &list.words);
        }
    });
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let lists = [&mut contents.sim.events, &mut contents.local_events];
    read_lists(input, entities, lists)
}

pub(super) fn read_lists<'a, const N: usize>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    mut lists: [&mut Vec<EventList>; N],
) -> Decoded<()> {
    let mut room = MAX_WORDS;
    let types = &entities.registry.events;
    records::read(input, types, entities, |at, migration, input| {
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
