//! Code that runs less often than a tick sees every press and event since its last run.

use tnx::prelude::*;
use tnx::{Rng, WorldBuilder};

#[input]
struct Keys {
    tap: Button,
}

#[event]
struct Tapped(u64);

/// What a hook has seen.
#[derive(Clone, Debug, Default, PartialEq, Data)]
struct Seen {
    presses: u32,
    releases: u32,
    events: Vec<u64>,
}

impl Seen {
    fn look(&mut self, ctx: &Context) {
        let tap = ctx.input::<Keys>(0).tap;
        assert_eq!(tap.pressed(), tap.presses() > 0);
        self.presses += tap.presses();
        self.releases += tap.releases();
        self.events.extend(ctx.events().map(|Tapped(tick)| tick));
    }
}

#[construct]
#[derive(Default)]
struct Tally {
    in_ticks: Seen,
    in_steps: Seen,
    #[local]
    in_frames: Seen,
}

#[construct]
impl Tally {
    fn pre_physics(&mut self, ctx: &mut Context) {
        self.in_ticks.look(ctx);
        if ctx.input::<Keys>(0).tap.pressed() {
            ctx.emit(Tapped(ctx.tick()));
        }
    }

    fn physics_step(&mut self, ctx: &mut Context) {
        self.in_steps.look(ctx);
        // This comes after `pre_physics`, so both have seen the same ticks.
        assert_eq!(self.in_steps, self.in_ticks);
    }

    fn scalar_update(&mut self, ctx: &mut Context) {
        self.in_frames.look(ctx);
    }
}

fn keys(held: bool) -> Keys {
    let mut keys = Keys::idle();
    keys.tap.set(held);
    keys
}

fn start(settings: WorldBuilder) -> World {
    let mut world = settings.build().unwrap();
    world.declare_input::<Keys>(1).unwrap();
    world.create(Tally::default()).unwrap();
    world
}

fn tally(world: &World) -> &Tally {
    world.constructs::<Tally>().next().unwrap().1
}

fn step(world: &mut World, held: bool) {
    world.send_actions(0, &keys(held)).unwrap();
    world.step();
}

#[test]
fn a_physics_step_and_a_frame_see_all_of_80_presses_and_events() {
    for window in [0, 32] {
        let mut world = start(World::builder().rollback(window));
        for tick in 0..417 {
            step(&mut world, tick < 400 && tick % 5 == 1);
            if tick % 13 == 0 {
                world.scalar_update();
            }
        }
        let expected = Seen {
            presses: 80,
            releases: 80,
            events: (1..400).step_by(5).collect(),
        };
        assert_eq!(tally(&world).in_steps, expected);
        assert_eq!(tally(&world).in_frames, expected);
    }
}

#[test]
fn what_a_step_has_yet_to_see_is_corrected_and_kept_in_snapshots() {
    for (seed, divisor) in (0..12).zip([1, 8, 16].into_iter().cycle()) {
        let settings = || World::builder().physics_divisor(divisor);
        let mut rng = Rng::new(seed);
        let truth: Vec<bool> = (0..65).map(|_| rng.chance(fx!(0.5))).collect();
        let mut oracle = start(settings());
        truth.iter().for_each(|held| step(&mut oracle, *held));

        let mut world = start(settings().rollback(64));
        let wrong_from = rng.range(1_u32, 30) as usize;
        let until = rng.range(31_u32, 60) as usize;
        (0..until).for_each(|tick| step(&mut world, truth[tick] ^ (tick >= wrong_from)));
        let corrections = (wrong_from..until).map(|tick| (tick as u64, 0, keys(truth[tick])));
        world.correct_inputs(corrections).unwrap();

        let mut joiner = start(settings());
        joiner.restore(&world.snapshot()).unwrap();
        for held in &truth[until..] {
            step(&mut world, *held);
            step(&mut joiner, *held);
        }
        assert_eq!(
            [world.hash(), joiner.hash()],
            [oracle.hash(); 2],
            "seed {seed}"
        );
    }
}
