//! Patterns: a test of each lane, and copies of the parts that they bind.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Ident, Pat, Token};

use super::analysis::{below_end, bindings, binds};
use super::expression::{operate, splat};
use super::widener::{Kind, Widener, support};
use crate::syntax::ends_in;

#[derive(Default)]
pub(super) struct Matched {
    /// The mask of the lanes that match, unless all do.
    pub test: Option<TokenStream>,
    /// The `let` statements of its variables.
    pub bindings: TokenStream,
    /// Whether its variables borrow their parts instead.
    borrows: bool,
}

impl Matched {
    fn require(&mut self, test: TokenStream) {
        self.test = Some(
            self.test
                .take()
                .map_or(test.clone(), |earlier| code!((#earlier & #test))),
        );
    }

    fn compare(&mut self, operator: &str, subject: &TokenStream, value: &impl ToTokens) {
        let holds = support("holds", value.span());
        let test = operate(operator, value.span(), &[subject.clone(), splat(value)]);
        self.require(code!(#holds(#test)));
    }
}

impl Widener<'_> {
    /// Matches `subject`, which may be evaluated many times, and declares the variables.
    pub(super) fn destructure(&mut self, pattern: &Pat, subject: &TokenStream) -> Matched {
        let mut matched = Matched::default();
        self.match_into(pattern, subject, &mut matched);
        matched
    }

    /// As [`destructure`](Self::destructure), for a variable of `kind`. A pattern on a `&mut` binds
    /// `&mut`s.
    pub(super) fn destructure_as(&mut self, kind: Kind, pattern: &Pat, subject: &Ident) -> Matched {
        if kind != Kind::Borrowed {
            return self.destructure(pattern, &code!(#subject));
        }
        let mut matched = Matched {
            borrows: true,
            ..Matched::default()
        };
        self.match_into(pattern, &code!((*#subject)), &mut matched);
        matched
    }

    fn match_into(&mut self, pattern: &Pat, subject: &TokenStream, matched: &mut Matched) {
        let span = pattern.span();
        // A pattern that names a type may be all that tells what its subject is. A borrowed
        // subject has a known type, and must stay a place.
        let subject = &match pattern {
            Pat::Struct(syn::PatStruct { path, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { path, .. })
                if !matched.borrows && !ends_in(path, "Some") =>
            {
                let p = crate::emit::private();
                code!(::core::convert::identity::<#p::Varying<#path, __I>>(#subject))
            }
            _ => subject.clone(),
        };
        let member = |at: usize| {
            let at = syn::Index::from(at);
            code_at!(span => (#subject).0.#at)
        };
        match pattern {
            Pat::Wild(_) => {}
            Pat::Paren(inner) => self.match_into(&inner.pat, subject, matched),
            Pat::Reference(inner) => {
                let borrows = std::mem::take(&mut matched.borrows);
                self.match_into(&inner.pat, subject, matched);
                matched.borrows = borrows;
            }
            Pat::Ident(name) if name.by_ref.is_some() && name.mutability.is_some() => {
                self.refuse(pattern, "`ref mut`");
            }
            Pat::Ident(name) if binds(name) => {
                if let Some((_, inner)) = &name.subpat {
                    self.match_into(inner, subject, matched);
                }
                let (kind, borrow) = if matched.borrows && name.mutability.is_none() {
                    (Kind::Borrowed, code!(&mut))
                } else {
                    (Kind::Varying, code!())
                };
                let name = &name.ident;
                self.declare(name, kind);
                matched
                    .bindings
                    .extend(code!(let mut #name = #borrow #subject;));
            }
            Pat::Ident(name) if name.ident == "None" => {
                let is_none = support("is_none", span);
                matched.require(code!(#is_none(#subject)));
            }
            Pat::Lit(_) => matched.compare("eq", subject, pattern),
            Pat::Ident(_) | Pat::Path(_) | Pat::Const(_) | Pat::Macro(_) => {
                matched.compare("is", subject, pattern)
            }
            Pat::Range(range) => {
                if let Some(start) = &range.start {
                    matched.compare("ge", subject, start);
                }
                if let Some(end) = &range.end {
                    matched.compare(below_end(range.limits), subject, end);
                }
            }
            Pat::Or(_) if !bindings(pattern).is_empty() => {
                self.refuse(pattern, "a `|` pattern that binds variables");
            }
            Pat::Or(choices) => {
                let tests = choices
                    .cases
                    .iter()
                    .map(|case| self.destructure(case, subject).test);
                if let Some(tests) = tests.collect::<Option<Vec<_>>>() {
                    matched.require(code!((#(#tests)|*)));
                }
            }
            Pat::TupleStruct(some) if ends_in(&some.path, "Some") => {
                if matched.borrows && !bindings(pattern).is_empty() {
                    self.errors.at(pattern, "a `&mut` into an `Option` cannot be widened: match on its value and assign the new `Some(..)`, or mark the hook `#[scalar]`");
                }
                let open = support("open", span);
                matched.require(code!(#open(#subject).0));
                self.match_parts(&some.elems, |_| code!(#open(#subject).1), matched);
            }
            Pat::TupleStruct(tuple) => self.match_parts(&tuple.elems, member, matched),
            Pat::Tuple(tuple) => self.match_parts(&tuple.elems, member, matched),
            Pat::Slice(_) if matched.borrows && !bindings(pattern).is_empty() => {
                self.refuse(pattern, "an array pattern on a `&mut`");
            }
            Pat::Slice(array) => self.match_parts(
                &array.elems,
                |at| code_at!(span => (#subject).0[#at]),
                matched,
            ),
            Pat::Struct(parts) => {
                for field in &parts.fields {
                    let member = &field.member;
                    self.match_into(&field.pat, &code_at!(span => (#subject).0.#member), matched);
                }
            }
            _ => {
                self.refuse(pattern, "this pattern");
            }
        }
    }

    fn match_parts(
        &mut self,
        parts: &Punctuated<Pat, Token![,]>,
        subject: impl Fn(usize) -> TokenStream,
        matched: &mut Matched,
    ) {
        for (at, part) in parts.iter().enumerate() {
            // How much a `..` skips depends on the type, so only a last one is known to be harmless.
            if !(matches!(part, Pat::Rest(_)) && at + 1 == parts.len()) {
                self.match_into(part, &subject(at), matched);
            }
        }
    }
}
