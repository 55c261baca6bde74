//! The battle sample: played online by four bots, drawn, and soaked in long matches with small armies.

#[cfg(feature = "draw")]
mod bevy_draw;
mod commanding;
#[cfg(feature = "draw")]
pub mod draw;
mod field;
#[allow(dead_code, reason = "the sample's HUD uses the rest")]
#[path = "../../../examples/battle/game/mod.rs"]
mod game;
#[path = "../../../tests/battle/soak.rs"]
mod soak;

use std::sync::mpsc::channel;

use serde_json::json;

use self::commanding::Latencies;
use self::game::soldiers::{Soldier, Tally};
use self::game::standing::{Phase, Standing};
use crate::measure::{Report, rounded, setting};
use crate::online::Sample;

/// As in the sample's `main.rs`.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SOLDIERS: u32 = 50_000;

pub fn run() -> Report {
    let (clicks, clicked) = channel();
    let mut bots = soak::bots();
    let mut sample = Sample {
        name: "battle",
        world: |threads| soak::world(SOLDIERS, threads),
        play: Box::new(move |world| {
            if let Some(order) = bots(world) {
                clicks.send((world.local_players()[0], order)).unwrap();
            }
        }),
        has_begun: |world| Standing::of(world).phase == Phase::Battle,
    };
    let mut latencies = Latencies::default();
    let mut turns = 0;
    let mut fighting = 0;
    let mut fewest = usize::MAX;
    let mut fields = 0;
    let mut report = sample.measure(|game| {
        latencies.observe(game, clicked.try_iter());
        turns += 1;
        fighting += i64::from(game.world.total::<Tally>().fighting);
        fewest = fewest.min(game.world.count::<Soldier>());
        fields = game.machines[0].world.flow_fields_computed();
    });
    let [field, dijkstra] = field::times();
    let figures = [
        ("fighting", json!(fighting / turns)),
        ("fewest_soldiers", json!(fewest)),
        ("flow_fields_computed", json!(fields)),
        ("flow_field_ms", json!(rounded(field * 1e3))),
        ("flow_field_vs_dijkstra", json!(rounded(field / dijkstra))),
    ];
    let figures = figures
        .into_iter()
        .chain(latencies.figures())
        .chain(commanding::pointer_figures());
    report.extend(figures.map(|(name, figure)| (name.to_owned(), figure)));
    report
}

pub fn soak() -> Report {
    let matches = setting("TNX_MATCHES", 4);
    let minutes = setting("TNX_MINUTES", 5);
    let soaked = Vec::from_iter((0..matches).map(|seed| soak::soak(seed, 500, 60 * minutes)));
    let sum = |count: fn(&soak::Soaked) -> u64| soaked.iter().map(count).sum::<u64>();
    let figures = [
        ("matches", matches),
        ("minutes_each", minutes),
        ("desyncs", sum(|it| it.desyncs)),
        ("clients", 3 * matches),
        ("clients_with_the_servers_hash", sum(|it| it.agreed)),
        ("hashes_matched", sum(|it| it.hashes_matched)),
        ("rollbacks", sum(|it| it.rollbacks)),
        ("outages", sum(|it| it.outages)),
        ("snapshots", sum(|it| it.snapshots)),
        ("orders", sum(|it| it.orders)),
        ("battles", sum(|it| it.battles)),
    ];
    Report::from_iter(figures.map(|(name, figure)| (name.to_owned(), json!(figure))))
}
