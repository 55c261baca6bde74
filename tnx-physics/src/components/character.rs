//! A body that walks.

use smart_default::SmartDefault;
use tnx::{Angle, EntityId, Fixed32, Vec3, component, fx};

use crate::jolt::{CharacterSpec, floats};
use crate::limits::{Checked, within};

/// Makes the body of a [`Collider`](crate::Collider), usually a capsule, walk: it slides along walls,
/// climbs slopes and steps, rides platforms and pushes loose bodies. Up is +Y.
///
/// Each step writes its position, and turns it as far as its ground turns. Its rotation does not
/// turn its shape. [`Push`](crate::Push) knocks it about.
///
/// The default is a person of 70 kg, who manages slopes of 50° and steps of 0.4 m.
#[component(tier = Temporal, group = Phys, name = "tnx::Character")]
#[derive(SmartDefault)]
pub struct Character {
    /// The velocity at which it tries to move over the ground, until this is changed.
    pub walk: Vec3,
    /// The speed of a jump. The next step takes it, leaves zero, and jumps if it stands.
    pub jump: Fixed32,
    /// The steepest slope that it can stand on, from 1° to 89°.
    #[default(Angle::from_degrees(fx!(50)))]
    pub max_slope: Angle,
    /// The highest step that it walks up or down, in metres.
    #[default(fx!(0.4))]
    pub step_height: Fixed32,
    /// The kilograms that it puts on what it stands on.
    #[default(fx!(70))]
    pub mass: Fixed32,
    /// The newtons with which it pushes.
    #[default(fx!(100))]
    pub strength: Fixed32,
    /// How much of the world's gravity along Y it feels.
    #[default(fx!(1))]
    pub gravity_scale: Fixed32,
    /// Its upward speed from jumps and falls. Set it, and clear `ground`, to launch it.
    pub rise: Fixed32,
    /// How fast the last step moved it.
    pub velocity: Vec3,
    /// What it stood on after the last step.
    pub ground: Option<EntityId>,
}

impl Character {
    pub(crate) fn check(&self) -> Checked {
        within("max_slope", self.max_slope.to_degrees(), fx!(1)..=fx!(89))?;
        within("step_height", self.step_height, fx!(0)..=fx!(100))?;
        within("mass", self.mass, fx!(0)..=fx!(100000))?;
        within("strength", self.strength, fx!(0)..=fx!(100000))?;
        within("gravity_scale", self.gravity_scale, fx!(-1000)..=fx!(1000))
    }

    pub(crate) fn spec(&self) -> CharacterSpec {
        CharacterSpec {
            walk: floats(self.walk).map(|speed| speed.clamp(-500.0, 500.0)),
            jump: self.jump.to_num(),
            max_slope: self.max_slope.to_radians().to_num(),
            step_height: self.step_height.to_num(),
            mass: self.mass.to_num(),
            strength: self.strength.to_num(),
            gravity_scale: self.gravity_scale.to_num(),
        }
    }
}
