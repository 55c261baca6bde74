//! The procedural macros of tnx. Games use them through the `tnx` crate.

mod lanewise;

/// Derives the plain and the widened forms of tnx-core's own functions on lanes.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn lanewise(
    _: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    lanewise::expand(item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
