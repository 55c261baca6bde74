//! A shape to draw, in one word. A model's word is the hash of its name, so it is the same on every
//! peer, whatever has been loaded there and in whatever order.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use tnx_macros::Field;

use crate::base::text::is_inside_folder;

/// Set in the word of every model, and of no built-in shape.
const MODEL_BIT: u32 = 1 << 31;

const MAX_NAME_BYTES: usize = 255;

/// The most names that a program remembers.
const MAX_NAMES: usize = 1 << 16;

/// A built-in shape, or a glTF model. At scale 1 each built-in shape is 1 m across.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Field)]
#[tnx(__shape = Mesh)]
pub struct Mesh(u32);

#[allow(non_upper_case_globals, reason = "they stand for an enum's variants")]
impl Mesh {
    /// A cube. This is the default.
    pub const Cube: Self = Self(0);
    /// A sphere.
    pub const Sphere: Self = Self(1);
    /// A square that faces up.
    pub const Plane: Self = Self(2);
    /// An upright capsule, 2 m tall.
    pub const Capsule: Self = Self(3);
    /// An upright cylinder, 1 m tall.
    pub const Cylinder: Self = Self(4);
}

impl Mesh {
    /// The built-in shapes, as scenes name them.
    pub const BUILT_IN: [(&'static str, Self); 5] = [
        ("Cube", Self::Cube),
        ("Sphere", Self::Sphere),
        ("Plane", Self::Plane),
        ("Capsule", Self::Capsule),
        ("Cylinder", Self::Cylinder),
    ];

    /// A file in the game's asset folder, such as `"ships/scout.glb"`, or one named node of it and
    /// all below that, such as `"kit.gltf#Door"`, or a file with nodes hidden and others added, such as
    /// `"knight.glb?hide=Cape&hand=axe.glb"`. This reads no file. For a constant, which an
    /// entity's hook can use, see [`model!`](crate::model).
    pub fn model(name: &str) -> Self {
        if let Err(clash) = remember(&mut names(), name) {
            tracing::error!("{clash}");
        }
        Self::hashed(name)
    }

    /// What [`model`](Self::model) gives, without remembering the name.
    pub const fn hashed(name: &str) -> Self {
        Self(xxhash_rust::const_xxh3::xxh3_64(name.as_bytes()) as u32 | MODEL_BIT)
    }

    /// A model whose name is checked, or the reason that it cannot be one.
    pub(crate) fn checked_model(name: &str) -> Result<Self, String> {
        Self::split_name(name)?;
        remember(&mut names(), name).map(|()| Self::hashed(name))
    }

    /// The file in a model's name and the rest from its `#` or `?` on, or what is wrong with it.
    pub fn split_name(name: &str) -> Result<(&str, &str), String> {
        let shape = name.split_once('?').map_or("", |(shape, _)| shape);
        if name.len() <= MAX_NAME_BYTES && Self::BUILT_IN.iter().any(|(own, _)| *own == shape) {
            return Ok(name.split_at(shape.len()));
        }
        let lower = name.to_ascii_lowercase();
        let options =
            [".glb?", ".gltf?", ".terrain?"].map(|end| Some(lower.find(end)? + end.len() - 1));
        let end = options.into_iter().chain([name.find('#')]).flatten().min();
        let (file, rest) = name.split_at(end.unwrap_or(name.len()));
        let extension = file.rsplit_once('.').unwrap_or_default().1;
        if name.len() > MAX_NAME_BYTES {
            Err(format!("a model's name has at most {MAX_NAME_BYTES} bytes"))
        } else if !["glb", "gltf", "terrain"].contains(&&*extension.to_ascii_lowercase()) {
            Err("a model's file ends in `.glb` or `.gltf`".to_owned())
        } else if !is_inside_folder(file) {
            Err(
                "a model is named by its path inside the asset folder, with `/` between the \
                 parts and no `.` or `..`"
                    .to_owned(),
            )
        } else {
            Ok((file, rest))
        }
    }

    /// The name of a built-in shape, or of a model that this program has named. A model that has
    /// only come from a save or a peer has none.
    pub fn name(self) -> Option<String> {
        match Self::BUILT_IN.get(self.0 as usize) {
            Some((name, _)) => Some((*name).to_owned()),
            None => names().get(&self.0).cloned(),
        }
    }

    /// Whether it names a file.
    pub const fn is_model(self) -> bool {
        self.0 & MODEL_BIT != 0
    }

    /// The word that is stored, hashed and sent.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The mesh of a word from [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(formatter, "{}", name.escape_debug()),
            None => write!(formatter, "model {:08x}", self.0),
        }
    }
}

/// [`Mesh::model`] as a constant: `const SCOUT: Mesh = model!("ships/scout.glb");`.
#[macro_export]
macro_rules! model {
    ($name:literal) => {{
        $crate::__private::submit! { $crate::__private::ModelName($name) }
        $crate::Mesh::hashed($name)
    }};
}

/// A name that [`model!`](crate::model) was given.
pub struct ModelName(pub &'static str);

inventory::collect!(ModelName);

type Names = BTreeMap<u32, String>;

/// Only for finding files and for messages: no simulation state depends on it.
fn names() -> MutexGuard<'static, Names> {
    static NAMES: LazyLock<Mutex<Names>> = LazyLock::new(|| {
        let mut names = Names::new();
        for ModelName(name) in inventory::iter::<ModelName> {
            if let Err(clash) = remember(&mut names, name) {
                tracing::error!("{clash}");
            }
        }
        Mutex::new(names)
    });
    NAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remember(names: &mut Names, name: &str) -> Result<(), String> {
    let word = Mesh::hashed(name).0;
    match names.get(&word) {
        Some(known) if known != name => Err(format!(
            "the models {known:?} and {name:?} have the same hash: rename one of them"
        )),
        None if names.len() < MAX_NAMES => {
            names.insert(word, name.to_owned());
            Ok(())
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_names_with_one_hash_are_refused() {
        let mut names = Names::new();
        let mut clashes = (0..).filter_map(|number| {
            let name = format!("{number}.glb");
            let known = names.insert(Mesh::hashed(&name).0, name.clone())?;
            Some((known, name))
        });
        let (first, second) = clashes.next().unwrap();
        assert!(Mesh::checked_model(&first).is_ok());
        let error = Mesh::checked_model(&second).unwrap_err();
        assert!(error.contains(&first) && error.contains(&second), "{error}");
    }
}
