use std::time::Duration;

use tnx_net::link::{Link, LinkSettings};

use crate::net::{address, number_of, numbered};

/// Sends a datagram of 1,000 bytes, with its headers, each millisecond for ten seconds. Gives the
/// number and the delay in ms of each that arrives.
fn deliveries(settings: &str, seed: u64) -> Vec<(u64, u64)> {
    let mut link = Link::new(settings.parse().unwrap(), seed);
    let mut arrived = Vec::new();
    for ms in 0..11_000 {
        let now = Duration::from_millis(ms);
        if ms < 10_000 {
            link.send(now, address(1, 1), address(2, 2), &numbered(ms, 972));
        }
        while let Some((from, to, datagram)) = link.receive(now) {
            assert_eq!((from, to), (address(1, 1), address(2, 2)));
            arrived.push((number_of(&datagram), ms - number_of(&datagram)));
        }
    }
    arrived
}

#[test]
fn each_setting_has_its_effect() {
    assert!(
        deliveries("rtt=100", 1)
            .into_iter()
            .eq((0..10_000).map(|number| (number, 50)))
    );
    let jittered = deliveries("rtt=100,jitter=20", 1);
    assert!(jittered.is_sorted() && jittered.iter().all(|(_, delay)| (40..=60).contains(delay)));
    assert!(jittered.iter().any(|(_, delay)| *delay < 50));
    assert!((7850..8150).contains(&deliveries("loss=20", 1).len()));
    assert!((10_900..11_100).contains(&deliveries("duplicate=10", 1).len()));
    let reordered = deliveries("reorder=10", 1);
    assert!(reordered.len() == 10_000 && !reordered.is_sorted());
    assert_eq!(deliveries("outage=100+50,outage=9000+5000", 1).len(), 8950);
    let narrow = deliveries("mbit=4,queue=50", 1);
    assert!((5000..5030).contains(&narrow.len()));
    assert_eq!(narrow.iter().map(|(_, delay)| *delay).max(), Some(52));
}

#[test]
fn a_seed_decides_everything() {
    let rough = "rtt=50,jitter=9,loss=9,reorder=9,duplicate=9";
    assert_eq!(deliveries(rough, 1), deliveries(rough, 1));
    assert_ne!(deliveries(rough, 1), deliveries(rough, 2));
}

#[test]
fn bad_settings_are_explained() {
    for (text, expected) in [
        ("rtt", "`rtt`: expected KEY=VALUE"),
        ("rtt=1,lag=5", "`lag=5`: the keys are rtt, jitter"),
        ("loss=101", "a percentage from 0 to 100"),
        ("rtt=-1", "milliseconds from 0 to 60000"),
        ("jitter=NaN", "milliseconds"),
        ("mbit=0", "Mbit/s"),
        ("outage=5", "START+LENGTH"),
        ("rtt=1,rtt=2", "given twice"),
    ] {
        let error = text.parse::<LinkSettings>().unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}
