//! The Encoder's thread: draws at the display's rate, and helps the pool between frames.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use tnx_core::host::Pool;
use tnx_core::{Camera, Error, Result, TICK_PERIOD};
use tnx_render::{Encoder, Models};

use crate::app::thread::Stop;
use crate::uploads::Uploads;

/// The longest sleep between two looks for a sweep to help with.
const NAP: Duration = Duration::from_micros(250);

/// How long the frame rate is averaged over.
const FPS_SPAN: Duration = Duration::from_secs(1);

/// The time between frames where no display says otherwise.
const DEFAULT_PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// Frames may come this much faster than the display's rate, so that vertical sync sets the pace.
const REFRESH_MARGIN: f64 = 1.05;

/// The least time between frames, for outputs that have no vertical sync to wait for.
fn frame_period(millihertz: u32) -> Duration {
    match millihertz {
        // No real display is this slow: a virtual one has made its rate up.
        ..20_000 => DEFAULT_PERIOD,
        _ => Duration::from_secs_f64(1e3 / (f64::from(millihertz) * REFRESH_MARGIN)),
    }
}

/// What the Brain sends along with a frame.
pub(super) struct FrameParams {
    pub(super) camera: Camera,
    pub(super) models: Models,
    pub(super) overlay: tnx_render::ui::Overlay,
    pub(super) has_vsync: bool,
    pub(super) tick: u64,
    /// When the world was due to reach `tick`.
    pub(super) due: Instant,
}

/// What the Encoder has measured, readable even while it is stalled.
#[derive(Default)]
pub(super) struct EncoderStats {
    /// The bits of an `f32`.
    pub(super) fps: AtomicU32,
    pub(super) frames: AtomicU64,
    pub(super) upload_bytes: AtomicU64,
    pass_ms: std::sync::Mutex<Option<tnx_render::PassTimes>>,
}

impl EncoderStats {
    pub(super) fn uploads(&self) -> Uploads {
        Uploads {
            frames: self.frames.load(Relaxed),
            bytes: self.upload_bytes.load(Relaxed),
            // The Brain waits for nothing.
            pass_ms: self.pass_ms.try_lock().ok().and_then(|times| *times),
        }
    }
}

pub(super) struct EncoderLoop {
    pub(super) encoder: Encoder,
    pub(super) pool: Pool,
    pub(super) frame_params: Receiver<FrameParams>,
    pub(super) sizes: Receiver<[u32; 2]>,
    /// The display's rate in millihertz, whenever the Sentinel has looked.
    pub(super) refresh_rates: Receiver<u32>,
}

impl EncoderLoop {
    pub(super) fn run(mut self, encoder_stats: &EncoderStats, stop: &Stop) -> Result<Encoder> {
        let mut clock = None;
        let mut period = DEFAULT_PERIOD;
        let mut has_vsync = true;
        let mut next_frame = Instant::now();
        let mut counting_since = next_frame;
        let mut counted = 0;
        self.encoder.request_frame();
        while self.wait(next_frame, stop) {
            let now = Instant::now();
            if let Some(millihertz) = self.refresh_rates.try_iter().last() {
                period = frame_period(millihertz);
            }
            next_frame = (next_frame + if has_vsync { period } else { TICK_PERIOD }).max(now);
            if let Some([width, height]) = self.sizes.try_iter().last() {
                self.encoder.resize(width, height);
            }
            if let Some(params) = self.frame_params.try_iter().last() {
                self.encoder.set_camera(params.camera);
                self.encoder.set_models(params.models);
                self.encoder.set_overlay(params.overlay);
                has_vsync = params.has_vsync;
                self.encoder.set_vsync(has_vsync);
                clock = Some((params.tick, params.due));
            }
            let Some((tick, due)) = clock else {
                continue;
            };
            let since = (now - due).div_duration_f64(TICK_PERIOD);
            self.encoder.set_time(tick as f64 + since);
            let _span = tracing::trace_span!("render").entered();
            let stats = self.encoder.render().map_err(Error::other)?;

            encoder_stats.frames.fetch_add(1, Relaxed);
            encoder_stats
                .upload_bytes
                .fetch_add(stats.upload_bytes, Relaxed);
            if let Ok(mut times) = encoder_stats.pass_ms.lock() {
                *times = stats.pass_ms;
            }
            counted += u32::from(stats.drawn);
            let span = counting_since.elapsed();
            if span >= FPS_SPAN {
                let fps = counted as f32 / span.as_secs_f32();
                encoder_stats.fps.store(fps.to_bits(), Relaxed);
                (counting_since, counted) = (counting_since + span, 0);
            }
        }
        Ok(self.encoder)
    }

    /// Works for the pool until `deadline`. Returns `false` if the game ends first.
    fn wait(&self, deadline: Instant, stop: &Stop) -> bool {
        while !stop.is_raised() {
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                return true;
            };
            if self.pool.threads() == 1 {
                std::thread::sleep(left);
            } else if !self.pool.help() {
                std::thread::sleep(left.min(NAP));
            }
        }
        false
    }
}
