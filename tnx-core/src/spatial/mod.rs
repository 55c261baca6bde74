//! Spatial queries, which see each type's hitboxes as they were at the last physics boundary.
//!
//! Trees only choose what to test. Each test is exact and results go by slot, so no result depends
//! on the shape of a tree, on an overlay or on the instruction set.

mod build;
mod capture;
mod geometry;
mod index;
mod layer;
mod loan;
mod pairs;
mod queries;
mod seeker;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use capture::Spatial;
pub(crate) use index::{BATCH, Index};
pub use queries::{Hit, MAX_OVERLAPS};
pub use queries::{Indexed, is_indexed};
