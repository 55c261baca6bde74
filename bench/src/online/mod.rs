//! A sample, played online by four bots: one client's time, bytes and memory.

mod memory;

use serde_json::json;
use tnx::TICK_RATE;
use tnx::net::link::LinkSettings;
use tnx::net::session::{ClientSettings, ServerSettings};
use tnx::net::simulator::Simulator;
use tnx::prelude::*;

use crate::measure::{Report, rounded, seconds, setting};

pub const SECOND: u64 = TICK_RATE as u64;

pub struct Sample {
    /// That of its benchmark.
    pub name: &'static str,
    /// A new world with so many threads.
    pub world: fn(usize) -> World,
    /// What `App` does for `--bot` before a tick.
    pub play: Box<dyn FnMut(&mut World)>,
    /// Whether the lobby is over.
    pub has_begun: fn(&World) -> bool,
}

fn link() -> LinkSettings {
    "rtt=100,jitter=10,loss=5".parse().unwrap()
}

impl Sample {
    /// Plays, and 64 times a second runs a frame.
    pub fn attend(&mut self, world: &mut World, turn: u64) {
        (self.play)(world);
        if turn.is_multiple_of(8) {
            world.scalar_update();
        }
    }

    /// Lets a tick's time pass for all, and gives the seconds that the first client worked.
    fn turn(&mut self, game: &mut Simulator) -> f64 {
        let turn = game.world.tick();
        game.step_server();
        let mut work = |at: usize| {
            if game.machines[at].client.is_playing() {
                self.attend(&mut game.machines[at].world, turn);
            }
            game.step_client(at).unwrap();
        };
        // A profiler can then tell this client's work from the others'.
        let name_thread = |name| drop(std::fs::write("/proc/thread-self/comm", name));
        name_thread("timed-client");
        let own = seconds(|| work(0));
        name_thread("others");
        (1..4).for_each(work);
        own
    }

    /// Plays the matches. `observe` sees each turn of the timed one, and is not timed.
    pub fn measure(&mut self, mut observe: impl FnMut(&Simulator)) -> Report {
        memory::be_the_client_if_asked(self);
        let mut game = Simulator::new(1, (self.world)(1), ServerSettings::default()).unwrap();
        for threads in [2, 1, 1, 1] {
            (game.join((self.world)(threads), ClientSettings::default(), &link())).unwrap();
        }
        while !(self.has_begun)(&game.world) || game.world.souls().len() < 4 {
            assert!(game.now.as_secs() < 60, "the bots never got to play");
            self.turn(&mut game);
        }

        let played = setting("TNX_SECONDS", 60);
        let stats = |game: &Simulator| game.machines[0].client.stats();
        let steps = |game: &Simulator| game.machines[0].world.physics_stats();
        let before = stats(&game);
        let steps_before = steps(&game);
        let mut turns = Vec::new();
        let mut awake = 0;
        for _ in 0..played * SECOND {
            turns.push(self.turn(&mut game));
            awake += game.world.physics_stats().awake;
            observe(&game);
        }
        let after = stats(&game);
        let desyncs = game.machines.iter().map(|own| own.client.stats().desyncs);
        let desyncs: u64 = desyncs.sum();
        let physics_steps = steps(&game).steps - steps_before.steps;
        let body_steps = steps(&game).body_steps - steps_before.body_steps;
        assert!(game.world.take_faults().is_empty());
        drop(game);

        let sums = |ticks: usize| -> Vec<f64> {
            turns.chunks(ticks).map(|own| own.iter().sum()).collect()
        };
        let by_second: Vec<f64> = (sums(SECOND as usize).iter())
            .map(|own| rounded(1.0 / own))
            .collect();
        let mut frames = sums(8);
        frames.sort_by(f64::total_cmp);
        let per_second = |count: u64| json!(rounded(count as f64 / played as f64));
        let rollbacks = after.rollbacks - before.rollbacks;
        let depth = (after.replayed_ticks - before.replayed_ticks) as f64 / rollbacks as f64;
        let factor = rounded(played as f64 / turns.iter().sum::<f64>());
        eprintln!(
            "realtime_factor is {factor}; memory takes about a minute for each of TNX_MINUTES"
        );
        let rss = memory::by_minute(self, setting("TNX_MINUTES", 1));
        let figures = [
            ("realtime_factor", json!(factor)),
            (
                "worst_second",
                json!(by_second.iter().copied().reduce(f64::min)),
            ),
            ("by_second", json!(by_second)),
            (
                "eight_ticks_p99_ms",
                json!(rounded(frames[frames.len() * 99 / 100] * 1e3)),
            ),
            ("desyncs", json!(desyncs)),
            (
                "hashes_matched",
                json!(after.hashes_matched - before.hashes_matched),
            ),
            (
                "bytes_in_per_s",
                per_second(after.net.bytes_in - before.net.bytes_in),
            ),
            ("rollbacks_per_s", per_second(rollbacks)),
            ("rollback_depth", json!(rounded(depth))),
            ("physics_steps_per_s", per_second(physics_steps)),
            (
                "bodies_per_step",
                json!(rounded(body_steps as f64 / physics_steps as f64)),
            ),
            (
                "awake_bodies",
                json!(rounded(awake as f64 / turns.len() as f64)),
            ),
            ("rss_mb", json!(rss.iter().copied().reduce(f64::max))),
            ("rss_mb_by_minute", json!(rss)),
        ];
        (figures.into_iter())
            .map(|(name, figure)| (name.to_owned(), figure))
            .collect()
    }
}
