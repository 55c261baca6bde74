//! Grids of shared values, which entities' hooks sample by position. Like a shared value, a grid
//! never changes within a tick.

mod cells;
mod layout;
mod memory;
mod schedule;

pub use cells::{Cells, Grid};
pub use layout::{GridLayout, GridPlane};
pub(crate) use memory::{GridMemory, writable};
pub(crate) use schedule::GridSchedule;
