//! Recordings: a file of snapshots, with the input and the hashes of the ticks between them.
//!
//! The file only grows, a checksummed chunk at a time, so any prefix of it is a recording too.

mod chunk;
mod index;
mod recorder;
mod replay;
mod run;

pub use recorder::Recorder;
pub use replay::Replay;
pub use run::Run;

use crate::{Error, Result, World};

use std::path::Path;

fn failure(path: &Path, cause: impl ToString) -> Error {
    let file = path.display().to_string();
    let cause = cause.to_string();
    Error::Recording { file, cause }
}

fn plain_step(world: &mut World) -> Result<()> {
    world.step();
    Ok(())
}

/// Runs a caller's `step`, which has to run exactly one tick.
fn step_once(world: &mut World, step: impl FnOnce(&mut World) -> Result<()>) -> Result<()> {
    let from = world.tick();
    step(world)?;
    match world.tick() {
        to if to == from + 1 => Ok(()),
        to => Err(Error::NotAllowed(format!(
            "the closure of `step_with` went from tick {from} to {to}: step once in it"
        ))),
    }
}
