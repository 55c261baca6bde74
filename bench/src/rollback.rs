//! What history costs on swarm, and what a correction costs against a full replay and bevy_ggrs.

mod chase;
mod peer;

use serde_json::json;
use tnx::prelude::*;

use crate::measure::{Report, median, rounded, seconds, take_turns};
use crate::scenes::{Drifter, Mover, Scene, Swarmer, grid};

const WINDOW: u64 = 128;
/// How far back a correction goes.
const DEPTH: u64 = 64;
/// How many scattered entities a local correction reaches.
const REACHED: usize = 100;

#[input]
struct Nudge {
    /// 0 does nothing, 1 and 2 push a few entities, and 3 and 4 push them all.
    kind: u32,
}

#[construct]
struct Nudger {
    targets: Vec<Handle<Swarmer>>,
}

struct Push(Fixed32);

impl Kernel<Swarmer> for Push {
    #[inline(always)]
    fn run<W: Width>(&self, mut entity: FieldProxy<Swarmer, W>) {
        entity.motion.velocity.z += self.0;
    }
}

#[construct]
impl Nudger {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let kind = ctx.input::<Nudge>(0).kind * u32::from(ctx.tick().is_multiple_of(8));
        let push = Fixed32::from_num(kind);
        match kind {
            0 => {}
            1 | 2 => self.targets.iter().try_for_each(|target| {
                ctx.update(*target, |entity| entity.motion.velocity.z += push)
            })?,
            _ => ctx.sweep(&Push(push)),
        }
        Ok(())
    }
}

fn swarm(count: usize, window: u64) -> Scene<Swarmer> {
    let mut scene = Scene::new(count, World::builder().rollback(window));
    let targets = scene
        .handles
        .iter()
        .step_by(count / REACHED)
        .copied()
        .collect();
    scene
        .world
        .declare_input::<Nudge>(1)
        .expect("a first input");
    scene.world.create(Nudger { targets }).expect("room");
    scene
}

/// Renews the velocities and runs until that has left the window, at a boundary.
fn refresh(scene: &mut Scene<Swarmer>) {
    scene.renew();
    (0..8).for_each(|_| scene.world.step());
    scene
        .world
        .confirm(scene.world.tick())
        .expect("the present");
}

fn steps(world: &mut World, ticks: u64) -> f64 {
    seconds(|| (0..ticks).for_each(|_| world.step()))
}

/// The seconds of one correction, after which the world has run on by `DEPTH` ticks.
fn correction(scene: &mut Scene<Swarmer>, kind: u32, reached: usize) -> f64 {
    refresh(scene);
    steps(&mut scene.world, DEPTH);
    let tick = scene.world.tick() - DEPTH;
    let mut replayed = None;
    let time = seconds(|| replayed = scene.world.correct_inputs([(tick, 0, Nudge { kind })]).ok());
    assert_eq!(
        replayed.map(|replayed| (replayed.ticks, replayed.entities)),
        Some((DEPTH, reached))
    );
    time
}

/// Like `Swarmer`, with no hook.
#[entity]
struct Idler {
    transform: Transform,
    motion: crate::scenes::Motion,
    look: Look,
}

/// The bytes that a keyframe adds when `moving` entities of `count` move.
fn keyframe_bytes(count: usize, moving: usize) -> f64 {
    let mut world = Scene::<Swarmer>::new(moving, World::builder().rollback(WINDOW)).world;
    let idlers = grid(count - moving)
        .into_iter()
        .map(|(position, velocity)| {
            let Drifter {
                transform,
                motion,
                look,
            } = Drifter::new(position, velocity);
            Idler {
                transform,
                motion,
                look,
            }
        });
    world.spawn_batch(idlers).expect("room");
    steps(&mut world, 9);
    let before = world.history_bytes();
    steps(&mut world, 64);
    (world.history_bytes() - before) as f64 / 8.0
}

fn size(count: usize, rounds: usize) -> Report {
    let mut plain = swarm(count, 0);
    let mut kept = swarm(count, WINDOW);
    let tick = |scene: &mut Scene<Swarmer>| {
        refresh(scene);
        steps(&mut scene.world, WINDOW) / WINDOW as f64
    };
    tick(&mut kept);
    let [plain_tick, kept_tick] =
        take_turns(rounds, [&mut || tick(&mut plain), &mut || tick(&mut kept)]);
    let history_mb = kept.world.history_bytes() as f64 / 1e6;

    let samples: Vec<[f64; 4]> = (0..rounds)
        .map(|_| {
            let local = correction(&mut kept, 1, REACHED);
            let full = correction(&mut kept, 3, count);
            let mut ticks = [&mut plain, &mut kept].into_iter().map(|scene| {
                refresh(scene);
                steps(&mut scene.world, DEPTH)
            });
            [
                local,
                full,
                ticks.next().unwrap_or_default(),
                ticks.next().unwrap_or_default(),
            ]
        })
        .collect();
    let [local, full, plain_ticks, kept_ticks] =
        [0, 1, 2, 3].map(|at| median(samples.iter().map(|sample| sample[at]).collect()));
    let sparse = keyframe_bytes(count, count / 100);
    let dense = keyframe_bytes(count, count);
    let figures = [
        ("entities", count as f64),
        ("tick_vs_no_history", kept_tick / plain_tick),
        ("sparse_history_vs_dense", sparse / dense),
        ("history_mb", history_mb),
        ("local_vs_full_replay", local / full),
        ("full_replay_vs_ticks", full / kept_ticks),
        ("full_replay_vs_ticks_without_history", full / plain_ticks),
        ("tick_us", kept_tick * 1e6),
        ("tick_without_history_us", plain_tick * 1e6),
        ("local_correction_us", local * 1e6),
        ("full_replay_us", full * 1e6),
        ("sparse_keyframe_bytes", sparse),
        ("dense_keyframe_bytes", dense),
    ];
    figures
        .into_iter()
        .map(|(key, value)| (key.to_owned(), json!(rounded(value))))
        .collect()
}

pub fn run() -> Report {
    const COUNT: usize = 100_000;
    const ROUNDS: usize = 15;
    let mut report = size(COUNT, ROUNDS);
    let peer_us = 1e6 * peer::correction_seconds(COUNT, DEPTH as usize, REACHED, ROUNDS);
    report.insert("bevy_ggrs_correction_us".into(), json!(rounded(peer_us)));
    for (key, ours) in [
        ("speedup_vs_bevy_ggrs", "local_correction_us"),
        ("full_replay_speedup_vs_bevy_ggrs", "full_replay_us"),
    ] {
        let ours = report[ours].as_f64().unwrap_or(f64::NAN);
        report.insert(key.into(), json!(rounded(peer_us / ours)));
    }
    report.extend(chase::run(COUNT, 5));
    let mut million = size(10 * COUNT, 1);
    million.extend(chase::run(10 * COUNT, 1));
    report.insert("million".to_owned(), json!(million));
    report
}
