//! Turns Ctrl-C and SIGTERM into a request to stop, for as long as a game is running.
//!
//! Invariant: with no game running, or once one has ignored a request, a signal kills as usual.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Wrappers such as `timeout` deliver one signal twice, so only a later one means "at once".
const GRACE: Duration = Duration::from_secs(1);

struct Signals {
    raised: Arc<AtomicBool>,
    /// Whether that was by SIGTERM.
    terminated: Arc<AtomicBool>,
    fatal: Arc<AtomicBool>,
    games: Mutex<usize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals {
        raised: Arc::default(),
        terminated: Arc::default(),
        fatal: Arc::default(),
        games: Mutex::new(0),
    };
    // Without this one, a server only ends sooner.
    let _ = flag::register(SIGTERM, Arc::clone(&signals.terminated));
    for signal in [SIGINT, SIGTERM] {
        let handled = flag::register_conditional_default(signal, Arc::clone(&signals.fatal))
            .and_then(|_| flag::register(signal, Arc::clone(&signals.raised)));
        if let Err(error) = handled {
            tracing::warn!("Ctrl-C will not end the game cleanly: {error}");
        }
    }
    signals
});

/// Whether SIGTERM has come, on which a server drains.
#[cfg(feature = "net")]
pub(super) fn is_terminated() -> bool {
    SIGNALS.terminated.load(SeqCst)
}

/// Catches the signals until it drops.
pub(super) struct Interrupt {
    first_seen: Option<Instant>,
}

impl Interrupt {
    pub(super) fn catch() -> Self {
        let mut games = SIGNALS.games.lock().unwrap_or_else(PoisonError::into_inner);
        if *games == 0 {
            SIGNALS.raised.store(false, SeqCst);
            SIGNALS.terminated.store(false, SeqCst);
            SIGNALS.fatal.store(false, SeqCst);
        }
        *games += 1;
        Self { first_seen: None }
    }

    /// Whether the game has been asked to stop.
    pub(super) fn poll(&mut self) -> bool {
        let raised = SIGNALS.raised.load(SeqCst);
        if raised && self.first_seen.get_or_insert_with(Instant::now).elapsed() > GRACE {
            SIGNALS.fatal.store(true, SeqCst);
        }
        raised
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        let mut games = SIGNALS.games.lock().unwrap_or_else(PoisonError::into_inner);
        *games -= 1;
        if *games == 0 {
            SIGNALS.fatal.store(true, SeqCst);
        }
    }
}
