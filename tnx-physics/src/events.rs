//! What a physics step tells the game, and what the game asks of one. Like any event, each is read
//! in the tick after.

use tnx::{EntityId, Fixed32, Vec3, event};

/// Two bodies have come to touch, or one has entered a sensor. One of them has `events` or is a sensor.
#[event(name = "tnx::ContactBegan")]
#[non_exhaustive]
pub struct ContactBegan {
    /// The sensor, or else one that has `events`.
    pub entity: EntityId,
    /// What it touches.
    pub other: EntityId,
    /// Where.
    pub point: Vec3,
    /// The direction from `entity` to `other` there.
    pub normal: Vec3,
    /// How fast they were closing, in metres a second.
    pub speed: Fixed32,
}

/// Two bodies that began to touch have parted, or one of them is gone. Falling asleep ends nothing.
#[event(name = "tnx::ContactEnded")]
pub struct ContactEnded {
    /// The sensor, or else one that has `events`.
    pub entity: EntityId,
    /// What it touched.
    pub other: EntityId,
}

/// A body has left the world's [`RANGE`](crate::RANGE). The entity has no body until it is moved back.
#[event(name = "tnx::BodyLost")]
pub struct BodyLost {
    /// The entity.
    pub entity: EntityId,
}

/// A joint holds nothing any more: one of its bodies is gone, or it was
/// [`Breakable`](crate::Breakable) and has given way.
#[event(name = "tnx::JointBroken")]
pub struct JointBroken {
    /// The entity that has the [`Joint`](crate::Joint).
    pub entity: EntityId,
}

/// Emit this to give a character or a dynamic body an impulse, in the first physics step after this
/// tick. A character slides on until friction or a wall stops it.
#[event(name = "tnx::Push")]
pub struct Push {
    /// What is pushed. If it is gone or cannot move, nothing happens.
    pub entity: EntityId,
    /// In newton seconds: its `mass` times the velocity that it gains.
    pub impulse: Vec3,
}

/// What a step has to tell, in order.
#[derive(Clone, Debug)]
pub(crate) enum Report {
    Began(ContactBegan),
    Ended(ContactEnded),
    Lost(BodyLost),
    Broken(JointBroken),
    Fault(String),
}
