//! The Sentinel's hold on a running Brain and Encoder: starts both, feeds them, and ends both.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use tnx_core::host::Host;
use tnx_core::publish::Publisher;
use tnx_core::{Fixed32, InputEvent, Result};
use tnx_render::window::{Signal, UiFeedback};
use tnx_render::{Encoder, WindowJobs};

use super::encoder::{EncoderLoop, EncoderStats};
use super::link::{Dressing, Link};
use crate::app::brain::Brain;
use crate::app::interrupt::Interrupt;
use crate::app::thread::{SENTINEL_PERIOD, Stop, SupervisedThread};
use crate::ui::host::{UiChannels, UiEvent};
use crate::uploads::Uploads;

/// How long the Encoder may take over its last frame before the game ends without it.
const LAST_FRAME: Duration = Duration::from_secs(20);

pub(super) struct DrawnRun {
    stop: Stop,
    interrupt: Interrupt,
    brain: SupervisedThread<(Brain, Link)>,
    brain_ended: Option<Instant>,
    encoder: SupervisedThread<Encoder>,
    signals: Sender<(Instant, Signal)>,
    sizes: Sender<[u32; 2]>,
    refresh_rates: Sender<u32>,
    dressings: Receiver<Dressing>,
    window_jobs: Option<WindowJobs>,
    ui: Option<UiChannels>,
    stats: Arc<EncoderStats>,
    pub(super) is_window_gone: bool,
}

/// What is left of a drawn run.
pub(super) struct Ended {
    pub(super) brain: Brain,
    /// `None` if it is stuck, or has lost its window.
    pub(super) encoder: Option<(Publisher, Encoder)>,
    pub(super) uploads: Uploads,
}

impl DrawnRun {
    pub(super) fn start(
        mut brain: Brain,
        publisher: Publisher,
        mut encoder: Encoder,
        interrupt: Interrupt,
    ) -> Result<Self> {
        // Unbounded, since a release that was dropped during a stall would leave a key stuck.
        let (signals, signals_in) = unbounded();
        let (sizes, sizes_in) = unbounded();
        let (refresh_rates, refresh_rates_in) = bounded(1);
        let (params, params_in) = bounded(4);
        let (dressings_out, dressings) = bounded(1);
        let window_jobs = encoder.window_jobs();
        let stop = Stop::default();
        let stats = Arc::<EncoderStats>::default();

        let drawing = EncoderLoop {
            encoder,
            pool: brain.world.pool().clone(),
            frame_params: params_in,
            sizes: sizes_in,
            refresh_rates: refresh_rates_in,
        };
        let ui = brain.presenter.screen.as_mut().map(|screen| {
            let stats = Arc::clone(&stats);
            screen.uploads = Box::new(move || stats.uploads());
            screen.host.connect()
        });
        let measured = Arc::clone(&stats);
        let mut link = Link::new(
            publisher,
            signals_in,
            params,
            dressings_out,
            Arc::clone(&stats),
        );
        Ok(Self {
            encoder: SupervisedThread::start("Encoder", &stop, move |stop| {
                drawing.run(&measured, stop)
            })?,
            brain: SupervisedThread::start("Brain", &stop, move |stop| {
                brain.run(&mut link, stop).map(|()| (brain, link))
            })?,
            brain_ended: None,
            stop,
            interrupt,
            signals,
            sizes,
            refresh_rates,
            dressings,
            window_jobs,
            ui,
            stats,
            is_window_gone: false,
        })
    }

    /// Passes on something that happened `at` that moment.
    pub(super) fn signal(&mut self, at: Instant, signal: Signal) {
        // A send fails only once its thread has ended, which `poll` notices.
        match signal {
            Signal::CloseRequested | Signal::Destroyed => self.stop.raise(),
            Signal::Resized(size) => _ = self.sizes.send(size),
            // A stick or a trigger that is pushed all the way counts too.
            Signal::Input(InputEvent::Control {
                control,
                value: Fixed32::ONE,
                ..
            }) => {
                self.tell_ui(UiEvent::Press(control));
            }
            _ => {}
        }
        self.is_window_gone |= signal == Signal::Destroyed;
        _ = self.signals.send((at, signal));
    }

    pub(super) fn set_refresh_rate(&self, millihertz: u32) {
        // A stalled Encoder gets a later one.
        _ = self.refresh_rates.try_send(millihertz);
    }

    pub(super) fn tell_ui(&self, event: UiEvent) {
        if let Some(ui) = &self.ui {
            _ = ui.events.send(event);
        }
    }

    pub(super) fn ui_feedback(&self) -> Option<UiFeedback> {
        self.ui.as_ref()?.feedback.try_recv().ok()
    }

    /// What the game has set since the last call, while there is a window to bear it.
    pub(super) fn new_dressing(&self) -> Option<Dressing> {
        (self.dressings.try_recv().ok()).filter(|_| !self.is_window_gone)
    }

    /// Whether there is still a thread to wait for.
    pub(super) fn poll(&mut self) -> bool {
        self.window_jobs.iter().for_each(WindowJobs::run);
        if self.interrupt.poll() {
            self.stop.raise();
        }
        if !self.brain.has_ended() {
            return true;
        }
        // One more round of events first: a failed frame may only mean that the window has gone.
        let Some(ended) = self.brain_ended else {
            self.brain_ended = Some(Instant::now());
            return true;
        };
        !self.encoder.has_ended() && ended.elapsed() < LAST_FRAME
    }

    pub(super) fn end(mut self) -> Result<Ended> {
        self.stop.raise();
        while self.poll() {
            std::thread::sleep(SENTINEL_PERIOD);
        }
        let encoder = self.encoder.has_ended().then(|| self.encoder.join());
        let (brain, link) = self.brain.join()?;
        let encoder = match encoder {
            Some(_) if self.is_window_gone => None,
            Some(encoder) => Some((link.publisher, encoder?)),
            None => {
                tracing::warn!("the Encoder is stuck in a frame, so the game ends without it");
                None
            }
        };
        Ok(Ended {
            brain,
            encoder,
            uploads: self.stats.uploads(),
        })
    }
}
