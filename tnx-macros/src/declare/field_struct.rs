//! A struct as columns: its lanes, its proxy and its shape, each member after the one before.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::spanned::Spanned;

use super::arguments::Role;
use super::model::{Body, Declared, Member};
use crate::emit::{allow_lints, private, private_at};

pub(super) fn expand(declared: &Declared<'_>, members: &[Member<'_>]) -> TokenStream {
    let p = private();
    let allow = allow_lints();
    let Declared { ident, name, .. } = declared;
    let visibility = declared.visibility;
    let was = &declared.was;
    let access: Vec<_> = members.iter().map(|member| &member.access).collect();
    let as_trait = |name: &str| -> Vec<TokenStream> {
        let qualified = members.iter().map(|Member { ty, .. }| {
            let p = private_at(ty.span());
            let name = syn::Ident::new(name, ty.span());
            code_at!(ty.span() => <#ty as #p::#name>)
        });
        qualified.collect()
    };
    let lane = as_trait("Lane");
    let field = as_trait("Field");
    let offset: Vec<_> = (0..members.len())
        .map(|index| code!(__OFFSETS[#index]))
        .collect();
    let count = members.len();
    let usize = code!(::core::primitive::usize);
    let u32 = code!(::core::primitive::u32);

    let lanes = mirror(
        members,
        &code!(#p::PhantomData<__I>),
        |ty| code!(#p::Varying<#ty, __I>),
    );
    let proxies = mirror(
        members,
        &code!(#p::PhantomData<(&'__a (), __W)>),
        |ty| code!(#p::FieldProxy<'__a, #ty, __W>),
    );
    let marker = members.is_empty().then(|| code!(__marker: #p::PhantomData));

    // Components and entities have a proxy that users can name; other structs' stay hidden.
    let proxy = format_ident!("{}Proxy", ident);
    let proxy_doc = format!("The columns of a [`{ident}`], at any width.");
    let proxy_struct = code! {
        #[doc = #proxy_doc]
        #allow
        #visibility struct #proxy<'__a, __W: #p::Width = #p::Scalar> #proxies
    };
    let (named_proxy, hidden_proxy) = match declared.role {
        Role::Component | Role::Entity => (Some(proxy_struct), None),
        _ => (None, Some(proxy_struct)),
    };

    let shapes = members.iter().zip(&field).map(|(Member { name, was, .. }, field)| {
        code!(#p::MemberShape { name: #name, was: &[#(#was),*], shape: #field::SHAPE })
    });
    let shape = match &declared.arguments.shape {
        Some(variant) => code!(#p::Shape::#variant),
        None => code!(#p::Shape::Struct(&#p::StructShape {
            name: #name,
            was: &[#(#was),*],
            members: &[#(#shapes),*],
            default: #p::DefaultOf::<#ident>::WRITE,
        })),
    };

    let (plain, lanes_type) = match declared.body {
        Body::Refused => (code!(__Refused), code!(__Refused)),
        _ => (code!(Self), code!(__Lanes<__I>)),
    };
    let refused = declared.checked(&code!(()));

    code! {
        #named_proxy
        #allow
        const _: () = {
            use #p::NoDefault as _;
            #hidden_proxy
            type __Refused = #refused;

            #[derive(::core::clone::Clone, ::core::marker::Copy)]
            #visibility struct __Lanes<__I: #p::Isa> #lanes

            const __OFFSETS: [#usize; #count + 1] = #p::offsets([#(#lane::WORDS,)* 0]);

            impl #p::Lane for #ident {
                type Lanes<__I: #p::Isa> = #lanes_type;
                const WORDS: #usize = __OFFSETS[#count];

                #[inline(always)]
                fn from_words(__at: #usize, __word: &mut impl #p::FnMut(#usize) -> #u32) -> Self {
                    #plain { #(#access: #lane::from_words(__at + #offset, __word)),* }
                }

                #[inline(always)]
                fn to_words(&self, __at: #usize, __put: &mut impl #p::FnMut(#usize, #u32)) {
                    #(#lane::to_words(&{ self.#access }, __at + #offset, __put);)*
                }

                #[inline(always)]
                fn splat<__I: #p::Isa>(self) -> __Lanes<__I> {
                    __Lanes { #(#access: #p::Varying(#lane::splat::<__I>(self.#access)),)* #marker }
                }

                #[inline(always)]
                fn extract<__I: #p::Isa>(__lanes: &__Lanes<__I>, __lane: #usize) -> Self {
                    #plain { #(#access: #lane::extract::<__I>(&__lanes.#access.0, __lane)),* }
                }

                #[inline(always)]
                fn load<__I: #p::Isa>(
                    __at: #usize,
                    __word: &mut impl #p::FnMut(#usize) -> #p::Word<__I>,
                ) -> __Lanes<__I> {
                    __Lanes { #(#access: #p::Varying(#lane::load::<__I>(__at + #offset, __word)),)* #marker }
                }

                #[inline(always)]
                fn zip<__I: #p::Isa>(
                    __a: &__Lanes<__I>,
                    __b: &__Lanes<__I>,
                    __at: #usize,
                    __f: &mut impl #p::FnMut(#usize, #p::Word<__I>, #p::Word<__I>) -> #p::Word<__I>,
                ) -> __Lanes<__I> {
                    __Lanes {
                        #(#access: #p::Varying(#lane::zip::<__I>(&__a.#access.0, &__b.#access.0, __at + #offset, __f)),)*
                        #marker
                    }
                }
            }

            impl #p::widened::Equality for #ident {}

            impl #p::Field for #ident {
                type Proxy<'__a, __W: #p::Width> = #proxy<'__a, __W>;
                const SHAPE: &'static #p::Shape = &#shape;

                #[inline(always)]
                fn proxy<__W: #p::Width>(__at: #p::Cursor<'_, __W>) -> #proxy<'_, __W> {
                    #proxy { #(#access: __at.field(#offset),)* #marker }
                }
            }
        };
    }
}

/// The body of a struct with the same members, names and privacy, each type wrapped.
fn mirror(
    members: &[Member<'_>],
    marker: &TokenStream,
    wrap: impl Fn(&syn::Type) -> TokenStream,
) -> TokenStream {
    let fields = members.iter().map(|member| {
        let visibility = &member.field.vis;
        let ty = wrap(&member.ty);
        let name = member.field.ident.as_ref().map(|ident| code!(#ident:));
        let doc = format!("`{}`.", member.name);
        code!(#[doc = #doc] #visibility #name #ty)
    });
    match members.first() {
        None => code!({ __marker: #marker }),
        Some(first) if first.field.ident.is_some() => code!({ #(#fields),* }),
        Some(_) => code!((#(#fields),*);),
    }
}
