//! `--seats` and `--player-name`: checks them against the game, and obeys them offline.

use tnx_core::netcode::{Netcode, Order, Slot};
use tnx_core::{Result, Soul, World};

use super::error::AppError;
use super::net_flags::NetFlags;

pub(super) fn check(world: &World, flags: &NetFlags) -> Result<(), AppError> {
    let (flag, seats) = match flags.seats {
        Some(seats) => ("--seats", seats.into()),
        None if flags.host.is_some() => ("--host", 1),
        None if flags.player_name.is_some() && !flags.is_online() => ("--player-name", 1),
        None => return Ok(()),
    };
    match world.players() {
        players if players < seats => Err(AppError::TooFewPlayers {
            flag,
            players,
            seats,
        }),
        _ => Ok(()),
    }
}

/// Lets this machine's people join a standalone world, in place of those whom a setup has let join.
pub(super) fn fill(world: &mut World, flags: &NetFlags) -> Result<()> {
    if flags.seats.is_none() && flags.player_name.is_none() {
        return Ok(());
    }
    let waiting = world.waiting_orders();
    let before = waiting.len();
    waiting.retain(|order| !matches!(order, Order::Join { .. }));
    let joined = (before - waiting.len()) as u32;
    let name = flags.player_name.as_deref().unwrap_or("").trim();
    for player in 0..flags.seats.map_or(joined.max(1), u32::from) {
        if world.slot(player) != Slot::Connected {
            let name = name.chars().take(Soul::MAX_NAME).collect();
            world.send_order(Order::Join { player, name })?;
        }
    }
    Ok(())
}
