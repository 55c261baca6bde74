//! `World::step` on swarm and drift, against hand-written intrinsics, bevy_ecs and hecs.

mod columns;
#[cfg(target_arch = "x86_64")]
mod hand;
mod peers;

use serde_json::json;
use tnx::prelude::*;

use crate::measure::{Report, rounded, seconds, take_turns};
use crate::peer_code::{FixedStep, FloatStep, check_fixed_step};
use crate::scenes::{Drifter, Mover, Scene, Swarmer};

/// One timed run. Velocities are renewed before each, and none reaches zero within it.
const TICKS: u64 = 128;

/// One implementation of a scene.
trait Contender {
    fn renew(&mut self);
    fn step(&mut self);

    /// Microseconds a tick, over one run.
    fn time(&mut self) -> f64 {
        self.renew();
        self.time_steps()
    }

    fn time_steps(&mut self) -> f64 {
        self.step();
        seconds(|| (0..TICKS).for_each(|_| self.step())) * 1e6 / TICKS as f64
    }
}

impl<E: Mover> Contender for Scene<E> {
    fn renew(&mut self) {
        Scene::renew(self);
    }

    fn step(&mut self) {
        self.world.step();
    }
}

/// Microseconds a tick of tnx and of the hand-written sweep, at one width.
#[cfg(target_arch = "x86_64")]
fn against_hand<E: Mover>(count: usize, rounds: usize, simd: Simd) -> Option<[f64; 2]> {
    let mut hand = hand::Columns::new(count, E::SPINS, simd)?;
    let mut ours = Scene::<E>::new(count, World::builder().simd(simd));
    let times = take_turns(rounds, [&mut || ours.time(), &mut || hand.time()]);
    for (at, (_, mut entity)) in ours.world.iter::<E>().enumerate() {
        let (transform, motion) = entity.parts();
        assert_eq!(
            (*transform, motion.velocity),
            hand.entity(at),
            "both must do the same work"
        );
    }
    Some(times)
}

#[cfg(not(target_arch = "x86_64"))]
fn against_hand<E: Mover>(_: usize, _: usize, _: Simd) -> Option<[f64; 2]> {
    None
}

/// What the machine's two cores can do at best: half the scene each, and no meeting after a tick.
fn side_by_side<E: Mover>([first, second]: &mut [Scene<E>; 2]) -> f64 {
    let start = std::sync::Barrier::new(2);
    let run = |half: &mut Scene<E>| {
        half.renew();
        start.wait();
        half.time_steps()
    };
    std::thread::scope(|threads| {
        let other = threads.spawn(|| run(second));
        run(first).max(other.join().expect("the other half runs"))
    })
}

fn scene<E: Mover>(count: usize, rounds: usize) -> Report {
    let mut one = Scene::<E>::new(count, World::builder());
    let mut two = Scene::<E>::new(count, World::builder().threads(2));
    let mut halves = [(); 2].map(|()| Scene::<E>::new(count / 2, World::builder()));
    let [one_thread, two_threads, apart] = take_turns(
        2 * rounds,
        [&mut || one.time(), &mut || two.time(), &mut || {
            side_by_side(&mut halves)
        }],
    );

    let mut peers = peers::all::<E>(count);
    let mut fixed = columns::bevy::<FixedStep>(count, E::SPINS);
    let mut floats = columns::bevy::<FloatStep>(count, E::SPINS);
    let [a, b, c, d, e, f, g, h] = &mut peers.each_mut().map(|peer| move || peer.time());
    let [ours, fixed_columns, float_columns, times @ ..] = take_turns(
        rounds / 3 + 1,
        [
            &mut || one.time(),
            &mut || fixed.time(),
            &mut || floats.time(),
            a,
            b,
            c,
            d,
            e,
            f,
            g,
            h,
        ],
    );
    let best = |forms: &[f64]| forms.iter().copied().fold(f64::MAX, f64::min);
    let bevy_fixed = best(&times[..2]);
    let bevy_floats = best(&times[2..6]);
    let hecs_floats = best(&times[6..]);

    let mut report = Report::from_iter(
        [
            ("tnx_us", ours),
            ("tnx_two_threads_us", two_threads),
            ("bevy_fixed_us", bevy_fixed),
            ("bevy_floats_us", bevy_floats),
            ("hecs_floats_us", hecs_floats),
            ("bevy_fixed_columns_us", fixed_columns),
            ("bevy_float_columns_us", float_columns),
            (
                "speedup_vs_bevy_fixed",
                bevy_fixed.min(fixed_columns) / ours,
            ),
            (
                "speedup_vs_floats",
                best(&[bevy_floats, hecs_floats, float_columns]) / ours,
            ),
            ("speedup_vs_fixed_vectors", bevy_fixed / ours),
            (
                "speedup_vs_float_vectors",
                bevy_floats.min(hecs_floats) / ours,
            ),
            ("speedup_two_worlds", one_thread / apart),
            ("speedup_two_threads", one_thread / two_threads),
        ]
        .map(|(key, value)| (key.to_owned(), json!(rounded(value)))),
    );
    for simd in Simd::supported() {
        if let Some([ours, hand]) = against_hand::<E>(count, 2 * rounds, simd) {
            let figures = json!({"tnx_us": rounded(ours), "hand_us": rounded(hand), "time_vs_hand": rounded(ours / hand)});
            report.insert(simd.to_string(), figures);
        }
    }
    report
}

fn size(count: usize, rounds: usize) -> Report {
    let swarm = json!(scene::<Swarmer>(count, rounds));
    let drift = json!(scene::<Drifter>(count, rounds));
    let simd = Simd::best().to_string();
    let both = |path: &str| {
        Some([
            swarm.pointer(path)?.as_f64()?,
            drift.pointer(path)?.as_f64()?,
        ])
    };
    let report = json!({
        "entities": count,
        "simd": simd,
        "time_vs_hand": both(&format!("/{simd}/time_vs_hand")).map(|[a, b]| a.max(b)),
        "speedup_vs_bevy_fixed": both("/speedup_vs_bevy_fixed").map(|[a, b]| a.min(b)),
        "speedup_vs_floats": drift["speedup_vs_floats"],
        "speedup_two_threads": swarm["speedup_two_threads"],
        "swarm": swarm,
        "drift": drift,
    });
    report.as_object().cloned().unwrap_or_default()
}

pub fn run() -> Report {
    check_fixed_step();
    let mut report = size(100_000, 15);
    report.insert("million".to_owned(), json!(size(1_000_000, 1)));
    report
}
