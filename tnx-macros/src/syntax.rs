//! Questions that several macros ask of a syntax tree. They go by spelling, as a macro sees no types.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, GenericArgument, Ident, Path, PathArguments, Token, Type};

/// Looks through parentheses.
pub(crate) fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        _ => expr,
    }
}

pub(crate) fn is_self(expr: &Expr) -> bool {
    matches!(expr, Expr::Path(path) if path.path.is_ident("self"))
}

pub(crate) fn is_variable(expr: &Expr, name: &Ident) -> bool {
    matches!(expr, Expr::Path(path) if path.path.is_ident(name))
}

pub(crate) fn is_among(name: &Ident, names: &[&str]) -> bool {
    names.iter().any(|known| name == known)
}

/// Whether `path` is `name`, with any modules in front.
pub(crate) fn ends_in(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

pub(crate) fn named<'a>(all: &'a [Attribute], name: &str) -> impl Iterator<Item = &'a Attribute> {
    all.iter().filter(move |it| it.path().is_ident(name))
}

/// The last word of each path in the attributes called `name`, such as `Clone` in a `derive`.
pub(crate) fn listed_in(attributes: &[Attribute], name: &str) -> Vec<Ident> {
    let paths = Punctuated::<Path, Token![,]>::parse_terminated;
    let lists = named(attributes, name).flat_map(|list| list.parse_args_with(paths));
    let last = |path: Path| Some(path.segments.last()?.ident.clone());
    lists.flatten().filter_map(last).collect()
}

/// The `T` of `wrapper<T>`.
pub(crate) fn argument_of<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let last = match ty {
        Type::Group(group) => return argument_of(&group.elem, wrapper),
        Type::Path(path) => path
            .path
            .segments
            .last()
            .filter(|last| last.ident == wrapper)?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(list) = &last.arguments else {
        return None;
    };
    match list.args.first()? {
        GenericArgument::Type(argument) => Some(argument),
        _ => None,
    }
}
