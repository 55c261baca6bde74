//! How an `#[input]` struct lies in words: its fields in order, a word for each button or axis.

use std::any::TypeId;
use std::ops::Range;

use smart_default::SmartDefault;

use super::{Axis, Binding, Button};
use crate::schema::{Field, Shape};

/// A game's actions: a struct marked `#[input]`, of which each player has one on every tick.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game's input",
    note = "put `#[input]` on the struct"
)]
pub trait Input: Copy + Send + 'static {
    #[doc(hidden)]
    const NAME: &'static str;

    #[doc(hidden)]
    const ACTIONS: &'static [ActionInfo];

    #[doc(hidden)]
    fn read(words: &mut WordReader<'_>) -> Self;

    #[doc(hidden)]
    fn write(&self, words: &mut WordWriter<'_>);

    /// The input of a player who does nothing. Other fields have their types' defaults.
    fn idle() -> Self {
        let words = Layout::of::<Self>().idle();
        Self::read(&mut WordReader::new(&words, &words))
    }
}

/// Room for one player's words.
pub(super) type Words = [u32; Layout::MAX_WORDS];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Button,
    Axis,
    /// Any other field, which only a bot or a hook can set.
    Value,
}

/// A type that a field of an input can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be an action",
    label = "not an action",
    note = "use `Button`, `Axis`, or any type that a component's field can have"
)]
pub trait Action: Copy {
    /// When it may change.
    const KIND: Kind;
    /// What its words mean.
    const SHAPE: &'static Shape;

    /// Its value, given its words on this tick and the one before, and any earlier presses.
    fn read(now: &[u32], before: &[u32], edges: u32) -> Self;

    /// Writes its words.
    fn write(&self, words: &mut [u32]);
}

#[diagnostic::do_not_recommend]
impl Action for Button {
    const KIND: Kind = Kind::Button;
    const SHAPE: &'static Shape = &Shape::Bool;

    #[inline]
    fn read(now: &[u32], before: &[u32], edges: u32) -> Self {
        Self::between(before[0] != 0, now[0] != 0).after(edges)
    }

    fn write(&self, words: &mut [u32]) {
        words[0] = self.held.into();
    }
}

#[diagnostic::do_not_recommend]
impl Action for Axis {
    const KIND: Kind = Kind::Axis;
    const SHAPE: &'static Shape = &Shape::Fixed32;

    #[inline]
    fn read(now: &[u32], _: &[u32], _: u32) -> Self {
        Self::from_bits((now[0] as i32).into())
    }

    fn write(&self, words: &mut [u32]) {
        words[0] = self.to_word();
    }
}

#[diagnostic::do_not_recommend]
impl<T: Field> Action for T {
    const KIND: Kind = Kind::Value;
    const SHAPE: &'static Shape = <T as Field>::SHAPE;

    #[inline]
    fn read(now: &[u32], _: &[u32], _: u32) -> Self {
        T::from_words(0, &mut |at| now[at])
    }

    fn write(&self, words: &mut [u32]) {
        self.to_words(0, &mut |at, word| words[at] = word);
    }
}

/// One field of an input.
#[derive(Clone, Copy, Debug)]
pub struct ActionInfo {
    pub(crate) name: &'static str,
    pub(super) kind: Kind,
    pub(super) defaults: &'static [Binding],
    pub(super) shape: &'static Shape,
    words: usize,
}

/// All that generated code needs of one field.
pub struct Codec<A> {
    /// Its description.
    pub info: ActionInfo,
    /// Reads it, as the next field.
    pub read: fn(&mut WordReader<'_>) -> A,
    /// Writes it, as the next field.
    pub write: fn(&A, &mut WordWriter<'_>),
}

/// Describes a field. This runs at compile time, so its panics are compile errors.
#[track_caller]
pub const fn codec<A: Action>(name: &'static str, defaults: &'static [Binding]) -> Codec<A> {
    assert!(
        !A::SHAPE.has_float(),
        "input is simulation state, so it cannot hold a float: use `Axis` or `Fixed32`"
    );
    assert!(
        !A::SHAPE.has_local_handle(),
        "input cannot hold a handle to a local entity, as peers differ there: make it Temporal"
    );
    assert!(
        defaults.is_empty() || !matches!(A::KIND, Kind::Value),
        "only a `Button` or an `Axis` can be bound: set this field in `App::extend_input`"
    );
    Codec {
        info: ActionInfo {
            name,
            kind: A::KIND,
            defaults,
            words: A::SHAPE.words(),
            shape: A::SHAPE,
        },
        read: |words| words.take(),
        write: |action, words| words.put(action),
    }
}

impl ActionInfo {
    /// Checks a whole input at compile time.
    #[track_caller]
    pub const fn check_size(mut actions: &[Self]) {
        let mut words = 0;
        while let [action, rest @ ..] = actions {
            (words, actions) = (words + action.words, rest);
        }
        assert!(
            words <= Layout::MAX_WORDS,
            "an input is kept for every tick, so it may take 64 words at most: remove some fields"
        );
    }
}

/// An input type, known only at run time.
///
/// The default is the input of a game that has declared none.
#[derive(Clone, Copy, Debug, SmartDefault)]
pub(super) struct Layout {
    #[default(TypeId::of::<()>())]
    pub id: TypeId,
    pub name: &'static str,
    pub actions: &'static [ActionInfo],
    pub width: usize,
}

impl Layout {
    pub const MAX_WORDS: usize = 64;

    pub fn of<I: Input>() -> Self {
        Self {
            id: TypeId::of::<I>(),
            name: I::NAME,
            actions: I::ACTIONS,
            width: I::ACTIONS.iter().map(|action| action.words).sum(),
        }
    }

    /// Each action, with the place of its words.
    pub fn spans(&self) -> impl Iterator<Item = (&'static ActionInfo, Range<usize>)> + use<> {
        self.actions.iter().scan(0, |end, action| {
            *end += action.words;
            Some((action, *end - action.words..*end))
        })
    }

    pub fn idle(&self) -> Words {
        let mut words = [0; Self::MAX_WORDS];
        for (action, span) in self.spans() {
            action.shape.write_default(&mut words[span]);
        }
        words
    }
}

/// Reads an input's fields in order.
pub struct WordReader<'a> {
    now: &'a [u32],
    before: &'a [u32],
    /// For each word, the presses and releases of earlier ticks. It may be empty.
    edges: &'a [u32],
}

impl<'a> WordReader<'a> {
    pub(super) fn new(now: &'a [u32], before: &'a [u32]) -> Self {
        Self {
            now,
            before,
            edges: &[],
        }
    }

    pub(super) fn after(self, edges: &'a [u32]) -> Self {
        Self { edges, ..self }
    }

    #[inline]
    fn take<A: Action>(&mut self) -> A {
        let action = A::read(
            self.now,
            self.before,
            self.edges.first().copied().unwrap_or(0),
        );
        let words = const { A::SHAPE.words() };
        (self.now, self.before) = (&self.now[words..], &self.before[words..]);
        self.edges = self.edges.get(words..).unwrap_or_default();
        action
    }
}

/// Writes an input's fields in order.
pub struct WordWriter<'a>(pub(super) &'a mut [u32]);

impl WordWriter<'_> {
    fn put<A: Action>(&mut self, action: &A) {
        let (own, rest) = std::mem::take(&mut self.0).split_at_mut(const { A::SHAPE.words() });
        action.write(own);
        self.0 = rest;
    }
}
