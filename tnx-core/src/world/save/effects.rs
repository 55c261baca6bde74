//! The sections of the effects that are on their way, and of the totals.

use super::contents::Contents;
use super::migration::{Migration, write_values};
use super::records;
use super::renames::EntityTypes;
use crate::base::bytes::{Decoded, Reader, Writer, ensure};
use crate::schema::Registry;
use crate::schema::layout::Layout;
use crate::sim::construct::ConstructInfo;
use crate::sim::sweep::{Effects, Receiver};

/// The most words in all effects together: 256 MiB.
const MAX_WORDS: usize = 1 << 26;
/// The most `#[receive]` methods.
const MAX_RECEIVERS: usize = 1 << 16;

/// For each receiver that has any: the place, the id and the generation of each, and then their words.
pub(super) fn write(effects: &Effects, out: &mut Writer) {
    if effects.sent.is_empty() {
        return;
    }
    let sent_to = |number: u32| {
        (0..)
            .zip(&effects.sent)
            .filter(move |(_, it)| it.receiver == number)
    };
    let used = (0..)
        .zip(Receiver::all())
        .filter(|(number, _)| sent_to(*number).next().is_some());
    out.list(used, |out, (number, receiver)| {
        out.name(receiver.target);
        out.section(receiver.effect, |out| {
            let sent = || sent_to(number);
            let rows = sent().flat_map(|(place, sent)| [place, sent.id, sent.generation]);
            out.rows(3, &rows.collect::<Vec<u32>>());
            Layout::of(receiver.shape).write(out);
            let words = sent().flat_map(|(_, sent)| effects.effect(sent)).copied();
            write_values(out, sent().count(), &words.collect::<Vec<_>>());
        });
    });
}

pub(super) fn read<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let registry = entities.registry;
    let mut room = MAX_WORDS;
    let mut messages = Vec::new();
    input.list(MAX_RECEIVERS, |input| {
        let saved = input.name()?;
        let (effect, mut input) = input.section()?;
        let heir = (entities.types.heir(saved).map(|table| registry.entities[table].name))
            .or(ConstructInfo::all().iter().find(|it| it.was.contains(&saved)).map(|it| it.name));
        let is_heir = |it: &&Receiver| {
            it.target == heir.unwrap_or(saved) && (it.effect == effect || it.shape.was().contains(&effect))
        };
        let Some(number) = Receiver::all().iter().position(is_heir) else {
            tracing::warn!("each `{effect}` on its way to a `{saved}` is left out, as that no longer receives it");
            return Ok(());
        };
        let receiver = Receiver::all()[number];
        let rows = input.rows(3)?;
        let migration = Migration::read(&mut input, receiver.effect, receiver.shape, entities)?;
        let (count, words) = migration.values(&mut input, &mut room)?;
        ensure(count * 3 == rows.len() && input.is_empty(), "an effect has no recipient")?;
        let width = receiver.shape.words();
        for (at, row) in rows.chunks(3).enumerate() {
            messages.push((row[0], number as u32, [&row[1..], &words[at * width..][..width]].concat()));
        }
        Ok(())
    })?;
    messages.sort_by_key(|(place, ..)| *place);
    for (_, receiver, message) in messages {
        contents.sim.effects.push(receiver, &message);
    }
    Ok(())
}

pub(super) fn write_totals(totals: &[Vec<u32>], registry: &Registry, out: &mut Writer) {
    if totals.iter().flatten().any(|word| *word != 0) {
        let all = totals.iter().enumerate();
        records::write(out, &registry.totals, all, |out, words| {
            write_values(out, 1, words)
        });
    }
}

pub(super) fn read_totals<'a>(
    input: &mut Reader<'a>,
    entities: &EntityTypes<'a>,
    contents: &mut Contents,
) -> Decoded<()> {
    let types = &entities.registry.totals;
    let mut room = MAX_WORDS;
    records::read(input, types, entities, |at, migration, input| {
        let (count, words) = migration.values(input, &mut room)?;
        contents.sim.totals[at] = words;
        ensure(count == 1, "a total has several values")
    })
}
