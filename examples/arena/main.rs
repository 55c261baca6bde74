//! Arena: two teams, 1 to 8 players, and a round of levels. Run it with `scripts/demo arena`, or add
//! `--bot` to watch. Press a button on a gamepad at any time to join.
//!
//! | | Keyboard | Gamepad |
//! |---|---|---|
//! | Move and aim | W, A, S and D, or the arrows | Left stick or pad |
//! | Fire | Space | Right trigger or west button |
//! | Start, ready, go on | Enter | South button |
//! | In the lobby: change team | T | Left bumper |
//! | In the lobby: add a bot | B | Right bumper |
//! | Watch, or play again | V | North button |
//! | Pause, resume | Escape | Start |
//! | While paused: leave the game | Q | Select |
//! | Online: chat | C | |
//!
//! `scripts/demo arena --edit examples/arena/levels/pit.toml` opens a level in the editor.
//!
//! This file only puts a window around the game. Start reading at `game/mod.rs`; the screens and
//! the sound are in `show/`.

mod game;
mod show;

use clap::Parser;
use game::{Controls, MAX_PLAYERS, autoplay, headline};
use tnx::prelude::*;

#[derive(Parser)]
struct Cli {
    /// People on this machine from the start; more can join with gamepads
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=MAX_PLAYERS as i64))]
    players: u32,
    /// Give the first gamepad a player of its own, instead of the keyboard's
    #[arg(long)]
    split: bool,
    #[command(flatten)]
    flags: tnx::RunFlags,
}

fn main() -> tnx::Result<()> {
    let cli = Cli::parse();
    let app = App::new("arena")
        .assets("examples/arena/assets")
        .asset_bytes("fighter.glb", include_bytes!("assets/fighter.glb"))
        .flags(cli.flags)
        .capacity(4096)
        .input::<Controls>(MAX_PLAYERS)
        .pads_from(cli.split.into())
        .flow(game::flow())
        // The first player needs no asking.
        .setup(move |world| match cli.players {
            1 => Ok(()),
            players => (0..players).try_for_each(|_| world.join("").map(drop)),
        })
        .bot(|world, player, controls: &mut Controls| *controls = autoplay(world, player))
        .on_frame(|frame| frame.set_title(format_args!("arena: {}", headline(frame.world()))));
    show::dress(app).run()
}
