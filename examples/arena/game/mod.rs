//! The game, with no window: a `World` that has declared [`Controls`] and [`flow`] plays it.
//!
//! | Read in this order | Shows |
//! |---|---|
//! | `menus.rs` | A state with no world, and an overlay |
//! | `lobby.rs` | A game mode with a lobby and teams |
//! | `battle.rs` | One with spawns and respawns, and a state pushed over it |
//! | `tournament.rs` | A construct that outlives each world |
//! | `fighters.rs` | The Bodies, and what they shoot |
//! | `director.rs` | Cameras, split screen, light and sparks |
//! | `bots.rs` | One mind, for bots in the simulation and for `--bot` outside it |

pub mod battle;
mod bots;
mod director;
pub mod fighters;
pub mod lobby;
pub mod menus;
pub mod tournament;

pub use bots::autoplay;
pub use menus::headline;
use tnx::prelude::*;

pub const MAX_PLAYERS: u32 = 8;

/// The levels of a tournament, in turn.
pub const LEVELS: [&str; 2] = ["pit", "pillars"];

pub const TEAM_NAMES: [&str; 2] = ["Red", "Blue"];
pub const TEAM_COLORS: [Color; 2] = [Color::hex(0xff5a4a), Color::hex(0x40a0ff)];

#[input]
#[derive(Default)]
pub struct Controls {
    #[bind(-A, D, -Left, Right, LeftStickX, -PadLeft, PadRight)]
    pub right: Axis,
    #[bind(-S, W, -Down, Up, LeftStickY, -PadDown, PadUp)]
    pub up: Axis,
    #[bind(Space, RightTrigger, PadWest)]
    pub fire: Button,
    #[bind(Enter, PadSouth)]
    pub confirm: Button,
    #[bind(T, LeftBumper)]
    pub change_team: Button,
    #[bind(B, RightBumper)]
    pub add_bot: Button,
    #[bind(V, PadNorth)]
    pub watch: Button,
    #[bind(Escape, PadStart)]
    pub pause: Button,
    #[bind(Q, PadSelect)]
    pub quit: Button,
}

/// The game starts in the first state.
pub fn flow() -> Flow {
    let file = |name: &str| format!("examples/arena/levels/{name}.toml");
    // So that the game also runs from any other folder.
    tnx::Scene::embed(file("common"), include_str!("../levels/common.toml"));
    tnx::Scene::embed(file("beacon"), include_str!("../levels/beacon.toml"));
    tnx::Scene::embed(file("lobby"), include_str!("../levels/lobby.toml"));
    tnx::Scene::embed(file("pit"), include_str!("../levels/pit.toml"));
    tnx::Scene::embed(file("pillars"), include_str!("../levels/pillars.toml"));
    Flow::new()
        .state::<menus::Menu>()
        .state::<lobby::Lobby>()
        .state::<battle::Battle>()
        .state::<battle::Results>()
        .overlay::<menus::Pause>()
        .level("lobby", file("lobby"))
        .level("pit", file("pit"))
        .level("pillars", file("pillars"))
}

/// The players who have pressed a button on this tick.
fn pressing(ctx: &Context, button: impl Fn(Controls) -> Button) -> Vec<u32> {
    let players = ctx.souls().iter().map(Soul::player);
    (players.filter(|player| button(ctx.input(*player)).pressed())).collect()
}
