//! What a function reads of other entities, so that a boundary keeps only those fields.
//!
//! It follows each value that `tick` finds through bindings and adaptors. Any use that it does not
//! know counts as a read of every field.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Arm, Block, Expr, ExprMethodCall, GenericArgument, Ident, Item, Local, Macro, Pat, Signature,
    Token, Type,
};

use crate::emit::{checked, member_name, private, submit};
use crate::signature::parameter_of;
use crate::syntax::{bare, is_among, is_variable};
use crate::tokens::{map_method_calls, names_in};

/// The methods of `Tick` that give other entities.
const SEEING: &[&str] = &[
    "neighbours",
    "enemies",
    "nearest",
    "nearest_enemy",
    "nearest_where",
    "get",
];
/// Methods that pass such values on.
const PASSING: &[&str] = &[
    "take", "skip", "filter", "find", "next", "last", "unwrap", "expect",
];
/// Methods that show them only to a closure, if they take one.
const CONSUMING: &[&str] = &[
    "is_some",
    "is_none",
    "count",
    "is_some_and",
    "is_none_or",
    "map",
    "map_or",
    "and_then",
    "any",
    "all",
    "for_each",
    "filter_map",
];

/// Macros whose arguments are plain expressions.
const EVALUATING: &[&str] = &[
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "matches",
    "panic",
    "println",
];

fn is_seeing(call: &ExprMethodCall, tick: &Ident) -> bool {
    is_variable(&call.receiver, tick) && is_among(&call.method, SEEING)
}

/// One call that gives other entities, and what is read of those.
struct Source {
    /// The type that the call names, if it names one.
    target: Option<Type>,
    searches: bool,
    paths: Vec<Vec<String>>,
}

/// The places of the sources that a value may have come from.
type Sources = Vec<usize>;

struct Variable {
    name: Ident,
    sources: Sources,
    /// Whether it is one entity, whose methods are the game's own, and no `Option` or iterator.
    is_entity: bool,
}

#[derive(Default)]
pub(crate) struct Sight {
    tick: Option<Ident>,
    sources: Vec<Source>,
    /// The variables in scope that hold what has been seen, and those that hide one of them.
    scope: Vec<Variable>,
    /// Every variable that has held such a value.
    pub variables: Vec<Ident>,
    /// Whether a type's name may mean something else outside the function.
    has_own_names: bool,
}

impl Sight {
    pub fn of(signature: &Signature, body: &Block) -> Self {
        let mut sight = Self {
            tick: parameter_of(signature, "Tick", false),
            has_own_names: signature.generics.type_params().next().is_some(),
            ..Self::default()
        };
        sight.visit_block(body);
        sight
    }

