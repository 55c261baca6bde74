//! The Sentinel of a run with a window: stamps each event with its time and passes it on.
//! It never touches the world or the GPU once the other threads have started.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tnx_core::host::Host;
use tnx_core::{Error, InputEvent, Result, publish};
use tnx_render::Encoder;
use tnx_render::ui::egui::RawInput;
use tnx_render::window::{Desktop, Placement, Signal, UiFeedback, Window, WindowHandler};

#[cfg(feature = "gamepad")]
use super::gamepads::Gamepads;
use super::run::{DrawnRun, Ended};
use crate::app::brain::Brain;
use crate::app::exit;
use crate::app::interrupt::Interrupt;
use crate::app::reload::Dev;
use crate::app::thread::SENTINEL_PERIOD;
use crate::ui::host::UiEvent;
use crate::window::WindowSettings;

/// Setting a title is a round trip to the display, so it is not done for every frame.
const TITLE_INTERVAL: Duration = Duration::from_millis(100);

/// How often the display's rate is read. A window can move to another monitor, and on Wayland it has
/// none until its first frame.
const MONITOR_INTERVAL: Duration = Duration::from_millis(250);

struct Sentinel {
    unstarted: Option<(Brain, Interrupt)>,
    running: Option<Result<(DrawnRun, Arc<Window>)>>,
    /// Under `cargo tnx dev`, with the size that the game asks for.
    dev: Option<(Dev, [u32; 2])>,
    /// Those that the window has been given.
    settings: WindowSettings,
    next_title: Instant,
    next_monitor: Instant,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
}

/// Opens the window and plays in it until the game ends.
pub(super) fn watch(desktop: &mut Desktop, brain: Brain, interrupt: Interrupt) -> Result<Ended> {
    let title = brain.presentation.title.clone();
    let size = brain.presentation.size;
    let mut sentinel = Sentinel {
        #[cfg(feature = "gamepad")]
        gamepads: Gamepads::open(brain.world.players() > 0),
        dev: brain.reloader.dev.clone().map(|dev| (dev, size)),
        unstarted: Some((brain, interrupt)),
        running: None,
        settings: WindowSettings::default(),
        next_title: Instant::now(),
        next_monitor: Instant::now(),
    };
    let watched = exit::watching(|| desktop.run(&title, size, SENTINEL_PERIOD, &mut sentinel));
    // A frame that was on its way to a destroyed window leaves an error with the display.
    let is_excused = matches!(&sentinel.running, Some(Ok((run, _))) if run.is_window_gone);
    // Ended first, so that a display that fails does not cost the player their save.
    let ended = sentinel.running.map(|running| running?.0.end());
    if !is_excused {
        watched.map_err(Error::other)?;
    }
    ended.expect("an event loop that ends without an error has opened its window")
}

fn start(mut brain: Brain, interrupt: Interrupt, window: &Arc<Window>) -> Result<DrawnRun> {
    let (publisher, subscriber) = publish::channel();
    let pool = brain.world.pool().clone();
    let encoder = Encoder::for_window(Arc::clone(window), subscriber, pool);
    brain.presentation.size = <[u32; 2]>::from(window.inner_size()).map(|side| side.max(1));
    let encoder = encoder.map_err(Error::other)?;
    DrawnRun::start(brain, publisher, encoder, interrupt)
}

impl WindowHandler for Sentinel {
    fn placement(&self) -> Placement {
        let last = self.dev.as_ref().and_then(|(dev, asked)| {
            let (asked_then, position, size, is_maximized): ([u32; 2], _, Option<_>, _) =
                serde_json::from_slice(&dev.read("window").ok()?).ok()?;
            // An edit of the size comes before what the player had made of the old one.
            let size = size.filter(|_| asked_then == *asked);
            Some(Placement {
                position,
                size,
                is_maximized,
            })
        });
        last.unwrap_or_default()
    }

    fn opened(&mut self, window: Arc<Window>) {
        if let Some((brain, interrupt)) = self.unstarted.take() {
            self.running = Some(start(brain, interrupt, &window).map(|run| (run, window)));
        }
    }

    fn signal(&mut self, signal: Signal) {
        let Some(Ok((run, _))) = &mut self.running else {
            return;
        };
        #[cfg(feature = "gamepad")]
        if let Signal::Focus(focused) = signal {
            self.gamepads.set_focus(focused);
        }
        let signal = match signal {
            Signal::Focus(false) => Signal::Input(InputEvent::FocusLost),
            other => other,
        };
        run.signal(Instant::now(), signal);
    }

    fn ui_input(&mut self, input: RawInput) {
        if let Some(Ok((run, _))) = &self.running {
            run.tell_ui(UiEvent::Events(input));
        }
    }

    fn ui_feedback(&mut self) -> Option<UiFeedback> {
        self.running.as_ref()?.as_ref().ok()?.0.ui_feedback()
    }

    fn poll(&mut self) -> bool {
        let Some(Ok((run, window))) = &mut self.running else {
            return false;
        };
        let now = Instant::now();
        #[cfg(feature = "gamepad")]
        (self.gamepads).poll(|event| run.signal(now, Signal::Input(event)));
        if now >= self.next_title
            && let Some(dressing) = run.new_dressing()
        {
            window.set_title(&dressing.title.replace('\0', ""));
            let before = std::mem::replace(&mut self.settings, dressing.window);
            if before.is_fullscreen != self.settings.is_fullscreen {
                tnx_render::window::set_fullscreen(window, self.settings.is_fullscreen);
            }
            if before.icon != self.settings.icon {
                tnx_render::window::set_icon(window, self.settings.icon);
            }
            self.next_title = now + TITLE_INTERVAL;
        }
        if now >= self.next_monitor {
            let monitor = window.current_monitor();
            if let Some(rate) = monitor.and_then(|monitor| monitor.refresh_rate_millihertz()) {
                run.set_refresh_rate(rate);
            }
            self.next_monitor = now + MONITOR_INTERVAL;
        }
        let goes_on = run.poll();
        if !goes_on
            && !run.is_window_gone
            && let Some((dev, asked)) = &self.dev
        {
            let at = Placement::of(window);
            let note =
                serde_json::json!([asked, at.position, at.size, at.is_maximized]).to_string();
            (dev.write("window", note.as_bytes()))
                .unwrap_or_else(|error| tracing::warn!("{error}"));
        }
        goes_on
    }
}
