//! What is known at a point of the function that is being widened. The other files add its rules.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Ident, Lifetime};

use crate::emit::{local, private_at};
use crate::errors::Errors;

/// What a variable holds in widened code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its plain value.
    Uniform,
    /// A `Varying`.
    Varying,
    /// A `&mut Varying`.
    Borrowed,
    /// A `&WideTick`.
    Tick,
}

pub(super) struct Variable {
    pub name: String,
    pub kind: Kind,
    /// The depth at which it was declared. There, lanes outside the mask never read it again, so an
    /// assignment need not spare them.
    pub depth: usize,
}

/// Where an expression's value goes.
#[derive(Clone)]
pub(super) enum Sink {
    Discard,
    /// Into the running lanes of this variable.
    Into(Ident),
}

/// A loop or a labelled block that a jump can name.
pub(super) struct Target {
    pub label: Option<Ident>,
    pub broken: Ident,
    /// A block cannot be continued, and only a `break` with its label leaves it.
    pub continued: Option<Ident>,
    pub sink: Sink,
}

pub(super) struct Widener<'a> {
    pub errors: &'a mut Errors,
    pub variables: Vec<Variable>,
    /// How many constructs around this point may have narrowed the mask.
    pub depth: usize,
    pub region: Lifetime,
    pub targets: Vec<Target>,
    pub result: Sink,
    /// Whether lanes outside the mask may be overwritten in `self`: in a hook, until a `return`.
    pub self_is_scratch: bool,
    /// The variables that may hold another entity.
    pub seen: Vec<Ident>,
    pub names: usize,
    /// Only the first refusal is reported: the later ones often follow from it.
    pub has_refused: bool,
}

impl Widener<'_> {
    /// A new variable of generated code.
    pub fn fresh(&mut self, stem: &str) -> Ident {
        self.names += 1;
        local(&format!("__{stem}{}", self.names))
    }

    pub fn declare(&mut self, name: &Ident, kind: Kind) {
        self.variables.push(Variable {
            name: name.to_string(),
            kind,
            depth: self.depth,
        });
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables
            .iter()
            .rev()
            .find(|variable| variable.name == name)
    }

    /// Runs `widen` in a scope of its own, one level deeper if the mask may be `narrower` there.
    pub fn scoped<T>(&mut self, narrower: bool, widen: impl FnOnce(&mut Self) -> T) -> T {
        let variables = self.variables.len();
        let depth = self.depth;
        self.depth += usize::from(narrower);
        let widened = widen(self);
        self.variables.truncate(variables);
        self.depth = depth;
        widened
    }

    /// Wraps the statements that `widen` gives in a region.
    pub fn region(
        &mut self,
        narrower: bool,
        widen: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let label = self.label();
        let outer = std::mem::replace(&mut self.region, label);
        let body = self.scoped(narrower, widen);
        let label = std::mem::replace(&mut self.region, outer);
        code!(#label: { #body })
    }

    pub fn label(&mut self) -> Lifetime {
        Lifetime::new(&format!("'{}", self.fresh("region")), Span::mixed_site())
    }

    /// Leaves the region if no lane runs.
    pub fn guard(&self) -> TokenStream {
        let region = &self.region;
        code!(if !__exec.any() { break #region; })
    }

    /// Reports that `tokens` cannot be widened. The function's expansion is then thrown away.
    pub fn refuse(&mut self, tokens: impl ToTokens, what: &str) -> TokenStream {
        if std::mem::replace(&mut self.has_refused, true) {
            return TokenStream::new();
        }
        self.errors.at(tokens, format!(
            "{what} cannot be widened: rewrite it, or mark the hook `#[scalar]`, which runs one entity at a time and admits any Rust"
        ));
        TokenStream::new()
    }
}

/// The path of a support function, placed so that its errors point at `span`.
pub(super) fn support(name: &str, span: Span) -> TokenStream {
    let private = private_at(span);
    let name = Ident::new(name, span);
    code_at!(span => #private::widened::#name)
}

pub(super) fn no_lanes() -> TokenStream {
    let private = private_at(Span::call_site());
    code!(#private::Mask::<__I>::none())
}

pub(super) fn unset() -> TokenStream {
    let unset = support("unset", Span::call_site());
    code!(#unset::<_, __I>())
}
