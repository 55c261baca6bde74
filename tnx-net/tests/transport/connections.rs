use std::time::Duration;

use tnx_net::TransportError;
use tnx_net::channel::Limits;
use tnx_net::transport::{CloseReason, LIMIT_CODE, MAX_HANDSHAKES, MAX_HANDSHAKES_PER_ADDRESS};
use tnx_net::trust::{Identity, ServerCheck};

use crate::net::{Big, Net, Quick, Sure, address, drain};

fn still_talks(net: &mut Net, index: usize) {
    net.clients[index]
        .side
        .channel(0)
        .send(&Sure(vec![7]))
        .unwrap();
    net.until(2.0, |net| net.server.channel(index).receive().is_some());
}

#[test]
fn a_close_carries_its_code_and_text_and_ids_are_not_reused() {
    let mut net = Net::pair("rtt=50", 1);
    let peer = net.server.connected[0];
    net.server.endpoint.close(net.now, peer, 7, "full\n");
    net.server.endpoint.close(net.now, peer, 8, "again");
    assert!(matches!(
        net.server.channel(0).send(&Sure(vec![])),
        Err(TransportError::Closed)
    ));
    net.run(2.0);
    let text = "full\\n".to_owned();
    assert_eq!(
        net.server.closed,
        [(
            peer,
            CloseReason::ByUs {
                code: 7,
                text: text.clone()
            }
        )]
    );
    assert_eq!(
        net.clients[0].side.closed[0].1,
        CloseReason::ByPeer { code: 7, text }
    );
    assert!(net.server.endpoint.channel(peer).is_none());
    assert!(net.server.endpoint.address(peer).is_none());
    net.join("");
    assert!(net.server.connected[1] > peer);
    still_talks(&mut net, 1);
}

#[test]
fn a_lost_close_still_reaches_the_peer() {
    let mut net = Net::pair("rtt=100,outage=1000+30", 1);
    net.until(2.0, |net| net.now.as_millis() >= 1000);
    net.server
        .endpoint
        .close(net.now, net.server.connected[0], 3, "bye");
    net.client().send(&Quick(vec![1])).unwrap();
    net.until(1.0, |net| {
        let client = &mut net.clients[0].side;
        client
            .closed
            .is_empty()
            .then(|| client.channel(0).send(&Quick(vec![1])))
            .is_none()
    });
    assert!(matches!(
        net.clients[0].side.closed[0].1,
        CloseReason::ByPeer { code: 3, .. }
    ));
}

#[test]
fn a_silent_peer_stays_and_a_vanished_one_times_out() {
    let mut net = Net::pair("rtt=50,outage=12000+60000", 1);
    net.join("rtt=50");
    net.until(18.0, |net| !net.server.closed.is_empty());
    assert!(net.now > Duration::from_secs(16));
    net.run(1.5);
    assert_eq!(
        net.server.closed,
        [(net.server.connected[0], CloseReason::TimedOut)]
    );
    assert_eq!(net.clients[0].side.closed[0].1, CloseReason::TimedOut);
    still_talks(&mut net, 1);
}

#[test]
fn a_client_with_no_server_times_out() {
    let mut net = Net::new(&Identity::generate().unwrap(), 1);
    net.dial(address(2, 1), "loss=100", &ServerCheck::default());
    net.until(6.0, |net| !net.clients[0].side.closed.is_empty());
    assert_eq!(net.clients[0].side.closed[0].1, CloseReason::TimedOut);
    assert!(net.clients[0].side.connected.is_empty());
}

#[test]
fn a_connection_follows_a_client_whose_port_changes() {
    let mut net = Net::pair("rtt=50", 1);
    net.run(0.5);
    net.clients[0].address = address(2, 999);
    still_talks(&mut net, 0);
    net.server.channel(0).send(&Sure(vec![1])).unwrap();
    net.until(1.0, |net| net.client().receive().is_some());
}

#[test]
fn handshakes_survive_heavy_loss() {
    let identity = Identity::generate().unwrap();
    for seed in 170..310 {
        let mut net = Net::new(&identity, seed);
        net.join("rtt=300,jitter=30,loss=20");
        assert!(net.now < Duration::from_secs(4), "seed {seed}");
    }
}

