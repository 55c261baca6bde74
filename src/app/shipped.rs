//! A game that `cargo tnx ship` has packed. It runs from its own folder, and keeps the player's files, its log and
//! a recording of each crash where the system expects them.

use std::backtrace::Backtrace;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use serde_derive::Deserialize;
use tnx_core::Result;

use super::config::AppConfig;
use super::flags::RunFlags;
use super::stepper::earlier_recording;
use super::trace;
use crate::session::Session;

/// The file beside the program that says so.
const MARKER: &str = "tnx.json";
/// How many files of earlier runs are kept.
const KEPT_FILES: usize = 30;

#[derive(Deserialize)]
pub(super) struct Shipped {
    /// That of its folders.
    name: String,
    is_server: bool,
    /// Where it was started, which the paths of its flags are relative to.
    #[serde(skip)]
    start: PathBuf,
}

impl Shipped {
    /// The first call moves the process to the program's folder.
    pub fn find() -> Option<&'static Self> {
        static FOUND: LazyLock<Option<Shipped>> = LazyLock::new(|| {
            let marker = std::env::current_exe().ok()?.with_file_name(MARKER);
            let shipped: Shipped = serde_json::from_slice(&fs::read(&marker).ok()?).ok()?;
            let start = std::env::current_dir().unwrap_or_default();
            std::env::set_current_dir(marker.parent()?).ok()?;
            Some(Shipped { start, ..shipped })
        });
        FOUND.as_ref()
    }

    /// A folder that cannot be made shows when something is written there.
    fn folder(&self, kind: Option<PathBuf>, part: &str) -> PathBuf {
        let folder = kind.unwrap_or_default().join(&self.name).join(part);
        let _ = fs::create_dir_all(&folder);
        folder
    }

    /// Runs the game with its files in their places.
    pub fn run(
        &self,
        mut app: AppConfig,
        mut flags: RunFlags,
        launch: impl FnOnce(AppConfig, RunFlags) -> Result<()>,
    ) -> Result<()> {
        flags
            .paths()
            .for_each(|path| *path = self.start.join(&path));
        if self.is_server && !flags.net.is_online() && flags.replay.is_none() {
            flags.net.serve = Some(format!("0.0.0.0:{}", Session::DEFAULT_PORT));
        }
        app.presentation.session.saves = self.folder(dirs::data_dir(), "saves");
        if let Some(path) = app.bindings.as_mut().filter(|path| path.is_relative())
            && let Some(name) = path.file_name()
        {
            *path = self.folder(dirs::config_dir(), "").join(name);
        }

        let logs = self.folder(dirs::state_dir().or_else(dirs::data_local_dir), "logs");
        prune(&logs);
        let seconds = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let log = logs.join(format!("{seconds}-{}.log", std::process::id()));
        if let Ok(file) = File::create(&log) {
            trace::log_to(file);
        }
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            trace::append_to_log(format!("{panic}\n{}\n", Backtrace::force_capture()).as_bytes());
            report(panic);
        }));
        let recording = log.with_extension("replay");
        app.crash_recording = Some(recording.clone());

        let outcome = launch(app, flags);
        match &outcome {
            Ok(()) => _ = [earlier_recording(&recording), recording].map(fs::remove_file),
            Err(error) => trace::append_to_log(format!("Error: {error}\n").as_bytes()),
        }
        outcome
    }
}

/// Its files' names start with their time.
fn prune(logs: &Path) {
    let files = fs::read_dir(logs)
        .into_iter()
        .flatten()
        .flatten()
        .map(|file| file.path());
    let is_own = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(|it: char| it.is_ascii_digit())
            && (name.ends_with(".log") || name.ends_with(".replay"))
    };
    let mut files = Vec::from_iter(files.filter(is_own));
    files.sort();
    for old in files.iter().rev().skip(KEPT_FILES) {
        let _ = fs::remove_file(old);
    }
}
