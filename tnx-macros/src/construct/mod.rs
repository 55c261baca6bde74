//! `#[construct]` on a struct and on its `impl` block, and `#[derive(Data)]`.

mod data;
mod fields;
mod hook_names;
mod hooks;
mod input_reads;
mod locals;
mod roles;
mod structure;

pub(crate) use data::derive_data;
pub(crate) use hooks::expand_hooks;
pub(crate) use structure::{derive_construct, forward};
