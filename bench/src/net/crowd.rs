//! One server and many busy players, over real UDP on loopback. All take turns in one thread on a
//! virtual clock, so that the server's own time can be told from its clients'.

use std::time::Duration;

use serde_json::{Value, json};
use tnx::TICK_PERIOD;
use tnx::net::session::{Client, ClientSettings, Server, ServerSettings};
use tnx::net::transport::Endpoint;
use tnx::net::trust::{Identity, ServerCheck};
use tnx::net::udp::Socket;

use super::game::{busy, world};
use crate::measure::{rounded, seconds};

/// The largest crowd for which the server keeps up, and its time for a tick with each crowd.
pub fn held() -> (u32, Value) {
    let crowds = [64, 128].map(|clients| (clients, tick_seconds(clients)));
    let kept = crowds
        .iter()
        .take_while(|(_, tick)| *tick < TICK_PERIOD.as_secs_f64());
    let times = crowds
        .iter()
        .map(|(clients, tick)| (clients.to_string(), json!(rounded(tick * 1e6))));
    (
        kept.last().map_or(0, |(clients, _)| *clients),
        Value::Object(times.collect()),
    )
}

/// The server's mean time for a tick, in the worst but one of 128 stretches of eight ticks.
fn tick_seconds(players: u32) -> f64 {
    let identity = Identity::generate().unwrap();
    let mut socket = Socket::bind(([127, 0, 0, 1], 0).into()).unwrap();
    let address = socket.local_addr();
    let check = ServerCheck::pinned(identity.fingerprint());
    let mut authority = world(players, 1000);
    let endpoint = Endpoint::server(&identity, None).unwrap();
    let mut server = Server::new(endpoint, ServerSettings::default(), &mut authority);
    // The delay spares the clients their rollbacks, and changes nothing for the server.
    let settings = ClientSettings {
        input_delay: 48,
        ..ClientSettings::default()
    };

    let mut clients = Vec::new();
    let mut times = Vec::new();
    let mut now = Duration::ZERO;
    while times.len() < 1024 {
        now += TICK_PERIOD;
        assert!(
            now.as_secs() < 30,
            "not all of {players} clients got to play"
        );
        if clients.len() < players as usize {
            let client = Client::new(
                Endpoint::client(address, &check, now, None).unwrap(),
                settings.clone(),
            );
            clients.push((
                Socket::bind_for(address).unwrap(),
                client,
                world(players, 0),
            ));
        }
        let took = seconds(|| {
            socket.receive_into(now, server.endpoint());
            server.before_tick(now, &mut authority);
            authority.step();
            server.after_tick(now, &mut authority);
            socket.send_from(now, server.endpoint());
        });
        let mut current = 0;
        for (socket, client, world) in &mut clients {
            if client.is_playing() {
                busy(world);
            }
            socket.receive_into(now, client.endpoint());
            client.update(now, world).unwrap();
            socket.send_from(now, client.endpoint());
            assert!(
                client.ending().is_none() && client.stats().desyncs == 0,
                "{:?}",
                client.ending()
            );
            current +=
                u32::from(client.is_playing() && client.confirmed_tick() + 64 > authority.tick());
        }
        match current == players {
            true => times.push(took),
            false => times.clear(),
        }
    }
    let mut stretches: Vec<f64> = times
        .chunks(8)
        .map(|ticks| ticks.iter().sum::<f64>() / 8.0)
        .collect();
    stretches.sort_by(f64::total_cmp);
    stretches[stretches.len() - 2]
}
