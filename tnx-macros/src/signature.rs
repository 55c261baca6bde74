//! Checks of a method's name, attributes and signature, for entities and constructs alike.

use proc_macro2::TokenStream;
use syn::{Attribute, FnArg, Ident, ItemImpl, ReceiverKind, ReturnType, Safety, Signature, Type};

use crate::errors::{Errors, nearest};
use crate::syntax::ends_in;

/// A signature that a hook may have.
pub(crate) struct HookSignature {
    /// Whether it takes its `Tick` or `Context`, which it may leave out.
    pub has_argument: bool,
}

impl HookSignature {
    /// Checks for `fn(&mut self, argument)`, where `argument` is as users would write it.
    pub fn check(
        signature: &Signature,
        argument: &str,
        may_return: bool,
        errors: &mut Errors,
    ) -> Option<Self> {
        let name = &signature.ident;
        let mut wrong = |tokens: &dyn quote::ToTokens, what: &str| {
            errors.at(
                tokens,
                format!("{what}: write `fn {name}(&mut self, {argument})`"),
            );
            None
        };
        if let Some(keyword) = &signature.asyncness {
            return wrong(keyword, "a hook cannot be `async`");
        }
        if let Safety::Unsafe(keyword) = &signature.safety {
            return wrong(keyword, "a hook cannot be `unsafe`");
        }
        if is_generic(signature) {
            return wrong(&signature.generics, "a hook cannot be generic");
        }
        if let (ReturnType::Type(_, ty), false) = (&signature.output, may_return) {
            return wrong(ty, "this hook returns nothing");
        }
        let mut inputs = signature.inputs.iter();
        match inputs.next() {
            Some(FnArg::Receiver(receiver))
                if matches!(receiver.kind, ReceiverKind::Reference(..)) => {}
            Some(other) => return wrong(other, "a hook takes `&mut self` first"),
            None => return wrong(name, "a hook takes `&mut self` first"),
        }
        let expected = argument.rsplit([' ', '&']).next()?;
        let mutable = argument.contains("&mut");
        let has_argument = match inputs.next() {
            Some(FnArg::Typed(typed)) if !is_reference_to(&typed.ty, expected, mutable) => {
                return wrong(&typed.ty, "this is not the hook's argument");
            }
            given => given.is_some(),
        };
        match inputs.next() {
            Some(extra) => wrong(extra, "a hook has no further argument"),
            None => Some(Self { has_argument }),
        }
    }
}

/// Whether `ty` is a reference to a type called `name`, and not `&mut` unless `may_be_mutable`.
pub(crate) fn is_reference_to(ty: &Type, name: &str, may_be_mutable: bool) -> bool {
    match ty {
        Type::Group(group) => is_reference_to(&group.elem, name, may_be_mutable),
        Type::Reference(reference) if may_be_mutable || reference.mutability.is_none() => {
            matches!(&*reference.elem, Type::Path(path) if ends_in(&path.path, name))
        }
        _ => false,
    }
}

/// The name of the parameter that is a reference to a type called `ty`.
pub(crate) fn parameter_of(signature: &Signature, ty: &str, may_be_mutable: bool) -> Option<Ident> {
    signature.inputs.iter().find_map(|input| match input {
        FnArg::Typed(typed) if is_reference_to(&typed.ty, ty, may_be_mutable) => {
            match &*typed.pat {
                syn::Pat::Ident(name) => Some(name.ident.clone()),
                _ => None,
            }
        }
        _ => None,
    })
}

/// Whether `name` is clearly not meant as one of `hooks`. If it seems a slip, reports that.
pub(crate) fn check_spelling(name: &Ident, hooks: &[&str], errors: &mut Errors) -> bool {
    let Some(hook) = nearest(&name.to_string(), hooks) else {
        return true;
    };
    errors.at(name, format!(
        "`{name}` is not a hook and would never run: did you mean `{hook}`? If not, move it to an `impl` block without the attribute"
    ));
    false
}

/// Whether `block` is a plain `impl Type`, as `#[attribute]` needs. If not, reports that.
pub(crate) fn check_inherent(attribute: &str, block: &ItemImpl, errors: &mut Errors) -> bool {
    if let Some((path, _)) = &block.trait_ {
        errors.at(
            path,
            format!("`#[{attribute}]` goes on the type's own `impl` block, not on a trait's"),
        );
    } else if !block.generics.params.is_empty() {
        errors.at(
            &block.generics,
            format!("`#[{attribute}]` cannot go on a generic `impl` block"),
        );
    }
    block.trait_.is_none() && block.generics.params.is_empty()
}

/// Removes the attribute called `name` from `attributes`.
pub(crate) fn take_attribute(attributes: &mut Vec<Attribute>, name: &str) -> Option<Attribute> {
    let at = attributes.iter().position(|it| ends_in(it.path(), name))?;
    Some(attributes.remove(at))
}

/// Whether it has parameters other than lifetimes.
pub(crate) fn is_generic(signature: &Signature) -> bool {
    signature.generics.params.len() > signature.generics.lifetimes().count()
}

/// Refuses the arguments of `attribute` on an `impl` block.
pub(crate) fn check_no_arguments(attribute: &str, arguments: &TokenStream, errors: &mut Errors) {
    if !arguments.is_empty() {
        let place = format!("the struct's `#[{attribute}]`, not on its `impl` block");
        errors.at(arguments, format!("these arguments go on {place}"));
    }
}
