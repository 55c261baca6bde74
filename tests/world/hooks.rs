//! What hooks see and do: time, shared values, random numbers, commands and local data.

use tnx::prelude::*;
use tnx::{Error, Stage};

use crate::types::*;

#[shared(delay = 3)]
#[derive(Default)]
struct Beacon(i32);

#[shared]
struct Wind(i32);

impl Default for Wind {
    fn default() -> Self {
        Self(7)
    }
}

#[event]
struct Ping(i32);

#[component(tier = Temporal)]
#[derive(Default)]
struct Senses {
    beacon: i32,
    wind: i32,
    runs: u32,
    travelled: Fixed32,
    draws: [u32; 3],
}

#[entity]
#[derive(Default)]
struct Probe {
    senses: Senses,
}

#[entity]
impl Probe {
    fn pre_physics(&mut self, tick: &Tick) {
        self.senses.beacon = tick.shared::<Beacon>().0;
        self.senses.wind = tick.shared::<Wind>().0;
        self.senses.draws = [tick.random_u32(), tick.random_u32(), self.senses.draws[0]];
    }

    #[every(8)]
    fn post_physics(&mut self, tick: &Tick) {
        self.senses.runs += 1;
        self.senses.travelled += fx!(0.001) * tick.dt();
    }
}

#[entity]
struct Spawner {
    count: Count,
}

#[entity]
impl Spawner {
    fn pre_physics(&self, tick: &Tick) {
        tick.emit(Ping(self.count.pre));
        tick.spawn(Tally { count: self.count });
        tick.emit(Ping(-self.count.pre));
        tick.despawn(tick.handle());
    }
}

#[entity(tier = Volatile)]
#[derive(Default)]
struct Meddler {
    look: Look,
}

#[entity]
impl Meddler {
    fn pre_physics(&self, tick: &Tick) {
        tick.spawn(tally(0));
        tick.spawn(Spark::default());
        tick.emit(Ping(0));
    }
}

#[test]
fn the_plan_sweeps_both_phases_before_it_applies_commands() {
    let position = |stage| {
        Stage::PLAN
            .iter()
            .position(|planned| *planned == stage)
            .unwrap()
    };
    assert!(
        [
            Stage::Begin,
            Stage::EntitiesPrePhysics,
            Stage::EntitiesPostPhysics,
            Stage::Commands
        ]
        .map(position)
        .is_sorted()
    );
}

#[test]
fn a_shared_value_arrives_after_its_delay() {
    let mut world = world(1);
    let probe = world.spawn(Probe::default()).unwrap();
    let seen = [1, 2, 3, 4, 5].map(|value| {
        world.share(Beacon(value)).unwrap();
        world.step();
        world.share(Wind(value)).unwrap();
        let senses = world.get(probe).unwrap().senses;
        (senses.beacon, senses.wind)
    });
    assert_eq!(seen, [(0, 7), (0, 1), (0, 2), (1, 3), (2, 4)]);
}

#[test]
fn every_eighth_runs_an_eighth_each_tick_and_loses_no_time() {
    let mut world = world(256);
    world.spawn_batch(vec![Probe::default(); 256]).unwrap();
    world.step();
    assert_eq!(
        world
            .iter::<Probe>()
            .map(|(_, probe)| probe.senses.runs)
            .sum::<u32>(),
        32
    );
    (1..512).for_each(|_| world.step());
    assert!(
        world
            .iter::<Probe>()
            .all(|(_, probe)| (probe.senses.runs, probe.senses.travelled) == (64, fx!(0.001)))
    );
}

#[test]
fn random_numbers_differ_by_entity_tick_draw_and_seed() {
    let draws = |seed| {
        let mut world = World::builder().seed(seed).build().unwrap();
        world.spawn_batch(vec![Probe::default(); 100]).unwrap();
        world.step();
        world.step();
        world
            .iter::<Probe>()
            .flat_map(|(_, probe)| probe.senses.draws)
            .collect::<Vec<_>>()
    };
    assert_eq!(draws(1), draws(1));
    assert_eq!(
        draws(1)
            .into_iter()
            .chain(draws(2))
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        600
    );
}

#[test]
fn commands_apply_entity_by_entity_and_a_full_world_is_a_fault() {
    let mut world = world(5);
    world
        .spawn_batch([1, 2, 3].map(|pre| Spawner {
            count: tally(pre).count,
        }))
        .unwrap();
    world.step();
    assert!(
        world
            .events::<Ping>()
            .map(|ping| ping.0)
            .eq([1, -1, 2, -2, 3, -3])
    );
    assert_eq!(
        world
            .iter::<Tally>()
            .map(|(_, tally)| tally.count.pre)
            .sum::<i32>(),
        6
    );
    assert!(world.take_faults().is_empty() && world.count::<Spawner>() == 0);
    world.step();
    assert_eq!(world.events::<Ping>().count(), 0);

    world
        .spawn_batch([8, 9].map(|pre| Spawner {
            count: tally(pre).count,
        }))
        .unwrap();
    world.step();
    assert!(matches!(
        world.take_faults()[..],
        [Error::Full {
            entity: "Tally",
            ..
        }]
    ));
}

#[test]
fn a_local_entity_cannot_reach_the_simulation() {
    let mut untouched = world(4);
    let mut world = world(4);
    world.spawn(Meddler::default()).unwrap();
    world.step();
    untouched.step();
    assert_eq!(
        (
            world.count::<Tally>(),
            world.count::<Spark>(),
            world.events::<Ping>().count()
        ),
        (0, 1, 1)
    );
    assert!(
        world.take_faults()[0]
            .to_string()
            .starts_with("a `Meddler` spawning a `Tally` is refused")
    );
    assert_eq!(world.hash(), untouched.hash());
}

#[test]
fn scalar_update_gets_the_ticks_since_the_last_frame() {
    let mut world = world(1);
    let mote = world.spawn(Mote::default()).unwrap();
    for ticks in [5, 0, 9] {
        (0..ticks).for_each(|_| world.step());
        world.scalar_update();
    }
    assert_eq!(
        world.get(mote).unwrap().glow,
        Glow {
            frames: 3,
            ticks: 14,
            level: 1.5
        }
    );
}

#[entity]
struct Peeker {
    count: Count,
    glow: Glow,
}

#[entity]
impl Peeker {
    #[wide]
    fn frames(&self) -> i32 {
        self.glow.frames as i32
    }

    fn pre_physics(&mut self) {
        self.count.pre = self.frames();
    }
}

#[test]
fn a_tick_reads_local_data_as_zeros_even_through_a_helper() {
    let mut world = world(1);
    let glow = Glow {
        frames: 5,
        ..Glow::default()
    };
    let peeker = world
        .spawn(Peeker {
            count: tally(1).count,
            glow,
        })
        .unwrap();
    world.step();
    assert_eq!(
        world.get(peeker),
        Some(Peeker {
            count: Count::default(),
            glow
        })
    );
}
