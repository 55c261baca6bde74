//! The job queue: a few fixed slots through which a caller lends a slice to other threads.
//!
//! Invariant: an index is claimed once, and the caller returns only after every claim has ended.
#![allow(unsafe_code)]

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// What a panic carries.
pub(super) type Payload = Box<dyn Any + Send>;

/// Batches that can be open at once. A caller who finds no slot works alone.
const SLOTS: usize = 8;

/// How long a caller naps once another thread's item has outlasted its spinning.
const NAP: Duration = Duration::from_micros(50);

pub(super) struct JobQueue {
    slots: [Slot; SLOTS],
    /// A claim takes what is left divided by this, so claims are few yet end together.
    shares: u32,
}

#[derive(Default)]
#[repr(align(128))]
struct Slot {
    /// An [`Unclaimed`]. Taking items from it is what entitles a thread to follow `batch`.
    unclaimed: AtomicU64,
    unfinished: AtomicU32,
    batch: AtomicPtr<Batch<'static>>,
    occupied: AtomicBool,
}

/// One call's work, on its caller's stack.
struct Batch<'a> {
    run: &'a (dyn Fn(Range<usize>) + Sync),
    failed: AtomicBool,
    panic: Mutex<Option<Payload>>,
}

/// The indices that nobody has taken, and who may take them, packed so that one exchange checks
/// and changes all three.
#[derive(Clone, Copy)]
struct Unclaimed {
    front: u32,
    back: u32,
    open_to_guests: bool,
}

/// Who is claiming.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claimant {
    /// Takes from the front.
    Caller,
    /// Takes from the back, so that from call to call each side keeps its own items in cache.
    Worker,
    /// A thread with a deadline of its own, which takes a single item from the back.
    Guest,
}

impl Unclaimed {
    const MAX_LEN: usize = (u32::MAX >> 1) as usize;

    fn pack(self) -> u64 {
        u64::from(self.front) | u64::from(self.back) << 32 | u64::from(self.open_to_guests) << 63
    }

    fn unpack(bits: u64) -> Self {
        Self {
            front: bits as u32,
            back: (bits >> 32) as u32 & Self::MAX_LEN as u32,
            open_to_guests: bits >> 63 == 1,
        }
    }

    fn len(self) -> u32 {
        self.back - self.front
    }

    /// Splits into what `claimant` takes and what is left.
    fn split(self, claimant: Claimant, shares: u32) -> Option<(Range<u32>, Self)> {
        let count = match claimant {
            _ if self.len() == 0 => return None,
            Claimant::Guest if !self.open_to_guests => return None,
            Claimant::Guest => 1,
            Claimant::Caller | Claimant::Worker => (self.len() / shares).max(1),
        };
        Some(if claimant == Claimant::Caller {
            let front = self.front + count;
            (self.front..front, Self { front, ..self })
        } else {
            let back = self.back - count;
            (back..self.back, Self { back, ..self })
        })
    }
}

impl Slot {
    /// Claims some items and runs them, calling `recruit` first if others are left. Never unwinds.
    fn work(&self, claimant: Claimant, shares: u32, recruit: &impl Fn()) -> bool {
        let mut seen = self.unclaimed.load(Relaxed);
        let (mine, rest) = loop {
            let Some((mine, rest)) = Unclaimed::unpack(seen).split(claimant, shares) else {
                return false;
            };
            match (self.unclaimed).compare_exchange_weak(seen, rest.pack(), AcqRel, Relaxed) {
                Ok(_) => break (mine, rest),
                Err(now) => seen = now,
            }
        };
        // SAFETY: the exchange claimed items of the batch that is in this slot now (even if `seen`
        // was first read from an earlier one) and acquired its pointer. That batch's caller keeps
        // it alive until `unfinished` is zero, which it cannot be before the subtraction below.
        let batch = unsafe { &*self.batch.load(Relaxed) };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            if rest.len() > 0 {
                recruit();
            }
            if !batch.failed.load(Relaxed) {
                (batch.run)(mine.start as usize..mine.end as usize);
            }
        }));
        if let Err(payload) = outcome {
            if batch.failed.swap(true, Relaxed) {
                // Dropping a payload may itself panic, and this function must not unwind.
                std::mem::forget(payload);
            } else {
                *batch.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
            }
        }
        self.unfinished.fetch_sub(mine.end - mine.start, Release);
        true
    }
}

