//! Dirty-bit upload against a full one, and what publishing costs the Brain.
//!
//! The Encoder has its own thread, so that frames cross between caches as they do in a game, but it
//! takes turns with the Brain and draws nothing: on a software adapter, the rasteriser would
//! otherwise be most of what is measured.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::json;
use tnx::host::{Host, Pool};
use tnx::prelude::*;
use tnx::publish::{self, Publisher};
use tnx::{Rng, TICK_RATE};
use tnx_render::Encoder;
use tnx_render::probe::{self, Stage};

use crate::measure::{Report, median, rounded};
use crate::scenes::{Scene, Swarmer};

const FRAME_RATE: u64 = 60;

/// Enough for each of the five instance buffers to have its first write, and then to catch up.
const WARM_UP_FRAMES: usize = 12;

/// A quarter of a second: 15 frames, and too short for drag to stop a column from changing.
const TICKS_PER_ROUND: u64 = 128;

pub fn run() -> Report {
    let mut report = measure(100_000, 200, 31);
    report.insert("at_1000000".into(), measure(1_000_000, 30, 5).into());
    report
}

fn measure(entities: usize, frames: usize, rounds: usize) -> Report {
    let mut report = Report::from_iter([("entities".into(), json!(entities))]);
    compare_uploads(entities, frames, &mut report);
    compare_ticks(entities, rounds, &mut report);
    report
}

/// One scattered hundredth of the swarm moves and turns. Frames alternate between the two uploads.
fn compare_uploads(entities: usize, frames: usize, report: &mut Report) {
    let mut scene = Scene::<Swarmer>::new(entities, World::builder());
    let mut still = scene.handles.clone();
    let mut rng = Rng::new(2);
    let moving: Vec<_> = (0..entities / 100)
        .map(|_| still.swap_remove(rng.range(0, still.len() as i32) as usize))
        .map(|handle| (handle, scene.world.get(handle).expect("a living entity")))
        .collect();
    for handle in still {
        let skipped = scene.world.set_flags(handle, Flags::PRE_PHYSICS_SKIP, true);
        skipped.expect("a living entity");
    }

    let mut link = Link::new();
    let mut frame = |is_full| {
        for (handle, start) in &moving {
            let renewed = scene.world.update(*handle, |e| e.motion = start.motion);
            renewed.expect("a living entity");
        }
        (0..TICK_RATE as u64 / FRAME_RATE).for_each(|_| scene.world.step());
        assert!(scene.world.publish(&mut link.publisher));
        link.upload(is_full)
    };
    (0..WARM_UP_FRAMES).for_each(|_| _ = frame(false));
    let (dirty, full): (Vec<_>, Vec<_>) = (0..frames).map(|_| (frame(false), frame(true))).unzip();
    // With no new frame, this is what wgpu charges for any frame at all.
    let idle: Vec<_> = (0..frames).map(|_| link.upload(false)).collect();

    let of =
        |uploads: &[Upload], part: fn(&Upload) -> f64| median(uploads.iter().map(part).collect());
    let ratio = |part| json!(rounded(of(&dirty, part) / of(&full, part)));
    report.insert("bytes_vs_full".into(), ratio(|u| u.bytes));
    report.insert("encoder_time_vs_full".into(), ratio(|u| u.encoder_us()));
    let with_submit = ratio(|u| u.encoder_us() + u.submit_us);
    report.insert("encoder_time_with_submit_vs_full".into(), with_submit);
    for (name, uploads) in [("dirty", &dirty), ("full", &full), ("idle", &idle)] {
        let figures = json!({
            "bytes": of(uploads, |u| u.bytes),
            "calls": of(uploads, |u| u.calls),
            "encoder_us": rounded(of(uploads, Upload::encoder_us)),
            "pack_us": rounded(of(uploads, |u| u.pack_us)),
            "encode_us": rounded(of(uploads, |u| u.encode_us)),
            "submit_us": rounded(of(uploads, |u| u.submit_us)),
        });
        report.insert(format!("{name}_upload"), figures);
    }
}

