//! A thousand travels leave memory, threads and physics bodies where they began. The counts are the
//! whole process's, so this is one test in a program of its own.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tnx::netcode::Netcode;
use tnx::physics::Live;
use tnx::prelude::*;

mod counting;
#[path = "flow/game.rs"]
#[allow(dead_code, reason = "the other tests of the flow use the rest")]
mod game;

use counting::BYTES;
use game::{Brawl, Diary, Pad, Shop, Title, go, heard, run};

#[entity]
#[derive(Default)]
struct Boulder {
    transform: Transform,
    collider: Collider,
    body: RigidBody,
}

const BOULDERS: usize = 4;

#[construct]
struct Quarry;

impl FlowState for Quarry {
    const REQUIRES: Requirements = Requirements::WORLD.physics().level("quarry");
}

/// What must be exactly as it was.
#[derive(Debug, PartialEq)]
struct Counts {
    heap_bytes: usize,
    /// Known only on Linux.
    threads: Option<usize>,
    jolt: Live,
}

fn counts() -> Counts {
    // A thread that has been joined stays listed for a moment.
    std::thread::sleep(Duration::from_millis(100));
    let threads = std::fs::read_dir("/proc/self/task").map(Iterator::count);
    Counts {
        threads: threads.ok(),
        jolt: tnx::physics::live(),
        heap_bytes: BYTES.load(Relaxed),
    }
}

/// The process's private memory in KiB, on Linux. It has what Jolt allocates and what is mapped,
/// which both pass the allocator by.
fn data_size() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let size = status.lines().find_map(|line| line.strip_prefix("VmData:"));
    Some(size?.trim_end_matches("kB").trim().parse().unwrap())
}

/// Thirteen travels and one that fails, which pull every lever and end where they began.
fn tour(world: &mut World) {
    let brawl = Travel::to::<Brawl>;
    let quarry = Travel::to::<Quarry>;
    // Each with the bodies that Jolt has after it.
    for (travel, bodies) in [
        (brawl(), 0),
        (brawl().level("marsh"), 0),
        (brawl().keep_world(), 0),
        (brawl().level("broken"), 0),
        (quarry().keep_world(), BOULDERS),
        (Travel::to::<Shop>().keep_world().new_session(), 0),
        (brawl().end_constructs(), 0),
        (brawl().keep_world().end_constructs().new_session(), 0),
        (brawl().level("marsh").new_session(), 0),
        (Travel::to::<Shop>().keep_world().end_constructs(), 0),
        (brawl().end_constructs().new_session(), 0),
        (quarry(), BOULDERS),
        (quarry(), BOULDERS),
        (Travel::to::<Title>(), 0),
    ] {
        if world.find::<Diary>().is_none() {
            world.create(Diary::default()).unwrap();
        }
        go(world, travel);
        // With the travel's own tick, these hold a physics step.
        run(world, 7);
        world.scalar_update();
        assert_eq!(tnx::physics::live().bodies, bodies, "{:?}", world.states());
    }
    heard(world);
}

#[test]
fn a_thousand_travels_leave_everything_where_it_began() {
    let settings = World::builder().capacity(64).rollback(16).threads(2);
    let mut world = settings.build().unwrap();
    let quarry = format!("[[entity]]\ntype = 'Boulder'\ngrid.count = {BOULDERS}");
    let flow = game::flow().state::<Quarry>().level_text("quarry", quarry);
    world.declare_input::<Pad>(2).unwrap();
    world.declare_flow(flow.level_text("broken", "?")).unwrap();
    world.wait_for_levels(true);
    // The first tours fill the buffers that are kept for good.
    (0..4).for_each(|_| tour(&mut world));

    let before = counts();
    let mut sizes = [data_size(); 5];
    for size in &mut sizes[1..] {
        (0..20).for_each(|_| tour(&mut world));
        *size = data_size();
    }
    assert_eq!(counts(), before);
    assert_eq!((before.jolt.systems, world.session_number()), (0, 4 * 84));
    // A leak grows in every stretch. The system's allocator only keeps a large block now and then.
    let is_level = |pair: &[Option<usize>]| pair[1] <= pair[0].map(|size| size + 256);
    assert!(sizes.windows(2).any(is_level), "{sizes:?}");
}
