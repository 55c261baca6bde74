//! The connection to the display. winit makes one for each process, so it is kept between games.

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

thread_local! {
    /// It is never closed, as a GPU driver or the clipboard may use it until the process ends.
    static IDLE: Cell<Option<ManuallyDrop<EventLoop<()>>>> = const { Cell::new(None) };
}

/// A connection to the display. Keep it until everything that draws to its window has dropped.
#[derive(Debug)]
pub struct Desktop(Option<ManuallyDrop<EventLoop<()>>>);

/// Why there is no window.
#[derive(Clone, Debug, thiserror::Error)]
pub enum WindowError {
    /// There is no display, or it has failed.
    #[error("cannot open a window: {0}")]
    Display(String),
    /// There is a display, but this process's connection to it is not to be had.
    #[error(
        "cannot open a window: a process has one event loop, which another thread or a running game holds; run every game on one thread, one after another"
    )]
    Taken,
}

impl WindowError {
    pub(super) fn new(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        // winit starts with a place in its own source, which is of no use to a player.
        let place_ends = (cause.find(".rs:")).and_then(|at| Some(at + cause[at..].find(' ')? + 1));
        Self::Display(cause[place_ends.unwrap_or(0)..].to_owned())
    }
}

impl Desktop {
    /// Connects to the display. Only the thread that did so first can again, once that `Desktop`
    /// has dropped. macOS requires the main thread.
    pub fn connect() -> Result<Self, WindowError> {
        // winit refuses a second try even if the first has failed.
        static FAILURE: Mutex<Option<WindowError>> = Mutex::new(None);
        if let Some(events) = IDLE.take() {
            return Ok(Self(Some(events)));
        }
        let mut failure = FAILURE.lock().unwrap_or_else(PoisonError::into_inner);
        let mut builder = EventLoop::builder();
        // This setting covers Wayland too.
        #[cfg(target_os = "linux")]
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
        match builder.build() {
            Ok(events) => Ok(Self(Some(ManuallyDrop::new(events)))),
            Err(EventLoopError::RecreationAttempt) => {
                Err(failure.clone().unwrap_or(WindowError::Taken))
            }
            Err(error) => Err(failure.insert(WindowError::new(error)).clone()),
        }
    }

    pub(super) fn serve(
        &mut self,
        handler: &mut impl ApplicationHandler,
    ) -> Result<(), WindowError> {
        let events = self.0.as_mut().ok_or(WindowError::Taken)?;
        events.run_app_on_demand(handler).map_err(WindowError::new)
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // A dropped window stays on the screen until the loop has run once more.
        if !std::thread::panicking() {
            let _ = self.serve(&mut OneRound);
        }
        IDLE.set(self.0.take());
    }
}

struct OneRound;

impl ApplicationHandler for OneRound {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        events.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}
