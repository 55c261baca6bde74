//! The renderer of tnx. Games use it through the `tnx` crate.
//!
//! An [`Encoder`] receives the frames that a world publishes, uploads what changed in them, and
//! lets the GPU decide what to draw. It reads no clock.

mod camera;
mod encoder;
mod error;
mod gpu;
mod mesh;
mod output;
mod passes;
mod picture;
mod timeline;
pub mod ui;
mod upload;
pub mod window;

pub use camera::OrbitCamera;
#[doc(hidden)]
pub use encoder::probe as __private;
pub use encoder::{Encoder, FrameStats};
pub use error::RenderError;
pub use timeline::SNAP_SPEED;
pub use upload::SNAP_DISTANCE;
