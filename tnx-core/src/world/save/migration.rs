//! Turns values in a saved layout into values of the present type. The two are compared once, into
//! a list of steps, and whatever no step writes keeps its default.

use std::collections::BTreeMap;

use super::renames::{EntityTypes, pair};
use crate::base::bytes::{Decoded, Reader, Refusal, Writer};
use crate::lanes::Lane;
use crate::schema::layout::Layout;
use crate::schema::number::Number;
use crate::schema::{Shape, read_text, write_text};
use crate::{EntityId, Mesh};

/// What to do at a saved column and a present one.
type Step = (usize, usize, Action);

enum Action {
    Copy(usize),
    /// From one type to another, for the field with this path.
    Number(Number, Number, String),
    Variant(BTreeMap<u32, u32>),
    EntityId,
    /// Makes an `Option` hold this default, unless it holds a value.
    Fill(Vec<u32>),
    /// The steps of a saved `Some`, or else this many words to clear.
    Optional(Vec<Step>, usize),
    /// From an `Angle` that was used as a rate.
    Rate,
    /// The saved words and the present capacity, for the field with this path.
    Text(usize, usize, String),
    List(Box<List>),
}

/// How a saved list, or an array, becomes a list.
struct List {
    /// An array's length, which is not among its words.
    fixed_len: Option<usize>,
    saved_capacity: usize,
    saved_words: usize,
    capacity: usize,
    /// One item's.
    default: Vec<u32>,
    steps: Vec<Step>,
    path: String,
}

pub(super) struct Migration<'m> {
    /// The words in a saved value.
    pub saved_words: usize,
    name: String,
    default: Vec<u32>,
    steps: Vec<Step>,
    entities: &'m EntityTypes<'m>,
}

/// Writes values of `words` words each, end to end. Values with none still take up room, so that
/// a save cannot claim more of them than it has bytes.
pub(super) fn write_values(out: &mut Writer, count: usize, words: &[u32]) {
    match words.len().checked_div(count) {
        Some(width @ 1..) => out.rows(width, words),
        _ => out.rows(1, &vec![0; count]),
    }
}

impl<'m> Migration<'m> {
    /// Reads the layout that [`Layout::write`] wrote for the type that is now `shape`.
    pub fn read(
        input: &mut Reader<'_>,
        name: &str,
        shape: &Shape,
        entities: &'m EntityTypes<'m>,
    ) -> Decoded<Self> {
        let saved = Layout::read(input)?;
        let mut steps = Vec::new();
        Planner { entities }.plan(&saved, shape, (0, 0), name, &mut steps)?;
        Ok(Self {
            saved_words: saved.words(),
            name: name.to_owned(),
            default: shape.default_words(),
            steps,
            entities,
        })
    }

    pub fn convert(&self, saved: &[u32], present: &mut [u32]) -> Decoded<()> {
        present.copy_from_slice(&self.default);
        self.convert_over(saved, present)
    }

    /// As [`Self::convert`], with the default that `present` holds.
    pub fn convert_over(&self, saved: &[u32], present: &mut [u32]) -> Decoded<()> {
        self.run(&self.steps, saved, present)
    }

    fn too_long(&self, path: &str, len: usize, capacity: usize) -> Decoded<()> {
        let cause = format!("`{path}` was saved with a length of {len}, and now holds {capacity}");
        self.entities.refuse(cause, "give it more room")
    }

    /// What [`write_values`] wrote: their count, and their present words, of which `room` may come.
    pub fn values(&self, input: &mut Reader<'_>, room: &mut usize) -> Decoded<(usize, Vec<u32>)> {
        let saved = input.rows(self.saved_words)?;
        let rows = saved.chunks(self.saved_words.max(1));
        let width = self.default.len();
        let count = rows.len();
        let left = room.checked_sub(count.saturating_mul(width.max(1)));
        *room =
            left.ok_or_else(|| Refusal::File(format!("has too many values of `{}`", self.name)))?;
        let mut words = vec![0; count * width];
        for (at, row) in rows.enumerate() {
            self.convert(row, &mut words[at * width..][..width])?;
        }
        Ok((count, words))
    }

