//! Turns Ctrl-C, SIGTERM and their like into a request to stop, for as long as a game is running.
//!
//! Invariant: with no game running, or once one has ignored a request, a signal kills as usual.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use signal_hook::{consts, flag};

/// Wrappers such as `timeout` deliver one signal twice, so only a later one means "at once".
const GRACE: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Signals {
    /// Whether SIGTERM has come.
    terminated: Arc<AtomicBool>,
    /// Whether any other has.
    interrupted: Arc<AtomicBool>,
    fatal: Arc<AtomicBool>,
    games: Mutex<usize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals::default();
    let catch = |signal: c_int, raised: &Arc<AtomicBool>| {
        let handled = flag::register_conditional_default(signal, Arc::clone(&signals.fatal))
            .and_then(|_| flag::register(signal, Arc::clone(raised)));
        if let Err(error) = handled {
            tracing::warn!("signal {signal} will not end the game cleanly: {error}");
        }
    };
    catch(consts::SIGTERM, &signals.terminated);
    catch(consts::SIGINT, &signals.interrupted);
    // Windows never sends SIGTERM. This is Ctrl-Break, and the end of the console.
    #[cfg(windows)]
    if let Err(error) = flag::register(consts::SIGBREAK, Arc::clone(&signals.terminated)) {
        tracing::warn!("Ctrl-Break will not end the game cleanly: {error}");
    }
    #[cfg(unix)]
    {
        catch(consts::SIGQUIT, &signals.interrupted);
        // Under `nohup` a game is meant to outlive its terminal.
        if !is_ignored(consts::SIGHUP) {
            catch(consts::SIGHUP, &signals.interrupted);
        }
    }
    signals
});

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// Whether SIGTERM alone has come, on which a server drains.
#[cfg(feature = "net")]
pub(super) fn is_terminated() -> bool {
    SIGNALS.terminated.load(SeqCst) && !SIGNALS.interrupted.load(SeqCst)
}

/// Catches the signals until it drops.
pub(super) struct Interrupt {
    drains: bool,
    first_seen: Option<Instant>,
}

impl Interrupt {
    /// A game that `drains` is obeying SIGTERM while it plays on.
    pub(super) fn catch(drains: bool) -> Self {
        let mut games = SIGNALS.games.lock().unwrap_or_else(PoisonError::into_inner);
        if *games == 0 {
            SIGNALS.interrupted.store(false, SeqCst);
            SIGNALS.terminated.store(false, SeqCst);
            SIGNALS.fatal.store(false, SeqCst);
        }
        *games += 1;
        Self {
            drains,
            first_seen: None,
        }
    }

    /// Whether the game has been asked to stop.
    pub(super) fn poll(&mut self) -> bool {
        let terminated = SIGNALS.terminated.load(SeqCst);
        let is_urgent = SIGNALS.interrupted.load(SeqCst) || (terminated && !self.drains);
        if is_urgent && self.first_seen.get_or_insert_with(Instant::now).elapsed() > GRACE {
            SIGNALS.fatal.store(true, SeqCst);
        }
        is_urgent || terminated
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
