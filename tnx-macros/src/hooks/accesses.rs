//! Which of its own fields a hook reads and writes, so that a forbidden access fails to compile.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Ident, ImplItemFn, Member};

use crate::emit::{fail_if, member_name, private};
use crate::syntax::{bare, is_self};
use crate::widen::assigned_operator;

/// One mention of `self.field`.
pub(crate) struct Access {
    pub field: Member,
    pub writes: bool,
}

/// The first read and the first write of each field of `self` in `body`.
pub(crate) fn self_accesses(body: &Block) -> Vec<Access> {
    let mut found = Accesses(Vec::new());
    found.visit_block(body);
    found.0
}

struct Accesses(Vec<Access>);

impl Accesses {
    fn note(&mut self, field: &Member, writes: bool) {
        let is_same =
            |seen: &Access| member_name(&seen.field) == member_name(field) && seen.writes == writes;
        if !self.0.iter().any(is_same) {
            let field = field.clone();
            self.0.push(Access { field, writes });
        }
    }

    fn note_write(&mut self, place: &Expr) {
        match bare(place) {
            Expr::Field(field) if is_self(&field.base) => self.note(&field.member, true),
            Expr::Field(field) => self.note_write(&field.base),
            Expr::Index(index) => self.note_write(&index.expr),
            _ => {}
        }
    }
}

impl Visit<'_> for Accesses {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Assign(assign) => self.note_write(&assign.left),
            Expr::Binary(binary) if assigned_operator(&binary.op).is_some() => {
                self.note_write(&binary.left)
            }
            Expr::Reference(borrow) if borrow.mutability.is_some() => self.note_write(&borrow.expr),
            Expr::Field(field) if is_self(&field.base) => self.note(&field.member, false),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

/// Constant checks of each access in an entity's hook against the entity's rules.
pub(super) fn checks(entity: &TokenStream, hook: &ImplItemFn, phase: &Ident) -> TokenStream {
    let p = private();
    let name = &hook.sig.ident;
    let checks = self_accesses(&hook.block).into_iter().map(|Access { field, writes }| {
        let span = field.span();
        let field = member_name(&field);
        let refuse = |rule: TokenStream, message: String| {
            let found = code!(<#entity as #p::Entity>::INFO.rule_of(#field, #p::Phase::#phase.access()));
            fail_if(span, &code!(::core::matches!(#found, #p::Rule::#rule)), &message)
        };
        if !writes {
            return refuse(code!(Hidden), format!(
                "`{field}` is local, so it may differ between peers and `{name}` cannot use it: move this to `scalar_update`"
            ));
        }
        let fixed = refuse(code!(Static), format!(
            "`{field}` is Static, so it is read-only after the spawn: give it the tier `Temporal` to change it"
        ));
        let simulated = refuse(code!(Simulated), format!(
            "`{field}` is simulation state, which `scalar_update` may only read: write it in `pre_physics` or `post_physics`, or use a `#[component(local)]`"
        ));
        code!(#fixed #simulated)
    });
    checks.collect()
}

/// The longest paths of fields that `body` names under `self`, as a slice of slices of names.
pub(super) fn mentions(body: &Block) -> TokenStream {
    struct Mentions(Vec<Vec<String>>);

    fn path_of(expr: &Expr) -> Option<Vec<String>> {
        let Expr::Field(field) = expr else {
            return is_self(expr).then(Vec::new);
        };
        let mut path = path_of(&field.base)?;
        path.push(member_name(&field.member));
        Some(path)
    }

    impl Visit<'_> for Mentions {
        fn visit_expr(&mut self, expr: &Expr) {
            match path_of(expr) {
                Some(path) => self.0.push(path),
                None => visit::visit_expr(self, expr),
            }
        }
    }

    let mut found = Mentions(Vec::new());
    found.visit_block(body);
    let paths = found.0.iter().map(|path| code!(&[#(#path),*]));
    code!(&[#(#paths),*])
}
