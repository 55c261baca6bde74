//! Refuses a `#[local]` field in a hook that a tick runs, where it would hold only its default.

use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, ImplItem, ImplItemFn, ItemImpl, Macro, Member, Token};

use crate::emit::{checked, enclosed, fail_if, member_name, private};
use crate::syntax::{is_among, is_self};

/// A tick runs `post_initialize` too, but only with the local fields that it has just given.
const TICK_HOOKS: [&str; 4] = ["pre_physics", "physics_step", "post_physics", "pre_destroy"];
const LOCAL_HOOKS: [&str; 2] = ["scalar_update", "authority_update"];

/// Constant checks of the fields that the block's hooks name, themselves or through its methods.
pub(super) fn checks(block: &ItemImpl) -> TokenStream {
    let methods: Vec<_> = (block.items.iter())
        .filter_map(|item| match item {
            ImplItem::Fn(method) => Some(method),
            _ => None,
        })
        .collect();
    let mentions_of = |hook: &ImplItemFn| {
        let mut mentions = Mentions {
            methods: &methods,
            followed: vec![hook.sig.ident.clone()],
            first: Vec::new(),
        };
        mentions.visit_block(&hook.block);
        mentions.first
    };
    let named = |names: &'static [&str]| {
        (methods.iter()).filter(move |hook| is_among(&hook.sig.ident, names))
    };
    // A list that these use without filling it is meant to carry something out of the tick.
    let local = named(&LOCAL_HOOKS).flat_map(|hook| mentions_of(hook));
    let carried: Vec<Member> = local.filter(|it| !it.refills).map(|it| it.field).collect();
    let is_receiver =
        |method: &&&ImplItemFn| method.attrs.iter().any(|it| it.path().is_ident("receive"));
    let hooks = named(&TICK_HOOKS).chain(methods.iter().filter(is_receiver)).map(|hook| {
        let mentions = mentions_of(hook);
        let p = private();
        let construct = checked("is_construct", &block.self_ty);
        let checks = mentions.iter().map(|mention| {
            let field = member_name(&mention.field);
            let hook = &hook.sig.ident;
            let mut is_refused = code!(#p::lists(<#construct>::__LOCAL, #field));
            if mention.refills && !carried.contains(&mention.field) {
                is_refused.extend(code!(&& !#p::lists(<#construct>::__LOCAL_LISTS, #field)));
            }
            fail_if(mention.field.span(), &is_refused, &format!(
                "`{field}` is `#[local]`, so it may differ between peers and `{hook}` cannot use it: move this to `scalar_update` or `authority_update`, or make it a plain field"
            ))
        });
        enclosed(&hook.attrs, &checks.collect())
    });
    hooks.collect()
}

struct Mention {
    field: Member,
    /// Whether it is lent to be filled, or cleared, as a list for a query's results is.
    refills: bool,
}

struct Mentions<'a> {
    methods: &'a [&'a ImplItemFn],
    followed: Vec<Ident>,
    /// The first of each field.
    first: Vec<Mention>,
}

impl Mentions<'_> {
    fn note(&mut self, expr: &Expr, refills: bool) {
        if let Expr::Field(access) = expr
            && is_self(&access.base)
            && self.first.iter().all(|seen| seen.field != access.member)
        {
            let field = access.member.clone();
            self.first.push(Mention { field, refills });
        }
    }

    fn follow(&mut self, name: &Ident) {
        let method = self.methods.iter().find(|method| method.sig.ident == *name);
        if let Some(method) = method.filter(|_| !self.followed.contains(name)) {
            self.followed.push(name.clone());
            self.visit_block(&method.block);
        }
    }
}

impl Visit<'_> for Mentions<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Reference(borrow) => self.note(&borrow.expr, borrow.mutability.is_some()),
            Expr::MethodCall(call) => self.note(&call.receiver, call.method == "clear"),
            _ => self.note(expr, false),
        }
        visit::visit_expr(self, expr);
        if let Expr::MethodCall(call) = expr
            && is_self(&call.receiver)
        {
            self.follow(&call.method);
        }
    }

    fn visit_macro(&mut self, mac: &Macro) {
        let arguments = mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        for argument in arguments.iter().flatten() {
            self.visit_expr(argument);
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
