//! What gameplay may ask of Souls, and do to them.
//!
//! Each call that changes one fails if there is no such Soul, and in Scalar Update.

use crate::base::text::plain_text;
use crate::sim::flow::{Life, Presence, Slot, Soul, to_bytes};
use crate::sim::input::Inputs;
use crate::sim::orders::Order;
use crate::{Context, EntityId, Error, Input, Request, Result};

impl Context {
    /// Every Soul, by player.
    pub fn souls(&self) -> &[Soul] {
        &self.sim.flow.roster.souls
    }

    /// One player's Soul.
    pub fn soul(&self, player: u32) -> Option<&Soul> {
        self.sim.flow.roster.get(player)
    }

    /// The Souls of the people on this machine. They differ between peers, so a tick gets none.
    pub fn local_souls(&self) -> impl Iterator<Item = &Soul> {
        let souls = self
            .local_players()
            .iter()
            .filter_map(|player| self.soul(*player));
        souls.filter(|soul| !soul.is_bot())
    }

    /// The Soul that controls an entity, or whose own Body it is.
    pub fn soul_of(&self, body: impl Into<EntityId>) -> Option<&Soul> {
        let body = Some(body.into());
        (self.souls().iter()).find(|soul| soul.own == body || soul.possessed == body)
    }

    pub(crate) fn slot(&self, player: u32) -> Slot {
        self.sim.flow.roster.slot(player)
    }

    /// One past the highest number that a Soul can have.
    pub(crate) fn slots(&self) -> u32 {
        match self.players() {
            0 => Inputs::MAX_PLAYERS,
            declared => declared,
        }
    }

    fn change_soul(&mut self, player: u32) -> Result<&mut Soul> {
        let roster = &mut self.change_flow("a change to a Soul")?.roster;
        roster.get_mut(player).ok_or(Error::NoSoul(player))
    }

    /// Says whether a player is ready.
    pub fn set_ready(&mut self, player: u32, ready: bool) -> Result<()> {
        self.change_soul(player).map(|soul| soul.ready = ready)
    }

    /// Makes a player a spectator, whose Body goes on the next tick, or lets them play again.
    pub fn set_spectating(&mut self, player: u32, spectating: bool) -> Result<()> {
        (self.change_soul(player)).map(|soul| soul.spectating = spectating)
    }

    /// Puts a player in a team, however uneven that leaves them.
    pub fn set_team(&mut self, player: u32, team: u32) -> Result<()> {
        (self.change_soul(player)).map(|soul| (soul.team, soul.wanted_team) = (Some(team), None))
    }

    /// Lets a player change sides once [`WithTeamAssignment`](crate::WithTeamAssignment) allows it.
    pub fn ask_for_team(&mut self, player: u32, team: u32) -> Result<()> {
        (self.change_soul(player)).map(|soul| soul.wanted_team = Some(team))
    }

    /// Owes a dead player a Body now: for a new round, say.
    pub fn revive(&mut self, player: u32) -> Result<()> {
        let soul = self.change_soul(player)?;
        if soul.is_dead() {
            soul.life = Life::default();
        }
        Ok(())
    }

    /// Ends a Soul, as if its player had left.
    pub fn kick(&mut self, player: u32) -> Result<()> {
        self.change_soul(player)?;
        self.sim.flow.roster.remove(player);
        Ok(())
    }

    /// Gives a player control of an entity. Their own Body stays where it is, and they return to it
    /// when this one dies or is [released](Self::release).
    ///
    /// # Errors
    ///
    /// If the entity is stale, local or another Soul's, or the player is away or a spectator.
    pub fn possess(&mut self, player: u32, body: impl Into<EntityId>) -> Result<()> {
        let body = body.into();
        self.check_body(player, body)?;
        let soul = self.change_soul(player)?;
        if !soul.is_playing() {
            return Err(Error::NotAllowed(format!(
                "player {player} cannot possess {body:?}: they are away or a spectator"
            )));
        }
        soul.possessed = Some(body).filter(|_| soul.own != Some(body));
        soul.life = Life::Alive;
        Ok(())
    }

    pub(super) fn check_body(&self, player: u32, body: EntityId) -> Result<()> {
        let table = self.entities.locate_any(body)?.table;
        let reason = match self.soul_of(body) {
            _ if !self.entities.store.tables[table].is_simulated() => {
                "it is local, so peers may lack it: make it Temporal".to_owned()
            }
            Some(other) if other.player != player => {
                format!("player {} has it: `release` it first", other.player)
            }
            _ => return Ok(()),
        };
        Err(Error::NotAllowed(format!(
            "{body:?} cannot be the Body of player {player}, as {reason}"
        )))
    }

    /// Lets go of the entity that a player controls, which stays in the world, and returns it. A
    /// player who is left with none counts as dead.
    pub fn release(&mut self, player: u32) -> Result<Option<EntityId>> {
        let soul = self.change_soul(player)?;
        Ok(soul.possessed.take().or_else(|| soul.own.take()))
    }

    /// Adds a bot under the highest free number, and returns that. An empty name gets a default.
    /// A person who joins under that number takes its place.
    ///
    /// # Errors
    ///
    /// If every number is taken.
    pub fn add_bot(&mut self, name: &str) -> Result<u32> {
        let mut slots = 0..self.slots();
        let free = slots.rfind(|player| self.slot(*player) == Slot::Free);
        let player = free.ok_or_else(|| self.no_room())?;
        let (now, before) = Default::default();
        let roster = &mut self.change_flow("adding a bot")?.roster;
        roster.add(player, name, Presence::Bot { now, before });
        Ok(player)
    }

    pub(crate) fn no_room(&self) -> Error {
        let advice = "declare the input for more";
        Error::overflow("another player", self.slots() as usize, advice)
    }

    /// Sets a bot's input, which [`input`](Self::input) gives from now until the next call.
    ///
    /// # Errors
    ///
    /// If the player is no bot, or `I` is not the declared input.
    pub fn drive<I: Input>(&mut self, player: u32, input: &I) -> Result<()> {
        let words = self.sim.inputs.words_of(player, input)?;
        let Presence::Bot { now, .. } = &mut self.change_soul(player)?.presence else {
            return Err(Error::NotAllowed(format!(
                "player {player} is a person, and only a bot can be driven"
            )));
        };
        *now = words;
        Ok(())
    }

    /// Visits each player. `visit` may add and remove Souls.
    pub(super) fn each_player(&mut self, mut visit: impl FnMut(&mut Self, u32)) {
        let mut next = 0;
        while let Some(player) = self.sim.flow.roster.first_from(next) {
            visit(self, player);
            next = player + 1;
        }
    }

    /// Sends a player's request to a later tick, from Scalar Update or between steps.
    ///
    /// # Errors
    ///
    /// In a tick or a travel's hook, which change Souls directly, and if too many orders are waiting.
    pub fn request(&mut self, player: u32, mut request: Request) -> Result<()> {
        if self.runs_on_every_peer() {
            return Err(Error::NotAllowed(
                "a tick or a travel cannot send a request, as every peer would: call `set_ready` or its like"
                    .to_owned(),
            ));
        }
        if let Request::Rename(name) = &mut request {
            *name = plain_text(name, Soul::MAX_NAME);
        }
        let bytes = to_bytes(&request);
        self.send_order(Order::Request { player, bytes })
    }
}
