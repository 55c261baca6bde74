//! The game, with no window: a `World` that has loaded [`SCENE`] and declared [`Controls`] plays it.
//!
//! | Read in this order | Shows |
//! |---|---|
//! | `field.rs` | Entities and their hooks: the rocks and the bullets |
//! | `ship.rs` | Input, and a construct with a view and an owned part |
//! | `rules.rs` | Overlaps, timers, and state that survives a save |
//! | `sparks.rs` | Events, and Volatile particles |
//! | `display.rs` | Light, shared values, and the Scalar Update |
//! | `hud.rs` | A HUD, menus and labels in the world |
//! | `sounds.rs` | Sound for events, a loop and music |
//! | `bot.rs` | Playing through the same input as a person |

pub mod bot;
mod display;
mod field;
pub mod hud;
mod rules;
mod ship;
pub mod sounds;
mod sparks;

pub use rules::standing;
pub use ship::Controls;

/// Everything that exists when a game starts.
pub const SCENE: &str = include_str!("../asteroids.toml");
