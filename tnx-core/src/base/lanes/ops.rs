//! Rust's operators as functions on lanes, which widened code calls without knowing any type.
//!
//! Each takes `exec`, the lanes that really run: only those can panic. The signatures tie types
//! together as the built-in operators do, so integer literals are inferred as in plain Rust.

pub use super::operator_traits::*;
use super::{Integer, Isa, Lane, Mask, Varying, Word, blank, integer};

macro_rules! functions {
    ($(#[doc = $doc:literal] $(#[$attribute:ident])? fn $name:ident<$($generic:ident: $bound:path),*>(
        $exec:pat, $($argument:ident: $type:ty),*
    ) -> $output:ty $body:block)*) => {$(
        #[doc = $doc]
        #[inline(always)]
        $(#[$attribute])?
        pub fn $name<$($generic: $bound,)* I: Isa>(
            $exec: Mask<I>,
            $($argument: Varying<$type, I>),*
        ) -> Varying<$output, I> $body
    )*};
}

functions! {
    /// `a + b`.
    fn add<T: AddLanes>(_, a: T, b: T) -> T { T::add_lanes(a, b) }
    /// `a - b`.
    fn sub<T: SubLanes>(_, a: T, b: T) -> T { T::sub_lanes(a, b) }
    /// `a * b`.
    fn mul<A: MulLanes<B>, B: Lane>(_, a: A, b: B) -> A::Output { A::mul_lanes(a, b) }
    /// `a / b`. Panics if a running lane divides a primitive integer by zero.
    #[track_caller]
    fn div<A: DivLanes<B>, B: Lane>(exec, a: A, b: B) -> A { A::div_lanes(exec, a, b) }
    /// `a % b`. Panics if a running lane divides a primitive integer by zero.
    #[track_caller]
    fn rem<A: RemLanes<B>, B: Lane>(exec, a: A, b: B) -> A { A::rem_lanes(exec, a, b) }
    /// `-a`.
    fn neg<T: NegLanes>(_, a: T) -> T { T::neg_lanes(a) }
    /// `a & b`.
    fn bitand<T: BitLanes>(_, a: T, b: T) -> T { T::and_lanes(a, b) }
    /// `a | b`.
    fn bitor<T: BitLanes>(_, a: T, b: T) -> T { T::or_lanes(a, b) }
    /// `a ^ b`.
    fn bitxor<T: BitLanes>(_, a: T, b: T) -> T { T::xor_lanes(a, b) }
    /// `!a`.
    fn not<T: BitLanes>(_, a: T) -> T { T::not_lanes(a) }
    /// `a << count`, with the count taken modulo the width of `a`.
    fn shl<A: Integer, B: Integer>(_, a: A, count: B) -> A { integer::shl(a, B::split(count).0) }
    /// `a >> count`, with the count taken modulo the width of `a`.
    fn shr<A: Integer, B: Integer>(_, a: A, count: B) -> A { integer::shr(a, B::split(count).0) }
    /// `a == b`, word by word.
    fn eq<T: Lane>(_, a: T, b: T) -> bool { Varying(a.equals(b)) }
    /// `a != b`, word by word.
    fn ne<T: Lane>(_, a: T, b: T) -> bool { Varying(!a.equals(b)) }
    /// `a < b`.
    fn lt<T: OrderedLanes>(_, a: T, b: T) -> bool { Varying(T::less(a, b)) }
    /// `a <= b`.
    fn le<T: OrderedLanes>(_, a: T, b: T) -> bool { Varying(T::at_most(a, b)) }
    /// `a > b`.
    fn gt<T: OrderedLanes>(_, a: T, b: T) -> bool { Varying(T::less(b, a)) }
    /// `a >= b`.
    fn ge<T: OrderedLanes>(_, a: T, b: T) -> bool { Varying(T::at_most(b, a)) }
    /// `value as To`.
    fn cast<To: Integer, Source: CastSource>(_, value: Source) -> To {
        integer::convert(Source::to_int(value))
    }
}

/// Up to this length, an array is indexed in registers, by selecting among all its elements.
const SHORT_ARRAY: usize = 8;

/// `array[at]`. Panics if a running lane is out of range.
#[inline(always)]
#[track_caller]
pub fn index<T: Lane, const N: usize, I: Isa>(
    exec: Mask<I>,
    array: Varying<[T; N], I>,
    at: Varying<usize, I>,
) -> Varying<T, I> {
    let at = checked_index(exec, at, N);
    let mut found = Varying::splat(blank());
    if let Some(at) = shared_index::<N, I>(at) {
        return array.0[at];
    }
    for (position, element) in array.0.iter().enumerate() {
        found = Varying::select(at.equals(Word::splat(position as u32)), *element, found);
    }
    found
}

/// `array[at] = value`, in the running lanes. Panics if one of them is out of range.
#[inline(always)]
#[track_caller]
pub fn set_index<T: Lane, const N: usize, I: Isa>(
    exec: Mask<I>,
    array: &mut Varying<[T; N], I>,
    at: Varying<usize, I>,
    value: Varying<T, I>,
) {
    let at = checked_index(exec, at, N);
    if let Some(at) = shared_index::<N, I>(at) {
        array.0[at] = Varying::select(exec, value, array.0[at]);
        return;
    }
    for (position, element) in array.0.iter_mut().enumerate() {
        *element = Varying::select(
            exec & at.equals(Word::splat(position as u32)),
            value,
            *element,
        );
    }
}

/// The element of a long array that every lane wants, as they do in a counted loop.
#[inline(always)]
fn shared_index<const N: usize, I: Isa>(at: Word<I>) -> Option<usize> {
    if N <= SHORT_ARRAY {
        return None;
    }
    Some((at.uniform()? as usize).min(N - 1))
}

#[inline(always)]
#[track_caller]
fn checked_index<I: Isa>(exec: Mask<I>, at: Varying<usize, I>, len: usize) -> Word<I> {
    let outside = exec & !usize::less(at, Varying::splat(len));
    if outside.any() {
        let index = at.lane(outside.bits().trailing_zeros() as usize);
        panic!("index out of bounds: the len is {len} but the index is {index}");
    }
    usize::split(at).0
}

impl BitLanes for bool {
    #[inline(always)]
    fn and_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I> {
        Varying(a.0 & b.0)
    }

    #[inline(always)]
    fn or_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I> {
        Varying(a.0 | b.0)
    }

    #[inline(always)]
    fn xor_lanes<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Varying<Self, I> {
        Varying(a.0 ^ b.0)
    }

    #[inline(always)]
    fn not_lanes<I: Isa>(a: Varying<Self, I>) -> Varying<Self, I> {
        Varying(!a.0)
    }
}

impl OrderedLanes for bool {
    #[inline(always)]
    fn less<I: Isa>(a: Varying<Self, I>, b: Varying<Self, I>) -> Mask<I> {
        !a.0 & b.0
    }
}

impl CastSource for bool {
    type Int = u32;

    #[inline(always)]
    fn to_int<I: Isa>(v: Varying<Self, I>) -> Varying<u32, I> {
        Varying(Word::from_mask(v.0))
    }
}

impl<T: OrderedLanes, I: Isa> Varying<T, I> {
    /// `self < other` in each lane. Rust's own `<` can only give one `bool`.
    #[inline(always)]
    pub fn is_below(self, other: impl Into<Self>) -> Varying<bool, I> {
        Varying(T::less(self, other.into()))
    }

    /// `self > other` in each lane.
    #[inline(always)]
    pub fn is_above(self, other: impl Into<Self>) -> Varying<bool, I> {
        other.into().is_below(self)
    }
}
