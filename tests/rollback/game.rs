//! A game whose input reaches every kind of simulation state, by every road that there is.

use tnx::prelude::*;
use tnx::{Result, Rng};

#[input]
pub struct Orders {
    pub fire: Button,
    pub deed: u32,
    pub aim: Vec3,
}

#[shared(delay = 40)]
#[derive(Default)]
pub struct Lure(pub Vec3);

#[shared]
#[derive(Default)]
pub struct Gust(pub Fixed32);

#[shared(delay = 40)]
#[derive(Default)]
pub struct Throng(pub u32);

#[event]
pub struct Sore(pub Handle<Grunt>);

#[event]
pub struct Shot(pub u32);

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Life {
    pub health: i32,
    pub age: u32,
    pub velocity: Vec3,
}

#[component(local)]
#[derive(Default)]
pub struct Shine(pub u32);

#[entity]
#[derive(Default)]
pub struct Grunt {
    pub transform: Transform,
    pub hitbox: Hitbox,
    pub life: Life,
    pub look: Look,
    pub shine: Shine,
}

#[entity]
impl Grunt {
    fn pre_physics(&mut self, tick: &Tick) {
        let pull = tick.shared::<Lure>().0 - self.transform.position;
        self.transform.position += (pull + self.life.velocity) * tick.dt();
        self.life.velocity.y += tick.sample::<Gust>(self.transform.position).0;
        if tick.chance(fx!(0.0005)) {
            tick.emit(Sore(tick.handle()));
        }
    }

    #[every(4)]
    fn post_physics(&mut self, tick: &Tick) {
        self.life.age += 1;
        if self.life.health < 0 {
            tick.despawn(tick.handle());
            tick.spawn(Ember::default());
        } else if tick.chance(fx!(0.0005)) {
            tick.spawn(Self {
                life: Life {
                    age: 0,
                    ..self.life
                },
                ..*self
            });
        }
    }
}

#[entity]
#[derive(Default)]
pub struct Bolt {
    pub transform: Transform,
    pub hitbox: Hitbox,
    pub life: Life,
}

#[entity]
impl Bolt {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.life.velocity * tick.dt();
        self.life.age += 1;
        if self.life.age > 13 {
            tick.despawn(tick.handle());
        }
    }
}

/// Local, so a replay must leave it alone.
#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Ember {
    pub transform: Transform,
}

#[entity]
impl Ember {
    fn pre_physics(&mut self) {
        self.transform.position.y += fx!(1);
    }
}

#[construct]
#[derive(Default)]
pub struct Totem {
    pub body: View<Grunt>,
    pub fuse: u32,
    pub seen: Vec<Vec3>,
}

#[construct]
impl Totem {
    fn post_physics(&mut self, ctx: &mut Context) -> Result<()> {
        self.seen
            .extend(ctx.get(self.body).map(|body| body.transform.position));
        self.fuse += 1;
        if self.fuse > 11 {
            ctx.destroy(ctx.this())
        } else {
            Ok(())
        }
    }
}

struct Heal;

impl Kernel<Grunt> for Heal {
    #[inline(always)]
    fn run<W: Width>(&self, mut grunt: FieldProxy<Grunt, W>) {
        grunt.life.health += 1;
    }
}

#[construct]
pub struct Captain {
    pub player: u32,
    /// Takes in everything that it reads, so that a wrong read shows.
    pub memory: u32,
    pub mark: u32,
    pub targets: Vec<Handle<Grunt>>,
    pub timer: Timer,
}

/// Deeds from this one on reach a whole table.
pub const FIRST_SWEEPING_DEED: u32 = 9;
pub const DEEDS: u32 = 15;

#[construct]
impl Captain {
    fn remember(&mut self, word: i32) {
        self.memory = self.memory.rotate_left(5) ^ word as u32;
    }

    fn pick(&self, rng: &mut Rng) -> Handle<Grunt> {
        self.targets[rng.range(0, self.targets.len() as u32) as usize]
    }

    fn pre_physics(&mut self, ctx: &mut Context) {
        for Sore(grunt) in ctx.events() {
            self.remember(ctx.get(grunt).map_or(0, |grunt| grunt.life.age as i32));
        }
        self.act(ctx, 0);
    }

    fn physics_step(&mut self, ctx: &mut Context) -> Result<()> {
        let mut hits = Vec::new();
        ctx.overlaps::<Bolt, Grunt>(&mut hits)?;
        for (_, grunt) in hits {
            ctx.proxy(grunt)?.life.health -= 4;
        }
        ctx.share_counts::<Grunt, _>(GridLayout::centered(fx!(4), [6, 6])?, Throng)?;
        ctx.share(Lure(Vec3::X * Fixed32::from_num(self.memory % 8)))
    }

