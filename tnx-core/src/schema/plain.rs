//! The `#[local]` fields that can be turned into words, and so handed to a new build.

use std::marker::PhantomData;

use super::{Data, Field, FieldPath, Reader, Spell, decode_field};

/// A field of any [`Data`] type, or an `f32`.
pub trait Plain {
    /// Its type and its words.
    fn get(&self) -> (Spell, Vec<u32>);
    /// Takes words of its type.
    fn set(&mut self, words: &[u32]) -> Option<()>;
}

impl<T: Data> Plain for T {
    fn get(&self) -> (Spell, Vec<u32>) {
        (T::spell, super::encoded(self))
    }

    fn set(&mut self, words: &[u32]) -> Option<()> {
        super::decode_all(words).map(|value| *self = value)
    }
}

impl Plain for f32 {
    fn get(&self) -> (Spell, Vec<u32>) {
        (|out| out.shape(Self::SHAPE), super::field_words(self))
    }

    fn set(&mut self, words: &[u32]) -> Option<()> {
        decode_field(&mut Reader::new(words)).map(|value| *self = value)
    }
}

/// Takes a local field's path, and the field if it is `Plain`.
pub type LocalVisitor<'a> = &'a mut dyn FnMut(&FieldPath<'_>, Option<&mut dyn Plain>);

/// Finds whether a type is `Plain`: the inherent function wins over [`OrOpaque`]'s.
pub struct AsPlain<T>(PhantomData<T>);

impl<T: Plain> AsPlain<T> {
    /// The field.
    pub fn plain(field: &mut T) -> Option<&mut dyn Plain> {
        Some(field)
    }
}

/// The fallback of [`AsPlain`].
pub trait OrOpaque<T> {
    /// Nothing.
    fn plain(_: &mut T) -> Option<&mut dyn Plain> {
        None
    }
}

impl<T> OrOpaque<T> for AsPlain<T> {}
