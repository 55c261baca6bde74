//! The kinds of field that a construct has, and the checks that plain data must pass.

use proc_macro2::TokenStream;
use syn::Type;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};

use crate::emit::{checked, fail_if, private_at};
use crate::errors::Errors;
use crate::syntax::{argument_of, named};

pub(super) enum Kind<'a> {
    /// A `View` of this entity type.
    View(&'a Type),
    /// An `Owned` of this construct type.
    Owned(&'a Type),
    /// A `SyncVar` or a `SyncList`, by that name, of this type.
    Synced(&'static str, &'a Type),
    Local,
    Data,
    /// Refused already.
    Mistake,
}

impl<'a> Kind<'a> {
    /// Classifies `field`, which messages call `name`.
    pub fn of(field: &'a syn::Field, name: &str, errors: &mut Errors) -> Self {
        let synced = ["SyncVar", "SyncList"]
            .into_iter()
            .find_map(|wrapper| Some((wrapper, argument_of(&field.ty, wrapper)?)));
        if named(&field.attrs, "local").next().is_some() {
            if let Some((wrapper, _)) = synced {
                errors.at(&field.ty, format!(
                    "`{name}` is `#[local]`, so this `{wrapper}` would never change: remove the attribute, or hold the value itself"
                ));
            }
            Self::Local
        } else if let Some(entity) = argument_of(&field.ty, "View") {
            Self::View(entity)
        } else if let Some(part) = argument_of(&field.ty, "Owned") {
            Self::Owned(part)
        } else if let Some((wrapper, value)) = synced {
            match is_plain_data(value, name, errors) {
                true => Self::Synced(wrapper, value),
                false => Self::Mistake,
            }
        } else if is_plain_data(&field.ty, name, errors) {
            Self::Data
        } else {
            Self::Mistake
        }
    }
}

/// Whether `ty` may be simulation state, as far as its spelling tells. If not, reports why.
pub(super) fn is_plain_data(ty: &Type, name: &str, errors: &mut Errors) -> bool {
    struct Flaw<'a>(Option<(&'a Type, &'static str)>);

    impl<'a> Visit<'a> for Flaw<'a> {
        fn visit_type(&mut self, ty: &'a Type) {
            let last = match ty {
                Type::Path(path) => path.path.segments.last().map(|last| last.ident.to_string()),
                _ => None,
            };
            let flaw = match (ty, last.as_deref().unwrap_or_default()) {
                (Type::Reference(_) | Type::Ptr(_), _) => {
                    "a reference, which cannot be simulation state: hold the value, a `Handle` or a `ConstructId`"
                }
                (Type::TraitObject(_) | Type::FnPtr(_), _) => {
                    "code chosen at run time, which cannot be simulation state: hold an enum, or an `Owned` part"
                }
                (_, "f32" | "f64") => {
                    "a float, which would desync as simulation state: use `Fixed32`"
                }
                (_, "HashMap" | "HashSet") => {
                    "a hash table, whose order would desync: use `BTreeMap` or `BTreeSet`"
                }
                (Type::Path(path), "Rc" | "Arc" | "Cell" | "RefCell" | "Mutex" | "RwLock")
                    if path
                        .path
                        .segments
                        .iter()
                        .any(|segment| !segment.arguments.is_none()) =>
                {
                    "shared memory, which a snapshot cannot restore: hold the value itself"
                }
                (_, "Instant" | "SystemTime") => {
                    "a time of the clock, which would desync: use a `Timer` or a tick number"
                }
                (_, "View") => {
                    "a `View` inside another type, but a view must be a construct's own field: use a `Handle`"
                }
                (_, "Owned") => {
                    "an `Owned` inside another type, but a part must be a construct's own field: use a `ConstructId`"
                }
                (_, "SyncVar" | "SyncList") => {
                    "a synced value inside another type, but that must be a construct's own field: move it there"
                }
                _ => return visit::visit_type(self, ty),
            };
            self.0.get_or_insert((ty, flaw));
        }
    }

    let mut found = Flaw(None);
    found.visit_type(ty);
    if let Some((ty, flaw)) = found.0 {
        errors.at(
            ty,
            format!("`{name}` holds {flaw}, or keep it in a construct's `#[local]` field"),
        );
    }
    found.0.is_none()
}

/// `<ty as Data>`, with its errors on the type.
pub(super) fn as_data(ty: &Type) -> TokenStream {
    let p = private_at(ty.span());
    let checked = checked("is_data", ty);
    code_at!(ty.span() => <#checked as #p::Data>)
}

/// Refuses the floats and local handles that the spelling of `ty` does not show.
pub(super) fn must_be_deterministic(ty: &Type, name: &str) -> TokenStream {
    let data = as_data(ty);
    fail_if(
        ty.span(),
        &code!(!#data::DETERMINISTIC),
        &format!(
            "`{name}` holds a float or a handle to a Cold or Volatile entity, which would desync as simulation state: keep it in a construct's `#[local]` field"
        ),
    )
}
