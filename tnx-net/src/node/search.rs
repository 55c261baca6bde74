//! Looks for a match whose host has fallen silent or left, by calling all who may have it now.

use std::net::SocketAddr;
use std::time::Duration;

use super::target::Target;
use crate::relay::Router;
use crate::session::Enquiry;
use crate::transport::{CloseReason, Endpoint, TransportEvent};

/// QUIC waits ever longer between its tries, so a call that nobody has answered starts afresh this often.
const REDIAL: Duration = Duration::from_millis(1500);

pub(super) struct Call {
    pub target: Target,
    pub address: SocketAddr,
    pub endpoint: Endpoint,
    /// When to start afresh, until something has come back.
    redial: Option<Duration>,
    has_enquired: bool,
}

impl Call {
    /// With a secret, only once the server has said that it keeps that one's players.
    fn is_through(&mut self, secret: Option<[u8; 16]>) -> Option<()> {
        let TransportEvent::Connected(id) = *self.endpoint.latest_event()? else {
            return None;
        };
        let Some(secret) = secret else {
            return Some(());
        };
        let channel = self.endpoint.channel(id)?;
        if !std::mem::replace(&mut self.has_enquired, true) {
            channel.send(&Enquiry(secret)).ok()?;
        }
        channel.receive().map(drop)
    }
}

pub(super) struct Search {
    /// The first choice first.
    pub calls: Vec<Call>,
    /// Why the last call that was given up failed.
    pub failure: Option<String>,
    seed: Option<u64>,
}

impl Search {
    pub fn new(
        now: Duration,
        targets: &[Target],
        mut router: Option<&mut Router>,
        seed: Option<u64>,
    ) -> Self {
        let calls = targets.iter().filter_map(|target| {
            let address = target.locate(router.as_deref_mut()).ok()?;
            let endpoint = target.dial(address, now, seed).ok()?;
            Some(Call {
                target: target.clone(),
                address,
                endpoint,
                redial: Some(now + REDIAL),
                has_enquired: false,
            })
        });
        Self {
            calls: calls.collect(),
            failure: None,
            seed,
        }
    }

    pub fn receive(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        for call in self.calls.iter_mut().filter(|call| call.address == from) {
            call.redial = None;
            call.endpoint.receive(now, from, datagram);
        }
    }

    /// The best call that has got through. One who has a match to lose gives its `secret`, as a host that has been
    /// started anew answers too.
    pub fn poll(&mut self, now: Duration, secret: Option<[u8; 16]>) -> Option<Call> {
        self.seed = self.seed.map(|seed| seed.wrapping_add(1));
        self.calls.retain_mut(|call| {
            match call.endpoint.latest_event() {
                Some(TransportEvent::Closed(_, CloseReason::TimedOut | CloseReason::Forgotten)) => {
                }
                Some(TransportEvent::Closed(_, reason)) => {
                    self.failure = Some(reason.to_string());
                    return false;
                }
                None if call.redial.is_some_and(|due| now >= due) => {}
                _ => return true,
            }
            (call.redial, call.has_enquired) = (Some(now + REDIAL), false);
            let endpoint = call.target.dial(call.address, now, self.seed);
            endpoint.map(|endpoint| call.endpoint = endpoint).is_ok()
        });
        let at = self
            .calls
            .iter_mut()
            .position(|call| call.is_through(secret).is_some())?;
        Some(self.calls.remove(at))
    }
}
