//! The relay itself: who hosts which code, and the routes to each.

use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use smart_default::SmartDefault;

use super::packet::{Ask, Id, LIFETIME, MAX_ROUTES, Packet, Place, Refusal};
use crate::allowance::Allowance;
use crate::datagram::{Datagrams, header_bytes, site};
use crate::trust::{Code, digest, random_secret};

/// One address may name this many codes at once, and then another in each period.
const GUESSES: u32 = 32;
const GUESS_PERIOD: Duration = Duration::from_secs(2);
/// The most addresses whose guesses are counted at a time.
const MAX_SITES: usize = 1 << 16;
/// The most guests of one match from one address.
const ROUTES_PER_ADDRESS: usize = 16;
const COOKIE_SECONDS: u64 = 60;
const SECOND: Duration = Duration::from_secs(1);

/// How much a [`Relay`] takes on.
#[derive(Clone, Copy, Debug, SmartDefault)]
pub struct RelayLimits {
    /// The most matches at a time.
    #[default(1000)]
    pub matches: usize,
    /// The most of those from one IPv4 address or IPv6 /64.
    #[default(16)]
    pub matches_per_address: usize,
    /// The bytes a second that it forwards for one match, headers included. A second's worth may come at once.
    #[default(1 << 20)]
    pub bytes_per_second: u32,
}

/// What a [`Relay`] is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RelayStats {
    /// The matches that it knows now.
    pub matches: usize,
    /// The bytes that it has forwarded.
    pub forwarded: u64,
    /// Those that it has dropped, as they were over a match's rate.
    pub dropped: u64,
}

struct Match {
    id: Id,
    host: Place,
    asked: Duration,
    /// Each of its routes, and the address that opened it.
    routes: Vec<(Id, IpAddr)>,
    rate: Allowance,
}

struct Route {
    code: Code,
    guest: SocketAddr,
    asked: Duration,
}

/// The codes that one address has named. Naming one again is free.
#[derive(Default)]
struct Guesses {
    codes: VecDeque<Code>,
    allowance: Allowance,
    asked: Duration,
}

/// Introduces guests to hosts, and forwards between the two ends of each route and nobody else.
#[derive(SmartDefault)]
pub struct Relay {
    limits: RelayLimits,
    #[default(random_secret())]
    secret: [u8; 16],
    matches: HashMap<Code, Match>,
    routes: HashMap<Id, Route>,
    guesses: HashMap<IpAddr, Guesses>,
    outbox: Vec<(SocketAddr, Vec<u8>)>,
    next_sweep: Duration,
    stats: RelayStats,
}

impl Relay {
    /// One that knows no match.
    pub fn new(limits: RelayLimits) -> Self {
        Self {
            limits,
            ..Self::default()
        }
    }

    /// Its figures.
    pub fn stats(&self) -> RelayStats {
        RelayStats {
            matches: self.matches.len(),
            ..self.stats
        }
    }

    fn say(&mut self, to: SocketAddr, packet: &Packet<'_>) {
        packet.send(to, &mut |to, bytes| self.outbox.push((to, bytes.to_vec())));
    }

    fn forward(&mut self, now: Duration, from: SocketAddr, id: Id, datagram: &[u8]) -> Option<()> {
        let route = self.routes.get(&id)?;
        let game = self.matches.get_mut(&route.code)?;
        let ends = [
            (route.guest, game.host.public),
            (game.host.public, route.guest),
        ];
        let (_, to) = ends.into_iter().find(|(sender, _)| *sender == from)?;
        let bytes = (datagram.len() + header_bytes(to)) as u32;
        if game.rate.spend(
            now,
            SECOND * bytes / self.limits.bytes_per_second.max(1),
            SECOND,
        ) {
            self.stats.forwarded += u64::from(bytes);
            self.outbox.push((to, datagram.to_vec()));
        } else {
            self.stats.dropped += u64::from(bytes);
        }
        Some(())
    }

    fn answer(&mut self, now: Duration, from: SocketAddr, ask: Ask) -> Result<(), Refusal> {
        let period = format!("{from} {}", now.as_secs() / COOKIE_SECONDS);
        let cookie = digest(&[&self.secret, period.as_bytes()].concat());
        if ask.cookie != cookie {
            self.say(from, &Packet::Cookie(ask.id, cookie));
            return Ok(());
        }
        let is_known = match ask.is_host {
            true => self
                .matches
                .get(&ask.code)
                .is_some_and(|game| game.id == ask.id),
            false => self
                .routes
                .get(&ask.id)
                .is_some_and(|route| route.code == ask.code),
        };
        if !is_known {
            self.count_guess(now, site(from), ask.code)?;
        }
        let place = Place {
            public: from,
            local: ask.local,
        };
        match ask.is_host {
            true => self.register(now, place, ask),
            false => self.introduce(now, place, ask),
        }
    }

