//! One body: what its entity declares, and what Jolt has made of that.

use tnx::{EntityId, Field, Transform};

use crate::components::Checked;
use crate::jolt::{BodySpec, BodyState, Float3, Motion, Pose};
use crate::{BodyKind, Character, Collider, RigidBody};

/// An entity's physics components.
#[derive(Clone, Copy, Debug, PartialEq, Field)]
pub(crate) struct Declared {
    pub transform: Transform,
    pub collider: Collider,
    pub rigid: Option<RigidBody>,
    pub character: Option<Character>,
}

impl Declared {
    pub fn motion(&self) -> Motion {
        match self.rigid.as_ref().map(|rigid| rigid.kind) {
            _ if self.character.is_some() => Motion::Kinematic,
            Some(BodyKind::Dynamic) => Motion::Dynamic,
            Some(BodyKind::Kinematic) => Motion::Kinematic,
            Some(BodyKind::Static) | None => Motion::Static,
        }
    }

    /// Where its body should be.
    pub fn pose(&self) -> Pose {
        Pose::of(self.transform)
    }

    /// All that Jolt fixes when it makes a body. Only values that pass this ever reach Jolt.
    pub fn spec(&self, sequence: u8) -> Checked<BodySpec> {
        let (collider, motion) = (&self.collider, self.motion());
        let convex_for = match motion {
            Motion::Dynamic => Some("dynamic"),
            _ if self.character.is_some() => Some("a character"),
            _ => collider.sensor.then_some("a sensor"),
        };
        let shape = collider.spec(convex_for)?;
        collider.check_surface()?;
        self.character.as_ref().map_or(Ok(()), Character::check)?;
        let rigid = self
            .rigid
            .filter(|_| motion == Motion::Dynamic)
            .unwrap_or_default();
        rigid.check()?;
        Ok(BodySpec {
            shape,
            layer: 1 << collider.layer,
            mask: collider.mask,
            mass: rigid.mass.to_num(),
            friction: collider.friction.to_num(),
            restitution: collider.restitution.to_num(),
            linear_damping: rigid.linear_damping.to_num(),
            angular_damping: rigid.angular_damping.to_num(),
            gravity_scale: rigid.gravity_scale.to_num(),
            motion,
            sequence,
            is_sensor: collider.sensor,
            reports: collider.sensor || collider.events,
            is_continuous: rigid.continuous,
            is_upright: rigid.upright,
        })
    }

    /// The hash of its geometry's data, or 0.
    pub fn geometry_hash(&self) -> u64 {
        let geometry = self.collider.registered().ok().flatten();
        geometry.map_or(0, |geometry| geometry.hash)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Field)]
pub(crate) struct Body {
    pub entity: EntityId,
    /// As the last step left the entity, so any difference from that is the game's doing.
    pub declared: Declared,
    /// False if it was refused or lost. It is tried again when its entity changes.
    pub is_live: bool,
    /// The rest of its id in Jolt. It changes with its shape, which orphans its cached contacts.
    pub sequence: u8,
    pub geometry_hash: u64,
    pub jolt: BodyState,
}

impl Body {
    /// One that Jolt does not have.
    pub fn absent(entity: EntityId, declared: Declared, sequence: u8) -> Self {
        Self {
            entity,
            declared,
            is_live: false,
            sequence,
            geometry_hash: 0,
            jolt: [0; _],
        }
    }

    pub fn spec(&self) -> Option<BodySpec> {
        self.declared
            .spec(self.sequence)
            .ok()
            .filter(|_| self.is_live)
    }

    pub fn is_awake(&self) -> bool {
        self.jolt[0] != 0
    }

    pub fn is_asleep(&self) -> bool {
        self.is_live
            && !self.is_awake()
            && self.declared.rigid.is_some()
            && self.declared.motion() != Motion::Static
    }

    fn floats<const N: usize>(&self, first: usize) -> [f32; N] {
        std::array::from_fn(|at| f32::from_bits(self.jolt[first + at]))
    }

    pub fn center_of_mass(&self) -> Float3 {
        self.floats(1)
    }

    pub fn rotation(&self) -> [f32; 4] {
        self.floats(4)
    }

    pub fn velocity(&self) -> Float3 {
        self.floats(8)
    }

    pub fn spin(&self) -> Float3 {
        self.floats(11)
    }

    /// Whether Jolt can take its state.
    pub fn is_sound(&self) -> bool {
        let length: f32 = self.rotation().iter().map(|part| part * part).sum();
        let is_tame = self.floats::<32>(1).iter().all(|value| value.abs() < 1e8);
        is_tame && (length - 1.0).abs() < 1e-4
    }
}
