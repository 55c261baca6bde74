//! The first layer: numbers, lanes, threads and bytes. It knows nothing of entities.

pub(crate) mod bytes;
pub(crate) mod digest;
pub mod lanes;
pub(crate) mod math;
pub(crate) mod span;
pub(crate) mod text;
pub(crate) mod threads;
pub mod varint;
