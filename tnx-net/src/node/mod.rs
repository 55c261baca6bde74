//! One machine's part in a match, whichever role it has: it reaches peers through a relay, returns after a lost
//! connection, and takes over from a host that has gone. Like a session, it owns no socket and reads no clock.
//!
//! A client cannot tell the loss of its host from that of its own network. So one that takes over goes on calling
//! the host and the successors before it, and steps down if any of them still has the match.

mod search;
mod target;

use std::net::SocketAddr;
use std::time::Duration;

pub use target::Target;
use tnx_core::netcode::Netcode;
use tnx_core::{Error, Result, World};

use self::search::{Call, Search};
use crate::datagram::Datagrams;
use crate::relay::{Refusal, RelayAddress, Router};
use crate::session::{Client, ClientSettings, Ending, Gate, Server, ServerSettings};
use crate::transport::Endpoint;
use crate::trust::{Admission, Code, Credential, Identity, TokenKey, random_secret};

/// How long a client looks for a match that it has lost.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long each successor gives the one before it.
const TURN: Duration = Duration::from_secs(2);

/// What a [`Node`] has, in either role.
#[derive(Clone, Debug)]
pub struct NodeSettings {
    /// That with which it hosts, now or later.
    pub identity: Identity,
    /// The relay through which it takes guests, and finds codes.
    pub relay: Option<RelayAddress>,
    /// Makes QUIC's own random choices repeatable.
    pub seed: Option<u64>,
}

/// The part of a node that has joined. It stays while the node hosts, which may not last.
struct Guest {
    client: Client,
    host: Target,
    address: SocketAddr,
    search: Option<Search>,
    /// Those whom the last search called, and until when they may still have the match.
    earlier: (Vec<Target>, Duration),
    takes_over_at: Option<Duration>,
    last_played: Option<Duration>,
    ending: Option<Ending>,
}

/// Call [`update`](Self::update) once a tick. While it has a [`server`](Self::server), run that tick through it first.
pub struct Node {
    settings: NodeSettings,
    router: Option<Router>,
    server: Option<Server>,
    /// That of a server that has stepped down, while it tells its clients.
    retired: Option<(Endpoint, Duration)>,
    guest: Option<Guest>,
}

impl Node {
    fn new(settings: NodeSettings) -> Self {
        Self {
            router: settings.relay.map(Router::new),
            settings,
            server: None,
            retired: None,
            guest: None,
        }
    }

    /// Makes `world` the authority of a new match.
    pub fn host(own: NodeSettings, settings: ServerSettings, world: &mut World) -> Result<Self> {
        let mut node = Self::new(own);
        node.serve(settings, true, world)?;
        Ok(node)
    }

    /// Starts to connect.
    pub fn join(
        now: Duration,
        own: NodeSettings,
        host: Target,
        settings: ClientSettings,
    ) -> Result<Self> {
        let mut node = Self::new(own);
        let address = host.locate(node.router.as_mut()).map_err(Error::other)?;
        let endpoint = host
            .dial(address, now, node.settings.seed)
            .map_err(Error::other)?;
        let mut client = Client::new(endpoint, settings);
        client.fingerprint = Some(node.settings.identity.fingerprint());
        let earlier = Default::default();
        node.guest = Some(Guest {
            client,
            host,
            address,
            search: None,
            earlier,
            takes_over_at: None,
            last_played: None,
            ending: None,
        });
        Ok(node)
    }

    fn serve(
        &mut self,
        settings: ServerSettings,
        wants_code: bool,
        world: &mut World,
    ) -> Result<&mut Server> {
        let NodeSettings { identity, seed, .. } = &self.settings;
        let endpoint = Endpoint::server(identity, *seed).map_err(Error::other)?;
        let server = self.server.insert(Server::new(endpoint, settings, world));
        if let Some(router) = self.router.as_mut().filter(|_| wants_code) {
            router.host(Some((Code::of(identity.fingerprint()), identity.tag())));
            server.has_code = true;
        }
        Ok(server)
    }

    /// Those that it was made with.
    pub fn settings(&self) -> &NodeSettings {
        &self.settings
    }

    /// Its server, while it is the authority.
    pub fn server(&mut self) -> Option<&mut Server> {
        self.server.as_mut()
    }

    /// Its client, if it has joined. That is idle while it has a server.
    pub fn client(&mut self) -> Option<&mut Client> {
        Some(&mut self.guest.as_mut()?.client)
    }

    /// The host that it has joined.
    pub fn target(&self) -> Option<&Target> {
        Some(&self.guest.as_ref()?.host)
    }

