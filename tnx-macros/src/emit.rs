//! What all generated code shares: its hygiene, its path to tnx, and its lint settings.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Ident};

use crate::syntax::named;

/// Like `quote!`, but the variables and labels in it can neither see nor hide the user's.
macro_rules! code {
    ($($tokens:tt)*) => {
        ::quote::quote_spanned!(::proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

/// Like `code!`, but errors in it point at `span`.
macro_rules! code_at {
    ($span:expr => $($tokens:tt)*) => {
        ::quote::quote_spanned!($span.resolved_at(::proc_macro2::Span::mixed_site())=> $($tokens)*)
    };
}

/// A variable of generated code.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The path of the `tnx` crate, under whatever name the user's manifest gives it.
pub(crate) fn tnx_at(span: Span) -> TokenStream {
    thread_local! {
        /// By manifest folder: an editor's macro server serves many crates in one process.
        static NAMES: std::cell::RefCell<Vec<(String, String)>> = const { std::cell::RefCell::new(Vec::new()) };
    }
    let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default();
    let name = NAMES.with_borrow_mut(|names| {
        if let Some((_, name)) = names.iter().find(|(known, _)| *known == folder) {
            return name.clone();
        }
        let name = match crate_name("tnx") {
            Ok(FoundCrate::Name(name)) => name,
            _ => "tnx".to_owned(),
        };
        names.push((folder, name.clone()));
        name
    });
    let name = Ident::new(&name, span.resolved_at(Span::mixed_site()));
    code_at!(span => ::#name)
}

/// The path of the hidden module that generated code calls.
pub(crate) fn private_at(span: Span) -> TokenStream {
    let tnx = tnx_at(span);
    code_at!(span => #tnx::__private)
}

/// As [`private_at`], for code that belongs to no token of the user's.
pub(crate) fn private() -> TokenStream {
    private_at(Span::call_site())
}

/// Silences lints in widened code. The plain original still gets them all.
pub(crate) fn allow_lints() -> TokenStream {
    code! {
        #[allow(
            unused, irrefutable_let_patterns, non_snake_case, non_camel_case_types, deprecated,
            private_interfaces, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction
        )]
    }
}

/// Inlines a widened function into its sweep, unless tnx itself is a debug build, as this crate then
/// is too: unoptimised, the inlined code would share no stack slots.
pub(crate) fn inline_widened() -> TokenStream {
    if !cfg!(debug_assertions) {
        return code!(#[inline(always)]);
    }
    code! {
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
    }
}

/// The `#[cfg]` attributes among `attributes`.
pub(crate) fn cfgs(attributes: &[Attribute]) -> TokenStream {
    let kept = named(attributes, "cfg");
    code!(#(#kept)*)
}

/// A compile error at `span` if the constant `condition` holds.
pub(crate) fn fail_if(span: Span, condition: &TokenStream, message: &str) -> TokenStream {
    let message = message.replace('{', "{{").replace('}', "}}");
    let fail = quote::quote_spanned!(span=> ::core::panic!(#message));
    code!(const _: () = if #condition { #fail };)
}

/// A constant that compiles only if `ty` passes `check`, such as `is_field`.
pub(crate) fn passes(check: &str, ty: &impl ToTokens) -> TokenStream {
    let p = private_at(ty.span());
    let check = Ident::new(check, ty.span());
    code_at!(ty.span() => #p::#check::<#ty>())
}

/// `ty`, for generated code: if it fails `check`, that is the only error about it.
pub(crate) fn checked(check: &str, ty: &impl ToTokens) -> TokenStream {
    let p = private_at(ty.span());
    let passes = passes(check, ty);
    code_at!(ty.span() => #p::Checked<#ty, { #passes }>)
}

/// Enters `ident` in the registry under `name`, as the given variant of `Kind`.
pub(crate) fn register(ident: &Ident, name: &str, kind: &TokenStream) -> TokenStream {
    let p = private();
    let path = format!("::{ident}");
    let submission = submit(
        &code!(#p::Declaration::of::<#ident>(::core::concat!(::core::module_path!(), #path), #p::Kind::#kind)),
    );
    code! {
        impl #p::Registered for #ident {
            const NAME: &'static ::core::primitive::str = #name;

            #[inline(always)]
            fn slot() -> &'static #p::TypeSlot {
                static __SLOT: #p::TypeSlot = #p::TypeSlot::unset();
                &__SLOT
            }
        }
        #submission
    }
}

/// Hands a constant to the registry.
pub(crate) fn submit(entry: &TokenStream) -> TokenStream {
    let p = private();
    code!(#p::submit! { #entry })
}

/// A member's name as people write it: without `r#`.
pub(crate) fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(ident) => ident.unraw().to_string(),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}

/// `items` in a scope of their own, free of lints and under the `cfg`s among `attributes`.
pub(crate) fn enclosed(attributes: &[Attribute], items: &TokenStream) -> TokenStream {
    let cfgs = cfgs(attributes);
    let allow = allow_lints();
    code!(#cfgs #allow const _: () = { #items };)
}

/// An error on the attribute that is being expanded.
pub(crate) fn error_here(message: impl std::fmt::Display) -> TokenStream {
    syn::Error::new(Span::call_site(), message).into_compile_error()
}
