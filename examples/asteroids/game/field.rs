//! The playing field and its horde. Rocks and bullets are entities: many, alike, and swept together.
//! The field lies on the XZ plane, and what leaves one edge comes back at the other.

use super::sparks::Blast;
use tnx::Rng;
use tnx::prelude::*;

/// Metres from the middle of the field to its sides.
pub const HALF_WIDTH: Fixed32 = fx!(32);
/// Metres from the middle of the field to its far and near edges.
pub const HALF_DEPTH: Fixed32 = fx!(18);

/// Temporal components are simulation state: hashed, saved and rolled back.
#[component(tier = Temporal)]
#[derive(Default)]
pub struct Drift {
    pub velocity: Vec3,
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Boulder {
    /// From 1 to [`Rock::LARGEST`]. A rock splits into two of the next size down.
    pub size: i32,
    /// Radians a second about each axis.
    pub spin: Vec3,
}

/// A `Transform` and a `Look` get an entity drawn, and a `Hitbox` lets spatial queries find it.
#[entity]
#[derive(Default)]
pub struct Rock {
    pub transform: Transform,
    pub look: Look,
    pub hitbox: Hitbox,
    pub drift: Drift,
    pub boulder: Boulder,
}

#[entity]
impl Rock {
    /// Hooks are found by name. This one is written for one rock, and runs on 8 or 16 at a time.
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position = wrap(self.transform.position + self.drift.velocity * tick.dt());
        self.transform.rotation = self
            .transform
            .rotation
            .integrate(self.boulder.spin, tick.dt());
    }
}

impl Rock {
    pub const LARGEST: i32 = 3;

    /// A rock that heads anywhere. Smaller ones are faster, and glow hotter.
    pub fn new(size: i32, position: Vec3, rng: &mut Rng) -> Self {
        let (radius, speed, color) = match size {
            1 => (fx!(0.7), fx!(7), 0xffb454),
            2 => (fx!(1.3), fx!(5), 0xe0705a),
            _ => (fx!(2.3), fx!(3), 0xa89ab8),
        };
        let mut side = || radius * rng.range(fx!(1.25), fx!(1.75));
        let scale = Vec3::new(side(), side(), side());
        Self {
            transform: Transform {
                position,
                rotation: Quat::from_axis_angle(rng.direction(), rng.angle()),
            },
            look: Look {
                mesh: model!("kit.glb#Rock"),
                scale,
                color: Color::hex(color),
            },
            hitbox: Hitbox { radius },
            drift: Drift {
                velocity: forward(rng.angle()) * speed * rng.range(fx!(0.7), fx!(1.3)),
            },
            boulder: Boulder {
                size,
                spin: rng.direction() * speed / 3,
            },
        }
    }
}

#[component(tier = Temporal)]
#[derive(Default)]
pub struct Fuse {
    pub timer: Timer,
}

#[entity]
#[derive(Default)]
pub struct Bullet {
    pub transform: Transform,
    pub look: Look,
    pub material: Material,
    pub light: PointLight,
    pub hitbox: Hitbox,
    pub drift: Drift,
    pub fuse: Fuse,
}

#[entity]
impl Bullet {
    fn pre_physics(&mut self, tick: &Tick) {
        self.transform.position = wrap(self.transform.position + self.drift.velocity * tick.dt());
        // A hook changes only its own entity. The rest it asks for, and the end of the tick does it.
        if self.fuse.timer.advance(tick.dt()) {
            tick.despawn(tick.handle());
            tick.emit(Blast {
                position: self.transform.position,
                color: self.look.color,
                sparks: 4,
            });
        }
    }
}

impl Bullet {
    /// Metres a second. That is 0.6 m between two checks for overlaps, too little to skip a rock.
    pub const SPEED: Fixed32 = fx!(38);

    pub fn new(position: Vec3, heading: Angle) -> Self {
        let color = Color::hex(0x40ffd8);
        Self {
            transform: Transform {
                position,
                rotation: Quat::from_rotation_y(heading),
            },
            look: Look {
                mesh: Mesh::Sphere,
                scale: Vec3::new(fx!(0.35), fx!(0.35), fx!(1.2)),
                color,
            },
            material: Material::glowing(fx!(2)),
            light: PointLight {
                color,
                brightness: fx!(10),
                range: fx!(9),
            },
            hitbox: Hitbox { radius: fx!(0.25) },
            drift: Drift {
                velocity: forward(heading) * Self::SPEED,
            },
            fuse: Fuse {
                timer: Timer::once_seconds(fx!(0.7)),
            },
        }
    }
}

/// The way that `heading` faces: up the screen at zero, and turning to the left.
pub fn forward(heading: Angle) -> Vec3 {
    Vec3::new(-heading.sin(), fx!(0), -heading.cos())
}

/// Brings a position back on to the field. `#[wide]` lets hooks call a function.
#[wide]
pub fn wrap(position: Vec3) -> Vec3 {
    Vec3::new(
        (position.x + HALF_WIDTH).rem_euclid(HALF_WIDTH * 2) - HALF_WIDTH,
        position.y,
        (position.z + HALF_DEPTH).rem_euclid(HALF_DEPTH * 2) - HALF_DEPTH,
    )
}
