//! `#[entity] impl`: finds the hooks by name, widens them and registers them.

mod accesses;
mod component;
mod fill_in_self;
mod marks;
mod total;
mod unseen;

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Ident, ImplItem, ImplItemFn, ItemImpl, Type};

pub(crate) use accesses::self_accesses;
pub(crate) use component::expand as expand_component;
pub(crate) use fill_in_self::fill_in_self;
pub(crate) use marks::HOOKS;
use marks::{Marks, every, not_a_hook};
pub(crate) use unseen::{mark_seen, refuse_unseen};

use crate::emit::{cfgs, checked, enclosed, error_here, private, submit};
use crate::errors::Errors;
use crate::sight::{self, Sight};
use crate::signature::{
    HookSignature, check_inherent, check_no_arguments, parameter_of, take_attribute,
};
use crate::{fingerprint, helper, widen};

pub(crate) fn expand(arguments: &TokenStream, mut block: ItemImpl) -> TokenStream {
    let mut errors = Errors::default();
    check_no_arguments("entity", arguments, &mut errors);
    let usable = check_inherent("entity", &block, &mut errors);
    let entity = (*block.self_ty).clone();
    let this = checked("is_entity", &block.self_ty);
    let mut widened = Vec::new();
    let mut registered = Vec::new();
    registered.extend(usable.then(|| fingerprint::block(&block, Some(&this))));
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let marks = Marks::take(method);
        let [receive, total] =
            ["receive", "total"].map(|name| take_attribute(&mut method.attrs, name));
        if !usable {
            continue;
        }
        let tick = parameter_of(&method.sig, "Tick", false);
        fill_in_self(&mut method.block, tick.as_ref(), "handle");
        let cfgs = cfgs(&method.attrs);
        let sight = Sight::of(&method.sig, &method.block).submission(Some(&this));
        registered.extend(sight.map(|sight| code!(#cfgs const _: () = { #sight };)));
        if receive.is_some() {
            if let Some(every) = &marks.every {
                errors.at(every, "a receiver runs for every effect: remove this");
            }
            let checks = accesses::checks(&this, method, &format_ident!("Receive"));
            registered.push(code!(#cfgs const _: () = { #checks };));
            registered.extend(crate::receive::for_entity(&entity, method, &mut errors));
        } else if total.is_some() {
            if let Some((wide, registration)) = total::expand(&entity, method, &marks, &mut errors)
            {
                widened.push(wide);
                registered.push(registration);
            }
        } else if let Some((_, phase)) = HOOKS.iter().find(|(name, _)| method.sig.ident == name) {
            registered.push(mark_seen(&entity, method));
            let phase = format_ident!("{phase}");
            if let Some((wide, registration)) = hook(&entity, method, &phase, &marks, &mut errors) {
                widened.push(wide);
                registered.push(registration);
            }
        } else if marks.wide.is_some() {
            widened.push(helper::method(method, &this, &mut errors));
        } else {
            not_a_hook(method, &marks, &mut errors);
        }
        sight::unlock(&method.sig, &mut method.block);
    }
    let widened = usable.then(|| code!(impl #entity { #(#widened)* } const _: ::core::option::Option<&#this> = ::core::option::Option::None;));
    code!(#errors #block #widened #(#registered)*)
}

/// Refuses `#[scalar]` or `#[every]` on an item that no macro of ours has taken it from. The item
/// is dropped, or its entity would complain of it too.
pub(crate) fn stray(attribute: &str) -> TokenStream {
    let remedy = match attribute {
        "every" => "use a `Timer`",
        _ => "remove it",
    };
    let message = format!(
        "`#[{attribute}]` goes on an entity's hook: put `#[entity]` on this `impl` block if it is an entity's, or else {remedy}"
    );
    error_here(message)
}

/// The widened method, and the items that register the hook.
fn hook(
    entity: &Type,
    method: &ImplItemFn,
    phase: &Ident,
    marks: &Marks,
    errors: &mut Errors,
) -> Option<(TokenStream, TokenStream)> {
    let p = private();
    let name = &method.sig.ident;
    let this = checked("is_entity", entity);
    let signature = HookSignature::check(&method.sig, "tick: &Tick", false, errors)?;
    let (every, every_limit) = every(marks.every.as_ref(), phase, errors);
    let tick = signature.has_argument.then(|| code!(__tick));

    let wide_name = format_ident!("__wide_hook_{name}");
    let wide = marks
        .scalar
        .is_none()
        .then(|| widen::hook(&wide_name, method, &this, errors))
        .flatten();
    let constructor = wide.as_ref().map_or(code!(scalar), |_| code!(wide));
    let wide_impl = wide.is_some().then(|| {
        code! {
            impl #p::WideHook for __Hook {
                const IS_DEVELOPMENT: ::core::primitive::bool = ::core::cfg!(debug_assertions);
                #[inline(always)]
                fn wide<__I: #p::Isa>(__exec: #p::Mask<__I>, __entity: &mut #p::Varying<__Entity, __I>, __tick: &#p::WideTick<'_, __I>) {
                    <#entity>::#wide_name(__exec, __entity, #tick);
                }
            }
        }
    });
    let letters = code!(#entity)
        .to_string()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let unit = format_ident!("__{name}_{letters}");
    let mentions = accesses::mentions(&method.block);
    let checks = accesses::checks(&code!(__Entity), method, phase);
    let submission = submit(&code!(#p::HookDeclaration::#constructor::<__Hook>()));
    let items = code! {
        type __Entity = #this;
        // A module is a unit of code generation, so an edit recompiles this hook alone.
        mod #unit { pub(super) struct __Hook; }
        use #unit::__Hook;
        impl #p::Hook for __Hook {
            type Entity = __Entity;
            const PHASE: #p::Phase = #p::Phase::#phase;
            const EVERY: ::core::primitive::u32 = #every;
            const MENTIONS: &'static [&'static [&'static ::core::primitive::str]] = #mentions;

            #[inline(always)]
            fn plain(__entity: &mut __Entity, __tick: &#p::Tick<'_>) {
                <#entity>::#name(__entity, #tick);
            }
        }
        #wide_impl
        #submission
        #every_limit
        #checks
    };
    Some((wide.unwrap_or_default(), enclosed(&method.attrs, &items)))
}
