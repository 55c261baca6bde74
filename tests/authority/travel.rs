//! A world's end drops what was staged for its entities, and nothing of a construct that goes on.

use tnx::prelude::*;

use crate::game::*;

#[construct]
#[derive(Default)]
struct Meadow;

impl FlowState for Meadow {
    const REQUIRES: Requirements = Requirements::WORLD;
}

#[construct]
#[derive(Default)]
struct Annals {
    years: SyncList<u32>,
}

impl Persistent for Annals {}

#[test]
fn each_change_of_a_surviving_construct_arrives_once_and_no_spawn_crosses() {
    // The travel is asked for before, in the middle of and after a carry-over of several records.
    for ticks_before in 0..6 {
        let mut world = empty_world(tnx::netcode::Role::Standalone);
        world.declare_flow(Flow::new().state::<Meadow>()).unwrap();
        let annals = world.create(Annals::default()).unwrap();
        let mut authority = world.authority().unwrap();
        for label in 0..2000 {
            authority.spawn(chest(label)).unwrap();
        }
        let push = |it: &mut Annals| (0..4000).for_each(|year| it.years.push(year));
        authority.call(annals, push).unwrap();
        steps(&mut world, ticks_before);
        world.travel(Travel::to::<Meadow>()).unwrap();
        world.call(annals, |it, _| it.years.push(4000)).unwrap();
        steps(&mut world, 10);

        let years = &world.construct(annals).unwrap().years;
        assert!(years.iter().copied().eq(0..=4000), "after {ticks_before}");
        assert_eq!(world.count::<Chest>(), 0, "after {ticks_before}");
        assert_eq!(faults(&mut world), [""; 0]);
    }
}
