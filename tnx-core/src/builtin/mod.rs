//! The components that the engine itself understands.

mod color;
mod look;
mod transform;

pub use color::Color;
pub use look::{Look, LookProxy, Mesh};
pub use transform::{Transform, TransformProxy};
