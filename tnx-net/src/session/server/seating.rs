//! Who may play which players: the answer to a client's hello, and what is kept for its return.

use std::time::Duration;

use tnx_core::netcode::{Netcode, Order, Slot};
use tnx_core::{TICK_RATE, World};

use super::peer::Peer;
use super::state::{Reservation, Server};
use crate::peer_id::PeerId;
use crate::session::mail::one_line;
use crate::session::messages::{Claim, Hello, Welcome};
use crate::session::protocol::{MAX_NAME_BYTES, code};
use crate::trust::{digest, random_secret};

/// How long the clients of an earlier server have to return before they count as disconnected.
const RETURN_TICKS: u64 = 30 * TICK_RATE as u64;

impl Server {
    /// Those of its clients, for [`expect_back`](Self::expect_back).
    pub fn claims(&self) -> Vec<Claim> {
        self.reservations
            .iter()
            .map(|it| it.claim.clone())
            .collect()
    }

    /// Takes over from an earlier server of this world, before the first tick. Its clients' players
    /// stay connected, and so keep their Bodies, for 30 seconds.
    pub fn expect_back(&mut self, claims: Vec<Claim>, world: &mut World) {
        for claim in claims {
            let is_open =
                |player: &u32| *player < world.players() && !self.settings.players.contains(player);
            if !claim.players.iter().all(is_open) {
                continue;
            }
            let is_theirs = |order: &Order| matches!(order, Order::Disconnect { player } if claim.players.contains(player));
            world.waiting_orders().retain(|order| !is_theirs(order));
            self.reservations.push(Reservation { claim, peer: None });
            self.expected_until = Some(world.tick() + RETURN_TICKS);
        }
    }

    /// Lets a client in, or says why not.
    pub(super) fn admit(
        &mut self,
        now: Duration,
        world: &mut World,
        id: PeerId,
        hello: Hello,
    ) -> Result<(), String> {
        // The secret alone brings a player back, as the token may have expired long since.
        let proof = hello.secret.map(|secret| digest(&secret));
        let has_secret = |reservation: &Reservation| proof == Some(reservation.claim.proof);
        let proven = (self.reservations.iter().position(has_secret)).filter(|_| hello.seats > 0);
        let (subject, secret) = match proven.zip(hello.secret) {
            // The secret stays, since this welcome may be lost too.
            Some((at, secret)) => (self.reservations[at].claim.subject.clone(), secret),
            None => {
                let time = self.settings.epoch.map(|epoch| epoch + now.as_secs());
                let checked = self.settings.admission.check(&hello.credential, time);
                (
                    checked.map_err(|refusal| refusal.to_string())?,
                    random_secret(),
                )
            }
        };
        if let Some(refusal) = self.build.refusal_of(&hello.build, world) {
            return Err(refusal);
        }
        let is_own =
            |reservation: &Reservation| subject.is_some() && reservation.claim.subject == subject;
        let named = (self.reservations.iter().position(is_own)).filter(|_| hello.seats > 0);
        let earlier = proven.or(named);
        // A token's subject is a name that the client cannot choose.
        let name = one_line(subject.as_deref().unwrap_or(&hello.name), MAX_NAME_BYTES);
        let players = match earlier {
            Some(at) => {
                let reservation = self.reservations.remove(at);
                if let Some(stale) = reservation.peer {
                    self.close(now, stale, code::REMOVED, "this player has connected again");
                }
                reservation.claim.players
            }
            None => self.free_players(world, hello.seats, &name)?,
        };

        for &player in &players {
            let name = name.clone();
            (world.send_order(Order::Join { player, name })).map_err(|error| error.to_string())?;
        }
        // As a Soul without a name is called.
        let name = match (name.trim().is_empty(), players.first()) {
            (false, _) => name,
            (true, Some(player)) => format!("Player {}", player + 1),
            (true, None) => "Spectator".to_owned(),
        };
        tracing::info!("{name:?} has joined, with players {players:?}");
        if !players.is_empty() {
            let claim = Claim {
                proof: digest(&secret),
                subject,
                players: players.clone(),
            };
            self.reservations.push(Reservation {
                claim,
                peer: Some(id),
            });
        }
        let mut peer = Peer::new(name, players.clone(), &world.inputs().idle_words());
        (peer.is_lockstep, peer.fingerprint) = (hello.is_lockstep, hello.fingerprint);
        self.peers.insert(id, peer);
        let sent = self.endpoint.send(id, &Welcome { players, secret });
        sent.map_err(|error| error.to_string())
    }

