//! 200 awake bodies among 50,000, against the 200 alone: all that a step costs outside Jolt's own.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use tnx::prelude::*;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::{Block, add_floor, step};
use crate::measure::{Report, rounded, seconds, take_turns};

const AWAKE: usize = 200;
const BODIES: usize = 50_000;

/// Times the span around Jolt's step: when it was last entered, and how long that lasted.
struct JoltTimer(Mutex<(Instant, f64)>);

impl Subscriber for JoltTimer {
    fn enabled(&self, span: &Metadata<'_>) -> bool {
        span.name() == "Jolt step"
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn enter(&self, _: &Id) {
        self.0.lock().expect("no panic").0 = Instant::now();
    }

    fn exit(&self, _: &Id) {
        let mut timer = self.0.lock().expect("no panic");
        timer.1 = timer.0.elapsed().as_secs_f64();
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
}

/// Cubes on a floor. Every `stride`th, up to 200, slides without friction beside the sleepers.
fn scene(bodies: usize, stride: usize) -> World {
    let mut world = World::builder().rollback(128).build().expect("a world");
    add_floor(&mut world, fx!(2000));
    let blocks = (0..bodies).map(|at| {
        let mut block = Block::default();
        let cell = |along: usize| fx!(2) * along as i32;
        if at % stride == 0 && at / stride < AWAKE {
            block.transform.position = Vec3::new(fx!(-5), fx!(0.5), cell(at / stride));
            block.collider.friction = fx!(0);
            block.rigid.linear_damping = fx!(0);
            block.rigid.new_velocity = Some(Vec3::NEG_X * 2);
        } else {
            block.transform.position = Vec3::new(cell(at % 250), fx!(0.5), cell(at / 250));
            block.rigid.starts_asleep = true;
        }
        block
    });
    world.spawn_batch(blocks).expect("room for the bodies");
    (0..32).for_each(|_| step(&mut world));
    world
}

pub fn measure(report: &mut Report) {
    let mut worlds = [(AWAKE, 1), (BODIES, 1), (BODIES, BODIES / AWAKE)]
        .map(|(bodies, stride)| scene(bodies, stride));
    let timer = Arc::new(JoltTimer(Mutex::new((Instant::now(), 0.0))));
    let [alone, together, scattered] = tracing::subscriber::with_default(timer.clone(), || {
        let mut variants = worlds.each_mut().map(|world| {
            || {
                // The first steps warm the caches that the other worlds have taken.
                let times = [(); 4].map(|()| seconds(|| step(world)));
                times[3] - timer.0.lock().expect("no panic").1
            }
        });
        take_turns(101, variants.each_mut().map(|variant| variant as _))
    });
    let pulls = worlds[1..].iter().map(|world| world.physics_stats().pulls);
    report.insert("pulls".into(), pulls.max().into());
    for (key, value) in [
        ("sleeping_overhead", together.max(scattered) / alone),
        ("sleeping_overhead_spawned_together", together / alone),
        ("pull_and_snapshot_alone_us", alone * 1e6),
        ("pull_and_snapshot_together_us", together * 1e6),
        ("pull_and_snapshot_scattered_us", scattered * 1e6),
    ] {
        report.insert(key.into(), rounded(value).into());
    }
}
