//! Questions about plain code that decide how it is widened. Each errs on the safe side.

use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Item, Macro, Pat, PatIdent, RangeLimits, Stmt};

use super::widener::{Kind, Widener};
use crate::syntax::is_among;
use crate::tokens::names_in;

/// The methods of `Tick` that give the same value to every entity.
const UNIFORM_TICK_METHODS: &[&str] = &["number", "dt", "shared"];
/// Macros that act, and so must run for each entity instead of once for a register.
const ACTING_MACROS: &[&str] = &[
    "print", "println", "eprint", "eprintln", "dbg", "write", "writeln", "trace", "debug", "info",
    "warn", "error",
];

/// Types that plain code could write under a condition that holds in only some lanes.
const CELLS: &[&str] = &["Cell", "RefCell", "OnceCell", "Mutex", "RwLock"];
const COLLECTIONS: &[&str] = &["Vec", "VecDeque", "String", "HashMap", "BTreeMap"];

/// A piece of code that a visitor can walk.
pub(super) trait Code {
    fn walk<'a>(&'a self, visitor: &mut impl Visit<'a>);
}

macro_rules! walkable {
    ($($ty:ty: $method:ident),*) => {$(
        impl Code for $ty {
            fn walk<'a>(&'a self, visitor: &mut impl Visit<'a>) {
                visitor.$method(self);
            }
        }
    )*};
}

walkable!(Expr: visit_expr, Block: visit_block, Stmt: visit_stmt);

/// What a search makes of one expression.
enum Verdict {
    Found,
    LookInside,
    Skip,
}

/// Whether `judge` finds something in `code`. It sees a macro statement as an expression.
fn search(code: &impl Code, judge: impl Fn(&Expr) -> Verdict) -> bool {
    struct Search<F>(F, bool);

    impl<F: Fn(&Expr) -> Verdict> Visit<'_> for Search<F> {
        fn visit_expr(&mut self, expr: &Expr) {
            match (self.0)(expr) {
                Verdict::Found => self.1 = true,
                Verdict::LookInside if !self.1 => visit::visit_expr(self, expr),
                _ => {}
            }
        }

        fn visit_stmt_macro(&mut self, statement: &syn::StmtMacro) {
            self.visit_expr(&Expr::Macro(syn::ExprMacro {
                attrs: Vec::new(),
                mac: statement.mac.clone(),
            }));
        }

        fn visit_item(&mut self, _: &Item) {}
    }

    let mut search = Search(judge, false);
    code.walk(&mut search);
    search.1
}

/// Whether some lanes may leave `code` by `return`, `break` or `continue`.
pub(super) fn jumps(code: &impl Code) -> bool {
    search(code, |expr| match expr {
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Try(_) => Verdict::Found,
        Expr::Closure(_) => Verdict::Skip,
        _ => Verdict::LookInside,
    })
}

/// The support function of `a op= b`.
pub(crate) fn assigned_operator(operator: &BinOp) -> Option<&'static str> {
    Some(match operator {
        BinOp::AddAssign(_) => "add",
        BinOp::SubAssign(_) => "sub",
        BinOp::MulAssign(_) => "mul",
        BinOp::DivAssign(_) => "div",
        BinOp::RemAssign(_) => "rem",
        BinOp::BitAndAssign(_) => "bitand",
        BinOp::BitOrAssign(_) => "bitor",
        BinOp::BitXorAssign(_) => "bitxor",
        BinOp::ShlAssign(_) => "shl",
        BinOp::ShrAssign(_) => "shr",
        _ => return None,
    })
}

fn is_assignment(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(binary) => assigned_operator(&binary.op).is_some(),
        _ => matches!(expr, Expr::Assign(_)),
    }
}

pub(super) fn is_mutable_borrow(expr: &Expr) -> bool {
    matches!(expr, Expr::Reference(borrow) if borrow.mutability.is_some())
}

/// The operator that compares a value in a range with the range's end.
pub(super) fn below_end(limits: RangeLimits) -> &'static str {
    match limits {
        RangeLimits::Closed(_) => "le",
        RangeLimits::HalfOpen(_) => "lt",
    }
}

/// Whether `code` may write to something, or draw a number.
pub(super) fn may_write(code: &impl Code) -> bool {
    search(code, |expr| match expr {
        Expr::MethodCall(_) | Expr::Call(_) => Verdict::Found,
        _ if is_assignment(expr) || is_mutable_borrow(expr) => Verdict::Found,
        _ => Verdict::LookInside,
    })
}

/// Whether `expr` is text or a collection by its spelling. The `Lane` trait catches the rest.
pub(super) fn is_on_the_heap(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(literal) => matches!(literal.lit, syn::Lit::Str(_)),
        Expr::Macro(call) => ["vec", "format"].contains(&macro_name(&call.mac).as_str()),
        Expr::Call(call) => matches!(&*call.func, Expr::Path(function)
            if function.path.segments.iter().rev().nth(1).is_some_and(|ty| is_among(&ty.ident, COLLECTIONS))),
        _ => false,
    }
}

