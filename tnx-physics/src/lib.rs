//! The physics of tnx: Jolt, rolled back exactly.
//!
//! An entity with a [`Collider`] has a body. [`RigidBody`] or [`Character`] makes it move, and
//! [`Joint`] ties it to another. The trait [`Physics`] adds casts and velocities to a `Context`.

// The macros' code names the facade.
extern crate tnx_core as tnx;

mod api;
mod backend;
mod components;
mod decomposition;
mod directory;
mod events;
mod fingerprint;
mod geometry;
mod jolt;
mod limits;
mod obstacles;
mod outline;
mod query;
mod scan;
mod solver;
mod state;

pub use api::{Physics, Stats};
pub use components::*;
pub use events::{BodyLost, ContactBegan, ContactEnded, JointBroken, Push};
pub use geometry::Geometry;
pub use jolt::{Live, live};
pub use limits::RANGE;
pub use outline::Outline;
pub use query::{Filter, Impact};
