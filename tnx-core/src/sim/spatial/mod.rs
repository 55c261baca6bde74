//! Spatial queries, which see each type's hitboxes as they were at the last physics boundary.
//!
//! Trees only choose what to test. Each test is exact and results go by slot, so no result depends
//! on the shape of a tree, on an overlay or on the instruction set.

mod build;
mod capture;
mod counts;
mod geometry;
mod index;
mod layer;
mod nearest;
mod pairs;
mod reuse;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use capture::Spatial;
pub(crate) use counts::count;
pub(crate) use geometry::{Region, Sphere, point};
pub(crate) use index::Index;
pub(crate) use layer::Entry;
pub use pairs::MAX_OVERLAPS;