    /// The items that register it, if it sees anything. `owner` is the entity type whose method it is.
    pub fn submission(&self, owner: Option<&TokenStream>) -> Option<TokenStream> {
        let p = private();
        let key = |ty: Option<TokenStream>| {
            ty.map_or_else(|| code!(0), |ty| code!(<#ty as #p::Registered>::KEY))
        };
        let sights = self.sources.iter().map(|source| {
            let target = source.target.as_ref().filter(|_| !self.has_own_names);
            let target = key(target.and_then(|ty| match ty {
                Type::Path(path) if path.path.is_ident("Self") => owner.cloned(),
                Type::Path(_) if !code!(#ty).to_string().contains("Self") => Some(checked("is_entity", ty)),
                _ => None,
            }));
            let owner = key(owner.cloned());
            let searches = source.searches;
            let paths = source.paths.iter().map(|path| code!(&[#(#path),*]));
            submit(&code!(#p::Sight { owner: #owner, target: #target, searches: #searches, paths: &[#(#paths),*] }))
        });
        (!self.sources.is_empty()).then(|| sights.collect())
    }

    fn variable(&self, name: &Ident) -> Option<&Variable> {
        self.scope.iter().rev().find(|own| own.name == *name)
    }

    fn sources_of(&self, name: &Ident) -> Sources {
        (self.variable(name)).map_or_else(Sources::new, |own| own.sources.clone())
    }

    /// Runs `visit` in a scope of its own.
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        visit(self);
        self.scope.truncate(outer);
    }

    /// Whether a seen value is one entity.
    fn is_entity(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Path(path) => {
                (self.variable(&path.path.segments[0].ident)).is_some_and(|own| own.is_entity)
            }
            Expr::MethodCall(call) => is_among(&call.method, &["unwrap", "expect"]),
            _ => false,
        }
    }

    /// Whether `call` is one of `methods`, on an `Option` or an iterator of what has been seen.
    fn adapts(&self, call: &ExprMethodCall, methods: &[&str]) -> bool {
        is_among(&call.method, methods)
            && self.is_seen(&call.receiver)
            && !self.is_entity(&call.receiver)
    }

    fn is_source(&self, call: &ExprMethodCall) -> bool {
        self.tick.as_ref().is_some_and(|tick| is_seeing(call, tick))
    }

    fn is_seen(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Path(path) => {
                (path.path.get_ident()).is_some_and(|name| !self.sources_of(name).is_empty())
            }
            Expr::MethodCall(call) => self.is_source(call) || self.adapts(call, PASSING),
            _ => false,
        }
    }

    fn add_source(&mut self, target: Option<Type>, searches: bool) -> Sources {
        self.sources.push(Source {
            target,
            searches,
            paths: Vec::new(),
        });
        vec![self.sources.len() - 1]
    }

    /// An empty path is every field.
    fn read(&mut self, sources: &Sources, path: &[String]) {
        (sources.iter()).for_each(|source| self.sources[*source].paths.push(path.to_vec()));
    }

    /// Visits the parts of an expression whose own value is accounted for, and gives its sources.
    fn visit_parts(&mut self, expr: &Expr) -> Sources {
        let call = match bare(expr) {
            Expr::Path(path) => return self.sources_of(&path.path.segments[0].ident),
            Expr::MethodCall(call) => call,
            _ => return Sources::new(),
        };
        let (sources, takes_closure) = if self.is_source(call) {
            let target = match call.turbofish.as_ref().and_then(|list| list.args.first()) {
                Some(GenericArgument::Type(ty)) => Some(ty.clone()),
                _ => None,
            };
            (
                self.add_source(target, call.method != "get"),
                call.method == "nearest_where",
            )
        } else {
            (
                self.visit_parts(&call.receiver),
                !is_among(&call.method, &["take", "skip", "expect"]),
            )
        };
        for (at, argument) in call.args.iter().enumerate() {
            match argument {
                Expr::Closure(closure) if takes_closure => self.scoped(|this| {
                    (closure.inputs.iter()).for_each(|input| this.bind(input, &sources, true));
                    this.visit_expr(&closure.body);
                }),
                _ => {
                    if takes_closure && at + 1 == call.args.len() {
                        self.read(&sources, &[]);
                    }
                    self.visit_expr(argument);
                }
            }
        }
        sources
    }

    /// Matches a seen value against `pattern`.
    fn bind(&mut self, pattern: &Pat, sources: &Sources, is_entity: bool) {
        match pattern {
            Pat::Ident(name) if name.ident == "None" => {}
            Pat::Ident(name) if name.subpat.is_none() => {
                self.scope.push(Variable {
                    name: name.ident.clone(),
                    sources: sources.clone(),
                    is_entity,
                });
                self.variables.push(name.ident.clone());
            }
            Pat::TupleStruct(some) if some.path.is_ident("Some") => {
                (some.elems.iter()).for_each(|inner| self.bind(inner, sources, true));
            }
            Pat::Guard(guarded) => {
                self.bind(&guarded.pat, sources, is_entity);
                self.visit_expr(&guarded.guard);
            }
            Pat::Reference(inner) => self.bind(&inner.pat, sources, is_entity),
            Pat::Type(inner) => self.bind(&inner.pat, sources, is_entity),
            Pat::Wild(_) => {}
            _ => {
                self.read(sources, &[]);
                self.visit_pat(pattern);
            }
        }
    }
}

impl Visit<'_> for Sight {
    fn visit_expr(&mut self, expr: &Expr) {
        let mut base = expr;
        let mut path = Vec::new();
        while let Expr::Field(field) = base {
            path.insert(0, member_name(&field.member));
            base = &field.base;
        }
        match expr {
            _ if self.is_seen(base) => {
                let sources = self.visit_parts(base);
                self.read(&sources, &path);
            }
            Expr::MethodCall(call)
                if self.adapts(call, CONSUMING)
                    || (call.method == "handle" && self.is_seen(&call.receiver)) =>
            {
                self.visit_parts(expr);
            }
            Expr::Let(test) if self.is_seen(&test.expr) => {
                let sources = self.visit_parts(&test.expr);
                self.bind(&test.pat, &sources, self.is_entity(&test.expr));
            }
            Expr::If(choice) => {
                self.scoped(|this| {
                    this.visit_expr(&choice.cond);
                    this.visit_block(&choice.then_branch);
                });
                (choice.else_branch.iter()).for_each(|(_, otherwise)| self.visit_expr(otherwise));
            }
            Expr::While(_) => self.scoped(|this| visit::visit_expr(this, expr)),
            Expr::ForLoop(each) if self.is_seen(&each.expr) => {
                let sources = self.visit_parts(&each.expr);
                self.scoped(|this| {
                    this.bind(&each.pat, &sources, true);
                    this.visit_block(&each.body);
                });
            }
            Expr::Match(choice) if self.is_seen(&choice.expr) => {
                let sources = self.visit_parts(&choice.expr);
                for arm in &choice.arms {
                    self.scoped(|this| {
                        this.bind(&arm.pat, &sources, this.is_entity(&choice.expr));
                        this.visit_expr(&arm.body);
                    });
                }
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_arm(&mut self, arm: &Arm) {
        self.scoped(|this| visit::visit_arm(this, arm));
    }

    fn visit_local(&mut self, local: &Local) {
        match (&local.init, &local.pat) {
            (Some(init), pattern) if self.is_seen(&init.expr) => {
                let sources = self.visit_parts(&init.expr);
                (init.diverge.iter()).for_each(|(_, otherwise)| self.visit_expr(otherwise));
                // Under `cfg`, the name may still be an earlier variable's.
                if !local.attrs.is_empty() {
                    let all = Sources::from_iter(0..self.sources.len());
                    self.read(&all, &[]);
                }
                self.bind(pattern, &sources, self.is_entity(&init.expr));
            }
            (_, pattern) => {
                visit::visit_local(self, local);
                if let (Pat::Ident(name), true) = (pattern, local.attrs.is_empty()) {
                    self.scope.push(Variable {
                        name: name.ident.clone(),
                        sources: Sources::new(),
                        is_entity: false,
                    });
                }
            }
        }
    }

    fn visit_block(&mut self, block: &Block) {
        self.scoped(|this| visit::visit_block(this, block));
    }

    fn visit_macro(&mut self, mac: &Macro) {
        let mut names = Vec::new();
        // Any other macro may do what it likes with its tokens.
        let is_known = (mac.path.get_ident()).is_some_and(|name| is_among(name, EVALUATING));
        let arguments = mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        if let (Ok(arguments), true) = (&arguments, is_known) {
            for argument in arguments {
                match argument {
                    // A format string can capture a variable.
                    Expr::Lit(text) => names_in(code!(#text), &mut names),
                    _ => self.visit_expr(argument),
                }
            }
        } else {
            names_in(mac.tokens.clone(), &mut names);
        }
        let mut sources: Sources = names
            .iter()
            .flat_map(|name| self.sources_of(name))
            .collect();
        if self.tick.as_ref().is_some_and(|tick| names.contains(tick)) {
            for name in names.iter().filter(|name| is_among(name, SEEING)) {
                sources.extend(self.add_source(None, name != "get"));
            }
        }
        self.read(&sources, &[]);
    }

    fn visit_item(&mut self, item: &Item) {
        self.has_own_names |= !matches!(item, Item::Const(_) | Item::Fn(_) | Item::Macro(_));
        // A macro that is defined here can name the variables in scope.
        if let Item::Macro(item) = item {
            self.visit_macro(&item.mac);
        }
    }
}

/// Lets the plain form of a function make the calls that [`Sight`] has followed, and no others.
pub(crate) fn unlock(signature: &Signature, body: &mut Block) {
    struct Unlock(Ident);

    impl VisitMut for Unlock {
        fn visit_expr_method_call_mut(&mut self, call: &mut ExprMethodCall) {
            visit_mut::visit_expr_method_call_mut(self, call);
            if is_seeing(call, &self.0) {
                let tick = &call.receiver;
                call.receiver = syn::parse_quote_spanned!(call.method.span()=> #tick.__scanned());
            }
        }

        fn visit_macro_mut(&mut self, mac: &mut Macro) {
            mac.tokens =
                map_method_calls(std::mem::take(&mut mac.tokens), &self.0, &|method, _| {
                    let scanned = format_ident!("__scanned", span = method.span());
                    is_among(method, SEEING).then(|| code!(#scanned().#method))
                });
        }

        fn visit_item_mut(&mut self, _: &mut Item) {}
    }

    if let Some(tick) = parameter_of(signature, "Tick", false) {
        Unlock(tick).visit_block_mut(body);
    }
}
