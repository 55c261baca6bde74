//! Starts the Brain and the Encoder, and turns a panic on either into an error with its message.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{Builder, JoinHandle};
use std::time::Duration;

use tnx_core::Result;

use super::error::AppError;
use super::exit;

/// As much as a main thread has, so that a hook that passes its tests also runs here.
const STACK_BYTES: usize = 8 << 20;

/// How often the Sentinel wakes.
pub(super) const SENTINEL_PERIOD: Duration = Duration::from_millis(1);

/// Tells every thread of a game to finish.
#[derive(Clone, Default)]
pub(super) struct Stop(Arc<AtomicBool>);

impl Stop {
    pub(super) fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    pub(super) fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// A thread that stops the whole game when it ends, however it ends, or when it is abandoned.
pub(super) struct SupervisedThread<T> {
    name: &'static str,
    handle: JoinHandle<Result<T>>,
    _stop: RaiseOnDrop,
}

struct RaiseOnDrop(Stop);

impl Drop for RaiseOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl<T: Send + 'static> SupervisedThread<T> {
    pub(super) fn start(
        name: &'static str,
        stop: &Stop,
        life: impl FnOnce(&Stop) -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let theirs = RaiseOnDrop(stop.clone());
        let handle = Builder::new()
            .name(name.to_owned())
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let stop = theirs;
                exit::watching(|| life(&stop.0))
            })
            .map_err(|cause| AppError::Start {
                thread: name,
                cause,
            })?;
        Ok(Self {
            name,
            handle,
            _stop: RaiseOnDrop(stop.clone()),
        })
    }

    pub(super) fn has_ended(&self) -> bool {
        self.handle.is_finished()
    }

    pub(super) fn join(self) -> Result<T> {
        (self.handle.join()).unwrap_or_else(|payload| Err(panicked(self.name, &*payload).into()))
    }
}

pub(super) fn panicked(thread: &'static str, payload: &(dyn Any + Send)) -> AppError {
    let message = (payload.downcast_ref::<&str>().copied())
        .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("(no message)");
    AppError::Panic {
        thread,
        message: message.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_one_thread_stops_the_other_and_keeps_its_message() {
        let stop = Stop::default();
        let brain = SupervisedThread::start("Brain", &stop, |stop| {
            while !stop.is_raised() {
                std::thread::yield_now();
            }
            Ok("saved")
        });
        let encoder =
            SupervisedThread::<()>::start("Encoder", &stop, |_| panic!("device {} lost", 0));
        assert_eq!(brain.unwrap().join().unwrap(), "saved");
        let error = encoder.unwrap().join().unwrap_err();
        assert_eq!(error.to_string(), "Encoder panicked: device 0 lost");
    }
}
