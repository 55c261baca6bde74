//! Where history meets loads, calls between steps, local data and the edge of the window.

use tnx::prelude::*;

#[input]
struct Pad {
    go: Button,
    deed: u32,
}

#[event]
struct Beat(u32);

#[component(tier = Temporal)]
#[derive(Default)]
struct Vitals {
    hp: i32,
    age: u32,
    prey: Handle<Mob>,
}

#[component(local)]
#[derive(Default)]
struct Glow(u32);

#[entity]
#[derive(Default)]
struct Mob {
    transform: Transform,
    vitals: Vitals,
    glow: Glow,
}

#[entity]
impl Mob {
    #[every(3)]
    fn pre_physics(&mut self) {
        self.vitals.age += 1;
    }
}

#[entity(tier = Static)]
#[derive(Default)]
struct Rock {
    transform: Transform,
    hitbox: Hitbox,
}

#[entity(tier = Volatile)]
#[derive(Default)]
struct Spark {
    transform: Transform,
}

#[construct]
#[derive(Default)]
struct Tower {
    base: View<Mob>,
    #[local]
    sound: u32,
}

#[construct]
#[derive(Default)]
struct Game {
    mobs: Vec<Handle<Mob>>,
    done: u32,
    held: u32,
    beat: bool,
}

#[construct]
impl Game {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        if self.beat {
            ctx.emit(Beat(ctx.tick() as u32));
        }
        let pad = ctx.input::<Pad>(0);
        if pad.deed == 0 {
            return Ok(());
        }
        match pad.deed {
            1 => ctx.update(self.mobs[0], |m| m.vitals.hp += 1)?,
            2 => ctx.despawn(self.mobs[0])?,
            3 => {
                let prey = ctx.spawn(Mob::default())?;
                ctx.update(self.mobs[0], |m| m.vitals.prey = prey)?
            }
            4 => drop(ctx.spawn_batch([Spark::default(); 3])?),
            5 => drop(ctx.create(Tower::default())?),
            6 => drop(ctx.spawn_batch([Mob::default(); 64])?),
            7 => {
                if let Some(hit) = ctx.nearest::<Rock>(Vec3::ZERO, fx!(900)) {
                    ctx.despawn(hit.handle)?
                }
            }
            8 => {
                for m in self.mobs.iter().skip(1024) {
                    ctx.despawn(*m)?
                }
            }
            _ => self.held += 1,
        }
        self.done += 1;
        Ok(())
    }
}

fn pad(deed: u32) -> Pad {
    let mut pad = Pad {
        deed,
        ..Pad::idle()
    };
    pad.go.set(deed != 0);
    pad
}

fn start(settings: tnx::WorldBuilder, n: usize, beat: bool) -> (World, Vec<Handle<Mob>>) {
    let mut world = settings.build().unwrap();
    world.declare_input::<Pad>(1).unwrap();
    let mobs = world.spawn_batch((0..n).map(|_| Mob::default())).unwrap();
    world
        .create(Game {
            mobs: mobs.clone(),
            beat,
            ..Game::default()
        })
        .unwrap();
    (world, mobs)
}

fn with_history() -> tnx::WorldBuilder {
    World::builder().rollback(64)
}

fn run(world: &mut World, until: u64, deeds: &[(u64, u32)]) {
    while world.tick() < until {
        let deed = deeds
            .iter()
            .find(|deed| deed.0 == world.tick())
            .map_or(0, |deed| deed.1);
        world.send_actions(0, &pad(deed)).unwrap();
        world.step();
    }
}

fn told(world: &mut World) -> Vec<(u64, Status)> {
    world.scalar_update();
    world
        .notices::<Beat>()
        .iter()
        .map(|n| (n.tick, n.status))
        .collect()
}