    /// The code by which others can join, or why there is none, once the relay has answered.
    pub fn code(&self) -> Option<Result<Code, Refusal>> {
        match (&self.server, self.target()) {
            (None, Some(Target::Code(code))) => Some(Ok(*code)),
            _ => self.router.as_ref()?.hosted_code(),
        }
    }

    /// Whether it is a client whose datagrams go through the relay.
    pub fn is_relayed(&self) -> bool {
        let both = self.router.as_ref().zip(self.guest.as_ref());
        both.is_some_and(|(router, guest)| {
            self.server.is_none() && router.is_relayed(guest.address)
        })
    }

    /// Why it is out of its match for good.
    pub fn ending(&self) -> Option<&Ending> {
        self.guest.as_ref()?.ending.as_ref()
    }

    /// Moves a client's world, and acts on the loss of its host.
    ///
    /// # Errors
    /// As [`Client::update`].
    pub fn update(&mut self, now: Duration, world: &mut World) -> Result<()> {
        self.retired.take_if(|(_, until)| now >= *until);
        let Some(guest) = self.guest.as_mut().filter(|guest| guest.ending.is_none()) else {
            return Ok(());
        };
        if let Some(search) = &mut guest.search {
            match search.poll(now, guest.client.secret().filter(|_| self.server.is_some())) {
                Some(call) => self.rejoin(now, call),
                None => self.wait(now, world)?,
            }
        } else if self.server.is_none() {
            guest.client.update(now, world)?;
            self.watch(now, world)?;
        }
        if let (Some(router), Some(guest)) = (&mut self.router, &self.guest) {
            let calls = || guest.search.iter().flat_map(|search| &search.calls);
            let is_client = self.server.is_none() && guest.search.is_none();
            router.retain_visits(|alias| {
                (is_client && alias == guest.address) || calls().any(|call| call.address == alias)
            });
        }
        Ok(())
    }

    /// Decides what follows from the state of a client's connection.
    fn watch(&mut self, now: Duration, world: &World) -> Result<()> {
        let Some(guest) = &mut self.guest else {
            return Ok(());
        };
        if guest.client.is_playing() {
            guest.last_played = Some(now);
        }
        let may_return = guest.last_played.is_some_and(|then| now < then + PATIENCE);
        let answer = self
            .router
            .as_ref()
            .and_then(|router| router.answer(guest.address));
        let is_unmet = guest.last_played.is_none() && !guest.client.is_admitted();
        match (guest.client.ending().cloned(), answer) {
            (None, Some(Err(refusal))) if is_unmet => {
                guest.ending = Some(Ending::Failed(refusal.to_string()))
            }
            (None, _) => {}
            (Some(Ending::SessionOver), _) if world.requires_session() => {
                let endpoint = guest.host.dial(guest.address, now, self.settings.seed);
                guest.client.reconnect(endpoint.map_err(Error::other)?);
            }
            (Some(Ending::Silence), _) if may_return => self.start_search(now, true),
            (Some(Ending::HostLeft), _) => self.start_search(now, false),
            (ending, _) => guest.ending = ending,
        }
        Ok(())
    }

    fn start_search(&mut self, now: Duration, may_be_there: bool) {
        let Some(guest) = &mut self.guest else { return };
        tracing::warn!(
            "{}",
            if may_be_there {
                "the connection is lost: trying again"
            } else {
                "the host has left: moving to the next"
            }
        );
        let succession = &guest.client.succession;
        let own = self.settings.identity.fingerprint();
        let rank = (succession.successors.iter().position(|(it, _)| *it == own))
            .filter(|_| guest.client.has_ended_in_sync);
        let before = succession
            .successors
            .iter()
            .take(rank.unwrap_or(usize::MAX))
            .filter(|(it, _)| *it != own);
        let before = before
            .filter_map(|(it, address)| guest.host.successor(*it, *address, succession.has_code));

        let (mut targets, until) = std::mem::take(&mut guest.earlier);
        targets.retain(|target| now < until && target.to_string() != guest.host.to_string());
        for target in may_be_there
            .then(|| guest.host.clone())
            .into_iter()
            .chain(before)
        {
            if targets
                .iter()
                .all(|known| known.to_string() != target.to_string())
            {
                targets.push(target);
            }
        }
        guest.search = Some(Search::new(
            now,
            &targets,
            self.router.as_mut(),
            self.settings.seed,
        ));
        guest.earlier = (targets, now + PATIENCE);
        guest.takes_over_at = rank.map(|rank| now + TURN * rank as u32);
    }

