//! What a scene has spawned, and the names by which its own fields and the game find it.

use std::ops::Range;
use std::path::Path;

use super::directory::Directory;
use super::node::{Checked, Node, refusal};
use super::sources;
use crate::base::text::quoted;
use crate::runtime::construct::id_of;
use crate::schema::EntityInfo;
use crate::sim::construct::{ConstructInfo, ConstructKey};
use crate::{Construct, ConstructId, Entity, EntityId, Handle, Result};

/// Each entry's type and its run among all entities of the scene, in the order of the file.
#[derive(Clone, Default)]
pub(super) struct Roster {
    pub names: Directory,
    entries: Vec<(Range<usize>, &'static EntityInfo)>,
}

impl Roster {
    pub fn add(
        &mut self,
        name: Option<(Node<'_>, &str)>,
        info: &'static EntityInfo,
        count: usize,
    ) -> Checked<()> {
        if let Some((node, name)) = name {
            self.names.insert(node, name, self.entries.len())?;
        }
        self.entries.push((self.len()..self.len() + count, info));
        Ok(())
    }

    /// How many entities there are.
    pub fn len(&self) -> usize {
        self.entries.last().map_or(0, |(span, _)| span.end)
    }

    pub fn span(&self, entry: usize) -> Range<usize> {
        self.entries[entry].0.clone()
    }

    pub fn info(&self, entry: usize) -> &'static EntityInfo {
        self.entries[entry].1
    }

    pub fn entry_of(&self, entity: usize) -> usize {
        self.entries.partition_point(|(span, _)| span.end <= entity)
    }

    /// The entities of the entry `name`, which must be of type `wanted` if that is given.
    fn all(
        &self,
        name: &str,
        wanted: Option<&str>,
    ) -> Result<(Range<usize>, &'static EntityInfo), String> {
        let (span, info) = self.entries[self.names.get("no entity is named", name)?].clone();
        match wanted.filter(|wanted| *wanted != info.name) {
            Some(wanted) => Err(wrong_type(name, info.name, wanted)),
            None => Ok((span, info)),
        }
    }

    /// The one entity that `name` or `name[cell]` stands for.
    pub fn one(
        &self,
        name: &str,
        wanted: Option<&str>,
    ) -> Result<(usize, &'static EntityInfo), String> {
        let indexed = name.strip_suffix(']').and_then(|name| name.split_once('['));
        let (name, cell) = indexed.map_or((name, None), |(name, cell)| (name, Some(cell)));
        let (span, info) = self.all(name, wanted)?;
        let cell = match cell {
            None => (span.len() == 1).then_some(0),
            Some(cell) => cell.trim().parse().ok().filter(|cell| *cell < span.len()),
        };
        cell.map(|cell| (span.start + cell, info)).ok_or_else(|| {
            let [first, last] = [0, span.len() - 1].map(|cell| quoted(&format!("{name}[{cell}]")));
            format!("pick one entity of {}: {first} to {last}", quoted(name))
        })
    }
}

fn wrong_type(name: &str, found: &str, wanted: &str) -> String {
    format!(
        "{} is a `{found}`, but a `{wanted}` is needed",
        quoted(name)
    )
}

/// What [`World::load_scene`](crate::World::load_scene) has spawned. Dropping it despawns nothing.
#[derive(Clone, derive_more::Debug)]
#[debug("Scene({file:?}, {} entities)", entities.len())]
pub struct Scene {
    pub(super) file: String,
    pub(super) roster: Roster,
    pub(super) entities: Vec<EntityId>,
    pub(super) construct_names: Directory,
    pub(super) constructs: Vec<ConstructKey>,
}

impl Scene {
    /// Lets `text`, from `include_str!`, stand for the scene file at `path` wherever that is missing. The
    /// program then runs from any folder, and where it finds the file it reloads that.
    pub fn embed(path: impl AsRef<Path>, text: &'static str) {
        sources::embedded().insert(sources::normal(path.as_ref()), text);
    }

    /// The entity with this `name`, or with `"name[3]"` a cell of a grid.
    ///
    /// # Errors
    ///
    /// If the scene has no such entity, or it is not an `E`.
    pub fn entity<E: Entity>(&self, name: &str) -> Result<Handle<E>> {
        let found = self.roster.one(name, Some(E::NAME));
        let (at, _) = found.map_err(|cause| refusal(&self.file, None, cause))?;
        Ok(self.handle(at))
    }

    /// Every entity of the grid with this `name`: X changes fastest, then Y, then Z.
    ///
    /// # Errors
    ///
    /// If the scene has no such grid, or it is not of `E`.
    pub fn grid<E: Entity>(&self, name: &str) -> Result<Vec<Handle<E>>> {
        let found = self.roster.all(name, Some(E::NAME));
        let (span, _) = found.map_err(|cause| refusal(&self.file, None, cause))?;
        Ok(span.map(|at| self.handle(at)).collect())
    }

    /// The construct with this `name`.
    ///
    /// # Errors
    ///
    /// If the scene has no such construct, or it is not a `C`.
    pub fn construct<C: Construct>(&self, name: &str) -> Result<ConstructId<C>> {
        let refuse = |cause| refusal(&self.file, None, cause);
        let number = self.construct_names.get("no construct is named", name);
        let key = self.constructs[number.map_err(refuse)?];
        let type_name = ConstructInfo::all()[key.kind].name;
        if type_name != C::NAME {
            return Err(refuse(wrong_type(name, type_name, C::NAME)));
        }
        Ok(id_of(key))
    }

    /// Every entity that the scene has spawned, in the order of the file, and then those of views.
    pub fn entities(&self) -> &[EntityId] {
        &self.entities
    }

    fn handle<E>(&self, at: usize) -> Handle<E> {
        Handle::new(self.entities[at].id, self.entities[at].generation)
    }
}
