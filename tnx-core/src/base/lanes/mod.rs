//! Values held for several entities at once, one in each SIMD lane.
//!
//! Widened hooks are compiled to calls into this module, and a [`Kernel`](crate::Kernel) computes
//! with its types. Every operation gives the same bits on every instruction set.

mod compound;
mod float;
mod integer;
mod integer_trait;
mod isa;
mod lane;
mod long;
mod mask;
mod operator_traits;
mod operators;
#[doc(hidden)]
pub mod ops;
#[doc(hidden)]
pub mod primitive_methods;
mod varying;
mod word;

pub use isa::{Isa, ParseSimdError, Simd};
pub use mask::Mask;
pub use varying::Varying;

#[doc(hidden)]
pub use self::{
    compound::OptionLanes,
    integer_trait::Integer,
    isa::{LaneTask, OneLane, dispatch},
    lane::{Lane, blank},
    operator_traits::{CastSource, OrderedLanes},
    word::Word,
};
pub(crate) use self::{
    integer::{divide_words, saturate},
    isa::{
        MAX_LANES,
        cache::{copy_uncached, prefetch},
        outlined,
    },
    lane::{lane_struct, lane_word},
    long::Long,
    mask::set_bits,
};
