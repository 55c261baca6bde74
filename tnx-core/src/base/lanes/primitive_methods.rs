//! The standard methods of integers, `bool`, `Option` and arrays, as widened code calls them.
//!
//! Each gives what the standard one gives in a release build, and panics only for a running lane.

use tnx_macros::lanewise;

use super::{
    CastSource, Integer, Isa, Lane, Long, Mask, OrderedLanes, Varying, Word,
    integer::{abs, convert, div_rem, is_negative, shl, shr},
    ops,
};

/// `value as T` in every lane.
#[inline(always)]
fn constant<T: Integer, I: Isa>(value: i64) -> Varying<T, I> {
    convert(Varying::splat(value))
}

/// `T::MIN` in the lanes of `lowest`, and `T::MAX` in the others.
#[inline(always)]
fn limit<T: Integer, I: Isa>(lowest: Mask<I>) -> Varying<T, I> {
    let min = constant(if T::SIGNED { -1 << (T::WIDTH - 1) } else { 0 });
    Varying::select(lowest, min, !min)
}

/// The bits of `value`, without the extension of its sign.
#[inline(always)]
fn bit_pattern<T: Integer, I: Isa>(value: Varying<T, I>) -> (Word<I>, Word<I>) {
    T::Unsigned::split(convert(value))
}

/// The methods of the primitive integers.
#[lanewise]
pub trait IntegerMethods: Integer {
    fn from<Source: CastSource>(value: Varying<Source, I>) -> Varying<Self, I>
    where
        Self: From<Source>,
    {
        ops::cast(exec, value)
    }

    fn min(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        Varying::select(Self::less(other, this), other, this)
    }

    fn max(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        Varying::select(Self::less(this, other), other, this)
    }

    fn clamp(
        this: Varying<Self, I>,
        min: Varying<Self, I>,
        max: Varying<Self, I>,
    ) -> Varying<Self, I> {
        assert!(
            !(exec & Self::less(max, min)).any(),
            "clamp was given min > max"
        );
        Self::__widefn_min(exec, Self::__widefn_max(exec, this, min), max)
    }

    fn abs(this: Varying<Self, I>) -> Varying<Self, I> {
        abs(this)
    }

    fn unsigned_abs(this: Varying<Self, I>) -> Varying<Self::Unsigned, I> {
        convert(abs(this))
    }

