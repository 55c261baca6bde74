//! Vectors of `Fixed32`. Whatever multiplies two components does so in 64 bits and rounds once.

use std::{fmt, iter::Sum};

use tnx_macros::lanewise;

use super::{
    Fixed32, Fixed64, Unit32,
    fixed32::FRACTION,
    operators::operators,
    unit_vector::{dot, rough_unit},
    unit32::UNIT_FRACTION,
};
use crate::lanes::{Isa, Long, Mask, OrderedLanes, Varying, Word, lane_struct};

/// A position, direction or velocity. Operators work on each component, as for [`Fixed32`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Vec3 {
    /// The first component.
    pub x: Fixed32,
    /// The second component.
    pub y: Fixed32,
    /// The third component.
    pub z: Fixed32,
}

lane_struct!(Vec3 in Vec3Lanes { 0: pub x: Fixed32, 1: pub y: Fixed32, 2: pub z: Fixed32 });

impl Vec3 {
    /// All zeros.
    pub const ZERO: Self = Self::splat(Fixed32::ZERO);
    /// All ones.
    pub const ONE: Self = Self::splat(Fixed32::ONE);
    /// All minus ones.
    pub const NEG_ONE: Self = Self::splat(Fixed32::NEG_ONE);
    /// The unit vector along X.
    pub const X: Self = Self::new(Fixed32::ONE, Fixed32::ZERO, Fixed32::ZERO);
    /// The unit vector along Y.
    pub const Y: Self = Self::new(Fixed32::ZERO, Fixed32::ONE, Fixed32::ZERO);
    /// The unit vector along Z.
    pub const Z: Self = Self::new(Fixed32::ZERO, Fixed32::ZERO, Fixed32::ONE);
    /// The unit vector against X.
    pub const NEG_X: Self = Self::new(Fixed32::NEG_ONE, Fixed32::ZERO, Fixed32::ZERO);
    /// The unit vector against Y.
    pub const NEG_Y: Self = Self::new(Fixed32::ZERO, Fixed32::NEG_ONE, Fixed32::ZERO);
    /// The unit vector against Z.
    pub const NEG_Z: Self = Self::new(Fixed32::ZERO, Fixed32::ZERO, Fixed32::NEG_ONE);

    /// A vector from its components.
    #[inline(always)]
    pub const fn new(x: Fixed32, y: Fixed32, z: Fixed32) -> Self {
        Self { x, y, z }
    }

    /// A vector whose components are all `value`.
    #[inline(always)]
    pub const fn splat(value: Fixed32) -> Self {
        Self::new(value, value, value)
    }

    // By hand, since `Varying::splat` already has another meaning.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __widefn_splat<I: Isa>(_: Mask<I>, value: Varying<Fixed32, I>) -> Varying<Self, I> {
        vector(value, value, value)
    }
}

#[inline(always)]
pub(super) fn vector<I: Isa>(
    x: Varying<Fixed32, I>,
    y: Varying<Fixed32, I>,
    z: Varying<Fixed32, I>,
) -> Varying<Vec3, I> {
    Varying(Vec3Lanes { x, y, z })
}

#[inline(always)]
pub(super) fn words<I: Isa>(v: Varying<Vec3, I>) -> [Word<I>; 3] {
    [v.x.0, v.y.0, v.z.0]
}

#[inline(always)]
fn truncated<I: Isa>(product: Long<I>) -> Varying<Fixed32, I> {
    Varying(product.toward_zero(FRACTION).saturate(FRACTION))
}

/// The sum of the squares of three unsigned words, or `Fixed64::MAX` if that does not fit.
#[inline(always)]
fn sum_of_squares<I: Isa>(x: Word<I>, y: Word<I>, z: Word<I>) -> Varying<Fixed64, I> {
    const LARGEST_ROOT: u32 = (i64::MAX as u64).isqrt() as u32;
    let flat = Long::product(x, x) + Long::product(y, y);
    let sum = flat + Long::product(z, z);
    let too_big =
        Word::splat(LARGEST_ROOT).less(x.max(y).max(z)) | (flat.high() | sum.high()).is_negative();
    Varying::select(
        too_big,
        Varying::splat(Fixed64::MAX),
        Varying::from_long(sum),
    )
}

#[lanewise]
impl<I: Isa> Varying<Vec3, I> {
    /// A vector from its components.
    #[plain_by_hand]
    pub fn new(x: Varying<Fixed32, I>, y: Varying<Fixed32, I>, z: Varying<Fixed32, I>) -> Self {
        vector(x, y, z)
    }

    /// This vector with another `x`.
    pub fn with_x(self, x: Varying<Fixed32, I>) -> Self {
        vector(x, self.y, self.z)
    }

    /// This vector with another `y`.
    pub fn with_y(self, y: Varying<Fixed32, I>) -> Self {
        vector(self.x, y, self.z)
    }

    /// This vector with another `z`.
    pub fn with_z(self, z: Varying<Fixed32, I>) -> Self {
        vector(self.x, self.y, z)
    }

    /// The dot product, truncated once, toward zero, and saturated.
    pub fn dot(self, other: Self) -> Varying<Fixed32, I> {
        let a = words(self);
        let b = words(other);
        let sum = dot(&a, &b).toward_zero(FRACTION);
        let fits = sum.fits(FRACTION);
        if fits.is_full() {
            return Varying(sum.floor(FRACTION));
        }
        std::hint::cold_path();
        // Three products can pass 64 bits too, so the sign comes from a coarser sum.
        let mut coarse = Word::zero();
        for (a, b) in a.iter().zip(&b) {
            coarse = coarse.wrapping_add(Long::product_signed(*a, *b).high().shr_signed(2));
        }
        Varying(Word::select(fits, sum.floor(FRACTION), coarse.extreme()))
    }

