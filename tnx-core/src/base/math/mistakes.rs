//! Operators that never compile, and exist so that the error says what to write instead.

use std::ops::{Div, DivAssign, Mul, MulAssign};

use super::{Angle, Dt, Fixed32, TurnRate, Vec3};

/// Nothing implements this: it is the advice.
#[diagnostic::on_unimplemented(
    message = "a float cannot scale a fixed-point value, as peers would round it differently",
    label = "write the number as `fx!(0.5)`",
    note = "`Fixed32::from_num` converts a float that is no literal"
)]
pub trait FloatFactor {}

/// Nothing implements this: it is the advice.
#[diagnostic::on_unimplemented(
    message = "an `Angle` is no rate, as it wraps at half a turn",
    label = "make it a `TurnRate`, as in `TurnRate::from_degrees(fx!(270)) * dt`"
)]
pub trait AngleRate {}

/// The lifetime defers the bound to the operator's use.
macro_rules! refuse {
    ($advice:ident: $($trait:ident::$method:ident($left:ty, $right:ty) $(-> $out:ty)?;)*) => {$(
        #[doc(hidden)]
        impl $trait<$right> for $left where for<'a> &'a $left: $advice {
            $(type Output = $out;)?

            refuse!(@method $method($right) $(-> $out)?);
        }
    )*};
    (@method $method:ident($right:ty) -> $out:ty) => {
        fn $method(self, _: $right) -> $out {
            unreachable!()
        }
    };
    (@method $method:ident($right:ty)) => {
        fn $method(&mut self, _: $right) {
            unreachable!()
        }
    };
}

macro_rules! refuse_floats {
    ($($type:ty),*) => {$(
        refuse! {
            FloatFactor:
            Mul::mul($type, f64) -> $type;
            Mul::mul(f64, $type) -> $type;
            Div::div($type, f64) -> $type;
            MulAssign::mul_assign($type, f64);
            DivAssign::div_assign($type, f64);
        }
    )*};
}

refuse_floats!(Fixed32, Vec3, TurnRate);

refuse! {
    FloatFactor:
    Mul::mul(Angle, f64) -> Angle;
}

refuse! {
    AngleRate:
    Mul::mul(Angle, Dt) -> Angle;
    Mul::mul(Dt, Angle) -> Angle;
}
