//! The pool's promises, forced by rendezvous rather than by timing.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier, mpsc};
use std::thread;
use std::time::Duration;

use super::{Pool, PoolError};

const PATIENCE: Duration = Duration::from_secs(60);

/// Keeps a pool's only worker in a background job until the result drops.
fn occupy(pool: &Pool) -> mpsc::Sender<()> {
    let (release, released) = mpsc::channel();
    let (start, started) = mpsc::channel();
    pool.spawn(move || {
        start.send(()).unwrap();
        released.recv().unwrap_err();
    });
    started.recv_timeout(PATIENCE).unwrap();
    release
}

#[test]
fn every_item_is_visited_once_with_its_index() {
    for threads in [1, 2, 3, 8] {
        let pool = Pool::new(threads).unwrap();
        assert_eq!(pool.threads(), threads);
        for len in (0..200).chain([10_000]) {
            let mut items = vec![0; len];
            pool.for_each_mut(&mut items, |index, item| *item += index + 1);
            assert!(items.into_iter().eq(1..=len), "{len} on {threads}");
        }
    }
}

#[test]
fn a_thread_count_out_of_range_is_refused() {
    for threads in [0, Pool::MAX_THREADS + 1, usize::MAX] {
        let error = Pool::new(threads).unwrap_err();
        assert!(matches!(error, PoolError::ThreadCount(n) if n == threads));
        assert!(error.to_string().contains("from 1 to 256"));
    }
}

#[test]
fn parked_workers_all_wake_for_a_batch() {
    let pool = Pool::new(4).unwrap();
    let all = Barrier::new(4);
    for pause in 0..200 {
        thread::sleep(Duration::from_micros(pause * 5));
        let mut seen = [None; 4];
        pool.for_each_mut(&mut seen, |_, seen| {
            all.wait();
            *seen = Some(thread::current().id());
        });
        assert_eq!(seen[0], Some(thread::current().id()));
        assert!(!seen[1..].contains(&seen[0]));
    }
}

#[test]
fn more_callers_than_slots_may_overlap_and_nest() {
    let pool = Pool::new(3).unwrap();
    thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| {
                let mut grid = [[0; 9]; 9];
                for _ in 0..200 {
                    pool.for_each_mut(&mut grid, |_, row| {
                        pool.for_each_mut(row, |_, cell| *cell += 1);
                    });
                    pool.help();
                }
                assert_eq!(grid, [[200; 9]; 9]);
            });
        }
    });
}

#[test]
fn a_caller_does_not_wait_for_a_busy_worker() {
    let pool = Pool::new(2).unwrap();
    let _busy = occupy(&pool);
    let mut items = [0; 100];
    pool.for_each_mut(&mut items, |_, item| *item = 1);
    assert_eq!(items, [1; 100]);
}

#[test]
fn a_panic_on_either_side_resumes_on_the_caller_and_spares_the_pool() {
    let pool = Pool::new(2).unwrap();
    let both = Barrier::new(2);
    for culprit in [0, 1] {
        let payload = catch_unwind(AssertUnwindSafe(|| {
            pool.for_each_mut(&mut [(); 2], |index, ()| {
                both.wait();
                assert!(index != culprit, "item {index}");
            });
        }));
        let message = payload.unwrap_err().downcast::<String>().unwrap();
        assert_eq!(*message, format!("item {culprit}"));
    }
}

#[test]
fn help_runs_one_item_of_a_waiting_batch() {
    let pool = Pool::new(2).unwrap();
    let _busy = occupy(&pool);
    let turn = Barrier::new(2);
    let visits = AtomicUsize::new(0);
    thread::scope(|scope| {
        scope.spawn(|| {
            pool.for_each_mut(&mut [(); 100], |index, ()| {
                if index == 0 {
                    turn.wait();
                    turn.wait();
                }
                visits.fetch_add(1, SeqCst);
            });
        });
        turn.wait();
        let outcome = (pool.help(), visits.load(SeqCst));
        turn.wait();
        assert_eq!(outcome, (true, 1));
    });
    assert_eq!(visits.into_inner(), 100);
}

#[test]
fn help_takes_neither_a_background_job_nor_its_items() {
    let pool = Pool::new(2).unwrap();
    let turn = Arc::new(Barrier::new(2));
    let inner = pool.clone();
    let theirs = Arc::clone(&turn);
    pool.spawn(move || {
        inner.for_each_mut(&mut [(); 100], |index, ()| {
            if index == 0 {
                theirs.wait();
                theirs.wait();
            }
        });
    });
    turn.wait();
    let ran = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&ran);
    pool.spawn(move || flag.store(true, SeqCst));
    let outcome = (pool.help(), ran.load(SeqCst));
    turn.wait();
    assert_eq!(outcome, (false, false));
}

#[test]
fn a_background_panic_is_kept_and_later_jobs_run() {
    let pool = Pool::new(2).unwrap();
    pool.spawn(|| panic!("lost texture"));
    drop(occupy(&pool));
    let payload = pool.take_panic().unwrap();
    assert_eq!(payload.downcast_ref(), Some(&"lost texture"));
    assert!(pool.take_panic().is_none());
}

#[test]
fn workers_finish_queued_jobs_and_end_after_the_last_clone() {
    thread_local!(static UNTIL_EXIT: RefCell<Vec<mpsc::Sender<u32>>> = RefCell::default());
    let pool = Pool::new(2).unwrap();
    let busy = occupy(&pool);
    let (sender, receiver) = mpsc::channel();
    pool.clone().spawn(move || {
        sender.send(7).unwrap();
        UNTIL_EXIT.with_borrow_mut(|kept| kept.push(sender));
    });
    drop((pool, busy));
    assert_eq!(receiver.recv_timeout(PATIENCE), Ok(7));
    let ended = receiver.recv_timeout(PATIENCE);
    assert_eq!(ended, Err(mpsc::RecvTimeoutError::Disconnected));
}

#[test]
fn a_worker_has_a_deep_stack() {
    let pool = Pool::new(2).unwrap();
    let (sender, receiver) = mpsc::channel();
    pool.spawn(move || {
        let deep = [1u8; 3 << 20];
        sender.send(std::hint::black_box(&deep).len()).unwrap();
    });
    assert_eq!(receiver.recv_timeout(PATIENCE), Ok(3 << 20));
}
