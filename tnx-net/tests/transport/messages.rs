use std::time::Duration;

use tnx_net::TransportError;
use tnx_net::channel::{CallError, GameMessage, MAX_UNRELIABLE_BYTES, Rpc};

use crate::net::{Big, Net, Quick, Sure, Widest, drain, number_of, numbered};

const ROUGH: &str = "rtt=120,jitter=30,loss=20,duplicate=10,reorder=15";

#[derive(tnx::Data, Debug, PartialEq)]
struct Ask(String, Vec<i32>);

impl GameMessage for Ask {
    const ID: u16 = 300;
}

impl Rpc for Ask {
    type Reply = i32;
}

#[test]
fn each_delivery_keeps_its_promise_on_a_rough_link() {
    for seed in 0..4 {
        let mut net = Net::pair(ROUGH, seed);
        let length = |number: u64| (number * number * 37 % 6000) as usize;
        for number in 0..100 {
            let channel = net.server.channel(0);
            channel
                .send(&Sure(numbered(number, length(number))))
                .unwrap();
            channel
                .send(&Big(numbered(number, length(number + 1))))
                .unwrap();
            channel.send(&Quick(numbered(number, 50))).unwrap();
            net.run(0.02);
        }
        net.run(8.0);
        let mut sure = Vec::new();
        let mut big = Vec::new();
        let mut quick = Vec::new();
        for message in drain(net.client()) {
            sure.extend(message.decode::<Sure>().map(|message| message.0));
            big.extend(message.decode::<Big>().map(|message| message.0));
            quick.extend(
                message
                    .decode::<Quick>()
                    .map(|message| number_of(&message.0)),
            );
        }
        assert!(
            sure.into_iter()
                .eq((0..100).map(|n| numbered(n, length(n)))),
            "seed {seed}"
        );
        assert!(
            big.into_iter()
                .eq((0..100).map(|n| numbered(n, length(n + 1)))),
            "seed {seed}"
        );
        quick.sort_unstable();
        assert!(
            quick.len() > 60 && quick.is_sorted_by(|a, b| a < b),
            "seed {seed}"
        );
    }
}

#[test]
fn the_messages_of_a_tick_share_a_packet() {
    let mut net = Net::pair("", 1);
    net.run(0.2);
    let before = net.client().stats().packets_out;
    for _ in 0..10 {
        net.client().send(&Quick(vec![1; 40])).unwrap();
        net.client().send(&Sure(vec![2; 40])).unwrap();
    }
    net.step();
    assert_eq!(net.client().stats().packets_out - before, 1);
    assert_eq!(drain(net.server.channel(0)).len(), 20);
    assert_eq!(
        net.client().stats().bytes_out,
        net.server.channel(0).stats().bytes_in
    );
}

#[test]
fn the_longest_unreliable_message_fits_and_a_longer_is_refused() {
    let mut net = Net::pair("", 1);
    let longest = Widest(vec![9; tnx_net::channel::MAX_UNRELIABLE_BYTES]);
    net.client().send(&longest).unwrap();
    net.client().send_delta(&longest).unwrap();
    let error = net
        .client()
        .send(&Widest(vec![9; MAX_UNRELIABLE_BYTES + 1]))
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "message 65535 has 1141 bytes, and its limit is 1140"
    );
    net.run(0.1);
    let arrived = drain(net.server.channel(0));
    assert_eq!(arrived.len(), 2);
    assert!(
        arrived
            .iter()
            .all(|message| message.decode() == Ok(longest.clone()))
    );
}

#[test]
fn the_send_queue_is_bounded() {
    let mut net = Net::pair("rtt=20,mbit=1", 1);
    let message = Sure(vec![0; 1_000_000]);
    for _ in 0..8 {
        net.server.channel(0).send(&message).unwrap();
    }
    net.run(0.5);
    let channel = net.server.channel(0);
    assert!(channel.stats().queued_bytes > 7_500_000);
    assert!(matches!(
        channel.send(&message),
        Err(TransportError::QueueFull { .. })
    ));
    channel.send(&Sure(vec![1])).unwrap();
}

#[test]
fn a_games_message_needs_no_codec() {
    let mut net = Net::pair("", 1);
    let message = Ask("héllo".into(), vec![-1, 2]);
    net.client().send(&message).unwrap();
    let too_long = net.client().send(&Ask("x".repeat(2000), vec![]));
    assert!(matches!(
        too_long,
        Err(TransportError::TooLarge { limit: 1024, .. })
    ));
    net.run(0.1);
    let arrived = net.server.channel(0).receive().unwrap();
    assert!(arrived.decode::<Sure>().is_err() && arrived.decode_call::<Ask>().is_err());
    assert_eq!(arrived.decode(), Ok(message));
}

