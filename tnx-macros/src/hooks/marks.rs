//! The names of the hooks, and the attributes that go on the methods around them.

use proc_macro2::TokenStream;
use syn::{Attribute, Expr, Ident, ImplItemFn};

use crate::emit::fail_if;
use crate::errors::Errors;
use crate::signature::{check_spelling, take_attribute};

pub(crate) const HOOKS: [(&str, &str); 3] = [
    ("pre_physics", "PrePhysics"),
    ("post_physics", "PostPhysics"),
    ("scalar_update", "ScalarUpdate"),
];

/// The attributes of ours that were on a method.
pub(super) struct Marks {
    pub wide: Option<Attribute>,
    pub scalar: Option<Attribute>,
    pub every: Option<Attribute>,
}

impl Marks {
    pub fn take(method: &mut ImplItemFn) -> Self {
        Self {
            wide: take_attribute(&mut method.attrs, "wide"),
            scalar: take_attribute(&mut method.attrs, "scalar"),
            every: take_attribute(&mut method.attrs, "every"),
        }
    }
}

pub(super) fn not_a_hook(method: &mut ImplItemFn, marks: &Marks, errors: &mut Errors) {
    let name = &method.sig.ident;
    let before = errors.count();
    if name == "physics_step" || name == "post_initialize" {
        errors.at(name, format!("only constructs have `{name}`: an entity's hooks are `pre_physics`, `post_physics` and `scalar_update`"));
    } else if check_spelling(name, &HOOKS.map(|(name, _)| name), errors)
        && let Some(mark) = marks.scalar.as_ref().or(marks.every.as_ref())
    {
        errors.at(mark, format!("`{name}` is not a hook, so this has no effect: the hooks are `pre_physics`, `post_physics` and `scalar_update`"));
    }
    if errors.count() > before {
        method.attrs.push(syn::parse_quote!(#[allow(dead_code)]));
    }
}

/// The period that `#[every(n)]` gives, and the check of its range.
pub(super) fn every(
    attribute: Option<&Attribute>,
    phase: &Ident,
    errors: &mut Errors,
) -> (TokenStream, TokenStream) {
    let Some(attribute) = attribute else {
        return (code!(1), code!());
    };
    match attribute.parse_args::<Expr>() {
        Ok(period) if phase != "ScalarUpdate" => {
            let outside = code!(!::core::matches!(#period, 1..=512));
            let span = syn::spanned::Spanned::span(&period);
            return (
                code!(#period),
                fail_if(
                    span,
                    &outside,
                    "`#[every(n)]` takes a number of ticks from 1 to 512",
                ),
            );
        }
        Ok(_) => errors.at(
            attribute,
            "`#[every]` counts ticks, and `scalar_update` runs once a frame: remove it",
        ),
        Err(_) => errors.at(attribute, "write the period in ticks, as in `#[every(8)]`"),
    }
    (code!(1), code!())
}
