//! The shim's plain structs, field for field, and the conversions between fixed point and floats.

use tnx::physics_backend::Lane;
use tnx::{EntityId, Fixed32, Quat, Transform, Unit32, Vec3};

/// Something of Jolt's, behind a pointer.
#[repr(C)]
pub(super) struct Opaque([u8; 0]);

pub(crate) type Float3 = [f32; 3];

const METRE: f32 = (1 << Fixed32::FRACTION_BITS) as f32;
const UNIT: f32 = (1 << Unit32::FRACTION_BITS) as f32;

pub(crate) fn floats(vector: Vec3) -> Float3 {
    [vector.x, vector.y, vector.z].map(|part| part.to_bits() as f32 / METRE)
}

/// The nearest value. It saturates, and NaN gives zero.
pub(crate) fn fixed(value: f32) -> Fixed32 {
    Fixed32::from_bits((value * METRE).round_ties_even() as i32)
}

pub(crate) fn vector([x, y, z]: Float3) -> Vec3 {
    Vec3::new(fixed(x), fixed(y), fixed(z))
}

/// An entity's id. Zeros are none.
pub(crate) type Entity = [u32; 3];

pub(crate) fn entity(id: Option<EntityId>) -> Entity {
    let mut words = [0; _];
    (id.unwrap_or_default()).to_words(0, &mut |at, word| words[at] = word);
    words
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Pose {
    pub position: Float3,
    /// The shim normalises it.
    pub rotation: [f32; 4],
}

impl Pose {
    /// A rotation of no length counts as none.
    pub fn of(transform: Transform) -> Self {
        let Quat { x, y, z, w } = transform.rotation;
        let rotation = [x, y, z, w].map(|part| part.to_bits() as f32 / UNIT);
        let has_length = rotation.iter().any(|part| part.abs() > 0.001);
        Self {
            position: floats(transform.position),
            rotation: if has_length {
                rotation
            } else {
                [0.0, 0.0, 0.0, 1.0]
            },
        }
    }

    pub fn transform(&self) -> Transform {
        let [x, y, z, w] = self
            .rotation
            .map(|part| Unit32::from_bits((part * UNIT) as i32));
        Transform {
            position: vector(self.position),
            rotation: Quat::new(x, y, z, w),
        }
    }

    /// False for NaN too.
    pub fn is_in_range(&self) -> bool {
        let range = crate::RANGE.to_bits() as f32 / METRE;
        self.position.iter().all(|along| along.abs() <= range)
            && self.rotation.iter().all(|part| part.is_finite())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Motion {
    Static,
    Kinematic,
    Dynamic,
}

/// The shapes that are made from a size alone.
pub(crate) enum ShapeKind {
    Box,
    Sphere,
    Capsule,
    Cylinder,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct ShapeSpec {
    pub(super) geometry: Option<std::ptr::NonNull<Opaque>>,
    pub(super) kind: u32,
    pub(super) size: Float3,
    pub(super) offset: Float3,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub(crate) struct BodySpec {
    pub shape: ShapeSpec,
    pub parts_hash: u64,
    pub entity: Entity,
    pub family: Entity,
    pub layer: u32,
    pub mask: u32,
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub motion: Motion,
    pub sequence: u8,
    pub is_sensor: bool,
    pub reports: bool,
    pub is_continuous: bool,
    pub is_upright: bool,
    pub is_character: bool,
}

#[repr(C)]
pub(crate) struct Part {
    pub spec: BodySpec,
    pub offset: Pose,
    pub index: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub(crate) struct Bounds {
    min: Float3,
    max: Float3,
}

impl Bounds {
    pub fn meet(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct SweptBody {
    pub path: Bounds,
    pub body: u32,
}

/// Whether it is awake; its centre of mass, rotation, velocity and spin; then Jolt's own: force,
/// torque, the three spheres and the timer of its sleep test, and whether it may sleep.
pub(crate) type BodyState = [u32; 34];

/// Where a body's state has its force and its torque.
pub(crate) const FORCE_WORDS: std::ops::Range<usize> = 14..20;

/// The impulses that start a joint's next solve.
pub(crate) type JointState = [u32; 7];

/// No body: the world, or no ground.
pub(crate) const NO_BODY: u32 = u32::MAX;

#[repr(C)]
pub(crate) struct JointSpec {
    pub kind: u32,
    pub body: u32,
    pub other: u32,
    pub anchor: Float3,
    pub axis: Float3,
    pub rest: Pose,
    pub limits: [f32; 2],
    pub motor_speed: f32,
    pub motor_force: f32,
    pub collides: bool,
}

#[repr(C)]
pub(crate) struct CharacterSpec {
    pub walk: Float3,
    pub jump: f32,
    pub max_slope: f32,
    pub step_height: f32,
    pub mass: f32,
    pub strength: f32,
    pub gravity_scale: f32,
}

#[derive(Default)]
#[repr(C)]
pub(crate) struct CharacterState {
    pub last_ground: Entity,
    pub drift: Float3,
    pub rise: f32,
    pub velocity: Float3,
    pub turn: f32,
    pub ground: u32,
    pub carrier: u32,
    pub carried: Float3,
    pub seat: Float3,
    pub is_seated: bool,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Touch {
    /// The colliders, which may be parts. The lower is first.
    pub bodies: [u32; 2],
    pub point: Float3,
    pub normal: Float3,
    pub speed: f32,
}

#[repr(C)]
pub(crate) struct Query {
    pub start: Pose,
    pub travel: Float3,
    pub mask: u32,
    pub without: Entity,
    pub finds_sensors: bool,
    pub finds_all: bool,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Hit {
    pub body: u32,
    pub fraction: f32,
    pub point: Float3,
    pub normal: Float3,
}
