//! Collects every mistake before giving up, so that one build shows them all.

use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

#[derive(Default)]
pub(crate) struct Errors(Vec<syn::Error>);

impl Errors {
    /// Reports a mistake in `tokens`.
    pub fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.0.push(syn::Error::new_spanned(tokens, message));
    }

    /// The value of `result`, or `None` after recording its error.
    pub fn keep<T>(&mut self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.0.push(error)).ok()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The last mistake again, as an expression that cannot compile. It is reported only once.
    pub fn last(&self) -> Option<TokenStream> {
        let error = self.0.last()?.clone().into_iter().next()?;
        Some(error.into_compile_error())
    }

    /// The last mistake as a type, about whose uses the compiler reports nothing.
    pub fn last_as_type(&self) -> TokenStream {
        let p = crate::emit::private();
        let mistake = self.last();
        code!(#p::Checked<(), { #mistake }>)
    }
}

impl ToTokens for Errors {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.0.iter().map(syn::Error::to_compile_error));
    }
}

/// The one of `known` that `word` is most likely a slip for. It is stricter than the core's, as a
/// method whose name is near a hook's is reported.
pub(crate) fn nearest<'a>(word: &str, known: &[&'a str]) -> Option<&'a str> {
    let distance =
        |name: &str| strsim::damerau_levenshtein(&word.to_lowercase(), &name.to_lowercase());
    let best = known.iter().copied().min_by_key(|name| distance(name))?;
    (distance(best) <= (best.len() / 4).max(1)).then_some(best)
}

/// Says that `word` is no known `kind`, and what to write instead.
pub(crate) fn unknown(kind: &str, word: &str, known: &[&str]) -> String {
    match nearest(word, known) {
        Some(name) => format!("unknown {kind} `{word}`: did you mean `{name}`?"),
        None => format!(
            "unknown {kind} `{word}`: use one of `{}`",
            known.join("`, `")
        ),
    }
}
