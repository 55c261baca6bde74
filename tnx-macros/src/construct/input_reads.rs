//! Makes a method note each field of an input as it reads it, so that a correction of the others
//! replays nothing. An input that is used in any other way counts as read whole.

use quote::format_ident;
use syn::ext::IdentExt;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprMethodCall, Ident, Local, Macro, Member, Pat, PatIdent, parse_quote};

use crate::syntax::is_variable;
use crate::tokens::names_in;

pub(super) fn note_reads(body: &mut Block, ctx: &Ident) {
    let original = body.clone();
    Rewrite {
        ctx,
        original: &original,
        watched: Vec::new(),
    }
    .visit_block_mut(body);
}

/// The variable and the field of `variable.field`.
fn field_of(expr: &Expr) -> Option<(&Ident, &Ident)> {
    let Expr::Field(field) = expr else {
        return None;
    };
    match (&*field.base, &field.member) {
        (Expr::Path(base), Member::Named(member)) => Some((base.path.get_ident()?, member)),
        _ => None,
    }
}

/// How some code uses one variable.
struct Uses<'a> {
    name: &'a Ident,
    bindings: usize,
    fields: Vec<Ident>,
    is_used_whole: bool,
}

impl<'a> Uses<'a> {
    fn of(name: &'a Ident, visit: impl FnOnce(&mut Self)) -> Self {
        let mut uses = Self {
            name,
            bindings: 0,
            fields: Vec::new(),
            is_used_whole: false,
        };
        visit(&mut uses);
        uses
    }
}

impl Visit<'_> for Uses<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match (field_of(expr), expr) {
            (Some((name, field)), _) if name == self.name => self.fields.push(field.clone()),
            (_, Expr::Path(path)) => self.is_used_whole |= path.path.is_ident(self.name),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_pat_ident(&mut self, pattern: &PatIdent) {
        self.bindings += usize::from(pattern.ident == *self.name);
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_macro(&mut self, mac: &Macro) {
        let mut names = Vec::new();
        names_in(mac.tokens.clone(), &mut names);
        self.is_used_whole |= names.contains(self.name);
    }
}

struct Rewrite<'a> {
    ctx: &'a Ident,
    original: &'a Block,
    /// The variables in scope that hold an input.
    watched: Vec<Ident>,
}

fn reads_of(name: &Ident) -> Ident {
    format_ident!("__reads_of_{}", name, span = name.span())
}

fn note(name: &Ident, field: &Ident) -> Expr {
    let reads = reads_of(name);
    let field = field.unraw().to_string();
    parse_quote!(#reads.note(#field, &#name))
}

impl Rewrite<'_> {
    fn input_call<'e>(&self, expr: &'e mut Expr) -> Option<&'e mut ExprMethodCall> {
        let Expr::MethodCall(call) = expr else {
            return None;
        };
        (is_variable(&call.receiver, self.ctx) && call.method == "input").then_some(call)
    }

    /// Turns `let name = ctx.input(..)` into a binding of the input and of where its reads are noted.
    fn watch(&self, local: &mut Local) -> Option<Ident> {
        let call = self.input_call(&mut local.init.as_mut()?.expr)?;
        let (pattern, ty) = match &mut local.pat {
            Pat::Type(typed) => (&mut *typed.pat, Some(&mut *typed.ty)),
            pattern => (pattern, None),
        };
        let Pat::Ident(PatIdent {
            ident,
            by_ref: None,
            mutability: None,
            subpat: None,
            ..
        }) = pattern
        else {
            return None;
        };
        let name = ident.clone();
        let uses = Uses::of(&name, |uses| uses.visit_block(self.original));
        if uses.bindings != 1 || uses.is_used_whole {
            return None;
        }
        let reads = reads_of(&name);
        *pattern = parse_quote!((#name, #reads));
        if let Some(ty) = ty {
            *ty = parse_quote!((#ty, _));
        }
        call.method = Ident::new("__watched_input", call.method.span());
        Some(name)
    }
}

impl VisitMut for Rewrite<'_> {
    fn visit_block_mut(&mut self, block: &mut Block) {
        let outer = self.watched.len();
        visit_mut::visit_block_mut(self, block);
        self.watched.truncate(outer);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_local_mut(&mut self, local: &mut Local) {
        visit_mut::visit_local_mut(self, local);
        let name = self.watch(local);
        self.watched.extend(name);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let read = field_of(expr).filter(|(name, _)| self.watched.contains(name));
        if let Some(noted) = read.map(|(name, field)| note(name, field)) {
            if let Expr::Field(field) = expr {
                *field.base = noted;
            }
        } else if let Expr::Closure(_) | Expr::Async(_) = expr {
            // It may be moved or sent away, so what it captures is noted where it is made.
            let watched = std::mem::take(&mut self.watched);
            let mut notes = Vec::new();
            for name in &watched {
                let fields = Uses::of(name, |uses| uses.visit_expr(expr)).fields;
                notes.extend(fields.iter().map(|field| note(name, field)));
            }
            visit_mut::visit_expr_mut(self, expr);
            self.watched = watched;
            if !notes.is_empty() {
                *expr = parse_quote!({ #(#notes;)* #expr });
            }
        } else if let Expr::Field(field) = expr
            && let Member::Named(member) = &field.member
            && let Some(call) = self.input_call(&mut field.base)
        {
            call.args
                .iter_mut()
                .for_each(|argument| self.visit_expr_mut(argument));
            call.method = Ident::new("__watched_input", call.method.span());
            let member = member.unraw().to_string();
            *field.base = parse_quote!(({
                let (__input, __reads) = #call;
                *__reads.note(#member, &__input)
            }));
        } else {
            visit_mut::visit_expr_mut(self, expr);
        }
    }
}
