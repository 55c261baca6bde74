//! A scene as an editor needs it: each entry apart from the others, and tied to its place in the text.

use std::ops::Range;
use std::path::PathBuf;

use super::draft::Late;
use super::files::Files;
use super::grid::Grid;
use super::plan::{Entry, Plan};
use crate::schema::{EntityInfo, Shape};
use crate::{Context, Result, Rng, Transform};

/// A scene that has passed every check. It spawns nothing, and runs no code of the game's.
#[non_exhaustive]
pub struct Sketch {
    /// The seed of its draws.
    pub seed: u64,
    /// In the order in which they would spawn.
    pub pieces: Vec<Piece>,
    /// Each piece that is attached, with the piece and the cell of its parent. Parents come first.
    pub attachments: Vec<(usize, [usize; 2])>,
    /// The byte at which each of its own `[[scene]]`s starts, and where that is placed.
    pub placements: Vec<(usize, Transform)>,
    /// The byte of each key or list item whose value names an entity. Those in other files lie past its end.
    pub references: Vec<usize>,
    /// The name, shape and words of every shared type. Handles are zeros.
    pub shared: Vec<(&'static str, &'static Shape, Vec<u32>)>,
    /// The names of the prefabs that it can use.
    pub prefabs: Vec<String>,
    /// The files that it places.
    pub files: Vec<PathBuf>,
}

impl Sketch {
    /// The longest text of a scene.
    pub const MAX_BYTES: usize = super::text::MAX_BYTES;

    /// Reads the text of the scene at `path`, as for `context`.
    ///
    /// # Errors
    /// As [`World::load_scene`](crate::World::load_scene).
    pub fn read(path: &str, text: &str, context: &Context) -> Result<Self> {
        let (Files(files), plan) = Files::read(path, text, |roots| Plan::read(roots, context))?;
        let attachments = plan.attachments.iter().map(|link| {
            let entry = plan.roster.entry_of(link.parent);
            (
                link.entry,
                [entry, link.parent - plan.roster.span(entry).start],
            )
        });
        let types = context.env.registry.shared.iter().enumerate();
        let shared = types.map(|(at, (declared, shape, _))| {
            let mut words = shape.default_words();
            for (_, draft) in plan.shared.iter().filter(|(given, _)| *given == at) {
                let cell = Grid::SINGLE.cell(0, Rng::new(plan.seed).fork(declared.key));
                draft.write(&cell, &mut words);
            }
            (declared.name, *shape, words)
        });
        Ok(Self {
            seed: plan.seed,
            attachments: attachments.collect(),
            shared: shared.collect(),
            pieces: plan.entries.into_iter().map(Piece).collect(),
            placements: plan.placements,
            references: plan.references,
            prefabs: plan.prefabs,
            files: files.into_iter().skip(1).map(|file| file.path).collect(),
        })
    }
}

/// One `[[entity]]`, or the entity of a view. Its handles are zeros.
pub struct Piece(Entry);

impl Piece {
    /// The byte at which the table starts that gives it: an `[[entity]]`, a `[[construct]]` or a `[[scene]]`.
    pub fn table_at(&self) -> usize {
        self.0.table_at
    }

    /// The keys under which that table gives its fields. One in a placed scene has none, unless it has a name.
    pub fn keys(&self) -> Option<&[String]> {
        self.0.keys.as_deref()
    }

    /// Its type.
    pub fn info(&self) -> &'static EntityInfo {
        self.0.template.info
    }

    /// The place of that in [`Mirror::entity_types`](crate::reflect::Mirror::entity_types).
    pub fn kind(&self) -> usize {
        self.0.template.table
    }

    /// Whether it spawns Active.
    pub fn is_active(&self) -> bool {
        self.0.template.active
    }

    /// How many entities it makes.
    pub fn count(&self) -> usize {
        self.0.grid.len()
    }

    /// Whether a `random` or a `gradient` starts in these columns.
    pub fn varies(&self, columns: Range<usize>) -> bool {
        let mut late = self.0.template.draft.late.iter();
        late.any(|(column, late)| columns.contains(column) && matches!(late, Late::Varied(_)))
    }

    /// Its first entity's words as its fields give them: before its grid and its scene's place move it.
    pub fn fields(&self, seed: u64, earlier: u32) -> Vec<u32> {
        let mut words = Vec::new();
        let cell = self.0.grid.cell(0, self.0.stream(seed, earlier));
        self.0.template.draft.write(&cell, &mut words);
        words
    }

    /// Its first entity's words.
    pub fn first_entity(&self, seed: u64, earlier: u32) -> Vec<u32> {
        let mut words = self.fields(seed, earlier);
        let cell = self.0.grid.cell(0, Rng::new(0));
        self.0.grid.place(&cell, &mut words);
        words
    }

    /// Gives the words of each entity, in a scene that has `earlier` pieces of its type before it.
    pub fn each_entity(&self, seed: u64, earlier: u32, mut visit: impl FnMut(&mut [u32])) {
        let mut words = Vec::new();
        for cell in self.0.grid.cells(self.0.stream(seed, earlier)) {
            self.0.template.draft.write(&cell, &mut words);
            self.0.grid.place(&cell, &mut words);
            visit(&mut words);
        }
    }
}
