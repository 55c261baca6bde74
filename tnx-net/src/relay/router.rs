//! A game's side of a relay. Each peer that it meets there gets an alias, which is all that QUIC sees, so a
//! connection goes on while its path changes.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use super::packet::{Ask, Id, LIFETIME, MAX_ROUTES, Packet, Place, Refusal};
use crate::allowance::Allowance;
use crate::datagram::{is_alias, is_local};
use crate::trust::{Code, digest, random_secret};

/// The time between two asks: until one is granted, and then to keep the routers' ports open.
const RETRY: Duration = Duration::from_millis(250);
const RENEW: Duration = Duration::from_secs(2);
/// How long the two ends look for a direct path, and the time between their tries.
const PUNCH_TIME: Duration = Duration::from_secs(4);
const PUNCH_PERIOD: Duration = Duration::from_millis(100);
/// The time between pings on a direct path, and the silence after which the relay takes over again.
const PING_PERIOD: Duration = Duration::from_millis(400);
const PATH_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_CANDIDATES: usize = 4;
const MAX_REPLIES: usize = 256;
/// A relay that has not answered for this long counts as down.
const SILENCE: Duration = Duration::from_secs(4);

/// Where a relay is, and what to tell it.
#[derive(Clone, Copy, Debug)]
pub struct RelayAddress {
    /// The relay's.
    pub remote: SocketAddr,
    /// This socket's on its own network, by which peers behind the same router reach it.
    pub local: Option<SocketAddr>,
}

/// A standing request to the relay.
struct Request {
    id: Id,
    code: Code,
    due: Duration,
    answer: Option<Result<(), Refusal>>,
    /// When the oldest ask went that has no answer yet.
    unanswered: Option<Duration>,
}

struct Route {
    id: Id,
    alias: SocketAddr,
    /// Only this end knows it.
    secret: [u8; 16],
    /// A guest's. A host's routes come unasked.
    request: Option<Request>,
    candidates: Vec<SocketAddr>,
    /// The candidate that has answered, and when it last did.
    direct: Option<(SocketAddr, Duration)>,
    challenges: Allowance,
    punch_until: Duration,
    next_ping: Duration,
    heard: Duration,
}

impl Route {
    /// What only a machine at `address` gets to see.
    fn challenge(&self, address: SocketAddr) -> [u8; 8] {
        digest(&[&self.secret, address.to_string().as_bytes()].concat())
    }

    fn add_candidate(&mut self, now: Duration, address: SocketAddr) {
        if !self.candidates.contains(&address) {
            self.candidates.insert(0, address);
            self.candidates.truncate(MAX_CANDIDATES);
            self.punch_until = now + PUNCH_TIME;
        }
    }

    fn ping(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        if self
            .direct
            .take_if(|(_, heard)| now > *heard + PATH_TIMEOUT)
            .is_some()
        {
            self.punch_until = now + PUNCH_TIME;
        }
        let (targets, period) = match &self.direct {
            _ if now < self.next_ping => return,
            Some((address, _)) => (std::slice::from_ref(address), PING_PERIOD),
            None if now < self.punch_until => (&self.candidates[..], PUNCH_PERIOD),
            None => return,
        };
        self.next_ping = now + period;
        targets
            .iter()
            .for_each(|to| Packet::Ping(self.id, self.challenge(*to)).send(*to, send));
    }
}

pub(crate) struct Router {
    relay: RelayAddress,
    cookie: [u8; 8],
    hosting: Option<Request>,
    routes: Vec<Route>,
    aliases: u32,
    replies: Vec<(SocketAddr, Packet<'static>)>,
}

impl Router {
    pub fn new(relay: RelayAddress) -> Self {
        Self {
            relay,
            cookie: [0; 8],
            hosting: None,
            routes: Vec::new(),
            aliases: 0,
            replies: Vec::new(),
        }
    }

