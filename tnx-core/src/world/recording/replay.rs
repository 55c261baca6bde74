//! Plays a recording. It holds one run at a time, and reads each snapshot only to restore it.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::chunk::{Chunk, HEADER};
use super::index::Index;
use super::run::Run;
use super::{chunk, failure};
use crate::{Error, Result, World};

/// Steps a world through what a [`Recorder`](crate::Recorder) wrote, and checks its hashes. The
/// recorded input takes the place of the devices'.
#[derive(derive_more::Debug)]
#[debug("Replay({path:?} at tick {tick})")]
pub struct Replay {
    path: PathBuf,
    file: BufReader<File>,
    index: Index,
    /// The segment that is playing, and the place in the file of its next run.
    segment: usize,
    place: u64,
    run: Run,
    /// The hash after that run.
    hash: u64,
    /// How many of the run's ticks have been played.
    played: u64,
    /// The tick at which the world should be.
    tick: u64,
    /// The last tick whose hash was right.
    matched: u64,
    /// Whether an earlier version of the engine made it, and so may have had other results.
    is_earlier: bool,
    departure: Option<u64>,
}

impl Replay {
    /// Opens a recording, and [restores](World::restore) `world` to its start. One that is cut off
    /// or damaged plays as far as it is whole.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, has no whole snapshot, or was made with other types.
    pub fn open(path: impl AsRef<Path>, world: &mut World) -> Result<Self> {
        let path = path.as_ref();
        let mut header = Vec::new();
        let failed = |error| unreadable(path, &error);
        let mut file = BufReader::new(File::open(path).map_err(failed)?);
        (&mut file)
            .take(HEADER as u64)
            .read_to_end(&mut header)
            .map_err(failed)?;
        let is_earlier = chunk::check_header(&header).map_err(|cause| failure(path, cause))?;
        let index = Index::read(&mut file).map_err(failed)?;
        if index.segments.is_empty() {
            return Err(failure(
                path,
                "the recording is cut off or damaged before its first tick",
            ));
        }
        let mut replay = Self {
            path: path.to_owned(),
            file,
            index,
            segment: 0,
            place: 0,
            run: Run::default(),
            hash: 0,
            played: 0,
            tick: 0,
            matched: 0,
            is_earlier,
            departure: None,
        };
        replay.enter(0, world, true).map(|()| replay)
    }

    /// The world's tick at the start of the recording, and at its end.
    pub fn ticks(&self) -> RangeInclusive<u64> {
        let segments = &self.index.segments;
        segments[0].start..=segments[segments.len() - 1].end
    }

    /// Whether the file ends, or is damaged, before the mark that
    /// [`Recorder::finish`](crate::Recorder::finish) writes.
    pub fn is_cut_off(&self) -> bool {
        !self.index.is_finished
    }

    /// For a recording of an earlier version of the engine: the first tick at which this one has
    /// been found to give another result. That is logged once and is no error. From then on,
    /// playing restores each snapshot that it comes to.
    pub fn departure(&self) -> Option<u64> {
        self.departure
    }

    /// Whether every tick has been played.
    pub fn has_ended(&self) -> bool {
        self.tick >= *self.ticks().end()
    }

    /// Runs the next recorded tick.
    ///
    /// # Errors
    ///
    /// [`Error::Diverged`] at the first recorded hash that the world lacks. Also if the recording
    /// has ended, or something else has stepped the world. After any error, `seek` to play on.
    pub fn step(&mut self, world: &mut World) -> Result<()> {
        self.step_with(world, super::plain_step)
    }

