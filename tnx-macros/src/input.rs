//! `#[input]`: lists a struct's fields as actions, with the controls that `#[bind]` gives them.
//! Each field's type is named under a trait bound once, so one mistake gives one message.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Field, Fields, Ident, ItemStruct, Token};

use crate::declare::{is_plain_data, missing_derives};
use crate::emit::{cfgs, error_here, private, private_at, tnx_at};
use crate::errors::Errors;
use crate::syntax::listed_in;

/// `Space`, or `-A`.
struct Binding {
    is_reversed: bool,
    control: Ident,
}

impl Parse for Binding {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let is_reversed = input.parse::<Option<Token![-]>>()?.is_some();
        let control = input.parse().map_err(|error| {
            let advice = "expected a control's bare name, as in `#[bind(Space, Digit1, -A)]`";
            syn::Error::new(error.span(), advice)
        })?;
        Ok(Self {
            is_reversed,
            control,
        })
    }
}

pub(crate) fn expand(arguments: &TokenStream, item: &TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let parsed = syn::parse2::<ItemStruct>(item.clone()).ok();
    let Some(mut input) = parsed.filter(|input| {
        matches!(input.fields, Fields::Named(_)) && input.generics.params.is_empty()
    }) else {
        let advice = "`#[input]` goes on a struct with named fields and no generic parameters";
        let error = error_here(advice);
        return code!(#error #item);
    };
    if !arguments.is_empty() {
        errors.at(
            arguments,
            "`#[input]` takes no arguments: put `#[bind(..)]` on its fields",
        );
    }

    let p = private();
    let mut codecs = vec![];
    let mut infos = vec![];
    let mut reads = vec![];
    let mut writes = vec![];
    for (index, field) in input.fields.iter_mut().enumerate() {
        let mut bindings = take_bindings(field, &mut errors);
        let cfgs = cfgs(&field.attrs);
        if cfgs.is_empty() && !is_plain_data(&input.ident, field, &mut errors) {
            field.ty = syn::parse_quote!(#p::Mistake);
            bindings.clear();
        }
        let name = &field.ident;
        let codec = format_ident!("__ACTION_{index}");
        let definition = define_codec(&codec, field, &bindings);
        codecs.push(code!(#cfgs #definition));
        infos.push(code!(#cfgs #codec.info));
        reads.push(code!(#cfgs #name: (#codec.read)(__words)));
        writes.push(code!(#cfgs (#codec.write)(&self.#name, __words);));
    }

    let tnx = tnx_at(Span::call_site());
    let ident = &input.ident;
    let name = ident.unraw().to_string();
    let at_name = private_at(ident.span());
    let check = quote_spanned!(ident.span()=> #at_name::ActionInfo::check_size(__ACTIONS));
    let (_, derives) = missing_derives(&listed_in(&input.attrs, "derive"));
    code! {
        #errors
        #[derive(#(#derives),*)]
        #input

        const _: () = {
            #(#codecs)*
            const __ACTIONS: &[#p::ActionInfo] = &[#(#infos),*];

            impl #tnx::Input for #ident {
                const NAME: &'static ::core::primitive::str = #name;
                const ACTIONS: &'static [#p::ActionInfo] = __ACTIONS;

                #[inline]
                fn read(__words: &mut #p::WordReader<'_>) -> Self {
                    Self { #(#reads),* }
                }

                fn write(&self, __words: &mut #p::WordWriter<'_>) {
                    #(#writes)*
                }
            }

            #check
        };
    }
}

/// Removes a field's `#[bind]` attributes, and returns what they list.
fn take_bindings(field: &mut Field, errors: &mut Errors) -> Vec<Binding> {
    let binds = (field.attrs).extract_if(.., |attribute| attribute.path().is_ident("bind"));
    let lists = binds.filter_map(|bind| {
        errors.keep(bind.parse_args_with(Punctuated::<Binding, Token![,]>::parse_terminated))
    });
    lists.flatten().collect()
}

fn define_codec(codec: &Ident, field: &Field, bindings: &[Binding]) -> TokenStream {
    let ty = &field.ty;
    let span = field.ty.span();
    let name = field.ident.as_ref().map(|name| name.unraw().to_string());
    let p = private_at(span);
    let bindings = bindings.iter().map(|binding| {
        let control = &binding.control;
        let is_reversed = binding.is_reversed;
        let tnx = tnx_at(control.span());
        code!(#p::Binding::new(#tnx::Control::#control, #is_reversed))
    });
    quote_spanned! {span=>
        const #codec: #p::Codec<#ty> = #p::codec::<#ty>(#name, &[#(#bindings),*]);
    }
}
