//! Places and assignments. An assignment spares the lanes outside the mask wherever they could
//! still be read.

use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Expr, ExprBinary, Ident, Member, UnOp};

use super::analysis::{assigned_operator, is_mutable_borrow, may_write};
use super::expression::operate;
use super::widener::{Kind, Widener, support};
use crate::emit::{local, private};
use crate::syntax::is_self;

/// A variable and a path into it, whose indices have been evaluated once.
pub(super) struct Place {
    /// Statements that evaluate the indices.
    pub setup: TokenStream,
    root: TokenStream,
    steps: Vec<Step>,
    masked: bool,
    span: Span,
}

enum Step {
    Member(Member),
    UniformIndex(Ident),
    VaryingIndex(Ident),
}

impl Step {
    fn from(&self, base: &TokenStream, span: Span) -> TokenStream {
        match self {
            Self::Member(member) => code_at!(span => (#base).0.#member),
            Self::UniformIndex(index) => code_at!(span => (#base).0[#index]),
            Self::VaryingIndex(index) => operate("index", span, &[base.clone(), code!(#index)]),
        }
    }
}

impl Place {
    /// Its value. If it [`is_direct`](Self::is_direct), this is also a place in Rust.
    pub fn read(&self) -> TokenStream {
        self.steps
            .iter()
            .fold(self.root.clone(), |base, step| step.from(&base, self.span))
    }

    /// Whether it is the same element for every lane.
    pub fn is_direct(&self) -> bool {
        !self
            .steps
            .iter()
            .any(|step| matches!(step, Step::VaryingIndex(_)))
    }

    /// Statements that assign `value` to it.
    pub fn write(&self, value: &TokenStream) -> TokenStream {
        let write = self.write_below(self.root.clone(), &self.steps);
        code!({ let __value = #value; #write })
    }

    fn write_below(&self, mut base: TokenStream, steps: &[Step]) -> TokenStream {
        for (at, step) in steps.iter().enumerate() {
            if let Step::VaryingIndex(index) = step {
                let element = local(&format!("__element{}", steps.len() - at));
                let set = support("set_index", self.span);
                let read = step.from(&base, self.span);
                let write = self.write_below(code!(#element), &steps[at + 1..]);
                return code!(let mut #element = #read; #write #set(__exec, &mut #base, #index, #element););
            }
            base = step.from(&base, self.span);
        }
        let assign = support("assign", self.span);
        if self.masked {
            code_at!(self.span => #assign(__exec, __value, &mut #base);)
        } else {
            code_at!(self.span => #base = __value;)
        }
    }
}

impl Widener<'_> {
    /// The lanes that the varying or borrowed variable `name` holds, as a place in Rust.
    pub(super) fn variable_place(&self, name: &Expr) -> TokenStream {
        let variable = if is_self(name) {
            code_at!(name.span() => __this)
        } else {
            code!(#name)
        };
        match self.kind_of(name) {
            Some(Kind::Borrowed) => code_at!(name.span() => (*#variable)),
            _ => variable,
        }
    }

    /// The place that `expr` names, if it lies in a varying variable.
    pub(super) fn place(&mut self, expr: &Expr) -> Option<Place> {
        let mut place = match expr {
            Expr::Group(inner) => self.place(&inner.expr)?,
            Expr::Paren(inner) => self.place(&inner.expr)?,
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.place(&unary.expr)?,
            Expr::Field(field) => {
                let mut place = self.place(&field.base)?;
                place.steps.push(Step::Member(field.member.clone()));
                place
            }
            Expr::Index(element) => {
                let mut place = self.place(&element.expr)?;
                let name = self.fresh("index");
                let index = &element.index;
                let (value, step) = if self.is_uniform(index) {
                    (code!(#index), Step::UniformIndex(name.clone()))
                } else {
                    (self.value(index), Step::VaryingIndex(name.clone()))
                };
                place.setup.extend(code!(let #name = #value;));
                place.steps.push(step);
                place
            }
            Expr::Path(path) => {
                let variable = self.variable(&path.path.get_ident()?.to_string())?;
                let masked = match variable.kind {
                    Kind::Varying => variable.depth != self.depth,
                    Kind::Borrowed => {
                        !(variable.name == "self" && self.self_is_scratch && self.depth == 0)
                    }
                    Kind::Uniform | Kind::Tick => return None,
                };
                Place {
                    setup: TokenStream::new(),
                    root: self.variable_place(expr),
                    steps: Vec::new(),
                    masked,
                    span: expr.span(),
                }
            }
            _ => return None,
        };
        place.span = expr.span();
        Some(place)
    }

    /// `&mut expr`, as a `&mut Varying`.
    pub(super) fn borrow(&mut self, expr: &Expr) -> TokenStream {
        match self.place(expr) {
            Some(place) if place.is_direct() => {
                let setup = &place.setup;
                let target = place.read();
                code!({ #setup &mut #target })
            }
            Some(_) => self.refuse(
                expr,
                "a `&mut` to an element whose index differs between entities",
            ),
            None => {
                let value = self.value(expr);
                code!(&mut #value)
            }
        }
    }

    pub(super) fn assignment(&mut self, target: &Expr, value: &Expr) -> TokenStream {
        if is_mutable_borrow(value) || self.kind_of(target) == Some(Kind::Borrowed) {
            return self.refuse(target, "pointing a `&mut` variable elsewhere");
        }
        let name = self.fresh("assigned");
        let value = self.value(value);
        let write = self.assign_to(target, &code!(#name));
        code!(let #name = #value; #write)
    }

    fn assign_to(&mut self, target: &Expr, value: &TokenStream) -> TokenStream {
        match target {
            Expr::Infer(_) => TokenStream::new(),
            Expr::Tuple(tuple) => {
                let parts = tuple.elems.iter().zip((0..).map(syn::Index::from));
                parts
                    .map(|(part, at)| self.assign_to(part, &code!((#value).0.#at)))
                    .collect()
            }
            _ => match self.place(target) {
                Some(place) => {
                    let setup = &place.setup;
                    let write = place.write(value);
                    code!(#setup #write)
                }
                None => self.refuse(target, "an assignment to this"),
            },
        }
    }

    pub(super) fn compound_assignment(&mut self, binary: &ExprBinary) -> TokenStream {
        let name = self.fresh("operand");
        let value = self.value(&binary.right);
        let (Some(place), Some(operator)) =
            (self.place(&binary.left), assigned_operator(&binary.op))
        else {
            return self.refuse(&binary.left, "an assignment to this");
        };
        let setup = &place.setup;
        let span = binary.op.span();
        let write = |current| place.write(&operate(operator, span, &[current, code!(#name)]));
        if place.is_direct() || !(may_write(&*binary.left) || may_write(&*binary.right)) {
            let write = write(place.read());
            return code!(let #name = #value; #setup #write);
        }
        // Which side Rust evaluates first depends on the type.
        let p = private();
        let marker = self.fresh("type");
        let current = place.read();
        let is_primitive = support("is_primitive", span);
        let typed = support("typed", span);
        let write = write(code!(#typed(#marker, #current)));
        code! {
            let #marker = #p::PhantomData;
            if #is_primitive(#marker) {
                let #name = #value; #setup #write
            } else {
                #setup let #name = #value; #write
            }
        }
    }
}
