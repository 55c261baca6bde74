//! A steady tick allocates nothing, and a world is little larger than its columns. The allocator
//! counts for the whole process, so this is one test in a program of its own.

mod counting;

use std::sync::atomic::Ordering::Relaxed;

use counting::{ALLOCATIONS, BYTES};
use tnx::lanes::Lane;
use tnx::prelude::*;

#[component(tier = Temporal)]
#[derive(Default)]
struct Motion {
    velocity: Vec3,
}

#[event]
struct Wrapped(Handle<Mote>);

#[shared(delay = 2)]
struct Wind(Vec3);

#[entity]
#[derive(Default)]
struct Mote {
    transform: Transform,
    motion: Motion,
    look: Look,
}

#[entity]
impl Mote {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += tick.shared::<Wind>().0 * tick.dt();
        if self.motion.velocity.x > fx!(0) {
            tick.emit(Wrapped(tick.handle()));
            tick.spawn(*self);
            tick.despawn(tick.handle());
        }
    }
}

#[test]
fn a_steady_tick_allocates_nothing_and_memory_stays_near_the_columns() {
    const COUNT: usize = 100_000;
    let before = BYTES.load(Relaxed);
    let mut world = World::builder()
        .capacity(COUNT + 1)
        .threads(2)
        .build()
        .unwrap();
    for at in 0..COUNT {
        let velocity = if at % 5000 == 0 { Vec3::X } else { Vec3::ZERO };
        world
            .spawn(Mote {
                motion: Motion { velocity },
                ..Mote::default()
            })
            .unwrap();
    }
    let mut run = |ticks| {
        for _ in 0..ticks {
            world.share(Wind(Vec3::ONE)).unwrap();
            world.step();
            world.scalar_update();
        }
    };
    run(6);
    let allocations = ALLOCATIONS.load(Relaxed);
    run(10);
    assert_eq!(ALLOCATIONS.load(Relaxed), allocations);
    assert_eq!(
        (world.events::<Wrapped>().count(), world.count::<Mote>()),
        (20, COUNT)
    );

    let used = BYTES.load(Relaxed) - before + tnx::host::slab_bytes();
    let columns = COUNT * Mote::WORDS * 4;
    assert!(used > columns);
    assert!(
        used * 4 <= columns * 5,
        "{used} bytes for {columns} of columns"
    );
}