/// Whether `code` makes a value that can change behind a shared reference.
pub(super) fn makes_cell(code: &impl Code) -> bool {
    search(code, |expr| {
        let Expr::Path(function) = expr else {
            return Verdict::LookInside;
        };
        let segments = &function.path.segments;
        let names: Vec<_> = segments.iter().map(|at| at.ident.to_string()).collect();
        match &names[..] {
            [.., ty, new]
                if new == "new" && (CELLS.contains(&&**ty) || ty.starts_with("Atomic")) =>
            {
                Verdict::Found
            }
            _ => Verdict::Skip,
        }
    })
}

pub(super) fn macro_name(mac: &Macro) -> String {
    mac.path
        .segments
        .last()
        .map(|last| last.ident.to_string())
        .unwrap_or_default()
}

/// Whether a name in a pattern binds a variable. A macro cannot resolve names, so it goes by
/// Rust's convention that constants and variants are capitalised.
pub(super) fn binds(name: &PatIdent) -> bool {
    name.subpat.is_some() || name.mutability.is_some() || !is_capitalised(&name.ident)
}

pub(super) fn is_capitalised(name: &syn::Ident) -> bool {
    name.to_string()
        .trim_start_matches('_')
        .starts_with(char::is_uppercase)
}

/// The variables that a pattern binds.
pub(super) fn bindings(pattern: &Pat) -> Vec<&PatIdent> {
    struct Bindings<'a>(Vec<&'a PatIdent>);

    impl<'a> Visit<'a> for Bindings<'a> {
        fn visit_pat_ident(&mut self, name: &'a PatIdent) {
            self.0.extend(binds(name).then_some(name));
            visit::visit_pat_ident(self, name);
        }
    }

    let mut found = Bindings(Vec::new());
    found.visit_pat(pattern);
    found.0
}

/// Whether a pattern's variables can stay plain. A `mut` one may be assigned under a mask.
pub(super) fn is_immutable(pattern: &Pat) -> bool {
    bindings(pattern)
        .iter()
        .all(|name| name.mutability.is_none())
}

impl Widener<'_> {
    /// What the variable that `expr` names holds, if it names one.
    pub(super) fn kind_of(&self, expr: &Expr) -> Option<Kind> {
        match expr {
            Expr::Path(path) => Some(self.variable(&path.path.get_ident()?.to_string())?.kind),
            Expr::Group(inner) => self.kind_of(&inner.expr),
            _ => None,
        }
    }

    /// Whether `expr` has one value for all lanes, and so can stay plain Rust.
    pub(super) fn is_uniform(&self, expr: &Expr) -> bool {
        let varies = search(expr, |expr| match expr {
            Expr::MethodCall(call)
                if self.kind_of(&call.receiver) == Some(Kind::Tick)
                    && is_among(&call.method, UNIFORM_TICK_METHODS) =>
            {
                Verdict::Skip
            }
            Expr::Macro(call) if !self.is_uniform_macro(&call.mac) => Verdict::Found,
            // What it borrows may be written under a mask.
            _ if is_mutable_borrow(expr) => Verdict::Found,
            _ if self.kind_of(expr).is_some_and(|kind| kind != Kind::Uniform) => Verdict::Found,
            _ => Verdict::LookInside,
        });
        !varies && !jumps(expr)
    }

    fn is_uniform_macro(&self, mac: &Macro) -> bool {
        let mut names = Vec::new();
        names_in(mac.tokens.clone(), &mut names);
        let varies = |name: &syn::Ident| {
            name == "return"
                || self
                    .variable(&name.to_string())
                    .is_some_and(|found| found.kind != Kind::Uniform)
        };
        !names.iter().any(varies) && !ACTING_MACROS.contains(&macro_name(mac).as_str())
    }

    /// Whether `code` is cheap and harmless even when no lane runs it, so that it needs no branch.
    pub(super) fn is_trivial(&self, code: &impl Code) -> bool {
        !search(code, |expr| match expr {
            Expr::Binary(binary) => {
                let divides = matches!(
                    binary.op,
                    BinOp::Div(_) | BinOp::DivAssign(_) | BinOp::Rem(_) | BinOp::RemAssign(_)
                );
                // Plain arithmetic may panic on overflow.
                if divides || self.is_uniform(expr) {
                    Verdict::Found
                } else {
                    Verdict::LookInside
                }
            }
            Expr::Macro(call) if macro_name(&call.mac) == "fx" => Verdict::Skip,
            Expr::Assign(_)
            | Expr::Block(_)
            | Expr::Cast(_)
            | Expr::Field(_)
            | Expr::Group(_)
            | Expr::Lit(_)
            | Expr::Paren(_)
            | Expr::Path(_)
            | Expr::Struct(_)
            | Expr::Tuple(_)
            | Expr::Unary(_) => Verdict::LookInside,
            _ => Verdict::Found,
        })
    }
}
