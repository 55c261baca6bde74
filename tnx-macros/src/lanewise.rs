//! `#[lanewise]`, which lets tnx-core write each function once, on lanes.
//!
//! On `impl<I: Isa> Varying<T, I>`, each public function also becomes a plain function of `T`,
//! unless it is marked `#[plain_by_hand]`, and gets the two hidden forms that widened code calls.
//! On a trait, each function becomes those two forms: its receiver is named `this`, and `I` and
//! `exec` are in scope.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{
    Error, FnArg, ImplItem, ImplItemFn, Item, ItemImpl, ItemTrait, Result, ReturnType, Signature,
    TraitItem, Type, Visibility, parse_quote,
};

use crate::signature::take_attribute;
use crate::syntax::argument_of;

pub fn expand(item: TokenStream) -> Result<TokenStream> {
    match syn::parse2(item)? {
        Item::Impl(block) => expand_impl(block),
        Item::Trait(block) => Ok(expand_trait(block)),
        other => Err(Error::new_spanned(
            other,
            "expected an impl block or a trait",
        )),
    }
}

fn expand_impl(mut block: ItemImpl) -> Result<TokenStream> {
    let plain_type = plain(&block.self_ty).clone();
    let mut twins = TokenStream::new();
    for item in &mut block.items {
        let ImplItem::Fn(function) = item else {
            continue;
        };
        let is_by_hand = take_attribute(&mut function.attrs, "plain_by_hand").is_some();
        if matches!(function.vis, Visibility::Public(_)) {
            let parts = Parts::of(&function.sig)?;
            if !is_by_hand {
                twins.extend(parts.plain_function(function));
            }
            twins.extend(parts.glue(&function.sig));
        }
        let body = &function.block;
        function.block =
            parse_quote!({ crate::lanes::outlined::<I, _>(#[inline(always)] move || #body) });
        function.attrs.push(parse_quote!(#[inline(always)]));
    }
    Ok(quote!(#block impl #plain_type { #twins }))
}

#[derive(PartialEq)]
enum Receiver {
    None,
    Value,
    Mutable,
}

/// A signature on lanes, with the plain type of everything in it.
struct Parts<'a> {
    receiver: Receiver,
    names: Vec<TokenStream>,
    types: Vec<&'a Type>,
    output: &'a Type,
    /// The call's turbofish arguments.
    generics: Vec<&'a syn::Ident>,
}

impl<'a> Parts<'a> {
    fn of(signature: &'a Signature) -> Result<Self> {
        let ReturnType::Type(_, output) = &signature.output else {
            return Err(Error::new_spanned(signature, "expected a return type"));
        };
        let receiver = match signature.receiver() {
            None => Receiver::None,
            Some(receiver) if receiver.to_token_stream().to_string() == "self" => Receiver::Value,
            Some(_) => Receiver::Mutable,
        };
        let (names, types) = arguments(signature)
            .map(|(name, ty)| (name, plain(ty)))
            .unzip();
        let generics = signature
            .generics
            .type_params()
            .map(|param| &param.ident)
            .collect();
        Ok(Self {
            receiver,
            names,
            types,
            output: plain(output),
            generics,
        })
    }

    fn plain_function(&self, function: &ImplItemFn) -> TokenStream {
        let Self {
            names,
            types,
            output,
            generics,
            ..
        } = self;
        let attributes = &function.attrs;
        let name = &function.sig.ident;
        let (declared, _, bounds) = function.sig.generics.split_for_impl();
        let lane = quote!(Varying::<Self, crate::lanes::OneLane>);
        let call = quote!(#lane::#name::<#(#generics),*>);
        let splats = quote!(#(Varying::splat(#names)),*);
        let (receiver, body) = match self.receiver {
            Receiver::None => (quote!(), quote!(#call(#splats).lane(0))),
            Receiver::Value => (
                quote!(self,),
                quote!(#call(#lane::splat(self), #splats).lane(0)),
            ),
            Receiver::Mutable => (
                quote!(&mut self,),
                quote! {
                    let mut this = #lane::splat(*self);
                    let output = #call(&mut this, #splats);
                    *self = this.lane(0);
                    output.lane(0)
                },
            ),
        };
        let must_use = (self.receiver != Receiver::Mutable).then(|| quote!(#[must_use]));
        quote! {
            #(#attributes)*
            #must_use
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn #name #declared(#receiver #(#names: #types),*) -> #output #bounds { #body }
        }
    }

    fn glue(&self, signature: &Signature) -> TokenStream {
        let Self {
            names,
            types,
            output,
            generics,
            ..
        } = self;
        let name = &signature.ident;
        let call = quote!(Varying::<Self, I>::#name::<#(#generics),*>);
        let (this, body) = match self.receiver {
            Receiver::None => (quote!(), quote!(#call(#(#names),*))),
            Receiver::Value => (
                quote!(this: Varying<Self, I>,),
                quote!(#call(this, #(#names),*)),
            ),
            Receiver::Mutable => (
                quote!(this: &mut Varying<Self, I>,),
                quote! {
                    let before = *this;
                    let output = #call(this, #(#names),*);
                    *this = Varying::select(exec, *this, before);
                    output
                },
            ),
        };
        let mut signature = signature.clone();
        signature.inputs = parse_quote!(#this #(#names: Varying<#types, I>),*);
        signature.output = parse_quote!(-> Varying<#output, I>);
        call_forms(quote!(pub), &signature, body)
    }
}

fn expand_trait(mut block: ItemTrait) -> TokenStream {
    for item in &mut block.items {
        if let TraitItem::Fn(function) = item {
            let statements = function.default.iter().flat_map(|body| &body.stmts);
            let body = quote!(#(#statements)*);
            *item = TraitItem::Verbatim(call_forms(quote!(), &function.sig, body));
        }
    }
    block.into_token_stream()
}

/// `__widefn_name`, for `Type::name(..)`, and, if the first argument is `this`, `__wide_name`, for
/// `value.name(..)`. `I` is the last type parameter of both.
fn call_forms(visibility: TokenStream, signature: &Signature, body: TokenStream) -> TokenStream {
    let Signature {
        ident,
        inputs,
        output,
        generics,
        ..
    } = signature;
    let function = format_ident!("__widefn_{ident}");
    let method = format_ident!("__wide_{ident}");
    let params = generics.params.iter();
    let bounds = &generics.where_clause;
    let declared = quote!(<#(#params,)* I: Isa>);
    let head = quote!(#[doc(hidden)] #[inline(always)] #[track_caller] #visibility fn);
    let mut forms = quote! {
        #head #function #declared(exec: crate::lanes::Mask<I>, #inputs) #output #bounds {
            let _ = exec;
            #body
        }
    };
    let (names, types): (Vec<_>, Vec<_>) = arguments(signature).unzip();
    if let ([this, names @ ..], [this_type, types @ ..]) = (&names[..], &types[..])
        && this.to_string() == "this"
    {
        let (this_type, passed) = match this_type {
            Type::Reference(_) => (quote!(#this_type), quote!(#this)),
            _ => (quote!(&mut #this_type), quote!(*#this)),
        };
        forms.extend(quote! {
            #head #method #declared(
                self, exec: crate::lanes::Mask<I>, #this: #this_type, #(#names: #types),*
            ) #output #bounds {
                Self::#function(exec, #passed, #(#names),*)
            }
        });
    }
    forms
}

fn arguments(signature: &Signature) -> impl Iterator<Item = (TokenStream, &Type)> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some((typed.pat.to_token_stream(), &*typed.ty)),
        FnArg::Receiver(_) => None,
    })
}

/// The `T` of `Varying<T, I>`. `Self` stays `Self`.
fn plain(lanes: &Type) -> &Type {
    argument_of(lanes, "Varying").unwrap_or(lanes)
}
