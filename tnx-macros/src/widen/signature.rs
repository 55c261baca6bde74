//! A function's widened signature, and the frame around its body.

use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{
    Block, FnArg, Ident, ImplItemFn, Lifetime, Pat, ReceiverKind, ReturnType, Signature, Type,
};

use super::analysis::jumps;
use super::{Kind, Sink, Widener, unset};
use crate::emit::{allow_lints, cfgs, local, private, private_at};
use crate::errors::Errors;
use crate::hooks::is_reference_to;

/// The parts of a widened function. It also takes `__exec`, and is generic over `__I`.
pub(crate) struct Widened {
    pub names: Vec<Ident>,
    pub types: Vec<TokenStream>,
    pub output: TokenStream,
    pub body: TokenStream,
}

/// What a variable of the plain type `ty` holds, and its widened type. A `&T` is passed by value.
pub(super) fn widen_type(ty: &Type) -> (Kind, TokenStream) {
    let p = private_at(ty.span());
    match ty {
        _ if is_reference_to(ty, "Tick", false) => (Kind::Tick, code!(&#p::WideTick<'_, __I>)),
        Type::Group(group) => widen_type(&group.elem),
        Type::Reference(reference) if reference.mutability.is_some() => {
            let (_, inner) = widen_type(&reference.elem);
            (Kind::Borrowed, code!(&mut #inner))
        }
        Type::Reference(reference) => widen_type(&reference.elem),
        _ => (Kind::Varying, code_at!(ty.span() => #p::Varying<#ty, __I>)),
    }
}

/// A hook's widened method, or `None` after reporting why there can be none.
pub(crate) fn hook(name: &Ident, plain: &ImplItemFn, errors: &mut Errors) -> Option<TokenStream> {
    let (p, allow, cfgs, before) = (private(), allow_lints(), cfgs(&plain.attrs), errors.count());
    let Widened {
        names,
        types,
        output,
        body,
    } = function(&plain.sig, &plain.block, true, errors);
    (errors.count() == before).then(|| {
        code! {
            #cfgs
            #allow
            #[inline(always)]
            fn #name<__I: #p::Isa>(mut __exec: #p::Mask<__I>, #(mut #names: #types),*) -> #output {
                #body
            }
        }
    })
}

/// Widens a function. After a mistake its body is empty, so that its callers still compile.
pub(crate) fn function(
    signature: &Signature,
    block: &Block,
    is_hook: bool,
    errors: &mut Errors,
) -> Widened {
    let (p, before) = (private(), errors.count());
    let mut widener = Widener {
        errors,
        variables: Vec::new(),
        depth: 0,
        region: Lifetime::new("'__function", Span::mixed_site()),
        targets: Vec::new(),
        result: Sink::Discard,
        self_is_scratch: is_hook,
        names: 0,
    };
    if signature.generics.type_params().next().is_some()
        || signature.generics.const_params().next().is_some()
    {
        widener.refuse(&signature.generics, "a generic function");
        return Widened::opaque(signature);
    }

    let (mut names, mut types, mut prologue) = (Vec::new(), Vec::new(), TokenStream::new());
    for input in &signature.inputs {
        let (name, ty) = widener.parameter(input, is_hook, &mut prologue);
        names.push(name);
        types.push(ty);
    }
    let output = match &signature.output {
        ReturnType::Type(_, ty) => {
            widener.result = Sink::Into(local("__result"));
            if matches!(&**ty, Type::Reference(reference) if reference.mutability.is_some()) {
                widener.refuse(ty, "a function that returns `&mut`");
            }
            widen_type(ty).1
        }
        ReturnType::Default => code!(#p::Varying<(), __I>),
    };

    let (result, unset) = (widener.result.clone(), unset());
    let body = if matches!(result, Sink::Into(_)) && !jumps(block) {
        widener.block_value(block)
    } else {
        let statements = widener.block(block, &result);
        code!(let mut __result = #unset; '__function: { #statements } __result)
    };
    let body = if widener.errors.count() > before {
        code!(::core::unreachable!())
    } else {
        code!(use #p::primitive_methods::*; use #p::widened::Receiver as _; #prologue #body)
    };
    Widened {
        names,
        types,
        output,
        body,
    }
}

impl Widened {
    /// A function of the right arity, for one whose types cannot be named.
    fn opaque(signature: &Signature) -> Self {
        let count = signature.inputs.len();
        Self {
            names: (0..count)
                .map(|at| local(&format!("__argument{at}")))
                .collect(),
            types: vec![code!(impl ::core::marker::Sized); count],
            output: code!(!),
            body: code!(::core::unreachable!()),
        }
    }
}

impl Widener<'_> {
    /// A parameter's name and type. What its pattern binds goes into `prologue`.
    fn parameter(
        &mut self,
        input: &FnArg,
        is_hook: bool,
        prologue: &mut TokenStream,
    ) -> (Ident, TokenStream) {
        let p = private();
        match input {
            FnArg::Receiver(receiver) => {
                let borrowed =
                    is_hook || matches!(receiver.kind, ReceiverKind::Reference(_, _, Some(_)));
                let kind = if borrowed {
                    Kind::Borrowed
                } else {
                    Kind::Varying
                };
                self.declare(&Ident::new("self", Span::call_site()), kind);
                let borrow = borrowed.then(|| code!(&mut));
                (local("__this"), code!(#borrow #p::Varying<Self, __I>))
            }
            FnArg::Typed(typed) => {
                let (kind, ty) = widen_type(&typed.ty);
                if let Pat::Ident(name) = &*typed.pat {
                    self.declare(&name.ident, kind);
                    return (name.ident.clone(), ty);
                }
                let name = self.fresh("argument");
                prologue.extend(self.destructure(&typed.pat, &code!(#name)).bindings);
                (name, ty)
            }
        }
    }
}
