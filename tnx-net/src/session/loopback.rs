//! The connection between an authority and its own players, who send and call as a client does.

use std::time::Duration;

use super::mail::Mail;
use super::messages::Chat;
use crate::channel::{Limits, NetChannel};
use crate::peer_id::PeerId;

/// Both ends of it. They have the limits of any other connection.
pub struct Loopback {
    /// The players' end.
    pub to_server: NetChannel,
    /// The authority's end.
    pub to_client: NetChannel,
}

impl Default for Loopback {
    fn default() -> Self {
        Self {
            to_server: NetChannel::new(PeerId(u64::MAX - 1), Limits::FROM_SERVER, Duration::ZERO),
            to_client: NetChannel::new(Self::CLIENT, Limits::FROM_CLIENT, Duration::ZERO),
        }
    }
}

impl Loopback {
    /// The authority's name for the connection.
    pub const CLIENT: PeerId = PeerId(u64::MAX);

    /// Turns what each end has sent into letters. `player` is the first on this machine.
    pub fn deliver(&mut self, now: Duration, player: Option<u32>, mail: &mut Mail) {
        let up = &mut self.to_server;
        let down = &mut self.to_client;
        (up.now, down.now) = (now, now);
        let delivered = up.deliver_to(down).and_then(|()| down.deliver_to(up));
        while let Some(message) = down.receive() {
            mail.add_from_client(player, message);
        }
        while let Some(message) = up.receive() {
            mail.add_from_server(message);
        }
        if let Err(text) = delivered {
            tracing::warn!(
                "this machine's own channel starts afresh, as a limit was broken: {text}"
            );
            *self = Self::default();
        }
    }
}

/// Chat and messages with no session, where the world is its own authority.
#[derive(Default)]
pub struct Standalone {
    /// The only connection.
    pub own: Loopback,
    /// What has arrived by it.
    pub mail: Mail,
}

impl Standalone {
    /// Comes before each tick.
    pub fn deliver(&mut self, now: Duration, player: Option<u32>) {
        self.mail.trim();
        self.own.deliver(now, player, &mut self.mail);
    }

    /// Says a line of chat, which only this machine hears.
    pub fn say(&mut self, player: Option<u32>, name: &str, text: &str) {
        self.mail.add_chat(Chat::new(player, name, text));
    }
}
