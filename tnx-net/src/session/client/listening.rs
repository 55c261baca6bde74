//! What a client does with each thing that it hears.

use std::time::Duration;

use tnx_core::World;
use tnx_core::netcode::Netcode;

use super::outcome::Ending;
use super::state::{Client, Phase};
use crate::channel::{FIRST_GAME_ID, Incoming, Malformed, Message};
use crate::session::build::Build;
use crate::session::mail::one_line;
use crate::session::messages::{
    Announcement, Batch, Chat, Hello, LargeAnnouncement, LargeBatch, Pace, Restart, Snapshot,
    Succession, Welcome,
};
use crate::session::protocol::{MAX_NAME_BYTES, PROTOCOL, code};
use crate::transport::{CloseReason, TransportEvent};

impl Client {
    pub(super) fn listen(&mut self, now: Duration, world: &World) {
        self.mail.trim();
        // Messages first: a connection's last ones go with the news that it has closed.
        while let Some(id) = self.server
            && let Some(message) = self
                .endpoint
                .channel(id)
                .and_then(|channel| channel.receive())
        {
            if let Err(Malformed(cause)) = self.hear(world, message) {
                self.end(
                    now,
                    Ending::Failed(format!("a bad message from the server: {cause}")),
                );
            }
        }
        while let Some(event) = self.endpoint.next_event() {
            match event {
                TransportEvent::Connected(id) => {
                    self.server = Some(id);
                    let hello = Hello {
                        protocol: PROTOCOL,
                        build: Build::of(world),
                        credential: self.settings.credential.clone(),
                        name: one_line(&self.settings.name, MAX_NAME_BYTES),
                        seats: self.settings.seats,
                        secret: self.secret,
                        is_lockstep: self.settings.lockstep,
                        fingerprint: self.fingerprint,
                    };
                    self.send(now, &hello);
                }
                TransportEvent::Closed(id, reason) => {
                    if self.server.take().is_some() {
                        self.last_channel = self.endpoint.take_channel(id);
                    }
                    self.closed.get_or_insert(match reason {
                        CloseReason::TimedOut | CloseReason::Forgotten => Ending::Silence,
                        CloseReason::ByPeer { code, text } => match code {
                            code::ENDED => Ending::MatchOver,
                            code::HANDED_OVER => Ending::HostLeft,
                            _ => Ending::Failed(text),
                        },
                        other => Ending::Failed(other.to_string()),
                    });
                }
            }
        }
    }

    fn hear(&mut self, world: &World, message: Incoming) -> Result<(), Malformed> {
        match message.id() {
            Batch::ID => self.stream.receive(message.decode()?)?,
            LargeBatch::ID => self.stream.receive(message.decode::<LargeBatch>()?.0)?,
            Announcement::ID => self.announced.hear(message.decode()?),
            LargeAnnouncement::ID => self
                .announced
                .hear(message.decode::<LargeAnnouncement>()?.0),
            Pace::ID => {
                let Pace { stamp, tick } = message.decode()?;
                self.clock.measure(stamp, tick);
            }
            Welcome::ID if matches!(self.phase, Phase::Greeting) => {
                let Welcome { players, secret } = message.decode()?;
                let exist = players.iter().all(|player| *player < world.players());
                if !exist || !players.is_sorted_by(|a, b| a < b) {
                    return Err(Malformed("it offers players that the game does not have"));
                }
                (self.players, self.secret) = (players, Some(secret));
                self.phase = Phase::Loading(None);
            }
            Restart::ID if !matches!(self.phase, Phase::Greeting) => {
                let restart: Restart = message.decode()?;
                if restart.words.len() != world.inputs().all_words().len() {
                    return Err(Malformed("its input is of another size"));
                }
                if self.stream.restart(restart)? && matches!(self.phase, Phase::Playing) {
                    tracing::warn!("too many ticks were missed: starting again from a snapshot");
                    self.phase = Phase::Loading(None);
                }
            }
            Snapshot::ID => self.snapshot = Some(message.decode()?),
            Succession::ID => self.succession = message.decode()?,
            Chat::ID => {
                let Chat { player, name, text } = message.decode()?;
                self.mail.add_chat(Chat::new(player, &name, &text));
            }
            FIRST_GAME_ID.. => self.mail.add_from_server(message),
            _ => return Err(Malformed("it comes out of turn")),
        }
        Ok(())
    }
}
