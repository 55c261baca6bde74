//! What a scene has spawned, and the names by which its own fields and the game find it.

use std::fmt;
use std::ops::Range;

use super::names::{Directory, quoted};
use super::node::{Checked, Node};
use crate::schema::EntityInfo;
use crate::{Entity, EntityId, Handle, Result};

/// Each entry's type and its run among all entities of the scene, in the order of the file.
#[derive(Clone, Default)]
pub(super) struct Roster {
    names: Directory,
    entries: Vec<(Range<usize>, &'static EntityInfo)>,
}

impl Roster {
    pub fn add(
        &mut self,
        name: Option<Node<'_>>,
        info: &'static EntityInfo,
        count: usize,
    ) -> Checked<()> {
        if let Some(node) = name {
            let name = node.text("a name in quotes")?;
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

    /// The entities of the entry `name`, which must be of type `wanted` if that is given.
    fn all(
        &self,
        name: &str,
        wanted: Option<&str>,
    ) -> Result<(Range<usize>, &'static EntityInfo), String> {
        let (span, info) = self.entries[self.names.get("no entity is named", name)?].clone();
        match wanted.filter(|wanted| *wanted != info.name) {
            Some(wanted) => Err(format!(
                "{} is a `{}`, but a `{wanted}` is needed",
                quoted(name),
                info.name
            )),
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

/// What [`World::load_scene`](crate::World::load_scene) has spawned. Dropping it despawns nothing.
#[derive(Clone)]
pub struct Scene {
    file: String,
    roster: Roster,
    entities: Vec<EntityId>,
}

impl Scene {
    pub(super) fn new(file: &str, roster: Roster, entities: Vec<EntityId>) -> Self {
        Self {
            file: file.to_owned(),
            roster,
            entities,
        }
    }

    /// The entity with this `name`, or with `"name[3]"` a cell of a grid.
    ///
    /// # Errors
    ///
    /// If the scene has no such entity, or it is not an `E`.
    pub fn entity<E: Entity>(&self, name: &str) -> Result<Handle<E>> {
        let found = self.roster.one(name, Some(E::NAME));
        let (at, _) = found.map_err(|cause| super::refusal(&self.file, None, cause))?;
        Ok(self.handle(at))
    }

    /// Every entity of the grid with this `name`: X changes fastest, then Y, then Z.
    ///
    /// # Errors
    ///
    /// If the scene has no such grid, or it is not of `E`.
    pub fn grid<E: Entity>(&self, name: &str) -> Result<Vec<Handle<E>>> {
        let found = self.roster.all(name, Some(E::NAME));
        let (span, _) = found.map_err(|cause| super::refusal(&self.file, None, cause))?;
        Ok(span.map(|at| self.handle(at)).collect())
    }

    /// Every entity that the scene has spawned, in the order of the file.
    pub fn entities(&self) -> &[EntityId] {
        &self.entities
    }

    fn handle<E>(&self, at: usize) -> Handle<E> {
        Handle::new(self.entities[at].id, self.entities[at].generation)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut scene = formatter.debug_struct("Scene");
        scene.field("file", &self.file);
        scene.field("entities", &self.entities.len());
        scene.finish_non_exhaustive()
    }
}
