//! The arguments of the declaring attributes.

use proc_macro2::TokenStream;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Expr, Ident, LitStr};

use crate::errors::{Errors, unknown};

/// What an attribute declares a type to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// Only `#[derive(Field)]`.
    #[default]
    Field,
    Component,
    Entity,
    Event,
    Shared,
    Effect,
    Total,
}

impl Role {
    pub const ATTRIBUTES: [Self; 6] = [
        Self::Component,
        Self::Entity,
        Self::Event,
        Self::Shared,
        Self::Effect,
        Self::Total,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::Field => "field",
            Self::Component => "component",
            Self::Entity => "entity",
            Self::Event => "event",
            Self::Shared => "shared",
            Self::Effect => "effect",
            Self::Total => "total",
        }
    }

    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Field => &[],
            Self::Component => &["tier", "group", "local", "name"],
            Self::Entity => &["tier", "name"],
            Self::Event | Self::Effect | Self::Total => &["name"],
            Self::Shared => &["delay", "name"],
        }
    }
}

const TIERS: &[&str] = &["Cold", "Static", "Volatile", "Temporal"];
const GROUPS: &[&str] = &["Render", "Phys", "Logic"];

#[derive(Default)]
pub(super) struct Arguments {
    pub tier: Option<Ident>,
    pub group: Option<Ident>,
    pub local: bool,
    pub name: Option<LitStr>,
    pub delay: Option<Expr>,
    /// For the engine's own components: `#[entity(tier = ..)]` lowers this one.
    pub lowers: bool,
    /// For the engine's own types: the variant of `Shape` that describes this one.
    pub shape: Option<Ident>,
}

impl Arguments {
    /// Keeps the arguments before the first mistake, so that the type is still declared.
    pub fn parse(role: Role, tokens: TokenStream, errors: &mut Errors) -> Self {
        let mut arguments = Self::default();
        let mut seen = Vec::new();
        let parser = syn::meta::parser(|meta| {
            let key = meta.path.require_ident()?.to_string();
            if !role.keys().contains(&key.as_str()) && !key.starts_with("__") {
                let kind = format!("`#[{}]` argument", role.word());
                return Err(meta.error(unknown(&kind, &key, role.keys())));
            }
            if seen.contains(&key) {
                return Err(meta.error(format!("`{key}` is given twice: remove one")));
            }
            arguments.set(&key, &meta)?;
            seen.push(key);
            Ok(())
        });
        errors.keep(parser.parse2(tokens));
        arguments
    }

    fn set(&mut self, key: &str, meta: &ParseNestedMeta<'_>) -> syn::Result<()> {
        match key {
            "tier" => self.tier = Some(choice(meta, "tier", TIERS)?),
            "group" => self.group = Some(choice(meta, "group", GROUPS)?),
            "local" => self.local = true,
            "name" => self.name = Some(meta.value()?.parse()?),
            "delay" => self.delay = Some(meta.value()?.parse()?),
            "__lowers" => self.lowers = true,
            _ => self.shape = Some(meta.value()?.parse()?),
        }
        Ok(())
    }
}

fn choice(meta: &ParseNestedMeta<'_>, kind: &str, known: &[&str]) -> syn::Result<Ident> {
    let advice = format!(
        "write `{kind} = {}`, with a bare name",
        known[known.len() - 1]
    );
    let value = meta.value().map_err(|_| meta.error(&advice))?;
    let word: Ident = value
        .parse()
        .map_err(|error| syn::Error::new(error.span(), &advice))?;
    if known.iter().any(|name| word == name) {
        return Ok(word);
    }
    let message = if word == "Dual" {
        "a component cannot be `Dual`: an entity is, when it has a `Render` and a `Phys` component"
            .to_owned()
    } else {
        unknown(kind, &word.to_string(), known)
    };
    Err(syn::Error::new(word.span(), message))
}
