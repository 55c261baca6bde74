//! Asteroids: a small, complete game. Run it with `scripts/demo asteroids`, or add `--bot` to watch.
//!
//! | | Keyboard | Gamepad |
//! |---|---|---|
//! | Turn | Left and Right, or A and D | Left stick or pad |
//! | Thrust | Up or W | Right trigger or east button |
//! | Fire | Space | South button |
//! | Play again | Enter | Start |
//!
//! This file only puts a window around the game. Start reading at `game/mod.rs`.

mod game;

use game::{Controls, bot, standing};
use tnx::prelude::*;

fn main() -> tnx::Result<()> {
    let app = App::new("asteroids")
        .scene_text("asteroids.toml", game::SCENE)
        .input::<Controls>(1)
        .bot(|world, _player, controls: &mut Controls| *controls = bot::play(world))
        .on_frame(|frame| {
            let now = standing(frame.world());
            let (score, wave) = (now.score, now.wave);
            match now.lives {
                0 => frame.set_title(format_args!(
                    "asteroids: game over with {score} points. Press Enter to play again"
                )),
                lives => frame.set_title(format_args!(
                    "asteroids: score {score}, lives {lives}, wave {wave}"
                )),
            }
        });
    #[cfg(feature = "render")]
    let app = app.fixed_camera(OrbitCamera {
        target: [0.0, 0.0, -0.8],
        distance: 52.0,
        yaw: 0.0,
        pitch: 1.35,
    });
    app.run()
}
