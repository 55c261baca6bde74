//! `--save`: decides which state of a run is its game, and writes that.
//!
//! Invariant: what a client holds before it has joined, or what it or a dedicated server holds
//! once the match is over, never replaces a save.

use std::path::Path;
use std::sync::Arc;

use tnx_core::netcode::{Netcode, Role};
use tnx_core::{Result, World};

use super::flags::RunFlags;

/// What the world is to the save.
#[derive(PartialEq)]
enum Holds {
    /// No game: a client has yet to join, or the run has left its match for these states.
    Menu(Vec<String>),
    Game,
    /// A match, which the world saves by itself as it ends.
    Match,
    /// Another's match, which a menu has joined. The file has the player's own game meanwhile.
    #[cfg(feature = "net")]
    Visit,
}

pub(super) struct Saver {
    path: Option<Arc<Path>>,
    /// Whether the run is of a match that it cannot start again.
    is_for_match: bool,
    holds: Holds,
    /// That of the latest write.
    outcome: Result<()>,
}

impl Saver {
    pub(super) fn new(flags: &RunFlags) -> Self {
        Self {
            path: flags.save.as_deref().map(Arc::from),
            is_for_match: flags.net.join.is_some() || flags.net.serve.is_some(),
            holds: (flags.net.join.as_ref()).map_or(Holds::Game, |_| Holds::Menu(Vec::new())),
            outcome: Ok(()),
        }
    }

    /// Comes after each tick that has succeeded.
    pub(super) fn note_tick(&mut self, world: &mut World) {
        self.note_session_end(world);
        let in_match = world.role() != Role::Standalone && world.requires_session();
        if let Holds::Menu(menu) = &self.holds {
            let has_joined = world.role() == Role::Client && menu.is_empty();
            let plays_alone =
                !world.requires_session() && !world.is_empty() && world.states() != menu;
            if in_match || has_joined || plays_alone {
                self.holds = Holds::Game;
            }
        }
        if self.is_for_match && in_match && self.holds == Holds::Game {
            self.holds = Holds::Match;
            world.save_when_session_ends(self.path.as_deref().map(Path::to_owned));
        }
    }

    fn note_session_end(&mut self, world: &mut World) {
        if let Some(outcome) = world.take_session_save() {
            self.outcome = outcome;
            self.holds = Holds::Menu(world.states().to_vec());
        }
    }

    /// Where the game would be saved now.
    pub(super) fn target(&self) -> Option<Arc<Path>> {
        self.path
            .clone()
            .filter(|_| matches!(self.holds, Holds::Game | Holds::Match))
    }

    /// The world has been loaded from a menu, and so is a game.
    pub(super) fn note_load(&mut self) {
        self.holds = Holds::Game;
    }

    /// Saves the player's own game, before a menu's join replaces it.
    #[cfg(feature = "net")]
    pub(super) fn begin_visit(&mut self, world: &mut World) {
        self.write(world);
        if self.target().is_some() {
            self.holds = Holds::Visit;
        }
    }

    /// The join has ended before it replaced anything.
    #[cfg(feature = "net")]
    pub(super) fn cancel_visit(&mut self) {
        if self.holds == Holds::Visit {
            self.holds = Holds::Game;
        }
    }

    /// Saves the match's world, and then lets `end` replace it. After a visit, the player's own game goes on instead.
    #[cfg(feature = "net")]
    pub(super) fn end_match<T>(
        &mut self,
        world: &mut World,
        end: impl FnOnce(&mut World) -> T,
    ) -> T {
        self.write(world);
        world.save_when_session_ends(None);
        let outcome = end(world);
        let own = self
            .path
            .as_ref()
            .filter(|_| self.holds == Holds::Visit && self.outcome.is_ok());
        self.holds = match own.is_some_and(|path| world.load(path).is_ok()) {
            true => {
                // They are for the match's players.
                world.waiting_orders().clear();
                Holds::Game
            }
            false => Holds::Menu(world.states().to_vec()),
        };
        outcome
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
