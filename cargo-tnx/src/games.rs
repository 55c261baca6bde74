//! The processes of a game: one, or a host and its clients.
//!
//! They are steered through files in a private folder. `src/app/reload/dev.rs` in tnx is the other
//! side, and lists them.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::build::Program;

/// How long a game may take to end, before it is taken to hang.
const PATIENCE: Duration = Duration::from_secs(30);

enum State {
    /// It starts once the host is ready, or at once if it is the host.
    Due,
    Running(Child),
    /// It starts again with the next change.
    Failed,
    Closed,
}

/// What [`Games::poll`] has found.
pub enum News {
    /// The first game has ended by itself. `has_played` is false if it never got as far as a tick.
    Ended {
        status: ExitStatus,
        has_played: bool,
    },
    /// A game has seen a change that only a new process can take in.
    Stale,
}

/// Dropping it ends them all, as closing their windows would.
pub struct Games {
    states: Vec<State>,
    flags: Vec<OsString>,
    link: Option<String>,
    program: Option<Program>,
    has_played: bool,
    /// The games end once this is unlocked, even if that is because this process was killed.
    lock: File,
    folder: TempDir,
}

impl Games {
    pub fn new(players: usize, flags: Vec<OsString>, link: Option<String>) -> Result<Self> {
        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = folder.prefix("tnx-dev-").tempdir();
        let folder = folder.context("cannot make a temporary folder")?;
        let lock = File::create(folder.path().join("lock"))?;
        lock.lock().context("cannot lock a temporary file")?;
        Ok(Self {
            states: (0..players).map(|_| State::Failed).collect(),
            flags,
            link,
            program: None,
            has_played: false,
            lock,
            folder,
        })
    }

    pub fn is_running(&self) -> bool {
        matches!(self.states[0], State::Running(_))
    }

    pub fn has_failures(&self) -> bool {
        self.states.iter().any(|it| matches!(it, State::Failed))
    }

    fn file(&self, player: usize, name: &str) -> PathBuf {
        self.folder.path().join(player.to_string()).join(name)
    }

    /// Has each game hand over, and then starts `program`, or else the same again.
    pub fn reload(&mut self, program: Option<Program>) -> Result<()> {
        self.hand_over()?;
        if let Some(mut program) = program {
            // There the linker cannot replace a program that is running.
            if cfg!(windows) {
                let copy = self.folder.path().join("game.exe");
                fs::copy(&program.path, &copy).context("cannot copy the game")?;
                program.path = copy;
            }
            self.program = Some(program);
        }
        for state in &mut self.states {
            if !matches!(state, State::Closed) {
                *state = State::Due;
            }
        }
        self.start(0, None)
    }

    fn hand_over(&mut self) -> Result<()> {
        let request = self.folder.path().join("reload");
        fs::write(&request, "").context("cannot ask the game to hand over")?;
        self.wait_for_all();
        Ok(fs::remove_file(request)?)
    }

    fn wait_for_all(&mut self) {
        let start = Instant::now();
        for state in &mut self.states {
            let State::Running(game) = state else {
                continue;
            };
            while matches!(game.try_wait(), Ok(None)) {
                if start.elapsed() > PATIENCE {
                    eprintln!("tnx: the game does not answer, so what it has played is lost");
                    let _ = game.kill().and_then(|()| game.wait());
                }
                std::thread::sleep(Duration::from_millis(2));
            }
            *state = State::Failed;
        }
    }

    fn start(&mut self, player: usize, host: Option<&str>) -> Result<()> {
        let folder = self.file(player, "");
        fs::create_dir_all(&folder)?;
        for note in ["ready", "stale"] {
            let _ = fs::remove_file(folder.join(note));
        }
        let Some(program) = &self.program else {
            return Ok(());
        };
        let mut game = Command::new(&program.path);
        game.args(&self.flags).env("TNX_DEV", folder);
        game.env("CARGO_MANIFEST_DIR", &program.package);
        match host {
            Some(host) => game
                .env("TNX_DEV_JOIN", host)
                .envs(self.link.iter().map(|link| ("TNX_DEV_LINK", link))),
            None => game.envs((self.states.len() > 1).then_some(("TNX_DEV_HOST", "1"))),
        };
        let game = game.spawn();
        let game = game.with_context(|| format!("cannot run {}", program.path.display()))?;
        self.states[player] = State::Running(game);
        Ok(())
    }

    /// Starts the clients that are due, and notices the games that have ended.
    pub fn poll(&mut self) -> Result<Option<News>> {
        for player in 0..self.states.len() {
            let status = match &mut self.states[player] {
                State::Running(game) => game.try_wait()?,
                _ => None,
            };
            let ready = fs::read_to_string(self.file(0, "ready")).ok();
            self.has_played |= ready.is_some();
            match (status, &self.states[player]) {
                (Some(status), _) if player == 0 => {
                    self.states[0] = State::Failed;
                    if !status.success() {
                        self.hand_over()?;
                    }
                    let has_played = self.has_played;
                    return Ok(Some(News::Ended { status, has_played }));
                }
                (Some(status), _) if status.success() => self.states[player] = State::Closed,
                (Some(status), _) => {
                    eprintln!("tnx: client {player} has failed ({status}): a change restarts it");
                    self.states[player] = State::Failed;
                }
                (None, State::Due) if ready.is_some() && self.is_running() => {
                    self.start(player, ready.as_deref())?;
                }
                (None, State::Running(_)) if self.file(player, "stale").exists() => {
                    return Ok(Some(News::Stale));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

impl Drop for Games {
    fn drop(&mut self) {
        let _ = self.lock.unlock();
        self.wait_for_all();
    }
}
