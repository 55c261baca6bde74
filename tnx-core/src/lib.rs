//! The simulation half of tnx. It knows no GPU, no physics library and no socket.

// The macros' code names the facade, and the built-in components use the macros.
extern crate self as tnx;

pub mod lanes;
#[doc(hidden)]
pub mod participant;
#[doc(hidden)]
pub mod publish;
#[doc(hidden)]
pub mod reflect;
#[doc(hidden)]
pub mod varint;

mod authority;
mod bounded;
mod builtin;
mod camera;
mod checks;
mod construct;
mod digest;
mod error;
mod flow;
mod grid;
mod history;
mod input;
mod math;
mod orders;
mod proxy;
mod recording;
mod save;
mod scene;
mod schema;
mod span;
mod spatial;
mod storage;
mod sweep;
mod text;
mod threads;
mod world;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use authority::{Authority, StagedSpawn, SweepAccess, SweepData, SyncList, SyncSweep, SyncVar};
pub use bounded::{ArrayString, ArrayVec};
pub use builtin::{Color, Look, LookProxy, Mesh, Transform, TransformProxy};
pub use builtin::{Hitbox, HitboxProxy, Timer};
pub use builtin::{Material, MaterialProxy, PointLight, PointLightProxy};
pub use builtin::{Sky, SkyProxy, Sun, SunProxy};
pub use camera::{Camera, FollowCamera, Lens};
pub use construct::{Construct, ConstructId, Data, Owned, View};
pub use error::{Error, Result};
#[doc(hidden)]
pub use flow::Slot;
pub use flow::{Flow, FlowState, Overlay, Persistent, Progress, Requirements, Travel};
pub use flow::{GameMode, WithLobby, WithRespawn, WithSpawnManagement, WithTeamAssignment};
pub use flow::{Request, Soul};
pub use grid::{Grid, GridLayout, GridPlane};
pub use history::{Desync, Replayed, SyncTest};
#[doc(hidden)]
pub use input::Inputs;
pub use input::{Axis, Button, Control, Input, InputEvent, TICK_PERIOD};
pub use math::{
    Angle, Dt, Fixed32, Fixed64, Number, ParseFixedError, Quat, RandomRange, Rng, TICK_RATE,
    TurnRate, Unit32, Vec3,
};
#[doc(hidden)]
pub use orders::{Order, Role};
pub use proxy::{FieldProxy, Kernel, Scalar, Wide, WideMask, Width};
pub use recording::{Recorder, Replay};
#[doc(hidden)]
pub use save::Restoring;
pub use scene::Scene;
pub use schema::{Component, Entity, Field, Group, QuatProxy, Registered, Tier, Vec3Proxy};
pub use spatial::{Hit, Indexed, MAX_OVERLAPS};
pub use storage::{EntityCacheIndex, EntityId, Flags, Handle, Layout, Relocation};
pub use sweep::Tick;
#[doc(hidden)]
pub use text::is_control_or_bidi;
#[doc(hidden)]
pub use threads::{Pool, PoolError};
pub use tnx_macros::input;
pub use tnx_macros::{
    Data, Field, component, construct, entity, event, every, scalar, shared, wide,
};
pub use world::PHYSICS_DIVISOR;
#[doc(hidden)]
pub use world::Reference;
pub use world::{AsHandle, Context, Event, Notice, Shared, Stage, Status, World, WorldBuilder};
