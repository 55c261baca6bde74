//! What a game declares. Each physics step takes up whatever has changed in these.

mod character;
mod collider;
mod joint;
mod rigid_body;

pub use character::{Character, CharacterProxy};
pub use collider::{Collider, ColliderProxy, Shape};
pub use joint::{Breakable, BreakableProxy, Joint, JointKind, JointProxy};
pub use rigid_body::{BodyKind, RigidBody, RigidBodyProxy};
