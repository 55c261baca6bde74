//! A game that uses all that has to stay in sync: a horde, Bodies, spawns and despawns, random
//! streams, physics, the authority's record and travel.

use tnx::prelude::*;

#[input]
#[derive(Default, Debug)]
pub struct Pad {
    pub x: Axis,
    pub z: Axis,
    pub yaw: Axis,
    pub pitch: Axis,
    pub fire: Button,
    pub jump: Button,
    pub travel: Button,
    pub disband: Button,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Drift {
    pub velocity: Vec3,
}

#[entity]
#[derive(Default)]
pub struct Mote {
    pub transform: Transform,
    pub drift: Drift,
}

#[entity]
impl Mote {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.drift.velocity * tick.dt();
        if self.transform.position.x.abs() > fx!(50) {
            self.transform.position.x *= fx!(-0.99);
        }
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Aim {
    pub yaw: Fixed32,
    pub pitch: Fixed32,
}

#[entity]
#[derive(Default)]
pub struct Hero {
    pub transform: Transform,
    pub aim: Aim,
    pub collider: Collider,
    pub character: Character,
}

#[entity]
#[derive(Default)]
pub struct Block {
    pub transform: Transform,
    pub collider: Collider,
    pub body: RigidBody,
}

#[construct]
pub struct Skirmish {
    /// The motes that players can hit.
    pub targets: Vec<Handle<Mote>>,
    /// The bodies that they can push and replace.
    pub blocks: Vec<Handle<Block>>,
    /// By player: every press of `fire`.
    pub shots: Vec<u32>,
    pub notice: SyncVar<u32>,
    pub ledger: SyncList<u64>,
    /// Whether the authority keeps changing those two.
    #[local]
    pub is_chatty: bool,
}

impl FlowState for Skirmish {
    const REQUIRES: Requirements = Requirements::WORLD.physics().session();
}

/// What is left when a match is over.
#[construct]
#[derive(Default)]
pub struct Farewell;

impl FlowState for Farewell {
    const REQUIRES: Requirements = Requirements::NOTHING;
}

impl GameMode for Skirmish {
    const GRACE_PERIOD: u32 = 10 * 512;
}

impl WithSpawnManagement for Skirmish {
    fn spawn_points(&self, _: &Context, soul: &Soul) -> Vec<Transform> {
        vec![Transform::at(Vec3::new(
            fx!(3) * (soul.player() % 16) as i32,
            fx!(1),
            fx!(3) * (soul.player() / 16) as i32,
        ))]
    }

    fn spawn_body(
        &mut self,
        ctx: &mut Context,
        _: u32,
        transform: Transform,
    ) -> tnx::Result<EntityId> {
        Ok(ctx
            .spawn(Hero {
                transform,
                collider: Collider::capsule(fx!(0.4), fx!(1.8)),
                ..Hero::default()
            })?
            .into())
    }
}

fn mote(ctx: &mut Context) -> tnx::Result<Handle<Mote>> {
    let rng = ctx.rng();
    let position = rng.direction() * rng.range(fx!(0), fx!(50));
    let velocity = rng.direction() * rng.range(fx!(1), fx!(5));
    ctx.spawn(Mote {
        transform: Transform::at(position),
        drift: Drift { velocity },
    })
}

fn block(ctx: &mut Context, height: Fixed32) -> tnx::Result<Handle<Block>> {
    let x = ctx.rng().range(fx!(1), fx!(2));
    ctx.spawn(Block {
        transform: Transform::at(Vec3::new(x, height, fx!(1))),
        ..Block::default()
    })
}

#[construct]
impl Skirmish {
    fn post_initialize(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        self.shots = vec![0; ctx.players() as usize];
        for _ in 0..32 {
            self.targets.push(mote(ctx)?);
        }
        let mut floor = Block::default();
        floor.transform.position.y = fx!(-0.5);
        floor.collider.size = Vec3::new(fx!(400), fx!(1), fx!(400));
        floor.body.kind = BodyKind::Static;
        ctx.spawn(floor)?;
        for level in 0..5 {
            self.blocks.push(block(ctx, fx!(0.6) + fx!(1.1) * level)?);
        }
        Ok(())
    }

    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for player in 0..ctx.players() {
            let body = ctx.soul(player).and_then(Soul::body);
            if let Some(hero) = body.and_then(EntityId::typed) {
                self.steer(ctx, player, hero)?;
            }
        }
        Ok(())
    }

    fn authority_update(&mut self, authority: &mut Authority) {
        if self.is_chatty && authority.tick().is_multiple_of(301) {
            self.notice.update(|value| *value += 1);
            self.ledger.push(authority.tick());
        }
    }
}

impl Skirmish {
    fn steer(&mut self, ctx: &mut Context, player: u32, hero: Handle<Hero>) -> tnx::Result<()> {
        let pad: Pad = ctx.input(player);
        let walk = Vec3::new(pad.x.value(), fx!(0), pad.z.value()) * 6;
        ctx.update(hero, |hero| {
            hero.character.walk = walk;
            (hero.aim.yaw, hero.aim.pitch) = (pad.yaw.value(), pad.pitch.value());
        })?;
        if pad.fire.pressed() {
            self.shots[player as usize] += 1;
            let at = ctx.rng().range(0, self.targets.len() as u32) as usize;
            ctx.update(self.targets[at], |mote| mote.drift.velocity = walk)?;
            ctx.apply_impulse(self.blocks[at % 5], walk / 4)?;
        }
        if pad.jump.pressed() {
            let at = ctx.rng().range(0, self.targets.len() as u32) as usize;
            ctx.despawn(self.targets[at])?;
            self.targets[at] = mote(ctx)?;
            if let Some(replaced) = self.blocks.get_mut(at) {
                ctx.despawn(*replaced)?;
                *replaced = block(ctx, fx!(2))?;
            }
        }
        if pad.travel.pressed() {
            ctx.travel(Travel::to::<Self>())?;
        }
        if pad.disband.pressed() {
            ctx.travel(Travel::to::<Self>().new_session())?;
        }
        Ok(())
    }
}

/// A world in its first state, with this many more motes. A client needs none.
pub fn world(players: u32, motes: usize) -> World {
    let mut world = World::builder()
        .capacity(1 << 17)
        .local_capacity(16)
        .build()
        .unwrap();
    world.declare_input::<Pad>(players).unwrap();
    world.declare_flow(Flow::new().state::<Skirmish>()).unwrap();
    for _ in 0..motes {
        mote(&mut world).unwrap();
    }
    world
}

pub fn skirmish(world: &World) -> &Skirmish {
    world.construct(world.find::<Skirmish>().unwrap()).unwrap()
}

/// A player who never rests: all four axes move at every sample, and each button is tapped several
/// times a second.
pub fn restless(tick: u64, player: u32) -> Pad {
    let tick = tick + 1009 * u64::from(player);
    let wave = |degrees: Fixed32| (Angle::from_degrees(degrees) * tick as i32).sin();
    let mut pad = Pad::default();
    pad.x.set(wave(fx!(0.7)));
    pad.z.set(wave(fx!(0.53)));
    pad.yaw.set(wave(fx!(1.1)));
    pad.pitch.set(wave(fx!(0.9)));
    pad.fire.set(tick % 97 < 30);
    pad.jump.set(tick % 173 < 40);
    pad
}

/// Makes each of a world's own players restless.
pub fn busy(world: &mut World) {
    for player in world.local_players().to_vec() {
        let pad = restless(world.tick(), player);
        world.send_actions(player, &pad).unwrap();
    }
}
