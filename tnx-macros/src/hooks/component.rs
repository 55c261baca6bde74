//! `#[component] impl`: hooks that run for every entity that has the component.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{FnArg, Ident, ImplItem, ImplItemFn, ItemImpl, ReceiverKind, ReturnType, Type};

use super::marks::{HOOKS, Marks, every, not_a_hook};
use crate::emit::{cfgs, checked, enclosed, fail_if, private, submit};
use crate::errors::Errors;
use crate::sight::{self, Sight};
use crate::signature::{check_inherent, check_no_arguments, is_reference_to};
use crate::{fingerprint, helper};

pub(crate) fn expand(arguments: &TokenStream, mut block: ItemImpl) -> TokenStream {
    let mut errors = Errors::default();
    check_no_arguments("component", arguments, &mut errors);
    let usable = check_inherent("component", &block, &mut errors);
    let component = (*block.self_ty).clone();
    let this = checked("is_component", &component);
    let mut widened = TokenStream::new();
    let mut registered =
        TokenStream::from_iter(usable.then(|| fingerprint::block(&block, Some(&this))));
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        let marks = Marks::take(method);
        if !usable {
            continue;
        }
        let cfgs = cfgs(&method.attrs);
        let sight = Sight::of(&method.sig, &method.block).submission(None);
        registered.extend(sight.map(|sight| code!(#cfgs const _: () = { #sight };)));
        if let Some((_, phase)) = HOOKS.iter().find(|(name, _)| method.sig.ident == name) {
            let phase = format_ident!("{phase}");
            let hook = hook(&component, method, &phase, &marks, &mut errors);
            if hook.is_some() && marks.scalar.is_none() {
                widened.extend(helper::method(method, &this, &mut errors));
            }
            registered.extend(hook);
        } else if marks.wide.is_some() {
            widened.extend(helper::method(method, &this, &mut errors));
        } else {
            not_a_hook(method, &marks, &mut errors);
        }
        sight::unlock(&method.sig, &mut method.block);
    }
    let widened = usable.then(|| code!(impl #component { #widened }));
    code!(#errors #block #widened #registered)
}

/// What the registration passes to a hook, and the other components among that.
#[derive(Default)]
struct Arguments<'a> {
    plain: Vec<TokenStream>,
    wide: Vec<TokenStream>,
    others: Vec<&'a Type>,
}

impl<'a> Arguments<'a> {
    fn of(method: &'a ImplItemFn, errors: &mut Errors) -> Option<Self> {
        let mut arguments = Self::default();
        let mut rest = code!((*__others));
        let mut wide_rest = code!((*__others));
        let name = &method.sig.ident;
        let advice = format!(
            "a component's hook takes references: write `fn {name}(&mut self, health: &mut Health, tick: &Tick)`"
        );
        if method.sig.receiver().is_none() {
            errors.at(name, advice);
            return None;
        }
        for input in &method.sig.inputs {
            let (plain, wide, is_mutable) = match input {
                FnArg::Receiver(receiver)
                    if let ReceiverKind::Reference(_, _, mutability) = &receiver.kind =>
                {
                    (code!(*__this), code!(*__this), mutability.is_some())
                }
                FnArg::Typed(typed) if is_reference_to(&typed.ty, "Tick", false) => {
                    arguments.plain.push(code!(__tick));
                    arguments.wide.push(code!(__tick));
                    continue;
                }
                FnArg::Typed(typed) if let Type::Reference(reference) = &*typed.ty => {
                    arguments.others.push(&reference.elem);
                    let own = (
                        code!(#rest.0),
                        code!(#wide_rest.0.0),
                        reference.mutability.is_some(),
                    );
                    rest = code!(#rest.1);
                    wide_rest = code!(#wide_rest.0.1);
                    own
                }
                _ => {
                    errors.at(input, advice);
                    return None;
                }
            };
            let mutability = is_mutable.then(|| code!(mut));
            arguments.plain.push(code!(&#mutability #plain));
            arguments
                .wide
                .push(if is_mutable { code!(&mut #wide) } else { wide });
        }
        Some(arguments)
    }
}

/// The items that register a hook.
fn hook(
    component: &Type,
    method: &ImplItemFn,
    phase: &Ident,
    marks: &Marks,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let Arguments {
        plain,
        wide,
        others,
    } = Arguments::of(method, errors)?;
    let p = private();
    let name = &method.sig.ident;
    let this = checked("is_component", component);
    let (every, every_limit) = every(marks.every.as_ref(), phase, errors);
    let local_checks = [component].into_iter().chain(others.iter().copied()).map(|ty| {
        let checked = checked("is_component", ty);
        fail_if(ty.span(), &code!(<#checked as #p::Component>::LOCAL), &format!(
            "this component is local, so it may differ between peers and `{name}` cannot use it: move this to `scalar_update`"
        ))
    });
    let local_checks: TokenStream = local_checks.filter(|_| phase != "ScalarUpdate").collect();
    let others: Vec<_> = others
        .iter()
        .map(|ty| checked("is_component", ty))
        .collect();
    let nested = others
        .iter()
        .rev()
        .fold(code!(()), |rest, other| code!((#other, #rest)));
    let wide_name = format_ident!("__widefn_{name}");
    let (stays, stay) = match method.sig.output {
        ReturnType::Default => (code!(; true), code!(; #p::Varying::splat(true))),
        ReturnType::Type(..) => Default::default(),
    };
    let wide_impl = marks.scalar.is_none().then(|| {
        code! {
            impl #p::WideComponentHook for __Hook {
                #[inline(always)]
                fn wide<__I: #p::Isa>(
                    __exec: #p::Mask<__I>,
                    __this: &mut #p::Varying<#this, __I>,
                    __others: &mut #p::Varying<#nested, __I>,
                    __tick: &#p::WideTick<'_, __I>,
                ) -> #p::Varying<::core::primitive::bool, __I> {
                    <#component>::#wide_name(__exec, #(#wide),*) #stay
                }
            }
        }
    });
    let constructor = if wide_impl.is_some() {
        code!(wide_component)
    } else {
        code!(scalar_component)
    };
    let submission = submit(&code!(#p::HookDeclaration::#constructor::<__Hook>()));
    let items = code! {
        struct __Hook;
        impl #p::ComponentHook for __Hook {
            type Component = #this;
            type Others = #nested;
            const OTHERS: &'static [(&'static ::core::primitive::str, ::core::primitive::u32)] =
                &[#((<#others as #p::Registered>::NAME, <#others as #p::Registered>::KEY)),*];
            const PHASE: #p::Phase = #p::Phase::#phase;
            const EVERY: ::core::primitive::u32 = #every;

            #[inline(always)]
            fn plain(__this: &mut #this, __others: &mut #nested, __tick: &#p::Tick<'_>) -> ::core::primitive::bool {
                <#component>::#name(#(#plain),*) #stays
            }
        }
        #wide_impl
        #submission
        #every_limit
        #local_checks
    };
    Some(enclosed(&method.attrs, &items))
}
