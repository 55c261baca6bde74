//! Carries on after a lost device. A published frame is a whole copy of what is drawn, and models
//! stay in memory, so a new device needs nothing from the old one.

use std::time::Duration;

use crate::error::RenderError;
use crate::gpu::Gpu;
use crate::output::Output;

/// A device that is lost more often than this, with no good spell between, is given up.
const MAX_LOSSES: u32 = 3;
const GOOD_SPELL_FRAMES: u32 = 300;

/// A driver takes a few seconds to come back from a reset.
const REOPEN_TRIES: u32 = 10;
const REOPEN_PAUSE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct DeviceLosses {
    count: u32,
    frames_since: u32,
    /// Whether the new device still lacks the entities.
    pub awaits_frame: bool,
}

impl DeviceLosses {
    pub fn note_frame(&mut self) {
        self.frames_since = self.frames_since.saturating_add(1);
    }

    /// Counts a loss, and opens a new device unless there have been too many.
    pub fn reopen(&mut self, output: &mut Output) -> Result<Gpu, RenderError> {
        if std::mem::take(&mut self.frames_since) >= GOOD_SPELL_FRAMES {
            self.count = 0;
        }
        if self.count == MAX_LOSSES {
            let times = MAX_LOSSES + 1;
            return Err(RenderError::Gpu(format!(
                "the device was lost {times} times in a row"
            )));
        }
        (self.count, self.awaits_frame) = (self.count + 1, true);
        tracing::warn!("the graphics device was lost, so it is being opened again");

        let mut opened = output.reopen();
        for _ in 1..REOPEN_TRIES {
            if opened.is_err() {
                std::thread::sleep(REOPEN_PAUSE);
                opened = output.reopen();
            }
        }
        let failed = |error| format!("the device was lost, and did not open again: {error}");
        opened.map_err(|error| RenderError::Gpu(failed(error)))
    }
}
