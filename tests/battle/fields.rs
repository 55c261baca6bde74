//! Flow fields as simulation state: when they appear, and that no peer differs.

use tnx::prelude::*;
use tnx::{CostMap, FlowField, Reach};

use crate::ways::open;

#[input]
struct Lever {
    pull: Button,
    nudge: Button,
}

#[component(tier = Temporal)]
#[derive(Default)]
struct Errand {
    field: FlowField,
    waded: i32,
}

#[entity]
#[derive(Default)]
struct Walker {
    transform: Transform,
    errand: Errand,
}

#[entity]
impl Walker {
    #[every(8)]
    fn pre_physics(&mut self, tick: &Tick) {
        let here = self.transform.position;
        self.transform.position +=
            tick.slide(here, tick.way(self.errand.field, here).direction / 2);
        self.errand.waded += tick.ground_cost(here);
    }
}

/// The lever shuts a gate or opens it, and every 40 ticks the first field gets a new goal.
#[construct]
#[derive(Default)]
struct Gatekeeper {
    is_shut: bool,
    nudges: u32,
}

#[construct]
impl Gatekeeper {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let lever = ctx.input::<Lever>(0);
        self.nudges += u32::from(lever.nudge.pressed());
        if lever.pull.pressed() {
            self.is_shut ^= true;
            ctx.edit_cost_map(|map| map.set_obstacle([100, 100], self.is_shut))?;
        }
        let first = ctx.flow_fields().next().filter(|_| ctx.tick() % 40 == 39);
        first.map_or(Ok(()), |(field, goal)| ctx.set_goal(field, goal + Vec3::X))
    }
}

/// 40,000 cells, which take three ticks, with a wall across and a gate in it.
fn town(builder: WorldBuilder) -> World {
    let mut world = builder.rollback(64).build().unwrap();
    world.declare_input::<Lever>(1).unwrap();
    let mut map = open(200);
    (0..200).for_each(|column| {
        map.set(
            [column, 100],
            if column == 100 { 3 } else { CostMap::BLOCKED },
        )
    });
    world.set_cost_map(map).unwrap();
    let fields = [0, 1, 2].map(|at| world.flow_field(Vec3::Z * 9 + Vec3::X * (at * 5)).unwrap());
    let mut rng = Rng::new(3);
    let walkers = (0..400).map(|at| Walker {
        transform: Transform::at(Vec3::Z * -5 + rng.direction().with_y(fx!(0)) * 4),
        errand: Errand {
            field: fields.get(at % 4).copied().unwrap_or_default(),
            waded: 0,
        },
    });
    world.spawn_batch(walkers).unwrap();
    world.create(Gatekeeper::default()).unwrap();
    world
}

fn lever(pull: bool, nudge: bool) -> Lever {
    let mut lever = Lever::idle();
    lever.pull.set(pull);
    lever.nudge.set(nudge);
    lever
}

