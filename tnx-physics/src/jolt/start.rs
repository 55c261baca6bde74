//! Readies Jolt.

use std::sync::OnceLock;

use super::{cpu, ffi};
use crate::limits::Checked;

/// Readies Jolt, once for the process.
pub(crate) fn start() -> Checked {
    static STARTED: OnceLock<Result<(), &str>> = OnceLock::new();
    let started = STARTED.get_or_init(|| {
        if !cpu::is_fit() {
            return Err(cpu::UNFIT);
        }
        // SAFETY: the CPU can run it, and it runs once, before any other call.
        let is_alike = unsafe { ffi::tnx_start() };
        is_alike.then_some(()).ok_or(
            "Jolt was built with other options than tnx-physics, as after a change of CMAKE_TOOLCHAIN_FILE: run `cargo clean -p joltc-sys -p tnx-physics`, with `--release` if you use that",
        )
    });
    started.map_err(str::to_owned)
}
