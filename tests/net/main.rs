//! Sessions over simulated links on a virtual clock, and between processes over loopback.

mod game;
mod matches;
#[allow(dead_code, reason = "no picture is taken")]
#[path = "../app/process.rs"]
mod process;
mod processes;
mod rig;
mod sessions;
mod state;
mod trust;

/// `TNX_SEED=N` plays that match alone.
#[test]
fn seeded_matches_over_bad_links_end_in_sync() {
    let chosen = std::env::var("TNX_SEED")
        .ok()
        .map(|seed| seed.parse().unwrap());
    let (mut finishers, mut rollbacks, mut hashes) = (0, 0, 0);
    for seed in chosen.map_or(0..4, |seed: u64| seed..seed + 1) {
        let tally = matches::play(seed, 1800, 270).unwrap();
        assert_eq!(tally.desyncs, 0, "in the match of seed {seed}");
        (finishers, rollbacks) = (finishers + tally.finishers, rollbacks + tally.rollbacks);
        hashes += tally.hashes_matched;
        assert!(tally.snapshots >= tally.finishers);
    }
    assert!(chosen.is_some() || (finishers >= 8 && rollbacks > 200 && hashes > 50));
}
