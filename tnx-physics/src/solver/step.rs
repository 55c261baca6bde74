//! What goes into a step, and the step while it is being made. The other files here add its stages.

use tnx::EntityId;
use tnx::physics_backend::Settings;

use super::outcome::Start;
use crate::directory::Directory;
use crate::events::Report;
use crate::jolt::{CharacterState, System};
use crate::state::{Declared, State};
use crate::{Breakable, Joint, Push};

/// A joint, and what it bears if its entity says.
pub(crate) type DeclaredJoint = (Joint, Option<Breakable>);

/// What the game has changed since the last step, in the order of entities. `None` is gone.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Edits {
    pub bodies: Vec<(EntityId, Option<Declared>)>,
    pub joints: Vec<(EntityId, Option<DeclaredJoint>)>,
    /// In the order in which they were emitted.
    pub pushes: Vec<Push>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.bodies.is_empty() && self.joints.is_empty() && self.pushes.is_empty()
    }
}

/// One step in the making.
pub(super) struct Step<'a> {
    pub settings: &'a Settings,
    pub system: &'a mut System,
    pub directory: &'a mut Directory,
    pub before: &'a State,
    pub next: State,
    /// In seconds.
    pub dt: f32,
    pub edited: Vec<u32>,
    /// Whether Jolt has dropped its joints along with a body.
    pub has_lost_joints: bool,
    /// The characters that stand on a dynamic body.
    pub riders: Vec<(u32, CharacterState)>,
    /// Whether Jolt has the contact cache of `before`.
    pub has_contacts: bool,
    pub start: Start,
    pub body_steps: &'a mut u64,
    pub reports: Vec<Report>,
}
