//! Battle: 1 to 4 players lead two armies of 50,000. Run it with `scripts/demo battle`, or add `--bot` to
//! watch. Use `--host` and `--join` to play together. A lone player meets a bot.
//!
//! | | |
//! |---|---|
//! | Select soldiers | Drag with the left button |
//! | Send them somewhere | The right button, or a click on the minimap |
//! | Walk | W, A, S and D |
//! | Strike | Space |
//! | Zoom | The wheel |
//! | Ready | Enter |
//! | Menu: host, join, save | Escape |
//!
//! Start reading at `game/mod.rs`. What is only seen is in `show`.

mod game;
mod show;

use clap::Parser;
use game::{Controls, MAX_PLAYERS};
use tnx::prelude::*;

/// It gives the heap huge pages, which make a world of this size a tenth faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Cli {
    /// The size of each army; online, everyone must give the same
    #[arg(long, default_value_t = 50_000, value_parser = clap::value_parser!(u32).range(10..=50_000))]
    soldiers: u32,
    #[command(flatten)]
    flags: tnx::RunFlags,
}

fn main() -> tnx::Result<()> {
    let cli = Cli::parse();
    let app = App::new("battle")
        .flags(cli.flags)
        .capacity(game::capacity(cli.soldiers))
        .input::<Controls>(MAX_PLAYERS)
        .flow(game::flow(cli.soldiers)?)
        .bot(|world, player, controls: &mut Controls| *controls = game::bot::play(world, player))
        .bot_orders(game::bot::general());
    show::add(app).run()
}
