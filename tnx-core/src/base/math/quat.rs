//! Rotations. Products are summed in 64 bits and rounded once, to the nearest step.

use std::fmt;

use tnx_macros::lanewise;

use super::{
    Angle, Fixed32, Unit32, Vec3,
    fixed32::FRACTION,
    operators::operators,
    trigonometry::{FINE, sin_cos},
    unit_vector::{dot, unit},
    unit32::{UNIT_FRACTION, UNIT_ONE},
    vec3::{vector, words},
};
use crate::lanes::{Isa, Long, Varying, Word, lane_struct};

/// A rotation, as a quaternion of unit length. The default is the identity.
///
/// `a * b` turns by `b` and then by `a`, with each component within half a step. `q * v` turns a
/// vector, with each component within half a step plus `v.length() / 2^26`. Positive angles are
/// counterclockwise, seen from the tip of the axis.
///
/// ```
/// use tnx_core::{Angle, Quat, Vec3};
///
/// assert_eq!(Quat::from_rotation_z(Angle::QUARTER_TURN) * Vec3::X, Vec3::Y);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Quat {
    /// The X of the axis, times the sine of half the angle.
    pub x: Unit32,
    /// The Y of the axis, times the sine of half the angle.
    pub y: Unit32,
    /// The Z of the axis, times the sine of half the angle.
    pub z: Unit32,
    /// The cosine of half the angle.
    pub w: Unit32,
}

