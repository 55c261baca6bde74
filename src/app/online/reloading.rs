//! A session across a reload. Nobody says goodbye, so every Soul stays as it is, and each client
//! returns to its players by its secret.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use tnx_core::{Result, World};

use super::state::Online;
use crate::app::reload::Seats;

impl Online {
    /// Where a client on this machine can join.
    pub(in crate::app) fn address(&self) -> Option<SocketAddr> {
        let mut address = self.plan.as_ref()?.socket.local_addr();
        match address {
            _ if !address.ip().is_unspecified() => {}
            SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        Some(address)
    }

    /// Gives a session that has just opened the seats of the last process.
    pub(super) fn take_seats(&mut self, world: &mut World) {
        let Seats { claims, secret } = std::mem::take(&mut self.seats);
        let Some(node) = &mut self.node else { return };
        if let Some(server) = node.server() {
            server.expect_back(claims, world);
        } else if let Some(client) = node.client() {
            *client.secret() = secret;
        }
    }

    /// Ends the session without a word, and completes a client's recording.
    pub(in crate::app) fn hand_over(&mut self) -> (Seats, Result<()>) {
        let mut seats = std::mem::take(&mut self.seats);
        let mut recorded = Ok(());
        if let Some(mut node) = self.node.take() {
            seats.claims = node
                .server()
                .map(|server| server.claims())
                .unwrap_or_default();
            if let Some(client) = node.client() {
                seats.secret = *client.secret();
                recorded = client.leave(self.start.elapsed());
            }
        }
        (seats, recorded)
    }
}
