//! The names on which the macros of a construct's struct and of its `impl` block agree.

/// Each hook's method, and its variant of `ConstructHook`.
pub(super) const HOOKS: [(&str, &str); 7] = [
    ("post_initialize", "PostInitialize"),
    ("pre_physics", "PrePhysics"),
    ("physics_step", "PhysicsStep"),
    ("post_physics", "PostPhysics"),
    ("scalar_update", "ScalarUpdate"),
    ("authority_update", "AuthorityUpdate"),
    ("pre_destroy", "PreDestroy"),
];

/// The hidden constant and function by which the struct's macro finds a hook of the `impl` block.
pub(super) fn hook_items(hook: &str) -> (syn::Ident, syn::Ident) {
    (
        quote::format_ident!("__{}", hook.to_uppercase()),
        quote::format_ident!("__{hook}"),
    )
}
