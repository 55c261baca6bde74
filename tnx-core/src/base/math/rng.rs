//! Random streams: a 64-bit counter and a hash of it, made of 32-bit operations so that it runs in
//! lanes. Every draw advances the counter a fixed number of times, whatever it returns.

use tnx_macros::lanewise;

use super::{
    Angle, Fixed32, Unit32, Vec3,
    fixed32::FRACTION,
    trigonometry::{COARSE, sin_cos},
    unit32::UNIT_FRACTION,
    vec3::vector,
};
use crate::lanes::{Isa, Lane, Long, Varying, Word, lane_struct};

/// A seeded stream of random numbers, with a period of 2^64. It is for games, not for secrets.
///
/// A copy repeats the original's draws; [`fork`](Self::fork) gives different ones.
///
/// ```
/// use tnx_core::{Rng, fx};
///
/// let mut rng = Rng::new(7);
/// let roll = rng.range(1, 7);
/// let push = rng.direction() * rng.range(fx!(2), fx!(5));
/// assert!((1..7).contains(&roll) && push.length() < fx!(5.01));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rng {
    counter: u64,
}

lane_struct!(Rng in RngLanes { 0: counter: u64 });

/// 2^64 over the golden ratio. It is odd, so the counter visits every value.
const STRIDE: u64 = 0x9E37_79B9_7F4A_7C15;

/// A permutation in which each bit of the input flips about half of the output. The constants are
/// those of the public-domain `lowbias32`.
#[inline(always)]
fn mix<I: Isa>(word: Word<I>) -> Word<I> {
    let word = (word ^ (word >> 16)).wrapping_mul(Word::splat(0x7FEB_352D));
    let word = (word ^ (word >> 15)).wrapping_mul(Word::splat(0x846C_A68B));
    word ^ (word >> 16)
}

mod sealed {
    use crate::lanes::{Isa, OrderedLanes, Varying, Word};

    pub trait OneWord: OrderedLanes {
        fn word<I: Isa>(value: Varying<Self, I>) -> Word<I>;
        fn from_word<I: Isa>(word: Word<I>) -> Varying<Self, I>;
    }
}

/// A type that [`Rng::range`] can draw: `Fixed32`, `i32` or `u32`.
#[diagnostic::on_unimplemented(
    message = "a random range cannot be of `{Self}`",
    note = "draw a `Fixed32`, an `i32` or a `u32`, and convert it"
)]
pub trait RandomRange: Lane + sealed::OneWord {}

macro_rules! random_range {
    ($($type:ty),*) => {$(
        impl RandomRange for $type {}

        impl sealed::OneWord for $type {
            #[inline(always)]
            fn word<I: Isa>(value: Varying<Self, I>) -> Word<I> {
                value.0
            }

            #[inline(always)]
            fn from_word<I: Isa>(word: Word<I>) -> Varying<Self, I> {
                Varying(word)
            }
        }
    )*};
}

random_range!(Fixed32, i32, u32);

#[lanewise]
impl<I: Isa> Varying<Rng, I> {
    /// The stream of `seed`. Seeds that are close give unrelated streams.
    pub fn new(seed: Varying<u64, I>) -> Self {
        let [low, high] = (seed + STRIDE).0;
        let high = high ^ mix(low);
        let low = low ^ mix(high);
        Self(RngLanes {
            counter: Varying([low, high ^ mix(low)]),
        })
    }

    /// An independent stream for each `key`, which can be forked in turn. This one does not advance.
    pub fn fork(self, key: Varying<u32, I>) -> Self {
        let [low, high] = self.counter.0;
        let key = key
            .0
            .wrapping_add(Word::splat(1))
            .wrapping_mul(Word::splat(0x2C1B_3C6D));
        let low = mix(low ^ key);
        let high = mix(high.wrapping_add(low));
        Self(RngLanes {
            counter: Varying([low.wrapping_add(high), high]),
        })
    }

    /// 32 random bits.
    pub fn next_u32(&mut self) -> Varying<u32, I> {
        self.counter += STRIDE;
        let [low, high] = self.counter.0;
        Varying(mix(mix(low) ^ high))
    }

    /// A number that is at least zero and below one.
    pub fn next_fixed(&mut self) -> Varying<Fixed32, I> {
        Varying(self.next_u32().0 >> (32 - FRACTION))
    }

    /// A value that is at least `low` and below `high`, or `low` if there is none. The chances of
    /// two values differ by at most 2^-32.
    pub fn range<T: RandomRange>(
        &mut self,
        low: Varying<T, I>,
        high: Varying<T, I>,
    ) -> Varying<T, I> {
        let span = T::word(high)
            .wrapping_sub(T::word(low))
            .only(T::less(low, high));
        T::from_word(T::word(low).wrapping_add(Long::product(self.next_u32().0, span).high()))
    }

    /// True with the given probability: never at zero or below, and always at one or above.
    pub fn chance(&mut self, probability: Varying<Fixed32, I>) -> Varying<bool, I> {
        Varying(self.next_fixed().0.less_signed(probability.0))
    }

    /// An angle anywhere on the circle.
    pub fn angle(&mut self) -> Varying<Angle, I> {
        Varying(self.next_u32().0)
    }

    /// A unit vector anywhere on the sphere, whose length is within a step of one.
    pub fn direction(&mut self) -> Varying<Vec3, I> {
        // Few enough bits for the quick root. A sphere's area is even along its height.
        const HEIGHT_FRACTION: u32 = 24;
        let height = self.next_u32().0.shr_signed(31 - HEIGHT_FRACTION) | Word::splat(1);
        let radius = (Long::splat(1 << (2 * HEIGHT_FRACTION))
            - Long::product_signed(height, height))
        .small_root();
        let (sine, cosine) = sin_cos::<COARSE, I>(self.next_u32().0);
        let unit = Varying::<Unit32, I>;
        vector(
            unit(Long::product_signed(cosine, radius).floor(HEIGHT_FRACTION)).to_fixed(),
            unit(height << (UNIT_FRACTION - HEIGHT_FRACTION)).to_fixed(),
            unit(Long::product_signed(sine, radius).floor(HEIGHT_FRACTION)).to_fixed(),
        )
    }
}
