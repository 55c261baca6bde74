//! The case that history exists for: a horde chases four players, whose aim is always mispredicted.

use serde_json::json;
use tnx::netcode::Netcode;
use tnx::prelude::*;
use tnx::{Result, Rng, TICK_RATE};

use crate::measure::{Report, rounded, seconds};
use crate::scenes::{Motion, grid};

const PLAYERS: u32 = 4;
/// Each correction goes this far back.
const LAG: u64 = 60;

#[input]
struct Aim {
    direction: Vec3,
}

/// Longer than the window, so no correction can change what the horde has read.
#[shared(delay = 136)]
#[derive(Default)]
struct Prey([Vec3; PLAYERS as usize]);

#[component(tier = Temporal)]
struct Health(i32);

#[entity]
struct Chaser {
    transform: Transform,
    hitbox: Hitbox,
    health: Health,
    look: Look,
}

#[entity]
impl Chaser {
    fn pre_physics(&mut self, tick: &Tick) {
        let Prey(prey) = tick.shared();
        let position = self.transform.position;
        let mut nearest = prey[0] - position;
        for player in &prey[1..] {
            let offset = *player - position;
            if offset.length_squared() < nearest.length_squared() {
                nearest = offset;
            }
        }
        self.transform.position += nearest.normalize() * fx!(3) * tick.dt();
        if self.health.0 <= 0 {
            tick.despawn(tick.handle());
        }
    }
}

#[entity]
struct Slug {
    transform: Transform,
    hitbox: Hitbox,
    motion: Motion,
    health: Health,
}

#[entity]
impl Slug {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.motion.velocity * tick.dt();
        self.health.0 -= 1;
        if self.health.0 == 0 {
            tick.despawn(tick.handle());
        }
    }
}

#[construct]
#[derive(Default)]
struct Squad {
    reload: Timer,
    hits: u32,
    #[local]
    pairs: Vec<(Handle<Slug>, Handle<Chaser>)>,
}

/// Each player circles a quarter of the field.
fn position(player: u32, tick: u64) -> Vec3 {
    let (sin, cos) = Angle::from_bits((tick as u32).wrapping_mul(1 << 21)).sin_cos();
    let side = |bit: u32| if player & bit == 0 { fx!(-25) } else { fx!(25) };
    Vec3::new(side(1) + cos * 10, fx!(0), side(2) + sin * 10)
}

#[construct]
impl Squad {
    fn pre_physics(&mut self, ctx: &mut Context) -> Result<()> {
        let positions = [0, 1, 2, 3].map(|player| position(player, ctx.tick()));
        ctx.share(Prey(positions))?;
        if self.reload.advance(ctx.dt()) {
            for (player, position) in (0..).zip(positions) {
                let velocity = ctx.input::<Aim>(player).direction * fx!(40);
                let transform = Transform::at(position);
                let hitbox = Hitbox { radius: fx!(0.05) };
                ctx.spawn(Slug {
                    transform,
                    hitbox,
                    motion: Motion { velocity },
                    health: Health(512),
                })?;
            }
        }
        Ok(())
    }

    fn physics_step(&mut self, ctx: &mut Context) -> Result<()> {
        ctx.overlaps(&mut self.pairs)?;
        for &(bullet, chaser) in &self.pairs {
            // A bullet is spent on the first that it hits.
            if ctx.despawn(bullet).is_ok() {
                ctx.update(chaser, |chaser| chaser.health.0 -= 1)?;
                self.hits += 1;
            }
        }
        Ok(())
    }
}

pub fn run(count: usize, simulated_seconds: u64) -> Report {
    let mut world = World::builder()
        .capacity(count + 1024)
        .rollback(128)
        .threads(2)
        .build()
        .expect("valid settings");
    world.declare_input::<Aim>(PLAYERS).expect("a first input");
    let chasers = grid(count).into_iter().map(|(position, _)| Chaser {
        transform: Transform::at(position),
        hitbox: Hitbox { radius: fx!(0.05) },
        health: Health(1),
        look: Look::default(),
    });
    world.spawn_batch(chasers).expect("room");
    let squad = world
        .create(Squad {
            reload: Timer::repeating_seconds(fx!(0.1)),
            ..Squad::default()
        })
        .expect("room");
    (0..LAG + 4).for_each(|_| world.step());

    let mut rng = Rng::new(2);
    let mut times = Vec::new();
    let mut replayed = Vec::new();
    for _ in 0..simulated_seconds * u64::from(TICK_RATE) {
        let now = world.tick();
        // The true aim of 60 ticks ago arrives, and is predicted to hold from then on.
        let aims = [(); PLAYERS as usize].map(|()| {
            let (sin, cos) = rng.angle().sin_cos();
            Aim {
                direction: Vec3::new(cos, fx!(0), sin),
            }
        });
        times.push(seconds(|| {
            if now.is_multiple_of(8) {
                let inputs = (now - LAG..now).flat_map(|tick| {
                    (0..)
                        .zip(aims)
                        .map(move |(player, aim)| (tick, player, aim))
                });
                replayed.push(
                    world
                        .correct_inputs(inputs)
                        .expect("inside the window")
                        .entities,
                );
                (0..)
                    .zip(&aims)
                    .for_each(|(player, aim)| world.send_actions(player, aim).expect("a player"));
            }
            world.step();
        }));
    }

    let hash = world.hash();
    world
        .replay_all_from(world.earliest_tick())
        .expect("inside the window");
    assert!(
        world.hash() == hash && world.take_faults().is_empty(),
        "a full replay must agree"
    );
    let total: f64 = times.iter().sum();
    times.sort_by(f64::total_cmp);
    let figures = [
        ("chase_realtime_factor", simulated_seconds as f64 / total),
        ("chase_tick_p50_us", times[times.len() / 2] * 1e6),
        ("chase_tick_p99_us", times[times.len() * 99 / 100] * 1e6),
        (
            "chase_entities_per_replay",
            replayed.iter().sum::<usize>() as f64 / replayed.len() as f64,
        ),
        (
            "chase_hits",
            world.construct(squad).map_or(0, |squad| squad.hits).into(),
        ),
    ];
    figures
        .into_iter()
        .map(|(key, value)| (key.to_owned(), json!(rounded(value))))
        .collect()
}
