//! The horde sample, played online by four bots, and under a sync test.

#[allow(dead_code, reason = "the sample's HUD and sound use the rest")]
#[path = "../../examples/horde/game/mod.rs"]
mod game;

use serde_json::json;
use tnx::prelude::*;

use self::game::ghouls::Ghoul;
use self::game::siege::{Phase, Standing};
use self::game::{Controls, MAX_PLAYERS};
use crate::measure::{Report, rounded, seconds, setting, take_turns};
use crate::online::{SECOND, Sample};

const GHOULS: u32 = 100_000;

fn world(threads: usize) -> World {
    let builder = World::builder().capacity(game::capacity(GHOULS));
    let mut world = builder.threads(threads).build().unwrap();
    world.declare_input::<Controls>(MAX_PLAYERS).unwrap();
    world.declare_flow(game::flow(GHOULS)).unwrap();
    world
}

fn sample() -> Sample {
    Sample {
        name: "horde",
        world,
        play: Box::new(|world| {
            for player in world.local_players().to_vec() {
                let controls = game::bot::play(world, player);
                world.send_actions(player, &controls).unwrap();
            }
        }),
        has_begun: |world| Standing::of(world).phase == Phase::Wave,
    }
}

/// The time of a second of one bot's game under a sync test, over its time without.
fn sync_test_vs_plain() -> f64 {
    let [mut plain, mut tested] = [0, SyncTest::WINDOW].map(|window| {
        let builder = World::builder().capacity(game::capacity(40_000));
        let mut world = builder.rollback(window).build().unwrap();
        world.declare_input::<Controls>(MAX_PLAYERS).unwrap();
        world.declare_flow(game::flow(40_000)).unwrap();
        world.wait_for_levels(true);
        world
    });
    let second = |world: &mut World, step: &mut dyn FnMut(&mut World)| {
        seconds(|| {
            for tick in 0..SECOND {
                sample().attend(world, tick);
                step(world);
            }
        })
    };
    let mut test = SyncTest::default();
    let [plain, tested] = take_turns(
        7,
        [&mut || second(&mut plain, &mut World::step), &mut || {
            second(&mut tested, &mut |world| test.step(world).unwrap())
        }],
    );
    tested / plain
}

pub fn run() -> Report {
    let mut fewest = usize::MAX;
    let mut kills = 0;
    let mut report = sample().measure(|game| {
        fewest = fewest.min(game.world.count::<Ghoul>());
        kills = kills.max(Standing::of(&game.world).kills.iter().sum::<u32>());
    });
    let kills_per_s = f64::from(kills) / setting("TNX_SECONDS", 60) as f64;
    let figures = [
        ("sync_test_vs_plain", json!(rounded(sync_test_vs_plain()))),
        ("fewest_ghouls", json!(fewest)),
        ("kills_per_s", json!(rounded(kills_per_s))),
    ];
    report.extend(figures.map(|(name, figure)| (name.to_owned(), figure)));
    report
}
