//! Seeded battles online, in which clients come late, lose their links, freeze and return. `scripts/bench soak`
//! plays long ones.

use tnx::TICK_RATE;
use tnx::net::link::LinkSettings;
use tnx::net::session::{ClientSettings, Ending, ServerSettings};
use tnx::net::simulator::Simulator;
use tnx::prelude::*;

use super::game::{self, Controls, MAX_PLAYERS};

const SECOND: u64 = TICK_RATE as u64;

pub fn world(soldiers: u32, threads: usize) -> World {
    let builder = World::builder().capacity(game::capacity(soldiers));
    let mut world = builder.threads(threads).build().unwrap();
    world.declare_input::<Controls>(MAX_PLAYERS).unwrap();
    world.declare_flow(game::flow(soldiers).unwrap()).unwrap();
    world.wait_for_levels(true);
    world
}

/// What `App` does for `--bot` before a tick. It gives each order, which it has issued.
pub fn bots() -> impl FnMut(&mut World) -> Option<game::orders::March> {
    let mut general = game::bot::general();
    move |world| {
        let mut issued = None;
        for player in world.local_players().to_vec() {
            let controls = game::bot::play(world, player);
            world.send_actions(player, &controls).unwrap();
            issued = general(world, player)
                .filter(|order| world.issue(player, order).is_ok())
                .or(issued);
        }
        issued
    }
}

/// The sums over one match's clients.
#[derive(Debug, Default)]
pub struct Soaked {
    pub desyncs: u64,
    pub hashes_matched: u64,
    pub rollbacks: u64,
    pub snapshots: u64,
    pub orders: u64,
    pub outages: u64,
    /// Those that ended with the server's hash.
    pub agreed: u64,
    pub battles: u64,
}

/// A host and three clients, of which the last joins late. All is calm for the last 8 s, so that each can catch up.
pub fn soak(seed: u64, soldiers: u32, seconds: u64) -> Soaked {
    let mut rng = Rng::new(seed);
    let mut soaked = Soaked::default();
    let hosted = ServerSettings {
        players: vec![0],
        ..ServerSettings::default()
    };
    let mut game = Simulator::new(seed, world(soldiers, 1), hosted).unwrap();
    let last = seconds * SECOND;
    let stormy = (seconds - 8) * 1000;
    game.last_tick = last;
    let joins = [0, 0, rng.range(5, seconds as u32 / 2).into()].map(|second: u64| second * SECOND);
    let mut play = bots();
    for turn in 0..last + 2 * SECOND {
        for _ in joins.iter().filter(|tick| **tick == turn) {
            let mut link = format!(
                "rtt={},jitter={},loss={}",
                rng.range(20, 200),
                rng.range(0, 20),
                rng.range(0, 12)
            );
            let mut start = turn * 1000 / SECOND + rng.range(2000, 8000) as u64;
            while start < stormy {
                // Short ones are made up for, longer ones take a snapshot, and the longest a new connection.
                let length = ([400, 3000, 7000][rng.range(0, 3_u32) as usize]).min(stormy - start);
                link += &format!(",outage={start}+{length}");
                start += length + rng.range(10_000, 50_000) as u64;
                soaked.outages += 1;
            }
            let settings = ClientSettings {
                last_tick: Some(last),
                lockstep: rng.chance(fx!(0.25)),
                ..ClientSettings::default()
            };
            game.join(
                world(soldiers, 1),
                settings,
                &link.parse::<LinkSettings>().unwrap(),
            )
            .unwrap();
        }
        let was_over = game::standing::Standing::of(&game.world).winner.is_some();
        game.step(|world| soaked.orders += u64::from(play(world).is_some()))
            .unwrap();
        soaked.battles +=
            u64::from(!was_over && game::standing::Standing::of(&game.world).winner.is_some());
        for at in 0..game.machines.len() {
            if game.machines[at].client.ending() == Some(&Ending::Silence) && turn < last {
                game.reconnect(at).unwrap();
            }
        }
    }
    let faults = game.world.take_faults();
    assert!(faults.is_empty(), "seed {seed}: {faults:?}");
    for machine in &game.machines {
        let stats = machine.client.stats();
        soaked.desyncs += stats.desyncs;
        soaked.hashes_matched += stats.hashes_matched;
        soaked.rollbacks += stats.rollbacks;
        soaked.snapshots += stats.snapshots;
        soaked.agreed += u64::from(machine.world.hash() == game.world.hash());
    }
    soaked
}
