//! One player.

use std::collections::VecDeque;

use smart_default::SmartDefault;

use crate::base::text::plain_text;
use crate::{Data, EntityId};

/// A player, as opposed to the Body that they play. It survives every travel but a new session.
#[derive(Clone, Debug, Default, PartialEq, Data)]
pub struct Soul {
    pub(crate) player: u32,
    pub(crate) name: String,
    pub(crate) presence: Presence,
    /// Whether the game mode believes them away. `None` until it has met them.
    pub(crate) known_away: Option<bool>,
    pub(crate) late: bool,
    pub(crate) spectating: bool,
    pub(crate) ready: bool,
    pub(crate) team: Option<u32>,
    pub(crate) wanted_team: Option<u32>,
    pub(crate) life: Life,
    /// The Body that the game mode made.
    pub(crate) own: Option<EntityId>,
    pub(crate) possessed: Option<EntityId>,
    /// The choice that this tick shows, and those that wait for later ones.
    pub(crate) choice: Option<u32>,
    pub(super) next_choices: VecDeque<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Data)]
pub(crate) enum Presence {
    #[default]
    Connected,
    /// For so many ticks.
    Away(u32),
    /// With its input on this tick and the last, which is idle while empty.
    Bot { now: Vec<u32>, before: Vec<u32> },
}

#[derive(Clone, Copy, Debug, PartialEq, Data, SmartDefault)]
pub(crate) enum Life {
    /// Owed a Body, for so many ticks.
    #[default]
    Waiting(u32),
    Alive,
    Dead,
    /// Dead for so many more ticks.
    Respawning(u32),
}

impl Soul {
    /// The most characters in a name. A longer one is cut.
    pub const MAX_NAME: usize = 32;
    /// The most choices that can wait. Further ones are dropped.
    pub(crate) const MAX_CHOICES: usize = 64;

    /// The player's number, as in [`Context::input`](crate::Context::input).
    pub fn player(&self) -> u32 {
        self.player
    }

    /// One line of text, never empty. The player chose it, so never treat it as markup or a path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The entity that they control: the one possessed, or else their own. One that is despawned
    /// stays here until the next tick.
    pub fn body(&self) -> Option<EntityId> {
        self.possessed.or(self.own)
    }

    /// Whether the game mode plays for them.
    pub fn is_bot(&self) -> bool {
        matches!(self.presence, Presence::Bot { .. })
    }

    /// Whether their device or connection is lost, and the grace period is running.
    pub fn is_away(&self) -> bool {
        matches!(self.presence, Presence::Away(_))
    }

    /// Whether they only watch: with no Body, no team and no say in a lobby.
    pub fn is_spectator(&self) -> bool {
        self.spectating
    }

    /// Whether they are neither away nor a spectator.
    pub fn is_playing(&self) -> bool {
        !self.is_away() && !self.spectating
    }

    /// Whether they joined after the game mode's lobby closed, or with no lobby, after another
    /// person had begun to play.
    pub fn is_late(&self) -> bool {
        self.late
    }

    /// Whether they have said that they are ready, to the present game mode. A bot always is.
    pub fn is_ready(&self) -> bool {
        self.ready || self.is_bot()
    }

    /// Whether they have lost their Body, and are not yet owed another.
    pub fn is_dead(&self) -> bool {
        matches!(self.life, Life::Dead | Life::Respawning(_))
    }

    /// The ticks until they are owed another Body, if a respawn is under way.
    pub fn respawns_in(&self) -> Option<u32> {
        match self.life {
            Life::Respawning(left) => Some(left),
            _ => None,
        }
    }

    /// Their team, numbered from 0.
    pub fn team(&self) -> Option<u32> {
        self.team
    }

    /// The number in a [`Request::Choose`](crate::Request::Choose), for one tick and one
    /// `physics_step`. Several take turns.
    pub fn choice(&self) -> Option<u32> {
        self.choice
    }

    /// Takes the name, unless nothing of it can be shown.
    pub(crate) fn rename(&mut self, name: &str) {
        let name = plain_text(name, Self::MAX_NAME);
        if !name.is_empty() {
            self.name = name;
        }
    }
}
