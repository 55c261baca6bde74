//! Refuses a hook in an `impl` block without its attribute, where it would never run. The struct's
//! macro asks the compiler for each method, and the block's macro marks those that it has seen.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Ident, ImplItemFn, Type};

use crate::emit::{cfgs, enclosed, fail_if, private};

fn mark_name(hook: &str) -> Ident {
    format_ident!("__SEEN_{}", hook.to_uppercase())
}

pub(crate) fn mark_seen(owner: &Type, hook: &ImplItemFn) -> TokenStream {
    let cfgs = cfgs(&hook.attrs);
    let mark = mark_name(&hook.sig.ident.to_string());
    code!(#cfgs impl #owner { #[doc(hidden)] pub const #mark: ::core::primitive::bool = true; })
}

pub(crate) fn refuse_unseen(attribute: &str, owner: &Ident, hooks: &[(&str, &str)]) -> TokenStream {
    let p = private();
    let checks = hooks.iter().map(|(hook, _)| {
        let method = format_ident!("{hook}");
        let mark = mark_name(hook);
        fail_if(
            owner.span(),
            &code!(#p::is_method(&Owner::#method) && !Owner::#mark),
            &format!("`{owner}::{hook}` would never run: put `#[{attribute}]` on its `impl` block"),
        )
    });
    // In a module, a trait of the user's that has a method of such a name is out of scope.
    let items = code! {
        mod __unseen {
            use #p::NoMethods as _;
            pub(super) struct Link;
            type Owner = <Link as ::core::ops::Deref>::Target;
            #(#checks)*
        }
        impl ::core::ops::Deref for __unseen::Link {
            type Target = #owner;
            fn deref(&self) -> &#owner {
                #p::any()
            }
        }
    };
    enclosed(&[], &items)
}
