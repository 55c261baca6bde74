//! `==` in widened code. It compares words only where that is known to be what the type's own
//! `PartialEq` does, and otherwise asks that, lane by lane.

use std::sync::OnceLock;

use crate::lanes::{Isa, Lane, Mask, Varying, set_bits};
use crate::{Angle, Dt, EntityId, Fixed32, Fixed64, Handle, Quat, Rng, Unit32, Vec3};

/// A type that widened code can compare.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `==` in a widened hook",
    note = "compare its fields, or mark the hook `#[scalar]`, which admits any Rust"
)]
pub trait Equality: Lane {
    /// Whether two values are equal exactly if their words are.
    #[inline(always)]
    fn is_by_words() -> bool {
        false
    }
}

macro_rules! by_words {
    ($($ty:ty $(where $generic:ident)?),*) => {$(
        impl$(<$generic: 'static>)? Equality for $ty {
            #[inline(always)]
            fn is_by_words() -> bool {
                true
            }
        }
    )*};
}

by_words!((), bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
by_words!(Fixed32, Fixed64, Unit32, Angle, Vec3, Quat, Rng, EntityId);
by_words!(crate::TurnRate);
by_words!(Handle<E> where E);

impl Equality for f32 {}
impl Equality for Dt {}

macro_rules! by_parts {
    ($($ty:ty: $($part:ident)* $(, $len:ident)?;)*) => {$(
        impl<$($part: Equality,)* $(const $len: usize)?> Equality for $ty {
            #[inline(always)]
            fn is_by_words() -> bool {
                $($part::is_by_words())&&*
            }
        }
    )*};
}

by_parts! {
    Option<A>: A;
    [A; N]: A, N;
    (A,): A;
    (A, B): A B;
    (A, B, C): A B C;
    (A, B, C, D): A B C D;
    (A, B, C, D, E): A B C D E;
    (A, B, C, D, E, F): A B C D E F;
}

/// `a == b`.
#[inline(always)]
pub fn eq<T: Equality + PartialEq, I: Isa>(
    exec: Mask<I>,
    a: Varying<T, I>,
    b: Varying<T, I>,
) -> Varying<bool, I> {
    Varying(if T::is_by_words() {
        a.equals(b)
    } else {
        each_lane(exec, a, b, T::eq)
    })
}

/// `a != b`.
#[inline(always)]
pub fn ne<T: Equality + PartialEq, I: Isa>(
    exec: Mask<I>,
    a: Varying<T, I>,
    b: Varying<T, I>,
) -> Varying<bool, I> {
    Varying(!eq(exec, a, b).0)
}

/// Whether `a` matches a pattern that names the variant or constant `b`, which asks no `PartialEq`.
#[inline(always)]
pub fn is<T: Lane, I: Isa>(_: Mask<I>, a: Varying<T, I>, b: Varying<T, I>) -> Varying<bool, I> {
    Varying(a.equals(b))
}

/// The lanes of `exec` whose plain values pass `test`.
#[inline(always)]
pub fn each_lane<T: Lane, I: Isa>(
    exec: Mask<I>,
    a: Varying<T, I>,
    b: Varying<T, I>,
    test: impl Fn(&T, &T) -> bool,
) -> Mask<I> {
    let mut passed = 0;
    for lane in set_bits(u64::from(exec.bits())) {
        passed |= u32::from(test(&a.lane(lane), &b.lane(lane))) << lane;
    }
    Mask::from_bits(passed)
}

/// Whether an enum's comparison is that of its discriminants. A macro cannot see whether it was
/// derived, so it is tried once on every pair of variants.
pub struct Trial(OnceLock<bool>);

impl Trial {
    /// One that has yet to be run.
    pub const fn pending() -> Self {
        Self(OnceLock::new())
    }

    /// Whether `agrees` holds for every pair of `variants`.
    #[inline(always)]
    pub fn passes<T: Copy>(&self, variants: &[T], agrees: fn(T, T) -> bool) -> bool {
        let with_all = |a: &T| variants.iter().all(|b| agrees(*a, *b));
        *self.0.get_or_init(|| variants.iter().all(with_all))
    }
}
