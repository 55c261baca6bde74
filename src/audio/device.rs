//! Notices that a sound device has stopped asking for samples, and opens another without waiting.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_millis(500);

pub(super) struct Watchdog<T> {
    state: State<T>,
    open: fn() -> Option<T>,
}

enum State<T> {
    Playing {
        device: T,
        last_heard: Instant,
    },
    Lost {
        opened: Receiver<T>,
        /// Dropping it ends the search.
        _wanted: Sender<()>,
    },
}

impl<T: Send + 'static> Watchdog<T> {
    #[cfg_attr(not(feature = "render"), allow(dead_code))]
    pub fn new(device: T, open: fn() -> Option<T>) -> Self {
        let last_heard = Instant::now();
        let state = State::Playing { device, last_heard };
        Self { state, open }
    }

    pub fn get(&mut self) -> Option<&mut T> {
        match &mut self.state {
            State::Playing { device, .. } => Some(device),
            State::Lost { .. } => None,
        }
    }

    /// Says whether the device has just been lost, with all that was playing on it.
    pub fn poll(&mut self, now: Instant, has_played: impl FnOnce(&mut T) -> bool) -> bool {
        match &mut self.state {
            State::Playing { device, last_heard } => {
                if has_played(device) {
                    *last_heard = now;
                } else if now.duration_since(*last_heard) > PATIENCE {
                    tracing::warn!("the sound device has stopped: looking for another");
                    self.state = search(self.open);
                    return true;
                }
            }
            State::Lost { opened, .. } => {
                if let Ok(device) = opened.try_recv() {
                    tracing::info!("the sound is back");
                    let last_heard = now;
                    self.state = State::Playing { device, last_heard };
                }
            }
        }
        false
    }
}

fn search<T: Send + 'static>(open: fn() -> Option<T>) -> State<T> {
    let (found, opened) = bounded(1);
    let (_wanted, is_wanted) = bounded::<()>(0);
    let search = move || {
        while is_wanted.recv_timeout(RETRY_PAUSE) == Err(RecvTimeoutError::Timeout) {
            if let Some(device) = open() {
                return drop(found.send(device));
            }
        }
    };
    if let Err(error) = std::thread::Builder::new()
        .name("Sound".into())
        .spawn(search)
    {
        tracing::warn!("cannot look for a sound device: {error}");
    }
    State::Lost { opened, _wanted }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use super::*;

    #[test]
    fn a_silent_device_is_replaced_once_another_opens() {
        static TRIES: AtomicU32 = AtomicU32::new(0);
        let mut watched =
            Watchdog::new("old", || (TRIES.fetch_add(1, Relaxed) > 0).then_some("new"));
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        assert!(!watched.poll(at(60), |_| true) && !watched.poll(at(61), |_| false));
        assert!(watched.poll(at(63), |_| false) && watched.get().is_none());
        while watched.get().is_none() && start.elapsed().as_secs() < 60 {
            assert!(!watched.poll(at(64), |_| false));
            std::thread::sleep(Duration::from_millis(10));
        }
        assert_eq!(
            (watched.get().copied(), TRIES.load(Relaxed)),
            (Some("new"), 2)
        );
    }
}
