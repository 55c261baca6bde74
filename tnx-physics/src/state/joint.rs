//! One joint: what its entity declares, and the bodies that it holds.

use tnx::physics_backend::Lane;
use tnx::{EntityId, Field, Fixed32, Transform, Vec3};

use super::record::Record;
use crate::jolt::{JointSpec, JointState, Pose, floats};
use crate::{Breakable, Joint, JointKind};

/// How a joint's bodies stood when it took hold of them.
#[derive(Clone, Copy, Debug, PartialEq, Field)]
pub(crate) struct Link {
    /// The body's index, and the other's or `NO_BODY`.
    pub bodies: [u32; 2],
    /// The anchor in the other's frame, and the turn from the body's frame to that.
    pub rest: Transform,
    /// From anchor to anchor.
    pub length: Fixed32,
}

impl Link {
    pub fn between(joint: &Joint, bodies: [u32; 2], [body, other]: [Transform; 2]) -> Self {
        let back = other.rotation.normalize().conjugate();
        let turn = body.rotation.normalize();
        let anchor = back * (body.position + turn * joint.anchor - other.position);
        let is_rod = joint.kind == JointKind::Distance && joint.other.is_some();
        let position = joint
            .other_anchor
            .unwrap_or(if is_rod { Vec3::ZERO } else { anchor });
        Self {
            bodies,
            rest: Transform {
                position,
                rotation: back * turn,
            },
            length: anchor.distance(position),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub(crate) struct JointRecord {
    pub entity: EntityId,
    pub joint: Joint,
    /// `None` while it is refused, broken or lacks a body.
    pub link: Option<Link>,
    pub jolt: JointState,
    pub breakable: Option<Breakable>,
    pub is_broken: bool,
}

impl Record for JointRecord {
    const FIRST_WORDS: usize = Self::WORDS - <Option<Breakable>>::WORDS - bool::WORDS;
}

impl JointRecord {
    /// Whether Jolt can take its impulses.
    pub fn is_tame(&self) -> bool {
        (self.jolt.iter()).all(|word| f32::from_bits(*word).abs() < 1e15)
    }

    /// Whether a step of `dt` seconds has loaded it past what it bears. A motor's own work does not count.
    pub fn is_overloaded(&self, dt: f32) -> bool {
        let Some(Breakable { force, torque }) = self.breakable else {
            return false;
        };
        // Where Jolt has the linear and the angular impulses in each kind's state.
        let [linear, angular]: [&[usize]; 2] = match self.joint.kind {
            JointKind::Fixed => [&[3, 4, 5], &[0, 1, 2]],
            JointKind::Hinge => [&[3, 4, 5], &[1, 2, 6]],
            JointKind::Slider => [&[1, 2, 6], &[3, 4, 5]],
            JointKind::Distance => [&[0], &[]],
            JointKind::Ball => [&[0, 1, 2], &[]],
            JointKind::Cone => [&[0, 1, 2], &[3]],
        };
        let exceeds = |places: &[usize], limit: Fixed32| {
            let impulses = places.iter().map(|at| f32::from_bits(self.jolt[*at]));
            let size = impulses.map(|part| part * part).sum::<f32>().sqrt();
            limit < Fixed32::MAX && size > limit.to_num::<f32>() * dt
        };
        exceeds(linear, force) || exceeds(angular, torque)
    }

    pub fn spec(&self) -> Option<JointSpec> {
        let joint = &self.joint;
        let link = self.link?;
        let (kind, unit, unlimited) = match joint.kind {
            JointKind::Fixed => (0, 1.0, [0.0; 2]),
            JointKind::Hinge => (1, 1_f32.to_radians(), [f32::MIN, f32::MAX]),
            JointKind::Slider => (2, 1.0, [f32::MIN, f32::MAX]),
            JointKind::Distance => (3, 1.0, [link.length.to_num::<f32>().abs(); 2]),
            JointKind::Ball => (4, 1.0, [0.0; 2]),
            JointKind::Cone => (5, 1_f32.to_radians(), [0.0; 2]),
        };
        let convert = |value: Fixed32| value.to_num::<f32>() * unit;
        Some(JointSpec {
            kind,
            body: link.bodies[0],
            other: link.bodies[1],
            anchor: floats(joint.anchor),
            axis: floats(joint.axis),
            rest: Pose::of(link.rest),
            limits: joint.limits.map_or(unlimited, |limits| limits.map(convert)),
            motor_speed: convert(joint.motor_speed),
            motor_force: joint.motor_force.to_num(),
            collides: joint.collides,
        })
    }
}
