//! `--save`: decides which state of a run is its game, and writes that.
//!
//! Invariant: what a client holds before it has joined, or at the menu to which it has fallen back,
//! never replaces a save.

use std::path::PathBuf;

use tnx_core::netcode::{Netcode, Role};
use tnx_core::{Result, World};

use super::flags::RunFlags;

pub(super) struct Saver {
    path: Option<PathBuf>,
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
            path: flags.save.clone(),
            has_game: flags.net.join.is_none(),
            menu: Vec::new(),
            outcome: Ok(()),
        }
    }

    /// Comes after each tick that has succeeded.
    pub(super) fn note_tick(&mut self, world: &World) {
        let plays_alone =
            || !world.requires_session() && !world.is_empty() && world.states() != self.menu;
        self.has_game = self.has_game || world.role() == Role::Client || plays_alone();
    }

    /// As `World::fall_back`, which ends the match's world, but saves that first.
    #[cfg(feature = "net")]
    pub(super) fn fall_back(&mut self, world: &mut World, cause: &str) -> Result<bool> {
        self.write(world);
        self.has_game = false;
        let has_menu = world.fall_back(Some(cause))?;
        self.menu = world.states().to_vec();
        Ok(has_menu)
    }

    pub(super) fn finish(&mut self, world: &World) -> Result<()> {
        self.write(world);
        std::mem::replace(&mut self.outcome, Ok(()))
    }

    fn write(&mut self, world: &World) {
        if let Some(path) = self.path.as_ref().filter(|_| self.has_game) {
            self.outcome = world.save(path);
        }
    }
}
