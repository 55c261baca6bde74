//! Keeps every client ready to carry on without this server.

use std::time::Duration;

use super::state::Server;
use crate::datagram::is_alias;
use crate::peer_id::PeerId;
use crate::session::messages::{Enquiry, Gate, Succession};
use crate::session::protocol::code;
use crate::transport::Endpoint;
use crate::trust::{Admission, digest};

impl Server {
    pub(super) fn send_succession(&mut self) {
        if !self.settings.migrates {
            return;
        }
        let succession = self.plan_succession();
        let has_changed = succession != self.succession;
        self.succession = succession;
        for (id, peer) in self
            .peers
            .iter_mut()
            .filter(|(_, peer)| has_changed || !peer.has_succession)
        {
            let channel = self.endpoint.channel(*id);
            peer.has_succession =
                channel.is_some_and(|channel| channel.send(&self.succession).is_ok());
        }
    }

    fn plan_succession(&self) -> Succession {
        let able = self
            .peers
            .iter()
            .filter(|(_, peer)| peer.closes_at.is_none())
            .filter_map(|(id, peer)| {
                Some((
                    *peer.players.first()?,
                    peer.fingerprint?,
                    self.endpoint.address(*id)?,
                ))
            });
        // By player, so that the order is the same under any host. No other machine reaches one on loopback.
        let mut able = Vec::from_iter(able);
        able.sort_by_key(|(player, ..)| *player);
        if able.iter().any(|(.., address)| !address.ip().is_loopback()) {
            able.retain(|(.., address)| !address.ip().is_loopback());
        }
        let successors = able.into_iter().take(Succession::MAX);
        Succession {
            successors: successors
                .map(|(_, own, address)| (own, (!is_alias(address)).then_some(address)))
                .collect(),
            claims: self.claims(),
            gate: match self.settings.admission {
                Admission::Open => Gate::Open,
                Admission::Password(_) => Gate::Password,
                Admission::Token(_) => Gate::Token,
            },
            has_code: self.has_code,
        }
    }

    pub(super) fn answer(&mut self, now: Duration, id: PeerId, enquiry: &Enquiry) {
        let proof = digest(&enquiry.0);
        match self.reservations.iter().any(|it| it.claim.proof == proof) {
            true => _ = self.endpoint.send(id, enquiry),
            false => self.close(now, id, code::REFUSED, "it is of another match"),
        }
    }

    /// Makes [`finish`](Self::finish) tell the clients to carry on, if one of them can.
    pub fn hand_over(&mut self) {
        if !self.succession.successors.is_empty() {
            self.farewell = code::HANDED_OVER;
        }
    }

    pub(super) fn parting_words(&self) -> &'static str {
        match self.farewell {
            code::HANDED_OVER => "the host has left, and the match goes on",
            _ => "the match is over",
        }
    }

    /// Tells them so at once, as its world is about to be replaced. The endpoint has yet to send that.
    pub(crate) fn step_down(mut self, now: Duration) -> Endpoint {
        for id in self.peers.keys().chain(self.awaiting_hello.keys()) {
            self.endpoint
                .close(now, *id, code::HANDED_OVER, "the match has another host");
        }
        self.endpoint
    }
}
