//! Expressions as values: each becomes a `Varying`.

use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprStruct, Member, UnOp};

use super::analysis::{assigned_operator, is_mutable_borrow, is_on_the_heap, jumps, may_write};
use super::widener::{Kind, Sink, Widener, support, unset};
use crate::emit::{cfgs, checked, private};
use crate::syntax::bare;

/// The support function of `a op b`. For `&&` and `||` it evaluates both sides.
fn operator(operator: &BinOp) -> Option<&'static str> {
    Some(match operator {
        BinOp::Add(_) => "add",
        BinOp::Sub(_) => "sub",
        BinOp::Mul(_) => "mul",
        BinOp::Div(_) => "div",
        BinOp::Rem(_) => "rem",
        BinOp::BitAnd(_) | BinOp::And(_) => "bitand",
        BinOp::BitOr(_) | BinOp::Or(_) => "bitor",
        BinOp::BitXor(_) => "bitxor",
        BinOp::Shl(_) => "shl",
        BinOp::Shr(_) => "shr",
        BinOp::Eq(_) => "eq",
        BinOp::Ne(_) => "ne",
        BinOp::Lt(_) => "lt",
        BinOp::Le(_) => "le",
        BinOp::Gt(_) => "gt",
        BinOp::Ge(_) => "ge",
        _ => return None,
    })
}

