//! Tests of the renderer on a real device. With no adapter they fail; they never skip.
#![cfg(feature = "render")]

mod animation;
mod cameras;
mod corrections;
mod effects;
mod exports;
mod failures;
mod gltf;
mod light;
mod model_files;
mod models;
mod motion;
mod pictures;
mod rollback;
mod stage;
mod studio;
mod travel;
mod upload;
mod world;
