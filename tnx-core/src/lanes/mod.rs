//! Values held for several entities at once, one in each SIMD lane.
//!
//! Widened hooks are compiled to calls into this module, and code can also be written against it
//! by hand. Every operation gives the same bits on every instruction set.
//!
//! ```
//! use tnx_core::lanes::{Isa, LaneTask, Simd, Varying, Word, dispatch};
//!
//! struct Triple<'a>(&'a mut [u32; 32]);
//!
//! impl LaneTask for Triple<'_> {
//!     type Output = ();
//!
//!     #[inline(always)]
//!     fn run<I: Isa>(self) {
//!         for chunk in self.0.chunks_exact_mut(I::LANES) {
//!             (Varying::<u32, I>(Word::load(chunk)) * 3).0.store(chunk);
//!         }
//!     }
//! }
//!
//! let mut column = [7; 32];
//! dispatch(Simd::best(), Triple(&mut column));
//! assert_eq!(column, [21; 32]);
//! ```
//!
//! Mark every function and closure under [`LaneTask::run`] `#[inline(always)]`. One that is not
//! inlined is compiled without the instruction set: still right, but many times slower.

mod compound;
mod float;
mod integer;
mod isa;
mod lane;
mod long;
mod mask;
mod operators;
pub mod ops;
pub mod primitive_methods;
mod varying;
mod word;

pub use compound::OptionLanes;
pub use integer::Integer;
pub(crate) use integer::divide_words;
pub(crate) use isa::cache::prefetch;
pub(crate) use isa::outlined;
pub use isa::{Isa, LaneTask, OneLane, ParseSimdError, Simd, dispatch};
pub use lane::{Lane, blank};
pub(crate) use lane::{lane_struct, lane_word};
pub(crate) use long::Long;
pub use mask::Mask;
pub use ops::{CastSource, OrderedLanes};
pub use varying::Varying;
pub use word::Word;
