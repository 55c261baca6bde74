//! `#[order]`: makes a struct or an enum plain data, and registers it.

use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::{DeriveInput, LitStr};

use crate::emit::{private, private_at, register, tnx_at};

pub(crate) fn expand(arguments: TokenStream, item: &DeriveInput) -> syn::Result<TokenStream> {
    if !item.generics.params.is_empty() {
        return Err(syn::Error::new_spanned(
            &item.generics,
            "an order cannot be generic",
        ));
    }
    let ident = &item.ident;
    let mut name = ident.to_string();
    let parser = syn::meta::parser(|meta| match meta.path.is_ident("name") {
        true => meta
            .value()?
            .parse::<LitStr>()
            .map(|given| name = given.value()),
        false => Err(meta.error("an order takes only `name = \"...\"`")),
    });
    parser.parse2(arguments)?;
    let p = private();
    let at_name = private_at(ident.span());
    let tnx = tnx_at(ident.span());
    let registered = register(ident, &name, &code!(Order));
    let runner = code_at!(ident.span() => #at_name::OrderRunner::of::<#ident>());
    Ok(code! {
        #[derive(#tnx::Data)]
        #item
        #registered
        #p::submit! { #runner }
    })
}
