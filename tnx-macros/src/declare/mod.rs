//! Type declarations: `#[component]`, `#[entity]`, `#[event]`, `#[shared]` and `#[derive(Field)]`.
//!
//! The attributes only forward to the derive, because a derive sees its item after `cfg` has been
//! applied. The derive then goes parse, validate, expand.

mod arguments;
mod attribute;
mod field_enum;
mod field_struct;
mod model;
mod registration;
mod std_traits;
mod validate;

use proc_macro2::TokenStream;
use syn::DeriveInput;

pub(crate) use arguments::Role;
pub(crate) use attribute::{forward, missing_derives};
pub(crate) use model::{earlier_names, spell_self};

use crate::errors::Errors;
use model::{Body, Declared};

/// Expands `#[derive(Field)]`, with whatever role an attribute has given the type.
pub(crate) fn derive(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let expansion = Declared::parse(input, &mut errors).map(|declared| {
        validate::members(&declared, &mut errors);
        expand(&declared, &errors)
    });
    code!(#errors #expansion)
}

/// After a mistake the type still gets its traits, so that its uses raise no further errors.
fn expand(declared: &Declared<'_>, errors: &Errors) -> TokenStream {
    let field = match &declared.body {
        Body::Struct(members) => field_struct::expand(declared, members),
        Body::Refused => field_struct::expand(declared, &[]),
        Body::Enum(variants) => field_enum::expand(declared, variants),
    };
    let registration = registration::expand(declared);
    let p = crate::emit::private();
    let ident = declared.ident;
    let checks = declared.checks(errors);
    let std_traits = std_traits::expand(declared);
    code!(#checks #std_traits #field #registration impl #p::Data for #ident { #p::field_data!(); })
}

/// Whether a field may be plain data, as far as its spelling tells. If not, reports why.
pub(crate) fn is_plain_data(owner: &syn::Ident, field: &syn::Field, errors: &mut Errors) -> bool {
    validate::field_type(Role::Event, owner, (0, field), errors)
}
