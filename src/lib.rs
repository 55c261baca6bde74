//! A game framework that turns plain structs into deterministic SIMD sweeps at 512 Hz.

pub mod prelude;

pub use tnx_core::*;
