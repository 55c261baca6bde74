//! How a body moves, and what the game asks of it.

use smart_default::SmartDefault;
use tnx::{Field, Fixed32, Vec3, component, fx};

use crate::limits::{Checked, within};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
pub enum BodyKind {
    /// Forces and collisions. Each step writes its `Transform`, and writing that teleports it.
    #[default]
    Dynamic,
    /// The game, through its `Transform`. It pushes and carries whatever is in its way.
    Kinematic,
    /// Nothing. Writing its `Transform` teleports it.
    Static,
}

/// Makes the body of a [`Collider`](crate::Collider) move.
///
/// Jolt owns its velocity, which [`Physics::velocity`](crate::Physics::velocity) reads. The fields
/// from `new_velocity` on are requests to a dynamic body. An entity's own hooks may make them.
///
/// The default is a dynamic body of 1 kg, with a damping of 0.05.
#[component(tier = Temporal, group = Phys, name = "tnx::RigidBody")]
#[derive(SmartDefault)]
pub struct RigidBody {
    /// What moves it.
    pub kind: BodyKind,
    /// In kilograms, from 0.001 to 100,000.
    #[default(fx!(1))]
    pub mass: Fixed32,
    /// The rate a second at which it loses speed.
    #[default(fx!(0.05))]
    pub linear_damping: Fixed32,
    /// The rate a second at which it loses spin.
    #[default(fx!(0.05))]
    pub angular_damping: Fixed32,
    /// How much of the world's gravity it feels.
    #[default(fx!(1))]
    pub gravity_scale: Fixed32,
    /// Sweeps it along each step, so that it cannot pass through a thin wall at speed.
    pub continuous: bool,
    /// Keeps it from turning.
    pub upright: bool,
    /// It waits where it is spawned until something wakes it.
    pub starts_asleep: bool,
    /// Replaces its velocity, in metres a second. The next step takes it, and leaves `None`.
    pub new_velocity: Option<Vec3>,
    /// Replaces its spin, in radians a second about each axis, in the same way.
    pub new_spin: Option<Vec3>,
    /// In newton seconds, at its centre of mass. The next step takes it, and leaves zero.
    pub impulse: Vec3,
    /// In newton metre seconds, taken in the same way.
    pub angular_impulse: Vec3,
    /// In newtons. It acts in every step until it is changed, and keeps the body awake.
    pub force: Vec3,
    /// In newton metres. It lasts in the same way.
    pub torque: Vec3,
}

impl RigidBody {
    /// A body of `mass` kilograms that falls and collides.
    pub fn dynamic(mass: Fixed32) -> Self {
        Self {
            mass,
            ..Self::default()
        }
    }

    /// A body that follows its `Transform`: a lift, a door.
    pub fn kinematic() -> Self {
        Self {
            kind: BodyKind::Kinematic,
            ..Self::default()
        }
    }

    /// The same, starting at `velocity`.
    #[must_use]
    pub fn with_velocity(mut self, velocity: Vec3) -> Self {
        self.new_velocity = Some(velocity);
        self
    }

    /// As a step leaves it.
    pub(crate) fn served(self) -> Self {
        Self {
            new_velocity: None,
            new_spin: None,
            impulse: Vec3::ZERO,
            angular_impulse: Vec3::ZERO,
            ..self
        }
    }

    pub(crate) fn check(&self) -> Checked {
        within("mass", self.mass, fx!(0.001)..=fx!(100000))?;
        within("linear_damping", self.linear_damping, fx!(0)..=fx!(1000))?;
        within("angular_damping", self.angular_damping, fx!(0)..=fx!(1000))?;
        within("gravity_scale", self.gravity_scale, fx!(-1000)..=fx!(1000))
    }
}
