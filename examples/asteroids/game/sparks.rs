//! Explosions. They are only for show, so they are Volatile: drawn, but outside the simulation.

use tnx::prelude::*;

/// Entities and constructs emit events, and any construct can read them in the next tick.
#[event]
pub struct Blast {
    pub position: Vec3,
    pub color: Color,
    pub sparks: i32,
}

#[component(tier = Volatile)]
#[derive(Default)]
pub struct Ember {
    pub velocity: Vec3,
}

/// `tier = Volatile` lowers the built-in `Transform`, which would make this simulation state.
#[entity(tier = Volatile)]
#[derive(Default)]
pub struct Spark {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub ember: Ember,
}

#[entity]
impl Spark {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position += self.ember.velocity * tick.dt();
        self.ember.velocity = self.ember.velocity.damp(fx!(2), tick.dt());
        self.look.scale = self.look.scale.damp(fx!(1.8), tick.dt());
        if self.look.scale.x < fx!(0.06) {
            tick.despawn(tick.handle());
        }
    }
}

/// Turns each [`Blast`] into sparks. With no view, it costs no entity.
#[construct]
#[derive(Default)]
pub struct Fireworks {}

#[construct]
impl Fireworks {
    fn pre_physics(&mut self, ctx: &mut Context) -> tnx::Result<()> {
        for blast in ctx.events::<Blast>() {
            // Bigger blasts throw their sparks farther.
            let reach = Fixed32::from_num(blast.sparks).sqrt() * fx!(1.6);
            for _ in 0..blast.sparks {
                let rng = ctx.rng();
                let white_hot = rng.chance(fx!(0.25));
                let spark = Spark {
                    transform: Transform::at(blast.position),
                    look: Look {
                        mesh: Mesh::Cube,
                        scale: Vec3::ONE * rng.range(fx!(0.15), fx!(0.5)),
                        color: if white_hot {
                            Color::hex(0xfff4d0)
                        } else {
                            blast.color
                        },
                    },
                    material: Material::glowing(fx!(1.2)),
                    ember: Ember {
                        velocity: rng.direction() * rng.range(reach / 5, reach),
                    },
                };
                ctx.spawn(spark)?;
            }
        }
        Ok(())
    }
}
