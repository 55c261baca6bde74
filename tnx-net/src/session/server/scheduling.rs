//! Puts each of the game's orders on a tick just beyond the clients' guesses, and tells them ahead, so
//! that it causes no correction.

use std::time::Duration;

use tnx_core::World;
use tnx_core::netcode::{Netcode, Order};

use super::state::{Scheduled, Server};
use crate::session::batch::BATCH_TICKS;
use crate::session::messages::{Announcement, LargeAnnouncement};
use crate::session::protocol::WINDOW;

/// The ticks after which an announcement is sent again, in case it is lost.
const REPEAT_TICKS: u64 = 4;
/// What a link is taken to carry in a tick: 2 Mbit/s.
const BYTES_PER_TICK: usize = 512;

impl Server {
    /// Before a tick: schedules the orders that have come, and hands over the one that is due.
    pub(super) fn schedule_orders(&mut self, world: &mut World) {
        let now = world.tick();
        let waiting = world.waiting_orders();
        let is_players = |order: &Order| matches!(order, Order::Player { .. });
        while let Some(at) = waiting.iter().position(is_players)
            && let Some(order) = waiting.remove(at)
        {
            self.schedule(order, now);
        }
        for scheduled in &self.scheduled {
            let is_first = scheduled.since == now;
            let guessers = self
                .peers
                .iter()
                .filter(|(_, peer)| peer.reach(Duration::ZERO).is_some());
            for (id, _) in guessers.filter(|_| is_first || scheduled.since + REPEAT_TICKS == now) {
                if let Some(channel) = self.endpoint.channel(*id) {
                    // A client that misses it corrects once the tick is confirmed.
                    let _ = scheduled.announce(is_first, channel);
                }
            }
        }
        if let Some(due) = self.scheduled.pop_front_if(|next| next.tick <= now) {
            waiting.push_front(due.order);
        }
    }

    /// A player's orders go out one after another, at the pace of a link. They hold up nobody else's.
    fn schedule(&mut self, order: Order, now: u64) {
        let player_of = |order: &Order| match order {
            Order::Player { player, .. } => Some(*player),
            _ => None,
        };
        let reach = self.furthest_guess();
        let has_peers = !self.peers.is_empty();
        let sending =
            |order: &Order| (order.payload().len() / BYTES_PER_TICK) as u64 * u64::from(has_peers);
        let last = (self.scheduled.iter()).rfind(|it| player_of(&it.order) == player_of(&order));
        let since = last
            .map_or(0, |last| last.since + sending(&last.order))
            .max(now);
        let ahead = reach.map_or(0, |reach| reach.min(WINDOW) + REPEAT_TICKS + BATCH_TICKS);
        let mut tick = (since + sending(&order) + ahead).max(last.map_or(0, |last| last.tick));
        let mut at = self.scheduled.partition_point(|it| it.tick < tick);
        // One to a tick, so that the tick names it.
        while self.scheduled.get(at).is_some_and(|it| it.tick == tick) {
            (at, tick) = (at + 1, tick + 1);
        }
        self.scheduled.insert(at, Scheduled { tick, since, order });
    }

    fn furthest_guess(&mut self) -> Option<u64> {
        let reaches = self
            .peers
            .iter()
            .filter_map(|(id, peer)| peer.reach(self.endpoint.channel(*id)?.stats().rtt));
        reaches.max()
    }
}

impl Scheduled {
    fn announce(
        &self,
        is_first: bool,
        channel: &mut crate::channel::NetChannel,
    ) -> crate::error::Result<()> {
        let Order::Player { player, bytes } = &self.order else {
            return Ok(());
        };
        let announcement = |part, parts, bytes: &[u8]| Announcement {
            tick: self.tick,
            player: *player,
            part,
            parts,
            bytes: bytes.to_vec(),
        };
        let chunks = bytes.chunks(Announcement::PART_BYTES);
        match u8::try_from(chunks.len()) {
            Ok(parts @ ..=Announcement::MAX_PARTS) => (0..)
                .zip(chunks)
                .try_for_each(|(part, bytes)| channel.send(&announcement(part, parts, bytes))),
            _ if is_first => channel.send(&LargeAnnouncement(announcement(0, 1, bytes))),
            _ => Ok(()),
        }
    }
}
