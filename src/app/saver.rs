//! `--save`: decides which state of a run is its game, and writes that.
//!
//! Invariant: what a client holds before it has joined, or what it or a dedicated server holds
//! once the match is over, never replaces a save.

use std::path::Path;
use std::sync::Arc;

use tnx_core::netcode::{Netcode, Role};
use tnx_core::{Result, World};

use super::flags::RunFlags;

pub(super) struct Saver {
    path: Option<Arc<Path>>,
    /// Whether the run is of a match that it cannot start again.
    is_for_match: bool,
    /// Whether the world will save itself as that ends.
    is_armed: bool,
    /// Whether the world is the game, and not a stand-in for a match.
    has_game: bool,
    /// The states to which a client has fallen back.
    menu: Vec<String>,
    /// That of the latest write.
    outcome: Result<()>,
}

impl Saver {
    pub(super) fn new(flags: &RunFlags) -> Self {
        Self {
            path: flags.save.as_deref().map(Arc::from),
            is_for_match: flags.net.join.is_some() || flags.net.serve.is_some(),
            is_armed: false,
            has_game: flags.net.join.is_none(),
            menu: Vec::new(),
            outcome: Ok(()),
        }
    }

    /// Comes after each tick that has succeeded.
    pub(super) fn note_tick(&mut self, world: &mut World) {
        self.note_session_end(world);
        let in_match = world.role() != Role::Standalone && world.requires_session();
        let has_joined = world.role() == Role::Client && self.menu.is_empty();
        let plays_alone =
            || !world.requires_session() && !world.is_empty() && world.states() != self.menu;
        self.has_game = self.has_game || in_match || has_joined || plays_alone();
        if self.is_for_match && in_match && !std::mem::replace(&mut self.is_armed, true) {
            world.save_when_session_ends(self.path.as_deref().map(Path::to_owned));
        }
    }

    fn note_session_end(&mut self, world: &mut World) {
        if let Some(outcome) = world.take_session_save() {
            self.outcome = outcome;
            self.is_armed = false;
            self.has_game = false;
            self.menu = world.states().to_vec();
        }
    }

    /// Where the game would be saved now.
    pub(super) fn target(&self) -> Option<Arc<Path>> {
        self.path.clone().filter(|_| self.has_game)
    }

    /// As `World::fall_back`, which ends the match's world, but saves that first.
    #[cfg(feature = "net")]
    pub(super) fn fall_back(&mut self, world: &mut World, cause: &str) -> Result<bool> {
        self.write(world);
        self.has_game = false;
        self.is_armed = false;
        world.save_when_session_ends(None);
        let has_menu = world.fall_back(Some(cause))?;
        self.menu = world.states().to_vec();
        Ok(has_menu)
    }

    pub(super) fn finish(&mut self, world: &mut World) -> Result<()> {
        self.write(world);
        std::mem::replace(&mut self.outcome, Ok(()))
    }

    fn write(&mut self, world: &mut World) {
        self.note_session_end(world);
        if let Some(path) = self.target() {
            self.outcome = world.save(path);
        }
    }
}
