//! `#[construct] impl`: finds the hooks by name, and notes which of them can reach other constructs.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, ImplItem, ImplItemFn, ItemImpl, Macro, Type};

use super::hook_names::{HOOKS, hook_items};
use super::input_reads::note_reads;
use super::locals;
use crate::emit::{checked, enclosed, fail_if, member_name, passes, private, private_at};
use crate::errors::Errors;
use crate::fingerprint;
use crate::hooks::{fill_in_self, mark_seen, self_accesses};
use crate::signature::{
    HookSignature, check_inherent, check_no_arguments, check_spelling, parameter_of, take_attribute,
};
use crate::syntax::{is_among, is_variable};

/// Methods of `Context` that involve no construct. A hook that uses only these runs in a plain loop.
const ENTITY_METHODS: &[&str] = &[
    "tick",
    "dt",
    "get",
    "update",
    "proxy",
    "reader",
    "writer",
    "despawn",
    "contains",
    "count",
    "iter",
    "teleport",
    "flags",
    "set_flags",
    "shared",
    "share",
    "grid",
    "input",
    "players",
    "events",
    "emit",
    "component",
    "update_component",
    "query",
    "query_mut",
    "changed",
    "within_radius",
    "within_box",
    "nearest",
    "nearest_where",
    "raycast",
    "raycast_where",
    "overlaps",
    "attach",
    "detach",
    "parent",
    "children",
    "send",
    "total",
    "insert",
    "remove",
];
/// Methods of `Context` that always change simulation state.
const SIMULATING_METHODS: &[&str] = &["create", "destroy", "call", "share", "share_grid", "send"];

pub(crate) fn expand_hooks(arguments: &TokenStream, mut block: ItemImpl) -> TokenStream {
    let mut errors = Errors::default();
    check_no_arguments("construct", arguments, &mut errors);
    let construct = (*block.self_ty).clone();
    let mut generated = TokenStream::new();
    if check_inherent("construct", &block, &mut errors) {
        let is_construct = passes("is_construct", &construct);
        generated.extend(code!(const _: ::core::primitive::bool = #is_construct;));
        let this = checked("is_construct", &construct);
        generated.extend(fingerprint::block(&block, Some(&this)));
        generated.extend(locals::checks(&block));
        for item in &mut block.items {
            let ImplItem::Fn(method) = item else { continue };
            let ctx = ["Context", "Authority"]
                .into_iter()
                .find_map(|ty| parameter_of(&method.sig, ty, true));
            fill_in_self(&mut method.block, ctx.as_ref(), "this");
            if take_attribute(&mut method.attrs, "receive").is_some() {
                generated.extend(crate::receive::for_construct(
                    &construct,
                    method,
                    &mut errors,
                ));
            } else if let Some(&names) = HOOKS.iter().find(|(name, _)| method.sig.ident == name) {
                generated.extend(mark_seen(&construct, method));
                generated.extend(hook(&construct, method, names, ctx.as_ref(), &mut errors));
            } else if !check_spelling(&method.sig.ident, &HOOKS.map(|(name, _)| name), &mut errors)
            {
                method.attrs.push(syn::parse_quote!(#[allow(dead_code)]));
            }
            if let Some(ctx) = parameter_of(&method.sig, "Context", true) {
                note_reads(&mut method.block, &ctx);
            }
        }
    }
    code!(#errors #block #generated)
}

fn hook(
    construct: &Type,
    method: &ImplItemFn,
    (name, variant): (&str, &str),
    ctx: Option<&Ident>,
    errors: &mut Errors,
) -> Option<TokenStream> {
    let is_authority = name == "authority_update";
    let parameter = match is_authority {
        true => "authority: &mut Authority",
        false => "ctx: &mut Context",
    };
    let signature = HookSignature::check(&method.sig, parameter, true, errors)?;
    let p = private();
    let (constant, function) = hook_items(name);
    let variant = format_ident!("{variant}");
    let plain = &method.sig.ident;
    let argument = signature.has_argument.then(|| match is_authority {
        true => code!(&mut #p::authority_of(__ctx)),
        false => code!(__ctx),
    });
    let mut uses = ContextUses {
        ctx,
        reaches: false,
        simulating: Vec::new(),
    };
    uses.visit_block(&method.block);
    let reaches = uses.reaches;

    let mut checks = TokenStream::new();
    if name == "scalar_update" {
        for call in uses.simulating {
            errors.at(call, format!("`{call}` changes simulation state, which `scalar_update` may only read: move it to `pre_physics` or `post_physics`"));
        }
    }
    if name == "scalar_update" || is_authority {
        let remedy = match is_authority {
            true => "make it a `SyncVar` and call `update`",
            false => "write it in `pre_physics` or `post_physics`",
        };
        for access in self_accesses(&method.block)
            .into_iter()
            .filter(|access| access.writes)
        {
            let field = member_name(&access.field);
            let construct = checked("is_construct", construct);
            checks.extend(fail_if(access.field.span(), &code!(#p::lists(<#construct>::__SIMULATED, #field)), &format!(
                "`{field}` is simulation state, which `{name}` may only read: {remedy}, or mark it `#[local]`"
            )));
        }
    }
    let returned = match &method.sig.output {
        syn::ReturnType::Type(_, ty) => ty.span(),
        syn::ReturnType::Default => plain.span(),
    };
    let at_output = private_at(returned);
    let report = code_at!(returned => #at_output::HookResult::report(__returned, __ctx));
    let items = code! {
        #checks
        impl #construct {
            #[doc(hidden)]
            pub const #constant: #p::Hooks = #p::Hooks::of(#p::ConstructHook::#variant, #reaches);

            #[doc(hidden)]
            #[inline(always)]
            pub fn #function(&mut self, __ctx: &mut #p::Context) {
                let __returned = Self::#plain(self, #argument);
                #report;
            }
        }
    };
    Some(enclosed(&method.attrs, &items))
}

/// How a hook uses its `Context`.
struct ContextUses<'a> {
    ctx: Option<&'a Ident>,
    /// Whether it is used for anything but [`ENTITY_METHODS`].
    reaches: bool,
    simulating: Vec<&'a Ident>,
}

impl ContextUses<'_> {
    fn is_ctx(&self, expr: &Expr) -> bool {
        self.ctx.is_some_and(|ctx| is_variable(expr, ctx))
    }
}

impl<'a> Visit<'a> for ContextUses<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if let Expr::MethodCall(call) = expr
            && self.is_ctx(&call.receiver)
        {
            self.reaches |= !is_among(&call.method, ENTITY_METHODS);
            self.simulating
                .extend(is_among(&call.method, SIMULATING_METHODS).then_some(&call.method));
            return call
                .args
                .iter()
                .for_each(|argument| self.visit_expr(argument));
        }
        self.reaches |= self.is_ctx(expr);
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, mac: &'a Macro) {
        self.reaches |= self
            .ctx
            .is_some_and(|ctx| mac.tokens.to_string().contains(&ctx.to_string()));
    }
}
