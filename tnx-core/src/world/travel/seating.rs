//! How players come and go where no handshake brings them: by their devices, or by a call.

use crate::base::text::plain_text;
use crate::runtime::flow::Decision;
use crate::sim::flow::{Slot, Soul, to_bytes};
use crate::sim::input::SeatNews;
use crate::sim::orders::{Order, Role};
use crate::{Error, Result, World};

impl World {
    /// Lets a person join on the next tick, under the lowest number that no person has, and returns
    /// that. An empty name gets a default.
    ///
    /// # Errors
    ///
    /// If every number is taken, or this world is not standalone: online, the handshake joins.
    pub fn join(&mut self, name: &str) -> Result<u32> {
        if self.ingress.role != Role::Standalone {
            let problem = "online, players join by connecting: `join` is for a standalone world";
            return Err(Error::NotAllowed(problem.to_owned()));
        }
        let first = |slot| {
            let mut slots = 0..self.slots();
            slots
                .find(|player| self.slot(*player) == slot && !self.manager.joining.contains(player))
        };
        let player = first(Slot::Free).or_else(|| first(Slot::Bot));
        let player = player.ok_or_else(|| self.no_room())?;
        self.send_join(player, name).map(|()| player)
    }

    /// Starts a player's grace period on the next tick, as losing their gamepad does.
    ///
    /// # Errors
    ///
    /// On a client, which decides nothing.
    pub fn disconnect(&mut self, player: u32) -> Result<()> {
        self.decide(Order::Disconnect { player })
    }

    /// Ends a player's Soul, or a bot's, on the next tick.
    ///
    /// # Errors
    ///
    /// On a client, which sends [`Request::Leave`](crate::Request::Leave) instead.
    pub fn leave(&mut self, player: u32) -> Result<()> {
        self.decide(Order::Leave { player })
    }

    pub(super) fn send_join(&mut self, player: u32, name: &str) -> Result<()> {
        let name = plain_text(name, Soul::MAX_NAME);
        self.decide(Order::Join { player, name })?;
        self.manager.joining.push(player);
        Ok(())
    }

    /// Synthesises Souls for a standalone world: one for whoever is playing alone, and one for each
    /// device that is used.
    pub(super) fn seat_devices(&mut self) -> Result<()> {
        while let Some((player, news)) = self.ingress.feed.take_news() {
            match (news, self.slot(player)) {
                (SeatNews::Used, Slot::Connected) => {}
                (SeatNews::Used, _) => self.send_join(player, "")?,
                (SeatNews::Lost, _) => self.disconnect(player)?,
            }
        }
        let is_deserted = self.souls().iter().all(Soul::is_bot) && self.manager.joining.is_empty();
        if is_deserted && self.players() > 0 {
            self.send_join(0, "")?;
        }
        Ok(())
    }

    /// Lets a bot join on a later tick, if there is room then. A tick calls
    /// [`add_bot`](crate::Context::add_bot) instead.
    ///
    /// # Errors
    ///
    /// On a client, which decides nothing.
    pub fn join_bot(&mut self, name: &str) -> Result<()> {
        let name = plain_text(name, Soul::MAX_NAME);
        self.decide(Order::Flow(to_bytes(&Decision::AddBot(name))))
    }
}
