//! Pyramid: walk round a stack of crates and shoot it down. Run it with `scripts/demo pyramid`, or
//! add `--bot` to watch. Up to 8 can play, with gamepads or with `--host` and `--join`.
//!
//! | | Keyboard and mouse | Gamepad |
//! |---|---|---|
//! | Walk round, and in or out | W, A, S and D | Left stick |
//! | Aim | The pointer | At the highest crate |
//! | Fire | Left button, or F | Right trigger |
//! | Jump | Space | South button |
//! | Build it again | R | Start |
//!
//! Start reading at `game/mod.rs`. What is only seen or heard is in `show`.

mod game;
mod show;

use game::{Controls, MAX_PLAYERS};
use tnx::prelude::*;

fn main() -> tnx::Result<()> {
    App::new("pyramid")
        .asset_bytes("gunner.glb", include_bytes!("assets/gunner.glb"))
        .capacity(4096)
        .input::<Controls>(MAX_PLAYERS)
        .flow(game::flow())
        .bot(|world, player, controls: &mut Controls| *controls = game::autoplay(world, player))
        .extend_input(show::aim_at_pointer)
        .ui(show::hud)
        .sound(show::sounds())
        .run()
}