/// The start of a slice whose items are handed to several threads, each item to one.
struct Lent<T>(*mut T);

// SAFETY: no item is reached by two threads, so sharing this only ever sends a `&mut T`.
unsafe impl<T: Send> Sync for Lent<T> {}

impl<T> Lent<T> {
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}

impl JobQueue {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            slots: Default::default(),
            shares: 4 * threads as u32,
        }
    }

    pub(super) fn has_work(&self) -> bool {
        (self.slots.iter()).any(|slot| Unclaimed::unpack(slot.unclaimed.load(SeqCst)).len() > 0)
    }

    /// Runs one claim from another thread's batch, if there is one.
    pub(super) fn assist(&self, claimant: Claimant, recruit: &impl Fn()) -> bool {
        (self.slots.iter()).any(|slot| slot.work(claimant, self.shares, recruit))
    }

    /// Runs `f` on every item, along with whoever assists. Returns `false`, having run nothing,
    /// if the queue has no room for the batch.
    pub(super) fn share<T: Send>(
        &self,
        items: &mut [T],
        f: &(impl Fn(usize, &mut T) + Sync),
        open_to_guests: bool,
        recruit: &impl Fn(),
    ) -> bool {
        if items.len() > Unclaimed::MAX_LEN {
            return false;
        }
        let Some(slot) = self.slots.iter().find(|s| !s.occupied.swap(true, Acquire)) else {
            return false;
        };
        let all = Unclaimed {
            front: 0,
            back: items.len() as u32,
            open_to_guests,
        };
        let lent = Lent(items.as_mut_ptr());
        let batch = Batch {
            run: &|claim| {
                for index in claim {
                    // SAFETY: claims lie within `items` and never overlap, and `items` stays
                    // exclusively borrowed until all have ended.
                    f(index, unsafe { &mut *lent.at(index) });
                }
            },
            failed: AtomicBool::new(false),
            panic: Mutex::new(None),
        };
        (slot.batch).store((&raw const batch).cast_mut().cast(), Relaxed);
        slot.unfinished.store(all.len(), Relaxed);
        slot.unclaimed.store(all.pack(), SeqCst);

        // Nothing may unwind from here until `unfinished` is zero.
        while slot.work(Claimant::Caller, self.shares, recruit) {}
        let mut patience = Patience::default();
        while slot.unfinished.load(Acquire) != 0 {
            if !patience.wait() {
                std::thread::sleep(NAP);
            }
        }
        slot.occupied.store(false, Release);

        match batch.panic.into_inner() {
            Ok(Some(payload)) => resume_unwind(payload),
            _ => true,
        }
    }
}

/// A bounded busy wait, long enough to bridge the serial gaps within a tick.
#[derive(Default)]
pub(super) struct Patience(u32);

impl Patience {
    const ROUNDS: u32 = 512;
    /// On a crowded machine the thread that is waited for may need this core.
    const ROUNDS_PER_YIELD: u32 = 16;

    /// Waits a moment, or returns `false` if it is time to sleep instead.
    pub(super) fn wait(&mut self) -> bool {
        if self.0 == Self::ROUNDS {
            return false;
        }
        self.0 += 1;
        if self.0.is_multiple_of(Self::ROUNDS_PER_YIELD) {
            std::thread::yield_now();
        } else {
            (0..8).for_each(|_| std::hint::spin_loop());
        }
        true
    }
}
