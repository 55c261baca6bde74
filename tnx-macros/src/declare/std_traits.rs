//! `Clone`, `Copy`, `Debug` and `PartialEq` for a declared struct. They act as the standard derives
//! do, but add no errors of their own when a member has failed its check.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;

use super::Role;
use super::model::{Declared, Member, spell_self};
use crate::emit::{allow_lints, private};

pub(super) fn expand(declared: &Declared<'_>) -> TokenStream {
    let p = private();
    let ident = declared.ident;
    let members = declared.members();
    let verdict = declared.checked(&code!(()));
    let spelt = members
        .iter()
        .map(|member| spell_self(&member.field.ty, ident));
    // Either bound has the members checked first. The entity's also spares the error of a member that
    // is not `Copy`; on any other type it would move that error to each type that holds it.
    let copied = match declared.role {
        Role::Entity => code!(where #(for<'__a> #spelt: #p::Copied<#verdict>,)*),
        _ => code!(where #verdict: ::core::marker::Sized),
    };
    let this = declared.checked(&code!(Self));
    let attributes = allow_lints();

    let impls = declared.derives.iter().map(|name| {
        let item = match name.to_string().as_str() {
            "Clone" => code! {
                impl ::core::clone::Clone for #ident #copied {
                    #[inline]
                    fn clone(&self) -> Self { ::core::convert::identity::<#this>(*self) }
                }
            },
            "Copy" => code!(impl ::core::marker::Copy for #ident #copied {}),
            "Debug" => debug(declared),
            _ => partial_eq(declared),
        };
        code!(#attributes #[automatically_derived] #item)
    });
    impls.collect()
}

fn debug(declared: &Declared<'_>) -> TokenStream {
    let ident = declared.ident;
    let members = declared.members();
    let name = ident.unraw().to_string();
    let is_named = members.iter().all(|member| member.field.ident.is_some());
    let fields = members.iter().map(
        |Member {
             name, access, ty, ..
         }| {
            let name = is_named.then(|| code!(#name,));
            code!(.field(#name &::core::convert::identity::<#ty>(self.#access)))
        },
    );
    let start = if is_named {
        code!(debug_struct)
    } else {
        code!(debug_tuple)
    };
    code! {
        impl ::core::fmt::Debug for #ident {
            #[inline]
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __formatter.#start(#name) #(#fields)* .finish()
            }
        }
    }
}

fn partial_eq(declared: &Declared<'_>) -> TokenStream {
    let ident = declared.ident;
    let tests = declared.members().iter().map(|Member { access, ty, .. }| {
        code!(<#ty as ::core::cmp::PartialEq>::eq(&{ self.#access }, &{ __other.#access }))
    });
    code! {
        impl ::core::cmp::PartialEq for #ident {
            #[inline]
            fn eq(&self, __other: &Self) -> ::core::primitive::bool { true #(&& #tests)* }
        }
    }
}
