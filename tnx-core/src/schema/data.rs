//! A construct's plain data as 32-bit words, for hashes and snapshots. Equal values give equal
//! words, and any words decode or fail without a panic.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Field, Spelling};
use crate::{Angle, Entity, EntityId, Fixed32, Fixed64, Handle, Quat, Rng, TurnRate, Unit32, Vec3};

/// Plain data that a construct can hold as simulation state: any [`Field`] type but floats,
/// `String`, `usize`, and `Vec`, `VecDeque`, `BTreeMap`, `BTreeSet`, `Option`, `Box`, arrays and
/// tuples of such data.
///
/// `#[derive(Data)]` works on structs, and on enums with or without fields.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be simulation state",
    label = "not plain data",
    note = "add `#[derive(Data)]` to it if it is your own type, or mark this field `#[local]` if peers need not agree on it"
)]
pub trait Data: Sized + Send + 'static {
    /// Whether it is free of floats and of handles to local entities.
    #[doc(hidden)]
    const DETERMINISTIC: bool = true;
    #[doc(hidden)]
    fn spell(out: &mut Spelling);
    #[doc(hidden)]
    fn blank() -> Self;
    #[doc(hidden)]
    fn encode(&self, words: &mut Vec<u32>);
    #[doc(hidden)]
    fn decode(reader: &mut Reader<'_>) -> Option<Self>;
}

/// How deeply collections and boxes may nest in data that is decoded.
const MAX_NESTING: usize = 128;

/// Words that are being decoded.
pub struct Reader<'a> {
    words: &'a [u32],
    nesting: usize,
}

impl<'a> Reader<'a> {
    /// Starts at the first word.
    pub fn new(words: &'a [u32]) -> Self {
        Self { words, nesting: 0 }
    }

    /// Whether every word has been taken.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The words that have not been taken.
    pub fn rest(&self) -> &'a [u32] {
        self.words
    }

    /// The next `count` words, if there are so many.
    pub fn take(&mut self, count: usize) -> Option<&'a [u32]> {
        self.words.split_off(..count)
    }

    /// The next word, and as many words as it says.
    pub(crate) fn counted(&mut self) -> Option<&'a [u32]> {
        let count = self.word()?;
        self.take(count as usize)
    }

    /// The next word.
    pub fn word(&mut self) -> Option<u32> {
        self.words.split_off_first().copied()
    }

    fn nested<T>(&mut self, decode: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.nesting += 1;
        let decoded = if self.nesting > MAX_NESTING {
            None
        } else {
            decode(self)
        };
        self.nesting -= 1;
        decoded
    }

    fn items<T: Data, C: FromIterator<T>>(&mut self) -> Option<C> {
        // Every item has at least one word, which bounds the work by the input.
        let count = self
            .word()
            .filter(|count| *count as usize <= self.words.len())?;
        self.nested(|reader| {
            let item = |_| {
                let before = reader.words.len();
                let item = T::decode(reader)?;
                if reader.words.len() == before {
                    reader.word().map(|_| item)
                } else {
                    Some(item)
                }
            };
            (0..count).map(item).collect()
        })
    }
}

fn encode_items<T>(
    items: impl ExactSizeIterator<Item = T>,
    words: &mut Vec<u32>,
    encode: impl Fn(T, &mut Vec<u32>),
) {
    words.push(items.len() as u32);
    for item in items {
        let before = words.len();
        encode(item, words);
        if words.len() == before {
            words.push(0);
        }
    }
}

/// A field type's default value.
pub fn blank_field<T: Field>() -> T {
    let words = T::SHAPE.default_words();
    T::from_words(0, &mut |at| words[at])
}

/// Appends a field type's words.
#[inline]
pub fn encode_field<T: Field>(value: &T, words: &mut Vec<u32>) {
    let start = words.len();
    words.resize(start + T::WORDS, 0);
    value.to_words(start, &mut |at, word| words[at] = word);
}

/// Takes a field type's words.
#[inline]
pub fn decode_field<T: Field>(reader: &mut Reader<'_>) -> Option<T> {
    let words = reader.take(T::WORDS)?;
    Some(T::from_words(0, &mut |at| words[at]))
}

