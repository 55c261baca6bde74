//! The section of shared values, with those that wait for their delay.

use super::contents::Contents;
use super::migration::{Migration, write_values};
use super::renames::{EntityTypes, Names, SavedTypes, write_types};
use crate::base::bytes::{Decoded, Reader, Writer, ensure};
use crate::schema::layout::Layout;
use crate::schema::{MAX_WORDS, Registry};
use crate::sim::{MAX_DELAY, SharedValues};

pub(super) fn names(registry: &Registry) -> impl Iterator<Item = Names> {
    let types = registry.shared.iter();
    types.map(|(declared, shape, _)| (declared.name, shape.was()))
}

pub(super) fn write(shared: &SharedValues, registry: &Registry, out: &mut Writer) {
    write_types(out, names(registry));
    let types = registry.shared.iter().zip(&shared.values);
    out.list(
        types.filter(|(_, value)| value.used),
        |out, ((declared, shape, _), value)| {
            out.section(declared.name, |out| {
                Layout::of(shape).write(out);
                out.list(&value.due, |out, due| out.long(*due));
                let words: Vec<u32> = value.words.iter().chain(&value.waiting).copied().collect();
                write_values(out, 1 + value.due.len(), &words);
            });
        },
    );
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let registry = contents.registry;
    SavedTypes::read(input, names(registry))?.records(input, |at, input| {
        let (declared, shape, delay) = registry.shared[at];
        let migration = Migration::read(input, (declared.name, shape), registry, entities)?;
        let due = input.list(MAX_DELAY as usize, Reader::tick)?;
        let (count, words) = migration.values(input, &mut ((1 + due.len()) * MAX_WORDS))?;
        let is_sound = count == 1 + due.len() && due.is_sorted();
        ensure(is_sound, "the values that wait are out of order")?;

        let value = &mut contents.sim.shared.values[at];
        let width = shape.words();
        value.words.copy_from_slice(&words[..width]);
        value.used = true;
        for (place, due) in (1..).zip(due) {
            // If the delay has been shortened, these must not hold up the values that follow.
            value.schedule(due.min(contents.tick + u64::from(delay)), |put| {
                (0..width).for_each(|word| put(word, words[place * width + word]));
            });
        }
        Ok(())
    })
}
