//! The game's side of `cargo tnx dev`, which steers it through a private folder.
//!
//! `TNX_DEV` names this process's folder, inside the one that it shares with the other players'.
//!
//! | File | From | Says |
//! |---|---|---|
//! | `../lock` | `dev` | Once it is unlocked: quit |
//! | `../reload` | `dev` | Hand over, and end |
//! | `ready` | The game | It plays, and serves on this address if any |
//! | `stale` | The game | A file has changed that only a new process can take in |
//! | `hand-over`, `window` | The game | What its next process goes on from |

use std::env;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::app::error::AppError;
use crate::app::flags::RunFlags;

pub(super) const HAND_OVER: &str = "hand-over";

#[derive(Clone)]
pub(in crate::app) struct Dev {
    folder: PathBuf,
}

impl Dev {
    /// Under `dev`, gives `flags` this process's part in the game.
    pub fn find(flags: &mut RunFlags) -> Result<Option<Self>, AppError> {
        // A hand-over is of one game, so any that follows in this process runs as usual.
        static HAS_RUN: AtomicBool = AtomicBool::new(false);
        let folder = env::var_os("TNX_DEV").filter(|_| !HAS_RUN.swap(true, Relaxed));
        let Some(folder) = folder.map(PathBuf::from) else {
            return Ok(None);
        };
        if let Ok(host) = env::var("TNX_DEV_JOIN") {
            become_client(flags, host);
        } else if env::var_os("TNX_DEV_HOST").is_some() {
            become_host(flags)?;
        }
        if flags.net.host.is_some() || flags.net.serve.is_some() {
            // So that clients from elsewhere still trust it.
            (flags.net.identity).get_or_insert_with(|| folder.join("identity.pem"));
        }
        if folder.join(HAND_OVER).exists() {
            for (flag, path) in [("--wav", &flags.wav), ("--trace", &flags.trace)] {
                if let Some(path) = path.as_deref().filter(|path| path.is_file()) {
                    set_aside(path).map_err(AppError::unwritable(flag, path))?;
                }
            }
        }
        Ok(Some(Self { folder }))
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        fs::read(self.folder.join(name))
    }

    /// A reader finds all of it, or what was there before.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), AppError> {
        let path = self.folder.join(name);
        let unfinished = path.with_extension("new");
        let written = fs::write(&unfinished, bytes).and_then(|()| fs::rename(&unfinished, &path));
        written.map_err(|cause| AppError::Reload(format!("{}: {cause}", path.display())))
    }

    pub(super) fn asks_to_reload(&self) -> bool {
        self.folder.with_file_name("reload").exists()
    }

    pub(super) fn has_ended(&self) -> bool {
        let lock = File::open(self.folder.with_file_name("lock"));
        lock.map_or_else(
            |error| error.kind() == io::ErrorKind::NotFound,
            |lock| lock.try_lock_shared().is_ok(),
        )
    }
}

fn become_host(flags: &mut RunFlags) -> Result<(), AppError> {
    if flags.net.join.is_some() || flags.replay.is_some() {
        let flags = "--players with --join or --replay";
        let reason = "it starts a host of its own; leave one out";
        return Err(AppError::Useless { flags, reason });
    }
    if !flags.net.is_online() {
        flags.net.host = Some("127.0.0.1:0".to_owned());
    }
    Ok(())
}

/// The files, the sound and the summary are the host's.
fn become_client(flags: &mut RunFlags, host: String) {
    let net = &mut flags.net;
    (net.host, net.serve, net.join) = (None, None, Some(host));
    net.link = env::var("TNX_DEV_LINK").ok();
    (flags.load, flags.save, flags.record) = (None, None, None);
    (flags.trace, flags.wav, flags.screenshot) = (None, None, None);
    (flags.json, flags.sync_test, flags.mute) = (false, false, true);
}

/// Keeps an earlier process's output under the first free number, as recordings are kept.
fn set_aside(path: &Path) -> io::Result<()> {
    let kind = path.extension().unwrap_or_default().display();
    let mut numbered = (1_u64..)
        .map(|number| path.with_extension(format!("{number}.{kind}").trim_end_matches('.')));
    fs::rename(path, numbered.find(|it| !it.exists()).unwrap_or_default())
}
