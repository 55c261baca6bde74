//! The renderer of tnx. Games use it through the `tnx` crate.
//!
//! An [`Encoder`] receives the frames that a world publishes, uploads what changed in them, and
//! lets the GPU decide what to draw. It reads no clock.

mod camera_view;
mod color;
mod encoder;
mod error;
mod gpu;
mod ground;
mod material;
mod meshes;
mod models;
mod output;
mod passes;
mod pick;
mod picture;
mod scene_params;
mod surface_source;
mod timeline;
pub mod ui;
mod upload;
pub mod window;

pub use camera_view::CameraView;
pub use encoder::probe;
pub use encoder::{Encoder, FrameStats};
pub use error::RenderError;
pub use models::Models;
pub use passes::{PASS_NAMES, PassTimes};
pub use pick::Picked;
pub use surface_source::WindowJobs;
pub use timeline::SNAP_SPEED;
pub use upload::SNAP_DISTANCE;