/// The items of `impl Data` for a type that is a [`Field`].
#[doc(hidden)]
#[macro_export]
macro_rules! __field_data {
    () => {
        fn spell(__out: &mut $crate::__private::Spelling) {
            __out.shape(<Self as $crate::__private::Field>::SHAPE);
        }

        $crate::__field_data!(unspelled);
    };
    (unspelled) => {
        const DETERMINISTIC: ::core::primitive::bool = {
            let __shape = <Self as $crate::__private::Field>::SHAPE;
            !__shape.has_float() && !__shape.has_local_handle()
        };

        fn blank() -> Self {
            $crate::__private::blank_field()
        }

        #[inline]
        fn encode(&self, __words: &mut $crate::__private::Words) {
            $crate::__private::encode_field(self, __words);
        }

        #[inline]
        fn decode(__reader: &mut $crate::__private::Reader<'_>) -> ::core::option::Option<Self> {
            $crate::__private::decode_field(__reader)
        }
    };
}

macro_rules! fields {
    ($($ty:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Data for $ty {
            __field_data!();
        }
    )*};
}

fields!(
    bool, i8, i16, i32, i64, u8, u16, u32, u64, Fixed32, Fixed64, Unit32, Angle, Vec3, Quat, Rng,
    TurnRate, EntityId
);

impl<E: Entity> Data for Handle<E> {
    __field_data!();
}

/// Always two words, so that 32-bit and 64-bit peers agree.
impl Data for usize {
    fn spell(out: &mut Spelling) {
        out.text("usize");
    }

    fn blank() -> Self {
        0
    }

    fn encode(&self, words: &mut Vec<u32>) {
        (*self as u64).encode(words);
    }

    fn decode(reader: &mut Reader<'_>) -> Option<Self> {
        u64::decode(reader)?.try_into().ok()
    }
}

impl Data for String {
    fn spell(out: &mut Spelling) {
        out.text("String");
    }

    fn blank() -> Self {
        Self::new()
    }

    fn encode(&self, words: &mut Vec<u32>) {
        words.push(self.len() as u32);
        let start = words.len();
        words.resize(start + self.len().div_ceil(4), 0);
        bytemuck::cast_slice_mut(&mut words[start..])[..self.len()]
            .copy_from_slice(self.as_bytes());
    }

    fn decode(reader: &mut Reader<'_>) -> Option<Self> {
        let len = reader.word()? as usize;
        let bytes: &[u8] = bytemuck::cast_slice(reader.take(len.div_ceil(4))?);
        str::from_utf8(&bytes[..len]).ok().map(str::to_owned)
    }
}

impl<T: Data> Data for Option<T> {
    const DETERMINISTIC: bool = T::DETERMINISTIC;

    fn spell(out: &mut Spelling) {
        out.list("Option<", &[T::spell], ">");
    }

    fn blank() -> Self {
        None
    }

    fn encode(&self, words: &mut Vec<u32>) {
        encode_items(self.iter(), words, T::encode);
    }

    fn decode(reader: &mut Reader<'_>) -> Option<Self> {
        let mut items: Vec<T> = reader.items()?;
        (items.len() <= 1).then(|| items.pop())
    }
}

impl<T: Data> Data for Box<T> {
    const DETERMINISTIC: bool = T::DETERMINISTIC;

    fn spell(out: &mut Spelling) {
        T::spell(out);
    }

    fn blank() -> Self {
        Self::new(T::blank())
    }

    fn encode(&self, words: &mut Vec<u32>) {
        T::encode(self, words);
    }

    fn decode(reader: &mut Reader<'_>) -> Option<Self> {
        reader.nested(T::decode).map(Self::new)
    }
}

impl<T: Data, const N: usize> Data for [T; N] {
    const DETERMINISTIC: bool = T::DETERMINISTIC;

    fn spell(out: &mut Spelling) {
        out.list("[", &[T::spell], &format!("; {N}]"));
    }

    fn blank() -> Self {
        std::array::from_fn(|_| T::blank())
    }

    fn encode(&self, words: &mut Vec<u32>) {
        self.iter().for_each(|item| item.encode(words));
    }

    fn decode(reader: &mut Reader<'_>) -> Option<Self> {
        let items: Vec<T> = (0..N).map(|_| T::decode(reader)).collect::<Option<_>>()?;
        items.try_into().ok()
    }
}

