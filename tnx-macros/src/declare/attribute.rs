//! Turns a declaring attribute into derives. After a mistake it declares what is left of the type,
//! so that its uses raise no further errors.

use proc_macro2::{Span, TokenStream};
use syn::{Data, DeriveInput, Ident};

use super::arguments::{Arguments, Role};
use super::validate;
use crate::emit::{allow_lints, error_here, tnx_at};
use crate::errors::Errors;
use crate::syntax::{listed_in, named};

pub(crate) fn forward(role: Role, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut input) = syn::parse2::<DeriveInput>(item.clone()) else {
        let error = error_here(format!("`#[{}]` goes on a struct", role.word()));
        return code!(#error #item);
    };
    let mut errors = Errors::default();
    let parsed = Arguments::parse(role, arguments.clone(), &mut errors);
    if errors.count() == 0 && role == Role::Component && parsed.tier.is_none() && !parsed.local {
        errors.at(&input.ident, format!(
            "`{}` needs a tier: write `#[component(tier = Temporal)]` for simulation state, or `Static`, `Volatile` or `Cold`",
            input.ident
        ));
    }
    let arguments = if errors.count() == 0 {
        arguments
    } else {
        TokenStream::new()
    };

    let mut aliases = TokenStream::new();
    if let Data::Struct(data) = &mut input.data {
        for (index, field) in data.fields.iter_mut().enumerate() {
            // Whether a field under `cfg` exists is known only to the derive.
            let conditional = named(&field.attrs, "cfg").next().is_some();
            if !conditional
                && !validate::field_type(role, &input.ident, (index, field), &mut errors)
            {
                let alias = quote::format_ident!("__Mistake{}{index}", input.ident);
                let allow = allow_lints();
                let mistake = errors.last_as_type();
                aliases.extend(code!(#allow type #alias = #mistake;));
                field.ty = syn::parse_quote!(#alias);
            }
        }
    }

    let own = listed_in(&input.attrs, "derive");
    let (names, mut derives) = missing_derives(&own);
    if matches!(input.data, Data::Struct(_)) && input.generics.params.is_empty() {
        let names = names.iter().map(|name| Ident::new(name, Span::call_site()));
        input
            .attrs
            .push(syn::parse_quote!(#[tnx_derives(#(#names),*)]));
        derives.clear();
    }
    let tnx = tnx_at(Span::call_site());
    let field = (!own.iter().any(|derived| derived == "Field")).then(|| code!(#tnx::Field));
    let role = Ident::new(role.word(), Span::call_site());
    input
        .attrs
        .push(syn::parse_quote!(#[tnx(#role(#arguments))]));
    code! {
        #errors
        #aliases
        #[derive(#(#derives,)* #field)]
        #input
    }
}

/// The name and the path of each trait that plain data needs, and that is not among the user's `own`.
pub(crate) fn missing_derives(own: &[Ident]) -> (Vec<&'static str>, Vec<TokenStream>) {
    let all = [
        ("Clone", code!(::core::clone::Clone)),
        ("Copy", code!(::core::marker::Copy)),
        ("Debug", code!(::core::fmt::Debug)),
        ("PartialEq", code!(::core::cmp::PartialEq)),
    ];
    let is_missing = |(name, _): &(&str, _)| !own.iter().any(|derived| derived == name);
    all.into_iter().filter(is_missing).unzip()
}
