//! What a worker does for its whole life: drain the queue, run background jobs, spin, then park.
//!
//! Invariant: a worker announces its sleep before its last look for work, so no wake-up is lost,
//! and waking one takes no lock.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, Thread};

use super::job_queue::{Claimant, JobQueue, Patience, Payload};

/// The state that a pool's workers share with its handles.
pub(super) struct Workers {
    pub(super) queue: JobQueue,
    /// Background jobs that no worker has started.
    pub(super) queued: AtomicUsize,
    parkers: Box<[Parker]>,
    sleepers: AtomicUsize,
    reluctance: Reluctance,
    dismissed: AtomicBool,
    panic: Mutex<Option<Payload>>,
}

#[derive(Default)]
struct Parker {
    thread: OnceLock<Thread>,
    asleep: AtomicBool,
}

impl Workers {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            queue: JobQueue::new(threads),
            queued: AtomicUsize::new(0),
            parkers: (1..threads).map(|_| Parker::default()).collect(),
            sleepers: AtomicUsize::new(0),
            reluctance: Reluctance::default(),
            dismissed: AtomicBool::new(false),
            panic: Mutex::new(None),
        }
    }

    /// The life of worker `index`. It ends once the workers are dismissed and no job is queued.
    pub(super) fn serve(&self, index: usize) {
        let parker = &self.parkers[index];
        parker.thread.get_or_init(thread::current);
        let mut patience = Patience::default();
        loop {
            let dismissed = self.dismissed.load(SeqCst);
            if self.queue.assist(Claimant::Worker, &|| self.recruit()) {
                patience = Patience::default();
            } else if self.queued.load(SeqCst) > 0 {
                rayon::yield_now();
            } else if dismissed {
                return;
            } else if !patience.wait() {
                self.sleep(parker);
                patience = Patience::default();
            }
        }
    }

    /// Returns once every worker is serving, so that their start-up is not charged to a tick.
    pub(super) fn muster(&self) {
        for parker in &self.parkers {
            parker.thread.wait();
        }
    }

    fn sleep(&self, parker: &Parker) {
        self.sleepers.fetch_add(1, SeqCst);
        parker.asleep.store(true, SeqCst);
        if self.queue.has_work() || self.queued.load(SeqCst) > 0 || self.dismissed.load(SeqCst) {
            self.wake(parker);
        }
        while parker.asleep.load(SeqCst) {
            thread::park();
        }
    }

    fn wake(&self, parker: &Parker) -> bool {
        let slept = parker.asleep.load(SeqCst) && parker.asleep.swap(false, SeqCst);
        if slept {
            self.sleepers.fetch_sub(1, SeqCst);
            if let Some(thread) = parker.thread.get() {
                thread.unpark();
            }
        }
        slept
    }

    /// Wakes a sleeper to help with a batch, unless that has lately done harm. Every claim calls
    /// this, so the woken share the cost of waking.
    pub(super) fn recruit(&self) {
        if self.sleepers.load(SeqCst) > 0
            && self.reluctance.allows()
            && let Some(parker) = self.parkers.iter().find(|parker| self.wake(parker))
        {
            // Asleep again already, it must have run in this thread's place.
            self.reluctance.learn(parker.asleep.load(SeqCst));
        }
    }

    /// Wakes a sleeper, if any.
    pub(super) fn wake_one(&self) {
        if self.sleepers.load(SeqCst) > 0 {
            self.parkers.iter().any(|parker| self.wake(parker));
        }
    }

    pub(super) fn dismiss(&self) {
        self.dismissed.store(true, SeqCst);
        for parker in &self.parkers {
            self.wake(parker);
        }
    }

    pub(super) fn keep_panic(&self, payload: Payload) {
        let mut first = self.panic.lock().unwrap_or_else(PoisonError::into_inner);
        first.get_or_insert(payload);
    }

    pub(super) fn take_panic(&self) -> Option<Payload> {
        self.panic.try_lock().ok()?.take()
    }
}

/// On a crowded machine, or in a virtual one on a crowded host, a worker often wakes on its waker's
/// core. The waker then waits out all of the worker's patience, and would have been faster alone.
#[derive(Default)]
struct Reluctance {
    /// How many chances to wake go by after each wake, and how many of those are left.
    level: AtomicU32,
    left: AtomicU32,
}

impl Reluctance {
    /// About a tenth of a second's claims.
    const MAX: u32 = 2048;

    fn allows(&self) -> bool {
        (self.left)
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .is_err()
    }

    /// It rises while more than a third of all wakes displace their waker.
    fn learn(&self, was_displaced: bool) {
        let level = match self.level.load(Relaxed) {
            level if was_displaced => (4 * level).clamp(4, Self::MAX),
            level => level / 2,
        };
        self.level.store(level, Relaxed);
        self.left.store(level, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of `chances` are taken, if each `harm`th wake displaces its waker.
    fn wakes(reluctance: &Reluctance, chances: u32, harm: u32) -> u32 {
        (0..chances).fold(0, |wakes, _| {
            let is_taken = reluctance.allows();
            if is_taken {
                reluctance.learn(wakes % harm == harm - 1);
            }
            wakes + u32::from(is_taken)
        })
    }

    #[test]
    fn wakes_grow_rare_while_they_do_harm_and_return_after() {
        let reluctance = Reluctance::default();
        assert!(wakes(&reluctance, 10_000, 100) > 9_000);
        assert!(wakes(&reluctance, 100_000, 2) < 100);
        assert!(wakes(&reluctance, 10_000, u32::MAX) > 5_000);
        assert_eq!(wakes(&reluctance, 100, u32::MAX), 100);
    }
}
