//! The primitives that an instruction set provides. Within the stated preconditions every back end
//! gives the bits that `OneLane` gives; outside them a result is arbitrary, but never unsafe.

/// Seals `Isa`. `Word`, `Mask` and `Long` are the typed faces of these registers.
pub trait Backend: Sized {
    /// How many 32-bit values one operation covers.
    const WIDTH: usize;
    /// 32 bits a lane.
    type Word: Copy + Send + Sync;
    /// One truth value a lane.
    type Mask: Copy + Send + Sync;
    /// 64 bits a lane, in whatever order the multiplier leaves them.
    type Long: Copy;

    /// Calls `body` from a function that is compiled for this instruction set.
    #[inline]
    fn with_features<R>(body: impl FnOnce() -> R) -> R {
        body()
    }

    fn splat(value: u32) -> Self::Word;
    fn load(from: &[u32]) -> Self::Word;
    fn store(a: Self::Word, to: &mut [u32]);

    fn add(a: Self::Word, b: Self::Word) -> Self::Word;
    fn sub(a: Self::Word, b: Self::Word) -> Self::Word;
    fn mul(a: Self::Word, b: Self::Word) -> Self::Word;
    fn and(a: Self::Word, b: Self::Word) -> Self::Word;
    fn or(a: Self::Word, b: Self::Word) -> Self::Word;
    fn xor(a: Self::Word, b: Self::Word) -> Self::Word;
    /// For all three shifts, `count` is below 32.
    fn shl(a: Self::Word, count: Self::Word) -> Self::Word;
    fn shr(a: Self::Word, count: Self::Word) -> Self::Word;
    fn shr_signed(a: Self::Word, count: Self::Word) -> Self::Word;
    fn min(a: Self::Word, b: Self::Word) -> Self::Word;
    fn max(a: Self::Word, b: Self::Word) -> Self::Word;
    fn min_signed(a: Self::Word, b: Self::Word) -> Self::Word;
    fn max_signed(a: Self::Word, b: Self::Word) -> Self::Word;
    fn abs(a: Self::Word) -> Self::Word;
    fn leading_zeros(a: Self::Word) -> Self::Word;

    fn equal(a: Self::Word, b: Self::Word) -> Self::Mask;
    fn less(a: Self::Word, b: Self::Word) -> Self::Mask;
    fn less_signed(a: Self::Word, b: Self::Word) -> Self::Mask;
    fn select(mask: Self::Mask, if_set: Self::Word, if_clear: Self::Word) -> Self::Word;

