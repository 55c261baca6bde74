//! The section of shared values, with those that wait for their delay.

use super::contents::Contents;
use super::migration::write_values;
use super::records;
use super::renames::EntityTypes;
use crate::base::bytes::{Decoded, Reader, Writer, ensure};
use crate::schema::{MAX_WORDS, Registry};
use crate::sim::{MAX_DELAY, SharedValues};

pub(super) fn types(registry: &Registry) -> Vec<records::Type> {
    registry.shared.iter().map(|it| (it.0, it.1)).collect()
}

pub(super) fn write(shared: &SharedValues, registry: &Registry, out: &mut Writer) {
    let used = shared.values.iter().enumerate().filter(|(_, it)| it.used);
    records::write(out, &types(registry), used, |out, value| {
        out.list(&value.due, |out, due| out.long(*due));
        let words: Vec<u32> = value.words.iter().chain(&value.waiting).copied().collect();
        write_values(out, 1 + value.due.len(), &words);
    });
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let registry = entities.registry;
    let types = &types(registry);
    records::read(input, types, entities, |at, migration, input| {
        let (_, shape, delay) = registry.shared[at];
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
