//! One body: what its entity declares, and what Jolt has made of that.

use tnx::physics_backend::Lane;
use tnx::{Angle, EntityId, Field, Transform, Vec3};

use super::record::Record;
use crate::jolt::{BodySpec, BodyState, Float3, Motion, Pose, entity};
use crate::limits::Checked;
use crate::{BodyKind, Character, Collider, RigidBody};

/// What being attached makes of a collider.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub(crate) enum MountKind {
    /// Nothing above it is a body that moves, so it is the body that it would be anyway.
    #[default]
    Plain,
    /// A shape of the root's body.
    Part,
    /// A body of its own that goes with the root's.
    Follower,
}

/// How a collider is attached.
#[derive(Clone, Copy, Debug, PartialEq, Field)]
pub(crate) struct Mount {
    pub kind: MountKind,
    /// The nearest entity above it that physics moves, or else the topmost kinematic one, or else itself.
    pub root: EntityId,
    /// In the frame of that one's body.
    pub offset: Transform,
}

/// An attached collider.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mounted {
    /// The body that carries it, if physics moves that and both are live. Otherwise `NO_BODY`.
    pub carrier: u32,
    pub index: u32,
}

/// An entity's physics components.
#[derive(Clone, Copy, Debug, Default, PartialEq, Field)]
pub(crate) struct Declared {
    pub transform: Transform,
    pub collider: Collider,
    pub rigid: Option<RigidBody>,
    pub character: Option<Character>,
    pub mount: Option<Mount>,
}

impl Declared {
    /// Whether physics moves it, and not the game.
    pub fn is_free(&self) -> bool {
        self.character.is_some() || self.motion() == Motion::Dynamic
    }

    pub fn is_part(&self) -> bool {
        self.mount
            .is_some_and(|mount| mount.kind == MountKind::Part)
    }

    /// Whether it moves to wherever its transform is put.
    pub fn is_steered(&self) -> bool {
        self.motion() == Motion::Kinematic && self.character.is_none()
    }

    pub fn motion(&self) -> Motion {
        match self.rigid.as_ref().map(|rigid| rigid.kind) {
            _ if self.character.is_some() => Motion::Kinematic,
            Some(BodyKind::Dynamic) => Motion::Dynamic,
            Some(BodyKind::Kinematic) => Motion::Kinematic,
            None if self.mount.is_some_and(|it| it.kind != MountKind::Plain) => Motion::Kinematic,
            Some(BodyKind::Static) | None => Motion::Static,
        }
    }

    /// Where its body should be.
    pub fn pose(&self) -> Pose {
        Pose::of(self.transform)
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
    /// The hash of the other colliders that are its shapes, or 0.
    pub parts_hash: u64,
    /// A character's: the velocity that is left of pushes, and how far its ground last turned it.
    pub drift: Vec3,
    pub turn: Angle,
}

impl Record for Body {
    const FIRST_WORDS: usize = Self::WORDS - ADDED_WORDS;
    const MOVED: std::ops::Range<usize> = {
        let end = EntityId::WORDS + Declared::WORDS;
        end - <Option<Mount>>::WORDS..end
    };
}

const ADDED_WORDS: usize = <Option<Mount>>::WORDS + u64::WORDS + Vec3::WORDS + Angle::WORDS;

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
            parts_hash: 0,
            drift: Vec3::ZERO,
            turn: Angle::ZERO,
        }
    }

    /// All that Jolt fixes when it makes a body. Only values that pass this ever reach Jolt.
    pub fn checked_spec(&self) -> Checked<BodySpec> {
        let declared = &self.declared;
        let collider = &declared.collider;
        let motion = declared.motion();
        let is_dynamic = motion == Motion::Dynamic;
        let usage = match declared.character {
            Some(_) => Some("a character"),
            None if is_dynamic || declared.is_part() => Some("dynamic"),
            None => collider.sensor.then_some("a sensor"),
        };
        let shape = collider.spec(usage)?;
        collider.check_surface()?;
        declared
            .character
            .as_ref()
            .map_or(Ok(()), Character::check)?;
        let rigid = declared.rigid.filter(|_| is_dynamic).unwrap_or_default();
        rigid.check()?;
        if (declared.mount).is_some_and(|mount| !Pose::of(mount.offset).is_in_range()) {
            return Err(format!("it is attached over {} m away", crate::RANGE));
        }
        Ok(BodySpec {
            shape,
            parts_hash: self.parts_hash,
            entity: entity(Some(self.entity)),
            family: entity(Some(declared.mount.map_or(self.entity, |mount| mount.root))),
            layer: 1 << collider.layer,
            mask: collider.mask,
            mass: rigid.mass.to_num(),
            friction: collider.friction.to_num(),
            restitution: collider.restitution.to_num(),
            linear_damping: rigid.linear_damping.to_num(),
            angular_damping: rigid.angular_damping.to_num(),
            gravity_scale: rigid.gravity_scale.to_num(),
            motion,
            sequence: self.sequence,
            is_sensor: collider.sensor,
            reports: collider.sensor || collider.events,
            is_continuous: rigid.continuous,
            is_upright: rigid.upright,
            is_character: declared.character.is_some(),
        })
    }

    /// Its spec, if it has a body of its own in Jolt.
    pub fn spec(&self) -> Option<BodySpec> {
        let has_body = self.is_live && !self.declared.is_part();
        self.checked_spec().ok().filter(|_| has_body)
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
        is_tame && ((length - 1.0).abs() < 1e-4 || self.declared.is_part())
    }
}
