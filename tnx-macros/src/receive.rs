//! `#[receive]`: the method by which an entity or a construct takes one type of effect.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{FnArg, ImplItemFn, Type};

use crate::emit::{checked, enclosed, fail_if, private, submit};
use crate::errors::Errors;
use crate::signature::HookSignature;

/// The type of the effect, and whether the method takes `argument` after it.
fn check<'a>(
    method: &'a ImplItemFn,
    argument: &str,
    errors: &mut Errors,
) -> Option<(&'a Type, bool)> {
    let signature = &method.sig;
    let effect = match signature.inputs.iter().nth(1) {
        Some(FnArg::Typed(typed)) if !matches!(&*typed.ty, Type::Reference(_)) => &*typed.ty,
        _ => {
            let name = &signature.ident;
            errors.at(name, format!(
                "a receiver takes its effect by value: write `fn {name}(&mut self, effect: Damage, {argument})`"
            ));
            return None;
        }
    };
    let mut rest = signature.clone();
    let inputs = signature.inputs.iter().enumerate();
    rest.inputs = inputs
        .filter(|(at, _)| *at != 1)
        .map(|(_, input)| input.clone())
        .collect();
    let argument = format!("effect: _, {argument}");
    let may_return = argument.contains("Context");
    Some((
        effect,
        HookSignature::check(&rest, &argument, may_return, errors)?.has_argument,
    ))
}

fn register(
    owner: &TokenStream,
    method: &ImplItemFn,
    effect: &TokenStream,
    items: &TokenStream,
) -> TokenStream {
    let p = private();
    let items = code! {
        impl #p::Receives<#effect> for #owner {
            #[inline(always)]
            fn slot() -> &'static #p::TypeSlot {
                static __SLOT: #p::TypeSlot = #p::TypeSlot::unset();
                &__SLOT
            }
        }

        #items
    };
    enclosed(&method.attrs, &items)
}

pub(crate) fn for_entity(
    entity: &Type,
    method: &ImplItemFn,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let (effect, has_tick) = check(method, "tick: &Tick", errors)?;
    let p = private();
    let effect = checked("is_effect", effect);
    let this = checked("is_entity", entity);
    let name = &method.sig.ident;
    let tick = has_tick.then(|| code!(__tick));
    let submission = submit(&code!(#p::Receiver::of_entity::<#this, #effect>()));
    let local = fail_if(
        method.sig.span(),
        &code!(!<#this as #p::Entity>::TIER.is_simulated()),
        "a Cold or Volatile entity cannot receive effects, which are simulation state: make it Temporal",
    );
    let items = code! {
        impl #p::EntityReceiver<#effect> for #this {
            #[inline(always)]
            fn receive(&mut self, __effect: #effect, __tick: &#p::Tick<'_>) {
                <#entity>::#name(self, __effect, #tick);
            }
        }
        #submission
        #local
    };
    Some(register(&this, method, &effect, &items))
}

pub(crate) fn for_construct(
    construct: &Type,
    method: &ImplItemFn,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let (effect, has_context) = check(method, "ctx: &mut Context", errors)?;
    let p = private();
    let effect = checked("is_effect", effect);
    let this = checked("is_construct", construct);
    let name = &method.sig.ident;
    let ctx = has_context.then(|| code!(__ctx));
    let receiver = submit(&code!(#p::Receiver::of_construct::<#this, #effect>()));
    let runner = submit(&code!(#p::ConstructReceiver::of::<#this, #effect>()));
    let items = code! {
        impl #p::ReceivingConstruct<#effect> for #this {
            fn receive(&mut self, __effect: #effect, __ctx: &mut #p::Context) {
                let __returned = <#construct>::#name(self, __effect, #ctx);
                #p::HookResult::report(__returned, __ctx);
            }
        }
        #receiver
        #runner
    };
    Some(register(&this, method, &effect, &items))
}
