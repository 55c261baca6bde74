//! `#[wide]`: keeps a function as it is, and adds the form that widened code calls.
//!
//! A free function's goes on an empty type of the same name, which a `use` imports along with it.
//! A method's is a hidden method of the plain type.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{ImplItem, ImplItemFn, Item, ItemFn, ItemImpl};

use crate::emit::{allow_lints, cfgs, checked, error_here, inline_widened, local, private};
use crate::errors::Errors;
use crate::fingerprint;
use crate::sight::{self, Sight};
use crate::signature::{check_inherent, take_attribute};
use crate::widen::{Role, function};

pub(crate) fn expand(item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = match syn::parse2::<Item>(item.clone()) {
        Ok(Item::Impl(block)) => impl_block(block, &mut errors),
        Ok(Item::Fn(plain)) if plain.sig.receiver().is_none() => free_function(&plain, &mut errors),
        _ => match syn::parse2::<ImplItemFn>(item.clone()) {
            Ok(mut plain) => {
                let this = quote::quote_spanned!(plain.sig.inputs.span()=> Self);
                let wide = method(&plain, &checked("is_lane", &this), &mut errors);
                let hash = fingerprint::method(&plain.attrs, &plain.sig, &plain.block);
                sight::unlock(&plain.sig, &mut plain.block);
                code!(#plain #wide #hash)
            }
            Err(_) => {
                let message = "`#[wide]` goes on a function, a method or an `impl` block";
                let error = error_here(message);
                code!(#error #item)
            }
        },
    };
    code!(#errors #expansion)
}

fn impl_block(mut block: ItemImpl, errors: &mut Errors) -> TokenStream {
    if !check_inherent("wide", &block, errors) {
        return code!(#block);
    }
    let this = checked("is_lane", &block.self_ty);
    let hashes = fingerprint::block(&block, None);
    let methods = block.items.iter_mut().filter_map(|item| {
        let ImplItem::Fn(plain) = item else {
            return None;
        };
        take_attribute(&mut plain.attrs, "wide");
        let items = match take_attribute(&mut plain.attrs, "scalar") {
            None => method(plain, &this, errors),
            Some(_) => sight_of(plain),
        };
        sight::unlock(&plain.sig, &mut plain.block);
        Some(items)
    });
    let methods: TokenStream = methods.collect();
    let ty = &block.self_ty;
    code!(#block impl #ty { #methods } #hashes)
}

fn free_function(plain: &ItemFn, errors: &mut Errors) -> TokenStream {
    let allow = allow_lints();
    let cfgs = cfgs(&plain.attrs);
    let name = &plain.sig.ident;
    let visibility = &plain.vis;
    let wide = function(&plain.sig, &plain.block, Role::Function, errors);
    let witness = &wide.witness;
    let definition = wide.define(&local("call"), true);
    let inline = inline_widened();
    let home = format_ident!("__Wide_{}", name);
    let alias = quote::quote_spanned!(name.span()=> #visibility type #name = #home;);
    let hash = fingerprint::free(&plain.attrs, &plain.sig, &plain.block);
    let sight = Sight::of(&plain.sig, &plain.block).submission(None);
    let sight = sight.map(|sight| code!(#cfgs const _: () = { #sight };));
    let mut unlocked = plain.clone();
    sight::unlock(&plain.sig, &mut unlocked.block);
    code! {
        #unlocked
        #sight
        #hash
        #cfgs
        #allow
        #[doc(hidden)]
        #visibility enum #home {}
        #cfgs
        #allow
        #[doc(hidden)]
        #alias
        #cfgs
        #allow
        impl #home {
            #witness
            #inline
            #visibility #definition
        }
    }
}

/// The widened forms of a method or an associated function, as items of its `impl` block.
pub(crate) fn method(plain: &ImplItemFn, this: &TokenStream, errors: &mut Errors) -> TokenStream {
    let p = private();
    let allow = allow_lints();
    let cfgs = cfgs(&plain.attrs);
    let name = &plain.sig.ident;
    let visibility = &plain.vis;
    let wide = function(&plain.sig, &plain.block, Role::Method(this), errors);
    let witness = &wide.witness;
    let sight = sight_of(plain);
    let by_path = format_ident!("__widefn_{}", name);
    let by_receiver = format_ident!("__wide_{}", name);
    let inline = inline_widened();
    let attributes = code!(#cfgs #allow #[doc(hidden)] #inline);
    let forward = plain.sig.receiver().map(|_| {
        let names = &wide.names[1..];
        let types = &wide.types[1..];
        let output = &wide.output;
        code! {
            #attributes
            #visibility fn #by_receiver<__I: #p::Isa>(
                self,
                __exec: #p::Mask<__I>,
                __this: &mut #p::Varying<#this, __I>,
                #(#names: #types),*
            ) -> #output {
                Self::#by_path(__exec, #p::widened::FromBorrow::from_borrow(__this), #(#names),*)
            }
        }
    });
    let definition = wide.define(&by_path, false);
    code!(#attributes #visibility #definition #forward #sight #cfgs #allow #witness)
}

/// Registers what a method sees, as an item of its `impl` block.
fn sight_of(plain: &ImplItemFn) -> TokenStream {
    let name = format_ident!("__sight_{}", plain.sig.ident);
    let cfgs = cfgs(&plain.attrs);
    let sight = Sight::of(&plain.sig, &plain.block).submission(None);
    let item = |sight| code!(#cfgs #[allow(dead_code, non_upper_case_globals)] const #name: () = { #sight };);
    sight.map(item).unwrap_or_default()
}
