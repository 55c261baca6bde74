//! What gets through poor paths. Time is virtual, so these figures do not depend on the machine.

use std::time::Duration;

use crate::net::{Big, Net, Quick, Sure, TICK, drain, number_of, numbered};

/// Sends 64 messages of 100 bytes a second each way, out of step with each other. Gives how many
/// reached the client, and the longest that one took.
fn play(net: &mut Net, seconds: u64) -> (u64, Duration) {
    let mut arrived = 0;
    let mut slowest = Duration::ZERO;
    for tick in 0..seconds * 512 {
        let message = Quick(numbered(tick, 100));
        match tick % 8 {
            0 => net.server.channel(0).send(&message).unwrap(),
            5 => net.client().send(&message).unwrap(),
            _ => {}
        }
        net.step();
        drain(net.server.channel(0));
        for message in drain(net.client()) {
            let Ok(Quick(bytes)) = message.decode() else {
                continue;
            };
            arrived += 1;
            let sent = number_of(&bytes);
            slowest = slowest.max(TICK * tick.saturating_sub(sent) as u32);
        }
    }
    (arrived, slowest)
}

#[test]
fn steady_play_costs_few_bytes_and_no_extra_packets() {
    for link in ["", "rtt=100,jitter=10,loss=5", "rtt=300,jitter=30,loss=20"] {
        let mut net = Net::pair(link, 1);
        net.run(3.0);
        let before = net.server.channel(0).stats();
        play(&mut net, 10);
        let after = net.server.channel(0).stats();
        let packets = after.packets_out - before.packets_out;
        let overhead = (after.bytes_out - before.bytes_out) as f64 / 640.0 - 100.0;
        println!("{link}: {packets} packets, {overhead:.1} bytes of overhead to a message");
        assert!((640..=650).contains(&packets), "{link}: {packets}");
        assert!(overhead < 64.0, "{link}: {overhead}");
    }
}

#[test]
fn the_end_of_a_transfer_is_not_taken_for_heavy_loss() {
    for seed in 0..4 {
        let mut net = Net::pair("rtt=100,jitter=10,loss=5", seed);
        let big = Big(vec![7; 2_000_000]);
        net.server.channel(0).send(&big).unwrap();
        net.until(10.0, |net| net.server.channel(0).stats().queued_bytes == 0);
        for _ in 0..3 {
            play(&mut net, 1);
            let stats = net.server.channel(0).stats();
            assert!((0.01..0.1).contains(&stats.loss), "seed {seed}: {stats:?}");
        }
    }
}

#[test]
fn heavy_loss_holds_nothing_back() {
    for seed in 0..4 {
        let mut net = Net::pair("rtt=300,loss=20", seed);
        let (arrived, slowest) = play(&mut net, 10);
        assert!(arrived > 460, "seed {seed}: {arrived} of 640");
        assert!(
            slowest < Duration::from_millis(156),
            "seed {seed}: {slowest:?}"
        );
        let stats = net.server.channel(0).stats();
        assert!((0.1..0.3).contains(&stats.loss), "{stats:?}");
        assert!((295..330).contains(&stats.rtt.as_millis()), "{stats:?}");
    }
}

#[test]
fn play_resumes_after_an_outage() {
    let mut net = Net::pair("rtt=100,outage=1000+3000", 1);
    play(&mut net, 5);
    let (arrived, _) = play(&mut net, 1);
    assert!(arrived >= 63, "{arrived}");
}

#[derive(Debug)]
struct Transfer {
    seconds: f64,
    /// Bytes sent for each byte of the message.
    cost: f64,
    quick_share: f64,
    /// One-way delays, in ms.
    quick_median: u64,
    quick_slowest: u64,
    sure_slowest: u64,
}

