//! The cameras, the weather and the flash and the sparks of each blast. Nothing here can change the game.

use super::bolts::Blast;
use super::heroes;
use tnx::prelude::*;
use tnx::{Bloom, Particles};

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Weather {
    pub sun: Sun,
    pub sky: Sky,
    pub bloom: Bloom,
}

#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Flash {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub light: PointLight,
}

#[entity]
impl Flash {
    fn pre_physics(&mut self, tick: &Tick) {
        self.look.scale += Vec3::splat(fx!(16)) * tick.dt();
        self.material.glow = self.material.glow.damp(fx!(14), tick.dt());
        self.light.brightness = self.light.brightness.damp(fx!(14), tick.dt());
        if self.look.scale.x > fx!(4.4) {
            tick.despawn(tick.handle());
        }
    }
}

#[construct]
#[derive(Default)]
pub struct Director {
    /// Where each camera last saw its hero.
    #[local]
    targets: [Vec3; Camera::MAX_SHOWN],
}

#[construct]
impl Director {
    fn scalar_update(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        let mut players: Vec<u32> = ctx.local_souls().map(Soul::player).collect();
        if players.is_empty() {
            players.push(0);
        }
        for (target, player) in self.targets.iter_mut().zip(players) {
            let drawn = heroes::of(ctx, player).and_then(|(hero, _)| ctx.drawn_transform(hero));
            *target = drawn.map_or(*target, |drawn| drawn.position.with_y(fx!(1)));
            let target = *target - Vec3::Z * 4;
            let pitch = Angle::from_degrees(fx!(26));
            let camera = Camera::orbit(target, fx!(36), Angle::ZERO, pitch);
            ctx.show(camera.field_of_view(Angle::from_degrees(fx!(56))))?;
        }

        // The first news of each blast.
        let notices = ctx.notices::<Blast>();
        for notice in notices.iter().filter(|it| it.status == Status::Predicted) {
            let Blast { position, color } = notice.event;
            let mut flash = Flash::default();
            flash.transform.position = position;
            flash.look.mesh = Mesh::Sphere;
            flash.look.color = Color::rgba(255, 170, 70, 110);
            flash.material.glow = fx!(12);
            (flash.light.color, flash.light.brightness) = (color, fx!(60));
            ctx.spawn(flash)?;
        }
        ctx.burst_on(|Blast { position, .. }| Particles {
            count: 600,
            scatter: fx!(9),
            ..Particles::at(position)
        })
    }
}
