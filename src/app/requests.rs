//! Obeys what a menu has asked of the [`Session`](crate::Session), between two ticks.

use tnx_core::netcode::{Netcode, Role};
use tnx_core::{Result, World};

use super::flags::RunFlags;
#[cfg(feature = "net")]
use super::online::{Game, Online};
use super::stepper::Stepper;
use crate::session::{Request, Session};

/// Why a request is refused. The game goes on.
type Refused = Result<(), String>;

pub(super) fn save(name: &str, session: &Session, world: &World) -> Refused {
    let path = session.save_path(name)?;
    let made = std::fs::create_dir_all(&session.saves);
    made.map_err(|cause| format!("cannot make {}: {cause}", session.saves.display()))?;
    world.save(path).map_err(|error| error.to_string())
}

pub(super) fn load(
    name: &str,
    session: &Session,
    world: &mut World,
    stepper: &mut Stepper,
) -> Result<Refused> {
    if world.role() != Role::Standalone {
        return Ok(Err("leave the match before you load a save".to_owned()));
    }
    stepper.around(world, |world| {
        world
            .load(session.save_path(name)?)
            .map_err(|error| error.to_string())
    })
}

/// The run's flags, with the role, the name and the password of a menu's request to host or to join.
#[cfg_attr(not(feature = "net"), expect(dead_code))]
pub(super) fn flags_for(request: &Request, session: &Session, started: &RunFlags) -> RunFlags {
    let mut flags = started.clone();
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    // The stepper has these two.
    (flags.ticks, flags.record) = (None, None);
    let net = &mut flags.net;
    (net.player_name, net.password) = (given(session.player_name.trim()), given(&session.password));
    (net.serve, net.host, net.join) = match request {
        Request::Host(address) => (None, Some(address.clone()), None),
        Request::Join(host) => (None, None, Some(host.clone())),
        _ => (None, None, None),
    };
    if net.join != started.net.join {
        // They vouch for another server, and are meant for no other's eyes.
        (net.pin, net.authority, net.token) = (None, None, None);
    }
    flags
}

#[cfg(feature = "net")]
pub(super) fn online(
    request: Request,
    flags: RunFlags,
    online: &mut Online,
    game: &mut Game<'_>,
) -> Result<Refused> {
    let seats = u32::from(flags.net.seats.unwrap_or(1));
    Ok(match request {
        Request::Leave => return online.leave(game).map(Ok),
        Request::SendAway(guest, reason) => online.send_away(game.world, &guest, &reason),
        Request::Join(_) if flags.sync_test => Err("a client cannot run --sync-test".to_owned()),
        _ if game.world.players() < seats => {
            Err("this game has declared no input for its players".to_owned())
        }
        _ => online.connect(flags),
    })
}
