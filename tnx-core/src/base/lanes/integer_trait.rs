//! What the primitive integers have in common, in lanes.

use super::{Isa, Lane, Varying, Word};

pub(super) mod sealed {
    pub trait Sealed {}
}

/// A primitive integer of up to 64 bits. In lanes, its arithmetic wraps.
#[diagnostic::on_unimplemented(
    message = "a widened hook needs an integer of up to 64 bits here, not `{Self}`",
    note = "mark the hook `#[scalar]`, which admits any Rust"
)]
pub trait Integer: Lane + Ord + sealed::Sealed {
    /// The unsigned integer of the same width.
    type Unsigned: Integer;
    #[doc(hidden)]
    const WIDTH: u32;
    #[doc(hidden)]
    const SIGNED: bool;
    #[doc(hidden)]
    const TWO_WORDS: bool = Self::WORDS == 2;

    /// The low and high words of the value, extended to 64 bits.
    #[doc(hidden)]
    fn split<I: Isa>(value: Varying<Self, I>) -> (Word<I>, Word<I>);

    /// Wraps 64 bits to this type.
    #[doc(hidden)]
    fn wrap<I: Isa>(low: Word<I>, high: Word<I>) -> Varying<Self, I>;
}
