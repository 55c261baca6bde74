//! Writes a recording. Every run goes to the operating system as soon as it is complete.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};

use super::chunk::{HEADER, Kind};
use super::run::{MAX_TICKS, Run};
use super::{chunk, failure};
use crate::sim::orders::Order;
use crate::world::file::envelope::Format;
use crate::{Error, Result, TICK_RATE, World};

/// Steps a world, and writes a file from which a [`Replay`](crate::Replay) does the same again.
///
/// If the world has changed since the last step, by a call, a correction, a rollback or a load, the
/// file gets a fresh snapshot. To notice that, every tick is hashed.
#[derive(derive_more::Debug)]
#[debug("Recorder({path:?})")]
pub struct Recorder {
    path: PathBuf,
    /// `None` once a write has failed, as nothing after that could be played.
    file: Option<File>,
    written: u64,
    hash_period: u64,
    snapshot_period: u64,
    snapshot_tick: u64,
    /// The ticks that are not written yet.
    run: Run,
    /// That of the last state recorded.
    hash: u64,
    words: Vec<u32>,
    /// Whether the hash is instead that of the run's start, so that it cannot be written yet.
    awaits_hash: bool,
    is_for_crashes: bool,
}

impl Recorder {
    /// Starts a recording with `world` as it is now. An earlier recording at `path` is kept under
    /// the first free number: `game.replay` becomes `game.1.replay`.
    ///
    /// # Errors
    ///
    /// If the file cannot be written, or one of another kind is there.
    pub fn create(path: impl AsRef<Path>, world: &World) -> Result<Self> {
        let path = path.as_ref();
        let file = open(path).and_then(|mut file| file.write_all(&chunk::header()).map(|()| file));
        let mut recorder = Self {
            path: path.to_owned(),
            file: Some(file.map_err(|error| unwritable(path, &error))?),
            written: HEADER as u64,
            hash_period: 128,
            snapshot_period: 60 * u64::from(TICK_RATE),
            snapshot_tick: 0,
            run: Run::default(),
            hash: 0,
            words: Vec::new(),
            awaits_hash: false,
            is_for_crashes: false,
        };
        recorder.write_state(Kind::Jump, world).map(|()| recorder)
    }

    /// Fails as [`create`](Self::create) would for its path, and leaves any file there as it is.
    pub fn check_path(path: &Path) -> io::Result<()> {
        match is_stream(path) {
            true => Ok(()),
            false => Format::Recording.check_target(path),
        }
    }

    /// Writes the input and a hash every `ticks`, kept within 1 to 512: by default 128. A crash
    /// loses fewer ticks than that, and a replay finds a difference to within that many.
    #[must_use]
    pub fn hash_every(mut self, ticks: u64) -> Self {
        self.hash_period = ticks.clamp(1, MAX_TICKS);
        self
    }

    /// Writes a snapshot for seeking every `ticks`: by default once a minute.
    #[must_use]
    pub fn snapshot_every(mut self, ticks: u64) -> Self {
        self.snapshot_period = ticks;
        self
    }

    /// Makes it cheap enough to leave on in case of a crash. It hashes the world only when it writes, so a change
    /// between steps needs a [`restart`](Self::restart). A write that fails is only logged. A tick that panics is
    /// recorded too, so that the replay panics as well.
    #[must_use]
    pub fn for_crashes(mut self) -> Self {
        (self.is_for_crashes, self.snapshot_period) = (true, u64::MAX);
        self
    }

    /// Runs one tick and records it.
    ///
    /// # Errors
    ///
    /// If the file cannot be written. What it has so far still plays.
    pub fn step(&mut self, world: &mut World) -> Result<()> {
        self.step_with(world, super::plain_step)
    }

    /// As [`step`](Self::step), where `step` runs the one tick, and changes nothing else.
    pub fn step_with(
        &mut self,
        world: &mut World,
        step: impl FnOnce(&mut World) -> Result<()>,
    ) -> Result<()> {
        if !self.is_for_crashes {
            self.capture(world)?;
        }
        if world.tick() - self.snapshot_tick >= self.snapshot_period.max(1) {
            self.write_state(Kind::SeekPoint, world)?;
        }
        world.sim.inputs.all_words().clone_into(&mut self.words);
        let stepped = match catch_unwind(AssertUnwindSafe(|| super::step_once(world, step))) {
            Ok(stepped) => stepped.map(|()| None)?,
            Err(panic) if self.is_for_crashes => Some(panic),
            Err(panic) => resume_unwind(panic),
        };
        self.run.push(
            &self.words,
            world.sim.inputs.all_words(),
            &world.ingress.orders.now,
        );
        if let Some(panic) = stepped {
            self.write_run()?;
            resume_unwind(panic);
        }
        if !self.is_for_crashes {
            self.hash = world.hash();
        }
        if self.run.ticks() >= self.hash_period {
            self.flush(world)?;
        }
        Ok(())
    }

