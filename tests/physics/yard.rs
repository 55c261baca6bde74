//! A game in which input can do everything to bodies, joints and characters. What gameplay sees of
//! physics goes into a construct, so the hash covers the order of contacts and hits too.

use tnx::prelude::*;
use tnx::{Entity, Rng};

use crate::stage::*;

macro_rules! deeds {
    ($($deed:ident)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
        pub enum Deed {
            #[default]
            Nothing,
            $($deed,)*
            Turn,
            Whistle,
        }

        /// Those that reach physics.
        pub const DEEDS: [Deed; 24] = [$(Deed::$deed),*];
    };
}

deeds! {
    SpawnBody DespawnBody SpawnJoint DespawnJoint SpawnCharacter DespawnCharacter Friction Reshape
    Weigh ChangeKind Relayer Deactivate Teleport Banish Force Shoot Walk Motor MoveWall Spoil
    Attach Detach Shove SpawnThread
}

#[input]
pub struct Will {
    /// It changes on every tick, so that the other two count on every tick.
    pub beat: Button,
    pub deed: Deed,
    pub seed: u32,
}

pub fn will(tick: u64, deed: Deed, seed: u32) -> Will {
    let mut will = Will::idle();
    will.beat.set(tick.is_multiple_of(2));
    (will.deed, will.seed) = (deed, seed);
    will
}

/// On one tick in `rarity`, any deed.
pub fn whim(tick: u64, seed: u64, rarity: u32) -> Will {
    let mut rng = Rng::new(seed << 32 | tick);
    let at = rng.range(0, rarity * DEEDS.len() as u32) as usize;
    let deed = DEEDS.get(at).copied().unwrap_or_default();
    will(tick, deed, rng.next_u32())
}

pub fn play(world: &mut World, will: Will) {
    world.send_actions(0, &will).unwrap();
    world.step();
}

fn any<E: Entity>(ctx: &Context, rng: &mut Rng) -> Option<Handle<E>> {
    let at = rng.range(0, ctx.count::<E>().max(1) as u32);
    Some(ctx.iter::<E>().nth(at as usize)?.0)
}

fn spot(rng: &mut Rng) -> Vec3 {
    let mut across = || rng.range(fx!(-2), fx!(2));
    Vec3::new(across(), across() / 2 + fx!(1.6), across())
}

pub fn form(rng: &mut Rng) -> Collider {
    let forms = [
        Collider::cuboid(v(0.8, 0.6, 1)),
        Collider::sphere(fx!(0.45)),
        Collider::capsule(fx!(0.3), fx!(1.2)),
        Collider::cylinder(fx!(0.4), fx!(0.7)),
        Collider::of(spike()),
        Collider::of(Geometry::named("bin")),
    ];
    forms[(rng.range(0, 16_u32) / 3) as usize].with_events()
}

fn thrown(rng: &mut Rng) -> Prop {
    let mut prop = prop(spot(rng), form(rng));
    prop.rigid.continuous = rng.chance(fx!(0.3));
    prop.rigid.new_velocity = Some(rng.direction() * if prop.rigid.continuous { 40 } else { 4 });
    prop
}

fn tie(ctx: &mut Context, rng: &mut Rng) -> Option<()> {
    let kinds = [
        Joint::default(),
        Joint::hinge(Vec3::Y, Vec3::X).limited(fx!(-40), fx!(40)),
        Joint::slider(Vec3::Z).limited(fx!(-1), fx!(1)),
        Joint::distance(Vec3::Y),
        Joint::ball(Vec3::Y),
        Joint::cone(Vec3::X, Vec3::X, fx!(25)),
    ];
    let mut joint = kinds[rng.range(0, 6_u32) as usize].holding(any::<Prop>(ctx, rng)?);
    if rng.chance(fx!(0.8)) {
        joint = joint.to(any::<Prop>(ctx, rng)?);
    }
    ctx.spawn(Tether { joint }).ok().map(drop)
}

/// A body, a character, a lift or a wall, which may itself be attached.
fn any_collider(ctx: &Context, rng: &mut Rng) -> Option<EntityId> {
    Some(match rng.range(0, 6_u32) {
        0 => any::<Walker>(ctx, rng)?.into(),
        1 => any::<Lift>(ctx, rng)?.into(),
        2 => any::<Wall>(ctx, rng)?.into(),
        _ => any::<Prop>(ctx, rng)?.into(),
    })
}

