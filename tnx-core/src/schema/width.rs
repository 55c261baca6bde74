//! The three widths of a proxy.

use std::marker::PhantomData;

use crate::lanes::{Isa, OneLane};

/// How many entities a [`FieldProxy`](crate::FieldProxy) covers: [`Scalar`], [`Wide`] or
/// [`WideMask`].
pub trait Width: Copy + 'static + sealed::Sealed {
    /// The instruction set whose lanes hold the values.
    type Isa: Isa;
    /// Whether some lanes may be switched off.
    const MASKED: bool;
}

/// One entity.
#[derive(Clone, Copy, Debug)]
pub struct Scalar;

/// A full register of entities: 8 or 16.
#[derive(Clone, Copy, Debug)]
pub struct Wide<I>(PhantomData<I>);

/// A register of slots of which only some are Active. A store leaves the others alone.
#[derive(Clone, Copy, Debug)]
pub struct WideMask<I>(PhantomData<I>);

impl Width for Scalar {
    type Isa = OneLane;
    const MASKED: bool = false;
}

impl<I: Isa> Width for Wide<I> {
    type Isa = I;
    const MASKED: bool = false;
}

impl<I: Isa> Width for WideMask<I> {
    type Isa = I;
    const MASKED: bool = true;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Scalar {}
    impl<I> Sealed for super::Wide<I> {}
    impl<I> Sealed for super::WideMask<I> {}
}
