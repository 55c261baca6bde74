//! A whole scene, checked against a world. Spawning it cannot fail.

use super::directory::Directory;
use super::draft::Draft;
use super::family::Attachment;
use super::grid::Grid;
use super::prefab::Template;
use super::spawned::Roster;
use crate::{Rng, Transform};

/// One `[[entity]]`, or the entity of a view.
pub(super) struct Entry {
    pub template: Template,
    pub grid: Grid,
    /// The byte at which the table starts that gives it, in the outermost scene.
    pub table_at: usize,
    /// The keys under which that table gives its fields, if it can.
    pub keys: Option<Vec<String>>,
}

impl Entry {
    /// That of its draws, after `earlier` entries of its type.
    pub fn stream(&self, seed: u64, earlier: u32) -> Rng {
        Rng::new(seed).fork(self.template.info.key).fork(earlier)
    }
}

/// The entity that a link names.
#[derive(Clone, Copy)]
pub(super) struct Target {
    /// Its place among all entities of the scene.
    pub entity: usize,
    /// Whether the field holds the entity's type too, as an `EntityId` does.
    pub with_type: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Binding {
    /// The view's own entity, by its place among all entities of the scene.
    Own(usize),
    /// The target of a link.
    Named(usize),
}

#[derive(Default)]
pub(super) struct Plan {
    pub seed: u64,
    pub entries: Vec<Entry>,
    pub roster: Roster,
    /// Each with the place of its type in the registry.
    pub shared: Vec<(usize, Draft)>,
    /// One for each link.
    pub targets: Vec<Target>,
    pub attachments: Vec<Attachment>,
    /// The kind of each construct, and what each of its views is bound to.
    pub constructs: Vec<(usize, Vec<Binding>)>,
    pub construct_names: Directory,
    /// For an editor: the outermost scene's prefabs, where each of its `[[scene]]`s starts and is
    /// placed, and the byte of each name that refers to an entity.
    pub prefabs: Vec<String>,
    pub placements: Vec<(usize, Transform)>,
    pub references: Vec<usize>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.constructs.is_empty() && self.shared.is_empty()
    }
}
