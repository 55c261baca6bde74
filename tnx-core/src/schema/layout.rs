//! A type's layout as a save records it: the names and kinds of the fields behind its words.

use super::number::Number;
use super::{EntityInfo, MAX_WORDS, Shape};
use crate::base::bytes::{Decoded, Reader, Writer, damaged, ensure};

/// How deep a type's fields may nest.
const MAX_DEPTH: usize = 64;
/// The most fields and variants in one type, nested ones included.
const MAX_PARTS: usize = 1 << 16;

const NUMBER: u8 = 0;
const OPAQUE: u8 = 1;
const HANDLE: u8 = 2;
const ENTITY_ID: u8 = 3;
const OPTION: u8 = 4;
const ARRAY: u8 = 5;
const STRUCT: u8 = 6;
const ENUM: u8 = 7;
const LIST: u8 = 8;
const TEXT: u8 = 9;

#[derive(Debug, derive_more::Display)]
pub(crate) enum Layout<'a> {
    Number(Number),
    /// Words that are copied to a type of the same name and size, and to no other.
    #[display("{_0}")]
    Opaque(&'a str, usize),
    #[display("Handle<{_0}>")]
    Handle(&'a str),
    EntityId,
    #[display("Option<{_0}>")]
    Option(Box<Self>),
    #[display("[{_0}; {_1}]")]
    Array(Box<Self>, usize),
    #[display("ArrayVec<{_0}, {_1}>")]
    List(Box<Self>, usize),
    #[display("ArrayString<{_0}>")]
    Text(usize),
    #[display("struct")]
    Struct(Vec<(&'a str, Self)>),
    #[display("enum")]
    Enum(Vec<(&'a str, u32)>),
}

impl<'a> Layout<'a> {
    pub fn of(shape: &Shape) -> Self {
        let opaque = |name| Self::Opaque(name, shape.words());
        let integer = |bits, signed| Self::Number(Number::integer(bits, signed));
        match *shape {
            Shape::Bool => integer(1, false),
            Shape::Int { bits, signed } => integer(bits, signed),
            Shape::Fixed32 => Self::Number(Number::FIXED32),
            Shape::Fixed64 => Self::Number(Number::FIXED64),
            Shape::Unit32 => Self::Number(Number::UNIT32),
            Shape::Float => Self::Number(Number::Float),
            Shape::Angle => opaque("Angle"),
            Shape::TurnRate => opaque("TurnRate"),
            Shape::List(item, capacity) => Self::List(Box::new(Self::of(item)), capacity),
            Shape::Text(capacity) => Self::Text(capacity),
            Shape::Vec3 => opaque("Vec3"),
            Shape::Quat => opaque("Quat"),
            Shape::Color => opaque("Color"),
            Shape::Mesh => opaque("Mesh"),
            Shape::Opaque { name, .. } => opaque(name),
            Shape::Handle { target, .. } => Self::Handle(target),
            Shape::EntityId => Self::EntityId,
            Shape::Option(inner) => Self::Option(Box::new(Self::of(inner))),
            Shape::Array(element, len) => Self::Array(Box::new(Self::of(element)), len),
            Shape::Struct(shape) => {
                let members = shape.members.iter();
                Self::Struct(members.map(|m| (m.name, Self::of(m.shape))).collect())
            }
            Shape::Enum(shape) => {
                Self::Enum(shape.variants.iter().map(|v| (v.name, v.word)).collect())
            }
        }
    }

    /// An entity without its local components.
    pub fn of_simulated(info: &EntityInfo) -> Self {
        let mut layout = Self::of(info.shape);
        if let Self::Struct(members) = &mut layout {
            let mut parts = info.parts.iter();
            members.retain(|_| parts.next().is_some_and(|part| !part.local));
        }
        layout
    }

    pub fn words(&self) -> usize {
        match self {
            Self::Number(number) => number.words(),
            Self::Opaque(_, words) => *words,
            Self::Handle(_) => 2,
            Self::EntityId => 3,
            Self::Option(inner) => 1 + inner.words(),
            Self::Array(element, len) => element.words().saturating_mul(*len),
            Self::List(item, capacity) => item.words().saturating_mul(*capacity).saturating_add(1),
            Self::Text(capacity) => 1 + capacity.div_ceil(4),
            Self::Struct(members) => members.iter().map(|(_, member)| member.words()).sum(),
            Self::Enum(_) => 1,
        }
    }

    pub fn write(&self, out: &mut Writer) {
        match self {
            Self::Number(number) => out.bytes.extend([NUMBER, number.code()]),
            Self::Opaque(name, words) => {
                out.byte(OPAQUE);
                out.name(name);
                out.word(*words as u32);
            }
            Self::Handle(target) => {
                out.byte(HANDLE);
                out.name(target);
            }
            Self::EntityId => out.byte(ENTITY_ID),
            Self::Option(inner) => {
                out.byte(OPTION);
                inner.write(out);
            }
            Self::Text(capacity) => {
                out.byte(TEXT);
                out.word(*capacity as u32);
            }
            Self::Array(element, len) | Self::List(element, len) => {
                out.byte(if matches!(self, Self::List(..)) {
                    LIST
                } else {
                    ARRAY
                });
                element.write(out);
                out.word(*len as u32);
            }
            Self::Struct(members) => {
                out.byte(STRUCT);
                out.list(members, |out, (name, member)| {
                    out.name(name);
                    member.write(out);
                });
            }
            Self::Enum(variants) => {
                out.byte(ENUM);
                out.list(variants, |out, (name, word)| {
                    out.name(name);
                    out.word(*word);
                });
            }
        }
    }

    pub fn read(input: &mut Reader<'a>) -> Decoded<Self> {
        Self::read_within(input, MAX_DEPTH, &mut { MAX_PARTS })
    }

    pub fn bytes_of(shape: &Shape) -> Vec<u8> {
        Writer::bytes_of(|out| Self::of(shape).write(out))
    }

    fn read_within(input: &mut Reader<'a>, depth: usize, parts: &mut usize) -> Decoded<Self> {
        ensure(depth > 0 && *parts > 0, "a type is too intricate")?;
        *parts -= 1;
        let mut inner = |input: &mut Reader<'a>| Self::read_within(input, depth - 1, parts);
        let unknown = || damaged("a field is of no known kind");
        let layout = match input.byte()? {
            NUMBER => Self::Number(Number::from_code(input.byte()?).ok_or_else(unknown)?),
            OPAQUE => Self::Opaque(input.name()?, input.word()? as usize),
            HANDLE => Self::Handle(input.name()?),
            ENTITY_ID => Self::EntityId,
            OPTION => Self::Option(Box::new(inner(input)?)),
            ARRAY => Self::Array(Box::new(inner(input)?), input.word()? as usize),
            LIST => Self::List(Box::new(inner(input)?), input.word()? as usize),
            TEXT => Self::Text(input.word()? as usize),
            STRUCT => Self::Struct(input.list(MAX_PARTS, |i| Ok((i.name()?, inner(i)?)))?),
            ENUM => {
                let variants = input.list(*parts, |i| Ok((i.name()?, i.word()?)))?;
                *parts -= variants.len();
                Self::Enum(variants)
            }
            _ => return Err(unknown()),
        };
        ensure(layout.words() <= MAX_WORDS, "a type is too large").map(|()| layout)
    }
}

/// In order, each a subject, such as a field's path, and what that is.
pub(crate) type Facts = Vec<(String, String)>;

/// A field type in one line, with all that is nested in it.
pub(crate) fn spell(shape: &Shape) -> String {
    let facts = fields(&Layout::of(shape)).into_iter();
    let facts: Vec<String> = facts
        .map(|(subject, kind)| {
            format!("{subject} {kind}")
                .replace('`', "")
                .trim()
                .to_owned()
        })
        .collect();
    match &facts[..] {
        [only] => only.clone(),
        _ => format!("{{ {} }}", facts.join(", ")),
    }
}

pub(crate) fn fields(layout: &Layout<'_>) -> Facts {
    let mut facts = Vec::new();
    add_fields("", layout, &mut facts);
    facts
}

pub(crate) fn add_fields(path: &str, layout: &Layout<'_>, facts: &mut Facts) {
    let below = |name: &str| match path {
        "" => name.to_owned(),
        _ => format!("{path}.{name}"),
    };
    match layout {
        Layout::Struct(members) => {
            for (name, member) in members {
                add_fields(&below(name), member, facts);
            }
        }
        Layout::Enum(variants) => {
            let variants = variants.iter();
            facts.extend(variants.map(|(name, word)| {
                (
                    format!("`{}`", below(name)),
                    format!("variant {}", *word as i32),
                )
            }));
        }
        _ => facts.push((format!("`{path}`"), format!("`{layout}`"))),
    }
    if let Layout::Option(inner) | Layout::Array(inner, _) | Layout::List(inner, _) = layout {
        add_fields(&format!("{path}[]"), inner, facts);
    }
}