#[test]
fn a_game_equals_its_oracle_with_static_entities_and_an_emptied_block() {
    let build = |settings| {
        let (mut world, _) = start(settings, 1030, true);
        world
            .spawn_batch((0..400).map(|at| Rock {
                transform: Transform::at(Vec3::X * Fixed32::from_num(at)),
                hitbox: Hitbox { radius: fx!(0.4) },
            }))
            .unwrap();
        world
    };
    let mut world = build(with_history());
    let mut oracle = build(World::builder());
    run(&mut world, 50, &[(12, 8), (20, 7), (30, 6)]);
    let replayed = world
        .correct_inputs([(12, 0, pad(7)), (26, 0, pad(8))])
        .unwrap();
    assert!(replayed.entities < 300, "{replayed:?}");
    world
        .correct_inputs([(17, 0, pad(6)), (30, 0, pad(7)), (41, 0, pad(3))])
        .unwrap();
    run(
        &mut oracle,
        50,
        &[(12, 7), (20, 7), (26, 8), (17, 6), (30, 7), (41, 3)],
    );
    assert_eq!(world.hash(), oracle.hash());
    assert_eq!(told(&mut world).len(), 50);
    let mut sync = SyncTest::default();
    for _ in 0..3 {
        sync.step(&mut world).unwrap();
    }
}

#[test]
fn a_confirmed_event_is_not_told_again() {
    let (mut world, _) = start(with_history(), 3, true);
    run(&mut world, 20, &[]);
    world.confirm(13).unwrap();
    told(&mut world);
    world.correct_inputs([(13, 0, pad(1))]).unwrap();
    assert_eq!(told(&mut world), []);
}

#[test]
fn an_event_that_left_the_window_is_not_told_again() {
    let (mut world, _) = start(World::builder().rollback(1), 3, true);
    run(&mut world, 15, &[]);
    told(&mut world);
    world.rollback_to(14).unwrap();
    assert_eq!(told(&mut world), [(14, Status::Retracted)]);
}

#[test]
fn declaring_input_late_keeps_the_entities() {
    let mut world = with_history().build().unwrap();
    let m = world
        .spawn(Mob {
            vitals: Vitals {
                hp: 7,
                ..Vitals::default()
            },
            ..Mob::default()
        })
        .unwrap();
    (0..10).for_each(|_| world.step());
    world.declare_input::<Pad>(1).unwrap();
    world.step();
    world.spawn(Mob::default()).unwrap();
    world.step();
    world.rollback_to(10).unwrap();
    assert_eq!(
        (world.count::<Mob>(), world.get(m).map(|m| m.vitals.hp)),
        (1, Some(7))
    );
}