#[test]
fn calls_get_their_own_replies_or_time_out() {
    let mut net = Net::pair(ROUGH, 2);
    let mut call = |n, seconds| {
        net.client().call(
            &Ask(String::new(), vec![n, n]),
            Duration::from_secs(seconds),
        )
    };
    let [first, second, late] = [call(1, 20), call(2, 20), call(3, 1)].map(Result::unwrap);
    assert_eq!(net.client().poll_reply(&first), None);
    net.run(3.0);
    for message in drain(net.server.channel(0)).iter().rev() {
        let (ask, responder) = message.decode_call::<Ask>().unwrap();
        net.server
            .channel(0)
            .reply(responder, &ask.1.iter().sum())
            .unwrap();
    }
    net.run(3.0);
    assert_eq!(net.client().poll_reply(&second), Some(Ok(4)));
    assert_eq!(net.client().poll_reply(&first), Some(Ok(2)));
    assert_eq!(
        net.client().poll_reply(&first),
        Some(Err(CallError::Unknown))
    );
    assert_eq!(
        net.client().poll_reply(&late),
        Some(Err(CallError::TimedOut))
    );
    assert!(net.client().receive().is_none());
}

#[test]
fn open_calls_are_bounded_and_belong_to_their_channel() {
    let mut net = Net::pair("", 1);
    net.join("");
    let ask = Ask(String::new(), vec![]);
    let second = Duration::from_secs(1);
    let mine = net.server.channel(0).call(&ask, second).unwrap();
    for _ in 0..256 {
        let _ = net.server.channel(1).call(&ask, second).unwrap();
    }
    assert!(net.server.channel(1).call(&ask, second).is_err());
    assert_eq!(
        net.server.channel(1).poll_reply(&mine),
        Some(Err(CallError::Unknown))
    );
    net.run(1.1);
    let open = net.server.channel(1).call(&ask, second).unwrap();
    net.server
        .endpoint
        .close(net.now, net.server.connected[1], 0, "");
    assert_eq!(
        net.server.channel(1).poll_reply(&open),
        Some(Err(CallError::Closed))
    );
}

/// A long value that changes a little with each number, in its length too.
fn state(number: u64) -> Quick {
    let mut bytes: Vec<u8> = (0..900 + number % 7).map(|at| at as u8 | 1).collect();
    bytes[..8].copy_from_slice(&number.to_le_bytes());
    bytes[8 + number as usize * 13 % 800] = 0;
    Quick(bytes)
}

#[test]
fn deltas_are_small_and_survive_loss_reordering_and_outages() {
    for seed in 0..4 {
        let mut net = Net::pair(&format!("{ROUGH},outage=6000+1500"), seed);
        let before = net.server.channel(0).stats().bytes_out;
        for number in 1..=1000 {
            net.server.channel(0).send_delta(&state(number)).unwrap();
            net.run(1.0 / 64.0);
        }
        net.run(3.0);
        let values: Vec<Quick> = drain(net.client())
            .iter()
            .map(|m| m.decode().unwrap())
            .collect();
        assert!(
            values
                .iter()
                .all(|value| *value == state(number_of(&value.0))),
            "seed {seed}"
        );
        assert!(
            values
                .iter()
                .map(|value| number_of(&value.0))
                .is_sorted_by(|a, b| a < b)
        );
        assert!(
            values.len() > 500 && values.last() == Some(&state(1000)),
            "seed {seed}"
        );
        let bytes = net.server.channel(0).stats().bytes_out - before;
        assert!(bytes < 1000 * 200, "seed {seed}: {bytes}");
    }
}

#[test]
fn a_delta_set_once_arrives_though_its_packet_is_lost_and_then_costs_nothing() {
    let mut net = Net::pair("rtt=50,outage=1000+300", 1);
    net.until(2.0, |net| net.now.as_millis() >= 1000);
    net.client().send_delta(&state(1)).unwrap();
    net.run(1.0);
    let before = net.client().stats().packets_out;
    for _ in 0..512 {
        net.client().send_delta(&state(1)).unwrap();
        net.step();
    }
    assert!(net.client().stats().packets_out - before <= 4);
    let [only] = &drain(net.server.channel(0))[..] else {
        panic!("not exactly one message");
    };
    assert_eq!(only.decode(), Ok(state(1)));
}
