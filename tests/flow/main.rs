//! Souls, game modes, states and travel, through the public API.

#[path = "../../examples/arena/game/mod.rs"]
#[allow(dead_code, reason = "its `main` uses the rest")]
mod arena_game;

#[path = "../files/envelope.rs"]
mod envelope;

mod arena;
mod barrier;
mod every_peer;
mod game;
mod mixins;
mod overlays;
mod peers;
mod saves;
mod sessions;
mod souls;
mod travel;
