//! The authority's calls between steps.

use crate::runtime::authority::authority_of;
use crate::sim::orders::Role;
use crate::{Authority, Error, Result, SyncSweep, World};

impl World {
    /// Stages changes from outside the simulation, as an admin console does.
    ///
    /// # Errors
    ///
    /// On a client.
    pub fn authority(&mut self) -> Result<Authority<'_>> {
        match self.ingress.role {
            Role::Client => Err(Error::NotAuthority("stage changes")),
            _ => Ok(authority_of(self)),
        }
    }
}

impl SyncSweep {
    /// Marks each construct with a staged change, and returns how many marks that made. A change
    /// stays until a capture, so a second sweep marks again. It allocates nothing, and on a client
    /// it does nothing.
    pub fn sweep(world: &mut World) -> usize {
        match world.ingress.role {
            Role::Client => 0,
            _ => world.mark_staged(),
        }
    }

    /// Captures now, so that the next step commits what is marked and what
    /// [`Authority`](crate::Authority) has staged. While a record waits for its tick, and on a
    /// client, it does nothing.
    pub fn capture(world: &mut World) {
        if world.ingress.role != Role::Client {
            world.capture_marked();
        }
    }
}
