//! A game framework that turns plain structs into deterministic SIMD sweeps at 512 Hz.

pub mod prelude;

mod app;

pub use app::{App, Frame, RunFlags};
pub use tnx_core::*;
#[cfg(feature = "render")]
pub use tnx_render::OrbitCamera;