    /// Takes guests for a code, with the tag of its identity, or with `None` takes no more.
    pub fn host(&mut self, claim: Option<(Code, Id)>) {
        self.hosting = claim.map(|(code, id)| Request {
            id,
            code,
            due: Duration::ZERO,
            answer: None,
            unanswered: None,
        });
    }

    /// What the relay has said to that.
    pub fn hosted_code(&self) -> Option<Result<Code, Refusal>> {
        let request = self.hosting.as_ref()?;
        Some(request.answer?.map(|()| request.code))
    }

    /// Opens a route to the host of `code`, and gives its alias.
    pub fn visit(&mut self, code: Code) -> SocketAddr {
        let id = digest(&random_secret());
        let route = self.add_route(id);
        route.request = Some(Request {
            id,
            code,
            due: Duration::ZERO,
            answer: None,
            unanswered: None,
        });
        route.alias
    }

    /// Closes the routes of `visit` that are no longer wanted.
    pub fn retain_visits(&mut self, is_wanted: impl Fn(SocketAddr) -> bool) {
        self.routes
            .retain(|route| route.request.is_none() || is_wanted(route.alias));
    }

    /// What the relay has said to a visit.
    pub fn answer(&self, alias: SocketAddr) -> Option<Result<(), Refusal>> {
        self.route(alias)?.request.as_ref()?.answer
    }

    /// Whether datagrams to `address` go through the relay.
    pub fn is_relayed(&self, address: SocketAddr) -> bool {
        self.route(address)
            .is_some_and(|route| route.direct.is_none())
    }

    fn route(&self, alias: SocketAddr) -> Option<&Route> {
        self.routes.iter().find(|route| route.alias == alias)
    }

    fn add_route(&mut self, id: Id) -> &mut Route {
        self.aliases = (self.aliases + 1) % (1 << 24);
        self.routes.push_mut(Route {
            id,
            alias: (Ipv4Addr::from_bits(240 << 24 | self.aliases), 1).into(),
            secret: random_secret(),
            request: None,
            candidates: Vec::new(),
            direct: None,
            challenges: Allowance::default(),
            punch_until: Duration::ZERO,
            next_ping: Duration::ZERO,
            heard: Duration::ZERO,
        })
    }

    fn requests(&mut self) -> impl Iterator<Item = (&mut Request, bool)> {
        let visits = self
            .routes
            .iter_mut()
            .filter_map(|route| Some((route.request.as_mut()?, false)));
        self.hosting
            .iter_mut()
            .map(|request| (request, true))
            .chain(visits)
    }

    /// Gives what is for QUIC, and whom it is from.
    pub fn receive<'a>(
        &mut self,
        now: Duration,
        from: SocketAddr,
        datagram: &'a [u8],
    ) -> Option<(SocketAddr, &'a [u8])> {
        if !Packet::claims(datagram) {
            return (!is_alias(from)).then_some((from, datagram));
        }
        let packet = Packet::decode(datagram)?;
        let (Packet::Data(id, _) | Packet::Ping(id, _) | Packet::Pong(id, _)) = packet else {
            return (from == self.relay.remote)
                .then(|| self.hear_relay(now, packet))
                .and(None);
        };
        let route = self.routes.iter_mut().find(|route| route.id == id)?;
        route.heard = now;
        match packet {
            Packet::Data(_, payload) => return Some((route.alias, payload)),
            Packet::Ping(_, challenge) if self.replies.len() < MAX_REPLIES => {
                // Its router may have chosen another port for this path than for the relay's, or the sender be forged.
                let reply = match route.candidates.contains(&from) {
                    true => Packet::Pong(id, challenge),
                    false => Packet::Ping(id, route.challenge(from)),
                };
                // Rationed, or two ends that are strangers to each other would challenge each other with no pause.
                if matches!(reply, Packet::Pong(..))
                    || route.challenges.spend(now, PING_PERIOD, 2 * PING_PERIOD)
                {
                    self.replies.push((from, reply));
                }
            }
            Packet::Pong(_, answer) if answer == route.challenge(from) => {
                route.add_candidate(now, from);
                if route.direct.is_none_or(|(own, _)| own == from) {
                    route.direct = Some((from, now));
                }
            }
            _ => {}
        }
        None
    }

