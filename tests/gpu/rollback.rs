//! The instance buffers after rollbacks and corrections, and what it took to send them.

use tnx::host::Host;
use tnx::netcode::Netcode;
use tnx::prelude::*;
use tnx::{Replayed, Result};
use tnx_core::publish::{self, Publisher};
use tnx_render::{Encoder, FrameStats};

use crate::stage::{Dice, Row, SIDE, assert_gpu_holds, front, pool};
use crate::world::row_of;

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Pace {
    pub velocity: Vec3,
    /// The ticks until it despawns itself, or 0 for never.
    pub fuse: u32,
    /// The flags cannot tell this, since a spawn is drawn a tick before it is Active.
    pub is_hidden: bool,
}

#[entity]
#[derive(Default)]
pub struct Runner {
    pub transform: Transform,
    pub look: Look,
    pub pace: Pace,
}

#[entity]
impl Runner {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.pace.velocity * tick.dt();
        if self.pace.fuse == 1 {
            tick.despawn(tick.handle());
        } else if self.pace.fuse > 1 {
            self.pace.fuse -= 1;
        }
    }
}

/// Its table is often empty, so its block comes and goes.
#[entity]
#[derive(Default)]
pub struct Flare {
    pub look: Look,
    pub transform: Transform,
}

#[derive(Clone, Copy)]
pub enum Deed {
    Shove = 1,
    Turn,
    Paint,
    Launch,
    Spawn,
    Despawn,
    Doom,
    Hide,
    Flare,
}

const DEEDS: [Deed; 9] = [
    Deed::Shove,
    Deed::Turn,
    Deed::Paint,
    Deed::Launch,
    Deed::Spawn,
    Deed::Despawn,
    Deed::Doom,
    Deed::Hide,
    Deed::Flare,
];

#[input]
pub struct Order {
    /// The other fields are read when a button changes, so ticks press these in turn.
    pub even: Button,
    pub odd: Button,
    pub deed: u32,
    pub target: u32,
    pub amount: Vec3,
}

impl Order {
    pub fn new(deed: Deed, target: u32, amount: f32) -> Self {
        let deed = deed as u32;
        let amount = Vec3::X * Fixed32::from_num(amount);
        Self {
            deed,
            target,
            amount,
            ..Self::idle()
        }
    }
}

#[construct]
pub struct Coach {
    pub runners: Vec<Handle<Runner>>,
    pub flare: Option<Handle<Flare>>,
}

#[construct]
impl Coach {
    fn pre_physics(&mut self, ctx: &mut Context) {
        let order = ctx.input::<Order>(0);
        if let Some(deed) = order.deed.checked_sub(1) {
            // Its target may be gone.
            let _ = self.obey(DEEDS[deed as usize], order, ctx);
        }
    }

    fn obey(&mut self, deed: Deed, order: Order, ctx: &mut Context) -> Result<()> {
        let runner = self.runners[order.target as usize];
        let amount = order.amount;
        let transform = Transform::at(amount);
        match deed {
            Deed::Shove => ctx.update(runner, |r| r.transform.position += amount)?,
            Deed::Turn => {
                let turns = amount.x.to_num::<f64>() / std::f64::consts::TAU;
                let turn = Angle::from_bits((turns * f64::from(u32::MAX)) as u32);
                ctx.update(runner, |r| {
                    r.transform.rotation = Quat::from_rotation_z(turn)
                })?;
            }
            Deed::Paint => ctx.update(runner, |r| r.look.color = Color::hex(order.target))?,
            Deed::Launch => ctx.update(runner, |r| r.pace.velocity = amount)?,
            Deed::Spawn => {
                let born = ctx.spawn(Runner {
                    transform,
                    ..Runner::default()
                })?;
                self.runners[order.target as usize] = born;
            }
            Deed::Despawn => ctx.despawn(runner)?,
            Deed::Doom => ctx.update(runner, |r| r.pace.fuse = 9)?,
            Deed::Hide => {
                let is_hidden = amount.x < fx!(3);
                ctx.update(runner, |r| r.pace.is_hidden = is_hidden)?;
                ctx.set_flags(runner, Flags::ACTIVE, !is_hidden)?;
            }
            Deed::Flare => match self.flare.take() {
                Some(flare) => ctx.despawn(flare)?,
                None => {
                    self.flare = Some(ctx.spawn(Flare {
                        transform,
                        ..Flare::default()
                    })?)
                }
            },
        }
        Ok(())
    }
}

pub struct Game {
    pub world: World,
    pub encoder: Encoder,
    pub runners: Vec<Handle<Runner>>,
    publisher: Publisher,
}

impl Game {
    /// Runners that stand still, out of view.
    pub fn new(count: u32) -> Self {
        let (publisher, subscriber) = publish::channel();
        let mut encoder = Encoder::offscreen(SIDE, SIDE, subscriber, pool()).unwrap();
        encoder.set_camera(front());
        let mut world = World::builder()
            .capacity(5000)
            .rollback(128)
            .build()
            .unwrap();
        world.declare_input::<Order>(1).unwrap();
        let runners = (0..count).map(|at| {
            let [x, y] = [70 + at % 60, at / 60].map(Fixed32::from_num);
            let transform = Transform::at(Vec3::new(x, y, fx!(0)));
            Runner {
                transform,
                ..Runner::default()
            }
        });
        let runners = world.spawn_batch(runners).unwrap();
        let coach = Coach {
            runners: runners.clone(),
            flare: None,
        };
        world.create(coach).unwrap();
        Self {
            world,
            encoder,
            runners,
            publisher,
        }
    }