    /// As [`step`](Self::step), where `step` runs the one tick, and changes nothing else.
    pub fn step_with(
        &mut self,
        world: &mut World,
        step: impl FnOnce(&mut World) -> Result<()>,
    ) -> Result<()> {
        let tick = self.tick;
        let found = world.tick();
        if tick >= self.index.segments[self.segment].end {
            return Err(failure(
                &self.path,
                format_args!("there is nothing to play after tick {tick}"),
            ));
        }
        if found != tick {
            let cause =
                format!("the replay is at tick {tick}, but the world is at {found}: `seek` first");
            return Err(failure(&self.path, cause));
        }
        if self.played == self.run.ticks() {
            (self.run, self.hash) = self.read()?.run().ok_or_else(|| self.changed())?;
            self.played = 0;
        }
        let context = &mut world.context;
        let words = context.sim.inputs.all_words();
        words.clone_into(&mut context.ingress.feed.recorded);
        context.ingress.orders.given = Some(
            self.run
                .take(self.played, &mut context.ingress.feed.recorded),
        );
        let stepped = super::step_once(world, step);
        world.ingress.feed.recorded.clear();
        world.ingress.orders.given = None;
        stepped?;

        (self.tick, self.played) = (tick + 1, self.played + 1);
        if self.played == self.run.ticks() {
            self.check(world, self.hash)?;
        }
        match self.index.segments.get(self.segment + 1) {
            Some(next) if self.tick == self.index.segments[self.segment].end => {
                let restores = next.is_jump || self.departure.is_some();
                self.enter(self.segment + 1, world, restores)
            }
            _ => Ok(()),
        }
    }

    /// Takes `world` to `tick`, forward or back: restores the last snapshot before it, and plays on.
    ///
    /// # Errors
    ///
    /// If the recording lacks that tick, and then nothing is changed; or as [`step`](Self::step).
    pub fn seek(&mut self, world: &mut World, tick: u64) -> Result<()> {
        let segments = &self.index.segments;
        let at = segments
            .partition_point(|segment| segment.start <= tick)
            .checked_sub(1);
        let Some(at) = at.filter(|at| tick < segments[*at].end || tick == *self.ticks().end())
        else {
            let (first, last) = self.ticks().into_inner();
            let gap = if self.ticks().contains(&tick) {
                ", but jumps over that one"
            } else {
                ""
            };
            let cause =
                format!("there is no tick {tick}: the recording goes from {first} to {last}{gap}");
            return Err(failure(&self.path, cause));
        };
        self.enter(at, world, true)?;
        while self.tick < tick {
            self.step(world)?;
        }
        Ok(())
    }

    /// Moves to the start of a segment.
    fn enter(&mut self, at: usize, world: &mut World, restores: bool) -> Result<()> {
        let segment = self.index.segments[at];
        self.place = segment.place;
        let moved = self.file.seek(SeekFrom::Start(self.place));
        moved.map_err(|error| unreadable(&self.path, &error))?;
        let chunk = self.read()?;
        let (_, hash, snapshot) = chunk.state().ok_or_else(|| self.changed())?;
        if restores {
            world
                .restore(snapshot)
                .map_err(|error| failure(&self.path, error))?;
            if world.hash() != hash && self.is_earlier {
                self.matched = segment.start;
                self.depart(segment.start);
            }
            if world.tick() != segment.start || world.hash() != hash && !self.is_earlier {
                let cause =
                    "a snapshot restores to another hash than it had: use the build that made it";
                return Err(failure(&self.path, cause));
            }
        }
        (self.segment, self.tick, self.matched) = (at, segment.start, segment.start);
        (self.run, self.played) = (Run::default(), 0);
        Ok(())
    }

    fn check(&mut self, world: &World, hash: u64) -> Result<()> {
        if world.hash() == hash {
            self.matched = self.tick;
            return Ok(());
        }
        if self.is_earlier {
            self.depart(self.tick);
            return Ok(());
        }
        Err(Error::Diverged {
            file: self.path.display().to_string(),
            tick: self.tick,
            matched: self.matched,
        })
    }

    fn depart(&mut self, tick: u64) {
        if self.departure.is_none() {
            self.departure = Some(tick);
            tracing::warn!(
                "{} was made by an earlier version of tnx, and first departs from this one between ticks {} and {tick}: it plays on, and takes up each later snapshot that it holds",
                self.path.display(),
                self.matched
            );
        }
    }

    fn read(&mut self) -> Result<Chunk> {
        let chunk = Chunk::read(&mut self.file, self.place);
        let chunk = chunk.map_err(|error| unreadable(&self.path, &error))?;
        let chunk = chunk.ok_or_else(|| self.changed())?;
        self.place += chunk.size();
        Ok(chunk)
    }

    fn changed(&self) -> Error {
        failure(
            &self.path,
            "the file has changed while it was playing: open it again",
        )
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    failure(path, format_args!("cannot read the recording: {error}"))
}
