//! `#[construct]` on a struct and on its `impl` block, and `#[derive(Data)]`.

mod data;
mod fields;
mod hooks;
mod locals;
mod roles;
mod structure;

pub(crate) use data::derive_data;
pub(crate) use hooks::expand_hooks;
pub(crate) use roles::declare_roles;
pub(crate) use structure::{derive_construct, forward};

/// Each hook's method, and its variant of `ConstructHook`.
const HOOKS: [(&str, &str); 7] = [
    ("post_initialize", "PostInitialize"),
    ("pre_physics", "PrePhysics"),
    ("physics_step", "PhysicsStep"),
    ("post_physics", "PostPhysics"),
    ("scalar_update", "ScalarUpdate"),
    ("authority_update", "AuthorityUpdate"),
    ("pre_destroy", "PreDestroy"),
];

/// The hidden constant and function by which the struct's macro finds a hook of the `impl` block.
fn hook_items(hook: &str) -> (syn::Ident, syn::Ident) {
    (
        quote::format_ident!("__{}", hook.to_uppercase()),
        quote::format_ident!("__{hook}"),
    )
}
