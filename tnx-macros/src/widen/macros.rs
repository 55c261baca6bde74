//! The standard macros that widen: `matches!`, and those that panic.

use proc_macro2::{Group, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Macro, Token};

use super::analysis::macro_name;
use super::widener::{Kind, Widener, support};
use crate::emit::local;
use crate::tokens::names_in;

const PANICS: &[&str] = &["panic", "unreachable", "todo", "unimplemented"];
const ASSERTIONS: &[&str] = &["assert", "assert_eq", "assert_ne"];

/// Splits off the first `count` expressions of a macro's arguments.
fn split(mac: &Macro, count: usize) -> syn::Result<(Vec<Expr>, TokenStream)> {
    let parser = |input: ParseStream<'_>| {
        let mut leading = Vec::new();
        for _ in 0..count {
            leading.push(input.parse()?);
            input.parse::<Option<Token![,]>>()?;
        }
        Ok((leading, input.parse()?))
    };
    parser.parse2(mac.tokens.clone())
}

fn rename_self(tokens: TokenStream) -> TokenStream {
    let renamed = tokens.into_iter().map(|token| match token {
        TokenTree::Ident(name) if name == "self" => local("__this").into(),
        TokenTree::Group(group) => {
            Group::new(group.delimiter(), rename_self(group.stream())).into()
        }
        other => other,
    });
    renamed.collect()
}

impl Widener<'_> {
    pub(super) fn is_panicking_macro(mac: &Macro) -> bool {
        let name = macro_name(mac);
        PANICS.contains(&name.as_str()) || ASSERTIONS.contains(&name.trim_start_matches("debug_"))
    }

    pub(super) fn value_macro(&mut self, mac: &Macro) -> TokenStream {
        let name = macro_name(mac);
        if name == "matches"
            && let Ok((subject, pattern)) = split(mac, 1)
        {
            let mut pattern: Vec<TokenTree> = pattern.into_iter().collect();
            pattern
                .pop_if(|last| matches!(last, TokenTree::Punct(comma) if comma.as_char() == ','));
            let subject = &subject[0];
            if let Ok(choice) =
                syn::parse2(code!(match (#subject) { #(#pattern)* => true, _ => false }))
            {
                return self.value(&choice);
            }
        }
        self.refuse(&mac.path, &format!("`{name}!`"))
    }

    /// Statements that panic, with the first failing entity's values, if a running lane would.
    pub(super) fn panicking_macro(&mut self, mac: &Macro) -> TokenStream {
        let name = macro_name(mac);
        let path = &mac.path;
        if PANICS.contains(&name.as_str()) {
            let (values, message) = self.plain_values(&mac.tokens, &local("__exec"));
            return code!(if __exec.any() { #values #path!(#message); });
        }
        let Ok((operands, message)) = split(mac, if name.ends_with("assert") { 1 } else { 2 })
        else {
            return self.refuse(path, "this assertion");
        };
        let condition: Expr = match operands.as_slice() {
            [left, right] if name.ends_with("_eq") => syn::parse_quote!((#left) == (#right)),
            [left, right] => syn::parse_quote!((#left) != (#right)),
            _ => operands[0].clone(),
        };
        let holds = support("holds", condition.span());
        let value = self.value(&condition);
        let (values, mut message) = self.plain_values(&message, &local("__failed"));
        if message.is_empty() {
            let text = format!(
                "assertion failed: {}",
                quote::ToTokens::to_token_stream(&condition)
            );
            message = code!("{}", #text);
        }
        let enabled = if name.starts_with("debug_") {
            code!(::core::cfg!(debug_assertions))
        } else {
            code!(true)
        };
        let fail = quote::quote_spanned!(path.span()=> ::core::panic!(#message));
        code! {
            if #enabled {
                let __failed = !#holds(#value) & __exec;
                if __failed.any() { #values #fail; }
            }
        }
    }

    /// Statements that shadow the varying variables in `tokens` by their values in the first lane
    /// of `mask`, and the tokens that then read them.
    fn plain_values(&self, tokens: &TokenStream, mask: &Ident) -> (TokenStream, TokenStream) {
        let mut names = Vec::new();
        names_in(tokens.clone(), &mut names);
        names.sort();
        names.dedup();
        names.retain(|name| {
            self.variable(&name.to_string())
                .is_some_and(|found| matches!(found.kind, Kind::Varying | Kind::Borrowed))
        });
        let first_lane = support("first_lane", mask.span());
        let names = names.iter().map(|name| rename_self(code!(#name)));
        let values = names.map(|name| code!(let #name = #name.lane(#first_lane(#mask));));
        (values.collect(), rename_self(tokens.clone()))
    }
}