    fn run(&self, steps: &[Step], saved: &[u32], present: &mut [u32]) -> Decoded<()> {
        for (from, to, action) in steps {
            let words = &saved[*from..];
            let out = &mut present[*to..];
            match action {
                Action::Copy(len) => out[..*len].copy_from_slice(&words[..*len]),
                Action::Number(old, new, path) => {
                    if old.convert(words, *new, out).is_none() {
                        let cause = format!(
                            "`{path}` was saved as `{old}`, with a value that `{new}` cannot hold"
                        );
                        self.entities.refuse(cause, "give it a wider type")?;
                    }
                }
                Action::Variant(heirs) => out[0] = *heirs.get(&words[0]).unwrap_or(&out[0]),
                Action::EntityId => {
                    let entity = self
                        .entities
                        .id(EntityId::new(words[0], words[1], words[2]));
                    entity.to_words(0, &mut |at, word| out[at] = word);
                }
                Action::Fill(default) if out[0] == 0 => {
                    out[0] = 1;
                    out[1..=default.len()].copy_from_slice(default);
                }
                Action::Fill(_) => {}
                Action::Optional(_, clear) if words[0] == 0 => out[..*clear].fill(0),
                Action::Optional(some, _) => self.run(some, saved, present)?,
                Action::Rate => {
                    out[..2].copy_from_slice(&[words[0], (words[0] as i32 >> 31) as u32])
                }
                Action::Text(saved_words, capacity, path) => {
                    let text = read_text(&words[..*saved_words]);
                    if text.len() > *capacity {
                        self.too_long(path, text.len(), *capacity)?;
                        continue;
                    }
                    write_text(&text, &mut out[..Shape::Text(*capacity).words()]);
                }
                Action::List(list) => self.run_list(list, words, out)?,
            }
        }
        Ok(())
    }

    fn run_list(&self, list: &List, saved: &[u32], present: &mut [u32]) -> Decoded<()> {
        let (len, items) = match list.fixed_len {
            Some(len) => (len, saved),
            None => (list.saved_capacity.min(saved[0] as usize), &saved[1..]),
        };
        if len > list.capacity {
            return self.too_long(&list.path, len, list.capacity);
        }
        let width = list.default.len();
        present[..=list.capacity * width].fill(0);
        present[0] = len as u32;
        (0..len).try_for_each(|at| {
            let item = &mut present[1 + at * width..][..width];
            item.copy_from_slice(&list.default);
            self.run(&list.steps, &items[at * list.saved_words..], item)
        })
    }
}

struct Planner<'p> {
    entities: &'p EntityTypes<'p>,
}

