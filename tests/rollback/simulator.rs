//! A seeded simulator mixes steps, calls between steps, corrections and rollbacks. The oracle is a
//! world without history that is given the final timeline from the start.

use std::collections::BTreeMap;

use tnx::Rng;
use tnx::prelude::*;

use crate::game::*;

const WINDOW: u64 = 27;

/// A call between steps. Each sets absolute values, which is what a replay repeats.
#[derive(Clone, Copy, Debug)]
enum Call {
    SpawnAndWrite(Vec3),
    Write(usize, Vec3),
    Despawn(usize),
    Skip(usize),
    Attach(usize, usize),
    Share(Vec3),
    Emit(usize),
    Create,
    Mark(u32),
    Draw,
}

impl Call {
    fn random(rng: &mut Rng, grunts: usize) -> Self {
        let [target, other] = [(); 2].map(|()| rng.range(0, grunts as u32) as usize);
        match rng.range(0, 10) {
            0 => Self::SpawnAndWrite(place(rng)),
            1 => Self::Write(target, place(rng) + Vec3::Y * rng.range(fx!(900), fx!(999))),
            2 => Self::Despawn(target),
            3 => Self::Skip(target),
            4 => Self::Attach(target, other),
            5 => Self::Share(place(rng)),
            6 => Self::Emit(target),
            7 => Self::Create,
            8 => Self::Mark(rng.next_u32()),
            _ => Self::Draw,
        }
    }

    fn make(self, world: &mut World, grunts: &[Handle<Grunt>]) -> tnx::Result<()> {
        match self {
            Self::SpawnAndWrite(position) => {
                let spawned = world.spawn(grunt(position))?;
                world.update(spawned, |grunt| grunt.life.health = 50)?;
            }
            Self::Write(target, position) => world.teleport(grunts[target], position)?,
            Self::Despawn(target) => world.despawn(grunts[target])?,
            Self::Skip(target) => {
                world.set_flags(grunts[target], Flags::POST_PHYSICS_SKIP, true)?
            }
            Self::Attach(child, parent) => {
                world.attach(grunts[child], grunts[parent], Transform::at(Vec3::Z))?
            }
            Self::Share(position) => world.share(Lure(position))?,
            Self::Emit(target) => world.emit(Sore(grunts[target])),
            Self::Create => drop(world.create(Totem {
                fuse: 3,
                ..Totem::default()
            })?),
            Self::Mark(mark) => {
                let captain = world.find::<Captain>().unwrap();
                world.call(captain, |captain, _| captain.mark = mark)?;
            }
            Self::Draw => drop(world.rng().next_u32()),
        }
        Ok(())
    }
}

/// The calls before one tick, and its input.
#[derive(Clone, Default)]
struct Moment {
    calls: Vec<Call>,
    orders: Vec<Orders>,
}

/// The shots that the presentation side has been told of and that have not been retracted, by id.
#[derive(Default)]
struct Heard(BTreeMap<u64, (u64, u32, Status)>);

impl Heard {
    fn listen(&mut self, world: &mut World) {
        world.scalar_update();
        for notice in world.notices::<Shot>() {
            let before = self
                .0
                .insert(notice.id, (notice.tick, notice.event.0, notice.status));
            let expected = (notice.status != Status::Predicted).then_some(Status::Predicted);
            assert_eq!(before.map(|(.., status)| status), expected, "{notice:?}");
        }
        self.0
            .retain(|_, (.., status)| *status != Status::Retracted);
    }

    fn shots(&self) -> Vec<(u64, u32)> {
        let mut shots: Vec<_> = self
            .0
            .values()
            .map(|(tick, deed, _)| (*tick, *deed))
            .collect();
        shots.sort_unstable();
        shots
    }
}

struct Run {
    seed: u64,
    grunts: usize,
    settings: tnx::WorldBuilder,
    /// Whether deeds may reach whole tables, which leaves a correction nothing to spare.
    sweeping: bool,
}

impl Run {
    fn orders(&self, rng: &mut Rng) -> Orders {
        let rare = self.sweeping && rng.chance(fx!(0.1));
        let kind = if rare {
            rng.range(FIRST_SWEEPING_DEED, DEEDS)
        } else {
            rng.range(0, FIRST_SWEEPING_DEED)
        };
        if rng.chance(fx!(0.25)) {
            deed(kind + DEEDS * rng.range(0_u32, 2), place(rng))
        } else {
            Orders::idle()
        }
    }

