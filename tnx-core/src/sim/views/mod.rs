//! What hooks see of other entities: a view of each table as it was at the last boundary.
//!
//! Strips only choose what to test. Each test is exact, and the order of results follows from the
//! positions and slots of those results alone. So a change far from a search cannot alter it.

mod capture;
mod found;
mod partition;
mod run;
mod scan;
mod search;
mod sight;
mod strips;
mod view;

pub(crate) use capture::Views;
pub(crate) use found::Scratch;
pub(crate) use partition::strip_of;
pub(crate) use run::{LAST_TEAM, TEAM_BITS};
pub(crate) use search::Queries;
pub use sight::Sight;
pub(crate) use view::{BoundaryView, Change, Row, row_of};
