//! Grids of shared values, which entities' hooks sample by position. Like a shared value, a grid
//! never changes within a tick.

mod cells;
mod counts;
mod layout;
mod sharing;

pub(crate) use cells::Cells;
pub use cells::Grid;
pub use layout::{GridLayout, GridPlane};
pub(crate) use sharing::{GridMemory, GridSchedule};
