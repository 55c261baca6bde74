//! The terrains that a program has registered, by name.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::HeightMap;
use crate::schema::Name;
use crate::{Error, Look, Mesh, Result};

static REGISTRY: Mutex<BTreeMap<Name, Terrain>> = Mutex::new(BTreeMap::new());

struct Registered {
    name: String,
    hash: u64,
    map: HeightMap,
}

/// A [`HeightMap`] that has been registered. It is drawn by its [`look`](Self::look), bodies collide with it,
/// and after [`Context::set_terrain`](crate::Context::set_terrain) hooks read it.
#[derive(Clone, Copy, derive_more::Debug)]
#[debug("Terrain({:?})", _0.name)]
pub struct Terrain(&'static Registered);

impl HeightMap {
    /// Makes it the terrain called `name`, for as long as the process lasts. Do so at start-up, on every peer.
    ///
    /// # Errors
    ///
    /// If `name` has other heights already, or could not be that of a file.
    pub fn register(self, name: &str) -> Result<Terrain> {
        let refuse = |cause: String| Error::malformed("terrain", format!("`{name}`: {cause}"));
        Mesh::checked_model(&format!("{name}.terrain")).map_err(refuse)?;
        let hash = self.hash();
        let mut registry = REGISTRY.lock().unwrap_or_else(PoisonError::into_inner);
        let terrain = *registry.entry(Name::of(name)).or_insert_with(|| {
            Terrain(Box::leak(Box::new(Registered {
                name: name.to_owned(),
                hash,
                map: self,
            })))
        });
        match terrain.0.hash == hash {
            true => Ok(terrain),
            false => Err(refuse(
                "that name has other heights already: choose another".to_owned(),
            )),
        }
    }
}

impl Terrain {
    /// The terrain that has been registered as `name`.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn named(name: &str) -> Result<Self> {
        Self::find(Name::of(name)).ok_or_else(|| Error::NoTerrain(name.to_owned()))
    }

    /// The same, by the name's hash.
    pub fn find(name: Name) -> Option<Self> {
        let registry = REGISTRY.lock().unwrap_or_else(PoisonError::into_inner);
        registry.get(&name).copied()
    }

    /// What it was registered as.
    pub fn name(self) -> &'static str {
        &self.0.name
    }

    /// What draws it, on an entity at the origin. A scene says `look.mesh = "NAME.terrain"`.
    pub fn look(self) -> Look {
        Look {
            mesh: Mesh::hashed(&format!("{}.terrain", self.name())),
            ..Look::default()
        }
    }

    pub(crate) fn hash(self) -> u64 {
        self.0.hash
    }
}

impl std::ops::Deref for Terrain {
    type Target = HeightMap;

    #[inline(always)]
    fn deref(&self) -> &HeightMap {
        &self.0.map
    }
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Terrain {}