    fn free_players(&self, world: &World, seats: u8, name: &str) -> Result<Vec<u32>, String> {
        if self.is_draining {
            return Err("the server is shutting down".to_owned());
        }
        let watching = self.peers.values().filter(|peer| peer.players.is_empty());
        let limit = self.settings.max_spectators;
        if seats == 0 && watching.count() >= limit {
            return Err(format!("the server has its limit of {limit} spectators"));
        }
        let is_unreserved = |player: &u32| {
            !self.settings.players.contains(player)
                && !self
                    .reservations
                    .iter()
                    .any(|reservation| reservation.claim.players.contains(player))
        };
        // A person takes a bot's place only when no other is left.
        let with = |slot| (0..world.players()).filter(move |player| world.slot(*player) == slot);
        // No secret leads to the Soul of an earlier host, or to one from a save.
        let is_namesake = |player: &u32| {
            world
                .soul(*player)
                .is_some_and(|soul| soul.name() == name.trim())
        };
        let open = (with(Slot::Away).filter(is_namesake))
            .chain(with(Slot::Free))
            .chain(with(Slot::Bot))
            .filter(is_unreserved);
        let mut free: Vec<u32> = open.take(seats.into()).collect();
        free.sort_unstable();
        match free.len() == usize::from(seats) {
            true => Ok(free),
            false => Err(format!(
                "the server is full: the game is for {} players",
                world.players()
            )),
        }
    }

    /// A connection has ended. Its players leave, or wait out their grace period.
    pub(super) fn release(&mut self, world: &mut World, id: PeerId, for_good: bool) {
        let Some(at) = self
            .reservations
            .iter()
            .position(|reservation| reservation.peer == Some(id))
        else {
            return;
        };
        self.reservations[at].peer = None;
        for &player in &self.reservations[at].claim.players {
            // These must not be lost to a full queue, and there are at most two for each player.
            world.waiting_orders().push_back(match for_good {
                true => Order::Leave { player },
                false => Order::Disconnect { player },
            });
        }
        if for_good {
            self.reservations.remove(at);
        }
    }

    /// Ends the reservations of Souls that are gone: out of grace, or removed by the game.
    pub(super) fn expire_reservations(&mut self, now: Duration, world: &mut World) {
        if (self.expected_until.take_if(|tick| world.tick() >= *tick)).is_some() {
            let absent = self.reservations.iter().filter(|it| it.peer.is_none());
            let players = absent.flat_map(|it| it.claim.players.iter().copied());
            (world.waiting_orders()).extend(players.map(|player| Order::Disconnect { player }));
        }
        // A join that has yet to get its tick has no Soul yet.
        if (world.waiting_orders().iter()).any(|order| matches!(order, Order::Join { .. })) {
            return;
        }
        let is_gone = |reservation: &mut Reservation| {
            let mut players = reservation.claim.players.iter();
            players.any(|player| matches!(world.slot(*player), Slot::Free | Slot::Bot))
        };
        for reservation in self
            .reservations
            .extract_if(.., is_gone)
            .collect::<Vec<_>>()
        {
            for player in reservation.claim.players {
                if matches!(world.slot(player), Slot::Connected | Slot::Away) {
                    world.waiting_orders().push_back(Order::Leave { player });
                }
            }
            if let Some(id) = reservation.peer {
                self.close(now, id, code::REMOVED, "the game has removed this player");
            }
        }
    }
}
