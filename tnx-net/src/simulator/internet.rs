//! Machines behind routers, and a relay between them.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use tnx_core::{Error, Result, Rng, TICK_PERIOD, World};

use crate::datagram::Datagrams;
use crate::link::{Link, LinkSettings};
use crate::node::{Node, NodeSettings, Target};
use crate::relay::{Relay, RelayAddress};
use crate::session::{ClientSettings, ServerSettings};
use crate::trust::Identity;

const RELAY: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1)), 7770);
const PORT: u16 = 5000;

/// What stands between a machine and the others. A router lets in only what comes from where it has sent to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nat {
    /// Nothing: all such machines share one private network, and know no relay.
    Lan,
    /// A router that gives a socket one port for every peer, and so can be punched.
    Cone,
    /// One that gives it another port for each peer, and so cannot.
    Symmetric,
}

/// One machine, with its router.
pub struct Home {
    /// Its part in the match.
    pub node: Node,
    /// Its world.
    pub world: World,
    /// Its address on the [`Nat::Lan`], or its router's.
    pub address: SocketAddr,
    /// Whether it is cut off, though it runs on.
    pub is_unplugged: bool,
    /// Whether it only says goodbye any more.
    pub is_leaving: bool,
    nat: Nat,
    /// Those whom it has sent to.
    peers: Vec<SocketAddr>,
    up: Link,
    down: Link,
}

impl Home {
    /// The address that `peer` sees, if the router knows that peer.
    fn seen_by(&self, peer: SocketAddr) -> Option<SocketAddr> {
        let nth = self.peers.iter().position(|known| *known == peer);
        match self.nat {
            Nat::Lan => Some(self.address),
            Nat::Cone => nth.map(|_| self.address),
            Nat::Symmetric => nth.map(|nth| (self.address.ip(), 2 * PORT + nth as u16).into()),
        }
    }
}

/// A match among [`Node`]s.
pub struct Internet {
    /// The relay, unless it is down.
    pub relay: Option<Relay>,
    /// The machines, in the order in which they came.
    pub homes: Vec<Home>,
    /// The tick after which a server only sees its clients off.
    pub last_tick: u64,
    /// What every clock reads.
    pub now: Duration,
    rng: Rng,
}

impl Internet {
    /// One with only a relay.
    pub fn new(seed: u64) -> Self {
        Self {
            relay: Some(Relay::default()),
            homes: Vec::new(),
            last_tick: u64::MAX,
            now: Duration::ZERO,
            rng: Rng::new(seed),
        }
    }

    /// Adds a machine that hosts. A datagram crosses the links of both its ends.
    pub fn host(
        &mut self,
        world: World,
        settings: ServerSettings,
        nat: Nat,
        link: &LinkSettings,
    ) -> Result<()> {
        self.add(world, nat, link, |own, world| {
            Node::host(own, settings, world)
        })
    }

    /// Adds one that joins.
    pub fn join(
        &mut self,
        world: World,
        host: Target,
        settings: ClientSettings,
        nat: Nat,
        link: &LinkSettings,
    ) -> Result<()> {
        let now = self.now;
        self.add(world, nat, link, |own, _| {
            Node::join(now, own, host, settings)
        })
    }

    fn add(
        &mut self,
        mut world: World,
        nat: Nat,
        link: &LinkSettings,
        start: impl FnOnce(NodeSettings, &mut World) -> Result<Node>,
    ) -> Result<()> {
        let number = self.homes.len() as u8 + 1;
        let local = Some(([192, 168, 0, number], PORT).into());
        let own = NodeSettings {
            identity: Identity::generate().map_err(Error::other)?,
            relay: (nat != Nat::Lan).then_some(RelayAddress {
                remote: RELAY,
                local,
            }),
            seed: Some(self.rng.next_u32().into()),
        };
        let [up, down] = [(); 2].map(|()| Link::new(link.clone(), self.rng.next_u32().into()));
        let ip = if nat == Nat::Lan {
            [10, 0, 0, number]
        } else {
            [198, 51, 100, number]
        };
        self.homes.push(Home {
            node: start(own, &mut world)?,
            world,
            address: (ip, PORT).into(),
            is_unplugged: false,
            is_leaving: false,
            nat,
            peers: Vec::new(),
            up,
            down,
        });
        Ok(())
    }

    /// Lets a tick's time pass. `play` sends input for a world's local players.
    pub fn step(&mut self, mut play: impl FnMut(&mut World)) -> Result<()> {
        self.now += TICK_PERIOD;
        let now = self.now;
        let mut crossing = Vec::new();
        for home in &mut self.homes {
            while let Some((from, to, datagram)) = home.down.receive(now) {
                if home.seen_by(from) == Some(to) && !home.is_unplugged {
                    home.node.receive(now, from, &datagram);
                }
            }
            let Home { node, world, .. } = home;
            if home.is_leaving || (node.server().is_some() && world.tick() >= self.last_tick) {
                node.finish(now, world);
            } else {
                play(world);
                if let Some(server) = node.server() {
                    server.before_tick(now, world);
                    world.step();
                    server.after_tick(now, world);
                }
                node.update(now, world)?;
            }
            let mut sent = Vec::new();
            node.transmit(now, &mut |to, datagram| sent.push((to, datagram.to_vec())));
            for (to, datagram) in sent.into_iter().filter(|_| !home.is_unplugged) {
                if !home.peers.contains(&to) {
                    home.peers.push(to);
                }
                home.up
                    .send(now, home.seen_by(to).unwrap_or(home.address), to, &datagram);
            }
            crossing.extend(std::iter::from_fn(|| home.up.receive(now)));
        }
        if let Some(relay) = &mut self.relay {
            for (from, _, datagram) in crossing.iter().filter(|(_, to, _)| *to == RELAY) {
                relay.receive(now, *from, datagram);
            }
            relay.transmit(now, &mut |to, datagram| {
                crossing.push((RELAY, to, datagram.to_vec()))
            });
        }
        for (from, to, datagram) in crossing {
            if let Some(home) = self
                .homes
                .iter_mut()
                .find(|home| home.address.ip() == to.ip())
            {
                home.down.send(now, from, to, &datagram);
            }
        }
        Ok(())
    }
}
