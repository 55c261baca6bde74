//! Readers and writers, against a twin world that makes the plain calls.

use tnx::Result;
use tnx::prelude::*;

use crate::game::{Ember, Grunt, Orders, Shine, deed, grunt, place};

#[component(tier = Static)]
#[derive(Default)]
struct Birth(u32);

#[entity]
#[derive(Default)]
struct Tree {
    transform: Transform,
    birth: Birth,
    shine: Shine,
}

/// Reads one of `handles` and writes another, a few times, and tells all that it saw.
fn visit<E: tnx::Entity + std::fmt::Debug>(
    ctx: &mut Context,
    is_prepared: bool,
    handles: &[Handle<E>],
    rng: &mut Rng,
    change: impl Fn(&mut E, u32),
) -> String {
    let mut pick = || handles[rng.range(0, handles.len() as u32) as usize];
    let picks = [(); 3].map(|()| (pick(), pick()));
    let picks = picks.map(|(read, written)| (read, written, rng.range(0_u32, 6)));
    let seen = if is_prepared {
        let mut writer = ctx.writer();
        let during = picks.map(|(read, written, how)| {
            let result = writer.update(written, |it| change(it, how));
            (result, writer.get(written), writer.get(read))
        });
        let reader = ctx.reader();
        (during, picks.map(|(read, ..)| reader.get(read)))
    } else {
        let during = picks.map(|(read, written, how)| {
            let result = ctx.update(written, |it| change(it, how));
            (result, ctx.get(written), ctx.get(read))
        });
        (during, picks.map(|(read, ..)| ctx.get(read)))
    };
    let flags = picks.map(|(_, written, _)| ctx.flags(written));
    format!("{seen:?} {flags:?}")
}

#[construct]
#[derive(Default)]
struct Visitor {
    grunts: Vec<Handle<Grunt>>,
    trees: Vec<Handle<Tree>>,
    /// Takes in all that a tick saw, so that a wrong read shows in the hash.
    memory: u32,
    #[local]
    seen_in_frame: String,
}

thread_local! {
    /// What the twins differ in, and the local entities that a tick must not see.
    static TWIN: std::cell::Cell<(bool, [Handle<Ember>; 2])> = Default::default();
}

#[construct]
impl Visitor {
    fn visit_all(&self, ctx: &mut Context, seed: u64) -> String {
        let (is_prepared, embers) = TWIN.get();
        let rng = &mut Rng::new(seed);
        let grunts = visit(ctx, is_prepared, &self.grunts, rng, |it, how| match how {
            0 => {}
            1 => it.shine.0 += 1,
            2 => it.life.health -= 4,
            _ => it.life.velocity.x += fx!(1),
        });
        let trees = visit(ctx, is_prepared, &self.trees, rng, |it, how| {
            it.transform.position.y += fx!(1);
            it.birth.0 += how / 4;
        });
        let embers = visit(ctx, is_prepared, &embers, rng, |it, _| {
            it.transform.position.x += fx!(1);
        });
        grunts + &trees + &embers
    }

    fn pre_physics(&mut self, ctx: &mut Context) {
        let seed = ctx.input::<Orders>(0).deed;
        if seed != 0 {
            let seen = self.visit_all(ctx, seed.into());
            self.memory =
                (seen.bytes()).fold(self.memory, |sum, it| sum.rotate_left(5) ^ it as u32);
        }
    }

    fn scalar_update(&mut self, ctx: &mut Context) {
        let seed = ctx.tick();
        self.seen_in_frame = self.visit_all(ctx, seed);
    }
}

/// Plays a seeded game. Gives all that could be seen of it, and how many corrections were local.
fn play(seed: u64, window: u64, is_prepared: bool) -> Result<(Vec<String>, usize)> {
    const GRUNTS: usize = 1100;
    // Only such a world moves its simulated entities.
    let is_defragmented = window == 0 && seed % 2 == 1;
    let settings = World::builder().deterministic(!is_defragmented);
    let mut world = settings.seed(seed).rollback(window).build()?;
    let rng = &mut Rng::new(seed);
    world.declare_input::<Orders>(1)?;
    let all = world.spawn_batch((0..GRUNTS).map(|_| grunt(place(rng))))?;
    // Few enough to meet again, from both blocks.
    let mut grunts: Vec<_> = all.into_iter().step_by(13).collect();
    grunts.push(Handle::default());
    let trees = world.spawn_batch([Tree::default(); 20])?;
    let embers = world.spawn_batch([Ember::default(); 2])?;
    TWIN.set((is_prepared, [embers[0], embers[1]]));
    let visitor = world.create(Visitor {
        grunts: grunts.clone(),
        trees,
        ..Visitor::default()
    })?;

    let mut log = Vec::new();
    let mut local = 0;
    while world.tick() < 60 {
        let earliest = world.earliest_tick();
        let now = world.tick();
        let back = u64::from(rng.range(1_u32, 12));
        let past = now.saturating_sub(back).max(earliest);
        let orders = deed(rng.next_u32() * rng.range(0_u32, 2), Vec3::ZERO);
        match rng.range(0, 30) {
            0..4 if window > 0 && past < now => {
                let replayed = world.correct_inputs([(past, 0, orders)])?;
                local += usize::from(replayed.ticks > 0 && replayed.entities < GRUNTS / 4);
                log.push(format!("{replayed:?}"));
            }
            4 if window > 0 && past < now => world.rollback_to(past)?,
            5..8 => log.push(world.call(visitor, |it, ctx| it.visit_all(ctx, seed + now))?),
            8 => {
                world.scalar_update();
                log.push(world.call(visitor, |it, _| it.seen_in_frame.clone())?);
            }
            9 => drop(world.despawn(grunts[rng.range(0, grunts.len() as u32) as usize])),
            10 => drop(world.spawn(grunt(place(rng)))?),
            11 if is_defragmented => drop(world.defragment()),
            _ => {
                world.send_actions(0, &orders)?;
                world.step();
            }
        }
        log.push(format!("tick {}: {:x}", world.tick(), world.hash()));
    }
    Ok((log, local))
}

#[test]
fn readers_and_writers_do_what_the_plain_calls_do() -> Result<()> {
    let mut local_corrections = 0;
    let mut all = String::new();
    for (seed, window) in (0..8).flat_map(|seed| [(seed, 0), (seed, 27)]) {
        let (expected, local) = play(seed, window, false)?;
        let (actual, _) = play(seed, window, true)?;
        for (actual, expected) in actual.iter().zip(&expected) {
            assert_eq!(actual, expected, "seed {seed}, window {window}");
        }
        local_corrections += local;
        all += &actual.concat();
    }
    assert!(local_corrections >= 20, "too few corrections were local");
    for refusal in ["is stale", "it is Static", "it is simulation state"] {
        assert!(all.contains(refusal), "no write met `{refusal}`");
    }
    Ok(())
}
