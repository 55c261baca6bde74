//! How the Brain runs one tick: plainly or under a sync test, and into or out of a recording.

use std::path::{Path, PathBuf};

use tnx_core::{Error, Recorder, Replay, Result, SyncTest, TICK_RATE, World};

use super::flags::RunFlags;

/// The ticks in one recording for a crash. The one before is kept too.
const CRASH_TICKS: u32 = 60 * TICK_RATE;

pub(super) fn earlier_recording(path: &Path) -> PathBuf {
    path.with_extension("earlier.replay")
}

pub(super) struct Stepper {
    sync_test: Option<SyncTest>,
    /// A client borrows it, and records its confirmed ticks.
    pub(super) recorder: Option<Recorder>,
    /// Where that writes, if it is only for a crash, and the ticks that it has.
    crash_recording: Option<(PathBuf, u32)>,
    replay: Option<Replay>,
    /// The difference that ended the run. It waits until the summary is printed.
    pub(super) desync: Option<Error>,
    /// Any other error that ended it. It waits until the game is saved.
    failure: Option<Error>,
}

impl Stepper {
    pub(super) fn start(
        world: &mut World,
        flags: &RunFlags,
        crash_recording: Option<PathBuf>,
    ) -> Result<Self> {
        let mut replay = (flags.replay.as_ref())
            .map(|path| Replay::open(path, world))
            .transpose()?;
        if let Some(replay) = &mut replay {
            if replay.is_cut_off() {
                let last = *replay.ticks().end();
                tracing::warn!("the recording is cut off or damaged: it plays up to tick {last}");
            }
            if let Some(tick) = flags.seek {
                replay.seek(world, tick)?;
            }
        }
        let crash_recording =
            crash_recording.filter(|_| flags.record.is_none() && flags.replay.is_none());
        let mut stepper = Self {
            crash_recording: crash_recording.map(|path| (path, 0)),
            sync_test: flags.sync_test.then(SyncTest::default),
            // A client records its confirmed ticks itself.
            recorder: (flags.record.as_ref().filter(|_| flags.net.join.is_none()))
                .map(|path| Recorder::create(path, world))
                .transpose()?,
            replay,
            desync: None,
            failure: None,
        };
        stepper.renew_crash_recording(world);
        Ok(stepper)
    }

    fn renew_crash_recording(&mut self, world: &World) {
        let Some((path, ticks)) = &mut self.crash_recording else {
            return;
        };
        *ticks = 0;
        // None of this is worth the game.
        if let Some(mut old) = self.recorder.take() {
            let _ = old.flush(world).and_then(|()| old.finish());
            let _ = std::fs::rename(&path, earlier_recording(path));
        }
        let new = Recorder::create(path, world).inspect_err(|error| tracing::warn!("{error}"));
        self.recorder = new.ok().map(Recorder::for_crashes);
    }

    /// Runs `change`, which may replace the world, and has the recording go on from its result.
    pub(super) fn around<T>(
        &mut self,
        world: &mut World,
        change: impl FnOnce(&mut World) -> T,
    ) -> Result<T> {
        self.check_ticks(world);
        self.recorder
            .iter_mut()
            .try_for_each(|recorder| recorder.flush(world))?;
        let outcome = change(world);
        self.recorder
            .iter_mut()
            .try_for_each(|recorder| recorder.restart(world))?;
        Ok(outcome)
    }

    pub(super) fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    pub(super) fn step(&mut self, world: &mut World) {
        if let Some((_, ticks)) = &mut self.crash_recording {
            *ticks += 1;
            if *ticks > CRASH_TICKS {
                self.renew_crash_recording(world);
            }
        }
        let mut step = |world: &mut World| match &mut self.sync_test {
            Some(sync_test) => sync_test.step(world),
            None => {
                world.step();
                Ok(())
            }
        };
        let mut step = |world: &mut World| match &mut self.recorder {
            Some(recorder) => recorder.step_with(world, &mut step),
            None => step(world),
        };
        let stepped = match &mut self.replay {
            Some(replay) => replay.step_with(world, step),
            None => step(world),
        };
        match stepped {
            Ok(()) => {}
            Err(error @ (Error::Desync(_) | Error::Diverged { .. })) => self.desync = Some(error),
            Err(error) => self.failure = Some(error),
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.desync.is_some()
            || self.failure.is_some()
            || self.replay.as_ref().is_some_and(Replay::has_ended)
    }

    /// Lets the sync test replay the ticks that still wait for that.
    pub(super) fn check_ticks(&mut self, world: &mut World) {
        if let Some(sync_test) = self.sync_test.as_mut().filter(|_| self.desync.is_none()) {
            self.desync = sync_test.finish(world).err();
        }
    }

    /// Runs `reload`, which says whether it has changed a scene. A recording names its levels by their text, so one
    /// that began before that cannot go on.
    pub(super) fn around_reload(
        &mut self,
        world: &mut World,
        reload: impl FnOnce(&mut World) -> bool,
    ) {
        self.check_ticks(world);
        if let Some(Err(error)) = self.recorder.as_mut().map(|it| it.flush(world)) {
            self.failure = Some(error);
        }
        if !reload(world) {
            return;
        }
        if self.crash_recording.is_some() {
            return self.renew_crash_recording(world);
        }
        match self
            .recorder
            .take()
            .map(|old| old.start_next(world))
            .transpose()
        {
            Ok(next) => self.recorder = next,
            Err(error) => _ = self.failure.get_or_insert(error),
        }
    }

    /// Completes the sync test and the recording, and gives any error but a desync.
    pub(super) fn finish(&mut self, world: &mut World) -> Result<()> {
        self.check_ticks(world);
        let finished = self.recorder.take().map_or(Ok(()), |mut recorder| {
            // After a desync the world holds a result that a replay must not jump to.
            if self.desync.is_none() {
                recorder.capture(world)?;
            }
            recorder.finish()
        });
        self.failure.take().map_or(finished, Err)
    }

    /// The replays that the sync test has made.
    pub(super) fn rollbacks(&self) -> Option<u64> {
        self.sync_test.as_ref().map(SyncTest::replays)
    }

    /// The differences found, in a run that looks for them.
    pub(super) fn desyncs(&self) -> Option<u64> {
        let looks = self.sync_test.is_some() || self.replay.is_some();
        looks.then_some(self.desync.is_some().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_recordings_for_a_crash_play_on_both_sides_of_a_reload() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("crash.replay");
        let world = &mut World::builder().build().unwrap();
        let mut stepper = Stepper::start(world, &RunFlags::default(), Some(path.clone())).unwrap();
        (0..10).for_each(|_| stepper.step(world));
        stepper.around_reload(world, |world| {
            *world.rng() = tnx_core::Rng::new(7);
            true
        });
        (0..10).for_each(|_| stepper.step(world));
        stepper.finish(world).unwrap();
        for (path, end) in [(earlier_recording(&path), 10), (path, 20)] {
            let mut replay = Replay::open(path, world).unwrap();
            while !replay.has_ended() {
                replay.step(world).unwrap();
            }
            assert_eq!(world.tick(), end);
        }
    }
}
