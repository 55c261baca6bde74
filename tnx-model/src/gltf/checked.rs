//! Look-ups that fail, where the `gltf` crate's own would panic.

use gltf::json::Index;

/// A value, or what is wrong with the file.
pub(super) type Read<T> = Result<T, String>;

/// The item that `index` names in a list of `kind`s.
pub(super) fn item<'a, T>(list: &'a [T], index: Index<T>, kind: &str) -> Read<&'a T> {
    let at = index.value();
    (list.get(at)).ok_or_else(|| format!("it uses {kind} {at}, and has only {}", list.len()))
}
