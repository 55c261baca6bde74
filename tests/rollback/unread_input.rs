//! Input that no tick has read is corrected without a replay.

use tnx::netcode::{Netcode, Role};
use tnx::prelude::*;

#[input]
struct Pointer {
    click: Button,
    zoom: Axis,
    mouse: Vec3,
    other: i32,
}

#[entity]
#[derive(Default)]
struct Follower {
    transform: Transform,
}

#[construct]
#[derive(Default)]
struct Commander {
    sum: Fixed32,
}

fn whole(pointer: Pointer) -> i32 {
    pointer.other
}

#[construct]
impl Commander {
    fn pre_physics(&mut self, ctx: &mut Context) {
        let pointer: Pointer = ctx.input(0);
        if pointer.click.pressed() {
            ctx.query_mut(move |_, it: &mut Transform| it.position = pointer.mouse);
        }
        if ctx.tick() % 50 == 49 {
            self.sum += pointer.zoom.value() + ctx.input::<Pointer>(1).mouse.x;
        }
        if ctx.tick() % 170 == 169 {
            let second = ctx.input::<Pointer>(1);
            self.sum += Fixed32::ONE * whole(second);
        }
        self.sum += ctx
            .iter::<Follower>()
            .map(|it| it.1.transform.position.x)
            .sum::<Fixed32>()
            / 512;
    }
}

fn world() -> World {
    let mut world = World::builder().rollback(256).build().unwrap();
    world.declare_input::<Pointer>(2).unwrap();
    world.take_role(Role::Client, &[]);
    world.spawn_batch([Follower::default(); 300]).unwrap();
    world.create(Commander::default()).unwrap();
    world
}

#[test]
fn a_mouse_position_costs_a_replay_only_if_a_click_used_it() {
    let mut world = world();
    (0..40).for_each(|_| world.step());
    let mut pointer = Pointer::idle();
    pointer.mouse = Vec3::ONE;
    let moved = world.correct_inputs((0..40).map(|tick| (tick, 0, pointer)));
    assert_eq!(
        (moved.unwrap().ticks, world.input::<Pointer>(0).mouse),
        (0, Vec3::ONE)
    );

    pointer.click.set(true);
    assert_eq!(world.correct_inputs([(35, 0, pointer)]).unwrap().ticks, 8);
    pointer.mouse = Vec3::X;
    assert_eq!(
        world.correct_inputs([(35, 0, pointer)]).unwrap().entities,
        300
    );
    assert!(
        world
            .iter::<Follower>()
            .all(|it| it.1.transform.position == Vec3::X)
    );
}

#[test]
fn any_corrections_give_the_world_that_never_guessed() {
    let mut skipped = 0;
    for seed in 0..12 {
        let mut rng = Rng::new(seed);
        let mut guessed = world();
        let mut right = world();
        let mut words = guessed.inputs().all_words().to_vec();
        for _ in 0..60 {
            let first = guessed.tick();
            let mut truth = Vec::new();
            let guess = words.clone();
            for _ in 0..rng.range(1, 20) {
                let word = rng.range(0, words.len() as u32) as usize;
                if rng.range(0, 4) == 0 {
                    words[word] = rng.range(0, if word.is_multiple_of(6) { 2 } else { 5000 });
                }
                for (world, words) in [(&mut guessed, &guess), (&mut right, &words)] {
                    world.give_words(words);
                    world.step();
                }
                truth.push(words.clone());
            }
            let was_right = guessed.hash() == right.hash();
            let replayed =
                guessed.correct_ticks(first, truth.iter().map(|words| (&words[..], &[][..])));
            skipped += u32::from(replayed.unwrap().ticks == 0 && !was_right);
            assert_eq!(guessed.hash(), right.hash(), "seed {seed}");
            let compared = (guessed.tick() - 1) / 128 * 128;
            assert_eq!(
                guessed.hash_at(compared).unwrap(),
                right.hash_at(compared).unwrap()
            );
        }
    }
    assert!(skipped > 50, "{skipped}");
}
