//! Terrain, navigation and orders, and the battle sample that uses them all.

#[allow(dead_code, reason = "the sample's HUD uses the rest")]
#[path = "../../examples/battle/game/mod.rs"]
mod game;

mod fields;
mod obstacles;
mod orders;
mod sample;
mod soak;
mod terrain;
mod ways;
