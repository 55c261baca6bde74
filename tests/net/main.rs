//! Sessions over simulated links on a virtual clock, and between processes over loopback.

mod builds;
mod game;
mod internet;
mod mail;
mod matches;
mod menus;
mod migrations;
#[allow(dead_code, reason = "no picture is taken")]
#[path = "../app/process.rs"]
mod process;
mod processes;
mod program;
mod rig;
mod sessions;
#[cfg(feature = "agones")]
#[path = "../../tnx-net/tests/transport/sidecar.rs"]
mod sidecar;
mod state;
mod trust;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|text| text.parse().unwrap())
}

/// `TNX_SEED=N` plays that match alone, and `TNX_MATCH_TICKS` makes it as long as the benchmark's.
#[test]
fn seeded_matches_over_bad_links_end_in_sync() {
    let chosen = setting("TNX_SEED");
    let ticks = setting("TNX_MATCH_TICKS");
    let mut finishers = 0;
    let mut rollbacks = 0;
    let mut hashes = 0;
    for seed in chosen.map_or(0..3, |seed| seed..seed + 1) {
        let tally = matches::play(seed, ticks.unwrap_or(1200), 270).unwrap();
        println!("seed {seed}: {tally:?}");
        assert_eq!(tally.desyncs, 0, "in the match of seed {seed}");
        (finishers, rollbacks) = (finishers + tally.finishers, rollbacks + tally.rollbacks);
        hashes += tally.hashes_matched;
        assert!(tally.snapshots >= tally.finishers && tally.stayers >= tally.finishers);
    }
    assert!(chosen.is_some() || (finishers >= 6 && rollbacks > 100 && hashes > 25));
}

/// `TNX_SEED=N` plays that match alone.
#[test]
fn seeded_matches_that_lose_their_host_go_on_with_every_soul() {
    for seed in setting("TNX_SEED").map_or(0..4, |seed| seed..seed + 1) {
        let (tally, took) = migrations::play(seed, 20).unwrap();
        println!("seed {seed}: {tally:?}, and a new host after {took:?}");
        assert!(
            tally.desyncs == 0 && tally.finishers == tally.stayers,
            "in the match of seed {seed}"
        );
    }
}

use program::app;
