//! A sweep allocates nothing, and nor does a tick with nothing to send.

use tnx::SyncSweep;
use tnx::netcode::Netcode;
use tnx::prelude::*;

use crate::counting::allocations_in;
use crate::game::*;

#[construct]
#[derive(Default)]
struct Beacon {
    level: SyncVar<u32>,
    log: SyncList<u32>,
}

#[construct]
impl Beacon {
    fn authority_update(&mut self, authority: &mut Authority) {
        if authority.tick() == 0 {
            self.level.update(|it| *it = 1);
        }
    }
}

#[test]
fn not_even_the_first_sweep_of_many_dirty_constructs_allocates() {
    let mut world = World::builder().build().unwrap();
    for _ in 0..2000 {
        let mut beacon = Beacon::default();
        beacon.level.update(|it| *it = 2);
        beacon.log.push(3);
        world.create(beacon).unwrap();
    }
    let sweep = || assert_eq!(SyncSweep::sweep(&mut world), 4000);
    assert_eq!(allocations_in(sweep), 0);
    assert_ne!(allocations_in(|| SyncSweep::capture(&mut world)), 0);
}

#[test]
fn ticks_with_nothing_staged_allocate_nothing_and_send_nothing() {
    for beacons in [0, 100] {
        let mut world = World::builder().build().unwrap();
        for _ in 0..beacons {
            world.create(Beacon::default()).unwrap();
        }
        steps(&mut world, 16);
        assert_eq!(allocations_in(|| steps(&mut world, 64)), 0);
        assert_eq!(SyncSweep::of(&world).last_visited_count, beacons);
        assert!(world.last_orders().is_empty() && waiting(&mut world).is_empty());
    }
}
