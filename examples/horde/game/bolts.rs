//! Bolts fly until they meet something, and then blow up ghouls and crates alike.

use super::ghouls::Ghoul;
use super::heroes::{self, Hero};
use tnx::prelude::*;

const SPEED: Fixed32 = fx!(48);
const BLAST_RADIUS: Fixed32 = fx!(2.2);

/// Whatever can be knocked over.
#[entity]
#[derive(Default)]
pub struct Crate {
    pub transform: Transform,
    pub look: Look,
    pub hitbox: Hitbox,
    pub collider: Collider,
    pub body: RigidBody,
}

#[entity(tier = Static)]
#[derive(Default)]
pub struct Ground {
    pub transform: Transform,
    pub look: Look,
    pub collider: Collider,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Flight {
    pub player: u32,
    pub velocity: Vec3,
    pub fuse: Timer,
}

#[entity]
#[derive(Default)]
pub struct Bolt {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub flight: Flight,
}

#[event]
pub struct Blast {
    pub position: Vec3,
    pub color: Color,
}

#[entity]
impl Bolt {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.flight.velocity * tick.dt();
        if self.flight.fuse.advance(tick.dt()) {
            tick.despawn(tick.handle());
        }
    }
}

impl Bolt {
    pub fn new(player: u32, hero: &Hero) -> Self {
        Self {
            transform: hero.transform,
            look: Look {
                mesh: Mesh::Sphere,
                scale: Vec3::new(fx!(0.25), fx!(0.25), fx!(1.6)),
                color: hero.look.color,
            },
            material: Material::glowing(fx!(6)),
            flight: Flight {
                player,
                velocity: hero.transform.rotation * -Vec3::Z * SPEED,
                fuse: Timer::once_seconds(fx!(0.8)),
            },
        }
    }

    /// Where it meets a ghoul or a solid thing before the next physics step, if it does.
    fn impact(&self, ctx: &Context) -> Option<Vec3> {
        let from = self.transform.position;
        let to = from + self.flight.velocity * ctx.dt().seconds();
        let others = match heroes::of(ctx, self.flight.player) {
            Some((shooter, _)) => Filter::SOLID.without(shooter),
            None => Filter::SOLID,
        };
        // A hero fires from above the shortest ghouls' heads.
        let drop = Vec3::Y * fx!(0.4);
        match ctx.raycast::<Ghoul>(from - drop, to - drop) {
            Some(hit) => Some(hit.point + drop),
            None => Some(ctx.cast_ray(from, to, others)?.point),
        }
    }
}

/// Blows up each bolt that hits, and adds the ghouls that it takes to its player's kills.
pub fn detonate(ctx: &mut Context, kills: &mut [u32]) -> tnx::Result<()> {
    for (handle, bolt) in ctx.iter::<Bolt>().collect::<Vec<_>>() {
        if let Some(position) = bolt.impact(ctx) {
            ctx.despawn(handle)?;
            kills[bolt.flight.player as usize] += blast(ctx, position, BLAST_RADIUS)?;
            let color = bolt.look.color;
            ctx.emit(Blast { position, color });
        }
    }
    Ok(())
}

/// Throws the crates at `centre` outward, destroys the ghouls within `radius`, and counts those.
pub fn blast(ctx: &mut Context, centre: Vec3, radius: Fixed32) -> tnx::Result<u32> {
    let reach = Collider::sphere(BLAST_RADIUS / 2);
    for body in ctx.bodies_in(&reach, Transform::at(centre), Filter::SOLID)? {
        if let Some(own) = body.typed::<Crate>().and_then(|handle| ctx.get(handle)) {
            let away = (own.transform.position - centre).normalize();
            ctx.apply_impulse_at(body, away * 9 + Vec3::Y * 4, centre)?;
        }
    }
    let mut ghouls = Vec::new();
    ctx.within_radius::<Ghoul>(centre, radius, &mut ghouls);
    for &ghoul in &ghouls {
        ctx.despawn(ghoul)?;
    }
    Ok(ghouls.len() as u32)
}
