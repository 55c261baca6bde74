//! `if` and `match`. Each branch takes, from the lanes that no earlier one took, those that pass
//! its conditions.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, ExprIf, ExprMatch, Pat};

use super::analysis::{is_immutable, jumps, may_write};
use super::widener::{Kind, Sink, Widener, no_lanes, support};
use crate::emit::cfgs;

/// One of the conditions that a lane must pass, in order.
pub(super) enum Condition<'e> {
    Holds(&'e Expr),
    Matches(&'e Pat, &'e Expr),
}

enum Body<'e> {
    Block(&'e Block),
    Expr(&'e Expr),
}

struct Branch<'e> {
    cfgs: TokenStream,
    conditions: Vec<Condition<'e>>,
    body: Body<'e>,
}

/// Adds the conditions that `&&` joins in `condition` to `list`.
pub(super) fn conditions<'e>(
    condition: &'e Expr,
    mut list: Vec<Condition<'e>>,
) -> Vec<Condition<'e>> {
    match condition {
        Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => {
            return conditions(&binary.right, conditions(&binary.left, list));
        }
        Expr::Let(test) => list.push(Condition::Matches(&test.pat, &test.expr)),
        _ => list.push(Condition::Holds(condition)),
    }
    list
}

impl Widener<'_> {
    pub(super) fn if_chain(&mut self, whole: &ExprIf, sink: &Sink) -> TokenStream {
        let mut branches = Vec::new();
        let mut link = whole;
        let branch = |conditions, body| Branch {
            cfgs: TokenStream::new(),
            conditions,
            body,
        };
        loop {
            branches.push(branch(
                conditions(&link.cond, Vec::new()),
                Body::Block(&link.then_branch),
            ));
            match link.else_branch.as_ref().map(|(_, otherwise)| &**otherwise) {
                Some(Expr::If(next)) => link = next,
                otherwise => {
                    branches.extend(otherwise.map(|body| branch(Vec::new(), Body::Expr(body))));
                    return self.branches(&branches, sink);
                }
            }
        }
    }

    pub(super) fn match_arms(&mut self, choice: &ExprMatch, sink: &Sink) -> TokenStream {
        self.scoped(false, |this| {
            let name = this.fresh("subject");
            let subject = &choice.expr;
            let (kind, value) = if this.is_uniform(subject) {
                (Kind::Uniform, code!(#subject))
            } else {
                this.subject(subject)
            };
            this.declare(&name, kind);
            let subject: Expr = syn::parse_quote!(#name);
            let arms = choice.arms.iter().map(|arm| Branch {
                cfgs: cfgs(&arm.attrs),
                conditions: match &arm.pat {
                    Pat::Guard(guarded) => conditions(
                        &guarded.guard,
                        vec![Condition::Matches(&guarded.pat, &subject)],
                    ),
                    pattern => vec![Condition::Matches(pattern, &subject)],
                },
                body: Body::Expr(&arm.body),
            });
            let arms = this.branches(&arms.collect::<Vec<_>>(), sink);
            code!(let #name = #value; #arms)
        })
    }

    fn branches(&mut self, branches: &[Branch<'_>], sink: &Sink) -> TokenStream {
        let entered = self.fresh("entered");
        let waiting = self.fresh("waiting");
        let finished = self.fresh("finished");
        // While every condition so far is uniform, a branch runs for all lanes or for none.
        let mut narrower = false;
        let mut any_jumps = false;
        let mut widened = TokenStream::new();
        for (at, branch) in branches.iter().enumerate() {
            let region = self.region(false, |this| {
                let mut statements = TokenStream::new();
                let mut may_be_empty = at > 0;
                for condition in &branch.conditions {
                    this.depth += usize::from(narrower);
                    let (test, varies) = this.condition(condition, may_be_empty);
                    statements.extend(test);
                    narrower |= varies;
                    may_be_empty |= varies;
                }
                this.depth += usize::from(narrower);
                let (trivial, body) = match branch.body {
                    Body::Block(block) => {
                        any_jumps |= jumps(block);
                        (this.is_trivial(block), this.block(block, sink))
                    }
                    Body::Expr(expr) => {
                        any_jumps |= jumps(expr);
                        (this.is_trivial(expr), this.deliver(expr, sink))
                    }
                };
                let guard = (may_be_empty && !(trivial && narrower)).then(|| this.guard());
                code!(#statements #waiting &= !__exec; #guard #body)
            });
            let cfgs = &branch.cfgs;
            widened.extend(code!(#cfgs { __exec = #waiting; #region #finished |= __exec; }));
        }
        let none = no_lanes();
        let after = if any_jumps {
            code!(#finished | #waiting)
        } else {
            code!(#entered)
        };
        code! {
            let #entered = __exec;
            let (mut #waiting, mut #finished) = (__exec, #none);
            #widened
            __exec = #after;
        }
    }

    /// Statements that narrow the mask to the lanes that pass `condition`, and whether that can be
    /// some lanes but not others.
    pub(super) fn condition(
        &mut self,
        condition: &Condition<'_>,
        may_be_empty: bool,
    ) -> (TokenStream, bool) {
        let (Condition::Holds(expr) | Condition::Matches(_, expr)) = *condition;
        if jumps(expr) {
            return (
                self.refuse(expr, "a condition that returns, breaks or continues"),
                true,
            );
        }
        let harmless = self.is_trivial(expr) && !may_write(expr);
        let guard = (may_be_empty && !harmless).then(|| self.guard());
        let none = no_lanes();
        let region = self.region.clone();
        let otherwise = code!(else { __exec = #none; break #region; });
        match *condition {
            Condition::Holds(_) if self.is_uniform(expr) => {
                (code!(#guard let true = (#expr) #otherwise;), false)
            }
            Condition::Holds(_) => {
                let holds = support("holds", expr.span());
                let value = self.value(expr);
                (
                    code!(#guard let __passed = #holds(#value); __exec &= __passed;),
                    true,
                )
            }
            Condition::Matches(pattern, _) if self.is_uniform(expr) && is_immutable(pattern) => {
                self.declare_uniform(pattern);
                (code!(#guard let (#pattern) = (#expr) #otherwise;), false)
            }
            Condition::Matches(pattern, _) => {
                let subject = self.fresh("subject");
                let (kind, value) = self.subject(expr);
                let matched = self.destructure_as(kind, pattern, &subject);
                let test = matched.test.map(|test| code!(__exec &= #test;));
                let bindings = matched.bindings;
                (code!(#guard let #subject = #value; #test #bindings), true)
            }
        }
    }
}
