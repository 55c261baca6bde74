//! The game. A `World` that has declared [`Controls`] and [`flow`] plays it.
//!
//! | Read in this order | Holds |
//! |---|---|
//! | `land.rs` | The hills, the river, and where soldiers can walk |
//! | `soldiers.rs` | The armies: how they march, fight and shoot |
//! | `orders.rs` | What a player tells them |
//! | `heroes.rs` | The players' Bodies, and the camera that follows one |
//! | `siege.rs` | The catapults and the town's walls |
//! | `herald.rs` | What the authority keeps: the score and the feed |
//! | `standing.rs`, `war.rs` | The rules: a lobby, sides and a winner |
//! | `bot.rs` | What bots do |

pub mod bot;
pub mod herald;
pub mod heroes;
pub mod land;
pub mod orders;
pub mod siege;
pub mod soldiers;
pub mod standing;
mod war;

use tnx::Clip;
use tnx::prelude::*;

pub const MAX_PLAYERS: u32 = 4;
/// The attackers, who come from the south, and the town's defenders.
pub const SIDES: [&str; 2] = ["Red", "Blue"];
pub const COLORS: [Color; 2] = [Color::hex(0xd8402e), Color::hex(0x2f6fe0)];

/// What every model plays. They are only seen, so their files need not say how long they are.
const IDLE: Clip = Clip::new("Idle", fx!(2));
const WALK: Clip = Clip::new("Walk", fx!(0.75));
const STRIKE: Clip = Clip::new("Strike", fx!(0.75));

#[input]
#[derive(Default)]
pub struct Controls {
    #[bind(-A, D, LeftStickX)]
    pub right: Axis,
    #[bind(-S, W, LeftStickY)]
    pub up: Axis,
    #[bind(Wheel)]
    pub zoom: Axis,
    #[bind(Space, PadSouth)]
    pub strike: Button,
    #[bind(Enter, PadNorth)]
    pub ready: Button,
}

/// The rotation that faces along the ground in this direction.
#[wide]
fn facing(way: Vec3) -> Quat {
    Quat::from_rotation_y(Angle::atan2(-way.x, -way.z))
}

/// Room for both armies, their arrows, and everything else.
pub fn capacity(soldiers: u32) -> usize {
    2 * soldiers as usize + 8192
}

pub fn flow(soldiers: u32) -> tnx::Result<Flow> {
    land::register()?;
    let level = include_str!("level.toml");
    let level = format!("{level}\n[shared.Plans]\nsoldiers = {soldiers}\n");
    Ok(Flow::new().state::<war::War>().level_text("vale", level))
}