fn run(world: &mut World, ticks: u64) {
    (0..ticks).for_each(|_| world.step());
    let faults = world.take_faults();
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn fields_appear_in_turn_and_follow_a_gate() {
    let mut world = town(World::builder());
    let reaches = |world: &World| {
        Vec::from_iter(
            world
                .flow_fields()
                .map(|(field, _)| world.way(field, Vec3::Z * -9).reach),
        )
    };
    let count = |world: &World, reach| reaches(world).iter().filter(|own| **own == reach).count();
    for tick in 0..12 {
        assert_eq!(
            count(&world, Reach::Reachable),
            (tick.max(1) - 1) / 3,
            "{tick}"
        );
        world.step();
    }
    world.send_actions(0, &lever(true, false)).unwrap();
    for tick in 0..20 {
        assert_eq!(
            count(&world, Reach::Unreachable),
            (tick.max(1) - 1) / 6,
            "{tick}"
        );
        world.step();
    }
}

#[test]
fn every_width_and_thread_count_walks_alike() {
    let plain = World::builder().plain_hooks(true);
    let builders = Simd::supported()
        .into_iter()
        .map(|simd| World::builder().simd(simd).threads(2));
    let hashes = builders.chain([plain]).map(|builder| {
        let mut world = town(builder);
        run(&mut world, 320);
        let through = world
            .iter::<Walker>()
            .filter(|(_, it)| it.transform.position.z > fx!(1));
        assert_eq!(through.count(), 300);
        world.hash()
    });
    assert_eq!(std::collections::BTreeSet::from_iter(hashes).len(), 1);
}

#[test]
fn a_correction_works_out_no_field_again_unless_it_changes_the_map() {
    let [mut guessed, mut right] = [(); 2].map(|()| town(World::builder()));
    for (round, truth) in [lever(false, true), lever(true, false), lever(true, true)]
        .into_iter()
        .enumerate()
    {
        let first = guessed.tick();
        for input in [truth, Lever::idle()] {
            right.send_actions(0, &input).unwrap();
            run(&mut right, 25);
        }
        run(&mut guessed, 50);
        let computed = guessed.flow_fields_computed();
        let replayed = guessed
            .correct_inputs((first..first + 25).map(|tick| (tick, 0, truth)))
            .unwrap();
        assert_eq!(guessed.hash(), right.hash());
        let is_local = replayed.entities < 400 && guessed.flow_fields_computed() == computed;
        assert_eq!(is_local, round == 0, "{replayed:?}");
    }
}

#[test]
fn a_call_between_steps_is_repeated_on_what_a_correction_has_changed() {
    type Call = fn(&mut World, FlowField);
    let calls: [Call; 4] = [
        |world, _| _ = world.flow_field(Vec3::X).unwrap(),
        |world, field| world.set_goal(field, Vec3::Z * 30).unwrap(),
        |world, field| world.drop_flow_field(field).unwrap(),
        |world, _| world.edit_cost_map(|map| map.set([100, 100], 9)).unwrap(),
    ];
    for call in calls {
        let [mut guessed, right] = [false, true].map(|pull| {
            let mut world = town(World::builder());
            for input in [Lever::idle(), lever(pull, false), Lever::idle()] {
                world.send_actions(0, &input).unwrap();
                run(&mut world, 7);
            }
            let field = world.flow_fields().last().unwrap().0;
            call(&mut world, field);
            run(&mut world, 20);
            world
        });
        guessed
            .correct_inputs((7..14).map(|tick| (tick, 0, lever(true, false))))
            .unwrap();
        assert_eq!(
            guessed.cost_map().unwrap().cost([100, 100]),
            CostMap::BLOCKED
        );
        assert_eq!(guessed.hash(), right.hash());
    }
}

#[test]
fn a_snapshot_or_a_save_from_any_tick_goes_on_alike() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = town(World::builder());
    for ticks in [2, 9, 4, 26] {
        run(&mut world, ticks);
        world.send_actions(0, &lever(ticks == 9, false)).unwrap();
        run(&mut world, 1);
        world.send_actions(0, &Lever::idle()).unwrap();
        let [mut joiner, mut loaded] = [(); 2].map(|()| town(World::builder()));
        joiner.restore(&world.snapshot()).unwrap();
        world.save(folder.path().join("town")).unwrap();
        loaded.load(folder.path().join("town")).unwrap();
        let tick = world.tick();
        let ends = [&mut joiner, &mut loaded, &mut world].map(|world| {
            run(world, 30);
            Vec::from_iter(world.iter::<Walker>())
        });
        assert!(ends[0] == ends[2] && ends[1] == ends[2] && joiner.hash() == world.hash());
        world.rollback_to(tick).unwrap();
    }
}

#[test]
fn mistakes_are_errors() {
    let mut world = World::builder().build().unwrap();
    assert!(matches!(
        world.flow_field(Vec3::ZERO),
        Err(tnx::Error::NoCostMap)
    ));
    world.set_cost_map(open(4)).unwrap();
    let fields = Vec::from_iter((0..64).map(|_| world.flow_field(Vec3::ZERO).unwrap()));
    assert!(
        world
            .flow_field(Vec3::ZERO)
            .unwrap_err()
            .to_string()
            .contains("64")
    );
    world.drop_flow_field(fields[63]).unwrap();
    assert_ne!(world.flow_field(Vec3::ZERO).unwrap(), fields[63]);
    assert!(matches!(
        world.set_goal(fields[63], Vec3::X),
        Err(tnx::Error::StaleFlowField)
    ));
    assert_eq!(world.way(fields[63], Vec3::ZERO).reach, Reach::NoField);
    assert!(CostMap::new(GridLayout::centered(fx!(1), [2049, 1]).unwrap()).is_err());
}