    fn hear_relay(&mut self, now: Duration, packet: Packet<'_>) -> Option<()> {
        let (id, answer) = match packet {
            Packet::Cookie(id, _) => (id, None),
            Packet::Refused(id, refusal) => (id, Some(Err(refusal))),
            Packet::Hosting(id) | Packet::Introduction { to: id, .. } => (id, Some(Ok(()))),
            _ => return None,
        };
        let (request, _) = self.requests().find(|(request, _)| request.id == id)?;
        if answer == Some(Ok(())) && request.answer != answer {
            request.due = now + RENEW;
        }
        (request.answer, request.unanswered) = (answer.or(request.answer), None);
        match packet {
            Packet::Cookie(_, cookie) => {
                request.due = now;
                self.cookie = cookie;
            }
            Packet::Introduction { route, place, .. } => self.meet(now, route, place),
            _ => {}
        }
        Some(())
    }

    fn meet(&mut self, now: Duration, id: Id, place: Place) {
        let route = match self.routes.iter().position(|route| route.id == id) {
            Some(at) => &mut self.routes[at],
            None if self.routes.len() < 2 * MAX_ROUTES => self.add_route(id),
            None => return,
        };
        route.heard = now;
        let local = place.local.filter(|local| is_local(local.ip()));
        for address in local.into_iter().chain([place.public]) {
            route.add_candidate(now, address);
        }
    }

    /// Sends one of QUIC's datagrams.
    pub fn send(&self, to: SocketAddr, datagram: &[u8], send: &mut dyn FnMut(SocketAddr, &[u8])) {
        if !is_alias(to) {
            send(to, datagram);
        } else if let Some(route) = self.route(to) {
            let path = route
                .direct
                .map_or(self.relay.remote, |(address, _)| address);
            Packet::Data(route.id, datagram).send(path, send);
        }
    }

    /// Sends what it has to say itself.
    pub fn transmit(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        self.routes
            .retain(|route| route.request.is_some() || now < route.heard + LIFETIME);
        let RelayAddress { remote, local } = self.relay;
        let cookie = self.cookie;
        for (request, is_host) in self.requests().filter(|(request, _)| now >= request.due) {
            if now > *request.unanswered.get_or_insert(now) + SILENCE {
                request.answer = Some(Err(Refusal::Silence));
            }
            request.due = now
                + if request.answer == Some(Ok(())) {
                    RENEW
                } else {
                    RETRY
                };
            let Request { id, code, .. } = *request;
            Packet::Ask(Ask {
                id,
                code,
                is_host,
                cookie,
                local,
            })
            .send(remote, send);
        }
        self.replies
            .drain(..)
            .for_each(|(to, reply)| reply.send(to, send));
        self.routes
            .iter_mut()
            .for_each(|route| route.ping(now, send));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forged_sender_draws_one_packet_for_one_and_never_becomes_the_path() {
        let [remote, guest, victim] =
            [1, 2, 3].map(|machine| SocketAddr::from(([192, 0, 2, machine], 1)));
        let mut router = Router::new(RelayAddress {
            remote,
            local: None,
        });
        let id = [7; 8];
        router.meet(
            Duration::ZERO,
            id,
            Place {
                public: guest,
                local: None,
            },
        );
        for forged in [
            Packet::Ping(id, [0; 8]),
            Packet::Pong(id, router.routes[0].challenge(guest)),
        ] {
            forged.send(victim, &mut |from, bytes| {
                _ = router.receive(Duration::ZERO, from, bytes)
            });
        }
        let mut drawn = 0;
        let count = &mut |to, _: &[u8]| drawn += u32::from(to == victim);
        for now in (0..100).map(|step| PUNCH_PERIOD * step) {
            router.transmit(now, count);
            router.send(router.routes[0].alias, &[0x40], count);
        }
        assert_eq!(drawn, 1);
    }
}
