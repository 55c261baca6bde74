//! What a role adds to a type: its trait, its entry in the registry, and the checks that need
//! other types' constants.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Ident;
use syn::spanned::Spanned;

use super::arguments::Role;
use super::model::{Declared, Member};
use crate::emit::{fail_if, private, private_at};
use crate::syntax::argument_of;

pub(super) fn expand(declared: &Declared<'_>) -> TokenStream {
    let p = private();
    let ident = declared.ident;
    let shape = code!(<#ident as #p::Field>::SHAPE);
    let (role, kind) = match declared.role {
        Role::Field => return TokenStream::new(),
        Role::Component => (component(declared), code!(Component)),
        Role::Entity => (
            entity(declared),
            code!(Entity(<#ident as #p::Entity>::INFO)),
        ),
        Role::Event => (code!(impl #p::Event for #ident {}), code!(Event(#shape))),
        Role::Effect => (code!(impl #p::Effect for #ident {}), code!(Effect)),
        Role::Total => {
            let unsummable = fail_if(
                ident.span(),
                &code!(!#shape.is_summable()),
                &format!(
                    "`{ident}` cannot be added up: a total holds `i32`, `u32`, `Fixed32`, `Vec3` and arrays of them"
                ),
            );
            (
                code!(impl #p::Total for #ident {} #unsummable),
                code!(Total(#shape)),
            )
        }
        Role::Shared => {
            let delay = declared.arguments.delay.as_ref();
            let delay = delay.map_or_else(|| code!(0), |delay| code!(#delay));
            let limit = fail_if(
                delay.span(),
                &code!((#delay) > #p::MAX_DELAY),
                "a delay is at most 4096 ticks",
            );
            (
                code!(impl #p::Shared for #ident {} #limit),
                code!(Shared(#shape, #delay)),
            )
        }
    };
    let too_large = fail_if(
        ident.span(),
        &code!(<#ident as #p::Lane>::WORDS > #p::MAX_WORDS),
        &format!(
            "`{ident}` has more than 1024 words of 32 bits: keep large data in a construct or a grid"
        ),
    );
    let simulated = match declared.role {
        Role::Component => {
            code!(!<#ident as #p::Component>::LOCAL && <#ident as #p::Component>::TIER.is_simulated())
        }
        _ => code!(true),
    };
    let members = declared
        .members()
        .iter()
        .filter(|_| declared.role != Role::Entity);
    let pure = members.map(|member| must_be_simulated(ident, member, &simulated));
    let registered = crate::emit::register(ident, &declared.name, &kind);
    code!(#role #registered #too_large #(#pure)*)
}

/// Refuses floats and handles to local entities in `member`, if the constant `simulated` holds.
fn must_be_simulated(owner: &Ident, member: &Member<'_>, simulated: &TokenStream) -> TokenStream {
    let Member { ty, name, .. } = member;
    let span = member.field.ty.span();
    let p = private_at(span);
    let shape = code_at!(span => <#ty as #p::Field>::SHAPE);
    let float = fail_if(
        span,
        &code!(#simulated && #shape.has_float()),
        &format!(
            "`{owner}.{name}` puts a float in simulation state, where it would desync: use `Fixed32`, or keep it in a `#[component(local)]`"
        ),
    );
    let handle = fail_if(
        span,
        &code!(#simulated && #shape.has_local_handle()),
        &format!(
            "`{owner}.{name}` puts a handle to a Cold or Volatile entity in simulation state, where it would desync: keep it in a `#[component(local)]`, or make that entity Temporal"
        ),
    );
    code!(#float #handle)
}

fn or(given: Option<&Ident>, default: &str) -> Ident {
    given
        .cloned()
        .unwrap_or_else(|| Ident::new(default, Span::call_site()))
}

fn component(declared: &Declared<'_>) -> TokenStream {
    let p = private();
    let ident = declared.ident;
    let arguments = &declared.arguments;
    let tier = or(
        arguments.tier.as_ref(),
        if arguments.local { "Cold" } else { "Temporal" },
    );
    let group = or(arguments.group.as_ref(), "Logic");
    let local = arguments.local;
    let lowers = arguments.lowers;
    let own_crate = std::env::var("CARGO_CRATE_NAME").unwrap_or_default();
    let is_built_in = ["tnx_core", "tnx_physics"].contains(&own_crate.as_str());
    code! {
        impl #p::Component for #ident {
            const TIER: #p::Tier = #p::Tier::#tier;
            const GROUP: #p::Group = #p::Group::#group;
            const LOCAL: ::core::primitive::bool = #local;
            const LOWERS: ::core::primitive::bool = #lowers;
            const IS_BUILT_IN: ::core::primitive::bool = #is_built_in;
        }
    }
}

fn entity(declared: &Declared<'_>) -> TokenStream {
    let p = private();
    let ident = declared.ident;
    let members = declared.members();
    let ceiling = or(declared.arguments.tier.as_ref(), "Temporal");
    let ceiling = code!(#p::Tier::#ceiling);
    let types: Vec<_> = (members.iter())
        .map(|member| match argument_of(&member.field.ty, "Option") {
            Some(inner) => declared.checked(&code!(#inner)),
            None => member.ty.to_token_stream(),
        })
        .collect();
    let parts = members.iter().zip(&types).map(|(member, ty)| {
        let name = &member.name;
        let optional = argument_of(&member.field.ty, "Option").map(|_| code!(.optional()));
        code!(#p::Part::of::<#ty>(#name, #ceiling) #optional)
    });
    let info = code!(<#ident as #p::Entity>::INFO);

    let checks = members.iter().enumerate().map(|(index, member)| {
        let name = &member.name;
        let twice = fail_if(member.field.ty.span(), &code!(#info.repeats(#index)), &format!(
            "`{ident}.{name}` repeats a component, and an entity has each only once: remove it, or declare a second component type"
        ));
        // A component that is simulation state by its own tier has been checked already.
        let part = code!(#info.parts[#index]);
        let raised = code!(#info.tier.is_simulated() && !#part.local && !#part.tier.is_simulated());
        let pure = must_be_simulated(ident, member, &raised);
        let ty = &types[index];
        let built_in = argument_of(&member.field.ty, "Option").map(|_| {
            fail_if(member.field.ty.span(), &code!(<#ty as #p::Component>::IS_BUILT_IN), &format!(
                "`{ident}.{name}` is one of tnx's own components, which cannot come and go: take it out of the `Option`"
            ))
        });
        code!(#twice #pure #built_in)
    });
    let unseen = crate::hooks::refuse_unseen("entity", ident, &crate::hooks::HOOKS);
    code! {
        #unseen
        impl #p::Entity for #ident {
            type IsIndexed = #p::Verdict<{ #p::is_indexed::<#ident>() }>;
            const TIER: #p::Tier = #p::EntityInfo::highest(&[#(#p::Part::tier_of::<#types>(#ceiling)),*]);
            const GROUP: #p::Group = #p::EntityInfo::combine(&[#(<#types as #p::Component>::GROUP),*]);
            const INFO: &'static #p::EntityInfo =
                &#p::EntityInfo::of::<Self>(&[#(#parts),*]);
        }
        #(#checks)*
    }
}
