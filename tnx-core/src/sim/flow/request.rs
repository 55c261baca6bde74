//! What a player asks of the flow from outside the simulation, such as from a menu.

use super::roster::Roster;
use super::{Presence, Soul};
use crate::Data;

/// A player's wish. It enters the simulation on a tick, as input does.
#[derive(Clone, Debug, PartialEq, Eq, Data)]
#[non_exhaustive]
pub enum Request {
    /// To be ready, or not.
    Ready(bool),
    /// To watch, or to play again.
    Spectate(bool),
    /// To change sides, once [`WithTeamAssignment`](crate::WithTeamAssignment) allows it.
    Team(u32),
    /// Another name.
    Rename(String),
    /// A number whose meaning is the game's, such as a menu's item: see [`Soul::choice`].
    Choose(u32),
    /// To leave at once, with no grace period.
    Leave,
}

impl Roster {
    pub fn grant(&mut self, player: u32, request: Request) {
        let soul = self.get_mut(player);
        let Some(soul) = soul.filter(|soul| soul.presence == Presence::Connected) else {
            return;
        };
        match request {
            Request::Ready(ready) => soul.ready = ready,
            Request::Spectate(spectating) => soul.spectating = spectating,
            Request::Team(team) => soul.wanted_team = Some(team),
            Request::Rename(name) => soul.rename(&name),
            Request::Choose(_) if soul.next_choices.len() >= Soul::MAX_CHOICES => {}
            Request::Choose(choice) => soul.next_choices.push_back(choice),
            Request::Leave => self.remove(player),
        }
    }
}
