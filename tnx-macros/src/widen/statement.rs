//! Blocks, `let`, and expressions whose value goes to a sink.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, Block, Expr, Item, Local, Pat, Stmt};

use super::analysis::{assigned_operator, bindings, binds, is_immutable, jumps, makes_cell};
use super::signature::widen_type;
use super::widener::{Kind, Sink, Widener, no_lanes, support, unset};
use crate::emit::cfgs;

/// The `cfg` attributes in front of an expression.
fn leading_cfgs(expr: &Expr) -> TokenStream {
    let leading = |input: ParseStream<'_>| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<TokenStream>().map(|_| cfgs(&attributes))
    };
    leading.parse2(expr.to_token_stream()).unwrap_or_default()
}

impl Widener<'_> {
    /// A block's statements, with its value going to `sink`.
    pub(super) fn block(&mut self, block: &Block, sink: &Sink) -> TokenStream {
        self.scoped(false, |this| this.statements(&block.stmts, sink))
    }

    /// A block that no lane leaves early, as a value.
    pub(super) fn block_value(&mut self, block: &Block) -> TokenStream {
        match block.stmts.split_last() {
            Some((Stmt::Expr(tail, None), rest)) => self.scoped(false, |this| {
                let rest = this.statements(rest, &Sink::Discard);
                let tail = this.value(tail);
                code!({ #rest #tail })
            }),
            _ => self.collect(|this, sink| this.block(block, sink)),
        }
    }

    /// The value that `widen` sends to a sink.
    pub(super) fn collect(
        &mut self,
        widen: impl FnOnce(&mut Self, &Sink) -> TokenStream,
    ) -> TokenStream {
        let result = self.fresh("value");
        let unset = unset();
        let statements = widen(self, &Sink::Into(result.clone()));
        code!({ let mut #result = #unset; { #statements } #result })
    }

    fn statements(&mut self, statements: &[Stmt], sink: &Sink) -> TokenStream {
        let mut widened = TokenStream::new();
        for (at, statement) in statements.iter().enumerate() {
            let is_last = at + 1 == statements.len();
            let (cfgs, body) = match statement {
                // It could name the function's variables without the widener seeing that.
                Stmt::Item(Item::Macro(item)) => {
                    self.refuse(&item.mac.path, "a macro defined inside the function");
                    continue;
                }
                Stmt::Item(item) => {
                    item.to_tokens(&mut widened);
                    continue;
                }
                Stmt::Local(local) => {
                    widened.extend(self.local(local));
                    (TokenStream::new(), TokenStream::new())
                }
                Stmt::Expr(expr, None) if is_last => (leading_cfgs(expr), self.deliver(expr, sink)),
                Stmt::Expr(expr, _) => (leading_cfgs(expr), self.deliver(expr, &Sink::Discard)),
                Stmt::Macro(call) => {
                    let expr = Expr::Macro(syn::ExprMacro {
                        attrs: Vec::new(),
                        mac: call.mac.clone(),
                    });
                    let sink = if is_last && call.semi_token.is_none() {
                        sink
                    } else {
                        &Sink::Discard
                    };
                    (cfgs(&call.attrs), self.deliver(&expr, sink))
                }
            };
            let guard = jumps(statement).then(|| self.guard());
            widened.extend(code!(#cfgs { #body } #guard));
        }
        widened
    }

    /// Statements that evaluate `expr` and send its value to `sink`.
    pub(super) fn deliver(&mut self, expr: &Expr, sink: &Sink) -> TokenStream {
        if matches!(sink, Sink::Discard) && self.is_uniform(expr) {
            return code!(#expr;);
        }
        match expr {
            Expr::Group(inner) => self.deliver(&inner.expr, sink),
            Expr::Paren(inner) => self.deliver(&inner.expr, sink),
            Expr::Block(block) if block.label.is_some() => self.labelled_block(block, sink),
            Expr::Block(block) => self.block(&block.block, sink),
            Expr::If(chain) => self.if_chain(chain, sink),
            Expr::Match(choice) => self.match_arms(choice, sink),
            Expr::ForLoop(each) => self.for_loop(each),
            Expr::While(repeat) => self.while_loop(repeat),
            Expr::Loop(repeat) => self.endless_loop(repeat, sink),
            Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => self.jump(expr),
            Expr::Assign(assign) => self.assignment(&assign.left, &assign.right),
            Expr::Binary(binary) if assigned_operator(&binary.op).is_some() => {
                self.compound_assignment(binary)
            }
            Expr::Macro(call) if Self::is_panicking_macro(&call.mac) => {
                self.panicking_macro(&call.mac)
            }
            _ => {
                let value = self.value(expr);
                let assign = support("assign", expr.span());
                match sink {
                    Sink::Discard => code!(let _ = #value;),
                    Sink::Into(result) => {
                        code!(let __value = #value; #assign(__exec, __value, &mut #result);)
                    }
                }
            }
        }
    }

    /// Declares a pattern's variables as plain.
    pub(super) fn declare_uniform(&mut self, pattern: &Pat) {
        for name in bindings(pattern) {
            self.declare(&name.ident, Kind::Uniform);
        }
    }

    fn local(&mut self, local: &Local) -> TokenStream {
        let init = local.init.as_ref();
        let otherwise = init
            .and_then(|init| init.diverge.as_ref())
            .map(|(_, block)| &**block);
        if let Some(init) =
            init.filter(|init| self.is_uniform(&init.expr) && is_immutable(&local.pat))
        {
            let cfgs = cfgs(&local.attrs);
            let pattern = &local.pat;
            let value = &init.expr;
            if makes_cell(&**value) {
                self.refuse(value, "a value that changes behind a shared reference");
            }
            let otherwise = otherwise.map(|block| {
                let body = self.deliver(block, &Sink::Discard);
                let region = &self.region;
                if jumps(block) {
                    code!(else { #body break #region; })
                } else {
                    code!(else { #body ::core::unreachable!() })
                }
            });
            self.declare_uniform(pattern);
            return code!(#cfgs let #pattern = #value #otherwise;);
        }

        let (pattern, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(widen_type(&typed.ty, |ty| code!(#ty)).1)),
            pattern => (pattern, None),
        };
        let cfgs = cfgs(&local.attrs);
        let ty = ty.map(|ty| code!(: #ty));
        let value = init.map(|init| &*init.expr);
        if let Pat::Ident(name) = pattern
            && binds(name)
            && name.subpat.is_none()
            && name.by_ref.is_none()
        {
            let (kind, value) =
                value.map_or_else(|| (Kind::Varying, unset()), |value| self.initialiser(value));
            self.declare(&name.ident, kind);
            let name = &name.ident;
            return code!(#cfgs let mut #name #ty = #value;);
        }
        if !cfgs.is_empty() {
            return self.refuse(&local.pat, "a pattern under `cfg`");
        }

        let subject = self.fresh("subject");
        let (kind, value) =
            value.map_or_else(|| (Kind::Varying, unset()), |value| self.subject(value));
        // The `else` block must not see the pattern's variables, so it is widened first.
        let otherwise = otherwise.map(|block| {
            self.region(true, |this| {
                let guard = this.guard();
                let body = this.deliver(block, &Sink::Discard);
                code!(#guard #body)
            })
        });
        let matched = self.destructure_as(kind, pattern, &subject);
        let test = matched.test.unwrap_or_else(|| {
            let none = no_lanes();
            code!(!#none)
        });
        let bindings = matched.bindings;
        let otherwise = otherwise.map(|region| {
            code! {
                let __matched = __exec & #test;
                __exec &= !__matched;
                #region
                __exec = __matched;
            }
        });
        code!(let #subject #ty = #value; #otherwise #bindings)
    }

    /// What a variable that starts as `value` holds, and that value.
    fn initialiser(&mut self, value: &Expr) -> (Kind, TokenStream) {
        match self.kind_of(value) {
            Some(Kind::Tick) => (Kind::Tick, value.to_token_stream()),
            _ if self.is_uniform(value) => {
                let value = self.value(value);
                (Kind::Varying, code!(__verdict.pass(#value)))
            }
            _ => self.subject(value),
        }
    }
}
