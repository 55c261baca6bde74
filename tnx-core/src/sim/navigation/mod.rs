//! Finding the way: a cost map, flow fields over it, and paths.
//!
//! The state says which map and goal each field has, and on which tick the next takes its place. A
//! field's cells follow from those alone, so when they are worked out changes nothing.

mod cost_map;
mod field;
mod march;
mod path;
mod state;
mod way;

pub use cost_map::CostMap;
pub(crate) use cost_map::SharedMap;
pub(crate) use field::{FieldCache, FieldData};
pub(crate) use state::{Navigation, Route};
pub use way::{FlowField, Reach, Way};
