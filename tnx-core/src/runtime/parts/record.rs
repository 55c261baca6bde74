//! A record's bytes: little-endian words, which are a run of changes. Each starts with a word that
//! holds its kind and its length, and names its type by the key of its name.

use crate::EntityId;
use crate::schema::Reader;

/// The most bytes in one record.
pub(crate) const MAX_BYTES: usize = 60 << 10;
pub(crate) const MAX_WORDS: usize = MAX_BYTES / 4;

const SPAWN: u32 = 1;
const WRITE: u32 = 2;
const DESPAWN: u32 = 3;
const EMIT: u32 = 4;
const FIELD: u32 = 5;

/// A construct, as every peer names it: its type's key, its slot and its generation.
pub(crate) type ConstructName = [u32; 3];

#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    /// `words` are those of the components that are not local.
    Spawn {
        key: u32,
        ticket: u64,
        words: &'a [u32],
    },
    /// `values` holds, for each value in order of its place, its first column and then its words.
    Write {
        entity: EntityId,
        values: &'a [u32],
    },
    Despawn(EntityId),
    Emit {
        key: u32,
        words: &'a [u32],
    },
    /// `field` counts the construct's `SyncVar`s and `SyncList`s, those of its parts included.
    Field {
        construct: ConstructName,
        field: u32,
        words: &'a [u32],
    },
}

impl<'a> Change<'a> {
    /// Its words, which are of use only if they fit in a record.
    pub fn encode(self) -> Box<[u32]> {
        let name = |entity: EntityId| [entity.key, entity.id, entity.generation];
        let (kind, lead, rest): (u32, &[u32], &[u32]) = match self {
            Self::Spawn { key, ticket, words } => {
                (SPAWN, &[key, ticket as u32, (ticket >> 32) as u32], words)
            }
            Self::Write { entity, values } => (WRITE, &name(entity), values),
            Self::Despawn(entity) => (DESPAWN, &name(entity), &[]),
            Self::Emit { key, words } => (EMIT, &[key], words),
            Self::Field {
                construct: [key, slot, generation],
                field,
                words,
            } => (FIELD, &[key, slot, generation, field], words),
        };
        let head = kind | ((lead.len() + rest.len()) as u32) << 8;
        [&[head][..], lead, rest].concat().into()
    }

    /// Takes the first change off `words`.
    pub fn take(words: &mut Reader<'a>) -> Result<Self, &'static str> {
        let cut_off = "a change is cut off";
        let head = words.word().ok_or(cut_off)?;
        let body = words.take((head >> 8) as usize).ok_or(cut_off)?;
        Ok(match (head & 0xff, body) {
            (SPAWN, &[key, low, high, ref words @ ..]) => Self::Spawn {
                key,
                ticket: u64::from(high) << 32 | u64::from(low),
                words,
            },
            (WRITE, &[key, id, generation, ref values @ ..]) => Self::Write {
                entity: EntityId::new(key, id, generation),
                values,
            },
            (DESPAWN, &[key, id, generation]) => Self::Despawn(EntityId::new(key, id, generation)),
            (EMIT, &[key, ref words @ ..]) => Self::Emit { key, words },
            (FIELD, &[key, slot, generation, field, ref words @ ..]) => Self::Field {
                construct: [key, slot, generation],
                field,
                words,
            },
            _ => return Err("a change is of no known kind"),
        })
    }
}

/// The words of a record's bytes.
pub(crate) fn words_of(bytes: &[u8]) -> Result<Vec<u32>, String> {
    match bytes.as_chunks() {
        _ if bytes.len() > MAX_BYTES => Err(format!(
            "it has {} bytes, and the limit is {MAX_BYTES}",
            bytes.len()
        )),
        (words, []) => Ok(words.iter().copied().map(u32::from_le_bytes).collect()),
        _ => Err("it is not made of whole words".to_owned()),
    }
}
