//! The netcode: desyncs over bad links, bytes, the time to join, and how many one server holds.

mod crowd;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../tests/net/game.rs"]
mod game;
#[path = "../../../tests/net/matches.rs"]
mod matches;
#[path = "../../../tests/net/migrations.rs"]
mod migrations;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::json;
use tnx::net::session::{ClientSettings, ServerSettings};
use tnx::net::simulator::Simulator;
use tnx::{TICK_PERIOD, TICK_RATE};

use self::game::{busy, world};
use self::matches::Tally;
use crate::measure::{Report, rounded, seconds, setting};

const SECOND: u64 = TICK_RATE as u64;
const HORDE: usize = 100_000;

pub fn run() -> Report {
    let count = setting("TNX_MATCHES", 1000);
    let ticks = setting("TNX_MATCH_TICKS", 2 * SECOND);
    let (tallies, failed) = part("matches", || {
        play_matches(count, |seed| matches::play(seed, ticks, 270))
    });
    let slowest = AtomicU64::new(0);
    let migrate = |seed| {
        let (tally, took) = migrations::play(seed, 270)?;
        slowest.fetch_max(took.as_millis() as u64, Relaxed);
        Ok(tally)
    };
    let (moved, unmoved) = part("migrations", || play_matches(count / 5, migrate));
    let [small, large] = part("bytes", || [1000, HORDE].map(bytes_in_per_s));
    let (join_seconds, snapshot_bytes) = part("join", join);
    let (clients_held, server_tick_us) = part("crowd", crowd::held);
    let sum = |figure: fn(&Tally) -> u64| tallies.iter().map(figure).sum::<u64>();
    let figures = [
        ("matches", json!(count)),
        ("match_ticks", json!(ticks)),
        ("failed_matches", json!(failed)),
        ("desyncs", json!(sum(|tally| tally.desyncs))),
        ("hashes_matched", json!(sum(|tally| tally.hashes_matched))),
        ("clients_that_stayed", json!(sum(|tally| tally.stayers))),
        ("final_hashes_matched", json!(sum(|tally| tally.finishers))),
        ("rollbacks", json!(sum(|tally| tally.rollbacks))),
        ("snapshots", json!(sum(|tally| tally.snapshots))),
        ("migrations", json!(count / 5)),
        ("failed_migrations", json!(unmoved)),
        (
            "migration_desyncs",
            json!(moved.iter().map(|tally| tally.desyncs).sum::<u64>()),
        ),
        (
            "migration_stayers",
            json!(moved.iter().map(|tally| tally.stayers).sum::<u64>()),
        ),
        (
            "migration_finishers",
            json!(moved.iter().map(|tally| tally.finishers).sum::<u64>()),
        ),
        ("slowest_takeover_ms", json!(slowest.into_inner())),
        ("bytes_in_per_s", json!(large.round())),
        ("bytes_vs_small_world", json!(rounded(large / small))),
        ("join_seconds", json!(rounded(join_seconds))),
        ("snapshot_bytes", json!(snapshot_bytes)),
        ("clients_held", json!(clients_held)),
        ("server_tick_us", server_tick_us),
    ];
    figures
        .into_iter()
        .map(|(name, figure)| (name.to_owned(), figure))
        .collect()
}

/// Tells how far the run is.
fn part<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    eprintln!("{name} took {:.1?}", start.elapsed());
    result
}

/// Seeds from 0 on, shared among the cores. It also counts the matches that gave no tally.
fn play_matches(
    count: u64,
    play_one: impl Fn(u64) -> Result<Tally, String> + Sync,
) -> (Vec<Tally>, u64) {
    let next = AtomicU64::new(0);
    let play = || {
        let seeds =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|seed| *seed < count);
        let tallies = seeds.filter_map(|seed| {
            let played = play_one(seed);
            let tally = played.inspect_err(|error| eprintln!("{error}")).ok()?;
            if tally.desyncs > 0 {
                eprintln!("the match of seed {seed} had a desync");
            }
            Some(tally)
        });
        tallies.collect::<Vec<_>>()
    };
    let cores = std::thread::available_parallelism().map_or(1, std::num::NonZero::get);
    let tallies: Vec<Tally> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|_| scope.spawn(play)).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    });
    let failed = count - tallies.len() as u64;
    (tallies, failed)
}

/// The most that any of eight busy players receives, over ten seconds of play.
fn bytes_in_per_s(motes: usize) -> f64 {
    let mut game = Simulator::new(1, world(8, motes), ServerSettings::default()).unwrap();
    let link = "rtt=100,jitter=10,loss=5".parse().unwrap();
    for _ in 0..8 {
        game.join(world(8, 0), ClientSettings::default(), &link)
            .unwrap();
    }
    while !game
        .machines
        .iter()
        .all(|machine| machine.world.tick() > game.world.tick())
    {
        game.step(busy).unwrap();
    }
    let mut play = |seconds| {
        (0..seconds * SECOND).for_each(|_| game.step(busy).unwrap());
        let stats = game.machines.iter().map(|machine| machine.client.stats());
        stats
            .inspect(|stats| assert_eq!(stats.desyncs, 0))
            .map(|stats| stats.net.bytes_in)
            .collect::<Vec<_>>()
    };
    let before = play(2);
    let after = play(10);
    after
        .iter()
        .zip(before)
        .map(|(after, before)| after - before)
        .max()
        .unwrap() as f64
        / 10.0
}

/// From the first packet until the client predicts ahead of the server. The time that either side
/// computes for is added to the virtual clock's.
fn join() -> (f64, usize) {
    let hosted = ServerSettings {
        players: (0..7).collect(),
        ..ServerSettings::default()
    };
    let mut game = Simulator::new(2, world(8, HORDE), hosted).unwrap();
    (0..SECOND).for_each(|_| game.step(busy).unwrap());
    let link = "mbit=20,rtt=100,jitter=10,loss=5".parse().unwrap();
    let at = game
        .join(world(8, 0), ClientSettings::default(), &link)
        .unwrap();
    let start = game.now;
    let mut server_delay = 0.0;
    let mut busy_until = Duration::ZERO;
    while game.machines[at].world.tick() <= game.world.tick() {
        busy(&mut game.world);
        server_delay += (seconds(|| game.step_server()) - TICK_PERIOD.as_secs_f64()).max(0.0);
        if game.now < busy_until {
            game.machines[at].now += TICK_PERIOD;
        } else {
            busy_until =
                game.now + Duration::from_secs_f64(seconds(|| game.step_client(at).unwrap()));
        }
    }
    let took = (busy_until - start).as_secs_f64() + server_delay;
    (took, game.machines[at].client.stats().snapshot_bytes)
}