    fn abs_diff(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self::Unsigned, I> {
        convert(Varying::select(
            Self::less(this, other),
            other - this,
            this - other,
        ))
    }

    fn signum(this: Varying<Self, I>) -> Varying<Self, I> {
        Self::__widefn_min(
            exec,
            Self::__widefn_max(exec, this, constant(-1)),
            constant(1),
        )
    }

    fn is_negative(this: Varying<Self, I>) -> Varying<bool, I> {
        Varying(is_negative(this))
    }

    fn is_positive(this: Varying<Self, I>) -> Varying<bool, I> {
        Varying(Self::less(constant(0), this))
    }

    fn pow(this: Varying<Self, I>, exponent: Varying<u32, I>) -> Varying<Self, I> {
        let (mut power, mut square) = (constant::<Self, I>(1), this);
        let mut exponent = exponent.0;
        while (exec & !exponent.is_zero()).any() {
            power = Varying::select((exponent << 31).is_negative(), power * square, power);
            square = square * square;
            exponent = exponent >> 1;
        }
        power
    }

    fn isqrt(this: Varying<Self, I>) -> Varying<Self, I> {
        assert!(
            !(exec & is_negative(this)).any(),
            "argument of integer square root cannot be negative"
        );
        let (low, high) = bit_pattern(this);
        if !Self::TWO_WORDS {
            return Self::wrap(Long::unsigned(low).small_root(), Word::zero());
        }
        // A quarter of the value is in range for `root`, and gives all but the last bit.
        let odd =
            (Long::join(Long::join(low, high).floor(2), high >> 2).root() << 1) | Word::splat(1);
        let square = Long::product(odd, odd);
        let too_big = u64::less(u64::wrap(low, high), u64::wrap(square.low(), square.high()));
        Self::wrap(odd.wrapping_sub(Word::from_mask(too_big)), Word::zero())
    }

    fn div_euclid(this: Varying<Self, I>, divisor: Varying<Self, I>) -> Varying<Self, I> {
        let quotient = ops::div(exec, this, divisor);
        let step = Varying::select(is_negative(divisor), constant::<Self, I>(1), constant(-1));
        Varying::select(
            is_negative(this - quotient * divisor),
            quotient + step,
            quotient,
        )
    }

    fn rem_euclid(this: Varying<Self, I>, divisor: Varying<Self, I>) -> Varying<Self, I> {
        let remainder = ops::rem(exec, this, divisor);
        Varying::select(is_negative(remainder), remainder + abs(divisor), remainder)
    }

    fn is_multiple_of(this: Varying<Self, I>, divisor: Varying<Self, I>) -> Varying<bool, I> {
        Varying(div_rem(this, divisor).1.equals(constant(0)))
    }

    fn wrapping_add(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        this + other
    }

    fn wrapping_sub(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        this - other
    }

    fn wrapping_mul(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        this * other
    }

    fn wrapping_div(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        ops::div(exec, this, other)
    }

    fn wrapping_rem(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        ops::rem(exec, this, other)
    }

    fn wrapping_neg(this: Varying<Self, I>) -> Varying<Self, I> {
        -this
    }

    fn wrapping_abs(this: Varying<Self, I>) -> Varying<Self, I> {
        abs(this)
    }

    fn wrapping_pow(this: Varying<Self, I>, exponent: Varying<u32, I>) -> Varying<Self, I> {
        Self::__widefn_pow(exec, this, exponent)
    }

    fn wrapping_shl(this: Varying<Self, I>, count: Varying<u32, I>) -> Varying<Self, I> {
        shl(this, count.0)
    }

    fn wrapping_shr(this: Varying<Self, I>, count: Varying<u32, I>) -> Varying<Self, I> {
        shr(this, count.0)
    }

    fn saturating_add(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        let sum = this + other;
        let falls = is_negative(other);
        Varying::select(Self::less(sum, this) ^ falls, limit(falls), sum)
    }

    fn saturating_sub(this: Varying<Self, I>, other: Varying<Self, I>) -> Varying<Self, I> {
        let difference = this - other;
        let rises = is_negative(other);
        Varying::select(
            Self::less(this, difference) ^ rises,
            limit(!rises),
            difference,
        )
    }

    fn count_ones(this: Varying<Self, I>) -> Varying<u32, I> {
        let (low, high) = bit_pattern(this);
        Varying(low.count_ones().wrapping_add(high.count_ones()))
    }

    fn count_zeros(this: Varying<Self, I>) -> Varying<u32, I> {
        Self::__widefn_count_ones(exec, !this)
    }

    fn leading_zeros(this: Varying<Self, I>) -> Varying<u32, I> {
        let (low, high) = bit_pattern(this);
        let of_64 = high
            .leading_zeros()
            .wrapping_add(low.leading_zeros().only(high.is_zero()));
        Varying(of_64.wrapping_sub(Word::splat(64 - Self::WIDTH)))
    }

    fn trailing_zeros(this: Varying<Self, I>) -> Varying<u32, I> {
        Self::__widefn_count_ones(exec, !this & (this - constant::<Self, I>(1)))
    }

    fn rotate_left(this: Varying<Self, I>, count: Varying<u32, I>) -> Varying<Self, I> {
        let bits = convert::<Self::Unsigned, _, _>(this);
        convert(shl(bits, count.0) | shr(bits, count.0.wrapping_neg()))
    }

    fn rotate_right(this: Varying<Self, I>, count: Varying<u32, I>) -> Varying<Self, I> {
        Self::__widefn_rotate_left(exec, this, -count)
    }
}

impl<T: Integer> IntegerMethods for T {}

/// The methods of `bool`.
#[lanewise]
pub trait BoolMethods: Lane {
    fn then_some<T: Lane>(this: Varying<bool, I>, value: Varying<T, I>) -> Varying<Option<T>, I> {
        Varying::some_where(this.0, value)
    }
}

impl BoolMethods for bool {}

/// The methods of `Option`.
#[lanewise]
pub trait OptionMethods<T: Lane>: Lane {
    fn is_some(this: Varying<Option<T>, I>) -> Varying<bool, I> {
        this.is_some()
    }

    fn is_none(this: Varying<Option<T>, I>) -> Varying<bool, I> {
        !this.is_some()
    }

    fn unwrap(this: Varying<Option<T>, I>) -> Varying<T, I> {
        assert!(
            !(exec & !this.is_some().0).any(),
            "called `Option::unwrap()` on a `None` value"
        );
        this.payload()
    }

    fn unwrap_or(this: Varying<Option<T>, I>, default: Varying<T, I>) -> Varying<T, I> {
        Varying::select(this.is_some().0, this.payload(), default)
    }

    fn unwrap_or_default(this: Varying<Option<T>, I>) -> Varying<T, I>
    where
        T: Default,
    {
        Self::__widefn_unwrap_or(exec, this, Varying::splat(T::default()))
    }

    fn or(this: Varying<Option<T>, I>, other: Varying<Option<T>, I>) -> Varying<Option<T>, I> {
        Varying::select(this.is_some().0, this, other)
    }

    fn take(this: &mut Varying<Option<T>, I>) -> Varying<Option<T>, I> {
        let taken = *this;
        *this = Varying::select(exec, Varying::splat(None), taken);
        taken
    }
}

impl<T: Lane> OptionMethods<T> for Option<T> {}

/// The methods of arrays.
#[lanewise]
pub trait ArrayMethods<T: Lane, const N: usize>: Lane {
    fn len(this: Varying<[T; N], I>) -> Varying<usize, I> {
        Varying::splat(this.0.len())
    }
}

impl<T: Lane, const N: usize> ArrayMethods<T, N> for [T; N] {}
