//! Widening: rewrites a plain function for a register of entities, as ISPC does.
//!
//! An expression that mentions nothing of an entity's is *uniform*: it stays plain Rust and is
//! splatted where it meets one that is *varying*. Control flow on varying values becomes changes to
//! `__exec`, the mask of the lanes that run. Code that could panic or act runs only while that mask
//! has a lane, inside a *region*: a labelled block that is left once it has none.

mod analysis;
mod branch;
mod call;
mod expression;
mod jump;
mod macros;
mod pattern;
mod place;
mod signature;
mod statement;
mod sugar;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Ident, Lifetime};

pub(crate) use expression::assigned_operator;
pub(crate) use signature::{Role, Widened, function, hook};

use crate::emit::{local, private_at};
use crate::errors::Errors;

/// What a variable holds in widened code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Its plain value.
    Uniform,
    /// A `Varying`.
    Varying,
    /// A `&mut Varying`.
    Borrowed,
    /// A `&WideTick`.
    Tick,
}

struct Variable {
    name: String,
    kind: Kind,
    /// The depth at which it was declared. There, lanes outside the mask never read it again, so an
    /// assignment need not spare them.
    depth: usize,
}

/// Where an expression's value goes.
#[derive(Clone)]
enum Sink {
    Discard,
    /// Into the running lanes of this variable.
    Into(Ident),
}

struct Widener<'a> {
    errors: &'a mut Errors,
    variables: Vec<Variable>,
    /// How many constructs around this point may have narrowed the mask.
    depth: usize,
    region: Lifetime,
    targets: Vec<jump::Target>,
    result: Sink,
    /// Whether lanes outside the mask may be overwritten in `self`: in a hook, until a `return`.
    self_is_scratch: bool,
    names: usize,
    /// Only the first refusal is reported: the later ones often follow from it.
    has_refused: bool,
}

impl Widener<'_> {
    /// A new variable of generated code.
    fn fresh(&mut self, stem: &str) -> Ident {
        self.names += 1;
        local(&format!("__{stem}{}", self.names))
    }

    fn declare(&mut self, name: &Ident, kind: Kind) {
        self.variables.push(Variable {
            name: name.to_string(),
            kind,
            depth: self.depth,
        });
    }

    fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables
            .iter()
            .rev()
            .find(|variable| variable.name == name)
    }

    /// Runs `widen` in a scope of its own, one level deeper if the mask may be `narrower` there.
    fn scoped<T>(&mut self, narrower: bool, widen: impl FnOnce(&mut Self) -> T) -> T {
        let (variables, depth) = (self.variables.len(), self.depth);
        self.depth += usize::from(narrower);
        let widened = widen(self);
        self.variables.truncate(variables);
        self.depth = depth;
        widened
    }

    /// Wraps the statements that `widen` gives in a region.
    fn region(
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

    fn label(&mut self) -> Lifetime {
        Lifetime::new(&format!("'{}", self.fresh("region")), Span::mixed_site())
    }

    /// Leaves the region if no lane runs.
    fn guard(&self) -> TokenStream {
        let region = &self.region;
        code!(if !__exec.any() { break #region; })
    }

    /// Reports that `tokens` cannot be widened. The function's expansion is then thrown away.
    fn refuse(&mut self, tokens: impl ToTokens, what: &str) -> TokenStream {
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
fn support(name: &str, span: Span) -> TokenStream {
    let (private, name) = (private_at(span), Ident::new(name, span));
    code_at!(span => #private::widened::#name)
}

fn no_lanes() -> TokenStream {
    let private = private_at(Span::call_site());
    code!(#private::Mask::<__I>::none())
}

fn unset() -> TokenStream {
    let unset = support("unset", Span::call_site());
    code!(#unset::<_, __I>())
}
