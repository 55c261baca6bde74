//! The GPU's share of a frame. For each view: cull and draw each shadow cascade, then cull for the
//! camera and draw what is solid, the sky, and what is see-through. The commands that the CPU
//! records are the same for any number of entities.

mod canvas;
mod cull;
mod formats;
mod lighting;
mod pipelines;
mod posing;
mod recorder;
mod shadows;
mod timer;
mod view;

pub(crate) use canvas::{Canvas, Quality};
pub(crate) use recorder::{DrawInput, Passes, Pose};
pub use timer::{PASS_NAMES, PassTimes};