#[test]
fn rollback_after_a_load_at_an_unaligned_tick() {
    let (mut world, _) = start(with_history(), 300, false);
    run(&mut world, 13, &[]);
    let save = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    world.save(&save).unwrap();
    run(&mut world, 30, &[]);
    world.load(&save).unwrap();
    let t = world.tick();
    let hash = world.hash();
    run(&mut world, t + 20, &[(t + 1, 6)]);
    world.correct_inputs([(t, 0, pad(5))]).unwrap();
    world.rollback_to(t).unwrap();
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_load_does_not_confirm_discarded_events() {
    let (mut world, _) = start(with_history(), 3, true);
    let save = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    world.save(&save).unwrap();
    run(&mut world, 2, &[]);
    told(&mut world);
    world.rollback_to(1).unwrap();
    world.load(&save).unwrap();
    assert!(!told(&mut world).contains(&(1, Status::Confirmed)));
}

#[test]
fn defragmenting_does_not_break_rollback() {
    let (mut world, _) = start(with_history(), 1030, false);
    run(&mut world, 3, &[]);
    let hash = world.hash();
    run(&mut world, 20, &[(12, 8)]);
    world.defragment();
    world.rollback_to(3).unwrap();
    assert_eq!(world.hash(), hash);
}

#[test]
fn a_repeated_write_is_not_torn() {
    let play = |settings, deeds: &[(u64, u32)]| {
        let (mut world, m) = start(settings, 3, false);
        world.update(m[0], |mob| mob.vitals.prey = m[1]).unwrap();
        run(&mut world, 10, deeds);
        world.update(m[0], |mob| mob.vitals.prey = m[2]).unwrap();
        run(&mut world, 12, deeds);
        (world, m)
    };
    let (mut world, m) = play(with_history(), &[]);
    let (oracle, _) = play(World::builder(), &[(5, 3)]);
    world.correct_inputs([(5, 0, pad(3))]).unwrap();
    assert_eq!(
        world.get(m[0]).unwrap().vitals.prey,
        oracle.get(m[0]).unwrap().vitals.prey
    );
}

#[test]
fn a_repeated_destroy_takes_the_view_with_it() {
    let play = |settings, deeds: &[(u64, u32)]| {
        let (mut world, _) = start(settings, 3, false);
        run(&mut world, 10, deeds);
        let t = world.find::<Tower>().unwrap();
        world.destroy(t).unwrap();
        run(&mut world, 12, deeds);
        world
    };
    let mut world = play(with_history(), &[(6, 5)]);
    let oracle = play(World::builder(), &[(3, 6), (6, 5)]);
    world.correct_inputs([(3, 0, pad(6))]).unwrap();
    assert_eq!(
        (world.count::<Mob>(), world.find::<Tower>().is_some()),
        (oracle.count::<Mob>(), false)
    );
}

#[test]
fn a_local_batch_succeeds_again_in_a_replay() {
    let play = |settings: tnx::WorldBuilder, deeds: &[(u64, u32)]| {
        let (mut world, _) = start(settings.local_capacity(4), 3, false);
        run(&mut world, 10, deeds);
        world
    };
    let mut world = play(with_history(), &[(5, 4)]);
    let oracle = play(World::builder(), &[(5, 4), (2, 1)]);
    world.correct_inputs([(2, 0, pad(1))]).unwrap();
    assert_eq!(world.hash(), oracle.hash());
}

#[test]
fn sync_test_accepts_a_local_batch() {
    let (mut world, _) = start(with_history(), 3, false);
    world.send_actions(0, &pad(4)).unwrap();
    SyncTest::default().step(&mut world).unwrap();
}

#[test]
fn sync_test_accepts_a_correction() {
    let (mut world, _) = start(with_history(), 3, false);
    let mut sync = SyncTest::default();
    for _ in 0..5 {
        sync.step(&mut world).unwrap();
    }
    world.correct_inputs([(2, 0, pad(1))]).unwrap();
    sync.step(&mut world).unwrap();
}

#[test]
fn an_unrelated_correction_keeps_local_fields() {
    let (mut world, _) = start(with_history(), 3, false);
    run(&mut world, 5, &[]);
    let t = world
        .create(Tower {
            sound: 9,
            ..Tower::default()
        })
        .unwrap();
    let m = world.spawn(Mob::default()).unwrap();
    run(&mut world, 10, &[]);
    world.update(m, |m| m.glow.0 = 5).unwrap();
    world.correct_inputs([(7, 0, pad(1))]).unwrap();
    assert_eq!(
        (
            world.construct(t).unwrap().sound,
            world.get(m).unwrap().glow.0
        ),
        (9, 5)
    );
}

#[test]
fn a_correction_of_the_last_tick_does_not_stick() {
    let (mut world, _) = start(with_history(), 3, false);
    (0..10).for_each(|_| world.step());
    world.correct_inputs([(9, 0, pad(9))]).unwrap();
    (0..10).for_each(|_| world.step());
    assert_eq!(
        world.construct(world.find::<Game>().unwrap()).unwrap().held,
        1
    );
}

#[test]
fn a_refused_scene_does_not_block_corrections() {
    let (mut world, _) = start(with_history(), 3, false);
    run(&mut world, 5, &[]);
    assert!(
        world
            .load_scene_str("x", "[[entity]]\ntype = \"Nope\"")
            .is_err()
    );
    world.correct_inputs([(2, 0, pad(1))]).unwrap();
}

#[test]
fn corrections_after_a_scene_and_after_rollback_to_zero() {
    let scene = "[[entity]]\ntype = \"Mob\"\ngrid = { count = [20, 1, 20], spacing = 4 }";
    let play = |world: &mut World, deeds: &[(u64, u32)]| {
        world.spawn(Mob::default()).unwrap();
        run(world, 5, deeds);
        world.load_scene_str("x", scene).unwrap();
        run(world, 30, deeds)
    };
    let (mut world, _) = start(with_history(), 3, false);
    let (mut oracle, _) = start(World::builder(), 3, false);
    run(&mut world, 20, &[(3, 6)]);
    world.rollback_to(0).unwrap();
    play(&mut world, &[]);
    play(&mut oracle, &[(5, 3), (9, 2)]);
    world
        .correct_inputs([(5, 0, pad(3)), (9, 0, pad(2))])
        .unwrap();
    assert_eq!(world.hash(), oracle.hash());
}
