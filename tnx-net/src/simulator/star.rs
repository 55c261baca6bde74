//! One server and its clients, each on a link of its own to it.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use tnx_core::{Error, Result, Rng, TICK_PERIOD, World};

use crate::link::{Link, LinkSettings};
use crate::session::{Client, ClientSettings, Server, ServerSettings};
use crate::transport::Endpoint;
use crate::trust::{Fingerprint, Identity, ServerCheck};

const SERVER: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)), 7777);

/// One client's machine.
pub struct Machine {
    /// Its side of the session.
    pub client: Client,
    /// Its world.
    pub world: World,
    /// The path to the server.
    pub up: Link,
    /// The path from it.
    pub down: Link,
    /// How much faster its clock runs than the server's, such as 0.001.
    pub drift: f64,
    /// Whether its process is stopped: it neither hears nor says anything.
    pub is_frozen: bool,
    /// What its clock reads.
    pub now: Duration,
    address: SocketAddr,
}

/// A match on a virtual clock.
pub struct Simulator {
    /// The authority's side.
    pub server: Server,
    /// Its world.
    pub world: World,
    /// The clients, in the order in which they came.
    pub machines: Vec<Machine>,
    /// The tick after which the server only sees its clients off.
    pub last_tick: u64,
    /// What the server's clock reads.
    pub now: Duration,
    fingerprint: Fingerprint,
    addresses: u32,
    rng: Rng,
}

impl Simulator {
    /// Starts a server for `world`.
    pub fn new(seed: u64, mut world: World, settings: ServerSettings) -> Result<Self> {
        let identity = Identity::generate().map_err(Error::other)?;
        let endpoint = Endpoint::server(&identity, Some(seed)).map_err(Error::other)?;
        Ok(Self {
            server: Server::new(endpoint, settings, &mut world),
            world,
            machines: Vec::new(),
            last_tick: u64::MAX,
            now: Duration::ZERO,
            fingerprint: identity.fingerprint(),
            addresses: 0,
            rng: Rng::new(seed),
        })
    }

    /// A new address, and an endpoint that connects from it.
    fn dial(&mut self, now: Duration) -> Result<(SocketAddr, Endpoint)> {
        self.addresses += 1;
        let address = SocketAddr::from((Ipv4Addr::from_bits(10 << 24 | self.addresses), 5000));
        let check = ServerCheck::pinned(self.fingerprint);
        let seed = self.rng.next_u32();
        let endpoint = Endpoint::client(SERVER, &check, now, Some(seed.into()));
        Ok((address, endpoint.map_err(Error::other)?))
    }

    /// Starts a client, and gives its place in [`machines`](Self::machines).
    pub fn join(
        &mut self,
        world: World,
        settings: ClientSettings,
        link: &LinkSettings,
    ) -> Result<usize> {
        let now = Duration::from_micros(self.rng.next_u32().into());
        let (address, endpoint) = self.dial(now)?;
        let [up, down] = [(); 2].map(|()| Link::new(link.clone(), self.rng.next_u32().into()));
        self.machines.push(Machine {
            client: Client::new(endpoint, settings),
            world,
            up,
            down,
            drift: 0.0,
            is_frozen: false,
            now,
            address,
        });
        Ok(self.machines.len() - 1)
    }

    /// Gives a client a new connection from a new address, with no goodbye on the old one.
    pub fn reconnect(&mut self, at: usize) -> Result<()> {
        let (address, endpoint) = self.dial(self.machines[at].now)?;
        self.machines[at].address = address;
        self.machines[at].client.reconnect(endpoint);
        Ok(())
    }

    /// Lets a tick's time pass. `play` sends input for a world's local players.
    pub fn step(&mut self, mut play: impl FnMut(&mut World)) -> Result<()> {
        play(&mut self.world);
        self.step_server();
        (0..self.machines.len()).try_for_each(|at| {
            if self.machines[at].client.is_playing() {
                play(&mut self.machines[at].world);
            }
            self.step_client(at)
        })
    }

    /// The server's part of [`step`](Self::step), which moves the clock.
    pub fn step_server(&mut self) {
        self.now += TICK_PERIOD;
        let now = self.now;
        for machine in &mut self.machines {
            while let Some((from, _, datagram)) = machine.up.receive(now) {
                self.server.endpoint().receive(now, from, &datagram);
            }
        }
        if self.world.tick() < self.last_tick {
            self.server.before_tick(now, &mut self.world);
            self.world.step();
            self.server.after_tick(now, &mut self.world);
        } else {
            self.server.finish(now, &mut self.world);
        }
        self.server.endpoint().transmit(now, &mut |to, datagram| {
            if let Some(machine) = self
                .machines
                .iter_mut()
                .find(|machine| machine.address == to)
            {
                machine.down.send(now, SERVER, to, datagram);
            }
        });
    }

    /// One client's part of [`step`](Self::step).
    pub fn step_client(&mut self, at: usize) -> Result<()> {
        let machine = &mut self.machines[at];
        machine.now += TICK_PERIOD.mul_f64(1.0 + machine.drift);
        while let Some((from, to, datagram)) = machine.down.receive(self.now) {
            if to == machine.address && !machine.is_frozen {
                machine
                    .client
                    .endpoint()
                    .receive(machine.now, from, &datagram);
            }
        }
        if machine.is_frozen {
            return Ok(());
        }
        machine.client.update(machine.now, &mut machine.world)?;
        machine
            .client
            .endpoint()
            .transmit(machine.now, &mut |to, datagram| {
                machine.up.send(self.now, machine.address, to, datagram);
            });
        Ok(())
    }
}
