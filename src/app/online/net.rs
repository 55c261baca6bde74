//! What a game sees of its session, outside the simulation.

use std::net::SocketAddr;
use std::time::Duration;

use tnx_core::{Result, World};
use tnx_net::PeerId;
use tnx_net::channel::NetChannel;
use tnx_net::session::{Chat, Letter, Mail, Mismatch};

use super::Side;
use crate::App;

impl App {
    /// Runs on each tick of an online session, before its step. An error ends the run.
    pub fn on_net(mut self, hook: impl FnMut(&mut Net<'_>) -> Result<()> + Send + 'static) -> Self {
        self.net_hooks.push(Box::new(hook));
        self
    }
}

/// A session, as [`App::on_net`](crate::App::on_net) offers it: chat, the game's own messages, and
/// the figures of each connection. Nothing here is simulation state.
pub struct Net<'a> {
    now: Duration,
    address: SocketAddr,
    side: &'a mut Side,
    world: &'a mut World,
}

impl<'a> Net<'a> {
    pub(super) fn new(
        now: Duration,
        address: SocketAddr,
        side: &'a mut Side,
        world: &'a mut World,
    ) -> Self {
        Self {
            now,
            address,
            side,
            world,
        }
    }

    /// The world, between two steps. A change to simulation state must go through
    /// [`World::authority`] or a [`Request`](crate::Request): any other is a desync.
    pub fn world(&mut self) -> &mut World {
        self.world
    }

    /// The address of this machine's socket.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether this is the server.
    pub fn is_server(&self) -> bool {
        matches!(self.side, Side::Server(_))
    }

    /// On a client, the channel to its server once that has let it in.
    pub fn server(&mut self) -> Option<&mut NetChannel> {
        match self.side {
            Side::Client(client) if client.is_admitted() => client.channel(),
            _ => None,
        }
    }

    /// On the server, each client and its players. A spectator has none.
    pub fn clients(&self) -> Vec<(PeerId, Vec<u32>)> {
        match &*self.side {
            Side::Server(server) => server
                .clients()
                .map(|(id, players)| (id, players.to_vec()))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// On the server, the channel to a client that is still there.
    pub fn client(&mut self, id: PeerId) -> Option<&mut NetChannel> {
        match self.side {
            Side::Server(server) => server.channel(id),
            _ => None,
        }
    }

    fn mail(&mut self) -> Option<&mut Mail> {
        match self.side {
            Side::Server(server) => Some(server.mail()),
            Side::Client(client) => Some(client.mail()),
            Side::Offline => None,
        }
    }

    /// The oldest of the game's own messages that has not been taken. Of those that a hook leaves
    /// unread, the latest 4,096 are kept, up to 16 MiB.
    pub fn receive(&mut self) -> Option<Letter> {
        self.mail()?.next_letter()
    }

    /// Says a line to everyone, this machine included. It is cut to 400 bytes, and dropped on a
    /// client that has no [`server`](Self::server) yet.
    pub fn say(&mut self, text: &str) {
        match self.side {
            Side::Server(server) => server.say(text),
            Side::Client(client) => client.say(self.now, text),
            Side::Offline => {}
        }
    }

    /// The oldest line of chat that has not been taken. Of those left unread, the latest 256 are kept.
    pub fn hear(&mut self) -> Option<Chat> {
        self.mail()?.next_chat()
    }

    /// On a client, changes the ticks between a press and its effect: at most 128.
    pub fn set_input_delay(&mut self, ticks: u64) {
        if let Side::Client(client) = self.side {
            client.set_input_delay(ticks);
        }
    }

    /// On a client, the latest desync that has been repaired, once. It is logged too.
    pub fn take_mismatch(&mut self) -> Option<Mismatch> {
        match self.side {
            Side::Client(client) => client.take_mismatch(),
            _ => None,
        }
    }
}
