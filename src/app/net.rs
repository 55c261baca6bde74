//! What a game sees of its session, outside the simulation.

use std::net::SocketAddr;
use std::time::Duration;

use tnx_core::{Soul, World};
use tnx_net::PeerId;
use tnx_net::channel::NetChannel;
use tnx_net::session::{Chat, Client, Letter, Loopback, Mail, Mismatch, Server, Standalone};

pub(super) enum SessionRole<'a> {
    Alone(&'a mut Standalone),
    Server(&'a mut Server),
    Client(&'a mut Client),
}

/// A session, as [`App::on_net`](crate::App::on_net) offers it: chat, the game's own messages, and
/// the figures of each connection. Nothing here is simulation state.
///
/// A host, and a game that is offline, is both the server and one of its clients.
pub struct Net<'a> {
    pub(super) now: Duration,
    pub(super) address: SocketAddr,
    pub(super) role: SessionRole<'a>,
    pub(super) world: &'a mut World,
}

impl Net<'_> {
    /// The world, between two steps. A change to simulation state must go through
    /// [`World::authority`] or a [`Request`](crate::Request): any other is a desync.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// The address of this machine's socket. Offline it is `0.0.0.0:0`.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether this machine is the authority: the server, or offline.
    pub fn is_server(&self) -> bool {
        !matches!(self.role, SessionRole::Client(_))
    }

    /// The channel from this machine's players to the server. A dedicated server has none, nor has a
    /// client that is not let in yet.
    pub fn server(&mut self) -> Option<&mut NetChannel> {
        match &mut self.role {
            SessionRole::Alone(alone) => Some(&mut alone.own.to_server),
            SessionRole::Server(server) => Some(&mut server.own_channels()?.to_server),
            SessionRole::Client(client) => client.game_channel(),
        }
    }

    /// On the authority, each client and its players. A spectator has none, and this machine's own
    /// players come last.
    pub fn clients(&self) -> Vec<(PeerId, Vec<u32>)> {
        let own = (Loopback::CLIENT, self.world.local_players());
        let clients = match &self.role {
            SessionRole::Alone(_) => vec![own],
            SessionRole::Server(server) => {
                let own = Some(own).filter(|(_, players)| !players.is_empty());
                server.clients().chain(own).collect()
            }
            SessionRole::Client(_) => Vec::new(),
        };
        (clients
            .into_iter()
            .map(|(id, players)| (id, players.to_vec())))
        .collect()
    }

    /// On the authority, the channel to a client that is still there.
    pub fn client(&mut self, id: PeerId) -> Option<&mut NetChannel> {
        match (&mut self.role, id == Loopback::CLIENT) {
            (SessionRole::Alone(alone), true) => Some(&mut alone.own.to_client),
            (SessionRole::Server(server), true) => Some(&mut server.own_channels()?.to_client),
            (SessionRole::Server(server), false) => server.channel(id),
            _ => None,
        }
    }

    /// On the server, sends another machine away with its players, or a spectator. It is told `reason`.
    pub fn disconnect(&mut self, id: PeerId, reason: &str) {
        if let SessionRole::Server(server) = &mut self.role {
            server.disconnect(self.now, self.world, id, reason);
        }
    }

    fn mail(&mut self) -> &mut Mail {
        match &mut self.role {
            SessionRole::Alone(alone) => &mut alone.mail,
            SessionRole::Server(server) => server.mail(),
            SessionRole::Client(client) => client.mail(),
        }
    }

    /// The oldest of the game's own messages that has not been taken. Of those that a hook leaves
    /// unread, the latest 4,096 are kept, up to 16 MiB.
    pub fn receive(&mut self) -> Option<Letter> {
        self.mail().next_letter()
    }

    /// Says a line to everyone, this machine included. It is cut to 400 bytes, and dropped on a
    /// client that has no [`server`](Self::server) yet.
    pub fn say(&mut self, text: &str) {
        match &mut self.role {
            SessionRole::Alone(alone) => {
                let soul = self.world.local_souls().next();
                alone.say(soul.map(Soul::player), soul.map_or("", Soul::name), text);
            }
            SessionRole::Server(server) => server.say(text),
            SessionRole::Client(client) => client.say(self.now, text),
        }
    }

    /// The oldest line of chat that has not been taken. Of those left unread, the latest 256 are kept.
    pub fn hear(&mut self) -> Option<Chat> {
        self.mail().next_chat()
    }

    /// On a client, changes the ticks between a press and its effect: at most 128.
    pub fn set_input_delay(&mut self, ticks: u64) {
        if let SessionRole::Client(client) = &mut self.role {
            client.set_input_delay(ticks);
        }
    }

    /// On a client, the latest desync that has been repaired, once. It is logged too.
    pub fn take_mismatch(&mut self) -> Option<Mismatch> {
        match &mut self.role {
            SessionRole::Client(client) => client.take_mismatch(),
            _ => None,
        }
    }
}
