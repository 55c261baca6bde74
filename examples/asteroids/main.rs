//! Asteroids: a small, complete game. Run it with `scripts/demo asteroids`, or add `--bot` to watch.
//!
//! | | Keyboard | Gamepad |
//! |---|---|---|
//! | Turn | Left and Right, or A and D | Left stick or pad |
//! | Thrust | Up or W | Right trigger or east button |
//! | Fire | Space | South button |
//! | Play again | Enter | Start |
//! | Options | Escape | |
//!
//! This file only puts a window around the game. Start reading at `game/mod.rs`.

mod game;

use game::hud::Hud;
use game::sounds::sounds;
use game::{Controls, bot};
use tnx::prelude::*;

fn main() -> tnx::Result<()> {
    let mut hud = Hud::default();
    let middle = Vec3::Z * fx!(-0.8);
    let pitch = Angle::from_radians(fx!(1.35));
    App::new("asteroids")
        .scene_text("asteroids.toml", game::SCENE)
        .assets("examples/asteroids/assets")
        .asset_bytes("kit.glb", include_bytes!("assets/kit.glb"))
        .input::<Controls>(1)
        .bot(|world, _player, controls: &mut Controls| *controls = bot::play(world))
        .ui(move |ui| hud.show(ui))
        .sound(sounds())
        .camera(Camera::orbit(middle, fx!(52), Angle::ZERO, pitch))
        .run()
}
