//! The sync test passes an honest game, and names what an impure one gets wrong.

use std::sync::atomic::{AtomicI32, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use tnx::prelude::*;
use tnx::{Desync, Error, Rng, SyncTest};

use crate::game::*;

fn first_desync(prepare: impl FnOnce(&mut World)) -> Desync {
    let mut world = World::builder().rollback(SyncTest::WINDOW).build().unwrap();
    let mut test = SyncTest::default();
    prepare(&mut world);
    match (0..20).find_map(|_| test.step(&mut world).err()) {
        Some(Error::Desync(desync)) => *desync,
        other => panic!("no desync, but {other:?}"),
    }
}

#[test]
fn an_honest_game_passes_and_is_left_as_it_would_have_been() {
    let [(mut tested, _), (mut plain, _)] =
        [8, 0].map(|window| start(World::builder().rollback(window), 20));
    let mut test = SyncTest::default();
    let mut rng = Rng::new(4);
    for tick in 0..4 * DEEDS {
        let orders = if tick % 2 == 0 {
            deed(tick / 2, place(&mut rng))
        } else {
            Orders::idle()
        };
        for world in [&mut tested, &mut plain] {
            world.send_actions(0, &orders).unwrap();
            world.spawn(grunt(Vec3::X)).unwrap();
        }
        test.step(&mut tested).unwrap();
        plain.step();
    }
    assert_eq!((tested.hash(), test.replays()), (plain.hash(), 60));
    assert!(
        tested.count::<Ember>() > 0
            && tested
                .iter::<Ember>()
                .map(|(_, ember)| ember)
                .eq(plain.iter::<Ember>().map(|(_, ember)| ember))
    );
    assert!(
        test.step(&mut plain)
            .unwrap_err()
            .to_string()
            .contains("`rollback(8)`")
    );
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Stamp {
    nanos: [u64; 2],
}

#[entity]
#[derive(Default)]
struct ClockReader {
    stamp: Stamp,
}

#[entity]
impl ClockReader {
    fn pre_physics(&mut self, tick: &Tick) {
        if tick.number() == 11 {
            self.stamp.nanos[1] = SystemTime::now()
                .duration_since(UNIX_EPOCH)
                .unwrap()
                .as_nanos() as u64;
        }
    }
}

#[test]
fn it_catches_a_hook_that_reads_the_clock() {
    let desync = first_desync(|world| drop(world.spawn(ClockReader::default())));
    assert_eq!(
        (
            desync.tick,
            desync.type_name,
            &*desync.owner,
            &*desync.field
        ),
        (11, "ClockReader", "ClockReader#0v1", "stamp.nanos[1]")
    );
    assert_ne!(desync.first, desync.replayed);
}

static CALLS: AtomicI32 = AtomicI32::new(0);

#[entity]
#[derive(Default)]
struct StaticReader {
    transform: Transform,
}

#[entity]
impl StaticReader {
    #[scalar]
    fn post_physics(&mut self) {
        self.transform.position.y = fx!(0.5) * (1 + CALLS.fetch_add(1, Ordering::Relaxed));
    }
}

#[test]
fn it_catches_a_hook_that_reads_a_static() {
    let message = first_desync(|world| drop(world.spawn(StaticReader::default()))).to_string();
    assert!(message.starts_with("desync in tick 0: `transform.position.y` of StaticReader#0v1 was 0.5, and 1 when replayed"), "{message}");
}

static GLITCH: AtomicI32 = AtomicI32::new(1);

#[component(tier = Temporal)]
#[derive(Default)]
struct Glitch {
    on_tick: u64,
    value: i32,
}

#[entity]
#[derive(Default)]
struct Glitcher {
    glitch: Glitch,
}

#[entity]
impl Glitcher {
    /// Only the first run differs, and the next tick leaves no trace of it.
    #[scalar]
    fn pre_physics(&mut self, tick: &Tick) {
        self.glitch.value = match tick.number() + 1 == self.glitch.on_tick {
            true => GLITCH.swap(0, Ordering::Relaxed),
            false => -(tick.number() as i32),
        };
    }
}

#[test]
fn in_a_large_world_it_names_a_difference_that_lasts_one_tick() {
    for tick in [3, 7, 8, 18] {
        GLITCH.store(1, Ordering::Relaxed);
        let mut world = World::builder().rollback(SyncTest::WINDOW).build().unwrap();
        let all = world.spawn_batch([Glitcher::default(); 3000]).unwrap();
        (world.update(all[2500], |it| it.glitch.on_tick = tick + 1)).unwrap();
        let mut test = SyncTest::default();
        let stepped = (0..20).try_for_each(|_| test.step(&mut world));
        let error = stepped.and_then(|()| test.finish(&mut world)).unwrap_err();
        let expected = format!(
            "desync in tick {tick}: `glitch.value` of Glitcher#2500v1 was 1, and 0 when replayed"
        );
        assert!(error.to_string().starts_with(&expected), "{error}");
        assert_eq!(test.replays(), tick / 8 + 1);
    }
}

#[construct]
struct Outside;

impl FlowState for Outside {
    const REQUIRES: Requirements = Requirements::WORLD;
}

#[construct]
struct Inside;

impl FlowState for Inside {
    const REQUIRES: Requirements = Requirements::WORLD;
}

#[test]
fn in_a_large_world_it_checks_the_last_ticks_before_a_travel() {
    let mut world = World::builder().rollback(SyncTest::WINDOW).build().unwrap();
    let flow = Flow::new().state::<Outside>().state::<Inside>();
    world.declare_flow(flow).unwrap();
    world.spawn_batch([Glitcher::default(); 3000]).unwrap();
    let mut test = SyncTest::default();
    (0..3).for_each(|_| test.step(&mut world).unwrap());
    assert_eq!(test.replays(), 0);
    world.travel(Travel::to::<Inside>()).unwrap();
    test.step(&mut world).unwrap();
    assert_eq!((test.replays(), world.is_in::<Inside>()), (1, true));
}
