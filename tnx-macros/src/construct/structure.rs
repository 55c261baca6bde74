//! `#[construct]` on a struct. As with components, the attribute forwards to a derive, which sees
//! the fields after `cfg` has been applied.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Ident, LitStr, Member, Token, Type, TypeParamBound};

use super::fields::{Kind, as_data, must_be_deterministic};
use super::hook_names::{HOOKS, hook_items};
use super::roles::declare_roles;
use crate::declare::{earlier_names, spell_self};
use crate::emit::{
    allow_lints, checked, error_here, fail_if, member_name, private, private_at, register, submit,
    tnx_at,
};
use crate::errors::Errors;
use crate::syntax::{argument_of, named};

pub(crate) fn forward(arguments: &TokenStream, item: &TokenStream) -> TokenStream {
    let p = private();
    match syn::parse2::<DeriveInput>(item.clone()) {
        Ok(mut input) => {
            input.attrs.push(syn::parse_quote!(#[tnx(#arguments)]));
            code!(#[derive(#p::DeriveConstruct)] #input)
        }
        Err(_) => {
            let error = error_here("`#[construct]` goes on a struct and on its `impl` block");
            code!(#error #item)
        }
    }
}

/// The code that each of the trait's methods gains for the fields, in declaration order.
#[derive(Default)]
struct Parts {
    hooks: Vec<TokenStream>,
    blank: Vec<TokenStream>,
    run: Vec<TokenStream>,
    encode: Vec<TokenStream>,
    decode: Vec<TokenStream>,
    views: Vec<TokenStream>,
    describe: Vec<TokenStream>,
    types: Vec<TokenStream>,
    networked: Vec<TokenStream>,
    synced: Vec<TokenStream>,
    read_synced: Vec<TokenStream>,
    checks: Vec<TokenStream>,
    /// The names of the fields that are simulation state.
    simulated: Vec<String>,
    has_locals: Vec<TokenStream>,
    swap_locals: Vec<TokenStream>,
    visit_locals: Vec<TokenStream>,
    /// The names of the `#[local]` fields, and of those among them that are a `Vec`.
    local: Vec<String>,
    local_lists: Vec<String>,
}

pub(crate) fn derive_construct(input: &DeriveInput) -> TokenStream {
    let ident = &input.ident;
    let mut errors = Errors::default();
    let mut parts = Parts::default();
    let fields = match &input.data {
        Data::Struct(data) => &data.fields,
        _ => {
            errors.at(
                ident,
                format!(
                    "`{ident}` cannot be a construct: make it a struct, with the enum as a field"
                ),
            );
            &syn::Fields::Unit
        }
    };
    if !input.generics.params.is_empty() {
        errors.at(&input.generics, format!("`{ident}` cannot be generic, as it is registered by name: declare a type for each use"));
        return code!(#errors);
    }
    for (field, member) in fields.iter().zip(fields.members()) {
        let field = syn::Field {
            ty: spell_self(&field.ty, ident),
            ..field.clone()
        };
        parts.add(ident, &field, &member, &mut errors);
    }
    let name = name_of(input, &mut errors);
    let was = earlier_names(&input.attrs, &mut errors);
    let expansion = expand(input, &name, &was, &parts);
    let roles = declare_roles(ident);
    code!(#errors #expansion #roles)
}

fn name_of(input: &DeriveInput, errors: &mut Errors) -> String {
    let mut name = input.ident.unraw().to_string();
    for attribute in named(&input.attrs, "tnx") {
        errors.keep(attribute.parse_nested_meta(|meta| {
            if !meta.path.is_ident("name") {
                return Err(meta.error(
                    "the only argument of `#[construct]` is `name = \"...\"`: remove this one",
                ));
            }
            name = meta.value()?.parse::<LitStr>()?.value();
            Ok(())
        }));
    }
    name
}

impl Parts {
    fn add(&mut self, owner: &Ident, field: &syn::Field, member: &Member, errors: &mut Errors) {
        let ty = &field.ty;
        let name = member_name(member);
        let span = field.ty.span();
        let p = private_at(span);
        let full_name = format!("{owner}.{name}");
        let was = earlier_names(&field.attrs, errors);
        let path = code!(&#p::FieldPath { owner: __owner, name: #name, was: &[#(#was),*] });
        let kind = Kind::of(field, &full_name, errors);
        self.require(field, &kind, errors);
        let default = |ty| code_at!(span => #member: <#ty as ::core::default::Default>::default());
        match kind {
            Kind::Local => {
                let checked = checked("has_default", ty);
                let reset = match argument_of(ty, "Vec") {
                    Some(_) => code!(#p::reset_list),
                    None => code!(#p::Reset::<#checked>::reset),
                };
                self.swap_locals
                    .push(code!(__others.swap::<#checked>(&mut self.#member, #full_name, #reset);));
                self.visit_locals.push(
                    code!(__visit(#path, #p::AsPlain::<#checked>::plain(&mut self.#member));),
                );
                self.has_locals.push(code!(true));
                self.blank.push(default(checked));
                self.local_lists
                    .extend(argument_of(ty, "Vec").map(|_| name.clone()));
                self.local.push(name);
            }
            Kind::Mistake => self.blank.push(code!(#member: ::core::unreachable!())),
            Kind::Owned(part) => {
                let tnx = tnx_at(span);
                let part = checked("is_construct", part);
                self.blank.push(default(code!(#tnx::Owned<#part>)));
                let part = code_at!(span => <#part as #p::Construct>);
                self.hooks.push(code!(#part::HOOKS));
                self.networked.push(code!(#part::NETWORKED));
                self.has_locals.push(code!(#part::HAS_LOCALS));
                self.swap_locals
                    .push(code!(#part::swap_locals(&mut self.#member, __others);));
                let visiting = code!(::core::option::Option::Some(#path), __visit);
                let visit = |method| code!(#part::#method(&mut self.#member, #visiting););
                let read = |method| code!(#part::#method(&self.#member, #visiting););
                self.visit_locals.push(visit(code!(visit_locals)));
                self.synced.push(visit(code!(visit_synced)));
                self.read_synced.push(read(code!(read_synced)));
                self.run
                    .push(code!(#part::run_hook(&mut self.#member, __hook, __ctx);));
                self.encode
                    .push(code!(#part::encode(&self.#member, __words);));
                self.decode
                    .push(code!(#part::decode(&mut self.#member, __reader)?;));
                self.views.push(visit(code!(visit_views)));
                self.describe.push(read(code!(describe)));
                self.types.push(code!(#part::visit_types(#visiting);));
            }
            Kind::View(entity) => {
                let at = entity.span();
                let entity = checked("is_entity", entity);
                let tnx = tnx_at(span);
                let view = code!(#tnx::View<#entity>);
                self.views
                    .push(code!(<#view>::visit(&mut self.#member, #path, __visit);));
                let local = code!(!<#entity as #p::Entity>::TIER.is_simulated());
                self.checks.push(fail_if(at, &local, &format!(
                    "`{full_name}` is a view of a Cold or Volatile entity, whose handle would desync: make that entity Temporal, or keep an `Option<Handle>` in a `#[local]` field"
                )));
                let handle = syn::parse_quote_spanned!(span=> #p::Handle<#entity>);
                self.state(
                    &handle,
                    &code!(<#view>::handle(self.#member)),
                    member,
                    &path,
                );
                self.types.push(code!(__visit(#path, <#view>::spell);));
                self.blank.push(default(view));
                self.simulated.push(name);
            }
            Kind::Synced(wrapper, value) => {
                let tnx = tnx_at(span);
                let wrapper = Ident::new(wrapper, span);
                let checked = checked("is_data", value);
                let synced = code!(#tnx::#wrapper<#checked>);
                self.checks.push(must_be_deterministic(value, &full_name));
                self.synced(&synced, member, &path);
                self.blank.push(default(synced));
                self.simulated.push(name);
            }
            Kind::Data => {
                let data = as_data(ty);
                self.blank.push(code!(#member: #data::blank()));
                self.checks.push(must_be_deterministic(ty, &full_name));
                self.types.push(code!(__visit(#path, #data::spell);));
                self.state(ty, &code!(self.#member), member, &path);
                self.simulated.push(name);
            }
        }
    }

    /// Makes `value`, of type `ty`, part of the hash and of snapshots.
    fn state(&mut self, ty: &Type, value: &TokenStream, member: &Member, path: &TokenStream) {
        let p = private();
        let data = as_data(ty);
        self.encode.push(code!(#data::encode(&#value, __words);));
        self.decode
            .push(code!(self.#member = ::core::convert::From::from(#data::decode(__reader)?);));
        self.describe.push(code!({
            let mut __words = #p::Words::new();
            #data::encode(&#value, &mut __words);
            __visit(#path, &__words, #p::Describe::<#ty>::debug(&#value));
        }));
    }

    /// Makes the committed value of a `SyncVar` or `SyncList` simulation state. Decoding leaves what
    /// is staged alone.
    fn synced(&mut self, ty: &TokenStream, member: &Member, path: &TokenStream) {
        let p = private();
        self.networked.push(code!(true));
        self.synced.push(code!(__visit(#path, &mut self.#member);));
        self.read_synced.push(code!(__visit(#path, &self.#member);));
        self.types.push(code!(__visit(#path, <#ty>::spell);));
        self.encode
            .push(code!(<#ty>::encode(&self.#member, __words);));
        self.decode
            .push(code!(<#ty>::decode(&mut self.#member, __reader)?;));
        self.describe.push(code!({
            let mut __words = #p::Words::new();
            <#ty>::encode(&self.#member, &mut __words);
            __visit(#path, &__words, #p::Describe::<#ty>::debug(&self.#member));
        }));
    }

    /// Checks `#[requires(Trait)]` on a field.
    fn require(&mut self, field: &syn::Field, kind: &Kind<'_>, errors: &mut Errors) {
        for attribute in named(&field.attrs, "requires") {
            let Kind::Owned(part) = kind else {
                return errors.at(
                    attribute,
                    "`#[requires]` goes on an `Owned` field: remove it",
                );
            };
            let traits = attribute
                .parse_args_with(Punctuated::<TypeParamBound, Token![+]>::parse_separated_nonempty);
            for required in errors.keep(traits).into_iter().flatten() {
                let part_name = code!(#part).to_string();
                let trait_name = code!(#required).to_string();
                let message = format!(
                    "`{part_name}` lacks `{trait_name}`, which this field requires: implement that trait for it"
                );
                // The inherent constant exists only if the bound holds, and then wins.
                let check = fail_if(part.span(), &code!(!__Probe::<#part>::HOLDS), &message);
                self.checks.push(code!(const _: () = {
                    struct __Probe<__T>(__T);
                    trait __Lacks { const HOLDS: ::core::primitive::bool = false; }
                    impl<__T> __Lacks for __Probe<__T> {}
                    impl<__T: #required> __Probe<__T> { const HOLDS: ::core::primitive::bool = true; }
                    #check
                };));
            }
        }
    }
}

fn expand(input: &DeriveInput, name: &str, was: &[LitStr], parts: &Parts) -> TokenStream {
    let ident = &input.ident;
    let p = private();
    let allow = allow_lints();
    let Parts {
        hooks,
        blank,
        run,
        encode,
        decode,
        views,
        describe,
        types,
        networked,
        synced,
        read_synced,
        checks,
        simulated,
        has_locals,
        swap_locals,
        visit_locals,
        local,
        local_lists,
    } = parts;
    let blank = match input.data {
        Data::Struct(_) => code!(Self { #(#blank),* }),
        _ => code!(::core::unreachable!()),
    };
    let constants = HOOKS.map(|(hook, _)| hook_items(hook).0);
    let arms = HOOKS.map(|(hook, variant)| {
        let function = hook_items(hook).1;
        let variant = format_ident!("{variant}");
        let own = code!(Self::#function(self, __ctx););
        let reversed = run.iter().rev();
        let body = match hook {
            "post_initialize" => code!(#(#run)* #own),
            "pre_destroy" => code!(#own #(#reversed)*),
            _ => code!(#own #(#run)*),
        };
        code!(#p::ConstructHook::#variant => { #body })
    });
    let mut registered = register(ident, name, &code!(Construct));
    let info = code!(#p::ConstructInfo::of::<#ident>(&[#(#was),*]));
    registered.extend(submit(&info));
    registered.extend(submit(&code!(#p::ConstructRunner::of::<#ident>())));
    let owner = code!(__owner: ::core::option::Option<&#p::FieldPath<'_>>);
    let unseen = crate::hooks::refuse_unseen("construct", ident, &HOOKS);
    code! {
        #registered
        #unseen
        #allow
        const _: () = {
            use #p::{NoHooks as _, OrBlank as _, OrHidden as _, OrOpaque as _, ResetAny as _};
            #(#checks)*

            impl #ident {
                #[doc(hidden)]
                pub const __SIMULATED: &'static [&'static ::core::primitive::str] = &[#(#simulated),*];
                #[doc(hidden)]
                pub const __LOCAL: &'static [&'static ::core::primitive::str] = &[#(#local),*];
                #[doc(hidden)]
                pub const __LOCAL_LISTS: &'static [&'static ::core::primitive::str] = &[#(#local_lists),*];
            }

            impl #p::Construct for #ident {
                const HOOKS: #p::Hooks = #p::Hooks::NONE #(.and(Self::#constants))* #(.and(#hooks))*;
                const NETWORKED: ::core::primitive::bool = false #(|| #networked)*;
                const HAS_LOCALS: ::core::primitive::bool = false #(|| #has_locals)*;

                fn swap_locals(&mut self, __others: &mut #p::LocalFields) {
                    #(#swap_locals)*
                }

                fn visit_locals(&mut self, #owner, __visit: #p::LocalVisitor<'_>) {
                    #(#visit_locals)*
                }

                fn blank() -> Self {
                    #p::OwnDefault::<Self>::or_else(|| #blank)
                }

                #[inline(always)]
                fn run_hook(&mut self, __hook: #p::ConstructHook, __ctx: &mut #p::Context) {
                    match __hook { #(#arms)* }
                }

                fn encode(&self, __words: &mut #p::Words) {
                    #(#encode)*
                }

                fn decode(&mut self, __reader: &mut #p::Reader<'_>) -> ::core::option::Option<()> {
                    #(#decode)*
                    ::core::option::Option::Some(())
                }

                fn visit_views(&mut self, #owner, __visit: &mut dyn #p::FnMut(&mut #p::ViewSlot<'_>)) {
                    #(#views)*
                }

                fn describe(
                    &self,
                    #owner,
                    __visit: &mut dyn #p::FnMut(&#p::FieldPath<'_>, &[::core::primitive::u32], ::core::option::Option<&dyn ::core::fmt::Debug>),
                ) {
                    #(#describe)*
                }

                fn visit_synced(&mut self, #owner, __visit: #p::SyncedVisitor<'_>) {
                    #(#synced)*
                }

                fn read_synced(&self, #owner, __visit: #p::SyncedReader<'_>) {
                    #(#read_synced)*
                }

                fn visit_types(#owner, __visit: #p::TypeVisitor<'_>) {
                    #(#types)*
                }
            }
        };
    }
}