fn change_prop(prop: &mut Prop, deed: Deed, rng: &mut Rng) {
    let Prop {
        transform,
        collider,
        rigid,
        ..
    } = prop;
    match deed {
        Deed::Friction => {
            (collider.friction, collider.restitution) = (rng.next_fixed(), rng.next_fixed());
        }
        Deed::Reshape => *collider = form(rng),
        Deed::Weigh => (rigid.mass, rigid.upright) = (rng.next_fixed() + fx!(2), !rigid.upright),
        Deed::ChangeKind => {
            rigid.kind = match rigid.kind {
                BodyKind::Dynamic if rng.chance(fx!(0.5)) => BodyKind::Kinematic,
                BodyKind::Dynamic => BodyKind::Static,
                _ => BodyKind::Dynamic,
            };
        }
        Deed::Relayer => (collider.layer, collider.mask) = (1, collider.mask ^ 2),
        Deed::Teleport => transform.position = spot(rng),
        Deed::Banish => {
            transform.position.x = tnx::physics::RANGE - fx!(1);
            rigid.new_velocity = Some(v(40, 0, 0));
        }
        Deed::Force => (rigid.force, rigid.torque) = (rng.direction() * 6, rng.direction()),
        _ => collider.size.x = -collider.size.x,
    }
}

#[construct]
#[derive(Default)]
pub struct Keeper {
    /// All that it has been told, in order.
    heard: u64,
    pub contacts: u32,
    pub hits: u32,
}

impl Keeper {
    fn hear(&mut self, news: impl std::fmt::Debug) {
        let text = format!("{news:?}");
        self.heard = (text.bytes()).fold(self.heard, |sum, byte| {
            sum.wrapping_mul(31).wrapping_add(byte.into())
        });
    }

    fn shoot(&mut self, ctx: &mut Context, rng: &mut Rng) -> Option<()> {
        let target = place(ctx, any::<Prop>(ctx, rng)?);
        let from = target + rng.direction() * 5;
        let probe = Collider::sphere(fx!(0.4));
        self.hear(ctx.cast_shape(&probe, Transform::at(from), target, Filter::SOLID));
        self.hear(ctx.bodies_in(&probe, Transform::at(target), Filter::SOLID));
        for hit in ctx.cast_ray_all(from, target, Filter::SOLID) {
            self.hear((hit, ctx.velocity(hit.entity)));
            self.hits += 1;
            // It may be a wall.
            let _ = ctx.apply_impulse_at(hit.entity, target - from, hit.point);
        }
        Some(())
    }

    fn act(&mut self, ctx: &mut Context, deed: Deed, rng: &mut Rng) -> Option<()> {
        match deed {
            Deed::Nothing => Some(()),
            Deed::Whistle => {
                self.hear(deed);
                Some(())
            }
            Deed::SpawnBody => ctx.spawn(thrown(rng)).ok().map(drop),
            Deed::DespawnBody => ctx.despawn(any::<Prop>(ctx, rng)?).ok(),
            Deed::SpawnJoint => tie(ctx, rng),
            Deed::DespawnJoint => ctx.despawn(any::<Tether>(ctx, rng)?).ok(),
            Deed::SpawnCharacter => ctx.spawn(walker(spot(rng), Vec3::X)).ok().map(drop),
            Deed::DespawnCharacter => ctx.despawn(any::<Walker>(ctx, rng)?).ok(),
            Deed::Attach => {
                let parent = any_collider(ctx, rng)?;
                let mut collider = form(rng);
                collider.sensor = rng.chance(fx!(0.3));
                fit(ctx, parent, rng.direction(), collider);
                Some(())
            }
            Deed::Detach => {
                let (wall, _) = ctx
                    .iter::<Wall>()
                    .find(|(own, _)| ctx.parent(*own).is_some())?;
                ctx.detach(wall).ok()
            }
            Deed::Shove => ctx
                .apply_impulse(any_collider(ctx, rng)?, rng.direction() * 20)
                .ok(),
            Deed::SpawnThread => {
                let joint = Joint::ball(Vec3::Y).holding(any::<Prop>(ctx, rng)?);
                let breakable = Breakable::above(rng.range(fx!(5), fx!(80)));
                ctx.spawn(Thread { joint, breakable }).ok().map(drop)
            }
            Deed::Shoot => self.shoot(ctx, rng),
            Deed::Deactivate => {
                let prop = any::<Prop>(ctx, rng)?;
                let is_active = ctx.flags(prop)?.contains(Flags::ACTIVE);
                ctx.set_flags(prop, Flags::ACTIVE, !is_active).ok()
            }
            Deed::Walk => (ctx.update(any::<Walker>(ctx, rng)?, |own| {
                own.character.walk = rng.direction().with_y(fx!(0)) * 3;
                own.character.jump = fx!(3);
            }))
            .ok(),
            Deed::Turn => (ctx.update(any::<Walker>(ctx, rng)?, |own| {
                own.transform.rotation = Quat::from_rotation_y(rng.angle());
            }))
            .ok(),
            Deed::Motor => (ctx.update(any::<Tether>(ctx, rng)?, |own| {
                (own.joint.motor_speed, own.joint.motor_force) = (rng.next_fixed(), fx!(9));
            }))
            .ok(),
            Deed::MoveWall => (ctx.update(any::<Wall>(ctx, rng)?, |own| {
                own.transform.position = spot(rng).with_y(fx!(0.2));
            }))
            .ok(),
            _ => (ctx.update(any::<Prop>(ctx, rng)?, |own| change_prop(own, deed, rng))).ok(),
        }
    }
}

