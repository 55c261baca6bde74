//! The simulation half of tnx. It knows no GPU, no physics library and no socket.

// The macros' code names the facade, and the built-in components use the macros.
extern crate self as tnx;

// The layers, lowest first. Each imports only those before it.
mod base;

mod schema;

mod storage;

mod sim;

mod present;

mod history;

mod runtime;

mod world;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
pub mod physics_backend;

pub use base::lanes;
pub use base::math::{
    Angle, Dt, Fixed32, Fixed64, Number, ParseFixedError, Quat, RandomRange, Rng, TICK_RATE,
    TurnRate, Unit32, Vec3,
};
#[doc(hidden)]
pub use base::text::is_control_or_bidi;
#[doc(hidden)]
pub use base::threads::{Pool, PoolError};
#[doc(hidden)]
pub use base::varint;
pub use present::camera::{Camera, FollowCamera, Lens};
#[doc(hidden)]
pub use present::publish;
pub use present::{Notice, Status};
pub use runtime::authority::{Authority, StagedSpawn};
pub use runtime::construct::{Construct, ConstructId, Owned, View};
pub use runtime::flow::{
    GameMode, Overlay, Persistent, Travel, WithLobby, WithRespawn, WithSpawnManagement,
    WithTeamAssignment,
};
pub use runtime::parts::{Requirements, SweepAccess, SweepData, SyncSweep};
pub use runtime::{AsHandle, Context, Hit, Indexed, Replayed, Stage};
pub use schema::bounded::{ArrayString, ArrayVec};
pub use schema::builtin::{
    Color, Hitbox, HitboxProxy, Look, LookProxy, Material, MaterialProxy, Mesh, PointLight,
    PointLightProxy, Sky, SkyProxy, Sun, SunProxy, Timer, Transform, TransformProxy,
};
pub use schema::{
    Component, Data, Desync, Entity, EntityId, Error, Event, Field, FieldProxy, Group, Handle,
    QuatProxy, Registered, Result, Scalar, Shared, Tier, Vec3Proxy, Wide, WideMask, Width,
};
pub use sim::PHYSICS_DIVISOR;
#[doc(hidden)]
pub use sim::flow::Slot;
pub use sim::flow::{Request, Soul};
pub use sim::grid::{Grid, GridLayout, GridPlane};
#[doc(hidden)]
pub use sim::input::Inputs;
pub use sim::input::{Axis, Button, Control, Input, InputEvent, TICK_PERIOD};
#[doc(hidden)]
pub use sim::orders::{Order, Role};
pub use sim::spatial::MAX_OVERLAPS;
pub use sim::sweep::Tick;
pub use sim::synced::{SyncList, SyncVar};
pub use storage::{EntityCacheIndex, Flags, Kernel, Layout, Relocation};
pub use tnx_macros::input;
pub use tnx_macros::{
    Data, Field, component, construct, entity, event, every, scalar, shared, wide,
};
pub use world::levels::{Flow, FlowState, Progress};
pub use world::recording::{Recorder, Replay};
#[doc(hidden)]
pub use world::save::Restoring;
pub use world::scene::Scene;
#[doc(hidden)]
pub use world::{Reference, reflect};
pub use world::{SyncTest, World, WorldBuilder};
