//! `cargo tnx`, run as its users run it.
#![cfg(target_os = "linux")]

mod dev;
mod new;
mod rig;
mod ship;
