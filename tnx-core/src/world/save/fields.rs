//! What a hand-over holds of a construct and a save does not: its plain and local fields, by name.

use super::plain::{Packer, Unpacker, Value};
use super::renames::source;
use crate::base::bytes::{Decoded, damaged};
use crate::schema::FieldPath;
use crate::sim::construct::{ConstructInfo, ConstructKey, Constructs};

/// Each field of a construct by its path, with its value unless that is not plain data.
pub(super) type Fields = Vec<(String, Option<Value>)>;

pub(super) fn pack(constructs: &mut Constructs, key: ConstructKey, packer: &mut Packer) -> Fields {
    let mut fields = Vec::new();
    let mut words = constructs.fields(key).into_iter();
    (ConstructInfo::all()[key.kind].visit_types)(None, &mut |path, spell| {
        let value = words.next().and_then(|it| packer.pack(spell, &mut &it[..]));
        fields.push((path.to_string(), value));
    });
    let values = constructs.pools[key.kind].values.any_mut();
    values.visit_locals(key.slot, &mut |path, field| {
        let plain = field.map(|field| field.get());
        let value = plain.and_then(|(spell, words)| packer.pack(spell, &mut &words[..]));
        fields.push((path.to_string(), value));
    });
    fields
}

/// The words for each of a construct's local fields, or `None` where none were carried over.
pub(super) type Locals = Vec<Option<Vec<u32>>>;

/// Sets the fields that are simulation state, and gives the words for the local ones.
pub(super) fn unpack(
    saved: &Fields,
    constructs: &mut Constructs,
    key: ConstructKey,
    unpacker: &mut Unpacker<'_>,
) -> Decoded<Locals> {
    let info = ConstructInfo::all()[key.kind];
    let saved = saved
        .iter()
        .map(|(path, value)| (path.split('.').collect(), value));
    let saved: Vec<(Vec<&str>, _)> = saved.collect();
    let mut is_left = vec![true; saved.len()];
    let mut convert = |path: &FieldPath<'_>, present: Option<_>| {
        let at = source(&path.steps(), &saved)?;
        is_left[at] = false;
        let path = format!("{}.{path}", info.name);
        let (Some(value), Some((spell, default))) = (saved[at].1, present) else {
            unpacker.types.warn(format!(
                "`{path}` is `#[local]` and not plain data, so it starts from its default"
            ));
            return None;
        };
        Some(unpacker.unpack(value, spell, default, &path))
    };

    let mut defaults = constructs.fields(key).into_iter().enumerate();
    let mut changes = Vec::new();
    (info.visit_types)(None, &mut |path, spell| {
        if let Some((at, default)) = defaults.next() {
            let words = convert(path, Some((spell, default)));
            changes.extend(words.map(|words| words.map(|words| (at, words))));
        }
    });
    let mut locals = Vec::new();
    let values = constructs.pools[key.kind].values.any_mut();
    values.visit_locals(key.slot, &mut |path, field| {
        locals.push(convert(path, field.map(|field| field.get())).transpose());
    });
    for ((path, _), _) in saved.iter().zip(is_left).filter(|(_, is_left)| *is_left) {
        let owner = info.name;
        let name = path[path.len() - 1];
        unpacker.types.warn(format!(
            "the saved `{owner}.{}` is left out, as there is no longer such a field: if it was renamed, add `#[was = \"{name}\"]`",
            path.join(".")
        ));
    }
    let changes = changes.into_iter().collect::<Decoded<Vec<_>>>()?;
    (constructs.set_fields(key, &changes))
        .ok_or_else(|| damaged("a field does not fit its type"))?;
    locals.into_iter().collect()
}

pub(super) fn set_locals(constructs: &mut Constructs, all: &[(ConstructKey, Locals)]) {
    for (key, locals) in all {
        let mut locals = locals.iter();
        if let Some(pool) = constructs.holder(*key) {
            pool.values
                .any_mut()
                .visit_locals(key.slot, &mut |_, field| {
                    if let (Some(Some(words)), Some(field)) = (locals.next(), field) {
                        field.set(words);
                    }
                });
        }
    }
}