/// Sends one bulk message as soon as the client is connected, while small ones flow.
fn transfer(link: &str, bytes: usize, seed: u64) -> Transfer {
    let mut net = Net::pair(link, seed);
    let big = Big((0..bytes as u32).map(|at| (at % 251) as u8).collect());
    net.server.channel(0).send(&big).unwrap();
    let mut quick = Vec::new();
    let mut sure_slowest = 0;
    let mut tick = 0u64;
    net.until(60.0, |net| {
        if tick.is_multiple_of(8) {
            net.server
                .channel(0)
                .send(&Quick(numbered(tick, 100)))
                .unwrap();
            net.client().send(&Quick(numbered(tick, 30))).unwrap();
        }
        if tick.is_multiple_of(64) {
            net.server
                .channel(0)
                .send(&Sure(numbered(tick, 40)))
                .unwrap();
        }
        drain(net.server.channel(0));
        let age = |bytes: &[u8]| (tick - number_of(bytes)) * 1000 / 512;
        for message in drain(net.client()) {
            if let Ok(Quick(bytes)) = message.decode() {
                quick.push(age(&bytes));
            } else if let Ok(Sure(bytes)) = message.decode() {
                sure_slowest = sure_slowest.max(age(&bytes));
            } else {
                assert!(message.decode::<Big>().unwrap() == big);
                return true;
            }
        }
        tick += 1;
        false
    });
    quick.sort_unstable();
    let result = Transfer {
        seconds: tick as f64 / 512.0,
        cost: net.server.channel(0).stats().bytes_out as f64 / bytes as f64,
        quick_share: quick.len() as f64 / (tick / 8) as f64,
        quick_median: quick[quick.len() / 2],
        quick_slowest: quick[quick.len() - 1],
        sure_slowest,
    };
    println!("{link}, seed {seed}: {result:.2?}");
    result
}

#[test]
fn a_snapshot_crosses_a_lossy_link_without_starving_the_rest() {
    let results = [0, 1, 2, 3].map(|seed| transfer("rtt=100,loss=5,mbit=20", 4_000_000, seed));
    for result in results {
        assert!(result.seconds < 3.0 && result.cost < 1.2, "{result:?}");
        assert!(
            result.quick_share > 0.85 && result.quick_median < 80,
            "{result:?}"
        );
        assert!(
            result.quick_slowest < 160 && result.sure_slowest < 500,
            "{result:?}"
        );
    }
}

#[test]
fn jitter_and_heavy_loss_do_not_collapse_a_transfer() {
    let results = [
        ("rtt=100,jitter=10,loss=5,mbit=20", 3.5),
        ("rtt=100,jitter=50,loss=5,mbit=20", 6.0),
        ("rtt=300,jitter=30,loss=20,mbit=20", 10.0),
        ("rtt=300,jitter=60,loss=20,reorder=5,mbit=20", 10.0),
        ("rtt=100,reorder=5,duplicate=5,mbit=20", 4.0),
        ("rtt=100,mbit=20,outage=800+1500", 6.5),
        ("", 0.5),
    ]
    .map(|(link, most)| (transfer(link, 4_000_000, 1), most));
    for (result, most) in results {
        assert!(result.seconds < most, "{result:?}");
    }
}

#[test]
fn a_transfer_backs_off_before_a_deep_queue_fills() {
    // The link alone needs 8.5 s, and its queue would add two seconds to every message.
    let result = transfer("rtt=40,mbit=2,queue=2000", 2_000_000, 1);
    assert!(
        result.seconds < 10.0 && result.quick_median < 70,
        "{result:?}"
    );
}

#[test]
fn a_transfer_backs_off_when_a_shallow_queue_overflows() {
    let result = transfer("rtt=100,mbit=5,queue=10", 3_000_000, 1);
    assert!(result.seconds < 8.0 && result.cost < 1.5, "{result:?}");
}

#[test]
fn a_longer_route_is_not_taken_for_a_queue() {
    let mut net = Net::pair("rtt=20,mbit=20", 1);
    play(&mut net, 1);
    let client = &mut net.clients[0];
    for link in [&mut client.up, &mut client.down] {
        link.settings.rtt = Duration::from_millis(120);
    }
    net.server
        .channel(0)
        .send(&Big(vec![1; 4_000_000]))
        .unwrap();
    net.until(10.0, |net| {
        drain(net.client())
            .iter()
            .any(|message| message.is::<Big>())
    });
}