    /// Ignores the bits past the last lane.
    fn mask_from_bits(bits: u32) -> Self::Mask;
    fn mask_bits(mask: Self::Mask) -> u32;
    fn mask_and(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn mask_or(a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn mask_xor(a: Self::Mask, b: Self::Mask) -> Self::Mask;

    fn join(low: Self::Word, high: Self::Word) -> Self::Long;
    /// Bits `shift..shift + 32`, where `shift` is at most 32.
    ///
    /// On x86 the odd lanes move into place by a shuffle. LLVM would fold a left shift into a
    /// constant factor, and then need a slow 64-bit multiplication.
    fn narrow(a: Self::Long, shift: u32) -> Self::Word;
    fn product(a: Self::Word, b: Self::Word) -> Self::Long;
    fn product_signed(a: Self::Word, b: Self::Word) -> Self::Long;
    fn long_add(a: Self::Long, b: Self::Long) -> Self::Long;
    fn long_sub(a: Self::Long, b: Self::Long) -> Self::Long;
    fn add_if_negative(a: Self::Long, amount: i64) -> Self::Long;
    /// The low word of `a / b`, truncated. Both are signed and under 2^51 in size, and `b` is not
    /// zero. An `f64` holds both exactly, and its quotient errs by less than `1 / b`, so it never
    /// crosses an integer.
    fn quotient(a: Self::Long, b: Self::Long) -> Self::Word;
    /// The square root, rounded down, of `a` below 2^63. It is exact below 2^51, and above that it
    /// may be one off.
    fn root(a: Self::Long) -> Self::Word;

    /// Negates `magnitude` where `sign` is negative. Where `sign` is zero, so is `magnitude`.
    #[inline(always)]
    fn with_sign(magnitude: Self::Word, sign: Self::Word) -> Self::Word {
        let zero = Self::splat(0);
        Self::select(
            Self::less_signed(sign, zero),
            Self::sub(zero, magnitude),
            magnitude,
        )
    }

    /// The low word of the signed `a * b / 2^shift`, truncated.
    #[inline(always)]
    fn scaled_product(a: Self::Word, b: Self::Word, shift: u32) -> Self::Word {
        let magnitude = Self::narrow(Self::product(Self::abs(a), Self::abs(b)), shift);
        let zero = Self::splat(0);
        Self::select(
            Self::less_signed(Self::xor(a, b), zero),
            Self::sub(zero, magnitude),
            magnitude,
        )
    }

    /// The same, but saturated. `shift` is from 1 to 30.
    #[inline(always)]
    fn saturating_product(a: Self::Word, b: Self::Word, shift: u32) -> Self::Word {
        let high = Self::narrow(Self::product(Self::abs(a), Self::abs(b)), 32);
        // This changes nothing, but shows LLVM that a constant `b` below one needs no limit.
        let high = Self::min(high, Self::shr(Self::abs(b), Self::splat(1)));
        let sign = Self::shr_signed(Self::xor(a, b), Self::splat(31));
        Self::select(
            Self::less_signed(Self::splat((1 << (shift - 1)) - 1), high),
            Self::xor(sign, Self::splat(i32::MAX as u32)),
            Self::scaled_product(a, b, shift),
        )
    }

    /// `table[index]`, where an index past the end reads the last word, or 0 if there is none.
    #[inline(always)]
    fn gather(table: &[u32], index: Self::Word) -> Self::Word {
        let mut words = [0; 16];
        Self::store(index, &mut words);
        for word in &mut words[..Self::WIDTH] {
            *word = (table.get(*word as usize).or(table.last())).map_or(0, |word| *word);
        }
        Self::load(&words)
    }

    /// Reads lanes from the `quarters` in turn, from word `first`, which is 0 for four lanes or more.
    #[inline(always)]
    fn load_quarters(quarters: [&[u32; 4]; 4], first: usize) -> Self::Word {
        Self::load(&quarters.map(|words| *words).as_flattened()[first..])
    }

    #[inline(always)]
    fn least(a: Self::Word) -> u32 {
        let mut words = [u32::MAX; 16];
        Self::store(a, &mut words);
        words[..Self::WIDTH]
            .iter()
            .fold(u32::MAX, |least, word| least.min(*word))
    }

    /// Moves the lanes of `bits` to the front, in order. The other lanes are arbitrary.
    #[inline(always)]
    fn compress(bits: u32, a: Self::Word) -> Self::Word {
        let mut words = [0; 16];
        Self::store(a, &mut words);
        let mut kept = 0;
        for lane in 0..Self::WIDTH {
            words[kept] = words[lane];
            kept += (bits >> lane & 1) as usize;
        }
        Self::load(&words)
    }

    /// Zeroes the lanes outside `mask`.
    #[inline(always)]
    fn keep(mask: Self::Mask, a: Self::Word) -> Self::Word {
        Self::select(mask, a, Self::splat(0))
    }
}

/// Defines back-end functions whose bodies call intrinsics that touch no memory.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name($($argument: $type),*) -> $output {
            // SAFETY: the body needs only its instruction set, and a back end is reachable only
            // through `dispatch`, which has detected that set.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use intrinsics;

/// An instruction set that this CPU has. Only tnx can supply one.
pub trait Isa: Backend + Copy + Send + Sync + 'static {
    /// How many 32-bit values one operation covers: 1, 8 or 16.
    const LANES: usize = Self::WIDTH;
}
