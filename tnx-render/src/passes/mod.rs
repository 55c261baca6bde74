//! The GPU's share of a frame. For each view: cull and draw each shadow map, then cull for the
//! camera and draw what is solid, the sky, particles and what is see-through. Bloom comes last.
//! The commands that the CPU
//! records are the same for any number of entities.

mod bloom;
mod canvas;
mod cull;
mod formats;
mod lighting;
mod particles;
mod pipelines;
mod posing;
mod recorder;
mod shadows;
mod timer;
mod view;

pub(crate) use canvas::{Canvas, Quality};
pub(crate) use recorder::{DrawInput, Passes, Pose};
pub use timer::{PASS_NAMES, PassTimes};
