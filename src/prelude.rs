//! What a game needs in scope: `use tnx::prelude::*;`.

pub use crate::lanes::Simd;
#[cfg(feature = "physics")]
pub use crate::physics::{
    BodyKind, BodyLost, Breakable, Character, Collider, ContactBegan, ContactEnded, Filter,
    Geometry, Impact, Joint, JointBroken, JointKind, Physics, Push, RigidBody, Shape,
};
pub use crate::{Anchor, Audio, Sound, Text, Ui};
pub use crate::{
    Angle, Color, ConstructId, Context, Data, Dt, EntityId, Field, FieldProxy, Fixed32, Fixed64,
    Flags, Group, Handle, Kernel, Look, Mesh, Owned, Quat, Scalar, Status, Tick, Tier, Transform,
    Vec3, View, Wide, WideMask, Width, World, component, construct, entity, event, every, fx,
    scalar, shared, wide,
};
pub use crate::{App, Axis, Button, Control, Frame, Input, InputEvent, input};
pub use crate::{ArrayString, ArrayVec, TurnRate};
pub use crate::{Authority, SyncList, SyncVar};
pub use crate::{Camera, FollowCamera, Material, PointLight, Sky, Sun, model};
pub use crate::{Flow, FlowState, Overlay, Persistent, Request, Requirements, Soul, Travel};
pub use crate::{GameMode, WithLobby, WithRespawn, WithSpawnManagement, WithTeamAssignment};
pub use crate::{Grid, GridLayout, GridPlane, Hitbox, Timer};
pub use crate::{Hit, Rng, SyncTest, WorldBuilder};
pub use crate::{effect, order, receive, total};
