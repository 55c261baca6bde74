//! What a finished run prints on standard output.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use tnx_core::{Result, TICK_PERIOD};

use super::brain::Brain;
use super::error::AppError;

/// Prints the summary if it is wanted, and then fails if the run found a desync.
pub(super) fn conclude(brain: &mut Brain, json: bool, uploads: Option<(u64, u64)>) -> Result<()> {
    if json {
        say(summary(brain, uploads))?;
    }
    brain.stepper.desync.take().map_or(Ok(()), Err)
}

/// The object that `--json` prints. A drawn run adds its frames and the bytes that they uploaded.
///
/// Nothing in it needs escaping. Linking serde_json for it would add `PartialEq` impls that break
/// type inference in every game, in code as plain as `assert_eq!(numbers, [])`.
fn summary(brain: &Brain, uploads: Option<(u64, u64)>) -> String {
    let (world, times) = (&brain.world, &brain.times);
    let [p50, p99] = [50, 99].map(|percent| times.percentile(percent).as_secs_f64() * 1e6);
    let mut members = vec![
        format!(r#""tick":{}"#, world.tick()),
        format!(r#""hash":"{:016x}""#, world.hash()),
        format!(r#""entities":{}"#, world.len()),
        format!(r#""simd":"{}""#, world.simd()),
        format!(r#""threads":{}"#, world.pool().threads()),
        format!(r#""tick_us":{{"p50":{p50:.3},"p99":{p99:.3}}}"#),
    ];
    if let Some(pacer) = &brain.pacer {
        let (ticks, time) = (times.count(), brain.elapsed);
        // A client's turn may be several ticks.
        #[cfg(feature = "net")]
        let (ticks, time) = (brain.online.as_ref().map(|online| &online.totals))
            .filter(|totals| !totals.played.is_zero())
            .map_or((ticks, time), |totals| (totals.ticks, totals.played));
        let hz = ticks as f64 / time.max(TICK_PERIOD).as_secs_f64();
        members.push(format!(r#""hz":{hz:.1}"#));
        members.push(format!(r#""dropped_ticks":{}"#, pacer.dropped()));
    }
    let (rollbacks, desyncs) = (brain.stepper.rollbacks(), brain.stepper.desyncs());
    #[cfg(feature = "net")]
    let (rollbacks, desyncs) = brain
        .online
        .as_ref()
        .map_or((rollbacks, desyncs), |online| {
            let totals = &online.totals;
            if !totals.played.is_zero() {
                let rate = totals.bytes_in as f64 / totals.played.as_secs_f64();
                members.push(format!(r#""bytes_in_per_s":{rate:.0}"#));
            }
            (
                Some(totals.rollbacks + rollbacks.unwrap_or(0)),
                Some(totals.desyncs + desyncs.unwrap_or(0)),
            )
        });
    if let Some(rollbacks) = rollbacks {
        members.push(format!(r#""rollbacks":{rollbacks}"#));
    }
    if let Some(desyncs) = desyncs {
        members.push(format!(r#""desyncs":{desyncs}"#));
    }
    if let Some((frames, bytes)) = uploads {
        let mean = bytes.checked_div(frames).unwrap_or(0);
        members.push(format!(r#""frames":{frames}"#));
        members.push(format!(r#""upload_bytes_per_frame":{mean}"#));
    }
    format!("{{{}}}", members.join(","))
}

/// Prints a line. A reader that has gone away, such as `head`, is no error.
pub(super) fn say(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(AppError::Output(error).into()),
        _ => Ok(()),
    }
}
