//! A save's section of authority state: each `SyncVar` and `SyncList`, and the changes that are on
//! their way.

use std::collections::BTreeMap;

use super::Schema;
use super::constructs::names;
use super::contents::Contents;
use super::renames::{EntityTypes, SavedTypes, read_fields, source, write_types};
use crate::base::bytes::{Decoded, Reader, Writer, damaged};
use crate::schema::Spelling;
use crate::sim::construct::ConstructInfo;
use crate::{Context, schema};

/// The synced fields of one construct type.
#[derive(Default)]
struct Kind {
    /// Each one's path and type.
    fields: Vec<(Vec<&'static str>, String)>,
    /// For each construct its slot and generation, and then each field's length and words.
    words: Vec<u32>,
}

pub(super) fn write(context: &Context, out: &mut Writer) {
    let mut kinds = BTreeMap::<u32, Kind>::new();
    (context.sim.constructs).read_networked(&mut |[key, slot, generation], nth, path, field| {
        let Kind { fields, words } = kinds.entry(key).or_default();
        if fields.len() == nth as usize {
            let names = path.steps().iter().map(|(name, _)| *name).collect();
            fields.push((names, Spelling::of(field.speller())));
        }
        if nth == 0 {
            words.extend([slot, generation]);
        }
        let start = words.len();
        words.push(0);
        field.save(words);
        words[start] = (words.len() - start - 1) as u32;
    });
    let pending = context.pending_changes();
    if kinds.is_empty() && pending.is_empty() {
        return;
    }
    let types = ConstructInfo::all();
    write_types(out, names());
    let used = types
        .iter()
        .filter_map(|info| Some((info.name, kinds.get(&info.key)?)));
    out.list(used, |out, (name, kind)| {
        out.section(name, |out| {
            out.list(&kind.fields, |out, (path, spelling)| {
                out.list(path, |out, name| out.name(name));
                out.name(spelling);
            });
            out.rows(1, &kind.words);
        });
    });
    out.long(Schema::of_types(context.env.registry).hash());
    out.rows(1, &pending);
}

/// Comes after the constructs' own section. A hand-over has the values in another.
pub(super) fn read(
    input: &mut Reader<'_>,
    entities: &EntityTypes<'_>,
    contents: &mut Contents,
) -> Decoded<()> {
    let has_values = entities.losses.is_none();
    SavedTypes::read(input, names())?.records(input, |kind, input| {
        let saved = read_fields(input)?;
        let info = ConstructInfo::all()[kind];
        let words = input.rows(1)?;
        let mut rest = schema::Reader::new(&words);
        let cut_off = || damaged("a synced value is cut off");
        while let Some(&[slot, generation]) = rest.take(2).filter(|_| has_values) {
            let values = saved.iter().map(|_| rest.counted());
            let values: Vec<&[u32]> = values.collect::<Option<_>>().ok_or_else(cut_off)?;
            // A type that has lost all its synced fields is no longer found.
            let id = [info.key, slot, generation];
            let Some(mut owner) = contents.sim.constructs.networked(id) else {
                continue;
            };
            let mut outcome = Ok(());
            owner.fields(&mut |path, field| {
                let Some(at) = source(&path.steps(), &saved) else {
                    return;
                };
                let old = saved[at].1;
                let new = Spelling::of(field.speller());
                if old != new {
                    outcome = entities.refuse_type(&format!("{}.{path}", info.name), &old, &new);
                } else if field.load(&mut schema::Reader::new(values[at])).is_none() {
                    outcome = Err(damaged("a synced value does not fit its type"));
                }
            });
            outcome?;
        }
        Ok(())
    })?;
    let schema = input.long()?;
    let pending = input.rows(1)?;
    if schema == Schema::of_types(entities.registry).hash() {
        contents.pending = pending;
    } else if !pending.is_empty() {
        tracing::warn!(
            "what the authority had staged in the save's last tick is left out, as the game's types have changed"
        );
    }
    Ok(())
}