macro_rules! collections {
    ($($collection:ident $(+ $bound:ident)?),*) => {$(
        impl<T: Data $(+ $bound)?> Data for $collection<T> {
            const DETERMINISTIC: bool = T::DETERMINISTIC;

            fn spell(out: &mut Spelling) {
                out.list(concat!(stringify!($collection), "<"), &[T::spell], ">");
            }

            fn blank() -> Self {
                Self::new()
            }

            fn encode(&self, words: &mut Vec<u32>) {
                encode_items(self.iter(), words, T::encode);
            }

            fn decode(reader: &mut Reader<'_>) -> Option<Self> {
                reader.items::<T, _>()
            }
        }
    )*};
}

collections!(Vec, VecDeque, BTreeSet + Ord);

impl<K: Data + Ord, V: Data> Data for BTreeMap<K, V> {
    const DETERMINISTIC: bool = K::DETERMINISTIC && V::DETERMINISTIC;

    fn spell(out: &mut Spelling) {
        out.list("BTreeMap<", &[K::spell, V::spell], ">");
    }

    fn blank() -> Self {
        Self::new()
    }

    fn encode(&self, words: &mut Vec<u32>) {
        encode_items(self.iter(), words, |(key, value), words| {
            key.encode(words);
            value.encode(words);
        });
    }

    fn decode(reader: &mut Reader<'_>) -> Option<Self> {
        reader.items::<(K, V), _>()
    }
}

macro_rules! tuples {
    ($(($($item:ident $at:tt),*))*) => {$(
        impl<$($item: Data),*> Data for ($($item,)*) {
            const DETERMINISTIC: bool = $($item::DETERMINISTIC)&&*;

            fn spell(out: &mut Spelling) {
                out.list("(", &[$($item::spell),*], ")");
            }

            fn blank() -> Self {
                ($($item::blank(),)*)
            }

            fn encode(&self, words: &mut Vec<u32>) {
                $(self.$at.encode(words);)*
            }

            fn decode(reader: &mut Reader<'_>) -> Option<Self> {
                Some(($($item::decode(reader)?,)*))
            }
        }
    )*};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

pub(crate) fn encoded<T: Data>(value: &T) -> Vec<u32> {
    let mut words = Vec::new();
    value.encode(&mut words);
    words
}

pub(crate) fn field_words(value: &impl Field) -> Vec<u32> {
    let mut words = Vec::new();
    encode_field(value, &mut words);
    words
}

/// The words of a type's default.
pub fn blank_words<T: Data>() -> Vec<u32> {
    encoded(&T::blank())
}

/// The value that is exactly `words`.
pub(crate) fn decode_all<T: Data>(words: &[u32]) -> Option<T> {
    let mut reader = Reader::new(words);
    T::decode(&mut reader).filter(|_| reader.is_empty())
}

/// A value as bytes that are the same on every machine.
pub fn to_bytes(value: &impl Data) -> Vec<u8> {
    let words = encoded(value).into_iter();
    words.flat_map(u32::to_le_bytes).collect()
}

/// The value that all of `bytes` are, if [`to_bytes`] could have written them.
pub fn from_bytes<T: Data>(bytes: &[u8]) -> Option<T> {
    let (words, []) = bytes.as_chunks() else {
        return None;
    };
    decode_all(&Vec::from_iter(
        words.iter().copied().map(u32::from_le_bytes),
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{any, prop, prop_assert_eq, proptest};

    use super::*;

    type Sample = (
        Vec<Option<String>>,
        BTreeMap<i16, [u64; 2]>,
        VecDeque<[bool; 0]>,
        Box<usize>,
    );

    proptest! {
        #[test]
        fn data_decodes_to_what_was_encoded(value in any::<Sample>()) {
            let mut words = Vec::new();
            value.encode(&mut words);
            let mut reader = Reader::new(&words);
            prop_assert_eq!(Sample::decode(&mut reader), Some(value));
            assert!(reader.is_empty());
        }

        #[test]
        fn what_any_words_decode_to_encodes_again(words in prop::collection::vec(0_u32..4, 0..40)) {
            if let Some(value) = Sample::decode(&mut Reader::new(&words)) {
                let mut again = Vec::new();
                value.encode(&mut again);
                prop_assert_eq!(Sample::decode(&mut Reader::new(&again)), Some(value));
            }
        }
    }

    #[test]
    fn a_count_beyond_the_input_is_refused_before_any_work() {
        assert_eq!(Vec::<[u8; 0]>::decode(&mut Reader::new(&[u32::MAX])), None);
    }
}
