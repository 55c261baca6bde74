//! The fifth layer: what leaves the simulation for the screen and the speakers. None of it is
//! simulation state.

pub(crate) mod camera;
mod corrections;
mod drawn;
mod interpolation;
mod notices;
pub mod publish;

pub(crate) use corrections::{Corrections, Moved};
pub use interpolation::Interpolation;
pub use notices::{Notice, Status};
pub(crate) use notices::{NoticeList, Notices};