    /// A right code counts too, or a refusal would tell that a guess was wrong.
    fn count_guess(&mut self, now: Duration, site: IpAddr, code: Code) -> Result<(), Refusal> {
        if self.guesses.len() >= MAX_SITES && !self.guesses.contains_key(&site) {
            return Err(Refusal::Full);
        }
        let guesses = self.guesses.entry(site).or_default();
        guesses.asked = now;
        if !guesses.codes.contains(&code) {
            if !guesses
                .allowance
                .spend(now, GUESS_PERIOD, GUESSES * GUESS_PERIOD)
            {
                return Err(Refusal::TooManyGuesses);
            }
            guesses.codes.push_front(code);
            guesses.codes.truncate(GUESSES as usize);
        }
        Ok(())
    }

    fn register(&mut self, now: Duration, host: Place, ask: Ask) -> Result<(), Refusal> {
        let known = self.matches.get(&ask.code);
        if known.is_some_and(|game| game.id != ask.id) {
            return Err(Refusal::Taken);
        }
        let is_here = |game: &&Match| site(game.host.public) == site(host.public);
        let is_new_here = !known.as_ref().is_some_and(is_here);
        if (known.is_none() && self.matches.len() >= self.limits.matches)
            || (is_new_here
                && self.matches.values().filter(is_here).count() >= self.limits.matches_per_address)
        {
            return Err(Refusal::Full);
        }
        let new = Match {
            id: ask.id,
            host,
            asked: now,
            routes: Vec::new(),
            rate: Allowance::default(),
        };
        let game = self.matches.entry(ask.code).or_insert(new);
        (game.host, game.asked) = (host, now);
        self.say(host.public, &Packet::Hosting(ask.id));
        Ok(())
    }

    fn introduce(&mut self, now: Duration, guest: Place, ask: Ask) -> Result<(), Refusal> {
        let game = self
            .matches
            .get_mut(&ask.code)
            .ok_or(Refusal::UnknownCode)?;
        let here = site(guest.public);
        let is_full = game.routes.len() == MAX_ROUTES
            || game.routes.iter().filter(|(_, site)| *site == here).count() == ROUTES_PER_ADDRESS;
        let is_new = match self.routes.get(&ask.id) {
            Some(route) if route.code != ask.code => return Err(Refusal::Taken),
            None if is_full => return Err(Refusal::Full),
            known => known.is_none(),
        };
        // An introduction goes to the host too, so a guest cannot send more of them than of anything else.
        if !game.rate.spend(
            now,
            SECOND * 256 / self.limits.bytes_per_second.max(256),
            2 * SECOND,
        ) {
            return Ok(());
        }
        game.routes.extend(is_new.then_some((ask.id, here)));
        self.routes.insert(
            ask.id,
            Route {
                code: ask.code,
                guest: guest.public,
                asked: now,
            },
        );
        for (to, own, other) in [(game.id, game.host, guest), (ask.id, guest, game.host)] {
            // An address on another network would be some stranger's on this one.
            let local = other
                .local
                .filter(|_| site(own.public) == site(other.public));
            let place = Place { local, ..other };
            self.say(
                own.public,
                &Packet::Introduction {
                    to,
                    route: ask.id,
                    place,
                },
            );
        }
        Ok(())
    }

    fn sweep(&mut self, now: Duration) {
        self.matches.retain(|_, game| now < game.asked + LIFETIME);
        self.guesses
            .retain(|_, it| now < it.asked + GUESSES * GUESS_PERIOD);
        self.routes.retain(|_, route| {
            now < route.asked + LIFETIME && self.matches.contains_key(&route.code)
        });
        for game in self.matches.values_mut() {
            game.routes.retain(|(id, _)| self.routes.contains_key(id));
        }
    }
}

impl Datagrams for Relay {
    fn receive(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        match Packet::decode(datagram) {
            Some(Packet::Data(route, _)) => _ = self.forward(now, from, route, datagram),
            Some(Packet::Ask(ask)) => {
                if let Err(refusal) = self.answer(now, from, ask) {
                    self.say(from, &Packet::Refused(ask.id, refusal));
                }
            }
            _ => {}
        }
    }

