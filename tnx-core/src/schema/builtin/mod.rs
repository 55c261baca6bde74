//! The components that the engine itself understands.

mod animator;
mod clip;
mod color;
mod hitbox;
mod lights;
mod look;
mod material;
mod mesh;
mod team;
mod timer;
mod transform;

pub use animator::{Animator, AnimatorProxy, main_clip};
pub use clip::Clip;
pub use color::Color;
pub use hitbox::{Hitbox, HitboxProxy};
pub use lights::{
    Bloom, BloomProxy, PointLight, PointLightProxy, Shadows, ShadowsProxy, Sky, SkyProxy, Spot,
    SpotProxy, Sun, SunProxy,
};
pub use look::{Look, LookProxy};
pub use material::{Material, MaterialParams, MaterialParamsProxy, MaterialProxy};
pub use mesh::{Mesh, ModelName};
pub use team::{Team, TeamProxy};
pub use timer::Timer;
pub use transform::{Transform, TransformProxy, compose};
