//! What is only looked at: cameras, light and sparks. All of it is local, and runs in Scalar Update.

use super::TEAM_COLORS;
use super::battle::Battle;
use super::fighters::Struck;
use tnx::Rng;
use tnx::prelude::*;

/// Each level has one, and so its own time of day.
#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Weather {
    pub sun: Sun,
    pub sky: Sky,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Lantern {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub light: PointLight,
}

#[component(tier = Volatile)]
#[derive(Default)]
pub struct Flight {
    pub velocity: Vec3,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Spark {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub flight: Flight,
}

#[entity]
impl Spark {
    fn scalar_update(&mut self, tick: &Tick) {
        self.flight.velocity.y -= fx!(20) * tick.dt();
        self.transform.position += self.flight.velocity * tick.dt();
        self.look.scale = self.look.scale.damp(fx!(1.5), tick.dt());
        if self.transform.position.y < fx!(0) {
            tick.despawn(tick.handle());
        }
    }
}

/// Every level makes one. Its fields are local, so each machine has its own cameras.
#[construct]
pub struct Director {
    #[local]
    cameras: [FollowCamera; Camera::MAX_SHOWN],
    /// Where each camera's fighter was last, which it watches until the next appears.
    #[local]
    subjects: [Transform; Camera::MAX_SHOWN],
}

#[construct]
impl Director {
    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for notice in ctx.notices::<Struck>() {
            if notice.status == Status::Predicted {
                throw_sparks(
                    ctx,
                    notice.event,
                    Rng::new(notice.tick).fork(notice.event.team),
                );
            }
        }
        let bodies: Vec<_> = ctx.local_souls().map(Soul::body).collect();
        if !ctx.is_in::<Battle>() || !(2..=Camera::MAX_SHOWN).contains(&bodies.len()) {
            let target = Vec3::Z * fx!(1.2);
            let pitch = Angle::from_degrees(fx!(52));
            return ctx.show(Camera::orbit(target, fx!(30), Angle::ZERO, pitch));
        }
        // Half of the screen is a narrow view, so it is from further away.
        let distance = if bodies.len() == 2 { 8 } else { 5 };
        let offset = Vec3::new(fx!(0), fx!(3), fx!(2.2)) * distance;
        // Each camera that is shown gets a part of the screen.
        for (seat, body) in bodies.into_iter().enumerate() {
            if let Some(transform) = body.and_then(|body| ctx.component(body)) {
                self.subjects[seat] = transform;
            }
            let camera = &mut self.cameras[seat];
            (camera.offset, camera.turns) = (offset, false);
            ctx.show(camera.follow(self.subjects[seat], ctx.dt()))?;
        }
        Ok(())
    }
}

fn throw_sparks(ctx: &mut Context, struck: Struck, mut rng: Rng) {
    for _ in 0..if struck.is_fatal { 40 } else { 10 } {
        let color = TEAM_COLORS[struck.team as usize % 2];
        let spark = Spark {
            transform: Transform {
                position: struck.position,
                rotation: Quat::from_axis_angle(rng.direction(), rng.angle()),
            },
            look: Look {
                mesh: Mesh::Cube,
                scale: Vec3::ONE * rng.range(fx!(0.1), fx!(0.3)),
                color: color.lerp(Color::hex(0xffd070), rng.next_fixed()),
            },
            material: Material::glowing(fx!(2)),
            flight: Flight {
                velocity: rng.direction() * rng.range(fx!(2), fx!(7)) + Vec3::Y * fx!(5),
            },
        };
        // With no room left there are fewer sparks, and the game is the same.
        if ctx.spawn(spark).is_err() {
            return;
        }
    }
}
