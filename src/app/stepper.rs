//! How the Brain runs one tick: plainly or under a sync test, and into or out of a recording.

use tnx_core::{Error, Recorder, Replay, Result, SyncTest, World};

use super::flags::RunFlags;

pub(super) struct Stepper {
    sync_test: Option<SyncTest>,
    recorder: Option<Recorder>,
    replay: Option<Replay>,
    /// The difference that ended the run. It waits until the summary is printed.
    pub(super) desync: Option<Error>,
    /// Any other error that ended it. It waits until the game is saved.
    failure: Option<Error>,
}

impl Stepper {
    pub(super) fn start(world: &mut World, flags: &RunFlags) -> Result<Self> {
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
        Ok(Self {
            sync_test: flags.sync_test.then(SyncTest::default),
            // A client records its confirmed ticks itself.
            recorder: (flags.record.as_ref().filter(|_| flags.net.join.is_none()))
                .map(|path| Recorder::create(path, world))
                .transpose()?,
            replay,
            desync: None,
            failure: None,
        })
    }

    pub(super) fn step(&mut self, world: &mut World) {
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

    /// A recording names its levels by their text, so one that began before an edit cannot go on.
    pub(super) fn record_afresh(&mut self, world: &World) {
        let started = self.recorder.take().map(|old| old.start_next(world));
        match started.transpose() {
            Ok(recorder) => self.recorder = recorder,
            Err(error) => self.failure = Some(error),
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
