//! Searches for other entities. Each lane has results of its own, which are taken in rounds.

use proc_macro2::TokenStream;
use syn::{Expr, ExprMethodCall};

use super::analysis::jumps;
use super::widener::{Kind, Widener, support};
use crate::syntax::{bare, is_variable};

impl Widener<'_> {
    /// Whether `expr` is `tick.neighbours(..)` or `tick.enemies(..)`, with any `take`.
    pub(super) fn is_search(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::MethodCall(call) if call.method == "take" => self.is_search(&call.receiver),
            Expr::MethodCall(call) => {
                self.kind_of(bare(&call.receiver)) == Some(Kind::Tick)
                    && (call.method == "neighbours" || call.method == "enemies")
            }
            _ => false,
        }
    }

    /// The widened form of such an expression.
    pub(super) fn search(&mut self, expr: &Expr) -> TokenStream {
        let Expr::MethodCall(call) = bare(expr) else {
            return TokenStream::new();
        };
        if call.method != "take" {
            return self.tick_call(call, &Vec::from_iter(&call.args));
        }
        let search = self.search(&call.receiver);
        let count = self.values(&call.args);
        code_at!(call.method.span() => (#search).take(#(#count),*))
    }

    pub(super) fn tick_call(&mut self, call: &ExprMethodCall, arguments: &[&Expr]) -> TokenStream {
        let ExprMethodCall {
            receiver,
            method,
            turbofish,
            ..
        } = call;
        self.after(
            arguments,
            |values| code_at!(method.span() => #receiver.#method #turbofish(__exec, #(#values),*)),
        )
    }

    /// `tick.nearest_where(..)`, with its filter as the body of a loop over the candidates.
    pub(super) fn nearest_where(&mut self, call: &ExprMethodCall) -> TokenStream {
        let arguments = Vec::from_iter(&call.args);
        let Some((Expr::Closure(filter), place)) = arguments
            .split_last()
            .map(|(last, rest)| (bare(last), rest))
        else {
            return self.refuse(
                &call.args,
                "a filter that is not a closure written in the call",
            );
        };
        if jumps(&*filter.body) {
            return self.refuse(&filter.body, "a filter that returns, breaks or continues");
        }
        let filtering = self.fresh("filtering");
        let candidate = self.fresh("candidate");
        let holds = support("holds", call.method.span());
        let search = self.tick_call(call, place);
        let passes = self.collect(|this, sink| {
            this.region(true, |this| {
                let inputs = filter.inputs.iter().map(|input| match input {
                    syn::Pat::Type(typed) => &*typed.pat,
                    untyped => untyped,
                });
                let bindings: TokenStream = inputs
                    .map(|input| this.destructure(input, &code!(#candidate)).bindings)
                    .collect();
                let body = this.deliver(&filter.body, sink);
                code!(#bindings #body)
            })
        });
        code!({
            let mut #filtering = #search;
            while let ::core::option::Option::Some((mut __exec, #candidate)) = #filtering.offer() {
                #filtering.admit(#holds(#passes));
            }
            #filtering.nearest()
        })
    }

    /// `value`, the widened form of `expr`, as the entity itself if `expr` names one that was seen.
    pub(super) fn unseen(&self, expr: &Expr, value: TokenStream) -> TokenStream {
        match self.is_seen(expr) {
            true => code!((#value).__entity()),
            false => value,
        }
    }

    /// Whether `expr` is what `nearest` or `get` gave, perhaps mapped or filtered.
    pub(super) fn is_found(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::MethodCall(call) if call.method == "map" || call.method == "filter" => {
                self.is_found(&call.receiver)
            }
            Expr::MethodCall(call) => {
                self.kind_of(bare(&call.receiver)) == Some(Kind::Tick)
                    && (call.method == "get" || call.method.to_string().starts_with("nearest"))
            }
            variable => self.is_seen(variable),
        }
    }

    pub(super) fn is_seen(&self, expr: &Expr) -> bool {
        self.seen.iter().any(|name| is_variable(bare(expr), name))
    }
}
