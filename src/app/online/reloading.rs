//! A session across a reload. Nobody says goodbye, so every Soul stays as it is, and each client
//! returns to its players by its secret.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use tnx_core::{Result, World};

use super::state::{Online, Side};
use crate::app::reload::Seats;

impl Online {
    /// Where a client on this machine can join.
    pub(in crate::app) fn address(&self) -> SocketAddr {
        let mut address = self.socket.local_addr();
        match address {
            _ if !address.ip().is_unspecified() => {}
            SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        address
    }

    /// Gives a session that has just opened the seats of the last process.
    pub(super) fn take_seats(&mut self, world: &mut World) {
        let Seats { claims, secret } = std::mem::take(&mut self.seats);
        match &mut self.side {
            Side::Server(server) => server.expect_back(claims, world),
            Side::Client(client) => *client.secret() = secret,
            Side::Offline => {}
        }
    }

    /// Ends the session without a word, and completes a client's recording.
    pub(in crate::app) fn hand_over(&mut self) -> (Seats, Result<()>) {
        let mut seats = std::mem::take(&mut self.seats);
        let mut recorded = Ok(());
        match std::mem::replace(&mut self.side, Side::Offline) {
            Side::Server(server) => seats.claims = server.claims(),
            Side::Client(mut client) => {
                seats.secret = *client.secret();
                recorded = client.leave(self.start.elapsed());
            }
            Side::Offline => {}
        }
        (seats, recorded)
    }
}
