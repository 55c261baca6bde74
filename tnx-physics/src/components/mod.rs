//! What a game declares. Each physics step takes up whatever has changed in these.

mod character;
mod collider;
mod joint;
mod rigid_body;

use std::ops::RangeInclusive;

pub use character::{Character, CharacterProxy};
pub use collider::{Collider, ColliderProxy, Shape};
pub use joint::{Breakable, BreakableProxy, Joint, JointKind, JointProxy};
pub use rigid_body::{BodyKind, RigidBody, RigidBodyProxy};
use tnx::Fixed32;

/// Why a value cannot be used, as the end of a sentence for the user.
pub(crate) type Checked<T = ()> = Result<T, String>;

fn within(field: &str, value: Fixed32, range: RangeInclusive<Fixed32>) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(format!(
        "its `{field}` is {value}, but must be from {least} to {most}"
    ))
}