    fn transmit(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        self.outbox
            .drain(..)
            .for_each(|(to, datagram)| send(to, &datagram));
        if now >= self.next_sweep {
            self.next_sweep = now + SECOND;
            self.sweep(now);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn at(machine: u8) -> SocketAddr {
        ([198, 51, 100, machine], 5000).into()
    }

    fn code(number: u32) -> Code {
        format!("{number:012}").parse().unwrap()
    }

    fn exchange(
        relay: &mut Relay,
        seconds: u64,
        from: SocketAddr,
        packet: &Packet<'_>,
    ) -> Vec<(SocketAddr, Vec<u8>)> {
        let now = Duration::from_secs(seconds);
        let mut sent = Vec::new();
        relay.transmit(now, &mut |_, _| ());
        packet.send(from, &mut |from, bytes| relay.receive(now, from, bytes));
        relay.transmit(now, &mut |to, bytes| sent.push((to, bytes.to_vec())));
        sent
    }

    /// Asks as a router does, with an id that is the machine's own.
    fn ask(
        relay: &mut Relay,
        seconds: u64,
        machine: u8,
        number: u32,
        is_host: bool,
    ) -> Result<(), Refusal> {
        let mut ask = Ask {
            id: [machine; 8],
            code: code(number),
            is_host,
            cookie: [0; 8],
            local: None,
        };
        let sent = exchange(relay, seconds, at(machine), &Packet::Ask(ask));
        let Some(Packet::Cookie(_, cookie)) =
            Packet::decode(&sent[0].1).filter(|_| sent.len() == 1)
        else {
            panic!("an unproven address got more than a cookie");
        };
        ask.cookie = cookie;
        match Packet::decode(&exchange(relay, seconds, at(machine), &Packet::Ask(ask))[0].1) {
            Some(Packet::Refused(_, refusal)) => Err(refusal),
            _ => Ok(()),
        }
    }

    #[test]
    fn it_forwards_only_between_the_ends_of_a_route_and_within_the_rate() {
        let relay = &mut Relay::new(RelayLimits {
            bytes_per_second: 10_000,
            ..RelayLimits::default()
        });
        for (machine, number, is_host) in [(1, 1, true), (2, 1, false), (3, 1, false), (4, 2, true)]
        {
            ask(relay, 0, machine, number, is_host).unwrap();
        }
        let mut reached = |seconds, from| {
            let sent = exchange(relay, seconds, at(from), &Packet::Data([2; 8], &[0; 961]));
            sent.first().map(|(to, _)| *to)
        };
        assert_eq!(
            [1, 2, 3, 4, 5].map(|from| reached(1, from)),
            [Some(at(2)), Some(at(1)), None, None, None]
        );
        assert_eq!((0..100).filter_map(|_| reached(5, 2)).count(), 10);
        assert_eq!(
            [14, 16].map(|seconds| reached(seconds, 2)),
            [Some(at(1)), None]
        );
    }

    #[test]
    fn it_limits_guesses_and_matches_and_keeps_a_code_for_its_host() {
        let limits = RelayLimits {
            matches: 3,
            matches_per_address: 2,
            ..RelayLimits::default()
        };
        let relay = &mut Relay::new(limits);
        let hosts = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 4), (3, 5), (1, 1)];
        let [ok, full, taken] = [Ok(()), Err(Refusal::Full), Err(Refusal::Taken)];
        assert_eq!(
            hosts.map(|(machine, number)| ask(relay, 0, machine, number, true)),
            [ok, ok, full, taken, ok, full, ok]
        );
        for guess in (100..132).chain([100]) {
            assert_eq!(ask(relay, 0, 9, guess, false), Err(Refusal::UnknownCode));
        }
        assert_eq!(ask(relay, 1, 9, 1, false), Err(Refusal::TooManyGuesses));
        assert_eq!(
            [(1, 8), (2, 9)].map(|(seconds, machine)| ask(relay, seconds, machine, 1, false)),
            [ok; 2]
        );
        assert_eq!((ask(relay, 20, 3, 5, true), relay.stats().matches), (ok, 1));
    }

    proptest! {
        #[test]
        fn a_stranger_never_draws_more_than_it_sent(kind in 0..9_u8, rest in prop::collection::vec(0..3_u8, 0..60)) {
            let datagram = [&[kind], &rest[..]].concat();
            let mut relay = Relay::default();
            let mut drawn = 0;
            relay.receive(Duration::ZERO, at(1), &datagram);
            relay.transmit(Duration::ZERO, &mut |_, bytes| drawn += bytes.len());
            prop_assert!(drawn <= datagram.len() && relay.stats().matches == 0);
        }
    }
}