/// The whole swarm moves. Rounds alternate between publishing and not.
fn compare_ticks(entities: usize, rounds: usize, report: &mut Report) {
    let mut scene = Scene::<Swarmer>::new(entities, World::builder());
    let mut link = Link::new();
    let mut publish_us = Vec::new();
    let mut mean_tick_us = |publishes: bool| {
        scene.renew();
        let mut spent = Duration::ZERO;
        for tick in 0..TICKS_PER_ROUND {
            let frame_of = |tick| tick * FRAME_RATE / TICK_RATE as u64;
            let is_due = publishes && frame_of(tick + 1) > frame_of(tick);
            let start = Instant::now();
            scene.world.step();
            let stepped = Instant::now();
            let published = is_due && scene.world.publish(&mut link.publisher);
            spent += start.elapsed();
            assert_eq!(published, is_due);
            if published {
                publish_us.push(microseconds(stepped.elapsed()));
                link.upload(false);
            }
        }
        microseconds(spent) / TICKS_PER_ROUND as f64
    };
    mean_tick_us(true);
    let pairs: Vec<_> = (0..rounds)
        .map(|_| [false, true].map(&mut mean_tick_us))
        .collect();

    let of = |part: fn(&[f64; 2]) -> f64| json!(rounded(median(pairs.iter().map(part).collect())));
    report.insert("tick_vs_headless".into(), of(|pair| pair[1] / pair[0]));
    report.insert("headless_tick_us".into(), of(|pair| pair[0]));
    report.insert("publishing_tick_us".into(), of(|pair| pair[1]));
    report.insert("publish_us".into(), json!(rounded(median(publish_us))));
}

struct Upload {
    bytes: f64,
    calls: f64,
    /// Receiving the frame, merging bitplanes, filling the staging buffer, recording commands.
    pack_us: f64,
    /// wgpu's turning those commands into the driver's.
    encode_us: f64,
    /// The frame's one submission, which it makes whether or not it uploads.
    submit_us: f64,
}

impl Upload {
    fn encoder_us(&self) -> f64 {
        self.pack_us + self.encode_us
    }
}

/// The Brain's end of an Encoder that uploads when told to.
struct Link {
    publisher: Publisher,
    orders: Option<Sender<bool>>,
    uploads: Receiver<Upload>,
    thread: Option<JoinHandle<()>>,
}

impl Link {
    fn new() -> Self {
        let (publisher, subscriber) = publish::channel();
        // With no workers to share a pack, the time that passes is all the CPU time that it takes.
        let pool = Pool::new(1).expect("one thread");
        let mut encoder = Encoder::offscreen(1, 1, subscriber, pool).unwrap_or_else(|error| {
            eprintln!("{error}");
            std::process::exit(1)
        });
        encoder.request_frame();
        let (orders, ordered) = channel();
        let (done, uploads) = channel();
        let thread = thread::spawn(move || {
            for is_full in ordered {
                let _ = done.send(timed_upload(&mut encoder, is_full));
            }
        });
        Self {
            publisher,
            orders: Some(orders),
            uploads,
            thread: Some(thread),
        }
    }

    fn upload(&self, is_full: bool) -> Upload {
        self.orders
            .iter()
            .for_each(|orders| _ = orders.send(is_full));
        self.uploads.recv().expect("a running Encoder")
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.orders = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn timed_upload(encoder: &mut Encoder, is_full: bool) -> Upload {
    if is_full {
        probe::force_full_upload(encoder);
    }
    let mut ends = [Instant::now(); 4];
    let stats = probe::upload_alone(encoder, |stage| ends[stage as usize] = Instant::now());
    let stats = stats.expect("a working device");
    let spent = |stage: Stage| microseconds(ends[stage as usize] - ends[stage as usize - 1]);
    Upload {
        bytes: stats.upload_bytes as f64,
        calls: stats.upload_calls.into(),
        pack_us: spent(Stage::Packed),
        encode_us: spent(Stage::Encoded),
        submit_us: spent(Stage::Submitted),
    }
}

fn microseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e6
}
