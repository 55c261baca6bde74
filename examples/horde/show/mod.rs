//! The HUD, the sound and the pointer.

mod hud;
mod sounds;

use crate::game::{Controls, heroes};
pub use hud::hud;
pub use sounds::sounds;
use tnx::prelude::*;

/// The first player on this machine aims at the ground under the pointer, at half a stick's strength.
pub fn aim_at_pointer(frame: &Frame<'_>, player: u32, controls: &mut Controls) {
    let world = frame.world();
    let has_mouse = world.local_souls().next().map(Soul::player) == Some(player);
    if let Some((_, hero)) = heroes::of(world, player).filter(|_| has_mouse)
        && let Some((eye, way)) = frame.cursor_ray()
    {
        let here = hero.transform.position;
        let reach = (here.y - eye.y) / way.y.min(fx!(-0.05));
        let aim = (eye + way * reach - here).with_y(fx!(0)).normalize() / 2;
        controls.aim_right.set(aim.x);
        controls.aim_up.set(-aim.z);
    }
}