    fn post_physics(&mut self, ctx: &mut Context) {
        let watched = self.pick(ctx.rng());
        self.remember(ctx.get(watched).map_or(1, |grunt| {
            grunt.transform.position.x.to_bits() ^ grunt.life.age as i32
        }));
        self.remember(ctx.flags(watched).map_or(0, |flags| flags.bits() as i32));
        if self.timer.advance(ctx.dt()) {
            self.remember(ctx.count::<Grunt>() as i32);
        }
        self.act(ctx, 1);
    }

    fn act(&mut self, ctx: &mut Context, phase: u32) {
        let orders = ctx.input::<Orders>(self.player);
        if orders.fire.pressed() && orders.deed / DEEDS % 2 == phase {
            ctx.emit(Shot(orders.deed));
            // A deed may well fail, as its target is gone.
            let failed = self.perform(orders.deed % DEEDS, orders.aim, ctx).is_err();
            self.remember(failed.into());
        }
    }

    fn perform(&mut self, deed: u32, aim: Vec3, ctx: &mut Context) -> Result<()> {
        let mut rng = Rng::new(aim.x.to_bits() as u64);
        let target = self.pick(&mut rng);
        let other = self.pick(&mut rng);
        match deed {
            0 => drop(ctx.spawn(Bolt {
                transform: Transform::at(aim),
                hitbox: Hitbox { radius: fx!(1) },
                ..Bolt::default()
            })?),
            1 => ctx.update(target, |grunt| grunt.life.velocity += aim)?,
            2 => ctx.despawn(target)?,
            3 => self.targets.extend(ctx.spawn_batch([grunt(aim); 5])?),
            4 => ctx.set_flags(
                target,
                [Flags::ACTIVE, Flags::PRE_PHYSICS_SKIP][rng.range(0_u32, 2) as usize],
                rng.chance(fx!(0.5)),
            )?,
            5 => ctx.attach(target, other, Transform::at(Vec3::Y))?,
            6 => drop(ctx.create(Totem::default())?),
            7 => {
                if let Some(hit) = ctx.nearest::<Grunt>(aim, fx!(50)) {
                    self.remember(hit.position.z.to_bits());
                    ctx.update(hit.handle, |grunt| grunt.life.health -= 20)?;
                }
            }
            8 => drop(ctx.spawn(Ember::default())?),
            9 => ctx.share(Gust(aim.x / 64))?,
            10 => ctx.share_grid(Grid::new(
                GridLayout::new([aim.x, aim.z], fx!(8), [3, 3])?,
                Gust(aim.z),
            )?)?,
            11 => ctx.sweep(&Heal),
            12 => self.remember(ctx.iter::<Grunt>().fold(0, |sum, (_, grunt)| {
                sum ^ grunt.transform.position.y.to_bits()
            })),
            13 => self.remember(ctx.changed::<Grunt>().count() as i32),
            _ => ctx.query_mut(|_, life: &mut Life| life.velocity.z += fx!(1)),
        }
        Ok(())
    }
}

pub fn grunt(position: Vec3) -> Grunt {
    let life = Life {
        health: 5,
        ..Life::default()
    };
    Grunt {
        transform: Transform::at(position),
        hitbox: Hitbox { radius: fx!(0.4) },
        life,
        ..Grunt::default()
    }
}

pub fn place(rng: &mut Rng) -> Vec3 {
    Vec3::new(
        rng.range(fx!(-20), fx!(20)),
        fx!(0),
        rng.range(fx!(-20), fx!(20)),
    )
}

pub const PLAYERS: u32 = 2;

/// A new game, and the handles of its grunts.
pub fn start(settings: tnx::WorldBuilder, grunts: usize) -> (World, Vec<Handle<Grunt>>) {
    let mut world = settings.build().unwrap();
    let mut rng = Rng::new(9);
    world.declare_input::<Orders>(PLAYERS).unwrap();
    let targets = world
        .spawn_batch((0..grunts).map(|_| grunt(place(&mut rng))))
        .unwrap();
    for player in 0..PLAYERS {
        let timer = Timer::repeating(5);
        world
            .create(Captain {
                player,
                memory: 0,
                mark: 0,
                targets: targets.clone(),
                timer,
            })
            .unwrap();
    }
    (world, targets)
}

/// Orders that do one deed.
pub fn deed(deed: u32, aim: Vec3) -> Orders {
    let mut orders = Orders {
        deed,
        aim,
        ..Orders::idle()
    };
    orders.fire.set(true);
    orders
}
