//! What the server does with each thing that it hears. Whatever is wrong with it costs only the
//! sender's connection.

use std::time::Duration;

use tnx_core::World;
use tnx_core::netcode::{Netcode, Order};

use super::state::Server;
use crate::channel::{FIRST_GAME_ID, Incoming, Malformed, Message};
use crate::peer_id::PeerId;
use crate::session::messages::{Chat, Enquiry, Hello, Issue, Progress, Request, Resync};
use crate::session::protocol::code;
use crate::transport::{CloseReason, TransportEvent};

/// How long a connection may take to say hello.
const HELLO_TIME: Duration = Duration::from_secs(5);

impl Server {
    pub(super) fn listen(&mut self, now: Duration, world: &mut World) {
        self.mail.trim();
        if let Some(own) = &mut self.own_channels {
            own.deliver(now, self.settings.players.first().copied(), &mut self.mail);
        }
        // Messages first: a connection's last ones go with the news that it has closed.
        self.take_messages(now, world);
        while let Some(event) = self.endpoint.next_event() {
            match event {
                TransportEvent::Connected(id) => {
                    _ = self.awaiting_hello.insert(id, now + HELLO_TIME);
                }
                TransportEvent::Closed(id, reason) => {
                    self.awaiting_hello.remove(&id);
                    if let Some(peer) = self.peers.remove(&id) {
                        tracing::info!("{:?} has gone: {reason}", peer.name);
                    }
                    let has_left = matches!(
                        reason,
                        CloseReason::ByPeer {
                            code: code::LEFT,
                            ..
                        }
                    );
                    self.release(world, id, has_left);
                }
            }
        }
    }

    fn take_messages(&mut self, now: Duration, world: &mut World) {
        let mut ids = std::mem::take(&mut self.ids);
        ids.clear();
        ids.extend(self.awaiting_hello.keys().chain(self.peers.keys()));
        for &id in &ids {
            while let Some(message) = self.next_message(id) {
                if self.awaiting_hello.contains_key(&id)
                    && let Ok(enquiry) = message.decode::<Enquiry>()
                {
                    self.answer(now, id, &enquiry);
                } else if self.awaiting_hello.remove(&id).is_some() {
                    self.greet(now, world, id, &message);
                } else if let Err(Malformed(cause)) = self.hear(now, world, id, message) {
                    self.close(
                        now,
                        id,
                        code::MISBEHAVED,
                        &format!("a bad message: {cause}"),
                    );
                }
            }
            if self
                .awaiting_hello
                .get(&id)
                .is_some_and(|deadline| now > *deadline)
            {
                self.close(now, id, code::REFUSED, "no hello came within 5 s");
            }
        }
        self.ids = ids;
    }

    fn next_message(&mut self, id: PeerId) -> Option<Incoming> {
        let is_open = self.peers.contains_key(&id) || self.awaiting_hello.contains_key(&id);
        self.endpoint.channel(id).filter(|_| is_open)?.receive()
    }

    fn greet(&mut self, now: Duration, world: &mut World, id: PeerId, message: &Incoming) {
        let hello = message.decode::<Hello>().map_err(|_| {
            "the client speaks another protocol: use the same version of the game".to_owned()
        });
        if let Err(refusal) = hello.and_then(|hello| self.admit(now, world, id, hello)) {
            self.close(now, id, code::REFUSED, &refusal);
        }
    }

    fn hear(
        &mut self,
        now: Duration,
        world: &mut World,
        id: PeerId,
        message: Incoming,
    ) -> Result<(), Malformed> {
        let Some(peer) = self.peers.get_mut(&id) else {
            return Ok(());
        };
        match message.id() {
            Progress::ID => return peer.hear(world.tick(), &self.log, &message.decode()?),
            _ if peer.closes_at.is_some() => {}
            Resync::ID => {
                let Resync { mismatch } = message.decode()?;
                if let Some(tick) = mismatch.filter(|_| !peer.needs_snapshot) {
                    tracing::warn!(
                        "{:?} has another hash at tick {tick}, and gets a snapshot",
                        peer.name
                    );
                    self.desyncs += 1;
                }
                peer.needs_snapshot = true;
            }
            Request::ID => {
                let Request { player, bytes } = message.decode()?;
                if !peer.players.contains(&player) {
                    return Err(Malformed("it speaks for a player who is not its own"));
                }
                if peer.is_allowed(now) {
                    // With the queue full the request is dropped, as it is past the allowance.
                    let _ = world.send_order(Order::Request { player, bytes });
                }
            }
            Issue::ID => {
                let part: Issue = message.decode()?;
                if !peer.players.contains(&part.player) {
                    return Err(Malformed("it speaks for a player who is not its own"));
                }
                world.waiting_orders().extend(peer.hear_order(now, part)?);
            }
            Chat::ID => {
                let line = Chat::new(
                    peer.players.first().copied(),
                    &peer.name,
                    &message.decode::<Chat>()?.text,
                );
                if peer.is_allowed(now) {
                    self.announce(line);
                }
            }
            FIRST_GAME_ID.. => self
                .mail
                .add_from_client(peer.players.first().copied(), message),
            _ => return Err(Malformed("a client may not send it")),
        }
        Ok(())
    }
}