/// A plain value in every lane.
pub(super) fn splat(value: &impl quote::ToTokens) -> TokenStream {
    let span = value.span();
    let splat = support("splat", value.span());
    code_at!(span => #splat::<_, __I>(#value))
}

/// A call of the support function `name` under the mask.
pub(super) fn operate(name: &str, span: Span, operands: &[TokenStream]) -> TokenStream {
    let function = support(name, span);
    code_at!(span => #function(__exec, #(#operands),*))
}

impl Widener<'_> {
    /// Evaluates `operands` in order, and then makes `call` of them. If one can jump, the call
    /// sees the mask that it leaves.
    pub(super) fn after(
        &mut self,
        operands: &[&Expr],
        call: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> TokenStream {
        let values: Vec<_> = operands.iter().map(|operand| self.read(operand)).collect();
        if !operands.iter().any(|operand| jumps(*operand)) {
            return call(&values);
        }
        let names = values.iter().map(|_| self.fresh("operand"));
        let names: Vec<_> = names.map(|name| code!(#name)).collect();
        let called = call(&names);
        code!({ #(let #names = #values;)* #called })
    }

    /// As [`value`](Self::value), where it is only looked at, and so may be a `&mut` variable.
    pub(super) fn read(&mut self, expr: &Expr) -> TokenStream {
        match self.kind_of(bare(expr)) {
            Some(Kind::Borrowed) => self.variable_place(bare(expr)),
            _ => self.value(expr),
        }
    }

    pub(super) fn values<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<TokenStream> {
        exprs.into_iter().map(|expr| self.value(expr)).collect()
    }

    /// The value of `expr` in each lane. References to values are the values themselves.
    pub(super) fn value(&mut self, expr: &Expr) -> TokenStream {
        let expr = bare(expr);
        let span = expr.span();
        match expr {
            Expr::Reference(borrow) if borrow.mutability.is_none() => {
                let value = self.read(&borrow.expr);
                self.unseen(&borrow.expr, value)
            }
            _ if is_on_the_heap(expr) => self.refuse(
                expr,
                "text or a collection that can differ between entities",
            ),
            _ if self.is_uniform(expr) => splat(expr),
            Expr::Path(_) if self.kind_of(expr) == Some(Kind::Tick) => {
                self.refuse(expr, "the tick as a value")
            }
            // A copy would not take the writes that go through it.
            Expr::Path(_) if self.kind_of(expr) == Some(Kind::Borrowed) => {
                self.refuse(expr, "a `&mut` variable inside another value")
            }
            Expr::Path(_) => self.variable_place(expr),
            Expr::Field(field) => {
                let base = self.read(&field.base);
                let member = &field.member;
                code_at!(span => (#base).0.#member)
            }
            Expr::Index(index) => {
                // The index is evaluated first, and may change the array.
                match may_write(&*index.index).then(|| self.place(expr)).flatten() {
                    Some(place) => {
                        let setup = &place.setup;
                        let value = place.read();
                        code!({ #setup #value })
                    }
                    None => self.element(&index.expr, &index.index),
                }
            }
            Expr::Unary(unary) => match unary.op {
                UnOp::Not(_) => operate("not", unary.op.span(), &[self.value(&unary.expr)]),
                UnOp::Neg(_) => operate("neg", unary.op.span(), &[self.value(&unary.expr)]),
                _ => {
                    let value = self.read(&unary.expr);
                    self.unseen(&unary.expr, value)
                }
            },
            Expr::Binary(binary) if assigned_operator(&binary.op).is_none() => self.binary(binary),
            Expr::Cast(cast) => {
                let function = support("cast", span);
                let ty = &cast.ty;
                let value = self.value(&cast.expr);
                code_at!(span => #function::<#ty, _, __I>(__exec, #value))
            }
            Expr::Tuple(tuple) => {
                let pack = support("Tuple", span);
                let elements = self.values(&tuple.elems);
                code_at!(span => #pack::<__I>::pack((#(#elements,)*)))
            }
            Expr::Array(array) => {
                let pack = support("array", span);
                let elements = self.values(&array.elems);
                code_at!(span => #pack([#(#elements),*]))
            }
            Expr::Repeat(repeat) => {
                let pack = support("array", span);
                let element = self.value(&repeat.expr);
                let len = &repeat.len;
                code_at!(span => #pack([#element; #len]))
            }
            Expr::Struct(literal) => self.struct_literal(literal),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Macro(call) if !Self::is_panicking_macro(&call.mac) => {
                self.value_macro(&call.mac)
            }
            Expr::Block(block) if block.label.is_none() && !jumps(expr) => {
                self.block_value(&block.block)
            }
            Expr::Block(_)
            | Expr::If(_)
            | Expr::Match(_)
            | Expr::Loop(_)
            | Expr::Macro(_)
            | Expr::Return(_)
            | Expr::Break(_)
            | Expr::Continue(_) => self.collect(|this, sink| {
                let statements = this.deliver(expr, sink);
                let guard = jumps(expr).then(|| this.guard());
                code!(#statements #guard)
            }),
            Expr::Assign(_) | Expr::Binary(_) | Expr::ForLoop(_) | Expr::While(_) => {
                let statements = self.deliver(expr, &Sink::Discard);
                let unit = splat(&code!(()));
                code!({ #statements #unit })
            }
            Expr::Closure(_) => self.refuse(expr, "a closure over an entity's values"),
            Expr::Reference(_) => self.refuse(
                expr,
                "a `&mut` that is neither an argument nor a variable's whole value",
            ),
            Expr::Range(_) => self.refuse(
                expr,
                "a range of an entity's values outside `for` and `contains`",
            ),
            Expr::Try(question) => self.refuse(question.question_token, "`?`"),
            Expr::Unsafe(block) => self.refuse(block.unsafe_token, "`unsafe`"),
            _ => self.refuse(expr, "this expression"),
        }
    }

    /// What a variable that starts as `value` holds, or a pattern is matched against, and that value.
    pub(super) fn subject(&mut self, value: &Expr) -> (Kind, TokenStream) {
        match (bare(value), self.kind_of(bare(value))) {
            (whole @ Expr::Reference(borrow), _) if is_mutable_borrow(whole) => {
                (Kind::Borrowed, self.borrow(&borrow.expr))
            }
            (_, Some(Kind::Borrowed)) => (Kind::Borrowed, self.borrow(value)),
            _ => (Kind::Varying, self.value(value)),
        }
    }

    fn binary(&mut self, binary: &ExprBinary) -> TokenStream {
        let ExprBinary {
            left, right, op, ..
        } = binary;
        if !self.is_trivial(&**right) || may_write(&**right) {
            // Only the lanes that the left side leaves undecided may run the right one.
            match op {
                BinOp::And(_) => {
                    return self.value(&syn::parse_quote!(if (#left) { (#right) } else { false }));
                }
                BinOp::Or(_) => {
                    return self.value(&syn::parse_quote!(if (#left) { true } else { (#right) }));
                }
                _ => {}
            }
        }
        match operator(op) {
            Some(name) => self.after(&[left, right], |values| operate(name, op.span(), values)),
            None => self.refuse(op, "this operator"),
        }
    }

    fn element(&mut self, array: &Expr, index: &Expr) -> TokenStream {
        let span = index.span();
        if matches!(index, Expr::Range(_)) {
            self.refuse(index, "a slice of an entity's values")
        } else if self.is_uniform(index) {
            let array = self.read(array);
            code_at!(span => (#array).0[#index])
        } else if self.is_uniform(array) {
            let table = code_at!(span => &(#array)[..]);
            self.after(&[index], |at| {
                operate("look_up", span, &[table, at[0].clone()])
            })
        } else {
            self.after(&[array, index], |values| operate("index", span, values))
        }
    }

    fn struct_literal(&mut self, literal: &ExprStruct) -> TokenStream {
        let fields = literal
            .fields
            .iter()
            .map(|field| (cfgs(&field.attrs), field.member.clone(), &field.expr));
        self.build(&literal.path, fields.collect(), literal.rest.as_deref())
    }

    /// A struct of type `ty`: `rest`, with the given members assigned.
    pub(super) fn build(
        &mut self,
        ty: &syn::Path,
        members: Vec<(TokenStream, Member, &Expr)>,
        rest: Option<&Expr>,
    ) -> TokenStream {
        let mut evaluate = TokenStream::new();
        let mut assign = TokenStream::new();
        for (cfgs, member, value) in members {
            let name = self.fresh("member");
            let value = self.value(value);
            evaluate.extend(code!(#cfgs let #name = #value;));
            assign.extend(code!(#cfgs { __built.0.#member = #name; }));
        }
        let p = private();
        let rest = rest.map_or_else(unset, |rest| self.value(rest));
        let ty = checked("is_lane", ty);
        code!({ #evaluate let mut __built: #p::Varying<#ty, __I> = #rest; #assign __built })
    }
}