    /// Writes the ticks that it has stepped `world` by so far.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn flush(&mut self, world: &World) -> Result<()> {
        if self.is_for_crashes {
            self.hash = world.hash();
        }
        self.write_run()
    }

    /// Records any change to `world` since the last step. Each step starts with this, so only a
    /// change after the last of all needs the call.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn capture(&mut self, world: &World) -> Result<()> {
        if self.is_for_crashes {
            self.flush(world)?;
        } else if world.hash() != self.hash {
            self.write_state(Kind::Jump, world)?;
        }
        Ok(())
    }

    /// For a client, whose world runs ahead of what is known: starts again from `world` as it is now,
    /// without the ticks that no hash has followed.
    pub fn restart(&mut self, world: &World) -> Result<()> {
        (self.run, self.awaits_hash) = (Run::default(), false);
        world.sim.inputs.all_words().clone_into(&mut self.words);
        self.write_state(Kind::Jump, world)
    }

    /// For a client: adds the next confirmed tick, and the hash before it if that is known.
    pub fn add_confirmed(
        &mut self,
        hash: Option<u64>,
        words: &[u32],
        orders: &[Order],
    ) -> Result<()> {
        if let Some(hash) = hash {
            (self.hash, self.awaits_hash) = (hash, false);
            self.write_run()?;
        }
        self.awaits_hash = true;
        self.run.push(&self.words, words, orders);
        words.clone_into(&mut self.words);
        Ok(())
    }

    /// Writes the last ticks, marks the recording as whole, and waits for the disk. A recorder
    /// that is dropped instead writes only the ticks.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn finish(mut self) -> Result<()> {
        self.write_run()?;
        self.write(Kind::End, &[])?;
        match self
            .file
            .as_ref()
            .filter(|_| !self.is_for_crashes)
            .map(File::sync_all)
        {
            // A pipe or a device has no disk to wait for.
            Some(Err(error)) if error.kind() != io::ErrorKind::InvalidInput => {
                Err(unwritable(&self.path, &error))
            }
            _ => Ok(()),
        }
    }

    /// Finishes this recording, and starts another at its path, as [`create`](Self::create) does.
    /// A pipe or a device keeps the one that it has.
    ///
    /// # Errors
    ///
    /// If either cannot be written.
    pub fn start_next(self, world: &World) -> Result<Self> {
        if is_stream(&self.path) {
            return Ok(self);
        }
        let path = self.path.clone();
        let settings = (self.hash_period, self.snapshot_period, self.is_for_crashes);
        self.finish()?;
        let mut next = Self::create(path, world)?;
        (next.hash_period, next.snapshot_period, next.is_for_crashes) = settings;
        Ok(next)
    }

    fn write_state(&mut self, kind: Kind, world: &World) -> Result<()> {
        self.write_run()?;
        (self.snapshot_tick, self.hash) = (world.tick(), world.hash());
        let lead = [self.snapshot_tick, self.hash].map(u64::to_le_bytes);
        self.write(kind, &[lead.as_flattened(), &world.snapshot()].concat())
    }

    fn write_run(&mut self) -> Result<()> {
        let run = std::mem::take(&mut self.run);
        if run.ticks() == 0 || std::mem::take(&mut self.awaits_hash) {
            return Ok(());
        }
        self.write(
            Kind::Run,
            &[&self.hash.to_le_bytes()[..], &run.encode()].concat(),
        )
    }

    fn write(&mut self, kind: Kind, body: &[u8]) -> Result<()> {
        let Some(mut file) = self.file.take() else {
            let cause = "an earlier write failed: start a new recording";
            return match self.is_for_crashes {
                true => Ok(()),
                false => Err(failure(&self.path, cause)),
            };
        };
        let bytes = chunk::encode(kind, body, self.written);
        let len = bytes.and_then(|bytes| file.write_all(&bytes).map(|()| bytes.len()));
        match len.map_err(|error| unwritable(&self.path, &error)) {
            Ok(len) => {
                self.written += len as u64;
                self.file = Some(file);
            }
            Err(error) if self.is_for_crashes => tracing::warn!("{error}"),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Whether it is a pipe or a device, which holds nothing to keep.
fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|there| !there.is_file() && !there.is_dir())
}

fn open(path: &Path) -> io::Result<File> {
    if is_stream(path) {
        return File::create(path);
    }
    let (path, old) = Format::Recording.target(path)?;
    let Some(old) = old.filter(|old| old.len() > 0) else {
        return File::create(path);
    };
    let kept = reserve_numbered(&path)?;
    fs::rename(&path, &kept).inspect_err(|_| _ = fs::remove_file(&kept))?;
    tracing::info!("the earlier recording is kept as {}", kept.display());
    let file = File::create_new(path)?;
    // Not every file system has permissions.
    let _ = file.set_permissions(old.permissions());
    Ok(file)
}

/// Makes an empty file under the first free number, so that no other process takes that name.
fn reserve_numbered(path: &Path) -> io::Result<PathBuf> {
    let mut number = 0u64;
    loop {
        number += 1;
        let mut ending = OsString::from(number.to_string());
        if let Some(extension) = path.extension() {
            ending.extend([OsStr::new("."), extension]);
        }
        let numbered = path.with_extension(ending);
        match File::create_new(&numbered) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            made => return made.map(|_| numbered),
        }
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    failure(path, format_args!("cannot write the recording: {error}"))
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Err(error) = self.write_run() {
            tracing::warn!("{error}");
        }
    }
}
