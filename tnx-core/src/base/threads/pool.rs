//! The public handle to the workers, which live as long as any clone of it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use super::job_queue::Claimant;
use super::workers::Workers;

/// As much as a main thread has, since hooks run on both.
const STACK_BYTES: usize = 8 << 20;

/// Below this many entities, waking another thread costs more than it saves.
const PARALLEL_FROM: usize = 8192;

/// Worker threads for sweeps, uploads and background jobs. Clones share the same workers.
///
/// ```
/// let pool = tnx_core::host::Pool::new(2)?;
/// let mut squares = [0; 100];
/// pool.for_each_mut(&mut squares, |index, square| *square = index * index);
/// assert_eq!(squares[9], 81);
/// # Ok::<(), tnx_core::host::PoolError>(())
/// ```
#[derive(Clone, derive_more::Debug)]
#[debug("Pool {{ threads: {} }}", self.threads())]
pub struct Pool(Option<Arc<Threads>>);

struct Threads {
    workers: Arc<Workers>,
    rayon: rayon::ThreadPool,
}

/// Why a [`Pool`] could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    /// The count is zero or above [`Pool::MAX_THREADS`].
    #[error("cannot run on {0} threads: choose from 1 to {max}", max = Pool::MAX_THREADS)]
    ThreadCount(usize),
    /// The system refused to start a thread.
    #[error("cannot start {threads} threads ({reason}): ask for fewer")]
    Start {
        /// How many were asked for.
        threads: usize,
        /// What the system said.
        reason: String,
    },
}

impl Pool {
    /// The most threads that a pool can have.
    pub const MAX_THREADS: usize = 256;

    /// Makes a pool in which `threads` counts the caller, so `1` starts no thread.
    pub fn new(threads: usize) -> Result<Self, PoolError> {
        match threads {
            1 => return Ok(Self(None)),
            2..=Self::MAX_THREADS => {}
            _ => return Err(PoolError::ThreadCount(threads)),
        }
        let rayon = rayon::ThreadPoolBuilder::new()
            .num_threads(threads - 1)
            .stack_size(STACK_BYTES)
            .thread_name(|index| format!("tnx-worker-{index}"))
            .build()
            .map_err(|error| PoolError::Start {
                threads,
                reason: error.to_string(),
            })?;
        // Rayon may start fewer threads than it was asked for, on a small target.
        let workers = Arc::new(Workers::new(rayon.current_num_threads() + 1));
        let shared = Arc::clone(&workers);
        rayon.spawn_broadcast(move |worker| shared.serve(worker.index()));
        workers.muster();
        Ok(Self(Some(Arc::new(Threads { workers, rayon }))))
    }

    /// How many threads share a [`for_each_mut`](Self::for_each_mut), its caller included.
    pub fn threads(&self) -> usize {
        (self.0.as_ref()).map_or(1, |workers| workers.rayon.current_num_threads() + 1)
    }

    /// This pool, or for too few entities one that works on the calling thread alone.
    pub(crate) fn if_worth(&self, entities: usize) -> &Self {
        if entities < PARALLEL_FROM {
            Self::alone()
        } else {
            self
        }
    }

    /// A pool that works on the calling thread.
    pub(crate) fn alone() -> &'static Self {
        static ALONE: Pool = Pool(None);
        &ALONE
    }

    /// Calls `f` once for each item, with its index, and returns when all calls have ended.
    ///
    /// This allocates nothing. The caller works from the front and idle workers from the back; if
    /// none is idle, the caller does it all. Calls may overlap and nest. A panic in `f` resumes
    /// here, and may leave other items unvisited.
    ///
    /// Outside a background job, keep each item short (well under a millisecond, and never
    /// blocking), because a thread that has a deadline may [`help`](Self::help) with it.
    pub fn for_each_mut<T: Send>(&self, items: &mut [T], f: impl Fn(usize, &mut T) + Sync) {
        if let Some(Threads { workers, rayon }) = self.0.as_deref()
            && items.len() > 1
        {
            let open_to_guests = rayon.current_thread_index().is_none();
            if (workers.queue).share(items, &f, open_to_guests, &|| workers.recruit()) {
                return;
            }
        }
        for (index, item) in items.iter_mut().enumerate() {
            f(index, item);
        }
    }

    /// Calls `f` `times` times, here and on idle workers, and returns when all calls have ended.
    /// Unlike an item, a call may wait for the first, so no thread with a deadline helps with it.
    pub fn enlist(&self, times: usize, f: impl Fn() + Sync) {
        let calls = &mut vec![(); times];
        let call = |_: usize, _: &mut ()| f();
        match self.0.as_deref().filter(|_| times > 1) {
            // Such calls are long and rare, so a wake is always worth its risk.
            Some(Threads { workers, .. })
                if workers
                    .queue
                    .share(calls, &call, false, &|| workers.wake_one()) => {}
            _ => (0..times).for_each(|_| f()),
        }
    }

    /// Runs one item of another thread's [`for_each_mut`](Self::for_each_mut), and says whether
    /// there was one. Call it while waiting for something else.
    ///
    /// It never blocks, never starts a background job, and never takes an item from one.
    pub fn help(&self) -> bool {
        (self.0.as_ref())
            .is_some_and(|threads| threads.workers.queue.assist(Claimant::Guest, &|| {}))
    }

    /// Runs a job of any length on a worker, or at once on this thread if the pool has none.
    ///
    /// Queued jobs still run after the last clone drops. A panic in a worker's job is kept for
    /// [`take_panic`](Self::take_panic).
    pub fn spawn(&self, job: impl FnOnce() + Send + 'static) {
        let Some(threads) = &self.0 else {
            return job();
        };
        let workers = Arc::clone(&threads.workers);
        workers.queued.fetch_add(1, SeqCst);
        threads.rayon.spawn(move || {
            workers.queued.fetch_sub(1, SeqCst);
            if let Err(payload) = catch_unwind(AssertUnwindSafe(job)) {
                workers.keep_panic(payload);
            }
        });
        threads.workers.wake_one();
    }

    /// Takes the first panic of a background job since the last call, to resume or report.
    pub fn take_panic(&self) -> Option<Box<dyn Any + Send>> {
        self.0.as_ref()?.workers.take_panic()
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.workers.dismiss();
    }
}
