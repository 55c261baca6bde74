//! The border with Jolt: all of this crate's FFI and unsafe code. Nothing in C++ calls back into
//! Rust, so no panic can cross it.

#![allow(unsafe_code)]

mod cpu;
mod ffi;
mod plain;
mod shape;
mod start;
mod system;

// Only for its build of Jolt, which the shim links to.
use joltc_sys as _;

pub(crate) use self::plain::*;
pub(crate) use self::shape::{SharedShape, check_corners};
pub(crate) use self::start::start;
pub use self::system::{Live, live};
pub(crate) use self::system::{Room, System, keep_hardest};