    pub fn advance(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.world.step());
    }

    pub fn correct(&mut self, back: u64, mut order: Order) -> Replayed {
        let tick = self.world.tick() - back;
        order.even.set(tick.is_multiple_of(2));
        order.odd.set(!tick.is_multiple_of(2));
        self.world.correct_inputs([(tick, 0, order)]).unwrap()
    }

    pub fn publish(&mut self) {
        self.encoder.request_frame();
        assert!(self.world.publish(&mut self.publisher));
    }

    pub fn frame(&mut self, ticks: u64) -> FrameStats {
        self.advance(ticks);
        self.publish();
        self.encoder.render().unwrap()
    }

    fn rows(&self) -> Vec<Row> {
        let world = &self.world;
        let shown = world.iter::<Runner>().filter(|(_, e)| !e.pace.is_hidden);
        let flares = (world.iter::<Flare>()).map(|(_, e)| row_of(e.transform, e.look));
        (shown
            .map(|(_, e)| row_of(e.transform, e.look))
            .chain(flares))
        .collect()
    }

    /// Steps once, draws, checks the buffers, and returns the bytes sent.
    fn checked_frame(&mut self) -> u64 {
        let bytes = self.frame(1).upload_bytes;
        assert_gpu_holds(&self.encoder, self.rows(), "");
        bytes
    }

    /// Gives each of the five buffers a turn, so that none lacks more than one slot's x.
    fn settle(&mut self) {
        for _ in 0..6 {
            let nudge = |runner: &mut Runner| runner.transform.position.x += fx!(1);
            self.world.update(self.runners[0], nudge).unwrap();
            self.frame(8);
        }
    }
}

#[test]
fn buffers_equal_the_world_under_random_corrections_rollbacks_and_encoder_lag() {
    let mut local = 0;
    let mut whole = 0;
    for (seed, count) in [(0, 12), (1, 200), (2, 1020), (3, 2500), (4, 1020)] {
        let mut dice = Dice(seed);
        let mut game = Game::new(count);
        game.encoder.resize(0, 0);
        game.advance(20);
        let mut published = Vec::new();
        for turn in 0..250 {
            let past = (game.world.tick() - game.world.earliest_tick()).min(40);
            let back = 1 + dice.below(past as usize) as u64;
            // Few targets, so that deeds meet.
            let target = dice.below(12) as u32 * (count / 12);
            match dice.below(10) {
                _ if past == 0 => game.advance(8),
                0 => game.world.rollback_to(game.world.tick() - back).unwrap(),
                1 => {
                    let paint = |runner: &mut Runner| runner.look.color = Color::hex(turn);
                    let _ = game.world.update(game.runners[target as usize], paint);
                }
                2 => drop(game.world.spawn(Runner::default()).unwrap()),
                3 | 4 => game.advance(dice.below(24) as u64),
                kind => {
                    let order = Order::new(DEEDS[dice.below(9)], target, dice.below(6) as f32);
                    let replayed =
                        game.correct(back, if kind == 5 { Order::idle() } else { order });
                    let is_local = replayed.entities < count as usize / 4 && count > 256;
                    *(if is_local { &mut local } else { &mut whole }) += replayed.ticks.min(1);
                }
            }
            if dice.below(2) == 0 {
                game.publish();
                published = game.rows();
            }
            if dice.below(2) == 0 {
                game.encoder.render().unwrap();
                let context = format!("seed {seed}, turn {turn}");
                assert_gpu_holds(&game.encoder, published.clone(), &context);
            }
        }
    }
    assert!(local > 100 && whole > 100, "{local} local, {whole} whole");
}

#[test]
fn undoing_a_write_a_spawn_or_a_despawn_uploads_only_that_entity() {
    for count in [200, 3000] {
        let mut game = Game::new(count);
        for (turn, deed) in [Deed::Paint, Deed::Spawn, Deed::Despawn]
            .repeat(2)
            .into_iter()
            .enumerate()
        {
            game.settle();
            game.correct(4, Order::new(deed, 100 + turn as u32, 1.0));
            game.settle();
            let with = game.rows().len();
            if turn < 3 {
                game.world.rollback_to(game.world.tick() - 52).unwrap();
            } else {
                game.correct(52, Order::idle());
            }
            let bytes = game.checked_frame();
            assert!((1..600).contains(&bytes), "{bytes} bytes in turn {turn}");
            assert_eq!(game.rows().len(), count as usize);
            assert_eq!(with, count as usize + [1, 2, 0][turn % 3] - 1);
        }
    }
}

#[test]
fn a_replay_that_ends_where_it_began_uploads_nothing() {
    let mut game = Game::new(3000);
    game.frame(16);
    (game.world).query_mut(|_, transform: &mut Transform| transform.position.z += fx!(1));
    game.advance(8);
    game.world.despawn(game.runners[7]).unwrap();
    game.world.spawn(Runner::default()).unwrap();
    assert!(game.frame(16).upload_bytes > 12_000);
    assert!(game.world.replay_all_from(1).unwrap().entities >= 3000);
    assert_eq!(game.checked_frame(), 0);
}