    /// A call has got through.
    fn rejoin(&mut self, now: Duration, call: Call) {
        let Some(guest) = &mut self.guest else { return };
        if let Some(server) = self.server.take() {
            tracing::warn!(
                "{} has the match, so this machine stops hosting it",
                call.target
            );
            self.retired = Some((server.step_down(now), now + TURN));
            self.router.iter_mut().for_each(|router| router.host(None));
            guest.last_played = Some(now);
        }
        guest.client.reconnect(call.endpoint);
        (guest.host, guest.address, guest.search) = (call.target, call.address, None);
    }

    /// None has yet.
    fn wait(&mut self, now: Duration, world: &mut World) -> Result<()> {
        let Some(guest) = &mut self.guest else {
            return Ok(());
        };
        if guest.takes_over_at.take_if(|due| now >= *due).is_some() {
            return self.take_over(world);
        }
        let is_hopeless = |search: &mut Search| search.calls.is_empty() || now >= guest.earlier.1;
        if guest.takes_over_at.is_none()
            && let Some(search) = guest.search.take_if(is_hopeless)
            && self.server.is_none()
        {
            guest.ending = search
                .failure
                .map(Ending::Failed)
                .or(guest.client.ending().cloned());
        }
        Ok(())
    }

    fn take_over(&mut self, world: &mut World) -> Result<()> {
        let Some(Guest { client, .. }) = &self.guest else {
            return Ok(());
        };
        tracing::info!(
            "this machine takes over as the host, at tick {}",
            world.tick()
        );
        let succession = client.succession.clone();
        let admission = match (succession.gate, &client.settings.credential) {
            (Gate::Open, _) => Admission::Open,
            (Gate::Password, Credential::Password(password)) => {
                Admission::Password(password.clone())
            }
            // It has no key to check tokens with, so only those who were there come in.
            _ => Admission::Token(TokenKey::new(&random_secret()).map_err(Error::other)?),
        };
        let players = client.players().to_vec();
        let soul = players.first().and_then(|player| world.soul(*player));
        let name = soul.map_or("Host", |soul| soul.name()).to_owned();
        let settings = ServerSettings {
            admission,
            players,
            name,
            migrates: true,
            ..ServerSettings::default()
        };
        let server = self.serve(settings, succession.has_code, world)?;
        server.expect_back(succession.claims, world);
        Ok(())
    }

    /// Call this in place of all else to leave, until it says that the others have been told.
    pub fn finish(&mut self, now: Duration, world: &mut World) -> bool {
        if let Some(guest) = &mut self.guest {
            guest.search = None;
        }
        match &mut self.server {
            Some(server) => server.finish(now, world),
            None => self
                .client()
                .is_none_or(|client| !client.endpoint().is_finishing()),
        }
    }
}

impl Datagrams for Node {
    fn receive(&mut self, now: Duration, from: SocketAddr, datagram: &[u8]) {
        let routed = match &mut self.router {
            Some(router) => router.receive(now, from, datagram),
            None => Some((from, datagram)),
        };
        let Some((from, datagram)) = routed else {
            return;
        };
        if let Some(search) = self.guest.as_mut().and_then(|guest| guest.search.as_mut()) {
            search.receive(now, from, datagram);
        }
        let endpoint = match (&mut self.server, &mut self.guest, &mut self.retired) {
            (Some(server), ..) => server.endpoint(),
            (_, Some(guest), _) if guest.address == from && guest.search.is_none() => {
                guest.client.endpoint()
            }
            (.., Some((retired, _))) => retired,
            _ => return,
        };
        endpoint.receive(now, from, datagram);
    }

    fn transmit(&mut self, now: Duration, send: &mut dyn FnMut(SocketAddr, &[u8])) {
        self.router
            .iter_mut()
            .for_each(|router| router.transmit(now, send));
        let send = &mut |to, datagram: &[u8]| match &self.router {
            Some(router) => router.send(to, datagram, send),
            None => send(to, datagram),
        };
        self.server
            .iter_mut()
            .for_each(|server| server.endpoint().transmit(now, send));
        self.retired
            .iter_mut()
            .for_each(|(endpoint, _)| endpoint.transmit(now, send));
        if let Some(guest) = &mut self.guest {
            guest.client.endpoint().transmit(now, send);
            let calls = guest.search.iter_mut().flat_map(|search| &mut search.calls);
            calls.for_each(|call| call.endpoint.transmit(now, send));
        }
    }
}