    /// Returns the number of corrections that spared most of the world.
    fn check(&self) -> usize {
        let (mut world, grunts) = start(
            self.settings.clone().seed(self.seed).rollback(WINDOW),
            self.grunts,
        );
        let rng = &mut Rng::new(self.seed);
        let mut timeline = vec![Moment::default()];
        let mut local = 0;
        let mut heard = Heard::default();
        while world.tick() < 70 {
            let now = world.tick();
            let earliest = world.earliest_tick();
            let past = |rng: &mut Rng| earliest + u64::from(rng.range(0, (now - earliest) as u32));
            match rng.range(0, 40) {
                0..5 if earliest < now => {
                    let corrections: Vec<_> = (0..rng.range(1, 4))
                        .map(|_| (past(rng), rng.range(0, PLAYERS), self.orders(rng)))
                        .collect();
                    for (tick, player, orders) in &corrections {
                        timeline[*tick as usize].orders[*player as usize] = *orders;
                    }
                    let replayed = world.correct_inputs(corrections).unwrap();
                    local += usize::from(replayed.ticks > 0 && replayed.entities < self.grunts / 4);
                }
                5 if earliest < now => {
                    let tick = past(rng).max(now.saturating_sub(12));
                    world.rollback_to(tick).unwrap();
                    timeline.truncate(tick as usize + 1);
                }
                6..10 => {
                    let call = Call::random(rng, self.grunts);
                    timeline[now as usize]
                        .calls
                        .extend(call.make(&mut world, &grunts).map(|()| call));
                }
                10 => drop(world.hash()),
                11 => heard.listen(&mut world),
                _ => {
                    timeline[now as usize].orders =
                        (0..PLAYERS).map(|_| self.orders(rng)).collect();
                    step(&mut world, &timeline[now as usize].orders);
                    timeline.push(Moment::default());
                }
            }
        }
        heard.listen(&mut world);
        self.compare(&mut world, &timeline, &heard);
        local
    }

    fn compare(&self, world: &mut World, timeline: &[Moment], heard: &Heard) {
        let (mut oracle, grunts) = start(World::builder().seed(self.seed), self.grunts);
        let mut hashes = Vec::new();
        let mut expected = Heard::default();
        expected.listen(&mut oracle);
        for moment in timeline {
            moment
                .calls
                .iter()
                .for_each(|call| drop(call.make(&mut oracle, &grunts)));
            hashes.push(oracle.hash());
            if hashes.len() < timeline.len() {
                step(&mut oracle, &moment.orders);
            }
        }
        let run = format!(
            "seed {}, {} grunts, {}",
            self.seed,
            self.grunts,
            world.simd()
        );
        for (actual, expected) in world.iter::<Grunt>().zip(oracle.iter::<Grunt>()) {
            assert_eq!(actual, expected, "{run}");
        }
        expected.listen(&mut oracle);
        assert_eq!(heard.shots(), expected.shots(), "{run}");
        let nearby = |world: &World| {
            let mut found = Vec::new();
            world.within_radius::<Grunt>(Vec3::ZERO, fx!(15), &mut found);
            found
        };
        assert_eq!(nearby(world), nearby(&oracle), "{run}");
        // Every keyframe that the corrections have rewritten must be right too.
        for tick in (world.earliest_tick()..=world.tick()).rev().step_by(3) {
            world.rollback_to(tick).unwrap();
            assert_eq!(world.hash(), hashes[tick as usize], "tick {tick}, {run}");
        }
    }
}

fn step(world: &mut World, orders: &[Orders]) {
    orders
        .iter()
        .zip(0..)
        .for_each(|(orders, player)| world.send_actions(player, orders).unwrap());
    world.step();
}

/// The seeds to run. `TNX_SEEDS=100` runs that many times more.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("TNX_SEEDS").map_or(1, |times| times.parse().unwrap())
}

#[test]
fn local_corrections_equal_the_right_input_from_the_start_at_every_width() {
    let widths = Simd::supported();
    let runs = seeds(4).zip(widths.iter().cycle()).map(|(seed, simd)| {
        Run {
            seed,
            grunts: 1020,
            settings: World::builder().simd(*simd),
            sweeping: false,
        }
        .check()
    });
    assert!(
        runs.sum::<usize>() >= 20,
        "too few corrections were local to prove anything"
    );
}

#[test]
fn so_do_corrections_that_turn_out_to_reach_a_whole_table() {
    let runs = seeds(6).map(|seed| {
        Run {
            seed: 1000 + seed,
            grunts: 600,
            settings: World::builder(),
            sweeping: true,
        }
        .check()
    });
    assert!(runs.sum::<usize>() > 0);
}

#[test]
fn so_does_a_small_world_that_always_runs_whole() {
    for seed in seeds(12) {
        Run {
            seed: 2000 + seed,
            grunts: 30,
            settings: World::builder(),
            sweeping: true,
        }
        .check();
    }
}

#[test]
fn so_does_a_world_on_several_threads() {
    for seed in seeds(1) {
        Run {
            seed: 3000 + seed,
            grunts: 8300,
            settings: World::builder().threads(3),
            sweeping: true,
        }
        .check();
    }
}
