//! A declared type, as the expansions need it.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{
    Attribute, Data, DeriveInput, Expr, Fields, Ident, Lit, LitStr, Meta, MetaList, Type,
    Visibility,
};

use super::arguments::{Arguments, Role};
use crate::emit::{allow_lints, member_name, passes, private};
use crate::errors::Errors;
use crate::syntax::{argument_of, listed_in, named};

pub(super) struct Declared<'a> {
    pub role: Role,
    pub arguments: Arguments,
    pub ident: &'a Ident,
    pub visibility: &'a Visibility,
    /// Its name in scenes and saves.
    pub name: String,
    pub was: Vec<LitStr>,
    /// The standard traits that a declaring attribute asks for.
    pub derives: Vec<Ident>,
    pub body: Body<'a>,
}

pub(super) enum Body<'a> {
    Struct(Vec<Member<'a>>),
    Enum(Vec<Variant<'a>>),
    /// One that cannot be stored, which has been reported.
    Refused,
}

pub(super) struct Member<'a> {
    pub field: &'a syn::Field,
    pub access: syn::Member,
    pub name: String,
    pub was: Vec<LitStr>,
    /// Its type, behind the checks of [`Declared::checks`] and with `Self` spelt out.
    pub ty: Type,
}

pub(super) struct Variant<'a> {
    pub ident: &'a Ident,
    pub was: Vec<LitStr>,
}

impl<'a> Declared<'a> {
    pub fn parse(input: &'a DeriveInput, errors: &mut Errors) -> Option<Self> {
        let ident = &input.ident;
        if !input.generics.params.is_empty() {
            errors.at(&input.generics, format!("`{ident}` cannot be generic, as its columns are fixed: declare a type for each use"));
            return None;
        }
        let (role, arguments) = role_of(&input.attrs);
        let arguments = Arguments::parse(role, arguments, errors);
        let body = match &input.data {
            Data::Struct(data) => Body::Struct(members(ident, &data.fields, errors)),
            Data::Enum(data) if role != Role::Entity && !data.variants.is_empty() => {
                let parse = |variant| Variant::parse(ident, variant, errors);
                let variants = data.variants.iter().map(parse).collect();
                match (data.variants.iter()).all(|it| matches!(it.fields, Fields::Unit)) {
                    true => Body::Enum(variants),
                    false => Body::Refused,
                }
            }
            _ => {
                errors.at(
                    ident,
                    format!("`{ident}` cannot be stored in columns: make it a struct"),
                );
                Body::Refused
            }
        };
        Some(Self {
            role,
            name: arguments
                .name
                .as_ref()
                .map_or_else(|| ident.unraw().to_string(), LitStr::value),
            arguments,
            ident,
            visibility: &input.vis,
            was: earlier_names(&input.attrs, errors),
            derives: listed_in(&input.attrs, "tnx_derives"),
            body,
        })
    }

    /// The alias through which generated code names the members' types, once each has been checked.
    pub fn checks(&self, errors: &Errors) -> TokenStream {
        let p = private();
        let allow = allow_lints();
        let check = match self.role {
            Role::Entity => "is_component",
            _ => "is_field",
        };
        let members = self.members().iter();
        let checks = members.map(|member| {
            let ty = &member.field.ty;
            let optional = argument_of(ty, "Option").filter(|_| self.role == Role::Entity);
            passes(check, &spell_self(optional.unwrap_or(ty), self.ident))
        });
        let verdict = errors.last().unwrap_or_else(|| code!(#(#checks;)* true));
        let alias = self.checked(&code!(__T));
        code!(#allow type #alias = #p::Checked<__T, { #verdict }>;)
    }

    /// `ty`, or the compiler's error type if the declaration has a mistake.
    pub fn checked(&self, ty: &TokenStream) -> TokenStream {
        let alias = checked_alias(self.ident, Span::call_site());
        code!(#alias<#ty>)
    }

    pub fn members(&self) -> &[Member<'a>] {
        match &self.body {
            Body::Struct(members) => members,
            Body::Enum(_) | Body::Refused => &[],
        }
    }
}

impl<'a> Variant<'a> {
    fn parse(owner: &Ident, variant: &'a syn::Variant, errors: &mut Errors) -> Self {
        if !matches!(variant.fields, Fields::Unit) {
            errors.at(&variant.fields, format!(
                "`{owner}::{}` has fields, but an enum in a column is one number: keep its data in fields beside the enum",
                variant.ident
            ));
        }
        Self {
            ident: &variant.ident,
            was: earlier_names(&variant.attrs, errors),
        }
    }
}

fn checked_alias(owner: &Ident, span: Span) -> Ident {
    let span = span.resolved_at(Span::mixed_site());
    quote::format_ident!("__Checked{}", owner, span = span)
}

/// Reads `#[tnx(role(arguments))]`, which a declaring attribute leaves for the derive.
fn role_of(attributes: &[Attribute]) -> (Role, TokenStream) {
    let Some(Meta::List(list)) = named(attributes, "tnx").next().map(|it| &it.meta) else {
        return Default::default();
    };
    let given = syn::parse2::<MetaList>(list.tokens.clone())
        .ok()
        .and_then(|inner| {
            let role = Role::ATTRIBUTES
                .into_iter()
                .find(|role| inner.path.is_ident(role.word()))?;
            Some((role, inner.tokens))
        });
    given.unwrap_or_else(|| (Role::Field, list.tokens.clone()))
}

/// `ty` with `owner` in place of `Self`, for use outside the type.
pub(crate) fn spell_self(ty: &Type, owner: &Ident) -> Type {
    struct SpellSelf<'a>(&'a Ident);

    impl VisitMut for SpellSelf<'_> {
        fn visit_ident_mut(&mut self, ident: &mut Ident) {
            if ident == "Self" {
                *ident = self.0.clone();
            }
        }
    }

    let mut ty = ty.clone();
    SpellSelf(owner).visit_type_mut(&mut ty);
    ty
}

fn members<'a>(owner: &Ident, fields: &'a Fields, errors: &mut Errors) -> Vec<Member<'a>> {
    let members = fields.iter().zip(fields.members()).map(|(field, access)| {
        let span = field.ty.span();
        let alias = checked_alias(owner, span);
        let ty = spell_self(&field.ty, owner);
        Member {
            field,
            name: member_name(&access),
            access,
            was: earlier_names(&field.attrs, errors),
            ty: syn::parse_quote_spanned!(span=> #alias<#ty>),
        }
    });
    members.collect()
}

/// The names in `#[was = "old"]` attributes.
pub(crate) fn earlier_names(attributes: &[Attribute], errors: &mut Errors) -> Vec<LitStr> {
    let names = named(attributes, "was").filter_map(|attribute| {
        if let Meta::NameValue(pair) = &attribute.meta
            && let Expr::Lit(value) = &pair.value
            && let Lit::Str(name) = &value.lit
        {
            return Some(name.clone());
        }
        errors.at(
            attribute.to_token_stream(),
            "write the earlier name as `#[was = \"old_name\"]`",
        );
        None
    });
    names.collect()
}
