//! A thousand travels leave memory, threads and physics bodies where they began. The counts are the
//! whole process's, so this is one test in a program of its own.

#![allow(unsafe_code, reason = "a global allocator is unsafe to implement")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tnx::prelude::*;

#[path = "flow/game.rs"]
#[allow(dead_code, reason = "the other tests of the flow use the rest")]
mod game;

use game::{Brawl, Diary, Pad, Shop, Title, go, heard, run};

static BYTES: AtomicUsize = AtomicUsize::new(0);

struct Weighing;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Weighing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES.fetch_add(layout.size(), Relaxed);
        // SAFETY: the caller keeps `alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller keeps `dealloc`'s contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Weighing = Weighing;

#[derive(Debug, PartialEq)]
struct Counts {
    heap_bytes: usize,
    /// These two are known only on Linux. Blocks of entities may be mapped, past the allocator.
    threads: Option<usize>,
    mappings: Option<usize>,
}

fn counts() -> Counts {
    // A thread that has been joined stays listed for a moment.
    std::thread::sleep(Duration::from_millis(100));
    let threads = std::fs::read_dir("/proc/self/task")
        .ok()
        .map(Iterator::count);
    let mappings = std::fs::read_to_string("/proc/self/maps")
        .ok()
        .map(|maps| maps.lines().count());
    let heap_bytes = BYTES.load(Relaxed);
    Counts {
        heap_bytes,
        threads,
        mappings,
    }
}

/// Ten travels, which pull every lever and end where they began.
fn tour(world: &mut World) {
    let brawl = Travel::to::<Brawl>;
    for travel in [
        brawl(),
        brawl().level("marsh"),
        brawl().keep_world(),
        brawl().level("broken"),
        Travel::to::<Shop>().keep_world().new_session(),
        brawl().end_constructs(),
        brawl().keep_world().end_constructs().new_session(),
        brawl().level("marsh").new_session(),
        Travel::to::<Shop>().keep_world().end_constructs(),
        brawl().end_constructs().new_session(),
        Travel::to::<Title>(),
    ] {
        if world.find::<Diary>().is_none() {
            world.create(Diary::default()).unwrap();
        }
        go(world, travel);
        run(world, 1);
        world.scalar_update();
    }
    heard(world);
}

#[test]
fn a_thousand_travels_leave_everything_where_it_began() {
    let settings = World::builder().capacity(64).rollback(16).threads(2);
    let mut world = settings.build().unwrap();
    world.declare_input::<Pad>(2).unwrap();
    world
        .declare_flow(game::flow().level_text("broken", "?"))
        .unwrap();
    world.wait_for_levels(true);
    // The first tours fill the buffers that are kept for good.
    (0..4).for_each(|_| tour(&mut world));

    let before = counts();
    (0..100).for_each(|_| tour(&mut world));
    assert_eq!(counts(), before);
    assert_eq!(world.session_number(), 4 * 104);
}
