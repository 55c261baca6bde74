//! Aiming with the mouse.

use crate::game::{Controls, heroes};
use tnx::prelude::*;

/// The ticks for which the pointer aims after it has moved.
const ATTENTION: u64 = 64;

/// What it sends adds to the stick and the arrows, so a pointer at rest sends nothing. A hero then
/// keeps facing it, since the camera follows without turning.
#[derive(Default)]
pub struct Pointer {
    seen: Option<(EntityId, [f32; 2])>,
    moved_at: u64,
}

impl Pointer {
    /// Whether it has lately moved, or got a new hero to turn.
    pub fn is_in_use(&mut self, tick: u64, hero: EntityId, cursor: [f32; 2]) -> bool {
        if self.seen.replace((hero, cursor)) != Some((hero, cursor)) {
            self.moved_at = tick;
        }
        tick.abs_diff(self.moved_at) < ATTENTION
    }

    fn aim(&mut self, frame: &Frame<'_>, player: u32) -> Option<Vec3> {
        let (handle, hero) = heroes::of(frame.world(), player)?;
        let here = hero.transform.position;
        let (eye, way) = frame.cursor_ray()?;
        let reach = (here.y - eye.y) / way.y.min(fx!(-0.05));
        self.is_in_use(frame.world().tick(), handle.into(), frame.cursor()?)
            .then(|| (eye + way * reach - here).with_y(fx!(0)).normalize())
    }
}

/// The first player on this machine aims at the ground under the pointer.
pub fn pointer_aim() -> impl FnMut(&Frame<'_>, u32, &mut Controls) + Send {
    let mut pointer = Pointer::default();
    move |frame, player, controls| {
        if frame.world().local_players().first() == Some(&player) {
            let aim = pointer.aim(frame, player).unwrap_or_default();
            controls.aim_right.set(aim.x);
            controls.aim_up.set(-aim.z);
        }
    }
}
