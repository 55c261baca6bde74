//! Lets each Brain end its game when something else ends the process: Xlib on losing its display,
//! macOS on Cmd-Q, a panic on the main thread, or a game's own thread.
//!
//! Invariant: an exit waits at most `PATIENCE`, and never for the thread that it is on.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_int;
use std::path::Path;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use tnx_core::World;

const PATIENCE: Duration = Duration::from_secs(10);

static IS_EXITING: AtomicBool = AtomicBool::new(false);
static DELAYS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// It has no destructor, so it can still be read while the process exits.
    static OWN_DELAYS: Cell<usize> = const { Cell::new(0) };
    /// What to save, and where, if this thread exits the process. Both are borrowed while it is set.
    static OWN_SAVE: Cell<Option<(NonNull<World>, NonNull<Path>)>> = const { Cell::new(None) };
    static WATCH: Watch = const { Watch(Cell::new(0)) };
}

/// Counts the calls of `watching` that are open. Only an exit destroys it while one is.
struct Watch(Cell<usize>);

impl Drop for Watch {
    fn drop(&mut self) {
        if self.0.get() > 0 {
            wait_for_games();
        }
    }
}

/// Calls its function as it drops, also in a panic.
struct Finally(fn());

impl Drop for Finally {
    fn drop(&mut self) {
        self.0();
    }
}

// SAFETY: this is C's declaration, and any such function may be registered at any time.
unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

extern "C" fn wait_for_games() {
    if IS_EXITING.swap(true, SeqCst) {
        return;
    }
    if let Some((world, path)) = OWN_SAVE.take() {
        // SAFETY: `saving_on_exit` is further up this thread's stack, and holds both as shared borrows.
        let saved = unsafe { world.as_ref().save(path.as_ref()) };
        saved.unwrap_or_else(|error| eprintln!("{error}"));
    }
    let start = Instant::now();
    while DELAYS.load(SeqCst) > OWN_DELAYS.get() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Whether the process is exiting, and waits only for its games to end.
pub(super) fn is_under_way() -> bool {
    IS_EXITING.load(SeqCst)
}

/// Runs `work`. An exit from within it waits for the games before any exit handler runs, because C
/// destroys the exiting thread's locals first. A GPU driver adds handlers as it compiles shaders,
/// and those can crash the Encoder, and so the process, before ours has its turn.
pub(super) fn watching<T>(work: impl FnOnce() -> T) -> T {
    WATCH.with(|watch| watch.0.update(|open| open + 1));
    let _open = Finally(|| WATCH.with(|watch| watch.0.update(|open| open - 1)));
    work()
}

/// Runs `game`, for which an exit waits.
pub(super) fn delay_for<T>(game: impl FnOnce() -> T) -> T {
    // For the threads that nobody watches. Each time, since the latest handler runs first.
    atexit(wait_for_games);
    OWN_DELAYS.set(OWN_DELAYS.get() + 1);
    DELAYS.fetch_add(1, SeqCst);
    let _delay = Finally(|| {
        OWN_DELAYS.set(OWN_DELAYS.get() - 1);
        DELAYS.fetch_sub(1, SeqCst);
    });
    game()
}

/// Runs a game's own `closures`. If one of them exits the process, `world` is saved to `path` first.
pub(super) fn saving_on_exit(world: &World, path: Option<&Path>, closures: impl FnOnce()) {
    OWN_SAVE.set(path.map(|path| (world.into(), path.into())));
    let _borrow = Finally(|| OWN_SAVE.set(None));
    closures();
}
