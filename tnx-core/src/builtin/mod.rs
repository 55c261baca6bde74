//! The components that the engine itself understands.

mod color;
mod hitbox;
mod look;
mod timer;
mod transform;

pub use color::Color;
pub use hitbox::{Hitbox, HitboxProxy};
pub use look::{Look, LookProxy, Mesh};
pub use timer::Timer;
pub use transform::{Transform, TransformProxy};
