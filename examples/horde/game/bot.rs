//! A player who never rests: it runs round the middle, shoots the nearest ghoul, and now and then a
//! crate.

use super::bolts::Crate;
use super::ghouls::Ghoul;
use super::{Controls, heroes};
use tnx::prelude::*;

pub fn play(ctx: &Context, player: u32) -> Controls {
    let mut controls = Controls::default();
    let tick = ctx.tick() + 700 * u64::from(player);
    controls.ready.set(tick % 256 < 16);
    let Some((_, hero)) = heroes::of(ctx, player) else {
        return controls;
    };
    let here = hero.transform.position.with_y(fx!(0));
    let lap = Quat::from_rotation_y(Angle::from_degrees(fx!(0.04)) * tick as i32);
    let way = (lap * Vec3::Z * 11 - here) / 4;
    controls.right.set(way.x);
    controls.up.set(-way.z);

    let ghoul = ctx.nearest::<Ghoul>(here, fx!(38)).map(|hit| hit.position);
    let is_safe = ghoul.is_none_or(|ghoul| ghoul.distance(here) > fx!(6));
    let highest = || {
        let crates = ctx.iter::<Crate>().map(|(_, own)| own.transform.position);
        crates.max_by_key(|place| place.y)
    };
    let target = if is_safe && tick % 2560 >= 2300 {
        highest()
    } else {
        ghoul
    };
    if let Some(target) = target {
        let aim = (target.with_y(fx!(0)) - here).normalize();
        controls.aim_right.set(aim.x);
        controls.aim_up.set(-aim.z);
        controls.fire.set(true);
    }
    controls
}