#[construct]
impl Keeper {
    fn pre_physics(&mut self, ctx: &mut Context) {
        for contact in ctx.events::<ContactBegan>() {
            self.hear(contact);
            self.contacts += 1;
        }
        ctx.events::<ContactEnded>().for_each(|e| self.hear(e));
        ctx.events::<BodyLost>().for_each(|e| self.hear(e));
        ctx.events::<JointBroken>().for_each(|e| self.hear(e));
        let Will { deed, seed, .. } = ctx.input(0);
        self.act(ctx, deed, &mut Rng::new(seed.into()));
    }
}

/// A world with the game's input and geometry, and nothing else.
pub fn empty(builder: WorldBuilder) -> World {
    let _ = (bin(), spike(), sheet(), valley());
    let mut world = builder.build().unwrap();
    world.declare_input::<Will>(1).unwrap();
    world
}

/// A heap of `props` that collide from the first step, on every kind of ground.
pub fn start(builder: WorldBuilder, props: usize) -> World {
    let mut world = empty(builder);
    let rng = &mut Rng::new(7);
    let grounds = [
        (v(0, -1.5, 0), Collider::cuboid(v(60, 2, 60))),
        (v(-4, 0, 0), Collider::of(sheet())),
        (v(3, -0.2, 0), Collider::of(valley())),
    ];
    for (at, collider) in grounds {
        let transform = Transform::at(at);
        (world.spawn(Ground {
            transform,
            collider,
        }))
        .unwrap();
    }
    let mut gate = wall(v(0, 1, 0), v(2, 1, 2));
    gate.collider.sensor = true;
    world.spawn(gate).unwrap();
    world.spawn(wall(v(-1, 0.2, 1), v(2, 1, 0.5))).unwrap();
    world.spawn(lift(v(-1, -0.2, -2), v(0.3, 0.4, 0))).unwrap();
    world.spawn(walker(v(-2, 0.1, 0), Vec3::X * 2)).unwrap();
    for at in 0..props {
        let mut prop = thrown(rng);
        prop.transform.position += v((at / 12 % 4) as f64 * 3.0, 0, (at / 48) as f64 * 3.0);
        let prop = world.spawn(prop).unwrap();
        if at % 8 == 2 {
            fit(&mut world, prop, v(0.5, 0, 0), form(rng));
        }
    }
    for _ in 0..3 {
        tie(&mut world, rng);
    }
    world.create(Keeper::default()).unwrap();
    world
}

/// The hash before each of so many ticks, and after the last, in a world with no history.
pub fn plain_run(props: usize, ticks: u64, script: impl Fn(u64) -> Will) -> Vec<u64> {
    let mut world = start(small(), props);
    let mut hashes = vec![world.hash()];
    for tick in 0..ticks {
        play(&mut world, script(tick));
        hashes.push(world.hash());
    }
    hashes
}
