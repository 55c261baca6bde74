//! The swarm and the 5-layer pyramid with rollback on, and what corrections cost there.

use tnx::prelude::*;

use super::{Block, add_pyramid, step};
use crate::measure::{Report, median, rounded, seconds};
use crate::scenes::{Scene, Swarmer};

const PLAYERS: u32 = 4;
/// How far back a correction goes, in ticks.
const DEPTH: u64 = 60;

#[input]
#[derive(Default)]
struct Stride {
    across: Axis,
    /// It reaches no body.
    wave: Axis,
}

#[entity]
#[derive(Default)]
struct Stroller {
    transform: Transform,
    collider: Collider,
    character: Character,
}

#[construct]
struct Strollers {
    bodies: Vec<Handle<Stroller>>,
    /// Input that no tick reads would replay nothing.
    waves: Fixed32,
}

#[construct]
impl Strollers {
    fn physics_step(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for (player, body) in self.bodies.iter().enumerate() {
            let stride: Stride = ctx.input(player as u32);
            let across = stride.across.value();
            self.waves += stride.wave.value();
            ctx.update(*body, |own| own.character.walk.x = across + fx!(0.5))?;
        }
        Ok(())
    }
}

fn scene() -> (Scene<Swarmer>, Vec<Handle<Block>>) {
    let mut scene = Scene::new(100_000, World::builder().rollback(128).threads(2));
    let world = &mut scene.world;
    world.declare_input::<Stride>(PLAYERS).expect("one input");
    let blocks = add_pyramid(world, 5);
    (scene, blocks)
}

/// Keeps every cube awake and in contact.
fn jog(world: &mut World, blocks: &[Handle<Block>]) {
    for block in blocks {
        let hop = world.apply_impulse(*block, Vec3::Y);
        hop.expect("a living body");
    }
}

/// Simulated time over wall time. The pyramid never sleeps.
fn realtime_factor() -> f64 {
    let (mut scene, blocks) = scene();
    let factors = (0..41).map(|_| {
        scene.renew();
        jog(&mut scene.world, &blocks);
        let time = seconds(|| (0..16).for_each(|_| step(&mut scene.world)));
        assert_eq!(scene.world.physics_stats().awake, blocks.len());
        0.25 / time
    });
    median(factors.collect())
}

/// The seconds of a correction to one of four characters, who walk well clear of the pyramid.
fn correction(is_awake: bool, change: fn(&mut Stride) -> &mut Axis) -> f64 {
    let (Scene { mut world, .. }, blocks) = scene();
    let strollers = (0..PLAYERS as i32).map(|player| Stroller {
        transform: Transform::at(Vec3::new(fx!(0), fx!(1), fx!(20) + fx!(3) * player)),
        collider: Collider::capsule(fx!(0.5), fx!(2)),
        ..Stroller::default()
    });
    let bodies = world.spawn_batch(strollers).expect("room for the players");
    let waves = Fixed32::ZERO;
    let strollers = Strollers { bodies, waves };
    world.create(strollers).expect("a construct");
    (0..64 * 6).for_each(|_| step(&mut world));
    let times = (0..129).map(|round| {
        if is_awake && round % 16 == 0 {
            jog(&mut world, &blocks);
        }
        step(&mut world);
        let mut stride = Stride::default();
        let now = world.tick();
        change(&mut stride).set(fx!(0.5) * (round % 2 * 2 - 1));
        let inputs = (now - DEPTH..now).map(|tick| (tick, 0, stride));
        seconds(|| assert!(world.correct_inputs(inputs).expect("the window").ticks > 0))
    });
    let time = median(times.collect());
    let awake = PLAYERS as usize + blocks.len() * usize::from(is_awake);
    assert_eq!(world.physics_stats().awake, awake);
    time
}

pub fn measure(report: &mut Report) {
    let mut add = |key: &str, value: f64| report.insert(key.into(), rounded(value).into());
    add("realtime_factor", realtime_factor());
    let no_body = correction(true, |stride| &mut stride.wave);
    add("correction_of_no_body_us", no_body * 1e6);
    for (key, is_awake) in [
        ("correction_beside_sleeping_pyramid_us", false),
        ("correction_beside_awake_pyramid_us", true),
    ] {
        add(key, correction(is_awake, |stride| &mut stride.across) * 1e6);
    }
}
