//! The Brain's end of a drawn run: events in from the Sentinel, frames out to the Encoder.
//!
//! Invariant: it only ever tries a channel, so a stalled thread at the other end costs nothing.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender};
use tnx_core::host::Host;
use tnx_core::publish::Publisher;
use tnx_core::{Control, InputEvent, Result, TICK_PERIOD, World};
use tnx_render::window::Signal;

use super::encoder::{EncoderStats, FrameParams};
use crate::app::brain::Frontend;
use crate::app::frame::Presentation;
use crate::window::WindowSettings;

/// After this many ticks with no frame, the Scalar Update stops waiting for the Encoder.
const ENCODER_SILENCE: u32 = 512;

/// What the game wants of its window.
#[derive(Clone, Default)]
pub(super) struct Dressing {
    pub(super) title: String,
    pub(super) window: WindowSettings,
}

impl Dressing {
    fn is_that_of(&self, shown: &Presentation) -> bool {
        // Icons are told apart by their addresses, as this runs on every tick.
        let summary = |it: &WindowSettings| (it.is_fullscreen, it.icon.map(std::ptr::from_ref));
        self.title == shown.title && summary(&self.window) == summary(&shown.window)
    }
}

pub(super) struct Link {
    pub(super) publisher: Publisher,
    signals: Receiver<(Instant, Signal)>,
    /// The first signal that belongs to a later tick.
    early: Option<(Instant, Signal)>,
    frame_params: Sender<FrameParams>,
    dressings: Sender<Dressing>,
    dressing: Dressing,
    stats: Arc<EncoderStats>,
    is_dragging: bool,
    ticks_since_frame: u32,
}

impl Link {
    pub(super) fn new(
        publisher: Publisher,
        signals: Receiver<(Instant, Signal)>,
        frame_params: Sender<FrameParams>,
        dressings: Sender<Dressing>,
        stats: Arc<EncoderStats>,
    ) -> Self {
        Self {
            publisher,
            signals,
            early: None,
            frame_params,
            dressings,
            dressing: Dressing::default(),
            stats,
            is_dragging: false,
            ticks_since_frame: 0,
        }
    }

    fn observe(&mut self, signal: Signal, shown: &mut Presentation) {
        match signal {
            Signal::Cursor(now) => {
                if let (Some([x, y]), Some([old_x, old_y])) = (now, shown.cursor)
                    && self.is_dragging
                {
                    shown.camera.drag(x - old_x, y - old_y);
                }
                shown.cursor = now;
            }
            Signal::Input(InputEvent::Control { control, value, .. }) => match control {
                Control::MouseLeft => self.is_dragging = value.to_bits() != 0,
                Control::Wheel => shown.camera.zoom(value),
                _ => {}
            },
            Signal::Input(InputEvent::FocusLost) => self.is_dragging = false,
            Signal::Resized(size) if !size.contains(&0) => shown.size = size,
            _ => {}
        }
    }
}

impl Frontend for Link {
    fn deliver(&mut self, world: &mut World, shown: &mut Presentation, due: Instant) -> Result<()> {
        self.ticks_since_frame = self.ticks_since_frame.saturating_add(1);
        shown.fps = f32::from_bits(self.stats.fps.load(Relaxed));
        if !self.dressing.is_that_of(shown) && self.dressings.is_empty() {
            self.dressing = Dressing {
                title: shown.title.clone(),
                window: shown.window,
            };
            let _ = self.dressings.try_send(self.dressing.clone());
        }

        while let Some((at, signal)) = self.early.take().or_else(|| self.signals.try_recv().ok()) {
            if at >= due {
                self.early = Some((at, signal));
                break;
            }
            self.observe(signal, shown);
            if let Signal::Input(event) = signal {
                // What happened during dropped time lands at the start of this tick.
                let into_tick = TICK_PERIOD.saturating_sub(due - at);
                world.send_input(world.input_time() + into_tick, event)?;
            }
        }
        Ok(())
    }

    fn is_drawing(&self) -> bool {
        self.ticks_since_frame < ENCODER_SILENCE
    }

    fn wants_frame(&self) -> bool {
        self.publisher.is_wanted()
    }

    fn present(&mut self, world: &mut World, shown: &Presentation, due: Instant) {
        self.ticks_since_frame = 0;
        let _ = self.frame_params.try_send(FrameParams {
            camera: shown.camera.get(),
            models: shown.models.clone(),
            overlay: shown.overlay.clone(),
            has_vsync: shown.window.has_vsync,
            tick: world.tick(),
            due,
        });
        world.publish(&mut self.publisher);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crossbeam_channel::{bounded, unbounded};
    use tnx_core::{Fixed32, publish};

    use super::*;
    use crate::app::own_camera::OwnCamera;

    /// What is shown after each tick, given signals so many microseconds into the run.
    fn play<T>(signals: &[(u64, Signal)], look: impl Fn(&Presentation) -> T) -> [T; 3] {
        let (sentinel, received) = unbounded();
        let publisher = publish::channel().0;
        let stats = Arc::default();
        let mut link = Link::new(publisher, received, bounded(1).0, bounded(1).0, stats);
        let start = Instant::now();
        for &(micros, signal) in signals {
            let at = start + Duration::from_micros(micros);
            sentinel.send((at, signal)).unwrap();
        }
        let mut world = World::builder().capacity(1).threads(1).build().unwrap();
        let mut shown = Presentation::new("game");
        [1, 2, 3].map(|tick| {
            let due = start + TICK_PERIOD * tick;
            link.deliver(&mut world, &mut shown, due).unwrap();
            world.step();
            look(&shown)
        })
    }

    #[test]
    fn a_signal_waits_for_its_own_tick_even_while_the_brain_catches_up() {
        let signals = [(1953, 1.0), (1954, 2.0), (5000, 3.0), (9000, 4.0)]
            .map(|(micros, x)| (micros, Signal::Cursor(Some([x, 0.0]))));
        let seen = play(&signals, |shown| shown.cursor.unwrap()[0]);
        assert_eq!(seen, [1.0, 2.0, 3.0]);
    }

    #[test]
    fn a_window_of_no_size_keeps_the_last_real_one() {
        let signals = [(0, [640, 480]), (2000, [0, 0]), (4000, [9, 0])]
            .map(|(micros, size)| (micros, Signal::Resized(size)));
        assert_eq!(play(&signals, |shown| shown.size), [[640, 480]; 3]);
    }

    #[test]
    fn dragging_turns_the_camera_until_focus_is_lost_and_the_wheel_zooms() {
        let wheel = InputEvent::moved(Control::Wheel, Fixed32::ONE);
        let signals = [
            (0, Signal::Cursor(Some([0.0, 0.0]))),
            (1, Signal::Input(InputEvent::press(Control::MouseLeft))),
            (2, Signal::Cursor(Some([30.0, 10.0]))),
            (2000, Signal::Input(InputEvent::FocusLost)),
            (2001, Signal::Cursor(Some([90.0, 90.0]))),
            (4000, Signal::Input(wheel)),
        ];
        let mut dragged = OwnCamera::default();
        dragged.drag(30.0, 10.0);
        let mut zoomed = dragged;
        zoomed.zoom(Fixed32::ONE);
        let seen = play(&signals, |shown| shown.camera.get());
        assert_eq!(seen, [dragged, dragged, zoomed].map(OwnCamera::get));
    }
}
