//! `#[total]` on a method: an entity's share of a total.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{ImplItemFn, ReceiverKind, ReturnType, Type};

use super::accesses;
use super::marks::Marks;
use crate::emit::{checked, enclosed, fail_if, private, submit};
use crate::errors::Errors;
use crate::helper;

/// The widened method, and the items that register it.
pub(super) fn expand(
    entity: &Type,
    method: &ImplItemFn,
    marks: &Marks,
    errors: &mut Errors,
) -> Option<(TokenStream, TokenStream)> {
    let signature = &method.sig;
    let name = &signature.ident;
    let takes_only_self = signature.inputs.len() == 1
        && signature
            .receiver()
            .is_some_and(|it| matches!(it.kind, ReceiverKind::Reference(_, _, None)));
    let (ReturnType::Type(_, total), true, None) =
        (&signature.output, takes_only_self, &marks.every)
    else {
        errors.at(name, format!(
            "a share of a total follows from the entity alone, at every boundary: write `fn {name}(&self) -> Living`"
        ));
        return None;
    };
    let p = private();
    let this = checked("is_entity", entity);
    let total = checked("is_total", total);
    let wide_name = format_ident!("__widefn_{name}");
    let wide = marks
        .scalar
        .is_none()
        .then(|| helper::method(method, &this, errors));
    let wide_impl = wide.as_ref().map(|_| code! {
        impl #p::WideTotalHook for __Hook {
            #[inline(always)]
            fn wide<__I: #p::Isa>(__exec: #p::Mask<__I>, __entity: #p::Varying<#this, __I>) -> #p::Varying<#total, __I> {
                <#entity>::#wide_name(__exec, __entity)
            }
        }
    });
    let constructor = if wide.is_some() {
        code!(wide)
    } else {
        code!(scalar)
    };
    let submission = submit(&code!(#p::TotalInfo::#constructor::<__Hook>()));
    let checks = accesses::checks(&this, method, &format_ident!("PrePhysics"));
    let local = fail_if(
        signature.span(),
        &code!(!<#this as #p::Entity>::TIER.is_simulated()),
        "a Cold or Volatile entity cannot add to a total, which is simulation state: make it Temporal",
    );
    let items = code! {
        struct __Hook;
        impl #p::TotalHook for __Hook {
            type Entity = #this;
            type Total = #total;

            #[inline(always)]
            fn plain(__entity: &#this) -> #total {
                <#entity>::#name(__entity)
            }
        }
        #wide_impl
        #submission
        #checks
        #local
    };
    Some((wide.unwrap_or_default(), enclosed(&method.attrs, &items)))
}
