//! The game. A `World` that has declared [`Controls`] and [`flow`] plays it.
//!
//! | Read in this order | Holds |
//! |---|---|
//! | `ghouls.rs` | The horde: what it sees, and how it walks and bites |
//! | `heroes.rs` | The players' Bodies |
//! | `bolts.rs` | What they shoot, and the crates that this knocks over |
//! | `siege.rs` | The rules: a lobby, waves, lives and respawns |
//! | `effects.rs` | The cameras and the flashes, which are each machine's own |
//! | `bot.rs` | What `--bot` does |

pub mod bolts;
pub mod bot;
mod effects;
pub mod ghouls;
pub mod heroes;
pub mod siege;

use tnx::prelude::*;

pub const MAX_PLAYERS: u32 = 8;

#[input]
#[derive(Default)]
pub struct Controls {
    #[bind(-A, D, LeftStickX)]
    pub right: Axis,
    #[bind(-S, W, LeftStickY)]
    pub up: Axis,
    #[bind(-Left, Right, RightStickX)]
    pub aim_right: Axis,
    #[bind(-Down, Up, RightStickY)]
    pub aim_up: Axis,
    #[bind(MouseLeft, F, RightTrigger)]
    pub fire: Button,
    #[bind(Space, PadSouth)]
    pub jump: Button,
    #[bind(Enter, PadNorth)]
    pub ready: Button,
}

/// A stick's direction on the ground. Up is away from the camera.
fn on_ground(right: Axis, up: Axis) -> Vec3 {
    Vec3::new(right.value(), fx!(0), -up.value()).clamp_length_max(fx!(1))
}

/// The rotation that faces along the ground in this direction.
#[wide]
fn facing(way: Vec3) -> Quat {
    Quat::from_rotation_y(Angle::atan2(-way.x, -way.z))
}

/// Room for the horde, and for everything else.
pub fn capacity(ghouls: u32) -> usize {
    ghouls as usize + 4096
}

pub fn flow(ghouls: u32) -> Flow {
    let level = include_str!("level.toml");
    let level = format!("{level}\n[shared.Muster]\nghouls = {ghouls}\n");
    Flow::new()
        .state::<siege::Siege>()
        .level_text("plain", level)
}
