//! The border with Jolt: all of this crate's FFI and unsafe code. Nothing in C++ calls back into
//! Rust, so no panic can cross it.

#![allow(unsafe_code)]

mod ffi;
mod plain;
mod shape;
mod system;

use std::sync::OnceLock;

// Only for its build of Jolt, which the shim links to.
use joltc_sys as _;

pub(crate) use self::plain::*;
pub(crate) use self::shape::{ShapeSpec, SharedShape};
pub(crate) use self::system::System;
pub use self::system::{Live, live};
use crate::components::Checked;

/// Proof that Jolt is ready.
#[derive(Clone, Copy)]
pub(crate) struct Started(());

#[cfg(target_arch = "x86_64")]
fn has_instructions() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("f16c")
        && is_x86_feature_detected!("fma")
}

#[cfg(not(target_arch = "x86_64"))]
fn has_instructions() -> bool {
    true
}

/// Readies Jolt, once for the process.
pub(crate) fn start() -> Checked<Started> {
    static STARTED: OnceLock<Result<Started, &str>> = OnceLock::new();
    let started = STARTED.get_or_init(|| {
        if !has_instructions() {
            return Err("physics needs a CPU with AVX2, and this one has none");
        }
        // SAFETY: the CPU can run it, and it runs once, before any other call.
        let is_alike = unsafe { ffi::tnx_start() };
        is_alike.then_some(Started(())).ok_or(
            "Jolt was built with other options than tnx-physics, as after a change of CMAKE_TOOLCHAIN_FILE: run `cargo clean -p joltc-sys -p tnx-physics`, with `--release` if you use that",
        )
    });
    started.map_err(str::to_owned)
}
