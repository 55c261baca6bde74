//! What one process of a game leaves for the next: a line of notes, and then its world.

use std::io::ErrorKind;

use serde_derive::{Deserialize, Serialize};
use tnx_core::host::Reload;
use tnx_core::{Flow, Result, World};

use super::dev::{Dev, HAND_OVER};
use crate::app::error::AppError;

/// What an online game needs for its players to get their Souls back.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::app) struct Seats {
    /// A server's.
    #[cfg(feature = "net")]
    pub claims: Vec<tnx_net::session::Claim>,
    /// A client's.
    pub secret: Option<[u8; 16]>,
}

/// What is carried over from outside the world.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::app) struct Notes {
    /// Whether a world follows. A replay has none, and starts again.
    pub has_world: bool,
    /// The ticks that the earlier processes have run.
    pub ticks: u64,
    /// The `App`'s camera as the code gave it, and how the player has turned it since.
    pub camera: String,
    pub orbit: Option<[i32; 3]>,
    /// The editor's camera, and whether its handles snap.
    pub editor: Option<([f64; 6], bool)>,
    pub seats: Seats,
}

impl Dev {
    pub(super) fn hand_over(&self, notes: &Notes, world: &mut World) -> Result<()> {
        let mut bytes = serde_json::to_vec(notes).unwrap_or_default();
        bytes.push(b'\n');
        if notes.has_world {
            bytes.extend(world.hand_over());
        }
        Ok(self.write(HAND_OVER, &bytes)?)
    }

    /// Carries on from the game's last process, if it had one. `texts` are the `App`'s scenes.
    pub(in crate::app) fn take_over(
        &self,
        world: &mut World,
        flow: &Flow,
        texts: &[(&str, &str)],
    ) -> Result<Notes> {
        let refuse = |cause: &dyn ToString| AppError::Reload(cause.to_string());
        let bytes = match self.read(HAND_OVER) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Notes::default()),
            read => read.map_err(|error| refuse(&error))?,
        };
        let mut parts = bytes.splitn(2, |byte| *byte == b'\n');
        let notes = serde_json::from_slice(parts.next().unwrap_or_default());
        let notes: Notes = notes.map_err(|error| refuse(&error))?;
        if notes.has_world {
            let losses = world.take_over(parts.next().unwrap_or_default(), flow.clone(), texts);
            for loss in losses.map_err(|error| refuse(&error))? {
                tracing::warn!("{loss}");
            }
            tracing::info!("reloaded at tick {}", world.tick());
        }
        Ok(notes)
    }
}
