//! Catapults throw boulders over the battle. A wall that one hits falls, and opens a way into the town.

use super::herald::Herald;
use super::land;
use super::soldiers::{Soldier, Wound};
use tnx::prelude::*;

/// The middle of the town's south wall, and the seconds that a boulder takes to get there.
const TARGET: Vec3 = Vec3::new(fx!(0), fx!(7), fx!(-174));
const FLIGHT: i32 = 7;

#[entity]
#[derive(Default)]
pub struct Wall {
    pub transform: Transform,
    pub look: Look,
    pub collider: Collider,
    pub body: RigidBody,
}

#[entity]
#[derive(Default)]
pub struct Catapult {
    pub transform: Transform,
    pub look: Look,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Fuse(pub Timer);

#[entity]
#[derive(Default)]
pub struct Boulder {
    pub transform: Transform,
    pub look: Look,
    pub collider: Collider,
    pub body: RigidBody,
    pub fuse: Fuse,
}

#[entity]
impl Boulder {
    /// It crushes whoever it rolls over.
    #[every(32)]
    fn post_physics(&mut self, tick: &Tick) {
        for soldier in tick.neighbours::<Soldier>(self.transform.position, fx!(2)) {
            tick.send(soldier.handle(), Wound(100));
        }
        if self.fuse.0.advance(tick.dt()) {
            tick.despawn(tick.handle());
        }
    }
}

/// Lets one of the catapults throw.
pub fn throw(ctx: &mut Context) -> tnx::Result<()> {
    let number = ctx.rng().range(0, 4_u32) as usize;
    let Some((_, catapult)) = ctx.iter::<Catapult>().nth(number) else {
        return Ok(());
    };
    let start = catapult.transform.position + Vec3::Y * 6;
    let aim = TARGET + Vec3::X * ctx.rng().range(fx!(-55), fx!(55));
    let mut boulder = Boulder {
        transform: Transform::at(start),
        look: Look {
            mesh: Mesh::Sphere,
            scale: Vec3::splat(fx!(2.4)),
            color: Color::hex(0x55504a),
        },
        collider: Collider::sphere(fx!(1.2)).with_events(),
        body: RigidBody::dynamic(fx!(6000)),
        fuse: Fuse(Timer::once_seconds(fx!(12))),
    };
    boulder.body.new_velocity = Some((aim - start) / FLIGHT + Vec3::Y * fx!(4.905) * FLIGHT);
    (boulder.body.linear_damping, boulder.body.continuous) = (fx!(0), true);
    ctx.spawn(boulder).map(drop)
}

/// Knocks down each standing wall that a boulder has hit since the last step.
pub fn breach(ctx: &mut Context) -> tnx::Result<()> {
    for contact in ctx
        .events::<ContactBegan>()
        .filter(|contact| contact.speed > fx!(10))
    {
        let is_standing = |wall: &Handle<Wall>| {
            ctx.get(*wall)
                .is_some_and(|it| it.body.kind == BodyKind::Static)
        };
        if let Some(wall) = contact.other.typed().filter(is_standing) {
            ctx.update(wall, |wall| {
                wall.body.kind = BodyKind::Dynamic;
                wall.body.new_spin = Some(Vec3::X * fx!(-1.5));
                wall.body.new_velocity = Some(Vec3::Z * -5 + Vec3::Y * 2);
            })?;
            land::survey(ctx)?;
            Herald::tell(ctx, "A wall has fallen".to_owned(), None)?;
        }
    }
    Ok(())
}
