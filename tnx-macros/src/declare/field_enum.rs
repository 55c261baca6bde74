//! A fieldless enum as one column, which holds its discriminant.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;

use super::model::{Declared, Variant};
use crate::emit::{enclosed, fail_if, private};

pub(super) fn expand(declared: &Declared<'_>, variants: &[Variant<'_>]) -> TokenStream {
    let p = private();
    let Declared {
        ident, name, was, ..
    } = declared;
    let usize = code!(::core::primitive::usize);
    let u32 = code!(::core::primitive::u32);
    let i32 = code!(::core::primitive::i32);
    let idents: Vec<_> = variants.iter().map(|variant| variant.ident).collect();
    let first = idents[0];
    let shapes = variants.iter().map(|Variant { ident: variant, was }| {
        let name = variant.unraw().to_string();
        code!(#p::VariantShape { name: #name, was: &[#(#was),*], word: #ident::#variant as #u32 })
    });
    let fits = idents.iter().map(|variant| {
        let too_large = code!(#ident::#variant as #i32 as ::core::primitive::i128 != #ident::#variant as ::core::primitive::i128);
        fail_if(variant.span(), &too_large, "this discriminant does not fit in an `i32`, as a column needs: use a smaller one")
    });

    let items = code! {
        use #p::NoDefault as _;
        #(#fits)*

        impl #p::Lane for #ident {
            type Lanes<__I: #p::Isa> = #p::Word<__I>;
            const WORDS: #usize = 1;

            #[inline(always)]
            fn from_words(__at: #usize, __word: &mut impl #p::FnMut(#usize) -> #u32) -> Self {
                let __word = __word(__at);
                #(if __word == #ident::#idents as #u32 { return #ident::#idents; })*
                #ident::#first
            }

            #[inline(always)]
            fn to_words(&self, __at: #usize, __put: &mut impl #p::FnMut(#usize, #u32)) {
                __put(__at, *self as #u32);
            }

            #[inline(always)]
            fn splat<__I: #p::Isa>(self) -> #p::Word<__I> {
                #p::Word::splat(self as #u32)
            }

            #[inline(always)]
            fn extract<__I: #p::Isa>(__lanes: &#p::Word<__I>, __lane: #usize) -> Self {
                <Self as #p::Lane>::from_words(0, &mut |_| __lanes.lane(__lane))
            }

            #[inline(always)]
            fn load<__I: #p::Isa>(
                __at: #usize,
                __word: &mut impl #p::FnMut(#usize) -> #p::Word<__I>,
            ) -> #p::Word<__I> {
                __word(__at)
            }

            #[inline(always)]
            fn zip<__I: #p::Isa>(
                __a: &#p::Word<__I>,
                __b: &#p::Word<__I>,
                __at: #usize,
                __f: &mut impl #p::FnMut(#usize, #p::Word<__I>, #p::Word<__I>) -> #p::Word<__I>,
            ) -> #p::Word<__I> {
                __f(__at, *__a, *__b)
            }
        }

        const __VARIANTS: &[#ident] = &[#(#ident::#idents),*];

        // `for<'__a>` makes a bound that does not hold disable its impl, instead of being an error.
        impl #p::widened::Equality for #ident where for<'__a> Self: ::core::cmp::PartialEq {
            #[inline(always)]
            fn is_by_words() -> ::core::primitive::bool {
                static __TRIAL: #p::widened::Trial = #p::widened::Trial::pending();
                __TRIAL.passes(__VARIANTS, |__a, __b| (__a == __b) == (__a as #i32 == __b as #i32))
            }
        }

        impl #p::OrderedLanes for #ident where for<'__a> Self: ::core::cmp::PartialOrd {
            #[inline(always)]
            fn less<__I: #p::Isa>(__a: #p::Varying<Self, __I>, __b: #p::Varying<Self, __I>) -> #p::Mask<__I> {
                static __TRIAL: #p::widened::Trial = #p::widened::Trial::pending();
                if __TRIAL.passes(__VARIANTS, |__a, __b| (__a < __b) == ((__a as #i32) < __b as #i32)) {
                    __a.0.less_signed(__b.0)
                } else {
                    #p::widened::each_lane(#p::Mask::all(), __a, __b, |__a, __b| *__a < *__b)
                }
            }

            #[inline(always)]
            fn at_most<__I: #p::Isa>(__a: #p::Varying<Self, __I>, __b: #p::Varying<Self, __I>) -> #p::Mask<__I> {
                static __TRIAL: #p::widened::Trial = #p::widened::Trial::pending();
                if __TRIAL.passes(__VARIANTS, |__a, __b| (__a <= __b) == (__a as #i32 <= __b as #i32)) {
                    !__b.0.less_signed(__a.0)
                } else {
                    #p::widened::each_lane(#p::Mask::all(), __a, __b, |__a, __b| *__a <= *__b)
                }
            }
        }

        impl #p::CastSource for #ident {
            type Int = #i32;

            #[inline(always)]
            fn to_int<__I: #p::Isa>(__value: #p::Varying<Self, __I>) -> #p::Varying<#i32, __I> {
                #p::Varying(__value.0)
            }
        }

        impl #p::Field for #ident {
            const SHAPE: &'static #p::Shape = &#p::Shape::Enum(&#p::EnumShape {
                name: #name,
                was: &[#(#was),*],
                variants: &[#(#shapes),*],
                default: #p::DefaultOf::<#ident>::WRITE,
            });
            #p::leaf_proxy!();
        }
    };
    enclosed(&[], &items)
}
