//! The samples' hashes, which are the same on every CPU and at every width. One changes only with
//! its sample, or with a change to the engine that also breaks every recording.

#[allow(dead_code, unused_imports, reason = "only the bot plays")]
#[path = "../../examples/asteroids/game/mod.rs"]
mod asteroids;
#[allow(dead_code, reason = "only its types are needed")]
#[path = "../../examples/swarm/main.rs"]
mod swarm;

use tnx::lanes::Simd;
use tnx::prelude::*;

#[track_caller]
fn assert_golden(golden: u64, play: impl Fn(World) -> u64) {
    for simd in Simd::supported() {
        let hash = play(
            World::builder()
                .simd(simd)
                .local_capacity(220)
                .build()
                .unwrap(),
        );
        assert!(hash == golden, "the hash on {simd} is {hash:#018x}");
    }
}

#[test]
fn swarm_has_its_golden_hash_at_every_width() {
    // A hundredth of the motes, out to the edge at which they wrap.
    let scene = include_str!("../../examples/swarm/swarm.toml").replace(
        "[400, 1, 250], spacing = 0.25",
        "[41, 1, 25], spacing = 2.5",
    );
    assert_golden(0x6d51630337850c0f, |mut world| {
        world.load_scene_str("swarm.toml", &scene).unwrap();
        assert_eq!(world.len(), 41 * 25);
        (0..70).for_each(|_| world.step());
        world.hash()
    });
}

#[test]
fn asteroids_under_its_bot_has_its_golden_hash_at_every_width() {
    assert_golden(0x4bd9d15c796d4b63, |mut world| {
        world.declare_input::<asteroids::Controls>(1).unwrap();
        world
            .load_scene_str("asteroids.toml", asteroids::SCENE)
            .unwrap();
        for _ in 0..4 * 512 {
            let controls = asteroids::bot::play(&world);
            world.send_actions(0, &controls).unwrap();
            world.step();
        }
        assert!(asteroids::standing(&world).score > 0, "no rock was hit");
        world.hash()
    });
}
