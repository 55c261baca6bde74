//! What a finished run prints on standard output.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use serde_json::{Value, json};
use tnx_core::host::Host;
use tnx_core::{Result, TICK_PERIOD};

use super::brain::Brain;
use super::error::AppError;
use crate::uploads::Uploads;

/// Prints the summary if it is wanted, and then fails if the run found a desync.
pub(super) fn conclude(brain: &mut Brain, json: bool, uploads: Option<Uploads>) -> Result<()> {
    if json {
        say(summary(brain, uploads))?;
    }
    brain.stepper.desync.take().map_or(Ok(()), Err)
}

/// The object that `--json` prints.
fn summary(brain: &Brain, uploads: Option<Uploads>) -> Value {
    let world = &brain.world;
    let micros = |percent| brain.times.percentile(percent).as_nanos() as f64 / 1e3;
    let mut summary = json!({
        "tick": world.tick(),
        "hash": format!("{:016x}", world.hash()),
        "entities": world.len(),
        "simd": world.simd().to_string(),
        "threads": world.pool().threads(),
        "tick_us": { "p50": micros(50), "p99": micros(99) },
    });
    if let Some(rollbacks) = brain.stepper.rollbacks() {
        summary["rollbacks"] = rollbacks.into();
    }
    if let Some(desyncs) = brain.stepper.desyncs() {
        summary["desyncs"] = desyncs.into();
    }
    if let Some(pacer) = &brain.pacer {
        summary["hz"] = hz(brain.times.count(), brain.elapsed).into();
        summary["dropped_ticks"] = pacer.dropped().into();
    }
    #[cfg(feature = "net")]
    if let Some(totals) = brain.online.as_ref().map(|online| &online.totals) {
        summary["rollbacks"] = (totals.rollbacks + brain.stepper.rollbacks().unwrap_or(0)).into();
        summary["desyncs"] = (totals.desyncs + brain.stepper.desyncs().unwrap_or(0)).into();
        if !totals.played.is_zero() {
            // A client's turn may be several ticks.
            summary["hz"] = hz(totals.ticks, totals.played).into();
            let rate = totals.bytes_in as f64 / totals.played.as_secs_f64();
            summary["bytes_in_per_s"] = (rate.round() as u64).into();
        }
    }
    if let Some(Uploads { frames, bytes, .. }) = uploads {
        summary["frames"] = frames.into();
        summary["upload_bytes_per_frame"] = bytes.checked_div(frames).unwrap_or(0).into();
    }
    summary
}

/// To a tenth.
fn hz(ticks: u64, time: Duration) -> f64 {
    (10.0 * ticks as f64 / time.max(TICK_PERIOD).as_secs_f64()).round() / 10.0
}

/// Prints a line. A reader that has gone away, such as `head`, is no error.
pub(super) fn say(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(AppError::Output(error).into()),
        _ => Ok(()),
    }
}
