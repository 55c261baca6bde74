//! Loops, and the jumps `break`, `continue` and `return`. A jump moves its lanes out of the mask
//! into one that is merged back where they land.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{
    Block, Expr, ExprBlock, ExprForLoop, ExprLoop, ExprRange, ExprWhile, Label, Pat, RangeLimits,
};

use super::analysis::{below_end, is_immutable, jumps};
use super::branch::conditions;
use super::expression::{operate, splat};
use super::widener::{Kind, Sink, Target, Widener, no_lanes, support};
use crate::syntax::bare;

/// How a loop decides which lanes go round again.
struct Repetition<'e> {
    label: Option<&'e Label>,
    /// `loop`, or `for item in items`.
    header: TokenStream,
    /// Whether every lane that enters runs the same rounds, jumps aside.
    uniform: bool,
    body: &'e Block,
    sink: Sink,
}

impl<'e> Repetition<'e> {
    /// A `loop`, which runs until no lane is left in it.
    fn until_done(label: &'e Option<Label>, body: &'e Block, sink: Sink) -> Self {
        Self {
            label: label.as_ref(),
            header: code!(loop),
            uniform: false,
            body,
            sink,
        }
    }
}

impl Widener<'_> {
    pub(super) fn jump(&mut self, jump: &Expr) -> TokenStream {
        let find = |label: Option<&syn::Lifetime>| {
            self.targets.iter().rev().find(|target| match label {
                Some(label) => target.label.as_ref() == Some(&label.ident),
                None => target.continued.is_some(),
            })
        };
        // A jump without a target is an error in the plain function already.
        let (value, sink, landing) = match jump {
            Expr::Break(exit) => match find(exit.label.as_ref()) {
                Some(target) => (
                    exit.expr.as_deref(),
                    target.sink.clone(),
                    Some(target.broken.clone()),
                ),
                None => return TokenStream::new(),
            },
            Expr::Continue(next) => (
                None,
                Sink::Discard,
                find(next.label.as_ref()).and_then(|target| target.continued.clone()),
            ),
            Expr::Return(exit) => (exit.expr.as_deref(), self.result.clone(), None),
            _ => return TokenStream::new(),
        };
        let value = value.map(|value| self.deliver(value, &sink));
        self.self_is_scratch &= !matches!(jump, Expr::Return(_));
        let landing = landing.map(|landing| code!(#landing |= __exec;));
        let none = no_lanes();
        code!({ #value } #landing __exec = #none;)
    }

    pub(super) fn labelled_block(&mut self, block: &ExprBlock, sink: &Sink) -> TokenStream {
        let broken = self.fresh("broken");
        let none = no_lanes();
        self.targets.push(Target {
            label: block.label.as_ref().map(|label| label.name.ident.clone()),
            broken: broken.clone(),
            continued: None,
            sink: sink.clone(),
        });
        let body = self.region(true, |this| this.block(&block.block, sink));
        self.targets.pop();
        code!(let mut #broken = #none; #body __exec |= #broken;)
    }

    /// A loop. `begin` gives the start of each round, which may narrow the mask; the lanes that it
    /// drops have finished.
    fn repeat(
        &mut self,
        repetition: Repetition<'_>,
        begin: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        let Repetition { header, body, .. } = repetition;
        if repetition.uniform && !jumps(body) {
            return self.scoped(false, |this| {
                let begin = begin(this);
                let body = this.block(body, &Sink::Discard);
                code!(#header { #begin #body })
            });
        }
        let broken = self.fresh("broken");
        let continued = self.fresh("continued");
        let skipped = self.fresh("skipped");
        let none = no_lanes();
        let own = self.label();
        self.targets.push(Target {
            label: repetition.label.map(|label| label.name.ident.clone()),
            broken: broken.clone(),
            continued: Some(continued.clone()),
            sink: repetition.sink,
        });
        let round = self.region(true, |this| {
            let begin = begin(this);
            let guard = this.guard();
            let body = this.scoped(true, |this| this.block(body, &Sink::Discard));
            code!(#begin #skipped &= !__exec; #guard #body)
        });
        self.targets.pop();
        code! {
            let mut #broken = #none;
            #own: #header {
                let (mut #skipped, mut #continued) = (__exec, #none);
                #round
                #broken |= #skipped;
                __exec |= #continued;
                if !__exec.any() { break #own; }
            }
            __exec |= #broken;
        }
    }

    pub(super) fn endless_loop(&mut self, plain: &ExprLoop, sink: &Sink) -> TokenStream {
        let repetition = Repetition::until_done(&plain.label, &plain.body, sink.clone());
        self.repeat(repetition, |_| code!())
    }

    pub(super) fn while_loop(&mut self, plain: &ExprWhile) -> TokenStream {
        let repetition = Repetition::until_done(&plain.label, &plain.body, Sink::Discard);
        self.repeat(repetition, |this| {
            let tests = conditions(&plain.cond, Vec::new());
            let tests = tests.iter().enumerate().map(|(at, test)| {
                this.depth += 1;
                this.condition(test, at > 0).0
            });
            tests.collect()
        })
    }

    pub(super) fn for_loop(&mut self, plain: &ExprForLoop) -> TokenStream {
        let pattern = &*plain.pat;
        let items = bare(&plain.expr);
        let each = |header, uniform| Repetition {
            label: plain.label.as_ref(),
            header,
            uniform,
            body: &plain.body,
            sink: Sink::Discard,
        };
        if self.is_uniform(items) && is_immutable(pattern) {
            return self.repeat(each(code!(for #pattern in #items), true), |this| {
                this.declare_uniform(pattern);
                code!()
            });
        }
        let item = self.fresh("item");
        if self.is_uniform(items) {
            let header = code!(for #item in #items);
            return self.repeat(each(header, true), |this| {
                this.destructure(pattern, &splat(&item)).bindings
            });
        }
        if self.is_search(items) {
            let search = self.search(items);
            let rounds = self.fresh("rounds");
            let each_round = self.repeat(each(code!(loop), false), |this| {
                let bindings = this.destructure(pattern, &code!(#item)).bindings;
                code!(__exec &= #rounds.advance(); let #item = #rounds.item(); #bindings)
            });
            return code!({ let mut #rounds = (#search).rounds(); #each_round });
        }
        if let Expr::Range(range) = items {
            return self.range_loop(range, pattern, each(code!(loop), false));
        }

        let (counter, pattern, items) = match (items, pattern) {
            (Expr::MethodCall(call), Pat::Tuple(pair))
                if call.method == "enumerate"
                    && pair.elems.len() == 2
                    && is_immutable(&pair.elems[0]) =>
            {
                (Some(&pair.elems[0]), &pair.elems[1], bare(&call.receiver))
            }
            _ => (None, pattern, items),
        };
        let (elements, kind) = self.array_elements(items);
        let count = counter.map_or_else(|| code!(_), |counter| code!(#counter));
        let header = code!(for (#count, #item) in ::core::iter::Iterator::enumerate(#elements));
        self.repeat(each(header, true), |this| {
            counter
                .into_iter()
                .for_each(|counter| this.declare_uniform(counter));
            this.destructure_as(kind, pattern, &item).bindings
        })
    }

    /// An iterator over the lanes of an array's elements, and what it yields them as.
    fn array_elements(&mut self, items: &Expr) -> (TokenStream, Kind) {
        let (array, borrowed) = match items {
            Expr::Reference(borrow) => (&*borrow.expr, borrow.mutability.is_some()),
            Expr::MethodCall(call) if call.method == "iter_mut" => (&*call.receiver, true),
            Expr::MethodCall(call) if call.method == "iter" => (&*call.receiver, false),
            Expr::MethodCall(call) if call.method == "into_iter" => {
                return self.array_elements(bare(&call.receiver));
            }
            Expr::MethodCall(call)
                if matches!(bare(&call.receiver), Expr::Range(_) | Expr::MethodCall(_)) =>
            {
                let refused = self.refuse(&call.method, "an iterator over an entity's values");
                return (refused, Kind::Varying);
            }
            _ => (items, self.kind_of(items) == Some(Kind::Borrowed)),
        };
        let (elements, kind) = if borrowed {
            let array = self.borrow(array);
            (code_at!(items.span() => &mut (#array).0), Kind::Borrowed)
        } else {
            let array = self.read(array);
            (code_at!(items.span() => (#array).0), Kind::Varying)
        };
        (
            code!(::core::iter::IntoIterator::into_iter(#elements)),
            kind,
        )
    }

    /// `for` over a range whose bounds differ between lanes.
    fn range_loop(
        &mut self,
        range: &ExprRange,
        pattern: &Pat,
        repetition: Repetition<'_>,
    ) -> TokenStream {
        let (Some(start), Some(end)) = (&range.start, &range.end) else {
            return self.refuse(range, "a loop over an open range");
        };
        let span = range.span();
        let holds = support("holds", range.span());
        let start = self.value(start);
        let end = self.value(end);
        let next = self.fresh("next");
        let last = self.fresh("last");
        let more = self.fresh("more");
        let compare = |operator| operate(operator, span, &[code!(#next), code!(#last)]);
        let advance = operate("add", span, &[code!(#next), splat(&code!(1))]);
        // A closed range asks before it steps, so that it can end at the type's maximum.
        let below = compare("lt");
        let step = match range.limits {
            RangeLimits::Closed(_) => code!(#more = #below; #next = #advance;),
            RangeLimits::HalfOpen(_) => code!(#next = #advance; #more = #below;),
        };
        let first = compare(below_end(range.limits));
        let rounds = self.repeat(repetition, |this| {
            let bindings = this.destructure(pattern, &code!(#next)).bindings;
            code!(__exec &= #holds(#more); #bindings #step)
        });
        code!(let (mut #next, #last) = (#start, #end); let mut #more = #first; #rounds)
    }
}
