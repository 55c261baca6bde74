//! The run-time description of a field: what its words mean. Scenes, saves and reports read it.

use std::marker::PhantomData;
use std::ops::Range;

use crate::lanes::Lane;

/// Writes a type's `Default` into its words and returns true, or returns false if it has none.
pub type WriteDefault = fn(&mut [u32]) -> bool;

/// What a run of 32-bit words means. A 64-bit value keeps its low word first.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// 0 or 1.
    Bool,
    /// An integer, extended to whole words.
    Int {
        /// 8, 16, 32 or 64.
        bits: u8,
        /// Whether it has a sign.
        signed: bool,
    },
    /// A `Fixed32`.
    Fixed32,
    /// A `Fixed64`.
    Fixed64,
    /// A `Unit32`.
    Unit32,
    /// An `Angle`.
    Angle,
    /// A `TurnRate`.
    TurnRate,
    /// A `Vec3`: x, y, z.
    Vec3,
    /// A `Quat`: x, y, z, w.
    Quat,
    /// A `Color`.
    Color,
    /// A `Mesh`.
    Mesh,
    /// An `f32`.
    Float,
    /// A value with no meaning to people, such as a random stream.
    Opaque {
        /// The type's name.
        name: &'static str,
        /// Its size in words.
        words: usize,
    },
    /// A `Handle`: id, then generation.
    Handle {
        /// The entity type's name.
        target: &'static str,
        /// Whether that type is simulation state.
        simulated: bool,
    },
    /// An `EntityId`: the key of the type's name, id, then generation.
    EntityId,
    /// A word that is 1 for `Some`, then the value's words, all 0 for `None`.
    Option(&'static Shape),
    /// A fixed number of values, one after the other.
    Array(&'static Shape, usize),
    /// An `ArrayVec` of this capacity: its length, its items, and zeros for the rest.
    List(&'static Shape, usize),
    /// An `ArrayString` of this capacity: its length, its bytes, and zeros for the rest.
    Text(usize),
    /// Members, one after the other.
    Struct(&'static StructShape),
    /// One word that holds a discriminant.
    Enum(&'static EnumShape),
}

/// A struct's members.
#[derive(Debug)]
pub struct StructShape {
    /// The type's name.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// In declaration order. A tuple struct's are named "0", "1" and so on.
    pub members: &'static [MemberShape],
    /// Its `Default`.
    pub default: WriteDefault,
}

/// One member of a struct.
#[derive(Debug)]
pub struct MemberShape {
    /// Its name, without `r#`.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// Its type.
    pub shape: &'static Shape,
}

/// A fieldless enum's variants.
#[derive(Debug)]
pub struct EnumShape {
    /// The type's name.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// In declaration order.
    pub variants: &'static [VariantShape],
    /// Its `Default`.
    pub default: WriteDefault,
}

/// One variant of an enum.
#[derive(Debug)]
pub struct VariantShape {
    /// Its name.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// The word that stands for it.
    pub word: u32,
}

impl Shape {
    /// Whether two values add up word by word.
    pub const fn is_summable(&self) -> bool {
        match *self {
            Self::Int { bits: 32, .. } | Self::Fixed32 | Self::Vec3 => true,
            Self::Array(item, _) => item.is_summable(),
            Self::Struct(shape) => {
                let mut members = shape.members;
                while let [first, later @ ..] = members
                    && first.shape.is_summable()
                {
                    members = later;
                }
                members.is_empty()
            }
            _ => false,
        }
    }

    /// How many words a value has.
    pub const fn words(&self) -> usize {
        match *self {
            Self::Int { bits: 64, .. } | Self::Fixed64 | Self::TurnRate | Self::Handle { .. } => 2,
            Self::Vec3 | Self::EntityId => 3,
            Self::Quat => 4,
            Self::Opaque { words, .. } => words,
            Self::Option(inner) => 1 + inner.words(),
            Self::Array(element, len) => element.words() * len,
            Self::List(item, capacity) => 1 + item.words() * capacity,
            Self::Text(capacity) => 1 + capacity.div_ceil(4),
            Self::Struct(shape) => {
                let mut words = 0;
                let mut member = 0;
                while member < shape.members.len() {
                    words += shape.members[member].shape.words();
                    member += 1;
                }
                words
            }
            _ => 1,
        }
    }

    /// The earlier names of a struct or an enum.
    pub(crate) const fn was(&self) -> &'static [&'static str] {
        match *self {
            Self::Struct(shape) => shape.was,
            Self::Enum(shape) => shape.was,
            _ => &[],
        }
    }

    /// Whether a value holds a float anywhere.
    pub const fn has_float(&self) -> bool {
        self.has_leaf(true)
    }

    /// Whether a value holds a handle to a local entity anywhere.
    pub const fn has_local_handle(&self) -> bool {
        self.has_leaf(false)
    }

    /// Gives the columns and the shape of each value in this that has no named or numbered parts,
    /// and returns the column after the last.
    pub(crate) fn each_whole_value(
        &self,
        first: usize,
        visit: &mut impl FnMut(Range<usize>, &Self),
    ) -> usize {
        match *self {
            Self::Struct(parts) => parts
                .members
                .iter()
                .fold(first, |at, member| member.shape.each_whole_value(at, visit)),
            Self::Array(element, len) => {
                (0..len).fold(first, |at, _| element.each_whole_value(at, visit))
            }
            _ => {
                let end = first + self.words();
                visit(first..end, self);
                end
            }
        }
    }

    const fn has_leaf(&self, float: bool) -> bool {
        match *self {
            Self::Float => float,
            Self::Handle { simulated, .. } => !float && !simulated,
            Self::Option(inner) | Self::Array(inner, _) | Self::List(inner, _) => {
                inner.has_leaf(float)
            }
            Self::Struct(shape) => {
                let mut member = 0;
                while member < shape.members.len() {
                    if shape.members[member].shape.has_leaf(float) {
                        return true;
                    }
                    member += 1;
                }
                false
            }
            _ => false,
        }
    }

    /// Fills `words` with the type's `Default`, or else with the defaults of its parts.
    pub fn write_default(&self, words: &mut [u32]) {
        words.fill(0);
        match *self {
            Self::Quat => crate::Quat::IDENTITY.to_words(0, &mut |at, word| words[at] = word),
            Self::Color => words[0] = crate::Color::default().to_bits(),
            Self::Array(element, _) if element.words() > 0 => {
                for words in words.chunks_mut(element.words()) {
                    element.write_default(words);
                }
            }
            Self::Struct(shape) if !(shape.default)(words) => {
                let mut rest = words;
                for member in shape.members {
                    let (own, after) = rest.split_at_mut(member.shape.words());
                    member.shape.write_default(own);
                    rest = after;
                }
            }
            Self::Enum(shape) if !(shape.default)(words) => words[0] = shape.variants[0].word,
            _ => {}
        }
    }

    /// The words that [`Self::write_default`] writes.
    pub(crate) fn default_words(&self) -> Vec<u32> {
        let mut words = vec![0; self.words()];
        self.write_default(&mut words);
        words
    }
}

/// Finds a type's `Default` if it has one: the inherent constant wins over [`NoDefault`]'s.
pub struct DefaultOf<T>(PhantomData<T>);

impl<T: Default + Lane> DefaultOf<T> {
    /// Writes `T::default()`.
    pub const WRITE: WriteDefault = |words| {
        T::default().to_words(0, &mut |at, word| words[at] = word);
        true
    };
}

/// The fallback of [`DefaultOf`].
pub trait NoDefault {
    /// Writes nothing.
    const WRITE: WriteDefault = |_| false;
}

impl<T> NoDefault for DefaultOf<T> {}
