//! Refuses, by its spelling, a field type that can never be a column. The `Field` trait catches
//! the rest, with a less specific message.

use quote::ToTokens;
use syn::{GenericArgument, Ident, PathArguments, Type};

use super::arguments::Role;
use super::model::Declared;
use crate::errors::Errors;
use crate::syntax::{argument_of, ends_in};

const HEAP: &[&str] = &[
    "String",
    "Vec",
    "VecDeque",
    "Box",
    "Rc",
    "Arc",
    "Cow",
    "HashMap",
    "HashSet",
    "BTreeMap",
    "BTreeSet",
    "BinaryHeap",
    "LinkedList",
    "PathBuf",
    "Cell",
    "RefCell",
    "Mutex",
    "RwLock",
];
const PLAIN: &[&str] = &[
    "bool",
    "i8",
    "i16",
    "i32",
    "i64",
    "u8",
    "u16",
    "u32",
    "u64",
    "f32",
    "Fixed32",
    "Vec3",
    "Quat",
    "Angle",
    "TurnRate",
    "Handle",
    "ArrayVec",
    "ArrayString",
    "Option",
];

pub(super) fn members(declared: &Declared<'_>, errors: &mut Errors) {
    for (index, member) in declared.members().iter().enumerate() {
        field_type(declared.role, declared.ident, (index, member.field), errors);
    }
}

/// Whether a field may be a column, as far as its spelling tells. If not, reports why.
pub(super) fn field_type(
    role: Role,
    owner: &Ident,
    (index, field): (usize, &syn::Field),
    errors: &mut Errors,
) -> bool {
    let name = field
        .ident
        .as_ref()
        .map_or_else(|| index.to_string(), Ident::to_string);
    if let Some((ty, what, advice)) = flaw(&field.ty) {
        errors.at(
            ty,
            format!("`{owner}.{name}` is {what}, which cannot be a column: {advice}"),
        );
        return false;
    }
    let plain = match argument_of(&field.ty, "Option").unwrap_or(&field.ty) {
        Type::Path(path) => PLAIN.iter().any(|name| ends_in(&path.path, name)),
        ty => matches!(ty, Type::Array(_)),
    };
    if role == Role::Entity && plain {
        errors.at(&field.ty, format!(
            "`{owner}.{name}` is not a component, and an entity holds only those: move it into a struct with `#[component(tier = Temporal)]`"
        ));
        return false;
    }
    true
}

/// The offending part of a type, what it is, and what to do instead.
fn flaw(ty: &Type) -> Option<(&Type, String, &'static str)> {
    let found = |what: &str, advice| Some((ty, what.to_owned(), advice));
    match ty {
        Type::Group(group) => flaw(&group.elem),
        Type::Paren(inner) => flaw(&inner.elem),
        Type::Array(array) => flaw(&array.elem),
        Type::Reference(_) | Type::Ptr(_) | Type::Slice(_) => found(
            "a reference",
            "hold the value itself, or a `Handle` to the entity that has it",
        ),
        Type::TraitObject(_) | Type::ImplTrait(_) | Type::FnPtr(_) => found(
            "code chosen at run time",
            "hold a fieldless enum, and `match` on it",
        ),
        Type::Tuple(_) => found(
            "a tuple",
            "name its parts in a struct with `#[derive(Field)]`",
        ),
        Type::Path(path) => {
            let last = path.path.segments.last()?;
            let name = last.ident.to_string();
            let argument = match &last.arguments {
                PathArguments::AngleBracketed(list) => {
                    list.args.iter().find_map(|argument| match argument {
                        GenericArgument::Type(ty) => Some(ty),
                        _ => None,
                    })
                }
                _ => None,
            };
            let what = format!("a `{name}`");
            match name.as_str() {
                "Option" | "ArrayVec" => flaw(argument?),
                _ if argument
                    .is_some_and(|ty| ty.to_token_stream().to_string().starts_with("dyn ")) =>
                {
                    found("a trait object", "hold a fieldless enum, and `match` on it")
                }
                "Vec" | "VecDeque" => {
                    found(&what, "use an `ArrayVec<T, N>`, or keep it in a construct")
                }
                "String" => found(&what, "use an `ArrayString<N>`, or keep it in a construct"),
                "usize" | "isize" => found(
                    &what,
                    "its size differs between platforms, so use `u32` or `i32`",
                ),
                "u128" | "i128" | "char" => found(&what, "use an integer of up to 64 bits"),
                "f64" => found(
                    "an `f64`",
                    "use `Fixed32`, or `f32` outside simulation state",
                ),
                // A game may well have a `Cell` of its own, which has no type argument.
                name if HEAP.contains(&name) && (argument.is_some() || name == "PathBuf") => {
                    found(&what, "keep it in a construct")
                }
                _ => None,
            }
        }
        _ => None,
    }
}
