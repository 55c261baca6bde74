//! Grids of shared values, which entities' hooks sample by position. Like a shared value, a grid
//! never changes within a tick.

mod cells;
mod layout;

pub use cells::{Cells, Grid};
pub use layout::{GridLayout, GridPlane};
