//! Horde: 1 to 8 players hold a pyramid of crates against 100,000 ghouls. Run it with `scripts/demo horde`,
//! or add `--bot` to watch. Press a button on a gamepad to join, or use `--host` and `--join`.
//! One screen shows at most four players.
//!
//! | | Keyboard and mouse | Gamepad |
//! |---|---|---|
//! | Move | W, A, S and D | Left stick |
//! | Aim | The pointer, or the arrows | Right stick |
//! | Fire | Left button, or F | Right trigger |
//! | Jump | Space | South button |
//! | Ready | Enter | North button |
//! | Menu: host, join, save | Escape | Start |
//!
//! Start reading at `game/mod.rs`. What is only seen or heard is in `show`.

mod game;
mod show;

use clap::Parser;
use game::{Controls, MAX_PLAYERS};
use tnx::prelude::*;

#[derive(Parser)]
struct Cli {
    /// The size of the horde; online, everyone must give the same
    #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    ghouls: u32,
    #[command(flatten)]
    flags: tnx::RunFlags,
}

fn main() -> tnx::Result<()> {
    let cli = Cli::parse();
    App::new("horde")
        .asset_bytes("ghoul.glb", include_bytes!("assets/ghoul.glb"))
        .asset_bytes("hero.glb", include_bytes!("assets/hero.glb"))
        .flags(cli.flags)
        .capacity(game::capacity(cli.ghouls))
        .input::<Controls>(MAX_PLAYERS)
        .flow(game::flow(cli.ghouls))
        .bot(|world, player, controls: &mut Controls| *controls = game::bot::play(world, player))
        .extend_input(show::pointer_aim())
        .ui(show::hud)
        .ui(tnx::GameMenu::standard("Horde"))
        .sound(show::sounds())
        .run()
}
