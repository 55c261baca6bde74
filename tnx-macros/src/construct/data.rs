//! `#[derive(Data)]`: a struct's or an enum's fields as words, one after the other.

use proc_macro2::TokenStream;
use syn::{Data, DeriveInput, Fields, Ident};

use super::fields::{as_data, is_plain_data, must_be_deterministic};
use crate::emit::{allow_lints, local, member_name, private};
use crate::errors::Errors;

/// A struct is treated as an enum of one variant, without a name or the word that tells which.
type Variant<'a> = (Option<&'a Ident>, &'a Fields);

pub(crate) fn derive_data(input: &DeriveInput) -> TokenStream {
    let p = private();
    let allow = allow_lints();
    let ident = &input.ident;
    let mut errors = Errors::default();
    let variants: Vec<Variant<'_>> = match &input.data {
        Data::Struct(data) => vec![(None, &data.fields)],
        Data::Enum(data) => (data.variants.iter())
            .map(|variant| (Some(&variant.ident), &variant.fields))
            .collect(),
        Data::Union(_) => Vec::new(),
    };
    if variants.is_empty() || !input.generics.params.is_empty() {
        errors.at(ident, format!("`{ident}` cannot be `Data`: make it a struct, or an enum with a variant, that is not generic"));
    }

    let mut checks = TokenStream::new();
    for (field, member) in variants
        .iter()
        .flat_map(|(_, fields)| fields.iter().zip(fields.members()))
    {
        let name = format!("{ident}.{}", member_name(&member));
        if is_plain_data(&field.ty, &name, &mut errors) && input.generics.params.is_empty() {
            checks.extend(must_be_deterministic(
                &crate::declare::spell_self(&field.ty, ident),
                &name,
            ));
        }
    }
    let [spell, blank, encode, decode] = if errors.count() == 0 {
        bodies(&variants)
    } else {
        let never = code!(::core::unreachable!());
        [code!(), never.clone(), code!(), never]
    };
    let (parameters, arguments, _) = input.generics.split_for_impl();
    let bounds = (!input.generics.params.is_empty())
        .then(|| code!(where Self: ::core::marker::Send + 'static));
    code! {
        #errors
        #checks
        #allow
        impl #parameters #p::Data for #ident #arguments #bounds {
            fn spell(__out: &mut #p::Spelling) {
                #spell
            }

            fn blank() -> Self {
                use #p::OrBlank as _;
                #p::OwnDefault::<Self>::or_else(|| #blank)
            }

            fn encode(&self, __words: &mut #p::Words) {
                #encode
            }

            fn decode(__reader: &mut #p::Reader<'_>) -> ::core::option::Option<Self> {
                #decode
            }
        }
    }
}

/// The bodies of `spell`, `blank`, `encode` and `decode`.
fn bodies(variants: &[Variant<'_>]) -> [TokenStream; 4] {
    let p = private();
    let tagged = variants[0].0.is_some();
    let mut spellings = Vec::new();
    let mut blanks = Vec::new();
    let mut encoders = Vec::new();
    let mut decoders = Vec::new();
    for ((variant, fields), tag) in variants.iter().zip(0_u32..) {
        let path = variant.map_or_else(|| code!(Self), |name| code!(Self::#name));
        let members: Vec<_> = fields.members().collect();
        let data: Vec<_> = fields.iter().map(|field| as_data(&field.ty)).collect();
        let names: Vec<_> = (0..members.len())
            .map(|at| local(&format!("__field{at}")))
            .collect();
        let write_tag = tagged.then(|| code!(__words.push(#tag);));
        let title = variant.map(Ident::to_string).unwrap_or_default();
        let labels = members.iter().map(member_name);
        spellings.push(code!((#title, &[#((#labels, #data::spell)),*])));
        blanks.push(code!(#path { #(#members: #data::blank()),* }));
        encoders.push(code!(#path { #(#members: #names),* } => { #write_tag #(#data::encode(#names, __words);)* }));
        decoders.push(code!(#tag => ::core::option::Option::Some(#path { #(#members: #data::decode(__reader)?),* }),));
    }
    let tag = if tagged {
        code!(__reader.word()?)
    } else {
        code!(0_u32)
    };
    let decode = code!(match #tag { #(#decoders)* _ => ::core::option::Option::None });
    let encode = code!(match self { #(#encoders)* });
    let spell = code!(__out.variants::<Self>(&[#(#spellings),*], #p::blank_words::<Self>););
    [spell, blanks.swap_remove(0), encode, decode]
}
