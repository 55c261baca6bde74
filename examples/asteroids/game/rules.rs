//! The rules: what hits what, the score, lives and waves, and the end of a game.

use super::display::Readout;
use super::field::{Bullet, HALF_DEPTH, HALF_WIDTH, Rock, wrap};
use super::ship::{Controls, Pilot, Ship};
use super::sparks::Blast;
use tnx::prelude::*;

const LIVES: u32 = 3;

/// How the game stands. It is a component, and not fields of the referee, so that saves keep it.
#[component(tier = Temporal)]
#[derive(Default)]
pub struct Standing {
    pub score: u32,
    /// The game is over at zero.
    pub lives: u32,
    pub wave: u32,
    /// Runs in the lull before a wave.
    pub lull: Timer,
}

/// A shot has broken a rock.
#[event]
pub struct Scored {
    pub position: Vec3,
    pub points: u32,
}

/// An entity need not be drawn, or be anywhere.
#[entity]
#[derive(Default)]
pub struct Scoreboard {
    pub standing: Standing,
}

/// How the game in `world` stands.
pub fn standing(world: &World) -> Standing {
    let first = world.query::<Standing>().next();
    first.map(|(_, standing)| standing).unwrap_or_default()
}

#[construct]
#[derive(Default)]
pub struct Referee {
    board: View<Scoreboard>,
    // Local fields are not simulation state. These only keep their memory from tick to tick.
    #[local]
    shots: Vec<(Handle<Bullet>, Handle<Rock>)>,
    #[local]
    crashes: Vec<(Handle<Ship>, Handle<Rock>)>,
}

#[construct]
impl Referee {
    /// Runs on every 8th tick, which is when spatial queries learn where everything is.
    fn physics_step(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        ctx.overlaps(&mut self.shots)?;
        for &(bullet, rock) in &self.shots {
            // An earlier pair may have used up either one.
            if let Some(shot) = ctx.get(bullet).filter(|_| ctx.contains(rock)) {
                ctx.despawn(bullet)?;
                let points = shatter(ctx, rock)?;
                ctx.update(self.board, |board| board.standing.score += points)?;
                let position = shot.transform.position;
                ctx.emit(Scored { position, points });
            }
        }

        ctx.overlaps(&mut self.crashes)?;
        for &(ship, rock) in &self.crashes {
            let exposed = |ship: &Ship| !ship.helm.shield.is_running();
            if let Some(ship) = ctx.get(ship).filter(exposed) {
                shatter(ctx, rock)?;
                return self.lose_life(ctx, ship.transform.position);
            }
        }
        Ok(())
    }

    fn post_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let Some(Scoreboard { mut standing }) = ctx.get(self.board) else {
            return Ok(());
        };
        if standing.lives == 0 {
            if ctx.input::<Controls>(0).restart.pressed() {
                standing = new_game(ctx)?;
            }
        } else if standing.lull.advance(ctx.dt()) {
            standing.wave += 1;
            send_wave(ctx, standing.wave)?;
        } else if ctx.count::<Rock>() == 0 && !standing.lull.is_running() {
            standing.lull = Timer::once_seconds(fx!(0.75));
        }
        ctx.update(self.board, |board| board.standing = standing)?;
        ctx.share(Readout {
            score: standing.score,
            lives: standing.lives,
            wave: standing.wave,
        })
    }
}

impl Referee {
    fn lose_life(&self, ctx: &mut Context, position: Vec3) -> tnx::Result<()> {
        ctx.emit(Blast {
            position,
            color: Color::hex(0x60d8ff),
            sparks: 240,
        });
        let lives = ctx.update(self.board, |board| {
            board.standing.lives = board.standing.lives.saturating_sub(1);
            board.standing.lives
        })?;
        match lives {
            0 => tell_pilot(ctx, |pilot, ctx| pilot.set_flying(ctx, false)),
            _ => tell_pilot(ctx, Pilot::launch),
        }
    }
}

/// Constructs reach each other by `find` and `call`, which runs at once.
fn tell_pilot(
    ctx: &mut Context,
    order: impl FnOnce(&mut Pilot, &mut Context) -> tnx::Result<()>,
) -> tnx::Result<()> {
    match ctx.find::<Pilot>() {
        Some(pilot) => ctx.call(pilot, order)?,
        None => Ok(()),
    }
}

fn new_game(ctx: &mut Context) -> tnx::Result<Standing> {
    let rocks: Vec<_> = ctx.iter::<Rock>().map(|(handle, _)| handle).collect();
    for rock in rocks {
        ctx.despawn(rock)?;
    }
    tell_pilot(ctx, Pilot::launch)?;
    Ok(Standing {
        lives: LIVES,
        ..Standing::default()
    })
}

/// Each wave has two more rocks than the last. They start half the field away from the ship.
fn send_wave(ctx: &mut Context, wave: u32) -> tnx::Result<()> {
    let ship = ctx.iter::<Ship>().next();
    let safe = ship.map_or(Vec3::ZERO, |(_, ship)| ship.transform.position);
    for _ in 0..2 + 2 * wave {
        let rng = ctx.rng();
        let away = if rng.chance(fx!(0.5)) {
            Vec3::new(HALF_WIDTH, fx!(0), rng.range(-HALF_DEPTH, HALF_DEPTH))
        } else {
            Vec3::new(rng.range(-HALF_WIDTH, HALF_WIDTH), fx!(0), HALF_DEPTH)
        };
        let rock = Rock::new(Rock::LARGEST, wrap(safe + away), rng);
        ctx.spawn(rock)?;
    }
    Ok(())
}

/// Breaks a rock into two smaller ones, or to dust, and returns the points that it was worth.
fn shatter(ctx: &mut Context, handle: Handle<Rock>) -> tnx::Result<u32> {
    let Some(rock) = ctx.get(handle) else {
        return Ok(0);
    };
    let size = rock.boulder.size;
    let position = rock.transform.position;
    ctx.despawn(handle)?;
    if size > 1 {
        let halves = [(); 2].map(|()| Rock::new(size - 1, position, ctx.rng()));
        ctx.spawn_batch(halves)?;
    }
    ctx.emit(Blast {
        position,
        color: rock.look.color,
        sparks: 40 * size,
    });
    Ok(match size {
        1 => 100,
        2 => 50,
        _ => 20,
    })
}