    /// The cross product, with each component truncated once, toward zero, and saturated.
    pub fn cross(self, other: Self) -> Self {
        let [ax, ay, az] = words(self);
        let [bx, by, bz] = words(other);
        let product = Long::product_signed;
        vector(
            truncated(product(ay, bz) - product(az, by)),
            truncated(product(az, bx) - product(ax, bz)),
            truncated(product(ax, by) - product(ay, bx)),
        )
    }

    /// The exact square of the length, or `Fixed64::MAX` past 185 km.
    pub fn length_squared(self) -> Varying<Fixed64, I> {
        sum_of_squares(
            self.x.0.magnitude(),
            self.y.0.magnitude(),
            self.z.0.magnitude(),
        )
    }

    /// The length, rounded down to a step, and at most `Fixed32::MAX`.
    pub fn length(self) -> Varying<Fixed32, I> {
        let squares = dot(&words(self), &words(self));
        // From 2^62 the result saturates anyway, and `root` takes less than 2^63.
        let high = squares.high().min(Word::splat(1 << 30));
        Varying(
            Long::join(squares.low(), high)
                .root()
                .min(Word::splat(i32::MAX as u32)),
        )
    }

    /// The exact square of the distance, or `Fixed64::MAX` past 185 km. The difference cannot wrap.
    pub fn distance_squared(self, other: Self) -> Varying<Fixed64, I> {
        sum_of_squares(
            self.x.0.distance_signed(other.x.0),
            self.y.0.distance_signed(other.y.0),
            self.z.0.distance_signed(other.z.0),
        )
    }

    /// The distance, rounded down to a step, and at most `Fixed32::MAX`.
    pub fn distance(self, other: Self) -> Varying<Fixed32, I> {
        self.distance_squared(other).sqrt()
    }

    /// The unit vector in this direction, with each component within 0.51 of a step however short
    /// or long the vector is. Zero gives zero.
    pub fn normalize(self) -> Self {
        let [x, y, z] = rough_unit(words(self));
        let unit = Varying::<Unit32, I>;
        vector(unit(x).to_fixed(), unit(y).to_fixed(), unit(z).to_fixed())
    }

    /// The same as [`normalize`](Self::normalize), under the name that glam gives this behaviour.
    pub fn normalize_or_zero(self) -> Self {
        self.normalize()
    }

    /// This vector, shortened to `max` if it is longer. Each component is then within half a step
    /// plus `max / 2^21`. A negative `max` counts as zero.
    pub fn clamp_length_max(self, max: Varying<Fixed32, I>) -> Self {
        let max = max.max(Varying::splat(Fixed32::ZERO));
        let too_long = Fixed64::less(max.squared(), self.length_squared());
        if !too_long.any() {
            return self;
        }
        let [x, y, z] = rough_unit(words(self));
        let shortened = vector(
            Varying(Long::product_signed(x, max.0).round(UNIT_FRACTION)),
            Varying(Long::product_signed(y, max.0).round(UNIT_FRACTION)),
            Varying(Long::product_signed(z, max.0).round(UNIT_FRACTION)),
        );
        Self::select(too_long, shortened, self)
    }

    /// [`Fixed32::lerp`] on each component.
    pub fn lerp(self, to: Self, t: Varying<Fixed32, I>) -> Self {
        vector(
            self.x.lerp(to.x, t),
            self.y.lerp(to.y, t),
            self.z.lerp(to.z, t),
        )
    }

    /// The lesser of each component.
    pub fn min(self, other: Self) -> Self {
        vector(
            self.x.min(other.x),
            self.y.min(other.y),
            self.z.min(other.z),
        )
    }

    /// The greater of each component.
    pub fn max(self, other: Self) -> Self {
        vector(
            self.x.max(other.x),
            self.y.max(other.y),
            self.z.max(other.z),
        )
    }

    /// [`Fixed32::clamp`] on each component.
    pub fn clamp(self, min: Self, max: Self) -> Self {
        self.max(min).min(max)
    }

    /// [`Fixed32::abs`] on each component.
    pub fn abs(self) -> Self {
        vector(self.x.abs(), self.y.abs(), self.z.abs())
    }
}

operators! {
    a: Vec3 + b: Vec3 => vector(a.x + b.x, a.y + b.y, a.z + b.z);
    a: Vec3 - b: Vec3 => vector(a.x - b.x, a.y - b.y, a.z - b.z);
    a: Vec3 * b: Vec3 => vector(a.x * b.x, a.y * b.y, a.z * b.z);
    a: Vec3 * b: Fixed32 => vector(a.x * b, a.y * b, a.z * b);
    a: Vec3 * b: i32 => vector(a.x * b, a.y * b, a.z * b);
    a: Fixed32 * b: Vec3 -> Vec3 => b * a;
    a: i32 * b: Vec3 -> Vec3 => b * a;
    a: Vec3 / b: Vec3 => vector(a.x / b.x, a.y / b.y, a.z / b.z);
    a: Vec3 / b: Fixed32 => vector(a.x / b, a.y / b, a.z / b);
    a: Vec3 / b: i32 => vector(a.x / b, a.y / b, a.z / b);
    -a: Vec3 => vector(-a.x, -a.y, -a.z);
}

impl Sum for Vec3 {
    fn sum<Values: Iterator<Item = Self>>(values: Values) -> Self {
        values.fold(Self::ZERO, |sum, value| sum + value)
    }
}

impl fmt::Debug for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Vec3")
            .field(&self.x)
            .field(&self.y)
            .field(&self.z)
            .finish()
    }
}

impl fmt::Display for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries([self.x, self.y, self.z]).finish()
    }
}