impl Planner<'_> {
    fn plan(
        &self,
        saved: &Layout<'_>,
        shape: &Shape,
        (from, to): (usize, usize),
        path: &str,
        steps: &mut Vec<Step>,
    ) -> Decoded<()> {
        let action = match (saved, *shape) {
            (Layout::Option(saved), _) => {
                let mut some = Vec::new();
                let clear = matches!(shape, Shape::Option(_));
                self.plan_some(saved, shape, (from + 1, to), path, &mut some)?;
                Action::Optional(some, if clear { shape.words() } else { 0 })
            }
            (_, Shape::Option(_)) => return self.plan_some(saved, shape, (from, to), path, steps),
            (Layout::Array(saved, count), Shape::Array(element, len)) => {
                if len < *count {
                    self.entities.warn(format!(
                        "the saved `{path}` is cut from {count} elements to {len}"
                    ));
                }
                return (0..len.min(*count)).try_for_each(|at| {
                    let columns = (from + at * saved.words(), to + at * element.words());
                    self.plan(saved, element, columns, &format!("{path}[{at}]"), steps)
                });
            }
            (Layout::Array(old, count) | Layout::List(old, count), Shape::List(item, capacity)) => {
                let mut steps = Vec::new();
                self.plan(old, item, (0, 0), &format!("{path}[]"), &mut steps)?;
                Action::List(Box::new(List {
                    fixed_len: matches!(saved, Layout::Array(..)).then_some(*count),
                    saved_capacity: *count,
                    saved_words: old.words(),
                    capacity,
                    default: item.default_words(),
                    steps,
                    path: path.to_owned(),
                }))
            }
            (Layout::Text(_), Shape::Text(capacity)) => {
                Action::Text(saved.words(), capacity, path.to_owned())
            }
            (Layout::Opaque("Angle", 1), Shape::TurnRate) => Action::Rate,
            (Layout::Struct(saved), Shape::Struct(shape)) => {
                let names: Vec<&str> = saved.iter().map(|(name, _)| *name).collect();
                let heirs = pair(&names, shape.members.iter().map(|m| (m.name, m.was)));
                let mut from = from;
                for ((name, saved), heir) in saved.iter().zip(heirs) {
                    if let Some(heir) = heir {
                        let before = &shape.members[..heir];
                        let member = &shape.members[heir];
                        let to = to + before.iter().map(|m| m.shape.words()).sum::<usize>();
                        let path = format!("{path}.{}", member.name);
                        self.plan(saved, member.shape, (from, to), &path, steps)?;
                    } else {
                        self.entities.warn(format!(
                            "the saved `{path}.{name}` is left out, as there is no longer such a field: if it was renamed, add `#[was = \"{name}\"]`"
                        ));
                    }
                    from += saved.words();
                }
                return Ok(());
            }
            (Layout::Enum(saved), Shape::Enum(shape)) => {
                let names: Vec<&str> = saved.iter().map(|(name, _)| *name).collect();
                let heirs = pair(&names, shape.variants.iter().map(|v| (v.name, v.was)));
                for (name, _) in names.iter().zip(&heirs).filter(|(_, heir)| heir.is_none()) {
                    self.entities.warn(format!("any `{path}` that was saved as `{name}` has its default, as there is no longer such a variant"));
                }
                let heirs = saved.iter().zip(heirs);
                let words = heirs.filter_map(|(old, new)| Some((old.1, shape.variants[new?].word)));
                Action::Variant(words.collect())
            }
            (Layout::Enum(saved), Shape::Mesh) => {
                let words = saved.iter().filter_map(|(name, word)| {
                    let (_, mesh) = Mesh::BUILT_IN.iter().find(|(known, _)| known == name)?;
                    Some((*word, mesh.to_bits()))
                });
                Action::Variant(words.collect())
            }
            _ => match self.leaf(saved, &Layout::of(shape), path) {
                Some(action) => action,
                None => return self.entities.refuse_type(path, saved, &Layout::of(shape)),
            },
        };
        match (steps.last_mut(), &action) {
            (Some((start, end, Action::Copy(len))), Action::Copy(more))
                if (*start + *len, *end + *len) == (from, to) =>
            {
                *len += more;
            }
            _ => steps.push((from, to, action)),
        }
        Ok(())
    }

    /// Plans for a value that is there, whether or not the present type is an `Option`.
    fn plan_some(
        &self,
        saved: &Layout<'_>,
        shape: &Shape,
        (from, to): (usize, usize),
        path: &str,
        steps: &mut Vec<Step>,
    ) -> Decoded<()> {
        let Shape::Option(inner) = shape else {
            return self.plan(saved, shape, (from, to), path, steps);
        };
        steps.push((from, to, Action::Fill(inner.default_words())));
        self.plan(saved, inner, (from, to + 1), path, steps)
    }

    fn leaf(&self, saved: &Layout<'_>, present: &Layout<'_>, path: &str) -> Option<Action> {
        let is_heir = |old: &str, new: &str| {
            let heir = self.entities.types.heir(old);
            heir.is_some_and(|heir| self.entities.registry.entities[heir].name == new)
        };
        let copy = Action::Copy(saved.words());
        Some(match (saved, present) {
            (Layout::Number(old), Layout::Number(new)) if old == new && new.fills_its_words() => {
                copy
            }
            (Layout::Number(old), Layout::Number(new)) => Action::Number(*old, *new, path.into()),
            (Layout::Opaque(old, a), Layout::Opaque(new, b)) if (old, a) == (new, b) => copy,
            (Layout::Handle(old), Layout::Handle(new)) if is_heir(old, new) => copy,
            (Layout::EntityId, Layout::EntityId) => Action::EntityId,
            _ => return None,
        })
    }
}