lane_struct!(Quat in QuatLanes {
    0: pub x: Unit32, 1: pub y: Unit32, 2: pub z: Unit32, 3: pub w: Unit32
});

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(Unit32::ZERO, Unit32::ZERO, Unit32::ZERO, Unit32::ONE);

    /// A quaternion from its components, as they are.
    #[inline(always)]
    pub const fn new(x: Unit32, y: Unit32, z: Unit32, w: Unit32) -> Self {
        Self { x, y, z, w }
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[inline(always)]
pub(super) fn quaternion<I: Isa>([x, y, z, w]: [Word<I>; 4]) -> Varying<Quat, I> {
    Varying(QuatLanes {
        x: Varying(x),
        y: Varying(y),
        z: Varying(z),
        w: Varying(w),
    })
}

#[inline(always)]
pub(super) fn parts<I: Isa>(q: Varying<Quat, I>) -> [Word<I>; 4] {
    [q.x.0, q.y.0, q.z.0, q.w.0]
}

/// The product, before rounding.
#[inline(always)]
pub(super) fn hamilton<I: Isa>(a: Varying<Quat, I>, b: Varying<Quat, I>) -> [Long<I>; 4] {
    let [ax, ay, az, aw] = parts(a);
    let [bx, by, bz, bw] = parts(b);
    let product = Long::product_signed;
    [
        product(aw, bx) + product(ax, bw) + product(ay, bz) - product(az, by),
        product(aw, by) + product(ay, bw) + product(az, bx) - product(ax, bz),
        product(aw, bz) + product(az, bw) + product(ax, by) - product(ay, bx),
        product(aw, bw) - product(ax, bx) - product(ay, by) - product(az, bz),
    ]
}

/// The rotation by twice `half_angle` about a unit axis of 30 fraction bits.
#[inline(always)]
pub(super) fn about<I: Isa>([x, y, z]: [Word<I>; 3], half_angle: Word<I>) -> Varying<Quat, I> {
    let (sine, cosine) = sin_cos::<FINE, I>(half_angle);
    quaternion([
        Long::product_signed(x, sine).round(UNIT_FRACTION),
        Long::product_signed(y, sine).round(UNIT_FRACTION),
        Long::product_signed(z, sine).round(UNIT_FRACTION),
        cosine,
    ])
}

#[lanewise]
impl<I: Isa> Varying<Quat, I> {
    /// A quaternion from its components, as they are.
    #[plain_by_hand]
    pub fn new(
        x: Varying<Unit32, I>,
        y: Varying<Unit32, I>,
        z: Varying<Unit32, I>,
        w: Varying<Unit32, I>,
    ) -> Self {
        Self(QuatLanes { x, y, z, w })
    }

    /// The rotation about an axis of any length, with each component within 6 steps. A zero axis
    /// gives the identity.
    pub fn from_axis_angle(axis: Varying<Vec3, I>, angle: Varying<Angle, I>) -> Self {
        let has_axis = !axis.equals(Varying::splat(Vec3::ZERO));
        about(unit(words(axis)), (angle / 2).0.only(has_axis))
    }

    /// The rotation about X, with each component within 3 steps.
    pub fn from_rotation_x(angle: Varying<Angle, I>) -> Self {
        let (sine, cosine) = sin_cos::<FINE, I>((angle / 2).0);
        quaternion([sine, Word::zero(), Word::zero(), cosine])
    }

    /// The rotation about Y, with each component within 3 steps.
    pub fn from_rotation_y(angle: Varying<Angle, I>) -> Self {
        let [sine, zero, _, cosine] = parts(Self::from_rotation_x(angle));
        quaternion([zero, sine, zero, cosine])
    }

    /// The rotation about Z, with each component within 3 steps.
    pub fn from_rotation_z(angle: Varying<Angle, I>) -> Self {
        let [sine, zero, _, cosine] = parts(Self::from_rotation_x(angle));
        quaternion([zero, zero, sine, cosine])
    }

    /// The quaternion with its axis negated.
    pub fn conjugate(self) -> Self {
        Self::new(-self.x, -self.y, -self.z, self.w)
    }

    /// The opposite rotation. `self` must be of unit length.
    pub fn inverse(self) -> Self {
        self.conjugate()
    }

    /// The dot product, to the nearest step: the cosine of half the angle between two rotations.
    pub fn dot(self, other: Self) -> Varying<Unit32, I> {
        Varying(dot(&parts(self), &parts(other)).round(UNIT_FRACTION))
    }

    /// The length, rounded down to a step, and at most `Unit32::MAX`.
    pub fn length(self) -> Varying<Unit32, I> {
        let squares = dot(&parts(self), &parts(self));
        // Only four components of `MIN` wrap the sum, and they wrap it to zero.
        let wrapped = self.x.equals(Varying::splat(Unit32::MIN));
        let high = (squares.high() | Word::splat(1 << 30).only(wrapped)).min(Word::splat(1 << 30));
        Varying(
            Long::join(squares.low(), high)
                .root()
                .min(Word::splat(i32::MAX as u32)),
        )
    }

    /// The quaternion of unit length in this direction, with each component within 4 steps. Zero
    /// gives the identity.
    pub fn normalize(self) -> Self {
        let is_zero = self.equals(quaternion([Word::zero(); 4]));
        Self::select(
            is_zero,
            Self::splat(Quat::IDENTITY),
            quaternion(unit(parts(self))),
        )
    }

    /// Blends toward `to` the short way round, and normalizes. `t` is clamped from zero to one.
    pub fn lerp(self, to: Self, t: Varying<Fixed32, I>) -> Self {
        let t = t
            .clamp(Varying::splat(Fixed32::ZERO), Varying::splat(Fixed32::ONE))
            .0;
        let own_weight = Word::splat(1 << FRACTION).wrapping_sub(t);
        let other_weight = t.negate_where(self.dot(to).0.is_negative());
        let mut blend = parts(self);
        for (own, other) in blend.iter_mut().zip(&parts(to)) {
            *own = dot(&[*own, *other], &[own_weight, other_weight]).round(FRACTION);
        }
        quaternion(blend).normalize()
    }

    /// Goes through the rotation matrix, whose entries cannot overflow as a cross product could.
    fn rotate(self, v: Varying<Vec3, I>) -> Varying<Vec3, I> {
        const DOUBLED: u32 = UNIT_FRACTION - 1;
        let [x, y, z, w] = parts(self);
        let product = Long::product_signed;
        let xx = product(x, x);
        let yy = product(y, y);
        let zz = product(z, z);
        let xy = product(x, y);
        let xz = product(x, z);
        let yz = product(y, z);
        let wx = product(w, x);
        let wy = product(w, y);
        let wz = product(w, z);
        let one = Word::splat(UNIT_ONE);
        let rows = [
            [
                one.wrapping_sub((yy + zz).floor(DOUBLED)),
                (xy - wz).round(DOUBLED),
                (xz + wy).round(DOUBLED),
            ],
            [
                (xy + wz).round(DOUBLED),
                one.wrapping_sub((xx + zz).floor(DOUBLED)),
                (yz - wx).round(DOUBLED),
            ],
            [
                (xz - wy).round(DOUBLED),
                (yz + wx).round(DOUBLED),
                one.wrapping_sub((xx + yy).floor(DOUBLED)),
            ],
        ];
        vector(
            Varying(
                dot(&rows[0], &words(v))
                    .to_nearest(UNIT_FRACTION)
                    .saturate(UNIT_FRACTION),
            ),
            Varying(
                dot(&rows[1], &words(v))
                    .to_nearest(UNIT_FRACTION)
                    .saturate(UNIT_FRACTION),
            ),
            Varying(
                dot(&rows[2], &words(v))
                    .to_nearest(UNIT_FRACTION)
                    .saturate(UNIT_FRACTION),
            ),
        )
    }
}

operators! {
    a: Quat * b: Quat => {
        let [x, y, z, w] = hamilton(a, b);
        quaternion([
            x.round(UNIT_FRACTION),
            y.round(UNIT_FRACTION),
            z.round(UNIT_FRACTION),
            w.round(UNIT_FRACTION),
        ])
    };
    q: Quat * v: Vec3 -> Vec3 => q.rotate(v);
    -q: Quat => Varying(QuatLanes { x: -q.x, y: -q.y, z: -q.z, w: -q.w });
}

impl fmt::Debug for Quat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Quat")
            .field(&self.x)
            .field(&self.y)
            .field(&self.z)
            .field(&self.w)
            .finish()
    }
}

impl fmt::Display for Quat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list()
            .entries([self.x, self.y, self.z, self.w])
            .finish()
    }
}