#[test]
fn a_seed_repeats_a_run_whatever_the_keys() {
    let run = || {
        let mut net = Net::pair("rtt=80,jitter=20,loss=15,reorder=5,mbit=5", 9);
        net.server.channel(0).send(&Big(vec![1; 300_000])).unwrap();
        net.until(10.0, |net| net.client().receive().is_some());
        (net.now, net.server.channel(0).stats(), net.client().stats())
    };
    assert_eq!(run(), run());
}

#[test]
fn a_broken_limit_costs_only_its_sender() {
    type Abuse = fn(&mut Net);
    let abuses: [(Abuse, &str); 4] = [
        (
            |net| net.client().send(&Sure(vec![0; 65_537])).unwrap(),
            "a message of 65537 bytes",
        ),
        (
            |net| net.client().send(&Big(vec![])).unwrap(),
            "no bulk messages",
        ),
        (
            |net| (0..6000).for_each(|_| net.client().send(&Sure(vec![])).unwrap()),
            "1024 messages a second",
        ),
        (
            |net| (0..30).for_each(|_| net.client().send(&Sure(vec![0; 60_000])).unwrap()),
            "131072 bytes a second",
        ),
    ];
    for (abuse, expected) in abuses {
        let mut net = Net::pair("rtt=10", 1);
        net.join("rtt=10");
        abuse(&mut net);
        net.until(3.0, |net| !net.clients[0].side.closed.is_empty());
        let [(peer, CloseReason::Limit(text))] = &net.server.closed[..] else {
            panic!("{:?}", net.server.closed);
        };
        assert!(
            *peer == net.server.connected[0] && text.contains(expected),
            "{text}"
        );
        assert!(matches!(
            net.clients[0].side.closed[0].1,
            CloseReason::ByPeer {
                code: LIMIT_CODE,
                ..
            }
        ));
        still_talks(&mut net, 1);
    }
}

#[test]
fn limits_can_be_widened_and_allow_what_they_state() {
    let mut net = Net::pair("rtt=10", 1);
    let mut limits = Limits::FROM_CLIENT;
    limits.bulk_bytes = 400_000;
    net.server.channel(0).set_limits(limits);
    net.client().send(&Big(vec![0; 400_000])).unwrap();
    net.client().send(&Sure(vec![0; 65_536])).unwrap();
    net.run(1.0);
    assert_eq!(drain(net.server.channel(0)).len(), 2);
    for _ in 0..8 * 512 {
        (0..2).for_each(|_| net.client().send(&Quick(vec![0; 10])).unwrap());
        net.step();
    }
    assert!(net.server.closed.is_empty());
}

/// Dials from each host, with the clients' later datagrams lost, so that no handshake ends.
fn stalled_handshakes(hosts: impl Iterator<Item = u8>, datagrams: usize) -> Net {
    let mut net = Net::new(&Identity::generate().unwrap(), 1);
    for (port, host) in hosts.enumerate() {
        net.dial(address(host, port as u16 + 1), "", &ServerCheck::default());
        let before = net.server.endpoint.handshakes();
        for _ in 0..datagrams {
            if net.server.endpoint.handshakes() == before {
                net.step();
            }
            if datagrams > 1 && net.server.endpoint.handshakes() == before {
                net.step();
            }
        }
        net.clients.clear();
    }
    net
}

#[test]
fn pending_handshakes_are_limited() {
    // Senders that never answer a retry, as with forged addresses, hold few places.
    let mut net = stalled_handshakes(2..60, 1);
    assert_eq!(net.server.endpoint.handshakes(), 8);
    net.join("rtt=20");
    net.run(10.0);
    assert_eq!(net.server.endpoint.handshakes(), 0);
    assert!(net.server.closed.is_empty());

    let net = stalled_handshakes([9; 40].into_iter(), 2);
    assert_eq!(net.server.endpoint.handshakes(), MAX_HANDSHAKES_PER_ADDRESS);
    let net = stalled_handshakes(2..140, 2);
    assert_eq!(net.server.endpoint.handshakes(), MAX_HANDSHAKES);
}

#[test]
fn sixty_four_clients_of_one_host_can_join_at_once() {
    let mut net = Net::new(&Identity::generate().unwrap(), 1);
    for port in 1..=64 {
        net.dial(address(2, port), "rtt=100", &ServerCheck::default());
    }
    net.until(2.0, |net| net.server.connected.len() == 64);
}
