//! The fifth layer: what leaves the simulation for the screen and the speakers. None of it is
//! simulation state.

pub(crate) mod camera;
mod drawn;
mod notices;
pub mod publish;

pub use notices::{Notice, Status};
pub(crate) use notices::{NoticeList, Notices};
