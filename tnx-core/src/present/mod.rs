//! The fifth layer: what leaves the simulation for the screen and the speakers. None of it is
//! simulation state.

mod bursts;
pub(crate) mod camera;
mod corrections;
mod drawn;
mod interpolation;
mod notices;
mod particles;
pub mod publish;

pub(crate) use bursts::Bursts;
pub(crate) use corrections::{Corrections, Moved};
pub use interpolation::Interpolation;
pub use notices::{Notice, Status};
pub(crate) use notices::{NoticeList, Notices};
pub use particles::Particles;
