//! Plain data between two builds. The old one turns words into a tree with names, and the new one
//! turns that into words of the type that it has now.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::migration::Migration;
use super::renames::EntityTypes;
use crate::Data;
use crate::base::bytes::{self, Decoded, damaged, ensure};
use crate::schema::layout::Layout;
use crate::schema::{Outline, Shape, Spell};
use crate::sim::construct::ConstructInfo;

#[derive(Data)]
pub(super) enum Value {
    /// The number of its layout, and its words.
    Field(usize, Vec<u32>),
    Named(String, Vec<u32>),
    /// With the words that follow the items of a `SyncList`.
    Rows(Vec<Vec<Value>>, Vec<u32>),
    /// A struct is a variant with no name.
    Variant(String, Vec<(String, Value)>),
}

/// Makes values, and keeps the layouts that they refer to.
#[derive(Default)]
pub(super) struct Packer {
    shapes: Vec<&'static Shape>,
}

impl Packer {
    pub fn layout(&mut self, shape: &'static Shape) -> usize {
        let known = self.shapes.iter().position(|it| std::ptr::eq(*it, shape));
        known.unwrap_or_else(|| {
            self.shapes.push(shape);
            self.shapes.len() - 1
        })
    }

    pub fn layouts(&self) -> Vec<Vec<u8>> {
        self.shapes.iter().copied().map(Layout::bytes_of).collect()
    }

    /// Takes one value of a type off `words`.
    pub fn pack(&mut self, spell: Spell, words: &mut &[u32]) -> Option<Value> {
        let mut take = |count: usize| words.split_off(..count).map(<[u32]>::to_vec);
        Some(match Outline::of(spell) {
            Outline::Field(shape) => Value::Field(self.layout(shape), take(shape.words())?),
            Outline::Named(name) if name == "String" => {
                let len = take(1)?;
                let text = take((len[0] as usize).div_ceil(4))?;
                Value::Named(name, [len, text].concat())
            }
            Outline::Named(name) => Value::Named(name, take(2)?),
            Outline::Rows(name, row, len) => {
                let count = len.or_else(|| Some(take(1)?[0] as usize))?;
                let rows = (0..count).map(|_| {
                    let before = words.len();
                    let row: Option<_> = row.iter().map(|it| self.pack(*it, words)).collect();
                    if len.is_none() && words.len() == before {
                        words.split_off_first()?;
                    }
                    row
                });
                let rows = rows.collect::<Option<_>>()?;
                let numbers = if name == "SyncList<" { count + 1 } else { 0 };
                Value::Rows(rows, words.split_off(..numbers)?.to_vec())
            }
            Outline::Variants(mut variants, _) => {
                let tag = if variants[0].0.is_empty() {
                    0
                } else {
                    take(1)?[0]
                };
                let (name, fields) = variants.drain(..).nth(tag as usize)?;
                let fields = fields.into_iter();
                let fields = fields.map(|(name, it)| Some((name, self.pack(it, words)?)));
                Value::Variant(name, fields.collect::<Option<_>>()?)
            }
        })
    }
}

/// The words of a type's default.
fn blank(spell: Spell) -> Vec<u32> {
    match Outline::of(spell) {
        Outline::Field(shape) => shape.default_words(),
        Outline::Named(name) => vec![0; if name == "String" { 1 } else { 2 }],
        Outline::Rows(_, row, Some(len)) => {
            Vec::from_iter(row.into_iter().flat_map(blank)).repeat(len)
        }
        Outline::Rows(name, ..) => vec![0; if name == "SyncList<" { 2 } else { 1 }],
        Outline::Variants(_, blank) => blank(),
    }
}

/// Whether words of the type that was called `old` mean the same as those of `new`.
fn is_heir(old: &str, new: &str) -> bool {
    let id = |name| format!("ConstructId<{name}>");
    let mut types = ConstructInfo::all().iter();
    old == new
        || types.any(|it| {
            it.was
                .iter()
                .any(|was| id(was) == old && id(&it.name) == new)
        })
}

/// Turns values into words.
pub(super) struct Unpacker<'a> {
    pub layouts: &'a [Vec<u8>],
    pub types: &'a EntityTypes<'a>,
    /// By layout and path, since a list has many values of one field.
    pub migrations: BTreeMap<(usize, String), Migration<'a>>,
}

