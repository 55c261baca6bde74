//! Turns a declaring attribute into derives. After a mistake it declares what is left of the type,
//! so that its uses raise no further errors.

use proc_macro2::{Span, TokenStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Ident, Path, Token};

use super::arguments::{Arguments, Role};
use super::validate;
use crate::emit::{allow_lints, tnx_at};
use crate::errors::Errors;

pub(crate) fn forward(role: Role, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(mut input) = syn::parse2::<DeriveInput>(item.clone()) else {
        let message = format!("`#[{}]` goes on a struct", role.word());
        let error = syn::Error::new(Span::call_site(), message).into_compile_error();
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
            let conditional = field
                .attrs
                .iter()
                .any(|attribute| attribute.path().is_ident("cfg"));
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

    let own = own_derives(&input.attrs);
    let derives = [
        ("Clone", code!(::core::clone::Clone)),
        ("Copy", code!(::core::marker::Copy)),
        ("Debug", code!(::core::fmt::Debug)),
        ("PartialEq", code!(::core::cmp::PartialEq)),
    ];
    let derives = derives
        .into_iter()
        .filter(|(name, _)| !own.iter().any(|derived| derived == name));
    let (names, mut derives): (Vec<_>, Vec<_>) = derives.unzip();
    if matches!(input.data, Data::Struct(_)) && input.generics.params.is_empty() {
        let names = names.iter().map(|name| Ident::new(name, Span::call_site()));
        input
            .attrs
            .push(syn::parse_quote!(#[tnx_derives(#(#names),*)]));
        derives.clear();
    }
    let tnx = tnx_at(Span::call_site());
    let errors = errors.into_tokens();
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

/// The traits that the user derives on the item already.
fn own_derives(attributes: &[Attribute]) -> Vec<Ident> {
    let derives = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("derive"));
    derives
        .filter_map(|derive| {
            derive
                .parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
                .ok()
        })
        .flatten()
        .filter_map(|path| Some(path.segments.last()?.ident.clone()))
        .collect()
}
