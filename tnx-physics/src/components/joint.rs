//! A tie between two bodies.

use smart_default::SmartDefault;
use tnx::{EntityId, Field, Fixed32, Vec3, component, fx};

use crate::RANGE;
use crate::limits::{Checked, within};

/// What a [`Joint`] lets its body do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum JointKind {
    /// Nothing.
    #[default]
    Fixed,
    /// Turn about the axis. Its limits are in degrees.
    Hinge,
    /// Slide along the axis. Its limits are in metres.
    Slider,
    /// Anything that keeps its anchor at a distance from the other's: by default the present one.
    Distance,
    /// Turn in any way about the anchor.
    Ball,
    /// The same, while its axis stays within `limits[1]` degrees of where it starts.
    Cone,
}

/// Ties one body to another, or to the world, as they stand at the next step. It may be on the
/// body's own entity or on any other.
///
/// The default fixes its own entity to the world.
#[component(tier = Temporal, group = Phys, name = "tnx::Joint")]
#[derive(SmartDefault)]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// The body that it holds. `None` is the entity that has this component.
    pub body: Option<EntityId>,
    /// What that is tied to. `None` is the world.
    pub other: Option<EntityId>,
    /// Where it holds the body, in the body's frame.
    pub anchor: Vec3,
    /// Where it holds the other, in the other's frame. `None` is where `anchor` is at first, or for
    /// a distance to a body, that body's origin.
    pub other_anchor: Option<Vec3>,
    /// A hinge's, a slider's or a cone's axis, in the body's frame.
    #[default(Vec3::Y)]
    pub axis: Vec3,
    /// The least and the greatest angle, travel or distance. Angles and travel count from the start.
    pub limits: Option<[Fixed32; 2]>,
    /// The speed for a hinge's or a slider's motor, in degrees or metres a second.
    pub motor_speed: Fixed32,
    /// The most torque or force that the motor has. Zero is off; with a speed of zero it is a brake.
    pub motor_force: Fixed32,
    /// Whether the two still collide with each other.
    pub collides: bool,
}

/// Makes the [`Joint`] of the same entity break under a load, with a
/// [`JointBroken`](crate::JointBroken). It stays broken until its kind, bodies or anchors change.
#[component(tier = Temporal, group = Phys, name = "tnx::Breakable")]
pub struct Breakable {
    /// The most newtons that it bears. `Fixed32::MAX` is any.
    pub force: Fixed32,
    /// The most newton metres, in the same way.
    pub torque: Fixed32,
}

/// It never breaks.
impl Default for Breakable {
    fn default() -> Self {
        Self::above(Fixed32::MAX)
    }
}

impl Breakable {
    /// It breaks above `force` newtons, and under no torque.
    pub fn above(force: Fixed32) -> Self {
        Self {
            force,
            torque: Fixed32::MAX,
        }
    }
}

impl Joint {
    /// A hinge through `anchor` along `axis`.
    pub fn hinge(anchor: Vec3, axis: Vec3) -> Self {
        Self {
            kind: JointKind::Hinge,
            anchor,
            axis,
            ..Self::default()
        }
    }

    /// A slider along `axis`.
    pub fn slider(axis: Vec3) -> Self {
        Self {
            kind: JointKind::Slider,
            axis,
            ..Self::default()
        }
    }

    /// A ball and socket at `anchor`.
    pub fn ball(anchor: Vec3) -> Self {
        Self {
            kind: JointKind::Ball,
            anchor,
            ..Self::default()
        }
    }

    /// A ball and socket whose `axis` swings by up to `degrees` to any side.
    pub fn cone(anchor: Vec3, axis: Vec3, degrees: Fixed32) -> Self {
        Self {
            kind: JointKind::Cone,
            axis,
            ..Self::ball(anchor).limited(Fixed32::ZERO, degrees)
        }
    }

    /// A rod to `other_anchor`. With limits from zero it is a rope.
    pub fn distance(other_anchor: Vec3) -> Self {
        Self {
            kind: JointKind::Distance,
            other_anchor: Some(other_anchor),
            ..Self::default()
        }
    }

    /// The same, holding `body` instead of its own entity.
    #[must_use]
    pub fn holding(mut self, body: impl Into<EntityId>) -> Self {
        self.body = Some(body.into());
        self
    }

    /// The same, tied to `other` instead of the world.
    #[must_use]
    pub fn to(mut self, other: impl Into<EntityId>) -> Self {
        self.other = Some(other.into());
        self
    }

    /// The same, within limits.
    #[must_use]
    pub fn limited(mut self, least: Fixed32, most: Fixed32) -> Self {
        self.limits = Some([least, most]);
        self
    }

    /// Whether it holds the same places as another, so that angles go on counting as they did.
    pub(crate) fn has_grip_of(&self, other: &Self) -> bool {
        let grip = |own: &Self| (own.kind, own.body, own.other, own.anchor, own.other_anchor);
        grip(self) == grip(other)
    }

    /// Whether it has a motor that is on, and is not just a brake.
    pub(crate) fn drives(&self) -> bool {
        matches!(self.kind, JointKind::Hinge | JointKind::Slider)
            && self.motor_force > fx!(0)
            && self.motor_speed != fx!(0)
    }

    pub(crate) fn check(&self) -> Checked {
        for anchor in [self.anchor, self.other_anchor.unwrap_or(Vec3::ZERO)] {
            for along in [anchor.x, anchor.y, anchor.z] {
                within("anchor", along, -RANGE..=RANGE)?;
            }
        }
        within("motor_force", self.motor_force, fx!(0)..=Fixed32::MAX)?;
        let reach = match self.kind {
            JointKind::Fixed | JointKind::Ball => return Ok(()),
            JointKind::Distance => {
                let [least, most] = self.limits.unwrap_or_default();
                within("limits[0]", least, fx!(0)..=RANGE)?;
                return within("limits[1]", most, least..=RANGE);
            }
            JointKind::Cone if self.limits.is_none() => {
                return Err("a cone needs `limits`, such as [0, 30]".to_owned());
            }
            JointKind::Hinge | JointKind::Cone => fx!(180),
            JointKind::Slider => RANGE,
        };
        if self.axis == Vec3::ZERO {
            return Err("its `axis` is zero".to_owned());
        }
        let [least, most] = self.limits.unwrap_or([-reach, reach]);
        within("limits[0]", least, -reach..=fx!(0))?;
        within("limits[1]", most, fx!(0)..=reach)?;
        if least == most {
            return Err("its `limits` leave no room: use a fixed joint".to_owned());
        }
        Ok(())
    }
}
