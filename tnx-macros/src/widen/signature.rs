//! A function's widened signature, and the frame around its body.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{
    Block, FnArg, Ident, ImplItemFn, Lifetime, Pat, PathArguments, PathSegment, ReceiverKind,
    ReturnType, Safety, Signature, Type,
};

use super::analysis::jumps;
use super::widener::{Kind, Sink, Widener, unset};
use crate::emit::{allow_lints, cfgs, checked, inline_widened, local, private, private_at};
use crate::errors::Errors;
use crate::sight::{self, Sight};
use crate::signature::{is_generic, is_reference_to};

/// The parts of a widened function. It also takes `__exec`, and is generic over `__I`.
pub(crate) struct Widened {
    pub names: Vec<Ident>,
    pub types: Vec<TokenStream>,
    pub output: TokenStream,
    body: TokenStream,
    /// An item for the same `impl` block, by which the body knows if the plain function compiles.
    pub witness: TokenStream,
}

/// What is being widened. A hook and a method have the type that stands for `Self`.
#[derive(Clone, Copy)]
pub(crate) enum Role<'a> {
    Hook(&'a TokenStream),
    Method(&'a TokenStream),
    Function,
}

/// What a variable of the plain type `ty` holds, and its widened type. A `&T` is passed by value.
/// `spell` gives the name of the type in the lanes.
pub(super) fn widen_type(ty: &Type, spell: fn(&Type) -> TokenStream) -> (Kind, TokenStream) {
    let p = private_at(ty.span());
    match ty {
        _ if is_reference_to(ty, "Tick", false) => (Kind::Tick, code!(&#p::WideTick<'_, __I>)),
        Type::Group(group) => widen_type(&group.elem, spell),
        Type::Reference(reference) if reference.mutability.is_some() => {
            let (_, inner) = widen_type(&reference.elem, spell);
            (Kind::Borrowed, code!(&mut #inner))
        }
        Type::Reference(reference) => widen_type(&reference.elem, spell),
        _ => {
            let name = spell(ty);
            (
                Kind::Varying,
                code_at!(ty.span() => #p::Varying<#name, __I>),
            )
        }
    }
}

fn checked_lane(ty: &Type) -> TokenStream {
    checked("is_lane", ty)
}

/// An `async fn` may not leave out the lifetime of `Tick<'_>`.
struct SpellTickLifetime;

impl VisitMut for SpellTickLifetime {
    fn visit_path_segment_mut(&mut self, segment: &mut PathSegment) {
        if segment.ident == "Tick" && segment.arguments.is_none() {
            segment.arguments = PathArguments::AngleBracketed(syn::parse_quote!(<'_>));
        }
    }
}

/// A copy of the plain function, and statements that give the variables `names` the compiler's error
/// type if it does not compile. The copy's errors are the original's, and are shown once; the widened
/// body then adds none.
fn witness(signature: &Signature, block: &Block, names: &[Ident]) -> (TokenStream, TokenStream) {
    let p = private();
    let name = format_ident!("__witness_{}", signature.ident);
    let Signature {
        generics,
        inputs,
        output,
        ..
    } = signature;
    let mut block = block.clone();
    sight::unlock(signature, &mut block);
    let mut inputs = inputs.clone();
    (inputs.iter_mut()).for_each(|input| SpellTickLifetime.visit_fn_arg_mut(input));
    let arguments = inputs.iter().map(|_| code!(#p::any()));
    let gate = code! {
        let __verdict = #p::Verdict::<{ #p::compiles(&|| Self::#name(#(#arguments),*)) }>;
        let mut __exec = __verdict.pass(__exec);
        #(let mut #names = __verdict.pass(#names);)*
    };
    (
        code!(async fn #name #generics(#inputs) #output #block),
        gate,
    )
}

/// A hook's widened method, or `None` after reporting why there can be none.
pub(crate) fn hook(
    name: &Ident,
    plain: &ImplItemFn,
    this: &TokenStream,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let allow = allow_lints();
    let cfgs = cfgs(&plain.attrs);
    let before = errors.count();
    let wide = function(&plain.sig, &plain.block, Role::Hook(this), errors);
    let witness = &wide.witness;
    let definition = wide.define(name, false);
    let inline = inline_widened();
    (errors.count() == before)
        .then(|| code!(#cfgs #allow #witness #cfgs #allow #inline #definition))
}

/// Widens a function. After a mistake its body is empty, so that its callers still compile.
pub(crate) fn function(
    signature: &Signature,
    block: &Block,
    role: Role<'_>,
    errors: &mut Errors,
) -> Widened {
    let p = private();
    let before = errors.count();
    let mut widener = Widener {
        errors,
        variables: Vec::new(),
        depth: 0,
        region: Lifetime::new("'__function", Span::mixed_site()),
        targets: Vec::new(),
        result: Sink::Discard,
        self_is_scratch: matches!(role, Role::Hook(_)),
        seen: Sight::of(signature, block).variables,
        names: 0,
        has_refused: false,
    };
    if is_generic(signature) {
        widener.refuse(&signature.generics, "a generic function");
    } else if let Safety::Unsafe(keyword) = &signature.safety {
        widener.refuse(keyword, "an `unsafe` function");
    } else if let Some(keyword) = &signature.asyncness {
        widener.refuse(keyword, "an `async` function");
    }
    if widener.has_refused {
        return Widened::opaque(signature, widener.errors);
    }

    let mut names = Vec::new();
    let mut types = Vec::new();
    let mut prologue = TokenStream::new();
    for input in &signature.inputs {
        let (name, ty) = widener.parameter(input, role, &mut prologue);
        names.push(name);
        types.push(ty);
    }
    let output = match &signature.output {
        ReturnType::Type(_, ty) => {
            widener.result = Sink::Into(local("__result"));
            if matches!(&**ty, Type::Reference(reference) if reference.mutability.is_some()) {
                widener.refuse(ty, "a function that returns `&mut`");
            }
            widen_type(ty, checked_lane).1
        }
        ReturnType::Default => code!(#p::Varying<(), __I>),
    };

    let result = widener.result.clone();
    let unset = unset();
    let body = if matches!(result, Sink::Into(_)) && !jumps(block) {
        widener.block_value(block)
    } else {
        let statements = widener.block(block, &result);
        code!(let mut __result = #unset; '__function: { #statements } __result)
    };
    let (witness, gate) = witness(signature, block, &names);
    let body = if widener.errors.count() > before {
        code!(::core::unreachable!())
    } else {
        code!(use #p::primitive_methods::*; use #p::widened::{Receiver as _, Unseen as _}; #gate #prologue __verdict.pass({ #body }))
    };
    Widened {
        names,
        types,
        output,
        body,
        witness,
    }
}

impl Widened {
    /// The `fn` item, which takes its parameters one by one or as a tuple.
    pub fn define(&self, name: &Ident, as_tuple: bool) -> TokenStream {
        let p = private();
        let names = &self.names;
        let types = &self.types;
        let output = &self.output;
        let body = &self.body;
        let parameters = match as_tuple {
            true => code!((#(mut #names,)*): (#(#types,)*)),
            false => code!(#(mut #names: #types),*),
        };
        code!(fn #name<__I: #p::Isa>(mut __exec: #p::Mask<__I>, #parameters) -> #output { #body })
    }

    /// A function of the right arity, for one whose types cannot be named.
    fn opaque(signature: &Signature, errors: &Errors) -> Self {
        let count = signature.inputs.len();
        let mistake = errors.last_as_type();
        let name = format_ident!("__witness_{}", signature.ident);
        Self {
            names: (0..count)
                .map(|at| local(&format!("__argument{at}")))
                .collect(),
            types: vec![code!(#mistake); count],
            output: code!(#mistake),
            witness: code!(const #name: () = ();),
            body: code!(::core::unreachable!()),
        }
    }
}

impl Widener<'_> {
    /// A parameter's name and type. What its pattern binds goes into `prologue`.
    fn parameter(
        &mut self,
        input: &FnArg,
        role: Role<'_>,
        prologue: &mut TokenStream,
    ) -> (Ident, TokenStream) {
        let p = private();
        match input {
            FnArg::Receiver(receiver) => {
                let is_mutable = matches!(receiver.kind, ReceiverKind::Reference(_, _, Some(_)));
                let kind = if is_mutable {
                    Kind::Borrowed
                } else {
                    Kind::Varying
                };
                self.declare(&Ident::new("self", Span::call_site()), kind);
                let ty = match role {
                    Role::Hook(this) => {
                        prologue.extend((!is_mutable).then(|| code!(let mut __this = *__this;)));
                        code!(&mut #p::Varying<#this, __I>)
                    }
                    Role::Method(this) if is_mutable => code!(&mut #p::Varying<#this, __I>),
                    Role::Method(this) => code!(#p::Varying<#this, __I>),
                    Role::Function => code!(#p::Varying<Self, __I>),
                };
                (local("__this"), ty)
            }
            FnArg::Typed(typed) => {
                let (kind, ty) = widen_type(&typed.ty, checked_lane);
                if let Pat::Ident(name) = &*typed.pat {
                    self.declare(&name.ident, kind);
                    return (name.ident.clone(), ty);
                }
                let name = self.fresh("argument");
                prologue.extend(self.destructure_as(kind, &typed.pat, &name).bindings);
                (name, ty)
            }
        }
    }
}
