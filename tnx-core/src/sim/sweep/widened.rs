//! What widened code calls beside `lanes::ops`. The macro knows no types, so each of these finds
//! its own.

use std::any::TypeId;
use std::marker::PhantomData;

use crate::lanes::{Isa, Lane, Mask, Varying, blank};

pub use crate::schema::{Equality, Trial, each_lane, eq, is, ne};

pub use super::seen::Unseen;
pub use crate::lanes::ops::*;

/// A value that is the same in every lane.
#[inline(always)]
pub fn splat<T: Lane, I: Isa>(value: T) -> Varying<T, I> {
    Varying::splat(value)
}

/// The value of a variable that has none yet, or of an expression that no lane finishes.
#[inline(always)]
pub fn unset<T: Lane, I: Isa>() -> Varying<T, I> {
    Varying::splat(blank())
}

/// Some plain value of the lanes' type, on which to look up a method.
#[inline(always)]
pub fn blank_of<T: Lane, I: Isa>(_: &Varying<T, I>) -> T {
    blank()
}

/// Assigns in the lanes of `exec`.
#[inline(always)]
pub fn assign<T: Lane, I: Isa>(exec: Mask<I>, value: Varying<T, I>, place: &mut Varying<T, I>) {
    *place = Varying::select(exec, value, *place);
}

/// Whether `T` is a primitive, for which Rust evaluates the right side of `+=` first.
#[inline(always)]
pub fn is_primitive<T: Lane>(_: PhantomData<T>) -> bool {
    macro_rules! among {
        ($($ty:ty)*) => { $(TypeId::of::<T>() == TypeId::of::<$ty>())||* };
    }
    among!(bool i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32)
}

/// `value`, whose type the marker then has.
#[inline(always)]
pub fn typed<T: Lane, I: Isa>(_: PhantomData<T>, value: Varying<T, I>) -> Varying<T, I> {
    value
}

/// The lanes in which a condition holds.
#[inline(always)]
pub fn holds<I: Isa>(condition: Varying<bool, I>) -> Mask<I> {
    condition.0
}

/// `Some` of each lane.
#[inline(always)]
pub fn some<T: Lane, I: Isa>(value: Varying<T, I>) -> Varying<Option<T>, I> {
    Varying::<Option<T>, I>::some(value)
}

/// The lanes that are `Some`, and what they hold.
#[inline(always)]
pub fn open<T: Lane, I: Isa>(option: Varying<Option<T>, I>) -> (Mask<I>, Varying<T, I>) {
    (option.is_some().0, option.payload())
}

/// The lanes that are `None`.
#[inline(always)]
pub fn is_none<T: Lane, I: Isa>(option: Varying<Option<T>, I>) -> Mask<I> {
    !open(option).0
}

/// An array of lanes as the lanes of an array.
#[inline(always)]
pub fn array<T: Lane, I: Isa, const N: usize>(elements: [Varying<T, I>; N]) -> Varying<[T; N], I> {
    Varying(elements)
}

/// Makes tuples of lanes into the lanes of tuples.
pub trait Tuple<I: Isa> {
    /// The plain tuple.
    type Plain: Lane;
    /// The same values.
    fn pack(self) -> Varying<Self::Plain, I>;
}

macro_rules! tuples {
    ($(($($element:ident),*))*) => {$(
        impl<I: Isa, $($element: Lane),*> Tuple<I> for ($(Varying<$element, I>,)*) {
            type Plain = ($($element,)*);

            #[inline(always)]
            fn pack(self) -> Varying<Self::Plain, I> {
                Varying(self)
            }
        }
    )*};
}

tuples!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(
    A, B, C, D, E, F
));

/// Reads a table that all lanes share, at an index for each lane.
#[inline(always)]
pub fn look_up<T: Lane, I: Isa>(
    exec: Mask<I>,
    table: &[T],
    index: Varying<usize, I>,
) -> Varying<T, I> {
    Varying::from_fn(
        #[inline(always)]
        |lane| {
            if exec.bits() >> lane & 1 == 0 {
                blank()
            } else {
                table[index.lane(lane)]
            }
        },
    )
}

/// The first lane that runs: the one whose values a panic reports.
#[inline(always)]
pub fn first_lane<I: Isa>(exec: Mask<I>) -> usize {
    exec.bits().trailing_zeros() as usize
}

/// Splats a method's receiver, which may be behind any number of references.
pub trait Receiver: Lane {
    /// The receiver in every lane.
    #[inline(always)]
    fn __splat_receiver<I: Isa>(&self) -> Varying<Self, I> {
        Varying::splat(*self)
    }
}

impl<T: Lane> Receiver for T {}

/// Passes a `&mut` variable on as whichever of `&mut T`, `&T` and `T` the callee takes.
pub trait FromBorrow<'a, V> {
    /// The argument.
    fn from_borrow(value: &'a mut V) -> Self;
}

impl<'a, T: Lane, I: Isa> FromBorrow<'a, Varying<T, I>> for &'a mut Varying<T, I> {
    #[inline(always)]
    fn from_borrow(value: Self) -> Self {
        value
    }
}

impl<T: Lane, I: Isa> FromBorrow<'_, Self> for Varying<T, I> {
    #[inline(always)]
    fn from_borrow(value: &mut Self) -> Self {
        *value
    }
}

/// Stands in for a function without `#[wide]`, so that calling one gives advice.
pub struct NotWide(PhantomData<()>);

/// Nothing implements this: it is the advice.
#[diagnostic::on_unimplemented(
    message = "this call cannot be widened",
    label = "not marked `#[wide]`",
    note = "put `#[wide]` on the function or on its `impl` block, or `#[scalar]` on this hook, which then runs one entity at a time and may use any Rust"
)]
pub trait Widens {}

impl NotWide {
    /// Never compiles.
    pub fn call<I: Isa, Arguments: Widens, T: Lane>(_: Mask<I>, _: Arguments) -> Varying<T, I> {
        unset()
    }
}
