//! Searches and rewrites of the tokens in a macro call, which no parser can be sure of.

use proc_macro2::{Group, TokenStream, TokenTree};
use syn::Ident;

/// Every name in `tokens`, with those that a format string captures.
pub(crate) fn names_in(tokens: TokenStream, names: &mut Vec<Ident>) {
    for token in tokens {
        match token {
            TokenTree::Ident(name) => names.push(name),
            TokenTree::Group(group) => names_in(group.stream(), names),
            TokenTree::Literal(literal) => {
                for capture in literal.to_string().split('{').skip(1) {
                    let name = capture.split([':', '}']).next().unwrap_or_default();
                    if let Ok(mut name) = syn::parse_str::<Ident>(name) {
                        name.set_span(literal.span());
                        names.push(name);
                    }
                }
            }
            TokenTree::Punct(_) => {}
        }
    }
}

/// Replaces the name in each `receiver.name` by what `replace` gives for it, if it gives anything.
/// It is also shown the token after the name.
pub(crate) fn map_method_calls(
    tokens: TokenStream,
    receiver: &Ident,
    replace: &dyn Fn(&Ident, Option<&TokenTree>) -> Option<TokenStream>,
) -> TokenStream {
    let mut mapped: Vec<TokenTree> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_method = matches!(&mapped[..], [.., TokenTree::Ident(name), TokenTree::Punct(dot)]
            if name == receiver && dot.as_char() == '.');
        match token {
            TokenTree::Ident(name) if is_method => {
                mapped.extend(replace(&name, tokens.peek()).unwrap_or_else(|| code!(#name)))
            }
            TokenTree::Group(group) => {
                let mut inner = Group::new(
                    group.delimiter(),
                    map_method_calls(group.stream(), receiver, replace),
                );
                inner.set_span(group.span());
                mapped.push(inner.into());
            }
            other => mapped.push(other),
        }
    }
    mapped.into_iter().collect()
}
