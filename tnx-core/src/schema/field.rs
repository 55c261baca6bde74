//! The types that can be stored in columns.

use super::{Cursor, Shape, Width};
use crate::lanes::Lane;
use crate::{Angle, Fixed32, Fixed64, Registered, Rng, TurnRate, Unit32};

/// A value that can be stored in columns: a field of a component, an event or a shared value.
///
/// Derive it for your own structs and fieldless enums, beside `Clone` and `Copy`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a column",
    label = "not a field type",
    note = "add `#[derive(Clone, Copy, Field)]` to it if it is your own struct or fieldless enum, or else keep it in a construct"
)]
pub trait Field: Lane + Send + Sync {
    /// The proxies of its members, to which a [`FieldProxy`](crate::FieldProxy) of it dereferences.
    type Proxy<'a, W: Width>;

    #[doc(hidden)]
    const SHAPE: &'static Shape;

    #[doc(hidden)]
    fn proxy<W: Width>(at: Cursor<'_, W>) -> Self::Proxy<'_, W>;
}

/// Implements the proxy half of [`Field`] for a type whose members have no proxies of their own.
#[doc(hidden)]
#[macro_export]
macro_rules! __leaf_proxy {
    () => {
        type Proxy<'__a, __W: $crate::Width> = ();

        #[inline(always)]
        fn proxy<__W: $crate::Width>(_: $crate::__private::Cursor<'_, __W>) {}
    };
}

macro_rules! leaves {
    ($($ty:ty => $shape:expr,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Field for $ty {
            const SHAPE: &'static Shape = &$shape;
            __leaf_proxy!();
        }
    )*};
}

const fn int(bits: u8, signed: bool) -> Shape {
    Shape::Int { bits, signed }
}

leaves! {
    bool => Shape::Bool,
    i8 => int(8, true),
    i16 => int(16, true),
    i32 => int(32, true),
    i64 => int(64, true),
    u8 => int(8, false),
    u16 => int(16, false),
    u32 => int(32, false),
    u64 => int(64, false),
    f32 => Shape::Float,
    Fixed32 => Shape::Fixed32,
    Fixed64 => Shape::Fixed64,
    Unit32 => Shape::Unit32,
    Angle => Shape::Angle,
    TurnRate => Shape::TurnRate,
    Rng => Shape::Opaque { name: "Rng", words: Rng::WORDS },
}

impl<T: Field> Field for Option<T> {
    const SHAPE: &'static Shape = &Shape::Option(T::SHAPE);
    __leaf_proxy!();
}

impl<T: Field, const N: usize> Field for [T; N] {
    const SHAPE: &'static Shape = &Shape::Array(T::SHAPE, N);
    __leaf_proxy!();
}

/// A type declared with `#[event]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    note = "put `#[event]` on the type"
)]
pub trait Event: Field + Registered {}

/// A type declared with `#[shared]`. A world holds one value of it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shared value",
    note = "put `#[shared]` on the type"
)]
pub trait Shared: Field + Registered {}

/// A type declared with `#[effect]`: a message to one entity or construct.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an effect",
    note = "put `#[effect]` on the type"
)]
pub trait Effect: Field + Registered {}

/// A type declared with `#[total]`: a sum over entities.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a total",
    note = "put `#[total]` on the type"
)]
pub trait Total: Field + Registered {}
