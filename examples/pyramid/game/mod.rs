//! The game. A `World` that has declared [`Controls`] and [`flow`] plays it.
//!
//! | Read in this order | Shows |
//! |---|---|
//! | `level.toml` | Static bodies and a joint, in a scene |
//! | `stack.rs` | Dynamic bodies |
//! | `gunners.rs` | Characters, and fast bodies with continuous collision |
//! | `rules.rs` | A state that requires physics, and a camera that follows a body |

pub mod gunners;
pub mod rules;
pub mod stack;

use tnx::prelude::*;

pub const MAX_PLAYERS: u32 = 8;

#[input]
#[derive(Default)]
pub struct Controls {
    #[bind(-A, D, -Left, Right, LeftStickX)]
    pub right: Axis,
    #[bind(-S, W, -Down, Up, LeftStickY)]
    pub forward: Axis,
    #[bind(MouseLeft, F, RightTrigger)]
    pub fire: Button,
    #[bind(Space, PadSouth)]
    pub jump: Button,
    #[bind(R, PadStart)]
    pub rebuild: Button,
    /// Where to shoot. `None` is the highest crate.
    pub target: Option<Vec3>,
}

pub fn flow() -> Flow {
    Flow::new()
        .state::<rules::Gallery>()
        .level_text("yard", include_str!("level.toml"))
}

/// What `--bot` does: it circles the stack at 17 m, and fires in bursts.
pub fn autoplay(ctx: &Context, player: u32) -> Controls {
    let mut controls = Controls::default();
    if let Some((_, gunner)) = gunners::of(ctx, player) {
        let beat = (ctx.tick() + 300 * u64::from(player)) % 2048;
        let distance = gunner.transform.position.length();
        controls.right.set(fx!(0.6));
        controls.forward.set((distance - fx!(17)) / 4);
        controls.fire.set(beat >= 768);
        controls.jump.set((600..620).contains(&beat));
    }
    controls
}
