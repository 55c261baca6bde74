//! A fighter's mind. It remembers nothing, and reads only simulation state.

use super::Controls;
use super::battle::Battle;
use super::fighters::{Fighter, Pillar};
use super::lobby::Lobby;
use tnx::prelude::*;

/// The ticks between two thoughts of a bot.
pub const REACTION: u64 = 48;

/// Runs at the nearest enemy, around any pillar, and fires when close.
pub fn fight(ctx: &Context, player: u32) -> Controls {
    let mut controls = Controls::default();
    let fighter = |soul: &Soul| ctx.get(soul.body()?.typed::<Fighter>()?);
    let Some(own) = ctx.soul(player).and_then(fighter) else {
        return controls;
    };
    let here = own.transform.position;
    let enemies = ctx.souls().iter().filter_map(fighter);
    let enemies = enemies.filter(|other| other.side.team != own.side.team);
    let places = enemies.map(|enemy| enemy.transform.position);
    let Some(there) = places.min_by_key(|there| there.distance(here)) else {
        return controls;
    };
    let mut way = (there - here).normalize_or_zero();
    if ctx.raycast::<Pillar>(here, here + way * 3).is_some() {
        // The teams turn opposite ways, or two would circle a pillar for good.
        let turn = if own.side.team == 0 { 1 } else { -1 };
        way = Vec3::new(way.z, fx!(0), -way.x) * turn;
    }
    controls.right.set(way.x);
    controls.up.set(-way.z);
    // Each has its own nerve, so that equal teams do not mirror each other.
    controls
        .fire
        .set(there.distance(here) < fx!(7) + fx!(0.7) * player as i32);
    controls
}

/// What `--bot` does for a person: it goes through every menu with their buttons, and fights.
pub fn autoplay(ctx: &Context, player: u32) -> Controls {
    if ctx.is_in::<Battle>() {
        return fight(ctx, player);
    }
    let mut controls = Controls::default();
    let waits = ctx.is_in::<Lobby>() && ctx.soul(player).is_some_and(Soul::is_ready);
    // Once a second, so that each press has arrived before the next, even online.
    controls
        .confirm
        .set(!waits && (256..272).contains(&(ctx.tick() % 512)));
    controls
}
