//! Carries on after a lost device. A published frame is a whole copy of what is drawn, and models
//! stay in memory, so a new device needs nothing from the old one.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use super::{Encoder, Graphics};
use crate::RenderError;

/// A device that is lost more often than this, with no good spell between, is given up.
const MAX_LOSSES: u32 = 3;
const GOOD_SPELL_FRAMES: u32 = 300;

/// A driver takes a few seconds to come back from a reset.
const REOPEN_TRIES: u32 = 10;
const REOPEN_PAUSE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Losses {
    count: u32,
    frames_since: u32,
    /// Whether the new device still lacks the entities.
    pub awaits_frame: bool,
}

impl Encoder {
    /// Does `work`, and does it again on a new device if that fails because this one is lost.
    pub(super) fn recovering<T>(
        &mut self,
        mut work: impl FnMut(&mut Self) -> Result<T, RenderError>,
    ) -> Result<T, RenderError> {
        loop {
            // wgpu reports a loss in some calls by panicking.
            let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
            if matches!(outcome, Ok(Ok(_))) || !self.graphics.gpu.is_lost() {
                self.losses.frames_since = self.losses.frames_since.saturating_add(1);
                return outcome.unwrap_or_else(|panic| resume_unwind(panic));
            }
            self.replace_device()?;
        }
    }

    pub(super) fn replace_device(&mut self) -> Result<(), RenderError> {
        let losses = &mut self.losses;
        if std::mem::take(&mut losses.frames_since) >= GOOD_SPELL_FRAMES {
            losses.count = 0;
        }
        if losses.count == MAX_LOSSES {
            let times = MAX_LOSSES + 1;
            return Err(RenderError::Gpu(format!(
                "the device was lost {times} times in a row"
            )));
        }
        (losses.count, losses.awaits_frame) = (losses.count + 1, true);
        tracing::warn!("the graphics device was lost, so it is being opened again");

        let mut opened = self.output.reopen();
        for _ in 1..REOPEN_TRIES {
            if opened.is_err() {
                std::thread::sleep(REOPEN_PAUSE);
                opened = self.output.reopen();
            }
        }
        let failed = |error| format!("the device was lost, and did not open again: {error}");
        let gpu = opened.map_err(|error| RenderError::Gpu(failed(error)))?;
        self.graphics = Graphics::new(gpu, self.pool.clone());
        self.request_frame();
        Ok(())
    }
}