impl<'a> Unpacker<'a> {
    pub fn migration(
        &mut self,
        layout: usize,
        path: &str,
        shape: &Shape,
    ) -> Decoded<&Migration<'a>> {
        Ok(match self.migrations.entry((layout, path.to_owned())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let layout = self.layouts.get(layout).map_or(&[][..], Vec::as_slice);
                let layout = &mut bytes::Reader::new(layout);
                new.insert(Migration::read(layout, path, shape, self.types)?)
            }
        })
    }

    /// Converts a field type's words, over the default that `present` holds.
    pub fn field(
        &mut self,
        (layout, words): (usize, &[u32]),
        path: &str,
        shape: &Shape,
        present: &mut [u32],
    ) -> Decoded<()> {
        let migration = self.migration(layout, path, shape)?;
        ensure(migration.saved_words == words.len(), "a value is cut off")?;
        migration.convert_over(words, present)
    }

    /// The words of `value` as the type `spell`. What it lacks or does not fit comes from `default`.
    pub fn unpack(
        &mut self,
        value: &Value,
        spell: Spell,
        mut default: Vec<u32>,
        path: &str,
    ) -> Decoded<Vec<u32>> {
        match (value, Outline::of(spell)) {
            (Value::Field(layout, words), Outline::Field(shape)) => {
                self.field((*layout, words), path, shape, &mut default)?;
            }
            // The constructs' own section has bound it.
            (Value::Named(old, _), Outline::Named(new))
                if old.starts_with("View<") && new.starts_with("View<") => {}
            (Value::Named(old, words), Outline::Named(new)) if is_heir(old, &new) => {
                default.clone_from(words)
            }
            (Value::Rows(rows, numbers), Outline::Rows(name, row, len))
                if rows.iter().all(|it| it.len() == row.len())
                    && (name != "Option<" || rows.len() < 2) =>
            {
                default = self.rows(rows, &row, len, path)?;
                match name.as_str() {
                    "SyncList<" if numbers.is_empty() => default.extend(0..=rows.len() as u32),
                    "SyncList<" => default.extend(numbers),
                    _ => {}
                }
            }
            (Value::Variant(name, saved), Outline::Variants(variants, _)) => {
                match variants.iter().position(|(known, _)| known == name) {
                    Some(tag) => {
                        let tag_word = (!name.is_empty()).then_some(tag as u32);
                        let path = tag_word.map_or(path.to_owned(), |_| format!("{path}::{name}"));
                        return self.variant(saved, tag_word, &variants[tag].1, &default, &path);
                    }
                    None => self.types.warn(format!("any `{path}` that was saved as `{name}` has its default, as there is no longer such a variant")),
                }
            }
            _ => self.types.warn(format!(
                "`{path}` was saved as another type, so it starts from its default"
            )),
        }
        Ok(default)
    }

    fn rows(
        &mut self,
        rows: &[Vec<Value>],
        row: &[Spell],
        len: Option<usize>,
        path: &str,
    ) -> Decoded<Vec<u32>> {
        let count = len.unwrap_or(rows.len());
        if count < rows.len() {
            self.types.warn(format!(
                "the saved `{path}` is cut from {} elements to {count}",
                rows.len()
            ));
        }
        let mut words = Vec::from_iter(len.is_none().then_some(count as u32));
        let paths = (0..row.len()).map(|column| match row.len() {
            1 => format!("{path}[]"),
            _ => format!("{path}.{column}"),
        });
        let paths: Vec<String> = paths.collect();
        for at in 0..count {
            let before = words.len();
            for (column, spell) in row.iter().enumerate() {
                words.extend(match rows.get(at) {
                    Some(row) => {
                        self.unpack(&row[column], *spell, blank(*spell), &paths[column])?
                    }
                    None => blank(*spell),
                });
            }
            words.extend((len.is_none() && words.len() == before).then_some(0));
        }
        Ok(words)
    }

    fn variant(
        &mut self,
        saved: &[(String, Value)],
        tag: Option<u32>,
        fields: &[(String, Spell)],
        default: &[u32],
        path: &str,
    ) -> Decoded<Vec<u32>> {
        for (name, _) in saved
            .iter()
            .filter(|old| fields.iter().all(|new| new.0 != old.0))
        {
            self.types.warn(format!(
                "the saved `{path}.{name}` is left out, as there is no longer such a field"
            ));
        }
        let mut words = Vec::from_iter(tag);
        // A default of another variant says nothing of these fields.
        let mut defaults = default.strip_prefix(&words[..]);
        for (name, spell) in fields {
            let default = match &mut defaults {
                Some(rest) => {
                    let all = *rest;
                    Packer::default()
                        .pack(*spell, rest)
                        .ok_or_else(|| damaged("a default"))?;
                    all[..all.len() - rest.len()].to_vec()
                }
                None => blank(*spell),
            };
            words.extend(match saved.iter().find(|(old, _)| old == name) {
                Some((_, value)) => {
                    self.unpack(value, *spell, default, &format!("{path}.{name}"))?
                }
                None => default,
            });
        }
        Ok(words)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use proptest::prelude::{any, proptest};

    use super::*;
    use crate::schema::encoded;

    type Sample = (
        Vec<Option<String>>,
        BTreeMap<i16, [u64; 2]>,
        VecDeque<[bool; 0]>,
        Box<usize>,
    );

    proptest! {
        #[test]
        fn data_of_an_unchanged_type_keeps_its_words(sample in any::<Sample>()) {
            let words = encoded(&sample);
            let mut packer = Packer::default();
            let value = packer.pack(Sample::spell, &mut &words[..]).unwrap();
            let registry = crate::World::builder().capacity(1).threads(1).build().unwrap().env.registry;
            let no_types = &mut bytes::Reader::new(&[0; 4]);
            let mut unpacker = Unpacker {
                layouts: &packer.layouts(),
                types: &EntityTypes::read(no_types, registry).unwrap(),
                migrations: BTreeMap::new(),
            };
            let default = blank(Sample::spell);
            assert_eq!(default, encoded(&Sample::blank()));
            assert_eq!(unpacker.unpack(&value, Sample::spell, default, "").ok(), Some(words));
        }
    }
}
