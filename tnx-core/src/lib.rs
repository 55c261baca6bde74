//! The simulation half of tnx. It knows no GPU, no physics library and no socket.

// The macros' code names the facade, and the built-in components use the macros.
extern crate self as tnx;

// The layers, which import only downwards: world, runtime, history, present, sim, storage, schema
// and base.
mod base;
mod history;
mod present;
mod runtime;
mod schema;
mod sim;
mod storage;
mod world;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
pub mod host;
pub mod netcode;
pub mod physics_backend;

pub use base::math::{
    Angle, Dt, Fixed32, Fixed64, Number, ParseFixedError, Quat, RandomRange, Rng, TICK_RATE,
    TurnRate, Unit32, Vec3,
};
pub use base::{lanes, varint};
pub use present::camera::{Camera, FollowCamera, Lens};
pub use present::{Notice, Particles, Status, publish};
pub use runtime::authority::{Authority, StagedSpawn};
pub use runtime::construct::{Construct, ConstructId, Owned, View};
pub use runtime::flow::{
    GameMode, Overlay, Persistent, Travel, WithLobby, WithRespawn, WithSpawnManagement,
    WithTeamAssignment,
};
pub use runtime::parts::{Requirements, SweepAccess, SweepData, SyncSweep};
pub use runtime::{AsHandle, Context, EntityReader, EntityWriter, Hit, Order, Replayed, Stage};
pub use schema::bounded::{ArrayString, ArrayVec};
pub use schema::builtin::{
    Animator, AnimatorProxy, Bloom, BloomProxy, Clip, Color, Hitbox, HitboxProxy, Look, LookProxy,
    Material, MaterialParams, MaterialParamsProxy, MaterialProxy, Mesh, PointLight,
    PointLightProxy, Shadows, ShadowsProxy, Sky, SkyProxy, Spot, SpotProxy, Sun, SunProxy, Team,
    TeamProxy, Timer, Transform, TransformProxy,
};
pub use schema::{
    Component, Data, Desync, Effect, Entity, EntityId, Error, Event, Field, FieldProxy, Group,
    Handle, Indexed, QuatProxy, Registered, Result, Scalar, Shared, Tier, Total, Vec3Proxy, Wide,
    WideMask, Width,
};
pub use sim::PHYSICS_DIVISOR;
pub use sim::Selection;
pub use sim::flow::{Request, Soul};
pub use sim::grid::{Grid, GridLayout, GridPlane};
pub use sim::input::{Axis, Button, Control, Input, InputEvent, TICK_PERIOD};
pub use sim::navigation::{CostMap, FlowField, Reach, Way};
pub use sim::spatial::MAX_OVERLAPS;
pub use sim::sweep::{Neighbours, Receives, Recipient, Seen, Tick};
pub use sim::synced::{SyncList, SyncVar};
pub use sim::terrain::{HeightMap, Terrain};
pub use storage::{EntityCacheIndex, Flags, Kernel, Layout, Relocation};
pub use tnx_macros::input;
pub use tnx_macros::{
    Data, Field, component, construct, effect, entity, event, every, order, receive, scalar,
    shared, total, wide,
};
pub use world::levels::{Flow, FlowState, Progress};
pub use world::recording::{Recorder, Replay};
pub use world::scene::Scene;
pub use world::{SyncTest, World, WorldBuilder, reflect};
