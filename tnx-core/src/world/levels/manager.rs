//! What a `World` keeps of the flow between steps.

use std::path::Path;

use super::Loads;
use super::declared::Source;
use crate::sim::flow::Transition;
use crate::sim::orders::Order;
use crate::world::scene::{Origin, Placed};
use crate::{Flow, Result};

#[derive(Default)]
pub(crate) struct FlowManager {
    pub declared: Flow,
    pub loads: Loads,
    /// Whether a step waits for a load.
    pub waits: bool,
    /// The latest answer to a request for travel, and that request.
    pub answer: Option<(Order, Transition)>,
    /// The players whose Join has been sent since the last step.
    pub joining: Vec<u32>,
    /// The people on this machine whom a new session has yet to take in.
    pub returning: Vec<(u32, String)>,
    /// Where to save the world just before its session ends, and how that went.
    pub final_save: Option<std::path::PathBuf>,
    pub has_saved: Option<Result<()>>,
    /// The scenes of this world that can be reloaded.
    pub scenes: Vec<Placed>,
    /// Whether scenes from files join those, and whether the others do.
    pub keeps_files: bool,
    pub keeps_texts: bool,
}

impl FlowManager {
    /// The file that a scene is read from.
    pub fn file_of<'a>(&'a self, origin: &'a Origin) -> Option<&'a Path> {
        match origin {
            Origin::File(path) => Some(Path::new(path)),
            Origin::Text(_) => None,
            Origin::Level(name) => match self.declared.levels.iter().find(|it| it.0 == *name)? {
                (_, Source::File(path)) => Some(path),
                (_, Source::Made(_)) => None,
            },
        }
    }

    /// That, if it has one, and then the files that it places.
    pub fn files_of<'a>(&'a self, scene: &'a Placed) -> impl Iterator<Item = &'a Path> {
        let with_parts = |own| [own].into_iter().chain(scene.parts.iter().map(Path::new));
        self.file_of(&scene.origin).into_iter().flat_map(with_parts)
    }

    pub fn if_kept(&self, origin: Origin) -> Option<Origin> {
        let is_kept = self.keeps_texts || (self.keeps_files && self.file_of(&origin).is_some());
        is_kept.then_some(origin)
    }

    pub fn forget_travel(&mut self) {
        self.loads.clear();
        self.returning.clear();
    }
}
