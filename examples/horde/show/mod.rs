//! The HUD, the sound and the pointer.

mod hud;
mod pointer;
mod sounds;

pub use hud::hud;
pub use pointer::pointer_aim;
pub use sounds::sounds;
